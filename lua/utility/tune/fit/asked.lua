-- Whether the scenarios ask for a recorded decision to flip: what was recorded lies in one's `given`,
-- and the choice goes from one that it forbids to one that it allows.

local domains = require "utility.tune.model.domains"
local models = require "utility.tune.model.models"
local scenario = require "utility.tune.model.scenario"
local tables = require "utility.tables"
local text = require "utility.text"

local asked = {}

local TAKEN = { capacity = true, retry = true } -- Such a target is as good as absent.

---What a record shows, in the words of a model.
---@class utility.tune.Seen
---@field values table<utility.tune.Variable, number[]> Several, if each target has its own.
---@field has_targets table<string, true> By action or advert.

---@param seen utility.tune.Seen
---@param variable utility.tune.Variable?
---@param raw any
local function note(seen, variable, raw)
  if variable and type(raw) == "number" then
    tables.add_to(seen.values, variable, raw)
  end
end

---@param seen utility.tune.Seen
---@param named table<string, utility.tune.Variable>
---@param slots utility.trace.Slot[]
---@param row any[]
---@param skip integer Entries of the row before the first value.
---@return number[] position
local function note_row(seen, named, slots, row, skip)
  local position = {}
  for place, slot in ipairs(slots) do
    local raw, variable = row[place + skip], named[slot.name]
    if slot.kind == "position" then
      position[#position + 1] = tonumber(raw)
    else
      note(seen, variable, raw)
      note(seen, variable and variable.by_action and variable.by_action[slot.action], raw)
    end
  end
  return position
end

---@param model utility.tune.Model
---@param reader utility.tune.Reader
---@param record utility.trace.Record
---@return utility.tune.Seen
local function read(model, reader, record)
  local seen, recorded = { values = {}, has_targets = {} }, reader.brains[record.brain]
  local origin = note_row(seen, model.by_name, recorded.inputs, record.inputs, 0)
  note(seen, model.running, record.running)
  for name, variable in pairs(record.facts and model.facts or {}) do
    local truth = record.facts[name]
    note(seen, variable, variable.is_boolean and type(truth) == "boolean" and (truth and 1 or 0))
  end
  for _, row in ipairs(record.targets or {}) do
    local square
    for axis, at in ipairs(note_row(seen, model.by_name, recorded.target_inputs, row, 1)) do
      local gap = at - (origin[axis] or 0)
      square = (square or 0) + gap * gap
    end
    note(seen, model.distance, square and math.sqrt(square))
  end
  for _, variable in ipairs(model.list) do
    for place = 1, variable.kind == "current_target" and #(record.targets or {}) or 0 do
      note(seen, variable, place == record.current_target and 1 or 0)
    end
  end
  for _, candidate in ipairs(record.candidates or {}) do
    local name = recorded.actions[candidate[1]].name
    seen.has_targets[name] = seen.has_targets[name] or not TAKEN[candidate[3]] or nil
  end
  for _, action in ipairs(record.offers and models.advert_actions(model) or {}) do
    local named = models.variables_of_advert(model, action)
    for _, offer in ipairs(record.offers) do
      local advert = reader.adverts[offer[1]]
      if advert.action.name == action.called and not (TAKEN[offer[3]] or offer[3] == "filter") then
        seen.has_targets[action.name] = true
        note_row(seen, named, advert.inputs, offer[5], 0)
        note_row(seen, named, advert.target_inputs, offer[6], 0)
      end
    end
  end
  return seen
end

---@param seen utility.tune.Seen
---@param model utility.tune.Model
---@param given table<string, utility.tune.Domain>
---@return boolean
local function shows(seen, model, given)
  for _, name in ipairs(text.sorted_keys(given)) do
    local is_met = false
    for _, raw in ipairs(seen.values[model.by_name[name]] or {}) do
      is_met = is_met or domains.overlap(given[name], { lo = raw, hi = raw })
    end
    if not is_met then
      return false
    end
  end
  return true
end

---@param seen utility.tune.Seen
---@param model utility.tune.Model
---@param region utility.tune.Region
---@return boolean
local function lies_in(seen, model, region)
  local is_inside = shows(seen, model, region.stated)
  for _, action in ipairs(model.plan.actions) do
    local listed = region.targets[action.name]
    if listed and (listed[1] and true) ~= seen.has_targets[action.name] then
      return false
    end
    for _, target in ipairs(listed or {}) do
      is_inside = is_inside and shows(seen, model, target.domains)
    end
  end
  return is_inside
end

---@param region utility.tune.Region
---@param choice { action: string?, purpose: string? } They may be ones that only the trace has.
---@return boolean
local function allows(region, choice)
  return (scenario.allows(region, choice.purpose or choice.action or false, choice.action or false))
end

---@param project utility.declare.Project
---@param regions utility.tune.Region[]
---@param recording utility.tune.Recording
---@return fun(flip: utility.tune.Flip): boolean
function asked.by(project, regions, recording)
  local model_of, members = {}, {}
  for i, region in ipairs(regions) do
    model_of[i], members[i] = scenario.model(project, region)
  end
  local known = setmetatable({}, { __mode = "k" }) -- By record, whether it lies in each region.
  return function(flip)
    local record = flip.record
    local is_inside = known[record] or {}
    for i, region in ipairs(regions) do
      if
        members[i] == project.brains[recording.owner_of[record.brain]]
        and (not region.current or region.current == (record.current or record.group))
        and allows(region, flip)
        and not allows(region, record)
      then
        if is_inside[i] == nil then
          known[record] = is_inside
          is_inside[i] = lies_in(read(model_of[i], recording.reader, record), model_of[i], region)
        end
        if is_inside[i] then
          return true
        end
      end
    end
    return false
  end
end

return asked
