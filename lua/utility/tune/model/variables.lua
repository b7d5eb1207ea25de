-- The variables of a plan: every raw value that a situation can set, with what it may be and what
-- it is when left out.

local input_kinds = require "utility.plan.input_kinds"
local limits = require "utility.plan.limits"
local options = require "utility.plan.options"
local text = require "utility.text"
local walk = require "utility.plan.walk"

local variables = {}

---@class utility.tune.Variable
---@field name string
---@field index integer Its place among the variables.
---@field aliases string[] Other names: a goal's, a shared gate's, a second distance input's.
---@field kind "input"|"gate"|"goal"|"distance"|"since"|"running"|"number" "gate" is a function.
---@field of "context"|"agent"|"target"|"pair"
---@field per_target boolean Whether each target may have its own.
---@field inputs integer[] The entries of `plan.inputs` that it sets; none for an implied distance.
---@field ranges { lo: utility.plan.Operand, hi: utility.plan.Operand }[] Its inputs' and terms'.
---@field roles table<utility.plan.Role, true>
---@field actions string[] Those whose score or gates depend on it, as declared.
---@field min number The least that it may be.
---@field max number
---@field values? table<any, number>
---@field default? number Nil if it is the middle of a range; see `variables.default`.
---@field span? number[] What to draw for one without `ranges`.

