local expect = require "support.expect"
local u = require "utility"

local DRAWS = 20000

local function crowd(count)
  local agents = {}
  for i = 1, count do
    agents[i] = { id = i }
  end
  return agents
end

local agents = crowd(DRAWS)

-- Actions "1", "2"... with those scores.
local function brain_of(selector, scores)
  local definition = { select = selector }
  for i, score in ipairs(scores) do
    definition[i] = u.action(tostring(i), { weight = score })
  end
  definition[#scores + 1] = u.action("idle", { fallback = true })
  return u.brain(definition)
end

local function sequence(brain, count)
  local choices = {}
  for i = 1, count do
    choices[i] = brain:decide(agents[1])
  end
  return choices
end

-- Each share must be within 4.5 standard deviations of what the odds give.
local function expect_odds(odds, choices)
  local counts, total, counted = {}, 0, 0
  for _, choice in ipairs(choices) do
    counts[tonumber(choice)] = (counts[tonumber(choice)] or 0) + 1
  end
  for _, odd in ipairs(odds) do
    total = total + odd
  end
  for i, odd in ipairs(odds) do
    local p = odd / total
    expect.near(p, (counts[i] or 0) / #choices, 4.5 * math.sqrt(p * (1 - p) / #choices), i)
    counted = counted + (counts[i] or 0)
  end
  assert.equal(#choices, counted)
end

local function draw(selector, scores)
  return brain_of(selector, scores):decide_all(agents, { seed = 1 }).action
end

describe("u.weighted", function()
  local scores = { 0.5, 4, 1, 0, 2.5 }

  it("draws in proportion to score across agents, calls and seeds", function()
    expect_odds(scores, draw(u.weighted(), scores))
    local brain, by_seed = brain_of(u.weighted(), scores), {}
    expect_odds(scores, sequence(brain, DRAWS))
    for seed = 1, DRAWS do
      by_seed[seed] = brain:decide(agents[1], { seed = seed })
    end
    expect_odds(scores, by_seed)
  end)

  it("draws independently for neighbours", function()
    local choices, couples = draw(u.weighted(), { 1, 1 }), {}
    for i = 1, DRAWS / 2 do
      couples[i] = 2 * tonumber(choices[2 * i]) + tonumber(choices[2 * i - 1]) - 2
    end
    expect_odds({ 1, 1, 1, 1 }, couples)
  end)

  it("draws among targets as among actions", function()
    local worth = u.consider(u.input("worth", { of = "target", field = { 0.1, 0.6, 0.3 } }))
    local brain = u.brain { select = u.weighted(), u.action("x", { targets = { 1, 2, 3 }, worth }) }
    expect_odds({ 1, 6, 3 }, brain:decide_all(agents).target)
  end)

  it("keeps to the top n, and the earlier among equals", function()
    expect_odds({ 0, 4, 0, 0, 2.5 }, draw(u.weighted { top = 2 }, scores))
    expect_odds({ 1, 0, 2, 0 }, draw(u.weighted { top = 2 }, { 1, 1, 2, 1 }))
  end)

  it("keeps to those that reach min_ratio of the best", function()
    expect_odds({ 0, 4, 1, 0, 2.5 }, draw(u.weighted { min_ratio = 0.25 }, scores))
    expect_odds({ 0, 4, 0, 0, 0 }, draw(u.weighted { min_ratio = 0.7, top = 3 }, scores))
  end)

  it("keeps its proportions for tiny scores", function()
    expect_odds({ 1, 3 }, draw(u.weighted(), { 1e-12, 3e-12 }))
  end)
end)

describe("u.softmax", function()
  it("draws in proportion to exp(score / temperature), which is 0.1 unless told", function()
    local exp = math.exp
    expect_odds({ exp(5), exp(6), 0, exp(4) }, draw(u.softmax(), { 0.5, 0.6, 0, 0.4 }))
    expect_odds({ exp(0.5), exp(1.5) }, draw(u.softmax { temperature = 2 }, { 1, 3 }))
  end)

  it("does not overflow when cold, and still shares a tie", function()
    expect_odds({ 0, 1, 1 }, draw(u.softmax { temperature = 1e-15 }, { 999, 1000, 1000 }))
  end)
end)

for _, kind in ipairs { "weighted", "softmax" } do
  describe("any draw of u." .. kind, function()
    local even = { 1, 1, 1, 1 }

    it("takes the middle of 0, 1, 0, and the fallback of all zeros", function()
      expect_odds({ 0, 1, 0 }, draw(u[kind](), { 0, 1, 0 }))
      assert.same({ "idle", nil, 0 }, { brain_of(u[kind](), { 0, 0, 0 }):decide {} })
    end)

    it("keeps to the highest rank, and returns the plain score", function()
      local brain = u.brain {
        select = u[kind](),
        u.action("low", { weight = 9 }),
        u.action("high", { rank = 1, weight = 0.5 }),
      }
      for _ = 1, 50 do
        assert.same({ "high", nil, 0.5 }, { brain:decide {} })
      end
    end)

    it("repeats for a seed, and differs for another", function()
      local brain, few = brain_of(u[kind](), even), crowd(50)
      local first = brain:decide_all(few, { seed = 7 })
      brain:decide_all(few)
      assert.same(first, brain:decide_all(crowd(50), { seed = 7 }))
      assert.not_same(first, brain:decide_all(few, { seed = 8 }))
    end)

    it("comes from a stream that each brain has to itself", function()
      local one, other = brain_of(u[kind](), even), brain_of(u[kind](), even)
      local first = sequence(one, 50)
      assert.not_same(first, sequence(one, 50))
      assert.same(first, sequence(other, 50))
    end)

    it("is not disturbed by explain, top or a call with a seed", function()
      local brain, choices = brain_of(u[kind](), even), {}
      for i = 1, 50 do
        brain:top(agents[1])
        brain:decide(agents[1], { seed = i })
        local foretold = brain:explain(agents[1]).action
        choices[i] = brain:decide(agents[1])
        assert.equal(foretold, choices[i])
      end
      assert.same(sequence(brain_of(u[kind](), even), 50), choices)
    end)

    it("is the one that explain shows for the same seed", function()
      local brain = brain_of(u[kind](), even)
      for seed = 1, 50 do
        local report = brain:explain(agents[1], { seed = seed })
        assert.equal(brain:decide(agents[1], { seed = seed }), report.action)
        assert.equal(report.action, report.candidates[1].action)
      end
    end)
  end)
end

describe("among many targets, each of which has its own luck,", function()
  local worth, listed, ranked = u.input("worth", { of = "target" }), {}, {}
  for id = 1, 300 do
    local level = id * 37 % 50 -- Each comes six times.
    listed[id] = { id = id, worth = 1 - level / 50 }
    ranked[6 * level + math.ceil(id / 50)] = listed[id]
  end

  local function winners(selector, targets)
    local go, ids = u.action("go", { targets = targets, u.consider(worth) }), {}
    local chosen = u.brain({ select = selector, go }):decide_all(crowd(100), { seed = 1 })
    for i, target in ipairs(chosen.target) do
      ids[i] = target.id
    end
    return table.concat(ids, " ")
  end

  it("top = n draws as if there were only the best n", function()
    for _, top in ipairs { 1, 2, 9, 64, 299, 5000 } do
      local best = {}
      for i = 1, math.min(top, #ranked) do
        best[i] = ranked[i]
      end
      assert.equal(winners(u.weighted(), best), winners(u.weighted { top = top }, listed))
    end
  end)

  it("the order of the list changes no draw", function()
    for _, selector in ipairs { u.weighted(), u.softmax(), u.softmax { temperature = 10 } } do
      assert.equal(winners(selector, ranked), winners(selector, listed))
    end
  end)
end)

describe("a selector of your own", function()
  local function last(candidates)
    return candidates[#candidates]
  end

  it("gets what top returns, the agent and the context", function()
    local seen
    local brain = brain_of(function(...)
      seen = { ... }
      return last(...)
    end, { 1, 0, 3, 2 })
    assert.same({ "1", nil, 1 }, { brain:decide(agents[5], { context = "here" }) })
    assert.same({ brain:top(agents[5]), agents[5], "here" }, seen)
  end)

  it("chooses for each agent of a batch, and for a report", function()
    local brain = brain_of(function(candidates, agent)
      return candidates[agent.id % 3 + 1]
    end, { 3, 2, 1 })
    for i, action in ipairs(brain:decide_all(crowd(600)).action) do
      assert.equal(tostring(i % 3 + 1), action)
    end
    assert.equal("3", brain:explain(agents[2]).candidates[1].action)
  end)

  it("may reorder the list", function()
    local brain = brain_of(function(candidates)
      table.sort(candidates, function(a, b)
        return a.score < b.score
      end)
      return candidates[1]
    end, { 2, 1, 3 })
    assert.same({ "2", nil, 1 }, { brain:decide {} })
  end)

  it("chooses a target", function()
    local brain = u.brain { select = last, u.action("x", { targets = { "near", "far" } }) }
    assert.same({ "x", "far", 1 }, { brain:decide {} })
  end)

  it("is not asked when nothing competes", function()
    assert.equal("idle", (brain_of(error, { 0 }):decide {}))
  end)

  it("must return one of the candidates", function()
    for _, wrong in ipairs { "1", 1, { action = "other", score = 1 } } do
      local brain = brain_of(function()
        return wrong
      end, { 1 })
      expect.raises(function()
        brain:decide {}
      end, "select")
    end
  end)
end)
