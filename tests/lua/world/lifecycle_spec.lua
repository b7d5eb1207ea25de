local LoggedWorld = require "support.logged_world"
local expect = require "support.expect"
local u = require "utility"

local logged, world

before_each(function()
  logged = LoggedWorld { on_error = false, context = "context" }
  world = logged.world
end)

describe("a tick", function()
  it("runs all stops, then all starts, then all updates", function()
    local function update(agent, _, dt, context)
      logged:note(agent, "update", dt, context)
    end
    local brain =
      u.brain { logged:field_action("sit"), logged:field_action("run", { update = update }) }
    local a, b = logged:add("a", brain, { sit = 0.5 }), logged:add("b", brain, { sit = 0.5 })
    assert.equal("a start sit, b start sit", logged:tick())
    a.run, b.run = 1, 1
    assert.equal(
      "a stop sit replaced, b stop sit replaced, a start run, b start run, "
        .. "a update 0.25 context, b update 0.25 context",
      logged:tick(0.25)
    )
    assert.equal(1.25, world:time())
    assert.same({ "run", nil, 1 }, { world:current(a) })
  end)

  it("stops an action that is vetoed even if nothing replaces it", function()
    local a = logged:add("a", u.brain { logged:field_action("sit") }, { sit = 1 })
    logged:tick()
    a.sit = 0
    assert.equal("a stop sit replaced", logged:tick())
    assert.is_nil(world:current(a))
  end)

  it("updates agents in the order added, whichever slots they have", function()
    local brain = u.brain {
      u.action("sit", {
        update = function(agent)
          logged:note(agent)
        end,
      }),
    }
    for id = 1, 4 do
      world:add(id, brain)
    end
    world:remove(2)
    logged:tick()
    world:add(9, brain)
    assert.equal("1, 3, 4, 9", logged:tick())
  end)

  it("refuses a dt that is not a time, and a hook that ticks", function()
    for _, dt in ipairs { -1, 0 / 0, math.huge, "1" } do
      expect.raises(function()
        world:tick(dt)
      end, "lifecycle_spec.lua", "world:tick: dt must be")
    end
    local function start()
      world:tick(1)
    end
    world:add("a", u.brain { u.action("sit", { start = start }) })
    expect.raises(start, "a hook may not tick")
    assert.equal(1, world:time())
  end)
end)

describe("an action", function()
  -- Each way to end it, as a function of the agent and the brain.
  local endings = {
    done = function(a)
      a.result = true
    end,
    failed = function(a)
      a.result = false
    end,
    replaced = function(a)
      a.rest = 1
    end,
    invalid = function(a)
      a.broken = true
    end,
    target_lost = function()
      world:remove("desk")
    end,
    cancelled = function(_, brain)
      world:swap(brain, u.brain { logged:field_action("rest") })
    end,
    removed = function(a)
      world:remove(a)
    end,
    error = function(a)
      a.result = "soon"
    end,
  }

  for reason, ending in pairs(endings) do
    it("gets exactly one stop when it ends as " .. reason, function()
      local work = logged:field_action("work", {
        targets = { "desk" },
        commit = reason ~= "replaced",
        valid = function(a)
          return not a.broken
        end,
        update = function(a)
          return a.result
        end,
      })
      local brain = u.brain { work, u.action("rest", { u.consider(u.input("rest")) }) }
      local a = logged:add("a", brain, { work = 0.5, rest = 0 })
      assert.equal("a start work desk", logged:tick())
      ending(a, brain)
      a.work, a.rest = 0, reason == "replaced" and 1 or 0
      assert.equal(reason ~= "error", (pcall(world.tick, world, 1)))
      assert.equal("a stop work desk " .. reason, logged:tick())
    end)
  end

  it("is done after its duration, to which the starting tick counts", function()
    logged:add("a", u.brain { logged:action("nap", { duration = 0.3 }) })
    local ticks = { logged:tick(0.1), logged:tick(0.1), logged:tick(0.1), logged:tick(0.5) }
    assert.same({ "a start nap", "", "a stop nap done", "a start nap, a stop nap done" }, ticks)
  end)

  it("takes a duration from a function, and is checked by valid meanwhile", function()
    local asked = 0
    local nap = logged:action("nap", {
      duration = function(agent)
        return agent.length
      end,
      valid = function()
        asked = asked + 1
        return true
      end,
    })
    logged:add("a", u.brain { nap }, { length = 2 })
    assert.same({ "a start nap", "a stop nap done", 2 }, { logged:tick(), logged:tick(), asked })
  end)

  it("outlasts its duration if it has an update", function()
    logged:add("a", u.brain { logged:action("nap", { duration = 1, update = function() end }) })
    assert.same({ "a start nap", "" }, { logged:tick(), logged:tick(5) })
  end)

  it("is ended by finish and cancel at once, and only once", function()
    local a = logged:add("a", u.brain { logged:action("sit") }, nil, { interval = 100 })
    for reason, call in pairs {
      done = { "finish" },
      failed = { "finish", false },
      cancelled = { "cancel" },
    } do
      assert.equal("a start sit", logged:tick())
      world[call[1]](world, a, call[2])
      world[call[1]](world, a, call[2])
      assert.equal("a stop sit " .. reason, logged:take_log())
    end
  end)

  it("loses a target that leaves its list, and its momentum goes to no other", function()
    local list = { { id = "x", worth = 0.5 }, { id = "y", worth = 0.3 }, { id = "z", worth = 0.4 } }
    local worth = u.consider(u.input("worth", { of = "target" }))
    local a =
      logged:add("a", u.brain { momentum = 0.5, logged:action("eat", { targets = list, worth }) })
    assert.equal("a start eat x", logged:tick())
    table.remove(list, 1)
    assert.equal("a stop eat x target_lost, a start eat z", logged:tick())
    list[1], list[2] = list[2], list[1]
    list[2].worth = 0.8
    assert.equal("", logged:tick())
    expect.near(0.9, select(3, world:current(a)))
  end)

  it("follows a target by its id, though the game makes a new table for it", function()
    logged = LoggedWorld {
      id = function(object)
        return object.id
      end,
    }
    local function targets()
      return { { id = "x" } }
    end
    logged:add("a", u.brain { logged:action("eat", { targets = targets }) })
    assert.same({ "a start eat x", "" }, { logged:tick(), logged:tick() })
    logged.world:remove { id = "x" }
    assert.equal("a stop eat x target_lost", logged:take_log())
    assert.is_true(logged.world:has { id = "a" })
  end)
end)

