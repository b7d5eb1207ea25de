-- What the groups of a recorded decision mean for the brain under replay, which may group its actions
-- otherwise. An agent is in the groups of the action that it runs, or that it last finished.

local groups = require "utility.plan.groups"
local json = require "utility.files.json"
local tables = require "utility.tables"

local NOTHING = {}

local GUESS =
  "an agent between actions is in only those groups that it was in under the game's brain"

---@class utility.tune.Grouping
---@field private plan utility.Plan
---@field private found utility.tune.Match
---@field private places table<string, integer> Of the brain's groups, by the name as a trace spells it.
---@field private was_in table<string, string> By recorded action: its innermost group, or "".
---@field private successors table<string, integer> By recorded group: `with_momentum` of its own actions.
---@field private is_split table<string, boolean> Whether they differ in that.
---@field private members table<string, utility.tune.ColumnAction[]> By group.
---@field private leavers table<string, utility.tune.ColumnAction[]> By recorded group: its former actions.
local Grouping = {}
Grouping.__index = Grouping

---@param plan utility.Plan
---@param index integer
---@return integer index That group, or else the nearest around it, that has momentum; or 0.
local function with_momentum(plan, index)
  while index > 0 and (plan.groups[index].momentum or 0) == 0 do
    index = plan.groups[index].group or 0
  end
  return index
end

---@private
---@param old utility.Plan
---@param before utility.plan.Action
---@param action utility.tune.ColumnAction Its namesake.
function Grouping:note_move(old, before, action)
  local key, successor = self.was_in[before.name], with_momentum(self.plan, action.group)
  self.is_split[key] = self.is_split[key] or (self.successors[key] or successor) ~= successor
  self.successors[key] = successor
  for _, group in ipairs(groups.around(old, before)) do
    if not self:is_in(action.group, group.name) then
      tables.add_to(self.leavers, group.name, action)
    end
  end
end

---@param plan utility.Plan
---@param old utility.Plan? The recorded brain, if the trace has it whole.
---@param found utility.tune.Match
---@return utility.tune.Grouping
function Grouping.new(plan, old, found)
  local self = setmetatable({ plan = plan, found = found, places = {}, was_in = {} }, Grouping)
  self.successors, self.is_split, self.members, self.leavers = { [""] = 0 }, {}, {}, {}
  for index, group in ipairs(plan.groups or NOTHING) do
    self.places[json.readable(group.name)] = index
  end
  for index, action in ipairs(plan.actions) do
    for _, group in ipairs(groups.around(plan, action)) do
      tables.add_to(self.members, json.readable(group.name), found.actions[index].action)
    end
  end
  old = old or { actions = found.recorded.actions }
  for _, before in ipairs(old.actions) do
    self.was_in[before.name] = before.group and old.groups[before.group].name or ""
    if found.by_name[before.name] then
      self:note_move(old, before, found.by_name[before.name])
    end
  end
  return self
end

---@private
---@param inner integer A group of the brain, or 0.
---@param name string
---@return boolean
function Grouping:is_in(inner, name)
  local place = self.places[name]
  while place and inner > place do
    inner = self.plan.groups[inner].group or 0
  end
  return inner == place
end

---@param record utility.trace.Record
---@return integer group The innermost that the agent is in, or 0.
---@return boolean is_guess
function Grouping:group_of(record)
  local key = record.group or ""
  local running = not record.current_advert and self.found.by_name[record.current]
  if running and self.was_in[record.current] == key then
    return running.group, false
  elseif record.current and not record.group then
    return 0, false
  end
  local successor, namesake = self.successors[key], self.places[key] or 0
  if self.is_split[key] then
    self.found.guesses[GUESS] = true
    return namesake, true
  end
  return successor ~= with_momentum(self.plan, namesake) and successor or namesake, false
end

---Tells of each action that a group's cooldown bars, and of each that it barred only as it was grouped.
---@param record utility.trace.Record
---@param take fun(action: utility.tune.ColumnAction, is_barred: boolean)
function Grouping:each_cooling(record, take)
  local running = not record.current_advert and self.found.by_name[record.current]
  for _, name in ipairs(record.cooling) do
    for _, action in ipairs(self.members[name] or NOTHING) do
      if action ~= running then
        take(action, true)
      end
    end
    for _, action in ipairs(self.leavers[name] or NOTHING) do
      take(action, false)
    end
  end
end

return Grouping
