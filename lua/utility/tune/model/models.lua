-- A model is what the tools know of one brain: its plan, with any adverts that it could take, and
-- the variables of that. Mistakes are thrown by `check.fail`.

local advert = require "utility.declare.advert"
local adverts = require "utility.tune.model.adverts"
local groups = require "utility.plan.groups"
local json = require "utility.files.json"
local params = require "utility.declare.params"
local projects = require "utility.declare.project"
local tables = require "utility.tables"
local variables = require "utility.tune.model.variables"
local walk = require "utility.plan.walk"

local models = {}

---@class utility.tune.Model: utility.tune.Variables
---@field plan utility.Plan
---@field action_index table<string, integer>
---@field group_index table<string, integer>
---@field adverts utility.Action[] The plan's last actions.
---@field layout? utility.declare.Layout Made when first needed.
---@field scorer? utility.tune.Scorer Compiled when first needed.

---@class utility.tune.Param: utility.declare.Param
---@field plan_path string In the model's plan; `path` is in the project.

local by_plan = setmetatable({}, { __mode = "kv" })
local by_project = setmetatable({}, { __mode = "k" })

---@param plan utility.Plan
---@param offered utility.Action[]
---@return utility.tune.Model
local function new(plan, offered)
  local model = variables.of(plan) --[[@as utility.tune.Model]]
  model.plan, model.adverts = plan, offered
  model.action_index, model.group_index =
    tables.places(plan.actions), tables.places(plan.groups or {})
  return model
end

---Keep it while you score: it holds the compiled scorer.
---@param project utility.declare.Project
---@param member utility.declare.Member A brain of it.
---@param others? utility.Action[] Adverts beside the project's.
---@return utility.tune.Model
function models.of(project, member, others)
  local plan = projects.plan(member)
  local offered = plan.adverts
      and tables.append(tables.column(project.adverts, "value"), others or {})
    or {}
  if not offered[1] then
    local model = by_plan[plan] or new(plan, offered)
    by_plan[plan] = model
    return model
  end
  -- A model keeps its adverts alive, so their addresses stay theirs.
  local known, plans, addresses = by_project[project] or {}, {}, { tostring(plan) }
  for i, action in ipairs(offered) do
    plans[i] = advert.plan(action)
    addresses[i + 1] = tostring(plans[i])
  end
  local key = table.concat(addresses)
  by_project[project], known[key] = known, known[key] or new(adverts.add(plan, plans), offered)
  return known[key]
end

---The same for what a user gives to a tool.
---@param given utility.Subject
---@param place string
---@param name? string Of the brain, if there are several.
---@return utility.tune.Model model
---@return utility.declare.Project project
---@return utility.declare.Member member
function models.pick(given, place, name)
  local project = projects.of(place, given)
  local member = projects.brain(project, place, name)
  return models.of(project, member), project, member
end

---@param model utility.tune.Model
---@return utility.plan.Action[]
function models.own_actions(model)
  return tables.slice(model.plan.actions, 1, #model.plan.actions - #model.adverts)
end

---@param model utility.tune.Model
---@return utility.plan.Action[]
function models.advert_actions(model)
  return tables.slice(model.plan.actions, #model.plan.actions - #model.adverts + 1)
end

---@param model utility.tune.Model
---@param action utility.plan.Action An advert.
---@return table<string, utility.tune.Variable> variables By the names that they have in its trace.
function models.variables_of_advert(model, action)
  local named = {}
  walk.inputs(model.plan, action, function(index)
    local called = model.plan.inputs[index].called
    named[called and json.readable(called) or 0] = variables.read_by(model, index, action)
  end)
  return named
end

---Whether the brain takes adverts, of which the model knows none.
---@param model utility.tune.Model
---@return boolean
function models.lacks_adverts(model)
  return model.plan.adverts == true and not model.adverts[1]
end

---The project's numbers that the model has, as they stand in its plan.
---@param model utility.tune.Model
---@param project utility.declare.Project
---@param member utility.declare.Member The model's brain.
---@return utility.tune.Param[]
function models.params(model, project, member)
  local actions, list, is_known = model.plan.actions, {}, {}
  for _, known in ipairs(project.adverts) do
    for _, param in ipairs(advert.list_params(known.value)) do
      is_known[projects.path(project, known, param.path)] = true
    end
  end
  for _, param in ipairs(params.list(model.plan, models.layout(model))) do
    ---@cast param utility.tune.Param
    local action = actions[param.action]
    local owner = project.adverts[(param.action or 0) - (#actions - #model.adverts)]
    param.plan_path = param.path
    if not (action and action.called) then
      param.path, list[#list + 1] = projects.path(project, member, param.path), param
    elseif owner then
      param.path = projects.path(project, owner, action.called .. param.path:sub(#action.name + 1))
      list[#list + 1] = is_known[param.path] and param
    end
  end
  return list
end

---@param model utility.tune.Model
---@return utility.declare.Layout
function models.layout(model)
  model.layout = model.layout or params.layout(model.plan)
  return model.layout
end

---A model with other numbers.
---@param model utility.tune.Model
---@param numbers table<string, number> By their paths in its plan.
---@return utility.tune.Model
function models.with(model, numbers)
  local plan = params.apply(model.plan, models.layout(model), numbers)
  local changed = tables.copy(model)
  changed.plan, changed.scorer, changed.curves = plan, nil, nil
  return changed
end

---The action or the group of that name.
---@param model utility.tune.Model
---@param name any
---@return utility.plan.Action?
function models.named(model, name)
  local plan, group = model.plan, model.group_index[name]
  return group and plan.groups[group] or plan.actions[model.action_index[name]]
end

---Whether it has that name, or lies in the group of that name at any depth.
---@param model utility.tune.Model
---@param inner utility.plan.Action An action or a group.
---@param name string?
---@return boolean
function models.is_within(model, inner, name)
  for _, group in ipairs(groups.around(model.plan, inner)) do
    if group.name == name then
      return true
    end
  end
  return inner.name == name
end

---Makes a function to ask about candidates, best first, whether each competes. Under `per_action`
---only the first of each name does, as the game knows it.
---@param model utility.tune.Model
---@return fun(action: string): boolean
function models.entry(model)
  local has_entered = {}
  return function(name)
    local called = model.plan.actions[model.action_index[name]].called or name
    local may_enter = not has_entered[called]
    has_entered[called] = model.plan.select.per_action
    return may_enter
  end
end

---Whether a momentum, a timer or the like is set, and could be above 0.
---@param operand utility.plan.Operand?
---@return boolean
function models.may_count(operand)
  return (operand or 0) ~= 0
end

---Those of an action's groups that have such a number, outermost first.
---@param plan utility.Plan
---@param action utility.plan.Action
---@param key string
---@return utility.plan.Action[]
function models.groups_with(plan, action, key)
  local found = {}
  for _, group in ipairs(groups.around(plan, action)) do
    found[#found + 1] = models.may_count(group[key]) and group or nil
  end
  return found
end

return models
