-- The functions through which the binding reads one field, lists targets, or asks a selector.

local text = require "utility.text"

local readers = {}

local OWNERS = { agent = "the agent", target = "the target", context = "the context" }

---@param value any Not a table.
---@return boolean
local function is_indexable(value)
  return type(value) == "userdata" or getmetatable(value) ~= nil
end

---@param field utility.plan.Field
---@param of string
---@return fun(entity: any): any
function readers.field(field, of)
  local keys, values = field.keys, field.table --[[@as table]]
  if not keys then
    return function(entity)
      return values[entity]
    end
  end
  return function(entity)
    if type(entity) == "number" then
      local format = "%s is the number %s, which has no field %s; "
        .. "for entity ids, give a table indexed by them as the field, or have the host bind it"
      error(format:format(OWNERS[of], text.quote(entity), text.quote(keys[1])), 0)
    end
    for i = 1, #keys do
      if not entity then
        return nil
      elseif type(entity) ~= "table" and not is_indexable(entity) then
        local format = "%s is %s, which has no field %s"
        local holder = i > 1 and text.quote(keys[i - 1]) or OWNERS[of]
        error(format:format(holder, text.quote(entity), text.quote(keys[i])), 0)
      end
      entity = entity[keys[i]]
    end
    return entity
  end
end

---@param list utility.plan.List
---@param agent any
---@param context any
---@return any
local function find_list(list, agent, context)
  if list.kind == "function" then
    return list.value(agent, context)
  elseif list.kind == "table" then
    return list.value
  elseif context == nil then
    error(("there is no context to hold the list %s; pass one"):format(text.quote(list.value)), 0)
  end
  local found = context[list.value]
  if found == nil then
    error(("the context has no list %s"):format(text.quote(list.value)), 0)
  end
  return found
end

---@param list utility.plan.List
---@return fun(registry: utility.decide.Registry, agent: any, context: any): integer[], integer
function readers.list(list)
  return function(registry, agent, context)
    local entities, count = registry:enter_all((find_list(list, agent, context)))
    if not entities then
      error(count, 0)
    end
    return entities, count --[[@as integer]]
  end
end

---The selector may reorder or change the candidates, or return a copy of one.
---@param choose function
---@return fun(candidates: utility.Candidate[], agent: any, context: any): integer
function readers.selector(choose)
  return function(candidates, agent, context)
    local offered = {}
    for i, candidate in ipairs(candidates) do
      offered[i] = candidate
    end
    local chosen = choose(offered, agent, context)
    local like
    for i, candidate in ipairs(type(chosen) == "table" and candidates or {}) do
      if rawequal(candidate, chosen) then
        return i
      elseif candidate.action == chosen.action and rawequal(candidate.target, chosen.target) then
        like = like or i
      end
    end
    return like or error("it must return one of its candidates, got " .. text.quote(chosen), 0)
  end
end

return readers
