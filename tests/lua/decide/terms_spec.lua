local expect = require "support.expect"
local formulas = require "support.formulas"
local new_random = require "support.random"
local rounds = require "support.rounds"
local u = require "utility"

local AGGREGATORS = { "geomean", "product", "compensated", "min", "max", "mean", "sum", "rms" }
local WEIGHS = { mean = true, sum = true, rms = true }

local function repeated(count, score)
  local scores = {}
  for i = 1, count do
    scores[i] = score
  end
  return scores
end

-- An action's own aggregate, which a nested aggregator and a batch must equal.
local function aggregate(aggregator, scores, weights)
  local agent, terms = {}, {}
  for i, score in ipairs(scores) do
    agent["s" .. i] = score
    terms[i] = u.consider(u.input("s" .. i), nil, { weight = weights and weights[i] })
  end
  local nested = u.brain { u.action("a", { u[aggregator](terms) }) }
  local own = u.brain { aggregate = aggregator, u.action("a", terms) }
  local score = select(3, own:decide(agent)) or 0
  assert.equal(score, select(3, nested:decide(agent)) or 0)
  assert.equal(score, own:decide_all({ agent, agent }).score[2])
  return score
end

for _, aggregator in ipairs(AGGREGATORS) do
  describe("u." .. aggregator, function()
    it("follows its formula for 1 to 20 terms", function()
      local random = new_random(3)
      for count in rounds.each(1, 20) do
        local scores, weights = {}, {}
        for i = 1, count do
          scores[i], weights[i] = random:between(0.01, 1), random:between(0, 3 / count)
        end
        weights = WEIGHS[aggregator] and weights or nil
        local wanted = formulas.aggregate(aggregator, scores, weights)
        expect.near(wanted, aggregate(aggregator, scores, weights), 1e-5 * wanted)
      end
    end)

    it("treats a zero as the manual says", function()
      local survives = WEIGHS[aggregator] or aggregator == "max"
      for _, scores in ipairs { { 0, 1, 1 }, { 1, 0, 1 }, { 1, 1, 1, 1, 1, 0 } } do
        assert.equal(survives, aggregate(aggregator, scores) > 0)
      end
      assert.equal(0, aggregate(aggregator, { 0, 0, 0 }))
    end)

    it("gives exactly 1 for terms of 1", function()
      for count = 1, 12 do
        assert.equal(1, aggregate(aggregator, repeated(count, 1)))
      end
    end)

    it("never takes positive terms to 0", function()
      assert.is_true(aggregate(aggregator, repeated(300, 2e-6)) > 0)
    end)
  end)
end

describe("aggregates", function()
  it("of six terms of 0.5 are the published ones", function()
    assert.equal(0.015625, aggregate("product", repeated(6, 0.5)))
    expect.near(0.126307, aggregate("compensated", repeated(6, 0.5)), 1e-6)
    expect.near(0.5, aggregate("geomean", repeated(6, 0.5)), 1e-6)
  end)

  it("do not underflow in a geometric mean", function()
    expect.near(0.5, aggregate("geomean", repeated(200, 0.5)), 1e-6)
    expect.near(1e-5, aggregate("geomean", repeated(200, 1e-5)), 1e-9)
  end)

  it("stay positive when tiny ones are nested and weighted", function()
    local tiny = u.product(repeated(50, u.consider(u.input("s"))))
    for _, aggregator in ipairs(AGGREGATORS) do
      for _, count in ipairs { 2, 3, 4, 9 } do
        local action = u.action("a", { weight = 1e-10, u[aggregator](repeated(count, tiny)) })
        assert.equal("a", (u.brain({ action }):decide { s = 1e-3 }), aggregator)
      end
    end
  end)

  it("ignore a term of weight 0", function()
    assert.equal(0.25, aggregate("mean", { 1, 0.25 }, { 0, 2 }))
    assert.equal(0, aggregate("sum", { 1, 0 }, { 0, 2 }))
  end)
end)

describe("nested terms", function()
  local a, b = u.consider(u.input("a")), u.consider(u.input("b"))

  local function score(term, agent)
    return select(3, u.brain({ u.action("act", { term }) }):decide(agent))
  end

  it("reflect a change five aggregators deep in the same decision", function()
    local deep = u.min { u.max { u.mean { u.product { u.sum { a } } } } }
    local brain, agent =
      u.brain { u.action("deep", { deep }), u.action("flat", { b }) }, { b = 0.5 }
    for _, case in ipairs { { 0.25, "flat" }, { 0.75, "deep" }, { 0, "flat" } } do
      agent.a = case[1]
      assert.equal(case[2], (brain:decide(agent)))
    end
  end)

  it("may be shaped by a curve", function()
    expect.near(0.25, score(u.consider(u.max { a, b }, u.quadratic {}), { a = 0.5, b = 0.1 }))
  end)

  it("do not veto through a curve, or through an aggregator that forgives", function()
    local agent = { a = 0, b = 0.5 }
    assert.equal(1, score(u.consider(u.product { a, b }, u.linear {}:invert()), agent))
    assert.equal(0.5, score(u.max { u.product { a, b }, b }, agent))
    assert.is_nil(score(u.min { u.product { a, b }, b }, agent))
  end)

  it("may weigh an aggregator", function()
    assert.equal(0.625, score(u.mean { u.min { a, b, weight = 3 }, a }, { a = 1, b = 0.5 }))
  end)
end)

describe("a curve of hundreds of points", function()
  it("gives a batch what it gives one x", function()
    local points, agents = {}, {}
    for i = 0, 600 do
      points[i + 1], agents[i + 1] = { i / 600, 0.25 + i % 3 / 4 }, { x = i * 7 % 601 / 601 }
    end
    local curve = u.points(points)
    local brain = u.brain { aggregate = "min", u.action("a", { u.consider(u.input("x"), curve) }) }
    for i, score in ipairs(brain:decide_all(agents).score) do
      assert.equal(curve(agents[i].x), score)
    end
  end)
end)
