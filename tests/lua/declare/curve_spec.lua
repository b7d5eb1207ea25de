local expect = require "support.expect"
local formulas = require "support.formulas"
local new_random = require "support.random"
local rounds = require "support.rounds"
local u = require "utility"

-- The parameters that each formula takes.
local FORMULAS = {
  { "linear", "mcb" },
  { "quadratic", "mkcb" },
  { "logistic", "mkcb" },
  { "logit", "mkcb" },
  { "gaussian", "mkcb" },
  { "exponential", "mkcb" },
  { "reciprocal", "mcb" },
  { "sine", "mkcb" },
  { "smoothstep", "mkcb" },
  { "step", "kcb" },
}

local function expect_formula(kind, parameters, steps)
  local curve = u[kind](parameters)
  local shape = setmetatable({ kind = kind }, { __index = parameters })
  local where = kind .. " "
  for _, name in ipairs { "m", "k", "c", "b" } do
    where = ("%s%s=%s "):format(where, name, tostring(shape[name]))
  end
  for i = 0, steps do
    local y, unsure = formulas.curve(shape, i / steps)
    if not unsure then
      expect.near(y, curve(i / steps), 1e-4, where .. i / steps)
    end
  end
end

local function draw_parameters(random, keys, spans)
  local parameters = {}
  for key in keys:gmatch(".") do
    parameters[key] = spans(random, key)
  end
  return parameters
end

local function usual(random, key)
  if key == "m" then
    return random:pick { 1, -1 } * random:between(0.02, random:pick { 1, 20 })
  elseif key == "k" then
    return random:chance(0.3) and random:integer(-3, 6) or random:between(-2, 4)
  end
  return random:between(-0.5, 1)
end

local function extreme(random)
  return random:pick { 1, -1 } * random:pick { 1e-15, 1e-7, 0.5, 1, 3, 200, 1e7, 1e15 }
end

for _, formula in ipairs(FORMULAS) do
  local kind, keys = formula[1], formula[2]

  describe("u." .. kind, function()
    it("follows its formula with the default parameters", function()
      expect_formula(kind, {}, 1024)
      assert.equal(u[kind] {}(0.3), u[kind]()(0.3))
    end)

    it("follows its formula with random parameters", function()
      local random = new_random(1)
      for _ in rounds.each(1, 150) do
        expect_formula(kind, draw_parameters(random, keys, usual), 64)
      end
    end)

    it("stays within 0..1 with extreme parameters", function()
      local random = new_random(2)
      for _ in rounds.each(1, 300) do
        local curve = u[kind](draw_parameters(random, keys, extreme))
        for _, x in ipairs { 0, 1e-30, 1e-7, 0.5, 0.7, 1 } do
          expect.near(0.5, curve(x), 0.5)
        end
      end
    end)

    it("gives a brain the very number that calling it gives", function()
      local curve = u[kind] { b = 0.01 }
      local brain = u.brain { u.action("a", { u.consider(u.input("x"), curve) }) }
      for i = 0, 20 do
        assert.equal(curve(i / 20), select(3, brain:decide { x = i / 20 }) or 0)
      end
    end)
  end)
end

