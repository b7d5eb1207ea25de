-- How an action that needs steps competes.
local expect = require "support.expect"
local planning = require "support.planning"
local u = require "utility"

local means, plan_of, rule = planning.means, planning.of, planning.rule

local buy = u.action("buy", means("-> meal", { cost = "price", weight = 0.1 }))
local effort = u.plan_cost("effort", { range = { 10, 0 } })

local function scores(brain, agent, options)
  local words = {}
  for i, candidate in ipairs(brain:top(agent, nil, options)) do
    local target = candidate.target and " " .. candidate.target or ""
    words[i] = ("%s%s %.2f"):format(candidate.action, target, candidate.score)
  end
  return table.concat(words, ", ")
end

describe("a purpose", function()
  it("competes with its own score, not its step's", function()
    local brain =
      u.brain { u.action("eat", rule("meal", { weight = "hunger" })), buy, u.action("nap") }
    assert.same({ "buy", nil, 2 }, { brain:decide { hunger = 2, price = 1 } })
    assert.same({ "nap", nil, 1 }, { brain:decide { hunger = 0.5, price = 1 } })
  end)

  it("competes with its own rank, which counts only if it has a chain", function()
    local brain = u.brain {
      u.action("eat", rule("meal", { rank = 1, weight = 0.5 })),
      u.action("buy", means("coin -> meal", { rank = -1 })),
      u.action("nap"),
    }
    assert.equal("buy, eat: 1", plan_of(brain, { coin = true }))
    assert.equal("nap: 0", plan_of(brain, {}))
  end)

  it("has its own best target, which the decision does not show", function()
    local tables = { { id = "low", height = 0.2 }, { id = "high", height = 0.5 } }
    local height = u.consider(u.input("height", { of = "target" }))
    local brain = u.brain { u.action("eat", rule("meal", { targets = tables, height })), buy }
    assert.equal("buy, eat high: 1", plan_of(brain, { price = 1 }))
    assert.same({ "buy", nil, 0.5 }, { brain:decide { price = 1 } })
  end)

  it("may be a step of another", function()
    local brain = u.brain {
      u.action("work", rule("fed", { weight = "zeal" })),
      u.action("eat", rule "meal -> fed"),
      buy,
    }
    assert.equal("buy, eat, work: 3", plan_of(brain, { zeal = 2, price = 2 }))
    assert.equal("buy, eat: 2", plan_of(brain, { zeal = 0.5, price = 2 }))
  end)
end)

describe("a fallback", function()
  it("may have needs, and is passed over if no chain leads to them", function()
    local brain = u.brain {
      u.action("read", rule("book", { fallback = true })),
      u.action("borrow", means "card -> book"),
      u.action("idle", { fallback = true }),
    }
    assert.same({ "borrow", nil, 0 }, { brain:decide { card = true } })
    assert.equal("borrow, read: 1", plan_of(brain, { card = true }))
    assert.equal("read: 0", plan_of(brain, { book = true }))
    assert.equal("idle: 0", plan_of(brain, {}))
  end)

  it("may be a step, if its `when` allows", function()
    local brain = u.brain {
      u.action("run", rule "rested"),
      u.action("rest", rule("-> rested", { fallback = true, when = u.input("safe") })),
    }
    assert.same({ "rest", nil, 1 }, { brain:decide { safe = true } })
    assert.is_nil(brain:decide { safe = false })
  end)
end)

