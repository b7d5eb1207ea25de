-- Flattens a brain's definition, or one advertised action, into a plan (see plan/types.lua).
-- Call it under `check.public` or `check.try`.

local InputList = require "utility.declare.input_list"
local actions = require "utility.declare.action"
local check = require "utility.declare.check"
local consistency = require "utility.declare.consistency"
local facts = require "utility.declare.facts"
local fields = require "utility.plan.fields"
local groups = require "utility.plan.groups"
local input_kinds = require "utility.plan.input_kinds"
local options = require "utility.plan.options"
local space_list = require "utility.declare.space_list"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"
local walk = require "utility.plan.walk"

local flatten = {}

local AXES = { "x", "y", "z" }
local SCORE, GOALS = options.affecting("score"), options.affecting("goals")
local OTHERS = options.affecting("list", "candidates", "world", "planning")

---@param owner utility.declare.Spec An action, a goal or the brain.
---@param option string
---@return utility.declare.Use
local function use_of(owner, option)
  return {
    label = value.label(owner.is, owner.name) .. ": " .. option,
    path = owner.is == "brain" and option or owner.name .. "." .. option,
  }
end

---Turns whatever stands for one of those numbers into an input of the plan.
---@param inputs utility.declare.InputList
---@param rows utility.plan.Option[]
---@param entry table
---@param owner utility.declare.Spec
local function plan_operands(inputs, rows, entry, owner)
  for _, row in ipairs(rows) do
    if row.varies_with and entry[row.name] then
      local use = use_of(owner, row.name)
      entry[row.name] = inputs:operand(entry[row.name], row.field_of or "agent", use)
    end
  end
end

---@param inputs utility.declare.InputList
---@param action utility.declare.Action
---@return utility.plan.Term[]
local function plan_terms(inputs, action)
  return walk.map_terms(action.terms, function(spec)
    local entry = { name = spec.name, weight = spec.weight or 1, curve = spec.curve }
    entry.input, entry.aggregator = spec.input and inputs:index(spec.input), spec.aggregator
    if spec.range then
      local label = value.label(action.is, action.name)
        .. ": "
        .. value.label("consideration", spec.name)
      entry.lo, entry.hi = inputs:range(spec.range, label, action.name .. "." .. spec.name)
    end
    return entry
  end)
end

---The options of an action or a group, with the defaults that no group of its supplies.
---@param own utility.declare.Action
---@param resolved utility.declare.Action
---@return table
local function declared_options(own, resolved)
  local entry = options.values(options.action, own)
  entry.name, entry.group, entry.targets = own.name, own.group, nil
  if own.group then
    entry.commit = own.commit == false and 0 or own.commit
    entry.include_self = own.include_self
  end
  if own.is == "group" or resolved.rank then
    entry.rank = own.rank
  end
  if own.is == "action" and (resolved.claim or resolved.capacity) then
    entry.claim = own.claim or not resolved.claim and own.name or nil
    entry.capacity = own.capacity or not resolved.capacity and 1 or nil
  end
  return entry
end

---Inputs are numbered as they are implied, and traces show those numbers, so the order counts.
---@param inputs utility.declare.InputList
---@param resolved utility.declare.Action Or a group.
---@return utility.plan.Action own
local function plan_action(inputs, resolved)
  local action = resolved.own or resolved
  local entry = declared_options(action, resolved)
  entry.when = inputs:gates(action.when, "agent", use_of(action, "when"))
  entry.filter = inputs:gates(action.filter, "pair", use_of(action, "filter"))
  plan_operands(inputs, SCORE, entry, action)
  entry.terms = plan_terms(inputs, action)
  plan_operands(inputs, GOALS, entry, action)
  entry.effects = action.effects and {}
  for i, effect in ipairs(action.effects or {}) do
    local amount = inputs:operand(effect.amount, "agent", use_of(action, "effects." .. effect.goal))
    entry.effects[i] = { goal = effect.goal, amount = amount }
  end
  plan_operands(inputs, OTHERS, entry, action)
  return entry
end

---@param inputs utility.declare.InputList
---@param goal utility.declare.Goal
---@return utility.plan.Goal
local function plan_goal(inputs, goal)
  local use = { label = value.label("goal", goal.name), path = "goals." .. goal.name }
  local entry = options.values(options.goal, goal)
  entry.name, entry.input = goal.name, inputs:imply(goal, use, goal.name)
  plan_operands(inputs, options.goal, entry, goal)
  if goal.discontent then
    local source = { kind = "discontent", of = "pair", get = goal.discontent }
    entry.discontent = inputs:imply(source, use_of(goal, "discontent"))
  end
  return entry
end

---Whatever has `targets`, or a `list` to count, and where the index of that list goes.
---@alias utility.declare.ListUser { given: any, name: string, label: string, holder: table }

---@param user utility.declare.ListUser
---@param unique fun(name: string): string
---@return utility.plan.List
local function plan_list(user, unique)
  local given = user.given
  local declared = value.spec(given)
  if type(given) == "string" then
    return { name = given, label = user.label, kind = "context", value = given }
  end
  local list = { name = unique(declared and declared.name or user.name), label = user.label }
  list.kind = declared and declared.is or type(given) == "function" and "function" or "table"
  list.value = not declared and given or declared.field
  return list
