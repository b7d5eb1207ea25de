local LoggedWorld = require "support.logged_world"
local observe = require "utility.world.observe"
local u = require "utility"
local value = require "utility.declare.value"

local function luck_of(agent, bed)
  return (agent.id * 7 + bed) % 5 / 5 + 0.1
end

describe("an observer", function()
  local function run(observer)
    local logged, fetched = LoggedWorld(), 0
    local luck = u.input("luck", {
      of = "pair",
      get = function(agent, bed)
        fetched = fetched + 1
        return luck_of(agent, bed)
      end,
    })
    local sleep = logged:action("sleep", { targets = { 1, 2, 3 }, claim = "bed", u.consider(luck) })
    local brain =
      u.brain { select = u.weighted { reroll = 2 }, sleep, logged:action("pace", { weight = 0.1 }) }
    for id = 1, 5 do
      logged:add(id, brain)
    end
    observe.attach(value.spec(logged.world), observer)
    local log = {}
    for tick = 1, 12 do
      fetched = 0
      log[tick] = logged:tick()
      assert.is_true(fetched <= 15)
    end
    return log, logged
  end

  it("sees each decision as it was made, races included, and changes none", function()
    local chosen, count, readings = {}, 0, 0
    local observer = { follows = true }
    function observer.decided(_, decision)
      local report = decision.report
      assert.same(chosen[decision.agent] or {}, { decision.current, decision.target })
      for _, candidate in ipairs(report.candidates) do
        local wanted = candidate.target and luck_of(decision.agent, candidate.target)
        assert.equal(wanted, candidate.readings.luck)
        readings = readings + (wanted and 1 or 0)
      end
      chosen[decision.agent], count = { report.action, report.target }, count + 1
    end
    local log, logged = run(observer)
    assert.same({ run {}, {}, 60, 180 }, { log, logged.errors, count, readings })
  end)

  it("is told of each tick's start and end, and its errors stop nothing", function()
    local calls = {}
    local observer = {
      before_tick = function(_, dt)
        calls[#calls + 1] = dt
      end,
      after_tick = function()
        error("disk full")
      end,
    }
    local log, logged = run(observer)
    assert.same({ run {}, 12, 12 }, { log, #calls, #logged.errors })
  end)
end)
