-- The variable of each fact. The fact is true if that is above 0.

local field = require "utility.declare.field"
local fields = require "utility.plan.fields"

local fact_variables = {}

---@class utility.tune.Variable
---@field reads? integer Of a fact that is a gate on this input of the plan; see mapped_facts.lua.
---@field field? utility.plan.Field Of a fact that is only given, and so has no input.

---@class utility.tune.Variables
---@field facts table<string, utility.tune.Variable> By the fact's name, which its variable may lack.
---@field mapped_facts utility.tune.Variable[] Those that have `reads`.

local BOOLEAN_ROLES = { fact = true, gate = true, term = true }
local BOOLEAN_KINDS = { fact = true, gate = true, input = true }

---@param range { lo: utility.plan.Operand, hi: utility.plan.Operand }
---@return boolean
local function is_unit(range)
  return range.lo == 0 and range.hi == 1
end

---The variable of the input that has a fact's name and reads its field as it is.
---@param set utility.tune.Variables
---@param plan utility.Plan
---@param index integer Of an input, which may be that of such a fact.
---@return utility.tune.Variable?
function fact_variables.namesake(set, plan, index)
  for _, fact in ipairs(plan.inputs[index].implied and plan.facts or {}) do
    local variable = fact.input == index and not fact.is_mapped and set.by_name[fact.name]
    local entry = variable and plan.inputs[variable.inputs[1]]
    if entry and entry.field and entry.of == "agent" and not (entry.values or entry.default) then
      return fields.identity(entry.field) == fact.name and variable or nil
    end
  end
  return nil
end

---Gives a variable the name of a fact, as its main one unless another fact has.
---@param set utility.tune.Variables
---@param variable utility.tune.Variable
---@param name string
local function name_after(set, variable, name)
  if not set.by_name[name] then
    local has_name = set.facts[variable.name]
    set.by_name[name] = variable
    table.insert(variable.aliases, has_name and name or variable.name)
    variable.name = has_name and variable.name or name
  end
end

---Sets `facts` and `mapped_facts`, once every input has its variable.
---@param set utility.tune.Variables
---@param plan utility.Plan
---@param add fun(set: utility.tune.Variables, name: string, kind: string, of: string): utility.tune.Variable
function fact_variables.add(set, plan, add)
  local function add_fact(name)
    while set.by_name[name] do
      name = "facts." .. name
    end
    return add(set, name, "fact", "agent")
  end
  set.facts, set.mapped_facts = {}, {}
  for _, fact in ipairs(plan.facts or {}) do
    local entry, variable = plan.inputs[fact.input], set.by_input[fact.input]
    if entry.implied then
      name_after(set, variable, fact.name)
    elseif variable ~= set.by_name[fact.name] or entry.values or not is_unit(entry) then
      variable = add_fact(fact.name)
      variable.reads, set.mapped_facts[#set.mapped_facts + 1] = fact.input, variable
    end
    variable.kind = variable.kind == "number" and not variable.roles.goal and "input"
      or variable.kind
    table.insert(variable.ranges, { lo = 0, hi = 1 })
    set.facts[fact.name] = variable
  end
  for _, action in ipairs(plan.actions) do
    for _, given in ipairs(action.gives or {}) do
      if not (set.facts[given.fact] or set.by_name[given.fact]) then
        set.facts[given.fact] = add_fact(given.fact)
        set.facts[given.fact].field = field.check("fact", "its name", given.fact)
      end
    end
  end
end

---Whether nothing says that a variable or a sibling is more than true or false.
---@param variable utility.tune.Variable
---@return boolean
local function may_be_boolean(variable)
  for _, other in ipairs(variable.siblings) do
    local may = BOOLEAN_KINDS[other.kind] and not (other.values or other.measured)
    for role in pairs(other.roles) do
      may = may and BOOLEAN_ROLES[role]
    end
    for _, range in ipairs(other.ranges) do
      may = may and is_unit(range)
    end
    if not may then
      return false
    end
  end
  return true
end

---Makes facts booleans, once they have their siblings. One whose field holds a count stays a number.
---@param set utility.tune.Variables
function fact_variables.settle(set)
  for _, variable in pairs(set.facts) do
    local is_boolean, has_curve = may_be_boolean(variable), false
    for _, other in ipairs(is_boolean and variable.siblings or {}) do
      other.is_boolean, other.default = true, other.own_default or 0
      other.ranges, other.span = { { lo = 0, hi = 1 } }, nil
      has_curve = has_curve or other.roles.term or false
    end
    if is_boolean or variable.kind == "fact" then
      variable.kind = is_boolean and not has_curve and "fact" or "input"
    end
  end
end

return fact_variables
