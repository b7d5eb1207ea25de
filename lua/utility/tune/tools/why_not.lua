-- What would make an action the best: one input at a time, or its weight or rank.
-- Each input is scanned outwards from its value, and the first win is narrowed down by bisection.

local brains = require "utility.declare.brain"
local curves = require "utility.tune.model.curves"
local display = require "utility.tune.output.display"
local explain = require "utility.tune.tools.explain"
local limits = require "utility.plan.limits"
local numerics = require "utility.tune.base.numerics"
local render = require "utility.tune.draw.why_not_text"
local situation = require "utility.tune.model.situation"
local text = require "utility.text"
local variables = require "utility.tune.model.variables"

local why_not = {}

---@class utility.tune.WinningChange
---@field input? string As `utility explain` takes it: "health", or "attack.2.distance".
---@field path? string Of a parameter.
---@field from number
---@field to number
---@field value? string|boolean What `to` stands for, among `values` or for a gate.
---@field share? number How much of the input's range the change is.

---@class utility.tune.WhyNot
---@field action string
---@field wins boolean It is the best already.
---@field status utility.Status Of its best candidate.
---@field score number
---@field vetoes string[] Its terms that are 0, if it is vetoed.
---@field winner? utility.Candidate
---@field changes utility.tune.WinningChange[] The smallest first.
---@field weight? utility.tune.WinningChange
---@field rank? utility.tune.WinningChange
---@field powerless string[] Inputs of which no value was found to help.
---@field assumed table<string, number>

---One value of a scene that can be changed.
---@class utility.tune.Setting
---@field name string
---@field variable utility.tune.Variable
---@field holder table<string, number> The table of the scene in which it is set.

local STEPS = 256
local BISECTIONS = 48
local MOST_TARGET_SETTINGS = 64
local RESOLUTION = 1e-4 -- Of an input's range, or of a weight.
local BEYOND_SPAN = { 1, 3, 10, 30, 100, 1000, 1e4, 1e6 } -- In spans, for a number with no range.

local WhyNot = { __tostring = render }

why_not.render = render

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

