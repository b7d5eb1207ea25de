-- Which file is what, from the command line.

local disk = require "utility.files.disk"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"

---@class utility.studio.Arguments
---@field brain string
---@field traces? string[] The words after BRAIN.
---@field trace? string[]
---@field brain_name? string
---@field tuning? string
---@field scenarios? string

---@class utility.studio.Paths
---@field brain? string Nil if the traces stand for it.
---@field traces string[]
---@field tuning? string
---@field scenarios? string

---A file that the game has yet to write is known only by its name.
---@param path string
---@return boolean
local function is_trace(path)
  if trace.resembles(path) then
    return true
  elseif not path:lower():find("%.jsonl$") then
    return false
  end
  local file, _, is_missing = disk.open(path, "rb")
  local is_empty = file and file:seek("end") == 0
  if file then
    file:close()
  end
  return is_missing or is_empty or false
end

---@param arguments utility.studio.Arguments
---@return utility.studio.Paths? paths
---@return string? message
return function(arguments)
  local paths, roles, problem = { traces = {} }, {}, nil
  local function claim(role, path)
    local key = path and path:gsub("^%./", "")
    if key and not roles[key] then
      roles[key] = role
      return path
    elseif key and roles[key] ~= role then
      problem = problem or ("%s cannot be both the %s and the %s"):format(key, roles[key], role)
    end
    return nil
  end
  local tuning = arguments.tuning
  if is_trace(arguments.brain) then
    paths.traces[1] = claim("trace", arguments.brain)
    tuning = tuning or arguments.brain:gsub("%.[^./\\]*$", "") .. ".tuning"
  else
    paths.brain = claim("brain", arguments.brain)
  end
  paths.tuning = claim("tuning", tuning)
  for _, path in ipairs(arguments.traces or {}) do
    if not is_trace(path) then
      local format = "%s is not a trace; after BRAIN come only files that world:record writes"
      return nil, format:format(text.printable(path))
    end
    paths.traces[#paths.traces + 1] = claim("trace", path)
  end
  for _, path in ipairs(arguments.trace or {}) do
    paths.traces[#paths.traces + 1] = claim("trace", path)
  end
  paths.scenarios = claim("scenarios", arguments.scenarios)
  return not problem and paths or nil, problem
end
