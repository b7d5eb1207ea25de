-- The tools vary what a game can vary by itself, and nothing else.
local expect = require "support.expect"
local large_brain = require "support.large_brain"
local tune = require "utility.tune"
local u = require "utility"
local verdicts = require "support.verdicts"

local falling = u.linear { m = -1, b = 1 }
local distance = u.distance("distance", { range = { 0, 50 } })
local near = u.consider(distance, falling)

local verdict, status = verdicts.of, verdicts.status

local function inputs_of(changes)
  local names = {}
  for i, change in ipairs(changes) do
    names[i] = change.input
  end
  table.sort(names)
  return names
end

describe("lists of targets", function()
  local function miner(fights_in, mines_in, options)
    local fight = options or {}
    fight[1], fight.targets = near, fights_in
    local mine = u.action("mine", { near, targets = mines_in, weight = 0.6 })
    return u.brain { u.action("fight", fight), mine }
  end
  local never_mines = { given = { distance = { 1, 45 } }, avoid = "mine" }
  local two_lists = miner("rivals", "ores")

  it("each have targets of their own", function()
    local outcome = verdict(two_lists, never_mines)
    assert.equal("distance=45 mine.1.distance=1", outcome.words)
    local context = { rivals = { { x = 45, y = 0 } }, ores = { { x = 1, y = 0 } } }
    assert.equal("mine", (two_lists:decide({ x = 0, y = 0 }, { context = context })))
    assert.equal("mine", tune.explain(two_lists, outcome.counterexample).action)
  end)

  it("are one if they are one table, name, field or function", function()
    for _, list in ipairs { {}, "foes", u.field("foes"), error } do
      assert.equal("proved", status(miner(list, list), never_mines))
    end
    assert.equal("proved", status(miner(u.field("foes"), u.field("foes")), never_mines))
    assert.equal("refuted", status(miner({}, {}), never_mines))
    assert.equal("refuted", status(miner("foes", u.field("foes")), never_mines))
  end)

  it("give one action's targets to all that share its list, unless each has its own", function()
    local brain = miner("foes", "foes")
    assert.is_nil(tune.explain(brain, { targets = { fight = {} } }).action)
    assert.equal("mine", tune.explain(brain, { targets = { fight = {}, mine = { {} } } }).action)
    assert.equal("mine", tune.explain(two_lists, { targets = { fight = {} } }).action)
    assert.equal(
      "refuted",
      status(brain, { given = { targets = { fight = {} } }, expect = "mine" })
    )
  end)

  it("let each listed target range by itself", function()
    local given = { distance = { 1, 45 }, current = "fight", targets = { fight = { {}, {} } } }
    assert.equal(
      "refuted",
      status(
        miner(
          "foes",
          "foes",
          { nearest = 1, filter = u.input("seen", { of = "target" }), momentum = 0.1 }
        ),
        { given = given, avoid = "mine" }
      )
    )
  end)

  it("may be long, where another target changes the outcome", function()
    local size = u.consider(u.input("size", { of = "target" }))
    local function brain_with(options)
      options[1], options.targets = size, "foes"
      return u.brain {
        u.action("fight", options),
        u.action("mine", { size, targets = "foes", weight = 0.6 }),
      }
    end
    assert.equal("proved", status(brain_with {}, { avoid = "mine" }))
    assert.equal(
      2,
      #verdict(brain_with { nearest = 1 }, { avoid = "mine" }).counterexample.targets.fight
    )
    assert.same(
      { "each list has a target", '"fight" has at most 9 targets' },
      verdict(brain_with { nearest = 9 }, { avoid = "mine" }).assumptions
    )
    local sticky = brain_with { weight = 0.5, momentum = 0.5 }
    local outcome =
      verdict(sticky, { given = { current = "fight", size = { 0.1, 1 } }, avoid = "mine" })
    assert.equal("mine", tune.explain(sticky, outcome.counterexample).action)
  end)

  it("are changed one at a time by why not and by a map", function()
    local result = tune.why_not(two_lists, "mine", { distance = 25 })
    assert.same({ "fight.1.distance", "mine.1.distance" }, inputs_of(result.changes))
    for _, change in ipairs(result.changes) do
      assert.equal(
        "mine",
        tune.explain(two_lists, { distance = 25, [change.input] = change.to }).action
      )
    end
    local map = tune.map(two_lists, { x = "mine.1.distance", situation = { distance = 25 } })
    expect.near(25 / 3, map.stretches[1].to, 1e-3)
    assert.same({ "mine", "fight" }, { map.stretches[1].action, map.stretches[2].action })
  end)

  it("do not make a near tie of two lists", function()
    local function ties(list)
      local dig = u.action("dig", { near, targets = list, weight = 0.99 })
      return #tune.check(u.brain { u.action("fight", { near, targets = "foes" }), dig }).findings
    end
    assert.same({ 1, 0 }, { ties("foes"), ties("ores") })
  end)
end)

