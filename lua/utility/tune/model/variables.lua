-- The variables of a plan: every raw value that a situation can set, with what it may be, who reads
-- it, and its siblings.

local check = require "utility.declare.check"
local fact_variables = require "utility.tune.model.fact_variables"
local fields = require "utility.plan.fields"
local groups = require "utility.plan.groups"
local input_kinds = require "utility.plan.input_kinds"
local measures = require "utility.tune.model.measures"
local set_defaults = require "utility.tune.model.variable_defaults"
local tables = require "utility.tables"
local text = require "utility.text"
local variable_links = require "utility.tune.model.variable_links"
local walk = require "utility.plan.walk"

local variables = {}

---@class utility.tune.Variable
---@field name string
---@field index integer Its place in `every`.
---@field aliases string[] Other names: a goal's, a shared gate's, a second distance input's.
---A "gate" is a function.
---@field kind "input"|"gate"|"goal"|"distance"|"since"|"running"|"current_target"|"number"|"fact"|"plan_cost"
---@field of "context"|"agent"|"target"|"pair"
---@field per_target boolean Whether each target may have its own.
---@field inputs integer[] The entries of `plan.inputs` that it sets; none for an implied distance or running time.
---@field ranges { lo: utility.plan.Operand, hi: utility.plan.Operand }[] Its inputs' and terms'.
---@field roles table<utility.plan.Role, true>
---@field actions string[] Those whose score or gates depend on it, as declared.
---@field min number The least that it may be.
---@field max number
---@field values? table<any, number> A key that is a number is spelt as a word here.
---@field has_number_keys? boolean
---@field own_default? number The input's.
---@field measured? utility.plan.InputKind The kind of a spatial input.
---@field is_whole? true Of one of those.
---@field odd_default? number Its `own_default`, if nothing that it measures could come to that.
---@field default? number Nil if it is the middle of a range; see `ranges.default`.
---@field is_boolean? boolean It is only true or false, by its kind or as far as a trace shows.
---@field siblings utility.tune.Variable[] It and its siblings; first the one whose default the others follow.
---@field cooldown? number Of a `since`: that of its action or group, if it is constant.
---@field by_action? table<string, utility.tune.Variable> Of a `since` that several actions ask about themselves.
---@field parent? utility.tune.Variable Of one of those, which is named like "wave.rested".
---@field span? number[] What to draw for one without `ranges`.

---@class utility.tune.Variables
---@field list utility.tune.Variable[]
---@field every utility.tune.Variable[] Those, and then the ones that have a `parent`.
---@field by_name table<string, utility.tune.Variable> Aliases included.
---@field by_input table<integer, utility.tune.Variable> A `discontent` entry has none.
---@field worked_out utility.tune.Variable[] Stand-ins for the costs of plans, which only `by_input` has too.
---@field distance? utility.tune.Variable What `within`, `nearest` and `speed` go by.
---@field running? utility.tune.Variable What `fade` goes by.

---The options whose spans no situation depends on, since it has no timers.
variables.TIMERS = { "commit", "cooldown", "retry_after" }

local IS_TIMER = tables.set(variables.TIMERS)

local KINDS = { field = "input", callback = "input" }

---@param name string
---@param kind string
---@param of string
---@return utility.tune.Variable
local function new(name, kind, of)
  local variable = { name = name, kind = kind, of = of }
  variable.aliases, variable.inputs, variable.ranges = {}, {}, {}
  variable.roles, variable.actions, variable.siblings = {}, {}, { variable }
  variable.per_target = input_kinds.needs_target(variable)
  return variable
end

---@param set utility.tune.Variables
---@param name string
---@param kind string
---@param of string
---@return utility.tune.Variable
local function add(set, name, kind, of)
  local variable = new(name, kind, of)
  variable.index = #set.list + 1
  set.list[variable.index], set.by_name[name] = variable, variable
  return variable
end

---@param set utility.tune.Variables
---@param entry utility.plan.Input
---@return utility.tune.Variable
local function add_stand_in(set, entry)
  local variable = new(entry.called or entry.name, entry.kind, entry.of)
  variable.ranges[1] = { lo = entry.lo, hi = entry.hi }
  table.insert(set.worked_out, variable)
  return variable
end

