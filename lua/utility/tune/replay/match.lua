-- Matches the brain under replay with one of a trace: where each value that it needs was recorded.

local check = require "utility.declare.check"
local input_kinds = require "utility.plan.input_kinds"
local json = require "utility.files.json"
local slots = require "utility.files.trace.slots"
local text = require "utility.text"
local walk = require "utility.plan.walk"

local match = {}

---A value to copy from a record into a column.
---@class utility.tune.Wire
---@field slot utility.files.Slot
---@field column number[]
---@field from integer 0 if it was not recorded.
---@field assumed? number
---@field users utility.tune.Pairing[] The actions that cannot do without it.

---An action of the brain, and its namesake in the trace.
---@class utility.tune.Pairing
---@field action utility.tune.ColumnAction
---@field from integer 0 if it is new.
---@field same_when? boolean Its gates on the agent are the recorded ones.
---@field same_filter? boolean
---@field unlisted? boolean It may have targets that the trace does not list.
---@field had_nearest? boolean
---@field needs utility.tune.Wire[] Of each target.

---@class utility.tune.Match
---@field inputs utility.tune.Wire[]
---@field context utility.tune.Wire[]
---@field target_inputs utility.tune.Wire[]
---@field actions utility.tune.Pairing[]
---@field offered? utility.tune.Pairing What the brain needs for any advert.
---@field listed table<integer, utility.tune.Pairing[]> Who takes each recorded action's candidates.
---@field by_name table<string, utility.tune.ColumnAction> By the name as a trace spells it.
---@field lacking string[]
---@field assumed string[]
---@field has_luck boolean
---@field with_targets utility.tune.Pairing[] Those of `actions` that have a list.
---@field without_targets utility.tune.Pairing[]
---@field reader utility.tune.Reader
---@field recorded utility.trace.Brain
---@field cuts? utility.tune.Cuts Made when first needed.

---Wires each slot of a part to the recorded one of its name.
---@param part utility.tune.Part
---@param list "inputs"|"target_inputs"
---@param recorded utility.trace.Brain|utility.trace.Advert
---@return utility.tune.Wire[]
function match.wires(part, list, recorded)
  local places, wires = {}, {}
  for place, slot in ipairs(recorded[list]) do
    places[slots.key(slot)] = place
  end
  for i, slot in ipairs(part.layout[list]) do
    local name, action = json.readable(slot.name), slot.action and json.readable(slot.action)
    local from = places[slots.key { name = name, kind = slot.kind, action = action }] or 0
    wires[i] = { slot = slot, column = part.columns[slot], from = from, users = {} }
    wires[i].assumed = from == 0 and (input_kinds.by_name[slot.kind] or {}).assumed or nil
  end
  return wires
end

