-- Which chain a purpose takes: facts, usable steps, their targets and their costs.
local expect = require "support.expect"
local planning = require "support.planning"
local u = require "utility"

local means, plan_of, rule = planning.means, planning.of, planning.rule

local eat = u.action("eat", rule "meal")
local nearness = u.consider(u.distance("nearness", { range = { 20, 0 } }))
local near, far = { id = "near", x = 3, y = 4 }, { id = "far", x = 6, y = 8 }

describe("the cook", function()
  local cook = u.brain {
    u.action("eat", {
      needs = { has_meal = true },
      u.consider(u.input("hunger")),
      u.consider(u.plan_cost("effort", { range = { 30, 0 } })),
    }),
    u.action("cook", means("has_food -> has_meal !has_food", { cost = 4 })),
    u.action("pick", means("-> has_food", { targets = { far, near }, nearness })),
    u.action("buy", means("has_coin -> has_meal !has_coin", { cost = 2 })),
    u.action("idle", { fallback = true }),
  }

  it("takes the first step, at its target, with the score of the purpose", function()
    local action, target, score = cook:decide { hunger = 0.9, x = 0, y = 0 }
    assert.same({ "pick", near }, { action, target })
    expect.near(math.sqrt(0.9 * 25 / 30), score)
    local all = cook:decide_all { { hunger = 0.9, x = 0, y = 0 } }
    assert.same({ action = { "pick" }, target = { near }, score = { score } }, all)
  end)

  it("has a plan that ends with the purpose", function()
    assert.same(
      { { action = "pick", target = near }, { action = "cook" }, { action = "eat" }, cost = 5 },
      cook:plan { hunger = 0.9, x = 0, y = 0 }
    )
  end)

  it("goes on from whatever it has", function()
    assert.equal("cook, eat: 4", plan_of(cook, { hunger = 1, has_food = true, x = 0, y = 0 }))
    assert.equal("buy, eat: 2", plan_of(cook, { hunger = 1, has_coin = true, x = 0, y = 0 }))
    assert.equal("eat: 0", plan_of(cook, { hunger = 1, has_meal = true }))
  end)

  it("idles when it is not hungry, or no chain leads to a meal", function()
    assert.equal("idle: 0", plan_of(cook, { hunger = 0, x = 0, y = 0 }))
    assert.equal("idle: 0", plan_of(cook, { hunger = 1, x = 99, y = 0 }))
  end)
end)

describe("a fact", function()
  local buy = u.action("buy", means "-> meal")

  local function is_true(facts, agent, context)
    local brain = u.brain { eat, buy, facts = facts }
    return brain:decide(agent, { context = context }) == "eat"
  end

  it("is the agent's field, which is true if it is true or above 0", function()
    assert.is_false(is_true(nil, {}))
    for value, wanted in pairs {
      [false] = false,
      [0] = false,
      [-1] = false,
      [true] = true,
      [0.1] = true,
      [3] = true,
    } do
      assert.equal(wanted, is_true(nil, { meal = value }))
    end
  end)

  it("raises if the field holds anything else", function()
    for _, value in ipairs { "yes", {}, 0 / 0 } do
      expect.raises(function()
        is_true(nil, { meal = value })
      end, "meal")
    end
  end)

  it("follows a dotted name as a path, and is false where that breaks off", function()
    local brain = u.brain { u.action("eat", rule "bag.meal"), u.action("buy", means "-> bag.meal") }
    assert.equal("eat", (brain:decide { bag = { meal = true } }))
    assert.equal("buy", (brain:decide { bag = {} }))
    assert.equal("buy", (brain:decide {}))
  end)

  it("is the field even when an input of that name reads something else", function()
    local appetite = u.consider(u.input("meal", { field = "appetite" }))
    local brain = u.brain { u.action("eat", rule("meal", { appetite })), buy }
    assert.same({ "buy", nil, 0.5 }, { brain:decide { appetite = 0.5 } })
    assert.same({ "eat", nil, 0.5 }, { brain:decide { appetite = 0.5, meal = true } })
  end)

  it("that is mapped to an input is true when its x is above 0", function()
    local facts = { meal = u.input("rations", { range = { 2, 3 } }) }
    assert.is_false(is_true(facts, { rations = 2, meal = true }))
    assert.is_true(is_true(facts, { rations = 2.5 }))
    facts = { meal = u.input("served", { of = "context" }) }
    assert.is_true(is_true(facts, {}, { served = true }))
    assert.is_false(is_true(facts, {}, { served = false }))
  end)

  it("that is mapped to a function is true unless that gives nil or false", function()
    local facts = {
      meal = function(agent, context)
        return context[agent.id]
      end,
    }
    for id, wanted in ipairs { true, true, false, false } do
      assert.equal(wanted, is_true(facts, { id = id }, { 0, "soup", false }))
    end
  end)

  it("may be needed to be false", function()
    local brain = u.brain { u.action("sleep", rule "!light"), u.action("snuff", means "-> !light") }
    assert.equal("snuff, sleep: 1", plan_of(brain, { light = true }))
    assert.equal("sleep: 0", plan_of(brain, {}))
  end)

  it("that is a count has its step repeated until it is so", function()
    local brain = u.brain {
      facts = { timber = u.input("wood", { range = { 2, 3 } }) },
      u.action("build", rule "timber"),
      u.action("chop", means "-> timber"),
    }
    for wood, wanted in ipairs { "chop", "chop", "build" } do
      assert.equal(wanted, (brain:decide { wood = wood }))
    end
  end)

  it("is never written by a decision", function()
    local agent = {}
    assert.equal("buy, eat: 1", plan_of(u.brain { eat, buy }, agent))
    assert.same({}, agent)
  end)
end)

