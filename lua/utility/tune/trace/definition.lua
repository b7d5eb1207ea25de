-- Reads the whole definition on a line of a trace, and refuses one that no declaration could have given.

local check = require "utility.declare.check"
local groups = require "utility.plan.groups"
local json = require "utility.files.json"
local limits = require "utility.plan.limits"
local options = require "utility.plan.options"
local params = require "utility.declare.params"
local schema_of = require "utility.tune.trace.definition_schema"
local tables = require "utility.tables"
local text = require "utility.text"

local definition = {}

---An advert's line has had what its score depends on since before it had a definition.
---@param line utility.trace.Advert
---@return utility.Plan
function definition.scoring(line)
  local plan = options.values(options.brain, {})
  plan.name, plan.offered, plan.inputs, plan.goals = line.action.name, true, line.sources, {}
  plan.actions = { tables.merged(line.action, { when = {}, filter = {} }) }
  for _, row in ipairs(options.affecting("planning")) do
    plan.actions[1][row.name] = nil -- They are checked only in the whole definition.
  end
  return plan
end

---Refuses groups that no declaration could have given.
---@param place string
---@param whole utility.Plan
local function check_groups(place, whole)
  local depths, sizes, is_filled, total = {}, {}, {}, 0
  local named = tables.by_name(whole.actions)
  for index, group in ipairs(whole.groups) do
    local name = text.quote(group.name)
    if (group.group or 0) >= index then
      check.fail(place, "the group %s must come after the one that it is in", name)
    elseif named[group.name] then
      check.fail(place, "a group and an action are named %s", name)
    end
    depths[index], is_filled[group.group or 0] = (depths[group.group] or 0) + 1, true
    sizes[index] = (sizes[group.group] or 0) + #group.terms + #group.when + #group.filter
    if depths[index] > limits.group_depth then
      check.fail(place, "the group %s is more than %d groups deep", name, limits.group_depth)
    end
  end
  for _, action in ipairs(whole.actions) do
    is_filled[action.group or 0], total = true, total + (sizes[action.group] or 0)
  end
  for index, group in ipairs(whole.groups) do
    if not is_filled[index] then
      check.fail(place, "the group %s has no actions", text.quote(group.name))
    end
  end
  if total > limits.terms_per_brain then
    check.fail(place, "its groups share more than %d terms", limits.terms_per_brain)
  end
end

---@param place string
---@param whole utility.Plan
local function check_needs(place, whole)
  local facts = tables.by_name(whole.facts or {})
  for _, action in ipairs(whole.actions) do
    for _, need in ipairs(action.needs or {}) do
      if not facts[need.fact] then
        check.fail(place, "the need %s is not among its facts", text.quote(need.fact))
      end
    end
  end
end

---Gives each action what it has from its groups.
---@param place string
---@param whole utility.Plan
---@return utility.Plan whole
local function resolve(place, whole)
  for i, action in ipairs(whole.actions) do
    whole.actions[i] = groups.resolve(whole, action.own or action)
    if not whole.actions[i].rank then
      check.fail(place, "the action %s has no rank", text.quote(action.name))
    end
  end
  return whole
end

---@param place string
---@param line utility.trace.Brain|utility.trace.Advert
---@return utility.Plan
local function checked(place, line)
  local given = line.definition
  local whole = schema_of(type(given) == "table" and given or {})(place, "definition", given)
  local action, is_advert = whole.actions[1], line.type == "advert"
  if is_advert and not (whole.offered and #whole.actions == 1 and action.name == whole.name) then
    check.fail(place, "the definition is not of one advertised action")
  elseif whole.offered and not is_advert then
    check.fail(place, "the definition is of an advert")
  elseif #whole.position < 2 or #whole.position > 3 then
    check.fail(place, "the definition's position must have 2 or 3 coordinates")
  elseif whole.groups and is_advert then
    check.fail(place, "the definition has groups, which only a brain can have")
  elseif whole.groups then
    check_groups(place, whole)
  end
  check_needs(place, whole)
  return resolve(place, whole)
end

---Gives the source's numbers back to a definition that a tuning file had changed.
---@param place string
---@param whole utility.Plan
---@param untuned any
---@return utility.Plan whole
local function take_tuning_off(place, whole, untuned)
  if type(untuned) ~= "table" then
    check.refuse(place, "untuned", "an object", untuned)
  end
  local layout = params.layout(whole)
  for _, path in ipairs(text.sorted_keys(untuned)) do
    local slot, number = layout.by_path[path], untuned[path]
    if not slot then
      params.refuse_path(place .. ": untuned", layout.paths, path)
    end
    local is_null = type(number) == "table" or type(number) == "userdata"
    local holder = params.holder(whole, slot.node)
    local is_inherited = holder.group and slot.option.of_group == "inherited"
    if is_null and (is_inherited or slot.option.settable and not slot.option.default) then
      number = nil
    elseif not (slot.option.endless and number == math.huge) then
      check.number(place .. ": untuned", text.quote(path), number, slot.rule)
    end
    holder[slot.index] = number
  end
  return resolve(place, whole)
end

---Runs a function that checks a line, and says where and what to do if it fails.
---@generic T
---@param reader utility.tune.Reader
---@param line utility.trace.Brain|utility.trace.Advert
---@param build fun(place: string): T
---@return T
function definition.check_line(reader, line, build)
  local place = ("%s: line %d"):format(text.printable(reader.path), reader.line_of[line])
  local result, message = check.try(build, line.type)
  if message then
    check.fail(
      place,
      "the %s; it is damaged, or of a later release, so record again or upgrade",
      message
    )
  end
  return result
end

local as_run = setmetatable({}, { __mode = "k" })

---A line's definition, as it ran. Nil if the line has none. Callers share it, and must not change it.
---@param reader utility.tune.Reader
---@param line utility.trace.Brain|utility.trace.Advert
---@return utility.Plan?
function definition.as_run(reader, line)
  if line.definition ~= nil and not as_run[line] then
    as_run[line] = definition.check_line(reader, line, function(place)
      return checked(place, line)
    end)
  end
  return as_run[line]
end

---The same, as it was before any tuning file.
---@param reader utility.tune.Reader
---@param line utility.trace.Brain|utility.trace.Advert
---@return utility.Plan?
function definition.source(reader, line)
  if line.definition == nil or line.untuned == nil then
    return definition.as_run(reader, line)
  end
  return definition.check_line(reader, line, function(place)
    return take_tuning_off(place, checked(place, line), line.untuned)
  end)
end

---Text that is the same for definitions that differ only in which tables and functions they use, as
---long as the same inputs share one.
---@param whole utility.Plan
---@return string
function definition.fingerprint(whole)
  local numbers, count = {}, 0
  return (
    json.encode(whole):gsub('"source":(%d+)', function(source)
      count = count + 1
      numbers[source] = numbers[source] or count
      return numbers[source]
    end)
  )
end

return definition
