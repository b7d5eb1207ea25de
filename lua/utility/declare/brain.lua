-- Brains: a checked definition, its plan, and the program that the core compiles from the plan.

local check = require "utility.declare.check"
local field = require "utility.declare.field"
local flatten = require "utility.declare.flatten"
local limits = require "utility.plan.limits"
local params = require "utility.declare.params"
local program = require "utility.decide.program"
local selector = require "utility.declare.selector"
local tables = require "utility.tables"
local term = require "utility.declare.term"
local value = require "utility.declare.value"

local brain = {}

---@class utility.declare.Definition
---@field actions utility.declare.Action[]
---@field name? string
---@field aggregate? string
---@field cutoff? number
---@field momentum? number
---@field select? utility.plan.Selector
---@field position? utility.plan.Field[]
---@field goals? utility.declare.Goal[]
---@field strategy? "overall"|"urgent"
---@field speed? utility.declare.Operand
---@field travel? function
---@field adverts? boolean
---@field simulate_goals? boolean

---@class utility.declare.Brain: utility.declare.Spec
---@field plan utility.Plan
---@field definition utility.declare.Definition As declared: `with` changes only the plan.
---@field layout? utility.declare.Layout Built when first needed.
---@field tuned? { from: utility.Brain, path: string } If a tuning file made it.

local methods = tables.copy(program.methods)

local metatable = value.metatable("brain", methods)
local check_goal = check.declared("goal", "made by u.goal")

local check_options = check.options({
  name = check.name,
  aggregate = term.check_aggregator,
  cutoff = limits.unsigned,
  momentum = limits.unsigned,
  select = selector.check,
  speed = field.or_number(limits.positive, "agent"),
  travel = check.callback,
  adverts = check.flag,
  simulate_goals = check.flag,
  strategy = function(place, what, given)
    return check.choice(place, what, given, { "overall", "urgent" })
  end,
  goals = function(place, what, given)
    local goals = check.plain_list(place, what, given, check_goal)
    check.at_most(place, "goals", #goals, limits.goals, "merge some")
    return goals
  end,
  position = function(place, what, given)
    local fields = check.plain_list(place, what, given, field.check)
    if #fields < 2 or #fields > 3 then
      check.fail(place, 'position must be 2 or 3 fields, such as { "x", "y" }, got %d', #fields)
    end
    return fields
  end,
}, true)

---@param place string
---@param given any
---@return utility.declare.Definition
local function check_definition(place, given)
  local definition = check_options(place, given)
  local actions, size = check.list(place, "action", given, check.action), 0
  for _, action in ipairs(actions) do
    size = size + action.size
  end
  check.at_most(place, "actions", #actions, limits.actions, "give one action many targets instead")
  local cure = "a shared term counts each time it is used, so share less"
  check.at_most(place, "terms", size, limits.terms_per_brain, cure)
  if #actions == 0 and not definition.adverts then
    check.fail(place, "has no actions; give it at least one, or set adverts = true")
  elseif definition.speed and definition.travel then
    check.fail(place, "has both speed and travel, which replaces it; keep one")
  end
  definition.actions = actions
  return definition
end

---@param definition utility.declare.Definition
---@param planned utility.Plan
---@param layout? utility.declare.Layout
---@return utility.Brain
local function compile(definition, planned, layout)
  local spec = { is = "brain", name = planned.name, definition = definition, plan = planned }
  spec.layout = layout
  local compiled, message = program.new(planned, metatable, spec)
  if not compiled then
    check.fail(value.label("brain", planned.name), "%s", message)
  end
  return compiled --[[@as utility.Brain]]
end

---@param given utility.BrainDefinition
---@return utility.Brain
function brain.new(given)
  local name = type(given) == "table" and type(given.name) == "string" and given.name or nil
  local definition = check_definition(value.label("brain", name), given)
  return compile(definition, flatten.brain(definition))
end

---@param place string
---@param self any
---@return utility.declare.Brain
---@return utility.declare.Layout
local function laid_out(place, self)
  local spec = value.spec(self, "brain")
  if not spec then
    check.refuse(place, "self", "a brain", self, "; call it with a colon")
  end
  spec.layout = spec.layout or params.layout(spec.plan)
  return spec, spec.layout
end

---Where each of a brain's numbers lives.
---@param self utility.Brain
---@return utility.declare.Layout
function brain.layout(self)
  local _, layout = laid_out("brain:params", self)
  return layout
end

---Every number of a brain with what it is and may be, for the tuning tools.
---@param self utility.Brain
---@return utility.declare.Param[]
function brain.list_params(self)
  local spec, layout = laid_out("brain:params", self)
  return params.list(spec.plan, layout)
end

---`check.try(brain.with, self, changes)` gives the message without a position.
---@param self utility.Brain
---@param changes table<string, number>
---@return utility.Brain
function brain.with(self, changes)
  local spec, layout = laid_out("brain:with", self)
  local changed = compile(spec.definition, params.apply(spec.plan, layout, changes), layout)
  program.inherit(self, changed)
  return changed
end

methods.with = check.public(brain.with)

methods.params = check.public(function(self)
  local numbers = {}
  for _, param in ipairs(brain.list_params(self)) do
    numbers[param.path] = param.value
  end
  return numbers
end)

return brain
