-- What a trace says of a brain or an advert before the first decision that involves it.

local options = require "utility.plan.options"
local params = require "utility.declare.params"
local walk = require "utility.plan.walk"

local definitions = {}

local CURVE = { "kind", "m", "k", "c", "b", "points", "smooth", "invert" }
local TERM = { "name", "weight", "input", "lo", "hi", "aggregator" }
local SOURCE = { "name", "kind", "of", "lo", "hi", "action" }
local CANDIDATES = options.affecting("candidates")
local SCORE = options.affecting("score", "goals")

---@param source table
---@param keys string[]
---@return table
local function pick(source, keys)
  local picked = {}
  for _, key in ipairs(keys) do
    picked[key] = source[key]
  end
  return picked
end

---@param list table[]
---@param keys string[]
---@return table[]
local function pick_each(list, keys)
  local picked = {}
  for i, item in ipairs(list) do
    picked[i] = pick(item, keys)
  end
  return picked
end

---@param layout utility.files.Slots
---@return table
local function with_slots(layout)
  local keys = { "name", "kind", "of", "action" }
  return {
    inputs = pick_each(layout.inputs, keys),
    target_inputs = pick_each(layout.target_inputs, keys),
  }
end

---The names of the inputs that gate an action.
---@param plan utility.Plan
---@param gates integer[]
---@return string[]?
function definitions.gate_names(plan, gates)
  local names = {}
  for i, index in ipairs(gates) do
    names[i] = plan.inputs[index].name
  end
  return names[1] and names
end

---@param plan utility.Plan
---@param layout utility.files.Slots
---@return table
function definitions.brain(plan, layout)
  local line = with_slots(layout)
  line.type, line.name, line.select, line.params = "brain", plan.name, plan.select.kind, {}
  line.actions = {}
  for i, action in ipairs(plan.actions) do
    line.actions[i] = options.values(CANDIDATES, action)
    line.actions[i].name, line.actions[i].targets = action.name, action.list and true
    line.actions[i].when = definitions.gate_names(plan, action.when)
    line.actions[i].filter = definitions.gate_names(plan, action.filter)
  end
  for _, param in ipairs(params.list(plan)) do
    line.params[param.path] = param.value
  end
  return line
end

---@param term utility.plan.Term
---@return table
local function plain_term(term)
  local plain = pick(term, TERM)
  plain.curve = term.curve and pick(term.curve, CURVE)
  return plain
end

---No brain file holds an advert, so the trace keeps all that its score depends on.
---@param plan utility.Plan
---@param layout utility.files.Slots
---@return table
function definitions.advert(plan, layout)
  local line, action = with_slots(layout), plan.actions[1]
  line.type, line.sources = "advert", pick_each(plan.inputs, SOURCE)
  line.action = options.values(SCORE, action)
  line.action.name, line.action.terms = action.name, walk.map_terms(action.terms, plain_term)
  return line
end

return definitions
