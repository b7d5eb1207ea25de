-- One tick: the core decides, then all stops, all starts and all updates run. A small world spends
-- as long here as in deciding, so each step is skipped by a test, not by a call.

local core = require("utility.core").world
local errors = require "utility.world.errors"
local goals = require "utility.world.goals"
local hooks = require "utility.world.hooks"
local observe = require "utility.world.observe"
local states = require "utility.world.state"
local xpcall = require("utility.runtime").xpcall

local tick = {}

local decide, due_updates = core.tick, core.due_updates

---@param state utility.world.State
---@param dt number
---@return utility.world.TraceHost[]?
local function prepare(state, dt)
  observe.notify(state, "before_tick", dt)
  if state.simulated > 0 then
    goals.rates(state, hooks.fail)
  end
  hooks.drain(state)
  if state.random_lists.count > 0 then
    state.random_lists:see(state, dt)
  end
  return state.observers[1] and observe.request_traces(state)
end

---@param state utility.world.State
---@param dt number
---@param budget? integer
local function run(state, dt, budget)
  local recorders
  state.ticking, state.running_hooks, state.dt = true, true, dt
  if #state.observers + state.simulated + state.tail + state.random_lists.count > 0 then
    recorders = prepare(state, dt)
  end
  local handle, registry, due_ranges = state.handle, state.registry, state.due_ranges
  state.deciding = true
  local now, count, result =
    decide(handle, dt, state.context, registry, due_ranges, recorders, budget)
  state.deciding, state.now = false, now
  if not count then
    hooks.collect(state)
    if result then
      errors.take_result(state, result)
    end
    hooks.drain(state)
    count = due_updates(handle, due_ranges)
  end
  if count > 0 then
    state.updater.run(count)
  end
  if #state.observers > 0 then
    observe.notify(state, "after_tick")
    hooks.drain(state)
  end
  if registry.added > 0 then
    registry:sweep()
  end
  if result and result.out_of_memory then
    error("not enough memory", 0)
  end
  state.running_hooks = false
  if #state.errors > 0 or state.interruption then
    errors.deliver(state)
  end
  state.ticking = false
end

---@param state utility.world.State
---@param dt number
---@param budget? integer
function tick.run(state, dt, budget)
  local ok, thrown = xpcall(run, state.clear.tick, state, dt, budget)
  if not ok then
    state.now = core.time(state.handle)
    states.rethrow(state.clear.tick, ok, thrown)
  end
end

return tick
