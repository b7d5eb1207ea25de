-- Every curve of a brain, sampled in raw units.

local check = require "utility.declare.check"
local curve_kinds = require "utility.plan.curves"
local curves = require "utility.tune.model.curves"
local display = require "utility.tune.output.display"
local draw = require "utility.tune.draw.plot"
local explain = require "utility.tune.tools.explain"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local text = require "utility.text"

local plot = {}

---@class utility.tune.PlottedCurve
---@field path string
---@field action? string
---@field group? string In place of `action`, if it is shared.
---@field input? string Nil for a curve over another term, whose score runs from 0 to 1.
---@field formula string Such as "logistic m=-12 k=1 c=0.3 b=0".
---@field lo number The raw value at which x is 0.
---@field hi number
---@field points number[][] `{ raw, y }`, by rising raw value.

---@class utility.tune.Plot
---@field name? string The brain's.
---@field actions string[]
---@field groups? string[]
---@field curves utility.tune.PlottedCurve[]
---@field assumed table<string, number> Ends of ranges that are fields and were left out.
---@field svg fun(self: utility.tune.Plot): string

local STEPS = 160

local Plot = { __index = { svg = draw.svg }, __tostring = draw.text }

plot.render = draw.text

local check_options = check.options { brain = check.name }

---@param shape utility.plan.Curve
---@return string
local function formula_of(shape)
  local parts = { shape.sampled and "sampled" or shape.smooth and "smooth points" or shape.kind }
  for _, parameter in ipairs(curve_kinds.by_name[shape.kind].parameters) do
    parts[#parts + 1] = parameter.name .. "=" .. display.raw(shape[curve_kinds.key_of(parameter)])
  end
  parts[#parts + 1] = shape.invert and "inverted" or nil
  return table.concat(parts, " ")
end

---@param model utility.tune.Model
---@param curve utility.tune.Curve
---@param values table<string, number>
---@return utility.tune.PlottedCurve
local function sample(model, curve, values)
  local lo, hi = curves.range(model, curve, values)
  if not (math.abs(hi - lo) > 0 and math.abs(hi - lo) < math.huge) then
    local format = "the range of %s is %s to %s; give its ends different, finite values"
    check.fail("plot", format, text.quote(curve.path), text.number(lo), text.number(hi))
  end
  local entry = model.plan.inputs[curve.term.input]
  local evaluate, points = curves.compile(curve.shape), {}
  local grid = curves.grid(0, 1, STEPS, curves.landmarks(curve.shape))
  for i, x in ipairs(grid) do
    points[lo < hi and i or #grid + 1 - i] = { x == 1 and hi or lo + x * (hi - lo), evaluate(x) }
  end
  return {
    path = curve.path,
    action = curve.action,
    group = curve.group,
    input = curve.variable and (entry.called and curve.variable or entry).name,
    formula = formula_of(curve.shape),
    lo = lo,
    hi = hi,
    points = points,
  }
end

---@param brain utility.Subject
---@param given? utility.Situation
---@param options? utility.tune.BrainOptions
---@return utility.tune.Plot
function plot.run(brain, given, options)
  local model = situation.model(brain, "tune.plot", check_options("tune.plot", options).brain)
  local scene = situation.check(model, given)
  local result, unused = { name = model.plan.name, curves = {} }, {}
  result.actions = tables.names(model.plan.actions)
  result.groups = model.plan.groups and tables.names(model.plan.groups)
  for i, curve in ipairs(curves.list(model)) do
    result.curves[i] = sample(model, curve, scene.values)
  end
  for _, variable in ipairs(model.list) do
    unused[variable.name] = not (variable.roles.lo or variable.roles.hi)
  end
  result.assumed = explain.assumed(model, scene, unused)
  return setmetatable(result, Plot)
end

return plot
