-- A moment from above: the agent and its candidates, where they stood.

local moment_scores = require "utility.tune.studio.moments.scores"
local tables = require "utility.tables"
local walk = require "utility.plan.walk"

local MOST_PLACED = 5000
local SENT = { "key", "action", "target", "place", "is_point", "score", "status", "was" }
local PART = 200 -- Candidates in one answer, so that an edit never waits long behind it.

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
---@param candidate utility.tune.ReplayedCandidate
---@param at number[]
---@return table
local function placed(moment, candidate, at)
  local shown, own = moment_scores.candidate(moment, candidate), { at = at }
  for _, key in ipairs(SENT) do
    own[key] = shown[key]
  end
  own.terms = flattened(shown.terms)
  return own
end

---@param moment utility.studio.Moment
---@param done integer How many of its candidates earlier answers went through.
---@return table
return function(moment, done)
  local record, result = moment.record, { placed = {}, unplaced = 0, omitted = 0, axes = {} }
  if not moment.recorded then
    return result
  end
  local recorded, all = moment.reader.brains[record.brain], moment_scores.report(moment).candidates
  result.agent, result.axes = position_in(recorded.inputs, record.inputs, 0)
  for _, candidate in ipairs(tables.slice(all, done + 1, done + PART)) do
    local row = candidate.place and record.targets[candidate.place]
    local at = row and position_in(recorded.target_inputs, row, 1)
    result.placed[#result.placed + 1] = at and placed(moment, candidate, at)
    result.unplaced = result.unplaced + (row and not at and 1 or 0)
  end
  result.done = done + PART < math.min(#all, MOST_PLACED) and done + PART or nil
  result.omitted = math.max(#all - MOST_PLACED, 0)
  return result
end
