-- Names such as "attack.2.distance", which stand for one value of one target in a situation.

local check = require "utility.declare.check"
local group_targets = require "utility.tune.model.group_targets"
local mapped_facts = require "utility.tune.model.mapped_facts"
local models = require "utility.tune.model.models"
local tables = require "utility.tables"
local text = require "utility.text"

local target_names = {}

local MOST_TARGETS = 10000

---Splits "attack.2.distance" or "attack[2].distance"; the last part may be empty.
---@param model utility.tune.Model
---@param path string
---@return string? action Or a group.
---@return integer? place
---@return string? rest
function target_names.split(model, path)
  for at, digits, after in path:gmatch("()[.[]([1-9]%d*)%]?()") do
    local action, rest = path:sub(1, at - 1), path:sub(after)
    if models.named(model, action) and (rest == "" or rest:sub(1, 1) == ".") then
      return action, tonumber(digits), rest:sub(2)
    end
  end
  return nil
end

---The list of an action's targets, grown to that many.
---@param given utility.Situation
---@param action string
---@param count number
---@return table[]
function target_names.grown(given, action, count)
  check.at_most("situation", "targets", count, MOST_TARGETS, "give fewer")
  given.targets = given.targets or {}
  local list = given.targets[action] or {}
  for i = #list + 1, count do
    list[i] = {}
  end
  given.targets[action] = list
  return list
end

---@param item any
---@return any
local function copy_of(item)
  return type(item) == "table" and tables.copy(item) or item
end

---The situation with each value of such a name moved into its target, each list under an
---action, and each fact under its variable's name. Anything else that is malformed stays.
---@param model utility.tune.Model
---@param given any
---@param where string
---@return any
function target_names.nested(model, given, where)
  local nested = copy_of(given)
  for _, name in ipairs(type(given) == "table" and text.sorted_keys(given) or {}) do
    local action, place, rest = target_names.split(model, model.by_name[name] and "" or name)
    local targets = action and rest ~= "" and copy_of(nested.targets or {})
    if action and place and type(targets) == "table" and type(targets[action] or {}) == "table" then
      nested.targets, targets[action] = targets, copy_of(targets[action])
      local list = target_names.grown(nested, action, place)
      if type(list[place]) == "table" then
        list[place], nested[name] = tables.merged(list[place], { [rest] = given[name] }), nil
      end
    end
  end
  if type(nested) == "table" then
    group_targets.move_to_actions(model, nested, where)
    mapped_facts.take_booleans(model, nested)
  end
  return nested
end

---Where an action's target is among those that another action of its list was given: the one of
---that name, else the one at that place, unless a name says that it is another.
---@param own { name: string? }[]
---@param place integer
---@param others { name: string? }[]
---@return integer?
function target_names.place_among(own, place, others)
  local function find(targets, name)
    for at, target in ipairs(name and targets or {}) do
      if target.name == name then
        return at
      end
    end
    return nil
  end
  local target, other = own[place], others[place]
  if not target or (other and other.name == target.name) then
    return target and place
  end
  local is_another = not other or (target.name and other.name) or find(own, other.name)
  return find(others, target.name) or not is_another and place or nil
end

return target_names
