local LoggedWorld = require "support.logged_world"
local dkjson = require "dkjson"
local expect = require "support.expect"
local u = require "utility"

local function ids(agents)
  local found = {}
  for i, agent in ipairs(agents) do
    found[i] = agent.id
  end
  return table.concat(found, " ")
end

local function restored(logged, brain, ...)
  local later = LoggedWorld()
  for _, agent in ipairs { ... } do
    later.world:add(agent, brain)
  end
  later.world:restore(logged.world:save())
  return later.world
end

describe("world:decide", function()
  local logged, world, brain
  before_each(function()
    logged = LoggedWorld { budget = 1 }
    world = logged.world
    brain = u.brain {
      logged:field_action("work", { targets = { "mill" }, claim = "job", duration = 2 }),
      logged:action("idle", { fallback = true }),
    }
  end)

  it("decides now, whatever the budget, and returns as current does", function()
    local a, b = logged:add("a", brain), logged:add("b", brain, { work = 0.5 })
    assert.same({ "work", "mill", 0.5 }, { world:decide(b) })
    assert.same({ "b start work mill", 0 }, { logged:take_log(), world:time() })
    assert.is_nil(world:current(a))
  end)

  it("honours claims, and counts a duration from the decision", function()
    local a, b = logged:add("a", brain, { work = 1 }), logged:add("b", brain, { work = 1 })
    world:tick(5, { budget = 0 })
    assert.same({ "work", "idle" }, { (world:decide(b)), (world:decide(a)) })
    logged:take_log()
    assert.same({ "", "b stop work mill done" }, { logged:tick(), logged:tick() })
  end)

  it("takes an agent out of the budget's queue, and starts what it was forced to", function()
    local a, b = logged:add("a", brain), logged:add("b", brain)
    logged:add("c", brain)
    assert.equal("a start idle", logged:tick())
    world:force(b, "work", "mill")
    assert.same({ "work", "mill", 0 }, { world:decide(b) })
    a.work = 1
    assert.equal("b start work mill, c start idle", logged:tick())
  end)

  it("takes effect when a hook returns, after that hook's own result", function()
    local seen
    local quick = logged:field_action("quick", {
      update = function(agent)
        agent.quick, seen = 0, world:decide(agent)
        return true
      end,
    })
    logged:add("a", u.brain { quick, logged:action("idle", { fallback = true }) }, { quick = 1 })
    assert.equal("a start quick, a stop quick done, a start idle", logged:tick())
    assert.equal("quick", seen)
  end)

  it(
    "reports a failed decision as a tick does, and gives nil for an agent that is removed",
    function()
      local a = logged:add("a", brain, { work = "much" })
      assert.is_nil(world:decide(a))
      assert.equal(a, logged.errors[1].agent)
      local b = logged:add(
        "b",
        u.brain {
          u.action("quit", {
            start = function(agent)
              world:remove(agent)
            end,
          }),
        }
      )
      assert.same({}, { (world:decide(b)) })
      expect.raises(function()
        world:decide(b)
      end, "control_spec.lua", "world:decide", "is not in this world")
    end
  )

  it("ends a chain of hooks that would never end, but not many calls for one agent", function()
    local a = logged:add(
      "a",
      u.brain {
        u.action("blink", {
          start = function(agent)
            world:finish(agent)
            world:decide(agent)
          end,
        }),
      }
    )
    world:decide(a)
    assert.equal(1, #logged.errors)
    assert.matches("use world:wake", logged.errors[1].message)
    local leader = logged:add("leader", brain)
    world:decide(logged:add(
      "b",
      u.brain {
        u.action("shout", {
          start = function()
            for _ = 1, 300 do
              world:decide(leader)
            end
          end,
        }),
      }
    ))
    assert.same({ 1, "idle" }, { #logged.errors, (world:current(leader)) })
  end)
end)

describe("a tick's own budget", function()
  it("holds for that tick alone, and may be 0 or above the world's", function()
    local logged = LoggedWorld { budget = 1 }
    local brain = u.brain { logged:action("go") }
    for _, id in ipairs { "a", "b", "c", "d" } do
      logged:add(id, brain)
    end
    logged.world:force(logged:add("e", brain), "go")
    logged.world:tick(1, { budget = 0 })
    assert.equal("e start go", logged:take_log())
    logged.world:tick(1, { budget = 2 })
    assert.equal("a start go, b start go", logged:take_log())
    logged.world:tick(1, {})
    assert.equal("c start go", logged:take_log())
  end)

  it("is checked before the clock moves", function()
    local world = u.world()
    for wanted, options in pairs {
      ["budget must be a whole number from 0"] = { budget = 1.5 },
      ["unknown option"] = { budget = 1, bugdet = 2 },
      ["must be a table"] = 3,
    } do
      expect.raises(function()
        world:tick(1, options)
      end, "control_spec.lua", "world:tick", wanted)
    end
    assert.equal(0, world:time())
  end)
end)

describe("world:set", function()
  local folder = require "support.folder"(teardown)

  it("gives one agent a brain by the rules of swap", function()
    local logged = LoggedWorld()
    local old = u.brain { logged:action("walk") }
    local a, b, c = logged:add("a", old), logged:add("b", old), logged:add("c", old)
    logged:tick()
    logged.world:set(a, { brain = u.brain { logged:action("walk", { duration = 1 }) } })
    logged.world:set(b, { brain = u.brain { logged:action("fly") } })
    assert.equal("b stop walk cancelled", logged:take_log())
    assert.equal("b start fly, a stop walk done", logged:tick())
    assert.equal("walk", (logged.world:current(c)))
  end)

  it("gives it the brain as a watched file tunes it", function()
    local world, agent = u.world(), {}
    local brain = u.brain { u.action("sit", { weight = 0.5 }), u.action("run") }
    world:add(agent, u.brain { u.action("run") })
    world:watch(brain, folder:write("set.tuning", "sit.weight = 2\n"))
    world:tick(1)
    world:set(agent, { brain = brain })
    assert.equal("sit", (world:decide(agent)))
  end)

  it("changes the interval, and agents stay staggered", function()
    local world, agents, asked = u.world(), {}, 0
    local brain = u.brain {
      u.action("think", {
        when = function()
          asked = asked + 1
          return true
        end,
      }),
    }
    for i = 1, 40 do
      agents[i] = {}
      world:add(agents[i], brain)
    end
    for _, interval in ipairs { 4, 8, 0 } do
      for _, agent in ipairs(agents) do
        world:set(agent, { interval = interval })
      end
      world:tick(1)
      for _ = 1, 10 do
        asked = 0
        world:tick(1)
        expect.near(40 / math.max(1, interval), asked, 2)
      end
    end
  end)

  it("applies nothing if any change is wrong", function()
    local logged = LoggedWorld()
    local a = logged:add("a", u.brain { logged:action("go") })
    for wanted, changes in pairs {
      ["interval must be"] = { paused = true, interval = -1 },
      ["brain must be"] = { paused = true, brain = {} },
      ["paused must be true or false"] = { paused = 1 },
      ['did you mean "paused"'] = { pause = true },
    } do
      expect.raises(function()
        logged.world:set(a, changes)
      end, "control_spec.lua", "world:set", wanted)
    end
    assert.equal("a start go", logged:tick())
  end)
end)

describe("a paused agent", function()
  local logged, world
  before_each(function()
    logged = LoggedWorld()
    world = logged.world
  end)

  local function pause_for(agent, ticks)
    world:set(agent, { paused = true })
    for _ = 1, ticks do
      assert.equal("", logged:tick())
    end
    world:set(agent, { paused = false })
  end

  -- Each goes by other kinds of time.
  local function timed_brains()
    local rest = logged:action("rest", { fallback = true, duration = 1 })
    local function fails()
      return false
    end
    local function consider(input)
      return u.consider(input, u.step { c = 0.99 })
    end
    return {
      { logged:action("act", { duration = 3, cooldown = 2 }), rest },
      { logged:action("act", { update = fails, retry_after = 3 }), rest },
      {
        logged:action("act", { commit = 3, consider(u.since("idle", { range = { 0, 2 } })) }),
        rest,
      },
      { logged:action("act", { u.consider(u.running("ran", { range = { 4, 0 } })) }), rest },
      {
        logged:action("act", {
          run = function(agent)
            logged:note(agent, "slept", ("%g"):format(u.wait(3)))
          end,
        }),
      },
      {
        select = u.weighted { reroll = 3 },
        logged:action("a"),
        logged:action("b"),
        logged:action("c"),
      },
      {
        goals = { u.goal("need", { rate = 1 }) },
        simulate_goals = true,
        logged:action("eat", { duration = 1, effects = { need = -3 }, cutoff = 5 }),
      },
    }
  end

  it("lives the same life as one that never was, only later", function()
    for kind, definition in ipairs(timed_brains()) do
      local brain, lives = u.brain(definition), {}
      for life = 1, 2 do
        logged.world = u.world()
        world, lives[life] = logged.world, {}
        local agent = logged:add("a", brain, { need = 0 }, { interval = kind == 4 and 2.5 or nil })
        for tick = 1, 16 do
          lives[life][tick] = logged:tick() .. agent.need
          pause_for(agent, life == 2 and tick % 3 or 0)
        end
      end
      assert.same(lives[1], lives[2], kind)
    end
  end)

  it(
    "keeps its action and its claims, and is neither decided nor forced until it is resumed",
    function()
      local brain = u.brain {
        logged:action("sit", { targets = { "chair" }, claim = "seat" }),
        logged:action("fall", { weight = 0 }),
      }
      local a = logged:add("a", brain)
      logged:tick()
      world:set(a, { paused = true })
      logged:add("b", brain)
      world:force(a, "fall")
      assert.same({ "sit", "" }, { (world:decide(a)), logged:tick() })
      world:set(a, { paused = false })
      assert.equal("a stop sit chair replaced, a start fall", logged:tick():sub(1, 39))
    end
  )

  it("still gets its stop when the game ends its action, and the timers wait", function()
    local brain = u.brain { logged:action("sit", { targets = { "chair" }, cooldown = 2 }) }
    local a = logged:add("a", brain)
    logged:tick()
    world:set(a, { paused = true })
    world:tick(5)
    world:remove("chair")
    assert.same({ "a stop sit chair target_lost", 2 }, { logged:tick(), world:cooldown(a, "sit") })
    world:set(a, { paused = false })
    assert.same({ "", "a start sit chair" }, { logged:tick(), logged:tick() })
  end)

  it("has a start that was on its way held back, and may be added paused", function()
    local b = { id = "b" }
    logged:add(
      "a",
      u.brain {
        logged:action("stun", {
          start = function()
            world:set(b, { paused = true })
          end,
        }),
      }
    )
    world:add(b, u.brain { logged:action("shoot") })
    logged:add("c", u.brain { logged:action("wait") }, {}, { paused = true })
    assert.same({ "a start stun", "" }, { logged:tick(), logged:tick() })
    world:set(b, { paused = false })
    assert.equal("b start shoot", logged:take_log())
  end)

  it("begins no further step once it has paused itself", function()
    local function second(agent)
      logged:note(agent, "second")
    end
    local a = logged:add(
      "a",
      u.brain {
        u.action("job", {
          steps = {
            function(agent)
              world:set(agent, { paused = true })
            end,
            second,
          },
        }),
      }
    )
    assert.same({ "", "" }, { logged:tick(), logged:tick() })
    world:set(a, { paused = false })
    assert.equal("a second", logged:tick())
  end)

  it("stays so in a save and in a snapshot", function()
    local a = logged:add("a", u.brain { logged:action("nap", { duration = 3, cooldown = 9 }) })
    logged:tick()
    world:set(a, { paused = true })
    world:tick(10)
    local saved, snapshot = world:save(), world:snapshot()
    local function resume()
      assert.equal("", logged:tick())
      world:set(a, { paused = false })
      return { logged:tick(), logged:tick() }
    end
    assert.same({ "", "a stop nap done" }, resume())
    world:rewind(snapshot)
    assert.same({ "", "a stop nap done" }, resume())
    world:restore(saved)
    assert.same({ "a start nap", "a stop nap done" }, resume())
  end)
end)

describe("world:cooldown", function()
  local logged, world
  before_each(function()
    logged = LoggedWorld()
    world = logged.world
  end)

  it("gives the time left, and clears it without disturbing u.since", function()
    local since = u.since("since", { range = { 0, 10 } })
    local cast = logged:action("cast", { cooldown = 5, duration = 1, u.consider(since) })
    local a = logged:add("a", u.brain { cast })
    assert.equal(0, world:cooldown(a, cast))
    logged:tick()
    logged:tick(2)
    assert.same({ 3, 0 }, { world:cooldown(a, "cast"), world:cooldown(a, "cast", 0) })
    expect.near(0.2, world:explain(a).candidates[1].score)
    assert.equal("a start cast, a stop cast done", logged:tick())
    assert.equal(5, world:cooldown(a, "cast"))
  end)

  it("bars an action that declares none, and is not shortened by a stop", function()
    local a = logged:add("a", u.brain { logged:action("cast") })
    local b = logged:add("b", u.brain { logged:action("cast", { cooldown = 2 }) })
    logged:tick()
    world:cooldown(a, "cast", 3)
    world:cooldown(b, "cast", 4)
    assert.equal("", logged:tick())
    world:finish(a)
    world:finish(b)
    assert.same({ 2, 3 }, { world:cooldown(a, "cast"), world:cooldown(b, "cast") })
    assert.equal("cooldown", world:explain(a).candidates[1].status)
    logged:take_log()
    assert.same(
      { "", "a start cast", "b start cast" },
      { logged:tick(), logged:tick(), logged:tick() }
    )
  end)

  it("covers adverts, and survives a save", function()
    local brain = u.brain { adverts = true, u.action("idle", { fallback = true }) }
    local a = logged:add("a", brain)
    world:advertise("well", u.action("drink", { cooldown = 4, duration = 1 }))
    world:tick(1)
    assert.equal(4, world:cooldown(a, "drink"))
    world:cooldown(a, "drink", 6)
    assert.equal(6, restored(logged, brain, a):cooldown(a, "drink"))
  end)

  it("refuses a name that the brain lacks, and a time that is none", function()
    local a = logged:add("a", u.brain { u.action("cast") })
    expect.raises(function()
      world:cooldown(a, "casy")
    end, "control_spec.lua", 'no action or group "casy"', 'did you mean "cast"')
    expect.raises(function()
      world:cooldown(a, "cast", -1)
    end, "the time must be")
  end)

  it("of an advert is that of its name, whatever else is advertised", function()
    local agent = {}
    world:advertise("bed", u.action("nap", { cooldown = 50, weight = 0.5 }))
    world:advertise("inn", u.action("eat", { cooldown = 5 }))
    world:add(agent, u.brain { adverts = true })
    world:tick(1)
    world:finish(agent)
    assert.same({ 5, 0 }, { world:cooldown(agent, "eat"), world:cooldown(agent, "nap") })
  end)
end)

describe("claims", function()
  local logged, world, brain, a, b, c
  before_each(function()
    logged = LoggedWorld()
    world = logged.world
    brain = u.brain {
      logged:field_action("queue", { targets = { "shop" }, capacity = 3 }),
      logged:action("idle", { fallback = true }),
    }
    a, b, c = logged:add("a", brain), logged:add("b", brain), logged:add("c", brain)
  end)

  it("have their holders listed once each, oldest first", function()
    c.queue = 1
    world:tick(1)
    assert(world:claim(b, "shop", "door") and world:claim(c, "shop", "till"))
    a.queue = 1
    world:tick(1)
    assert.equal("c a", ids(world:holders("shop", "queue")))
    assert.equal("c b a", ids(world:holders("shop")))
    assert.same({ {}, {} }, { world:holders("shop", "roof"), world:holders {} })
  end)

  it("keep that order in a save, which is of version 1 if it follows from the starts", function()
    c.queue = 1
    world:tick(1)
    b.queue = 1
    world:tick(1)
    assert.equal("c b", ids(world:holders("shop")))
    assert.matches("^utility save 1", world:save())
    assert.equal("c b", ids(restored(logged, brain, a, b, c):holders("shop")))
    world:claim(a, "shop", "door")
    assert.matches("^utility save 2", world:save())
    assert.equal("c b a", ids(restored(logged, brain, c, b, a):holders("shop")))
  end)

  it("leave a save at version 1 in a game that never asks for their order", function()
    world:tick(1)
    assert(world:claim(c, "shop", "door") and world:claim(a, "shop", "till"))
    assert.matches("^utility save 1", world:save())
  end)

  it("are given back only if world:claim took them", function()
    a.queue = 1
    world:tick(1)
    assert(world:claim(a, "shop", "queue") and world:claim(a, "shelf", "stock"))
    assert.is_false(world:release(a, "shop", "queue"))
    assert.is_false(world:release(b, "shelf", "stock"))
    assert.is_true(world:release(a, "shelf", "stock"))
    assert.is_false(world:release(a, "shelf", "stock"))
    assert.same({ "a", true }, { ids(world:holders("shop")), world:claim(b, "shelf", "stock") })
  end)

  it("may be asked about by a callback, which may not set a cooldown", function()
    a.queue = 1
    world:tick(1)
    local d = logged:add(
      "d",
      u.brain {
        u.action("browse", {
          targets = { "shop", "park" },
          filter = function(agent, place)
            assert.is_false(pcall(world.cooldown, world, agent, "browse", 1))
            return #world:holders(place) + world:cooldown(agent, "browse") == 0
          end,
        }),
      }
    )
    assert.equal("park", (select(2, world:decide(d))))
  end)
end)

describe("a recording", function()
  it("has each decision of world:decide, and notes pauses and forces as they happen", function()
    local logged, lines = LoggedWorld(), {}
    local world, brain = logged.world, u.brain { u.action("sit"), u.action("fall", { weight = 0 }) }
    local a, b = logged:add("a", brain), logged:add("b", brain)
    local sink = {}
    function sink.write(_, text)
      for line in text:gmatch("[^\n]+") do
        local read = dkjson.decode(line)
        lines[#lines + 1] = read.agent
          and ("%s %s %g"):format(read.agent, read.type or read.action, read.t)
      end
      return true
    end
    world:record(sink)
    world:set(b, { paused = true })
    world:tick(1)
    world:decide(a)
    world:decide(a)
    world:force(a, "fall")
    world:set(a, { paused = true })
    local saved = world:save()
    world:tick(1)
    world:set(a, { paused = false })
    world:tick(1)
    world:restore(saved)
    assert.equal(
      "a sit 1, a sit 1, a sit 1, a paused 1, a resumed 2, a forced 3, a paused 1",
      table.concat(lines, ", ")
    )
  end)
end)

describe("a recording of a tick", function()
  it("is whole though a hook decides just before the tick's own decisions", function()
    local logged, written = LoggedWorld(), ""
    local function decide(agent)
      agent.broken = false
      logged.world:decide(agent)
    end
    local sit = u.action("sit", { stop = decide, fallback = true })
    local goal = u.goal("need", { rate = "growth" })
    local brain = u.brain { goals = { goal }, simulate_goals = true, sit }
    local a = logged:add("a", brain, { need = 0, broken = false })
    setmetatable(a, {
      __index = function(agent, key)
        return key == "growth" and assert(not agent.broken) and 1 or nil
      end,
    })
    logged:add("b", u.brain { u.action("stand") })
    logged:tick()
    logged.world:record {
      write = function(_, text)
        written = written .. text
        return true
      end,
    }
    a.broken = true
    logged:tick()
    assert.same({ 1, 3 }, { #logged.errors, (select(2, written:gsub('"agent":"[ab]"', ""))) })
  end)
end)

describe("two worlds over the same agents", function()
  it("can be gated on each other, and have each other decide within the tick", function()
    local legs, arms = LoggedWorld(), LoggedWorld { budget = 1 }
    arms.note = function(_, ...)
      legs:note(...)
    end
    local function tell_arms(agent)
      arms.world:decide(agent)
    end
    local moving = u.brain {
      legs:field_action("sprint", { start = tell_arms, stop = tell_arms }),
      legs:action("kneel", {
        weight = 0.5,
        when = function(agent)
          return arms.world:current(agent) == "aim"
        end,
      }),
    }
    local aiming = u.brain {
      arms:action("aim", {
        when = function(agent)
          return legs.world:current(agent) ~= "sprint"
        end,
        start = function(agent)
          legs.world:decide(agent)
        end,
      }),
    }
    local a = legs:add("a", moving, { sprint = 1 })
    arms.world:add(a, aiming, { interval = 100 })
    assert.equal("a start sprint", legs:tick())
    a.sprint = 0
    assert.equal("a stop sprint replaced, a start aim, a start kneel", legs:tick())
    a.sprint = 1
    assert.equal("a stop kneel replaced, a start sprint, a stop aim replaced", legs:tick())
    assert.same({ {}, {} }, { legs.errors, arms.errors })
  end)
end)
