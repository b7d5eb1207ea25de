-- What each variable may be, what it is when left out, and how far it is drawn if it has no range.

local input_kinds = require "utility.plan.input_kinds"
local limits = require "utility.plan.limits"
local options = require "utility.plan.options"
local ranges = require "utility.tune.model.ranges"
local tables = require "utility.tables"

local LARGEST = limits.signed.max

-- A number without a declared range takes after the first of these roles that it has.
local UNRANGED = {
  { role = "goal", default = 1, span = { 0, 10 } },
  { role = "weight", default = 1, span = { 0, 5 }, min = 0 },
  { role = "speed", default = 1, span = { 0.1, 10 }, min = limits.positive.min },
  { role = "hi", default = 100, span = { 1, 200 } },
  { role = "lo", default = 0, span = { -100, 99 } },
  { role = "effect", default = -1, span = { -10, 10 } },
  { role = "rate", default = 0, span = { 0, 10 } },
  { role = "duration", default = 0, span = { 0, 10 }, min = 0 },
  { role = "cost", default = 1, span = { 0, 10 }, min = 0 },
  { role = "travel", default = 0, span = { 0, 10 }, min = 0 },
  { role = "capacity", default = 1, span = { 0, 10 } },
  { role = "distance", default = 0, span = { 0, 100 }, min = 0 },
  { role = "within", default = 100, span = { 0, 100 }, min = 0 },
  { role = "rank", default = 0, span = { -5, 5 }, min = -LARGEST },
  { role = "cutoff", default = 0, span = { 0, 1 }, min = 0 },
  { role = "momentum", default = 0, span = { 0, 1 }, min = 0 },
}
for _, option in ipairs(options.action) do
  local usual = { role = option.name, default = option.default or 0, span = { 0, 1 } }
  UNRANGED[#UNRANGED + 1] = option.varies_with and usual
end

---Whether its only range is the 0..1 that an input has by default, which says nothing of its size.
---@param variable utility.tune.Variable
---@return boolean?
local function has_no_size(variable)
  for _, range in ipairs(variable.ranges) do
    if range.lo ~= 0 or range.hi ~= 1 then
      return false
    end
  end
  local is_listed = variable.values or variable.is_boolean
  return variable.kind == "input" and not (variable.roles.term or is_listed)
end

---@param set utility.tune.Variables
---@return { lo: utility.plan.Operand, hi: utility.plan.Operand }[]
local function all_ranges(set)
  local all = {}
  for _, list in ipairs { set.list, set.worked_out } do
    for _, variable in ipairs(list) do
      tables.append(all, variable.ranges)
    end
  end
  return all
end

---A range from a number that varies to 0 is taken to be reversed, so that number is its high end,
---unless its own default is below 0.
---@param set utility.tune.Variables
local function mark_reversed_ends(set)
  for _, range in ipairs(all_ranges(set)) do
    local first = type(range.lo) == "table" and range.hi == 0 and set.by_input[range.lo.input]
    if first and first.roles.lo and (first.own_default or 0) >= 0 then
      first.roles.hi = true
    end
  end
end

---@param variable utility.tune.Variable
local function set_limits_and_default(variable)
  local kind, roles = variable.kind, variable.roles
  local row = variable.measured or input_kinds.by_name[kind] or {}
  local is_endless = row.assumed == math.huge and (roles.lo or roles.hi)
  variable.default = not is_endless and row.assumed or variable.own_default
  variable.ranges = has_no_size(variable) and not (roles.gate or roles.fact) and {}
    or variable.ranges
  variable.min, variable.max = row.min or -math.huge, row.max or math.huge
  variable.kind = kind == "number" and roles.goal and "goal" or kind
  for _, usual in ipairs(UNRANGED) do
    if roles[usual.role] then
      variable.min = math.max(variable.min, usual.min or -math.huge)
      if #variable.ranges == 0 and not variable.span then
        variable.span, variable.default = usual.span, variable.default or usual.default
      elseif has_no_size(variable) then
        variable.span = variable.span or { math.min(usual.span[1], 0), usual.span[2] }
      end
    end
  end
  if #variable.ranges == 0 and not variable.span then
    variable.span, variable.default = { 0, 1 }, variable.default or 1
  end
end

---Raises the default of a field at the end of a range until it meets no range's other end.
---@param set utility.tune.Variables
---@param plan utility.Plan
local function separate_range_ends(set, plan)
  local others = {}
  local function note(own, other)
    local variable = type(own) == "table" and set.by_input[own.input]
    if variable and variable.span and not plan.inputs[own.input].default then
      tables.add_to(others, variable, other)
    end
  end
  for _, range in ipairs(all_ranges(set)) do
    note(range.lo, range.hi)
    note(range.hi, range.lo)
  end
  for _, variable in ipairs(set.list) do
    local taken = {}
    for _, other in ipairs(others[variable] or {}) do
      taken[ranges.operand(set, other, {})] = true
    end
    while taken[variable.default or false] do
      variable.default = 2 * variable.default + 1
      variable.span = { variable.span[1], math.max(variable.span[2], 2 * variable.default) }
    end
  end
end

---A distance that no input reads goes twice as far as any `within`.
---@param set utility.tune.Variables
---@param plan utility.Plan
local function span_distance(set, plan)
  local reach = 0
  for _, action in ipairs(plan.actions) do
    local within = action.within or 0
    if type(within) == "table" then
      within = select(2, ranges.own(set, set.by_input[within.input], {}))
    end
    reach = math.max(reach, within)
  end
  if set.distance and set.distance.span and reach > 0 then
    set.distance.span = { 0, math.min(2 * reach, LARGEST) }
  end
end

---@param set utility.tune.Variables Each has its roles and its ranges.
---@param plan utility.Plan
return function(set, plan)
  mark_reversed_ends(set)
  for _, variable in ipairs(set.list) do
    set_limits_and_default(variable)
  end
  separate_range_ends(set, plan)
  span_distance(set, plan)
end
