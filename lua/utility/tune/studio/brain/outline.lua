-- A brain as the page draws it: its inputs, and a card for each group and action, with its own
-- terms, numbers and curves.

local curve_kinds = require "utility.plan.curves"
local curves = require "utility.tune.model.curves"
local groups = require "utility.plan.groups"
local json = require "utility.files.json"
local models = require "utility.tune.model.models"
local options = require "utility.plan.options"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"
local walk = require "utility.plan.walk"

local outline = {}

local STEPS = 64
local MOST_MARKS = 512

---The core's own values of a curve, as the points of a polyline in thousandths.
---@param shape utility.plan.Curve
---@return string
local function polyline(shape)
  local evaluate, marks, points = curves.compile(shape), curves.landmarks(shape), {}
  for i, x in ipairs(curves.grid(0, 1, STEPS, #marks <= MOST_MARKS and marks or {})) do
    points[i] = ("%d,%d"):format(math.floor(1000 * x + 0.5), math.floor(1000 * evaluate(x) + 0.5))
  end
  return table.concat(points, " ")
end

---Each curve once: the groups', and then the actions' own.
---@param plan utility.Plan
---@return utility.plan.Curve[]
local function shapes_of(plan)
  local shapes = {}
  for _, list in ipairs { plan.groups or {}, plan.actions } do
    for _, holder in ipairs(list) do
      walk.terms((holder.own or holder).terms, function(term)
        shapes[#shapes + 1] = term.curve
      end)
    end
  end
  return shapes
end

---The curves that differ from the source's, by their place in `shapes_of`. Others share a table.
---@param source utility.tune.Model
---@param edited utility.tune.Model
---@return table<string, string>
function outline.changed_curves(source, edited)
  local lines, before = json.object {}, shapes_of(source.plan)
  for i, shape in ipairs(shapes_of(edited.plan)) do
    lines[tostring(i)] = shape ~= before[i] and polyline(shape) or nil
  end
  return lines
end

---A number with all that its field on the page needs to know.
---@param slot utility.declare.Slot|utility.tune.Param
---@param path string In the project.
---@param number number? Nil if it is not set.
---@return table
local function describe_number(slot, path, number)
  local option, rule = slot.option, slot.rule
  return {
    path = path,
    key = (slot.action or slot.group) and slot.key or slot.plan_path or slot.path,
    value = number,
    min = rule.min,
    max = rule.max,
    step = option.studio_step or rule.whole and 1 or nil,
    meaning = option.meaning,
    is_slider = option.studio == "slider",
    is_folded = option.studio == "folded" and (number == nil or number == option.default),
  }
end

---@param model utility.tune.Model
---@param whole utility.declare.Project
---@param member utility.declare.Member
---@return table<any, table[]> numbers By the term, action or group that has them, or by the plan.
local function numbers_by_owner(model, whole, member)
  local plan, owned, listed = model.plan, {}, {}
  local function holder_of(slot)
    return plan.actions[slot.action] or slot.group and plan.groups[slot.group] or plan
  end
  local function add(owner, number)
    owned[owner], listed[number.path] = owned[owner] or {}, true
    table.insert(owned[owner], number)
  end
  for _, param in ipairs(models.params(model, whole, member)) do
    add(param.term or holder_of(param), describe_number(param, param.path, param.value))
  end
  for _, slot in ipairs(project.layout(member).slots) do
    local path, holder = project.path(whole, member, slot.path), holder_of(slot)
    local is_unset = slot.option.studio == "folded" and (holder.own or holder)[slot.key] == nil
    if is_unset and not listed[path] then
      add(holder, describe_number(slot, path))
    end
  end
  return owned
end

---@param shape utility.plan.Curve
---@return utility.plan.Handle[]
local function handles_of(shape)
  local handles = tables.copy(curve_kinds.by_name[shape.kind].handles)
  for place = 1, shape.points and not shape.sampled and #shape.points or 0 do
    handles[place] = { kind = "point", place = place }
  end
  return handles
end

---@param model utility.tune.Model
---@param operand utility.plan.Operand
---@return number|string constant Or the name of the input that gives it.
local function operand_of(model, operand)
  return type(operand) == "table" and model.by_input[operand.input].name or operand --[[@as number]]
end

---The numbers of an action, a group or the brain that an input gives, so that none can be edited.
---@param model utility.tune.Model
---@param rows utility.plan.Option[]
---@param holder table
---@return { key: string, input: string }[]
local function varying_of(model, rows, holder)
  local found = {}
  local function add(key, operand)
    if type(operand) == "table" then
      found[#found + 1] = { key = key, input = operand_of(model, operand) }
    end
  end
  for _, option in ipairs(rows) do
    add(option.name, option.varies_with and holder[option.name])
  end
  for _, effect in ipairs(holder.effects or {}) do
    add("effects." .. effect.goal, effect.amount)
  end
  for _, goal in ipairs(holder.goals or {}) do
    add(("goals.%s.rate"):format(goal.name), goal.rate)
  end
  return found
end

---Call what it returns in the order of `shapes_of`.
---@param model utility.tune.Model
---@param numbers table<any, table[]>
---@return fun(term: utility.plan.Term): table
local function term_describer(model, numbers)
  local count = 0
  return function(term)
    local node = { name = term.name, aggregator = term.aggregator, terms = {} }
    node.numbers = numbers[term] or {}
    local shape, range = term.curve, walk.range(model.plan, term)
    if shape then
      count = count + 1
      node.curve = {
        id = tostring(count),
        kind = shape.sampled and "sampled" or shape.kind,
        invert = shape.invert,
        line = polyline(shape),
        handles = handles_of(shape),
        input = range and model.by_input[term.input].name,
        lo = range and operand_of(model, range.lo) or 0,
        hi = range and operand_of(model, range.hi) or 1,
      }
    end
    return node
  end
end

---Whether all that counts is on or off: it is 0 or 1, or only ever a gate with no range of its own.
---@param variable utility.tune.Variable
---@return boolean
function outline.is_switch(variable)
  local roles, range = text.sorted_keys(variable.roles), variable.ranges[1]
  local is_plain = range ~= nil and range.lo == 0 and range.hi == 1 and not variable.values
  local is_binary = variable.kind == "gate" or variable.kind == "current_target"
  if variable.measured then
    return variable.is_boolean and not variable.odd_default or false
  end
  local is_fact = variable.is_boolean and variable.roles.fact
  return is_binary or is_fact or is_plain and #roles == 1 and roles[1] == "gate"
end

---The input that a fact reads, or the facts that read an input.
---@param model utility.tune.Model
---@param variable utility.tune.Variable
---@return string[]
local function tied_to(model, variable)
  local names = {}
  for _, fact in ipairs(model.mapped_facts) do
    local input = model.by_input[fact.reads]
    names[#names + 1] = fact == variable and input.name or input == variable and fact.name or nil
  end
  return names
end

---@param model utility.tune.Model
---@param variable utility.tune.Variable
---@return table
local function describe_input(model, variable)
  local choices = {}
  for _, key in ipairs(text.sorted_keys(variable.values or {})) do
    choices[#choices + 1] = { label = key, raw = variable.values[key] }
  end
  local owned = {}
  for i, action in ipairs(variable.by_action and variable.actions or {}) do
    owned[i] = variable.by_action[action].name
  end
  return {
    name = variable.name,
    kind = variable.kind,
    is_switch = outline.is_switch(variable),
    is_whole = variable.is_whole,
    per_target = variable.per_target,
    actions = variable.actions,
    owned = variable.by_action and owned or nil,
    tied = tied_to(model, variable),
    choices = choices,
  }
end

---The options that an action takes from its groups.
---@param action utility.plan.Action
---@return string[]
local function inherited_by(action)
  local names = {}
  for _, option in ipairs(action.own and options.group or {}) do
    local key = option.kind == "targets" and "list" or option.name
    local is_taken = option.of_group == "inherited" and action[key] and not action.own[key]
    names[#names + 1] = is_taken and option.name or nil
  end
  return names
end

---What the cards of actions and of groups have in common.
---@param model utility.tune.Model
---@param numbers table<any, table[]>
---@return fun(holder: table): table
local function card_describer(model, numbers)
  local describe_term = term_describer(model, numbers)
  return function(holder)
    local own, around = holder.own or holder, groups.around(model.plan, holder)
    local card = { name = holder.name, groups = tables.names(around), gates = {}, terms_before = 0 }
    for _, group in ipairs(around) do
      card.terms_before = card.terms_before + #group.terms
    end
    walk.gates(holder, function(input, option)
      local variable = model.by_input[input]
      table.insert(card.gates, (variable.kind == "gate" and "" or option .. " ") .. variable.name)
    end)
    for _, option in ipairs { "needs", "gives" } do
      for _, condition in ipairs(holder[option] or {}) do
        local format = condition.value and "%s %s" or "%s not %s"
        table.insert(card.gates, format:format(option, condition.fact))
      end
    end
    card.numbers, card.varying = numbers[holder] or {}, varying_of(model, options.action, own)
    card.terms = walk.map_terms(own.terms, describe_term)
    return card
  end
end

---All that can be opened. An advert has its card in each brain that takes adverts.
---@param whole utility.declare.Project
---@return table
local function members_of(whole)
  local brains = {}
  for i, member in ipairs(whole.is_lone and {} or whole.brains) do
    brains[i] = { name = member.name, takes_adverts = project.plan(member).adverts }
  end
  return { brains = brains, adverts = tables.names(whole.adverts) }
end

---@param model utility.tune.Model Of the member, with the adverts that it takes.
---@param whole utility.declare.Project
---@param member utility.declare.Member
---@return table
function outline.of(model, whole, member)
  local numbers = numbers_by_owner(model, whole, member)
  local plan, describe = model.plan, card_describer(model, numbers)
  local result = { name = member.name, inputs = {}, groups = {}, actions = {} }
  result.numbers, result.varying = numbers[plan] or {}, varying_of(model, options.brain, plan)
  result.members = members_of(whole)
  for _, variable in ipairs(model.list) do
    local only_sets_timers = not (variable.actions[1] or next(variable.roles))
    result.inputs[#result.inputs + 1] = not only_sets_timers and describe_input(model, variable)
      or nil
  end
  for i, group in ipairs(plan.groups or {}) do
    result.groups[i] = describe(group)
  end
  for i, action in ipairs(plan.actions) do
    result.actions[i] = tables.merged(describe(action), {
      aggregator = action.aggregate or plan.aggregate,
      targeted = action.list ~= nil,
      list = action.list,
      include_self = action.include_self,
      fallback = action.fallback,
      means = action.means,
      advert = action.called,
      inherited = inherited_by(action),
    })
  end
  return result
end

return outline
