local expect = require "support.expect"
local planning = require "support.planning"
local u = require "utility"

local candidate, means, missing, rule =
  expect.candidate, planning.means, planning.missing, planning.rule

local bush = { id = "bush", x = 3, y = 4 }
local effort = u.plan_cost("effort", { range = { 20, 0 } })
local cook = u.brain {
  speed = 1,
  u.action("cook", means("food -> meal !food", { cost = 4, weight = 5 })),
  u.action("pick", means("-> food", { targets = { bush }, within = 10 })),
  u.action("buy", means("coin -> meal", { when = u.input("open", { default = 0 }) })),
  u.action("eat", rule("meal", { u.consider(effort) })),
  u.action("nap", { weight = 0.25 }),
}
local near, far = { x = 0, y = 0 }, { x = 90, y = 0 }

local function statuses(report)
  local words = {}
  for i, shown in ipairs(report.candidates) do
    words[i] = shown.action .. " " .. shown.status
  end
  return table.concat(words, ", ")
end

describe("a report of a brain that plans", function()
  it("has the first step as its decision, and the purpose as its first candidate", function()
    local report = cook:explain(near)
    assert.same({ "pick", bush, 0.5 }, { report.action, report.target, report.score })
    assert.equal("eat chosen, nap lost, cook means, pick means, buy when", statuses(report))
  end)

  it("gives each candidate its plan and the cost of its chain", function()
    local report = cook:explain(near)
    local eat, nap = candidate(report, "eat"), candidate(report, "nap")
    assert.same(cook:plan(near), eat.plan)
    assert.same({ 10, 10 }, { eat.cost, eat.terms[1].raw })
    assert.same({ { { action = "nap" }, cost = 0 }, 0 }, { nap.plan, nap.cost })
    assert.is_nil(eat.missing)
  end)

  it("does so for a purpose that lost, with each of its targets", function()
    local report = u.brain({
      u.action("nap", { rank = 1 }),
      u.action("eat", rule("meal", { targets = { "bar", "booth" } })),
      u.action("buy", means "-> meal"),
    }):explain {}
    assert.equal("outranked", candidate(report, "eat", "booth").status)
    assert.equal("buy, eat booth: 1", planning.text(candidate(report, "eat", "booth").plan))
  end)

  it("gives each step its cost with travel, even while it runs", function()
    local report = cook:explain(near, { current = "pick", target = bush })
    assert.equal(4, candidate(report, "eat").cost)
    assert.equal(6, candidate(report, "pick").step_cost)
    assert.equal(4, candidate(report, "cook").step_cost)
    assert.is_nil(candidate(report, "buy").step_cost)
    assert.is_nil(candidate(report, "eat").step_cost)
  end)

  it("is the only kind to have plans and costs", function()
    local nap = u.brain({ u.action("nap") }):explain({}).candidates[1]
    assert.same({}, { nap.plan, nap.cost, nap.step_cost, nap.missing })
  end)
end)

describe("a report prints", function()
  it("the purpose beside the decision, each plan, and the cost of each step", function()
    assert.equal(
      [[
decision: pick -> bush, for eat (score 0.500)
candidate     raw      x  score
eat                       0.500  chosen
  plan: pick -> bush, cook, eat (cost 10)
  effort       10  0.500  0.500
nap                       0.250  lost, weight 0.25
cook                      5.000  means, weight 5, step cost 4
pick -> bush              1.000  means, step cost 6
buy                       0.000  when]],
      tostring(cook:explain(near))
    )
  end)

  it("what a purpose without a plan lacks", function()
    assert.matches(
      [[
eat                       0.000  no plan
  needs meal = true, from cook (no plan), buy (when)
  needs food = true, from pick (filter)
]],
      tostring(cook:explain(far)),
      1,
      true
    )
  end)
end)

describe("the status `no plan`", function()
  local function missing_for(needs, agent, ...)
    local definition = { u.action("win", rule(needs)) }
    for i, words in ipairs { ... } do
      definition[i + 1] = u.action("step" .. i, means(words))
    end
    local win = candidate(u.brain(definition):explain(agent), "win")
    assert.equal("no plan", win.status)
    return missing(win)
  end

  it("names the facts from the needs backwards, and why their steps are unusable", function()
    local eat = candidate(cook:explain(far), "eat")
    assert.equal("no plan", eat.status)
    assert.equal("meal (cook: no plan, buy: when), food (pick: filter)", missing(eat))
    assert.same(
      { fact = "food", value = true, steps = { { action = "pick", status = "filter" } } },
      eat.missing[2]
    )
  end)

  it("comes with no plan, and an infinite u.plan_cost", function()
    local eat = candidate(cook:explain(far), "eat")
    assert.is_nil(eat.plan)
    assert.equal(math.huge, eat.terms[1].raw)
  end)

  it("names a need that nothing gives, and none that is met or can be", function()
    assert.equal("!c ()", missing_for("a b !c", { a = true, c = true }, "-> b", "-> c"))
  end)

  it("names each fact of a cycle once", function()
    assert.equal("a (step1: no plan), b (step2: no plan)", missing_for("a", {}, "b -> a", "a -> b"))
  end)

  it("names the unmet needs if each can be reached, but not all together", function()
    assert.equal(
      "a (step1: means), b (step2: means)",
      missing_for("a b c", { c = true }, "-> a !b", "-> b !a")
    )
  end)

  it("tells a step that is vetoed from one that has no targets", function()
    local report = u.brain({
      u.action("eat", rule "meal"),
      u.action("beg", means("-> meal", { weight = 0 })),
      u.action("buy", means("-> meal", { targets = {} })),
    }):explain {}
    assert.equal("meal (beg: vetoed, buy: no targets)", missing(candidate(report, "eat")))
  end)

  it("gives way to a gate or an empty list, but not to a gate on the plan's cost", function()
    for _, case in ipairs {
      { "when", { when = u.input("shut") } },
      { "filter", { targets = { bush }, filter = u.input("shut") } },
      { "no targets", { targets = {} } },
      { "no plan", { when = effort } },
      { "no plan", { targets = { bush }, filter = effort } },
      { "no plan", { fallback = true } },
    } do
      local brain = u.brain { u.action("eat", rule("meal", case[2])) }
      assert.equal("eat " .. case[1], statuses(brain:explain { shut = false }))
    end
  end)

  it("gives a step the status of its most promising target", function()
    local stalls = { { open = false, stock = 1 }, { open = true, stock = 0 } }
    local stock = u.consider(u.input("stock", { of = "target" }))
    local open = u.input("open", { of = "target" })
    local report = u.brain({
      u.action("eat", rule "meal"),
      u.action("buy", means("-> meal", { targets = stalls, filter = open, stock })),
    }):explain {}
    assert.equal("meal (buy: vetoed)", missing(candidate(report, "eat")))
  end)

  it("takes a step whose cost fails for vetoed, if the decision did not need it", function()
    local report = u.brain({
      u.action("flee", { rank = 1 }),
      u.action("eat", rule "meal"),
      u.action("buy", means("-> meal", { cost = "price" })),
    }):explain { price = -1 }
    assert.equal("flee", report.action)
    assert.equal("meal (buy: vetoed)", missing(candidate(report, "eat")))
  end)

  it("comes of a brain's cutoff that even a step without terms is below", function()
    local report = u.brain({
      cutoff = 1,
      u.action("eat", rule("meal", { weight = 2 })),
      u.action("buy", means "-> meal"),
    }):explain {}
    assert.equal("meal (buy: vetoed)", missing(candidate(report, "eat")))
  end)
end)
