-- Flattens a brain's definition, or one advertised action, into a plan (see plan/types.lua), and
-- makes the checks that need the whole. Call it under `check.public` or `check.try`.

local InputList = require "utility.declare.input_list"
local check = require "utility.declare.check"
local field = require "utility.declare.field"
local input = require "utility.declare.input"
local term = require "utility.declare.term"
local text = require "utility.text"
local value = require "utility.declare.value"

local flatten = {}

local DEFAULT_POSITION = { { keys = { "x" } }, { keys = { "y" } } }
local AXES = { "x", "y", "z" }
local NEED_TARGETS = { "within", "nearest", "include_self", "claim", "capacity" }
-- stylua: ignore
local UNCHANGED_OPTIONS = {
  "name", "aggregate", "cutoff", "momentum", "include_self", "within", "nearest", "fallback",
  "commit", "cooldown", "retry_after", "start", "update", "stop", "valid", "run", "steps",
}

---@param action utility.declare.Action
---@return string
local function place_of(action)
  return value.label("action", action.name)
end

---@param owner utility.declare.Spec An action or a goal.
---@param option string
---@return utility.declare.Use
local function use_of(owner, option)
  return {
    label = value.label(owner.is, owner.name) .. ": " .. option,
    path = owner.name .. "." .. option,
  }
end

---Visits every declared input that an action uses, in the order in which they are needed.
---@param action utility.declare.Action
---@param visit fun(spec: utility.declare.Input)
local function each_input(action, visit)
  for _, gates in ipairs { action.when, action.filter } do
    for _, gate in ipairs(gates) do
      if type(gate) == "table" then
        visit(gate)
      end
    end
  end
  local function walk(terms)
    for _, child in ipairs(terms) do
      if child.input then
        visit(child.input)
      else
        walk(child.terms)
      end
    end
  end
  walk(action.terms)
end

---@param inputs utility.declare.InputList
---@param terms utility.declare.Term[]
---@param action utility.declare.Action
---@return utility.plan.Term[]
local function plan_terms(inputs, terms, action)
  local planned = {}
  for i, spec in ipairs(terms) do
    local entry = { name = spec.name, weight = spec.weight or 1, curve = spec.curve }
    if spec.input then
      entry.input = inputs:index(spec.input)
    else
      entry.aggregator, entry.terms = spec.aggregator, plan_terms(inputs, spec.terms, action)
    end
    if spec.range then
      local label = place_of(action) .. ": " .. value.label("consideration", spec.name)
      entry.lo, entry.hi = inputs:range(spec.range, label, action.name .. "." .. spec.name)
    end
    planned[i] = entry
  end
  return planned
end

---@param inputs utility.declare.InputList
---@param action utility.declare.Action
---@return utility.plan.Action
local function plan_action(inputs, action)
  local entry = { rank = action.rank or 0 }
  for _, option in ipairs(UNCHANGED_OPTIONS) do
    entry[option] = action[option]
  end
  entry.when = inputs:gates(action.when, "agent", use_of(action, "when"))
  entry.filter = inputs:gates(action.filter, "pair", use_of(action, "filter"))
  entry.weight = inputs:operand(action.weight or 1, "agent", use_of(action, "weight"))
  entry.terms = plan_terms(inputs, action.terms, action)
  entry.duration = inputs:operand(action.duration, "pair", use_of(action, "duration"))
  entry.effects = action.effects and {}
  for i, effect in ipairs(action.effects or {}) do
    local amount = inputs:operand(effect.amount, "pair", use_of(action, "effects." .. effect.goal))
    entry.effects[i] = { goal = effect.goal, amount = amount }
  end
  if action.claim or action.capacity then
    entry.claim = action.claim or action.name
    entry.capacity = inputs:operand(action.capacity or 1, "target", use_of(action, "capacity"))
  end
  return entry
end

---@param inputs utility.declare.InputList
---@param goal utility.declare.Goal
---@return utility.plan.Goal
local function plan_goal(inputs, goal)
  local use = { label = value.label("goal", goal.name), path = "goals." .. goal.name }
  local entry = { name = goal.name, weight = goal.weight or 1, power = goal.power or 2 }
  entry.input = inputs:imply(goal, use, goal.name)
  entry.rate = inputs:operand(goal.rate or 0, "agent", use_of(goal, "rate"))
  if goal.discontent then
    local source = { kind = "discontent", of = "pair", get = goal.discontent }
    entry.discontent = inputs:imply(source, use_of(goal, "discontent"))
  end
  return entry
end

---Gives each distinct `targets` one entry, and points the planned actions at theirs.
---@param actions utility.declare.Action[]
---@param planned utility.plan.Action[]
---@return utility.plan.List[]
local function plan_lists(actions, planned)
  local lists, index_of, unique, taken = {}, {}, text.namer()
  local by_field = {}
  for _, action in ipairs(actions) do
    if type(action.targets) == "string" then
      taken[action.targets] = 1
    end
  end
  for i, action in ipairs(actions) do
    local declared = value.spec(action.targets, "field")
    local known = declared and by_field or index_of
    local targets = declared and field.identity(declared.field) or action.targets
    if targets and not known[targets] then
      local named = not declared and type(targets) == "string"
      lists[#lists + 1] = {
        name = named and targets or unique(declared and declared.name or action.name),
        label = use_of(action, "targets").label,
        kind = declared and "field" or named and "context" or type(targets),
        value = declared and declared.field or targets,
      }
      known[targets] = #lists
    end
    planned[i].list = known[targets]
  end
  return lists
