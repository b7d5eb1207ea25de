-- The numbers that a fit may change, each on a scale on which 1 is a large change: doubling or
-- halving a weight, or moving a curve by about a third of its range.

local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local free = require "utility.tune.fit.param_patterns"

local knobs = {}

---@class utility.tune.Knob
---@field index integer
---@field path string
---@field holder table With `key`, how a circuit knows it.
---@field key any
---@field origin number Its value in the brain.
---@field min number
---@field max number
---@field scale? number What a step of 1 adds; without one it multiplies.
---@field is_divisor? boolean
local Knob = {}
Knob.__index = Knob

local MOST_KNOBS = 2000
local FARTHEST = 1000 -- At this step, a number that multiplies is 0 if it may be.
local LEAST_DIVISOR = 1e-6

---The value at a step from the origin.
---@param step number
---@return number
function Knob:at(step)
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
function Knob:step_to(number)
  if self.scale then
    return (number - self.origin) / self.scale
  end
  return number >= self.origin and number / self.origin - 1
    or math.max(1 - self.origin / number, -FARTHEST)
end

---@param number number
---@return boolean
function Knob:admits(number)
  return number >= self.min and number <= self.max and not (self.is_divisor and number == 0)
end

---A point may move almost halfway to its neighbours, so the points stay in order.
---@param knob utility.tune.Knob
---@param points number[][]
---@param place integer
local function keep_in_order(knob, points, place)
  local before, after = points[place - 1], points[place + 1]
  knob.min = before and knob.origin - 0.49 * (knob.origin - before[1]) or knob.min
  knob.max = after and knob.origin + 0.49 * (after[1] - knob.origin) or knob.max
end

---@param param utility.declare.Param
---@param index integer
---@return utility.tune.Knob
local function new_knob(param, index)
  local key, rule, shape = param.key, param.rule, param.term and param.term.curve
  local knob = { index = index, path = param.path, origin = param.value + 0.0 }
  knob.holder, knob.key = param.term or param.holder, param.term and key or param.index
  knob.min, knob.max, knob.is_divisor = rule.min, rule.max, rule.least_magnitude ~= nil
  if knob.origin <= 0 or not param.option.multiplies then
    knob.scale = param.option.fit_step or math.max(math.abs(knob.origin), 0.5)
  elseif param.term and key == "weight" then
    knob.min = knob.origin / FARTHEST -- A mean needs some weight.
  end
  local place = shape and key:match("^x(%d+)$")
  if shape and place then
    keep_in_order(knob, shape.points, tonumber(place) --[[@as integer]])
  end
  return setmetatable(knob, Knob)
end

---@param brain utility.Brain
---@param patterns string[]? Nil for the default.
---@return utility.tune.Knob[]
function knobs.of(brain, patterns)
  local list = {}
  for i, param in ipairs(free.among(brains.list_params(brain), patterns)) do
    list[i] = new_knob(param, i)
  end
  check.at_most("fit", "free numbers", #list, MOST_KNOBS, "name fewer with free")
  return list
end

return knobs
