-- Actions. What depends on whether one ends up in a brain or in an advert is left to `consistency`.

local check = require "utility.declare.check"
local core = require "utility.core"
local facts = require "utility.declare.facts"
local input = require "utility.declare.input"
local input_kinds = require "utility.plan.input_kinds"
local objects = require "utility.objects"
local operand = require "utility.declare.operand"
local option = require "utility.declare.option"
local options = require "utility.plan.options"
local term = require "utility.declare.term"
local text = require "utility.text"
local value = require "utility.declare.value"
local walk = require "utility.plan.walk"

local action = {}

---@alias utility.declare.Gate function|utility.declare.Input

---Also holds each option that was given, as its check returned it.
---@class utility.declare.Action: utility.declare.Spec
---@field name string
---@field terms utility.declare.Term[]
---@field size integer
---@field when utility.declare.Gate[]
---@field filter utility.declare.Gate[]
---@field targets? table|string|function|utility.DeclaredField|utility.Around
---@field effects? { goal: string, amount: utility.declare.Operand }[]
---@field needs? utility.plan.Condition[]
---@field gives? utility.plan.Condition[]
---@field [string] any

local metatable = value.metatable("action")

---@type utility.declare.Check
local function check_gates(place, what, given)
  if type(given) == "table" then
    return check.plain_list(place, what, given, input.check_gate)
  end
  return { input.check_gate(place, what, given) }
end

---A list is kept, not copied: the game goes on changing it.
---@type utility.declare.Check
function action.check_targets(place, what, given)
  if type(given) == "string" then
    return check.name(place, what, given)
  elseif value.spec(given, "around") then
    return given
  elseif
    not (objects.is_list(given) or type(given) == "function" or value.spec(given, "field"))
  then
    local wanted = "a list, the name of one in the context, a u.field of the agent, or a function"
    check.refuse(place, what, wanted, given)
  end
  local first = type(given) == "table" and value.spec(rawget(given, 1))
  if first and (first.is == "field" or first.is == "around") then
    check.fail(place, "%s is a list that holds a u.%s; remove the braces around it", what, first.is)
  end
  return given
end

local check_amount = option.number(options.effect)

---@param place string
---@param what string
---@param given any
---@return { goal: string, amount: utility.declare.Operand }[]
local function check_effects(place, what, given)
  local wanted = "a table from goal name to amount, such as { hunger = -2 }"
  local effects = {}
  for i, goal in ipairs(check.sorted_names(place, what, given, wanted)) do
    if type(given[goal]) == "boolean" then
      local format = "the effect on %s must be an amount; to make a fact %s, put it in gives"
      check.fail(place, format, text.quote(goal), tostring(given[goal]))
    end
    effects[i] = {
      goal = check.name(place, "the goal of an effect", goal),
      amount = check_amount(place, "the effect on " .. text.quote(goal), given[goal]),
    }
  end
  return effects
end

---@type utility.declare.Check
local function check_steps(place, what, given)
  local steps = check.plain_list(place, what, given, check.callback)
  if #steps == 0 then
    check.fail(place, "%s is empty; give it at least one function", what)
  end
  return steps
end

local BY_KIND = {
  gates = check_gates,
  targets = action.check_targets,
  effects = check_effects,
  conditions = facts.check_conditions,
  steps = check_steps,
}

---@param place string
---@param gates utility.declare.Gate[]
local function refuse_targets_in_when(place, gates)
  for _, used in ipairs(input.of_gates(gates)) do
    if input_kinds.needs_target(used) then
      local format = "when is asked before there is a target, which input %s needs; use filter"
      check.fail(place, format, text.quote(used.name))
    end
  end
end

---Returns the first step of the constructor of actions or of groups: it checks the name and options.
---@param is "action"|"group"
---@param rows utility.plan.Option[]
---@return fun(name: any, definition: any): table, string
function action.checker(is, rows)
  local check_options = check.options(option.checks(rows, BY_KIND), true)
  return function(name, definition)
    local place = value.label(is, check.name("u." .. is, "the name", name))
    local spec = check_options(place, definition)
    spec.is, spec.name = is, name
    spec.when, spec.filter = spec.when or {}, spec.filter or {}
    refuse_targets_in_when(place, spec.when)
    for _, row in ipairs(definition and rows or {}) do
      if row.of_group == "inherited" and rawequal(definition[row.name], false) then
        spec[row.name] = false -- It turns down what a group gives.
      end
    end
    return spec, place
  end
end

local check_options = action.checker("action", options.action)

---@param place string
---@param spec utility.declare.Action
function action.check_fallback(place, spec)
  if spec.fallback and #spec.terms > 0 then
    check.fail(place, "a fallback has no terms, got %d; gate it with when instead", #spec.terms)
  elseif spec.fallback and spec.targets then
    check.fail(place, "a fallback has no targets; remove targets or fallback")
  end
end

---@param place string
---@param spec utility.declare.Action
local function refuse_conflicts(place, spec)
  local body
  for _, hook in ipairs { "update", "run", "steps" } do
    if body and spec[hook] then
      check.fail(place, "has both %s and %s; keep one", body, hook)
    end
    body = spec[hook] and hook or body
  end
  if spec.resume and body and body ~= "steps" then
    check.fail(
      place,
      "resume goes back to one of an action's steps, but this has %s; use steps",
      body
    )
  end
  action.check_fallback(place, spec)
  facts.check_step(place, spec)
end

---@param name string
---@param definition? utility.ActionDefinition
---@return utility.Action
function action.new(name, definition)
  local spec, place = check_options(name, definition)
  spec.terms = check.list(place, "term", definition, term.check)
  spec.size = term.measure(place, spec.terms, 0)
  refuse_conflicts(place, spec)
  if spec.aggregate then
    term.check_weights(place, spec.aggregate, spec.terms)
  end
  return core.box(metatable, spec)
end

---Visits every declared input that an action, a group or a brain's options use, in the order in which
---they are needed.
---@param owner table
---@param visit fun(spec: utility.declare.Input)
function action.each_input(owner, visit)
  local function visit_all(specs)
    for _, spec in ipairs(specs) do
      visit(spec)
    end
  end
  visit_all(input.of_gates(owner.when or {}))
  visit_all(input.of_gates(owner.filter or {}))
  for _, fact in ipairs(owner.facts or {}) do
    visit_all(input.of_gates { fact.gate })
  end
  walk.terms(owner.terms, function(spec)
    visit_all(spec.input and input.with_ends(spec.input, spec.range) or {})
  end)
  for _, row in ipairs(options.action) do
    visit_all { row.varies_with and operand.input(owner[row.name]) or nil }
  end
  for _, effect in ipairs(owner.effects or {}) do
    visit_all { operand.input(effect.amount) }
  end
end

return action
