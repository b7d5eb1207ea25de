-- Numbers that may vary: in place of one, a declaration may have a field, an input or a function.

local check = require "utility.declare.check"
local field = require "utility.declare.field"
local fields = require "utility.plan.fields"
local input_kinds = require "utility.plan.input_kinds"
local text = require "utility.text"
local value = require "utility.declare.value"

local operand = {}

---@alias utility.declare.Operand number|utility.plan.Field|utility.declare.Input|function

---@param given any
---@return utility.declare.Input? input If that is what an operand is.
function operand.input(given)
  return type(given) == "table" and given.is == "input" and given or nil
end

---Whether two operands are the same. A brain has only one input of each name.
---@param a any
---@param b any
---@return boolean
function operand.same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  elseif a.is or b.is then
    return a.name == b.name
  end
  return rawequal(fields.identity(a), fields.identity(b))
end

---@param row utility.plan.Option
---@return string
local function wanted_by(row)
  local kinds = { row.endless and "true" or nil }
  kinds[#kinds + 1] = row.endless and "a time" or "a number"
  kinds[#kinds + 1] = "a field of the " .. (row.field_of or "agent")
  kinds[#kinds + 1] = not row.field_only and "an input" or nil
  kinds[#kinds + 1] = row.takes_function and "a function(agent, target)" or nil
  return table.concat(kinds, ", ", 1, #kinds - 1) .. " or " .. kinds[#kinds]
end

---The check of a row that has `varies_with`.
---@param row utility.plan.Option
---@return utility.declare.Check
function operand.checker(row)
  local wanted = wanted_by(row)
  return function(place, what, given)
    local input = not row.field_only and value.spec(given, "input")
    if input and input_kinds.by_name[input.kind].of_chain then
      local format =
        "%s cannot be input %s, which is the cost of a plan; consider it, or gate on it"
      check.fail(place, format, what, text.quote(input.name))
    elseif
      input
      and row.varies_with == "agent"
      and input.of ~= "agent"
      and input.of ~= "context"
    then
      local format = "%s is the same for all targets, so it cannot be input %s; "
        .. "use one of the agent or the context"
      check.fail(place, format, what, text.quote(input.name))
    elseif input or (row.takes_function and type(given) == "function") then
      return input or given
    elseif row.endless and type(given) == "boolean" then
      return given and math.huge or nil
    elseif field.is_one(given) then
      return field.check(place, what, given)
    elseif type(given) ~= "number" then
      local is_wrappable = type(given) == "function" and not row.field_only
      check.refuse(place, what, wanted, given, is_wrappable and "; make it an input's get" or "")
    end
    return check.number(place, what, given, row.rule)
  end
end

return operand
