-- A model's plan with every input rewired to the plain tables of scorer.lua. Terms fold in the order
-- declared, wherever their values come from, so scores have the same bits as in the game.

local groups = require "utility.plan.groups"
local input_kinds = require "utility.plan.input_kinds"
local models = require "utility.tune.model.models"
local numerics = require "utility.tune.base.numerics"
local tables = require "utility.tables"
local value = require "utility.declare.value"
local variables = require "utility.tune.model.variables"
local walk = require "utility.plan.walk"

local wiring = {}

local POSITION = {
  { name = "scorer.x", field = { keys = { "x" } } },
  { name = "scorer.y", field = { keys = { "y" } } },
}
local IDLE = "idle\1"

---@param entry utility.plan.Input
---@param key string?
---@return utility.plan.Input
local function rewire(entry, key)
  local wired = tables.copy(entry)
  wired.identity = wired
  if entry.kind == "discontent" then
    wired.get = function(prediction)
      return entry.get(prediction)
    end
  elseif entry.kind ~= "distance" and entry.kind ~= "plan_cost" then
    wired.values, wired.default, wired.action, wired.field, wired.get = nil, nil, nil, nil, nil
    wired.space = nil
    if entry.of == "pair" then
      wired.kind = "callback"
      wired.get = function(agent, target)
        return (target or agent)[key]
      end
    else
      wired.kind, wired.field = "field", { keys = { key } }
      wired.of = entry.of == "context" and "agent" or entry.of -- A batch has only one context.
    end
  end
  return wired
end

---Makes a `running` input 0 for all but the current candidate, if there is one.
---@param entry utility.plan.Input
---@param action utility.plan.Action
local function ask_of_current(entry, action)
  local shared = entry.get --[[@as function]]
  entry.of = action.list and "pair" or "agent"
  entry.get = function(agent, target)
    local is_idle = agent.current ~= action.name or (action.list and target ~= agent.target)
    return agent.current and is_idle and 0 or shared(agent)
  end
end

