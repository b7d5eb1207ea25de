-- Errors in a game's hooks and callbacks. They are gathered while the world runs, so that one agent
-- cannot stop the others, and handed over afterwards.

local text = require "utility.text"

local errors = {}

-- A host may leave the debug library out.
local traceback = debug and debug.traceback

---@param thrown any
---@return string
local function describe(thrown)
  if type(thrown) == "string" then
    return thrown
  end
  local ok, shown = pcall(tostring, thrown)
  if not ok or type(shown) ~= "string" or shown:find("^" .. type(thrown) .. ": 0x%x+$") then
    return "the error value is " .. text.quote(thrown)
  end
  return shown
end

---@class utility.world.Error
---@field message string With a traceback.
---@field thrown any
---@field agent any

local Error = {}

---Also a message handler for `xpcall`.
---@param thrown any
---@param thread? thread Where it was raised, if not here.
---@return utility.world.Error
function errors.trace(thrown, thread)
  local message = describe(thrown)
  if traceback and not message:find("\nstack traceback:", 1, true) then
    message = thread and traceback(thread, message) or traceback(message, 2)
  end
  return setmetatable({ message = message, thrown = thrown }, Error)
end

---@param state utility.world.State
---@param problem any What `errors.trace` returned, or what it takes.
---@param agent any
function errors.add(state, problem, agent)
  local entry = getmetatable(problem) == Error and problem or errors.trace(problem)
  entry.agent = agent
  state.errors[#state.errors + 1] = entry
end

---Calls `on_error` for each error, even if it raises, or else raises the first. A game's own
---error object is raised as it is.
---@param state utility.world.State
function errors.deliver(state)
  local list = state.errors
  if not list[1] then
    return
  end
  state.errors = {}
  if not state.on_error then
    local thrown = list[1].thrown
    error((type(thrown) == "table" or type(thrown) == "userdata") and thrown or list[1].message, 0)
  end
  local raised, first = false, nil
  for _, entry in ipairs(list) do
    local ok, thrown = pcall(state.on_error, entry.message, entry.agent, state.context)
    if not ok and not raised then
      raised, first = true, thrown
    end
  end
  if raised then
    error(first, 0)
  end
end

return errors
