-- A point of a decision's circuit as a situation, in the designer's words. A value goes into the
-- situation itself where it can, and into a target or an action only where that differs.

local Unknowns = require "utility.tune.proof.unknowns"

---@class utility.tune.WrittenList
---@field action string
---@field targets utility.tune.RegionTarget[] Those that are there.
---@field written table[]
---@field is_needed boolean

---What tells the actions that have the same targets.
---@param decision utility.tune.Decision
---@param action utility.plan.Action
---@return any
local function list_key(decision, action)
  local targets = decision.lineup.targets[action.name]
  return targets and action.include_self and (targets[1] or {}).may_be_agent and targets[1]
    or targets
end

---@param domain utility.tune.Domain
---@return any
local function least_of(domain)
  return Unknowns.written(domain.lo, (domain.labels or {})[domain.lo])
end

---Each list of targets once, under the scenario's action, the one that runs on it, or its first.
---@param decision utility.tune.Decision
---@param point number[]
---@param current string?
---@param place integer?
---@return utility.tune.WrittenList[]
local function lists_at(decision, point, current, place)
  local lists, by_key, stated, running = {}, {}, decision.region.targets, nil
  for _, action in ipairs(decision.plan.actions) do
    local name, targets = action.name, decision.lineup.targets[action.name]
    local list = by_key[list_key(decision, action)]
    if targets and not list then
      local is_mixed = (targets[1] or {}).may_be_agent or false
      list = { action = name, targets = {}, written = {}, is_needed = is_mixed }
      lists[#lists + 1], by_key[list_key(decision, action)] = list, list
      for _, target in ipairs(targets) do
        local is_agent = target.may_be_agent and point[decision.unknowns:is_agent(target).slot] == 1
        if decision:is_there(target, point) and (action.include_self or not is_agent) then
          table.insert(list.targets, target)
          table.insert(list.written, { name = is_agent and "itself" or target.name })
        end
      end
    end
    if list and stated[name] then
      list.action, list.is_needed = name, true
    end
    running = name == current and list or running
  end
  if running and (place or not stated[running.action]) then
    running.action = current
  end
  return lists
end

---@param given utility.Situation
---@param lists utility.tune.WrittenList[]
---@param variable utility.tune.Variable
---@param value_in fun(variable: utility.tune.Variable, target: utility.tune.RegionTarget?): any
local function add_to_targets(given, lists, variable, value_in)
  local name = variable.name
  for _, list in ipairs(lists) do
    for place, target in ipairs(list.targets) do
      local item, own = value_in(variable, target), target.domains[name]
      if item == nil and own then
        item = least_of(own)
      elseif given[name] == nil and not own and variable.kind ~= "current_target" then
        given[name] = item
      end
      if own or (item ~= nil and item ~= given[name]) then
        list.written[place][name], list.is_needed = item, true
      end
    end
  end
end

---@param given utility.Situation
---@param lists utility.tune.WrittenList[]
---@param current string?
---@param current_target utility.tune.RegionTarget? If that must be said.
local function add_lists(given, lists, current, current_target)
  given.current = current
  for _, list in ipairs(lists) do
    for place, target in ipairs(list.action == current and list.targets or {}) do
      if target == current_target then
        given.current, list.written[place].current, list.is_needed = nil, true, true
      end
    end
    if list.is_needed or #list.written ~= 1 then
      given.targets = given.targets or {}
      given.targets[list.action] = list.written
    end
  end
end

---@param decision utility.tune.Decision
---@param point number[]
---@return utility.Situation
return function(decision, point)
  local region, given = decision.region, {}
  local current, place = decision.current:at(point)
  local lists = lists_at(decision, point, current, place)
  local function value_in(variable, target)
    if variable.kind == "current_target" and target then
      return decision.current:target_at(point, variable, target)
    end
    local reading = decision.unknowns:found(variable, target)
    if not reading or (reading.is_assumed and variable.kind == "gate") then
      return nil
    end
    return variable.kind == "running" and not current and 0 or reading.at(point)
  end
  for _, variable in ipairs(decision.model.every) do
    local name, item = variable.name, value_in(variable)
    local shared = variable.parent and variable.parent.name or name
    if given[shared] == nil then
      given[shared] = item
    elseif item ~= nil and item ~= given[shared] then
      given[name] = item
    end
    add_to_targets(given, variable.per_target and lists or {}, variable, value_in)
  end
  for _, variable in ipairs(decision.model.list) do
    local domain = region.stated[variable.name]
    if domain and given[variable.name] == nil then
      given[variable.name] = variable.kind == "running" and not current and 0 or least_of(domain)
    end
  end
  add_lists(given, lists, current, place and decision.lineup.targets[current][place])
  return given
end
