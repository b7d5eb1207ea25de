-- Groups: terms, gates and options that several actions share. Each knows how much it holds once
-- expanded, so one that is nested until it would explode is refused without being walked.

local action = require "utility.declare.action"
local check = require "utility.declare.check"
local core = require "utility.core"
local input_kinds = require "utility.plan.input_kinds"
local limits = require "utility.plan.limits"
local operand = require "utility.declare.operand"
local options = require "utility.plan.options"
local tables = require "utility.tables"
local term = require "utility.declare.term"
local text = require "utility.text"
local value = require "utility.declare.value"

local group = {}

---@alias utility.declare.Part utility.declare.Action|utility.declare.Group

---@class utility.declare.Group: utility.declare.Action
---@field parts utility.declare.Part[]
---@field counts utility.declare.Counts

---@class utility.declare.Counts
---@field actions integer
---@field groups integer
---@field depth integer
---@field terms integer With a group's terms and gates once for each action in it.

local metatable = value.metatable("group")
local check_options = action.checker("group", options.group)

---@param place string
---@param what string
---@param given any
---@return utility.declare.Part
function group.check_part(place, what, given)
  local spec = value.spec(given, "action") or value.spec(given, "group")
  if not spec then
    check.refuse(place, what, "made by u.action or u.group", given)
  elseif not spec.terms then
    local format =
      "action %s is a tuned advert, which only world:advertise takes; use it as declared"
    check.fail(place, format, text.quote(spec.name))
  end
  return spec
end

---Counts what a brain or a group holds, and refuses too much.
---@param place string
---@param parts utility.declare.Part[]
---@param own? utility.declare.Group
---@return utility.declare.Counts
function group.measure(place, parts, own)
  local counts = { actions = 0, groups = 0, depth = 0, terms = 0 }
  for _, part in ipairs(parts) do
    local inner = part.counts or { actions = 1, groups = 0, depth = 0, terms = part.size }
    counts.actions, counts.groups = counts.actions + inner.actions, counts.groups + inner.groups
    counts.depth, counts.terms = math.max(counts.depth, inner.depth), counts.terms + inner.terms
  end
  if own then
    counts.groups, counts.depth = counts.groups + 1, counts.depth + 1
    counts.terms = counts.terms + counts.actions * (own.size + #own.when + #own.filter + 0.0)
  end
  local cure = "give one action many targets instead"
  check.at_most(place, "actions", counts.actions, limits.actions, cure)
  check.at_most(place, "groups", counts.groups, limits.groups, "merge some")
  check.at_most(place, "levels of groups", counts.depth, limits.group_depth, "merge some")
  cure = "a shared term counts each time it is used, so share less"
  check.at_most(place, "terms", counts.terms, limits.terms_per_brain, cure)
  return counts
end

---@param place string
---@param what string
---@param given any
---@return utility.declare.Term|utility.declare.Part
local function check_item(place, what, given)
  if value.spec(given, "action") or value.spec(given, "group") then
    return group.check_part(place, what, given)
  elseif not value.spec(given, "term") then
    local cure = value.spec(given, "input") and "; wrap it in u.consider" or ""
    check.refuse(place, what, "a term, an action or a group", given, cure)
  end
  return value.spec(given)
end

---@param name string
---@param definition utility.GroupDefinition
---@return utility.Group
function group.new(name, definition)
  local spec, place = check_options(name, definition)
  for _, option in ipairs { "momentum", "cooldown" } do
    local input = operand.input(spec[option])
    if input and input_kinds.by_name[input.kind].asks_action and not input.action then
      local format = "its %s is input %s, which is about the action that asks; give that an action"
      check.fail(place, format, option, text.quote(input.name))
    end
  end
  spec.terms, spec.parts = {}, {}
  for _, item in ipairs(check.list(place, "item", definition, check_item)) do
    table.insert(item.is == "term" and spec.terms or spec.parts, item)
  end
  if #spec.parts == 0 then
    check.fail(place, "has no actions; put at least one in its braces")
  end
  spec.size = term.measure(place, spec.terms, 0)
  spec.counts = group.measure(place, spec.parts, spec)
  return core.box(metatable, spec)
end

---Lists actions and groups in the order declared. Those in a group are copies, with its index.
---@param parts utility.declare.Part[]
---@return { actions: utility.declare.Action[], groups: utility.declare.Group[] }
function group.unfold(parts)
  local found = { actions = {}, groups = {} }
  local function add(part, parent)
    table.insert(found[part.is .. "s"], parent and tables.merged(part, { group = parent }) or part)
    local index = #found.groups
    for _, inner in ipairs(part.parts or {}) do
      add(inner, index)
    end
  end
  for _, part in ipairs(parts) do
    add(part)
  end
  return found
end

return group
