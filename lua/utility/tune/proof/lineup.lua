-- Who takes part in the decisions of a region: the targets of each list, and what may be running.
--
-- A list that a scenario leaves out may hold any number of targets. One of them mostly stands for
-- all: where a forbidden candidate wins among many, it also wins with the others taken away. That
-- fails if one of the others was the current target, or kept its target out of a rival's `nearest`.
-- Such a list gets spare targets for those parts, each of which may be there or not. It gets one more
-- if only some of its actions have `include_self`, since any other target may then be the agent.

local models = require "utility.tune.model.models"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"

local lineup = {}

---@class utility.tune.RegionTarget
---@field is_spare? true
---@field may_be_agent? true Then only actions with `include_self` would have it.

---A list that the scenario leaves out.
---@class utility.tune.OpenList
---@field actions utility.plan.Action[]
---@field targets utility.tune.RegionTarget[]
---@field most? integer If the targets stand only for lists of up to so many.

---A running action with the place of its target, or 1; a group that the agent is idle in; or nothing.
---@alias utility.tune.Occupation { name: string?, place: integer? }

---@class utility.tune.Lineup
---@field targets table<string, utility.tune.RegionTarget[]> By action. One list is one table.
---@field open utility.tune.OpenList[]
---@field runners utility.tune.Occupation[] Without `current`: it may be any one of these.
---@field can_idle boolean Whether it may be none of those.
---@field may_hold_target boolean Whether an action with a target may then be running all the same.

local MOST_TARGETS = 4

---Whether it, or any other action, gains momentum while it is running.
---@param model utility.tune.Model
---@param action utility.plan.Action
---@return boolean
function lineup.has_momentum(model, action)
  return models.groups_with(model.plan, action, "momentum")[1] ~= nil
    or not action.fallback and models.may_count(action.momentum or model.plan.momentum)
end

---@param model utility.tune.Model
---@param region utility.tune.Region
---@return table<string, true> readers The actions that ask how long they have been running.
---@return utility.tune.Domain? time What the scenario says of that.
local function running_time(model, region)
  local readers, time = {}, nil
  for _, variable in ipairs(model.list) do
    for _, action in ipairs(variable.kind == "running" and variable.actions or {}) do
      local stated = region.stated[variable.name]
      readers[action], time = true, stated and stated.hi > 0 and stated or time
    end
  end
  return readers, time
end

---@param model utility.tune.Model
---@return boolean
local function asks_for_current_target(model)
  for _, variable in ipairs(model.list) do
    if variable.kind == "current_target" and variable.actions[1] then
      return true
    end
  end
  return false
end

---Whether the agent, at distance 0, could be a target of some of a list's actions and not of others.
---@param model utility.tune.Model
---@param region utility.tune.Region
---@param list utility.tune.OpenList
---@return boolean
local function may_hold_agent(model, region, list)
  local kinds, distance = {}, model.distance and region.stated[model.distance.name]
  for _, action in ipairs(list.actions) do
    kinds[action.include_self or false] = true
  end
  return kinds[true] and kinds[false] and not (distance and distance.lo > 0)
end

---@param list utility.tune.OpenList
---@param region utility.tune.Region
---@param is_favoured fun(action: utility.plan.Action): boolean Whether being current can matter to it.
local function add_targets(list, region, is_favoured)
  local forbidden, current, nearer, least = 0, 0, 0, math.huge
  for _, action in ipairs(list.actions) do
    forbidden, current =
      region.allows[action.name] and forbidden or 1, is_favoured(action) and 1 or current
    if region.allows[action.name] and action.nearest then
      nearer, least = nearer + action.nearest, math.min(least, action.nearest)
    end
  end
  local count = forbidden + current > 0 and forbidden + current + nearer or 1
  if count > MOST_TARGETS then
    list.most = math.max(least, MOST_TARGETS)
    count = least < MOST_TARGETS and MOST_TARGETS or forbidden + current
  end
  for place = 1, count do
    list.targets[place] = { domains = {}, is_spare = place > 1 or nil }
  end
end

---@param model utility.tune.Model
---@param region utility.tune.Region
---@return utility.tune.Lineup
function lineup.of(model, region)
  local readers, time = running_time(model, region)
  local self = { targets = tables.copy(region.targets), open = {}, runners = {} }
  self.can_idle, self.may_hold_target = not time or time.lo == 0, false
  situation.share_targets(model, self.targets)
  -- Leaving `current` out says that nothing has momentum, unless a running time says otherwise.
  local function may_run(action)
    local has_momentum = lineup.has_momentum(model, action)
    if region.current then
      return region.current == action.name
        and (has_momentum or readers[action.name] ~= nil or asks_for_current_target(model))
    end
    return time ~= nil or (readers[action.name] ~= nil and not has_momentum)
  end
  local open = {}
  for _, action in ipairs(model.plan.actions) do
    local listed = self.targets[action.name]
    for place = 1, not region.current and may_run(action) and (listed and #listed or 1) or 0 do
      table.insert(self.runners, { name = action.name, place = place })
    end
    if action.list and not region.current then
      self.may_hold_target = self.may_hold_target
        or time ~= nil
        or not lineup.has_momentum(model, action)
    end
    if action.list and not listed then
      local list = open[action.list] or { actions = {}, targets = {} }
      self.open[#self.open + 1] = not open[action.list] and list or nil
      open[action.list], self.targets[action.name] = list, list.targets
      table.insert(list.actions, action)
    end
  end
  local may_be_in_groups = not region.current and (region.in_any_group or time and self.can_idle)
  for _, group in ipairs(may_be_in_groups and model.plan.groups or {}) do
    self.runners[#self.runners + 1] = models.may_count(group.momentum) and { name = group.name }
      or nil
  end
  for _, list in ipairs(self.open) do
    add_targets(list, region, may_run)
    if may_hold_agent(model, region, list) then
      for _, target in ipairs(list.targets) do
        target.may_be_agent = true
      end
      table.insert(list.targets, { domains = {}, is_spare = true })
    end
  end
  return self
end

return lineup
