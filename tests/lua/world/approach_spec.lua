local LoggedWorld = require "support.logged_world"
local u = require "utility"

local logged, world

before_each(function()
  logged = LoggedWorld { context = "context" }
  world = logged.world
end)

local function walk(agent, _, dt)
  if agent.way <= 0 then
    return true
  end
  agent.way = agent.way - dt
end

local function baker(definition)
  definition.approach, definition.cooldown = definition.approach or walk, 100
  return u.brain { logged:action("bake", definition) }
end

-- Ticks until something is logged, and gives the time and that.
local function next_log()
  for _ = 1, 20 do
    local log = logged:tick()
    if log ~= "" then
      return ("%g: %s"):format(world:time(), log)
    end
  end
  return "nothing"
end

describe("an approach", function()
  it("keeps the duration from counting until the agent is there", function()
    logged:add("a", baker { duration = 2 }, { way = 3 })
    assert.same({ "1: a start bake", "5: a stop bake done" }, { next_log(), next_log() })
  end)

  it("gets the agent, the target, the time and the context", function()
    local function approach(...)
      logged:note(...)
    end
    logged:add("a", baker { targets = { "oven" }, approach = approach })
    assert.equal("a start bake oven, a oven 0.5 context", logged:tick(0.5))
  end)

  it("stops the duration again while the agent is away", function()
    local a = logged:add("a", baker { duration = 3 }, { way = 0 })
    next_log()
    a.way = 4
    assert.equal("7: a stop bake done", next_log())
  end)

  it("ends an action of duration 0 on arrival, and none that has no duration", function()
    logged:add("a", baker { duration = 0 }, { way = 2 })
    logged:add("b", baker {}, { way = 2 })
    next_log()
    assert.same({ "3: a stop bake done", "nothing" }, { next_log(), next_log() })
  end)

  for _, hook in ipairs { "update", "run" } do
    it("holds back " .. hook, function()
      logged:add(
        "a",
        baker {
          [hook] = function()
            return true
          end,
        },
        { way = 2 }
      )
      assert.same({ "1: a start bake", "3: a stop bake done" }, { next_log(), next_log() })
    end)
  end

  it("goes on moving an agent whose routine waits", function()
    local function run()
      u.wait(9)
    end
    local a = logged:add("a", baker { run = run }, { way = 0 })
    logged:tick()
    a.way = 5
    logged:tick()
    assert.equal(4, a.way)
  end)

  it("fails the action by returning false", function()
    logged:add(
      "a",
      baker {
        approach = function()
          return false
        end,
      }
    )
    assert.equal("a start bake, a stop bake failed", logged:tick())
  end)

  it("comes after valid", function()
    local a = logged:add("a", baker { valid = function() end }, { way = 3 })
    assert.same({ "a start bake, a stop bake invalid", 3 }, { logged:tick(), a.way })
  end)

  it("is named if it returns something else", function()
    logged:add(
      "a",
      baker {
        approach = function()
          return 0
        end,
      }
    )
    assert.equal("a start bake, a stop bake error", logged:tick())
    local wanted = 'action "bake": approach must return true, false or nothing, got 0'
    assert.matches(wanted, logged.errors[1].message, 1, true)
  end)

  it("is not followed by the update of an action that it has stopped", function()
    local function approach(agent)
      world:cancel(agent)
      return true
    end
    logged:add("a", baker { approach = approach, update = error })
    assert.same({ "a start bake, a stop bake cancelled", {} }, { logged:tick(), logged.errors })
  end)

  it("leaves alone the duration of an action that it has had started", function()
    local function approach(agent)
      agent.nap = 1
      world:decide(agent)
    end
    local walking = logged:action("walk", { weight = 0.5, approach = approach })
    logged:add("a", u.brain { walking, logged:field_action("nap", { duration = 2 }) })
    logged:tick()
    assert.equal("3: a stop nap done", next_log())
  end)
end)

describe("the time that is left after an approach", function()
  local brain, a

  -- It has walked for 3 and baked for 1 of 4.
  before_each(function()
    brain = baker { duration = 4 }
    a = logged:add("a", brain, { way = 3 })
    for _ = 1, 4 do
      logged:tick()
    end
  end)

  it("is in a save", function()
    local saved = world:save()
    assert.equal("7: a stop bake done", next_log())
    world:restore(saved)
    logged:take_log()
    assert.equal("7: a stop bake done", next_log())
  end)

  it("is in a snapshot", function()
    local snapshot = world:snapshot()
    a.way = 2
    assert.equal("9: a stop bake done", next_log())
    world:rewind(snapshot)
    assert.equal("7: a stop bake done", next_log())
  end)

  it("waits during a pause", function()
    world:set(a, { paused = true })
    logged:tick(10)
    world:set(a, { paused = false })
    assert.equal("17: a stop bake done", next_log())
  end)

  it("follows a tuned duration", function()
    world:swap(brain, brain:with { ["bake.duration"] = 6 })
    assert.equal("9: a stop bake done", next_log())
  end)
end)

describe("after a rewind, an action with a routine", function()
  it("is approached once in the next tick", function()
    local function approach(agent)
      logged:note(agent, "approach")
      return true
    end
    local function run(agent)
      logged:note(agent, "run")
      u.wait(9)
    end
    logged:add("a", baker { approach = approach, run = run })
    logged:tick()
    world:rewind(world:snapshot())
    assert.equal("a approach, a run", logged:tick())
  end)
end)
