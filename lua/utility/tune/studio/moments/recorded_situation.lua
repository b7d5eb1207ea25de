-- A recorded decision as a situation, which the sliders, the map and scenarios can work on. A
-- situation has no timers, claims, commitment or draws, so this says which of those it leaves out.

local check = require "utility.declare.check"
local json = require "utility.files.json"
local models = require "utility.tune.model.models"
local ranges = require "utility.tune.model.ranges"
local recorded_report = require "utility.tune.replay.recorded_report"
local siblings = require "utility.tune.model.siblings"
local tables = require "utility.tables"
local text = require "utility.text"

local recorded_situation = {}

local MOST_TARGETS = 8 -- Of one action: each gets its own sliders.
local MOST_IN_ALL = 256
local CHOICES = { "action", "current", "purpose", "pursued" }
local BARS = { cooldown = "the cooldown", retry = "the retry_after", capacity = "the claims" }
local NOT_OPEN = { retry = "waiting for retry_after", capacity = "claimed", filter = "shut to it" }

---@class utility.studio.RecordedSituation
---@field situation utility.Situation
---@field left_out string[]
---@field unrecorded string[] The inputs of which it has no value.
---@field index_of table<string, integer> By a candidate's key: its place among its action's targets.

---@class utility.studio.Reading: utility.studio.RecordedSituation
---@field model utility.tune.Model
---@field reader utility.tune.Reader
---@field record utility.trace.Record
---@field recorded utility.trace.Brain
---@field variables table<string, utility.tune.Variable> By the name as a trace spells it.
---@field has table<utility.tune.Variable, true> Those that have a value anywhere.

