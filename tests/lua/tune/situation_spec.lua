local expect = require "support.expect"
local random_brain = require "support.random_brain"
local scene_scores = require "utility.tune.model.scene_scores"
local situation = require "utility.tune.model.situation"
local tune = require "utility.tune"
local u = require "utility"
local situation_text = require "utility.tune.model.situation_text"

local function never()
  error("a game callback ran")
end

local health = u.input("health", { range = { 0, 100 }, get = never })
local distance = u.distance("distance", { range = { 0, 40 } })
local food = u.input("food", { of = "target", values = { toast = 1, slop = 0.1 } })
local near = u.consider(distance, u.linear { m = -1, b = 1 })

local brain = u.brain {
  momentum = 0.25,
  u.action(
    "attack",
    { targets = never, when = never, filter = { never, print }, within = 30, near }
  ),
  u.action("eat", { targets = "larder", nearest = 1, u.consider(food) }),
  u.action("rest", { u.consider(health) }),
  u.action("idle", { fallback = true }),
}

local function candidate(given, action, target, of)
  return expect.candidate(tune.explain(of or brain, given), action, target)
end

describe("a situation", function()
  it("is scored without any callback of the game", function()
    local report = tune.explain(brain, { health = 30, distance = 10, food = "slop" })
    assert.equal("attack", report.action)
    expect.near(0.75, report.score)
    expect.near(0.3, expect.candidate(report, "rest").score)
    expect.near(0.1, expect.candidate(report, "eat").score)
    assert.same(
      { ["attack.when"] = 1, ["attack.filter"] = 1, ["attack.filter#2"] = 1 },
      report.assumed
    )
  end)

  it("shuts function gates by name", function()
    assert.equal("when", candidate({ ["attack.when"] = false }, "attack").status)
    assert.equal("filter", candidate({ ["attack.filter#2"] = false }, "attack").status)
  end)

  it("knows a shared gate by the name of each action that has it", function()
    local shared = u.brain { u.action("a", { when = never }), u.action("b", { when = never }) }
    assert.is_nil(tune.explain(shared, { ["b.when"] = false }).action)
  end)

  it("states what it takes for values that are left out", function()
    local report = tune.explain(u.brain {
      u.action("a", {
        weight = "zeal",
        when = u.input("armed"),
        u.consider(u.input("hp", { range = { 0, "most" } })),
        u.consider(u.input("ammo", { range = { 0, 30 }, default = 4 })),
        u.consider(u.input("mood", { values = { low = 0, fair = 0.4, high = 1 } })),
        u.consider(u.since("rested", { range = { 0, 5 } })),
      }),
    })
    local wanted = { zeal = 1, armed = 1, most = 100, hp = 50, ammo = 4, mood = 0.4 }
    wanted.rested = math.huge
    assert.same(wanted, report.assumed)
  end)

  it("never assumes that the ends of a range are equal", function()
    local hot = u.consider(u.input("heat", { range = { 100, "melts" } }))
    local wet = u.consider(u.input("tide", { range = { "melts", "flood" } }))
    expect.near(0.5, tune.explain(u.brain { u.action("a", { hot, wet }) }).score)
  end)

  it("applies within and nearest to the targets' distances", function()
    assert.equal("filter", candidate({ distance = 30.5 }, "attack").status)
    local larder =
      { { food = "toast", distance = 9 }, { food = "slop", distance = 2, name = "bowl" } }
    local given = { targets = { eat = larder, attack = {} }, health = 1 }
    assert.equal("filter", candidate(given, "eat", 1).status)
    assert.equal("no targets", candidate(given, "attack").status)
    assert.equal("bowl", tune.explain(brain, given).target)
  end)

  it("has a distance for within even if no input reads it", function()
    local short = u.brain { u.action("grab", { targets = {}, within = 2 }) }
    assert.equal("grab", tune.explain(short, { distance = 2 }).action)
    assert.is_nil(tune.explain(short, { distance = 2.1 }).action)
  end)

  it("gives momentum to the current action and target only", function()
    local foes = { { distance = 10 }, { distance = 12, current = true } }
    local report = tune.explain(brain, { targets = { attack = foes }, food = "slop" })
    assert.equal(2, report.target)
    expect.near(0.95, report.score)
    expect.near(0.75, expect.candidate(report, "attack", 1).score)
    expect.near(0.75, candidate({ current = "rest" }, "rest").score)
  end)

  it("counts running time for the current action alone", function()
    local bored =
      u.consider(u.running("running", { range = { 0, 10 } }), u.linear { m = -1, b = 1 })
    local two = u.brain { u.action("a", { bored }), u.action("b", { bored, targets = {} }) }
    for current, other in pairs { a = "b", b = "a" } do
      expect.near(0.6, candidate({ running = 4, current = current }, current, nil, two).score)
      expect.near(1, candidate({ running = 4, current = current }, other, nil, two).score)
    end
  end)

  it("sets goals, and turns distance into travel time", function()
    local sim = u.brain {
      speed = 10,
      goals = { u.goal("eat", { rate = 4, get = never }), u.goal("bathroom", { rate = 2 }) },
      u.action("snack", { effects = { eat = -2 }, duration = 0.25 }),
      u.action("meal", { effects = { eat = never }, duration = 0.5, targets = "tables" }),
    }
    local given = { eat = 4, bathroom = 3, distance = 5, ["meal.effects.eat"] = -4 }
    expect.near(21.25, candidate(given, "snack", nil, sim).discontentment)
    expect.near(41, candidate(given, "meal", nil, sim).discontentment)
  end)

  it("runs a goal's discontent function, which is a curve", function()
    local function triple(prediction)
      return 3 * prediction
    end
    local sim = u.brain {
      goals = { u.goal("eat", { discontent = triple }) },
      u.action("snack", { effects = { eat = -2 } }),
    }
    expect.near(9, candidate({ eat = 5 }, "snack", nil, sim).discontentment)
  end)

  it("shows the best under any selector, with the chances of a random one", function()
    local function with(select)
      return u.brain { select = select, u.action("a"), u.action("b", { weight = 3 }) }
    end
    assert.equal("b", tune.explain(with(never)).action)
    expect.near(0.25, candidate({}, "a", nil, with(u.weighted {})).chance)
    expect.near(0, candidate({}, "a", nil, with(u.weighted { top = 1 })).chance)
    expect.near(0.11920, candidate({}, "a", nil, with(u.softmax { temperature = 1 })).chance)
  end)

  it("lets inputs be named current or targets", function()
    local odd = u.brain {
      u.action("swim", { u.consider(u.input("current")), u.consider(u.input("targets")) }),
    }
    expect.near(0.25, tune.explain(odd, { current = 0.25, targets = 0.25 }).score)
  end)

  it("names a mistake and its cure, at the caller's line", function()
    local function refuses(given, ...)
      expect.raises(function()
        tune.explain(brain, given)
      end, "situation_spec.lua:", ...)
    end
    refuses({ helth = 1 }, 'unknown input "helth" (did you mean "health"?)')
    refuses({ health = 0 / 0 }, '"health" must be a number or a boolean, got nan')
    refuses({ health = { 1, 2 } }, "got a table")
    refuses({ food = "taost" }, 'did you mean "toast"?')
    refuses({ distance = -1 }, "at least 0")
    refuses({ current = "rset" }, 'did you mean "rest"?')
    refuses({ targets = { rest = { {} } } }, 'action "rest" has no targets')
    refuses({ targets = { eat = { { health = 1 } } } }, "target 1", "the same for every target")
    refuses({ current = "rest", targets = { eat = { { current = true } } } }, "current already")
    refuses({ 12 }, "without a name")
    refuses("health=1", "must be a table")
  end)
end)

