-- Facts: what an action `needs` and `gives`, and where a brain reads them from.

local check = require "utility.declare.check"
local field = require "utility.declare.field"
local input = require "utility.declare.input"
local input_kinds = require "utility.plan.input_kinds"
local limits = require "utility.plan.limits"
local text = require "utility.text"
local value = require "utility.declare.value"

local facts = {}

---@alias utility.declare.MappedFact { name: string, gate: utility.declare.Gate }

---@param place string
---@param what string
---@param given any
---@param wanted string
---@return string[]
local function check_fact_names(place, what, given, wanted)
  local names = check.sorted_names(place, what, given, wanted)
  check.at_most(place, "facts in " .. what, #names, limits.facts, "merge some")
  for _, name in ipairs(names) do
    field.check(place, "the name of a fact", name)
  end
  return names
end

---@param place string
---@param what string
---@param given any
---@return utility.plan.Condition[]?
function facts.check_conditions(place, what, given)
  local wanted = "a table from fact to true or false, such as { has_key = true }"
  local conditions = {}
  for i, name in ipairs(check_fact_names(place, what, given, wanted)) do
    if type(given[name]) ~= "boolean" then
      local cure = "; to compare a number, give the brain's facts an input or a function for it"
      check.refuse(place, what .. "." .. name, "true or false", given[name], cure)
    end
    conditions[i] = { fact = name, value = given[name] }
  end
  return conditions[1] and conditions
end

---@param place string
---@param spec utility.declare.Action
function facts.check_step(place, spec)
  local option = spec.means and "means" or spec.cost and "cost"
  if option and not spec.gives then
    local format = "%s is for a step, but it gives nothing; add gives, such as { has_key = true }"
    check.fail(place, format, option)
  elseif spec.means and spec.fallback then
    check.fail(place, "a means is never chosen for itself, so it cannot be a fallback; keep one")
  end
end

---@param spec utility.declare.Input
---@return boolean
local function differs_by_candidate(spec)
  local kind = input_kinds.by_name[spec.kind]
  return spec.of == "target"
    or spec.of == "pair"
    or (kind.of_chain or kind.asks_action and not spec.action) == true
end

---@param place string
---@param what string
---@param given any
---@return utility.declare.MappedFact[]
function facts.check_mapping(place, what, given)
  local mapped, wanted = {}, "a table from fact to an input or a function(agent)"
  for i, name in ipairs(check_fact_names(place, what, given, wanted)) do
    mapped[i] = { name = name, gate = input.check_gate(place, what .. "." .. name, given[name]) }
    for _, used in ipairs(input.of_gates { mapped[i].gate }) do
      if differs_by_candidate(used) then
        local format = "fact %s is the same for all actions and targets, so it cannot use "
          .. "input %s; use one of the agent or the context"
        check.fail(place, format, text.quote(name), text.quote(used.name))
      end
    end
  end
  return mapped
end

---@param place string
---@param inputs utility.declare.InputList
---@param name string
---@param gate? utility.declare.Gate
---@return integer
local function input_of(place, inputs, name, gate)
  if type(gate) == "table" then
    return inputs:index(gate)
  end
  local source = gate and { kind = "gate", of = "agent", get = gate }
    or { kind = "field", of = "agent", field = field.check(place, "a fact", name), default = 0 }
  return inputs:imply(source, { label = value.label("fact", name), path = "facts." .. name }, name)
end

---The `facts` of a plan.
---@param place string
---@param inputs utility.declare.InputList
---@param mapped? utility.declare.MappedFact[]
---@param actions utility.plan.Action[]
---@return utility.plan.Fact[]?
function facts.plan(place, inputs, mapped, actions)
  local gates, planned = {}, {}
  for _, action in ipairs(actions) do
    for _, need in ipairs(action.needs or {}) do
      gates[need.fact] = false
    end
  end
  for _, fact in ipairs(mapped or {}) do
    gates[fact.name] = fact.gate
  end
  local names = text.sorted_keys(gates)
  check.at_most(place, "facts", #names, limits.facts, "merge some")
  for i, name in ipairs(names) do
    local gate = gates[name] or nil
    planned[i] = { name = name, input = input_of(place, inputs, name, gate) }
    planned[i].is_mapped = gate and true
  end
  return planned[1] and planned
end

return facts
