-- What a trace says of a brain or an advert before the first decision that involves it.

local advert = require "utility.declare.advert"
local json = require "utility.files.json"
local options = require "utility.plan.options"
local params = require "utility.declare.params"
local plan_data = require "utility.files.trace.plan_data"
local value = require "utility.declare.value"
local walk = require "utility.plan.walk"

local definitions = {}

local CURVE = { "kind", "m", "k", "c", "b", "points", "smooth", "invert" }
local TERM = { "name", "weight", "input", "lo", "hi", "aggregator" }
local SOURCE = { "name", "kind", "of", "lo", "hi", "action" }
local CANDIDATES = options.affecting("candidates")
local SCORE = options.affecting("score", "goals", "planning")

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

---What a brain or an action was before any tuning file; nil if it has had none.
---@param spec table
---@return any
local function untuned_source(spec)
  local source = spec.tuned and spec.tuned.from
  return source and untuned_source(value.spec(source)) or source
end

---The numbers that a plan had before it was tuned, where they differ.
---@param plan utility.Plan
---@param source utility.Plan
---@return table<string, any>?
local function untuned_numbers(plan, source)
  local untuned = {}
  for _, param in ipairs(params.list(plan)) do
    local before = params.holder(source, param.node)[param.index]
    untuned[param.path] = before ~= param.value and (before or json.null) or nil
  end
  return next(untuned) and untuned
end

---@param brain utility.Brain
---@param layout utility.files.Slots
---@param number_source utility.files.NumberSource
---@return table
function definitions.brain(brain, layout, number_source)
  local spec, line = value.spec(brain), with_slots(layout)
  local plan, source = spec.plan, untuned_source(spec)
  line.type, line.name, line.select = "brain", plan.name or spec.key, plan.select.kind
  line.params, line.definition = params.numbers(params.list(plan)), plan_data(plan, number_source)
  line.definition.name = line.name
  line.untuned = source and untuned_numbers(plan, value.spec(source).plan)
  line.actions = {}
  for i, action in ipairs(plan.actions) do
    line.actions[i] = options.values(CANDIDATES, action)
    line.actions[i].name, line.actions[i].targets = action.name, action.list and true
    line.actions[i].when = definitions.gate_names(plan, action.when)
    line.actions[i].filter = definitions.gate_names(plan, action.filter)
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

---@param program userdata Of an advert.
---@param layout utility.files.Slots
---@param number_source utility.files.NumberSource
---@return table
function definitions.advert(program, layout, number_source)
  local spec, line = value.spec(program), with_slots(layout)
  local plan, action = spec.plan, spec.plan.actions[1]
  local source = spec.action and untuned_source(value.spec(spec.action))
  line.definition = plan_data(plan, number_source)
  line.untuned = source and untuned_numbers(plan, advert.plan(source))
  line.type, line.sources = "advert", pick_each(plan.inputs, SOURCE)
  line.action = options.values(SCORE, action)
  line.action.name, line.action.terms = action.name, walk.map_terms(action.terms, plain_term)
  return line
end

return definitions
