-- Errors in a game's hooks and callbacks. They are gathered while the world runs, so that one agent
-- cannot stop the others, and handed over afterwards.

local core = require "utility.core"
local globals = require "utility.globals"
local objects = require "utility.objects"
local text = require "utility.text"

local errors = {}

-- The core's is much faster than Lua's, but a game may have its own, such as for source maps.
local lua_traceback = globals.find("debug", "traceback")
local traceback = pcall(string.dump, lua_traceback) and lua_traceback or core.traceback

---@param thrown any
---@return string
local function describe(thrown)
  if type(thrown) == "string" then
    return thrown
  end
  local ok, shown = core.attempt(tostring, thrown)
  if not ok or type(shown) ~= "string" or shown:find("^" .. type(thrown) .. ": 0x%x+$") then
    return "the error value is " .. text.quote(thrown)
  end
  return shown
end

---@class utility.world.Error
---@field message string With a traceback.
---@field thrown any
---@field agent any
---@field in_hook boolean It was raised inside a debug hook.

local Error = {}

---Also a message handler for `xpcall`.
---@param thrown any
---@return utility.world.Error
function errors.trace(thrown)
  local in_hook, message = core.in_hook(thrown), describe(thrown)
  if not message:find("\nstack traceback:", 1, true) then
    message = traceback(message, 2)
  end
  return setmetatable({ message = message, thrown = thrown, in_hook = in_hook }, Error)
end

---For an error that has ended a coroutine, where no handler could run.
---@param thrown any
---@param thread thread
---@return utility.world.Error
function errors.trace_thread(thrown, thread)
  local message = core.traceback(describe(thrown), 0, thread)
  return setmetatable({ message = message, thrown = thrown, in_hook = false }, Error)
end

---@param problem any What an `xpcall` under `errors.trace` gave, which for memory is a string.
---@return any
function errors.thrown(problem)
  return objects.has_metatable(problem, Error) and problem.thrown or problem
end

---@param state utility.world.State
---@param problem any What `errors.trace` returned, or what it takes.
---@param agent any
function errors.add(state, problem, agent)
  local entry = objects.has_metatable(problem, Error) and problem or errors.trace(problem)
  entry.agent = agent
  local interrupts = entry.in_hook and not core.in_hook()
  if interrupts then
    state.interruption = state.interruption or { entry.thrown }
  end
  if state.on_error or not interrupts then
    state.errors[#state.errors + 1] = entry
  end
end

---What the core has to tell after a call in which more happened than that all carried on.
---@class utility.world.TickResult
---@field faults any[] A slot, its error, another slot, and so on.
---@field recorder_error? any The first that a recorder raised.
---@field out_of_memory boolean
---@field interruption? any[] Holds what a debug hook raised.

---@param state utility.world.State
---@param result utility.world.TickResult
function errors.take_result(state, result)
  local faults = result.faults
  state.interruption = state.interruption or result.interruption or false
  for i = 1, #faults, 2 do
    errors.add(state, faults[i + 1], state.agents[faults[i]])
  end
  if not objects.is_nil(result.recorder_error) then
    errors.add(state, result.recorder_error, nil)
  end
end

---A call that is not a tick is complete even if it ran out of memory, which counts as an error.
---@param state utility.world.State
---@param result utility.world.TickResult|true True if there was none even for that.
function errors.take_call_result(state, result)
  if result ~= true then
    errors.take_result(state, result)
  end
  if result == true or result.out_of_memory then
    errors.add(state, "not enough memory", nil)
  end
end

---Calls `on_error` for each error, even if it raises, or else raises the first. A game's own
---error object is raised as it is. What a debug hook raised goes before all that, to the caller.
---@param state utility.world.State
function errors.deliver(state)
  local list, first = state.errors, state.interruption
  if not (list[1] or first) then
    return
  end
  state.errors, state.interruption = {}, false
  if not (first or state.on_error) then
    local thrown = list[1].thrown
    error((type(thrown) == "table" or type(thrown) == "userdata") and thrown or list[1].message, 0)
  end
  for _, entry in ipairs(state.on_error and list or {}) do
    local ok, thrown = pcall(state.on_error, entry.message, entry.agent, state.context)
    first = first or not ok and { thrown }
  end
  if first then
    error(first[1], 0)
  end
end

---A file's troubles must not stop a game: they go to `on_error`, or else to standard error.
---@param handle utility.Recorder|utility.Watcher What the game was given.
---@param on_error? fun(message: string)
---@param message string
function errors.report_file(handle, on_error, message)
  handle.error = message
  local stderr, print = globals.find("io", "stderr"), globals.find("print")
  if on_error then
    on_error(message)
  elseif stderr then
    stderr:write("utility: ", message, "\n")
  elseif print then
    print("utility: " .. message)
  end
end

return errors
