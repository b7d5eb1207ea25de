local expect = require "support.expect"
local u = require "utility"

local function brain_of(input, targets)
  return u.brain { u.action("a", { targets = targets, u.consider(input) }) }
end

-- The x of an input, which one decision, a batch and a report must agree on.
local function x_of(input, agent, options, targets)
  local brain = brain_of(input, targets)
  local x = select(3, brain:decide(agent, options)) or 0
  assert.equal(x, brain:decide_all({ agent, agent }, options).score[2])
  assert.equal(x, brain:explain(agent, options).candidates[1].score)
  return x
end

local function expect_refusal(input, agent, ...)
  local brain = brain_of(input)
  expect.raises(function()
    brain:decide(agent)
  end, ...)
  expect.raises(function()
    brain:decide_all { agent }
  end, ...)
end

local function new_userdata(fields)
  local object = io.tmpfile()
  object:close()
  debug.setmetatable(object, { __index = fields })
  return object
end

describe("an input's range", function()
  local health = u.input("hp", { range = { 20, 100 } })

  it("maps onto 0..1, and clamps even infinities", function()
    for raw, x in pairs { [40] = 0.25, [-5] = 0, [1e300] = 1, [math.huge] = 1, [-math.huge] = 0 } do
      assert.equal(x, x_of(health, { hp = raw }))
    end
  end)

  it("gives exactly 0 and 1 at its ends", function()
    local ranges = { { 0.1, 0.7 }, { 0, 49 }, { 1e9, 1e9 + 3 }, { 3, -1e-3 }, { 0, 1e-300 } }
    for _, range in ipairs(ranges) do
      local input = u.input("hp", { range = range })
      assert.same({ 0, 1 }, { x_of(input, { hp = range[1] }), x_of(input, { hp = range[2] }) })
    end
  end)

  it("keeps its precision far from 0", function()
    assert.equal(0.25, x_of(u.input("t", { range = { 1e12, 1e12 + 4 } }), { t = 1e12 + 1 }))
  end)

  it("lets each whole number of 0..100 reach its own step, and not the next", function()
    local percent = u.input("hp", { range = { 0, 100 } })
    for n = 0, 100 do
      local brain = u.brain { u.action("a", { u.consider(percent, u.step { c = n / 100 }) }) }
      assert.equal("a", (brain:decide { hp = n }))
      assert.same({ "a", n == 0 and "a" }, brain:decide_all({ { hp = n }, { hp = n - 1 } }).action)
    end
  end)

  it("is reversed when lo is above hi", function()
    assert.equal(0.75, x_of(u.input("hp", { range = { 100, 0 } }), { hp = 25 }))
  end)

  it("may end at fields of the agent, also for an input of the target or the context", function()
    local range, agent = { "stats.least", "most" }, { hp = 3, most = 10, stats = { least = 2 } }
    assert.equal(0.125, x_of(u.input("hp", { range = range }), agent))
    local of_target = u.input("hp", { of = "target", range = range })
    assert.equal(0.25, x_of(of_target, agent, nil, { { hp = 4 } }))
    local of_context = u.input("hp", { of = "context", range = range })
    assert.equal(0.5, x_of(of_context, agent, { context = { hp = 6 } }))
  end)

  it("raises when an agent's ends are equal or missing", function()
    local input = u.input("hp", { range = { 0, "most" } })
    expect_refusal(input, { hp = 1, most = 0 }, '"hp"', "range")
    expect_refusal(input, { hp = 1 }, '"hp"', '"most"')
  end)

  it("gives way to a consideration's", function()
    local brain = u.brain {
      u.action("own", { u.consider(health, nil, { range = { 0, 80 } }) }),
      u.action("shared", { u.consider(health) }),
    }
    local top = brain:top { hp = 40 }
    assert.same({ 0.5, 0.25 }, { top[1].score, top[2].score })
  end)
end)

