-- Runs the updates of a tick. This loop is most of a world's own cost for an agent, so it has as few
-- instructions as can be, and one `xpcall` for all the agents; it resumes after the one that failed.

local check = require "utility.declare.check"
local errors = require "utility.world.errors"
local hooks = require "utility.world.hooks"
local text = require "utility.text"

local NOTHING_EQUALS = 0 / 0

---@class utility.world.Updater
---@field run fun(count: integer) Takes how many numbers `state.alarms` has.
---@field alert fun() Says that hooks are queued, which must run before the next update.
---@field removing fun(slot: integer, agent: any) So that an error of its update can still name it.

---@param state utility.world.State
---@param slot integer
---@param result any What an update returned.
local function take_result(state, slot, result)
  local action = state.actions[slot]
  if type(result) == "boolean" then
    hooks.conclude(state, slot, result and hooks.DONE or hooks.FAILED)
  elseif result ~= nil and action then
    local format = "action %s: update must return true, false or nothing, got %s"
    hooks.fail(state, slot, format:format(text.quote(action.name), check.show(result)))
  end
end

---@param state utility.world.State
---@return utility.world.Updater
return function(state)
  local runs, run, at = state.alarms, 1, 0
  local usual ---@type number? The result after which there is nothing to do.
  local removed ---@type any The agent of `at`, if it is gone.

  local function settle()
    hooks.drain(state)
    usual, removed = nil, nil
  end

  local function update_rest(count, agents, targets, updates, dt, context)
    for first = run, count, 2 do
      run = first
      for slot = runs[first], runs[first + 1] do
        at = slot
        local result = updates[slot](agents[slot], targets[slot] or nil, dt, context)
        if result ~= usual then
          take_result(state, slot, result)
          settle()
        end
      end
    end
  end

  local updater, agents, targets, updates = {}, state.agents, state.targets, state.updates

  function updater.run(count)
    run, usual = 1, nil
    while true do
      at = runs[run]
      local ok, message =
        xpcall(update_rest, errors.trace, count, agents, targets, updates, state.dt, state.context)
      if ok then
        at = 0
        return
      end
      runs[run] = at + 1
      hooks.fail(state, at, message, removed)
      settle()
    end
  end

  function updater.alert()
    usual = NOTHING_EQUALS
  end

  function updater.removing(slot, agent)
    if slot == at and removed == nil then
      usual, removed = NOTHING_EQUALS, agent
    end
  end

  return updater
end
