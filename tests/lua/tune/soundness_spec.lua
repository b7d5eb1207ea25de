-- The prover against the real scorer, on seeded random brains. UTILITY_SEEDS tries more of them.
local Decision = require "utility.tune.proof.decision"
local new_random = require "support.random"
local random_brain = require "support.random_brain"
local regions = require "support.regions"
local rounds = require "support.rounds"
local scenario = require "utility.tune.model.scenario"
local scene_scores = require "utility.tune.model.scene_scores"
local situation = require "utility.tune.model.situation"
local tune = require "utility.tune"
local u = require "utility"

local SEEDS = tonumber(os.getenv("UTILITY_SEEDS") or rounds.share_of(40))
local BUDGET = { budget = 1e6 }
local COMPETES = { chosen = true, lost = true, outranked = true }

local function each_brain(variant, visit)
  for seed = 1, SEEDS do
    local options = { world = seed % 3 == 0, groups = seed % 2 == 0, planning = seed % 7 == 3 }
    local scene = random_brain.scene(seed, options)
    for _, goal in ipairs(scene.goals or {}) do
      goal.custom = nil
    end
    local brain = random_brain.build(scene, variant and variant(seed))
    visit(brain, situation.model(brain), new_random(seed), "seed " .. seed)
  end
end

-- The range of each candidate's score over a region, by action and target.
local function bounds_of(model, given)
  local region = scenario.check(model, { given = given, avoid = model.plan.actions[1].name }, "")
  local circuit, ranges = Decision.new(model, region).circuit, {}
  local compiled = circuit:compile()
  for _, side in ipairs { circuit.allowed, circuit.forbidden } do
    for _, contender in ipairs(side) do
      if contender.place then
        ranges[contender.action .. " " .. contender.place] = { compiled:bounds(contender.total) }
      end
    end
  end
  return ranges
end

local function check_scores(brain, ranges, given, is_exact, where)
  local checked = 0
  for _, candidate in ipairs(tune.explain(brain, given).candidates) do
    local range = ranges[candidate.action .. " " .. (candidate.target or 1)]
    if range and COMPETES[candidate.status] then
      local lo, hi, score = range[1], range[2], candidate.score
      if score < lo or score > hi or (is_exact and lo ~= hi) then
        error(
          ("%s: %s scores %.9g, outside %.9g..%.9g"):format(where, candidate.action, score, lo, hi)
        )
      end
      checked = checked + 1
    end
  end
  return checked
end

local function is_within(given, values)
  for name, range in pairs(given) do
    local raw = values[name]
    if
      type(range) == "table"
      and type(range[1]) == "number"
      and (raw < range[1] or raw > range[2])
    then
      return false
    end
  end
  return true
end

