-- The answer to every command: the edits, and under them the scores of what the page is looking at,
-- which is a situation or a moment.

local Moment = require "utility.tune.studio.moments.moment"
local attempt = require "utility.tune.studio.attempt"
local change_list = require "utility.tune.studio.editing.change_list"
local display = require "utility.tune.output.display"
local explain = require "utility.tune.tools.explain"
local json = require "utility.files.json"
local moment_scores = require "utility.tune.studio.moments.scores"
local outline = require "utility.tune.studio.brain.outline"
local ranges = require "utility.tune.model.ranges"
local request = require "utility.tune.studio.request"
local situation_text = require "utility.tune.model.situation_text"
local tables = require "utility.tables"

local MOST_OF_AN_ACTION, MOST_OTHER_TARGETS = 5, 40

---The best candidate of each action, those that must be shown, and a few more.
---@generic T: { action: string, key: string, status: string }
---@param candidates T[] Best first.
---@param is_wanted table<string|false, true> By key.
---@return T[]
local function leading(candidates, is_wanted)
  local kept, counts, spare = {}, {}, MOST_OTHER_TARGETS
  for _, candidate in ipairs(candidates) do
    local kind = (candidate.status == "means" and "means " or "any ") .. candidate.action
    local before = counts[kind] or 0
    if before == 0 or is_wanted[candidate.key] or (before < MOST_OF_AN_ACTION and spare > 0) then
      kept[#kept + 1], counts[kind], spare = candidate, before + 1, spare - math.min(before, 1)
    end
  end
  return kept
end

---@param whole table A report.
---@param is_wanted table<string|false, true>
---@param show fun(candidate: table): table
---@return table
local function report_for_page(whole, is_wanted, show)
  local report = tables.merged(whole, { candidates = leading(whole.candidates, is_wanted) })
  report.omitted, report.winner = #whole.candidates - #report.candidates, nil
  for i, candidate in ipairs(report.candidates) do
    report.candidates[i] = show(candidate)
    report.candidates[i].missing = candidate.missing
      and display.plan_lines { missing = candidate.missing }
  end
  return report
end

---@param brain utility.studio.OpenBrain
---@param given utility.Situation?
---@return table
local function describe_situation(brain, given)
  local model, spans = brain:model(), json.object {}
  local scene = request.scene({ situation = given }, model)
  for _, variable in ipairs(model.list) do
    spans[variable.name] = { ranges.whole(model, variable, scene.values) }
  end
  local words = situation_text.format(given or {})
  return { values = json.object(scene.values), ranges = spans, words = words, unrecorded = {} }
end

---@param brain utility.studio.OpenBrain
---@param asked table
---@return table
local function score_situation(brain, asked)
  local scores = describe_situation(brain, asked.situation)
  local report = explain.run(brain:subject(), asked.situation, { brain = brain.name })
  for _, candidate in
    ipairs(report.candidates --[[@as table[] ]])
  do
    candidate.key = ("%d :%s"):format(candidate.index or 0, candidate.action)
  end
  scores.report = report_for_page(report, { [asked.picked or false] = true }, tables.copy)
  return scores
end

---@param brain utility.studio.OpenBrain
---@param asked table
---@param moment utility.studio.Moment
---@return table
local function score_moment(brain, asked, moment)
  local given = moment.given
  local scores = given and attempt(describe_situation, brain, given.situation)
    or describe_situation(brain, {})
  scores.unrecorded = given and given.unrecorded or tables.names(brain:model().list)
  scores.recorded = moment_scores.recorded(moment)
  local is_wanted = { [asked.picked or false] = true, [scores.recorded.key or false] = true }
  scores.report = report_for_page(moment_scores.decision(moment), is_wanted, function(candidate)
    return moment_scores.candidate(moment, candidate)
  end)
  return scores
end

---@param session utility.studio.Session
---@param asked table
---@return table
return function(session, asked)
  local view = { status = session:status(), changes = change_list(session.edits) }
  local moment = asked.moment and attempt(Moment.at, session, asked.moment)
  local brain = moment and moment.brain or session:brain(asked.brain)
  view.brain, view.moment = brain.name, moment and Moment.describe(session, asked.moment)
  session.scenarios:prefer(brain.name)
  view.lines = outline.changed_curves(brain.source_model, brain:model())
  view.scores, view.problem =
    attempt(moment and score_moment or score_situation, brain, asked, moment)
  return view
end
