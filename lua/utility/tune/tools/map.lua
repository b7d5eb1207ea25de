-- Maps: every action's score along one input, or the best action over two. In a brain that plans
-- those are purposes, and each has its first step beside it.

local check = require "utility.declare.check"
local curves = require "utility.tune.model.curves"
local display = require "utility.tune.output.display"
local draw_svg = require "utility.tune.draw.map_svg"
local draw_text = require "utility.tune.draw.map_text"
local explain = require "utility.tune.tools.explain"
local json = require "utility.files.json"
local numerics = require "utility.tune.base.numerics"
local scene_scores = require "utility.tune.model.scene_scores"
local settings = require "utility.tune.model.settings"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local text = require "utility.text"

local map = {}

---@class utility.tune.MapOptions: utility.tune.BrainOptions
---@field x string An input, or one target's or action's: "mine.1.distance", "wave.rested".
---@field y? string A second one.
---@field x_range? number[] `{ lo, hi }` in raw units; default: all that the brain tells apart.
---@field y_range? number[]
---@field steps? integer How many values along each input; default 101.
---@field situation? utility.Situation The other values.

---@class utility.tune.Axis: utility.tune.Scale
---@field values number[] Even steps, both ends included; or the raw number of each of `names`.

---@class utility.tune.Stretch
---@field action string|false
---@field step? string The first, if the action needs any.
---@field from number
---@field to number

---@class utility.tune.Share
---@field action string|false
---@field share number
---@field steps? utility.tune.Share[] The same by first step, if it needs a step anywhere.

---How much of a map each first step takes, by the best action.
---@alias utility.tune.MapTally table<any, table<any, number>>

---@class utility.tune.Map
---@field name? string The brain's.
---@field actions string[] All but the means.
---@field x utility.tune.Axis
---@field y? utility.tune.Axis
---@field winners any[] An action or false: `[i]` along one input, `[j][i]` with j along `y`.
---@field first_steps? any[] The same of the decisions, in a brain that plans.
---@field scores? table<string, number[]> Along one input: each action's best candidate.
---@field stretches? utility.tune.Stretch[] Along one input.
---@field shares utility.tune.Share[] Of those that win somewhere.
---@field named? utility.tune.Map If an axis has `values` and no range: the map of just those, which is drawn.
---@field given table<string, number|boolean> The other values that the situation gave.
---@field assumed table<string, number|boolean|string> Held still, even where an axis is the end of their range.
---@field svg fun(self: utility.tune.Map): string

local PLACE = "map"
local DEFAULT_STEPS = 101
local STEPS = { min = 2, max = 1001, whole = true, wanted = "a whole number from 2 to 1001" }
local BISECTIONS = 40

local Map = { __index = { svg = draw_svg }, __tostring = draw_text }

map.render = draw_text

local check_options = check.options {
  brain = check.name,
  x = check.name,
  y = check.name,
  x_range = check.anything,
  y_range = check.anything,
  steps = STEPS,
  situation = check.anything,
}

---@param variable utility.tune.Variable
---@return true?
local function is_switch(variable)
  return variable.is_boolean and not variable.values or nil
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param name string
---@param range any
---@param steps integer
---@return utility.tune.Axis
local function new_axis(model, scene, name, range, steps)
  local setting = settings.find(model, scene, name, PLACE)
  local variable = setting.variable
  local lo, hi = settings.range(model, scene, setting)
  if range ~= nil then
    if type(range) ~= "table" or #range ~= 2 then
      check.refuse(PLACE, "the range of " .. text.quote(name), "a pair { lo, hi }", range)
    end
    local a, b = situation.raw(variable, range[1], PLACE), situation.raw(variable, range[2], PLACE)
    lo, hi = math.min(a, b) + 0.0, math.max(a, b) + 0.0
  end
  if not (lo < hi and hi - lo < math.huge) then
    local format = "%s runs from %s to %s; give it two different, finite ends"
    check.fail(PLACE, format, text.quote(name), text.number(lo), text.number(hi))
  end
  return {
    input = setting.name,
    lo = lo,
    hi = hi,
    values = settings.even_values(lo, hi, steps),
    is_boolean = is_switch(variable),
  }
end

