-- One tick: the core decides, then all stops, all starts and all updates run.

local check = require "utility.declare.check"
local core = require("utility.core").world
local errors = require "utility.world.errors"
local goals = require "utility.world.goals"
local hooks = require "utility.world.hooks"
local observe = require "utility.world.observe"
local states = require "utility.world.state"
local text = require "utility.text"

local tick = {}

---@param state utility.world.State
---@param slot integer
---@param result any What an update returned.
local function after_update(state, slot, result)
  local action = state.actions[slot]
  if type(result) == "boolean" then
    hooks.conclude(state, slot, result and hooks.DONE or hooks.FAILED)
  elseif result ~= nil and action then
    local format = "action %s: update must return true, false or nothing, got %s"
    hooks.fail(state, slot, format:format(text.quote(action.name), check.show(result)))
  end
  hooks.drain(state)
end

---Makes the function that runs all updates. This loop is most of a world's own cost for an agent,
---so it has one `xpcall` for all of them, and resumes after the agent that failed.
---@param state utility.world.State
---@return fun()
local function updater(state)
  local runs, count, run, at = {}, 0, 1, 0
  local current ---@type any

  local function update_rest()
    local agents, targets, updates = state.agents, state.targets, state.updates
    local dt, context = state.dt, state.context
    while run < count do
      for slot = runs[run], runs[run + 1] do
        local update = updates[slot]
        if update then
          local agent = agents[slot]
          at, current = slot, agent
          local result = update(agent, targets[slot] or nil, dt, context)
          if result ~= nil or state.tail > 0 then
            after_update(state, slot, result)
          end
        end
      end
      run = run + 2
    end
  end

  return function()
    count, run = core.list_alarms(state.handle, runs), 1
    while run < count do
      at = runs[run]
      local ok, message = xpcall(update_rest, errors.trace)
      if not ok then
        runs[run] = at + 1
        hooks.fail(state, at, message, current)
        hooks.drain(state)
      end
    end
    current = nil
  end
end

---@param state utility.world.State
---@param dt number
---@return boolean starved
local function decide(state, dt)
  if state.drawing[1] and not state.identify then
    states.number_targets(state)
  end
  local followed = state.observers[1] and observe.mark(state)
  local ok, faults, traces, starved =
    pcall(states.exclusively, state, core.tick, state.handle, dt, state.context, state.registry)
  state.now = core.time(state.handle)
  hooks.collect(state)
  if not ok then
    error(faults, 0)
  end
  for i = 1, faults and #faults or 0, 2 do
    errors.add(state, faults[i + 1], state.agents[faults[i]])
  end
  if followed and traces then
    observe.decided(state, followed, traces)
  end
  return starved
end

---@param state utility.world.State
---@param dt number
local function run(state, dt)
  state.dt = dt
  state.update_all = state.update_all or updater(state)
  observe.tell(state, "before_tick", dt)
  if state.simulated > 0 then
    goals.rates(state, hooks.fail)
  end
  hooks.drain(state)
  local starved = decide(state, dt)
  hooks.drain(state)
  state.update_all()
  observe.tell(state, "after_tick")
  hooks.drain(state)
  states.sweep(state)
  if starved then
    error("not enough memory", 0)
  end
end

---@param state utility.world.State
---@param dt number
function tick.run(state, dt)
  state.ticking, state.hooking = true, true
  local ok, thrown = pcall(run, state, dt)
  state.hooking = false
  if ok then
    ok, thrown = pcall(errors.deliver, state)
  end
  state.ticking = false
  if not ok then
    error(thrown, 0)
  end
end

return tick
