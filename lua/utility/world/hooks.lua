-- Follows the core's events and runs the hooks that they call for. An event changes the state at
-- once, but its hooks wait in a queue, so they never nest and always run in the events' order.

local approach = require "utility.world.approach"
local core = require("utility.core").world
local errors = require "utility.world.errors"
local facts = require "utility.world.facts"
local goals = require "utility.world.goals"
local groups = require "utility.world.groups"
local routine = require "utility.world.routine"
local states = require "utility.world.state"

local hooks = {}

local REASONS = require("utility.core").names.reasons
local xpcall = require("utility.runtime").xpcall

---The `ut_reason` of each name.
---@type table<string, integer>
local reason_number = {}
for i, name in ipairs(REASONS) do
  reason_number[name] = i - 1
end

local DONE = reason_number.done
local MARGIN = routine.MARGIN
local ENTRY = 5 -- A job, its agent, its target and two more arguments.
local MOST_PER_EVENT = 5 * ENTRY
local HELD = -1 -- In `starting`, for a start that waits until its agent is resumed.

local idle, next_event, sleep_until = states.idle, core.next_event, core.sleep_until

---@alias utility.world.Job fun(state: utility.world.State, agent: any, target: any, ...: any)

---@param state utility.world.State
---@param job utility.world.Job
---@param slot integer
---@param first any
---@param second any
local function enqueue(state, job, slot, first, second)
  local queue, at = state.queue, state.tail
  queue[at + 1], queue[at + 2], queue[at + 3] = job, state.agents[slot], state.targets[slot]
  queue[at + 4], queue[at + 5] = first, second
  state.tail = at + ENTRY
  if at == 0 then
    state.updater.alert()
  end
end

---Queues a job other than an event's. `hooks.collect` has left room for it.
hooks.enqueue = enqueue

---@param state utility.world.State
---@param slot integer
---@param reason string
local function stop_action(state, slot, reason)
  local handle, number, effects, result = state.handle, reason_number[reason], nil, nil
  if reason == "done" and state.simulated > 0 then
    effects = goals.read_effects(state, slot)
  end
  if not core.finish_plainly(handle, slot, number) then
    local context, registry = state.context, state.registry
    result = states.exclusively(state, core.finish, handle, slot, context, registry, number)
  end
  hooks.follow(state, result, effects)
end

---Ends the action that an update or a failed hook belongs to, unless it has been stopped already.
---@param state utility.world.State
---@param slot integer
---@param reason string
function hooks.finish(state, slot, reason)
  if state.actions[slot] and not state.starting[slot] then
    stop_action(state, slot, reason)
  end
end

---@param state utility.world.State
---@param slot integer
---@param message any
---@param agent? any Default: the slot's.
function hooks.fail(state, slot, message, agent)
  errors.add(state, message, agent or state.agents[slot])
  hooks.finish(state, slot, "error")
end

---Whether it has no hook that must run in every tick.
---@param action utility.plan.Action
---@return boolean
local function may_sleep(action)
  return not (action.valid or action.approach)
end

---@param state utility.world.State
---@param slot integer
---@param running utility.world.Routine
---@return function
local function routine_update(state, slot, running)
  return function(agent, target, dt, context)
    if state.routines[slot] ~= running then -- A rewind has dropped it.
      local work = hooks.activate(state, slot) or idle --[[@as function]]
      return work(agent, target, dt, context)
    end
    local result, message = routine.advance(running, state, slot, agent, target)
    if message then
      hooks.fail(state, slot, message, agent)
    elseif running.slept_at and state.routines[slot] == running then
      if may_sleep(state.actions[slot]) then -- Asked now, since the routine may have swapped.
        sleep_until(state.handle, slot, running.wakes_at)
      end
    end
    return result
  end
end

---@param state utility.world.State
---@param slot integer
---@param action utility.plan.Action
---@return function|false
local function work_of(state, slot, action)
  local running = state.routines[slot]
  if action.update and not running then
    return action.update
  end
  local _, ends, steps_done = core.progress(state.handle, slot)
  if running or action.run or action.steps then
    state.routines[slot] = running or routine.new(action, steps_done)
    return routine_update(state, slot, state.routines[slot])
  elseif may_sleep(action) then
    sleep_until(state.handle, slot, ends)
  end
  return ends < math.huge
    and function()
      local ends_now = action.approach and select(2, core.progress(state.handle, slot)) or ends
      return state.now >= ends_now - MARGIN or nil
    end
end

