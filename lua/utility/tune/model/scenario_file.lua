-- Scenario files: Lua that returns a list of scenarios, as in docs/reference/scenarios.md.

local check = require "utility.declare.check"
local disk = require "utility.files.disk"
local lua_file = require "utility.files.lua_file"
local runtime = require "utility.runtime"
local text = require "utility.text"

local scenario_file = {}

local DEEPEST = 8

---Those of a scenario, with the order in which they are written.
scenario_file.KEYS = { name = 1, brain = 2, adverts = 3, given = 4, expect = 5, avoid = 6 }

---@param path string
---@param bytes string
---@return table? scenarios
---@return string? message
function scenario_file.parse(path, bytes)
  local ok, result = lua_file.run(path, bytes)
  if not ok then
    return nil, result
  elseif type(result) ~= "table" then
    local format = "%s: it returns %s, not a list of scenarios; write return { { ... }, { ... } }"
    return nil, format:format(text.printable(path), check.show(result))
  end
  return result
end

---The scenarios as the file has them; `scenario.check_all` checks them against a brain.
---@param path string
---@return utility.Scenario[]? scenarios
---@return string? message
---@return boolean? is_missing
function scenario_file.read(path)
  local bytes, message, is_missing = disk.read(path)
  if not bytes then
    return nil, message, is_missing
  end
  return scenario_file.parse(path, bytes)
end

---Makes the public form of a tool, which takes the path of a file in place of a list.
---@generic T
---@param start fun(brain: any, scenarios: any, options: any, place: string?): utility.tune.Job?, string?
---@return fun(brain: any, scenarios: any, options: any): T?, string?
function scenario_file.public(start)
  return check.fallible(function(brain, scenarios, options)
    local place, message
    if type(scenarios) == "string" then
      place = text.printable(scenarios)
      scenarios, message = scenario_file.read(scenarios)
    end
    if message then
      return nil, message
    end
    local job, problem = start(brain, scenarios, options, place)
    return job and job:finish(options and options.progress), problem
  end)
end

---@param source string
---@return string
local function quoted(source)
  return '"' .. text.printable((source:gsub('["\\]', "\\%0"))) .. '"'
end

---@param key string
---@return string
local function key_text(key)
  local is_name = key:find("^[A-Za-z_][A-Za-z0-9_]*$")
    and runtime.is_source("local " .. key)
    and key ~= "goto"
  return is_name and key or "[" .. quoted(key) .. "]"
end

---@param a string
---@param b string
---@return boolean
local function written_before(a, b)
  local x, y = scenario_file.KEYS[a] or math.huge, scenario_file.KEYS[b] or math.huge
  return x < y or (x == y and text.before(a, b))
end

---A table's places and names, in the order in which they are written.
---@param data table
---@return (integer|string)[]
function scenario_file.keys(data)
  local keys = text.sorted_keys(data) --[[@as (integer|string)[] ]]
  table.sort(keys, written_before)
  for place in ipairs(data) do
    table.insert(keys, place, place)
  end
  return keys
end

---@param key integer|string
---@param data any
---@param depth? integer
---@return string
function scenario_file.format_field(key, data, depth)
  return (type(key) == "string" and key_text(key) .. " = " or "")
    .. scenario_file.format(data, depth)
end

---Plain data as one line of Lua.
---@param data any
---@param depth? integer
---@return string
function scenario_file.format(data, depth)
  if type(data) == "string" then
    return quoted(data)
  elseif data == math.huge or data == -math.huge then
    return data > 0 and "math.huge" or "-math.huge"
  elseif type(data) == "boolean" or (type(data) == "number" and data == data) then
    return text.quote(data)
  elseif type(data) ~= "table" or depth == DEEPEST then
    check.refuse("scenario", "each value", "a number, a string, a boolean or a list", data)
  end
  local parts = {}
  for i, key in ipairs(scenario_file.keys(data)) do
    parts[i] = scenario_file.format_field(key, data[key], (depth or 0) + 1)
  end
  return parts[1] and "{ " .. table.concat(parts, ", ") .. " }" or "{}"
end

return scenario_file
