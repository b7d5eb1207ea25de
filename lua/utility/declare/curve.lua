-- Response curves. A curve's `shape` is its entry in a plan; the core does the arithmetic.

local check = require "utility.declare.check"
local core = require "utility.core"
local curves = require "utility.plan.curves"
local limits = require "utility.plan.limits"
local option = require "utility.declare.option"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

local curve = {}

local SAMPLE_STEPS = 256

---@class utility.declare.Curve: utility.declare.Spec
---@field shape utility.plan.Curve
---@field evaluate? fun(x: number): number Compiled at the first call.

local methods = {}
local metatable = value.metatable("curve", methods)

---@param shape utility.plan.Curve
---@return utility.Curve
local function new(shape)
  return core.box(metatable, { is = "curve", name = shape.kind, shape = shape })
end

---@param place string
---@param what string
---@param given any
---@return utility.declare.Curve
function curve.check(place, what, given)
  local spec = value.spec(given, "curve")
  if not spec then
    local cure = type(given) == "function" and "; call a constructor, or wrap it in u.sampled" or ""
    check.refuse(place, what, "a curve such as u.linear {}", given, cure)
  end
  return spec
end

metatable.__call = check.public(function(self, x)
  local spec = curve.check("curve", "self", self)
  if not check.obeys(x, limits.raw) then
    check.refuse(value.label("curve", spec.name), "x", "a number", x)
  end
  spec.evaluate = spec.evaluate or core.curve(spec.shape)
  return spec.evaluate(x)
end)

methods.invert = check.public(function(self)
  local shape = tables.copy(check.receiver("curve:invert", "curve", self).shape)
  shape.invert = not shape.invert or nil
  return new(shape)
end)

---Returns the constructor of the curve with that formula.
---@param kind string
---@return fun(parameters?: table): utility.Curve
function curve.formula(kind)
  local rows, defaults = curves.by_name[kind].parameters, core.curve_defaults[kind]
  local check_parameters = check.options(option.checks(rows))
  return function(parameters)
    local shape = check_parameters("u." .. kind, parameters)
    for _, row in ipairs(rows) do
      shape[row.name] = shape[row.name] or defaults[row.name]
    end
    shape.kind = kind
    return new(shape)
  end
end

---@param y number
---@return utility.Curve
function curve.constant(y)
  return new { kind = "constant", b = check.number("u.constant", "y", y, limits.signed) }
end

---@param place string
---@param points number[][]
function curve.check_order(place, points)
  for i = 2, #points do
    local x, previous = points[i][1], points[i - 1][1]
    if i > 2 and x == points[i - 2][1] then
      local format = "points %d to %d all have x = %s; a jump takes two, so remove the middle one"
      check.fail(place, format, i - 2, i, text.number(x))
    elseif x < previous then
      local format = "point %d (x = %s) is out of order after x = %s; list the points by rising x"
      check.fail(place, format, i, text.number(x), text.number(previous))
    end
  end
end

local check_point = check.pair_of("a pair of numbers { x, y }", check.obeying(limits.signed))
local check_points_options = check.options({ smooth = check.flag }, true)

---@param definition table
---@return utility.Curve
function curve.points(definition)
  local place = "u.points"
  local shape = check_points_options(place, definition)
  local points = check.list(place, "point", definition, check_point)
  if #points < 2 then
    check.fail(place, "needs at least 2 points, got %d; a flat curve is u.constant(y)", #points)
  end
  check.at_most(place, "points", #points, limits.points, "use fewer")
  curve.check_order(place, points)
  shape.kind, shape.points = "points", points
  return new(shape)
end

---@param sample fun(x: number): number
---@return utility.Curve
function curve.sampled(sample)
  local place, points = "u.sampled", {}
  check.callback(place, "the argument", sample)
  for i = 0, SAMPLE_STEPS do
    local x = i / SAMPLE_STEPS
    local ok, y = pcall(sample, x)
    if not ok then
      local reason = type(y) == "string" and y or check.show(y)
      check.fail(place, "the function failed at x = %s: %s", text.number(x), reason)
    elseif not check.obeys(y, limits.signed) then
      check.refuse(place, "the result at x = " .. text.number(x), limits.signed.wanted, y)
    end
    points[i + 1] = { x, y }
  end
  return new { kind = "points", points = points, sampled = true }
end

return curve
