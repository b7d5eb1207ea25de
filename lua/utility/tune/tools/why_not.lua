-- What would make an action the best: one input at a time, or its weight or rank.
-- Each input is scanned outwards from its value, and the first win is narrowed down by bisection.

local check = require "utility.declare.check"
local curves = require "utility.tune.model.curves"
local display = require "utility.tune.output.display"
local domains = require "utility.tune.model.domains"
local explain = require "utility.tune.tools.explain"
local groups = require "utility.plan.groups"
local limits = require "utility.plan.limits"
local models = require "utility.tune.model.models"
local numerics = require "utility.tune.base.numerics"
local projects = require "utility.declare.project"
local render = require "utility.tune.draw.why_not_text"
local report_text = require "utility.decide.report"
local settings = require "utility.tune.model.settings"
local siblings = require "utility.tune.model.siblings"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local text = require "utility.text"
local variables = require "utility.tune.model.variables"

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
---@field wins boolean It is the best already.
---@field status utility.Status Of its best candidate.
---@field score number
---@field vetoes string[] Its terms that are 0, if it is vetoed; a shared one as "combat.health".
---@field winner? utility.Candidate
---@field changes utility.tune.WinningChange[] The smallest first.
---@field joint_changes utility.tune.WinningChange[] Those that have `with`.
---@field weight? utility.tune.WinningChange
---@field rank? utility.tune.WinningChange
---@field powerless string[] Inputs of which no value was found to help.
---@field assumed table<string, number|boolean|string>
---@field lacks_adverts? true

local STEPS = 256
local BISECTIONS = 48
local MOST_TARGET_SETTINGS = 64
local RESOLUTION = 1e-4 -- Of an input's range, or of a weight.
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

---The roundest number that wins, near the edge between one that loses and one that wins.
---@param wins fun(at: number): boolean
---@param losing number
---@param winning number
---@param scale? number What the precision is relative to; default: the answer.
---@return number
local function edge(wins, losing, winning, scale)
  local away = winning > losing and 1 or -1
  winning = numerics.bisect(wins, winning, losing, BISECTIONS)
  local step = display.decade(math.max(scale or math.abs(winning), 1e-290) * RESOLUTION)
  for _ = 1, 8 do
    local nearest = numerics.round(winning / step)
    for _, count in ipairs { nearest, nearest + away } do
      if wins(display.tidy(count * step)) then
        return display.tidy(count * step)
      end
    end
    step = step / 10
  end
  return winning
end

