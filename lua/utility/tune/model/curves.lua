-- The curves of a brain, and where along an input they change quickly.

local core = require "utility.core"
local kinds = require "utility.plan.curves"
local ranges = require "utility.tune.model.ranges"
local text = require "utility.text"
local walk = require "utility.plan.walk"

local curves = {}

---@class utility.tune.Curve
---@field path string The prefix of its parameters, such as "flee.health".
---@field action string
---@field term utility.plan.Term
---@field shape utility.plan.Curve
---@field variable? utility.tune.Variable Nil for a curve over another term.

-- Around a curve's centre, in its own widths.
local OFFSETS = { -3, -2, -1, -0.5, -0.001, 0, 0.001, 0.5, 1, 2, 3 }

---@param model utility.tune.Model
---@return utility.tune.Curve[]
function curves.list(model)
  local list, unique = {}, text.namer()
  for _, action in ipairs(model.plan.actions) do
    unique(action.name)
  end
  for _, action in ipairs(model.plan.actions) do
    walk.terms(action.terms, function(term, prefix)
      local path = unique(prefix .. "." .. term.name)
      if term.curve then
        list[#list + 1] = { path = path, action = action.name, term = term, shape = term.curve }
        list[#list].variable = model.by_input[term.input]
      end
      return path
    end, action.name)
  end
  return list
end

---@type fun(shape: utility.plan.Curve): fun(x: number): number
curves.compile = core.curve

---The raw values at which a curve's x is 0 and 1.
---@param model utility.tune.Model
---@param curve utility.tune.Curve
---@param values table<string, number>
---@return number lo
---@return number hi
function curves.range(model, curve, values)
  local term = curve.term
  if not term.input then
    return 0, 1
  end
  local range = walk.range(model.plan, term)
  return ranges.operand(model, range.lo, values) + 0.0,
    ranges.operand(model, range.hi, values) + 0.0
end

---The x of a curve's corners, peak and steep stretch, which an even grid can miss.
---@param shape utility.plan.Curve
---@return number[]
function curves.landmarks(shape)
  local marks = { 0, 1 }
  local function mark(x)
    marks[#marks + 1] = x > 0 and x < 1 and x or nil
  end
  for _, point in ipairs(shape.points or {}) do
    mark(point[1])
  end
  local form = kinds.by_name[shape.kind].width
  local width = form == "m" and shape.m or form == "1/m" and shape.m ~= 0 and 1 / shape.m or 0.001
  for _, offset in ipairs(shape.c and OFFSETS or {}) do
    mark(shape.c + offset * width)
  end
  return marks
end

---Even steps from `lo` to `hi`, merged with the marks between them; rising, without repeats.
---@param lo number
---@param hi number
---@param steps integer
---@param marks number[]
---@return number[]
function curves.grid(lo, hi, steps, marks)
  local all, grid = { hi }, {}
  for i = 0, steps - 1 do
    all[#all + 1] = lo + (hi - lo) * (i / steps)
  end
  for _, mark in ipairs(marks) do
    all[#all + 1] = mark > lo and mark < hi and mark or nil
  end
  table.sort(all)
  for _, at in ipairs(all) do
    grid[#grid + 1] = at ~= grid[#grid] and at or nil
  end
  return grid
end

---The landmarks of every curve over each variable or a sibling, as raw values by variable name.
---@param model utility.tune.Model
---@param values table<string, number>
---@return table<string, number[]>
function curves.raw_landmarks(model, values)
  local by_name = {}
  local function add(variable, raw)
    for _, other in ipairs(variable.group) do
      table.insert(by_name[other.name], raw)
    end
    for _, action in ipairs(variable.by_action and variable.actions or {}) do
      add(variable.by_action[action], raw)
    end
  end
  for _, variable in ipairs(model.every) do
    by_name[variable.name] = {}
  end
  for _, curve in ipairs(curves.list(model)) do
    local lo, hi = curves.range(model, curve, values)
    for _, x in ipairs(curve.variable and curves.landmarks(curve.shape) or {}) do
      add(curve.variable, lo + x * (hi - lo))
    end
  end
  for _, action in ipairs(model.plan.actions) do
    if action.within then
      add(model.distance, action.within)
    end
  end
  return by_name
end

return curves
