-- The members that the definition on a line of a trace may have, with the check of each. It has the
-- shape of a plan, with numbers and paths where a plan has the game's tables and functions.
-- See docs/reference/recording.md.

local aggregators = require "utility.plan.aggregators"
local check = require "utility.declare.check"
local curves = require "utility.plan.curves"
local input_kinds = require "utility.plan.input_kinds"
local json = require "utility.files.json"
local limits = require "utility.plan.limits"
local option = require "utility.declare.option"
local options = require "utility.plan.options"
local selectors = require "utility.plan.selectors"
local tables = require "utility.tables"
local text = require "utility.text"

local list_of = check.list_of

---@param members table<string, utility.declare.Option>
---@param needed string The members that must be there.
---@return utility.declare.Check
local function object_of(members, needed)
  local check_members = check.options(members)
  return function(place, what, given)
    if type(given) ~= "table" then
      check.refuse(place, what, "an object", given)
    end
    local object = check_members(place .. ": " .. what, given)
    for name in needed:gmatch("%S+") do
      if object[name] == nil then
        check.fail(place, "%s has no %s", what, name)
      end
    end
    return object
  end
end

---@param check_item utility.declare.Check
---@return utility.declare.Check
local function named_list_of(check_item)
  return function(place, what, given)
    local items, seen = check.plain_list(place, what, given, check_item), {}
    for _, item in ipairs(items) do
      if seen[item.name] then
        check.fail(place, "two %s are named %s", what, text.quote(item.name))
      end
      seen[item.name] = true
    end
    return items
  end
end

---@param names string[]
---@return utility.declare.Check
local function one_of(names)
  return function(place, what, given)
    return check.choice(place, what, given, names)
  end
end

---@param rule utility.plan.Rule
---@return utility.declare.Check
local function number_of(rule)
  return function(place, what, given)
    local number = check.number(place, what, given, rule)
    return rule.whole and math.floor(number) or number
  end
end

---The check of an object whose `kind` says which members it has.
---@param by_kind table<string, utility.declare.Check>
---@return utility.declare.Check
local function variant_of(by_kind)
  local check_kind = one_of(text.sorted_keys(by_kind))
  return function(place, what, given)
    local kind = check_kind(place, what .. "'s kind", type(given) == "table" and given.kind or nil)
    return by_kind[kind](place, what, given)
  end
end

local check_source = number_of(limits.count)
local check_point = list_of(number_of(limits.signed))

local CURVES = {}
for kind, row in pairs(curves.by_name) do
  local members, needed =
    { kind = check.name, invert = check.flag }, kind == "points" and kind or ""
  for _, parameter in ipairs(row.parameters) do
    local key = curves.key_of(parameter)
    members[key], needed = option.number(parameter), needed .. " " .. key
  end
  if kind == "points" then
    members.smooth, members.sampled = check.flag, check.flag
    members.points = list_of(function(place, what, given)
      local point = check_point(place, what, given)
      return #point == 2 and point or check.refuse(place, what, "[x, y]", given)
    end)
  end
  CURVES[kind] = object_of(members, needed)
end

local SELECTORS = {}
for kind, row in pairs(selectors.by_name) do
  local members = tables.merged(option.checks(row.options), { kind = check.name })
  SELECTORS[kind] = object_of(members, row.name == "softmax" and "temperature" or "")
end

---@type utility.declare.Check
local function check_path(place, what, given)
  if ("." .. check.name(place, what, given) .. "."):find("..", 1, true) then
    check.refuse(place, what, "a path of keys", given)
  end
  return given
end

---@type utility.declare.Check
local function check_value(place, what, given)
  if type(given) ~= "table" or given[1] == nil then
    check.refuse(place, what, "[key, number]", given)
  end
  local is_plain = type(given[1]) ~= "table" and type(given[1]) ~= "userdata"
  local value = { given[1], check.number(place, what, given[2], limits.raw) }
  return is_plain and value or { json.null, value[2] }
end

-- The kinds of input and of list that stand for something of the game's.
local FROM_GAME = { callback = 1, gate = 1, discontent = 1, ["function"] = 1, table = 1, field = 1 }

---An input, a list or a coordinate.
---@param members table<string, utility.declare.Option>
---@param needed string
---@return utility.declare.Check
local function readers_of(members, needed)
  local common = { name = check.name, field = check_path, source = check_source }
  local check_object = object_of(tables.merged(members, common), "name " .. needed)
  return named_list_of(function(place, what, given)
    local reader = check_object(place, what, given)
    local kind = reader.kind or "field"
    if FROM_GAME[kind] and not (reader.source or kind == "field" and reader.field) then
      check.fail(place, "%s has no source", what)
    elseif
      not reader.space ~= not (kind == "around" or (input_kinds.by_name[kind] or {}).is_spatial)
    then
      check.fail(
        place,
        "%s has %s",
        what,
        reader.space and "a space, unlike its kind" or "no space"
      )
    end
    return reader
  end)
end

local check_space = object_of({
  grid = check.name,
  walls = check.name,
  cost = check.name,
  from = check.name,
  to = check.name,
  facing = list_of(check.name),
  list = check.name,
  radius = limits.unsigned,
  inner = limits.unsigned,
  step = number_of(limits.count),
}, "from")

local check_space_sources = object_of({
  grids = named_list_of(object_of({ name = check.name, source = check_source }, "name")),
  fields = readers_of({}, ""),
}, "grids fields")

