-- A moment from above: the agent and its candidates, where they stood.

local moment_scores = require "utility.tune.studio.moment_scores"
local walk = require "utility.plan.walk"

local MOST_PLACED = 5000

---Nil unless each coordinate was recorded.
---@param slots utility.trace.Slot[]
---@param row any[]
---@param skip integer Entries of the row before the first value.
---@return number[]? position
---@return string[] axes
local function position_in(slots, row, skip)
  local position, axes, is_whole = {}, {}, true
  for place, slot in ipairs(slots) do
    local raw = row[place + skip]
    if slot.kind == "position" then
      is_whole = is_whole and type(raw) == "number" and raw - raw == 0
      axes[#axes + 1], position[#axes + 1] = slot.name, raw
    end
  end
  return is_whole and axes[1] and position or nil, axes
end

---Each term under the names of those around it, with its raw value and its score.
---@param terms utility.ReportTerm[]?
---@return { name: string, raw: number?, score: number? }[]
local function flattened(terms)
  local list = {}
  walk.terms(terms, function(term, prefix)
    list[#list + 1] = { name = prefix .. term.name, raw = term.raw, score = term.score }
    return list[#list].name .. " › "
  end, "")
  return list
end

---@param moment utility.studio.Moment
---@return table
return function(moment)
  local record, result = moment.record, { placed = {}, unplaced = 0, omitted = 0, axes = {} }
  local recorded = moment.recorded and moment.reader.brains[record.brain]
  if recorded then
    result.agent, result.axes = position_in(recorded.inputs, record.inputs, 0)
  end
  for _, candidate in ipairs(moment_scores.report(moment).candidates) do
    local row = candidate.place and record.targets[candidate.place]
    local at = row and recorded and position_in(recorded.target_inputs, row, 1)
    if at and #result.placed < MOST_PLACED then
      local shown = moment_scores.candidate(moment, candidate)
      table.insert(result.placed, {
        key = shown.key,
        action = shown.action,
        target = shown.target,
        place = shown.place,
        at = at,
        is_point = shown.is_point,
        score = shown.score,
        status = shown.status,
        was = shown.was,
        terms = flattened(shown.terms),
      })
    elseif row then
      local count = at and "omitted" or "unplaced"
      result[count] = result[count] + 1
    end
  end
  return result
end
