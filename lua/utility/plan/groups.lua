-- The groups of a plan. An action in one is resolved: it holds its groups' terms and gates before its
-- own, and the options that it inherits, while its `own` is the action as declared. Weights, momentum
-- and cooldowns are not merged. src/define/groups.c does the same for a definition in C.

local options = require "utility.plan.options"
local tables = require "utility.tables"

local groups = {}

local NONE = {}
local JOINED = { "terms", "when", "filter" }

-- A plan has `list` where a declaration has `targets`.
local INHERITED = { "list" }
for _, option in ipairs(options.group) do
  INHERITED[#INHERITED + 1] = option.of_group == "inherited" and option.name or nil
end

---The groups that an action or a group is in, outermost first.
---@generic T
---@param plan { groups: T[]? }
---@param member { group: integer? }
---@return T[]
function groups.around(plan, member)
  if not member.group then
    return NONE
  end
  local around = {}
  while member.group do
    member = plan.groups[member.group]
    table.insert(around, 1, member)
  end
  return around
end

---What gives an action an option that it may inherit: itself as declared, its nearest group that has
---the option, or else the plan.
---@param plan utility.Plan
---@param action utility.plan.Action
---@param key string
---@return table
function groups.holder_of(plan, action, key)
  local holder, own = plan, action.own or action ---@type table, table
  for _, group in ipairs(groups.around(plan, action)) do
    holder = group[key] and group or holder
  end
  return own[key] and own or holder
end

---The places of the actions that are in a group, at any depth.
---@param plan utility.Plan
---@param index integer
---@return integer[]
function groups.actions_in(plan, index)
  local found = {}
  for place, action in ipairs(plan.actions) do
    local group = action.group
    while group and group > index do
      group = plan.groups[group].group
    end
    found[#found + 1] = group == index and place or nil
  end
  return found
end

---An action as it counts. This serves declarations too.
---@param plan { groups: table[]? }
---@param own table As declared.
---@return table
function groups.resolve(plan, own)
  if not own.group then
    return own
  end
  local action, holders = tables.copy(own), groups.around(plan, own)
  action.own, holders[#holders + 1] = own, own
  for _, key in ipairs(JOINED) do
    action[key] = {}
    for _, holder in ipairs(holders) do
      tables.append(action[key], holder[key])
    end
  end
  for _, key in ipairs(INHERITED) do
    for _, holder in ipairs(holders) do
      if type(holder[key]) ~= "nil" then
        action[key] = holder[key] or nil
      end
    end
  end
  return action
end

---Whether an action and all its groups are the same tables in two plans, and whether their terms are.
---@param old utility.Plan
---@param new utility.Plan
---@param place integer
---@return boolean is_same
---@return boolean has_same_terms
local function compare(old, new, place)
  local was, is = old.actions[place].own, new.actions[place].own
  local is_same, has_same_terms = true, true
  while was and is do
    is_same, has_same_terms = is_same and was == is, has_same_terms and was.terms == is.terms
    was, is = old.groups[is.group], new.groups[is.group]
  end
  return is_same, has_same_terms
end

---Resolves again the actions of a copy whose declared numbers have changed. The rest stay shared.
---@param old utility.Plan
---@param new utility.Plan
function groups.refresh(old, new)
  local actions = tables.copy(new.actions)
  for place, action in ipairs(new.actions) do
    local is_same, has_same_terms = compare(old, new, place)
    if not is_same then
      actions[place] = groups.resolve(new, action.own)
      actions[place].terms = has_same_terms and action.terms or actions[place].terms
    end
  end
  new.actions = actions
end

---A plan with the same scores, whose actions are as if declared in full. So they can be rewritten.
---@param plan utility.Plan
---@return utility.Plan
function groups.dissolve(plan)
  if not plan.groups then
    return plan
  end
  local flat = tables.merged(plan, { groups = {}, actions = {} })
  for index, group in ipairs(plan.groups) do
    local kept = { name = group.name, group = group.group, terms = {}, when = {}, filter = {} }
    kept.weight, kept.momentum, kept.cooldown = group.weight, group.momentum, group.cooldown
    flat.groups[index] = kept
  end
  for place, action in ipairs(plan.actions) do
    flat.actions[place] = tables.copy(action)
    flat.actions[place].own = nil
  end
  return flat
end

return groups
