-- Which item of a list has become which of a later version, where a path tells them apart only by
-- their order: the terms of an action that share a name, or the points of a curve.

local tables = require "utility.tables"

---@class utility.studio.Item
---@field marks string[] Ways to know it again, the surest first.
---@field kind string What stays the same when its numbers change.

---@param items utility.studio.Item[]
---@param mark_of fun(item: utility.studio.Item, place: integer): string|false
---@return table<string, integer[]> places By mark.
local function grouped(items, mark_of)
  local groups = {}
  for place, item in ipairs(items) do
    local mark = mark_of(item, place)
    if mark then
      tables.add_to(groups, mark, place)
    end
  end
  return groups
end

---Items that look alike are paired in order, unless there are now more or fewer of them.
---@param old utility.studio.Item[]
---@param new utility.studio.Item[]
---@return table<integer, integer> to
---@return table<integer, integer> from
local function pair_by_marks(old, new)
  local to, from = {}, {}
  for level = 1, #old[1].marks do
    local function unpaired(items, paired)
      return grouped(items, function(item, place)
        return not paired[place] and item.marks[level]
      end)
    end
    local successors = unpaired(new, from)
    for mark, places in pairs(unpaired(old, to)) do
      for i, successor in ipairs(#(successors[mark] or {}) == #places and successors[mark] or {}) do
        to[places[i]], from[successor] = successor, places[i]
      end
    end
  end
  return to, from
end

---@param item utility.studio.Item
---@return string
local function kind_of(item)
  return item.kind
end

---An item whose numbers have changed is known only if it is alone of its kind, or nothing has moved.
---@param old utility.studio.Item[]
---@param place integer
---@param new utility.studio.Item[]
---@param is_strict? boolean Takes only an item that has not changed.
---@return integer? place Nil if it is gone, or in doubt.
return function(old, place, new, is_strict)
  local to, from = pair_by_marks(old, new)
  if to[place] or is_strict then
    return to[place]
  end
  local kind, is_still = old[place].kind, #old == #new
  local successors = grouped(new, kind_of)[kind] or {}
  if #successors == 1 and #grouped(old, kind_of)[kind] == 1 and not from[successors[1]] then
    return successors[1]
  end
  for i = 1, #old do
    is_still = is_still and (to[i] or i) == i
  end
  return is_still and new[place].kind == kind and place or nil
end
