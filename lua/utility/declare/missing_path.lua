-- Why a plan has no number at a path that is not simply misspelt.

local groups = require "utility.plan.groups"
local options = require "utility.plan.options"
local tables = require "utility.tables"
local text = require "utility.text"

---@type table<string, utility.plan.Option>
local ROWS = tables.by_name(options.action)
local VARIES = "it comes from %s, so it has no number to set"
local UNDECLARED = "the group declares no %s; give it one, or set that of its actions"
local MOVED = "its group has it, as %s, which tunes all of the group"
local NO_STEP = "%s gives nothing, so it is no step, and has no cost"
local NESTED = "a path starts at its own action or group, as %s does"

---@param plan utility.Plan
---@param holder table
---@param key string
---@return string?
local function varying(plan, holder, key)
  local given = ROWS[key] and ROWS[key].varies_with and holder[key]
  return type(given) == "table" and VARIES:format(text.quote(plan.inputs[given.input].name)) or nil
end

---@param plan utility.Plan
---@param owner utility.plan.Action Or a group.
---@param rest string What follows its name and the dot.
---@param find fun(path: string): string?
---@return string?
local function reason_in(plan, owner, rest, find)
  if rest == "cost" and not owner.gives then
    return NO_STEP:format(text.quote(owner.name))
  elseif ROWS[rest] then
    return varying(plan, owner.own or owner, rest)
  end
  local around = groups.around(plan, owner) --[[@as utility.plan.Group[] ]]
  for i = #around, 1, -1 do
    local path = find(around[i].name .. "." .. rest)
    if path then
      return MOVED:format(text.quote(path))
    end
  end
  local inner = plan.groups and rest:find(".", 1, true) and find(rest) or nil
  return inner and NESTED:format(text.quote(inner))
end

---@param plan utility.Plan
---@param typed string
---@param find fun(path: string): string? The path as it should be shown, if the plan has it.
---@param fold? fun(text: string): string What to compare of a name.
---@return string? reason
return function(plan, typed, find, fold)
  fold = fold or tostring
  local whole = fold(typed)
  local reason = varying(plan, plan, whole)
  for _, list in ipairs { plan.actions, plan.groups } do
    for _, owner in ipairs(list) do
      local start = fold(owner.name) .. "."
      local rest = whole:sub(1, #start) == start and whole:sub(#start + 1)
      local row = list == plan.groups and ROWS[rest]
      reason = reason
        or rest and reason_in(plan, owner, rest, find)
        or row and row.rule and row.of_group and UNDECLARED:format(rest)
        or nil
    end
  end
  return reason
end