describe("a list that may hold the agent", function()
  local hurt = u.consider(u.input("hurt", { of = "target" }))
  local function medic(heals_self, drinks_self, term)
    return u.brain {
      u.action("heal", { targets = "party", weight = 2, include_self = heals_self, hurt }),
      u.action("drink", { targets = "party", include_self = drinks_self, hurt, term }),
    }
  end

  it("gives it only to the actions with include_self", function()
    local outcome = verdict(medic(nil, true), { avoid = "drink" })
    assert.equal("itself", outcome.counterexample.targets.drink[1].name)
    assert.equal("drink", tune.explain(medic(nil, true), outcome.counterexample).action)
    assert.equal("proved", status(medic(true, nil), { avoid = "drink" }))
    assert.equal("proved", status(medic(true, true), { avoid = "drink" }))
  end)

  it("has it at distance 0", function()
    local far = u.consider(distance, u.step { c = 0.5 })
    assert.equal(
      "proved",
      status(medic(nil, true, far), { given = { hurt = { 0.5, 1 } }, avoid = "drink" })
    )
    local away = { given = { distance = { 1, 50 }, hurt = { 0.3, 1 } }, avoid = "drink" }
    assert.equal("proved", status(medic(nil, true, near), away))
    away.given.distance[1] = 0
    assert.equal("refuted", status(medic(nil, true, near), away))
  end)
end)

describe("values whose keys are numbers", function()
  local function ranked(default)
    local tier = u.input("tier", { values = { 0.1, 0.2, 1 }, default = default })
    return u.brain { u.action("fight", { u.consider(tier) }), u.action("hide", { weight = 0.6 }) }
  end

  it("take a number as the game does", function()
    for tier = 1, 4 do
      local wanted = ranked(0.9):explain { tier = tier }
      assert.equal(wanted.score, tune.explain(ranked(0.9), { tier = tier }).score)
    end
    assert.equal("proved", status(ranked(), { given = { tier = { 1, 2 } }, expect = "hide" }))
    assert.equal("proved", status(ranked(0.9), { given = { tier = { 1, 2 } }, expect = "hide" }))
    assert.equal("refuted", status(ranked(0.9), { given = { tier = { 0, 2 } }, expect = "hide" }))
  end)

  it("are named by their keys, also where a raw number is a key", function()
    assert.equal("tier=3", verdict(ranked(), { expect = "hide" }).words)
    assert.equal("tier=7", verdict(ranked(1), { given = { tier = 7 }, avoid = "fight" }).words)
    assert.matches("tier +1 +%-> +3", tostring(tune.why_not(ranked(), "fight", { tier = 1 })))
    assert.equal("fight", tune.explain(ranked(1), tune.explain(ranked(1)).assumed).action)
  end)

  it("go with an input that reads the same field as a number", function()
    local tier, level =
      u.input("tier", { values = { 0.1, 0.9 } }),
      u.input("level", { field = "tier", range = { 0, 4 } })
    local brain =
      u.brain { u.action("a", { aggregate = "product", u.consider(tier), u.consider(level) }) }
    local score = brain:explain({ tier = 2 }).score
    assert.equal(score, tune.explain(brain, { tier = 2 }).score)
    assert.equal(score, tune.explain(brain, { level = 2 }).score)
  end)
end)

describe("a value that is given", function()
  it("may be a default, and the field then nil for its other inputs", function()
    local ammo = u.input("ammo", { default = 0, range = { 10, 0 } })
    local melee = u.input("melee", { field = "ammo", default = 10, range = { 0, 10 } })
    local both = u.action("both", { aggregate = "min", u.consider(ammo), u.consider(melee) })
    local brain = u.brain { both, u.action("rest", { weight = 0.6 }) }
    assert.equal("both", (brain:decide {}))
    for _, given in ipairs { 0, { 0, 5 } } do
      assert.equal(
        "ammo=0 melee=10",
        verdict(brain, { given = { ammo = given }, expect = "rest" }).words
      )
    end
    assert.equal("proved", status(brain, { given = { ammo = { 1, 5 } }, expect = "rest" }))
  end)
end)

