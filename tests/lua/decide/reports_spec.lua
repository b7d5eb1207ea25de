local expect = require "support.expect"
local u = require "utility"

local health = u.input("health", { range = { 0, 100 } })
local worth = u.consider(u.input("worth", { of = "target" }))

local function never()
  return false
end

local function summary(candidates)
  local lines = {}
  for i, candidate in ipairs(candidates) do
    local target = candidate.target and " " .. candidate.target.name or ""
    lines[i] = candidate.action .. target .. (candidate.status and ": " .. candidate.status or "")
  end
  return lines
end

local gold, tin = { name = "gold", worth = 0.75 }, { name = "tin", worth = 0.25 }

describe("brain:top", function()
  local brain = u.brain {
    momentum = 1,
    u.action("wait", { weight = 0.25 }),
    u.action("take", { targets = { tin, gold, { worth = 0 } }, worth }),
    u.action("sulk", { rank = -1, weight = 9 }),
    u.action("idle", { fallback = true }),
  }

  it("lists those that compete, best first, with ties as declared", function()
    assert.same({
      { action = "take", target = gold, score = 0.75 },
      { action = "wait", score = 0.25 },
      { action = "take", target = tin, score = 0.25 },
    }, brain:top {})
  end)

  it("keeps to the n best", function()
    assert.same({ "take gold", "wait" }, summary(brain:top({}, 2)))
    assert.same({ 0, 3 }, { #brain:top({}, 0), #brain:top({}, 99) })
  end)

  it("counts momentum", function()
    local top = brain:top({}, 1, { current = "take", target = tin })
    assert.same({ { action = "take", target = tin, score = 1.25 } }, top)
  end)

  it("is empty when all are vetoed", function()
    local vetoed = u.brain { u.action("x", { weight = 0 }), u.action("idle", { fallback = true }) }
    assert.same({}, vetoed:top {})
  end)
end)

describe("a report", function()
  it("has the chosen candidate first, and the rest by score", function()
    local report = u.brain({
      u.action("cut", { weight = 0.125, cutoff = 0.5 }),
      u.action("take", { targets = { tin, gold }, worth }),
      u.action("sulk", { rank = -1, weight = 9 }),
    }):explain {}
    assert.same({ "take", gold, 0.75 }, { report.action, report.target, report.score })
    local wanted = { "take gold: chosen", "sulk: outranked", "take tin: lost", "cut: vetoed" }
    assert.same(wanted, summary(report.candidates))
  end)

  it("says which gate stopped a candidate", function()
    local near, far = { name = "near", x = 1, y = 0 }, { name = "far", x = 9, y = 0 }
    local report = u.brain({
      u.action("shut", { when = never, targets = { near, far } }),
      u.action("picky", { targets = { near }, filter = never }),
      u.action("lonely", { targets = {} }),
      u.action("reach", { targets = { near, far }, within = 5 }),
      u.action("closest", { targets = { near, far }, nearest = 1 }),
      u.action("idle", { fallback = true }),
    }):explain { x = 0, y = 0 }
    assert.same({
      "reach near: chosen",
      "closest near: lost",
      "shut: when",
      "picky near: filter",
      "lonely: no targets",
      "reach far: filter",
      "closest far: filter",
      "idle: fallback",
    }, summary(report.candidates))
    for _, candidate in ipairs(report.candidates) do
      assert.is_number(candidate.score)
      assert.is_table(candidate.terms)
    end
  end)

  it("shows a fallback as chosen when it is, and no decision when there is none", function()
    local vetoed = u.action("x", { weight = 0 })
    local report = u.brain({ vetoed, u.action("idle", { fallback = true }) }):explain {}
    assert.same({ "idle: chosen", "x: vetoed" }, summary(report.candidates))
    report = u.brain({ vetoed }):explain {}
    assert.is_nil(report.action)
    assert.matches("decision: nothing", tostring(report))
  end)

  it("gives each term's name, raw value, x and score, as declared", function()
    local brain = u.brain {
      u.action("take", {
        targets = { gold },
        worth,
        u.min { u.consider(health, u.linear { m = 2 }, { name = "vigour" }) },
      }),
    }
    local terms = brain:explain({ health = 25 }).candidates[1].terms
    assert.same({ name = "worth", raw = 0.75, x = 0.75, score = 0.75 }, terms[1])
    assert.same({ "min", 0.5 }, { terms[2].name, terms[2].score })
    assert.same({ { name = "vigour", raw = 25, x = 0.25, score = 0.5 } }, terms[2].terms)
  end)

  it("fetches what a veto, a weight or a rank lets a decision skip", function()
    local late = u.consider(u.input("late", { get = rawequal, range = { -1, 1 } }))
    local report = u.brain({
      u.action("best", { rank = 1 }),
      u.action("dead", { u.consider(health), late, targets = { tin, gold }, worth }),
    }):explain { health = 0 }
    local terms = expect.candidate(report, "dead", gold).terms
    assert.same({ 0, 0.5, 0.75 }, { terms[1].score, terms[2].score, terms[3].score })
  end)

  it("fetches nothing behind a gate", function()
    local calls = 0
    local counted = u.consider(u.input("counted", {
      of = "pair",
      get = function()
        calls = calls + 1
      end,
    }))
    u.brain({
      u.action("shut", { when = never, targets = { tin }, counted }),
      u.action("picky", { filter = never, targets = { tin }, counted }),
    }):explain {}
    assert.equal(0, calls)
  end)

  describe("of a callback that fails", function()
    local broken = u.consider(u.input("broken", {
      get = function()
        error("no weapon")
      end,
    }))

    local function expect_shown(definition)
      local report = u.brain(definition):explain { health = 0 }
      local terms = expect.candidate(report, "x").terms
      assert.matches("no weapon", terms[#terms].error)
      assert.matches("no weapon", tostring(report))
      assert.equal(u.brain(definition):decide { health = 0 }, report.action)
    end

    it("shows the error if a decision would have skipped it", function()
      expect_shown { u.action("x", { u.consider(health), broken }), u.action("y") }
      expect_shown { u.action("x", { broken }), u.action("y", { rank = 1 }) }
      expect_shown { u.action("x", { broken }), u.action("y", { weight = 2 }) }
    end)

    it("raises if a decision would", function()
      expect.raises(function()
        u.brain({ u.action("x", { broken }) }):explain {}
      end, '"broken"', "no weapon")
    end)
  end)

  it("is plain data that later calls leave alone", function()
    local brain = u.brain { u.action("rest", { u.consider(health) }) }
    local report = brain:explain { health = 50 }
    brain:explain { health = 100 }
    assert.equal(50, rawget(report, "candidates")[1].terms[1].raw)
  end)

  it("notes the failure of a list that the decision did not need", function()
    for _, targets in ipairs { "foes", u.field "foes" } do
      local brain =
        u.brain { u.action("flee", { rank = 1 }), u.action("hit", { targets = targets }) }
      local report = brain:explain({ foes = 7 }, { context = { foes = 7 } })
      assert.equal("flee", report.action)
      assert.matches("must be a list, got 7", expect.candidate(report, "hit").error)
    end
  end)
end)

describe("a printed report", function()
  it("is a table of candidates and their terms", function()
    local brain = u.brain {
      u.action("take", { weight = 2, targets = { tin, gold }, worth }),
      u.action("rest", { u.min { u.consider(health) } }),
    }
    local wanted = [[
decision: take -> gold (score 1.500)
candidate      raw      x  score
take -> gold               1.500  chosen, weight 2
  worth       0.75  0.750  0.750
take -> tin                0.500  lost, weight 2
  worth       0.25  0.250  0.250
rest                       0.000  vetoed
  min               0.000  0.000
    health       0  0.000  0.000]]
    assert.equal(wanted, tostring(brain:explain { health = 0 }))
  end)

  it("calls a nameless target by its place, never by its address", function()
    local brain =
      u.brain { u.action("take", { targets = { { worth = 0 }, { worth = 1 } }, worth }) }
    assert.matches("decision: take -> #2", tostring(brain:explain {}), 1, true)
  end)

  it("stays short for a thousand targets", function()
    local targets = {}
    for i = 1, 1000 do
      targets[i] = i
    end
    local report = u.brain({ u.action("go", { targets = targets }) }):explain {}
    assert.equal(1000, #report.candidates)
    assert.matches("and 960 more candidates$", tostring(report))
  end)

  it("shows the best of hundreds of targets, and every action beside them", function()
    local targets = {}
    for i = 1, 500 do
      targets[i] = { id = i, worth = 0.5 + i / 1000 }
    end
    local take, idle = u.action("take", { targets = targets, worth }), { weight = 0.1 }
    local printed = tostring(u.brain({ take, u.action("idle", idle) }):explain {})
    assert.matches("\ntake %-> 500 .*\ntake %-> 462 .*\nidle .*and 461 more candidates$", printed)
    assert.not_matches("take -> 461", printed, 1, true)
  end)
end)