describe("a chain", function()
  it("is the cheapest, however long", function()
    local brain = u.brain {
      eat,
      u.action("order", means("-> meal", { cost = 3.5 })),
      u.action("cook", means "food -> meal"),
      u.action("reap", means "crop -> food"),
      u.action("sow", means "-> crop"),
    }
    assert.equal("sow, reap, cook, eat: 3", plan_of(brain, {}))
  end)

  it("is the shortest among equals, so free steps do not pad it", function()
    local brain = u.brain {
      eat,
      u.action("pick", means("-> food", { cost = 0 })),
      u.action("cook", means("food -> meal", { cost = 2 })),
      u.action("order", means("-> meal", { cost = 2 })),
    }
    assert.equal("order, eat: 2", plan_of(brain, {}))
  end)

  it("is then the first by the order declared, whatever the steps score", function()
    local feast = u.action("feast", rule "bread wine")
    local bake, pour = u.action("bake", means "-> bread"), u.action("pour", means "-> wine")
    local buy = u.action("buy", means("-> bread", { weight = 9, rank = 1 }))
    assert.equal("bake, pour, feast: 2", plan_of(u.brain { feast, bake, buy, pour }, {}))
    assert.equal("pour, buy, feast: 2", plan_of(u.brain { pour, buy, bake, feast }, {}))
  end)

  it("orders its steps so that none undoes what is needed", function()
    local brain = u.brain {
      u.action("host", rule "meal clean"),
      u.action("wash", means "-> clean"),
      u.action("cook", means "-> meal !clean"),
    }
    assert.equal("cook, wash, host: 2", plan_of(brain, {}))
    assert.equal("cook, wash, host: 2", plan_of(brain, { clean = true }))
  end)

  it("may take a step twice", function()
    local brain = u.brain {
      u.action("feast", rule "bread wine"),
      u.action("work", means "-> coin"),
      u.action("baker", means "coin -> bread !coin"),
      u.action("vintner", means "coin -> wine !coin"),
    }
    assert.equal("work, baker, work, vintner, feast: 4", plan_of(brain, {}))
  end)

  it("does not exist where steps only need each other", function()
    local brain = u.brain {
      u.action("fry", rule "egg"),
      u.action("lay", means("hen -> egg", { cost = 0 })),
      u.action("hatch", means("egg -> hen", { cost = 0 })),
    }
    assert.is_nil(brain:plan {})
    assert.is_nil(brain:decide {})
  end)

  it("never has its own purpose as a step", function()
    local brain = u.brain {
      u.action("trade", rule "stock -> coin !stock"),
      u.action("restock", means "coin -> stock"),
      u.action("mine", rule("permit ore -> ore", { weight = 2 })),
      u.action("apply", means "-> permit"),
    }
    assert.is_nil(brain:plan {})
    assert.equal("restock, trade: 1", plan_of(brain, { coin = true }))
  end)
end)

