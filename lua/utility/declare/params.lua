-- The numbers of a plan, by path. A layout says where each one lives. It depends only on the
-- plan's shape, so it is built once and serves every plan derived by `params.apply`, which copies
-- just the tables on the way to a changed number.

local aggregators = require "utility.plan.aggregators"
local check = require "utility.declare.check"
local curve = require "utility.declare.curve"
local curves = require "utility.plan.curves"
local groups = require "utility.plan.groups"
local missing_path = require "utility.declare.missing_path"
local objects = require "utility.objects"
local options = require "utility.plan.options"
local selectors = require "utility.plan.selectors"
local tables = require "utility.tables"
local term = require "utility.declare.term"
local text = require "utility.text"

local params = {}

---A table in a plan, by the way to it. `action`, `group` and `term` say what it belongs to.
---@class utility.declare.Node
---@field parent? utility.declare.Node
---@field key? string|integer
---@field action? integer
---@field group? integer
---@field term? utility.declare.Node
---@field verify? fun(changed: table) Checks what no single number shows.

---Where one number lives, or could.
---@class utility.declare.Slot
---@field path string
---@field key string The path's last part: "weight", "m", "y2", "effects.hunger" and so on.
---@field node utility.declare.Node
---@field index string|integer Its key in that table.
---@field action? integer Index in `plan.actions`.
---@field group? integer Or in `plan.groups`.
---@field option utility.plan.Option
---@field rule utility.plan.Rule The option's.
---@field order integer

---@class utility.declare.Layout
---@field slots utility.declare.Slot[]
---@field paths string[] Of the slots, in their order.
---@field by_path table<string, utility.declare.Slot>
---@field unique_path fun(path: string): string
---@field unique_prefix fun(prefix: string): string

---A slot with the number that one plan has there.
---@class utility.declare.Param: utility.declare.Slot
---@field value number
---@field holder table The plan's table at its node.
---@field term? utility.plan.Term

local PLACE = "brain:with"

---@param parent utility.declare.Node
---@param key string|integer
---@return utility.declare.Node
local function child(parent, key)
  local node = { parent = parent, key = key, action = parent.action, term = parent.term }
  node.group = parent.group
  return node
end

---@param layout utility.declare.Layout
---@param prefix string? Nil for the brain's own numbers.
---@param node utility.declare.Node
---@param option utility.plan.Option
---@param index? string|integer Default: the option's name.
---@param key? string The same.
local function add(layout, prefix, node, option, index, key)
  index, key = index or option.name, key or option.name
  local path = layout.unique_path(prefix and prefix .. "." .. key or key)
  local slot = { path = path, key = key, node = node, index = index, action = node.action }
  slot.group = node.group
  slot.option, slot.rule, slot.order = option, option.rule, #layout.slots + 1
  layout.slots[slot.order], layout.paths[slot.order], layout.by_path[path] = slot, path, slot
end

---Adds those options that are numbers in `holder`, or could be set to one, and have a use there.
---@param layout utility.declare.Layout
---@param prefix string?
---@param node utility.declare.Node
---@param rows utility.plan.Option[]
---@param holder table
local function add_options(layout, prefix, node, rows, holder)
  for _, option in ipairs(rows) do
    local is_number = (option.settable or option.rule and holder[option.name])
      and type((holder.own or holder)[option.name]) ~= "table"
    local is_unused = (holder.fallback and option.affects == "score")
      or (option.only_with and not holder[option.only_with])
      or (holder.discontent and option.name == "power")
    if is_number and not is_unused then
      add(layout, prefix, node, option)
    end
  end
end

