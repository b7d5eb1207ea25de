-- Small operations on tables.

local core = require "utility.core"

local tables = {}

---A shallow copy, without the metatable.
---@generic T: table
---@param source T
---@return T
function tables.copy(source)
  local copy = {}
  for key, item in pairs(source) do
    copy[key] = item
  end
  return copy
end

---@generic T
---@param rows T[] Each has a `name`.
---@return table<string, T>
function tables.by_name(rows)
  local found = {}
  for _, row in ipairs(rows) do
    found[row.name] = row
  end
  return found
end

---@param rows { name: string }[]
---@return string[]
function tables.names(rows)
  local names = {}
  for i, row in ipairs(rows) do
    names[i] = row.name
  end
  return names
end

local function index(object, key)
  return object[key]
end

---A field of one of the game's values; nil if looking into it raises.
---@param object any
---@param key string
---@return any
function tables.peek(object, key)
  local ok, item = core.attempt(index, object, key)
  return ok and item or nil
end

return tables