---The same axis with a step for each key of its `values`, if it has any.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param axis utility.tune.Axis
---@return utility.tune.Axis? named
---@return any[]? givens What to set at each step.
local function named_axis(model, scene, axis)
  local steps = settings.named_steps(settings.find(model, scene, axis.input, PLACE).variable)
  if not steps then
    return nil
  end
  local named, givens = { input = axis.input, lo = steps[1].raw, hi = steps[#steps].raw }, {}
  named.names, named.values = tables.names(steps), {}
  for i, step in ipairs(steps) do
    named.values[i], givens[i] = step.raw, step.given
  end
  return named, givens
end

---The scene at one place along an axis. A boolean is false on the first half, and then true.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param name string
---@param raw any Or a key of its `values`.
---@return utility.tune.Scene
local function scene_at(model, scene, name, raw)
  local setting = settings.find(model, scene, name, PLACE)
  raw = is_switch(setting.variable) and numerics.round(raw) or raw
  return settings.set(model, settings.copy(scene), setting, raw)
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param name string
---@param values any[]
---@return utility.tune.Decisions
local function decide_along(model, scene, name, values)
  local scenes = {}
  for i, raw in ipairs(values) do
    scenes[i] = scene_at(model, scene, name, raw)
  end
  return scene_scores.decide_all(model, scenes)
end

---Where each action is the best, with the edges narrowed down between the points of a grid.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param axis utility.tune.Axis
---@return utility.tune.Stretch[]
local function stretches_of(model, scene, axis)
  local marks = settings.landmarks(model, scene, settings.find(model, scene, axis.input, PLACE))
  local grid = curves.grid(axis.lo, axis.hi, 4 * (#axis.values - 1), marks)
  local all, stretches = decide_along(model, scene, axis.input, grid), {}
  local step = display.decade((axis.hi - axis.lo) * 1e-6)
  local function add(i, from)
    local first = all.action[i] ~= all.purpose[i] and all.action[i] or nil
    table.insert(stretches, { action = all.purpose[i], step = first, from = from, to = axis.hi })
  end
  add(1, axis.lo)
  for i = 2, #grid do
    local last = stretches[#stretches]
    local function differs(decided, at)
      return decided.purpose[at] ~= last.action or decided.action[at] ~= (last.step or last.action)
    end
    local function has_ended(raw)
      return differs(decide_along(model, scene, axis.input, { raw }), 1)
    end
    if differs(all, i) then
      local edge = numerics.bisect(has_ended, grid[i], grid[i - 1], BISECTIONS)
      edge = display.tidy(numerics.round(edge / step) * step)
      last.to = math.min(math.max(edge, last.from), axis.hi)
      add(i, last.to)
    end
  end
  return stretches
end

---@param tally utility.tune.MapTally
---@param action any False for none.
---@param step any
---@param amount number
local function count(tally, action, step, amount)
  local by_step = tally[action] or {}
  tally[action], by_step[step] = by_step, (by_step[step] or 0) + amount
end

---@param result utility.tune.Map
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param xs any[] What to set at each step.
---@return utility.tune.MapTally
---@return number total
local function fill_line(result, model, scene, xs)
  local axis, tally = result.x, {}
  result.scores = {}
  for _, action in ipairs(result.actions) do
    result.scores[action] = {}
  end
  for i, raw in ipairs(xs) do
    local report = scene_scores.report(model, scene_at(model, scene, axis.input, raw))
    result.winners[i], result.first_steps[i] =
      report.purpose or report.action or false, report.action or false
    for _, candidate in ipairs(report.candidates) do
      local scores = result.scores[candidate.action] or {}
      scores[i] = math.max(scores[i] or 0, candidate.score or 0)
    end
  end
  if axis.names then
    for i = 1, #xs do
      count(tally, result.winners[i], result.first_steps[i], 1)
    end
    return tally, #xs
  end
  result.stretches = stretches_of(model, scene, axis)
  for _, stretch in ipairs(result.stretches) do
    local share = (stretch.to - stretch.from) / (axis.hi - axis.lo)
    count(tally, stretch.action, stretch.step or stretch.action, share)
  end
  return tally, 1
end

---@param result utility.tune.Map
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param xs any[]
---@param ys any[]
---@return utility.tune.MapTally
---@return number total
local function fill_plane(result, model, scene, xs, ys)
  local x, y, tally = result.x, assert(result.y), {}
  for j, raw in ipairs(ys) do
    local row = decide_along(model, scene_at(model, scene, y.input, raw), x.input, xs)
    result.winners[j], result.first_steps[j] = row.purpose, row.action
    for i = 1, #x.values do
      count(tally, row.purpose[i], row.action[i], 1)
    end
  end
  return tally, #x.values * #y.values
end

---@param model utility.tune.Model
---@param tally utility.tune.MapTally
---@param total number
---@return utility.tune.Share[]
local function shares_of(model, tally, total)
  local shares, choices = {}, tables.names(model.plan.actions) --[[@as any[] ]]
  choices[#choices + 1] = false
  for _, action in ipairs(choices) do
    local steps, sum = {}, 0
    for _, step in ipairs(tally[action] and choices or {}) do
      local amount = tally[action][step]
      steps[#steps + 1], sum =
        amount and { action = step, share = amount / total }, sum + (amount or 0)
    end
    if steps[1] then
      local has_steps = steps[2] or steps[1].action ~= action
      table.insert(
        shares,
        { action = action, share = sum / total, steps = has_steps and steps or nil }
      )
    end
  end
  return shares
end

---Gives a map that has its actions and axes the rest.
---@param result utility.tune.Map
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param xs? any[] What to set at each step, if not the axis's values.
---@param ys? any[]
---@return utility.tune.Map
local function fill(result, model, scene, xs, ys)
  xs, result.winners, result.first_steps = xs or result.x.values, {}, {}
  if result.y then
    result.shares = shares_of(model, fill_plane(result, model, scene, xs, ys or result.y.values))
  else
    result.shares = shares_of(model, fill_line(result, model, scene, xs))
  end
  result.first_steps = model.plan.facts and result.first_steps
  return result
end

---@param result utility.tune.Map
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param options utility.tune.MapOptions
---@return utility.tune.Map?
local function named_map(result, model, scene, options)
  local named, givens = { actions = result.actions }, {}
  for _, key in ipairs { "x", "y" } do
    if result[key] and not options[key .. "_range"] then
      named[key], givens[key] = named_axis(model, scene, result[key])
    end
    named[key] = named[key] or result[key]
  end
  return next(givens) and fill(named, model, scene, givens.x, givens.y)
end

---@param result utility.tune.Map
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param given table
local function note_other_values(result, model, scene, given)
  local axes = { [result.x.input] = true, [(result.y or result.x).input] = true }
  local set = scene_at(model, scene, result.x.input, result.x.lo)
  set = result.y and scene_at(model, set, result.y.input, result.y.lo) or set
  result.assumed, result.given = explain.assumed(model, scene), json.object {}
  local still_assumed = explain.assumed(model, situation.assume_anew(model, set))
  for _, name in ipairs(scene.assumed) do
    if still_assumed[name] == nil then
      result.assumed[name] = nil
    end
  end
  for name in pairs(given) do
    local variable = model.by_name[name]
    if variable and not axes[variable.name] then
      local raw = scene.values[variable.name]
      result.given[variable.name] = variable.kind ~= "fact" and raw or raw > 0
    end
  end
end

---@param brain utility.Subject
---@param given utility.tune.MapOptions
---@return utility.tune.Map
function map.run(brain, given)
  local options = check_options(PLACE, given)
  local model = situation.model(brain, "tune.map", options.brain)
  if not options.x then
    check.fail(PLACE, 'name the input to map, such as { x = "health" }')
  end
  local scene, steps = situation.check(model, options.situation), options.steps or DEFAULT_STEPS
  local result = { name = model.plan.name, actions = {} }
  result.x = new_axis(model, scene, options.x, options.x_range, steps)
  result.y = options.y and new_axis(model, scene, options.y, options.y_range, steps)
  if result.y and result.y.input == result.x.input then
    check.fail(PLACE, "both axes are %s; name two different inputs", text.quote(result.x.input))
  end
  for _, action in ipairs(model.plan.actions) do
    result.actions[#result.actions + 1] = not action.means and action.name or nil
  end
  result.named = named_map(fill(result, model, scene), model, scene, options)
  note_other_values(result, model, scene, options.situation or {})
  return setmetatable(result, Map)
end

return map
