-- The numbers that a fit may change, each on a scale on which 1 is a large change: doubling or
-- halving a weight, or moving a curve by about a third of its range.

local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local text = require "utility.text"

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

-- What a step of 1 adds. Offsets move a score everywhere and lift vetoes, so they cost the most.
local SCALES = { b = 0.2, c = 0.3, x = 0.3, y = 0.3, cutoff = 0.2, momentum = 0.2, min_ratio = 0.3 }
local MULTIPLIES = { weight = true, power = true, speed = true, within = true }
local SCORES_BY = { weight = true, rank = true, cutoff = true, momentum = true, within = true }
local GOALS_BY = { duration = true, rate = true, power = true, speed = true, amount = true }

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
  local key, shape = param.key, param.term and param.term.curve
  local knob = { index = index, path = param.path, origin = param.value + 0.0 }
  knob.holder, knob.key = param.term or param.holder, param.term and key or param.index
  knob.min, knob.max, knob.is_divisor = param.min, param.max, param.least_magnitude ~= nil
  local kind = shape and shape.kind
  local is_size = (kind == "gaussian" and key == "m") or (kind == "quadratic" and key == "k")
  if knob.origin <= 0 or not (MULTIPLIES[key] or is_size) then
    knob.scale = SCALES[key:match("^[xy]") or key] or math.max(math.abs(knob.origin), 0.5)
  elseif param.term and key == "weight" then
    knob.min = knob.origin / FARTHEST -- A mean needs some weight.
  end
  local place = shape and key:match("^x(%d+)$")
  if shape and place then
    keep_in_order(knob, shape.points, tonumber(place) --[[@as integer]])
  end
  return setmetatable(knob, Knob)
end

---@param param utility.declare.Param
---@return boolean
local function bears_on_choices(param)
  local key = param.index
  return param.term ~= nil or SCORES_BY[key] or GOALS_BY[key] or key == "min_ratio"
end

---Ranks, distances, times and effects are facts of the game, and are changed only on request.
---@param param utility.declare.Param
---@return boolean
local function is_free_by_default(param)
  local is_setting = param.key == "cutoff" or param.key == "momentum"
  return param.term ~= nil or param.key == "weight" or (is_setting and param.value > 0)
end

---The ways to read a pattern, in the order in which they are tried.
---@param pattern string
---@return (fun(path: string): any)[]
local function readings(pattern)
  local pieces = {}
  for piece in (pattern .. "*"):gmatch("([^*]*)%*") do
    pieces[#pieces + 1] = piece:gsub("[^%w?\128-\255]", "%%%0"):gsub("%?", ".")
  end
  local function as_glob(path)
    local at = 1
    for i, piece in ipairs(pieces) do
      local _, last = path:find((i == 1 and "^" or "") .. piece .. (i == #pieces and "$" or ""), at)
      if not last then
        return false
      end
      at = last + 1
    end
    return true
  end
  local function as_parts(path)
    return ("." .. path .. "."):find("." .. pattern .. ".", 1, true)
  end
  local function as_lua(path)
    local ok, found = pcall(string.find, path, pattern)
    return ok and pattern:find("[%%^$[]") and found
  end
  return {
    function(path)
      return as_glob(path) or as_parts(path)
    end,
    as_lua,
  }
end

---Adds to `chosen` the numbers that a pattern names. Where it matches some that are free by
---default, a pattern takes the others only if it ends with their names.
---@param params utility.declare.Param[]
---@param pattern string
---@param chosen table<utility.declare.Param, true>
local function choose(params, pattern, chosen)
  local found, has_usual = {}, false
  for _, matches in ipairs(readings(pattern)) do
    for _, param in ipairs(found[1] and {} or params) do
      if matches(param.path) then
        found[#found + 1], has_usual = param, has_usual or is_free_by_default(param)
      end
    end
  end
  local count = 0
  for _, param in ipairs(found) do
    local is_named = not has_usual or pattern:sub(-#param.key) == param.key
    if bears_on_choices(param) and (is_named or is_free_by_default(param)) then
      chosen[param], count = true, count + 1
    end
  end
  if found[1] and count == 0 then
    check.fail("free", "%s matches no number that a fit can change", text.quote(pattern))
  elseif count == 0 then
    local paths = {}
    for i, param in ipairs(params) do
      paths[i] = param.path
    end
    local hint = text.path_hint(pattern, paths)
    check.fail("free", "%s matches no parameter%s", text.quote(pattern), hint)
  end
end

---@param brain utility.Brain
---@param patterns string[]? Nil for the default.
---@return utility.tune.Knob[]
function knobs.of(brain, patterns)
  local params, chosen, list = brains.list_params(brain), {}, {}
  for _, pattern in ipairs(patterns or {}) do
    choose(params, pattern, chosen)
  end
  for _, param in ipairs(params) do
    if chosen[param] or (not patterns and is_free_by_default(param)) then
      list[#list + 1] = new_knob(param, #list + 1)
    end
  end
  check.at_most("fit", "free numbers", #list, MOST_KNOBS, "name fewer with free")
  return list
end

return knobs
