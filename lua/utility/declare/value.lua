-- Immutable values. Each is an opaque userdata around a private table, its spec, that nothing
-- changes once it is built.

local core = require "utility.core"
local text = require "utility.text"

local value = {}

---@class utility.declare.Spec
---@field is "curve"|"input"|"term"|"action"|"group"|"goal"|"selector"|"brain"|"field"|"grid"|"around"
---@field name? string

---The spec of one of our values, if it is of that kind (any kind when `is` is nil).
---@param object any
---@param is? string
---@return any spec
function value.spec(object, is)
  local spec = type(object) == "userdata" and core.unbox(object)
  if type(spec) == "table" and spec.is and (is == nil or spec.is == is) then
    return spec
  end
  return nil
end

---How a message names a value: `action "flee"`.
---@param is string
---@param name? string
---@return string
function value.label(is, name)
  return name and is .. " " .. text.quote(name) or is
end

---@param object userdata
---@return string
local function describe(object)
  local spec = value.spec(object)
  return spec and value.label(spec.is, spec.name) or "utility value"
end

---@param object userdata
local function refuse_change(object)
  error(describe(object) .. " cannot be changed; declare a new one", 2)
end

---Builds the metatable for one kind of value.
---@param is string
---@param methods? table<string, function>
---@return table
function value.metatable(is, methods)
  return {
    __name = "utility." .. is,
    __metatable = "utility." .. is,
    __index = methods or {},
    __newindex = refuse_change,
    __tostring = describe,
  }
end

return value
