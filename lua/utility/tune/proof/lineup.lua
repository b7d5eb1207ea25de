-- Who takes part in the decisions of a region: the targets of each list, and what may be running.
--
-- A list that a scenario leaves out may hold any number of targets. One of them mostly stands for
-- all: where a forbidden candidate wins among many, it also wins with the others taken away. That
-- fails if one of the others was the current target, or kept its target out of a rival's `nearest`.
-- Such a list gets spare targets for those parts, each of which may be there or not. It gets one more
-- if only some of its actions have `include_self`, since any other target may then be the agent.
--
-- A plan goes by the best target of each step, so a list also gets one for each step that has it.
-- Their order breaks a step's ties, so the current target may then be any of them.

local models = require "utility.tune.model.models"
local situation = require "utility.tune.model.situation"
local steps = require "utility.tune.model.steps"
local tables = require "utility.tables"

local lineup = {}

---@class utility.tune.RegionTarget
---@field is_spare? true
---@field may_be_agent? true Then only actions with `include_self` would have it.

---A list that the scenario leaves out.
---@class utility.tune.OpenList
---@field actions utility.plan.Action[]
---@field targets utility.tune.RegionTarget[]
---@field steps integer How many of its actions some purpose can depend on.
---@field most? integer If the targets stand only for lists of up to so many.

---A running action with the place of its target, or 1; a group that the agent is idle in; or nothing.
---@alias utility.tune.Occupation { name: string?, place: integer? }

---@class utility.tune.Lineup
---@field targets table<string, utility.tune.RegionTarget[]> By action. One list is one table.
---@field open utility.tune.OpenList[]
---@field is_step table<utility.plan.Action, true> Whether some purpose can depend on it.
---@field runners utility.tune.Occupation[] If the region leaves it open: it may be any one of these.
---@field can_idle boolean Whether it may be none of those.
---@field may_hold_target boolean Whether an action with a target may then be running all the same.

local MOST_TARGETS = 4

---@param model utility.tune.Model
---@param action utility.plan.Action
---@return boolean
function lineup.has_own_momentum(model, action)
  return not action.fallback and models.may_count(action.momentum or model.plan.momentum)
end

---Whether it, or any other action, gains momentum while it is running.
---@param model utility.tune.Model
---@param action utility.plan.Action
---@return boolean
function lineup.has_momentum(model, action)
  return models.groups_with(model.plan, action, "momentum")[1] ~= nil
    or lineup.has_own_momentum(model, action)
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
---@param is_step table<utility.plan.Action, true>
---@param is_favoured fun(action: utility.plan.Action): boolean Whether being current can matter to it.
local function add_targets(list, region, is_step, is_favoured)
  local forbidden, current, nearer, least = 0, 0, 0, math.huge
  for _, action in ipairs(list.actions) do
    local is_allowed = region.allows[action.name]
    forbidden = (action.means or is_allowed and not action.needs) and forbidden or 1
    current = is_favoured(action) and 1 or current
    list.steps = list.steps + (is_step[action] and 1 or 0)
    if action.nearest and (is_allowed or action.needs or is_step[action]) then
      nearer, least = nearer + action.nearest, math.min(least, action.nearest)
    end
  end
  local parts = forbidden + current + list.steps
  local count = (parts == 0 or parts == 1 and list.steps == #list.actions) and 1 or parts + nearer
  if count > MOST_TARGETS then
    local is_plain = least >= MOST_TARGETS and parts <= MOST_TARGETS
    list.most, count = is_plain and least or MOST_TARGETS, is_plain and parts or MOST_TARGETS
  end
  for place = 1, count do
    list.targets[place] = { domains = {}, is_spare = place > 1 or nil }
  end
end

---Gives a list its targets, and adds those on which a step may be running to the runners.
---@param self utility.tune.Lineup
---@param model utility.tune.Model
---@param region utility.tune.Region
---@param list utility.tune.OpenList
---@param may_run fun(action: utility.plan.Action): boolean
local function fill_open_list(self, model, region, list, may_run)
  add_targets(list, region, self.is_step, may_run)
  if may_hold_agent(model, region, list) then
    for _, target in ipairs(list.targets) do
      target.may_be_agent = true
    end
    table.insert(list.targets, { domains = {}, is_spare = true })
  end
  for _, action in ipairs(list.steps > 0 and list.actions or {}) do
    for place = region.current and 1 or 2, may_run(action) and #list.targets or 0 do
      table.insert(self.runners, { name = action.name, place = place })
    end
  end
end

---@param model utility.tune.Model
---@param region utility.tune.Region
---@return utility.tune.Lineup
function lineup.of(model, region)
  local readers, time = running_time(model, region)
  local self = { targets = tables.copy(region.targets), open = {}, runners = {} }
  self.can_idle, self.may_hold_target = not region.current and (not time or time.lo == 0), false
  self.is_step = steps.needed(model.plan)
  situation.share_targets(model, self.targets)
  -- Leaving `current` out says that nothing has momentum and that no step is running, unless a
  -- running time says otherwise.
  local function gains(action)
    return lineup.has_momentum(model, action) or self.is_step[action]
  end
  local function may_run(action)
    if region.current then
      return region.current == action.name
        and (gains(action) or readers[action.name] ~= nil or asks_for_current_target(model))
    end
    return time ~= nil or (readers[action.name] ~= nil and not gains(action))
  end
  local open = {}
  for _, action in ipairs(model.plan.actions) do
    local listed = self.targets[action.name]
    for place = 1, not region.current and may_run(action) and (listed and #listed or 1) or 0 do
      table.insert(self.runners, { name = action.name, place = place })
    end
    if action.list and not region.current then
      self.may_hold_target = self.may_hold_target or time ~= nil or not gains(action)
    end
    if action.list and not listed then
      local list = open[action.list] or { actions = {}, targets = {}, steps = 0 }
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
    fill_open_list(self, model, region, list, may_run)
  end
  return self
end

return lineup
