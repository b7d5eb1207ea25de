-- Floods, the way down them, and the path distance as an input.
local equal = require("support.expect_reference").equal
local expect = require "support.expect"
local maps = require "support.maps"
local model = require "support.space_model"
local u = require "utility"

local INFINITE = math.huge

-- Some objects, and the cells of those that are on the map.
local function scatter(random, map, count)
  local objects, cells = {}, {}
  for i = 1, count do
    objects[i] = maps.object(random, map, 0.5)
    cells[#cells + 1] = maps.cell_of(map, objects[i])
  end
  return objects, cells
end

describe("a flood", function()
  it("gives the path distances of brute force", function()
    maps.rounds(150, function(random, where)
      local map = maps.random(random, 16)
      local walls = random:maybe(0.8, maps.walls(random, map))
      local cost = random:maybe(0.5, maps.costs(random, map))
      local limit = random:maybe(0.5, random:integer(0, 9) * map.cell)
      local objects, starts = scatter(random, map, random:integer(0, 5))
      local options = { walls = maps.grid(map, walls), cost = maps.grid(map, cost), limit = limit }
      local grid = random:pick { u.grid(map):fill(7), options.walls or options.cost }
      local wanted = model.flood(map, starts, walls, cost, limit)
      maps.expect_cells(wanted, grid:flood(objects, options), 1e-7, where)
    end)
  end)

  it("reaches a cell that is exactly at its limit", function()
    local grid = u.grid { width = 5, height = 1, cell = 0.1 }
    grid:flood({ { x = 0, y = 0 } }, { limit = 0.3 })
    expect.near(0.3, grid:get(0.35, 0))
    assert.equal(INFINITE, grid:get(0.45, 0))
  end)
end)

describe("downhill", function()
  it("leads from any cell that a flood reached to a source, and cuts no corner", function()
    maps.rounds(60, function(random, where)
      local map = maps.random(random, 14)
      local walls = random:maybe(0.9, maps.walls(random, map))
      local cost = random:maybe(0.5, maps.costs(random, map, { 1, 1, 0.25, 9, INFINITE }))
      local grid = u.grid(map):flood(scatter(random, map, 3), {
        walls = maps.grid(map, walls),
        cost = maps.grid(map, cost),
        limit = random:maybe(0.3, 6 * map.cell),
      })
      for index = 0, map.width * map.height - 1 do
        local own, steps = grid:get(model.centre(map, index)), {}
        local lowest = own
        model.each_step(map, walls, index, function(to)
          steps[to] = grid:get(model.centre(map, to))
          lowest = math.min(lowest, steps[to])
        end)
        local x, y, value = grid:downhill(model.centre(map, index))
        equal(lowest < own and lowest or nil, value, where)
        equal(value, x and steps[model.cell_at(map, x, y)], where)
        equal(true, value ~= nil or own == 0 or own == INFINITE, where)
      end
    end)
  end)

  it("gives nil off the grid", function()
    assert.is_nil(u.grid { width = 2, height = 1 }:fill { { 0, 1 } }:downhill(2.5, 0.5))
  end)

  it("minds a wall that was built after the flood", function()
    local walls, grid = maps.drawn { "..", ".." }, u.grid { width = 2, height = 2 }
    grid:flood({ { x = 0, y = 0 } }, { walls = walls })
    assert.same({ 0.5, 0.5, 0 }, { grid:downhill(1, 1) })
    walls:set(0, 1, true)
    assert.same({ 1.5, 0.5, 1 }, { grid:downhill(1, 1) })
  end)

  it("takes infinite cells for walls after a fill", function()
    local grid = u.grid { width = 2, height = 2 }:flood {}
    assert.same({ 1.5, 0.5, 1 }, { grid:fill { { 0, 1 }, { INFINITE, 2 } }:downhill(1, 1) })
  end)
end)

-- Reports follow a path to its end, and decisions only as far as the range.
local function expect_paths(random, where, map, walls, cost)
  local agents, targets = scatter(random, map, 3), scatter(random, map, 12)
  local range = random:pick { 3, 24, 25, 60, 4000 } * map.cell
  local walk = u.distance(
    "walk",
    { walls = maps.grid(map, walls), cost = maps.grid(map, cost), range = { range, 0 } }
  )
  local brain = u.brain { u.action("go", { targets = targets, u.consider(walk) }) }
  local batch = brain:decide_all(agents)
  for i, agent in ipairs(agents) do
    local distances = model.paths(map, { maps.cell_of(map, agent) }, walls, cost)
    local report, scores = brain:explain(agent), {}
    for _, candidate in ipairs(brain:top(agent)) do
      scores[candidate.target] = candidate.score
    end
    equal(#targets, #report.candidates, where)
    for _, candidate in ipairs(report.candidates) do
      local wanted = distances[maps.cell_of(map, candidate.target)] or INFINITE
      maps.expect_close(wanted, candidate.terms[1].raw, 1e-7, where, candidate.index)
      equal(candidate.score, scores[candidate.target] or 0, where)
    end
    equal(report.target or false, batch.target[i], where)
  end
end

-- Each second column is a wall, with a gap at the top and the bottom in turn.
local function winding(random, map)
  return model.cells(map, function(index)
    local column, row = index % map.width, math.floor(index / map.width)
    local is_gap = row == (column % 4 == 1 and 0 or map.height - 1) or random:chance(0.002)
    return column % 2 == 1 and not is_gap and 1 or 0
  end)
end

describe("the path distance", function()
  it("is that of brute force, from and to walls and places off the grid", function()
    maps.rounds(80, function(random, where)
      local map = maps.random(random, 14)
      local cost = random:maybe(0.5, maps.costs(random, map))
      expect_paths(
        random,
        where,
        map,
        random:maybe(cost and 0.7 or 1, maps.walls(random, map)),
        cost
      )
    end)
  end)

  it("is so far beyond the search's first window", function()
    maps.rounds(12, function(random, where)
      local map, long = maps.random(random, 1), random:chance(0.5)
      map.width, map.height = long and 130 or 7, long and 6 or 110
      local walls = random:chance(0.6) and winding(random, map) or maps.walls(random, map, 0.1)
      expect_paths(
        random,
        where,
        map,
        walls,
        random:maybe(0.5, maps.costs(random, map, { 0, 1, 2 }))
      )
    end)
  end)

  it("to a neighbour goes round a wall that ends near the rim of a window", function()
    for _, length in ipairs { 22, 23, 24, 25, 26, 47, 48, 49 } do
      local walls = u.grid { width = 3, height = 60 }:fill(function(x, y)
        return x == 1.5 and y < length
      end)
      for _, cost in ipairs { 1, u.grid { width = 3, height = 60 }:fill(1) } do
        local walk = u.distance("walk", { walls = walls, cost = cost, range = { 0, 128 } })
        local brain =
          u.brain { u.action("go", { targets = { { x = 2, y = 0 } }, u.consider(walk) }) }
        equal((2 * length + 2) / 128, select(3, brain:decide { x = 0, y = 0 }), "length " .. length)
      end
    end
  end)

  it("is followed to its end where it is a plain number", function()
    local walls = u.grid { width = 99, height = 1 }
    local walk = u.distance("walk", { walls = walls, to = "home", range = { 0, 2 } })
    local brain = u.brain { u.action("go", { u.consider(walk), weight = walk }) }
    assert.equal(90, select(3, brain:decide { x = 0, y = 0, home = { x = 90, y = 0 } }))
  end)

  it("goes no further than its range, where a bad cost would raise", function()
    local cost = u.grid { width = 40, height = 1 }:fill(1):set(20, 0, -1)
    local function decide(range)
      local walk = u.distance("walk", { cost = cost, range = { range, 0 } })
      local targets = { { x = 39, y = 0 }, { x = 5, y = 0 } }
      return u.brain { u.action("go", { targets = targets, u.consider(walk) }) }
        :top { x = 0, y = 0 }
    end
    assert.equal(0.5, decide(10)[1].score)
    expect.raises(function()
      decide(30)
    end, 'input "walk"', "cost")
  end)
end)
