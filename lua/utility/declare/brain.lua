-- Brains: the plan of a definition, and the program that the core compiles from it.

local check = require "utility.declare.check"
local facts = require "utility.declare.facts"
local field = require "utility.declare.field"
local flatten = require "utility.declare.flatten"
local group = require "utility.declare.group"
local limits = require "utility.plan.limits"
local option = require "utility.declare.option"
local options = require "utility.plan.options"
local params = require "utility.declare.params"
local program = require "utility.decide.program"
local selector = require "utility.declare.selector"
local tables = require "utility.tables"
local value = require "utility.declare.value"

local brain = {}

---@class utility.declare.Brain: utility.declare.Spec
---@field plan utility.Plan
---@field key? string In the project that `u.load` read it from.
---@field layout? utility.declare.Layout Built when first needed.
---@field tuned? { from: utility.Brain, path: string } If a tuning file made it.
---@field unshared? integer Of a variant: how many actions it has its own copies of.
---@field copied? integer How many copies of those its own variants have.
---@field twin? utility.Brain

local COPIES_BEFORE_TWIN = 3

local methods = tables.copy(program.methods)

local metatable = value.metatable("brain", methods)
local check_goal = check.declared("goal", "made by u.goal")

---@type utility.declare.Check
local function check_goals(place, what, given)
  local goals = check.plain_list(place, what, given, check_goal)
  check.at_most(place, "goals", #goals, limits.goals, "merge some")
  return goals
end

---@type utility.declare.Check
local function check_position(place, what, given)
  local fields = check.plain_list(place, what, given, field.check)
  if #fields < 2 or #fields > 3 then
    check.fail(place, 'position must be 2 or 3 fields, such as { "x", "y" }, got %d', #fields)
  end
  return fields
end

local BY_KIND = {
  goals = check_goals,
  facts = facts.check_mapping,
  position = check_position,
  selector = selector.check,
}
local check_options = check.options(option.checks(options.brain, BY_KIND), true)

---@param place string
---@param given any
---@return utility.Plan
local function plan_of(place, given)
  local definition = check_options(place, given)
  local parts = check.list(place, "action", given, group.check_part)
  group.measure(place, parts)
  if #parts == 0 and not definition.adverts then
    check.fail(place, "has no actions; give it at least one, or set adverts = true")
  elseif definition.speed and definition.travel then
    check.fail(place, "has both speed and travel, which replaces it; keep one")
  end
  return flatten.brain(place, definition, group.unfold(parts))
end

---@param plan utility.Plan
---@param layout? utility.declare.Layout
---@param place? string For the message if the core refuses the plan; default: the brain.
---@return utility.Brain
function brain.compile(plan, layout, place)
  local spec = { is = "brain", name = plan.name, plan = plan, layout = layout }
  local compiled, message = program.new(plan, metatable, spec)
  if not compiled then
    check.fail(place or value.label("brain", plan.name), "%s", message)
  end
  return compiled --[[@as utility.Brain]]
end

---@param given utility.BrainDefinition
---@return utility.Brain
function brain.new(given)
  local name = type(given) == "table" and type(given.name) == "string" and given.name or nil
  return brain.compile(plan_of(value.label("brain", name), given))
end

---@param place string
---@param self any
---@return utility.declare.Brain
---@return utility.declare.Layout
local function spec_and_layout(place, self)
  local spec = check.receiver(place, "brain", self)
  spec.layout = spec.layout or params.layout(spec.plan)
  return spec, spec.layout
end

---Where each of a brain's numbers lives.
---@param self utility.Brain
---@return utility.declare.Layout
function brain.layout(self)
  local _, layout = spec_and_layout("brain:params", self)
  return layout
end

---Every number of a brain with what it is and may be, for the tuning tools.
---@param self utility.Brain
---@return utility.declare.Param[]
function brain.list_params(self)
  local spec, layout = spec_and_layout("brain:params", self)
  return params.list(spec.plan, layout)
end

---A variant shares only with a brain that was compiled whole, so a long line of variants keeps just
---one alive. Its own variants then copy what it has changed. Once they have copied about as much as a
---whole brain, it gets a twin that is whole, for the rest to share with.
---@param self utility.Brain
---@param spec utility.declare.Brain
---@return utility.Brain
local function brain_to_share(self, spec)
  if spec.unshared and not spec.twin then
    spec.copied = (spec.copied or 0) + spec.unshared
    if spec.copied > COPIES_BEFORE_TWIN * #spec.plan.actions then
      spec.twin = brain.compile(tables.copy(spec.plan), spec.layout)
    end
  end
  return spec.twin or self
end

---`check.try(brain.with, self, changes)` gives the message without a position.
---@param self utility.Brain
---@param changes table<string, number>
---@return utility.Brain
function brain.with(self, changes)
  local spec, layout = spec_and_layout("brain:with", self)
  local plan = params.apply(spec.plan, layout, changes)
  local own = { is = "brain", name = plan.name, plan = plan, layout = layout }
  own.key = spec.key -- In the constructor it would enlarge every variant, though few have one.
  local variant, changed = program.variant(brain_to_share(self, spec), plan, metatable, own)
  local problem = not variant and changed or program.inherit(self, variant --[[@as userdata]])
  if problem then
    check.fail(value.label("brain", plan.name), "%s", problem)
  end
  own.unshared = changed --[[@as integer]]
  return variant --[[@as utility.Brain]]
end

methods.with = check.public(brain.with)

methods.params = check.public(function(self)
  return params.numbers(brain.list_params(self))
end)

return brain
