-- The report on a situation, and its table with bars.

local check = require "utility.declare.check"
local curve = require "utility.declare.curve"
local display = require "utility.tune.output.display"
local json = require "utility.files.json"
local limits = require "utility.plan.limits"
local models = require "utility.tune.model.models"
local report_text = require "utility.decide.report"
local scene_scores = require "utility.tune.model.scene_scores"
local selectors = require "utility.plan.selectors"
local siblings = require "utility.tune.model.siblings"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"
local walk = require "utility.plan.walk"

local explain = {}

---@class utility.tune.ReportCandidate: utility.ReportCandidate
---@field chance? number Of being drawn, under a random selector.

---@class utility.tune.Report: utility.tune.SceneReport
---@field candidates utility.tune.ReportCandidate[]
---@field omitted? integer Under `top`, how many more candidates there are.
---@field assumed table<string, number|boolean|string> What the values that were left out were taken to be.
---@field lacks_adverts? true The brain takes adverts, but none is known, so none took part.
---@field selector "best"|"weighted"|"softmax"|"custom" The decision is the best under any.

---@class utility.tune.BrainOptions
---@field brain? string Which of a project's.

---@class utility.tune.ExplainOptions: utility.tune.BrainOptions
---@field top? integer How many candidates to keep, best first.

local BAR_WIDTH = 16
local MOST_CANDIDATES = 60
local DECAY_SPAN = 16 -- exp(-16) is below what a curve can give.

local Report = {}

local check_options = check.options { brain = check.name, top = limits.count }

