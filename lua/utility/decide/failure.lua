-- Puts into words why an input, a list or a selector failed.

local text = require "utility.text"

-- As in src/binding/program.h.
local IN_INPUT, IN_LIST = 1, 2
local GAVE, RAISED = 1, 2

local MOST_KEYS_SHOWN = 8

local failure = {}

---@param input utility.decide.Source
---@param value any
---@return string
local function unknown_key(input, value)
  local keys = text.sorted_keys(input.values)
  local cure = text.did_you_mean(value, keys)
    or #keys > 0 and #keys <= MOST_KEYS_SHOWN and (" (%s)"):format(text.choices(keys))
    or ""
  return ("%s, which is not among its values%s; add it, or set a default"):format(
    text.quote(value),
    cure
  )
end

---@param input utility.decide.Source
---@param value any
---@return string
local function bad_value(input, value)
  local keys = input.field and input.field.keys
  local origin = keys
      and ("the %s's field %s is"):format(input.of, text.quote(table.concat(keys, ".")))
    or input.field and ("its table's entry for the %s is"):format(input.of)
    or "its function returned"
  if input.values then
    return origin .. " " .. unknown_key(input, value)
  elseif value ~= value then
    return origin .. " NaN; it must be a number"
  elseif value == nil then
    return origin .. " nil; it must be a number" .. (input.implied and "" or ", or set a default")
  end
  local cure = input.implied and "" or ", or set values"
  return ("%s %s; it must be a number or a boolean%s"):format(origin, text.quote(value), cure)
end

---A table or the like is the game's own error object, and is passed on as it is.
---@param label string
---@param raised any
---@return any
local function raised_by(label, raised)
  if type(raised) == "string" then
    local yielded = raised:find("^[^\n]*attempt to yield")
    return label .. (yielded and ": a callback may not yield: " or ": ") .. raised
  elseif type(raised) == "table" or type(raised) == "userdata" then
    return raised
  end
  return label .. ": it raised " .. text.quote(raised)
end

---The function that the binding calls to add a message to a call's list of them.
---@param inputs utility.decide.Source[]
---@param lists utility.plan.List[]
---@return fun(value: any, messages: any[]?, place: integer, slot: integer, problem: integer): any[]
function failure.recorder(inputs, lists)
  return function(value, messages, place, slot, problem)
    local label = place == IN_INPUT and inputs[slot].label
      or place == IN_LIST and lists[slot].label
      or "select"
    messages = messages or {}
    if problem == RAISED then
      messages[#messages + 1] = raised_by(label, value)
    elseif problem == GAVE then
      messages[#messages + 1] = label .. ": " .. bad_value(inputs[slot], value)
    else
      messages[#messages + 1] = label .. ": the agent is nil; a list of agents must have no gaps"
    end
    return messages
  end
end

return failure
