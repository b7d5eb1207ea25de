-- Mistakes with grids, spatial inputs and points, and their limits.
local expect = require "support.expect"
local lua = require "support.lua"
local shell = require "support.shell"
local u = require "utility"

local here = { x = 0, y = 0 }
local grid = u.grid { width = 3, height = 2 }:fill { { 1, 2, 3 }, { 4, 5, 6 } }

local function brain_of(definition)
  return u.brain { u.action("act", definition) }
end

local names = {
  u = u,
  here = here,
  grid = grid,
  small = u.grid { width = 2, height = 2 },
  coarse = u.grid { width = 3, height = 2, cell = 2 },
  flat = u.grid { width = 3, height = 2, position = { "x", "z" } },
  nested = u.grid { width = 3, height = 2, position = { "at.x", "at.y" } },
  negative = u.grid { width = 3, height = 2 }:set(1, 0, -1),
  point = select(2, brain_of { targets = u.around { grid = grid, radius = 1 } }:decide(here)),
  instance = setmetatable({}, { __index = here }),
  when = function(gate)
    return u.action("go", { when = gate })
  end,
  fn = function() end,
  nan = 0 / 0,
  inf = math.huge,
}

-- Each mistake, then what its message must say.
-- stylua: ignore
local MISTAKES = {
  { "u.grid { width = 3 }", "u.grid", "needs a width and a height" },
  { "u.grid { width = 1.5, height = 1 }", "width must be a whole number", "1.5" },
  { "u.grid { width = 16385, height = 1 }", "from 1 to 16384" },
  { "u.grid { width = 1, height = 1e300 }", "from 1 to 16384" },
  { "u.grid { width = 16384, height = 4097 }", "67108864 cells; use larger cells" },
  { "u.grid { width = 1, height = 1, cell = 0 }", "cell must be from 1e-9 to 1e9" },
  { "u.grid { width = 1, height = 1, cell = inf }", "cell must be from 1e-9 to 1e9" },
  { "u.grid { width = 1, height = 1, origin = { nan, 0 } }", "origin", "nan" },
  { "u.grid { width = 1, height = 1, origin = { 0, 2e12 } }", "within 1e12 cells" },
  { "u.grid { width = 1, height = 1, origin = here }", "a list of two numbers" },
  { "u.grid { width = 1, height = 1, position = { 'x', 'y', 'z' } }", "2 fields" },
  { "u.grid { width = 1, height = 1, position = { 'x', 'x' } }", "must differ" },

  { "grid.get(0, 0)", "grid:get", "colon" },
  { "grid.fill(0)", "grid:fill", "colon" },
  { "(function() grid.width = 9 end)()", '"width" cannot be set' },
  { "grid:get(nan, 0)", "grid:get: x must be a number", "NaN" },
  { "grid:set(0, 0)", "grid:set", "a number or a boolean, got nil" },
  { "grid:set(9, 9, nan)", "grid:set", "NaN" },
  { "grid:fill(nan)", "grid:fill", "nan" },
  { "grid:fill(fn)", "at 0.5, 0.5", "return false" },
  { "grid:fill(function(x) return x < 2 and 9 or nan end)", "at 2.5, 0.5", "nan" },
  { "grid:fill(function(x) return x < 2 and 9 or x.y end)", "index" },
  { "grid:fill { 1, 2, 3 }", "2 rows", "got 3" },
  { "grid:fill { '...', '###' }", "row 1 must be a list" },
  { "grid:fill { { 9, 9, 9 }, { 9, 9 } }", "row 2 has 2 cells", "width is 3" },
  { "grid:fill { { 9, 9, 9 }, { 9, 9, '#' } }", "cell 3 of row 2", '"#"' },
  { "grid:scale(inf)", "grid:scale", "infinity" },
  { "grid:add(2)", "grid:add", "made by u.grid" },
  { "grid:add(grid, nan)", "grid:add: k", "NaN" },
  { "grid:add(small)", "is 2 by 2, but this grid is 3 by 2", "one shape" },
  { "grid:multiply(coarse)", "grid:multiply", "another cell size" },
  { "grid:multiply(grid, 2)", "grid:multiply", "call scale" },
  { "grid:normalise(0, 100)", "grid:normalise", "call scale" },
  { "grid:blur(3)", "grid:blur", "call it again" },
  { "grid:sight(here, here)", "grid:sight: x1", "pass its two coordinates" },
  { "grid:highest(0, 0)", "grid:highest: radius" },
  { "grid:lowest(0, 0, -1)", "0 or more" },
  { "grid:downhill(0)", "grid:downhill: y" },

  { "grid:stamp(0, 0)", "grid:stamp", "needs a radius" },
  { "grid:stamp(nan, 0, { radius = 1 })", "x must be a number" },
  { "grid:stamp(0, 0, { radius = -1 })", "radius", "-1" },
  { "grid:stamp(0, 0, { radius = 1, strength = nan })", "strength", "nan" },
  { "grid:stamp(0, 0, { radius = 1, curve = fn })", "u.sampled" },
  { "grid:stamp(0, 0, { radius = 1, walls = 'walls' })", "only a brain finds one by name" },
  { "grid:stamp(0, 0, { radius = 1, walls = small })", "walls is 2 by 2" },
  { "grid:stamp(0, 0, { radius = 1, walls = grid })", "keep them in another" },
  { "grid:stamp_all(nil, { radius = 1 })", "grid:stamp_all", "an empty one is {}" },
  { "grid:stamp_all(here, { radius = 1 })", "put it in braces" },
  { "grid:stamp_all({ here, false, here }, { radius = 1 })", "false at 2" },
  { "grid:stamp_all({ here, { x = 0 } }, { radius = 1 })", 'object 2 (field "y")', "nil" },
  { "grid:stamp_all({ here, 7 }, { radius = 1 })", "object 2", "for ids" },
  { "grid:stamp_all({ { x = 0, y = 0, reach = -1 } }, { radius = 'reach' })", '"reach"', "-1" },
  { "grid:flood(instance)", "grid:flood", "put it in braces" },
  { "grid:flood(point)", "put it in braces" },
  { "nested:flood { at = here }", "put it in braces" },
  { "nested:flood { { at = 5 } }", "grid:flood", 'object 1 (field "at.x")' },
  { "grid:flood { { x = nan, y = 0 } }", "object 1", "nan" },
  { "grid:flood({ here }, { cost = negative })", "negative in column 1 and row 0", "0 or more" },
  { "grid:flood({ here }, { cost = coarse })", "cost has another cell size" },
  { "grid:flood({ here }, { limit = -1 })", "limit", "0 or more" },

  { "u.sample('heat')", 'input "heat"', "needs the option grid" },
  { "u.sample('heat', { grid = {} })", "made by u.grid, or the name" },
  { "u.sample('heat', { grid = grid, at = 'enemy' })", '"agent" or "target"' },
  { "u.sight('seen', { walls = grid, to = here })", "not the object itself" },
  { "u.sight('seen', { walls = grid, to = fn })", "a field of the agent" },
  { "u.sight('seen', { walls = grid, from = 'target' })", "both the target" },
  { "u.distance('walk', { walls = grid })", 'input "walk"', "needs a range" },
  { "u.distance('walk', { walls = grid, cost = small, range = { 0, 1 } })", "different shapes" },
  { "u.angle('off', { facing = { 'dx' } })", 'input "off"', "one field, or 2 or 3" },
  { "u.count('near', { list = {} })", "needs the option within" },
  { "u.count('near', { list = u.around { grid = grid, radius = 1 }, within = 1 })", "be counted" },
  { "u.around { grid = grid }", "u.around", "radius" },
  { "u.around { radius = 1 }", "grid or walls" },
  { "u.around { grid = grid, radius = 1, inner = 2 }", "inner is above radius" },
  { "u.around { grid = grid, radius = 1, step = 0.5 }", "step must be a whole number" },
  { "u.around { grid = grid, radius = 1, from = 'target' }", 'u.field("target")' },
  { "u.around { grid = grid, walls = coarse, radius = 1 }", "different shapes" },
  { "u.action('go', { targets = { u.around { grid = grid, radius = 1 } } })", "remove the braces" },
  { "u.brain { when(u.sample('s', { grid = flat })), position = { 'x', 'y' } }",
    'input "s"', '{ "x", "z" }, but the brain\'s is { "x", "y" }' },
  { "u.brain { when(u.angle('a', { facing = 'turn', to = 'foe' })), position = { 'x', 'y', 'z' } }",
    'input "a"', "the 3 fields of a vector" },
  { "u.brain { when { u.sample('s', { grid = grid }), u.sample('s', { grid = small }) } }",
    'two different inputs are named "s"' },
}

