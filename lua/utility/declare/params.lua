-- The numbers of a plan, by path. A layout says where each one lives. It depends only on the
-- plan's shape, so it is built once and serves every plan derived by `params.apply`, which copies
-- just the tables on the way to a changed number.

local check = require "utility.declare.check"
local curve = require "utility.declare.curve"
local limits = require "utility.plan.limits"
local selector = require "utility.declare.selector"
local tables = require "utility.tables"
local term = require "utility.declare.term"
local text = require "utility.text"

local params = {}

---A table in a plan, by the way to it. `action`, `goal` and `term` say what it belongs to.
---@class utility.declare.Node
---@field parent? utility.declare.Node
---@field key? string|integer
---@field action? integer
---@field goal? integer
---@field term? utility.declare.Node
---@field verify? fun(changed: table) Checks what no single number shows.

---@class utility.declare.Slot
---@field path string
---@field name string The path's last part.
---@field node utility.declare.Node
---@field key string|integer
---@field rule utility.plan.Rule
---@field order integer

---@class utility.declare.Layout
---@field slots utility.declare.Slot[]
---@field paths string[] Of the slots, in their order.
---@field by_path table<string, utility.declare.Slot>
---@field unique_path fun(path: string): string
---@field unique_prefix fun(prefix: string): string

---One number of a brain, as the tuning tools see it.
---@class utility.declare.Param
---@field path string
---@field value number
---@field owner "action"|"goal"|"brain"
---@field action? integer Index in `plan.actions`.
---@field goal? integer Index in `plan.goals`.
---@field term? utility.plan.Term
---@field key string "weight", "m", "y2", "effects.hunger", "temperature" and so on.
---@field holder table The table of the plan in which it is `holder[index]`.
---@field index string|integer
---@field min number
---@field max number
---@field whole? boolean
---@field least_magnitude? number

local PLACE = "brain:with"

-- An `optional` number can be set even where the definition leaves it out.
local ACTION_NUMBERS = {
  { key = "weight", rule = limits.unsigned, scored = true },
  { key = "rank", rule = limits.signed, scored = true },
  { key = "cutoff", rule = limits.unsigned, scored = true, optional = true },
  { key = "momentum", rule = limits.unsigned, scored = true, optional = true },
  { key = "commit", rule = limits.unsigned, optional = true },
  { key = "cooldown", rule = limits.unsigned, optional = true },
  { key = "retry_after", rule = limits.unsigned, optional = true },
  { key = "within", rule = limits.unsigned },
  { key = "nearest", rule = limits.count },
  { key = "capacity", rule = limits.count },
  { key = "duration", rule = limits.unsigned },
}

---@param parent utility.declare.Node
---@param key string|integer
---@return utility.declare.Node
local function child(parent, key)
  return {
    parent = parent,
    key = key,
    action = parent.action,
    goal = parent.goal,
    term = parent.term,
  }
end

---@param layout utility.declare.Layout
---@param prefix string? Nil for the brain's own numbers.
---@param node utility.declare.Node
---@param key string|integer
---@param rule utility.plan.Rule
---@param name? string Default: the key.
local function add(layout, prefix, node, key, rule, name)
  name = name or tostring(key)
  local path = layout.unique_path(prefix and prefix .. "." .. name or name)
  local slot = { path = path, name = name, node = node, key = key, rule = rule }
  slot.order = #layout.slots + 1
  layout.slots[slot.order], layout.paths[slot.order], layout.by_path[path] = slot, path, slot
end

---@param layout utility.declare.Layout
---@param prefix string
---@param node utility.declare.Node
---@param shape utility.plan.Curve
local function add_curve(layout, prefix, node, shape)
  if shape.kind == "constant" then
    add(layout, prefix, node, "b", limits.signed, "y")
  elseif shape.kind ~= "points" then
    for _, key in ipairs(curve.keys) do
      if shape[key] then
        add(layout, prefix, node, key, curve.rule(shape.kind, key))
      end
    end
  elseif not shape.sampled then
    local points = child(node, "points")
    function points.verify(changed)
      curve.check_order(PLACE .. ": " .. text.quote(prefix), changed)
    end
    for i = 1, #shape.points do
      local point = child(points, i)
      add(layout, prefix, point, 1, limits.signed, "x" .. i)
      add(layout, prefix, point, 2, limits.signed, "y" .. i)
    end
  end
end

---@param layout utility.declare.Layout
---@param prefix string
---@param holder utility.declare.Node
---@param terms utility.plan.Term[]
---@param aggregator? string
local function add_terms(layout, prefix, holder, terms, aggregator)
  local list = child(holder, "terms")
  if aggregator and term.weighs[aggregator] then
    function list.verify(changed)
      term.check_total_weight(PLACE .. ": " .. text.quote(prefix), aggregator, changed)
    end
  end
  for i, planned in ipairs(terms) do
    local node, path = child(list, i), layout.unique_prefix(prefix .. "." .. planned.name)
    node.term = node
    if term.weighs[aggregator] then
      add(layout, path, node, "weight", limits.unsigned)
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
  for _, number in ipairs(ACTION_NUMBERS) do
    local settable = number.optional or type(action[number.key]) == "number"
    if settable and not (number.scored and action.fallback) then
      add(layout, action.name, node, number.key, number.rule)
    end
  end
  local effects = child(node, "effects")
  for i, effect in ipairs(action.effects or {}) do
    if type(effect.amount) == "number" then
      add(
        layout,
        action.name,
        child(effects, i),
        "amount",
        limits.signed,
        "effects." .. effect.goal
      )
    end
  end
  add_terms(layout, action.name, node, action.terms, action.aggregate or aggregate)
