-- One decision as a line of a trace. docs/formats.md has the format.

local core = require "utility.core"
local json = require "utility.files.json"
local program = require "utility.decide.program"
local selectors = require "utility.plan.selectors"
local tables = require "utility.tables"

local decision = {}

local concat, number = table.concat, json.number

-- A candidate with one of these statuses has its score written in their place.
local SCORED = { chosen = true, lost = true, outranked = true, vetoed = true }
local NOTHING = {}

---A brain or an advert, as one trace knows it.
---@class utility.files.Defined
---@field number integer
---@field plan utility.Plan
---@field selector? string
---@field layout utility.files.Slots
---@field places table<string, integer> Of its actions, by name.

---What the recorder lends to a line.
---@class utility.files.LineRecorder
---@field labels utility.files.Labels
---@field advert fun(self: any, plan: utility.Plan): utility.files.Defined

---@class utility.files.Line
---@field recorder utility.files.LineRecorder
---@field brain utility.files.Defined
---@field inputs number[]
---@field targets { object: any, place: integer, values: number[] }[]
---@field known table<any, table> The same, by object.
---@field scores string[]
---@field best table<integer, true> The actions whose entry in `scores` is a number.
---@field luck string[]
---@field candidates utility.world.Candidate[] Of the brain's own actions that have targets.
---@field offers utility.world.Candidate[]

---@param field utility.plan.Field
---@param entity any
---@return any
local function follow(field, entity)
  if field.table then
    return field.table[entity]
  end
  for _, key in ipairs(field.keys) do
    entity = entity[key]
    if entity == nil then
      return nil
    end
  end
  return entity
end

---A field that the report has no reading of: a position, or one behind a gate that failed. An
---edited brain may want it. A callback is never asked, since its gate may be what makes it safe.
---@param owner utility.files.Defined
---@param slot utility.files.Slot
---@param entity any
---@return number?
local function read_field(owner, slot, entity)
  local native = program.supplied(owner.plan, slot.input or slot.coordinate or 0, entity)
  if native ~= nil then
    return native or nil
  end
  local ok, given = core.attempt(follow, slot.field, entity)
  local entry = owner.plan.inputs[slot.input] or NOTHING
  if not ok then
    return nil
  elseif given == nil or (entry.values and type(given) ~= "number") then
    local raw = entry.values and entry.values[given] or entry.default
    return raw or type(given) == "boolean" and (given and 1 or 0) or nil
  elseif type(given) == "boolean" then
    return given and 1 or 0
  end
  return type(given) == "number" and given or nil
end

---@param owner utility.files.Defined
---@param list utility.files.Slot[]
---@param values number[]
---@param entity any
---@param context any
---@return string
local function written_values(owner, list, values, entity, context)
  local parts = {}
  for place, slot in ipairs(list) do
    local raw = values[place] ---@type number?
    if not raw and slot.field then
      raw = read_field(owner, slot, slot.of == "context" and context or entity)
    end
    parts[place] = number(raw)
  end
  return concat(parts, ",")
end

---@param used utility.files.Slot[]
---@param readings table<string, number>
---@param inputs number[]
---@param target_inputs? number[]
local function take_readings(used, readings, inputs, target_inputs)
  for i = 1, #used do
    local slot = used[i]
    local raw, values = readings[slot.name], not slot.per_target and inputs or target_inputs
    -- `running` is 0 for all but the current candidate.
    if raw and raw == raw and values and not (raw == 0 and values[slot.place]) then
      values[slot.place] = raw
    end
  end
end