describe("a mistake about space raises at its line, and changes no cell:", function()
  for _, mistake in ipairs(MISTAKES) do
    it(mistake[1], function()
      local run = assert(lua.compile("\nlocal _ = " .. mistake[1], "=game", names))
      assert.matches("^game:2: ", expect.raises(run, mistake[2], mistake[3], mistake[4]))
      assert.same({ { 1, 2, 3 }, { 4, 5, 6 } }, grid:rows())
    end)
  end
end)

describe("a decision names the input and the cure", function()
  local heat, flat = u.sample("heat", { grid = "heat" }), names.flat
  local seen = u.sight("seen", { walls = grid, to = "foe" })
  local off = u.angle("off", { facing = "turn" })
  local walk = u.distance("walk", { walls = "walls", cost = names.negative, range = { 9, 0 } })
  local near = u.count("near", { list = "foes", within = 1 })
  local function with(key, value)
    return { x = 0, y = 0, [key] = value }
  end

  -- What is wrong; the input, the agent and the context; and what the message must say.
  -- stylua: ignore
  for _, case in ipairs {
    { "no context", heat, here, nil, 'input "heat"', "no context", "pass one" },
    { "no grid", heat, here, {}, 'the context has no grid "heat"' },
    { "a table for a grid", heat, here, { heat = {} }, "must be made by u.grid" },
    { "a grid in another plane", heat, here, { heat = flat }, 'input "heat"', "position" },
    { "a place off the grid", heat, with("x", 9), { heat = grid }, "off its grid", "default" },
    { "a NaN", heat, with("x", 0 / 0), { heat = grid }, 'field "x" is NaN' },
    { "two shapes", walk, here, { walls = names.small }, 'input "walk"', "one shape" },
    { "a negative cost", walk, here, { walls = u.grid { width = 3, height = 2 } }, "0 or more" },
    { "nobody to look at", seen, here, nil, 'input "seen"', '"foe" holds no object', "default" },
    { "a number for an object", seen, with("foe", 7), nil, '"foe"', "must hold an object" },
    { "a function for an object", seen, with("foe", print), nil, '"foe"', "must hold an object" },
    { "an object without a y", seen, with("foe", { x = 1 }), nil, '"foe"', 'field "y"' },
    { "an object too far out", seen, with("foe", with("x", 1e300)), nil, 'input "seen"', "1e15" },
    { "no facing", off, here, nil, 'input "off"', '"turn" is nil' },
    { "an infinite facing", off, with("turn", math.huge), nil, 'input "off"', "facing" },
    { "no list to count", near, here, {}, 'list "foes"' },
    { "nowhere to count", near, here, { foes = { { x = 1 } } }, 'input "near"', '"y" is nil' },
    { "points to count", near, here, { foes = u.around { grid = grid, radius = 1 } }, "u.around" },
  } do
    it("for " .. case[1], function()
      local brain = brain_of { u.consider(case[2]), targets = { with("x", 2) } }
      expect.raises(function()
        brain:decide(case[3], { context = case[4] })
      end, 'action "act"', case[5], case[6], case[7])
    end)
  end
end)

