-- A function gate is named after the action or the group that declares it, so grouping a brain renames
-- it. This pairs the function gates of a regrouped brain with those of the recorded one.

local groups = require "utility.plan.groups"
local json = require "utility.files.json"
local tables = require "utility.tables"

local OPTIONS = { "when", "filter" }

---Names are as a trace spells them.
---@class utility.tune.MovedGates
---@field recorded_as table<string, string> Whose values each gate takes.
---@field of_action table<string, table<string, string>> Which of that action's gates each stands for.

---@param plan utility.Plan
---@param action utility.plan.Action
---@return string
local function path_of(plan, action)
  return json.readable(table.concat(tables.names(groups.around(plan, action)), "\0"))
end

---@param plan utility.Plan
---@param gates integer[]
---@return string[]
local function functions_among(plan, gates)
  local names = {}
  for _, index in ipairs(gates) do
    local entry = plan.inputs[index]
    names[#names + 1] = entry.kind == "gate" and json.readable(entry.name) or nil
  end
  return names
end

---The function gates of each action that has as many in both brains.
---@param plan utility.Plan
---@param old utility.Plan
---@return { action: string, new: string[], old: string[] }[] lists
---@return boolean is_regrouped
local function comparable(plan, old)
  local lists, namesakes, is_regrouped = {}, tables.by_name(old.actions), false
  for _, action in ipairs(plan.actions) do
    local before = namesakes[json.readable(action.name)] --[[@as table]]
    for _, option in ipairs(before and OPTIONS or {}) do
      local new, was = functions_among(plan, action[option]), functions_among(old, before[option])
      lists[#lists + 1] = #new == #was and { action = before.name, new = new, old = was } or nil
      is_regrouped = is_regrouped or path_of(plan, action) ~= path_of(old, before)
    end
  end
  return lists, is_regrouped
end

---@param lists { new: string[], old: string[] }[]
---@param side "new"|"old"
---@return table<string, string> users By gate, text that is equal for gates of the same lists.
local function users_of(lists, side)
  local users = {}
  for i, list in ipairs(lists) do
    for _, name in ipairs(list[side]) do
      users[name] = (users[name] or "") .. i .. " "
    end
  end
  return users
end

---The recorded gate of the same actions, for each of a list's; nil unless all have one.
---@param list { new: string[], old: string[] }
---@param new_users table<string, string>
---@param old_users table<string, string>
---@return string[]?
local function pair_by_users(list, new_users, old_users)
  local paired, is_taken = {}, {}
  for i, name in ipairs(list.new) do
    for place, was in ipairs(list.old) do
      if new_users[name] == old_users[was] and not (paired[i] or is_taken[place]) then
        paired[i], is_taken[place] = was, true
      end
    end
    if not paired[i] then
      return nil
    end
  end
  return paired
end

---Where the actions that have them do not tell gates apart, their order does.
---@param plan utility.Plan
---@param old utility.Plan
---@return utility.tune.MovedGates
return function(plan, old)
  local moved, lists, is_regrouped = { recorded_as = {}, of_action = {} }, comparable(plan, old)
  local new_users, old_users = users_of(lists, "new"), users_of(lists, "old")
  for _, list in ipairs(is_regrouped and lists or {}) do
    local own = moved.of_action[list.action] or {}
    moved.of_action[list.action] = own
    for i, was in ipairs(pair_by_users(list, new_users, old_users) or list.old) do
      local name = list.new[i]
      own[name], moved.recorded_as[name] = was, moved.recorded_as[name] or was
    end
  end
  return moved
end
