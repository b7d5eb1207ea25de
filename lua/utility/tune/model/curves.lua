-- The curves of a brain, and where along an input they change quickly.

local core = require "utility.core"
local groups = require "utility.plan.groups"
local kinds = require "utility.plan.curves"
local ranges = require "utility.tune.model.ranges"
local text = require "utility.text"
local walk = require "utility.plan.walk"

local curves = {}

---@class utility.tune.Curve
---@field path string The prefix of its parameters, such as "flee.health".
---@field action? string
---@field group? string In place of `action`, if it is shared.
---@field term utility.plan.Term
---@field shape utility.plan.Curve
---@field variable? utility.tune.Variable Nil for a curve over another term.

---@class utility.tune.Model
---@field curves? utility.tune.Curve[] Listed when first needed.

-- Around a curve's centre, in its own widths.
local OFFSETS = { -3, -2, -1, -0.5, -0.001, 0, 0.001, 0.5, 1, 2, 3 }

-- So far before a jump, a curve still has its earlier value in single precision.
local BEFORE_JUMP = 1e-6

---Each curve once, as declared: a group's come before those of its first action.
---@param model utility.tune.Model
---@return utility.tune.Curve[]
function curves.list(model)
  local plan, list, unique, is_listed = model.plan, {}, text.namer(), {}
  local function add(owner, name, terms)
    walk.terms(terms, function(term, prefix)
      local path = unique(prefix .. "." .. term.name)
      if term.curve then
        list[#list + 1] = { path = path, [owner] = name, term = term, shape = term.curve }
        list[#list].variable = model.by_input[term.input]
      end
      return path
    end, name)
  end
  for _, holders in ipairs { plan.actions, plan.groups } do
    for _, holder in ipairs(holders) do
      unique(holder.name)
    end
  end
  for _, action in ipairs(plan.actions) do
    for _, group in ipairs(groups.around(plan, action)) do
      add("group", group.name, not is_listed[group] and group.terms or nil)
      is_listed[group] = true
    end
    add("action", action.name, (action.own or action).terms)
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

---The x of a curve's corners, jumps, peak and steep stretch, which an even grid can miss.
---@param shape utility.plan.Curve
---@return number[]
function curves.landmarks(shape)
  local marks = { 0, 1 }
  local function mark(x)
    marks[#marks + 1] = x > 0 and x < 1 and x or nil
  end
  for i, point in ipairs(shape.points or {}) do
    mark(i > 1 and shape.points[i - 1][1] == point[1] and point[1] - BEFORE_JUMP or point[1])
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

---Adds the raw values of a variable at which a curve over it or a sibling has a landmark, or at which
---it meets a `within` or a rank.
---@param marks number[]
---@param model utility.tune.Model
---@param variable utility.tune.Variable
---@param values table<string, number>
function curves.add_raw_landmarks(marks, model, variable, values)
  local is_same = {}
  for _, other in ipairs(variable.siblings) do
    is_same[other], is_same[other.parent or other] = true, true
  end
  model.curves = model.curves or curves.list(model)
  for _, curve in ipairs(model.curves) do
    if is_same[curve.variable] then
      local lo, hi = curves.range(model, curve, values)
      for _, x in ipairs(curves.landmarks(curve.shape)) do
        marks[#marks + 1] = lo + x * (hi - lo)
      end
    end
  end
  for _, action in ipairs(model.plan.actions) do
    local edge = variable == model.distance and action.within or variable.roles.rank and action.rank
    marks[#marks + 1] = edge and ranges.operand(model, edge, values) or nil
  end
end

return curves
