-- Actions that are written as coroutines: `run`, `steps` and `u.wait`.

local check = require "utility.declare.check"
local core = require("utility.core").world
local errors = require "utility.world.errors"
local globals = require "utility.globals"
local limits = require "utility.plan.limits"
local objects = require "utility.objects"
local runtime = require "utility.runtime"

local routine = {}

---How early a time counts as reached, as for the core's timers.
routine.MARGIN = core.time_margin

local MARGIN = routine.MARGIN
local SLEEP = {}

local library, no_library = globals.need("coroutine")
local coroutine = library or {}
local close = coroutine.close -- Before Lua 5.4 there is nothing to close.
local resume, status, yield = coroutine.resume, coroutine.status, coroutine.yield

local ours = setmetatable({}, { __mode = "k" })

---@class utility.world.Routine
---@field steps function[]
---@field step integer
---@field thread thread|false False between steps.
---@field slept_at number|false False unless it waits for a time.
---@field wakes_at number
---@field problem? utility.world.Error What ended it.

---@param time? number
---@return number elapsed
function routine.wait(time)
  if
    not (objects.is_nil(time) or check.obeys(time, limits.unsigned) or rawequal(time, math.huge))
  then
    local format = "u.wait: the time must be %s, or nil for one tick, got %s"
    error(format:format(limits.unsigned.wanted, check.show(time)), 2)
  elseif not ours[library and coroutine.running() or false] then
    error("u.wait: only an action's run or steps can wait; from update, return nothing instead", 2)
  end
  return yield(SLEEP, time)
end

---@param action utility.plan.Action
---@param steps_done integer
---@return utility.world.Routine
function routine.new(action, steps_done)
  local steps = action.steps or { action.run }
  local step = math.min(math.floor(steps_done) + 1, #steps)
  return { steps = steps, step = step, thread = false, slept_at = false, wakes_at = 0 }
end

---Runs the to-be-closed variables of a step that was interrupted.
---@param self utility.world.Routine
function routine.close(self)
  if close and self.thread and status(self.thread) == "suspended" then
    local ok, thrown = close(self.thread)
    if not ok then
      error(thrown, 0)
    end
  end
end

---What a step's coroutine runs. Under Lua 5.1 it could not yield from inside an `xpcall`.
---@type function
local run_step = not runtime.is_plain_5_1 and xpcall
  or function(step, _, ...)
    return true, (step(...))
  end

---@param self utility.world.Routine
---@param state utility.world.State
---@param agent any
---@param target any
---@return thread thread
---@return boolean ok
---@return any ...
local function resume_step(self, state, agent, target)
  local thread = self.thread
  if thread then
    return thread, resume(thread, self.slept_at and state.now - self.slept_at or state.dt)
  end
  local function note(thrown) -- Only a message handler can tell an interruption from an error.
    self.problem = self.problem or errors.trace(thrown)
    return thrown
  end
  if not library then
    error("an action with run or steps cannot start: " .. no_library .. "; use update", 0)
  end
  thread = coroutine.create(run_step)
  self.thread, ours[thread] = thread, true
  return thread, resume(thread, self.steps[self.step], note, agent, target, state.context)
end

---Runs a routine until it waits or ends. A step that ends hands over to the next at once.
---@param self utility.world.Routine
---@param state utility.world.State
---@param slot integer
---@param agent any
---@param target any
---@return boolean? result As of `update`.
---@return utility.world.Error? problem
function routine.advance(self, state, slot, agent, target)
  while
    state.now >= self.wakes_at - MARGIN
    and state.routines[slot] == self
    and not state.paused[slot]
  do
    local thread, resumed, outcome, result = resume_step(self, state, agent, target)
    self.slept_at = false
    if not resumed then
      return nil,
        runtime.is_plain_5_1 and errors.trace_thread(outcome, thread) or errors.trace(outcome)
    elseif status(thread) == "suspended" then
      if rawequal(outcome, SLEEP) and result then
        self.slept_at, self.wakes_at = state.now, state.now + result
      end
      return nil
    elseif not outcome then
      return nil, self.problem or errors.trace(result)
    end
    self.thread = false
    local has_failed = rawequal(result, false)
    if has_failed or self.step == #self.steps then
      return not has_failed
    elseif state.routines[slot] == self then
      core.set_steps_done(state.handle, slot, self.step)
      self.step = self.step + 1
    end
  end
  return nil
end

return routine