describe("the limit on", function()
  it("grids of the context is 48 in a call", function()
    local context, inputs = {}, {}
    local function decide(count)
      for i = 1, count do
        context["g" .. i] = u.grid { width = 1, height = 1 }:fill(1)
        inputs[i] = u.consider(u.sample("s" .. i, { grid = "g" .. i }))
      end
      local world = u.world { context = context }
      inputs.targets = u.around { grid = "g1", radius = 1 }
      world:add(here, brain_of(inputs))
      world:tick(1)
      assert.equal("act", world:explain(here).action)
      return brain_of(inputs):explain(here, { context = context }).score
    end
    assert.equal(1, decide(48))
    expect.raises(function()
      decide(49)
    end, "at most 48 grids")
  end)

  it("points is 2^30 in all shapes, after which those that there are still serve", function()
    local script = [[
      local points = require "utility.decide.points"
      local function last_of(shape)
        return points.of_label("@8192,8192,1," .. shape .. ",0,x,y,8191,8191")
      end
      for shape = 1, 15 do last_of(shape) end
      print(select(2, pcall(last_of, 16)), last_of(15))]]
    local output = shell.output { shell.lua, "-e", script }
    assert.matches("over 2^30 cells", output, 1, true)
    assert.matches("(8206.5, 8191.5)", output, 1, true)
  end)
end)
