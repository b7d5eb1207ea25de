local expect = require "support.expect"
local u = require "utility"

local half = u.consider(u.input("x"))
local agent = { x = 0.5 }

local function list(count, make)
  local items = {}
  for i = 1, count do
    items[i] = type(make) == "function" and make(i) or make
  end
  return items
end

local function nest(depth)
  local term = half
  for i = 2, depth do
    term = i % 2 == 0 and u.min { term, half } or u.consider(term)
  end
  return term
end

-- One agent and a batch take different paths through the core.
local function expect_decision(brain, subject, action, score)
  local results = brain:decide_all(list(20, subject))
  assert.same({ results.action[20], nil, results.score[20] }, { brain:decide(subject) })
  assert.equal(action, results.action[20])
  expect.near(score, results.score[20])
end

describe("a large brain", function()
  it("may have a thousand axes in one action", function()
    local terms = list(1000, function(i)
      return u.consider(u.input("x"), u.linear { m = i % 2 == 0 and 2 or 0.5 })
    end)
    expect_decision(u.brain { u.action("a", terms) }, agent, "a", 0.5)
  end)

  for _, of in ipairs { "agent", "target", "context" } do
    it("may read 600 fields and 300 callbacks of the " .. of, function()
      local thing = {}
      local terms = list(900, function(i)
        thing["f" .. i] = i / 900
        return u.consider(u.input("f" .. i, {
          of = of,
          get = i % 3 == 0 and function(owner)
            return owner["f" .. i]
          end or nil,
        }))
      end)
      terms.aggregate, terms.targets, terms.include_self = "mean", { thing }, true
      local brain, subject = u.brain { u.action("a", terms) }, of == "agent" and thing or {}
      local results = brain:decide_all(list(20, subject), { context = thing })
      expect.near(901 / 1800, results.score[20])
      assert.equal(results.score[20], select(3, brain:decide(subject, { context = thing })))
    end)
  end

  it("may read 300 paths and 300 tables indexed by the entity", function()
    local subject = { stats = {} }
    local terms = list(600, function(i)
      subject.stats["f" .. i] = i / 600
      local field = i % 2 == 0 and "stats.f" .. i or { [subject] = i / 600 }
      return u.consider(u.input("f" .. i, { field = field }))
    end)
    terms.aggregate = "mean"
    expect_decision(u.brain { u.action("a", terms) }, subject, "a", 601 / 1200)
  end)

  it("may read a path of 500 keys", function()
    local loop = { x = 0.5 }
    loop.next = loop
    local input = u.input("x", { field = ("next."):rep(499) .. "x" })
    expect_decision(u.brain { u.action("a", { u.consider(input) }) }, loop, "a", 0.5)
  end)

  it("may nest terms 200 deep", function()
    local brain = u.brain { u.action("a", { nest(200) }) }
    expect_decision(brain, agent, "a", 0.5)
    assert.matches("more rows", tostring(brain:explain(agent)))
  end)

  it("may have 65,535 actions #slow", function()
    local actions = list(65535, function(i)
      return u.action("a" .. i, { weight = i == 40000 and 2 or 1, half })
    end)
    expect_decision(u.brain(actions), agent, "a40000", 1)
    actions[65536] = u.action("more")
    expect.raises(function()
      u.brain(actions)
    end, "65536 actions exceed the limit of 65535")
  end)

  it("may have 100,000 terms in an action #slow", function()
    expect_decision(u.brain { u.action("a", list(100000, half)) }, agent, "a", 0.5)
  end)

  it("may have 1,024 goals", function()
    local goals = list(1024, function(i)
      return u.goal("g" .. i, { field = "x", weight = 1 / 256 })
    end)
    local brain = u.brain { goals = goals, u.action("a", { effects = { g1000 = -1 } }) }
    expect_decision(brain, agent, "a", 2 / (4 - 1 / 1024))
  end)

  it("may have a curve of 65,536 points #slow", function()
    local curve = u.points(list(65536, function(i)
      return { i / 65536, i % 2 }
    end))
    assert.same({ 1, 0 }, { curve(40001 / 65536), curve(40002 / 65536) })
  end)

  it("chooses alike on either side of each limit of the paths for one agent", function()
    local function own_curve(i)
      return u.consider(u.input("x"), i % 2 == 0 and u.linear { b = i / 4096 } or u.step { c = 0 })
    end
    for _, size in ipairs { 255, 256, 257, 1030 } do
      local actions = list(size, function(i)
        return u.action("a" .. i, { weight = i == size and 2 or 1, half })
      end)
      expect_decision(u.brain(actions), agent, "a" .. size, 1)
      local groups = list(size, function(i)
        return u.group("g" .. i, { when = u.input("x"), actions[i] })
      end)
      expect_decision(u.brain(groups), agent, "a" .. size, 1)
    end
    for _, size in ipairs { 200, 250 } do
      local actions = list(size, function(i)
        local terms = list(4, function(term)
          return own_curve(4 * i + term)
        end)
        terms.aggregate = "min"
        return u.action("a" .. i, terms)
      end)
      expect_decision(u.brain(actions), agent, "a" .. size, 0.5 + (4 * size + 2) / 4096)
    end
  end)

  it("may read 70 fields of a target for one agent, or have 5,000 terms of its own list", function()
    local thing = {}
    local terms = list(70, function(i)
      thing["f" .. i] = i / 70
      return u.consider(u.input("f" .. i, { of = "target" }))
    end)
    terms.aggregate, terms.targets = "mean", { thing }
    expect.near(71 / 140, select(3, u.brain({ u.action("a", terms) }):decide {}))

    terms = list(5000, u.consider(u.input("x", { of = "target" })))
    terms.aggregate, terms.targets = "min", u.field "seen"
    local seen = list(40, function(i)
      return { x = i == 33 and 0.5 or 0.25 }
    end)
    local results = u.brain({ u.action("a", terms) }):decide_all(list(2, { seen = seen }))
    assert.equal(seen[33], results.target[2])
    assert.equal(0.5, results.score[2])
  end)
end)

describe("past a limit", function()
  it("deeper nesting is refused", function()
    expect.raises(function()
      nest(201)
    end, "201 levels of nesting exceed the limit of 200")
  end)

  it("a term shared until it would explode is refused before it is expanded", function()
    local term, doublings = half, 0
    expect.raises(function()
      while true do
        term, doublings = u.min { term, term }, doublings + 1
      end
    end, "limit of 100000", "shared")
    assert.equal(15, doublings)
  end)

  it("a brain of too many terms is refused", function()
    local large = u.min(list(99, u.min(list(999, half))))
    expect.raises(function()
      u.brain(list(11, function(i)
        return u.action("a" .. i, { large })
      end))
    end, "limit of 1000000")
  end)

  it("more goals are refused", function()
    expect.raises(function()
      u.brain { goals = list(1025, u.goal("g")), u.action("a") }
    end, "1025 goals exceed the limit of 1024")
  end)
end)
