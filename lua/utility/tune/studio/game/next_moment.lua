-- Goes from one moment of some kind to the next, or the one before.

local Activities = require "utility.tune.studio.game.activities"
local count_until = require("utility.tune.studio.game.track").count_until

local next_moment = {}

---An action of one brain, or a purpose while its steps run.
---@class utility.studio.Doing
---@field brain? string
---@field relation utility.studio.Relation
---@field action string|false
---@field is_purpose? boolean

---@alias utility.studio.ChangeTest fun(before: utility.studio.Activity|false|nil, after: utility.studio.Activity): any

---@param game utility.studio.Game
---@param follower utility.studio.Follower
---@param doing utility.studio.Doing
---@return utility.studio.ChangeTest is_start
local function starts_of(game, follower, doing)
  local is_doing = {}
  for _, activity in ipairs(follower.activities.list) do
    if activity[doing.is_purpose and "purpose" or "action"] == doing.action then
      local name, relation = game:brain_label(follower, activity.brain)
      is_doing[activity] = name == doing.brain and relation == doing.relation
    end
  end
  return function(before, after)
    return is_doing[after] and not is_doing[before]
  end
end

---The nearest change of some kind in a track, before or after an offset.
---@param track utility.studio.Track
---@param is_wanted utility.studio.ChangeTest
---@param from number
---@param step 1|-1
---@param limit number It looks no further.
---@return integer? offset
local function next_change(track, is_wanted, from, step, limit)
  local offsets, activities = track.change_offsets, track.activities
  local first = count_until(offsets, from + step / 2) + (step + 1) / 2
  local last = count_until(offsets, limit) + (1 - step) / 2
  for place = math.floor(first), math.floor(last), step do
    if
      is_wanted(activities[place - 1], activities[place]) and offsets[place] >= track.offsets[1]
    then
      return offsets[place]
    end
  end
  return nil
end

---The start of an action that comes next after a line, or before it, going from trace to trace.
---@param game utility.studio.Game
---@param doing utility.studio.Doing
---@param line? utility.studio.Line Default: the beginning.
---@param step 1|-1
---@return utility.studio.Line?
function next_moment.start(game, doing, line, step)
  for trace = line and line.trace or 1, step > 0 and #game.followers or 1, step do
    local follower, found = game.followers[trace], nil
    local from = line and trace == line.trace and line.offset or -step * math.huge
    local is_start = starts_of(game, follower, doing)
    for _, track in ipairs(follower.tracks) do
      found = next_change(track, is_start, from, step, found or step * math.huge) or found
    end
    if found then
      return game:line(trace, found)
    end
  end
  return nil
end

---@param track utility.studio.Track
---@param offset? integer Default: the beginning.
---@param step 1|-1
---@return integer? offset
function next_moment.switch(track, offset, step)
  return next_change(track, Activities.is_switch, offset or -math.huge, step, step * math.huge)
end

return next_moment
