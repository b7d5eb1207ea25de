-- Gives the game's values the numbers that the core knows them by. A whole number below 2^31 is its
-- own entity, so that a host can bind columns to it; a point has its own too; any other value is
-- 2^31 + its slot here.

local core = require "utility.core"
local objects = require "utility.objects"
local points = require "utility.decide.points"
local text = require "utility.text"

local REGISTERED, FIRST_POINT = points.REGISTERED, points.FIRST
local HASH_MODULUS = 35184372088777 -- A prime below 2^45, so that hashing is exact in doubles.
-- Agents are numbered apart, so that adding one does not change the draws for any target.
local FIRST_SERIAL, FIRST_AGENT_SERIAL = 2 ^ 46, 2 ^ 52
-- A forgotten object may only have been away for a while, and should have the same draws. A weak
-- table alone would grow without end under churn, as its size delays the collection that empties it.
local MOST_UNUSED = 1024
-- For each value that is added, a sweep looks at 4 others, or at 64 slots that are free.
local EFFORT_PER_ADDED, EFFORT_PER_VALUE = 64, 16
local FEWEST_SWEPT = 256
local WEAK_KEYS = { __mode = "k" }
local NOTHING = {}

local floor, type = math.floor, type
local forget, is_unused = core.world.forget, core.world.is_unused

---What the binding needs of a registry, be it a world's or one call's.
---@class utility.decide.Entering
---@field objects any[] By slot.
---@field identities any[] By slot.
---@field serials (number|false)[] By slot.
---@field known table<any, integer> The entities of some values, found without `enter`.
---@field buffer integer[]
---@field enter fun(self: any, value: any): integer
---@field enter_old fun(self: any, value: any): integer

---A world's. It outlives a call, so a value with no id has a serial number.
---@class utility.decide.Registry: utility.decide.Entering
---@field keeps_serials boolean Whether draws may need them after a value has been forgotten.
---@field added integer How many values since the last sweep.
---@field stamp number|false Cleared when a value comes or goes, for snapshots.
---@field entities table<any, integer> By identity. A rewind works it out from `identities`.
---@field private count integer How many slots are in use.
---@field private swept_from? integer The count from which it is swept.
---@field private hand integer The slot that was swept last.
---@field private identify? fun(object: any): any
---@field private world userdata The binding's handle, which remembers where values are.
---@field private unused table<any, number> The serials of objects lately forgotten as unused.
---@field private unused_earlier table<any, number>
---@field private unused_count number
---@field private next_serial { target: number, agent: number }
---@field private free integer[]
---@field private slots integer The highest ever used.
local Registry = {}
Registry.__index = Registry

local registry = {}

---@param world? userdata Nil for one that serves a single call, and so never forgets.
---@param identify? fun(object: any): any Without it, a value is its own identity.
---@return utility.decide.Registry
function registry.new(world, identify)
  local entities = {}
  return setmetatable({
    identify = identify,
    world = world,
    objects = setmetatable({}, points.IN_SLOTS),
    entities = entities,
    known = identify and NOTHING or entities,
    identities = {},
    serials = {},
    unused = NOTHING,
    unused_earlier = NOTHING,
    unused_count = math.huge,
    next_serial = { target = FIRST_SERIAL, agent = FIRST_AGENT_SERIAL },
    free = {},
    buffer = {},
    keeps_serials = false,
    stamp = false,
    added = 0,
    count = 0,
    hand = 0,
    slots = 0,
  }, Registry)
end

