-- `simulate_goals`: the world, rather than the game, writes the fields that goals are read from.
-- A goal with a `get` has no such field, and a value that is wrong is left for a decision to report.

local check = require "utility.declare.check"
local errors = require "utility.world.errors"
local objects = require "utility.objects"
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

---From goal to amount, for one action.
---@alias utility.world.Effects table<string, number|utility.plan.Input>

---@param plan utility.Plan
---@return table<string, utility.world.Effects> effects By action.
function goals.list_effects(plan)
  local listed = {}
  for _, action in ipairs(plan.actions) do
    if action.effects then
      local amounts = {}
      for _, effect in ipairs(action.effects) do
        local amount = effect.amount
        amounts[effect.goal] = type(amount) == "table" and plan.inputs[amount.input] or amount
      end
      listed[action.name] = amounts
    end
  end
  return listed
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