---The winning value that is nearest to `from`, looking along a rising grid.
---@param wins fun(at: number): boolean
---@param grid number[]
---@param from number
---@param scale number
---@return number?
local function nearest_win(wins, grid, from, scale)
  local best
  for _, way in ipairs { { 1, #grid, 1 }, { #grid, 1, -1 } } do
    local losing = math.abs(from) < math.huge and from or nil
    for i = way[1], way[2], way[3] do
      if (grid[i] - from) * way[3] > 0 then
        if wins(grid[i]) then
          local found = losing and edge(wins, losing, grid[i], scale) or grid[i]
          best = best and math.abs(best - from) <= math.abs(found - from) and best or found
          break
        end
        losing = grid[i]
      end
    end
  end
  return best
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
---@return utility.tune.WinningChange?
local function winning_change(model, scene, action, setting)
  local variable, trial = setting.variable, settings.copy(scene)
  local change = { input = setting.name, from = settings.get(scene, setting) }
  local lo, hi = settings.range(model, scene, setting)
  local function wins(given)
    local is_legal = type(given) ~= "number" or (given >= variable.min and given <= variable.max)
    return is_legal
      and situation.try_decide(model, settings.set(model, trial, setting, given)) == action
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
    change.to = nearest_win(function(at)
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
  return next(moved) and situation.try_decide(model, anew) ~= action and moved or nil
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

---The number that scales an action's score: its own weight, or if that varies, its nearest group's.
---@param model utility.tune.Model
---@param params utility.tune.Param[]
---@param name string
---@return utility.tune.Param?
local function weight_of(model, params, name)
  local plan, by_holder = model.plan, {}
  for _, param in ipairs(params) do
    local holder = param.group and plan.groups[param.group] or plan.actions[param.action]
    if holder and param.key == "weight" and not param.term then
      by_holder[holder] = param
    end
  end
  local action, nearest = situation.action(model, name), nil
  for _, group in ipairs(groups.around(plan, action)) do
    nearest = by_holder[group] or nearest
  end
  return by_holder[action] or nearest
end

---An action's own rank. One that it takes from a group has no parameter, but can be given one.
---@param model utility.tune.Model
---@param params utility.tune.Param[]
---@param name string
---@param path_of fun(plan_path: string): string
---@return { path: string, plan_path: string, value: number, rule: utility.plan.Rule }?
local function rank_of(model, params, name, path_of)
  local action, index = situation.action(model, name)
  for _, param in ipairs(params) do
    if param.action == index and param.key == "rank" and not param.term then
      return param
    end
  end
  for _, slot in
    ipairs(action.own and type(action.rank) == "number" and models.layout(model).slots or {})
  do
    if slot.action == index and slot.key == "rank" then
      return {
        path = path_of(slot.path),
        plan_path = slot.path,
        value = action.rank,
        rule = slot.rule,
      }
    end
  end
  return nil
end

---Adds the weight, and the rank, that would each be enough.
---@param result utility.tune.WhyNot
---@param model utility.tune.Model
---@param project utility.declare.Project
---@param member utility.declare.Member
---@param scene utility.tune.Scene
local function add_parameters(result, model, project, member, scene)
  local function wins_with(param)
    return function(number)
      local changed = models.with(model, { [param.plan_path] = math.min(number, param.rule.max) })
      return situation.try_decide(changed, scene) == result.action
    end
  end
  local params = models.params(model, project, member)
  local weight = weight_of(model, params, result.action)
  if weight and wins_with(weight)(limits.unsigned.max) then
    local wins, enough = wins_with(weight), math.max(weight.value, 1e-6)
    repeat
      enough = enough * 8
    until wins(enough)
    local to = math.min(edge(wins, weight.value, enough), weight.rule.max)
    result.weight = { path = weight.path, from = weight.value, to = to }
  end
  local rank = rank_of(model, params, result.action, function(path)
    return projects.path(project, member, path)
  end)
  if rank and result.status == "outranked" then
    local winner = situation.action(model, result.winner.action)
    local level = type(winner.rank) == "number" and winner.rank
      or math.min(
        rank.rule.max,
        scene.values[variables.read_by(model, winner.rank.input, winner).name]
      )
    local to = wins_with(rank)(level) and level or level + 1
    result.rank = wins_with(rank)(to) and { path = rank.path, from = rank.value, to = to } or nil
  end
end

---@param report utility.Report
---@param action string
---@return utility.tune.WhyNot
local function standing(report, action)
  local result = { action = action, wins = report.action == action, vetoes = {} }
  result.winner = report.action
    and { action = report.action, target = report.target, score = report.score }
  for _, candidate in ipairs(report.candidates) do
    if candidate.action == action and (not result.status or result.status == "filter") then
      result.status, result.score = candidate.status, candidate.score or 0
      for _, term in ipairs(candidate.status == "vetoed" and candidate.terms or {}) do
        result.vetoes[#result.vetoes + 1] = term.score == 0 and report_text.term_path(term) or nil
      end
    end
  end
  return result
end

---@param result utility.tune.WhyNot
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param pause? fun()
local function add_changes(result, model, scene, pause)
  local action, is_settled = result.action, {}
  local function helps(setting)
    local change = winning_change(model, scene, action, setting)
    if change then
      change.with = values_to_hold(model, scene, action, setting, change)
      table.insert(change.with and result.joint_changes or result.changes, change)
    end
    is_settled[setting.variable] = is_settled[setting.variable] or change or not setting.action
    if pause then
      pause()
    end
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
---@param pause? fun() Called after each input, so that the search can be run in slices.
---@param name? string Of the brain.
---@return utility.tune.WhyNot
function why_not.search(brain, action, given, pause, name)
  local model, project, member = models.pick(brain, "tune.why_not", name)
  situation.action(model, action, "why not")
  local scene = situation.check(model, given)
  local result = standing(situation.report(model, scene), action)
  result.changes, result.joint_changes, result.powerless = {}, {}, {}
  result.assumed, result.lacks_adverts =
    explain.assumed(model, scene), models.lacks_adverts(model) or nil
  if not result.wins then
    add_changes(result, model, scene, pause)
    add_parameters(result, model, project, member, scene)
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
