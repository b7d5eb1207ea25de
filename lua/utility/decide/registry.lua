-- Gives the game's values the numbers that the core knows them by. A whole number below 2^31 is its
-- own entity, so that a host can bind columns to it; any other value is 2^31 + its slot here.

local tables = require "utility.tables"
local text = require "utility.text"

local REGISTERED = 0x80000000
local MOST_ITEMS = 268435456
local HASH_MODULUS = 35184372088777 -- A prime below 2^45, so that hashing is exact in doubles.
-- Agents are numbered apart, so that adding one does not change the draws for any target.
local FIRST_SERIAL, FIRST_AGENT_SERIAL = 2 ^ 46, 2 ^ 52
-- A swept object that is still in some list comes back, and should have the same draws. A weak table
-- alone would grow without end under churn, since its size delays the collection that empties it.
local MOST_SWEPT = 1024
local WEAK_KEYS = { __mode = "k" }
local NOTHING = {}

local floor, type = math.floor, type

---@class utility.decide.Registry
---@field objects any[] By slot.
---@field count integer How many slots are in use.
---@field private identify? fun(object: any): any
---@field private lasting boolean
---@field private entities table<any, integer> By identity.
---@field private identities any[] By slot, if it is lasting.
---@field private serials (number|false)[] By slot, if it is lasting.
---@field private swept table<any, number> The serials of objects that were swept lately.
---@field private swept_earlier table<any, number>
---@field private swept_count integer
---@field private next_serial { target: number, agent: number }
---@field private free integer[]
---@field private slots integer The highest ever used.
---@field private buffer integer[]
local Registry = {}
Registry.__index = Registry

local registry = {}

---@param identify? fun(object: any): any Without it, a value is its own identity.
---@param lasting? boolean It outlives a call, so a value with no id has a serial number.
---@return utility.decide.Registry
function registry.new(identify, lasting)
  return setmetatable({
    identify = identify,
    lasting = lasting or false,
    objects = {},
    entities = {},
    identities = {},
    serials = {},
    swept = NOTHING,
    swept_earlier = NOTHING,
    swept_count = MOST_SWEPT,
    next_serial = { target = FIRST_SERIAL, agent = FIRST_AGENT_SERIAL },
    free = {},
    buffer = {},
    count = 0,
    slots = 0,
  }, Registry)
end

---@param value any
---@return boolean
local function is_own_entity(value)
  return type(value) == "number" and value >= 0 and value < REGISTERED and value % 1 == 0
end

---@private
---@param value any
---@return any
function Registry:identity(value)
  if not self.identify then
    return value
  end
  local id = self.identify(value)
  if type(id) ~= "string" and (type(id) ~= "number" or id ~= id) then
    local format = "the world's id function must return a string or a number, got %s for %s"
    local cure = "; every agent and target needs an id"
    error(format:format(text.quote(id), text.quote(value)) .. cure, 0)
  end
  return id
end

---@private
---@param identity any
---@param series "target"|"agent"
---@return number|false serial False for an id, which needs none.
function Registry:serial(identity, series)
  if type(identity) == "number" or type(identity) == "string" then
    return false
  end
  local serial = self.swept[identity] or self.swept_earlier[identity]
  if not serial then
    serial = self.next_serial[series]
    self.next_serial[series] = serial + 1
  end
  return serial
end

