-- The last ten seconds of a town. The world's snapshot has what the agents are doing; the town's
-- tables and grids are the game's to copy.

local Town = require "game.town"
local maps = require "game.maps"

local FRAMES_APART, MOST_MOMENTS = 4, 150

---@class siege.Moment
---@field snapshot? utility.Snapshot
---@field grids table<string, utility.Grid>
---@field fields any[] For each table: itself, its keys and values in turn, and END.
---@field count integer How many of those are in use.

---@class siege.History
---@field town siege.Town
---@field moments siege.Moment[] The oldest first.
local History = {}
History.__index = History

local END = {}

---@param moment siege.Moment
---@param object table
local function keep_fields(moment, object)
  local fields, count = moment.fields, moment.count + 1
  fields[count] = object
  for key, value in pairs(object) do
    fields[count + 1], fields[count + 2], count = key, value, count + 2
  end
  fields[count + 1], moment.count = END, count + 1
end

---@param moment siege.Moment
local function restore_fields(moment)
  local fields, at = moment.fields, 1
  while at < moment.count do
    local object = fields[at]
    for key in pairs(object) do
      object[key] = nil
    end
    at = at + 1
    while fields[at] ~= END do
      object[fields[at]], at = fields[at + 1], at + 2
    end
    at = at + 1
  end
end

---Call it before each frame.
function History:remember()
  local town, moments = self.town, self.moments
  if town.frame % FRAMES_APART ~= 0 then
    return
  end
  local moment = #moments == MOST_MOMENTS and table.remove(moments, 1)
    or { grids = {}, fields = {} }
  moments[#moments + 1], moment.count = moment, 0
  moment.snapshot = town.world:snapshot(moment.snapshot)
  for _, name in ipairs(maps.CHANGING) do
    moment.grids[name] = (moment.grids[name] or maps.new_grid()):fill(town[name])
  end
  keep_fields(moment, town)
  for _, name in ipairs(Town.LISTS) do
    keep_fields(moment, town[name])
  end
  for _, object in ipairs(town.objects) do
    keep_fields(moment, object)
  end
end

---Goes back a few frames.
---@return boolean went False if it remembers nothing earlier.
function History:rewind()
  local town, moment = self.town, table.remove(self.moments)
  if moment then
    town.world:rewind(moment.snapshot)
    for _, name in ipairs(maps.CHANGING) do
      town[name]:fill(moment.grids[name])
    end
    restore_fields(moment)
  end
  return moment ~= nil
end

---@param town siege.Town
---@return siege.History
function History.new(town)
  return setmetatable({ town = town, moments = {} }, History)
end

return History
