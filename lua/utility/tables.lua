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
