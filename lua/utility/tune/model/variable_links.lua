-- Where a plan's inputs and a game's values do not go one to one: a `since` is several values, and
-- several inputs may be one (siblings.lua).

local fields = require "utility.plan.fields"
local input_kinds = require "utility.plan.input_kinds"
local measures = require "utility.tune.model.measures"
local tables = require "utility.tables"

local variable_links = {}

---Gives each action that asks a `since` about itself a variable of its own.
---@param set utility.tune.Variables
---@param parent utility.tune.Variable
local function split_by_action(set, parent)
  local by_action = {}
  for _, action in ipairs(parent.actions) do
    local name = action .. "." .. parent.name
    if not parent.actions[2] then
      set.by_name[name] = set.by_name[name] or parent
      return
    end
    while set.by_name[name] do
      name = name .. "#2"
    end
    local own = { name = name, index = #set.every + 1, parent = parent, actions = { action } }
    own = tables.merged(parent, own)
    own.siblings, own.aliases = { own }, {}
    set.every[own.index], set.by_name[name], by_action[action] = own, own, own
  end
  parent.by_action = by_action
end

---What the game keeps a variable's value in; nothing for a callback, which may give anything.
---@param plan utility.Plan
---@param actions table<any, utility.plan.Action>
---@param variable utility.tune.Variable
---@return string? kind
---@return any identity
local function source_of(plan, actions, variable)
  local entry = not variable.by_action and plan.inputs[variable.inputs[1]] or {}
  local row, asker = input_kinds.by_name[entry.kind] or {}, actions[variable.actions[1]]
  local read = entry.field or variable.field
  if read then
    return variable.of, fields.identity(read)
  elseif entry.space then
    return "space", measures.key(plan, entry)
  elseif row.is_time or row.name == "current_target" then
    return row.name, not row.asks_action or entry.action or asker.called or asker.name
  end
  return nil
end

---@param set utility.tune.Variables
---@param plan utility.Plan
local function join_siblings(set, plan)
  ---@type table<any, utility.plan.Action>
  local named = tables.merged(tables.by_name(plan.groups or {}), tables.by_name(plan.actions))
  local by_source, sorted = {}, tables.copy(set.every)
  tables.sort_by(sorted, function(variable)
    return variable.own_default and 1 or variable.roles.term and 2 or 3
  end)
  for _, variable in ipairs(sorted) do
    local kind, identity = source_of(plan, named, variable)
    if kind then
      by_source[kind] = by_source[kind] or {}
      variable.siblings = by_source[kind][identity] or {}
      by_source[kind][identity] = variable.siblings
      table.insert(variable.siblings, variable)
      local cooldown = kind == "since" and named[identity] and named[identity].cooldown
      variable.cooldown = type(cooldown) == "number" and cooldown or nil
    end
  end
end

---Sets `every`, and each variable's `siblings`.
---@param set utility.tune.Variables
---@param plan utility.Plan
function variable_links.add(set, plan)
  set.every = tables.copy(set.list)
  for _, variable in ipairs(set.list) do
    local entry = plan.inputs[variable.inputs[1]]
    if entry and input_kinds.by_name[entry.kind].asks_action and not entry.action then
      split_by_action(set, variable)
    end
  end
  join_siblings(set, plan)
end

return variable_links
