local Cma = require "utility.tune.fit.cma"
local expect = require "support.expect"
local fit = require "utility.tune.tools.fit"
local new_random = require "support.random"
local numerics = require "utility.tune.base.numerics"
local regions = require "support.regions"
local text = require "utility.text"
local tune = require "utility.tune"
local u = require "utility"

local health = u.input("health", { range = { 0, 100 } })
local distance = u.input("distance", { range = { 0, 40 } })
local x, y = u.input("x"), u.input("y")

local guard = u.brain {
  u.action(
    "attack",
    { weight = 2, u.consider(distance, u.linear { m = -1, b = 1 }), u.consider(health) }
  ),
  u.action("flee", { weight = 0.5, u.consider(health, u.logistic { m = -12, c = 0.3 }) }),
  u.action("patrol", { weight = 0.2 }),
}
local runs =
  { name = "runs", given = { health = { 0, 15 }, distance = { 0, 10 } }, expect = "flee" }
local stands = { name = "stands", given = { health = { 70, 100 } }, avoid = "flee" }

local function fitted(brain, scenarios, options)
  local result = tune.fit(brain, scenarios, options)
  assert.equal("fitted", result.status, result.reason)
  assert.is_true(result.passed and result.test.passed)
  assert.is_true(tune.test(brain:with(result.params), scenarios).passed)
  return result.params, result
end

