-- Numbers that vary, fading momentum, the current target, `per_action` and jumps, in the tools.
local tune = require "utility.tune"
local u = require "utility"
local verdicts = require "support.verdicts"

local x = u.input("x")

local verdict, status = verdicts.of, verdicts.status

local function against(weight, options, definition)
  definition = definition or {}
  definition[1], definition[2] = u.action("act", options), u.action("rest", { weight = weight })
  return u.brain(definition)
end

describe("a number that varies", function()
  it("is proved over its range, up to the very edge", function()
    local cases = {
      { against(2, { rank = "n" }), { 1e-9, 5 }, { 0, 5 } },
      { against(0.1, { weight = 0.5, cutoff = "n" }), { 0, 0.4999 }, { 0, 0.5 } },
      { against(1.5, { momentum = "n" }), { 0.5, 1 }, { 0.499, 1 } },
      { against(1.5, {}, { momentum = "n" }), { 0.5, 1 }, { 0.499, 1 } },
      {
        against(0.1, { weight = 0.5 }, { cutoff = u.input("n", { of = "context" }) }),
        { 0, 0.4999 },
        { 0, 0.5 },
      },
      { against(0.5, { targets = {}, within = "n" }), { 7, 50 }, { 6.999, 50 }, { 0, 7 } },
    }
    for i, case in ipairs(cases) do
      for place, wanted in ipairs { "proved", "refuted" } do
        local given = { n = case[place + 1], current = "act", distance = case[4] }
        assert.equal(wanted, status(case[1], { given = given, expect = "act" }), "case " .. i)
      end
    end
  end)

  it("is settled where a rank decides between two that are allowed", function()
    local brain = u.brain {
      u.action("lead", { rank = "nerve", weight = 0.1 }),
      u.action("wait", { rank = "doubt", weight = 0.2 }),
      u.action("hide", { rank = 0.3, weight = 0.05, u.consider(x) }),
    }
    assert.equal("proved", status(brain, { given = { nerve = { 0.3, 1 } }, avoid = "hide" }))
    assert.equal("refuted", status(brain, { given = { nerve = { 0.29, 1 } }, avoid = "hide" }))
  end)

  it("keeps a declared input's range, unless that is only the default", function()
    local function assumed(options)
      return verdict(against(1, { weight = u.input("zeal", options) }), { avoid = "rest" }).assumed
    end
    assert.same({ zeal = { 1, 3 } }, assumed { range = { 1, 3 } })
    assert.same({ zeal = { 0, 5 } }, assumed {})
  end)

  it("may be a `since` that each action has of itself", function()
    local rested = u.since("rested", { range = { 0, 4 } })
    local brain = u.brain {
      momentum = 0,
      cutoff = rested,
      u.action("a", { weight = 3 }),
      u.action("b", { weight = 2 }),
    }
    assert.equal("b", tune.explain(brain, { rested = 1, ["a.rested"] = 3 }).action)
    local outcome = verdict(brain, { avoid = "b" })
    assert.same({ "refuted", { rested = { 0, 4 } } }, { outcome.status, outcome.assumed })
  end)

  it("is in nobody's way if it is only a timer's", function()
    local slow = u.input("slow", { of = "target" })
    local brain =
      against(0.5, { targets = {}, commit = "grit", cooldown = "reload", retry_after = slow })
    assert.same({}, tune.explain(brain).assumed)
    assert.equal("act", tune.explain(brain, { reload = -1 }).action)
    assert.same({}, tune.why_not(brain, "rest").powerless)
    local outcome = verdict(brain, { expect = "act" })
    assert.same({ "proved", {}, 4 }, { outcome.status, outcome.assumed, #outcome.assumptions })
    assert.same({}, tune.check(brain).findings)
  end)

  it("works on an advert", function()
    local project = {
      mind = u.brain { adverts = true, u.action("rest", { weight = 2 }) },
      tea = u.action("tea", { rank = "thirst", within = u.input("sight", { range = { 5, 9 } }) }),
    }
    assert.equal(
      "proved",
      status(project, { given = { thirst = { 1, 2 }, distance = 5 }, expect = "tea" })
    )
    assert.equal(
      "refuted",
      status(project, { given = { thirst = { 1, 2 }, distance = 6 }, expect = "tea" })
    )
  end)

  it("is among the changes that why not finds, and along a map", function()
    local brain = against(0.5, { rank = "nerve" })
    assert.equal(0, tune.why_not(brain, "act", { nerve = -1 }).changes[1].to)
    assert.same(
      { path = "rest.rank", from = 0, to = 3.5 },
      tune.why_not(brain, "rest", { nerve = 2.5 }).rank
    )
    assert.same(
      { action = "rest", from = -5, to = 0 },
      tune.map(brain, { x = "nerve" }).stretches[1]
    )
  end)
end)

describe("a range that ends at the target's own number", function()
  local most = u.input("max_hp", { of = "target" })
  local hp = u.input("hp", { of = "target", range = { 0, most } })
  local brain = against(0.75, { targets = {}, u.consider(hp) })

  it("gives each target its own scale", function()
    local report =
      tune.explain(brain, { hp = 80, targets = { act = { { max_hp = 320 }, { max_hp = 80 } } } })
    assert.same({ 2, 1, 0.25 }, { report.target, report.score, report.candidates[3].score })
    assert.same({ hp = 50, max_hp = 100 }, tune.explain(brain).assumed)
  end)

  it("is covered to its end for a target that has a large one", function()
    local giant = { targets = { act = { { max_hp = 1000 } } } }
    assert.equal("refuted", status(brain, { given = giant, avoid = "act" }))
    assert.equal(750, tune.why_not(brain, "act", giant).changes[1].to)
    assert.equal(1000, tune.map(brain, { x = "act.1.hp", situation = giant }).x.hi)
  end)

  it("is taken to be above 0 if it runs from there to 0", function()
    local function reversed(first)
      local left = u.input("hp", { of = "target", range = { first, 0 } })
      return against(0.3, { targets = {}, u.consider(left) })
    end
    for _, first in ipairs { most, "max_hp" } do
      assert.same({ hp = 50, max_hp = 100 }, tune.explain(reversed(first)).assumed)
      assert.equal(100, tune.map(reversed(first), { x = "hp" }).x.hi)
      local outcome = verdict(reversed(first), { given = { hp = 0 }, expect = "act" })
      assert.same({ "proved", { max_hp = { 1, 200 } } }, { outcome.status, outcome.assumed })
    end
    local floor = reversed(u.input("floor", { default = -20 }))
    assert.same({ -100, 99 }, verdict(floor, { expect = "act" }).assumed.floor)
  end)

  it("may have no width where a gate keeps the scorer from it", function()
    local size = u.input("size", { of = "target", values = { none = 0, big = 10 } })
    local guarded = against(
      0.5,
      { targets = {}, filter = size, u.consider(x, u.constant(1), { range = { 0, size } }) }
    )
    assert.equal("size=none", verdict(guarded, { expect = "act" }).words:match("size=%a+"))
  end)
end)

describe("a momentum that fades", function()
  local brain = against(1.25, { momentum = 1, fade = 4 })

  it("goes by the running time, though no input reads that", function()
    assert.equal(2, tune.explain(brain, { current = "act" }).score)
    assert.equal(1.5, tune.explain(brain, { current = "act", running = 2 }).score)
    local line = tune.map(brain, { x = "running", situation = { current = "act" } })
    assert.same({ action = "act", from = 0, to = 3 }, line.stretches[1])
  end)

  it("has the bits that it has in a world", function()
    local odd, agent, world =
      against(0, { momentum = "grit" }, { fade = 2.3 }), { grit = 0.37 }, u.world()
    world:add(agent, odd)
    world:tick(0)
    for _ = 1, 40 do
      world:tick(0.0625)
      local given = { current = "act", running = world:time(), grit = 0.37 }
      assert.equal(world:explain(agent).score, tune.explain(odd, given).score)
    end
  end)

  it("is proved until it has faded too far", function()
    assert.equal(
      "proved",
      status(brain, { given = { current = "act", running = { 0, 3 } }, expect = "act" })
    )
    assert.equal("refuted", status(brain, { given = { current = "act" }, expect = "act" }))
    local short = u.running("age", { range = { 0, 1 } })
    local reader = against(1.25, { momentum = 1, fade = 4, u.consider(short, u.constant(1)) })
    assert.is_true(
      verdict(reader, { given = { current = "act" }, expect = "act" }).counterexample.age > 3
    )
  end)

  it("is fitted, and hides no action that never wins", function()
    local lasts = { given = { current = "act", running = { 0, 3.5 } }, expect = "act" }
    assert.equal("fitted", tune.fit(brain, { lasts }, { free = "act.momentum" }).status)
    assert.equal("act", tune.check(against(2, {}, { momentum = 0.1, fade = 3 })).findings[1].action)
  end)
end)

describe("u.current_target", function()
  local same = u.current_target("same")
  local function hunter(prey, options)
    options = options or {}
    options.targets, options.weight = "foes", 0.5
    return u.brain {
      u.action("chase", options),
      u.action("bite", { targets = prey, u.consider(same) }),
    }
  end

  it("is 1 on the current target for every action that has its list", function()
    local report =
      tune.explain(hunter("foes"), { targets = { chase = { {}, { current = true } } } })
    assert.same({ "bite", 2 }, { report.action, report.target })
    assert.equal("bite", tune.explain(hunter("foes"), { current = "chase" }).action)
    assert.equal("chase", tune.explain(hunter("foes")).action)
    assert.equal("chase", tune.explain(hunter("prey"), { current = "chase" }).action)
    assert.equal("bite", tune.explain(hunter("prey"), { same = true }).action)
  end)

  it("is proved so, and may be either in another list", function()
    local running = { current = "chase" }
    assert.equal("proved", status(hunter("foes"), { given = running, expect = "bite" }))
    assert.equal("refuted", status(hunter("prey"), { given = running, expect = "bite" }))
    assert.equal(
      "current=chase bite.1.same=true",
      verdict(hunter("prey"), { given = running, avoid = "bite" }).words
    )
    assert.equal("proved", status(hunter("prey"), { given = { same = false }, avoid = "bite" }))
  end)

  it("covers the targets beside the current one", function()
    local other = u.consider(same, u.linear { m = -1, b = 1 })
    local brain = u.brain {
      u.action("chase", { targets = "foes", weight = 0.5 }),
      u.action("swap", { targets = "foes", other }),
    }
    assert.equal("refuted", status(brain, { given = { current = "chase" }, avoid = "swap" }))
  end)

  it("covers any running action without momentum, if `current` is left out", function()
    assert.equal("refuted", status(hunter("foes"), { avoid = "bite" }))
    local steady =
      u.brain { momentum = 0.1, u.action("bite", { targets = "foes", u.consider(same) }) }
    local outcome = verdict(steady, { avoid = "bite" })
    assert.same({ "proved", "no action has momentum" }, { outcome.status, outcome.assumptions[2] })
    assert.same({}, tune.check(hunter("foes", { momentum = 0.1 })).findings)
  end)
end)

describe("per_action", function()
  local function brain(per_action)
    return against(
      0.25,
      { targets = {}, weight = 0.75 },
      { select = u.weighted { top = 2, per_action = per_action } }
    )
  end
  local three = { targets = { act = { {}, {}, {} } } }

  it("gives only each action's best target a chance", function()
    local chances = {}
    for i, candidate in ipairs(tune.explain(brain(true), three).candidates) do
      chances[i] = candidate.chance
    end
    assert.same({ 0.75, 0, 0, 0.25 }, chances)
  end)

  it("lets an action take only one place among the top", function()
    assert.equal("proved", status(brain(nil), { given = three, avoid = "rest" }))
    assert.equal("refuted", status(brain(true), { given = three, avoid = "rest" }))
  end)

  it("counts an advert as the brain's action of that name", function()
    local select = u.weighted { top = 2, per_action = true }
    local project =
      { mind = against(0.25, {}, { select = select, adverts = true }), act = u.action("act", {}) }
    assert.equal("refuted", status(project, { avoid = "rest" }))
    assert.equal(0, tune.explain(project).candidates[2].chance)
  end)
end)

describe("points with a jump", function()
  local function jumping(at)
    return u.consider(x, u.points { { 0, 0.1 }, { at, 0.2 }, { at, 0.8 }, { 1, 0.9 } })
  end
  local brain = against(0.5, { jumping(0.5) })

  it("are proved on each side, with the later point at the jump", function()
    assert.equal("proved", status(brain, { given = { x = { 0.5, 1 } }, expect = "act" }))
    assert.equal("proved", status(brain, { given = { x = { 0, 0.4999999 } }, expect = "rest" }))
    assert.equal("x=0.5", verdict(brain, { given = { x = { 0, 0.5 } }, expect = "rest" }).words)
  end)

  it("are cut exactly at the jump", function()
    local twins = u.brain {
      u.action(
        "a",
        { u.consider(x, u.points { { 0, 0.3 }, { 0.37, 0.3 }, { 0.37, 1 }, { 1, 1 } }) }
      ),
      u.action("b", { jumping(0.37) }),
    }
    local outcome = verdict(twins, { expect = "a" })
    assert.equal("proved", outcome.status)
    assert.is_true(outcome.work < 2000)
  end)

  it("move as one in a fit", function()
    local sooner = { given = { x = { 0.4, 1 } }, expect = "act" }
    local result = tune.fit(brain, { sooner }, { free = "act.x.x*" })
    assert.same({ ["act.x.x2"] = 0.4, ["act.x.x3"] = 0.4 }, result.params)
    assert.equal(2, #result.changes)
  end)

  it("are plotted upright, and are no finding", function()
    local before
    for _, point in ipairs(tune.plot(brain).curves[1].points) do
      before = point[1] < 0.5 and point or before
    end
    assert.is_true(before[1] > 0.49999 and before[2] < 0.21)
    assert.same({}, tune.check(brain).findings)
  end)
end)