---@param set utility.tune.Variables
---@param variable utility.tune.Variable
---@param name string
local function alias(set, variable, name)
  if not set.by_name[name] then
    set.by_name[name], variable.aliases[#variable.aliases + 1] = variable, name
  end
end

---@param plan utility.Plan
---@param a utility.plan.Input
---@param b utility.plan.Input
---@return boolean
local function reads_alike(plan, a, b)
  for _, key in ipairs { "kind", "of", "get", "default", "action" } do
    if a[key] ~= b[key] then
      return false
    end
  end
  return tables.same(a.values or {}, b.values or {})
    and (a.field and fields.identity(a.field)) == (b.field and fields.identity(b.field))
    and measures.key(plan, a) == measures.key(plan, b)
end

---The variable that an entry shares with an earlier one: the distance, or an advert's input that the
---brain or another advert reads in the same way.
---@param set utility.tune.Variables
---@param plan utility.Plan
---@param entry utility.plan.Input
---@return utility.tune.Variable?
local function known_variable(set, plan, entry)
  if entry.kind == "distance" or not entry.called then
    return entry.kind == "distance" and set.distance or nil
  end
  for _, variable in ipairs(entry.implied and set.list or { set.by_name[entry.called] }) do
    if reads_alike(plan, entry, plan.inputs[variable.inputs[1]]) then
      return variable
    end
  end
  return nil
end

---Within the tools a number is always raw, so keys that are numbers become words.
---@param variable utility.tune.Variable
---@param values table<any, number>?
local function set_values(variable, values)
  variable.values = values and tables.copy(values)
  for key, raw in pairs(values or {}) do
    if type(key) == "number" then
      variable.values[key], variable.values[text.number(key)] = nil, raw
      variable.has_number_keys = true
    end
  end
end

---@param variable utility.tune.Variable
---@param entry utility.plan.Input A spatial one.
local function set_measured(variable, entry)
  local row = input_kinds.by_name[entry.kind]
  local default = measures.may_default(entry) and entry.default or nil
  local rule = { min = row.min or -math.huge, max = row.max or math.huge, whole = row.is_whole }
  variable.measured, variable.is_whole, variable.own_default = row, row.is_whole, default
  variable.odd_default = not check.obeys(default, rule --[[@as utility.plan.Rule]]) and default
    or nil
  variable.is_boolean = row.is_whole and row.max == 1
end

---@param set utility.tune.Variables
---@param plan utility.Plan
---@param index integer
local function add_input(set, plan, index)
  local entry = plan.inputs[index]
  local name = entry.called and not set.by_name[entry.called] and entry.called or entry.name
  local kind = entry.implied and KINDS[entry.kind] and "number" or KINDS[entry.kind] or entry.kind
  kind = entry.space and "input" or kind
  local variable = fact_variables.namesake(set, plan, index)
    or known_variable(set, plan, entry)
    or add(set, name, kind, entry.of)
  alias(set, variable, entry.called or name)
  set_values(variable, entry.values)
  variable.own_default = entry.default
  variable.is_boolean = kind == "current_target"
    or entry.is_boolean and (variable.is_boolean or not variable.inputs[1])
  if entry.space then
    set_measured(variable, entry)
  end
  set.distance = entry.kind == "distance" and variable or set.distance
  set.by_input[index], variable.inputs[#variable.inputs + 1] = variable, index
  if kind ~= "number" then
    variable.kind, variable.ranges[#variable.ranges + 1] = kind, { lo = entry.lo, hi = entry.hi }
  end
end

---@param variable utility.tune.Variable
---@param role utility.plan.Role
---@param action utility.plan.Action
local function mark(variable, role, action)
  variable.roles[role] = true
  if variable.actions[#variable.actions] ~= action.name then
    variable.actions[#variable.actions + 1] = action.name
  end
end

---Names each function gate after the action or the group that declares it.
---@param set utility.tune.Variables
---@param plan utility.Plan
---@param holder utility.plan.Action
local function name_gates(set, plan, holder)
  local unique = text.namer()
  walk.gates(holder.own or holder, function(index, option)
    if plan.inputs[index].kind == "gate" then
      alias(set, set.by_input[index], unique(holder.name .. "." .. option))
    end
  end)
end

---A momentum that fades goes by the running time, even if no input reads that.
---@param set utility.tune.Variables
---@param action utility.plan.Action
---@param fade number
local function mark_fade(set, action, fade)
  for _, variable in ipairs(set.list) do
    set.running = set.running or variable.kind == "running" and variable or nil
  end
  local name = set.by_name.running and "current.running" or "running"
  set.running = set.running or add(set, name, "running", "pair")
  table.insert(set.running.ranges, { lo = 0, hi = fade })
  mark(set.running, "fade", action)
end

---Notes on each variable what this action uses it for.
---@param set utility.tune.Variables
---@param plan utility.Plan
---@param action utility.plan.Action
local function mark_uses(set, plan, action)
  walk.inputs(plan, action, function(index, role)
    if role == "fact" then
      set.by_input[index].roles.fact = true
    elseif not IS_TIMER[role] then
      mark(set.by_input[index], role, action)
    end
  end)
  for _, need in ipairs(action.needs or {}) do
    mark(set.facts[need.fact], "fact", action)
  end
  walk.terms(action.terms, function(term)
    if term.lo then
      table.insert(set.by_input[term.input].ranges, { lo = term.lo, hi = term.hi })
    end
  end)
  for _, group in ipairs(groups.around(plan, action)) do
    name_gates(set, plan, group)
  end
  name_gates(set, plan, action)
  local fade = not action.fallback and (action.fade or plan.fade)
  if fade then
    mark_fade(set, action, fade)
  end
  if walk.implies_distance(plan, action) then
    local name = set.by_name.distance and "target.distance" or "distance"
    set.distance = set.distance or add(set, name, "distance", "pair")
    mark(set.distance, "distance", action)
  end
end

---@param plan utility.Plan
---@return utility.tune.Variables
function variables.of(plan)
  local set = { list = {}, by_name = {}, by_input = {}, worked_out = {} }
  -- The brain's inputs and goals keep their names, whatever the adverts call theirs.
  for _, of_adverts in ipairs { false, true } do
    for index, entry in ipairs(plan.inputs) do
      if input_kinds.by_name[entry.kind].of_chain then
        set.by_input[index] = set.by_input[index] or add_stand_in(set, entry)
      elseif entry.kind ~= "discontent" and (entry.called ~= nil) == of_adverts then
        add_input(set, plan, index)
      end
    end
    for _, goal in ipairs(plan.goals) do
      set.by_input[goal.input].roles.goal = true
      alias(set, set.by_input[goal.input], goal.name)
    end
  end
  fact_variables.add(set, plan, add)
  for _, action in ipairs(plan.actions) do
    mark_uses(set, plan, action)
  end
  set_defaults(set, plan)
  variable_links.add(set, plan)
  fact_variables.settle(set)
  return set
end

---The variable that an action reads through an entry of the plan's inputs.
---@param set utility.tune.Variables
---@param index integer
---@param action utility.plan.Action?
---@return utility.tune.Variable
function variables.read_by(set, index, action)
  local variable = set.by_input[index]
  return action and variable.by_action and variable.by_action[action.name] or variable
end

return variables
