-- Scenarios, fits and `check` on brains that plan.
local can_win = require "utility.tune.proof.can_win"
local planning = require "support.planning"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local tune = require "utility.tune"
local u = require "utility"
local verdicts = require "support.verdicts"

local cook = dofile "examples/tuning/cook.lua"
local effort = u.consider(u.plan_cost("effort", { range = { 10, 0 } }))
local idle = u.action("idle", { fallback = true })

local function purpose(name, rule, definition)
  return u.action(name, planning.rule(rule, definition))
end

local function means(name, rule, definition)
  return u.action(name, planning.means(rule, definition))
end

local function proves(brain, scenario)
  local outcome = verdicts.of(brain, scenario)
  assert.equal("proved", outcome.status, outcome.words or outcome.reason)
  return outcome
end

local function refutes(brain, scenario, chosen)
  local outcome = verdicts.of(brain, scenario)
  assert.same({ "refuted", chosen }, { outcome.status, outcome.chosen }, outcome.reason)
  assert.equal(chosen, tune.explain(brain, outcome.counterexample).action)
  return outcome
end

local function hungry(given)
  local usual = { hunger = { 0.5, 1 }, cold = 0, has_meal = false, nearness = { 0, 19 } }
  return tables.merged(usual, given or {})
end

describe("a scenario about a brain that plans", function()
  it("may name the purpose or the step that is taken now, but no later one", function()
    local given = hungry { has_food = false, has_coin = false }
    proves(cook, { given = given, expect = "eat" })
    proves(cook, { given = given, expect = "pick" })
    proves(cook, { given = given, avoid = "cook" })
    refutes(cook, { given = given, expect = "cook" }, "pick")
    assert.equal("eat", refutes(cook, { given = given, avoid = "eat" }, "pick").purpose)
  end)

  it("covers both values of a fact that it leaves out, a function's too", function()
    local scenario = { given = hungry { has_coin = true }, expect = "eat", avoid = "pick" }
    local given = refutes(cook, scenario, "pick").counterexample
    assert.same({ false, false }, { given.shop_open, given.has_food })
    local words = 'it chooses "pick" for "eat", though "pick" is avoided, at'
    assert.matches(words, tostring(tune.test(cook, scenario)), 1, true)
  end)

  it("keeps a fact and the input that it reads in agreement", function()
    proves(cook, { given = { wood = { 2.5, 9 } }, avoid = "chop" })
    assert.equal(2, refutes(cook, { avoid = "chop" }, "chop").counterexample.wood)
    local brain = u.brain {
      facts = { rich = u.input("coins", { range = { 5, 10 } }) },
      u.action("spend", { u.consider(u.input("purse", { field = "coins", range = { 0, 5 } })) }),
      u.action("save", { weight = 0.99 }),
    }
    proves(brain, { given = { rich = true }, expect = "spend" })
    refutes(brain, { given = { rich = false }, expect = "spend" }, "save")
  end)

  it("finds where a step cannot be used", function()
    local scenario = { given = hungry { nearness = { 0, 25 } }, expect = "eat" }
    assert.is_true(refutes(cook, scenario, "idle").counterexample.nearness >= 20)
  end)

  it("counts the travel to a step's best target, which need not be the nearest", function()
    local ripe = u.consider(u.input("ripe", { of = "target" }))
    local brain = u.brain {
      speed = 2,
      purpose("eat", "food"),
      means("pick", "-> food", { targets = "bushes", ripe }),
      means("buy", "-> food", { cost = 5 }),
    }
    local given = { food = false, ripe = { 0.1, 1 }, distance = { 0, 8 } }
    proves(brain, { given = given, expect = "pick" })
    given.distance = { 0, 8.001 }
    refutes(brain, { given = given, expect = "pick" }, "buy")
    given.targets = { pick = { { distance = 1, ripe = 0.5 }, { distance = 20, ripe = 0.6 } } }
    proves(brain, { given = given, expect = "buy" })
  end)

  it("gives each step that shares a list a target of its own", function()
    local size = u.input("size", { of = "target" })
    local function sized(name, rule, curve)
      return means(name, rule, { targets = "trees", u.consider(size, curve) })
    end
    local brain = u.brain {
      purpose("build", "logs twigs"),
      sized("fell", "-> logs", u.step { c = 0.7 }),
      sized("snap", "-> twigs", u.linear { m = -4, b = 1 }),
      idle,
    }
    local scenario = { given = { logs = false, twigs = false }, expect = "idle" }
    assert.equal(2, #refutes(brain, scenario, "fell").counterexample.targets.fell)
  end)

  it("knows that an order of steps does not change their cost, whatever that is", function()
    local brain = u.brain {
      purpose("brew", "water leaves fire"),
      means("draw", "-> water", { cost = "a" }),
      means("pluck", "-> leaves", { cost = "b" }),
      means("kindle", "-> fire", { cost = "c" }),
    }
    proves(brain, { given = { water = false }, expect = "draw" })
    refutes(brain, { given = { leaves = false }, expect = "pluck" }, "draw")
  end)

  it("stops near its budget, undecided, if twenty pairs of costs vary at once", function()
    local definition = { purpose("finish", "f20"), means("slow", "-> f0", { cost = 2 }) }
    local given = { f0 = false }
    for i = 1, 20 do
      local rule = ("f%d -> f%d"):format(i - 1, i)
      table.insert(definition, means("walk" .. i, rule, { cost = "road" .. i }))
      table.insert(definition, means("swim" .. i, rule, { cost = "river" .. i }))
      given["f" .. i] = false
    end
    table.insert(definition, means("quick", "-> f0"))
    local scenario = { given = given, expect = "quick" }
    local outcome = tune.test(u.brain(definition), { scenario }, { budget = 1e5 }).scenarios[1]
    assert.equal("undecided", outcome.status)
    assert.matches("budget", outcome.reason)
    assert.is_true(outcome.work < 1e6)
  end)

  it("tries both ends of a cost that one chain pays twice and another once", function()
    local brain = u.brain {
      purpose("rest", "roof fire"),
      means("chop", "-> wood", { cost = "toil" }),
      means("build", "wood -> roof !wood"),
      means("kindle", "wood -> fire !wood"),
      means("borrow", "!wood !roof -> lamp", { cost = 3 }),
      means("camp", "wood lamp -> roof fire", { cost = 2 }),
    }
    local given = { wood = false, roof = false, fire = false, lamp = false, toil = { 0, 2.9 } }
    proves(brain, { given = given, expect = "chop" })
    given.toil = { 0, 3.1 }
    refutes(brain, { given = given, expect = "chop" }, "borrow")
  end)

  it("has the cost of the plan, as an input and as time", function()
    local wary = u.brain {
      purpose("eat", "food", { effort }),
      means("pick", "-> food", { cost = "toil" }),
      u.action("nap", { weight = 0.5 }),
    }
    proves(wary, { given = { toil = { 0, 5 } }, expect = "eat" })
    refutes(wary, { given = { toil = { 0, 5.01 } }, expect = "eat" }, "nap")
    local busy = u.brain {
      goals = { u.goal("hunger", { rate = 1 }) },
      purpose("feast", "meal", { effects = { hunger = -5 } }),
      means("cook", "-> meal", { duration = 4, effects = { hunger = 1 } }),
      u.action("snack", { effects = { hunger = -2 } }),
    }
    proves(busy, { given = { hunger = { 5, 9 }, meal = true }, expect = "feast" })
    proves(busy, { given = { hunger = { 5, 9 }, meal = false }, expect = "snack" })
  end)

  describe("with a step that is running", function()
    local function errand(pick)
      return u.brain {
        purpose("eat", "food", { weight = 0.5, momentum = 0.2, fade = 1 }),
        means("buy", "-> food", { cost = 2 }),
        means("pick", "-> food", tables.merged({ cost = 3 }, pick or {})),
        u.action("nap", { weight = 0.6 }),
      }
    end
    local running = { food = false, current = "pick" }

    it("takes that to cost nothing, and gives its purpose momentum that does not fade", function()
      local outcome = proves(errand(), { given = running, expect = "pick" })
      assert.same({ "a purpose's momentum goes by its first step" }, outcome.assumptions)
      proves(errand(), { given = { food = true, current = "pick" }, expect = "nap" })
      outcome = proves(errand(), { expect = "nap" })
      assert.same({ "no action has momentum", "no step is running" }, outcome.assumptions)
    end)

    it("does so only while its target is the best, which an earlier one is in a tie", function()
      local scenario = { given = running, expect = "pick" }
      local given = refutes(errand { targets = "bushes" }, scenario, "nap").counterexample
      assert.same({ {}, { current = true } }, given.targets.pick)
      proves(errand { targets = "bushes", momentum = 0.1 }, scenario)
    end)

    it("knows that it has some target, whichever is the nearest", function()
      local brain = u.brain {
        purpose("eat", "food"),
        means("pick", "-> food", { targets = "bushes", nearest = 1 }),
        idle,
      }
      proves(brain, { given = running, expect = "pick" })
    end)
  end)

  it("plans with adverts, and doubts even what is avoided if it knows none", function()
    local mind = u.brain { adverts = true, purpose("leave", "open"), idle }
    local project = {
      mind = mind,
      hook = means("take the key", "-> key"),
      door = means("unlock", "key -> open"),
    }
    local shut = { open = false, key = false }
    local outcome = proves(project, { given = shut, expect = "take the key" })
    assert.equal("adverts that tie go in that order", outcome.assumptions[2])
    proves(project, { given = shut, adverts = { "unlock" }, expect = "idle" })
    outcome = verdicts.of(mind, { given = { open = false }, avoid = "leave" })
    assert.matches("^an advert could be part of a plan", outcome.reason)
  end)

  it("is settled without trying each of 40 facts, and assumes that the search is too", function()
    local definition = { purpose("finish", "f40"), idle }
    for i = 2, 40 do
      local rule = ("f%d -> f%d"):format(i - 1, i)
      table.insert(definition, means("quick" .. i, rule))
      table.insert(definition, means("slow" .. i, rule, { cost = 2 }))
    end
    local brain = u.brain(definition)
    local outcome = proves(brain, { given = { f1 = true }, expect = "finish", avoid = "slow9" })
    assert.equal("no search for a plan is over budget", outcome.assumptions[2])
    assert.is_true(outcome.work < 1e7)
    refutes(brain, { avoid = "quick9" }, "quick9")
  end)
end)

describe("a fit of a brain that plans", function()
  local shopping = hungry { has_coin = true, shop_open = true, has_food = false }

  it("moves the cost of a step", function()
    local dear = cook:with { ["buy.cost"] = 7 }
    local result = tune.fit(dear, { given = shopping, expect = "buy" })
    assert.equal("fitted", result.status)
    assert.same({ { path = "buy.cost", from = 7, to = 5 } }, result.changes)
  end)

  it("keeps a cost between two scenarios, neither of which contradicts the purpose", function()
    local stocked = tables.merged(shopping, { has_food = true })
    local result = tune.fit(cook, {
      { given = shopping, expect = "buy" },
      { given = shopping, expect = "eat" },
      { given = stocked, expect = "cook" },
    }, { free = "buy.cost" })
    assert.equal("fitted", result.status, result.reason)
    assert.is_true(result.params["buy.cost"] >= 4 and result.params["buy.cost"] <= 5)
  end)

  it("knows that one decision has one first step", function()
    local result = tune.fit(
      cook,
      { { given = shopping, expect = "buy" }, { given = shopping, expect = "pick" } }
    )
    assert.matches("different things in the same situation", result.reason)
  end)

  it("counts the recorded decisions that a scenario asks to flip, by facts and purposes", function()
    local path = require "support.folder"(finally):fresh("trace")
    local world = u.world { context = { hour = 12, bushes = {} } }
    for wood = 0, 3 do
      local agent = { hunger = 1, cold = 0, wood = wood, has_coin = true, has_food = true }
      world:add(tables.merged(agent, { x = 0, y = 0 }), cook)
    end
    local recorder = assert(world:record(path))
    world:tick(0)
    recorder:stop()
    local given = hungry { has_food = true, has_wood = false, shop_open = true }
    given.nearness = nil
    local scenario = { given = given, expect = "eat", avoid = "buy" }
    local flips = tune.fit(cook, scenario, { keep = path }).flips
    assert.same({ 4, 3, 1 }, { flips.decisions, flips.asked, flips.other })
  end)

  it("moves a weight for a purpose", function()
    local scenario = { given = hungry { cold = 0.9, has_wood = false }, expect = "chop" }
    local result = tune.fit(cook, scenario, { free = "*.weight" })
    assert.same({ "fitted", 1 }, { result.status, #result.changes })
  end)
end)

describe("whether an action can win", function()
  local function winners(definition)
    local model, names = situation.model(u.brain(definition)), {}
    for _, action in ipairs(model.plan.actions) do
      names[#names + 1] = can_win(model, action.name) ~= false and action.name or nil
    end
    return table.concat(names, " ")
  end
  local function household(fetch)
    return {
      purpose("eat", "food", { weight = 2 }),
      purpose("fetch", "-> food", fetch),
      u.action("nap", { weight = 1.5 }),
    }
  end

  it("is so for one that is only ever a step, unless its purposes never win", function()
    assert.equal("eat fetch", winners(household()))
    local definition = household()
    definition[4] = u.action("panic", { weight = 3 })
    assert.equal("panic", winners(definition))
  end)

  it("is so for one that wins once the game has taken a step away", function()
    for _, fetch in ipairs { { cooldown = 1 }, { retry_after = 1 }, { targets = "shelves" } } do
      assert.equal("eat fetch nap", winners(household(fetch)))
    end
  end)

  it("is so for a purpose that needs another's step to be running", function()
    local hungry_now = u.input("has food", { field = "food", range = { 1, 0 } })
    local names = winners {
      purpose("cook", "food", { when = u.input("guests"), weight = 2 }),
      purpose("snack", "food", { when = hungry_now, effort }),
      means("fetch", "-> food", { cost = 20 }),
    }
    assert.equal("cook snack fetch", names)
  end)
end)
