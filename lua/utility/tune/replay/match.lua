-- Matches the brain under replay with one of a trace: where each value that it needs was recorded.

local Grouping = require "utility.tune.replay.grouping"
local check = require "utility.declare.check"
local definition = require "utility.tune.trace.definition"
local input_kinds = require "utility.plan.input_kinds"
local json = require "utility.files.json"
local moved_gates = require "utility.tune.replay.moved_gates"
local numbers = require "utility.tune.replay.numbers"
local scoring = require "utility.tune.replay.scoring"
local slots = require "utility.files.trace.slots"
local spaces = require "utility.tune.replay.spaces"
local tables = require "utility.tables"
local text = require "utility.text"
local walk = require "utility.plan.walk"

local match = {}

---A value to copy from a record into a column.
---@class utility.tune.Wire
---@field slot utility.files.Slot
---@field column number[]
---@field numbers? utility.tune.ByRow If it is read on demand.
---@field from integer 0 if it was not recorded.
---@field assumed? number
---@field lacked? string Words for it, if the trace has another input under its name.
---@field is_noted? true As lacking or assumed.
---@field users utility.tune.Pairing[] The actions that cannot do without it.

---An action of the brain, and its namesake in the trace.
---@class utility.tune.Pairing
---@field action utility.tune.ColumnAction
---@field from integer 0 if it is new.
---@field same_when? boolean Its gates on the agent are the recorded ones.
---@field same_filter? boolean
---@field unlisted? boolean It may have targets that the trace does not list.
---@field lacked? string Words for its targets, if they are other points than were recorded.
---@field had_nearest? boolean
---@field reach? { number: number?, from: integer? } The recorded `within`, if it or the action's varies.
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
---@field guesses table<string, true> The replay's assumptions, for those that a decision adds.
---@field has_luck boolean
---@field has_target_luck boolean
---@field has_action_luck boolean It was drawn under `per_action`.
---@field numbers utility.tune.Wire[] Those of `inputs` and `context` that are read on demand.
---@field running integer[] Where the inputs of that kind are recorded.
---@field grouping? utility.tune.Grouping If either brain has groups.
---@field with_targets utility.tune.Pairing[] Those of `actions` that have a list.
---@field without_targets utility.tune.Pairing[]
---@field plan utility.Plan
---@field same_ranks table<utility.tune.ColumnAction, boolean> As far as they have been asked for.
---@field reader utility.tune.Reader
---@field recorded utility.trace.Brain
---@field mapped table<string, utility.plan.Fact> The recorded brain's facts, if only adverts need any now.
---@field way utility.tune.Wire[] What the time to a step that is an advert needs of its target.
---@field same_travel boolean? An offer's speed or travel is the brain's.
---@field cuts? utility.tune.Cuts Made when first needed.

---Wires each slot of a part to the recorded one of its name.
---@param part utility.tune.Part
---@param list "inputs"|"target_inputs"
---@param recorded utility.trace.Brain|utility.trace.Advert
---@param recorded_as? table<string, string> The names that have changed.
---@return utility.tune.Wire[]
function match.wires(part, list, recorded, recorded_as)
  local places, wires = {}, {}
  for place, slot in ipairs(recorded[list]) do
    places[slots.key(slot)] = place
  end
  for i, slot in ipairs(part.layout[list]) do
    local name, action = json.readable(slot.name), slot.action and json.readable(slot.action)
    name = recorded_as and recorded_as[name] or name
    local from = places[slots.key { name = name, kind = slot.kind, action = action }] or 0
    wires[i] = { slot = slot, column = part.columns[slot], from = from, users = {} }
    wires[i].numbers = part.numbers[slot]
    wires[i].assumed = from == 0 and (input_kinds.by_name[slot.kind] or {}).assumed or nil
  end
  return wires
end

