-- The range of a variable, and what it is when a situation leaves it out. `values` holds the raw
-- numbers that are known, by variable name; the ends of a range may be among them.

local check = require "utility.declare.check"
local siblings = require "utility.tune.model.siblings"

local ranges = {}

---@param set utility.tune.Variables
---@param operand utility.plan.Operand
---@param values table<string, number>
---@param depth? integer Stops ranges whose ends are each other's inputs.
---@return number
function ranges.operand(set, operand, values, depth)
  if type(operand) == "number" then
    return operand
  end
  local variable = set.by_input[operand.input]
  return values[variable.name] or ranges.default(set, variable, values, (depth or 0) + 1)
end

---The only raw numbers that a variable takes, rising: those of its `values`, or a boolean's.
---@param variable utility.tune.Variable
---@return number[]
function ranges.listed(variable)
  local raws = {}
  for _, content in ipairs(siblings.contents(variable)) do
    raws[#raws + 1] = content ~= siblings.UNLISTED and siblings.raw(variable, content) or nil
  end
  table.sort(raws)
  return raws
end

---Whether a variable may have that raw value.
---@param variable utility.tune.Variable
---@param raw any
---@return boolean
function ranges.allows(variable, raw)
  return check.obeys(raw, variable --[[@as utility.plan.Rule]])
    or raw ~= nil and raw == variable.odd_default
end

---The nearest value that a variable may have.
---@param variable utility.tune.Variable
---@param number number
---@return number
function ranges.clamp(variable, number)
  return math.min(math.max(number, variable.min), variable.max) + 0.0
end

---The least interval that holds all of a variable's ranges, or its `span`.
---@param set utility.tune.Variables
---@param variable utility.tune.Variable
---@param values table<string, number>
---@param depth? integer
---@return number lo
---@return number hi Above `lo`, unless a range's ends are fields with one value.
function ranges.own(set, variable, values, depth)
  if variable.span then
    return variable.span[1], variable.span[2]
  end
  local lo, hi = math.huge, -math.huge
  for _, range in ipairs(variable.ranges) do
    local a = ranges.operand(set, range.lo, values, depth)
    local b = ranges.operand(set, range.hi, values, depth)
    lo, hi = math.min(lo, a, b), math.max(hi, a, b)
  end
  return ranges.clamp(variable, lo), ranges.clamp(variable, hi)
end

---The same with those of the siblings that have the same number: all that the brain tells apart.
---@param set utility.tune.Variables
---@param variable utility.tune.Variable
---@param values table<string, number>
---@return number lo
---@return number hi
function ranges.whole(set, variable, values)
  local lo, hi = ranges.own(set, variable, values)
  for _, other in ipairs(not variable.values and variable.siblings or {}) do
    local a, b = ranges.own(set, other.values and variable or other, values)
    lo, hi = math.min(lo, a), math.max(hi, b)
  end
  return ranges.clamp(variable, lo), ranges.clamp(variable, hi)
end

---Its own `default`; what its first sibling's makes it; the passing end, if it is only a gate; the
---other end, if only facts read it; else the middle of its range, or the listed number that is
---nearest to that.
---@param set utility.tune.Variables
---@param variable utility.tune.Variable
---@param values table<string, number>
---@param depth? integer
---@return number
function ranges.default(set, variable, values, depth)
  local first = variable.siblings[1]
  local followed = first ~= variable
    and not variable.own_default
    and siblings.follow(variable, first, ranges.default(set, first, values, depth))
  if followed or variable.default or (depth or 0) > 2 then
    return followed or variable.default or 1
  end
  local lo, hi = ranges.own(set, variable, values, depth)
  local wanted = lo / 2 + hi / 2
  local assumed_end = variable.roles.gate and "hi" or variable.roles.fact and "lo"
  if assumed_end and not variable.roles.term then
    local operand = variable.ranges[1][assumed_end]
    wanted = math.max(ranges.operand(set, operand, values, depth), variable.min)
  end
  wanted = variable.measured and math.min(wanted, variable.max) or wanted
  wanted = variable.is_whole and math.ceil(wanted) or wanted
  local best
  for _, raw in ipairs(ranges.listed(variable)) do
    best = best and math.abs(best - wanted) < math.abs(raw - wanted) and best or raw
  end
  return best or wanted
end

return ranges
