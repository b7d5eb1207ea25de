-- A recorded decision as a situation, with notes on what a situation cannot hold.

local check = require "utility.declare.check"
local json = require "utility.files.json"
local ranges = require "utility.tune.model.ranges"
local siblings = require "utility.tune.model.siblings"
local tables = require "utility.tables"
local text = require "utility.text"

local recorded_situation = {}

local MOST_TARGETS = 8 -- Of one action: each gets its own sliders.
local CHOICES = {
  action = "target",
  current = "current_target",
  purpose = "purpose_target",
  pursued = "pursued_target",
}
local BARS = {
  cooldown = "its cooldown",
  retry = "retry_after",
  capacity = "a claim",
  committed = "a commitment",
}

---@class utility.studio.Reading
---@field model utility.tune.Model
---@field record utility.trace.Record
---@field recorded utility.trace.Brain
---@field variables table<string, utility.tune.Variable> By the name as a trace spells it.
---@field notes string[]

---@param reading utility.studio.Reading
---@param slots utility.trace.Slot[]
---@param row any[]
---@param skip integer Entries of the row before the first value.
---@return table<string, number|string> values
---@return number[] position
local function values_of(reading, slots, row, skip)
  local values, position = json.object {}, {}
  for place, slot in ipairs(slots) do
    local raw, variable = row[place + skip], reading.variables[slot.name]
    if slot.kind == "position" then
      position[#position + 1] = type(raw) == "number" and raw or 0
    elseif variable and (skip == 0 or variable.per_target) then
      -- Of the `since` that each action has of itself, the chosen action's matters most.
      local is_wanted = not values[variable.name] or slot.action == reading.record.action
      local is_stale = variable.kind == "distance" and slot.kind ~= "distance"
      if is_wanted and not is_stale and ranges.allows(variable, raw) then
        values[variable.name] = siblings.spell(variable, raw)
      end
    end
  end
  return values, position
end

---@param reading utility.studio.Reading
---@param place integer In the record's targets.
---@param origin number[] The agent's position.
---@return table
local function target_of(reading, place, origin)
  local row, distance = reading.record.targets[place], reading.model.distance
  local target, position = values_of(reading, reading.recorded.target_inputs, row, 1)
  if distance and not target[distance.name] and position[1] then
    local square = 0
    for axis, at in ipairs(position) do
      local gap = at - (origin[axis] or 0)
      square = square + gap * gap
    end
    target[distance.name] = square <= distance.max and math.sqrt(square) or nil
  end
  local id = type(row[1]) == "number" and text.number(row[1]) or row[1]
  if not reading.model.by_name.name and type(id) == "string" and id ~= "" then
    target.name = id
  end
  return target
end

---The targets of an action that the decision turned on.
---@param record utility.trace.Record
---@param index integer Of the recorded action.
---@param name string
---@return table<integer, true> places
local function vital_places(record, index, name)
  local vital = {}
  for key, target_key in pairs(CHOICES) do
    vital[record[key] == name and record[target_key] or 0] = true
  end
  for _, step in ipairs(record.steps or {}) do
    vital[step[1] == index and step[2] or 0] = true
  end
  return vital
end

---The places of an action's targets, in their order. Of too many, the best are kept.
---@param reading utility.studio.Reading
---@param index integer Of the recorded action.
---@return integer[]
local function target_places(reading, index)
  local record, name, found = reading.record, reading.recorded.actions[index].name, {}
  local is_vital = vital_places(record, index, name)
  for order, entry in ipairs(record.candidates or {}) do
    if entry[1] == index and not BARS[entry[3]] then
      local merit = is_vital[entry[2]] and math.huge
        or type(entry[3]) == "number" and entry[3]
        or -1
      found[#found + 1] = { place = entry[2], order = order, merit = merit }
    end
  end
  tables.sort_by(found, function(entry)
    return -entry.merit
  end)
  if #found > MOST_TARGETS then
    local format = "%s had %d targets; these are the best %d."
    table.insert(reading.notes, format:format(name, #found, MOST_TARGETS))
  end
  local kept = tables.sort_by(tables.slice(found, 1, MOST_TARGETS), function(entry)
    return entry.order
  end)
  for i, entry in ipairs(kept) do
    kept[i] = entry.place
  end
  return kept
end

---The time that `fade` goes by, and the group of an agent that has no current action.
---@param reading utility.studio.Reading
---@param given table
local function add_state(reading, given)
  local record, model = reading.record, reading.model
  if
    model.running and check.obeys(record.running, model.running --[[@as utility.plan.Rule]])
  then
    given[model.running.name] = record.running
  end
  local is_free = not (given.current or model.by_name.current)
  for _, group in ipairs(is_free and model.plan.groups or {}) do
    given.current = json.readable(group.name) == record.group and group.name or given.current
  end
end

---A fact that reads a given input is left to follow it.
---@param reading utility.studio.Reading
---@param given table
local function add_facts(reading, given)
  local model, facts = reading.model, reading.record.facts
  for _, name in ipairs(facts and text.sorted_keys(model.facts) or {}) do
    local variable, holds = model.facts[name], (facts or {})[json.readable(name)]
    local input = model.by_input[variable.reads]
    local is_boolean = variable.kind == "fact" or given[variable.name] == nil
    if type(holds) == "boolean" and is_boolean and not (input and given[input.name]) then
      given[variable.name] = holds
    end
  end
end

---@param reading utility.studio.Reading
---@return utility.Situation
local function situation_of(reading)
  local record, model, actions = reading.record, reading.model, {}
  local given, origin = values_of(reading, reading.recorded.inputs, record.inputs, 0)
  local targets = {}
  for _, action in ipairs(model.plan.actions) do
    actions[json.readable(action.name)] = action
    targets[action.name] = action.called and not record.offers and {} or nil
  end
  for index, recorded in ipairs(reading.recorded.actions) do
    local action, bar = actions[recorded.name], BARS[record.scores[index]]
    local is_current = action and record.current == recorded.name and not record.current_advert
    if action and action.list and recorded.targets then
      local list, has_current = {}, false
      for i, place in ipairs(target_places(reading, index)) do
        list[i] = target_of(reading, place, origin)
        if is_current and place == record.current_target and not has_current then
          list[i].current, has_current = true, true
        end
      end
      targets[action.name], is_current = list, has_current
    end
    if is_current and not model.by_name.current then
      given.current = action.name
    end
    if bar and (record.facts or not record.committed) then
      table.insert(reading.notes, ("%s was held back by %s."):format(recorded.name, bar))
    end
  end
  add_state(reading, given)
  add_facts(reading, given)
  given.targets = given.targets or next(targets) and targets or nil
  return given
end

---@param record utility.trace.Record
---@param notes string[]
local function note_purposes(record, notes)
  if record.purpose then
    local steps = {}
    for i, step in ipairs(record.chain or { { record.action or "" } }) do
      steps[i] = step[1]
    end
    table.insert(
      notes,
      1,
      ("Its plan was %s, %s."):format(table.concat(steps, ", "), record.purpose)
    )
  end
  if record.pursued then
    local how = record.pursued_committed and "was committed to" or "was pursuing"
    table.insert(notes, ("The agent %s its purpose, %s."):format(how, record.pursued))
  end
end

---@param model utility.tune.Model
---@param reader utility.tune.Reader
---@param record utility.trace.Record
---@return table
function recorded_situation.of(model, reader, record)
  local recorded, variables = reader.brains[record.brain], {}
  local reading = { model = model, record = record, recorded = recorded, notes = {} }
  for _, name in ipairs(text.sorted_keys(model.by_name)) do
    variables[json.readable(name)] = model.by_name[name]
  end
  reading.variables = variables
  local given, notes = situation_of(reading), reading.notes
  note_purposes(record, notes)
  notes[#notes + 1] = record.committed and "The agent was committed to its action." or nil
  notes[#notes + 1] = record.offers and "Advertised actions competed too." or nil
  notes[#notes + 1] = recorded.select ~= "best" and "The game's selector need not take the best."
    or nil
  return { t = record.t, action = record.action or false, situation = given, notes = notes }
end

return recorded_situation
