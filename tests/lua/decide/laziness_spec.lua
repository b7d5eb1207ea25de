local u = require "utility"

local log

before_each(function()
  log = {}
end)

-- A callback that notes its name and the ids of its arguments, and returns `result`.
local function noting(name, result)
  return function(...)
    local entry = name
    for _, argument in ipairs { ... } do
      entry = entry .. " " .. argument.id
    end
    log[#log + 1] = entry
    return result
  end
end

local function asked(name, result, options)
  options = options or {}
  options.get = noting(name, result)
  return u.input(name, options)
end

local function term(name, result, options)
  return u.consider(asked(name, result, options))
end

local function entities(prefix, count)
  local list = {}
  for i = 1, count do
    list[i] = { id = prefix .. i, x = i, y = 0, zero = 0 }
  end
  return list
end

-- Each rule must hold for one agent and in a batch.
local function expect_calls(definition, wanted)
  local brain, agent = u.brain(definition), entities("a", 1)[1]
  brain:decide(agent)
  assert.same(wanted, log)
  log = {}
  brain:decide_all { agent }
  assert.same(wanted, log)
  log = {}
end

local function count_by_name()
  local counts, seen = {}, {}
  for _, entry in ipairs(log) do
    assert.is_nil(seen[entry], entry .. " was asked twice")
    local name = entry:match("%S+")
    seen[entry], counts[name] = true, (counts[name] or 0) + 1
  end
  return counts
end

describe("a callback is not asked", function()
  it("when the terms that are known rule out a win, and only then", function()
    local function rivals(known)
      return {
        aggregate = "product",
        u.action("first", { term("high", 0.5) }),
        u.action("second", { term("known", known), term("dear", 1) }),
      }
    end
    expect_calls(rivals(0.49), { "high a1", "known a1" })
    expect_calls(rivals(0.5), { "high a1", "known a1", "dear a1" })
  end)

  it("when a later term of its action is already known to veto", function()
    local zero = term("zero", 0)
    expect_calls({
      u.action("first", { zero }),
      u.action("second", { term("dear", 1), zero }),
    }, { "zero a1" })
  end)

  it("after when has failed, however cheap it is", function()
    local gate = asked("gate", false, { cost = 9 })
    expect_calls({ u.action("x", { term("t", 1, { cost = 0 }), when = gate }) }, { "gate a1" })
  end)

  it("after an earlier gate has failed", function()
    local gates = { noting("first", false), noting("second", true) }
    expect_calls({ u.action("x", { when = gates }) }, { "first a1" })
  end)

  it("about a target that filter has refused", function()
    local function second(_, target)
      return target.id == "t2"
    end
    local pair, own = term("pair", 1, { of = "pair" }), term("own", 1, { of = "target" })
    local action = u.action("x", { targets = entities("t", 3), filter = second, own, pair })
    expect_calls({ action }, { "own t2", "pair a1 t2" })
  end)

  it("about a target beyond within or nearest", function()
    local pair, targets = term("pair", 0.5, { of = "pair" }), entities("t", 400)
    expect_calls({ u.action("x", { targets = targets, within = 0.5, pair }) }, { "pair a1 t1" })
    expect_calls({ u.action("x", { targets = targets, nearest = 1, pair }) }, { "pair a1 t1" })
  end)

  it("once a higher rank has won", function()
    expect_calls({
      u.action("low", { weight = 9, when = noting("when", true), term("low", 1) }),
      u.action("listed", { targets = noting("targets", {}) }),
      u.action("high", { rank = 1, term("high", 0.1) }),
      u.action("idle", { fallback = true, when = noting("idle", true) }),
    }, { "high a1" })
  end)

  it("after a field has vetoed, wherever the field is declared", function()
    local zero = u.consider(u.input("zero"))
    expect_calls({ u.action("x", { term("t", 1, { cost = 0 }), zero }) }, {})
    expect_calls({ u.action("x", { u.max { term("t", 1) }, u.min { u.product { zero } } }) }, {})
    expect_calls({ u.action("x", { term("t", 1), u.max { zero, zero } }) }, {})
  end)

  it("after a field of the target or the distance has vetoed", function()
    local pair, targets = term("pair", 1, { of = "pair", cost = 0 }), entities("t", 1)
    local zero = u.consider(u.input("zero", { of = "target" }))
    local distance = u.consider(u.distance("distance", { range = { 0, 1 } }))
    expect_calls({ u.action("x", { targets = targets, pair, zero }) }, {})
    expect_calls({ u.action("x", { targets = targets, pair, distance }) }, {})
  end)

  it("after a cheaper callback has vetoed", function()
    local dear, cheap = term("dear", 1, { cost = 5 }), term("cheap", 0, { cost = 2 })
    expect_calls({ u.action("x", { dear, term("usual", 1), cheap }) }, { "usual a1", "cheap a1" })
    expect_calls({ u.action("x", { u.min { dear }, u.product { cheap } }) }, { "cheap a1" })
  end)

  it("after a cheaper callback of the pair has vetoed, if it is of the target", function()
    local dear = term("dear", 1, { of = "target", cost = 5 })
    local cheap = term("cheap", 0, { of = "pair" })
    expect_calls({ u.action("x", { targets = entities("t", 1), dear, cheap }) }, { "cheap a1 t1" })
  end)

  it("after an earlier callback of equal cost has vetoed", function()
    local action = u.action("x", { term("one", 1), term("two", 0), term("three", 1) })
    expect_calls({ action }, { "one a1", "two a1" })
    local context = term("context", 1, { of = "context" })
    expect_calls({ u.action("x", { term("own", 0), context }) }, { "own a1" })
  end)

  it("for targets when the agent's own inputs have vetoed, however dear", function()
    local targets, pair = noting("targets", entities("t", 1)), term("pair", 1, { of = "pair" })
    local action = u.action("x", { targets = targets, pair, term("own", 0, { cost = 9 }) })
    expect_calls({ action }, { "own a1" })
  end)

  it("for an action whose weight cannot beat the best so far", function()
    expect_calls({
      u.action("light", { term("light", 1) }),
      u.action("heavy", { weight = 4, term("heavy", 0.5) }),
    }, { "heavy a1" })
  end)
end)

describe("a callback is still asked", function()
  it("after a zero that does not veto", function()
    local zero = u.consider(u.input("zero"))
    expect_calls({ u.action("x", { aggregate = "mean", zero, term("t", 1) }) }, { "t a1" })
    local inverted = u.consider(u.min { zero }, u.linear {}:invert())
    expect_calls({ u.action("x", { inverted, term("t", 1) }) }, { "t a1" })
  end)

  it("by the next call", function()
    local brain, agent = u.brain { u.action("x", { term("t", 1) }) }, { id = "a" }
    brain:decide(agent)
    brain:decide(agent)
    assert.same({ "t a", "t a" }, log)
  end)
end)

describe("one call fetches an input once for each thing that it depends on:", function()
  -- Scores stay below every weight, so that nothing is pruned.
  local function brain_over(first_targets, second_targets)
    local inputs = {}
    for _, of in ipairs { "context", "agent", "target", "pair" } do
      inputs[#inputs + 1] = asked(of, 0.25, { of = of })
    end
    local function action(name, targets)
      local definition = { targets = targets, when = inputs[2], filter = inputs[4] }
      for i, input in ipairs(inputs) do
        definition[i] = u.max { u.consider(input), u.consider(input, nil, { range = { 0, 2 } }) }
      end
      return u.action(name, definition)
    end
    return u.brain { action("x", first_targets), action("y", second_targets) }
  end

  it("across gates, terms, ranges and actions", function()
    local targets = entities("t", 3)
    brain_over(targets, targets):decide { id = "a" }
    assert.same({ context = 1, agent = 1, target = 3, pair = 3 }, count_by_name())
  end)

  it("across many blocks of agents", function()
    local targets = entities("t", 7)
    brain_over(targets, targets):decide_all(entities("a", 700))
    assert.same({ context = 1, agent = 700, target = 7, pair = 4900 }, count_by_name())
  end)

  it("across many blocks of targets", function()
    local targets = entities("t", 700)
    brain_over(targets, targets):decide_all(entities("a", 3))
    assert.same({ context = 1, agent = 3, target = 700, pair = 2100 }, count_by_name())
  end)

  it("across lists that overlap or repeat a target", function()
    local t = entities("t", 3)
    local function listed()
      return { t[3], t[2], t[3] }
    end
    brain_over({ t[1], t[2] }, listed):decide_all(entities("a", 300))
    assert.same({ context = 1, agent = 300, target = 3, pair = 900 }, count_by_name())
  end)

  it("in a report", function()
    local targets = entities("t", 3)
    brain_over(targets, targets):explain { id = "a" }
    assert.same({ context = 1, agent = 1, target = 3, pair = 3 }, count_by_name())
  end)

  it("also for a function of targets or a gate that actions share", function()
    local definition = { targets = noting("targets", entities("t", 2)), term("t", 0.5) }
    definition.when, definition.filter = noting("when", true), noting("filter", true)
    u.brain({ u.action("x", definition), u.action("y", definition) }):decide_all(entities("a", 3))
    assert.same({ targets = 3, when = 3, filter = 6, t = 3 }, count_by_name())
  end)

  it("also for a field behind __index", function()
    local function watched(id)
      return setmetatable({ id = id }, {
        __index = function(self, key)
          return noting(key, 0.5)(self)
        end,
      })
    end
    local own, theirs = u.consider(u.input("own")), u.consider(u.input("theirs", { of = "target" }))
    local definition = { targets = { watched("t1"), watched("t2") }, own, theirs, own, theirs }
    local brain = u.brain { u.action("x", definition), u.action("y", definition) }
    brain:decide_all { watched("a1"), watched("a2"), watched("a3") }
    assert.same({ own = 3, theirs = 2 }, count_by_name())
  end)
end)