---Appends the tables that a snapshot must copy, besides its lists.
---@param found table[]
function Registry:add_tables(found)
  found[#found + 1] = self.next_serial
  found[#found + 1] = self.unused
  found[#found + 1] = self.unused_earlier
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
    local format = "the id function must return a string or a number, got %s for %s"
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
  local serial = self.unused[identity] or self.unused_earlier[identity]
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
  self.stamp = false
  self.objects[slot], self.identities[slot] = false, false
  self.serials[slot] = self:serial(identity, series)
  self.entities[identity] = REGISTERED + slot
  self.objects[slot], self.identities[slot] = value, identity
  if slot > self.slots then
    self.slots = slot
  else
    free[#free] = nil
  end
  self.count, self.added = self.count + 1, self.added + 1
  return REGISTERED + slot
end

---@param value any
---@return integer? entity
---@return any identity
function Registry:find(value)
  local kind = type(value)
  local point = kind == "userdata" and points.entity(value)
  if point then
    return point, value
  end
  local identity = self:identity(value)
  local is_own = kind == "number" and value >= 0 and value < REGISTERED and value % 1 == 0
  return is_own and rawequal(identity, value) and floor(value) or self.entities[identity], identity
end

---The entity of a value, which is given one if need be. The newest value with an id stands for it.
---@param value any Not nil, false or NaN.
---@param series? "target"|"agent"
---@return integer
function Registry:enter(value, series)
  local entity, identity = self:find(value)
  if not entity then
    return self:add(value, identity, series or "target")
  elseif entity >= REGISTERED and entity < FIRST_POINT then
    self.objects[entity - REGISTERED] = value
  end
  return entity
end

---Like `enter`, for a value that may be out of date, and so never replaces another.
---@param value any
---@return integer
function Registry:enter_old(value)
  local entity, identity = self:find(value)
  return entity or self:add(value, identity, "target")
end

---@param entity integer
---@return any
function Registry:value(entity)
  if entity < REGISTERED then
    return entity
  end
  return self.objects[entity - REGISTERED]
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
---@param self utility.decide.Entering
---@param entity integer
---@return number
function registry.key(self, entity)
  local slot = entity - REGISTERED
  if slot < 0 or entity >= FIRST_POINT then
    return slot < 0 and entity or points.key(entity)
  end
  local identity = self.identities[slot]
  return key_of_id(identity) or key_of_id(objects.peek(identity, "id")) or self.serials[slot] or -1
end

---@param entity integer
function Registry:forget(entity)
  local slot = entity - REGISTERED
  local identity = self.identities[slot]
  if identity then
    self.stamp = false
    forget(self.world, entity, identity)
    self.free[#self.free + 1] = slot
    self.entities[identity], self.identities[slot], self.objects[slot] = nil, false, false
    self.count = self.count - 1
  end
end

---@private
---@param slot integer
function Registry:keep_serial(slot)
  self.stamp = false
  if self.unused_count >= math.max(MOST_UNUSED, self.count) then
    self.unused, self.unused_earlier, self.unused_count =
      setmetatable({}, WEAK_KEYS), self.unused, 0
  end
  self.unused[self.identities[slot]] = self.serials[slot] or nil
  self.unused_count = self.unused_count + 1
end

---Lets go of some values that are no longer used. A hand goes round the slots, as fast as values are
---added, so no tick pays for more than its own. A world that does not outgrow twice its first size is
---never swept.
function Registry:sweep()
  local effort, identities, slot = self.added * EFFORT_PER_ADDED, self.identities, self.hand
  self.added, self.swept_from = 0, self.swept_from or 2 * self.count + FEWEST_SWEPT
  if self.count < self.swept_from then
    return
  end
  for _ = 1, self.slots do
    slot = slot % self.slots + 1
    effort = effort - (identities[slot] and EFFORT_PER_VALUE or 1)
    if identities[slot] and is_unused(self.world, REGISTERED + slot) then
      if self.keeps_serials then
        self:keep_serial(slot)
      end
      self:forget(REGISTERED + slot)
    end
    if effort <= 0 then
      break
    end
  end
  self.hand, self.swept_from = slot, FEWEST_SWEPT
end

---The registry of one call of a brain after another, which the binding fills and empties.
---@param numbering userdata
---@return utility.decide.Entering
function registry.for_calls(numbering)
  local values = setmetatable({}, points.IN_SLOTS)
  return {
    numbering = numbering,
    objects = values,
    identities = values,
    serials = NOTHING,
    known = {},
    buffer = {},
    enter = core.enter_for_call,
    enter_old = core.enter_for_call,
  }
end

---The registry of one call that was given an `id` function.
---@param identify fun(object: any): any
---@return utility.decide.Entering
function registry.for_call_with_id(identify)
  return registry.new(nil, objects.identifier(identify))
end

return registry
