local expect = require "support.expect"
local u = require "utility"

local a, b = u.consider(u.input("a")), u.consider(u.input("b"))

local function never()
  return false
end

-- Decides alone, in a batch and in a report, which must agree. Returns { action, target, score }.
local function decide(definition, agent, options)
  local brain = u.brain(definition)
  local action, target, score = brain:decide(agent, options)
  local report = brain:explain(agent, options)
  assert.same({ action, target, score }, { report.action, report.target, report.score })
  local all = brain:decide_all({ agent }, options and {
    context = options.context,
    current = { action = { options.current or false }, target = { options.target or false } },
  })
  assert.same(
    { action or false, target or false, score or 0 },
    { all.action[1], all.target[1], all.score[1] }
  )
  return { action, target, score }
end

describe("an action's score", function()
  it("is its weight when it has no terms", function()
    assert.same({ "x", nil, 1 }, decide({ u.action("x") }, {}))
    assert.same({ "x", nil, 2.5 }, decide({ u.action("x", { weight = 2.5 }) }, {}))
  end)

  it("picks retreat from means of 0.6, 0.9 and 0.4 with weights 2, 1 and 5", function()
    local function action(name, weight, mean)
      local term = u.consider(u.input("a"), u.constant(mean))
      return u.action(name, { weight = weight, term, term, term })
    end
    local brain =
      u.brain { action("attack", 2, 0.6), action("reload", 1, 0.9), action("retreat", 5, 0.4) }
    local top = brain:top { a = 0 }
    for i, wanted in ipairs { { "retreat", 2 }, { "attack", 1.2 }, { "reload", 0.9 } } do
      assert.equal(wanted[1], top[i].action)
      expect.near(wanted[2], top[i].score, 1e-6)
    end
    assert.equal("retreat", (brain:decide { a = 0 }))
  end)

  it("uses its own aggregator, else the brain's, else the geometric mean", function()
    local agent, plain = { a = 0.25, b = 1 }, u.action("x", { a, b })
    assert.equal(0.5, decide({ plain }, agent)[3])
    assert.equal(0.25, decide({ aggregate = "min", plain }, agent)[3])
    local own = u.action("x", { aggregate = "max", a, b })
    assert.equal(1, decide({ aggregate = "min", own }, agent)[3])
  end)

  it("may be weighted by a field of the agent", function()
    local actions = { u.action("x", { weight = 3 }), u.action("y", { weight = "mood.zeal", a }) }
    assert.same({ "y", nil, 4 }, decide(actions, { a = 0.5, mood = { zeal = 8 } }))
    assert.same({ "x", nil, 3 }, decide(actions, { a = 0.5, mood = { zeal = 0 } }))
    for _, mood in ipairs { {}, { zeal = -1 }, { zeal = 0 / 0 } } do
      expect.raises(function()
        u.brain(actions):decide { a = 0.5, mood = mood }
      end, '"y"', "weight")
    end
  end)

  it("is a veto at or below the cutoff, after the weight", function()
    local actions = { cutoff = 0.5, u.action("x", { weight = 2, a }) }
    assert.same({}, decide(actions, { a = 0.25 }))
    assert.same({ "x", nil, 0.75 }, decide(actions, { a = 0.375 }))
    assert.same({}, decide({ u.action("x", { weight = 0 }) }, {}))
  end)

  it("is a veto at a cutoff that single precision cannot hold exactly", function()
    for _, level in ipairs { 0.1, 0.3, 0.7 } do
      assert.same({}, decide({ cutoff = level, u.action("x", { a }) }, { a = level }))
    end
  end)

  it("meets the action's own cutoff in place of the brain's, even 0", function()
    assert.equal("x", decide({ cutoff = 0.5, u.action("x", { cutoff = 0, a }) }, { a = 0.1 })[1])
  end)
end)

