-- Lets the library's own tools follow a world from tick to tick.

local core = require("utility.core").world
local errors = require "utility.world.errors"
local states = require "utility.world.state"
local xpcall = require("utility.runtime").xpcall

local observe = {}

---What the core asks of an observer that writes a trace, in the order of src/binding/world/record.c.
---It asks as a tick's decisions end, before any hook has run and while the world cannot be changed.
---@class utility.world.TraceHost
---@field [1] fun(slot: integer): string? An agent has decided: its identity as JSON, or nil to skip.
---@field [2] fun(target: any): string Its identity as JSON.
---@field [3] fun(key: lightuserdata): userdata The layout of a program, once the trace defines it.
---@field [4] fun(lines: string)
---@field [5] fun(slot: integer, key: lightuserdata, action: integer) A forced action has started.
---@field [6] integer The option `candidates`, or 0.
---@field [7] integer The `call` of the coming decision; 0 in a tick.

---Every function is optional and is called as a method. An error in one goes the way of a hook's,
---with no agent. They count as hooks, so they may call anything but `tick`.
---@class utility.world.Observer
---@field before_tick? fun(self: any, dt: number) Before the clock advances.
---@field before_decision? fun(self: any, agent: any) Before one that `world:decide` asked for.
---@field after_decision? fun(self: any) Before its hooks.
---@field follows? true|any[] After either `before_`: all agents, or a list, whose decisions it wants.
---@field followed? table<integer, true> Set here: the slots of that list.
---@field host? utility.world.TraceHost With `follows`.
---@field after_tick? fun(self: any) After the updates, and before errors are reported.
---@field swapped? fun(self: any, old: utility.Brain, new: utility.Brain)
---@field paused? fun(self: any, agent: any)
---@field resumed? fun(self: any, agent: any)
---@field removed? fun(self: any, agent: any)
---@field snapshot_taken? fun(self: any, snapshot: table)
---@field rewound? fun(self: any, snapshot: table, left: any[], returned: any[]) With those agents.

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

---Asks the core to trace the agents that observers follow.
---@param state utility.world.State
---@return utility.world.TraceHost[]
function observe.request_traces(state)
  local hosts = {}
  for _, observer in ipairs(state.observers) do
    local follows = observer.follows
    if follows == true then
      core.trace(state.handle)
    elseif follows then
      observer.followed = {}
      for _, agent in ipairs(follows) do
        local slot = states.slot_of(state, agent)
        if slot then
          observer.followed[slot] = true
          core.trace(state.handle, slot)
        end
      end
    end
    hosts[#hosts + 1] = follows and observer.host
  end
  return hosts
end

return observe
