-- One tick: the core decides, then all stops, all starts and all updates run. A small world spends
-- as long here as in deciding, so each step is skipped by a test, not by a call.

local core = require("utility.core").world
local errors = require "utility.world.errors"
local goals = require "utility.world.goals"
local hooks = require "utility.world.hooks"
local observe = require "utility.world.observe"
local states = require "utility.world.state"

local tick = {}

local decide, due_updates, xpcall = core.tick, core.due_updates, xpcall

---What the core has to tell after a tick in which more happened than that all carried on.
---@class utility.world.News
---@field faults any[] A slot, its error, another slot, and so on.
---@field decisions table[] Those that were traced.
---@field out_of_memory boolean
---@field interruption? any[] Holds what a debug hook raised.

---@param state utility.world.State
---@param news utility.world.News
---@param followed? utility.world.Followed
local function take_news(state, news, followed)
  local faults = news.faults
  state.interruption = state.interruption or news.interruption or false
  for i = 1, #faults, 2 do
    errors.add(state, faults[i + 1], state.agents[faults[i]])
  end
  if followed and news.decisions[1] then
    observe.decided(state, followed, news.decisions)
  end
end

---@param state utility.world.State
---@param dt number
---@return utility.world.Followed?
local function prepare(state, dt)
  observe.tell(state, "before_tick", dt)
  if state.simulated > 0 then
    goals.rates(state, hooks.fail)
  end
  hooks.drain(state)
  if state.drawing[1] and not state.identify then
    states.number_targets(state)
  end
  return state.observers[1] and observe.mark(state)
end

---@param state utility.world.State
---@param dt number
local function run(state, dt)
  local followed
  state.ticking, state.hooking, state.dt = true, true, dt
  if #state.observers + state.simulated + state.tail + #state.drawing > 0 then
    followed = prepare(state, dt)
  end
  local handle, registry, alarms = state.handle, state.registry, state.alarms
  state.deciding = true
  local now, count, news = decide(handle, dt, state.context, registry, alarms)
  state.deciding, state.now = false, now
  if not count then
    hooks.collect(state)
    if news then
      take_news(state, news, followed)
    end
    hooks.drain(state)
    count = due_updates(handle, alarms)
  end
  if count > 0 then
    state.updater.run(count)
  end
  if #state.observers > 0 then
    observe.tell(state, "after_tick")
    hooks.drain(state)
  end
  if registry.count >= state.sweep_at then
    states.sweep(state)
  end
  if news and news.out_of_memory then
    error("not enough memory", 0)
  end
  state.hooking = false
  if #state.errors > 0 or state.interruption then
    errors.deliver(state)
  end
  state.ticking = false
end

---@param state utility.world.State
---@param dt number
function tick.run(state, dt)
  local ok, thrown = xpcall(run, state.clear.tick, state, dt)
  if not ok then
    state.now = core.time(state.handle)
    states.rethrow(state.clear.tick, ok, thrown)
  end
end

return tick