end

---Gives each distinct list one entry, and points its users at it.
---@param users utility.declare.ListUser[]
---@param spaces utility.declare.SpaceUser[] Those that are of points are added.
---@return utility.plan.List[]
local function plan_lists(users, spaces)
  local lists, index_of, by_field, unique, taken = {}, {}, {}, text.namer()
  for _, user in ipairs(users) do
    if type(user.given) == "string" then
      taken[user.given] = 1
    end
  end
  for _, user in ipairs(users) do
    local declared, around = value.spec(user.given, "field"), value.spec(user.given, "around")
    local known = declared and by_field or index_of
    local identity = declared and fields.identity(declared.field) or user.given
    if not known[identity] then
      lists[#lists + 1] = plan_list(user, unique)
      spaces[#spaces + 1] = around and { entry = lists[#lists], space = around.space }
      known[identity] = #lists
    end
    user.holder.list = known[identity]
  end
  return lists
end

---Gives a plan that has its inputs its `lists` and its `space`.
---@param plan utility.Plan
---@param owners utility.declare.Action[]
---@param planned utility.plan.Action[]
local function plan_sources(plan, owners, planned)
  local users, spaces = {}, {}
  for i, owner in ipairs(owners) do
    if owner.targets then
      local label = use_of(owner, "targets").label
      users[#users + 1] =
        { given = owner.targets, name = owner.name, label = label, holder = planned[i] }
    end
  end
  for _, entry in ipairs(plan.inputs) do
    local declared = input_kinds.by_name[entry.kind].is_spatial and entry.identity.space
    if declared then
      entry.space, spaces[#spaces + 1] = {}, { entry = entry, space = declared }
    end
    if declared and declared.list then
      local label = entry.label .. ": list"
      users[#users + 1] =
        { given = declared.list, name = entry.name, label = label, holder = entry.space }
    end
  end
  plan.lists = plan_lists(users, spaces)
  plan.space = space_list.plan(spaces)
end

---@param axes utility.plan.Field[]
---@return { name: string, field: utility.plan.Field }[]
local function plan_position(axes)
  local position, unique = {}, text.namer()
  for i, axis in ipairs(axes) do
    position[i] = { name = unique(fields.path(axis) or AXES[i]), field = axis }
  end
  return position
end

---@param place string
---@param settings table The brain's options, with their defaults.
---@param resolved utility.declare.Action[] The groups, and then the actions.
---@return utility.Plan # Its `position` is yet to be planned.
local function to_plan(place, settings, resolved)
  local inputs, plan, owners, planned = InputList.new(place), tables.copy(settings), {}, {}
  local function declare(owner, user)
    actions.each_input(owner, function(spec)
      inputs:declare(spec, user)
    end)
  end
  for i, part in ipairs(resolved) do
    owners[i] = part.own or part
    declare(owners[i], value.label(part.is, part.name))
  end
  declare(settings, place)
  inputs:resolve_ranges()

  plan.inputs, plan.goals, plan.actions = inputs.entries, {}, {}
  for i, goal in ipairs(settings.goals or {}) do
    plan.goals[i] = plan_goal(inputs, goal)
  end
  for i, part in ipairs(resolved) do
    planned[i] = plan_action(inputs, part)
  end
  plan_sources(plan, owners, planned)
  for i, part in ipairs(resolved) do
    if part.is == "group" then
      plan.groups = plan.groups or {}
      plan.groups[i] = planned[i] --[[@as utility.plan.Group]]
    else
      plan.actions[#plan.actions + 1] = groups.resolve(plan, planned[i])
    end
  end

  local brain = { is = "brain", name = plan.name }
  plan_operands(inputs, options.brain, plan, brain)
  if plan.travel then
    local source = { kind = "callback", of = "pair", get = plan.travel }
    plan.travel = inputs:imply(source, use_of(brain, "travel"))
  end
  plan.facts = facts.plan(place, inputs, settings.facts, plan.actions)
  return plan
end

---@param place string
---@param given table The brain's checked options.
---@param declared { actions: utility.declare.Action[], groups: utility.declare.Group[] }
---@return utility.Plan
function flatten.brain(place, given, declared)
  local settings = options.values(options.brain, given)
  local resolved = tables.copy(declared.groups) --[[@as utility.declare.Action[] ]]
  for _, action in ipairs(declared.actions) do
    resolved[#resolved + 1] = groups.resolve(declared, action)
  end
  consistency.check_brain(place, settings, resolved, declared.groups)
  local plan = to_plan(place, settings, resolved)
  local position = given.position or space_list.position(plan.space) or settings.position
  space_list.check_position(plan, position)
  plan.position = plan_position(position)
  return plan
end

---@param advertised utility.Action The value that `u.action` returned.
---@return utility.Plan
function flatten.advert(advertised)
  local action = check.action("advert", "the action", advertised)
  local place = value.label(action.is, action.name)
  consistency.check_advert(action)
  local settings = options.values(options.brain, {})
  local result = to_plan(place, settings, { action })
  result.name, result.offered, result.position = action.name, true, plan_position(settings.position)
  return result
end

return flatten
