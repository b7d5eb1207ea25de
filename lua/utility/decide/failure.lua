-- Puts into words why an input, a list or a selector failed.

local core = require "utility.core"
local objects = require "utility.objects"
local text = require "utility.text"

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
  elseif objects.is_nan(value) then
    return origin .. " NaN; it must be a number"
  elseif objects.is_nil(value) then
    return origin .. " nil; it must be a number" .. (input.implied and "" or ", or set a default")
  end
  local cure = input.is_fact and ", or give the brain's facts a function for it"
    or input.implied and ""
    or ", or set values"
  return ("%s %s; it must be a number or a boolean%s"):format(origin, text.quote(value), cure)
end

---@param holder utility.decide.Source
---@param keys? string[] Of what was read of the object; nil for a table.
---@return string
local function bad_object(holder, keys)
  local read = keys and "field " .. text.quote(table.concat(keys, ".")) or "entry in a table"
  return ("%s holds something whose %s is not a number; it must hold an object, or nil"):format(
    field_words(holder),
    read
  )
end

---@param list utility.decide.Source
---@param flaw string
---@return string
local function bad_list(list, flaw)
  return (list.field and field_words(list) .. " " or "") .. flaw
end

---@param _ utility.decide.Source
---@param thrown any
---@return string? words Nil for the game's own error object, which is passed on as it is.
local function raised(_, thrown)
  if type(thrown) == "string" then
    return (thrown:find("^[^\n]*attempt to yield") and "a callback may not yield: " or "") .. thrown
  elseif type(thrown) ~= "table" and type(thrown) ~= "userdata" then
    return "it raised " .. text.quote(thrown)
  end
end

---By the names of `ut_lua_failure`.
---@type table<string, fun(source: utility.decide.Source, value: any): string?>
local WORDS = {
  raised = raised,
  bad_value = bad_value,
  bad_list = bad_list,
  no_fields = no_fields,
  bad_object = bad_object,
  many_grids = function()
    return "one call can use at most 48 grids of the context; give some to their inputs themselves"
  end,
  no_agent = function()
    return "the agent is nil; a list of agents must have no gaps"
  end,
}

---The function that the binding calls to add a message to a call's list of them.
---@param sources utility.decide.Source[]
---@return fun(value: any, messages: any[]?, number: integer, kind: integer): any[]
function failure.recorder(sources)
  return function(value, messages, number, kind)
    local source = sources[number] or SELECTOR
    local words = WORDS[core.names.failures[kind]](source, value)
    messages = messages or {}
    messages[#messages + 1] = words and source.label .. ": " .. words or value
    return messages
  end
end

return failure