---@private
---@param value any
---@param identity any
---@param series "target"|"agent"
---@return integer
function Registry:add(value, identity, series)
  local free = self.free
  local slot = free[#free] or self.slots + 1
  -- The tables grow first, so that running out of memory leaves the slot free.
  self.objects[slot], self.identities[slot] = value, self.lasting and identity
  if self.lasting then
    self.serials[slot] = self:serial(identity, series)
  end
  self.entities[identity] = REGISTERED + slot
  if slot > self.slots then
    self.slots = slot
  else
    free[#free] = nil
  end
  self.count = self.count + 1
  return REGISTERED + slot
end

---The entity of a value, which is given one if need be. The newest value with an id stands for it.
---@param value any Not nil, false or NaN.
---@param series? "target"|"agent"
---@return integer
function Registry:enter(value, series)
  local identity = self:identity(value)
  if is_own_entity(value) and identity == value then
    return floor(value)
  end
  local entity = self.entities[identity]
  if not entity then
    return self:add(value, identity, series or "target")
  end
  self.objects[entity - REGISTERED] = value
  return entity
end

---@param value any
---@return integer?
function Registry:find(value)
  local identity = self:identity(value)
  if is_own_entity(value) and identity == value then
    return floor(value)
  end
  return self.entities[identity]
end

---@param entity integer
---@return any
function Registry:value(entity)
  if entity < REGISTERED then
    return entity
  end
  return self.objects[entity - REGISTERED]
end

---@param list any
---@return any
local function length(list)
  return #list
end

---@param list any
---@return integer? count
---@return string? flaw
local function length_of(list)
  if type(list) ~= "table" and not (type(list) == "userdata" and pcall(length, list)) then
    return nil, "must be a list, got " .. text.quote(list)
  end
  local count = #list
  if type(count) ~= "number" or not (count >= 0 and count <= MOST_ITEMS) then
    return nil, ("must be a list of at most %d items"):format(MOST_ITEMS)
  elseif count == 0 and type(list) == "table" and not getmetatable(list) then
    for key in next, list do
      if type(key) ~= "string" then
        return nil, "must be a list from 1 up, with no gaps, but has only other keys"
      end
    end
  end
  return floor(count)
end

---Enters each value of a list. The table that it returns is reused by the next call.
---@param list any
---@return integer[]? entities Or nil, and then what is wrong in place of the count.
---@return integer|string count
function Registry:enter_all(list)
  local count, flaw = length_of(list)
  if not count then
    return nil, flaw --[[@as string]]
  end
  local buffer, known = self.buffer, self.identify and NOTHING or self.entities
  local is_brief = not self.lasting and not self.identify
  local objects = self.objects
  for i = 1, count do
    local value = list[i]
    local entity = known[value]
    if entity then
      buffer[i] = entity
    elseif is_brief and type(value) == "table" then
      -- What `enter` would come to, in a third of the time: each call enters its lists anew.
      local slot = self.slots + 1
      objects[slot] = value
      self.slots, entity = slot, REGISTERED + slot
      known[value] = entity
      buffer[i] = entity
    elseif value and value == value then
      buffer[i] = self:enter(value)
    else
      return nil, ("has %s at %d; a list must have no gaps"):format(text.quote(value), i)
    end
  end
  return buffer, count
end

---@param id any
---@return number?
local function key_of_id(id)
  if type(id) == "number" and id >= 0 and id < HASH_MODULUS and id % 1 == 0 then
    return id
  elseif type(id) ~= "number" and type(id) ~= "string" then
    return nil
  end
  local source, hash = type(id) == "number" and text.number(id) or id, 1
  for i = 1, #source do
    hash = (hash * 131 + source:byte(i)) % HASH_MODULUS
  end
  return HASH_MODULUS + hash
end

---The number that random draws know an entity by: from its id, else its serial number, else -1.
---@param entity integer
---@return number
function Registry:key(entity)
  if entity < REGISTERED then
    return entity
  end
  local slot = entity - REGISTERED
  local identity = self.identities[slot] or self.objects[slot]
  local key = key_of_id(identity) or key_of_id(tables.peek(identity, "id"))
  return key or self.serials[slot] or -1
end

---@param entity integer
function Registry:forget(entity)
  local slot = entity - REGISTERED
  local identity = self.identities[slot]
  if identity then
    self.free[#self.free + 1] = slot
    self.entities[identity], self.identities[slot], self.objects[slot] = nil, false, false
    self.count = self.count - 1
  end
end

---Forgets every value whose entity is not held.
---@param is_held fun(entity: integer): any
function Registry:sweep(is_held)
  if self.swept_count >= MOST_SWEPT then
    self.swept, self.swept_earlier, self.swept_count = setmetatable({}, WEAK_KEYS), self.swept, 0
  end
  for slot = self.slots, 1, -1 do
    local identity = self.identities[slot]
    if identity and not is_held(REGISTERED + slot) then
      self.swept[identity], self.swept_count = self.serials[slot] or nil, self.swept_count + 1
      self:forget(REGISTERED + slot)
    end
  end
end

---Forgets everything, in a registry that is not lasting. It allocates nothing.
function Registry:clear()
  local entities, objects = self.entities, self.objects
  for slot = 1, self.slots do
    entities[objects[slot]] = nil
    objects[slot] = false
  end
  self.count, self.slots = 0, 0
end

registry.clear = Registry.clear

return registry