---@param plan utility.Plan
---@param gates integer[]
---@param recorded string[]?
---@return boolean
local function same_gates(plan, gates, recorded)
  for i, gate in ipairs(gates) do
    if not recorded or json.readable(plan.inputs[gate].name) ~= recorded[i] then
      return false
    end
  end
  return not (recorded and recorded[#gates + 1])
end

---Notes what an action needs. The core works a distance out from positions.
---@param self utility.tune.Match
---@param part utility.tune.Part
---@param index integer
---@param pairing utility.tune.Pairing
local function note_needs(self, part, index, pairing)
  local plan, layout, needed = part.plan, part.layout, {}
  local measures = walk.implies_distance(plan, plan.actions[index] or { list = 0 })
  for _, slot in ipairs(layout.used[index]) do
    measures = measures or slot.kind == "distance"
    needed[#needed + 1] = slot.kind ~= "distance" and slot or nil
  end
  for axis, slot in ipairs(measures and layout.position or {}) do
    needed[#needed + 1] = slot
    needed[#needed + 1] = layout.target_position[axis]
  end
  for _, slot in ipairs(needed) do
    local wire = (slot.per_target and self.target_inputs or self.inputs)[slot.place]
    local notes = wire.assumed and self.assumed or self.lacking
    if wire.from == 0 and not wire.users[1] then
      notes[#notes + 1] = "the input " .. text.quote(slot.name)
    end
    table.insert(wire.users, pairing)
    pairing.needs[#pairing.needs + 1] = slot.per_target and wire or nil
  end
end

---@param self utility.tune.Match
---@param pairing utility.tune.Pairing
---@return integer? from
local function own_candidates(self, pairing)
  return (self.recorded.actions[pairing.from] or {}).targets and pairing.from or nil
end

---@param self utility.tune.Match
---@param action utility.plan.Action
---@param pairing utility.tune.Pairing
---@param from integer? The recorded action whose candidates it takes.
local function take_candidates(self, action, pairing, from)
  if not from then
    pairing.unlisted = true
    table.insert(self.lacking, "targets for the action " .. text.quote(action.name))
    return
  end
  local old = self.recorded.actions[from]
  local is_wider = (action.within or math.huge) > (old.within or math.huge)
    or (old.nearest and ((action.nearest or math.huge) > old.nearest or not pairing.same_filter))
  pairing.unlisted = is_wider or (from ~= pairing.from and (old.when ~= nil or old.nearest ~= nil))
  self.listed[from] = self.listed[from] or {}
  table.insert(self.listed[from], pairing)
  pairing.had_nearest = old.nearest ~= nil
end

---A new action can go by the candidates of an old one that has the same list.
---@param self utility.tune.Match
---@param plan utility.Plan
local function find_candidates(self, plan)
  local of_list = {}
  self.with_targets, self.without_targets = {}, {}
  for index, action in ipairs(plan.actions) do
    local pairing = self.actions[index]
    table.insert(action.list and self.with_targets or self.without_targets, pairing)
    of_list[action.list or 0] = of_list[action.list or 0] or own_candidates(self, pairing)
  end
  for index, action in ipairs(plan.actions) do
    local pairing = self.actions[index]
    if action.list then
      take_candidates(self, action, pairing, own_candidates(self, pairing) or of_list[action.list])
    end
  end
end

---@param rewired utility.tune.ColumnBrain
---@param reader utility.tune.Reader
---@param recorded utility.trace.Brain
---@return utility.tune.Match
local function new_match(rewired, reader, recorded)
  local part, plan, places = rewired.own, rewired.own.plan, {}
  local self = { actions = {}, listed = {}, by_name = {}, lacking = {}, assumed = {}, context = {} }
  self.reader, self.recorded = reader, recorded
  self.has_luck = recorded.select == plan.select.kind
  self.inputs = match.wires(part, "inputs", recorded)
  self.target_inputs = match.wires(part, "target_inputs", recorded)
  for place, action in ipairs(recorded.actions) do
    places[action.name] = place
  end
  for index, action in ipairs(plan.actions) do
    local name = json.readable(action.name)
    local pairing = { action = rewired.actions[index], from = places[name] or 0, needs = {} }
    local old = recorded.actions[pairing.from]
    pairing.same_when = old and same_gates(plan, action.when, old.when)
    pairing.same_filter = old and same_gates(plan, action.filter, old.filter)
    self.actions[index], self.by_name[name] = pairing, pairing.action
    note_needs(self, part, index, pairing)
  end
  find_candidates(self, plan)
  if part.layout.offered then
    self.offered = { from = 0, needs = {} }
    note_needs(self, part, part.layout.offered, self.offered)
  end
  for i = #self.inputs, 1, -1 do
    if self.inputs[i].slot.of == "context" then
      table.insert(self.context, 1, table.remove(self.inputs, i))
    end
  end
  return self
end

---Matches a brain with each recorded one whose decisions are its own.
---@param rewired utility.tune.ColumnBrain
---@param owned utility.trace.Brain[]
---@param reader utility.tune.Reader
---@param assumed table<string, true> Gets what had to be guessed.
---@return table<integer, utility.tune.Match>
function match.all(rewired, owned, reader, assumed)
  local plan, matches, least = rewired.own.plan, {}, nil
  for _, recorded in ipairs(owned) do
    local found = new_match(rewired, reader, recorded)
    matches[recorded.brain] = found
    least = least and #least <= #found.lacking and least or found.lacking
    for _, what in ipairs(found.assumed) do
      assumed[what .. ", which was not recorded, holds nothing back"] = true
    end
  end
  if least and least[1] then
    local format = "it lacks %s, which %s needs; record again with this brain"
    local who = plan.name and "the brain " .. text.quote(plan.name) or "this brain"
    check.fail(text.printable(reader.path), format, least[1], who)
  elseif plan.select.kind == "custom" then
    assumed["the brain's own selector picks the same place in the ranking as it did"] = true
  end
  return matches
end

return match