end

---@param fields utility.plan.Field[]
---@return { name: string, field: utility.plan.Field }[]
local function plan_position(fields)
  local position, unique = {}, text.namer()
  for i, axis in ipairs(fields) do
    position[i] = { name = unique(field.path(axis) or AXES[i]), field = axis }
  end
  return position
end

---@param place string
---@param definition utility.declare.Definition
---@return utility.Plan
local function to_plan(place, definition)
  local inputs, goals, actions = InputList.new(place), {}, {}
  for _, action in ipairs(definition.actions) do
    local user = place_of(action)
    each_input(action, function(spec)
      inputs:declare(spec, user)
    end)
  end
  inputs:resolve_ranges()
  for i, goal in ipairs(definition.goals or {}) do
    goals[i] = plan_goal(inputs, goal)
  end
  for i, action in ipairs(definition.actions) do
    actions[i] = plan_action(inputs, action)
  end
  local speed = { label = place .. ": speed", path = "speed" }
  local travel = { label = place .. ": travel", path = "travel" }
  return {
    name = definition.name,
    inputs = inputs.entries,
    lists = plan_lists(definition.actions, actions),
    goals = goals,
    actions = actions,
    aggregate = definition.aggregate or "geomean",
    cutoff = definition.cutoff or 0,
    momentum = definition.momentum or 0,
    select = definition.select or { kind = "best" },
    position = plan_position(definition.position or DEFAULT_POSITION),
    strategy = definition.strategy or "overall",
    speed = inputs:operand(definition.speed, "agent", speed),
    travel = definition.travel
      and inputs:imply({ kind = "callback", of = "pair", get = definition.travel }, travel),
    adverts = definition.adverts,
    simulate_goals = definition.simulate_goals,
  }
end

---@param action utility.declare.Action
local function check_untargeted(action)
  local function refuse(what)
    check.fail(place_of(action), "%s needs a target, but it has no targets; add targets", what)
  end
  each_input(action, function(spec)
    if input.needs_target(spec) then
      refuse(value.label("input", spec.name))
    end
  end)
  if #action.filter > 0 then
    refuse("filter (unlike when)")
  end
  for _, option in ipairs(NEED_TARGETS) do
    if action[option] then
      refuse(option)
    end
  end
end

---@param action utility.declare.Action
local function check_targeted(action)
  for _, gate in ipairs(action.when) do
    if type(gate) == "table" and gate.kind == "running" then
      local format = "input %s differs from target to target, so when cannot ask it; use filter"
      check.fail(place_of(action), format, text.quote(gate.name))
    end
  end
end

---Refuses a repeated name, and returns a check that a name is among them.
---@param place string
---@param is string
---@param specs utility.declare.Spec[]
---@return fun(user: string, what: string, name: string)
local function roll_call(place, is, specs)
  local names, known = {}, {}
  for i, spec in ipairs(specs) do
    if known[spec.name] then
      check.fail(place, "two %ss are named %s; rename one", is, text.quote(spec.name))
    end
    names[i], known[spec.name] = spec.name, true
  end
  return function(user, what, name)
    if not known[name] then
      local cure = text.did_you_mean(name, names) or ("; add it to the brain's %ss"):format(is)
      check.fail(user, "%s unknown %s %s%s", what, is, text.quote(name), cure)
    end
  end
end

---@param definition utility.declare.Definition
---@return utility.Plan
function flatten.brain(definition)
  local place = value.label("brain", definition.name)
  local require_action = roll_call(place, "action", definition.actions)
  local require_goal = roll_call(place, "goal", definition.goals or {})
  for _, action in ipairs(definition.actions) do
    local check_targets = action.targets and check_targeted or check_untargeted
    check_targets(action)
    local aggregate = action.aggregate or definition.aggregate or "geomean"
    term.check_weights(place_of(action), aggregate, action.terms)
    for _, effect in ipairs(action.effects or {}) do
      require_goal(place_of(action), "has an effect on", effect.goal)
    end
  end
  local result = to_plan(place, definition)
  for _, entry in ipairs(result.inputs) do
    if entry.action and not definition.adverts then
      require_action(entry.label, "counts the time since", entry.action)
    end
  end
  return result
end

---@param advertised utility.Action The value that `u.action` returned.
---@return utility.Plan
function flatten.advert(advertised)
  local action = check.action("advert", "the action", advertised)
  local place = place_of(action)
  if action.targets then
    check.fail(place, "an advert's target is the object that offers it; remove targets")
  elseif action.fallback then
    check.fail(place, "an advert cannot be a fallback; put the fallback in the brain")
  elseif not action.aggregate then
    term.check_weights(place, "an advert without its own aggregate", action.terms)
  end
  check_targeted(action)
  local result = to_plan(place, { actions = { action } })
  result.name, result.offered = action.name, true
  return result
end

return flatten
