-- What would make an action the best: one input at a time, or one of its own numbers. For a
-- step it is enough to come first in the best one's plan.
-- Each input is scanned outwards from its value, and the first win is narrowed down by bisection.

local add_parameters = require "utility.tune.tools.why_not.params"
local check = require "utility.declare.check"
local curves = require "utility.tune.model.curves"
local domains = require "utility.tune.model.domains"
local edges = require "utility.tune.tools.why_not.edges"
local explain = require "utility.tune.tools.explain"
local models = require "utility.tune.model.models"
local obstacles_of = require "utility.tune.tools.why_not.obstacles"
local render = require "utility.tune.draw.why_not.text"
local report_text = require "utility.decide.report"
local scene_scores = require "utility.tune.model.scene_scores"
local settings = require "utility.tune.model.settings"
local siblings = require "utility.tune.model.siblings"
local situation = require "utility.tune.model.situation"
local step_standing = require "utility.tune.tools.why_not.step"
local tables = require "utility.tables"
local text = require "utility.text"

local why_not = {}

---@class utility.tune.WinningChange
---@field input? string As `utility explain` takes it: "health", or "attack.2.distance".
---@field path? string Of a parameter.
---@field from number
---@field to number
---@field value? string|boolean What `to` stands for, among `values` or for a gate.
---@field was? string The same of `from`, if the situation gave a key.
---@field share? number How much of the input's range the change is.
---@field with? table<string, number> Assumed values that must then be given too.

---@class utility.tune.WhyNot
---@field action string
---@field wins boolean It is the best already, or the first step.
---@field status utility.Status Of its best candidate.
---@field score number
---@field vetoes string[] Its terms that are 0, if it is vetoed; a shared one as "combat.health".
---@field obstacles utility.tune.Obstacle[] The gates and limits in its way, unless it wins.
---@field is_means? true
---@field plan? utility.Chain
---@field plan_cost? number
---@field missing? utility.MissingFact[]
---@field step? utility.tune.StepStanding If it gives something, and does not win.
---@field winner? { action: string, target: any, score: number, plan: utility.Chain?, cost: number? } The purpose.
---@field changes utility.tune.WinningChange[] The smallest first.
---@field joint_changes utility.tune.WinningChange[] Those that have `with`.
---@field weight? utility.tune.WinningChange
---@field rank? utility.tune.WinningChange
---@field cost? utility.tune.WinningChange
---@field within? utility.tune.WinningChange
---@field nearest? utility.tune.WinningChange
---@field cutoff? utility.tune.WinningChange
---@field powerless string[] Inputs of which no value was found to help.
---@field assumed table<string, number|boolean|string>
---@field lacks_adverts? true

local STEPS = 256
local MOST_TARGET_SETTINGS = 64
local BEYOND_SPAN = { 1, 3, 10, 30, 100, 1000, 1e4, 1e6 } -- In spans, for a number with no range.

local WhyNot = { __tostring = render }

why_not.render = render

local check_options = check.options { brain = check.name }

---@param a number
---@param b number
---@return number
local function gap(a, b)
  return a == b and 0 or math.abs(a - b) -- Equal infinities would give NaN.
end

