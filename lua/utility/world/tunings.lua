-- In a world that watches tuning files, the game goes on using its own brains and adverts, while the
-- world runs variants of them. This keeps the pairs, and which watcher tunes each.

local members = require "utility.world.members"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

local SPARE_PAIRS = 64 -- Kept beyond those in use, so that what comes and goes is not compiled anew.

---@class utility.world.Pair
---@field given any What the game knows the brain or the advert by.
---@field tuned any What the world runs.
---@field watcher utility.world.Watcher
---@field member utility.declare.Member Of the source that the watcher's file overrides.
---@field changes? table<string, number> What that file did to it, if it has been applied.

---@class utility.world.Tunings
---@field state utility.world.State
---@field pairs utility.world.Pair[] Oldest first. The list is replaced when any leaves.
---@field by_value table<any, utility.world.Pair|false> By `given` and by `tuned`.
---@field whole? utility.world.Watcher It takes all that has no watcher of its own.
---@field newest number Of the last watcher that began.
---@field private most integer How many pairs there may be before the unused ones are dropped.
local Tunings = {}
Tunings.__index = Tunings

---@param state utility.world.State
---@return utility.world.Tunings
function Tunings.new(state)
  local self = { state = state, pairs = {}, by_value = {}, newest = 0, most = SPARE_PAIRS }
  return setmetatable(self, Tunings)
end

---Appends the tables that a snapshot must copy.
---@param found table[]
function Tunings:add_tables(found)
  found[#found + 1] = self
  found[#found + 1] = self.pairs
  found[#found + 1] = self.by_value
  tables.append(found, self.pairs)
end

---@param state utility.world.State
---@param tuned any A brain or an action.
---@return boolean
local function is_running(state, tuned)
  return state.uses[value.spec(tuned).program or tuned] ~= nil
end

---@private
---@param is_kept fun(pair: utility.world.Pair): any
function Tunings:keep(is_kept)
  local kept, by_value = {}, {}
  for _, pair in ipairs(self.pairs) do
    if is_kept(pair) then
      kept[#kept + 1], by_value[pair.given], by_value[pair.tuned] = pair, pair, pair
    end
  end
  self.pairs, self.by_value = kept, by_value
end

---So that memory cannot run out between the changes that must go together.
---@private
---@param key any
function Tunings:make_room(key)
  self.by_value[key] = self.by_value[key] or false
end

---Gives a brain or an advert to a watcher, with the numbers that it now has.
---@param given any
---@param watcher utility.world.Watcher
---@return utility.world.Pair
function Tunings:assign(given, watcher)
  local member, pair = watcher:member_for(given), self.by_value[given]
  if pair then
    pair.member, pair.watcher, pair.changes = watcher:member_for(pair.given), watcher, nil
    return pair
  end
  if #self.pairs >= self.most then
    self:keep(function(old)
      return old.watcher ~= self.whole or is_running(self.state, old.tuned)
    end)
    self.most = 2 * #self.pairs + SPARE_PAIRS
  end
  pair = { given = given, tuned = given, watcher = watcher, member = member }
  self:make_room(given)
  self.pairs[#self.pairs + 1] = pair
  self.by_value[given] = pair
  return pair
end

---The brains and adverts that the world runs, some of them many times, in an order that is always the same.
---@param state utility.world.State
---@return any[]
local function values_in_use(state)
  local values, entities = {}, {}
  for slot = 1, state.slots do
    values[#values + 1] = state.brains[slot] and state.brains[slot].program or nil
  end
  for entity in pairs(state.adverts) do
    entities[#entities + 1] = entity
  end
  table.sort(entities)
  for _, entity in ipairs(entities) do
    for _, name in ipairs(text.sorted_keys(state.adverts[entity])) do
      values[#values + 1] = value.spec(state.adverts[entity][name].program).action
    end
  end
  return values
end

---Gives a watcher all that the last one of the whole world had, and all that has none.
---@param watcher utility.world.Watcher
function Tunings:assign_all(watcher)
  local previous = self.whole
  self.whole = watcher
  for _, pair in ipairs(tables.slice(self.pairs, 1)) do
    if pair.watcher == previous then
      self:assign(pair.given, watcher)
    end
  end
  for _, given in ipairs(values_in_use(self.state)) do
    if not self.by_value[given] then
      self:assign(given, watcher)
    end
  end
end

---@param watcher utility.world.Watcher
---@return utility.world.Pair[]
function Tunings:pairs_of(watcher)
  local own = {}
  for _, pair in ipairs(self.pairs) do
    own[#own + 1] = pair.watcher == watcher and pair or nil
  end
  return own
end

---Has the world run another variant.
---@param pair utility.world.Pair
---@param tuned any
function Tunings:put(pair, tuned)
  local old = pair.tuned
  self:make_room(tuned)
  if old ~= tuned and is_running(self.state, old) then
    local swap = pair.member.is == "brain" and members.swap or members.swap_advert
    swap(self.state, old, tuned)
  end
  self.by_value[old] = nil
  self.by_value[pair.given], self.by_value[tuned], pair.tuned = pair, pair, tuned
end

---What the world runs for a value of the game's, which may be new to it.
---@param given any
---@param watcher? utility.world.Watcher For a new one; default: that of the whole world, if any.
---@return any
function Tunings:tuned(given, watcher)
  local pair = self.by_value[given]
  watcher = watcher or self.whole
  if not pair and watcher then
    pair = self:assign(given, watcher)
    watcher:tune_newcomer(pair)
  end
  return pair and pair.tuned or given
end

---For `world:swap`: the watch of the old brain goes to the new one, unless that has its own.
---@param old utility.Brain
---@param new utility.Brain
---@return utility.Brain old As the world runs it.
---@return utility.Brain new The same.
function Tunings:replace(old, new)
  local leaving, known = self.by_value[old], self.by_value[new]
  if not leaving then
    return old, self:tuned(new)
  end
  local watcher = leaving.watcher
  if known and known ~= leaving and known.watcher == self.whole and watcher ~= self.whole then
    watcher:tune_newcomer(self:assign(new, watcher))
  end
  local tuned = self:tuned(new, watcher)
  if known ~= leaving and self.by_value[new].watcher == watcher then
    self:keep(function(pair)
      return pair ~= leaving
    end)
    watcher.is_stale = true
  end
  return leaving.tuned, tuned
end

return Tunings
