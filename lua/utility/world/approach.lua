-- The hook `approach`, which holds the rest of an action back while its agent is on the way.

local check = require "utility.declare.check"
local core = require("utility.core").world
local text = require "utility.text"

---The time on the way is added to the action's end in the core, so saves and snapshots have it.
---@param state utility.world.State
---@param slot integer
---@param action utility.plan.Action
---@param work function|false What to run in each tick in which the agent is there.
---@return function update
return function(state, slot, action, work)
  local approach = action.approach --[[@as function]]
  return function(agent, target, dt, context)
    local update = state.updates[slot]
    local is_there = approach(agent, target, dt, context)
    if type(is_there) ~= "boolean" and type(is_there) ~= "nil" then
      local format = "action %s: approach must return true, false or nothing, got %s"
      error(format:format(text.quote(action.name), check.show(is_there)), 0)
    elseif is_there == false then
      return false
    elseif is_there == nil or state.updates[slot] ~= update then -- Or stopped, paused or swapped.
      if state.actions[slot] and not state.starting[slot] then
        core.extend(state.handle, slot, dt)
      end
    elseif work then
      return work(agent, target, dt, context)
    end
  end
end
