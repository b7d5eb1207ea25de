local u = require "utility"

-- A world whose `tick` returns the agents that decided in it.
local function counted(options)
  local world, deciders = u.world(options), {}
  local function note(agent)
    deciders[#deciders + 1] = agent
    return true
  end
  local brain = u.brain { u.action("sit", { when = note }) }
  local function tick(dt)
    deciders = {}
    world:tick(dt)
    return deciders
  end
  return world, brain, tick
end

describe("an interval", function()
  it("follows the first decision, which is at the next tick", function()
    local world, brain, tick = counted()
    world:add(1, brain, { interval = 1 })
    local times = {}
    for _ = 1, 35 do
      times[#times + 1] = tick(0.1)[1] and math.floor(world:time() * 10 + 0.5)
    end
    assert.same({ 1, 11, 21, 31 }, times)
  end)

  it("is staggered, so that every tick has a like share and every agent its turns", function()
    local world, brain, tick = counted()
    local turns = {}
    for agent = 1, 1000 do
      world:add(agent, brain, { interval = 1 })
    end
    assert.equal(1000, #tick(0.1))
    for _ = 1, 30 do
      local deciders = tick(0.1)
      assert.near(100, #deciders, 5)
      for _, agent in ipairs(deciders) do
        turns[agent] = (turns[agent] or 0) + 1
      end
    end
    for agent = 1, 1000 do
      assert.equal(3, turns[agent])
    end
  end)

  it("is cut short by wake and by the end of an action, and keeps its rhythm", function()
    local world, brain, tick = counted()
    world:add(1, brain, { interval = 10 })
    tick(1)
    world:wake(1)
    assert.same({ { 1 }, {} }, { tick(1), tick(1) })
    world:finish(1)
    assert.same({ { 1 }, {}, { 1 } }, { tick(1), tick(6), tick(1) })
  end)

  it("does not make up for the turns that a long tick missed", function()
    local world, brain, tick = counted()
    world:add(1, brain, { interval = 1 })
    assert.same({ { 1 }, { 1 }, {} }, { tick(0), tick(50.5), tick(0.25) })
  end)
end)

describe("a budget", function()
  it("of 128 lets 300 agents decide within three ticks, longest wait first", function()
    local world, brain, tick = counted { budget = 128 }
    for agent = 1, 300 do
      world:add(agent, brain)
    end
    local expected = 0
    for _ = 1, 3 do
      local deciders = tick(0)
      assert.equal(128, #deciders)
      for _, agent in ipairs(deciders) do
        assert.equal(expected % 300 + 1, agent)
        expected = expected + 1
      end
    end
  end)

  it("is not spent on agents that were removed while they waited, nor on forced ones", function()
    local world, brain, tick = counted { budget = 1 }
    for agent = 1, 4 do
      world:add(agent, brain)
    end
    tick(1)
    world:remove(2)
    world:force(4, "sit")
    assert.same({ 3 }, tick(1))
    assert.equal("sit", (world:current(4)))
  end)
end)

describe("a tick", function()
  it("fetches a target's input once for all agents of all brains", function()
    local fetched = 0
    local worth = u.input("worth", {
      of = "target",
      get = function()
        fetched = fetched + 1
        return 1
      end,
    })
    local world, targets = u.world(), { "x", "y" }
    local brains = {}
    for i = 1, 2 do
      brains[i] =
        u.brain { u.action("take", { targets = targets, claim = "it", u.consider(worth) }) }
    end
    for agent = 1, 600 do
      world:add(agent, brains[agent % 2 + 1])
    end
    world:tick(1)
    assert.equal(2, fetched)
  end)

  it("runs no Lua for agents that are not due and have no hook to run", function()
    local function instructions(count)
      local world, steps = u.world(), 0
      local function sleep()
        u.wait(1000)
      end
      local brains = {
        u.brain { u.action("sit") },
        u.brain { u.action("nap", { duration = 1000 }) },
        u.brain { u.action("sleep", { run = sleep }) },
      }
      for agent = 1, count do
        world:add(agent, brains[agent % 3 + 1], { interval = 1e6 })
      end
      world:tick(1)
      debug.sethook(function()
        steps = steps + 1
      end, "", 1)
      world:tick(1)
      debug.sethook()
      return steps
    end
    if jit then
      jit.off() -- Compiled code calls no debug hook.
      jit.flush()
      finally(jit.on)
    end
    local few = instructions(3)
    assert.is_true(few > 0)
    assert.equal(few, instructions(900))
  end)
end)