end

---@param layout utility.declare.Layout
---@param node utility.declare.Node
---@param goal utility.plan.Goal
local function add_goal(layout, node, goal)
  local prefix = layout.unique_prefix("goals." .. goal.name)
  if type(goal.rate) == "number" then
    add(layout, prefix, node, "rate", limits.signed)
  end
  add(layout, prefix, node, "weight", limits.unsigned)
  if not goal.discontent then
    add(layout, prefix, node, "power", limits.positive)
  end
end

---@param layout utility.declare.Layout
---@param root utility.declare.Node
---@param plan utility.Plan
local function add_brain(layout, root, plan)
  add(layout, nil, root, "cutoff", limits.unsigned)
  add(layout, nil, root, "momentum", limits.unsigned)
  if type(plan.speed) == "number" then
    add(layout, nil, root, "speed", limits.positive)
  end
  local node, rules = child(root, "select"), selector.rules[plan.select.kind] or {}
  for _, key in ipairs(text.sorted_keys(rules)) do
    add(layout, "select", node, key, rules[key])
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
  for i, action in ipairs(plan.actions) do
    local node = child(actions, i)
    node.action = i
    add_action(layout, node, action, plan.aggregate)
  end
  for i, goal in ipairs(plan.goals) do
    local node = child(goals, i)
    node.goal = i
    add_goal(layout, node, goal)
  end
  add_brain(layout, root, plan)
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

---The numbers that the plan has: each action's in the order declared, the goals', the brain's.
---@param plan utility.Plan
---@param layout? utility.declare.Layout
---@return utility.declare.Param[]
function params.list(plan, layout)
  local list, found = {}, {}
  for _, slot in ipairs((layout or params.layout(plan)).slots) do
    local node, rule = slot.node, slot.rule
    local holder = find(plan, node, found)
    if check.obeys(holder[slot.key], rule) then
      list[#list + 1] = {
        path = slot.path,
        value = holder[slot.key],
        owner = node.action and "action" or node.goal and "goal" or "brain",
        action = node.action,
        goal = node.goal,
        term = node.term and find(plan, node.term, found),
        key = slot.name,
        holder = holder,
        index = slot.key,
        min = rule.min,
        max = rule.max,
        whole = rule.whole,
        least_magnitude = rule.least_magnitude,
      }
    end
  end
  return list
end

---@param place string
---@param layout utility.declare.Layout
---@param path string
function params.refuse_path(place, layout, path)
  check.fail(place, "unknown parameter %s%s", text.quote(path), text.path_hint(path, layout.paths))
end

---@param a utility.declare.Slot
---@param b utility.declare.Slot
---@return boolean
local function declared_before(a, b)
  return a.order < b.order
end

---The slots to change, in a fixed order so that the same mistake is reported in every run.
---@param layout utility.declare.Layout
---@param changes table
---@return utility.declare.Slot[]
local function slots_of(layout, changes)
  local slots, unknown = {}, nil
  for path in pairs(changes) do
    if layout.by_path[path] then
      slots[#slots + 1] = layout.by_path[path]
    elseif unknown == nil or text.before(check.show(path), check.show(unknown)) then
      unknown = path
    end
  end
  if type(unknown) == "string" then
    params.refuse_path(PLACE, layout, unknown)
  elseif unknown ~= nil then
    check.refuse(PLACE, "each key", 'a path such as "flee.weight"', unknown)
  end
  table.sort(slots, declared_before)
  return slots
end

---Returns a plan with those numbers changed, which shares the rest with the original.
---@param plan utility.Plan
---@param layout utility.declare.Layout
---@param changes table<string, number>
---@return utility.Plan
function params.apply(plan, layout, changes)
  if type(changes) ~= "table" then
    check.refuse(PLACE, "the argument", "a table from path to number", changes)
  end
  local copies, to_verify, result = {}, {}, plan
  local function own(node)
    if not copies[node] then
      local parent = node.parent and own(node.parent)
      local copy = tables.copy(parent and parent[node.key] or plan)
      if parent then
        parent[node.key] = copy
      else
        result = copy
      end
      copies[node], to_verify[#to_verify + 1] = copy, node.verify and node
    end
    return copies[node]
  end
  for _, slot in ipairs(slots_of(layout, changes)) do
    local number = changes[slot.path]
    if not check.obeys(number, slot.rule) then
      check.refuse(PLACE, text.quote(slot.path), slot.rule.wanted, number)
    end
    own(slot.node)[slot.key] = number
  end
  for _, node in ipairs(to_verify) do
    node.verify(copies[node])
  end
  return result
end

return params
