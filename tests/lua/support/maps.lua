-- Random maps for support.space_model, and the grids that stand for them.
local model = require "support.space_model"
local new_random = require "support.random"
local rounds = require "support.rounds"
local u = require "utility"

local maps = {}

local SCALE = rounds.fuzz(400) / 400

-- Calls `check` with random numbers and a name for them, so many times; more under UTILITY_FUZZ.
function maps.rounds(count, check)
  for seed = 1, math.ceil(count * SCALE) do
    check(new_random(seed), "seed " .. seed)
  end
end

-- If it is to be exact, its cell is a power of 2, so that a place can be exactly on a line.
function maps.random(random, longest, is_exact)
  return {
    width = random:integer(1, longest),
    height = random:integer(1, longest),
    cell = random:pick(is_exact and { 1, 0.25, 16 } or { 1, 1, 0.1, 2.5, 32 }),
    origin = random:pick { { 0, 0 }, { -7.5, 3.25 }, { 4096, -1000 } },
    position = random:pick { { "x", "y" }, { "x", "z" }, { "y", "x" } },
  }
end

function maps.walls(random, map, share)
  share = share or random:pick { 0.05, 0.2, 0.4 }
  return model.cells(map, function()
    return random:chance(share) and random:pick { 1, 0.25, math.huge } or random:pick { 0, 0, -1 }
  end)
end

function maps.costs(random, map, choices)
  choices = choices or random:pick { { 1, 2, 3.5 }, { 0, 1, 1, 0.25 }, { 1, 1, 8, 0.5, math.huge } }
  return model.cells(map, function()
    return random:pick(choices)
  end)
end

-- Eighths from -4 to 4, so that there are ties.
function maps.values(random, map)
  return model.cells(map, function()
    return random:integer(-32, 32) / 8
  end)
end

-- An object on the map, or up to `beyond` cells off it, and its x and y.
function maps.object(random, map, beyond)
  beyond = beyond or 0
  local x = map.origin[1] + random:between(-beyond, map.width + beyond) * map.cell
  local y = map.origin[2] + random:between(-beyond, map.height + beyond) * map.cell
  return { [map.position[1]] = x, [map.position[2]] = y }, x, y
end

function maps.cell_of(map, object)
  return model.cell_at(map, object[map.position[1]], object[map.position[2]])
end

-- Nil without cells.
function maps.grid(map, cells)
  return cells and u.grid(map):fill(function(x, y)
    return cells[model.cell_at(map, x, y)]
  end)
end

-- A grid of walls from lines of text, in which "#" is a wall. The first line is row 0.
function maps.drawn(lines)
  return u.grid { width = #lines[1], height = #lines }:fill(function(x, y)
    return lines[math.ceil(y)]:sub(math.ceil(x), math.ceil(x)) == "#"
  end)
end

function maps.expect_close(wanted, got, tolerance, where, detail)
  local is_close = wanted == got
    or wanted - wanted == 0
      and math.abs(wanted - got) <= tolerance * math.max(1, math.abs(wanted))
  if not is_close then
    error(("%s, %s: wanted %.9g, got %.9g"):format(where, tostring(detail), wanted, got), 2)
  end
end

function maps.expect_cells(wanted, grid, tolerance, where)
  local index = 0
  for _, row in ipairs(grid:rows()) do
    for _, got in ipairs(row) do
      maps.expect_close(wanted[index], got, tolerance, where, index)
      index = index + 1
    end
  end
  assert(index == #wanted + 1, "the grid has another size")
end

return maps
