-- Looks at the game's own values: its agents, targets and contexts, and what its callbacks give.
--
-- Never compare one with `==`, not even with nil or itself. LuaJIT calls an FFI struct's `__eq`
-- whatever the other operand is, and an engine's `__eq` may raise, or call two objects equal.

local core = require "utility.core"

local objects = {}

local type = type

---@param given any
---@return boolean
function objects.is_nil(given)
  return type(given) == "nil"
end

---@param given any
---@return boolean
function objects.is_nan(given)
  return type(given) == "number" and given ~= given
end

---A metatable of the game's may have an `__eq` too, from the class that it extends.
---@param given any
---@param metatable table
---@return boolean
function objects.has_metatable(given, metatable)
  return rawequal(getmetatable(given), metatable)
end

---Whether a value can be an agent or a target.
---@param given any
---@return boolean
function objects.is_valid(given)
  return type(given) ~= "boolean" and not objects.is_nil(given) and not objects.is_nan(given)
end

---Whether a value is the engine's: a userdata, or a value of LuaJIT's FFI.
---@param given any
---@return boolean
local function is_foreign(given)
  return type(given) == "userdata" or type(given) == "cdata"
end

---LuaJIT gives an `int64_t` or an enum in a box. This opens it, and leaves any other value alone.
---@param given any
---@return any
function objects.unboxed(given)
  return type(given) == "cdata" and tonumber(given) or given
end

---The same for the value of a field, and a null pointer is nil.
---@param given any
---@return any
function objects.unboxed_field(given)
  local opened = objects.unboxed(given)
  if type(opened) ~= "cdata" then
    return opened
  end
  local has_ffi, ffi = core.attempt(require, "ffi")
  local is_address, address = core.attempt(has_ffi and ffi.cast, "uintptr_t", opened)
  return not (is_address and address == 0) and opened or nil
end

---As `unboxed`, for an id. One that a double would round becomes its digits, so that it stays itself.
---@param given any
---@return any
local function unboxed_id(given)
  local id = objects.unboxed(given)
  if type(given) == "cdata" and type(id) == "number" and math.abs(id) >= 2 ^ 53 then
    return tostring(given):match("^-?%d+") or id
  end
  return id
end

local function index(object, key)
  return object[key]
end

---A field such as `id` or `name`, as `unboxed_id` gives it; nil if looking into the object raises.
---@param object any
---@param key string
---@return any
function objects.peek(object, key)
  local ok, item = core.attempt(index, object, key)
  return ok and unboxed_id(item) or nil
end

---Wraps the game's `id` function, if it has one, so that it gives no box.
---@param identify? fun(object: any): any
---@return (fun(object: any): any)?
function objects.identifier(identify)
  return identify and function(object)
    return unboxed_id((identify(object)))
  end
end

local function length(list)
  return #list
end

---Whether a value can be a list: a table, or a value of the engine's that has a length.
---@param given any
---@return boolean
function objects.is_list(given)
  return type(given) == "table" or is_foreign(given) and (core.attempt(length, given))
end

return objects
