-- A moment as the page shows it: a report like a situation's, with what the game chose beside it.

local Moment = require "utility.tune.studio.moments.moment"
local display = require "utility.tune.output.display"
local tables = require "utility.tables"

local moment_scores = {}

local MOST_NUMBERS = 4

---The recorded candidates as a report, for when the decision cannot be made again.
---@param recorded utility.tune.RecordedReport
---@return table
local function as_recorded(recorded)
  local candidates = {}
  for i, was in ipairs(recorded.candidates) do
    candidates[i] =
      tables.merged(was, { was = was, plan = was == recorded.winner and recorded.plan or nil })
  end
  tables.sort_by(candidates, function(candidate)
    return candidate.status == "chosen" and -math.huge or -(candidate.score or -1)
  end)
  return tables.merged(recorded, { candidates = candidates })
end

---The report of a moment. Its candidates are shared: see `moment_scores.candidate`.
---@param moment utility.studio.Moment
---@return utility.tune.ReplayedReport
function moment_scores.report(moment)
  return moment:report()
    or moment.recorded and as_recorded(moment.recorded)
    or { action = moment.record.action, candidates = {} }
end

---@param moment utility.studio.Moment
---@param plan? { action: string, advert: integer?, target: string? }[]
---@return table[]?
local function steps_by_card(moment, plan)
  local steps = plan and {}
  for i, step in ipairs(plan or {}) do
    steps[i] = { action = moment:card_of(step) or step.action, target = step.target }
  end
  return steps
end

---A copy of a choice with the names that the page's cards have, which tell an advert from an action.
---@param moment utility.studio.Moment
---@param choice table
---@param winner? { action: string, advert: integer? }
---@return table
local function choice_by_card(moment, choice, winner)
  local shown, name = tables.copy(choice), winner and (moment:card_of(winner) or winner.action)
  shown.plan, shown.purpose = steps_by_card(moment, choice.plan), choice.purpose and name
  shown.action = not choice.purpose and name
    or choice.purpose and shown.plan and shown.plan[1].action
    or choice.action
  return shown
end

---The same report, with its choice as the page takes it.
---@param moment utility.studio.Moment
---@return table
function moment_scores.decision(moment)
  local report = moment_scores.report(moment)
  local shown = choice_by_card(moment, report, report.action and report.candidates[1])
  shown.is_drawn = moment.recorded and moment.reader.brains[moment.record.brain].select ~= "best"
  return shown
end

---A copy of a candidate, for the page.
---@param moment utility.studio.Moment
---@param candidate utility.tune.ReplayedCandidate
---@return table
function moment_scores.candidate(moment, candidate)
  local shown = tables.copy(candidate) ---@type table
  local was, card = candidate.was, moment:card_of(candidate)
  shown.action, shown.has_no_card = card or candidate.action, not card or nil
  shown.index = moment.given and moment.given.index_of[candidate.key]
  shown.was, shown.offer = was and { score = was.score, status = was.status }, nil
  shown.differs, shown.plan =
    Moment.differs(candidate) or nil, steps_by_card(moment, candidate.plan)
  return shown
end

---@param moment utility.studio.Moment
---@param differs boolean
---@return string?
local function brain_note(moment, differs)
  local recorded = moment.reader.brains[moment.record.brain]
  if not moment.brain then
    local format = "Its brain%s is not in this project, so it has no cards. To tune it, give the "
      .. "studio a project that has it, or the trace alone."
    return format:format(recorded.name and ", " .. recorded.name .. "," or "")
  end
  local numbers = (differs or moment.is_variant) and moment:other_numbers() or {}
  local list = display.first_few(numbers, MOST_NUMBERS)
  if moment.is_variant then
    local format = "Its brain is a variant%s. It is scored with its own numbers and your edits, so "
      .. "its dots may be off the cards' curves."
    return format:format(numbers[1] and ", with " .. list or "")
  end
  return numbers[1] and ("The game had %s."):format(list)
end

---What the reader of a moment should know.
---@param moment utility.studio.Moment
---@param differs boolean
---@return string[]
local function notes_of(moment, differs)
  local report, problem = moment:report()
  local notes, cut = { brain_note(moment, differs) }, moment.recorded.cut
  notes[#notes + 1] = problem
    and ("These are the game's scores, and edits cannot be tried on them: %s."):format(problem)
  notes[#notes + 1] = cut > 0
      and ("The trace left out %s."):format(display.count(cut, "more target"))
    or nil
  if report and differs then
    notes[#notes + 1] = report.incomplete
        and "The trace lacks something that these numbers need, so the new winner may be wrong."
      or nil
    notes[#notes + 1] = report.assumed[1]
      and ("Assumed: %s."):format(table.concat(report.assumed, "; "))
  end
  return notes
end

---What the game chose, and whether the report differs from that.
---@param moment utility.studio.Moment
---@return table
function moment_scores.recorded(moment)
  local recorded, report = moment.recorded, moment_scores.report(moment)
  if not recorded then
    return { action = moment.record.action, notes = {} }
  end
  local shown = choice_by_card(moment, recorded, recorded.winner)
  shown.candidates, shown.winner, shown.key = nil, nil, recorded.winner and recorded.winner.key
  shown.changed, shown.differs = report.changed, report.changed
  for _, candidate in ipairs(report.candidates) do
    shown.differs = shown.differs or Moment.differs(candidate)
  end
  shown.selector = moment.reader.brains[moment.record.brain].select
  shown.notes = notes_of(moment, shown.differs)
  return shown
end

return moment_scores
