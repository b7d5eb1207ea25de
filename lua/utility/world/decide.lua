-- `world:decide`: one agent's decision, outside a tick's. It waits its turn among the hooks.

local core = require("utility.core").world
local hooks = require "utility.world.hooks"
local observe = require "utility.world.observe"
local states = require "utility.world.state"

-- Hooks that end each new action and ask for another decision would never return.
local MOST_IN_A_ROW = 100
local ENDLESS = "world:decide: hooks have changed one agent's action %d times in a row; if its "
  .. "actions can end as soon as they start, use world:wake"

---@param state utility.world.State
---@param slot integer
---@return utility.world.TickResult?
local function decide_in_core(state, slot)
  if state.random_lists.count > 0 then
    state.random_lists:see(state)
  end
  local recorders = state.observers[1] and observe.request_traces(state)
  return core.decide(state.handle, slot, state.context, state.registry, nil, recorders)
end

---@param state utility.world.State
---@param agent any
---@param slot integer
---@param is_from_hook boolean
local function decide(state, agent, slot, is_from_hook)
  local changes, tail = state.changes and state.changes[slot] or 0, state.tail
  if not rawequal(state.agents[slot], agent) then
    return
  elseif changes >= MOST_IN_A_ROW then
    error(ENDLESS:format(MOST_IN_A_ROW), 0)
  end
  observe.notify(state, "before_decision", agent)
  if state.paused[slot] or not rawequal(state.agents[slot], agent) then
    return
  end
  local result = states.exclusively(state, decide_in_core, state, slot)
  hooks.follow(state, result)
  if is_from_hook and state.tail > tail then
    state.changes = state.changes or {}
    state.changes[slot] = changes + 1
  end
  observe.notify(state, "after_decision")
end

---A hook may run after the observers have said whom they follow in the coming tick.
---@type utility.world.Job
local function run_decision(state, agent, _target, slot, is_from_hook)
  local observers = state.observers
  local follows = observers[1] and {}
  for i, observer in ipairs(observers) do
    follows[i] = observer.follows or false
  end
  decide(state, agent, slot, is_from_hook)
  for i, observer in ipairs(observers) do
    observer.follows = follows[i] or nil
  end
end

---@param state utility.world.State
---@param slot integer
return function(state, slot)
  hooks.enqueue(state, run_decision, slot, slot, state.running_hooks)
  hooks.flush(state)
end