---@param plan utility.Plan
---@param gates integer[]
---@param recorded string[]?
---@param recorded_as table<string, string>?
---@return boolean
local function same_gates(plan, gates, recorded, recorded_as)
  local own = {}
  for _, gate in ipairs(gates) do
    local name = json.readable(plan.inputs[gate].name)
    own[recorded_as and recorded_as[name] or name] = true
  end
  return tables.same(own, tables.set(recorded or {}))
end

---The kinds of input that follow from the rest of a record.
match.DERIVED = { distance = true, current_target = true }

---The statuses that replay takes as they were. A commitment it works out again, since ranks may have
---been edited.
match.BARS = { cooldown = true, retry = true, capacity = true }

---@param needs utility.tune.Wire[]
---@param target integer
---@return boolean
function match.has_all(needs, target)
  for i = 1, #needs do
    if not needs[i].column[target] then
      return false
    end
  end
  return true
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
    needed[#needed + 1] = not match.DERIVED[slot.kind] and slot or nil
  end
  for axis, slot in ipairs(measures and layout.position or {}) do
    needed[#needed + 1] = slot
    needed[#needed + 1] = layout.target_position[axis]
  end
  for _, slot in ipairs(needed) do
    local wire = (slot.per_target and self.target_inputs or self.inputs)[slot.place]
    if wire.from == 0 and not wire.is_noted then
      local notes = wire.assumed and self.assumed or self.lacking
      local what = wire.lacked or ("the input " .. text.quote(slot.name))
      notes[#notes + 1] = what
        .. (wire.assumed and ", which was not recorded, holds nothing back" or "")
      wire.is_noted = true
    end
    if not slot.input or layout.required[index][slot.input] then
      table.insert(wire.users, pairing)
    end
    pairing.needs[#pairing.needs + 1] = slot.per_target and wire or nil
  end
end

---A fact is never assumed, since neither value is the harmless one.
---@param self utility.tune.Match
---@param layout utility.files.Slots
local function note_facts(self, layout)
  for _, slot in ipairs(layout.used[layout.facts] or {}) do
    local wire, name = self.inputs[slot.place], text.quote(slot.name)
    local recorded = self.recorded.inputs[wire.from]
    if not recorded then
      table.insert(self.lacking, wire.lacked or ("the input " .. name))
      wire.assumed, wire.is_noted = nil, true
    elseif (recorded.kind == "gate") ~= (slot.kind == "gate") then
      table.insert(
        self.assumed,
        ("%s is as it was recorded, though it is now read otherwise"):format(name)
      )
    end
  end
end

---@param plan utility.Plan
---@return string
local function travel_of(plan)
  return json.encode {
    plan.travel ~= nil,
    scoring.number(plan, plan.travel and { input = plan.travel } or plan.speed or 0),
  }
end

---Notes what the brain adds to an advert that has needs or gives.
---@param self utility.tune.Match
---@param rewired utility.tune.ColumnBrain
local function note_planned_adverts(self, rewired)
  local plan = self.plan
  local is_asked = plan.adverts and (next(rewired.advert_facts) or rewired.offered_travel)
  local old = is_asked and definition.as_run(self.reader, self.recorded)
  self.mapped, self.way = tables.by_name(old and old.facts or {}), {}
  self.same_travel = old and travel_of(old) == travel_of(plan) or nil
  for _, wire in ipairs(self.target_inputs) do
    local is_position = plan.speed and wire.slot.kind == "position"
    local is_travel = plan.travel and wire.slot.input == plan.travel
    self.way[#self.way + 1] = (is_position or is_travel) and wire or nil
  end
end

---@param self utility.tune.Match
---@param pairing utility.tune.Pairing
---@return integer? from
local function own_candidates(self, pairing)
  local old = not pairing.lacked and self.recorded.actions[pairing.from]
  return old and old.targets and pairing.from or nil
end

---Where the recorded brain's decisions have one of its operands; 0 if they do not.
---@param self utility.tune.Match
---@param action string
---@param operand { input: integer }
---@return integer
local function recorded_place(self, action, operand)
  local whole = definition.as_run(self.reader, self.recorded)
  local entry = whole and whole.inputs[operand.input] or {}
  for place, slot in ipairs(self.recorded.inputs) do
    if
      slot.name == entry.name
      and slot.kind == entry.kind
      and (slot.action or action) == action
    then
      return place
    end
  end
  return 0
end

---@param self utility.tune.Match
---@param action utility.plan.Action
---@param pairing utility.tune.Pairing
---@param from integer? The recorded action whose candidates it takes.
local function take_candidates(self, action, pairing, from)
  if not from then
    pairing.unlisted = true
    table.insert(
      self.lacking,
      pairing.lacked or ("targets for the action " .. text.quote(action.name))
    )
    return
  end
  local old = self.recorded.actions[from]
  local now, before = action.within or math.huge, old.within or math.huge
  if type(before) == "table" then
    pairing.reach = { from = recorded_place(self, old.name, before) }
  elseif type(now) == "table" and old.within then
    pairing.reach = { number = before }
  end
  local is_wider = (type(now) == "number" and type(before) == "number" and now > before)
    or (old.nearest and ((action.nearest or math.huge) > old.nearest or not pairing.same_filter))
    or scoring.has_other_nearest(self.plan, action)
  pairing.unlisted = is_wider or (from ~= pairing.from and (old.when ~= nil or old.nearest ~= nil))
  tables.add_to(self.listed, from, pairing)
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

---A trace has running times if its brain fades, and of the actions that read theirs.
---@param self utility.tune.Match
local function find_running_times(self)
  local fading
  self.running = {}
  for place, slot in ipairs(self.recorded.inputs) do
    self.running[#self.running + 1] = slot.kind == "running" and place or nil
  end
  for _, pairing in ipairs(self.actions) do
    fading = fading or pairing.action.fades and pairing.action.label
  end
  if fading and not self.running[1] then
    local whole = definition.as_run(self.reader, self.recorded) or { actions = {} }
    local fade = whole.fade
    for _, action in ipairs(whole.actions) do
      fade = fade or action.fade
    end
    local what = ("the running times for the fade of %s"):format(text.quote(fading))
    self.lacking[#self.lacking + 1] = not fade and what or nil
  end
end

---@param self utility.tune.Match
---@param rewired utility.tune.ColumnBrain
---@param moved utility.tune.MovedGates
local function pair_actions(self, rewired, moved)
  local plan, recorded = self.plan, self.recorded
  local places = tables.places(recorded.actions)
  for index, action in ipairs(plan.actions) do
    local name = json.readable(action.name)
    local pairing = { action = rewired.actions[index], from = places[name] or 0, needs = {} }
    local old, recorded_as = recorded.actions[pairing.from], moved.of_action[name]
    pairing.same_when = old and same_gates(plan, action.when, old.when, recorded_as)
    pairing.same_filter = old and same_gates(plan, action.filter, old.filter, recorded_as)
    self.actions[index], self.by_name[name] = pairing, pairing.action
    note_needs(self, rewired.own, index, pairing)
  end
  for _, name in ipairs(text.sorted_keys(moved.recorded_as)) do
    local was, format = moved.recorded_as[name], "the gate %s is the one that was recorded as %s"
    self.assumed[#self.assumed + 1] = name ~= was
        and format:format(text.quote(name), text.quote(was))
      or nil
  end
end

---@param self utility.tune.Match
---@param old utility.Plan?
local function unwire_changed_inputs(self, old)
  local changed = spaces.changed_inputs(self.plan, self.recorded, old, self.assumed)
  for _, list in ipairs { "inputs", "target_inputs" } do
    for _, wire in ipairs(self[list]) do
      wire.lacked = changed[wire.slot.input]
      local recorded = self.recorded[list][wire.from] or {}
      local was_path = wire.slot.kind == "distance" and recorded.kind == "path"
      wire.from = (wire.lacked or was_path) and 0 or wire.from
    end
  end
end

---@param rewired utility.tune.ColumnBrain
---@param reader utility.tune.Reader
---@param recorded utility.trace.Brain
---@return utility.tune.Match
local function new_match(rewired, reader, recorded)
  local part, plan = rewired.own, rewired.own.plan
  local self = { actions = {}, listed = {}, by_name = {}, lacking = {}, assumed = {}, context = {} }
  self.plan, self.reader, self.recorded, self.same_ranks = plan, reader, recorded, {}
  -- Checking a whole definition is dear, and a later release's would be refused.
  local given = type(recorded.definition) == "table" and recorded.definition or {}
  local drew_per_action = type(given.select) == "table" and given.select.per_action
  local has_groups = plan.groups or given.groups ~= nil
  local has_space = plan.space or given.space ~= nil
  local old = (has_groups or has_space) and definition.as_run(reader, recorded) or nil
  local moved = has_groups and old and moved_gates(plan, old)
    or { recorded_as = {}, of_action = {} }
  self.has_luck = recorded.select == plan.select.kind
  self.has_action_luck = self.has_luck and drew_per_action
  self.has_target_luck = self.has_luck and (plan.select.per_action or not drew_per_action)
  self.inputs = match.wires(part, "inputs", recorded, moved.recorded_as)
  self.target_inputs = match.wires(part, "target_inputs", recorded, moved.recorded_as)
  unwire_changed_inputs(self, old)
  note_facts(self, part.layout)
  note_planned_adverts(self, rewired)
  pair_actions(self, rewired, moved)
  for index, lacked in pairs(spaces.changed_targets(plan, old, self.assumed)) do
    self.actions[index].lacked = lacked
  end
  self.grouping = has_groups and Grouping.new(plan, old, self) or nil
  find_candidates(self, plan)
  if part.layout.offered then
    self.offered = { from = 0, needs = {} }
    note_needs(self, part, part.layout.offered, self.offered)
  end
  find_running_times(self)
  self.numbers = {}
  for i = #self.inputs, 1, -1 do
    self.numbers[#self.numbers + 1] = self.inputs[i].numbers and self.inputs[i]
    if self.inputs[i].slot.of == "context" then
      table.insert(self.context, 1, table.remove(self.inputs, i))
    end
  end
  return self
end

---Whether a `within` that varies, or varied, may reach further in a decision than it did.
---@param pairing utility.tune.Pairing
---@param record utility.trace.Record
---@param row integer
---@return boolean
function match.reaches_further(pairing, record, row)
  local reach = pairing.reach
  if not reach then
    return false
  end
  local before = reach.number or record.inputs[reach.from]
  return (numbers.at(pairing.action.within, row) or math.huge)
    > (type(before) == "number" and before or 0)
end

---@param found utility.tune.Match
---@param record utility.trace.Record
---@return number? time Nil if it was not recorded.
function match.running_time(found, record)
  local time = record.running
  for _, place in ipairs(found.running) do
    local raw = record.inputs[place] -- It is 0 too if only other actions read it.
    time = time or type(raw) == "number" and raw > 0 and raw or nil
  end
  return type(time) == "number" and time or nil
end

---@param plan utility.Plan?
---@param name string
---@return number|string|nil
local function rank_in(plan, name)
  local action = plan and tables.by_name(plan.actions)[name] --[[@as table]]
  return plan and action and scoring.number(plan, action.rank)
end

---Whether an action or an advert whose rank varies has it from the input that the recorded one did.
---@param self utility.tune.Match
---@param action utility.tune.ColumnAction
---@return boolean
function match.has_same_rank(self, action)
  if self.same_ranks[action] == nil then
    local advert = action.advert
    local old = advert and definition.scoring(advert.line)
      or definition.as_run(self.reader, self.recorded)
    self.same_ranks[action] = rank_in(old, json.readable(action.label))
      == rank_in(advert and advert.plan or self.plan, action.label)
  end
  return self.same_ranks[action]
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
    matches[recorded.brain], found.guesses = found, assumed
    least = least and #least <= #found.lacking and least or found.lacking
    for _, what in ipairs(found.assumed) do
      assumed[what] = true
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
