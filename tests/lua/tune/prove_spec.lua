local can_win = require "utility.tune.proof.can_win"
local core = require "utility.core"
local new_random = require "support.random"
local regions = require "support.regions"
local situation = require "utility.tune.model.situation"
local test = require "utility.tune.tools.test"
local tune = require "utility.tune"
local u = require "utility"

local unpack = table.unpack or unpack

local health = u.input("health", { range = { 0, 100 } })
local x, y = u.input("x"), u.input("y")
local idle = u.action("idle", { fallback = true })

local function constant(name, weight, options)
  options = options or {}
  options.weight = weight
  return u.action(name, options)
end

local function outcome_of(brain, scenario, options)
  return tune.test(brain, { scenario }, options).scenarios[1]
end

local function proves(brain, scenario)
  local outcome = outcome_of(brain, scenario, { budget = 2e6 })
  assert.equal("proved", outcome.status, outcome.words or outcome.reason)
end

-- Returns the counterexample, in which the scorer must choose that.
local function refutes(brain, scenario, chosen)
  local outcome = outcome_of(brain, scenario, { budget = 2e6 })
  assert.equal("refuted", outcome.status, outcome.reason)
  assert.equal(chosen, outcome.chosen)
  local report = tune.explain(brain, outcome.counterexample)
  assert.is_true(report.selector ~= "best" or (report.action or false) == chosen)
  return outcome.counterexample
end