---@param state utility.world.State
---@param slot integer
---@param action utility.plan.Action
---@return function|false body The action's `approach`, and then its work.
---@return function|false work Its `update`, its routine or the wait for its duration.
local function body_of(state, slot, action)
  local work = work_of(state, slot, action)
  return action.approach and approach(state, slot, action, work) or work, work
end

---Gives a running action the function that updates it. A routine that it has already goes on.
---@param state utility.world.State
---@param slot integer
---@return function|false work That function, without the action's `valid` and `approach`.
function hooks.activate(state, slot)
  local action = state.actions[slot] --[[@as utility.plan.Action]]
  state.activity_stamp = false
  if state.paused[slot] then
    state.updates[slot] = idle
    return false
  end
  local valid, body, work = action.valid, body_of(state, slot, action)
  if not valid then
    state.updates[slot] = body or idle
    return work
  end
  local function update(agent, target, dt, context)
    local present = body
    if not valid(agent, target, context) then
      return hooks.finish(state, slot, "invalid")
    elseif state.updates[slot] ~= update then -- `valid` has stopped the action, or swapped it.
      present = state.updates[slot] ~= idle and body_of(state, slot, state.actions[slot])
    end
    if present then
      return present(agent, target, dt, context)
    end
  end
  state.updates[slot] = update
  return work
end

---A `start` may change the agent's groups, and a later job then takes over.
---@param state utility.world.State
---@param slot integer
---@param turns table<integer, integer|false> By slot, where the entry ends whose turn it is.
local function start_groups(state, slot, turns)
  repeat
    local has_turn = turns[slot] == state.head and not state.paused[slot]
  until not (has_turn and groups.start_next(state, slot))
end

---For groups that no action's start follows, as after a swap or a restore.
---@type utility.world.Job
local function run_enter(state, _agent, _target, slot)
  if not state.starting[slot] then
    start_groups(state, slot, state.entering)
  end
  if state.entering[slot] == state.head then
    state.entering[slot] = nil
  end
end

---@param state utility.world.State
---@param slot integer
local function enqueue_enter(state, slot)
  state.entering[slot] = state.tail + ENTRY
  enqueue(state, run_enter, slot, slot, false)
end

---The slot may have a new action or a new agent by now, whose own start is further back.
---@type utility.world.Job
local function run_start(state, _agent, _target, slot)
  if state.starting[slot] == state.head and state.brains[slot].plan.groups then
    start_groups(state, slot, state.starting)
  end
  if state.starting[slot] ~= state.head then
    return
  elseif state.paused[slot] then
    state.starting[slot], state.members_stamp = HELD, false
    return
  end
  local agent, start = state.agents[slot], state.actions[slot].start
  state.activating = slot
  hooks.activate(state, slot)
  state.activating, state.starting[slot], state.hook_agent, state.hook_slot =
    false, false, agent, slot
  if start then
    start(agent, state.targets[slot] or nil, state.context)
  end
end

---@param state utility.world.State
---@param slot integer
local function enqueue_start(state, slot)
  state.starting[slot] = state.tail + ENTRY
  enqueue(state, run_start, slot, slot, false)
end

---After an agent has been paused or resumed.
---@param state utility.world.State
---@param slot integer
function hooks.follow_pause(state, slot)
  if state.starting[slot] == HELD then
    enqueue_start(state, slot)
  elseif state.actions[slot] and not state.starting[slot] then
    hooks.activate(state, slot)
  end
  if state.brains[slot].plan.groups then
    enqueue_enter(state, slot)
  end
end

---@type utility.world.Job
local function run_done(state, agent, target, done)
  done(agent, target, state.context)
end

---@type utility.world.Job
local function run_stop(state, agent, target, stop, reason)
  stop(agent, target, reason, state.context)
end

---@type utility.world.Job
local function run_leave(state, agent, _target, stop)
  stop(agent, state.context)
end

---@type utility.world.Job
local function run_close(_state, _agent, _target, running)
  routine.close(running)
end

---An action that is stopped while its start is still queued has neither hook run.
---@param state utility.world.State
---@param slot integer
---@param reason string
---@param effects? utility.world.Effects To be simulated.
local function follow_stop(state, slot, reason, effects)
  local action = not state.starting[slot] and state.actions[slot]
  local running, brain = state.routines[slot], state.brains[slot]
  if running then
    state.routines[slot] = nil
    enqueue(state, run_close, slot, running, false)
  end
  if effects and brain then
    enqueue(state, goals.effects, slot, brain.plan, effects)
  end
  if reason == "done" and action then
    if action.gives and brain and brain.plan.simulate_goals then
      enqueue(state, facts.give, slot, brain.plan, action.gives)
    end
    if action.done then
      enqueue(state, run_done, slot, action.done, false)
    end
  end
  if action and action.stop then
    enqueue(state, run_stop, slot, action.stop, reason)
  end
  if state.starting[slot] == HELD then
    state.members_stamp = false
  end
  state.actions[slot], state.owners[slot], state.targets[slot] = false, false, false
  state.starting[slot], state.updates[slot] = false, idle
