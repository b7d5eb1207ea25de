local Stage = require "support.stage"
local expect = require "support.expect"
local u = require "utility"

local stage, world

before_each(function()
  stage = Stage { context = "context" }
  world = stage.world
end)

local function add(definition)
  return stage:add("a", u.brain { stage:wish("work", definition) }, { work = 1 })
end

local function step(name, time)
  return function()
    stage:note(name)
    u.wait(time)
  end
end

describe("run", function()
  it("starts in the starting tick, sleeps by the clock, and is done when it returns", function()
    add {
      targets = { "desk" },
      run = function(...)
        stage:note(...)
        stage:note("dt", u.wait())
        stage:note("slept", ("%g"):format(u.wait(1)))
      end,
    }
    assert.equal("a start work desk, a desk context", stage:tick())
    assert.equal("dt 0.25", stage:tick(0.25))
    assert.equal("", stage:tick(0.75))
    assert.equal("slept 1.25, a stop work desk done", stage:tick(0.5))
  end)

  it("fails by returning false", function()
    add {
      run = function()
        return false
      end,
    }
    assert.equal("a start work, a stop work failed", stage:tick())
  end)

  it("is still checked by valid while it sleeps", function()
    local a = add {
      run = step("sleep", 100),
      valid = function(agent)
        return not agent.broken
      end,
    }
    assert.same({ "a start work, sleep", "" }, { stage:tick(), stage:tick() })
    a.broken = true
    assert.equal("a stop work invalid", stage:tick())
  end)

  it("reports an error with the coroutine's own traceback", function()
    local function deep_inside()
      error("jammed")
    end
    local a = add {
      run = function()
        u.wait()
        deep_inside()
      end,
    }
    assert.same({ "a start work", "a stop work error" }, { stage:tick(), stage:tick() })
    assert.equal(a, stage.errors[1].agent)
    assert.matches("jammed.*stack traceback.*deep_inside", stage.errors[1].message)
  end)

  it("has its to-be-closed variables closed before its stop, where Lua has them", function()
    local source = [[
      local stage, u = ...
      return function(agent)
        local _ <close> = setmetatable({}, { __close = function() stage:note("closed") end })
        u.wait()
        if agent.quits then stage.world:cancel(agent) u.wait() end
        error("jammed")
      end]]
    local chunk = load(source)
    assert.equal(not jit, chunk ~= nil)
    for reason, field in
      pairs(chunk and { replaced = "work", cancelled = "quits", error = "" } or {})
    do
      stage = Stage()
      local a = add { run = chunk(stage, u) }
      stage:tick()
      a[field] = 0
      assert.equal("closed, a stop work " .. reason, stage:tick())
    end
  end)
end)

describe("steps", function()
  it("run in turn, each starting in the tick in which the last one ends", function()
    add { steps = { step("fetch"), step("cook", 2), function() end } }
    local ticks = { stage:tick(), stage:tick(), stage:tick(), stage:tick() }
    assert.same({ "a start work, fetch", "cook", "", "a stop work done" }, ticks)
  end)

  it("go no further after one that fails, or that stops its own action", function()
    local function fail()
      return false
    end
    add { steps = { fail, step("never") } }
    assert.equal("a start work, a stop work failed", stage:tick())
    stage = Stage()
    local function quit(agent)
      stage.world:cancel(agent)
    end
    add { steps = { quit, step("never") } }
    assert.equal("a start work, a stop work cancelled", stage:tick())
  end)

  it("begin again from the first after an interruption", function()
    local a = add { steps = { step("fetch"), step("cook", 9) } }
    stage:tick()
    stage:tick()
    world:cancel(a)
    assert.equal("a stop work cancelled, a start work, fetch", stage:tick())
  end)
end)

describe("u.wait", function()
  it("refuses a bad time, and any caller but run and steps", function()
    expect.raises(u.wait, "only an action's run or steps")
    add { run = step("work", -1) }
    stage:add("b", u.brain { u.action("work", { update = step("work") }) })
    coroutine.wrap(stage.tick)(stage)
    assert.matches("routines_spec.lua:%d+: u.wait: the time must be", stage.errors[1].message)
    assert.matches("only an action's run or steps", stage.errors[2].message)
  end)
end)
