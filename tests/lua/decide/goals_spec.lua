local expect = require "support.expect"
local u = require "utility"

local hungry = { eat = 4, bathroom = 3, x = 0, y = 0 }
local needs = { u.goal("eat"), u.goal("bathroom") }

local function candidate(definition, agent, options)
  return u.brain(definition):explain(agent or hungry, options).candidates[1]
end

local function expect_discontentment(brain, wanted)
  local report = brain:explain(hungry)
  for action, discontentment in pairs(wanted) do
    assert.equal(discontentment, expect.candidate(report, action).discontentment)
  end
end

describe("Millington's examples", function()
  local soda = u.action("soda", { effects = { eat = -2, bathroom = 3 } })
  local bathroom = u.action("bathroom", { effects = { bathroom = -4 } })

  it("take the soda for the most urgent goal", function()
    local brain = u.brain { goals = needs, strategy = "urgent", soda, bathroom }
    local action, _, score = brain:decide(hungry)
    assert.equal("soda", action)
    expect.near((1 + 2 / 7) / 2, score, 1e-6)
    assert.equal(0.5, expect.candidate(brain:top(hungry), "bathroom").score)
  end)

  it("take the bathroom for the lowest discontentment", function()
    local brain = u.brain { goals = needs, soda, bathroom }
    local action, _, score = brain:decide(hungry)
    assert.equal("bathroom", action)
    expect.near(26 / 43, score, 1e-6)
    expect_discontentment(brain, { soda = 40, bathroom = 16 })
  end)

  it("take the snack when goals grow with time", function()
    local brain = u.brain {
      goals = { u.goal("eat", { rate = 4 }), u.goal("bathroom", { rate = 2 }) },
      u.action("snack", { effects = { eat = -2 }, duration = 0.25 }),
      u.action("meal", { effects = { eat = -4 }, duration = 1 }),
      u.action("bathroom", { effects = { bathroom = -4 }, duration = 0.25 }),
    }
    assert.equal("snack", (brain:decide(hungry)))
    expect_discontentment(brain, { snack = 21.25, meal = 41, bathroom = 25 })
  end)
end)

describe("a goal", function()
  local wait = u.action("wait")

  local function discontentment(goal, agent, options)
    return candidate({ goals = { goal }, wait }, agent, options).discontentment
  end

  it("is read like an input, but not normalised, and is never below 0", function()
    assert.equal(
      900,
      discontentment(u.goal("eat", { field = "needs.food" }), { needs = { food = 30 } })
    )
    assert.equal(1, discontentment(u.goal("eat"), { eat = true }))
    assert.equal(0, discontentment(u.goal("eat"), { eat = -3 }))
    assert.equal(4, discontentment(u.goal("eat", { get = math.min }), 5, { context = 2 }))
  end)

  it("adds its weight times its power", function()
    expect.near(24, discontentment(u.goal("eat", { weight = 3, power = 1.5 })))
  end)

  it("may have a function of the prediction in place of the power", function()
    local function discontent(prediction, context)
      return prediction * context
    end
    local goal = u.goal("eat", { weight = 2, discontent = discontent })
    local snack = u.action("snack", { effects = { eat = -1 } })
    local result = candidate({ goals = { goal }, snack }, hungry, { context = 10 })
    assert.equal(60, result.discontentment)
    expect.near(81 / 142, result.score, 1e-6)
  end)

  it("raises by name when it cannot be read", function()
    expect.raises(function()
      u.brain({ goals = needs, wait }):decide { eat = 1 }
    end, 'goal "bathroom"')
    expect.raises(function()
      u.brain({ goals = { u.goal("eat", { discontent = tostring }) }, wait }):decide(hungry)
    end, 'goal "eat"', "discontent")
  end)

  it("gives a usable score even when it is enormous", function()
    for _, strategy in ipairs { "overall", "urgent" } do
      local snack = u.action("snack", { effects = { eat = -1 } })
      local brain = u.brain { goals = { u.goal("eat", { power = 9 }) }, strategy = strategy, snack }
      for _, level in ipairs { 1e6, 1e30, math.huge } do
        expect.near(0.5, select(3, brain:decide { eat = level }), 1e-3, strategy)
      end
    end
  end)

  it("whose discontent is infinite leaves a finite score to what lowers it", function()
    local function discontent(level)
      return level > 1 and math.huge or level
    end
    local brain = u.brain {
      goals = { u.goal("thirst", { discontent = discontent }) },
      u.action("sip", { effects = { thirst = -1 } }),
      u.action("drink", { effects = { thirst = -5 } }),
    }
    assert.same({ "drink", nil, 1 }, { brain:decide { thirst = 5 } })
  end)
end)

