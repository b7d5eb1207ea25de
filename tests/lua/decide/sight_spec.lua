local equal = require("support.expect_reference").equal
local maps = require "support.maps"
local model = require "support.space_model"
local u = require "utility"

-- `ends` gives x1, y1, x2 and y2, in cells from the origin.
local function expect_as_model(rounds, ends)
  local counts = { [true] = 0, [false] = 0 }
  maps.rounds(rounds, function(random, where)
    local map = maps.random(random, 10, true)
    local cells = maps.walls(random, map)
    local walls, left, top, cell = maps.grid(map, cells), map.origin[1], map.origin[2], map.cell
    for i = 1, 60 do
      local x1, y1, x2, y2 = ends(random, map)
      local wanted = model.sees(map, cells, x1, y1, x2, y2)
      x1, y1, x2, y2 = left + x1 * cell, top + y1 * cell, left + x2 * cell, top + y2 * cell
      equal(wanted, walls:sight(x1, y1, x2, y2), where .. ", line " .. i)
      equal(wanted, walls:sight(x2, y2, x1, y1), where .. ", back along line " .. i)
      counts[wanted] = counts[wanted] + 1
    end
  end)
  assert.is_true(counts[true] > 50 and counts[false] > 50)
end

local function place(random, map, parts)
  return random:integer(-parts, (map.width + 1) * parts) / parts,
    random:integer(-parts, (map.height + 1) * parts) / parts
end

describe("sight is as brute force has it, both ways,", function()
  for name, parts in pairs { corners = 1, ["centres and edges"] = 2, ["any places"] = 4096 } do
    it("between " .. name, function()
      expect_as_model(40, function(random, map)
        local x, y = place(random, map, parts)
        return x, y, place(random, map, parts)
      end)
    end)
  end

  it("along rows, columns, their lines and diagonals", function()
    expect_as_model(40, function(random, map)
      local length, x, y = random:integer(0, 40) / 4, place(random, map, 2)
      return x, y, x + length * random:integer(-1, 1), y + length * random:integer(-1, 1)
    end)
  end)

  it("with ends far off the grid", function()
    expect_as_model(40, function(random, map)
      local x, y = place(random, map, 4096)
      local across, down = random:between(-1, 1), random:between(-1, 1)
      local back, on = random:pick { 0, 70, 1e6 }, random:pick { 70, 3000, 1e6 }
      return x - across * back, y - down * back, x + across * on, y + down * on
    end)
  end)

  it("through corners, with ends far off the grid", function()
    expect_as_model(40, function(random, map)
      local x, y = place(random, map, 1)
      local across, down = random:integer(-2, 2), random:integer(-2, 2)
      local back, on = random:pick { 0, 100, 5000 }, random:pick { 100, 5000 }
      return x - across * back, y - down * back, x + across * on, y + down * on
    end)
  end)
end)

describe("sight", function()
  it("passes one wall's corner, but not between two that touch", function()
    assert.is_true(maps.drawn { ".#", ".." }:sight(0.5, 0.5, 1.5, 1.5))
    assert.is_false(maps.drawn { ".#", "#." }:sight(0.5, 0.5, 1.5, 1.5))
    assert.is_false(maps.drawn { "#.", ".#" }:sight(1.5, 0.5, 0.5, 1.5))
  end)

  it("reaches out of a wall and into one, but not through one", function()
    assert.is_true(maps.drawn { "#.#" }:sight(0.1, 0.5, 2.9, 0.5))
    assert.is_false(maps.drawn { "###" }:sight(0.1, 0.5, 2.9, 0.5))
  end)

  it(
    "is the same both ways where cells are not exact, and never leaks through a diagonal",
    function()
      local map = { width = 9, height = 9, cell = 0.1, origin = { 0.3, -0.7 } }
      local walls = u.grid(map):fill(function(x, y)
        return model.cell_at(map, x, y) % 10 == 0
      end)
      for a = 0, 80 do
        for b = 0, a % 10 > 0 and a or -1 do
          local x1, y1 = model.centre(map, a)
          local x2, y2 = model.centre(map, b)
          local is_one_side = (a % 9 > a / 9) == (b % 9 > b / 9)
          local sees = walls:sight(x1, y1, x2, y2)
          equal(sees, walls:sight(x2, y2, x1, y1), "back")
          equal(b % 10 == 0 and sees or b % 10 > 0 and is_one_side, sees, "across")
        end
      end
    end
  )

  it("crosses the longest grid", function()
    local walls = u.grid { width = 16384, height = 2 }
    assert.is_true(walls:sight(-1e15, 0.5, 1e15, 0.5))
    assert.is_false(walls:set(16000, 0, 1):sight(-1e15, 0.5, 1e15, 0.5))
    assert.is_true(walls:sight(0.5, 0.5, 16383.5, 1.5))
  end)
end)