describe("a field", function()
  it("is a key, a path, or a table indexed by the entity", function()
    assert.equal(0.5, x_of(u.input("health", { field = "hp" }), { hp = 0.5 }))
    assert.equal(0.5, x_of(u.input("stats.hp"), { stats = { hp = 0.5 } }))
    assert.equal(0.5, x_of(u.input("health", { field = { [7] = 0.5 } }), 7))
  end)

  it("honours __index on tables and userdata", function()
    local input = u.input("hp")
    assert.equal(0.5, x_of(input, setmetatable({}, { __index = { hp = 0.5 } })))
    assert.equal(0.5, x_of(input, new_userdata { hp = 0.5 }))
    assert.equal(0.5, x_of(u.input("hp", { field = new_userdata { 0.5 } }), 1))
  end)

  it("may have any name", function()
    local keys = { "end", "a b", 'q"]] error() --', "new\nline", "\\", "%s", "é\255", "1" }
    for _, key in ipairs(keys) do
      assert.equal(0.5, x_of(u.input(key), { [key] = 0.5 }))
      assert.equal(0.5, x_of(u.input(key, { of = "target" }), {}, nil, { { [key] = 0.5 } }))
    end
  end)

  it("is read afresh by each call", function()
    local column = { 0.25 }
    local brain = brain_of(u.input("hp", { field = column }))
    assert.equal(0.25, select(3, brain:decide(1)))
    column[1] = 0.5
    assert.equal(0.5, select(3, brain:decide(1)))
  end)

  it("raises when its path runs into a number", function()
    expect_refusal(u.input("weapon.ammo", { default = 1 }), { weapon = 5 }, '"weapon" is 5')
  end)

  it("counts as nil when its path breaks off, at nil or false", function()
    for _, of in ipairs { "agent", "target", "context" } do
      local ammo = u.input("weapon.ammo", { of = of, default = 0.5 })
      assert.equal(0.5, x_of(ammo, {}, { context = {} }, { {} }))
      local options = { context = { weapon = false } }
      assert.equal(0.5, x_of(ammo, { weapon = false }, options, { { weapon = false } }))
    end
    expect_refusal(u.input("weapon.ammo"), {}, '"weapon.ammo"', "nil")
  end)

  it("is never written", function()
    local sealed = setmetatable({}, { __index = { hp = 0.5 }, __newindex = error })
    assert.equal(0.5, x_of(u.input("hp"), sealed, { context = sealed }, { {} }))
    assert.is_nil(next(sealed))
  end)
end)