-- Whatever is drawn somewhere cannot be avoided, and no counterexample goes unconfirmed.
local function check_claims(brain, given, drawn, tally, where)
  local claims = { { given = given, adverts = {}, expect = {} } }
  local plan = situation.model(brain).plan
  for _, action in ipairs(plan.actions) do
    -- Only in a brain that plans can an unknown advert help what is avoided.
    claims[#claims + 1] = { given = given, adverts = plan.facts and {}, avoid = action.name }
    claims[1].expect[#claims[1].expect + 1] = drawn[action.name] and action.name or nil
  end
  claims[1] = claims[1].expect[1] and claims[1] or claims[2]
  for i, outcome in ipairs(tune.test(brain, claims, BUDGET).scenarios) do
    local is_false = drawn[claims[i].avoid or false]
    assert(not (is_false and outcome.status == "proved"), where .. ": proved a falsehood")
    assert(not (outcome.reason or ""):find("confirm"), where .. ": a false counterexample")
    assert(is_within(outcome.counterexample and given or {}, outcome.counterexample), where)
    tally[outcome.status] = tally[outcome.status] + 1
  end
end

local function assert_decisive(tally)
  local total = tally.proved + tally.refuted + tally.undecided
  if os.getenv("UTILITY_SEEDS") then
    print(require("utility.files.json").encode(tally))
  end
  assert.is_true(tally.proved > total / 10 and tally.refuted > total / 10)
  assert(tally.undecided <= total / 40, tally.undecided .. " undecided of " .. total)
end

describe("the bounds of a score", function()
  it("hold the scorer's result all over a region, and equal it at a point", function()
    local checked = 0
    each_brain(nil, function(brain, model, random, where)
      for _, size in ipairs { 1, 0.01, 1e-6 } do
        local given = regions.draw(random, model, size)
        local ranges = bounds_of(model, given)
        for sample = 1, 12 do
          local values = regions.sample(random, model, given)
          checked = checked + check_scores(brain, ranges, values, false, where)
          if sample == 1 and model.plan.strategy ~= "urgent" then
            check_scores(brain, bounds_of(model, values), values, true, where)
          end
        end
      end
    end)
    assert.is_true(checked > 20 * SEEDS)
  end)
end)

describe("a proof", function()
  it("never contradicts dense samples of a random brain", function()
    local tally = { proved = 0, refuted = 0, undecided = 0 }
    each_brain(nil, function(brain, model, random, where)
      for _, size in ipairs { 1, 0.2 } do
        local given, scenes, drawn = regions.draw(random, model, size), {}, {}
        for i = 1, 100 do
          scenes[i] = situation.check(model, regions.sample(random, model, given))
        end
        local decided = scene_scores.decide_all(model, scenes)
        for i, action in ipairs(decided.action) do
          drawn[action], drawn[decided.purpose[i]] = true, true
        end
        check_claims(brain, given, drawn, tally, where)
      end
    end)
    assert_decisive(tally)
  end)

  it("never rules out what a random selector can draw", function()
    local tally = { proved = 0, refuted = 0, undecided = 0 }
    local selectors = {
      u.softmax {},
      u.weighted { top = 2 },
      u.weighted { min_ratio = 0.7 },
      u.weighted { top = 3, min_ratio = 0.4 },
      u.weighted { top = 2, per_action = true },
    }
    each_brain(function(seed)
      return { select = selectors[seed % 5 + 1] }
    end, function(brain, model, random, where)
      local given, drawn = regions.draw(random, model, 0.3), {}
      for _ = 1, 20 do
        local report = tune.explain(brain, regions.sample(random, model, given))
        drawn[report.action or false] = true
        for _, candidate in ipairs(report.candidates) do
          if (candidate.chance or 0) > 0 then
            drawn[candidate.action], drawn[(candidate.plan or { candidate })[1].action] = true, true
          end
        end
      end
      check_claims(brain, given, drawn, tally, where)
    end)
    assert_decisive(tally)
  end)

  -- Every situation of whole numbers is tried, so costs often tie, and chains take a step twice.
  it("agrees with all the plans of a random tangle of steps", function()
    local tally = { proved = 0, refuted = 0, undecided = 0 }
    for seed = 1, SEEDS do
      local random = new_random(seed)
      local brain = regions.tangle(random)
      local model, drawn = situation.model(brain), {}
      local given, scenes = regions.lattice(random, model)
      local decided = scene_scores.decide_all(model, scenes)
      for i, action in ipairs(decided.action) do
        drawn[action], drawn[decided.purpose[i]] = true, true
      end
      check_claims(brain, given, drawn, tally, "seed " .. seed)
    end
    assert_decisive(tally)
  end)

  -- These lean on cancelling shared terms, where a margin that is too thin would show.
  it("never overlooks a twin that wins by one rounding", function()
    local aggregates = { "geomean", "product", "compensated", "mean", "sum", "rms", "min" }
    local proved = 0
    for seed = 1, 4 * SEEDS do
      local random = new_random(seed)
      local x, y, z = u.input("x"), u.input("y"), u.input("z")
      local shared = u.consider(x, u.logistic { m = random:between(-9, 9) })
      local goals = random:maybe(0.4, { u.goal("need"), u.goal("other") })
      local function twin(name, m)
        local own = u.consider(y, u.gaussian { m = m })
        local action = { shared, own, u.consider(z), effects = goals and { need = -m } }
        action.aggregate = random:maybe(0.4, random:pick(aggregates))
        return u.action(name, action)
      end
      local twins = { twin("a", 0.3), twin("b", random:pick { 0.3, 0.3001, 0.32 }) }
      -- A group's weight and momentum cancel too, also where the later twin must lead outright.
      local is_grouped = seed % 4 == 0
      if is_grouped then
        local first = random:integer(1, 2)
        local both = { weight = "zeal", momentum = "grit", twins[first], twins[3 - first] }
        twins = { u.group("both", both) }
      end
      twins.aggregate, twins.goals, twins.momentum = aggregates[seed % 7 + 1], goals, 0.01
      local brain = u.brain(twins)
      local model = situation.model(brain)
      local given = regions.draw(random, model, random:pick { 1, 0.1, 1e-4 })
      given.need = goals and random:pick { 3, { 2, 4 } }
      given.other = goals and random:pick { 1, given.other }
      given.current = not is_grouped and given.current or nil
      local best, spot = 0, nil
      for _ = 1, 20 do
        local values = regions.sample(random, model, given)
        local top = scene_scores.top(model, situation.check(model, values))
        local ratio = top[2] and top[2].score / top[1].score or 0
        ratio = top[1] and top[1].action == "b" and ratio > 0 and 1 / ratio or ratio
        best, spot = math.max(best, ratio), ratio > best and values or spot
      end
      if is_grouped and spot then
        given.current, spot.current = "both", "both"
      end
      local function outcome(weight)
        local tuned = brain:with { ["b.weight"] = weight }
        return tune.test(tuned, { given = given, avoid = "b" }, BUDGET).scenarios[1], tuned
      end
      for _, nudge in ipairs(spot and { 1, 1 + 1e-7, 1 + 4e-7 } or {}) do
        local result, tuned = outcome(nudge / best)
        assert(
          result.status ~= "proved" or tune.explain(tuned, spot).action ~= "b",
          "seed " .. seed
        )
        assert(not (result.reason or ""):find("confirm"), "seed " .. seed)
      end
      proved = proved + (spot and outcome(0.7 / best).status == "proved" and 1 or 0)
    end
    assert(proved > 3 * SEEDS, proved)
  end)
end)
