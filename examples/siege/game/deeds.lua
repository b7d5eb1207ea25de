-- What actions do to the town: the hooks that the brains name. Each gets the town last.

local maps = require "game.maps"

local deeds = {}

---@param person siege.Person
---@param x number
---@param y number
---@param stride number
local function step_towards(person, x, y, stride)
  local dx, dy = x - person.x, y - person.y
  local share = stride / math.max(math.sqrt(dx * dx + dy * dy), stride)
  person.x, person.y = person.x + dx * share, person.y + dy * share
end

---Each person keeps to its own `lane` of a tile, so that a crowd spreads out.
---@param person siege.Person
---@param target siege.Place
---@param reach number How near is near enough.
---@param dt number
---@param town siege.Town
---@return boolean? arrived False if there is no way.
local function walk_within(person, target, reach, dt, town)
  local route = maps.route_to(town, target)
  if route:get(person.x, person.y) <= reach then
    return true
  end
  local x, y = route:downhill(person.x, person.y)
  if not x then
    return false
  end
  local stride = person.pace * (person.is_afraid and 1.5 or 1) * dt
  step_towards(person, x + person.lane_x, y + person.lane_y, stride)
end

---@type siege.Approach
function deeds.walk(person, target, dt, town)
  local size = target.size or 0
  local arrived = walk_within(person, target, size * 1.5, dt, town)
  if arrived then
    local spread = 1 + 2 * size
    local x, y = target.x + person.lane_x * spread, target.y + person.lane_y * spread
    if town.walls:get(x, y) == 0 and town.walls:sight(person.x, person.y, x, y) then
      step_towards(person, x, y, person.pace * dt)
    end
  end
  return arrived
end

---@type siege.Approach
function deeds.walk_up_to(person, target, dt, town)
  return walk_within(person, target, 1, dt, town)
end

---@type fun(person: siege.Person, target: siege.Place, town: siege.Town): number
function deeds.travel_time(person, target, town)
  return maps.route_to(town, target):get(person.x, person.y) / person.pace
end

---@param person siege.Person
function deeds.panic(person)
  person.is_afraid = true
end

---@param person siege.Person
function deeds.calm_down(person)
  person.is_afraid = false
end

---@type siege.Deed
function deeds.heal(person)
  person.health, person.shot_by = 100, false
end

---@type siege.Deed
function deeds.take_loaf(_, food, town)
  food.loaves = food.loaves - 1
  if food.loaves == 0 then
    town:remove(food)
  end
end

---@type siege.Deed
function deeds.store_loaf(_, granary)
  granary.loaves = granary.loaves + 1
end

---@type siege.Deed
function deeds.plunder(raider, granary)
  raider.loot, granary.loaves = true, granary.loaves - math.min(granary.loaves, 2)
end

---@type siege.Deed
function deeds.leave(raider, _, town)
  town:remove(raider)
end

---@type siege.Deed
function deeds.strike(_, victim, town)
  town:wound(victim, 15)
end

---@type siege.Deed
function deeds.shoot(guard, raider, town)
  guard.aim_x, guard.aim_y, guard.shot_at = raider.x, raider.y, town.frame
  if town.walls:sight(guard.x, guard.y, raider.x, raider.y) then
    raider.shot_by = guard
    town:wound(raider, 18)
  end
end

---@type siege.Deed
function deeds.breach(_, place, town)
  town:break_wall(place)
end

---@type siege.Deed
function deeds.mend(_, rubble, town)
  town:build_wall(rubble)
end

return deeds