describe("tune.test", function()
  local guard = u.brain {
    u.action("flee", { u.consider(health, u.linear { m = -1, b = 1 }) }),
    constant("stay", 0.5),
  }

  it("proves a range up to an exact tie, which the earlier action wins", function()
    proves(guard, { given = { health = { 0, 50 } }, expect = "flee" })
    proves(guard, { given = { health = { 50.0001, math.huge } }, avoid = "flee" })
    refutes(guard, { given = { health = { 0, 50.0001 } }, expect = "flee" }, "stay")
    assert.same(
      { health = 50 },
      refutes(guard, { given = { health = { 50, 100 } }, avoid = "flee" }, "flee")
    )
  end)

  it("takes an input that is left out over its whole range, and reports the worst case", function()
    assert.same({ health = 0 }, refutes(guard, { expect = "stay" }, "flee"))
    proves(guard, { expect = { "flee", "stay" } })
  end)

  it("counts what came of the scenarios", function()
    local result =
      tune.test(guard, { { avoid = "flee" }, { given = { health = 1 }, expect = "flee" } })
    assert.same(
      { false, 1, 1, 0 },
      { result.passed, result.proved, result.refuted, result.undecided }
    )
    assert.equal(
      'refuted    scenario 1\n           it chooses "flee" at\n           health=0\n'
        .. "proved     scenario 2\n1 of 2 scenarios hold",
      tostring(result)
    )
  end)

  it("finds a spike that is a few floats wide", function()
    local spike = u.consider(health, u.gaussian { m = 1e-7, c = 0.371234 })
    local brain = u.brain { constant("stay", 0.5), u.action("twitch", { spike }) }
    assert.near(37.1234, refutes(brain, { expect = "stay" }, "twitch").health, 1e-4)
  end)

  it("finds a needle in eight dimensions, and a notch between two points", function()
    local terms = { aggregate = "product" }
    for i = 1, 8 do
      terms[i] = u.consider(u.input("x" .. i), u.gaussian { m = 1e-5, c = i / 9.7 })
    end
    refutes(
      u.brain { constant("stay", 0.9), u.action("twitch", terms) },
      { avoid = "twitch" },
      "twitch"
    )
    local notch = u.points { { 0.61, 1 }, { 0.610001, 0 }, { 0.610002, 1 } }
    local brain = u.brain { u.action("go", { u.consider(x, notch) }), constant("stay", 0.2) }
    refutes(brain, { expect = "go" }, "stay")
  end)

  it("finds a spike even while a tie elsewhere cannot be settled", function()
    local brain = u.brain {
      u.action("a", { u.consider(x), u.consider(y), u.consider(health), aggregate = "mean" }),
      u.action(
        "b",
        { u.consider(health), u.consider(y), u.consider(x), aggregate = "mean", weight = 0.9999999 }
      ),
      u.action("twitch", { u.consider(y, u.gaussian { m = 1e-6, c = 0.123 }), weight = 2 }),
    }
    assert.equal(
      "refuted",
      outcome_of(brain, { avoid = { "b", "twitch" } }, { budget = 1e6 }).status
    )
  end)

  it("follows a step to the last bit", function()
    local hurt = u.step { c = 0.3 }
    local brain = u.brain {
      u.action("fight", { u.consider(health, hurt) }),
      u.action("flee", { u.consider(health, hurt:invert()) }),
      idle,
    }
    proves(brain, { given = { health = { 30, 100 } }, expect = "fight" })
    proves(brain, { given = { health = { 0, 29.99999 } }, expect = "flee" })
    proves(brain, { avoid = "idle" })
    refutes(brain, { given = { health = { 0, 30 } }, expect = "flee" }, "fight")
  end)

  it("proves ties between equal expressions, and small leads over shared terms", function()
    for _, aggregate in ipairs {
      "geomean",
      "product",
      "compensated",
      "min",
      "max",
      "mean",
      "sum",
      "rms",
    } do
      local function action(name, weight)
        local terms = { weight = weight }
        for i = 1, 4 do
          terms[i] = u.consider(u.input("x" .. i), u.logistic { m = 3 + i })
        end
        return u.action(name, terms)
      end
      local brain = u.brain { aggregate = aggregate, action("a", 1), action("b", 1) }
      proves(brain, { expect = "a" })
      refutes(brain, { avoid = "a" }, "a")
      proves(brain:with { ["b.weight"] = 1.001 }, { expect = "b" })
    end
  end)

  it("proves a small lead over eight shared inputs with different curves", function()
    for _, aggregate in ipairs { "geomean", "product", "mean" } do
      local a, b = { weight = 1.1 }, {}
      for i = 1, 8 do
        a[i] = u.consider(u.input("x" .. i), u.linear { m = 0.7, b = 0.3 })
        b[i] = u.consider(u.input("x" .. i), u.linear { m = 0.69, b = 0.302 })
      end
      proves(
        u.brain { aggregate = aggregate, u.action("b", b), u.action("a", a) },
        { expect = "a" }
      )
    end
  end)

  it("knows vetoes, cutoffs, ranks, fallbacks and choosing nothing", function()
    local alarm = u.action("alarm", { u.consider(x), rank = 1, cutoff = 0.25, weight = 0.5 })
    local brain = u.brain { u.action("work", { u.consider(y), weight = 9 }), alarm }
    proves(brain, { given = { x = { 0.500001, 1 } }, expect = "alarm" })
    proves(brain, { given = { x = { 0, 0.5 } }, avoid = "alarm" })
    refutes(brain, { given = { x = { 0, 0.5 } }, expect = "work" }, false)
    brain = u.brain { alarm, u.action("nap", { fallback = true, when = y }), idle }
    proves(brain, { given = { x = 0, y = { 1e-30, 1 } }, expect = "nap" })
    assert.equal(0, refutes(brain, { given = { x = 0 }, expect = "nap" }, "idle").y)
  end)

  it("lets a function gate pass unless the scenario says otherwise", function()
    local brain = u.brain { constant("shoot", 1, { when = error }), idle }
    proves(brain, { expect = "shoot" })
    proves(brain, { given = { ["shoot.when"] = false }, expect = "idle" })
    local given = { ["shoot.when"] = { true, false } }
    assert.same(
      { ["shoot.when"] = false },
      refutes(brain, { given = given, expect = "shoot" }, "idle")
    )
  end)

  it("adds momentum to the current action, after its cutoff", function()
    local brain = guard:with { momentum = 0.25 }
    proves(brain, { given = { health = { 0, 75 }, current = "flee" }, expect = "flee" })
    refutes(brain, { given = { health = { 0, 30 }, current = "stay" }, expect = "flee" }, "stay")
    local cut = brain:with { ["flee.cutoff"] = 0.4 }
    refutes(cut, { given = { health = { 0, 75 }, current = "flee" }, expect = "flee" }, "stay")
  end)

  it("gives a running time only to the current action", function()
    local fresh = u.consider(u.running("time", { range = { 0, 10 } }), u.linear { m = -1, b = 1 })
    local brain = u.brain { u.action("a", { fresh }), u.action("b", { fresh, weight = 0.5 }) }
    proves(brain, { given = { current = "b" }, expect = "a" })
    refutes(brain, { given = { current = "a" }, expect = "a" }, "b")
  end)

  it("takes only the listed values of an input that has them", function()
    local food = u.input("food", { values = { toast = 1, slop = 0.1, gravel = 0 } })
    local brain = u.brain { u.action("eat", { u.consider(food, u.gaussian { m = 0.05 }) }), idle }
    proves(brain, { expect = "idle" })
    proves(brain, { given = { food = { "toast", "slop" } }, expect = "idle" })
    refutes(brain, { given = { food = { 0, 1 } }, expect = "idle" }, "eat")
    assert.same(
      { food = "slop" },
      refutes(brain, { given = { food = "slop" }, expect = "eat" }, "idle")
    )
  end)

  it(
    "covers weights and ranges that are fields, and owns up to the ranges that it assumes",
    function()
      local hp = u.input("hp", { range = { 0, "most" } })
      local brain =
        u.brain { u.action("go", { u.consider(hp), weight = "zeal" }), constant("stay", 0.5) }
      proves(
        brain,
        { given = { hp = { 60, 90 }, most = { 80, 100 }, zeal = { 1, 2 } }, expect = "go" }
      )
      refutes(
        brain,
        { given = { hp = { 60, 90 }, most = { 80, 130 }, zeal = { 1, 2 } }, expect = "go" },
        "stay"
      )
      local outcome = outcome_of(brain, { given = { hp = 0, most = 1 }, expect = "stay" })
      assert.same({ zeal = { 0, 5 } }, outcome.assumed)
      assert.error_matches(function()
        outcome_of(brain, { given = { most = 0 }, expect = "stay" })
      end, "both ends of the range")
    end
  )

  it("covers targets, with within and nearest", function()
    local threat = u.input("threat", { of = "target" })
    local attack =
      u.action("attack", { u.consider(threat), targets = {}, within = 10, nearest = 1 })
    local brain = u.brain { attack, constant("wait", 0.5) }
    proves(brain, { given = { distance = { 0, 10 }, threat = 1 }, expect = "attack" })
    proves(brain, { given = { distance = { 10.00001, 99 } }, expect = "wait" })
    proves(brain, { given = { targets = { attack = {} } }, expect = "wait" })
    local function with_decoy(distance)
      local targets = { { distance = { 2, 4 }, threat = 1 }, { distance = distance, threat = 0.1 } }
      return { given = { targets = { attack = targets } }, expect = "attack" }
    end
    proves(brain, with_decoy { 4, 20 })
    assert.is_true(refutes(brain, with_decoy { 3.9, 20 }, "wait").targets.attack[2].distance < 4)
  end)

  describe("with goals", function()
    local function sim(strategy)
      local definition = { strategy = strategy, goals = {} }
      for i = 1, 8 do
        definition.goals[i] = u.goal("need" .. i, { rate = 0.1 })
        definition[i] =
          u.action("meet" .. i, { effects = { ["need" .. i] = -3 }, duration = 1 + i % 2 / 10 })
      end
      return u.brain(definition)
    end

    it("proves that the greatest of eight needs is met, under either strategy", function()
      for _, strategy in ipairs { "overall", "urgent" } do
        local given = { need5 = { 8, 10 } }
        for i = 1, 8 do
          given["need" .. i] = given["need" .. i] or { 0, 7 }
        end
        proves(sim(strategy), { given = given, expect = "meet5" })
        given.need2 = { 0, 8.5 }
        refutes(sim(strategy), { given = given, expect = "meet5" }, "meet2")
        proves(sim(strategy), { given = given, expect = { "meet2", "meet5" } })
        proves(sim(strategy), { given = { need3 = 0 }, avoid = "meet3" })
      end
    end)

    it("never proves past a discontent function, but may catch it out", function()
      local brain = u.brain {
        goals = { u.goal("eat", { discontent = math.sqrt }) },
        u.action("snack", { effects = { eat = -1 } }),
        idle,
      }
      local outcome = outcome_of(brain, { given = { eat = { 1, 5 } }, expect = "snack" })
      assert.equal("undecided", outcome.status)
      assert.matches('discontent of goal "eat" is a function', outcome.reason)
      refutes(brain, { given = { eat = { 0, 5 } }, expect = "snack" }, "idle")
    end)
  end)

  describe("under a selector", function()
    local function brain_with(select)
      return u.brain {
        select = select,
        constant("a", 1),
        constant("b", 0.8),
        u.action("c", { u.consider(x) }),
      }
    end

    it("expects an action only if nothing else can be drawn", function()
      local low = { x = { 0, 0.49 } }
      proves(brain_with(u.weighted { min_ratio = 0.9 }), { given = low, expect = "a" })
      refutes(brain_with(u.weighted { min_ratio = 0.8 }), { given = low, expect = "a" }, "b")
      proves(brain_with(u.weighted { min_ratio = 0.5 }), { given = low, avoid = "c" })
      proves(brain_with(u.weighted { top = 2 }), { given = { x = { 0, 0.8 } }, avoid = "c" })
      refutes(brain_with(u.weighted { top = 2 }), { given = { x = { 0, 0.81 } }, avoid = "c" }, "c")
      refutes(brain_with(u.softmax {}), { given = low, avoid = "c" }, "c")
      proves(brain_with(u.softmax {}), { given = { x = 0 }, avoid = "c" })
    end)

    it("leaves a function undecided", function()
      local outcome = outcome_of(brain_with(error), { given = { x = 0 }, avoid = "c" })
      assert.equal("undecided", outcome.status)
      assert.matches("selector is a function", outcome.reason)
    end)
  end)

  describe("with a feature that the prover has not named", function()
    before_each(function()
      local features = core.features
      stub(core, "features", function(plan)
        return { "later_option", unpack(features(plan)) }
      end)
    end)

    after_each(function()
      core.features:revert()
    end)

    it("is undecided, whether or not the scenario holds, and says why", function()
      for _, expect in ipairs { "flee", "stay" } do
        local outcome = outcome_of(guard, { given = { health = 1 }, expect = expect })
        assert.equal("undecided", outcome.status)
        assert.matches('uses "later_option", which the prover does not', outcome.reason)
      end
    end)

    it("fits nothing, and does not say that an action never wins", function()
      local result = tune.fit(guard, { given = { health = 1 }, expect = "stay" })
      assert.same({ "undecided", {} }, { result.status, result.changes })
      assert.matches("later_option", result.reason)
      assert.is_nil(can_win(situation.model(u.brain { constant("a", 2), constant("b", 1) }), "b"))
    end)
  end)

  it("proves past the options that only a world or a list heeds", function()
    local options = { targets = "seats", include_self = true, claim = "seat", capacity = "size" }
    options.commit, options.cooldown, options.retry_after = true, 1, 1
    local select = u.softmax { temperature = 2, reroll = 1 }
    proves(u.brain { constant("sit", 1, options), select = select }, { expect = "sit" })
  end)

  it("is undecided, and fails, when the budget runs out", function()
    local result = tune.test(
      guard,
      { { expect = { "flee" }, given = { health = { 0, 50 } } } },
      { budget = 1 }
    )
    assert.same({ false, 1 }, { result.passed, result.undecided })
    assert.matches("budget", result.scenarios[1].reason)
  end)

  it(
    "settles scenarios over 8 inputs of 16 actions with little work, in slices of any size",
    function()
      for seed = 1, 6 do
        local brain =
          regions.brain(seed, { aggregate = { "geomean", "compensated", "mean", "min" } })
        local random, scenarios = new_random(seed), {}
        for i = 1, 16 do
          scenarios[i] = i % 2 == 0 and { avoid = "a" .. i } or regions.around(random, brain, i)
        end
        local whole, job =
          tune.test(brain, scenarios, { budget = 1e7 }), test.start(brain, scenarios)
        assert.equal(0, whole.undecided)
        local slices = 1
        while not job:step(1000) do
          slices = slices + 1
        end
        assert.is_true(slices >= 16)
        assert.same(whole, job.result)
      end
    end
  )

  it("proves that a max is at least each of its terms, and a min at most", function()
    local of_x, of_y = u.consider(x, u.logistic {}), u.consider(y)
    local function pair(first, second)
      return u.brain { u.action("a", first), u.action("b", second), idle }
    end
    proves(pair({ of_y, of_x, aggregate = "max" }, { of_x }), { avoid = "b" })
    proves(pair({ of_x }, { of_y, of_x, aggregate = "min" }), { avoid = "b" })
    refutes(pair({ of_x }, { of_y, of_x, aggregate = "max" }), { avoid = "b" }, "b")
    refutes(pair({ of_y, of_x, aggregate = "min" }, { of_x }), { avoid = "b" }, "b")
  end)

  it("proves a tie by a group's weight only while that is on the right side of 1", function()
    local plain = u.action("plain", { weight = "zeal", u.consider(x) })
    local scaled =
      u.group("all", { weight = "mood", u.action("scaled", { weight = "zeal", u.consider(x) }) })
    local function with_mood(lo, hi, avoid)
      return { given = { mood = { lo, hi }, zeal = { 1, 2 } }, avoid = avoid }
    end
    proves(u.brain { scaled, plain, idle }, with_mood(1, 2, "plain"))
    proves(u.brain { plain, scaled, idle }, with_mood(0.5, 1, "scaled"))
    refutes(u.brain { scaled, plain, idle }, with_mood(0.999, 2, "plain"), "plain")
    refutes(u.brain { plain, scaled, idle }, with_mood(0.5, 1.001, "scaled"), "scaled")
  end)

  it("finds a small counterexample in a vast range on either side of 0", function()
    local brain = u.brain {
      constant("stay", 0.5),
      u.action(
        "twitch",
        { u.consider(u.input("v", { range = { -2, -1 } }), u.gaussian { m = 0.1 }) }
      ),
    }
    for _, range in ipairs { { -1e15, 1e15 }, { -1e15, -1 } } do
      assert.near(-1.5, refutes(brain, { given = { v = range }, expect = "stay" }, "twitch").v, 0.2)
    end
    proves(brain, { given = { v = { -1e15, -9e14 } }, expect = "stay" })
    proves(brain, { given = { v = { 9e14, 1e15 } }, expect = "stay" })
  end)

  it("proves nothing false of means that have too many terms to add up", function()
    local first, second = { aggregate = "mean" }, { aggregate = "mean", weight = 0.9 }
    local given = {}
    for i = 1, 140 do
      first[i], second[i] = u.consider(u.input("a" .. i)), u.consider(u.input("b" .. i))
      given["a" .. i], given["b" .. i] = { 0.5, 0.6 }, { 0.5, 0.5556 }
    end
    local brain = u.brain { u.action("a", first), u.action("b", second) }
    assert.is_not.equal(
      "proved",
      outcome_of(brain, { given = given, expect = "a" }, { budget = 2e5 }).status
    )
  end)

  it("proves nothing false of scores that have too many terms to pair off", function()
    local first, second, given = { aggregate = "min" }, { aggregate = "min" }, {}
    for i = 1, 450 do
      first[i] = u.consider(u.input("a" .. i))
      second[i], given["a" .. i] = first[i], { 0.5, 0.6 }
    end
    second[450] = u.consider(u.input("a450"), u.linear { m = 1.01 })
    local brain = u.brain { u.action("a", first), u.action("b", second) }
    refutes(brain, { given = given, expect = "a" }, "b")
  end)

  it("proves that a draw among the best leaves out what always ties behind them", function()
    local function brain(top)
      local terms = { u.consider(x, u.logistic {}) }
      local select = u.weighted { top = top }
      return u.brain { select = select, u.action("a", terms), u.action("b", terms) }
    end
    proves(brain(1), { avoid = "b" })
    refutes(brain(2), { avoid = "b" }, "b")
  end)

  it("proves a narrow lead of a sum that stays below 1", function()
    local function brain(weight)
      return u.brain {
        u.action("b", { u.consider(x), u.consider(y), aggregate = "mean", weight = weight }),
        u.action("a", { u.consider(y), u.consider(x), aggregate = "sum" }),
      }
    end
    local scenario = { given = { x = { 0.1, 0.4 }, y = { 0.1, 0.4 } }, expect = "a" }
    proves(brain(1.999), scenario)
    refutes(brain(2.001), scenario, "b")
  end)
end)

describe("whether an action can win", function()
  local function ask(rival)
    return can_win(
      situation.model(u.brain { u.action("try", { u.consider(x) }), rival, idle }),
      "try"
    )
  end

  it("is no if a rival always beats it", function()
    assert.is_false(ask(constant("rival", 1.5)))
    assert.is_true(ask(constant("rival", 1)))
  end)

  it("is yes if a game can take that rival away", function()
    assert.is_true(ask(constant("rival", 2, { when = error })))
    assert.is_true(ask(constant("rival", 2, { cooldown = 1 })))
    assert.is_true(ask(constant("rival", 2, { targets = {} })))
    assert.is_true(ask(constant("rival", "zeal")))
  end)
end)
