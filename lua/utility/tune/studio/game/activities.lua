-- All that the agents of one trace have been doing, with the totals of each. Agents that do the same
-- share one activity, so a track needs only a reference, and an overview only these totals.

local Statistics = require "utility.tune.replay.statistics"

---@class utility.studio.Activity
---@field brain integer The recorded one.
---@field action string|false|nil False for doing nothing, and nil once removed.
---@field purpose? string Of which the action is a step.
---@field is_paused boolean
---@field time number Spent in it by the agents that have left it.
---@field arrivals table<utility.studio.Activity|false, integer> By what they did before.

---@class utility.studio.Activities
---@field list utility.studio.Activity[]
---@field decided table<integer, integer> By recorded brain: its decisions that stand, if any do.
---@field forgotten number The latest time of a line that still counts, but can no longer be undone.
---@field private index table By brain, action, purpose and pause.
local Activities = {}
Activities.__index = Activities

local REMOVED = {}

---@return utility.studio.Activities
function Activities.new()
  return setmetatable({ list = {}, decided = {}, forgotten = -math.huge, index = {} }, Activities)
end

---@param index table
---@param key any
---@return table
local function branch(index, key)
  index[key] = index[key] or {}
  return index[key]
end

---@param before utility.studio.Activity? Nil only if the record is a decision.
---@param record utility.trace.Record
---@return utility.studio.Activity
function Activities:after(before, record)
  local action, is_paused = Statistics.after(before and before.action, record)
  local brain, purpose = record.brain, record.purpose
  if before and record.type then
    brain, purpose = before.brain, action and record.type ~= "forced" and before.purpose or nil
  end
  if
    before
    and before.action == action
    and before.purpose == purpose
    and before.brain == brain
    and before.is_paused == is_paused
  then
    return before
  end
  local alike =
    branch(branch(branch(self.index, brain), action == nil and REMOVED or action), purpose or false)
  if not alike[is_paused] then
    local new = { brain = brain, action = action, purpose = purpose, is_paused = is_paused }
    new.time, new.arrivals = 0, {}
    alike[is_paused], self.list[#self.list + 1] = new, new
  end
  return alike[is_paused]
end

---@param brain integer
---@param count 1|-1
function Activities:count_decision(brain, count)
  local sum = (self.decided[brain] or 0) + count
  self.decided[brain] = sum > 0 and sum or nil
end

---@param before utility.studio.Activity?
---@param after utility.studio.Activity
---@return boolean
function Activities.is_switch(before, after)
  local action = before and before.action
  return action ~= nil and after.action ~= nil and action ~= after.action
end

return Activities
