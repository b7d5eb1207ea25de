-- Has a registry number any list of the game's, or says what is wrong with it. The binding numbers
-- plain lists by itself, and comes here for the rest.

local objects = require "utility.objects"
local text = require "utility.text"

local MOST_ITEMS = 268435456

local lists = {}

---@param list any
---@return integer? count
---@return string? flaw
function lists.length_of(list)
  if not objects.is_list(list) then
    local is_around = rawequal(getmetatable(list), "utility.around")
    local cure = objects.is_nil(list) and "; an empty one is {}"
      or is_around and "; u.around must itself be an action's targets"
      or ""
    return nil, "must be a list, got " .. text.quote(list) .. cure
  end
  local count = objects.unboxed(#list)
  if type(count) ~= "number" or not (count >= 0 and count <= MOST_ITEMS) then
    return nil, ("must be a list of at most %d items"):format(MOST_ITEMS)
  elseif count == 0 and type(list) == "table" and not getmetatable(list) then
    for key in next, list do
      if type(key) ~= "string" then
        return nil, "must be a list from 1 up, with no gaps, but has only other keys"
      end
    end
  end
  return math.floor(count)
end

---Enters each value of a list. The table that it returns is reused by the next call.
---@param registry utility.decide.Entering
---@param list any
---@param first? integer The place to start from.
---@return integer[]? entities Or nil, and then what is wrong in place of the count.
---@return integer|string count
function lists.enter(registry, list, first)
  local count, flaw = lists.length_of(list)
  if not count then
    return nil, flaw --[[@as string]]
  end
  local buffer, known = registry.buffer, registry.known
  for i = first or 1, count do
    local value = list[i]
    local entity = known[value]
    if not (entity or value and not objects.is_nan(value)) then
      return nil, ("has %s at %d; a list must have no gaps"):format(text.quote(value), i)
    end
    buffer[i] = entity or registry:enter(value)
  end
  return buffer, count
end

return lists