describe("a step", function()
  local order = u.action("order", means("-> meal", { cost = 9 }))

  local function plan_with(definition, agent, options)
    return plan_of(u.brain { eat, order, u.action("buy", definition) }, agent, options)
  end

  it("is any action that gives, but a means is never chosen for its own sake", function()
    local fed = { meal = true }
    assert.equal("buy, eat: 1", plan_with(rule("-> meal", { weight = 0.5 }), {}))
    assert.equal("buy: 0", plan_with(rule("-> meal", { weight = 2 }), fed))
    assert.equal("eat: 0", plan_with(means("-> meal", { weight = 2, rank = 1 }), fed))
    assert.is_nil(u.brain({ order }):decide {})
  end)

  local able = u.input("able")
  for name, definition in pairs {
    ["its `when`"] = { when = able },
    ["a term"] = { u.consider(able) },
    ["its weight"] = { weight = "able" },
    ["its cutoff"] = { u.consider(able, u.linear { b = 0.2 }), cutoff = 0.5 },
    ["its `filter`"] = { targets = { near }, filter = able },
    ["`within`"] = { targets = { near }, within = "reach" },
    ["a target's term"] = {
      targets = { near },
      u.consider(u.distance("gap", { range = { "reach", 0 } })),
    },
    ["an empty list"] = { targets = u.field("shops") },
  } do
    it("is planned around when " .. name .. " leaves it no candidate", function()
      means("-> meal", definition)
      local agent = { able = 1, reach = 9, shops = { near }, x = 0, y = 0 }
      assert.matches("^buy", plan_with(definition, agent))
      agent.able, agent.reach, agent.shops = 0, 1, {}
      assert.equal("order, eat: 9", plan_with(definition, agent))
    end)
  end

  it("is usable whatever its rank, and however little it scores", function()
    assert.equal("buy, eat: 1", plan_with(means("-> meal", { rank = -5, weight = 0.001 }), {}))
  end)

  it("is judged as things are now, not as earlier steps would leave them", function()
    local brain = u.brain {
      eat,
      u.action("cook", means("food -> meal", { when = u.input("food") })),
      u.action("pick", means "-> food"),
    }
    assert.is_nil(brain:plan { food = false })
  end)

  it("has its best-scoring target, not its cheapest, and the earlier of equals", function()
    local function price(_, shop)
      return shop == near and 5 or 2
    end
    local agent = { x = 0, y = 0 }
    local definition = means("-> meal", { targets = { far, near }, cost = price })
    assert.equal("buy far, eat: 2", plan_with(definition, agent))
    definition[1] = nearness
    assert.equal("buy near, eat: 5", plan_with(definition, agent))
  end)

  it("keeps its running target by its momentum", function()
    local definition = means("-> meal", { targets = { far, near }, nearness })
    local agent, running = { x = 0, y = 0 }, { current = "buy", target = far }
    assert.equal("buy near, eat: 1", plan_with(definition, agent, running))
    definition.momentum = 0.3
    assert.equal("buy far, eat: 0", plan_with(definition, agent, running))
  end)

  it("may have targets that are made for the one call", function()
    local function fresh(id)
      return function()
        collectgarbage()
        return { { id = id } }
      end
    end
    local brain = u.brain {
      u.action("eat", rule("meal", { targets = fresh "table" })),
      u.action("cook", means("food -> meal", { targets = fresh "stove" })),
      u.action("pick", means("-> food", { targets = fresh "bush" })),
    }
    assert.equal("pick bush, cook stove, eat table: 2", plan_of(brain, {}))
    assert.equal("bush", brain:decide_all({ {}, {} }).target[1].id)
  end)

  it("may go to a point of u.around", function()
    local shade = u.grid({ width = 5, height = 5 }):set(3, 1, 1)
    local brain = u.brain {
      speed = 1,
      u.action("nap", rule "cool"),
      u.action(
        "shelter",
        means("-> cool", {
          targets = u.around { grid = shade, radius = 3 },
          u.consider(u.sample("shade", { grid = shade, at = "target" })),
        })
      ),
    }
    local agent = { x = 1.5, y = 1.5 }
    local _, point = brain:decide(agent)
    assert.same({ 3.5, 1.5 }, { point.x, point.y })
    local plan = brain:plan(agent)
    assert.equal(point, plan[1].target)
    assert.equal(3, plan.cost)
    assert.equal(0, brain:plan(agent, { current = "shelter", target = point }).cost)
    assert.equal(point, brain:decide_all({ agent, { x = 2, y = 2 } }).target[2])
  end)
end)