describe("u.plan_cost", function()
  it("is the cost of the chain, and 0 if none is needed", function()
    local brain = u.brain {
      u.action("eat", rule("meal", { u.consider(effort) })),
      u.action("nap", { u.consider(effort), weight = 0.5 }),
      buy,
    }
    assert.equal("eat 0.80, nap 0.50", scores(brain, { price = 2 }))
    assert.equal("nap 0.50, eat 0.30", scores(brain, { price = 7 }))
    assert.equal("nap 0.50", scores(brain, { price = 10 }))
    assert.equal("eat 1.00, nap 0.50", scores(brain, { meal = true }))
  end)

  it("may be a gate, on the agent or on targets", function()
    for _, gate in ipairs { "when", "filter" } do
      local eat = u.action("eat", rule("meal", { targets = { "table" }, [gate] = effort }))
      assert.equal("eat table 1.00", scores(u.brain { eat, buy }, { price = 9 }))
      assert.equal("", scores(u.brain { eat, buy }, { price = 10 }))
    end
  end)

  it("is each action's own in a group", function()
    local brain = u.brain {
      u.group("treats", {
        when = effort,
        u.consider(effort),
        u.action("eat", rule "meal"),
        u.action("drink", rule "wine"),
        u.action("sing"),
      }),
      u.action("pour", means("-> wine", { cost = 4 })),
      buy,
    }
    assert.equal("sing 1.00, eat 0.80, drink 0.60", scores(brain, { price = 2 }))
    assert.equal("sing 1.00, drink 0.60", scores(brain, { price = 12 }))
  end)

  it("is 0 for an action that is being judged as a step", function()
    local brain = u.brain {
      u.action("work", rule "fed"),
      u.action("eat", rule("meal -> fed", { u.consider(effort) })),
      buy,
    }
    assert.equal("work 1.00", scores(brain, { price = 20 }))
    assert.equal("buy, eat, work: 21", plan_of(brain, { price = 20 }))
  end)
end)

describe("with goals", function()
  local brain = u.brain {
    goals = { u.goal("hunger", { rate = 1 }), u.goal("fatigue") },
    u.action("feast", rule("meal", { effects = { hunger = -6 }, duration = 1 })),
    u.action("snack", { effects = { hunger = -3 }, duration = 1 }),
    u.action("cook", means("-> meal", { cost = "toil", effects = { fatigue = 5 } })),
  }

  it("a quick snack beats a feast that must be cooked first", function()
    assert.equal("cook, feast: 2", plan_of(brain, { hunger = 8, fatigue = 0, toil = 2 }))
    assert.equal("snack: 0", plan_of(brain, { hunger = 8, fatigue = 0, toil = 4 }))
  end)

  it("the chain's cost is time before the purpose's own, and its effects do not count", function()
    local feast = expect.candidate(brain:explain { hunger = 8, fatigue = 0, toil = 2 }, "feast")
    assert.same({ 3, 5, 0 }, { feast.time, feast.goals[1].predicted, feast.goals[2].predicted })
  end)

  it("a step's target is the best for the goals", function()
    local function strain(_, well)
      return well.depth
    end
    local wells = { { id = "deep", depth = 5 }, { id = "shallow", depth = 1 } }
    local drawer = u.brain {
      goals = { u.goal("fatigue") },
      u.action("drink", rule "water"),
      u.action("draw", means("-> water", { targets = wells, effects = { fatigue = strain } })),
    }
    assert.equal("draw shallow, drink: 1", plan_of(drawer, { fatigue = 1 }))
  end)
end)

describe("momentum", function()
  local brain = u.brain {
    momentum = 0.5,
    u.action("eat", rule("meal", { targets = { "bar", "booth" } })),
    u.action("nap", { weight = 1.2 }),
    u.action("cook", means("food -> meal", { momentum = 3 })),
    u.action("pick", means("-> food", { targets = { "bush", "tree" }, momentum = 0 })),
  }

  it("goes to a purpose whose first step is current, on all its targets", function()
    local running = { current = "pick", target = "bush" }
    assert.equal("eat bar 1.50, eat booth 1.50, nap 1.20", scores(brain, {}, running))
    assert.same({ "pick", "bush", 1.5 }, { brain:decide({}, running) })
    local last = { action = { "pick", false }, target = { "bush", false } }
    assert.same({ "pick", "nap" }, brain:decide_all({ {}, {} }, { current = last }).action)
  end)

  it("does not if that is a later step, or is on another target", function()
    local without = "nap 1.20, eat bar 1.00, eat booth 1.00"
    assert.equal(without, scores(brain, {}, { current = "cook" }))
    assert.equal(without, scores(brain, {}, { current = "pick", target = "tree" }))
    assert.equal(without, scores(brain, { meal = true }, { current = "cook" }))
  end)

  it("goes to a purpose that is itself current and needs steps again", function()
    local running = { current = "eat", target = "booth" }
    assert.equal("pick bush, cook, eat booth: 2", plan_of(brain, {}, running))
    assert.equal("eat booth 1.50, nap 1.20, eat bar 1.00", scores(brain, {}, running))
  end)

  it("of a group, and u.current_target, go by the running step", function()
    local same = u.consider(u.current_target("same"), u.linear { m = 0.5, b = 0.5 })
    local grouped = u.brain {
      u.group("leisure", { momentum = 4, u.action("eat", rule "meal") }),
      u.group("chores", {
        momentum = 2,
        targets = { "stove", "sink" },
        u.action("cook", means "-> meal"),
        u.action("wipe", { same }),
      }),
    }
    assert.equal(
      "wipe stove 3.00, wipe sink 2.50, eat 1.00",
      scores(grouped, {}, { current = "cook", target = "stove" })
    )
  end)
end)