end

---@param state utility.world.State
---@param slot integer
---@param owner utility.world.Use
---@param action utility.plan.Action
---@param target? integer
local function follow_start(state, slot, owner, action, target)
  state.actions[slot], state.owners[slot] = action, owner
  state.targets[slot] = target and state.registry:value(target) or false
  enqueue_start(state, slot)
end

---After a swap, the start of an action that goes on must wait for the stop of its old group.
---@param state utility.world.State
---@param slot integer
---@param group utility.plan.Group
---@param depth integer
local function follow_leave(state, slot, group, depth)
  local stop = groups.leave(state, slot, group, depth)
  if stop then
    enqueue(state, run_leave, slot, stop, false)
    if state.starting[slot] then
      enqueue_start(state, slot)
    end
  end
end

---Takes the core's events. The queue grows first, so running out of memory loses none.
---@param state utility.world.State
---@param effects? utility.world.Effects Of the action that is done, if that is the event.
function hooks.collect(state, effects)
  local queue = state.queue
  while true do
    if queue[state.tail + MOST_PER_EVENT] == nil then
      for at = #queue + 1, state.tail + MOST_PER_EVENT do
        queue[at] = false
      end
    end
    local slot, reason, key, number, target, group, depth = next_event(state.handle)
    if not slot then
      return
    end
    state.activity_stamp = false
    if slot == state.hook_slot and (reason or number) then
      state.hook_slot = false -- The action that its hook belongs to has gone.
    end
    if reason then
      follow_stop(state, slot, REASONS[reason + 1], reason == DONE and effects or nil)
    elseif number then
      local owner = state.uses[key]
      follow_start(state, slot, owner, owner.plan.actions[number], target)
    elseif group then
      follow_leave(state, slot, state.uses[key].plan.groups[group], depth)
    else
      enqueue_enter(state, slot)
    end
  end
end

---Takes the events and the result of a call into the core, other than a tick.
---@param state utility.world.State
---@param result? utility.world.TickResult
---@param effects? utility.world.Effects
function hooks.follow(state, result, effects)
  hooks.collect(state, effects)
  if result then
    errors.take_call_result(state, result)
  end
end

---@param state utility.world.State
local function run_queue(state)
  local queue = state.queue
  while state.head < state.tail do
    local at = state.head
    local agent, target, first, second = queue[at + 2], queue[at + 3], queue[at + 4], queue[at + 5]
    queue[at + 2], queue[at + 3], queue[at + 4], queue[at + 5] = false, false, false, false
    state.head, state.hook_agent, state.hook_slot = at + ENTRY, agent, false
    queue[at + 1](state, agent, target or nil, first, second)
  end
  state.head, state.tail, state.hook_agent, state.changes = 0, 0, false, false
end

---Runs all that is queued, and all that this queues. The caller has set `running_hooks`.
---@param state utility.world.State
function hooks.drain(state)
  while state.tail > 0 do
    local ok, message = xpcall(run_queue, errors.trace, state)
    local slot = state.activating
    if slot then -- No fault of the action's: memory ran out, or a debug hook raised. It waits.
      state.activating = false
      enqueue_start(state, slot)
      error(errors.thrown(message), 0)
    elseif not ok then
      errors.add(state, message, state.hook_agent)
      if state.hook_slot and state.actions[state.hook_slot] then
        stop_action(state, state.hook_slot, "error")
      end
    end
  end
end

---After a change from outside: runs its hooks and reports their errors, unless a hook or a tick is
---under way, which will.
---@param state utility.world.State
function hooks.flush(state)
  if state.running_hooks then
    return
  elseif state.tail > 0 then
    states.as_hook(state, hooks.drain, state)
  end
  errors.deliver(state)
end

---Stops an agent's action from outside, even if its start is still queued.
---@param state utility.world.State
---@param slot integer
---@param reason string
function hooks.stop(state, slot, reason)
  stop_action(state, slot, reason)
  hooks.flush(state)
end

return hooks