describe("the cost of a step", function()
  local function cost_of(definition, options, agent)
    options = options or {}
    options[1], options[2] = eat, u.action("buy", means("-> meal", definition))
    return u.brain(options):plan(agent or { x = 0, y = 0, purse = 7 }).cost
  end

  local function twice_x(_, target)
    return 2 * target.x
  end

  it("is its `cost`, or else its `duration`, or else 1", function()
    assert.equal(3, cost_of { cost = 3, duration = 5 })
    assert.equal(0, cost_of { cost = 0, duration = 5 })
    assert.equal(5, cost_of { duration = 5 })
    assert.equal(0, cost_of { duration = 0 })
    assert.equal(1, cost_of {})
  end)

  it("may be a field, an input or a function, and so may that duration", function()
    for _, key in ipairs { "cost", "duration" } do
      assert.equal(7, cost_of { [key] = "purse" })
      assert.equal(4, cost_of { [key] = u.input("y", { of = "target" }), targets = { near } })
      assert.equal(6, cost_of { [key] = twice_x, targets = { near } })
    end
  end)

  it("has the time to its target added, by `speed` or `travel`", function()
    assert.equal(3, cost_of { cost = 3, targets = { near } })
    assert.equal(5.5, cost_of({ cost = 3, targets = { near } }, { speed = 2 }))
    assert.equal(9, cost_of({ cost = 3, targets = { near } }, { travel = twice_x }))
    assert.equal(3, cost_of({ cost = 3 }, { speed = 2 }))
  end)

  it("counts travel from where the agent is, and none to the purpose's target", function()
    local brain = u.brain {
      speed = 1,
      u.action("eat", rule("meal", { targets = { far } })),
      u.action("cook", means("food -> meal", { targets = { far } })),
      u.action("pick", means("-> food", { targets = { near } })),
    }
    assert.equal("pick near, cook far, eat far: 17", plan_of(brain, { x = 0, y = 0 }))
  end)

  it("is 0 while it runs, which keeps an agent on its way", function()
    local brain = u.brain {
      eat,
      u.action("buy", means("-> meal", { cost = 2 })),
      u.action("cook", means "food -> meal"),
      u.action("hunt", means("-> food", { cost = 8 })),
    }
    assert.equal("buy, eat: 2", plan_of(brain, {}))
    assert.equal("hunt, cook, eat: 1", plan_of(brain, {}, { current = "hunt" }))
  end)

  it("is 0 wherever the running step is, and it goes first among equals", function()
    local brain = u.brain {
      u.action("feast", rule "bread wine"),
      u.action("bake", means "flour -> bread"),
      u.action("mill", means "-> flour"),
      u.action("pour", means "-> wine"),
    }
    assert.equal("pour, mill, bake, feast: 2", plan_of(brain, {}, { current = "pour" }))
    assert.equal("mill, bake, pour, feast: 2", plan_of(brain, {}, { current = "bake" }))
  end)

  it("raises if it is negative or no number", function()
    for _, purse in ipairs { -1, 0 / 0, "much" } do
      expect.raises(function()
        cost_of({ cost = "purse" }, nil, { purse = purse })
      end, "purse")
    end
  end)

  it("is a parameter, which a variant plans by, and may set where it was left out", function()
    local brain = u.brain {
      eat,
      u.action("buy", means("-> meal", { cost = 2 })),
      u.action("cook", means("-> meal", { duration = 3 })),
    }
    assert.equal(2, brain:params()["buy.cost"])
    assert.is_nil(brain:params()["cook.cost"])
    assert.equal("cook, eat: 3", plan_of(brain:with { ["buy.cost"] = 4 }, {}))
    assert.equal("cook, eat: 1", plan_of(brain:with { ["cook.duration"] = 1 }, {}))
    assert.equal("cook, eat: 0.5", plan_of(brain:with { ["cook.cost"] = 0.5 }, {}))
    assert.is_false(pcall(brain.with, brain, { ["eat.cost"] = 1 }))
    assert.equal("cook, eat: 3", plan_of(brain:with { ["buy.weight"] = 0 }, {}))
    assert.equal("buy, eat: 2", plan_of(brain, {}))
  end)
end)