---Checks a place in one of a definition's lists.
---@param items any
---@param noun string
---@param is_discontent? boolean Only a goal refers to an input of that kind.
---@return utility.declare.Check
local function place_in(items, noun, is_discontent)
  return function(place, what, given)
    local item = type(items) == "table" and type(given) == "number" and items[given]
    if type(item) ~= "table" or (item.kind == "discontent") ~= (is_discontent or false) then
      check.refuse(place, what, "the place of " .. noun, given)
    end
    return math.floor(given)
  end
end

---@param rule utility.plan.Rule
---@param check_input utility.declare.Check
---@return utility.declare.Check
local function operand_of(rule, check_input)
  local check_number, check_reference = number_of(rule), object_of({ input = check_input }, "input")
  return function(place, what, given)
    return (type(given) == "table" and check_reference or check_number)(place, what, given)
  end
end

---The checks of those options that are data, and of others that `own` gives by name.
---@param rows utility.plan.Option[]
---@param check_input utility.declare.Check
---@param own table<string, utility.declare.Check>
---@return table<string, utility.declare.Check>
local function option_checks(rows, check_input, own)
  local checks = {}
  for _, row in ipairs(rows) do
    if row.rule then
      local rule = row.endless and tables.merged(row.rule, { max = math.huge }) or row.rule
      ---@cast rule -nil
      checks[row.name] = row.varies_with and operand_of(rule, check_input) or number_of(rule)
    elseif row.kind == "choice" or row.kind == "flag" or row.kind == "name" then
      checks[row.name] = option.checks({ row })[row.name]
    end
  end
  return tables.merged(checks, own)
end

---@param check_input utility.declare.Check
---@return utility.declare.Check
local function terms_of(check_input)
  local check_end = operand_of(limits.raw, check_input)
  local check_terms ---@type utility.declare.Check
  local check_term = object_of({
    name = check.name,
    weight = options.term_weight.rule,
    curve = variant_of(CURVES),
    input = check_input,
    lo = check_end,
    hi = check_end,
    aggregator = one_of(tables.names(aggregators.list)),
    terms = function(...)
      return check_terms(...)
    end,
  }, "name weight")
  check_terms = list_of(function(place, what, given)
    local term = check_term(place, what, given)
    local is_leaf = term.input and term.curve and not (term.terms or term.aggregator)
    local is_group = term.terms and not (term.input or term.lo)
    if not (is_leaf or is_group and not term.curve ~= not term.aggregator) then
      check.fail(place, "%s is no curve over an input or a term, and no aggregator", what)
    elseif not term.lo ~= not term.hi then
      check.fail(place, "%s has only one end of a range", what)
    end
    return term
  end)
  return check_terms
end

local check_condition_list =
  list_of(object_of({ fact = check.name, value = check.boolean }, "fact value"))

---@type utility.declare.Check
local function check_conditions(place, what, given)
  local conditions = check_condition_list(place, what, given)
  table.sort(conditions, function(a, b) -- A C game has them as it declared them.
    return text.before(a.fact, b.fact)
  end)
  return conditions[1] and conditions or check.fail(place, "%s is empty", what)
end

---@param given table The definition, for the lists that its places refer to.
---@param check_input utility.declare.Check
---@return utility.declare.Check actions
---@return utility.declare.Check groups
local function actions_and_groups_of(given, check_input)
  local amount = options.effect.rule --[[@as any]]
  local effect = { goal = check.name, amount = operand_of(amount, check_input) }
  local common = {
    name = check.name,
    terms = terms_of(check_input),
    when = list_of(check_input),
    filter = list_of(check_input),
    list = place_in(given.lists, "a list"),
    group = place_in(given.groups, "a group"),
    include_self = check.boolean, -- In a group, false keeps it from being inherited.
  }
  local group = option_checks(options.group, check_input, common)
  local action = option_checks(options.action, check_input, common)
  action.needs, action.gives = check_conditions, check_conditions
  action.effects = list_of(object_of(effect, "goal amount"))
  local needed = "name terms weight when filter"
  return named_list_of(object_of(action, needed)), named_list_of(object_of(group, needed))
end

---@param given table The definition.
---@return utility.declare.Check
return function(given)
  local check_input = place_in(given.inputs, "an input")
  local check_end = operand_of(limits.raw, check_input)
  local check_actions, check_groups = actions_and_groups_of(given, check_input)
  local goal = option_checks(options.goal, check_input, {
    name = check.name,
    input = check_input,
    discontent = place_in(given.inputs, "a discontent", true),
  })
  local members = option_checks(options.brain, check_input, {
    inputs = readers_of({
      kind = one_of(tables.names(input_kinds.list)),
      of = one_of(input_kinds.domains),
      lo = check_end,
      hi = check_end,
      cost = limits.raw,
      values = list_of(check_value),
      default = limits.raw,
      action = check.name,
      implied = check.flag,
      space = check_space,
    }, "kind of lo hi cost"),
    lists = readers_of({
      kind = one_of { "table", "context", "function", "field", "around" },
      space = check_space,
    }, "kind"),
    space = check_space_sources,
    position = readers_of({}, ""),
    goals = named_list_of(object_of(goal, "name input rate weight power")),
    facts = named_list_of(
      object_of({ name = check.name, input = check_input, is_mapped = check.flag }, "name input")
    ),
    actions = check_actions,
    groups = check_groups,
    select = variant_of(SELECTORS),
    travel = check_input,
    offered = check.flag,
  })
  local needed = "inputs lists goals actions position select aggregate cutoff momentum strategy"
  return object_of(members, needed)
end
