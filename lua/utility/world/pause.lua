-- Pausing, on the Lua side. The core stops the agent's time; this holds back its hooks, and moves its
-- coroutine's wait on by the time that it missed.

local core = require("utility.core").world
local hooks = require "utility.world.hooks"
local observe = require "utility.world.observe"
local states = require "utility.world.state"
local tables = require "utility.tables"

local pause = {}

---A world in which nobody has been paused has an empty list.
---@param state utility.world.State
function pause.reserve(state)
  state.members_stamp = false
  for slot = #state.paused + 1, state.slots do
    state.paused[slot] = false
  end
end

---@param state utility.world.State
---@param slot integer
---@param paused boolean
local function set(state, slot, paused)
  pause.reserve(state)
  local missed = state.now - core.set_paused(state.handle, slot, paused)
  local running = state.routines[slot]
  state.paused[slot] = paused
  if running and running.slept_at then
    running.slept_at, running.wakes_at = running.slept_at + missed, running.wakes_at + missed
  end
  hooks.follow_pause(state, slot)
end

---@param state utility.world.State
---@param slot integer
local function announce(state, slot)
  observe.notify(state, state.paused[slot] and "paused" or "resumed", state.agents[slot])
end

---The caller runs the hooks.
---@param state utility.world.State
---@param slot integer
---@param paused boolean
function pause.set(state, slot, paused)
  if paused ~= (state.paused[slot] or false) then
    states.exclusively(state, set, state, slot, paused)
    announce(state, slot)
  end
end

---Learns who is paused after a restore. There must be room for all of them.
---@param state utility.world.State
function pause.follow_restore(state)
  local paused, before = state.paused, state.observers[1] and tables.slice(state.paused, 1)
  for slot = 1, #paused do
    paused[slot] = state.agents[slot] and core.is_paused(state.handle, slot)
  end
  for slot = 1, before and #before or 0 do
    if before[slot] ~= paused[slot] then
      announce(state, slot)
    end
  end
end

return pause
