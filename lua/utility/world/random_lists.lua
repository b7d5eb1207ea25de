-- The shared lists of the brains that choose at random. A draw knows a target without an id by the
-- order in which the world first saw it. Seeing these lists before each tick keeps that order from
-- depending on who decides, what is pruned, and what is recorded or explained.

local attempt = require("utility.core").attempt
local core = require("utility.core").world
local lists = require "utility.decide.lists"
local objects = require "utility.objects"

-- When nobody is due, only the end of a list is looked at, where a game adds its new targets.
local SEEN_WHILE_IDLE = 64

---A brain in a ring, which starts and ends at its `RandomLists`.
---@class utility.world.RandomBrain
---@field older utility.world.RandomBrain
---@field newer utility.world.RandomBrain
---@field lists? utility.plan.List[]

---@class utility.world.RandomLists: utility.world.RandomBrain
---@field count integer Of brains.
---@field private distinct utility.plan.List[]|false Oldest first; false after a change.
local RandomLists = {}
RandomLists.__index = RandomLists

---@return utility.world.RandomLists
function RandomLists.new()
  local self = setmetatable({ count = 0, distinct = false }, RandomLists)
  self.older, self.newer = self, self
  return self
end

---@param planned utility.plan.List[] Those of a brain.
---@return utility.world.RandomBrain? brain For `remove`, if it has any.
function RandomLists:add(planned)
  if not planned[1] then
    return nil
  end
  local brain = { older = self.older, newer = self, lists = planned }
  self.older.newer, self.older, self.count, self.distinct = brain, brain, self.count + 1, false
  return brain
end

---@param brain utility.world.RandomBrain
function RandomLists:remove(brain)
  brain.older.newer, brain.newer.older = brain.newer, brain.older
  self.count, self.distinct = self.count - 1, false
end

---@private
---@return utility.plan.List[]
function RandomLists:find_distinct()
  local distinct, seen, brain = {}, {}, self.newer
  while brain ~= self do
    for i = 1, brain.lists == brain.older.lists and 0 or #brain.lists do
      local list = brain.lists[i]
      if (list.kind == "table" or list.kind == "context") and not seen[list.value] then
        seen[list.value], distinct[#distinct + 1] = true, list
      end
    end
    brain = brain.newer
  end
  return distinct
end

---@param registry utility.decide.Registry
---@param items any
---@return integer first The place from which it has its last few targets, and any new before them.
local function start_of_end(registry, items)
  local first = math.max(1, objects.unboxed(#items) - SEEN_WHILE_IDLE)
  while first > 1 and not registry:find(items[first]) do
    first = first - 1
  end
  return first
end

---@param state utility.world.State
---@param list utility.plan.List
---@param is_idle boolean
local function see(state, list, is_idle)
  local handle, registry = state.handle, state.registry
  local items = list.kind == "table" and list.value or state.context[list.value]
  if is_idle then
    lists.enter(registry, items, start_of_end(registry, items))
  elseif not core.see_list(handle, items, nil, registry) and lists.enter(registry, items) then
    core.see_list(handle, items, nil, registry)
  end
end

---A list that is wrong is left for the decision to complain of.
---@param state utility.world.State
---@param dt? number Of the coming tick; nil before a `world:decide`.
function RandomLists:see(state, dt)
  local distinct = self.distinct or self:find_distinct()
  local is_idle = dt ~= nil and not core.is_anyone_due(state.handle, dt)
  self.distinct = distinct
  for _, list in ipairs(distinct) do
    attempt(see, state, list, is_idle)
  end
end

return RandomLists
