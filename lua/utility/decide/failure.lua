-- Puts into words why an input, a list or a selector failed.

local text = require "utility.text"

-- As in src/binding/fetch/program.h.
local IN_INPUT, IN_LIST = 1, 2
local GAVE, RAISED, NO_FIELDS = 1, 2, 4

local MOST_KEYS_SHOWN = 8
local SELECTOR = { label = "select" }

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

---@param source utility.decide.Source
---@return string?
local function field_words(source)
  local path = source.keys and text.quote(table.concat(source.keys, "."))
  return path and ("the %s's field %s"):format(source.of, path)
    or source.field and ("its table's entry for the %s"):format(source.of)
end

---@param source utility.decide.Source
---@param entity any
---@return string
local function no_fields(source, entity)
  local shown, key = text.quote(entity), text.quote(source.keys[1])
  if type(entity) ~= "number" then
    return ("the %s is %s, which has no field %s"):format(source.of, shown, key)
  end
  return ("the %s is the number %s, which has no field %s; "):format(source.of, shown, key)
    .. "for entity ids, give a table indexed by them as the field, or have the host bind it"
end

---@param input utility.decide.Source
---@param value any
---@return string
local function bad_value(input, value)
  local origin = input.field and field_words(input) .. " is" or "its function returned"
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
---@param lists utility.decide.Source[]
---@return fun(value: any, messages: any[]?, place: integer, slot: integer, problem: integer): any[]
function failure.recorder(inputs, lists)
  return function(value, messages, place, slot, problem)
    local source = place == IN_INPUT and inputs[slot]
      or place == IN_LIST and lists[slot]
      or SELECTOR
    local label = source.label
    messages = messages or {}
    if problem == RAISED then
      messages[#messages + 1] = raised_by(label, value)
    elseif problem == NO_FIELDS then
      messages[#messages + 1] = label .. ": " .. no_fields(source, value)
    elseif problem == GAVE and place == IN_LIST then
      local origin = source.field and field_words(source) .. " " or ""
      messages[#messages + 1] = label .. ": " .. origin .. value
    elseif problem == GAVE then
      messages[#messages + 1] = label .. ": " .. bad_value(source, value)
    else
      messages[#messages + 1] = label .. ": the agent is nil; a list of agents must have no gaps"
    end
    return messages
  end
end

return failure