describe("tune.fit", function()
  it("changes one number, by little more than it must, to a short decimal", function()
    -- At health 15 attack scores 2 sqrt(0.15) = 0.7746 and flee's curve is 0.8581: 0.9027 ties.
    local params, result = fitted(guard, { runs, stands }, { free = "flee.weight" })
    assert.same({ ["flee.weight"] = 0.91 }, params)
    assert.same({ { path = "flee.weight", from = 0.5, to = 0.91 } }, result.changes)
    assert.matches(
      "changed 1 number:\n  flee.weight = 0.91  (was 0.5)\nproved",
      tostring(result),
      1,
      true
    )
    assert.equal(1, #select(2, fitted(guard, { runs, stands })).changes)
  end)

  it("changes nothing if the scenarios hold", function()
    local result = tune.fit(guard, { stands })
    assert.same({ true, "unchanged", {} }, { result.passed, result.status, result.params })
  end)

  it("changes only the numbers that are free", function()
    for pattern, wanted in pairs {
      ["attack.*"] = "^attack%.",
      attack = "^attack%.",
      ["*.health.c"] = "%.health%.c$",
      ["^attack%.w"] = "^attack%.weight$",
      ["flee.rank"] = "^flee%.rank$",
    } do
      local paths = text.sorted_keys((fitted(guard, { runs }, { free = pattern })))
      assert.is_true(#paths > 0)
      for _, path in ipairs(paths) do
        assert.matches(wanted, path)
        assert.is_true(pattern == "flee.rank" or not path:find("rank"))
      end
    end
  end)

  it("refuses a pattern or an option that it cannot use", function()
    expect.raises(function()
      tune.fit(guard, { runs }, { free = { "flee.*", "flee.wieght" } })
    end, "fit_spec.lua", 'did you mean "flee.weight"')
    expect.raises(function()
      tune.fit(guard, { runs }, { seed = 0.5 })
    end, "seed must be a whole number")
  end)

  it("moves a step to between two scenarios that leave it little room", function()
    local brain = u.brain {
      u.action("fight", { u.consider(health, u.step { c = 0.7 }) }),
      u.action("flee", { fallback = true }),
    }
    local scenarios = {
      { given = { health = { 0, 33.2 } }, expect = "flee" },
      { given = { health = { 33.3, 100 } }, expect = "fight" },
    }
    assert.same({ ["fight.health.c"] = 0.333 }, (fitted(brain, scenarios)))
  end)

  it("finds two changes of which neither helps alone", function()
    local late = u.step { c = 0.6 }
    local brain = u.brain {
      u.action("go", { u.consider(x, late), u.consider(y, late) }),
      u.action("idle", { fallback = true }),
    }
    local params = fitted(
      brain,
      { { given = { x = 0.5, y = 0.5 }, expect = "go" } },
      { free = "*.c" }
    )
    assert.same({ ["go.x.c"] = 0.5, ["go.y.c"] = 0.5 }, params)
  end)

  it("is taught by a spike that no sample would meet", function()
    local spike = u.consider(x, u.gaussian { m = 1e-6, c = 0.4321 })
    local brain = u.brain { u.action("twitch", { spike }), u.action("stay", { weight = 0.8 }) }
    assert.equal(
      1,
      #text.sorted_keys((fitted(brain, { { expect = "stay" } }, { free = "weight" })))
    )
  end)

  it("fits points, weights of terms, goals and random selectors", function()
    local bend = u.points { { 0, 0 }, { 0.5, 0.2 }, { 1, 1 }, smooth = true }
    local stay = u.action("stay", { weight = 0.5 })
    local high = { { given = { x = { 0.5, 1 } }, expect = "go" } }
    fitted(u.brain { u.action("go", { u.consider(x, bend) }), stay }, high, { free = "go.x" })
    local mean = u.action("go", { aggregate = "mean", u.consider(x), u.consider(y) })
    fitted(
      u.brain { mean, stay },
      { { given = { x = { 0.7, 1 } }, expect = "go" } },
      { free = "go.*.weight" }
    )
    fitted(
      u.brain { select = u.weighted { min_ratio = 0.5 }, u.action("go", { u.consider(x) }), stay },
      high
    )
    local sim = u.brain {
      goals = { u.goal("eat"), u.goal("rest") },
      u.action("snack", { effects = { eat = -2 } }),
      u.action("nap", { effects = { rest = -2 } }),
    }
    fitted(
      sim,
      { { given = { eat = { 4, 6 }, rest = { 0, 7 } }, expect = "snack" } },
      { free = "goals.*" }
    )
  end)

  it("names two scenarios that contradict each other", function()
    local stays = { name = "stays", given = { health = { 10, 50 } }, avoid = "flee" }
    local result = tune.fit(guard, { stands, runs, stays })
    assert.same({ false, "conflict", {} }, { result.passed, result.status, result.params })
    assert.same({ "runs", "stays" }, result.conflicts)
  end)

  it("names only the scenarios that the free numbers cannot reconcile", function()
    local far = { name = "far", given = { health = 5, distance = 30 }, expect = "attack" }
    local result = tune.fit(guard, { stands, far, runs }, { free = "*.weight" })
    assert.same({ "far", "runs" }, result.conflicts)
    assert.matches("conflict: .*\n  far\n  runs$", tostring(result))
    local dead = { name = "dead", given = { health = 0 }, expect = "attack" }
    assert.same({ "dead" }, tune.fit(guard, { stands, dead }, { free = "*.weight" }).conflicts)
  end)

  it("says so when nothing could be proved", function()
    local result =
      tune.fit(u.brain { select = error, u.action("flee", { u.consider(health) }) }, { stands })
    assert.same({ false, "undecided" }, { result.passed, result.status })
    assert.matches("selector is a function", result.reason)
  end)

  it("gives the same result however it is sliced, and reports progress", function()
    local brain, random = regions.brain(2, { actions = 6 }), new_random(2)
    local scenarios = regions.holding(random, brain, 5)
    local spoilt, reports = regions.spoil(random, brain, scenarios, 3), 0
    local _, whole = fitted(spoilt, scenarios, {
      progress = function()
        reports = reports + 1
      end,
    })
    local job, longest = fit.start(spoilt, scenarios), 0
    repeat
      local before = job.work
      job:step(1e4)
      longest = math.max(longest, job.work - before)
    until job.result
    assert.same(whole, job.result)
    assert.is_true(reports > 0 and longest < 2e5)
  end)

  it("meets wishes that take many changes #slow", function()
    local brain, random, wishes = regions.brain(4, { actions = 6 }), new_random(4), {}
    for i = 1, 6 do
      wishes[i] = regions.around(random, brain, 8)
      wishes[i].expect = "a" .. i
    end
    local _, result = fitted(brain, wishes)
    assert.is_true(#result.changes > 3 and #result.changes < 20, #result.changes)
  end)

  it("recovers spoilt brains with no more changes than spoilt them #slow", function()
    for seed = 1, 5 do
      local options =
        { actions = seed == 1 and 16 or 6, aggregate = { "geomean", "product", "mean" } }
      local brain, random, count = regions.brain(seed, options), new_random(seed), 1 + seed % 3
      local scenarios = regions.holding(random, brain, 8)
      local _, result = fitted(regions.spoil(random, brain, scenarios, count), scenarios)
      assert.is_true(#result.changes <= count, "seed " .. seed)
    end
  end)
end)

describe("the optimiser", function()
  local function minimum(cost, dimensions, generations)
    local start = {}
    for i = 1, dimensions do
      start[i] = 0
    end
    local cma = Cma.new(start, 0.5, numerics.random(1))
    for _ = 1, generations do
      cma:advance(cost)
    end
    return cma.best_cost
  end

  it("follows Rosenbrock's valley", function()
    assert.is_true(1e-8 > minimum(function(v)
      local cost = 0
      for i = 1, 3 do
        cost = cost + 100 * (v[i + 1] - v[i] ^ 2) ^ 2 + (1 - v[i]) ^ 2
      end
      return cost
    end, 4, 400))
  end)

  it("learns very different scales in many dimensions", function()
    assert.is_true(1e-8 > minimum(function(v)
      local cost = 0
      for i, item in ipairs(v) do
        cost = cost + 10 ^ (i / 5) * (item - 1) ^ 2
      end
      return cost
    end, 20, 600))
  end)

  it("has an exponential and a logarithm that agree with libm", function()
    for i = -100, 100 do
      assert.near(1, numerics.exp(i / 7) / math.exp(i / 7), 1e-9)
      assert.near(i / 7, numerics.log(math.exp(i / 7)), 1e-8)
    end
  end)
end)
