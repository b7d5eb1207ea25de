-- Targets that a situation gives to a group. They are the one list that its actions share, so they
-- move to one of those, together with all else that is given for that list.

local check = require "utility.declare.check"
local groups = require "utility.plan.groups"
local models = require "utility.tune.model.models"
local tables = require "utility.tables"
local text = require "utility.text"

local group_targets = {}

---@param model utility.tune.Model
---@param name string Of an action or a group.
---@return integer?
local function list_of(model, name)
  local holder = models.named(model, name)
  while holder and not holder.list and model.group_index[holder.name] do
    holder = model.plan.groups[holder.group]
  end
  return holder and holder.list
end

---The names of a group's actions that have its list; at least one.
---@param model utility.tune.Model
---@param name string
---@param place string
---@return string[]
function group_targets.actions(model, name, place)
  local list, names = list_of(model, name), {}
  for _, index in ipairs(groups.actions_in(model.plan, model.group_index[name])) do
    local action = model.plan.actions[index]
    names[#names + 1] = list and action.list == list and action.name or nil
  end
  if not names[1] then
    local format = "%s is a group that gives its actions no targets; name an action that has some"
    check.fail(place, format, text.quote(name))
  end
  return names
end

---@param place string
---@param group string
---@param what string
local function refuse_difference(place, group, what)
  local format = "the group %s has one list of targets, but %s; give it once, or name only actions"
  check.fail(place, format, text.quote(group), what)
end

---@param model utility.tune.Model
---@param given utility.Situation Its `targets` are changed.
---@param group string
---@param place string
local function move_to_action(model, given, group, place)
  local list, joined, running, is_first = list_of(model, group), {}, nil, true
  local owner = group_targets.actions(model, group, place)[1]
  local current = model.action_index[given.current] and given.current
  current = current and list_of(model, current) == list and current or nil
  local function join(name, target, index)
    if type(target) ~= "table" then
      local what = ("target %d of %s"):format(index, text.quote(name))
      check.refuse(place, what, "a table of values by name", target)
    end
    for _, key in ipairs(text.sorted_keys(target)) do
      if joined[index] and joined[index][key] ~= nil then
        refuse_difference(place, group, ("target %d has %s twice"):format(index, text.quote(key)))
      end
    end
    joined[index] = tables.merged(joined[index] or {}, target)
    if target.current == true and not (model.by_name.current or {}).per_target then
      running = model.action_index[name] and name or current
      if not running then
        local format = "%s is a group; say which action runs on its target, as in current=%s.%d"
        check.fail(place, format, text.quote(name), owner, index)
      end
    end
  end
  for _, name in ipairs(text.sorted_keys(given.targets)) do
    if list_of(model, name) == list then
      local targets =
        check.plain_list(place, "targets." .. name, given.targets[name], check.anything)
      if not is_first and (#joined == 0) ~= (#targets == 0) then
        refuse_difference(place, group, "it is given both as empty and with targets")
      end
      is_first, given.targets[name] = false, nil
      for index, target in ipairs(targets) do
        join(name, target, index)
      end
    end
  end
  given.targets[running or owner] = joined
end

---Leaves only actions in a situation's `targets`.
---@param model utility.tune.Model
---@param given utility.Situation It gets a changed copy of them.
---@param place string
function group_targets.move_to_actions(model, given, place)
  for _, group in ipairs(type(given.targets) == "table" and model.plan.groups or {}) do
    if given.targets[group.name] ~= nil then
      given.targets = tables.copy(given.targets)
      move_to_action(model, given, group.name, place)
    end
  end
end

return group_targets
