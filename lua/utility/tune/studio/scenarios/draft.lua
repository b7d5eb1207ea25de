-- A scenario while the dialog is open: one of the list, or one around a situation, with the changes
-- made so far. What no change names stays as it was, even if the page could not have shown it.

local check = require "utility.declare.check"
local numerics = require "utility.tune.base.numerics"
local outline = require "utility.tune.studio.brain.outline"
local ranges = require "utility.tune.model.ranges"
local request = require "utility.tune.studio.request"
local scenario_edit = require "utility.tune.model.scenario_edit"
local siblings = require "utility.tune.model.siblings"
local tables = require "utility.tables"
local target_names = require "utility.tune.model.target_names"
local text = require "utility.text"

local scenario_draft = {}

local LEEWAY = 0.05 -- Of an input's range, to each side.

---What a scenario gives to be about a raw value and those near it. A value at an end of its range is
---often a flag or a count, so it stays exact. No range goes past a `within`, or to where a gate shuts.
---@param model utility.tune.Model
---@param variable utility.tune.Variable
---@param values table<string, number>
---@return any
local function around(model, variable, values)
  local raw, lo, hi = values[variable.name], ranges.whole(model, variable, values)
  if variable.values then
    local key = siblings.contents_for(variable, raw)[1]
    return (type(key) == "string" or type(key) == "boolean") and key
      or siblings.spell(variable, raw)
  elseif (outline.is_switch(variable) or variable.is_boolean) and (raw == 0 or raw == 1) then
    return raw == 1
  elseif variable.is_whole or raw <= lo or raw >= hi or hi - lo == math.huge then
    return raw
  end
  local unit = 10 ^ math.floor(math.log((hi - lo) / 100) / math.log(10) + 1e-9)
  local function near(side)
    return numerics.shorten(math.floor((raw + side * LEEWAY * (hi - lo)) / unit + 0.5) * unit, 12)
  end
  local from, to = math.max(near(-1), lo), math.min(near(1), hi)
  for _, action in ipairs(variable == model.distance and model.plan.actions or {}) do
    local within = type(action.within) == "number" and action.within or math.huge ---@cast within number
    from, to =
      raw > within and from <= within and raw or from, raw <= within and math.min(to, within) or to
  end
  local is_gate = variable.roles.gate
  return { is_gate and from == lo and raw or from, is_gate and to == hi and raw or to }
end

---Whether each action that reads a variable has its own value of it, or targets that do.
---@param scene utility.tune.Scene
---@param variable utility.tune.Variable
---@return boolean
local function has_no_reader(scene, variable)
  for _, action in ipairs(variable.actions) do
    local timer = variable.by_action and variable.by_action[action]
    local targets = variable.per_target and scene.targets and scene.targets[action]
    for _, target in ipairs(targets or { { given = {} } }) do
      if not (siblings.giver(variable, {}, target.given) or timer and scene.given[timer.name]) then
        return false
      end
    end
  end
  return true
end

---Whether a variable is better left to follow another, or the current action.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param variable utility.tune.Variable
---@return boolean
local function follows(model, scene, variable)
  local input = model.by_input[variable.reads]
  return variable.kind == "current_target"
    or variable.parent ~= nil
    or (siblings.giver(variable, scene.given) or variable.siblings[1]) ~= variable
    or input ~= nil and input.actions[1] ~= nil
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param action string
---@return table[]
local function targets_around(model, scene, action)
  local list = {}
  for place, target in ipairs(scene.targets[action]) do
    local values = tables.merged(scene.values, target.values)
    list[place] = { name = target.name }
    for _, name in ipairs(text.sorted_keys(target.given)) do
      list[place][name] = around(model, model.by_name[name], values)
    end
  end
  return list
end

---Targets that are given twice are two sets of values to a proof, which the game could not tell
---apart. So a list that all its actions have alike is given once, under the current one if it can be.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@return table<string, table[]>?
local function lists_around(model, scene)
  local lists, keeper, differs = {}, {}, {}
  for _, action in ipairs(scene.targets and model.plan.actions or {}) do
    if scene.targets[action.name] then
      local kept = keeper[action.list]
      lists[action.name] = targets_around(model, scene, action.name)
      differs[action.list] = differs[action.list]
        or kept and not scenario_edit.same(lists[kept], lists[action.name])
      keeper[action.list] = action.name ~= scene.current and kept or action.name
    end
  end
  for _, action in ipairs(model.plan.actions) do
    if action.list and not differs[action.list] and keeper[action.list] ~= action.name then
      lists[action.name] = nil
    end
  end
  if scene.target then
    lists[scene.current][scene.target].current = true
  end
  return next(lists) and lists or nil
end

---The `given` of a scenario about a scene and those like it.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@return table
function scenario_draft.given_around(model, scene)
  local given = { current = scene.current, targets = lists_around(model, scene) }
  for _, variable in ipairs(model.every) do
    local is_given = scene.given[variable.name] ~= nil
    if (is_given or not follows(model, scene, variable)) and not has_no_reader(scene, variable) then
      given[variable.name] = around(model, variable, scene.values)
    end
  end
  return given
end

---A copy of some data with another value at a path. A list closes up where it loses one.
---@param data any
---@param path (string|number)[]
---@param depth integer
---@param new any
---@return any
local function with(data, path, depth, new)
  if depth > #path then
    return new
  elseif type(data) ~= "table" and new == nil then
    return data
  end
  local copy, key = type(data) == "table" and tables.copy(data) or {}, path[depth]
  local item = with(copy[key], path, depth + 1, new)
  if item == nil and type(key) == "number" and copy[key] ~= nil then
    table.remove(copy, key)
  elseif key == "targets" and type(item) == "table" and next(item) == nil then
    copy[key] = nil
  else
    copy[key] = item
  end
  return copy
end

---@param _ string
---@param what string
---@param key any
---@return string|number
local function check_key(_, what, key)
  if type(key) ~= "string" and not (type(key) == "number" and key % 1 == 0) then
    check.refuse(request.PLACE, what, "a name or a place", key)
  end
  return key
end

---@param item table
---@param changes any Each has a `path`, and the `value` to put there or the path that it moves `from`.
---@param of_given boolean Which of them to make.
---@return table
local function changed(item, changes, of_given)
  check.plain_list(request.PLACE, "changes", changes, function(place, what, change)
    local path = check.plain_list(place, "path", type(change) == "table" and change.path, check_key)
    local from = change.from and check.plain_list(place, "from", change.from, check_key)
    local new = change.value
    if not path[1] then
      check.fail(place, "%s has an empty path", what)
    elseif (path[1] == "given") == of_given then
      for depth, key in ipairs(from or {}) do
        local holder = depth == 1 and item or new
        new = type(holder) == "table" and holder[key] or nil
      end
      item = with(from and with(item, from, 1, nil) or item, path, 1, new)
    end
    return true
  end)
  return item
end

---@param item any
---@param changes any From the page.
---@param model_of fun(item: table): utility.tune.Model?
---@return table draft With each value in `given` at the path by which the dialog knows it.
---@return table item To write: its `given` is spelt as it was, unless that has changed.
function scenario_draft.apply(item, changes, model_of)
  item = changed(type(item) == "table" and item or {}, changes, false)
  local model = model_of(item)
  local nested = model and check.try(target_names.nested, model, item.given, "given") or item.given
  local draft = changed(tables.merged(item, { given = nested }), changes, true)
  return draft, scenario_edit.same(draft.given, nested) and item or draft
end

return scenario_draft