---What a gate over 0..1, a boolean or an input with `values` can be, nearest first; else nil.
---@param variable utility.tune.Variable
---@param from number
---@return { raw: number, content: any }[]?
local function choices_of(variable, from)
  local range = variable.roles.gate and not variable.roles.term and variable.ranges[1]
  local is_more = variable.values or variable.span or variable.siblings[2] or variable.measured
  if range and range.lo == 0 and range.hi == 1 and not is_more then
    return { { raw = from > 0 and 0 or 1, content = from <= 0 } }
  end
  local choices = {}
  for _, content in ipairs(siblings.contents(variable)) do
    local choice = { raw = siblings.raw(variable, content), content = content }
    choices[#choices + 1] = choice.raw and content ~= siblings.UNLISTED and choice or nil
  end
  tables.sort_by(choices, function(choice)
    return choice.raw
  end)
  return choices[1]
    and tables.sort_by(choices, function(choice)
      return gap(choice.raw, from)
    end)
end

---@param variable utility.tune.Variable
---@param lo number
---@param hi number
---@param marks number[]
---@return number[]
local function grid_of(variable, lo, hi, marks)
  local grid = curves.grid(lo, hi, STEPS, marks)
  local is_open = variable.span or variable.roles.goal or variable.roles.distance
  for _, spans in ipairs(is_open and BEYOND_SPAN or {}) do
    grid[#grid + 1] = math.min(hi + spans * (hi - lo), variable.max)
  end
  return grid
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param action string
---@param setting utility.tune.Setting
---@param pause fun()
---@return utility.tune.WinningChange?
local function winning_change(model, scene, action, setting, pause)
  local variable = setting.variable
  local change = { input = setting.name, from = settings.get(scene, setting) }
  local lo, hi = settings.range(model, scene, setting)
  local function wins(given)
    local is_legal = type(given) ~= "number" or (given >= variable.min and given <= variable.max)
    pause()
    return is_legal
      and scene_scores.chooses(
        model,
        settings.set(model, settings.copy(scene), setting, given),
        action
      )
  end
  local choices = choices_of(variable, change.from)
  for _, choice in ipairs(choices or {}) do
    local has_label = domains.is_label(choice.content)
    if
      not change.to and (has_label and wins(choice.content) or not has_label and wins(choice.raw))
    then
      change.to = choice.raw
      if has_label then
        change.value = choice.content
      end
    end
  end
  if not choices and hi > lo then
    local marks = settings.landmarks(model, scene, setting)
    local function reachable(at)
      return variable.is_whole and (at > change.from and math.ceil or math.floor)(at) or at
    end
    change.to = edges.nearest(function(at)
      return wins(reachable(at))
    end, grid_of(variable, lo, hi, marks), change.from, hi - lo)
    change.to = change.to and reachable(change.to)
  end
  local given = not setting.action and scene.given[variable.name]
  change.was = type(given) == "string" and given or nil
  local size = change.to and gap(change.to, change.from)
  change.share = size and (size < hi - lo and size / (hi - lo) or 1)
  return change.to and change or nil
end

---The assumed values without which a change does not win, since they would be assumed anew: with
---`max_health` changed, `health` would be half of that.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param action string
---@param setting utility.tune.Setting
---@param change utility.tune.WinningChange
---@return table<string, number>?
local function values_to_hold(model, scene, action, setting, change)
  local given = change.value ---@type any
  if given == nil then
    given = change.to
  end
  local held = settings.set(model, settings.copy(scene), setting, given)
  local anew, moved = situation.assume_anew(model, held), {}
  for _, name in ipairs(scene.assumed) do
    moved[name] = anew.values[name] ~= held.values[name] and held.values[name] or nil
  end
  return next(moved) and not scene_scores.chooses(model, anew, action) and moved or nil
end

---The situation's settings, then those of targets, the action's own first.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param action string
---@return utility.tune.Setting[]
local function settings_of(model, scene, action)
  local list, shared = settings.list(model, scene, action), 0
  for _, setting in ipairs(list) do
    shared = shared + (setting.action and 0 or 1)
  end
  tables.sort_by(list, function(setting)
    return not setting.action and 1 or setting.action == action and 2 or 3
  end)
  return tables.slice(list, 1, shared + MOST_TARGET_SETTINGS)
end

---@param report utility.Report
---@param action string
---@return utility.ReportCandidate
local function best_candidate(report, action)
  local best
  for _, candidate in ipairs(report.candidates) do
    local is_better = not best
      or best.status == "filter"
      or candidate.status == "means" and best.status ~= "means"
    best = candidate.action == action and is_better and candidate or best
  end
  return best
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param action utility.plan.Action
---@param pause fun()
---@return utility.tune.WhyNot
local function standing(model, scene, action, pause)
  local report = scene_scores.report(model, scene)
  local own, best = best_candidate(report, action.name), report.action and report.candidates[1]
  local result = { action = action.name, status = own.status, score = own.score or 0, vetoes = {} }
  result.wins = report.action == action.name or report.purpose == action.name
  result.obstacles = result.wins and {} or obstacles_of(model, scene, report, own, pause)
  result.is_means, result.missing = action.means, own.missing
  result.plan, result.plan_cost = own.plan, own.cost
  result.winner = best
    and {
      action = best.action,
      target = best.target,
      score = report.score,
      plan = best.plan,
      cost = best.cost,
    }
  result.step = action.gives and not result.wins and step_standing(model, scene, report, own) or nil
  for _, term in ipairs(own.status == "vetoed" and own.terms or {}) do
    result.vetoes[#result.vetoes + 1] = term.score == 0 and report_text.term_path(term) or nil
  end
  return result
end

---@param result utility.tune.WhyNot
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param pause fun()
local function add_changes(result, model, scene, pause)
  local action, is_settled = result.action, {}
  local function helps(setting)
    local change = winning_change(model, scene, action, setting, pause)
    if change then
      change.with = values_to_hold(model, scene, action, setting, change)
      table.insert(change.with and result.joint_changes or result.changes, change)
    end
    is_settled[setting.variable] = is_settled[setting.variable] or change or not setting.action
    return change ~= nil
  end
  for _, setting in ipairs(settings_of(model, scene, action)) do
    if not helps(setting) then
      table.insert(result.powerless, setting.name)
    end
  end
  -- A value that was given once for several lists may help if it changes in them all.
  for _, variable in ipairs(scene.targets and {} or model.every) do
    if is_settled[variable] == false and scene.given[variable.name] ~= nil then
      helps { name = variable.name, variable = variable }
    end
  end
  table.sort(result.changes, function(a, b)
    return a.share < b.share or (a.share == b.share and text.before(a.input, b.input))
  end)
end

---@param brain utility.Subject
---@param action string
---@param given? utility.Situation
---@param pause? fun() Called often, so that the search can be run in slices.
---@param name? string Of the brain.
---@return utility.tune.WhyNot
function why_not.search(brain, action, given, pause, name)
  local model, project, member = models.pick(brain, "tune.why_not", name)
  local asked = situation.action(model, action, "why not")
  local scene = situation.check(model, given)
  pause = pause or function() end
  local result = standing(model, scene, asked, pause)
  result.changes, result.joint_changes, result.powerless = {}, {}, {}
  result.assumed, result.lacks_adverts =
    explain.assumed(model, scene), models.lacks_adverts(model) or nil
  if not result.wins then
    add_changes(result, model, scene, pause)
    add_parameters(result, model, project, member, scene, pause)
  end
  return setmetatable(result, WhyNot)
end

---@param brain utility.Subject
---@param action string
---@param given? utility.Situation
---@param options? utility.tune.BrainOptions
---@return utility.tune.WhyNot
function why_not.run(brain, action, given, options)
  return why_not.search(brain, action, given, nil, check_options("tune.why_not", options).brain)
end

return why_not
