-- The functions through which the binding reads one field, lists targets, or asks a selector.

local core = require "utility.core"
local objects = require "utility.objects"
local points = require "utility.decide.points"
local tables = require "utility.tables"
local text = require "utility.text"

local readers = {}

---@param value any
---@return boolean
function readers.has_fields(value)
  return type(value) == "table" or type(value) == "userdata" or getmetatable(value) ~= nil
end

---@param holder any
---@param key string
---@param holder_key? string Where the holder was found; nil for the context.
---@return any
local function read_key(holder, key, holder_key)
  if not holder then
    return nil
  elseif type(holder) ~= "table" and not readers.has_fields(holder) then
    local name = holder_key and text.quote(holder_key) or "the context"
    error(("%s is %s, which has no field %s"):format(name, text.quote(holder), text.quote(key)), 0)
  end
  return holder[key]
end

---If an agent or a target cannot be indexed, the binding finds that out and `failure` says so.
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
  local first = keys[1]
  if #keys == 1 and of ~= "context" then
    return function(entity)
      return entity[first]
    end
  end
  return function(entity)
    local value
    if of == "context" then
      value = read_key(entity, first)
    else
      value = entity[first]
    end
    for i = 2, #keys do
      value = read_key(value, keys[i], keys[i - 1])
    end
    return value
  end
end

---For one of three coordinates of a target. The `y` of a point in "x" and "z" is no height.
---@param read fun(entity: any): any
---@param path string
---@return fun(entity: any): any
function readers.refusing_flat_points(read, path)
  return function(entity)
    if points.lacks(entity, path) then
      local format = "the point %s has no height; list it with u.around, or copy it and give it one"
      error(format:format(tostring(entity)), 0)
    end
    return read(entity)
  end
end

---@param name string
---@return fun(context: any): any
function readers.context_list(name)
  local shown, path = text.quote(name), (name:gsub("^agent%.", ""))
  local hint = (". For the agent's own list, write u.field(%s), or agent.%s in a sheet"):format(
    text.quote(path),
    path
  )
  return function(context)
    if objects.is_nil(context) then
      error(("there is no context to hold the list %s; pass one"):format(shown) .. hint, 0)
    end
    local found = context[name]
    if objects.is_nil(found) then
      error("the context has no list " .. shown .. hint, 0)
    end
    return found
  end
end

---@param name string
---@return fun(context: any, needs_points: boolean): utility.Grid
function readers.context_grid(name)
  local shown = text.quote(name)
  return function(context, needs_points)
    if objects.is_nil(context) then
      error(("there is no context to hold the grid %s; pass one"):format(shown), 0)
    end
    local found = read_key(context, name)
    local spec = core.unbox(found)
    if objects.is_nil(found) then
      error("the context has no grid " .. shown, 0)
    elseif not (spec and spec.is == "grid") then
      error(("the context's %s must be made by u.grid, got %s"):format(shown, text.quote(found)), 0)
    elseif needs_points then
      points.number(found)
    end
    return found
  end
end

---The selector may reorder or change the candidates, or return a copy of one.
---@param choose function
---@return fun(candidates: utility.Candidate[], agent: any, context: any): integer
function readers.selector(choose)
  return function(candidates, agent, context)
    local chosen = choose(tables.slice(candidates, 1), agent, context)
    local like
    for i, candidate in ipairs(type(chosen) == "table" and candidates or {}) do
      if rawequal(candidate, chosen) then
        return i
      elseif
        rawequal(candidate.action, chosen.action) and rawequal(candidate.target, chosen.target)
      then
        like = like or i
      end
    end
    return like or error("it must return one of its candidates, got " .. text.quote(chosen), 0)
  end
end

return readers
