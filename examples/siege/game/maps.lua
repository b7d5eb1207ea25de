-- The town's grids, in which a cell is one tile.

local level = require "game.level"
local u = require "utility"

local maps = {}

---The grids that change during a game, so that a rewind must put them back.
maps.CHANGING = { "palisade", "walls", "danger", "threat", "defence", "way_in" }

local EFFORT_OF_PALISADE = 25

---@return utility.Grid
function maps.new_grid()
  return u.grid { width = #level[1], height = #level }
end

---@param mark string
---@return utility.Grid grid With 1 for each tile that has that character.
local function grid_of(mark)
  return maps.new_grid():fill(function(x, y)
    return level[math.ceil(y)]:sub(math.ceil(x), math.ceil(x)) == mark
  end)
end

---@param town siege.Town
function maps.create(town)
  for _, name in ipairs(maps.CHANGING) do
    town[name] = maps.new_grid()
  end
  town.rocks, town.effort = grid_of("^"), maps.new_grid()
  town.walls:fill(town.rocks):add(town.palisade:fill(grid_of("#")))
  town.layout, town.routes = {}, {}
end

---Draws the influence maps. Danger fades, so it also shows where raiders have just been.
---@param town siege.Town
---@param wariness number The effort that a guard adds to a tile.
function maps.update(town, wariness)
  local walls = town.walls
  town.danger:scale(0.8):stamp_all(town.raiders, { radius = 7, strength = 0.15, walls = walls })
  town.threat:fill(0):stamp_all(town.raiders, { radius = 14, strength = 0.2 })
  town.defence:fill(0):stamp_all(town.guards, { radius = "bow_range", walls = walls })
  town.effort:fill(1):add(town.palisade, EFFORT_OF_PALISADE):add(town.defence, wariness)
  town.way_in:flood(town.granaries, { walls = town.rocks, cost = town.effort })
end

---@param town siege.Town
---@param place siege.Place
---@param is_standing boolean
function maps.set_palisade(town, place, is_standing)
  town.palisade:set(place.x, place.y, is_standing)
  town.walls:set(place.x, place.y, is_standing)
  town.layout = {}
end

---The walking distance to a place from every tile. All who go to one tile share a flood, which is
---kept until the `layout` of the walls is another.
---@param town siege.Town
---@param place siege.Place
---@return utility.Grid
function maps.route_to(town, place)
  local tile = math.floor(place.y) * #level[1] + math.floor(place.x)
  local route = town.routes[tile] or { grid = maps.new_grid() }
  if route.layout ~= town.layout then
    route.grid:flood({ place }, { walls = town.walls })
    route.layout, town.routes[tile] = town.layout, route
  end
  return route.grid
end

return maps
