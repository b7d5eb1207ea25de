local engine = require "fixtures.engine"
local maps = require "support.maps"
local model = require "support.space_model"
local u = require "utility"

local CURVES = {
  u.constant(1),
  u.quadratic { m = -1, b = 1 },
  u.gaussian { c = 0.4, m = 0.3 },
  u.logistic {}:invert(),
  u.sine {},
  u.points { { 0, 0.2 }, { 0.3, 1 }, { 1, 0.5 } },
  u.points { { 0, 1 }, { 0.5, 0.2 }, { 1, 0 }, smooth = true },
  u.sampled(math.cos),
}

local function add_stamp(map, cells, x, y, stamp, walls)
  local reach = model.reach(map, x, y, stamp.radius, walls)
  for index = 0, #cells do
    if reach[index] < math.huge then
      local share = reach[index] > 0 and reach[index] / stamp.radius or 0
      cells[index] = cells[index]
        + stamp.strength * (stamp.curve and stamp.curve(share) or 1 - share)
    end
  end
end

-- Stamps one grid with them all at once and another one by one. `radius` gives each one's, in cells.
local function expect_stamps(random, where, map, count, radius, beyond)
  local cells, walls = maps.values(random, map), random:maybe(0.4, maps.walls(random, map))
  local together, apart, objects = maps.grid(map, cells), maps.grid(map, cells), {}
  local stamp = { curve = random:maybe(0.7, random:pick(CURVES)), walls = maps.grid(map, walls) }
  for i = 1, count do
    local object, x, y = maps.object(random, map, beyond)
    stamp.radius, stamp.strength = radius() * map.cell, random:between(-2, 2)
    objects[i], object.reach, object.threat = object, stamp.radius, stamp.strength
    add_stamp(map, cells, x, y, stamp, walls)
    apart:stamp(x, y, stamp)
  end
  stamp.radius, stamp.strength = "reach", "threat"
  maps.expect_cells(cells, together:stamp_all(objects, stamp), 2e-5, where)
  assert.same(apart:rows(), together:rows())
end

describe("stamps are those of brute force", function()
  it("with any curve, at any edge, off the grid and among walls", function()
    maps.rounds(80, function(random, where)
      expect_stamps(random, where, maps.random(random, 20), 5, function()
        return random:pick { 0, 0.4, 1, 3, 3, 5, random:between(0, 25) }
      end, 4)
    end)
  end)

  it("with radii on both sides of the largest whose pattern is kept", function()
    maps.rounds(8, function(random, where)
      local map = maps.random(random, 2)
      map[random:pick { "width", "height" }] = 290
      expect_stamps(random, where, map, 3, function()
        return random:pick { 126.5, 127, 128, 140, 1e6 }
      end, 0.5)
    end)
  end)

  it("with more radii than there is room to keep", function()
    maps.rounds(2, function(random, where)
      expect_stamps(random, where, maps.random(random, 6), 30, function()
        return random:between(100, 127)
      end, 90)
    end)
  end)
end)

describe("a stamp", function()
  it("has a strength of 1, and falls in a straight line", function()
    local grid = u.grid { width = 6, height = 1 }:stamp(1.9, 0.1, { radius = 4 })
    assert.same({ { 0.75, 1, 0.75, 0.5, 0.25, 0 } }, grid:rows())
  end)

  it("that is infinitely far adds nothing, and an infinite cell stays so", function()
    local grid = u.grid { width = 2, height = 1 }:fill { { math.huge, 0 } }
    grid:stamp(math.huge, 0, { radius = 9 }):stamp(0, -1e300, { radius = 1e15 })
    assert.same({ { math.huge, -0.5 } }, grid:stamp(0, 0, { radius = 2, strength = -1 }):rows())
  end)
end)

describe("stamp_all and flood read", function()
  local unit = { x = 1, y = 0, threat = 2 }
  local function expect_read(list, position, strength)
    local grid = u.grid { width = 3, height = 1, position = position }
    grid:stamp_all(list, { radius = 2, strength = strength or "threat" })
    assert.same({ { 1, 2, 1 } }, grid:rows())
    assert.same({ { 1, 0, 1 } }, grid:flood(list):rows())
  end

  it("paths", function()
    expect_read({ { body = unit } }, { "body.x", "body.y" }, "body.threat")
  end)

  it("tables that are indexed by id", function()
    expect_read({ 7 }, { { [7] = 1 }, { [7] = 0 } }, { [7] = 2 })
  end)

  it("instances of a class, userdata, and lists that are userdata", function()
    expect_read { setmetatable({ x = 1 }, { __index = unit }) }
    expect_read(engine.list { engine.userdata { __index = unit } })
  end)

  it("objects whose fields stamp another grid", function()
    local other = u.grid { width = 1, height = 1 }
    local function index(_, key)
      other:stamp_all({ { x = 0, y = 0 }, { x = 0, y = 0 } }, { radius = 1 })
      return unit[key]
    end
    expect_read { { x = 1, y = 0, threat = 0 }, setmetatable({}, { __index = index }) }
    assert.equal(10, other:get(0, 0))
  end)
end)