describe("the report on a committed action", function()
  it("says that its score is not the present one", function()
    local a = logged:add("a", u.brain { logged:field_action("dig", { commit = 5 }) }, { dig = 0.5 })
    logged:tick()
    assert.matches("^decision: dig %(score 0.500%)\n", tostring(world:explain(a)))
    a.dig = 0.25
    local wanted = "^decision: dig %(score 0.500 when it committed%)\n.*0.250  chosen"
    assert.matches(wanted, tostring(world:explain(a)))
  end)
end)

describe("the hook done", function()
  local function done(agent, target, context)
    logged:note(agent, "done", target, context)
  end

  it("runs before stop, but only for an action that was carried through", function()
    local brain =
      u.brain { logged:action("dig", { targets = { "pit" }, duration = 2, done = done }) }
    local a = logged:add("a", brain)
    logged:tick()
    assert.equal("a done pit context, a stop dig pit done", logged:tick())
    logged:tick()
    world:finish(a, false)
    assert.equal("a stop dig pit failed", logged:take_log())
    logged:tick()
    world:finish(a)
    assert.equal("a done pit context, a stop dig pit done", logged:take_log())
  end)

  it("sees the effects and the facts that the world has applied", function()
    local function note(agent)
      logged:note(("%g"):format(agent.hunger), tostring(agent.fed))
    end
    local eat = { effects = { hunger = -3 }, gives = { fed = true }, duration = 1, done = note }
    local brain =
      u.brain { simulate_goals = true, goals = { u.goal("hunger") }, u.action("eat", eat) }
    logged:add("a", brain, { hunger = 5 })
    assert.equal("2 true", logged:tick())
  end)

  it("is followed by stop even if it raises", function()
    logged = LoggedWorld {}
    logged:add("a", u.brain { logged:action("dig", { duration = 1, done = error }) })
    assert.same({ "a start dig, a stop dig done", 1 }, { logged:tick(), #logged.errors })
  end)
end)

describe("a hook", function()
  it(
    "can remove its own agent or another, or add one, and each survivor is updated once",
    function()
      local brain
      local function update(agent)
        logged:note(agent)
        if agent == 2 then
          world:remove(2)
          world:remove(4)
          world:remove(1)
          world:add(6, brain)
        end
      end
      brain = u.brain { u.action("sit", { update = update }) }
      for agent = 1, 5 do
        world:add(agent, brain)
      end
      assert.same({ "1, 2, 3, 5", "3, 5, 6" }, { logged:tick(), logged:tick() })
    end
  )

  it("changes the state at once, while the hooks that this causes wait for it to return", function()
    local function update(agent)
      world:cancel(agent)
      logged:note("now", world:current(agent) or "idle")
      return true
    end
    logged:add("a", u.brain { logged:action("sit", { update = update }) })
    assert.equal("a start sit, now idle, a stop sit cancelled", logged:tick())
  end)

  it("is not run for an action that was stopped before its start's turn came", function()
    local b = { id = "b" }
    local function start()
      world:remove(b)
    end
    local brain = u.brain { logged:action("sit", { start = start }) }
    logged:add("a", brain)
    world:add(b, brain)
    assert.equal("a start sit", logged:tick())
  end)

  it("has its update skipped if valid stops the action", function()
    local sit = logged:action("sit", {
      valid = function(agent)
        world:cancel(agent)
        return true
      end,
      update = error,
    })
    logged:add("a", u.brain { sit })
    assert.equal("a start sit, a stop sit cancelled", logged:tick())
  end)
end)

describe("force", function()
  local a

  before_each(function()
    local brain = u.brain {
      logged:field_action("sit"),
      logged:field_action("go", { targets = {}, cooldown = 100 }),
      logged:field_action("flee", { rank = 1 }),
    }
    a = logged:add("a", brain, { sit = 1 })
    logged:tick()
  end)

  it("starts at the next tick whatever the scores say, and yields only to a higher rank", function()
    world:force(a, "go", "home")
    assert.equal("sit", (world:current(a)))
    assert.same({ "a stop sit replaced, a start go home", "" }, { logged:tick(), logged:tick() })
    assert.same({ "go", "home", 0 }, { world:current(a) })
    world:force(a, "go", "away")
    assert.equal("a stop go home replaced, a start go away", logged:tick())
    a.flee = 0.1
    assert.equal("a stop go away replaced, a start flee", logged:tick())
  end)

  it("is taken back by cancel, and by removing its target", function()
    world:force(a, "go", "home")
    world:remove("home")
    assert.equal("", logged:tick())
    world:force(a, "go", "home")
    world:cancel(a)
    assert.equal("a stop sit cancelled, a start sit", logged:tick())
  end)

  it("names an action that is unknown or lacks its target", function()
    expect.raises(function()
      world:force(a, "flea")
    end, "lifecycle_spec.lua", '"flea"', 'did you mean "flee"')
    expect.raises(function()
      world:force(a, "go")
    end, 'action "go" needs a target')
  end)
end)

describe("a world's method", function()
  it("names what is wrong at the caller's line", function()
    local brain = u.brain { u.action("sit") }
    world:add("a", brain)
    for wanted, call in pairs {
      ["already in this world"] = { "add", "a", brain },
      ["the brain must be made by u.brain"] = { "add", "b", {} },
      ["the agent must be"] = { "add", brain, "b" },
      ['did you mean "interval"'] = { "add", "b", brain, { intervall = 1 } },
      ["interval must be"] = { "add", "b", brain, { interval = -1 } },
      ['the agent, "b", is not in this world'] = { "wake", "b" },
      ["ok must be true or false"] = { "finish", "a", "yes" },
      ["the claim's name must be"] = { "claim", "a", "chair" },
      ["the new brain must be"] = { "swap", brain },
      ["the save must be"] = { "restore", {} },
    } do
      expect.raises(function()
        world[call[1]](world, call[2], call[3], call[4])
      end, "lifecycle_spec.lua", "world:" .. call[1], wanted)
    end
    for _, method in ipairs { "tick", "current", "time" } do
      expect.raises(function()
        world[method](1)
      end, "lifecycle_spec.lua", "call it with a colon")
    end
    expect.raises(function()
      u.world { budget = 0 }
    end, "budget must be")
    assert.same({ true, false, false }, { world:has("a"), world:has("b"), world:has(nil) })
  end)
end)

describe("a target that leaves a long list", function()
  it("is lost to the agent that had it, and to no other", function()
    local town, spots = LoggedWorld(), {}
    for i = 1, 100 do
      spots[i] = 1000 + i
    end
    local function is_home(agent, spot)
      return agent.home == spot
    end
    local brain = u.brain { town:action("go", { targets = spots, filter = is_home }) }
    town:add("a", brain, { home = 1099 })
    town:add("b", brain, { home = 1100 })
    town:tick()
    spots[100] = nil
    assert.equal("b stop go 1100 target_lost", town:tick())
  end)
end)
