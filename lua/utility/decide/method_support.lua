-- What a brain's methods, which are in src/binding, leave to Lua: mostly words for a wrong call.

local ffi = require "utility.decide.ffi"
local lists = require "utility.decide.lists"
local registry = require "utility.decide.registry"
local report = require "utility.decide.report"
local text = require "utility.text"

local ONE_OPTIONS = { "context", "current", "seed", "target" }
local BATCH_OPTIONS = { "context", "current", "out", "seed" }
local RESULT_KEYS = { "action", "target", "score" }

local support = {
  new_registry = registry.for_calls,
  wrap_report = report.wrap,
}

---@param method string
---@param format string
---@param ... any
---@return string
local function complaint(method, format, ...)
  return ("brain:%s: "):format(method) .. format:format(...)
end

---@param method string
---@param options any
---@return string
function support.bad_options(method, options)
  if type(options) ~= "table" then
    return complaint(method, "options must be a table, got %s", text.quote(options))
  end
  local names = method == "decide_all" and BATCH_OPTIONS or ONE_OPTIONS
  local cure = "; the options are " .. table.concat(names, ", ")
  for _, key in ipairs(text.sorted_keys(options)) do
    if key ~= text.nearest(key, names, 0) then
      local hint = text.did_you_mean(key, names) or cure .. ", and your own values go in context"
      return complaint(method, "unknown option %s%s", text.quote(key), hint)
    end
  end
  local seed = rawget(options, "seed")
  if seed ~= nil and (type(seed) ~= "number" or seed % 1 ~= 0 or math.abs(seed) >= 2 ^ 63) then
    return complaint(method, "seed must be a whole number, got %s", text.quote(seed))
  end
  return complaint(method, "options must have names%s", cure)
end

---@param method string
---@param names string[]
---@param current any
---@return string
function support.bad_current(method, names, current)
  local hint = text.did_you_mean(current, names) or ""
  return complaint(
    method,
    "current must name one of its actions, got %s%s",
    text.quote(current),
    hint
  )
end

---@param method string
---@param agent any
---@return string
function support.bad_agent(method, agent)
  return complaint(
    method,
    "the agent must be a table, a userdata or an id, got %s",
    text.quote(agent)
  )
end

---@param method string
---@param count any
---@return string
function support.bad_count(method, count)
  return complaint(
    method,
    "n must be a whole number from 0, or nil for all, got %s",
    text.quote(count)
  )
end

---@param entries utility.decide.Entering
---@param agents any
---@return integer[]? entities
---@return integer|string count Or the message.
function support.enter_agents(entries, agents)
  local entities, count = lists.enter(entries, agents)
  return entities, entities and count or complaint("decide_all", "agents %s", count)
end

---@param current any
---@return table? action
---@return table|string target Or the message.
---@return table? score
function support.open_current(current)
  if type(current) ~= "table" or type(current.action) ~= "table" then
    return nil,
      complaint("decide_all", "current must be an earlier result, got %s", text.quote(current))
  end
  local target = type(current.target) == "table" and current.target or {}
  return current.action, target, target
end

---@param out any
---@param agents any
---@return table? action
---@return table|string target Or the message.
---@return table? score
function support.open_out(out, agents)
  local columns, seen = {}, {}
  for i, key in ipairs(RESULT_KEYS) do
    local list = type(out) == "table" and (out[key] or {})
    if type(list) ~= "table" or seen[list] or rawequal(list, agents) then
      return nil, complaint("decide_all", "out must be an earlier result or an empty table")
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
  ---@param objects any[]
  ---@param action table
  ---@param target table
  ---@param score table
  function support.store_choices(pointer, count, names, objects, action, target, score)
    local words, floats = ffi.cast(Words, pointer), ffi.cast(Floats, pointer)
    for i = 1, count do
      local number, entity = words[3 * i - 3], words[3 * i - 2]
      action[i] = number ~= NONE and names[number + 1]
      target[i] = entity ~= NONE
        and (entity < 0x80000000 and entity or objects[entity - 0x80000000])
      score[i] = floats[3 * i - 1]
    end
  end
end

return support
