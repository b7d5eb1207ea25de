-- Lets the library's own tools follow a world from tick to tick.

local core = require("utility.core").world
local errors = require "utility.world.errors"
local states = require "utility.world.state"

local observe = {}

---A decision as it was made, before any hook has run.
---@class utility.world.Decision
---@field agent any
---@field brain utility.Brain
---@field report utility.Report Of `utility.world.Candidate`s, which have no terms.
---@field current? string The action that was running.
---@field target any Its target.
---@field committed boolean
---@field advert utility.Plan|false|nil If what was running is one.

---@class utility.world.Candidate: utility.ReportCandidate
---@field readings table<string, number> Raw values by name.
---@field luck? number Its draw, under a random selector.
---@field advert_readings? table<string, number> If it is an advert: those of its own inputs.
---@field advert? utility.Plan Its plan, unless a gate left it without a target.

---Every function is optional and is called as a method. An error in one goes the way of a hook's,
---with no agent. They count as hooks, so they may call anything but `tick`.
---@class utility.world.Observer
---@field before_tick? fun(self: any, dt: number) Before the clock advances.
---@field follows? true|any[] After `before_tick`: all agents, or a list, to call `decided` for.
---@field decided? fun(self: any, decision: utility.world.Decision) Not for a force or an error.
---@field after_tick? fun(self: any) After the updates, and before errors are reported.
---@field swapped? fun(self: any, old: utility.Brain, new: utility.Brain)
---@field forced? fun(self: any, agent: any, action: string) When it is asked for.
---@field removed? fun(self: any, agent: any)

---The list is replaced rather than changed, since it may be in use.
---@param state utility.world.State
---@param observer utility.world.Observer
function observe.detach(state, observer)
  local observers = {}
  for _, other in ipairs(state.observers) do
    observers[#observers + 1] = other ~= observer and other or nil
  end
  state.observers = observers
end

---@param state utility.world.State
---@param observer utility.world.Observer
function observe.attach(state, observer)
  observe.detach(state, observer)
  table.insert(state.observers, observer)
end

---@param state utility.world.State
---@param method? function
---@param ... any
local function call(state, method, ...)
  if method then
    local ok, message = xpcall(method, errors.trace, ...)
    if not ok then
      errors.add(state, message, nil)
    end
  end
end

---@param state utility.world.State
---@param method string
---@param ... any
local function notify_all(state, method, ...)
  for _, observer in ipairs(state.observers) do
    call(state, observer[method], observer, ...)
  end
end

---The game's hooks wait until every observer has been told; the caller runs them.
---@param state utility.world.State
---@param method string
---@param ... any
function observe.notify(state, method, ...)
  if state.running_hooks then
    notify_all(state, method, ...)
  elseif state.observers[1] then
    states.as_hook(state, notify_all, state, method, ...)
  end
end

---@alias utility.world.Followed table<utility.world.Observer, true|table<integer, true>>

---Asks the core to trace the agents that observers follow.
---@param state utility.world.State
---@return utility.world.Followed
function observe.request_traces(state)
  local followed = {}
  for _, observer in ipairs(state.observers) do
    local follows = observer.follows
    if follows == true then
      followed[observer] = true
      core.trace(state.handle)
    elseif follows then
      local slots = {}
      followed[observer] = slots
      for _, agent in ipairs(follows) do
        local slot = states.slot_of(state, agent)
        if slot then
          slots[slot] = true
          core.trace(state.handle, slot)
        end
      end
    end
  end
  return followed
end

---@param state utility.world.State
---@param object any
---@param name string
---@return utility.Plan?
local function advert_of(state, object, name)
  local use = (state.adverts[states.entity_of(state, object)] or {})[name]
  return use and use.plan
end

---@param state utility.world.State
---@param followed utility.world.Followed
---@param traces table[] From the core.
function observe.decided(state, followed, traces)
  for _, trace in ipairs(traces) do
    trace.agent, trace.brain = state.agents[trace.slot], state.brains[trace.slot].program
    trace.advert = trace.advert and advert_of(state, trace.target, trace.current)
    for _, candidate in ipairs(trace.report.candidates) do
      if candidate.advert_readings and candidate.target ~= nil then
        candidate.advert = advert_of(state, candidate.target, candidate.action)
      end
    end
  end
  for _, observer in ipairs(state.observers) do
    local slots = followed[observer]
    for _, trace in ipairs(slots and traces or {}) do
      if slots == true or slots[trace.slot] then
        call(state, observer.decided, observer, trace)
      end
    end
  end
end

return observe
