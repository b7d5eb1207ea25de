local LoggedWorld = require "support.logged_world"
local dkjson = require "dkjson"
local observe = require "utility.world.observe"
local u = require "utility"
local value = require "utility.declare.value"

local function luck_of(agent, bed)
  return (agent.id * 7 + bed) % 5 / 5 + 0.1
end

describe("an observer", function()
  local folder = require "support.folder"(teardown)

  local function run(observer, trace)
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
    assert(not trace or logged.world:record(trace))
    local log = {}
    for tick = 1, 12 do
      fetched = 0
      log[tick] = logged:tick()
      assert.is_true(fetched <= 15)
    end
    return log, logged
  end

  it("that records sees each decision as it was made, races included, and changes none", function()
    local path, chosen, count, readings = folder:fresh("trace"), {}, 0, 0
    local log, logged = run({}, path)
    for text in io.lines(path) do
      local line = dkjson.decode(text)
      if line.inputs and not line.type then
        local function bed(place)
          return place and line.targets[place][1]
        end
        assert.same(chosen[line.agent] or {}, { line.current, bed(line.current_target) })
        for _, target in ipairs(line.targets) do
          assert.equal(luck_of({ id = line.agent }, target[1]), target[2])
          readings = readings + 1
        end
        chosen[line.agent], count = { line.action, bed(line.target) }, count + 1
      end
    end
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