---Copies recorded values into a situation or one of its targets.
---@param reading utility.studio.Reading
---@param into table
---@param named table<string, utility.tune.Variable>
---@param slots utility.trace.Slot[]
---@param row any[]
---@param skip? integer Entries of the row before the first value.
---@return number[] position
local function copy_values(reading, into, named, slots, row, skip)
  local position, is_target = {}, into ~= reading.situation
  for place, slot in ipairs(slots) do
    local raw, variable = row[place + (skip or 0)], named[slot.name]
    variable = variable and slot.action and (variable.by_action or {})[slot.action] or variable
    if slot.kind == "position" then
      position[#position + 1] = type(raw) == "number" and raw or 0
    elseif variable and (variable.per_target or not is_target) and not into[variable.name] then
      local is_stale = variable.kind == "distance" and slot.kind ~= "distance"
      if not is_stale and ranges.allows(variable, raw) then
        into[variable.name], reading.has[variable] = siblings.spell(variable, raw), true
      end
    end
  end
  return position
end

---@param reading utility.studio.Reading
---@param action utility.plan.Action
---@param candidate utility.tune.RecordedCandidate
---@param origin number[] The agent's position.
---@return table
local function target_of(reading, action, candidate, origin)
  local target, distance, offer = json.object {}, reading.model.distance, candidate.offer
  local row, slots = reading.record.targets[candidate.place], reading.recorded.target_inputs
  local position = copy_values(reading, target, reading.variables, slots, row, 1)
  if offer then
    local line, named =
      reading.reader.adverts[offer[1]], models.variables_of_advert(reading.model, action)
    copy_values(reading, reading.situation, named, line.inputs, offer[5])
    copy_values(reading, target, named, line.target_inputs, offer[6])
  end
  if distance and not target[distance.name] and position[1] then
    local square = 0
    for axis, at in ipairs(position) do
      local gap = at - (origin[axis] or 0)
      square = square + gap * gap
    end
    target[distance.name] = square <= distance.max and math.sqrt(square) or nil
    reading.has[distance] = true
  end
  if not reading.model.by_name.name and candidate.target ~= "" then
    target.name = candidate.target
  end
  return target
end

---The keys of the candidates that the decision turned on.
---@param reading utility.studio.Reading
---@return table<string|false, true>
local function vital_keys(reading)
  local record, vital = reading.record, {}
  for _, choice in ipairs(CHOICES) do
    vital[recorded_report.key_of(record, choice)] = true
  end
  for _, step in ipairs(record.steps or {}) do
    local action = reading.recorded.actions[step[1]]
    vital[action and recorded_report.key(action.name, nil, tonumber(step[2])) or false] = true
  end
  for _, step in ipairs(record.offered_steps or {}) do
    vital[recorded_report.key("", step[1], tonumber(step[2]))] = true
  end
  return vital
end

---Why a target was not the agent's to take, if it was not. A situation does not list those.
---@param candidate utility.tune.RecordedCandidate
---@return string?
local function why_not_open(candidate)
  local is_own_filter = candidate.status == "filter" and not candidate.offer
  return candidate.place and not is_own_filter and NOT_OPEN[candidate.status] or nil
end

---Those of an action's candidates that become its targets, in their order.
---@param reading utility.studio.Reading
---@param candidates utility.tune.RecordedCandidate[]
---@param most integer Of more, the best are kept.
---@return utility.tune.RecordedCandidate[]
local function kept_of(reading, candidates, most)
  local open, order, is_vital = {}, {}, vital_keys(reading)
  for place, candidate in ipairs(candidates) do
    open[#open + 1] = candidate.place and not why_not_open(candidate) and candidate or nil
    order[candidate] = place
  end
  if #open > most then
    local format = "all but the best %d of the %d targets of %s"
    table.insert(reading.left_out, format:format(most, #open, open[1].action))
  end
  tables.sort_by(open, function(candidate)
    return is_vital[candidate.key] and -math.huge or -(candidate.score or -1)
  end)
  return tables.sort_by(tables.slice(open, 1, most), function(candidate)
    return order[candidate]
  end)
end

---@param reading utility.studio.Reading
---@param candidates utility.tune.RecordedCandidate[]
---@return table<utility.plan.Action, utility.tune.RecordedCandidate[]>
local function by_action(reading, candidates)
  local own, advertised, found, unknown = {}, {}, {}, {}
  for _, action in ipairs(reading.model.plan.actions) do
    (action.called and advertised or own)[json.readable(action.called or action.name)] = action
    found[action] = action.called and {}
  end
  for _, candidate in ipairs(candidates) do
    local action = (candidate.advert and advertised or own)[candidate.action]
    if action then
      tables.add_to(found, action, candidate)
    elseif candidate.advert then
      unknown[candidate.action] = true
    end
  end
  for _, name in ipairs(text.sorted_keys(unknown)) do
    table.insert(reading.left_out, "the advert " .. name)
  end
  return found
end

---Where all the actions of a list have the same targets, lists those once, so that a change to a
---target is a change for them all.
---@param reading utility.studio.Reading
---@param targets table<string, table[]> By action.
local function list_once(reading, targets)
  local contents, listers = {}, {}
  for _, action in ipairs(reading.model.plan.actions) do
    if targets[action.name] then
      local plain, list = {}, assert(action.list)
      for i, target in ipairs(targets[action.name]) do
        plain[i] = json.encode(tables.merged(target, { current = false }))
      end
      local content = table.concat(plain)
      contents[list] = (contents[list] == nil or contents[list] == content) and content
      local is_current = action.name == reading.situation.current
      listers[list] = is_current and action or listers[list] or action
    end
  end
  for _, action in ipairs(reading.model.plan.actions) do
    if contents[action.list] and listers[action.list] ~= action then
      targets[action.name] = nil
    end
  end
end

---Lists the targets of each action, and says which action is current.
---@param reading utility.studio.Reading
---@param candidates utility.tune.RecordedCandidate[]
---@param origin number[]
local function add_targets(reading, candidates, origin)
  local record, given, targets = reading.record, reading.situation, {}
  local found, current, lists =
    by_action(reading, candidates), recorded_report.key_of(record, "current"), 0
  for action in pairs(found) do
    lists = lists + (action.list and 1 or 0)
  end
  local most = math.max(math.min(MOST_TARGETS, math.floor(MOST_IN_ALL / math.max(lists, 1))), 1)
  for _, action in ipairs(reading.model.plan.actions) do
    local first = (found[action] or {})[1]
    local is_current = not action.list and first and first.key == current
    if action.list and found[action] then
      targets[action.name] = {}
      for i, candidate in ipairs(kept_of(reading, found[action], most)) do
        local target = target_of(reading, action, candidate, origin)
        target.current = candidate.key == current and not is_current or nil
        is_current = is_current or target.current == true
        targets[action.name][i], reading.index_of[candidate.key] = target, i
      end
    end
    if is_current and not reading.model.by_name.current then
      given.current = action.name
    end
    if
      action.list
      and first
      and not first.place
      and (first.status == "when" or BARS[first.status])
    then
      table.insert(
        reading.left_out,
        ("the targets of %s, which were not recorded"):format(action.name)
      )
    end
  end
  list_once(reading, targets)
  given.targets = given.targets or next(targets) and targets or nil
end

---Of the `since` that each action has of itself, the chosen action's stands for those that are the same.
---@param reading utility.studio.Reading
local function share_timers(reading)
  local given = reading.situation
  for _, variable in ipairs(reading.model.list) do
    local chosen = (variable.by_action or {})[reading.record.action]
    local shared = chosen and given[chosen.name] or given[variable.name]
    for _, action in ipairs(variable.by_action and variable.actions or {}) do
      local own = variable.by_action[action].name
      shared = shared or given[own]
      given[own] = given[own] ~= shared and given[own] or nil
    end
    given[variable.name], reading.has[variable] = shared, reading.has[variable] or shared and true
  end
end

---The time that `fade` goes by, and the group of an agent that has no current action.
---@param reading utility.studio.Reading
local function add_state(reading)
  local record, model, given = reading.record, reading.model, reading.situation
  local running = model.running
  if
    running and check.obeys(record.running, running --[[@as utility.plan.Rule]])
  then
    given[running.name] = record.running
  end
  local is_free = not (given.current or model.by_name.current)
  for _, group in ipairs(is_free and model.plan.groups or {}) do
    given.current = json.readable(group.name) == record.group and group.name or given.current
  end
end

---A fact that reads a given input is left to follow it.
---@param reading utility.studio.Reading
local function add_facts(reading)
  local model, facts, given = reading.model, reading.record.facts, reading.situation
  for _, name in ipairs(facts and text.sorted_keys(model.facts) or {}) do
    local variable, holds = model.facts[name], (facts or {})[json.readable(name)]
    local input = model.by_input[variable.reads]
    local is_boolean = variable.kind == "fact" or given[variable.name] == nil
    if type(holds) == "boolean" and is_boolean and not (input and given[input.name]) then
      given[variable.name] = holds
    end
    reading.has[variable] = reading.has[variable] or type(holds) == "boolean" or nil
  end
end

---@param reading utility.studio.Reading
---@param candidates utility.tune.RecordedCandidate[]
local function note_left_out(reading, candidates)
  local record, is_noted = reading.record, {}
  local function note(applies, words)
    reading.left_out[#reading.left_out + 1] = applies and not is_noted[words] and words or nil
    is_noted[words] = is_noted[words] or applies
  end
  for _, candidate in ipairs(candidates) do
    local bar, reason = BARS[candidate.status], why_not_open(candidate)
    note(reason, ("the targets of %s that were %s"):format(candidate.action, reason or ""))
    note(bar and not reason, ("%s of %s"):format(bar or "", candidate.action))
  end
  note(record.committed, "the commitment to " .. tostring(record.current))
  note(record.pursued, "that it was pursuing " .. tostring(record.pursued))
  note(record.cut or record.cut_offers, "the targets that the trace left out")
  note(reading.recorded.select ~= "best", "the game's selector, which need not take the best")
end

---@param model utility.tune.Model
---@param reader utility.tune.Reader
---@param record utility.trace.Record A decision.
---@param report? utility.tune.RecordedReport Its own.
---@return utility.studio.RecordedSituation
function recorded_situation.of(model, reader, record, report)
  local candidates = (report or recorded_report.of(reader, record)).candidates
  local reading = { model = model, reader = reader, record = record, variables = {}, has = {} }
  reading.recorded, reading.situation = reader.brains[record.brain], json.object {}
  reading.left_out, reading.unrecorded, reading.index_of = {}, {}, {}
  for _, name in ipairs(text.sorted_keys(model.by_name)) do
    reading.variables[json.readable(name)] = model.by_name[name]
  end
  note_left_out(reading, candidates)
  local slots = reading.recorded.inputs
  local origin = copy_values(reading, reading.situation, reading.variables, slots, record.inputs)
  add_targets(reading, candidates, origin)
  if record.current and not reading.situation.current then
    table.insert(reading.left_out, "that it was doing " .. record.current)
  end
  share_timers(reading)
  add_state(reading)
  add_facts(reading)
  for _, variable in ipairs(model.list) do
    local is_known = reading.has[variable] or reading.situation[variable.name] ~= nil
    reading.unrecorded[#reading.unrecorded + 1] = not is_known and variable.name or nil
  end
  return reading
end

return recorded_situation