---The values of a gate over 0..1 or of an input with `values`, nearest first; nil for any other.
---@param variable utility.tune.Variable
---@param from number
---@return { raw: number, value: string|boolean|nil }[]?
local function choices_of(variable, from)
  local range = variable.roles.gate and not variable.roles.term and variable.ranges[1]
  if range and range.lo == 0 and range.hi == 1 and not variable.values then
    return { { raw = from > 0 and 0 or 1, value = from <= 0 } }
  elseif not variable.values then
    return nil
  end
  local choices = {}
  for key, raw in pairs(variable.values) do
    choices[#choices + 1] = { raw = raw, value = type(key) == "string" and key or nil }
  end
  table.sort(choices, function(a, b)
    local gap_a, gap_b = gap(a.raw, from), gap(b.raw, from)
    if a.raw ~= b.raw then
      return gap_a < gap_b or (gap_a == gap_b and a.raw < b.raw)
    end
    return text.before(b.value and a.value or "", b.value or "")
  end)
  return choices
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
---@param marks number[]
---@return utility.tune.WinningChange?
local function winning_change(model, scene, action, setting, marks)
  local variable, holder = setting.variable, setting.holder
  local own = holder[variable.name]
  local change = { input = setting.name, from = own or scene.values[variable.name] }
  local lo, hi = variables.range(model, variable, scene.values)
  local function wins(raw)
    holder[variable.name] = raw
    local is_legal = raw >= variable.min and raw <= variable.max
    local decided = is_legal and situation.try_decide(model, scene)
    holder[variable.name] = own
    return decided == action
  end
  local choices = choices_of(variable, change.from)
  for _, choice in ipairs(choices or {}) do
    if not change.to and wins(choice.raw) then
      change.to, change.value = choice.raw, choice.value
    end
  end
  if not choices and hi > lo then
    change.to = nearest_win(wins, grid_of(variable, lo, hi, marks), change.from, hi - lo)
  end
  local size = change.to and gap(change.to, change.from)
  change.share = size and (size < hi - lo and size / (hi - lo) or 1)
  return change.to and change or nil
end

---The situation's values, then those of the listed targets, the action's own first.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param action string
---@return utility.tune.Setting[]
local function settings_of(model, scene, action)
  local settings, targets = {}, scene.targets or {}
  local own, others = {}, {}
  for _, variable in ipairs(model.list) do
    local is_shared = false
    for _, user in ipairs(variable.actions) do
      local listed = variable.per_target and targets[user]
      is_shared = is_shared or not listed
      for place, target in ipairs(listed or {}) do
        local name = ("%s.%d.%s"):format(user, place, variable.name)
        local setting = { name = name, variable = variable, holder = target.values }
        table.insert(user == action and own or others, setting)
      end
    end
    if is_shared then
      settings[#settings + 1] = { name = variable.name, variable = variable, holder = scene.values }
    end
  end
  for i = 1, math.min(#own + #others, MOST_TARGET_SETTINGS) do
    settings[#settings + 1] = own[i] or others[i - #own]
  end
  return settings
end

---@param brain utility.Brain
---@param index integer
---@param key string
---@return utility.declare.Param?
local function own_param(brain, index, key)
  for _, param in ipairs(brains.list_params(brain)) do
    if param.action == index and param.key == key and not param.term then
      return param
    end
  end
  return nil
end

---Adds the weight, and the rank, that would each be enough.
---@param result utility.tune.WhyNot
---@param brain utility.Brain
---@param scene utility.tune.Scene
local function add_parameters(result, brain, scene)
  local model = situation.model(brain)
  local index = model.action_index[result.action]
  local function wins_with(param)
    return function(number)
      local changed = brains.with(brain, { [param.path] = math.min(number, param.rule.max) })
      return situation.try_decide(situation.model(changed), scene) == result.action
    end
  end
  local weight, rank = own_param(brain, index, "weight"), own_param(brain, index, "rank")
  if weight and wins_with(weight)(limits.unsigned.max) then
    local wins, enough = wins_with(weight), math.max(weight.value, 1e-6)
    repeat
      enough = enough * 8
    until wins(enough)
    local to = math.min(edge(wins, weight.value, enough), weight.rule.max)
    result.weight = { path = weight.path, from = weight.value, to = to }
  end
  if rank and result.status == "outranked" then
    local level = model.plan.actions[model.action_index[result.winner.action]].rank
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
        result.vetoes[#result.vetoes + 1] = term.score == 0 and term.name or nil
      end
    end
  end
  return result
end

---@param brain utility.Brain
---@param action string
---@param given? utility.Situation
---@param pause? fun() Called after each input, so that the search can be run in slices.
---@return utility.tune.WhyNot
function why_not.search(brain, action, given, pause)
  local model = situation.model(brain, "tune.why_not")
  situation.action(model, action, "why not")
  local scene = situation.check(model, given)
  local result = standing(situation.report(model, scene), action)
  result.changes, result.powerless, result.assumed = {}, {}, explain.assumed(scene)
  if not result.wins then
    local marks = curves.raw_landmarks(model, scene.values)
    for _, setting in ipairs(settings_of(model, scene, action)) do
      local change = winning_change(model, scene, action, setting, marks[setting.variable.name])
      table.insert(change and result.changes or result.powerless, change or setting.name)
      if pause then
        pause()
      end
    end
    table.sort(result.changes, function(a, b)
      return a.share < b.share or (a.share == b.share and text.before(a.input, b.input))
    end)
    add_parameters(result, brain, scene)
  end
  return setmetatable(result, WhyNot)
end

---@param brain utility.Brain
---@param action string
---@param given? utility.Situation
---@return utility.tune.WhyNot
function why_not.run(brain, action, given)
  return why_not.search(brain, action, given)
end

return why_not
