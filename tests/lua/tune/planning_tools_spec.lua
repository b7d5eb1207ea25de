-- explain, why not, map, plot, simulate and check on brains that plan.
local changes = require "support.winning_changes"
local command = require "support.command"
local tables = require "utility.tables"
local tune = require "utility.tune"
local u = require "utility"

local COOK = "examples/tuning/cook.lua"
local cook = assert(u.load(COOK))

local function assert_says(result, ...)
  for _, fragment in ipairs { ... } do
    assert.matches(fragment, tostring(result), 1, true)
  end
end

describe("explain", function()
  it("names the first step, the purpose and the plan", function()
    assert_says(
      tune.explain(cook, { hunger = 0.9, ["pick.1.name"] = "bramble" }),
      "decision: pick -> bramble, for eat (score 0.866)",
      "plan: pick -> bramble, cook, eat (cost 5)"
    )
  end)

  it("says what stands in the way of a purpose", function()
    local report = tune.explain(cook, { targets = { pick = {} } })
    assert_says(report, "no plan", "needs has_food = true, from pick (no targets)")
  end)

  it("takes facts from the command line, and has the steps in its JSON", function()
    local report = command.json { "explain", COOK, "has_food=true", "has_wood=true" }
    assert.same({ "cook", "eat" }, { report.action, report.purpose })
    assert.same({ { action = "cook" }, { action = "eat" } }, report.candidates[1].plan)
    assert.same({ 4, false }, { report.candidates[1].cost, report.assumed.has_meal })
  end)
end)

describe("why not", function()
  local RICH = { has_coin = true, shop_open = true }

  it("counts the purpose and its first step as winners", function()
    assert_says(tune.why_not(cook, "eat"), "already wins.\n  plan: pick -> #1, cook, eat")
    assert_says(tune.why_not(cook, "pick"), "pick is already the first step, for eat")
  end)

  it("gives the facts and the steps that a purpose with no plan lacks", function()
    local result = tune.why_not(cook, "eat", { nearness = 30 })
    assert.same({ "no plan", "warm" }, { result.status, result.winner.action })
    assert.same({ nearness = 19.999, has_food = true, has_meal = true }, changes(result))
    assert_says(
      result,
      "no steps lead to its needs",
      "from pick (vetoed)",
      "has_food  false  ->  true"
    )
  end)

  for _, case in ipairs {
    { "later", "cook", {}, "it comes later in the winner's plan" },
    { "purpose loses", "chop", {}, "warm (score 0.250), lost\n    plan: chop, warm" },
    { "unusable", "pick", { nearness = 30 }, "it is vetoed by nearness" },
    { "needs", "buy", { has_coin = true }, "it needs shop_open=true." },
    { "other steps", "pick", RICH, "plan: buy, eat (cost 2)" },
    { "no plans", "pick", { has_meal = true }, "none of its purposes has a plan with steps" },
  } do
    it("tells of a means that is not the first step: " .. case[1], function()
      local result = tune.why_not(cook, case[2], case[3])
      assert.same({ false, case[1] }, { result.wins, result.step.reason })
      assert_says(result, "is not the first step", case[4])
    end)
  end

  it("goes by the target on which a means is usable", function()
    local given = tables.merged(RICH, { ["pick.1.nearness"] = 30, ["pick.2.nearness"] = 5 })
    assert.equal("other steps", tune.why_not(cook, "pick", given).step.reason)
  end)

  it("finds the cost of a step, and the weight of its purpose, that would be enough", function()
    local result = tune.why_not(cook, "cook", tables.merged(RICH, { has_food = true }))
    assert.same({ path = "cook.cost", from = 4, to = 2 }, result.cost)
    assert.same({ has_coin = false, shop_open = false }, changes(result))
    assert.equal("warm.weight", tune.why_not(cook, "chop").weight.path)
  end)

  it("tells both why an action loses and why it is not a step", function()
    local brain =
      u.brain { u.action("rest"), u.action("work", { weight = 0.5, gives = { paid = true } }) }
    assert_says(tune.why_not(brain, "work"), "it scores less", "no purpose needs what it gives")
  end)
end)

describe("a map", function()
  it("has the scores of purposes, and parts a purpose by its first step", function()
    local map = tune.map(cook, { x = "has_food", steps = 3 })
    assert.same({ "eat", "warm", "idle" }, map.actions)
    assert.same(
      { { "eat", "eat", "eat" }, { "pick", "cook", "cook" } },
      { map.winners, map.first_steps }
    )
    assert.same({
      { action = "eat", step = "pick", from = 0, to = 0.5 },
      { action = "eat", step = "cook", from = 0.5, to = 1 },
    }, map.stretches)
    assert_says(map, "p  pick for eat  false\nc  cook for eat   true")
    assert_says(map:svg(), "cook for eat", ">true<")
  end)

  it("takes two facts as axes, and shares the plane among the first steps", function()
    local given = { hunger = 0.1, cold = 1, has_coin = false }
    local map = tune.map(cook, { x = "has_wood", y = "has_meal", steps = 2, situation = given })
    local steps = { { action = "warm", share = 0.5 }, { action = "chop", share = 0.5 } }
    assert.same({ { action = "warm", share = 1, steps = steps } }, map.shares)
    assert.same({ { "chop", "warm" }, { "chop", "warm" } }, map.first_steps)
    assert.same(given, map.given)
    assert_says(map, "chop for warm  50%")
  end)

  it("moves a fact along with the input that it is mapped to", function()
    local map = tune.map(cook, { x = "wood", x_range = { 0, 4 }, situation = { hunger = 0 } })
    assert.same({ action = "warm", step = "chop", from = 0, to = 2 }, map.stretches[1])
    assert.is_nil(map.assumed.has_wood)
  end)
end)

