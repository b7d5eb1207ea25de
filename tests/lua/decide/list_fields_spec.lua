local expect = require "support.expect"
local u = require "utility"

local worth = u.consider(u.input("worth", { of = "target" }))
local rat, wolf, bear = { worth = 0.1 }, { worth = 0.5 }, { worth = 0.9 }

local function hunter(targets)
  return u.brain { u.action("hunt", { targets = targets, worth }) }
end

-- The target that each way of deciding gives the agent.
local function expect_target(wanted, brain, agent, options)
  assert.equal(wanted, (select(2, brain:decide(agent, options))))
  assert.equal(wanted, brain:decide_all({ agent, agent }, options).target[2] or nil)
  assert.equal(wanted, brain:explain(agent, options).target)
  local world = u.world { context = options and options.context }
  world:add(agent, brain)
  world:tick(1)
  assert.equal(wanted, (select(2, world:current(agent))))
end

local function expect_refusal(brain, agent, ...)
  local world = u.world {}
  world:add(agent, brain)
  for _, call in ipairs {
    { brain.decide, brain, agent },
    { brain.decide_all, brain, { agent } },
    { brain.explain, brain, agent },
    { world.tick, world, 1 },
  } do
    expect.raises(function()
      call[1](call[2], call[3])
    end, ...)
  end
end

describe("targets = u.field", function()
  it("takes a key, a path, or a table indexed by the agent", function()
    expect_target(wolf, hunter(u.field "foes"), { foes = { rat, wolf } })
    expect_target(bear, hunter(u.field "senses.foes"), { senses = { foes = { bear, rat } } })
    expect_target(rat, hunter(u.field { [7] = { rat } }), 7)
    local agent = {}
    expect_target(wolf, hunter(u.field { [agent] = { wolf } }), agent)
  end)

  it("gives each agent its own list, read afresh by each call", function()
    local brain = hunter(u.field "foes")
    local agents = { { foes = { rat } }, { foes = {} }, { foes = { wolf, bear } } }
    assert.same({ rat, false, bear }, brain:decide_all(agents).target)
    agents[1].foes, agents[2].foes[1] = { bear }, wolf
    assert.same({ bear, wolf, bear }, brain:decide_all(agents).target)
  end)

  it("differs from a plain string, which names a list in the context", function()
    local agent, options = { foes = { rat } }, { context = { foes = { bear } } }
    expect_target(rat, hunter(u.field "foes"), agent, options)
    expect_target(bear, hunter "foes", agent, options)
    local both = u.brain {
      u.action("mine", { targets = u.field "foes", weight = 20, worth }),
      u.action("ours", { targets = "foes", worth }),
    }
    local report = both:explain(agent, options)
    assert.equal(rat, expect.candidate(report, "mine").target)
    assert.equal(bear, expect.candidate(report, "ours").target)
  end)

  it("may be inherited", function()
    expect_target(wolf, hunter(u.field "foes"), setmetatable({}, { __index = { foes = { wolf } } }))
  end)

  it("asks __index once for all the actions that name it, and only if one needs it", function()
    local asked = 0
    local agent = setmetatable({ awake = true }, {
      __index = function()
        asked = asked + 1
        return { rat, wolf }
      end,
    })
    local awake = u.input "awake"
    local brain = u.brain {
      u.action("hunt", { targets = u.field "foes", when = awake, worth }),
      u.action("watch", { targets = u.field "foes", when = awake, worth }),
    }
    brain:decide(agent)
    brain:decide_all { agent }
    assert.equal(2, asked)
    agent.awake = false
    brain:decide(agent)
    brain:decide_all { agent }
    assert.equal(2, asked)
  end)

  it("names the action and the field when that holds no list", function()
    local brain, place =
      hunter(u.field "foes"), [[action "hunt": targets: the agent's field "foes"]]
    expect_refusal(brain, {}, place, "must be a list, got nil")
    expect_refusal(brain, { foes = 3 }, place, "must be a list, got 3")
    expect_refusal(brain, { foes = { rat, false } }, place, "has false at 2")
    expect_refusal(brain, { foes = { [rat] = true } }, place, "has only other keys")
    expect_refusal(brain, 7, 'the agent is the number 7, which has no field "foes"')
    expect_refusal(hunter(u.field "senses.foes"), {}, '"senses.foes" must be a list, got nil')
    expect_refusal(hunter(u.field {}), 7, "its table's entry for the agent must be a list")
  end)

  it("refuses what is not a field", function()
    for _, case in ipairs { { nil }, { 3 }, { print }, { u.linear {} } } do
      expect.raises(function()
        u.field(case[1])
      end, "u.field", "a key, a path")
    end
    expect.raises(function()
      u.field "senses..foes"
    end, "a key on each side of every dot")
  end)

  it("says how to mend the usual slips", function()
    expect.raises(function()
      u.field("senses", "foes")
    end, '"senses.foes"')
    expect.raises(function()
      hunter { u.field "foes" }
    end, 'action "hunt"', "remove the braces")
    expect_refusal(hunter "foes", { foes = {} }, 'write u.field("foes")')
    expect_refusal(hunter "agent.foes", { foes = {} }, 'write u.field("foes")')
    expect_refusal(hunter(u.field "foes"), {}, "an empty one is {}")
  end)

  it("is a field wherever one is wanted", function()
    local brain = u.brain {
      u.action("rest", {
        weight = u.field "zeal",
        u.consider(u.input("health", { field = u.field "hp", range = { 0, u.field "most" } })),
      }),
    }
    assert.same({ "rest", nil, 1 }, { brain:decide { zeal = 4, hp = 25, most = 100 } })
  end)
end)
