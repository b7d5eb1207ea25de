-- The curves. A row says all that the checker, `params`, sheets and the tuning tools know of one.
-- The core does the arithmetic, and gives the defaults.

local limits = require "utility.plan.limits"
local tables = require "utility.tables"

local curves = {}

---@class utility.plan.CurveKind
---@field name string
---@field parameters utility.plan.Option[] Named as in a path, and in the order of `curves.keys`.
---@field scaled_by? string What multiplies its result. Without one it is never clipped by accident.
---@field width? "m"|"1/m" How far from c it changes quickly.
---@field handles utility.plan.Handle[]

---What the studio offers to drag. Its page/handles.js gives each kind its meaning.
---@class utility.plan.Handle
---@field kind "move"|"tilt"|"width"|"point"
---@field offset? number How far from c a "move" sits.
---@field times? number A "width" sits so many times m from c.
---@field inverse? true Or so many times 1/m.
---@field place? integer Of a "point".

---@param name string
---@param meaning string
---@param more? table Further fields of the row.
---@return utility.plan.Option
local function parameter(name, meaning, more)
  local row = more or {}
  row.name, row.kind, row.meaning, row.fit = name, "number", meaning, "always"
  row.rule = row.rule or limits.signed
  return row
end

local ACROSS = "Position, from 0 to 1 across the input's range"

local STEEPNESS = parameter("m", "Steepness")
local HEIGHT = parameter("k", "Height")
local POSITION = parameter("c", ACROSS, { fit_step = 0.3 })
-- An offset moves a score everywhere and lifts vetoes, so a fit is slowest to change it.
local SHIFT = parameter("b", "Shift up or down", { fit_step = 0.2 })

---The coordinates of a point.
curves.x = parameter("x", ACROSS, { fit_step = 0.3 })
curves.y = parameter("y", "Height", { fit_step = 0.3 })

local MOVE, TILT = { kind = "move", offset = 0 }, { kind = "tilt" }

---Those that are made from a table of parameters, by a constructor of their name.
---@type utility.plan.CurveKind[]
-- stylua: ignore
curves.formulas = {
  { name = "linear", scaled_by = "m", width = "1/m",
    parameters = { STEEPNESS, POSITION, SHIFT },
    handles = { TILT, MOVE } },
  { name = "quadratic", scaled_by = "m",
    parameters = { STEEPNESS, parameter("k", "Power", { multiplies = true }), POSITION, SHIFT },
    handles = { TILT, MOVE } },
  { name = "logistic", scaled_by = "k", width = "1/m",
    parameters = { STEEPNESS, HEIGHT, POSITION, SHIFT },
    handles = { { kind = "width", times = 2, inverse = true }, MOVE } },
  { name = "logit", scaled_by = "k",
    parameters = { parameter("m", "Flatness", { rule = limits.divisor }), HEIGHT, POSITION, SHIFT },
    handles = { { kind = "move", offset = 0.5 } } },
  { name = "gaussian", scaled_by = "k", width = "m",
    parameters = { parameter("m", "Width", { rule = limits.divisor, multiplies = true }),
      HEIGHT, POSITION, SHIFT },
    handles = { { kind = "width", times = 1 }, MOVE } },
  { name = "exponential", scaled_by = "k", width = "1/m",
    parameters = { STEEPNESS, HEIGHT, POSITION, SHIFT },
    handles = { { kind = "width", times = -1, inverse = true }, MOVE } },
  { name = "reciprocal", scaled_by = "m", width = "m",
    parameters = { parameter("m", "Width"), POSITION, SHIFT },
    handles = { { kind = "width", times = 2 }, MOVE } },
  { name = "sine", scaled_by = "k",
    parameters = { parameter("m", "Waves across the range"), HEIGHT, POSITION, SHIFT },
    handles = { { kind = "width", times = 0.25, inverse = true }, MOVE } },
  { name = "smoothstep", scaled_by = "k", width = "m",
    parameters = { parameter("m", "Width", { rule = limits.divisor }), HEIGHT, POSITION, SHIFT },
    handles = { { kind = "width", times = 0.3 }, MOVE } },
  { name = "step",
    parameters = { HEIGHT, POSITION, SHIFT },
    handles = { MOVE } },
}

---Every kind that a plan may hold.
---@type table<string, utility.plan.CurveKind>
curves.by_name = tables.by_name(curves.formulas)
curves.by_name.constant = { name = "constant", parameters = { curves.y }, handles = { MOVE } }
curves.by_name.points = { name = "points", parameters = {}, handles = {} }

---Where a plan's curve holds its parameters.
curves.keys = { "m", "k", "c", "b" }

---The one of those keys that holds a parameter: a constant's y is its b.
---@param row utility.plan.Option
---@return string
function curves.key_of(row)
  return row == curves.y and "b" or row.name
end

return curves