describe("a curve", function()
  it("clamps its argument", function()
    local curve = u.linear { m = 0.5, b = 0.25 }
    assert.same({ 0.25, 0.25 }, { curve(-3), curve(-math.huge) })
    assert.same({ 0.75, 0.75 }, { curve(7), curve(math.huge) })
  end)

  it("clamps its result", function()
    local curve = u.linear { m = 4, c = 0.5 }
    assert.same({ 0, 1 }, { curve(0.25), curve(0.9) })
  end)

  it("gives 0 for a result below 1e-6", function()
    assert.equal(0, u.constant(9e-7)(0.5))
    expect.near(2e-6, u.constant(2e-6)(0.5), 1e-12)
    assert.equal(0, u.gaussian { m = 0.05 }(0))
    assert.equal(0, u.constant(1 - 5e-7):invert()(0.5))
  end)

  it("inverts to 1 - y of the clamped result, and back, leaving the original alone", function()
    local curve = u.linear { m = 2 }
    local inverted = curve:invert()
    assert.same({ 0.75, 0, 0.25 }, { inverted(0.125), inverted(0.9), curve(0.125) })
    assert.equal(0.25, inverted:invert()(0.125))
  end)

  it("has no power where x < c and k is fractional", function()
    assert.equal(0.25, u.quadratic { k = 0.5, c = 0.5, b = 0.25 }(0.25))
    expect.near(0.25 - 0.015625, u.quadratic { k = 3, c = 0.5, b = 0.25 }(0.25), 1e-6)
  end)

  it("takes 0 to the power 0 as 1, and to a negative power as infinite", function()
    assert.equal(0.5, u.quadratic { m = 0.5, k = 0 }(0))
    assert.equal(1, u.quadratic { m = 0.01, k = -1 }(0))
  end)

  it("is 1 up to the pole of a reciprocal, whatever m and b", function()
    local curve = u.reciprocal { m = -1, c = 0.5, b = -0.5 }
    assert.same({ 1, 1, 0 }, { curve(0.2), curve(0.5), curve(0.6) })
  end)

  it("steps exactly at c", function()
    assert.same({ 0, 1 }, { u.step { c = 0.3 }(0.29999), u.step { c = 0.3 }(0.3) })
    assert.same({ 1, 1 }, { u.step { c = 0 }(0), u.step { c = 1 }(1) })
  end)
end)

describe("u.points", function()
  local points = { { 0.125, 0.5 }, { 0.25, 1 }, { 0.5, 1 }, { 0.75, 0.125 }, { 0.875, 0 } }
  local smooth = u.points { smooth = true, points[1], points[2], points[3], points[4], points[5] }

  it("joins the points by straight lines, and is flat beyond the ends", function()
    local curve = u.points(points)
    for i = 0, 200 do
      expect.near(formulas.curve({ points = points }, i / 200), curve(i / 200), 1e-6)
    end
  end)

  it("passes through each point when smooth", function()
    for _, point in ipairs(points) do
      expect.near(point[2], smooth(point[1]), 1e-6)
    end
    assert.same({ 0.5, 0 }, { smooth(0), smooth(1) })
  end)

  it("never overshoots or turns back between two points when smooth", function()
    for i = 2, #points do
      local a, b = points[i - 1], points[i]
      local previous = a[2]
      for step = 1, 50 do
        local y = smooth(a[1] + (b[1] - a[1]) * step / 50)
        expect.near((previous + b[2]) / 2, y, math.abs(b[2] - previous) / 2 + 1e-6)
        previous = y
      end
    end
  end)

  it("has no corners when smooth", function()
    for i = 2, #points - 1 do
      local x, h = points[i][1], 1 / 4096
      expect.near((smooth(x) - smooth(x - h)) / h, (smooth(x + h) - smooth(x)) / h, 0.1)
    end
  end)

  it("takes points outside 0..1", function()
    local curve = u.points { { -1, -1 }, { 2, 2 } }
    expect.near(0.3, curve(0.3), 1e-6)
  end)

  it("jumps between points too close for single precision", function()
    for _, is_smooth in ipairs { false, true } do
      local curve = u.points { smooth = is_smooth, { 0, 0 }, { 0.5, 0 }, { 0.5 + 1e-12, 1 } }
      assert.same({ 0, 1 }, { curve(0.49), curve(0.51) })
      expect.near(0.5, curve(0.5), 0.5)
    end
  end)

  it("keeps its own copy of the points", function()
    local own = { { 0, 0 }, { 1, 1 } }
    local curve = u.points(own)
    own[2][2] = 0
    assert.equal(1, curve(1))
  end)
end)

describe("u.sampled", function()
  it("calls its function once at each of 257 even points, and never again", function()
    local seen = {}
    local curve = u.sampled(function(x)
      seen[#seen + 1] = x
      return x * x
    end)
    expect.near(0.09, curve(0.3), 1e-5)
    assert.equal(257, #seen)
    for i, x in ipairs(seen) do
      assert.equal((i - 1) / 256, x)
    end
  end)

  it("joins the samples by straight lines", function()
    local curve = u.sampled(function(x)
      return x >= 0.5 and 1 or 0
    end)
    expect.near(0.5, curve(127.5 / 256), 1e-6)
  end)
end)
