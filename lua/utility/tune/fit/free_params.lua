-- The numbers that a fit may change, each on a scale on which 1 is a large change: doubling or
-- halving a weight, or moving a curve by about a third of its range.

local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local param_patterns = require "utility.tune.fit.param_patterns"

local free_params = {}

---@class utility.tune.FreeParam
---@field index integer
---@field path string
---@field holder table With `key`, how a circuit knows it.
---@field key any
---@field origin number Its value in the brain.
---@field min number
---@field max number
---@field scale? number What a step of 1 adds; without one it multiplies.
---@field is_divisor? boolean
local FreeParam = {}
FreeParam.__index = FreeParam

local MOST_FREE = 2000
local FARTHEST = 1000 -- At this step, a number that multiplies is 0 if it may be.
local LEAST_DIVISOR = 1e-6

---The value at a step from the origin.
---@param step number
---@return number
function FreeParam:at(step)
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
  return number >= self.min and number <= self.max and not (self.is_divisor and number == 0)
end

---A point may move almost halfway to its neighbours, so the points stay in order.
---@param free utility.tune.FreeParam
---@param points number[][]
---@param place integer
local function keep_in_order(free, points, place)
  local before, after = points[place - 1], points[place + 1]
  free.min = before and free.origin - 0.49 * (free.origin - before[1]) or free.min
  free.max = after and free.origin + 0.49 * (after[1] - free.origin) or free.max
end

---@param param utility.declare.Param
---@param index integer
---@return utility.tune.FreeParam
local function new_free_param(param, index)
  local key, rule, shape = param.key, param.rule, param.term and param.term.curve
  local free = { index = index, path = param.path, origin = param.value + 0.0 }
  free.holder, free.key = param.term or param.holder, param.term and key or param.index
  free.min, free.max, free.is_divisor = rule.min, rule.max, rule.least_magnitude ~= nil
  if free.origin <= 0 or not param.option.multiplies then
    free.scale = param.option.fit_step or math.max(math.abs(free.origin), 0.5)
  elseif param.term and key == "weight" then
    free.min = free.origin / FARTHEST -- A mean needs some weight.
  end
  local place = shape and key:match("^x(%d+)$")
  if shape and place then
    keep_in_order(free, shape.points, tonumber(place) --[[@as integer]])
  end
  return setmetatable(free, FreeParam)
end

---@param brain utility.Brain
---@param patterns string[]? Nil for the default.
---@return utility.tune.FreeParam[]
function free_params.of(brain, patterns)
  local list = {}
  for i, param in ipairs(param_patterns.among(brains.list_params(brain), patterns)) do
    list[i] = new_free_param(param, i)
  end
  check.at_most("fit", "free numbers", #list, MOST_FREE, "name fewer with free")
  return list
end

return free_params