describe("a tie", function()
  it("goes to the earlier action, whatever the weights", function()
    local light, heavy = u.action("light", { a }), u.action("heavy", { weight = 2, b })
    assert.equal("light", decide({ light, heavy }, { a = 1, b = 0.5 })[1])
    assert.equal("heavy", decide({ heavy, light }, { a = 1, b = 0.5 })[1])
  end)

  it("then goes to the earlier target", function()
    local targets = {}
    for i = 1, 700 do
      targets[i] = 701 - i
    end
    assert.same({ "x", 700, 1 }, decide({ u.action("x", { targets = targets }), u.action("y") }, 0))
  end)
end)

describe("rank", function()
  local actions = {
    u.action("low", { rank = -1, weight = 100 }),
    u.action("usual", { weight = 10, a }),
    u.action("high", { rank = 0.5, cutoff = 0.1, b }),
  }

  it("beats any score", function()
    assert.same({ "high", nil, 0.25 }, decide(actions, { a = 1, b = 0.25 }))
  end)

  it("falls to the next when all are vetoed", function()
    assert.equal("usual", decide(actions, { a = 1, b = 0.05 })[1])
    assert.equal("low", decide(actions, { a = 0, b = 0 })[1])
  end)
end)

describe("when", function()
  local function passes(gate, agent, context)
    return decide({ u.action("x", { when = gate }) }, agent, { context = context })[1] == "x"
  end

  it("takes a function's result by its truth, as Lua does", function()
    for _, case in ipairs { { true, 0 }, { true, "" }, { false, false }, { false } } do
      local function gate(agent, context)
        return agent[context]
      end
      assert.equal(case[1], passes(gate, { key = case[2] }, "key"))
    end
  end)

  it("passes an input whose x is above 0", function()
    local ammo = u.input("ammo", { range = { 2, 1e9 } })
    assert.same({ false, true }, { passes(ammo, { ammo = 2 }), passes(ammo, { ammo = 3 }) })
  end)

  it("needs all of a list", function()
    local gates = { u.input("a"), u.input("b") }
    assert.is_true(passes(gates, { a = true, b = true }))
    assert.is_false(passes(gates, { a = true, b = false }))
    assert.is_false(passes({ gates[1], never }, { a = true }))
    assert.is_true(passes({}, {}))
  end)

  it("leaves the mean alone", function()
    assert.equal(
      0.25,
      decide({ u.action("x", { when = u.input("b"), a }) }, { a = 0.25, b = 1 })[3]
    )
  end)
end)

describe("a fallback", function()
  local actions = {
    u.action("never", { fallback = true, when = never }),
    u.action("rest", { fallback = true, when = u.input("b") }),
    u.action("work", { rank = -5, a }),
    u.action("idle", { fallback = true }),
  }

  it("loses to any score of any rank", function()
    assert.equal("work", decide(actions, { a = 1e-5, b = true })[1])
  end)

  it("is the first that its gate allows, with score 0", function()
    assert.same({ "rest", nil, 0 }, decide(actions, { a = 0, b = true }))
    assert.same({ "idle", nil, 0 }, decide(actions, { a = 0, b = false }))
  end)

  it("gets no momentum", function()
    local sticky = { momentum = 1, actions[3], actions[4] }
    assert.same({ "idle", nil, 0 }, decide(sticky, { a = 0 }, { current = "idle" }))
    assert.equal("work", decide(sticky, { a = 0.1 }, { current = "idle" })[1])
  end)
end)

