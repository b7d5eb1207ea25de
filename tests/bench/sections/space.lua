-- Stamping, flooding and choosing cover, on 256 by 256 cells.
local by_hand = require "bench.baselines.space"
local new_random = require "support.random"
local race = require "bench.race"
local settings = require "bench.settings"
local u = require "utility"

local SIDE = 256

local function new_grid(cells)
  return u.grid { width = SIDE, height = SIDE }:fill(function(x, y)
    return cells[math.floor(y) * SIDE + math.floor(x) + 1]
  end)
end

local function new_cells(value_of)
  local cells = {}
  for cell = 0, SIDE * SIDE - 1 do
    cells[cell + 1] = value_of(cell % SIDE, math.floor(cell / SIDE))
  end
  return cells
end

local function zero()
  return 0.0
end

local function new_walls(random, share)
  return new_cells(function(column, row)
    return column % (SIDE - 1) == 0 or row % (SIDE - 1) == 0 or random:chance(share)
  end)
end

local function new_sources(random, count)
  local sources = {}
  for i = 1, count do
    local x, y = random:between(0, SIDE), random:between(0, SIDE)
    sources[i] = { x = x, y = y, threat = random:between(0.5, 2) }
  end
  return sources
end

local function race_stamps()
  local sources = new_sources(new_random(3), settings.size(2000))
  local map, grid = new_cells(zero), new_grid(new_cells(zero))
  local options = { radius = 12, strength = "threat" }
  local lua = { name = jit and "by hand in LuaJIT" or "by hand in Lua" }
  local library = { name = "stamp_all", versus = { { lua, jit and 5 or 100 } } }
  function lua.run()
    by_hand.stamp_all(map, SIDE, sources, 12)
  end
  function library.run()
    grid:stamp_all(sources, options)
  end
  lua.run()
  library.run()
  new_cells(function(column, row)
    assert(math.abs(grid:get(column, row) - map[row * SIDE + column + 1]) < 1e-3, "they differ")
  end)
  local title = ("Stamping %d sources of radius 12"):format(#sources)
  race.run { title = title, unit = "source", count = #sources, seconds = 2, lua, library }
end

-- libtcod cuts corners, so its distances can only be shorter.
local function race_flood()
  local cells, start = new_walls(new_random(5), 0.2), { x = 128, y = 128 }
  cells[start.y * SIDE + start.x + 1] = false
  local search, walls, grid = require "bench_tcod"(SIDE, cells), new_grid(cells), new_grid(cells)
  local tcod = { name = "libtcod" }
  local library = { name = "flood", versus = { { tcod, 3 } } }
  function tcod.run()
    search:flood(start.x, start.y)
  end
  function library.run()
    grid:flood({ start }, { walls = walls })
  end
  tcod.run()
  library.run()
  local reached = 0
  new_cells(function(column, row)
    local own, theirs = grid:get(column, row), search:distance(column, row)
    assert(own == math.huge or (theirs >= 0 and theirs <= own + 0.01), "they differ")
    reached = reached + (own < math.huge and 1 or 0)
  end)
  assert(reached > 0.75 * SIDE * SIDE, "the flood is shut in")
  race.run {
    title = "Flooding, with 20% walls",
    unit = "flood",
    count = 1,
    seconds = 2,
    tcod,
    library,
  }
end

local function cover_brain(walls, danger)
  local exposed = u.sight("exposed", { from = "enemy", walls = walls, default = 0 })
  return u.brain {
    u.action("take cover", {
      targets = u.around { walls = walls, radius = 10 },
      claim = "spot",
      u.consider(exposed, u.linear { m = -1, b = 1 }),
      u.consider(u.distance("walk", { walls = walls, range = { 15, 0 } })),
      u.consider(u.sample("danger", { grid = danger, at = "target", range = { 3, 0 } })),
    }),
  }
end

-- Each agent's enemy is up to 12 cells away on each axis.
local function race_cover()
  local random, agents, enemies = new_random(7), {}, {}
  local cells, map = new_walls(random, 0.05), new_cells(zero)
  for i = 1, settings.size(200) do
    local x, y = random:between(16, SIDE - 16), random:between(16, SIDE - 16)
    enemies[i] = { x = x + random:between(-12, 12), y = y + random:between(-12, 12), threat = 1 }
    agents[i] = { x = x, y = y, enemy = enemies[i] }
    cells[math.floor(y) * SIDE + math.floor(x) + 1] = false
  end
  by_hand.stamp_all(map, SIDE, enemies, 12)
  local brain = cover_brain(new_grid(cells), new_grid(map))
  local find, options, world =
    by_hand.cover_finder(cells, map, SIDE, 10, 15, 3), { out = {} }, u.world()
  local chosen, points = brain:decide_all(agents), 0
  for i, agent in ipairs(agents) do
    assert(math.abs(select(2, find(agent)) - chosen.score[i]) < 1e-4, "they differ")
    points = points + #brain:explain(agent).candidates
    world:add(agent, brain)
  end
  local lua = { name = jit and "by hand in LuaJIT" or "by hand in Lua" }
  local versus = { { lua, not jit and 20 or nil } }
  local one, all = { name = "decide", versus = versus }, { name = "decide_all", versus = versus }
  local tick = { name = "a tick, with claims", versus = versus }
  function lua.run()
    for i = 1, #agents do
      find(agents[i])
    end
  end
  function one.run()
    for i = 1, #agents do
      brain:decide(agents[i])
    end
  end
  function all.run()
    brain:decide_all(agents, options)
  end
  function tick.run()
    world:tick(1 / 60)
  end
  local title = ("%d agents taking cover among %.0f points each"):format(#agents, points / #agents)
  race.run { title = title, unit = "agent", count = #agents, seconds = 3, lua, one, all, tick }
end

local function run()
  race_stamps()
  if not jit then
    race_flood()
  end
  race_cover()
end

return { luajit = true, run = run }