---Gives an action its own copy of each input whose value or range depends on who asks.
---@param model utility.tune.Model
---@param keys string[]
---@param inputs utility.plan.Input[]
---@param action utility.plan.Action
---@return utility.plan.Action
local function rewire_action(model, keys, inputs, action)
  local own = {}
  local function is_own(operand)
    local source = type(operand) == "table" and model.plan.inputs[operand.input]
    return source
      and (input_kinds.by_name[source.kind].of_current or model.by_input[operand.input].by_action)
  end
  local function copy(index)
    local source = model.plan.inputs[index]
    local entry = rewire(source, keys[variables.read_by(model, index, action).index])
    entry.name = ("%s\1%d"):format(entry.name, #inputs)
    if input_kinds.by_name[source.kind].of_current then
      ask_of_current(entry, action)
    end
    inputs[#inputs + 1] = entry
    return { input = #inputs }, entry
  end
  return walk.map_inputs(action, function(reference)
    local index, source = reference.input, model.plan.inputs[reference.input]
    if not own[index] and (is_own(reference) or is_own(source.lo) or is_own(source.hi)) then
      local entry
      own[index], entry = copy(index)
      for _, key in ipairs { "lo", "hi" } do
        entry[key] = is_own(source[key]) and copy(source[key].input) or source[key]
      end
    end
    return own[index] or reference
  end)
end

---An action with the brain's numbers that vary as its own, and without timers.
---@param plan utility.Plan
---@param source utility.plan.Action
---@return utility.plan.Action
local function self_contained(plan, source)
  local action = tables.copy(source)
  for _, key in ipairs(action.fallback and {} or { "cutoff", "momentum" }) do
    action[key] = action[key] or type(plan[key]) == "table" and plan[key] or nil
  end
  for _, key in ipairs(variables.TIMERS) do
    action[key] = nil
  end
  return action
end

---An operand of the derived plan, for the agent's table.
---@param plan utility.Plan
---@param operand utility.plan.Operand
---@param agent table
---@return number
local function value_of(plan, operand, agent)
  return type(operand) == "number" and operand or agent[plan.inputs[operand.input].field.keys[1]]
end

---@param plan utility.Plan It gets an input.
---@param get fun(agent: table): number
---@return utility.plan.Operand
local function computed(plan, get)
  local name = ("computed\1%d"):format(#plan.inputs)
  local entry = { name = name, label = name, kind = "callback", of = "agent", get = get }
  entry.identity, entry.cost, entry.lo, entry.hi = entry, 0, 0, 1
  table.insert(plan.inputs, entry)
  return { input = #plan.inputs }
end

---Outside a world nothing has run for any time, so an input gives what is left of a fading momentum.
---That of a purpose whose step is current has yet to fade.
---@param plan utility.Plan
---@param action utility.plan.Action
---@param running string The field that holds the running time.
local function fade_momentum(plan, action, running)
  local momentum, fade = action.momentum or plan.momentum, action.fade or plan.fade
  action.momentum = computed(plan, function(agent)
    local full = numerics.amount(value_of(plan, momentum, agent))
    local time = agent.current == action.name and agent[running] or 0
    local left = full * numerics.amount(math.max(1 - time / fade, 0))
    return left < numerics.TINY and 0 or left
  end)
end

---@param plan utility.Plan
---@param action utility.plan.Action
---@param factors { weight: utility.plan.Operand }[] Its groups, as it sees them.
local function multiply_weights(plan, action, factors)
  factors[#factors + 1] = { weight = action.weight }
  action.weight = computed(plan, function(agent)
    local product = 1.0
    for _, factor in ipairs(factors) do
      product = numerics.times_weight(product, value_of(plan, factor.weight, agent))
    end
    return product
  end)
end

---A group has one weight, so if that is a `since` that each action has of itself, inputs multiply.
---@param model utility.tune.Model
---@param keys string[]
---@param plan utility.Plan
local function split_group_weights(model, keys, plan)
  local differs = false
  for _, group in ipairs(plan.groups or {}) do
    differs = differs
      or type(group.weight) == "table" and model.by_input[group.weight.input].by_action ~= nil
  end
  for _, action in ipairs(differs and plan.actions or {}) do
    local factors = {}
    for i, group in ipairs(groups.around(plan, action)) do
      factors[i] =
        rewire_action(model, keys, plan.inputs, tables.merged(group, { name = action.name }))
    end
    if factors[1] and not action.fallback then
      multiply_weights(plan, action, factors)
    end
  end
  for _, group in ipairs(differs and plan.groups or {}) do
    group.weight = 1
  end
end

---Outside a world an agent is in the groups of `current`. So a group with momentum gets one more
---action, which scores 0 and stands for being idle in it.
---@param plan utility.Plan
local function add_idle_actions(plan)
  for index, group in ipairs(plan.groups or {}) do
    if group.momentum then
      local idle = { name = IDLE .. index, group = index, weight = 0, rank = 0 }
      idle.terms, idle.when, idle.filter = {}, {}, {}
      table.insert(plan.actions, idle)
    end
  end
end

---A fact that has a variable of its own reads that, and not its input.
---@param model utility.tune.Model
---@param keys string[]
---@param plan utility.Plan
local function rewire_facts(model, keys, plan)
  plan.facts = plan.facts and tables.copy(plan.facts)
  for i, fact in ipairs(plan.facts or {}) do
    local variable = model.facts[fact.name]
    if variable.reads then
      local key = keys[variable.index]
      local operand = computed(plan, function(agent)
        return agent[key]
      end)
      plan.facts[i] = tables.merged(fact, operand --[[@as table]])
    end
  end
end

---@param model utility.tune.Model
---@param keys string[]
---@return utility.Plan
function wiring.plan(model, keys)
  local source = groups.dissolve(model.plan)
  local plan = tables.copy(source)
  plan.inputs, plan.actions, plan.lists, plan.groups = {}, {}, {}, source.groups and {}
  plan.position, plan.select, plan.simulate_goals = POSITION, { kind = "best" }, nil
  plan.space = nil
  for index, entry in ipairs(source.inputs) do
    local variable = model.by_input[index]
    plan.inputs[index] = rewire(entry, variable and keys[variable.index])
  end
  for index, group in ipairs(source.groups or {}) do
    plan.groups[index] = tables.copy(group)
    plan.groups[index].cooldown = nil
  end
  for index, declared in ipairs(source.actions) do
    local action = rewire_action(model, keys, plan.inputs, self_contained(source, declared))
    if not action.fallback and (action.fade or plan.fade) then
      fade_momentum(plan, action, keys[model.running.index])
    end
    if action.list then
      plan.lists[#plan.lists + 1] = {
        name = action.name,
        label = value.label("action", action.name) .. ": targets",
        kind = "function",
        value = function(agent)
          return agent.lists and agent.lists[index] or agent.only
        end,
      }
      action.list = #plan.lists
    end
    plan.actions[index] = action
  end
  split_group_weights(model, keys, plan)
  rewire_facts(model, keys, plan)
  add_idle_actions(plan)
  return plan
end

---@param model utility.tune.Model
---@param name string? Of a group.
---@return string? action The one that gives the momentum of being idle there.
function wiring.idle_action(model, name)
  local group = models.named(model, name)
  while group and not group.momentum do
    group = model.plan.groups[group.group]
  end
  return group and IDLE .. model.group_index[group.name]
end

return wiring
