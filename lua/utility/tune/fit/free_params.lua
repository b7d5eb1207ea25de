-- The numbers that a fit may change, each on a scale on which 1 is a large change: doubling or
-- halving a weight, or moving a curve by about a third of its range.

local groups = require "utility.plan.groups"
local models = require "utility.tune.model.models"
local param_patterns = require "utility.tune.fit.param_patterns"

local free_params = {}

---@class utility.tune.FreeParam
---@field index integer
---@field path string
---@field origin number Its value in the brain.
---@field min number
---@field max number
---@field scale? number What a step of 1 adds; without one it multiplies.
---@field is_divisor? boolean
---@field is_whole? boolean It moves by whole steps, since the least change has the full effect.
---@field is_weight? boolean It scales a score or a share of one, as a constant curve does too; or it is a cost.
---@field curve? utility.tune.FreeCurve The one that it shapes.
---@field field? string|integer Its key in that curve, or in the curve's point.
---@field point? integer The place of that point.
---@field twin? string If it is the x of a jump, the path of the next point's, which moves with it.
local FreeParam = {}
FreeParam.__index = FreeParam

---A free number in one brain's model. An advert's is in several.
---@class utility.tune.Binding
---@field param utility.tune.FreeParam
---@field index integer The param's.
---@field plan_path string In the model's plan.
---@field holder table With `key`, how a circuit knows it.
---@field key any
---@field actions? integer[] Those that it affects; nil if it belongs to the whole brain.

local FARTHEST = 1000 -- At this step, a number that multiplies is 0 if it may be.
local LEAST_DIVISOR = 1e-6

---The value at a step from the origin.
---@param step number
---@return number
function FreeParam:at(step)
  if self.is_whole then
    step = step < 0 and math.floor(step) or math.ceil(step)
  end
  local number = self.scale and self.origin + step * self.scale
    or step >= 0 and self.origin * (1 + step)
    or step > -FARTHEST and self.origin / (1 - step)
    or 0
  if self.is_divisor and math.abs(number) < LEAST_DIVISOR then
    number = number < 0 and -LEAST_DIVISOR or LEAST_DIVISOR
  end
  return math.min(math.max(number, self.min), self.max)
end

---@param number number
---@return number step
function FreeParam:step_to(number)
  if self.scale then
    return (number - self.origin) / self.scale
  end
  return number >= self.origin and number / self.origin - 1
    or math.max(1 - self.origin / number, -FARTHEST)
end

---@param number number
---@return boolean
function FreeParam:admits(number)
  return number >= self.min
    and number <= self.max
    and not (self.is_divisor and number == 0)
    and not (self.is_whole and self:step_to(number) % 1 ~= 0)
end

---A point or a jump may move almost halfway to its neighbours, so the points stay in order.
---@param free utility.tune.FreeParam
---@param points number[][]
---@param place integer
local function keep_in_order(free, points, place)
  local before, after = points[place - 1], points[place + (free.twin and 2 or 1)]
  free.min = before and free.origin - 0.49 * (free.origin - before[1]) or free.min
  free.max = after and free.origin + 0.49 * (after[1] - free.origin) or free.max
end

---@param param utility.declare.ProjectParam
---@param index integer
---@param curves table<utility.plan.Term, utility.tune.FreeCurve> Those met so far.
---@param twin? utility.declare.ProjectParam
---@return utility.tune.FreeParam
local function new_free_param(param, index, curves, twin)
  local key, rule, shape = param.key, param.rule, param.term and param.term.curve
  local free = { index = index, path = param.path, origin = param.value + 0.0 }
  free.min, free.max, free.is_divisor = rule.min, rule.max, rule.least_magnitude ~= nil
  free.is_whole, free.twin = param.option.fit_whole, twin and twin.path
  if free.origin <= 0 or not param.option.multiplies then
    free.scale = param.option.fit_step or math.max(math.abs(free.origin), 0.5)
  elseif param.term and key == "weight" then
    free.min = free.origin / FARTHEST -- A mean needs some weight.
  end
  if key == "weight" or key == "cost" or (shape and shape.kind == "constant") then
    free.is_weight = free.origin > 0
  elseif shape then
    local curve = curves[param.term] or { path = param.path:sub(1, -#key - 2), shape = shape }
    curves[param.term], free.curve, free.field = curve, curve, param.index
    free.point = shape.points and param.node.key --[[@as integer?]]
    if free.point and key:find("^x") then
      keep_in_order(free, shape.points, free.point)
    end
  end
  return setmetatable(free, FreeParam)
end

---@param param utility.declare.ProjectParam
---@param later utility.declare.ProjectParam?
---@return utility.declare.ProjectParam? later If the two are the x of one jump.
local function twin_of(param, later)
  if not (later and param.term and later.term == param.term and later.member == param.member) then
    return nil
  end
  local is_x = param.key:find("^x%d") and later.key:find("^x%d")
  return is_x and later.value == param.value and later or nil
end

---@param project utility.declare.Project
---@param patterns string[]? Nil for the default.
---@return utility.tune.FreeParam[]
function free_params.of(project, patterns)
  local chosen, list, curves = param_patterns.among(project, patterns), {}, {}
  local is_twin = {}
  for i, param in ipairs(chosen) do
    local twin = twin_of(param, chosen[i + 1]) or twin_of(param, chosen[i + 2])
    is_twin[twin or false] = true
    list[#list + 1] = not is_twin[param] and new_free_param(param, #list + 1, curves, twin) or nil
  end
  return list
end

---@param free utility.tune.FreeParam[]
---@param model utility.tune.Model
---@param project utility.declare.Project
---@param member utility.declare.Member The model's brain.
---@return utility.tune.Binding[]
function free_params.bind(free, model, project, member)
  local by_path, list = {}, {}
  for _, param in ipairs(free) do
    by_path[param.path], by_path[param.twin or param.path] = param, param
  end
  for _, own in ipairs(models.params(model, project, member)) do
    local param = by_path[own.path]
    list[#list + 1] = param
      and {
        param = param,
        index = param.index,
        plan_path = own.plan_path,
        holder = own.term or own.holder,
        key = own.term and own.key or own.index,
        actions = own.group and groups.actions_in(model.plan, own.group)
          or own.action and { own.action },
      }
  end
  return list
end

return free_params