describe("a plot", function()
  it("has the curve over the cost of a plan", function()
    local curve = tune.plot(cook).curves[2]
    assert.same({ "eat.effort", "effort", 30, 0 }, { curve.path, curve.input, curve.lo, curve.hi })
  end)
end)

describe("a simulation", function()
  local simulation = {
    brain = u.brain {
      u.action("eat", { needs = { fed = true } }),
      u.action("cook", { means = true, gives = { fed = true }, cost = 4 }),
      u.action("buy", { means = true, gives = { fed = true }, cost = 2 }),
    },
    run = function(brain)
      return { cooked = brain:decide {} == "cook" }
    end,
  }

  it("varies the cost of a step", function()
    local vary = { { path = "cook.cost", values = { 1, 3 } } }
    local rows = tune.simulate(simulation, { vary = vary, seeds = 2 }).rows
    assert.same({ 1, 0 }, { rows[1].metrics.cooked.mean, rows[2].metrics.cooked.mean })
  end)

  it("leaves the weights of means out of a search", function()
    local result = tune.simulate(simulation, { maximise = "cooked", seeds = 2, budget = 4 })
    assert.same({ ["eat.weight"] = 1 }, result.rows[1].params)
  end)
end)

describe("check", function()
  local function means(name, gives, needs)
    return u.action(name, { means = true, gives = gives, needs = needs })
  end

  local function purpose(needs)
    return u.action("use", { needs = needs })
  end

  local function found(subject)
    local result, list = tune.check(subject), {}
    for i, finding in ipairs(result.findings) do
      list[i] = ("%s %s%s"):format(
        finding.kind,
        finding.action or finding.fact,
        finding.is_note and "?" or ""
      )
    end
    return list, result
  end

  it("notes a need that nothing gives, and still passes", function()
    local run = command.run { "check", COOK }
    assert.equal(0, run.status)
    assert_says(run.stdout, 'note: action "buy" needs "has_coin" = true', "unless the game sets it")
    assert.same({ "need_not_given buy?", "need_not_given buy?" }, (found(cook)))
  end)

  it("warns of a means that nothing needs, and guesses at a misspelt fact", function()
    local list, result =
      found(u.brain { purpose { has_meel = true }, means("cook", { has_meal = true }) })
    assert.same(
      { "need_not_given use?", "means_not_needed cook" },
      { list[#list - 1], list[#list] }
    )
    assert.is_false(result.ok)
    assert_says(result, 'did you mean "has_meal"?', "add that to an action's needs")
  end)

  it(
    "counts neither the other value of a fact, nor what only idle means or the giver need",
    function()
      local list = found(u.brain {
        u.action("use", { needs = { lit = true }, gives = { lit = true } }),
        means("douse", { lit = false }),
        means("hen", { egg = true }, { chick = true }),
        means("egg", { chick = true }, { egg = true }),
      })
      local wanted = { "need_not_given use?", "means_not_needed douse" }
      wanted[3], wanted[4] = "means_not_needed hen", "means_not_needed egg"
      assert.same(wanted, list)
    end
  )

  it("warns of one of the brain's facts that no action names", function()
    local facts = { has_wod = type, lit = type }
    local chop = means("chop", { has_wood = true, lit = false })
    local result = select(2, found(u.brain { facts = facts, purpose { has_wood = true }, chop }))
    local last = result.findings[#result.findings]
    assert.same({ "fact_not_used", "has_wod", false }, { last.kind, last.fact, result.ok })
    assert_says(result, 'did you mean "has_wood"?')
    assert.is_nil(tostring(result):find '"lit"')
  end)

  it("counts a project's adverts, and says where unknown ones may help", function()
    local brain = u.brain { adverts = true, purpose { lit = true }, means("chop", { wood = true }) }
    local list, result = found(brain)
    assert.same({ "need_not_given use?", "means_not_needed chop?" }, list)
    assert_says(result, "An advert may give it", "An advert may need it")
    local light = means("light", { lit = true }, { wood = true })
    assert.same({}, (found { brain = brain, light = light }))
  end)

  it("asks of an advert only that one brain needs it, and reports it once", function()
    local list = found {
      user = u.brain { adverts = true, purpose { lit = true } },
      other = u.brain { adverts = true, u.action("rest") },
      light = means("light", { lit = true }),
      sweep = means("sweep", { clean = true }),
    }
    assert.same({ "means_not_needed sweep" }, list)
  end)
end)