describe("a callback", function()
  local agent, target, context = {}, {}, {}
  local arguments = {
    { "agent", agent, context },
    { "target", target, context },
    { "pair", agent, target, context },
    { "context", context },
  }
  for _, wanted in ipairs(arguments) do
    it("of the " .. wanted[1] .. " gets what it depends on, then the context", function()
      local function get(...)
        assert.equal(#wanted - 1, select("#", ...))
        for i = 2, #wanted do
          assert.equal(wanted[i], (select(i - 1, ...)))
        end
        return 0.5, "ignored"
      end
      local input = u.input("x", { of = wanted[1], get = get })
      assert.equal(0.5, x_of(input, agent, { context = context }, { target }))
    end)
  end

  it("gets any value as the context, false included", function()
    local input = u.input("x", { of = "context", get = type, values = { boolean = 0.5 } })
    assert.equal(0.5, x_of(input, {}, { context = false }))
  end)
end)

for _, way in ipairs { "field", "callback" } do
  local function input(options)
    options.get = way == "callback" and function(agent)
      return agent.v
    end or nil
    return u.input("v", options)
  end

  describe("the value of a " .. way, function()
    it("is 1 or 0 for a boolean, whatever the default", function()
      assert.equal(0.25, x_of(input { range = { 0, 4 } }, { v = true }))
      assert.equal(0, x_of(input { default = 1 }, { v = false }))
    end)

    it("is looked up in values, and then normalised", function()
      local key = {}
      local food = input { values = { toast = 4, [key] = 2, [false] = 1 }, range = { 0, 8 } }
      assert.equal(0.5, x_of(food, { v = "toast" }))
      assert.equal(0.25, x_of(food, { v = key }))
      assert.equal(0.125, x_of(food, { v = false }))
    end)

    it("is the default for nil, and for a key that values lacks", function()
      assert.equal(0.25, x_of(input { default = 1, range = { 0, 4 } }, {}))
      local food = input { values = { toast = 1 }, default = 0.5 }
      assert.same({ 0.5, 0.5 }, { x_of(food, { v = "gravel" }), x_of(food, {}) })
    end)

    it("raises when it is nil, NaN or of the wrong type", function()
      expect_refusal(input {}, {}, 'input "v"', "nil")
      expect_refusal(input {}, { v = "0.5" }, 'input "v"', '"0.5"')
      expect_refusal(input {}, { v = {} }, 'input "v"', "table")
      expect_refusal(input { default = 1 }, { v = 0 / 0 }, 'input "v"')
      expect_refusal(input { default = 1 }, { v = "high" }, 'input "v"', '"high"')
      expect_refusal(input { values = { toast = 1 } }, { v = "tost" }, 'input "v"', '"tost"')
    end)

    it("raises from the first, a middle or the last action, and never wins", function()
      for place = 1, 3 do
        local actions = {}
        for i = 1, 3 do
          local term = i == place and u.consider(input {}) or u.consider(u.input("low"))
          actions[i] = u.action("a" .. i, { term })
        end
        local brain = u.brain(actions)
        for _, bad in ipairs { { low = 0.1 }, { low = 0.1, v = 0 / 0 }, { low = 0.1, v = "x" } } do
          expect.raises(function()
            brain:decide(bad)
          end, 'input "v"')
          expect.raises(function()
            brain:decide_all { { low = 0.1, v = 1 }, bad }
          end, 'input "v"')
        end
        assert.equal("a" .. place, (brain:decide { low = 0.1, v = 1 }))
      end
    end)

    it("raises nothing behind a gate that has failed", function()
      local brain = u.brain {
        u.action("shoot", { when = u.input("armed"), u.consider(input {}) }),
        u.action("idle", { fallback = true }),
      }
      assert.equal("idle", (brain:decide { armed = false }))
      local agents = { { armed = false, v = "none" }, { armed = true, v = 1 } }
      assert.same({ "idle", "shoot" }, brain:decide_all(agents).action)
    end)
  end)
end

describe("a built-in input", function()
  local distance = u.distance("distance", { range = { 0, 52 } })

  it("measures distance by x and y unless told", function()
    assert.equal(0.25, x_of(distance, { x = 1, y = 1, z = 9 }, nil, { { x = 6, y = 13, z = 0 } }))
  end)

  it("measures distance by the brain's position", function()
    local brain = u.brain {
      position = { { 0, 3 }, { 0, 4 }, { 0, 12 } },
      u.action("a", { targets = { 2 }, u.consider(distance) }),
    }
    assert.same({ "a", 2, 0.25 }, { brain:decide(1) })
  end)

  it("measures short distances far from the origin", function()
    assert.equal(0.25, x_of(distance, { x = 1e9, y = 1e9 }, nil, { { x = 1e9 + 5, y = 1e9 + 12 } }))
  end)

  it("names a missing coordinate", function()
    expect.raises(function()
      brain_of(distance, { { x = 0 } }):decide { x = 0, y = 0 }
    end, '"y"')
  end)

  it("takes an action never to have run, outside a world", function()
    assert.equal(1, x_of(u.since("rested", { action = "a", range = { 0, 10 } }), {}))
    assert.equal(0.5, x_of(u.running("busy", { range = { -10, 10 } }), {}))
  end)
end)
