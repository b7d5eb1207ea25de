-- The answer to every command: the edits, and the scores of what the page is looking at under them.

local attempt = require "utility.tune.studio.attempt"
local display = require "utility.tune.output.display"
local explain = require "utility.tune.tools.explain"
local json = require "utility.files.json"
local outline = require "utility.tune.studio.outline"
local ranges = require "utility.tune.model.ranges"
local request = require "utility.tune.studio.request"
local situation_text = require "utility.tune.model.situation_text"

---@class utility.tune.ReportCandidate
---@field plan_lines? string[]

---@param brain utility.studio.OpenBrain
---@param asked table
---@return table
local function scores(brain, asked)
  local model, spans = brain:model(), json.object {}
  local scene = request.scene(asked, model)
  for _, variable in ipairs(model.list) do
    spans[variable.name] = { ranges.whole(model, variable, scene.values) }
  end
  local report = explain.run(brain:subject(), asked.situation, { brain = brain.name })
  for _, candidate in ipairs(model.plan.facts and report.candidates or {}) do
    candidate.plan_lines = display.plan_lines(candidate)
  end
  return {
    report = report,
    values = json.object(scene.values),
    ranges = spans,
    words = situation_text.format(asked.situation or {}),
  }
end

---@param session utility.studio.Session
---@param asked table
---@return table
return function(session, asked)
  local brain = session:brain(asked.brain)
  local view = { status = session:status(), changes = session.edits:list(), brain = brain.name }
  view.lines = outline.changed_curves(brain.source_model, brain:model())
  view.scores, view.problem = attempt(scores, brain, asked)
  return view
end