---@param layout utility.declare.Layout
---@param prefix string
---@param node utility.declare.Node
---@param shape utility.plan.Curve
local function add_curve(layout, prefix, node, shape)
  for _, parameter in ipairs(curves.by_name[shape.kind].parameters) do
    add(layout, prefix, node, parameter, curves.key_of(parameter))
  end
  if shape.points and not shape.sampled then
    local points = child(node, "points")
    function points.verify(changed)
      curve.check_order(PLACE .. ": " .. text.quote(prefix), changed)
    end
    for i = 1, #shape.points do
      local point = child(points, i)
      add(layout, prefix, point, curves.x, 1, "x" .. i)
      add(layout, prefix, point, curves.y, 2, "y" .. i)
    end
  end
end

---@param layout utility.declare.Layout
---@param prefix string
---@param holder utility.declare.Node
---@param terms utility.plan.Term[]
---@param aggregator? string
---@param is_part? boolean They are folded with others, whose total weight is left to the core to check.
local function add_terms(layout, prefix, holder, terms, aggregator, is_part)
  local list = child(holder, "terms")
  local weighs = aggregator and aggregators.by_name[aggregator].weighs
  if aggregator and weighs and not is_part then
    function list.verify(changed)
      term.check_total_weight(PLACE .. ": " .. text.quote(prefix), aggregator, changed)
    end
  end
  for i, planned in ipairs(terms) do
    local node, path = child(list, i), layout.unique_prefix(prefix .. "." .. planned.name)
    node.term = node
    if weighs then
      add(layout, path, node, options.term_weight)
    end
    if planned.curve then
      add_curve(layout, path, child(node, "curve"), planned.curve)
    end
    if planned.terms then
      add_terms(layout, path, node, planned.terms, planned.aggregator)
    end
  end
end

---@param layout utility.declare.Layout
---@param node utility.declare.Node
---@param action utility.plan.Action
---@param aggregate string The brain's.
local function add_action(layout, node, action, aggregate)
  add_options(layout, action.name, node, options.action, action)
  local effects = child(node, "effects")
  for i, effect in ipairs(action.effects or {}) do
    if type(effect.amount) == "number" then
      local name = "effects." .. effect.goal
      add(layout, action.name, child(effects, i), options.effect, "amount", name)
    end
  end
  local terms = (action.own or action).terms
  add_terms(layout, action.name, node, terms, action.aggregate or aggregate, action.own ~= nil)
end

---A group's terms have weights if any of its actions has an aggregator that weighs.
---@param layout utility.declare.Layout
---@param list utility.declare.Node
---@param plan utility.Plan
local function add_groups(layout, list, plan)
  local weighing = {}
  for _, action in ipairs(plan.actions) do
    local aggregate = action.aggregate or plan.aggregate
    for _, group in
      ipairs(aggregators.by_name[aggregate].weighs and groups.around(plan, action) or {})
    do
      weighing[group] = aggregate
    end
  end
  for i, group in ipairs(plan.groups or {}) do
    local node = child(list, i)
    node.group = i
    add_options(layout, group.name, node, options.group, group)
    add_terms(layout, group.name, node, group.terms, weighing[group], true)
  end
end

---Where names with dots would give two things one path, the later gets "#2", as a sibling does.
---@param plan utility.Plan
---@return utility.declare.Layout
function params.layout(plan)
  local layout = { slots = {}, paths = {}, by_path = {} }
  layout.unique_path = text.namer()
  layout.unique_prefix = text.namer()
  local root = {}
  local actions, goals = child(root, "actions"), child(root, "goals")
  for _, action in ipairs(plan.actions) do
    layout.unique_prefix(action.name)
  end
  for _, group in ipairs(plan.groups or {}) do
    layout.unique_prefix(group.name)
  end
  for i, action in ipairs(plan.actions) do
    local node = child(actions, i)
    node.action = i
    add_action(layout, action.own and child(node, "own") or node, action, plan.aggregate)
  end
  add_groups(layout, child(root, "groups"), plan)
  for i, goal in ipairs(plan.goals) do
    local prefix = layout.unique_prefix("goals." .. goal.name)
    add_options(layout, prefix, child(goals, i), options.goal, goal)
  end
  if not plan.offered then
    add_options(layout, nil, root, options.brain, plan)
    local selector = selectors.by_name[plan.select.kind]
    add_options(layout, "select", child(root, "select"), selector.options, plan.select)
  end
  return layout