describe("momentum", function()
  local actions = { momentum = 0.25, cutoff = 0.125, u.action("x", { a }), u.action("y", { b }) }

  it("is added to the current candidate's score", function()
    assert.same({ "x", nil, 0.625 }, decide(actions, { a = 0.625, b = 0.5 }))
    assert.same({ "y", nil, 0.75 }, decide(actions, { a = 0.625, b = 0.5 }, { current = "y" }))
    assert.same({ "x", nil, 1 }, decide(actions, { a = 1, b = 0.5 }, { current = "y" }))
  end)

  it("does not lift a score over the cutoff", function()
    assert.same({}, decide(actions, { a = 0, b = 0.125 }, { current = "y" }))
  end)

  it("is the action's own if it has one, and can beat a greater weight", function()
    local own = { momentum = 9, u.action("x", { weight = 2 }), u.action("y", { momentum = 1.5 }) }
    assert.same({ "y", nil, 2.5 }, decide(own, {}, { current = "y" }))
  end)

  it("does not cross ranks", function()
    local ranked = { momentum = 9, u.action("x", { rank = 1 }), u.action("y") }
    assert.equal("x", decide(ranked, {}, { current = "y" })[1])
  end)

  it("follows the target, not its place in the list", function()
    local one, two, three = { id = 1 }, { id = 2 }, { id = 3 }
    local function choose(list)
      local definition = { momentum = 0.5, u.action("x", { targets = list }) }
      return decide(definition, {}, { current = "x", target = two })
    end
    assert.same({ "x", two, 1.5 }, choose { one, two, three })
    assert.same({ "x", two, 1.5 }, choose { three, one, two })
    assert.same({ "x", one, 1 }, choose { one, three })
  end)
end)

describe("targets", function()
  local value = u.consider(u.input("value", { of = "target" }))
  local poor, rich = { value = 0.25 }, { value = 0.75 }

  it("may be a list that the game keeps up to date", function()
    local list = {}
    local brain = u.brain { u.action("x", { targets = list, value }) }
    assert.is_nil(brain:decide {})
    list[1] = poor
    assert.equal(poor, (select(2, brain:decide {})))
    list[2] = rich
    assert.equal(rich, (select(2, brain:decide {})))
    list[2] = nil
    assert.equal(poor, (select(2, brain:decide {})))
  end)

  it("may be named in the context", function()
    local actions = { u.action("x", { targets = "loot", value }) }
    assert.same({ "x", rich, 0.75 }, decide(actions, {}, { context = { loot = { poor, rich } } }))
    for _, options in ipairs { {}, { context = {} } } do
      expect.raises(function()
        u.brain(actions):decide({}, options)
      end, "loot")
    end
  end)

  it("may come from a function of the agent and the context", function()
    local function seen(agent, context)
      return context[agent]
    end
    local brain = u.brain { u.action("x", { targets = seen, value }) }
    local context = { { poor }, {}, { poor, rich }, "loot" }
    assert.same({ poor, false, rich }, brain:decide_all({ 1, 2, 3 }, { context = context }).target)
    expect.raises(function()
      brain:decide(4, { context = context })
    end, 'action "x"', "targets")
  end)

  it("may come in one table that the function refills for each agent", function()
    local buffer = {}
    local function seen(agent)
      buffer[1] = agent.sees
      return buffer
    end
    local brain = u.brain { u.action("x", { targets = seen, value }) }
    local results = brain:decide_all { { sees = poor }, { sees = rich } }
    assert.same({ { poor, rich }, { 0.25, 0.75 } }, { results.target, results.score })
  end)

  it("leave out the agent itself unless include_self is set", function()
    local list = { poor, rich }
    assert.equal(poor, decide({ u.action("x", { targets = list, value }) }, rich)[2])
    local selfish = u.action("x", { targets = list, include_self = true, value })
    assert.equal(rich, decide({ selfish }, rich)[2])
    assert.equal(2, decide({ u.action("x", { targets = { 1, 2 } }) }, 1)[2])
  end)

  it("are told apart by identity, not by __eq", function()
    local alike = {}
    alike.__eq = function()
      return true
    end
    local agent, other = setmetatable({}, alike), setmetatable({}, alike)
    local brain = u.brain { u.action("x", { targets = { agent, other } }) }
    assert.is_true(rawequal(other, (select(2, brain:decide(agent)))))
  end)

  it("must pass every filter", function()
    local function cheap(agent, target, context)
      return target.value < agent.purse + context
    end
    local filter = { u.input("value", { of = "target" }), cheap }
    local actions = { u.action("x", { targets = { { value = 0 }, rich, poor }, filter = filter }) }
    assert.same({ "x", poor, 1 }, decide(actions, { purse = 0.25 }, { context = 0.25 }))
  end)
end)
