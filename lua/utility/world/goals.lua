-- `simulate_goals`: the world, rather than the game, writes the fields that goals are read from. A goal
-- with a `get` has no such field, and a value that is wrong is left for a decision to report.

local check = require "utility.declare.check"
local core = require("utility.core").world
local errors = require "utility.world.errors"
local objects = require "utility.objects"
local states = require "utility.world.state"
local tables = require "utility.tables"
local xpcall = require("utility.runtime").xpcall

local goals = {}

---@param field utility.plan.Field
---@param agent any
---@return any holder
---@return any key
local function locate(field, agent)
  local keys = field.keys
  if not keys then
    return field.table, agent
  end
  for i = 1, #keys - 1 do
    agent = agent and agent[keys[i]]
  end
  return agent, keys[#keys]
end

---An on/off goal stays one.
---@param input utility.plan.Input
---@param agent any
---@param amount number
local function add(input, agent, amount)
  if not input.field then
    return
  end
  local holder, key = locate(input.field, agent)
  local level = holder and objects.unboxed(holder[key])
  if holder and objects.is_nil(level) and not input.values then
    level = input.default
  end
  if type(level) == "number" and level == level then
    holder[key] = math.max(0, math.max(0, level) + amount)
  elseif holder and type(level) == "boolean" then
    holder[key] = (level and 1 or 0) + amount > 0
  end
end

---@param plan utility.Plan
---@param agent any
---@param dt number
local function grow(plan, agent, dt)
  local planned, inputs = plan.goals, plan.inputs
  for i = 1, #planned do
    local rate = planned[i].rate ---@type any
    if type(rate) == "table" then
      local holder, key = locate(inputs[rate.input].field, agent)
      rate = holder and objects.unboxed(holder[key])
    end
    if type(rate) == "number" and rate ~= 0 and rate == rate and dt > 0 then
      add(inputs[planned[i].input], agent, rate * dt)
    end
  end
end

---Raises the goals of all agents whose brains ask for it.
---@param state utility.world.State
---@param fail fun(state: utility.world.State, slot: integer, message: any)
function goals.rates(state, fail)
  local agents, brains = state.agents, state.brains
  for slot = 1, state.slots do
    local brain = brains[slot]
    if brain and brain.plan.simulate_goals and not state.paused[slot] then
      local ok, message = xpcall(grow, errors.trace, brain.plan, agents[slot], state.dt)
      if not ok then
        fail(state, slot, message)
      end
    end
  end
end

---@param state utility.world.State
---@param input utility.plan.Input
---@param agent any
---@param target any
---@return number
local function ask(state, input, agent, target)
  local amount = objects.unboxed((input.get(agent, target, state.context)))
  if type(amount) ~= "number" or amount ~= amount then
    error(("%s must give a number, got %s"):format(input.label, check.show(amount)), 0)
  end
  return amount
end

---From goal to amount, for one action. A function's input is left to be asked as a hook would be.
---@alias utility.world.Effects table<string, number|utility.plan.Input>

---@param state utility.world.State
---@param slot integer
---@param input integer
---@return number raw
---@return utility.world.TickResult? failure
local function read_input(state, slot, input)
  return core.read_input(state.handle, slot, state.context, state.registry, input)
end

---The effects to simulate for an action that is about to be done, while its inputs still see it
---running. There are none if one of them fails.
---@param state utility.world.State
---@param slot integer
---@return utility.world.Effects?
function goals.read_effects(state, slot)
  local action, brain = state.actions[slot], state.brains[slot]
  if
    state.starting[slot] or not (action and action.effects and brain and brain.plan.simulate_goals)
  then
    return nil
  end
  local effects, inputs = {}, state.owners[slot].plan.inputs
  for _, effect in ipairs(action.effects) do
    local amount, failure = effect.amount, nil ---@type any, any
    local input = type(amount) == "table" and inputs[amount.input]
    if input and input.implied and input.get then
      amount = input
    elseif input and tables.by_name(brain.plan.goals)[effect.goal] then
      amount, failure = states.exclusively(state, read_input, state, slot, amount.input)
    end
    if failure then
      errors.take_call_result(state, failure)
      return nil
    end
    effects[effect.goal] = amount
  end
  return effects
end

---Applies the effects of an action that is done. All are worked out before any is applied.
---@param state utility.world.State
---@param agent any
---@param target any
---@param brain utility.Plan
---@param effects utility.world.Effects
function goals.effects(state, agent, target, brain, effects)
  local amounts = {}
  for i, goal in ipairs(brain.goals) do
    local amount = effects[goal.name] or 0
    amounts[i] = type(amount) == "number" and amount
      or ask(state, amount --[[@as table]], agent, target)
  end
  for i, goal in ipairs(brain.goals) do
    if amounts[i] ~= 0 then
      add(brain.inputs[goal.input], agent, amounts[i])
    end
  end
end

return goals