end

---@param plan utility.Plan
---@param node utility.declare.Node
---@param found table<utility.declare.Node, table>
---@return table
local function find(plan, node, found)
  found[node] = found[node] or node.parent and find(plan, node.parent, found)[node.key] or plan
  return found[node]
end

---The table of a plan that a node of its layout stands for.
---@param plan utility.Plan
---@param node utility.declare.Node
---@return table
function params.holder(plan, node)
  return find(plan, node, {})
end

---The numbers that the plan has: each action's and group's in order, the goals', the brain's.
---@param plan utility.Plan
---@param layout? utility.declare.Layout
---@return utility.declare.Param[]
function params.list(plan, layout)
  local list, found = {}, {}
  for _, slot in ipairs((layout or params.layout(plan)).slots) do
    local holder = find(plan, slot.node, found)
    if check.obeys(holder[slot.index], slot.rule) then
      local param = tables.copy(slot) --[[@as utility.declare.Param]]
      param.value, param.holder = holder[slot.index], holder
      param.term = slot.node.term and find(plan, slot.node.term, found)
      list[#list + 1] = param
    end
  end
  return list
end

---@param list utility.declare.Param[]
---@return table<string, number> numbers By path.
function params.numbers(list)
  local numbers = {}
  for _, param in ipairs(list) do
    numbers[param.path] = param.value
  end
  return numbers
end

---@param place string
---@param known string[]
---@param path string
---@param reason? string In place of a guess at what was meant.
function params.refuse_path(place, known, path, reason)
  local cure = reason and "; " .. reason or text.path_hint(path, known)
  check.fail(place, "unknown parameter %s%s", text.quote(path), cure)
end

---The slots to change, in a fixed order so that the same mistake is reported in every run.
---@param plan utility.Plan
---@param layout utility.declare.Layout
---@param changes table
---@return utility.declare.Slot[]
local function slots_of(plan, layout, changes)
  local slots, unknown = {}, nil
  for path in pairs(changes) do
    if layout.by_path[path] then
      slots[#slots + 1] = layout.by_path[path]
    elseif objects.is_nil(unknown) or text.before(check.show(path), check.show(unknown)) then
      unknown = path
    end
  end
  if type(unknown) == "string" then
    local reason = missing_path(plan, unknown, function(path)
      return layout.by_path[path] and path
    end)
    params.refuse_path(PLACE, layout.paths, unknown, reason)
  elseif not objects.is_nil(unknown) then
    check.refuse(PLACE, "each key", 'a path such as "flee.weight"', unknown)
  end
  return tables.sort_by(slots, function(slot)
    return slot.order
  end)
end

---Returns a new plan with those numbers changed, which shares the rest with the original.
---@param plan utility.Plan
---@param layout utility.declare.Layout
---@param changes table<string, number>
---@return utility.Plan
function params.apply(plan, layout, changes)
  if type(changes) ~= "table" then
    check.refuse(PLACE, "the argument", "a table from path to number", changes)
  end
  local copies, to_verify, result = {}, {}, tables.copy(plan)
  local function own(node)
    if not copies[node] then
      local parent = node.parent and own(node.parent)
      local copy = parent and tables.copy(parent[node.key]) or result
      if parent then
        parent[node.key] = copy
      end
      copies[node], to_verify[#to_verify + 1] = copy, node.verify and node
    end
    return copies[node]
  end
  for _, slot in ipairs(slots_of(plan, layout, changes)) do
    local number = changes[slot.path]
    if not check.obeys(number, slot.rule) then
      check.refuse(PLACE, text.quote(slot.path), slot.rule.wanted, number)
    end
    own(slot.node)[slot.index] = number
  end
  for _, node in ipairs(to_verify) do
    node.verify(copies[node])
  end
  if plan.groups then
    groups.refresh(plan, result)
  end
  return result
end

return params