---Adds each competing candidate's chance. The core's own exponential keeps libm out of it.
---@param candidates utility.tune.ReportCandidate[]
---@param model utility.tune.Model
local function add_chances(candidates, model)
  local settings, decay = model.plan.select, curve.formula("exponential") { m = -DECAY_SPAN }
  local competing, total, may_enter = {}, 0, models.entry(model)
  for _, candidate in ipairs(candidates) do
    if candidate.score > 0 and (candidate.status == "chosen" or candidate.status == "lost") then
      competing[#competing + 1] = may_enter(candidate.action) and candidate or nil
      candidate.chance = 0
    end
  end
  for place, candidate in ipairs(competing) do
    local score, best = candidate.score, competing[1].score
    if settings.kind == "softmax" then
      candidate.chance = decay(math.min((best - score) / settings.temperature / DECAY_SPAN, 1))
    else
      local is_in = place <= (settings.top or place) and score >= (settings.min_ratio or 0) * best
      candidate.chance = is_in and score or 0
    end
    total = total + candidate.chance
  end
  for _, candidate in ipairs(competing) do
    candidate.chance = candidate.chance / total
  end
end

---What a scene took for the values that were left out.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param except? table<string, any>
---@return table<string, number|boolean|string>
function explain.assumed(model, scene, except)
  local assumed = json.object {}
  for _, name in ipairs(scene.assumed) do
    local variable, raw = model.by_name[name], scene.values[name]
    if not (except and except[name]) then
      assumed[name] = siblings.spell(variable, raw)
      if variable.is_boolean and not variable.values and (raw == 0 or raw == 1) then
        assumed[name] = raw == 1
      end
    end
  end
  return assumed
end

---@param brain utility.Subject
---@param given? utility.Situation
---@param options? utility.tune.ExplainOptions
---@return utility.tune.Report
function explain.run(brain, given, options)
  options = check_options("tune.explain", options)
  local model = situation.model(brain, "tune.explain", options.brain)
  local scene = situation.check(model, given)
  local report = scene_scores.report(model, scene) --[[@as utility.tune.Report]]
  report.assumed, report.selector = explain.assumed(model, scene), model.plan.select.kind
  report.lacks_adverts = models.lacks_adverts(model) or nil
  if selectors.by_name[report.selector].is_random then
    add_chances(report.candidates, model)
  end
  if options.top then
    report.omitted = math.max(#report.candidates - options.top, 0)
    report.candidates = tables.slice(report.candidates, 1, options.top)
  end
  return setmetatable(report, Report)
end

---@param message string?
---@return string?
local function error_text(message)
  return message and "error: " .. terminal.safe(tostring(message):match("[^\n]*"))
end

---@param candidate utility.tune.ReportCandidate
---@return string
local function notes_of(candidate)
  local notes = report_text.notes(candidate, display.raw)
  notes[#notes + 1] = candidate.chance and text.format("%.1f", 100 * candidate.chance) .. "% chance"
  notes[#notes + 1] = error_text(candidate.error)
  return table.concat(notes, ", ")
end

---@param rows string[][]
---@param terms utility.ReportTerm[]?
---@param style utility.tune.Style?
local function add_terms(rows, terms, style)
  walk.terms(terms, function(term, indent)
    local dots = term.score and math.ceil(term.score * BAR_WIDTH - 0.5) or 0
    rows[#rows + 1] = {
      indent .. terminal.name(indent == "  " and report_text.term_path(term) or term.name),
      display.raw(term.raw),
      display.score(term.x),
      display.score(term.score),
      terminal.paint(style, "dim", ("─"):rep(dots)),
      error_text(term.error) or "",
    }
    return indent .. "  "
  end, "  ")
end

---@param rows string[][]
---@param candidate utility.tune.ReportCandidate
---@param full number The score that fills a bar.
---@param style utility.tune.Style?
local function add_candidate(rows, candidate, full, style)
  local look = candidate.status == "chosen" and "good"
    or candidate.status == "lost" and "0"
    or "dim"
  local share = candidate.status ~= "means" and (candidate.score or 0) / full or 0
  rows[#rows + 1] = {
    terminal.paint(style, look, display.candidate(candidate)),
    "",
    "",
    terminal.paint(style, look, display.score(candidate.score)),
    terminal.paint(style, look, terminal.bar(share, BAR_WIDTH)),
    notes_of(candidate),
  }
  for _, line in ipairs(display.plan_lines(candidate)) do
    rows[#rows + 1] = { line = "  " .. line }
  end
  add_terms(rows, candidate.terms, style)
  for _, goal in ipairs(candidate.goals or {}) do
    local note = goal.predicted and "predicted " .. display.raw(goal.predicted) or ""
    rows[#rows + 1] =
      { "  goal " .. terminal.name(goal.name), display.raw(goal.now), "", "", "", note }
  end
end

---@param report utility.tune.Report
---@param style? utility.tune.Style
---@return string
function explain.render(report, style)
  local candidates, full = report.candidates, 1
  for _, candidate in ipairs(candidates) do
    full = math.max(full, candidate.status ~= "means" and candidate.score or 0)
  end
  local rows = { { "candidate", "raw", "x", "score" } }
  local shown = report.omitted and #candidates or math.min(#candidates, MOST_CANDIDATES)
  for i = 1, shown do
    add_candidate(rows, candidates[i], full, style)
  end
  local purpose = report.plan and report.plan[2] and ", for " .. display.candidate(candidates[1])
  local decision = report.action
      and ("%s%s (score %s)"):format(
        display.candidate(report),
        purpose or "",
        display.score(report.score)
      )
    or "nothing"
  local lines = { "decision: " .. terminal.paint(style, "bold", decision) }
  lines[2] = text.columns(rows, "lrrr")
  local rest = report.omitted or #candidates - shown
  if rest > 0 then
    lines[3] = ("... and %s; --top N shows more"):format(display.count(rest, "more candidate"))
  end
  if report.selector ~= "best" then
    local format = "The decision shown is the best; in the game the %s selector chooses."
    lines[#lines + 1] = format:format(report.selector)
  end
  lines[#lines + 1] = display.lacks_adverts(report)
  lines[#lines + 1] = display.values("assumed", report.assumed)
  return table.concat(lines, "\n")
end

Report.__tostring = explain.render

return explain