describe("a situation as words", function()
  local model = situation.model(brain)

  it("reads numbers, booleans, names and targets", function()
    local list = { "health=1e1", "attack.when=false", "eat[2].food=toast", "current=eat.2" }
    list[5], list[6] = "attack.targets=0", "eat.1.name=7"
    assert.same({
      health = 10,
      ["attack.when"] = false,
      targets = { attack = {}, eat = { { name = "7" }, { food = "toast", current = true } } },
    }, situation_text.parse(model, list))
  end)

  it("comes back exactly", function()
    local given = { health = 0.1 + 0.2, distance = math.huge, current = "eat" }
    given.targets = { attack = {}, eat = { { food = "slop", current = true }, {} } }
    assert.same(given, situation_text.parse(model, situation_text.list(given)))
  end)

  it("is quoted for a shell only where that is needed", function()
    assert.equal([[a=1 'it'\''s hot=true']], situation_text.format { a = 1, ["it's hot"] = true })
  end)
end)

describe("situations made from a game's own values", function()
  local function raw_of(entry, agent, target, context)
    local owner = entry.of == "context" and context or entry.of == "target" and target or agent
    local found
    if entry.kind == "distance" then
      return nil
    elseif entry.field then
      found = owner[entry.field.keys[1]]
    elseif entry.of == "pair" then
      found = entry.get(agent, target, context)
    else
      found = entry.get(owner, context)
    end
    if entry.values then
      return entry.values[found] or entry.default
    end
    return found
  end

  local function situation_of(model, agent, context)
    local given = {}
    for _, variable in ipairs(model.list) do
      given[variable.name] = raw_of(model.plan.inputs[variable.inputs[1]], agent, nil, context)
    end
    return given
  end

  it("give the very scores of random brains, one at a time and in a batch", function()
    local decided = 0
    for seed = 1, 60 do
      local scene = random_brain.scene(seed, { targets = false })
      local real = random_brain.build(scene)
      local model, scenes, agents = situation.model(real), {}, random_brain.agents(scene, 8)
      for i, agent in ipairs(agents) do
        local given = situation_of(model, agent, scene.context)
        local report = tune.explain(real, given)
        for _, wanted in ipairs(real:explain(agent, { context = scene.context }).candidates) do
          local got = expect.candidate(report, wanted.action)
          assert.same({ wanted.status, wanted.score }, { got.status, got.score })
        end
        scenes[i], decided = situation.check(model, given), decided + (report.action and 1 or 0)
      end
      local wanted = real:decide_all(agents, { context = scene.context })
      local got = scene_scores.decide_all(model, scenes)
      assert.same({ wanted.action, wanted.score }, { got.action, got.score })
    end
    assert.is_true(decided > 200)
  end)

  it("give the very scores of an action with inputs of every domain", function()
    local function seen(agent, target)
      return agent.sight * target.size
    end
    local context = { light = 0.37, foes = { { x = 3, y = 4, size = 0.71 } } }
    local real = u.brain {
      u.action("aim", {
        targets = "foes",
        u.consider(u.input("seen", { of = "pair", get = seen })),
        near,
        u.consider(u.input("size", { of = "target" })),
        u.consider(u.input("sight")),
        u.consider(u.input("light", { of = "context" })),
      }),
    }
    for i = 1, 50 do
      local agent = { x = 0, y = 0, sight = i / 53 }
      local given = { seen = agent.sight * 0.71, distance = 5, size = 0.71, light = 0.37 }
      given.sight = agent.sight
      assert.equal(
        select(3, real:decide(agent, { context = context })),
        tune.explain(real, given).score
      )
    end
  end)

  it("may each have their own context in a batch", function()
    local owl = u.brain { u.action("hunt", { u.consider(u.input("dark", { of = "context" })) }) }
    local scenes = {}
    for i, dark in ipairs { 0.5, 0.5, 0.25, 0, 1 } do
      scenes[i] = { values = { dark = dark } }
    end
    assert.same(
      { 0.5, 0.5, 0.25, 0, 1 },
      scene_scores.decide_all(situation.model(owl), scenes).score
    )
  end)
end)
