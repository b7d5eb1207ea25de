-- What a brain's methods, which are in src/binding, leave to Lua: mostly words for a wrong call.

local ffi = require "utility.decide.ffi"
local objects = require "utility.objects"
local registry = require "utility.decide.registry"
local report = require "utility.decide.report"
local text = require "utility.text"

local ONE_OPTIONS = { "context", "current", "id", "seed", "target" }
local OTHER_OPTIONS = {
  decide_all = { "context", "current", "id", "out", "seed" },
  top = { "context", "current", "id", "per_action", "seed", "target" },
}
local RESULT_KEYS = { "action", "target", "score" }

local support = {
  new_registry = registry.for_calls,
  new_registry_with_id = registry.for_call_with_id,
  wrap_report = report.wrap,
}

---@param options any
---@param method string
---@return string
local function bad_options(options, method)
  if type(options) ~= "table" then
    return "options must be a table, got " .. text.quote(options)
  end
  local names = OTHER_OPTIONS[method] or ONE_OPTIONS
  local cure = "; the options are " .. table.concat(names, ", ")
  for _, key in ipairs(text.sorted_keys(options)) do
    if key ~= text.nearest(key, names, 0) then
      local hint = text.did_you_mean(key, names) or cure .. ", and your own values go in context"
      return "unknown option " .. text.quote(key) .. hint
    end
  end
  local seed, id = rawget(options, "seed"), rawget(options, "id")
  local per_action = rawget(options, "per_action")
  local is_whole = type(seed) == "number" and seed % 1 == 0 and math.abs(seed) < 2 ^ 63
  if not (is_whole or objects.is_nil(seed)) then
    return "seed must be a whole number, got " .. text.quote(seed)
  elseif not (type(id) == "function" or objects.is_nil(id)) then
    return "id must be a function that gives an object's id, got " .. text.quote(id)
  elseif not objects.is_nil(per_action) and type(per_action) ~= "boolean" then
    return "per_action must be true or false, got " .. text.quote(per_action)
  end
  return "options must have names" .. cure
end

-- By what is wrong. Each is given the value, and a hint.
local REFUSALS = {
  agent = "the agent must be a table, a userdata or an id, got %s",
  count = "n must be a whole number from 0, or nil for all, got %s",
  current_action = "current must name one of its actions, got %s%s",
  current_result = "current must be an earlier result, got %s",
  out = "out must be an earlier result or an empty table",
}

---@param method string
---@param argument string A key of REFUSALS, "options" or "agents".
---@param given any For "agents", what is wrong with the list.
---@param actions string[]
---@return string
function support.refusal(method, argument, given, actions)
  local hint = argument == "current_action" and text.did_you_mean(given, actions) or ""
  local words = argument == "options" and bad_options(given, method)
    or argument == "agents" and "agents " .. given
    or REFUSALS[argument]:format(text.quote(given), hint)
  return ("brain:%s: %s"):format(method, words)
end

---Each of these two gives a result's three lists, or nothing if it is not one.
---@param current any
---@return table? ...
function support.current_result(current)
  if type(current) == "table" and type(current.action) == "table" then
    local target = type(current.target) == "table" and current.target or {}
    return current.action, target, target
  end
end

---@param out any
---@param agents any
---@return table? ...
function support.out(out, agents)
  local columns, seen = {}, {}
  for i, key in ipairs(RESULT_KEYS) do
    local list = type(out) == "table" and (out[key] or {})
    if type(list) ~= "table" or seen[list] or rawequal(list, agents) then
      return
    end
    columns[i], seen[list] = list, true
  end
  return columns[1], columns[2], columns[3]
end

if ffi then
  -- A ut_choice is three words: the action, the target, and the score as a float.
  local Words, Floats = ffi.typeof "uint32_t *", ffi.typeof "float *"
  local NONE = 0xFFFFFFFF

  ---@param pointer lightuserdata
  ---@param count integer
  ---@param names string[]
  ---@param values any[]
  ---@param action table
  ---@param target table
  ---@param score table
  function support.store_choices(pointer, count, names, values, action, target, score)
    local words, floats = ffi.cast(Words, pointer), ffi.cast(Floats, pointer)
    for i = 1, count do
      local number, entity = words[3 * i - 3], words[3 * i - 2]
      action[i] = number ~= NONE and names[number + 1]
      target[i] = entity ~= NONE and (entity < 0x80000000 and entity or values[entity - 0x80000000])
      score[i] = floats[3 * i - 1]
    end
  end
end

return support