---@param line utility.files.Line
---@param object any
---@return { object: any, place: integer, values: number[] }?
local function target_of(line, object)
  if object ~= nil and not line.known[object] then
    local target = { object = object, place = #line.targets + 1, values = {} }
    line.targets[target.place], line.known[object] = target, target
  end
  return line.known[object]
end

---@param candidate utility.world.Candidate
---@return string
local function outcome(candidate)
  if candidate.status == "vetoed" then
    return "0"
  end
  local is_scored = SCORED[candidate.status]
  return is_scored and json.rounded("%.4g", candidate.score) or '"' .. candidate.status .. '"'
end

---@param candidate utility.world.Candidate
---@return string
local function luck_of(candidate)
  return candidate.luck and json.rounded("%.7g", candidate.luck) or "null"
end

---@param line utility.files.Line
---@param candidate utility.world.Candidate
local function take_candidate(line, candidate)
  local layout, target = line.brain.layout, target_of(line, candidate.target)
  local place = candidate.advert_readings and layout.offered or line.brain.places[candidate.action]
  take_readings(
    layout.used[place] or NOTHING,
    candidate.readings,
    line.inputs,
    target and target.values
  )
  if candidate.advert_readings then
    line.offers[#line.offers + 1] = candidate.advert and candidate
    return
  end
  -- A report lists candidates by score, so an action's first that is scored is its best.
  local is_scored = SCORED[candidate.status]
  if not line.scores[place] or (is_scored and not line.best[place]) then
    line.scores[place], line.best[place] = outcome(candidate), is_scored
    line.luck[place] = target and "null" or luck_of(candidate)
  end
  line.candidates[#line.candidates + 1] = target and candidate
end

---Ties go to the earlier target, so targets are written in the order of their lists.
---@param candidate utility.world.Candidate
---@return integer
local function place_in_list(candidate)
  return candidate.index or 0
end

---@param line utility.files.Line
---@param is_random boolean
---@return string
local function written_candidates(line, is_random)
  local parts = {}
  for i, candidate in ipairs(tables.sort_by(line.candidates, place_in_list)) do
    local action, target = line.brain.places[candidate.action], line.known[candidate.target].place
    local luck = is_random and "," .. luck_of(candidate) or ""
    parts[i] = ("[%d,%d,%s%s]"):format(action, target, outcome(candidate), luck)
  end
  return parts[1] and ',"candidates":[' .. concat(parts, ",") .. "]" or ""
end

---@param line utility.files.Line
---@param made utility.world.Decision
---@param context any
---@return string
local function written_offers(line, made, context)
  local parts = {}
  for i, candidate in ipairs(tables.sort_by(line.offers, place_in_list)) do
    local advert, inputs, target_inputs = line.recorder:advert(candidate.advert), {}, {}
    local layout = advert.layout
    take_readings(layout.used[1], candidate.advert_readings, inputs, target_inputs)
    parts[i] = ("[%d,%d,%s,%s,[%s],[%s]]"):format(
      advert.number,
      line.known[candidate.target].place,
      outcome(candidate),
      luck_of(candidate),
      written_values(advert, layout.inputs, inputs, made.agent, context),
      written_values(advert, layout.target_inputs, target_inputs, candidate.target)
    )
  end
  return parts[1] and ',"offers":[' .. concat(parts, ",") .. "]" or ""
end

---@param line utility.files.Line
---@return string
local function written_targets(line)
  local parts, brain = {}, line.brain
  for i, target in ipairs(line.targets) do
    local values = written_values(brain, brain.layout.target_inputs, target.values, target.object)
    parts[i] = "["
      .. line.recorder.labels:target(target.object)
      .. (values ~= "" and "," or "")
      .. values
      .. "]"
  end
  return parts[1] and ',"targets":[' .. concat(parts, ",") .. "]" or ""
end

---The members for an action and its target.
---@param line utility.files.Line
---@param keys string[] Their names, and that of the advert.
---@param choice { action: string?, target: any, advert: utility.Plan? }
---@return string
local function written_choice(line, keys, choice)
  if not choice.action then
    return ""
  end
  local target = target_of(line, choice.target)
  return keys[1]
    .. json.string(choice.action)
    .. (target and keys[2] .. target.place or "")
    .. (choice.advert and keys[3] .. line.recorder:advert(choice.advert).number or "")
end

local CHOICE_KEYS = { ',"action":', ',"target":', ',"advert":' }
local CURRENT_KEYS = { ',"current":', ',"current_target":', ',"current_advert":' }

---Where the chosen candidate stood among those that competed, for a selector of the game's own.
---@param report utility.Report
---@return string
local function written_place(report)
  local chosen, place = report.candidates[1], 1
  if not report.action or report.score == 0 then
    return ""
  end
  for _, candidate in ipairs(report.candidates) do
    place = place + (candidate.status == "lost" and candidate.score > chosen.score and 1 or 0)
  end
  return ',"place":' .. place
end

---The members of a decision's line that follow its time and its agent.
---@param recorder utility.files.LineRecorder
---@param brain utility.files.Defined
---@param made utility.world.Decision
---@param context any
---@return string
function decision.members(recorder, brain, made, context)
  local line = { recorder = recorder, brain = brain, inputs = {}, targets = {}, known = {} }
  line.scores, line.best, line.luck, line.candidates, line.offers = {}, {}, {}, {}, {}
  local report, kind = made.report, brain.selector
  for _, candidate in ipairs(report.candidates) do
    ---@cast candidate utility.world.Candidate
    take_candidate(line, candidate)
  end
  local is_random = selectors.by_name[kind].is_random
  local inputs = written_values(brain, brain.layout.inputs, line.inputs, made.agent, context)
  local current = { action = made.current, target = made.target, advert = made.advert }
  return concat {
    ',"brain":' .. brain.number,
    written_choice(line, CHOICE_KEYS, report.action and report.candidates[1] or NOTHING),
    report.action and ',"score":' .. json.rounded("%.9g", report.score) or "",
    kind == "custom" and written_place(report) or "",
    written_choice(line, CURRENT_KEYS, current),
    made.committed and ',"committed":true' or "",
    ',"inputs":[' .. inputs .. '],"scores":[' .. concat(line.scores, ",") .. "]",
    is_random and ',"luck":[' .. concat(line.luck, ",") .. "]" or "",
    written_targets(line),
    written_candidates(line, is_random),
    written_offers(line, made, context),
  }
end

return decision
