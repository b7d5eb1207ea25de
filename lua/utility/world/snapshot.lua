-- `world:snapshot` and `world:rewind`. A snapshot is a second handle, for the core's state, and a copy of
-- each table of the Lua side that can change. A rewind puts the entries back into the same tables, so
-- what holds those, such as an update's closure, stays right. Whole tables are copied, so a new field
-- needs nothing here; a new table goes into one of `PARTS`.

local core = require("utility.core").world
local errors = require "utility.world.errors"
local observe = require "utility.world.observe"
local runtime = require "utility.runtime"
local states = require "utility.world.state"

local snapshot = {}

local NOTHING = {}

local last_stamp = 0.0

---The fields of a world's state that belong to the present.
local NOT_REWOUND = { "observers", "errors", "interruption", "tunings", "changes" }

---Tables that change together. What changes one sets the part's stamp to false, and a snapshot gives it a
---new number. So a part whose stamp is the same on both sides is not copied.
---@class utility.world.Part
---@field of_registry? boolean The lists are the registry's fields, and not the state's.
---@field lists string[] They must have no gaps and never be replaced, and are copied much faster.
---@field add_others? fun(state: utility.world.State, found: table[])
---@field stamp? fun(state: utility.world.State): number|false Without one it is always copied.

---@param found table[]
---@param item? table
local function add(found, item)
  found[#found + 1] = item
end

---@type utility.world.Part
local FIELDS = {
  lists = {},
  add_others = function(state, found)
    add(found, state)
    add(found, state.registry)
    if state.tunings then
      state.tunings:add_tables(found)
    end
  end,
}

---@type utility.world.Part
local ACTIVITY = {
  lists = { "actions", "owners", "targets", "updates", "groups_started" },
  stamp = function(state)
    return state.activity_stamp
  end,
}

---Hooks are queued between calls only after an interruption, or once memory has run out.
---@type utility.world.Part
local MEMBERS = {
  lists = { "agents", "brains", "starting", "paused" },
  add_others = function(state, found)
    add(found, state.programs)
    add(found, state.uses)
    add(found, state.random_lists)
    add(found, state.adverts)
    add(found, state.tail > 0 and state.queue or nil)
    for key, use in pairs(state.uses) do
      if rawequal(key, use.key) then
        add(found, use)
        add(found, use.random)
      end
    end
    for _, adverts in pairs(state.adverts) do
      add(found, adverts)
    end
  end,
  stamp = function(state)
    return state.tail == 0 and state.members_stamp
  end,
}
runtime.interpret(MEMBERS.add_others)

---@type utility.world.Part
local IDENTITIES = {
  of_registry = true,
  lists = { "identities", "serials", "free" },
  add_others = function(state, found)
    state.registry:add_tables(found)
  end,
  stamp = function(state)
    return state.registry.stamp
  end,
}

---Under an `id` function, any tick may replace an object with a newer one.
---@type utility.world.Part
local OBJECTS = {
  of_registry = true,
  lists = { "objects" },
  stamp = function(state)
    return not state.identify and state.registry.stamp
  end,
}

local PARTS = { FIELDS, ACTIVITY, MEMBERS, IDENTITIES, OBJECTS }

---What a snapshot holds of a part.
---@class utility.world.HeldPart
---@field originals table[] The world's tables.
---@field copies table[] One for each.
---@field stamp number|false
---@field found table[] Room in which to list the next originals.

---@class utility.world.Snapshot
---@field is "snapshot"
---@field state utility.world.State Its world's.
---@field handle userdata
---@field held table<utility.world.Part, utility.world.HeldPart>
---@field work any[] Room for the list that `core.copy` takes.

---@param state utility.world.State
---@return utility.world.Snapshot
function snapshot.new(state)
  local held = {}
  for _, part in ipairs(PARTS) do
    held[part] = { originals = {}, copies = {}, stamp = false, found = {} }
  end
  local handle = states.new_handle(NOTHING, {})
  return { is = "snapshot", state = state, handle = handle, held = held, work = {} }
end

---@param list any[]
---@param length integer
local function cut(list, length)
  for i = #list, length + 1, -1 do
    list[i] = nil
  end
end

---@param work any[]
---@param to table
---@param from table
---@param is_list boolean
local function plan_copy(work, to, from, is_list)
  local at = #work
  work[at + 1] = to
  work[at + 2] = from
  work[at + 3] = is_list
end

---@param state utility.world.State
---@param part utility.world.Part
---@return number|false
local function stamp_of(state, part)
  return part.stamp and part.stamp(state) or false
end

---@param state utility.world.State
local function renew_stamps(state)
  last_stamp = last_stamp + 1
  state.activity_stamp = state.activity_stamp or last_stamp
  state.members_stamp = state.members_stamp or last_stamp
  state.registry.stamp = state.registry.stamp or last_stamp
end

---@param self utility.world.Snapshot
---@param part utility.world.Part
---@return boolean
local function differs(self, part)
  local stamp = stamp_of(self.state, part)
  return not stamp or stamp ~= self.held[part].stamp
end

---@param self utility.world.Snapshot
---@param part utility.world.Part
local function plan_taking(self, part)
  local state, held = self.state, self.held[part]
  local owner, found, copies = part.of_registry and state.registry or state, held.found, held.copies
  cut(found, 0)
  for i, name in ipairs(part.lists) do
    found[i] = owner[name]
  end
  if part.add_others then
    part.add_others(state, found)
  end
  held.stamp = false
  plan_copy(self.work, held.originals, found, true)
  for i = 1, #found do
    copies[i] = copies[i] or {}
    plan_copy(self.work, copies[i], found[i], i <= #part.lists)
  end
end

---@param self utility.world.Snapshot
local function take(self)
  local state = self.state
  renew_stamps(state)
  cut(self.work, 0)
  for _, part in ipairs(PARTS) do
    if differs(self, part) then
      plan_taking(self, part)
    end
  end
  core.copy(self.handle, state.handle, self.work, NOTHING, NOTHING, state.routines)
  for _, part in ipairs(PARTS) do
    local held = self.held[part]
    cut(held.copies, #held.originals)
    held.stamp = stamp_of(state, part)
  end
end

---@param self utility.world.Snapshot
---@param part utility.world.Part
---@param original table
---@return table?
local function copy_of(self, part, original)
  local held = self.held[part]
  for i = 1, #held.originals do
    if rawequal(held.originals[i], original) then
      return held.copies[i]
    end
  end
  return nil
end

---The agents that a rewind takes away, and those that it brings back.
---@param self utility.world.Snapshot
---@return any[] leaving
---@return any[] returning
local function compare_agents(self)
  local present, leaving, returning = self.state.agents, {}, {}
  local past = assert(copy_of(self, MEMBERS, present))
  for slot = 1, math.max(#present, #past) do
    if not rawequal(present[slot], past[slot]) then
      add(leaving, present[slot] or nil)
      add(returning, past[slot] or nil)
    end
  end
  return leaving, returning
end

---A coroutine cannot be rewound, so all are dropped; an update that finds its own gone starts anew.
---@param self utility.world.Snapshot
local function rewind(self)
  local state, work = self.state, self.work
  local past = assert(copy_of(self, FIELDS, state))
  cut(work, 0)
  plan_copy(work, state.routines, NOTHING, false)
  if state.tunings and not copy_of(self, FIELDS, state.tunings) then
    plan_copy(work, state.tunings, state.tunings.new(state), false)
  end
  for _, name in ipairs(NOT_REWOUND) do
    past[name] = state[name]
  end
  for _, part in ipairs(PARTS) do
    local held = self.held[part]
    for i = 1, differs(self, part) and #held.originals or 0 do
      plan_copy(work, held.originals[i], held.copies[i], i <= #part.lists)
    end
  end
  local registry = state.registry
  core.copy(state.handle, self.handle, work, registry.identities, registry.entities, NOTHING)
end

---@param state utility.world.State
---@param method string
---@param ... any
local function tell_observers(state, method, ...)
  if state.observers[1] then
    observe.notify(state, method, ...)
    errors.deliver(state)
  end
end

---No hook may be running.
---@param self utility.world.Snapshot
function snapshot.take(self)
  states.exclusively(self.state, take, self)
  tell_observers(self.state, "snapshot_taken", self)
end

---No hook may be running.
---@param self utility.world.Snapshot
function snapshot.rewind(self)
  local state, leaving, returning = self.state, NOTHING, NOTHING
  if state.observers[1] and differs(self, MEMBERS) then
    leaving, returning = compare_agents(self)
  end
  states.exclusively(state, rewind, self)
  tell_observers(state, "rewound", self, leaving, returning)
end

return snapshot
