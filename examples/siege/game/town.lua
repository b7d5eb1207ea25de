-- The whole state of a game, and its rules. It needs no LÖVE, and the same calls always give the
-- same game. Places are in tiles, and times in seconds.

local kinds = require "game.kinds"
local level = require "game.level"
local maps = require "game.maps"
local people = require "game.people"
local things_in = require "game.things"
local u = require "utility"

---@class siege.Place
---@field x number
---@field y number
---@field size? number

---@class siege.Object: siege.Place
---@field id integer
---@field kind string
---@field [string] any

---@alias siege.Person siege.Object
---@alias siege.Approach fun(person: siege.Person, target: siege.Place, dt: number, town: siege.Town): boolean?
---@alias siege.Deed fun(person: siege.Person, target: siege.Object, town: siege.Town)

---@class siege.Town
---@field world utility.World
---@field project table<string, any> The brain or the advert of each kind of object.
---@field frame integer
---@field objects siege.Object[]
---@field [string] any Its other lists, and the grids of maps.lua.
local Town = {}
Town.__index = Town

Town.FRAME_TIME = 1 / 60
Town.LISTS = {
  "objects",
  "townsfolk",
  "villagers",
  "guards",
  "raiders",
  "posts",
  "houses",
  "granaries",
  "camps",
}

local VILLAGERS, GUARDS, MOST_RAIDERS = 200, 30, 120
local FRAMES_BETWEEN = { maps = 10, newcomers = 60, raids = 55 * 60 }

---How many raiders leave a camp, by the second of the raid.
local BANDS = { [1] = 25, [4] = 25, [8] = 30 }

---The town has dice of its own, so that a rewind can put them back.
---@param low number
---@param high number
---@return number
function Town:random(low, high)
  self.dice = self.dice * 16807 % 2147483647
  return low + (high - low) * self.dice / 2147483647
end

---@param list siege.Object[]
---@return siege.Object
function Town:pick(list)
  return list[math.floor(self:random(1, #list + 1))]
end

---@param person siege.Person
---@param ranges { [1]: string, [2]: number, [3]: number }[]
function Town:draw_fields(person, ranges)
  for _, range in ipairs(ranges) do
    person[range[1]] = self:random(range[2], range[3])
  end
end

---Puts a person or a thing in the middle of a place's tile.
---@param name string Its kind.
---@param place siege.Place
---@return siege.Object
function Town:add(name, place)
  local kind = kinds[name]
  self.last_id = self.last_id + 1
  local object = { id = self.last_id, kind = name, size = kind.size, loaves = kind.loaves }
  object.x, object.y = math.floor(place.x) + 0.5, math.floor(place.y) + 0.5
  table.insert(self.objects, object)
  for _, list in ipairs(kind.lists or {}) do
    table.insert(self[list], object)
  end
  if people[name] then
    object.health, object.loot = 100, false
    object.lane_x, object.lane_y = self:random(-0.4, 0.4), self:random(-0.4, 0.4)
    self:draw_fields(object, people[name].traits)
    self:draw_fields(object, people[name].goals)
    self.world:add(object, self.project[name], { interval = people[name].interval })
  elseif self.project[name] then
    self.world:advertise(object, self.project[name])
  end
  return object
end

---@param object siege.Object
function Town:remove(object)
  for _, name in ipairs(Town.LISTS) do
    local list = self[name]
    for i = #list, 1, -1 do
      if list[i] == object then
        table.remove(list, i)
      end
    end
  end
  self.world:remove(object)
end

---@param person siege.Person
---@param damage number
function Town:wound(person, damage)
  person.health = person.health - damage
  if person.health <= 0 then
    self:remove(person)
  end
end

---@param place siege.Place
---@return siege.Object? thing That on its tile, people aside.
function Town:thing_at(place)
  for _, object in ipairs(self.objects) do
    local is_there = math.floor(object.x) == math.floor(place.x)
      and math.floor(object.y) == math.floor(place.y)
    if is_there and not people[object.kind] then
      return object
    end
  end
end

---@param place siege.Place
---@return siege.Person? person The nearest, if it is within two tiles.
function Town:person_near(place)
  local nearest, least = nil, 2 * 2
  for _, object in ipairs(self.objects) do
    local squared = (object.x - place.x) ^ 2 + (object.y - place.y) ^ 2
    if people[object.kind] and squared < least then
      nearest, least = object, squared
    end
  end
  return nearest
end

---Builds on grass or rubble. Whoever stands there steps out.
---@param place siege.Place
function Town:build_wall(place)
  local thing = self:thing_at(place)
  if self.walls:get(place.x, place.y) == 0 and (not thing or thing.kind == "rubble") then
    maps.set_palisade(self, place, true)
    if thing then
      self:remove(thing)
    end
  end
end

---@param place siege.Place
function Town:break_wall(place)
  if self.palisade:get(place.x, place.y) == 1 then
    maps.set_palisade(self, place, false)
    self:add("rubble", place)
  end
end

---@param place siege.Place
function Town:drop_food(place)
  if self.walls:get(place.x, place.y) == 0 and not self:thing_at(place) then
    self:add("food", place)
  end
end

---Plays one frame.
function Town:step()
  local second_of_raid = self.frame % FRAMES_BETWEEN.raids / 60
  local band = BANDS[second_of_raid]
  if band and #self.raiders + band <= MOST_RAIDERS then
    local camp = self:pick(self.camps)
    for _ = 1, band do
      self:add("raider", camp)
    end
  end
  if self.frame % FRAMES_BETWEEN.newcomers == 0 then
    if #self.guards < GUARDS then
      self:add("guard", self:pick(self.houses))
    elseif #self.villagers < VILLAGERS then
      self:add("villager", self:pick(self.houses))
    end
  end
  if self.frame % FRAMES_BETWEEN.maps == 0 then
    maps.update(self, math.max(3 - second_of_raid / 8, 0.2)) -- Raiders grow bolder.
  end
  self.world:tick(Town.FRAME_TIME)
  self.frame = self.frame + 1
end

---@param project table<string, any>
---@return siege.Town
function Town.new(project)
  local things = things_in(level)
  local town = setmetatable({ project = project, frame = 0, last_id = 0, dice = 20240229 }, Town)
  town.world = u.world { context = town }
  for _, list in ipairs(Town.LISTS) do
    town[list] = {}
  end
  maps.create(town)
  for _, thing in ipairs(things) do
    town:add(thing.kind, thing)
  end
  for _ = 1, VILLAGERS do
    town:add("villager", town:pick(town.houses))
  end
  for _ = 1, GUARDS do
    town:add("guard", town:pick(town.posts))
  end
  return town
end

return Town
