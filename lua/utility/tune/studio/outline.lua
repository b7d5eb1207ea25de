-- A brain as the page draws it: its inputs, and each action's tree with its numbers and curves.

local curve_kinds = require "utility.plan.curves"
local curves = require "utility.tune.model.curves"
local json = require "utility.files.json"
local models = require "utility.tune.model.models"
local project = require "utility.declare.project"
local siblings = require "utility.tune.model.siblings"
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

---The curves that differ from the source's, by their place in `curves.list`. Others share a table.
---@param source utility.tune.Model
---@param edited utility.tune.Model
---@return table<string, string>
function outline.changed_curves(source, edited)
  local lines, before = json.object {}, curves.list(source)
  for i, curve in ipairs(curves.list(edited)) do
    lines[tostring(i)] = curve.shape ~= before[i].shape and polyline(curve.shape) or nil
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
    key = slot.action and slot.key or slot.plan_path or slot.path,
    value = number,
    min = rule.min,
    max = rule.max,
    step = option.studio_step or rule.whole and 1 or nil,
    meaning = option.meaning,
    is_slider = option.studio == "slider",
    is_folded = option.studio == "folded" and number == option.default,
  }
end

---@param model utility.tune.Model
---@param whole utility.declare.Project
---@param member utility.declare.Member
---@return table<any, table[]> numbers By term, by the index of an action, or under "brain".
local function numbers_by_owner(model, whole, member)
  local owned, listed = {}, {}
  local function add(owner, number)
    owned[owner], listed[number.path] = owned[owner] or {}, true
    table.insert(owned[owner], number)
  end
  for _, param in ipairs(models.params(model, whole, member)) do
    add(param.term or param.action or "brain", describe_number(param, param.path, param.value))
  end
  for _, slot in ipairs(project.layout(member).slots) do
    local path = project.path(whole, member, slot.path)
    if slot.option.studio == "folded" and not listed[path] then
      add(slot.action, describe_number(slot, path))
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

---Whether all that counts is on or off: it is only ever a gate, and has no range of its own.
---@param variable utility.tune.Variable
---@return boolean
local function is_switch(variable)
  local roles, range = text.sorted_keys(variable.roles), variable.ranges[1]
  local is_plain = range ~= nil and range.lo == 0 and range.hi == 1 and not variable.values
  return variable.kind == "gate" or is_plain and #roles == 1 and roles[1] == "gate"
end

---@param variable utility.tune.Variable
---@return table
local function describe_input(variable)
  local choices = {}
  for _, key in ipairs(text.sorted_keys(variable.values or {})) do
    local raw = variable.values[key]
    choices[#choices + 1] = { label = key, raw = raw, given = siblings.spell(variable, raw) }
  end
  local owned = {}
  for i, action in ipairs(variable.by_action and variable.actions or {}) do
    owned[i] = variable.by_action[action].name
  end
  return {
    name = variable.name,
    kind = variable.kind,
    is_switch = is_switch(variable),
    per_target = variable.per_target,
    actions = variable.actions,
    owned = variable.by_action and owned or nil,
    choices = choices,
  }
end

---@param model utility.tune.Model Of the member, with the adverts that it takes.
---@param whole utility.declare.Project
---@param member utility.declare.Member
---@return table
function outline.of(model, whole, member)
  local numbers = numbers_by_owner(model, whole, member)
  local plan, describe = model.plan, term_describer(model, numbers)
  local result = { name = member.name, inputs = {}, actions = {}, numbers = numbers.brain }
  for i, variable in ipairs(model.list) do
    result.inputs[i] = describe_input(variable)
  end
  for i, action in ipairs(plan.actions) do
    local gates = {}
    walk.gates(action, function(input, option)
      local variable = model.by_input[input]
      gates[#gates + 1] = (variable.kind == "gate" and "" or option .. " ") .. variable.name
    end)
    result.actions[i] = {
      name = action.name,
      aggregator = action.aggregate or plan.aggregate,
      targeted = action.list ~= nil,
      fallback = action.fallback,
      gates = gates,
      numbers = numbers[i] or {},
      terms = walk.map_terms(action.terms, describe),
    }
  end
  return result
end

return outline
