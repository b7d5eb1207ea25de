-- Names such as "attack.2.distance", which stand for one value of one target in a situation.

local check = require "utility.declare.check"
local tables = require "utility.tables"
local text = require "utility.text"

local target_names = {}

local MOST_TARGETS = 10000

---Splits "attack.2.distance" or "attack[2].distance"; the last part may be empty.
---@param model utility.tune.Model
---@param path string
---@return string? action
---@return integer? place
---@return string? rest
function target_names.split(model, path)
  for at, digits, after in path:gmatch("()[.[]([1-9]%d*)%]?()") do
    local action, rest = path:sub(1, at - 1), path:sub(after)
    if model.action_index[action] and (rest == "" or rest:sub(1, 1) == ".") then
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

---The situation with each value of such a name moved into its target. Anything malformed stays.
---@param model utility.tune.Model
---@param given any
---@return any
function target_names.nested(model, given)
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
  return nested
end

return target_names
