-- A grid's cells, and the calls that take in all of them.
local equal = require("support.expect_reference").equal
local maps = require "support.maps"
local model = require "support.space_model"
local u = require "utility"

local INFINITE = math.huge

local function row_of(cells)
  return u.grid { width = #cells, height = 1 }:fill { cells }
end

describe("a grid", function()
  it("starts at 0, and tells its shape", function()
    local grid = u.grid { width = 3, height = 2, cell = 4, origin = { -8, 1 } }
    assert.same({ { 0, 0, 0 }, { 0, 0, 0 } }, grid:rows())
    assert.same({ 3, 2, 4, { -8, 1 } }, { grid.width, grid.height, grid.cell, grid.origin })
  end)

  it("has a cell's low edges in it, and not its high ones", function()
    local grid = u.grid { width = 2, height = 2, cell = 4, origin = { -4, 8 } }
    grid:fill { { 1, 2 }, { 3, 4 } }
    assert.same({ 1, 2, 3 }, { grid:get(-4, 8), grid:get(0, 11.99), grid:get(-0.01, 12) })
    for _, off in ipairs { { -4.01, 8 }, { 4, 8 }, { 0, 16 }, { 0, 7.99 }, { INFINITE, 9 } } do
      assert.is_nil(grid:set(off[1], off[2], 9):get(off[1], off[2]))
    end
    assert.same({ { 1, 2 }, { 3, 4 } }, grid:rows())
  end)

  it("gets and sets the cell of any place", function()
    maps.rounds(40, function(random, where)
      local map = maps.random(random, 12)
      local cells = maps.values(random, map)
      local grid = maps.grid(map, cells)
      for value = 1, 30 do
        local _, x, y = maps.object(random, map, 1)
        local index = model.cell_at(map, x, y)
        equal(cells[index], grid:get(x, y), where)
        grid:set(x, y, value)
        cells[index or -1] = index and value
      end
      maps.expect_cells(cells, u.grid(map):fill(grid:rows()), 0, where)
    end)
  end)

  it("holds booleans as 1 and 0, and numbers in single precision", function()
    local grid = row_of { true, false, 2 ^ 24 + 1, 1e300, -INFINITE, 5 }:set(5, 0, true)
    assert.same({ { 1, 0, 2 ^ 24, INFINITE, -INFINITE, 1 } }, grid:rows())
    assert.same({ { 1, 1 } }, row_of { 0, 7 }:fill(true):rows())
  end)

  it("shows its old cells to the function that fills it", function()
    local grid = row_of { 1, 2, 3 }
    grid:fill(function(x, y)
      return grid:get(x - 1, y) or 0
    end)
    assert.same({ { 0, 1, 2 } }, grid:rows())
  end)

  it("is filled with an exact copy of another, or of itself", function()
    local other = row_of { 1e-38, -INFINITE, 3 }
    local wanted, grid = other:rows(), row_of { 7, 7, 7 }
    assert.equal(grid, grid:fill(other))
    other:fill(0)
    assert.same(wanted, grid:fill(grid):rows())
  end)

  it("goes downhill by the walls of the flood that it is a copy of", function()
    local walls = u.grid { width = 2, height = 2 }
    local flood = u.grid { width = 2, height = 2 }:flood({ { x = 0, y = 0 } }, { walls = walls })
    local copy = u.grid { width = 2, height = 2 }:fill(flood)
    walls:set(1, 0, true)
    assert.same({ 0.5, 1.5, 1 }, { copy:downhill(1.5, 1.5) })
  end)

  it("is not filled from a grid of another shape", function()
    local grid = row_of { 1, 2 }
    assert.error_matches(function()
      grid:fill(row_of { 3, 4, 5 })
    end, "grid:fill: the other grid has another shape; grids that are used together need one")
    assert.same({ { 1, 2 } }, grid:rows())
  end)

  it("prints as a line for each row", function()
    local grid = u.grid { width = 3, height = 2 }
    assert.equal("...\n...", tostring(grid))
    assert.equal(".:#\n+~.", tostring(grid:fill { { 0, 0.01, 7 }, { 3.5, INFINITE, 0 } }))
  end)
end)

describe("arithmetic on grids", function()
  it("works on every cell, whatever the size", function()
    maps.rounds(60, function(random, where)
      local map = maps.random(random, 19)
      local a, b, k = maps.values(random, map), maps.values(random, map), random:integer(-8, 8) / 4
      local grid, other = maps.grid(map, a), maps.grid(map, b)
      local wanted = model.cells(map, function(i)
        return ((a[i] * k + b[i]) * b[i] - 3 * b[i]) * 2
      end)
      grid:scale(k):add(other):multiply(other):add(other, -3):add(grid)
      maps.expect_cells(wanted, grid, 0, where)
      maps.expect_cells(b, other, 0, where)
      maps.expect_cells(model.blur(map, b), other:blur(), 0, where)
    end)
  end)

  it("normalises the finite cells to 0..1", function()
    maps.rounds(60, function(random, where)
      local map, lowest, highest = maps.random(random, 9), INFINITE, -INFINITE
      local cells = model.cells(map, function()
        if random:chance(0.2) then
          return random:pick { INFINITE, -INFINITE }
        end
        local value = random:integer(-5, 90)
        lowest, highest = math.min(lowest, value), math.max(highest, value)
        return value
      end)
      local wanted = model.cells(map, function(i)
        local is_finite = math.abs(cells[i]) < INFINITE
        return is_finite and (cells[i] - lowest) / math.max(highest - lowest, 1) or cells[i]
      end)
      maps.expect_cells(wanted, maps.grid(map, cells):normalise(), 1e-7, where)
    end)
    assert.same({ { 0, 0.5, 1 } }, row_of { -2 ^ 127, 0, 2 ^ 127 }:normalise():rows())
    assert.same({ { 0, 1 } }, row_of { 2, 51 }:normalise():rows())
  end)

  it("gives 0 for what is undefined, and never NaN", function()
    local function extremes()
      return row_of { INFINITE, -INFINITE }
    end
    assert.same({ { 0, 0 } }, extremes():scale(0):rows())
    assert.same({ { 0, 0 } }, extremes():add(extremes(), -1):rows())
    assert.same({ { 0, 0 } }, extremes():multiply(row_of { 0, 0 }):rows())
    assert.same({ { 0, 0 } }, extremes():blur():rows())
    assert.same({ { 3, 4 } }, row_of { 3, 4 }:add(extremes(), 0):rows())
  end)

  it("lets a value that decays reach 0", function()
    local grid = row_of { 1, -1 }
    for _ = 1, 700 do
      grid:scale(0.9)
    end
    assert.same({ { 0, 0 } }, grid:rows())
  end)
end)

describe("highest and lowest", function()
  it("give the best cell in reach, and the nearest among equals", function()
    maps.rounds(150, function(random, where)
      local map = maps.random(random, 14)
      local cells, radius = maps.costs(random, map), random:integer(0, 12) / 2 * map.cell
      local grid, _, x, y = maps.grid(map, cells), maps.object(random, map, 3)
      local reach = model.reach(map, x, y, radius)
      for method, sign in pairs { highest = 1, lowest = -1 } do
        local best
        for i = 0, #cells do
          local is_better = not best
            or sign * cells[i] > sign * cells[best]
            or cells[i] == cells[best] and reach[i] < reach[best]
          best = reach[i] < INFINITE and is_better and i or best
        end
        local found_x, found_y, value = grid[method](grid, x, y, radius)
        equal(best, found_x and model.cell_at(map, found_x, found_y), where)
        equal(best and model.centre(map, best), found_x, where)
        equal(cells[best], value, where)
      end
    end)
  end)

  it("take in the whole grid with an infinite radius", function()
    assert.same({ 2.5, 0.5, 7 }, { row_of { 1, -2, 7 }:highest(-900, 40, INFINITE) })
    assert.same({ 0.5, 0.5, INFINITE }, { row_of { INFINITE, INFINITE }:lowest(0, 0, INFINITE) })
  end)
end)