---@class utility.tune.Variables
---@field list utility.tune.Variable[]
---@field by_name table<string, utility.tune.Variable> Aliases included.
---@field by_input table<integer, utility.tune.Variable> A `discontent` entry has none.
---@field distance? utility.tune.Variable What `within`, `nearest` and `speed` go by.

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
  { role = "travel", default = 0, span = { 0, 10 }, min = 0 },
  { role = "capacity", default = 1, span = { 0, 10 } },
  { role = "distance", default = 0, span = { 0, 100 }, min = 0 },
}
for _, option in ipairs(options.action) do
  local usual = { role = option.name, default = option.default or 0, span = { 0, 1 } }
  UNRANGED[#UNRANGED + 1] = option.varies_with and usual
end

local KINDS = { field = "input", callback = "input" }

---@param set utility.tune.Variables
---@param name string
---@param kind string
---@param of string
---@return utility.tune.Variable
local function add(set, name, kind, of)
  local variable = { name = name, index = #set.list + 1, kind = kind, of = of }
  variable.aliases, variable.inputs, variable.ranges = {}, {}, {}
  variable.roles, variable.actions = {}, {}
  variable.per_target = input_kinds.needs_target(variable)
  set.list[variable.index], set.by_name[name] = variable, variable
  return variable
end

---@param set utility.tune.Variables
---@param variable utility.tune.Variable
---@param name string
local function alias(set, variable, name)
  if not set.by_name[name] then
    set.by_name[name], variable.aliases[#variable.aliases + 1] = variable, name
  end
end

---@param set utility.tune.Variables
---@param index integer
---@param entry utility.plan.Input
local function add_input(set, index, entry)
  local variable = entry.kind == "distance" and set.distance
  if variable then
    alias(set, variable, entry.name)
  else
    local kind = KINDS[entry.kind] or entry.kind
    variable =
      add(set, entry.name, entry.implied and kind == "input" and "number" or kind, entry.of)
    variable.values, variable.default = entry.values, entry.default
  end
  set.distance = entry.kind == "distance" and variable or set.distance
  set.by_input[index], variable.inputs[#variable.inputs + 1] = variable, index
  if variable.kind ~= "number" then
    variable.ranges[#variable.ranges + 1] = { lo = entry.lo, hi = entry.hi }
  end
end

---@param variable utility.tune.Variable
---@param role utility.plan.Role
---@param action utility.plan.Action
local function mark(variable, role, action)
  variable.roles[role] = true
  if variable.actions[#variable.actions] ~= action.name then
    variable.actions[#variable.actions + 1] = action.name
  end
end

---Notes on each variable what this action uses it for.
---@param set utility.tune.Variables
---@param plan utility.Plan
---@param action utility.plan.Action
local function mark_uses(set, plan, action)
  walk.inputs(plan, action, function(index, role)
    mark(set.by_input[index], role, action)
  end)
  walk.terms(action.terms, function(term)
    if term.lo then
      table.insert(set.by_input[term.input].ranges, { lo = term.lo, hi = term.hi })
    end
  end)
  local unique = text.namer()
  walk.gates(action, function(index, option)
    if plan.inputs[index].kind == "gate" then
      alias(set, set.by_input[index], unique(action.name .. "." .. option))
    end
  end)
  if walk.implies_distance(plan, action) then
    local name = set.by_name.distance and "target.distance" or "distance"
    set.distance = set.distance or add(set, name, "distance", "pair")
    mark(set.distance, "distance", action)
  end
end

---@param variable utility.tune.Variable
local function settle(variable)
  local kind, roles = variable.kind, variable.roles
  local row = input_kinds.by_name[kind] or {}
  variable.default = row.assumed or variable.default
  variable.min, variable.max = row.min or -math.huge, row.max or math.huge
  variable.kind = kind == "number" and roles.goal and "goal" or kind
  for _, usual in ipairs(UNRANGED) do
    if roles[usual.role] then
      variable.min = math.max(variable.min, usual.min or -math.huge)
      if #variable.ranges == 0 and not variable.span then
        variable.span, variable.default = usual.span, variable.default or usual.default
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
local function part_ends(set, plan)
  local others = {}
  local function note(own, other)
    local variable = type(own) == "table" and set.by_input[own.input]
    if variable and variable.span and not plan.inputs[own.input].default then
      others[variable] = others[variable] or {}
      table.insert(others[variable], other)
    end
  end
  for _, variable in ipairs(set.list) do
    for _, range in ipairs(variable.ranges) do
      note(range.lo, range.hi)
      note(range.hi, range.lo)
    end
  end
  for _, variable in ipairs(set.list) do
    local taken = {}
    for _, other in ipairs(others[variable] or {}) do
      taken[variables.operand(set, other, {})] = true
    end
    while taken[variable.default or false] do
      variable.default = 2 * variable.default + 1
      variable.span = { variable.span[1], math.max(variable.span[2], 2 * variable.default) }
    end
  end
end

---@param plan utility.Plan
---@return utility.tune.Variables
function variables.of(plan)
  local set = { list = {}, by_name = {}, by_input = {} }
  for index, entry in ipairs(plan.inputs) do
    if entry.kind ~= "discontent" then
      add_input(set, index, entry)
    end
  end
  for _, goal in ipairs(plan.goals) do
    set.by_input[goal.input].roles.goal = true
    alias(set, set.by_input[goal.input], goal.name)
  end
  local reach = 0
  for _, action in ipairs(plan.actions) do
    mark_uses(set, plan, action)
    reach = math.max(reach, action.within or 0)
  end
  for _, variable in ipairs(set.list) do
    settle(variable)
  end
  part_ends(set, plan)
  if set.distance and set.distance.span and reach > 0 then
    set.distance.span = { 0, math.min(2 * reach, LARGEST) }
  end
  return set
end

---The value of an operand, where `values` holds raw numbers by variable name.
---@param set utility.tune.Variables
---@param operand utility.plan.Operand
---@param values table<string, number>
---@param depth? integer Stops ranges whose ends are each other's inputs.
---@return number
function variables.operand(set, operand, values, depth)
  if type(operand) == "number" then
    return operand
  end
  local variable = set.by_input[operand.input]
  return values[variable.name] or variables.default(set, variable, values, (depth or 0) + 1)
end

---The raw numbers that a variable's `values` stand for, rising.
---@param variable utility.tune.Variable
---@return number[]
function variables.listed(variable)
  local raws = {}
  for _, raw in pairs(variable.values or {}) do
    raws[#raws + 1] = raw
  end
  table.sort(raws)
  return raws
end

---The nearest value that a variable may have.
---@param variable utility.tune.Variable
---@param number number
---@return number
function variables.clamp(variable, number)
  return math.min(math.max(number, variable.min), variable.max) + 0.0
end

---The least interval that holds all of a variable's ranges, or its `span`.
---@param set utility.tune.Variables
---@param variable utility.tune.Variable
---@param values table<string, number> For ends that are fields.
---@param depth? integer
---@return number lo
---@return number hi Above `lo`, unless a range's ends are fields with one value.
function variables.range(set, variable, values, depth)
  if variable.span then
    return variable.span[1], variable.span[2]
  end
  local lo, hi = math.huge, -math.huge
  for _, range in ipairs(variable.ranges) do
    local a = variables.operand(set, range.lo, values, depth)
    local b = variables.operand(set, range.hi, values, depth)
    lo, hi = math.min(lo, a, b), math.max(hi, a, b)
  end
  return variables.clamp(variable, lo), variables.clamp(variable, hi)
end

---What a variable is when left out: its own `default`; the passing end, if it is only a gate;
---else the middle of its range, or the one of its `values` that is nearest to that.
---@param set utility.tune.Variables
---@param variable utility.tune.Variable
---@param values table<string, number>
---@param depth? integer
---@return number
function variables.default(set, variable, values, depth)
  if variable.default or (depth or 0) > 2 then
    return variable.default or 1
  end
  local lo, hi = variables.range(set, variable, values, depth)
  local wanted = lo / 2 + hi / 2
  if variable.roles.gate and not variable.roles.term then
    wanted = math.max(variables.operand(set, variable.ranges[1].hi, values, depth), variable.min)
  end
  local best
  for _, raw in ipairs(variables.listed(variable)) do
    best = best and math.abs(best - wanted) < math.abs(raw - wanted) and best or raw
  end
  return best or wanted
end

return variables