describe("a weight that is also a gate", function()
  it("has a weight's usual range", function()
    local charge = u.action("charge", { weight = "courage", when = u.input "courage" })
    local brain = u.brain { charge, u.action("hold", { weight = 2 }) }
    local outcome = verdict(brain, { expect = "hold" })
    assert.same({ "refuted", { courage = { 0, 5 } } }, { outcome.status, outcome.assumed })
    assert.near(2, tune.why_not(brain, "charge").changes[1].to, 0.01)
  end)
end)

describe("a since", function()
  local rested = u.consider(u.since("rested", { range = { 0, 10 } }))
  local brain = u.brain { u.action("wave", { rested }), u.action("nod", { rested, weight = 0.9 }) }

  it("is each action's own", function()
    local outcome = verdict(brain, { avoid = "nod" })
    assert.equal("refuted", outcome.status)
    assert.equal("nod", tune.explain(brain, outcome.counterexample).action)
    assert.equal("refuted", status(brain, { given = { rested = { 5, 10 } }, avoid = "nod" }))
    assert.equal(
      "proved",
      status(brain, { given = { ["wave.rested"] = { 9, 20 } }, avoid = "nod" })
    )
    assert.same({ "wave.rested" }, inputs_of(tune.why_not(brain, "nod").changes))
    assert.same({}, tune.check(brain).findings)
  end)

  it("is one value with a since that names the action", function()
    local after_wave = u.consider(u.since("after wave", { range = { 0, 10 }, action = "wave" }))
    local echo =
      u.brain { u.action("wave", { rested }), u.action("nod", { after_wave, weight = 0.9 }) }
    assert.equal("proved", status(echo, { avoid = "nod" }))
    expect.near(0.45, expect.candidate(tune.explain(echo, { rested = 5 }), "nod").score)
  end)

  it("is past the action's cooldown, and no shorter than the running time", function()
    local fresh = u.consider(u.since("rested", { range = { 0, 10 } }), falling)
    local running = u.consider(u.running("running", { range = { 0, 10 } }), falling)
    local stay = u.action("stay", { weight = 0.5 })
    assert.equal(
      "proved",
      status(u.brain { stay, u.action("nod", { fresh, cooldown = 5 }) }, { avoid = "nod" })
    )
    local tiring =
      u.brain { u.action("run", { running }), u.action("nod", { fresh, weight = 0.5 }) }
    assert.equal(
      "proved",
      status(
        tiring,
        { given = { current = "run", running = { 6, 9 }, rested = { 0, 20 } }, avoid = "nod" }
      )
    )
  end)
end)

describe("a running time", function()
  it("belongs to one candidate, whichever that is", function()
    local fresh = u.consider(u.running("running", { range = { 0, 10 } }), falling)
    local brain = u.brain { u.action("a", { fresh }), u.action("b", { fresh, weight = 0.5 }) }
    assert.equal("a", verdict(brain, { avoid = "b" }).counterexample.current)
    assert.equal("proved", status(brain, { given = { running = { 0, 5 } }, avoid = "b" }))
  end)
end)