describe("in a brain with goals", function()
  it("no change halves the score, and terms and weight still count", function()
    for _, strategy in ipairs { "overall", "urgent" } do
      local action = u.action("x", { weight = 3, u.consider(u.input("eat", { range = { 0, 8 } })) })
      assert.equal(0.75, candidate({ goals = needs, strategy = strategy, action }).score)
    end
  end)

  it("the cutoff applies after the goals", function()
    assert.equal("vetoed", candidate({ goals = needs, cutoff = 0.5, u.action("x") }).status)
  end)

  it("effects are vetoed unless they lower a goal that is above 0", function()
    local function status(effects, agent)
      local goals = { u.goal("eat", { rate = 100 }), u.goal("bathroom", { rate = -100 }) }
      local action = u.action("x", { effects = effects, duration = 1 })
      return candidate({ goals = goals, action }, agent).status
    end
    assert.equal("chosen", status { eat = -0.01, bathroom = 5 })
    assert.equal("vetoed", status { eat = 1, bathroom = 0 })
    assert.equal("vetoed", status {})
    assert.equal("vetoed", status({ eat = -1 }, { eat = 0, bathroom = 3 }))
  end)

  it("the first of equally urgent goals counts", function()
    local brain = u.brain {
      goals = needs,
      strategy = "urgent",
      u.action("bathroom", { effects = { bathroom = -3 } }),
      u.action("snack", { effects = { eat = -1 } }),
    }
    assert.equal("snack", (brain:decide { eat = 3, bathroom = 3 }))
  end)

  it("a report shows each goal now and as predicted, and the time", function()
    local goals = { u.goal("eat", { rate = 4 }), u.goal("bathroom", { rate = 2 }) }
    local result =
      candidate { goals = goals, u.action("x", { effects = { eat = -9 }, duration = 1 }) }
    assert.equal(1, result.time)
    assert.same({ name = "eat", now = 4, predicted = 0 }, result.goals[1])
    assert.same({ name = "bathroom", now = 3, predicted = 5 }, result.goals[2])
  end)
end)

describe("the time of an action", function()
  local fridge = { x = 6, y = 8, food = 3, queue = 0.5 }
  local goals = { u.goal("eat", { rate = "appetite" }) }
  local agent = { eat = 4, appetite = 2, pace = 5, x = 0, y = 0 }
  local raid = u.action("raid", { targets = { fridge }, effects = { eat = -3 }, duration = 1 })

  it("has no travel without speed or travel", function()
    assert.equal(1, candidate({ goals = goals, raid }, { eat = 4, appetite = 2 }).time)
  end)

  it("adds the distance over the speed, which like a rate may be a field", function()
    assert.equal(6, candidate({ goals = goals, speed = 2, raid }, agent).time)
    assert.equal(49, candidate({ goals = goals, speed = "pace", raid }, agent).discontentment)
  end)

  it("adds the brain's own travel time, for an action with a target", function()
    local function travel(traveller, target, context)
      return target.queue * traveller.pace + context
    end
    local brain =
      u.brain { goals = goals, travel = travel, raid, u.action("wait", { duration = 2 }) }
    local report = brain:explain(agent, { context = 1 })
    assert.equal(4.5, expect.candidate(report, "raid").time)
    assert.equal(2, expect.candidate(report, "wait").time)
  end)

  it("may, like an effect, depend on the agent and the target", function()
    local action = u.action("raid", {
      targets = { { food = 0, queue = 0 }, fridge },
      duration = function(_, target)
        return target.queue
      end,
      effects = {
        eat = function(eater, target)
          return -target.food / eater.appetite
        end,
      },
    })
    local report = u.brain({ goals = goals, action }):explain(agent)
    assert.equal(fridge, report.target)
    assert.equal(3.5 ^ 2, report.candidates[1].discontentment)
    assert.equal("vetoed", report.candidates[2].status)
  end)

  it("raises for a negative duration or travel time, and a speed of 0", function()
    local function backwards()
      return -1
    end
    local function expect_refusal(definition, ...)
      definition.goals = goals
      expect.raises(function()
        u.brain(definition):decide { eat = 4, appetite = 2, pace = 0, x = 0, y = 0 }
      end, ...)
    end
    expect_refusal({ u.action("nap", { duration = backwards }) }, '"nap"', "duration", "-1")
    expect_refusal({ travel = backwards, raid }, "travel", "-1")
    expect_refusal({ speed = "pace", raid }, "speed", "0")
  end)
end)