describe("a group", function()
  it("gives its gates and targets to the steps in it", function()
    local brain = u.brain {
      u.action("eat", rule "meal"),
      u.group("town", { when = u.input("open"), targets = { "inn" }, buy }),
      u.action("hunt", means("-> meal", { cost = 5 })),
    }
    assert.equal("buy inn, eat: 1", plan_of(brain, { open = true, price = 1 }))
    assert.equal("hunt, eat: 5", plan_of(brain, { open = false }))
  end)

  it("that is closed to a purpose's rivals leaves the purpose its steps", function()
    local brain = u.brain {
      u.group("play", { when = u.input("free"), weight = 3, u.action("dance"), u.action("sing") }),
      u.group("live", { u.consider(u.input("hunger")), u.action("eat", rule "meal"), buy }),
    }
    local crowd =
      { { free = false, hunger = 1, price = 1 }, { free = true, hunger = 1, price = 1 } }
    assert.same({ "buy", "dance" }, brain:decide_all(crowd).action)
  end)
end)

describe("a selector", function()
  local function brain_with(select)
    return u.brain {
      select = select,
      u.action("eat", rule("meal", { weight = 3 })),
      u.action("drink", rule "wine"),
      u.action("fly", rule("wings", { weight = 9 })),
      u.action("pour", means("-> wine", { targets = { "jug", "cask", "flask" }, weight = 50 })),
      buy,
    }
  end

  it("of the game's own chooses among purposes, and the decision is that one's step", function()
    local offered
    local brain = brain_with(function(candidates)
      offered = { candidates[1].action, candidates[2].action, candidates[3] }
      return candidates[2]
    end)
    assert.same({ "pour", "jug", 1 }, { brain:decide { price = 1 } })
    assert.same({ "eat", "drink" }, offered)
    assert.equal("pour jug, drink: 1", plan_of(brain, { price = 1 }))
  end)

  it("draws among purposes by their scores, as if they needed nothing", function()
    for _, select in ipairs { u.weighted(), u.softmax { temperature = 2 } } do
      local brain, drawn = brain_with(select), {}
      for seed = 1, 40 do
        local purpose = brain:decide({ meal = true, wine = true }, { seed = seed })
        local plan = brain:plan({ price = 1 }, { seed = seed })
        assert.equal(purpose, plan[2].action)
        assert.equal(plan[1].action, (brain:decide({ price = 1 }, { seed = seed })))
        drawn[purpose] = true
      end
      assert.same({ eat = true, drink = true }, drawn)
    end
  end)

  it("draws nothing for brain:plan, which tells the next decision", function()
    local brain, twin, agent = brain_with(u.weighted()), brain_with(u.weighted()), { price = 1 }
    for _ = 1, 30 do
      local foretold, action = brain:plan(agent)[1].action, twin:decide(agent)
      assert.same({ action, action }, { foretold, (brain:decide(agent)) })
    end
  end)
end)

describe("brain:plan", function()
  it("has one entry for a brain that does not plan, and is nil if nothing is chosen", function()
    local brain = u.brain { u.action("go", { targets = { "home" }, weight = "zeal" }) }
    assert.same({ { action = "go", target = "home" }, cost = 0 }, brain:plan { zeal = 1 })
    assert.is_nil(brain:plan { zeal = 0 })
  end)

  it("checks its arguments as explain does", function()
    local brain = u.brain { u.action("eat", rule "meal"), buy }
    expect.raises(function()
      brain:plan({ price = 1 }, { curent = "buy" })
    end, "purposes_spec.lua", "brain:plan", '(did you mean "current"?)')
    expect.raises(function()
      brain.plan { price = 1 }
    end, "colon")
  end)
end)