describe("inputs that read one field", function()
  local fuel = u.consider(u.input("fuel", { range = { 0, 100 } }))
  local empty = u.consider(u.input("empty", { field = "fuel", range = { 100, 0 } }))
  local car = u.brain { u.action("drive", { fuel }), u.action("refuel", { empty }) }
  local drives = { given = { fuel = { 70, 100 } }, expect = "drive" }

  it("are one value in a proof and in a fit", function()
    assert.equal("proved", status(car, drives))
    assert.equal("proved", status(car, { given = { empty = { 0, 49 } }, expect = "refuel" }))
    assert.equal("unchanged", tune.fit(car, { drives }).status)
    assert.equal("empty=0 fuel=0", verdict(car, { expect = "drive" }).words)
  end)

  it("are one value in a situation, unless it gives both", function()
    local report = tune.explain(car, { fuel = 80 })
    expect.near(0.2, expect.candidate(report, "refuel").score)
    assert.same({}, report.assumed)
    assert.equal("refuel", tune.explain(car, { fuel = 80, empty = 0 }).action)
    assert.equal(
      "refuted",
      status(car, { given = { fuel = { 70, 100 }, empty = 0 }, expect = "drive" })
    )
  end)

  it("move together in why not and in a map", function()
    local changes = tune.why_not(car, "refuel", { fuel = 80 }).changes
    assert.same({ 1, "fuel", 49.99 }, { #changes, changes[1].input, changes[1].to })
    local map = tune.map(car, { x = "empty" })
    expect.near(50, map.stretches[1].to, 1e-3)
    assert.same({}, map.assumed)
  end)

  it("show check an action that never wins", function()
    local topping = u.consider(u.input("tank", { field = "fuel", range = { 0, 100 } }))
    local brain =
      u.brain { u.action("drive", { fuel }), u.action("top", { topping, weight = 0.5 }) }
    assert.equal("never_wins", tune.check(brain).findings[1].kind)
  end)

  it("agree on the key, though each has values of its own", function()
    local taste = u.input("taste", { field = "food", values = { toast = 1, slop = 0.2 } })
    local price = u.input("price", { field = "food", values = { toast = 0.9, slop = 0.1 } })
    local brain =
      u.brain { u.action("eat", { u.consider(taste) }), u.action("sell", { u.consider(price) }) }
    expect.near(0.1, expect.candidate(tune.explain(brain, { taste = "slop" }), "sell").score)
    assert.equal("proved", status(brain, { expect = "eat" }))
    assert.equal(
      "price=slop taste=slop",
      verdict(brain, { given = { taste = "slop" }, avoid = "eat" }).words
    )
  end)

  it("part where the field is nil and their defaults differ", function()
    local function with_default(name, default, weight)
      return u.action(
        name,
        { u.consider(u.input(name, { field = "luck", default = default })), weight = weight }
      )
    end
    local brain = u.brain { with_default("hope", 0, 1), with_default("fear", 1, 0.5) }
    assert.equal("fear=1 hope=0", verdict(brain, { avoid = "fear" }).words)
  end)
end)

describe("a key that values lacks", function()
  local function eater(default)
    local food = u.input("food", { values = { toast = 1 }, default = default })
    return u.brain { u.action("eat", { u.consider(food) }) }
  end

  it("takes the default, as in the game", function()
    for _, key in ipairs { "gravel", true, false } do
      assert.equal(
        select(3, eater(0.25):decide { food = key }),
        tune.explain(eater(0.25), { food = key }).score
      )
    end
    assert.equal(
      "food=gravel",
      verdict(eater(0), { given = { food = { "toast", "gravel" } }, expect = "eat" }).words
    )
  end)

  it("is refused without one", function()
    expect.raises(function()
      tune.explain(eater(), { food = "gravel" })
    end, '"food" must be')
  end)
end)

describe("assumed values", function()
  local health = u.input("health", { range = { 0, "max_health" } })
  local brain = u.brain {
    u.action("stay", { weight = 0.7 }),
    u.action("flee", { u.consider(health, falling) }),
  }

  it("are named beside a change that needs them to stay", function()
    local result = tune.why_not(brain, "flee")
    assert.same({ "health" }, inputs_of(result.changes))
    local change = result.joint_changes[1]
    assert.same({ "max_health", { health = 50 } }, { change.input, change.with })
    assert.equal("flee", tune.explain(brain, { max_health = change.to, health = 50 }).action)
    assert.matches("max_health +100 +%-> +166.67 +with health=50", tostring(result))
    assert.same(
      { "health", "max_health" },
      inputs_of(tune.why_not(brain, "flee", { health = 50 }).changes)
    )
  end)

  it("stay still along a map", function()
    local map = tune.map(brain, { x = "max_health" })
    assert.same({ health = 50 }, map.assumed)
    for i, raw in ipairs(map.x.values) do
      assert.equal(map.winners[i], tune.explain(brain, { max_health = raw, health = 50 }).action)
    end
  end)
end)

describe("a verdict", function()
  it("lists what it assumed", function()
    local options = { targets = "seats", claim = "seat", when = print, weight = "zeal" }
    options.commit, options.cooldown, options.retry_after, options.momentum = true, 1, 1, 0.1
    local result =
      tune.test(u.brain { u.action("sit", options) }, { given = { zeal = 1 }, expect = "sit" })
    assert.same({
      "each list has a target",
      "no cooldown is running",
      "no target is barred by retry_after",
      "no target is fully claimed",
      "no commitment holds",
      "no action has momentum",
      '"sit.when" passes',
    }, result.scenarios[1].assumptions)
    assert.matches("assumed: each list has a target; no cooldown is running", tostring(result))
    assert.same({}, verdict(u.brain { u.action("sit") }, { expect = "sit" }).assumptions)
  end)

  it("names the range of an input that counts beyond it", function()
    local brain = u.brain { u.action("go", { u.consider(distance), targets = {}, within = 60 }) }
    assert.same({ distance = { 0, 50 } }, verdict(brain, { avoid = "go" }).assumed)
  end)
end)

describe("check", function()
  it("finds a winning situation for nearly every action of a large brain #slow", function()
    assert.is_true(#tune.check(large_brain(1)).undecided <= 5)
  end)
end)
