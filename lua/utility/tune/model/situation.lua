-- Situations: raw values by name, with no game behind them. Checking one gives a scene, which
-- scene_scores.lua scores. Every tool means the same by one, and docs/reference/situations.md says it
-- to designers:
--
-- * A value is a number, a boolean, or a key of the input's `values`. One left out follows a sibling
--   that is given, or takes `ranges.default`. All distance inputs are one variable.
-- * A function gate is the variable "attack.when" or "attack.filter" (then "attack.when#2").
-- * A fact is a variable of its name, however the brain reads it. The cost of a plan is none.
-- * Each list has one target with the situation's values, unless `targets[action]` lists some, whose
--   own values override those. `within`, `nearest` and `speed` go by their distance.
-- * `current` names the action with momentum; its target is the one with `current = true`, else
--   the first. With `current`, a `running` input is 0 for every other candidate, and the agent is in
--   the action's groups. If it names a group, the agent is in that, and nothing is running.
-- * A `current_target` that is left out is 1 on the current target, for every action that has its
--   list, and 0 on all others.
-- * "rested" sets a `since` input for all actions, and "wave.rested" for one. No timer, claim or
--   commitment applies. The model's adverts are actions like any other.
-- * The best candidate is chosen, whatever the selector. A goal's `discontent` is the only function
--   of the designer's that runs, since it is a curve; it gets no context.
--
-- Mistakes are thrown by `check.fail`: call these under `check.public` or `check.try`.

local check = require "utility.declare.check"
local mapped_facts = require "utility.tune.model.mapped_facts"
local models = require "utility.tune.model.models"
local ranges = require "utility.tune.model.ranges"
local siblings = require "utility.tune.model.siblings"
local tables = require "utility.tables"
local target_names = require "utility.tune.model.target_names"
local text = require "utility.text"

local situation = {}

---Raw values by input or goal name, with optional `current` and `targets`.
---@alias utility.Situation table<string, any>

---@class utility.tune.SceneTarget
---@field values table<string, number> Only its own.
---@field given table<string, any> Those that it was given, as they were written.
---@field name? string
---@field listed_by? string The action under which it was given.

---A checked situation. Values are raw numbers under each variable's `name`.
---@class utility.tune.Scene
---@field values table<string, number> Of every variable.
---@field given table<string, any> Those that it was given, as they were written.
---@field assumed? string[] The variables that were left out and that matter.
---@field current? string An action, or a group.
---@field target? integer The current one's place; default 1.
---@field targets? table<string, utility.tune.SceneTarget[]> By action.

local PLACE = "situation"

---What the tools know of a brain, or of one in a project.
---@param brain utility.Subject
---@param place? string For the message if it is neither.
---@param name? string
---@return utility.tune.Model
function situation.model(brain, place, name)
  return (models.pick(brain, place or PLACE, name))
end

---@param name any
---@param names string[]
---@return string
local function cure(name, names)
  if #names == 0 then
    return "; the brain has none"
  end
  return text.did_you_mean(name, names) or ("; use " .. text.shorten(text.choices(names), 300))
end

---@param model utility.tune.Model
---@param name any
---@param place? string
---@return utility.tune.Variable
function situation.variable(model, name, place)
  if not model.by_name[name] and tables.by_name(model.worked_out)[name] then
    local format = "%s is the cost of a plan, which is worked out; set the facts instead"
    check.fail(place or PLACE, format, text.quote(name))
  elseif not model.by_name[name] then
    local names = text.sorted_keys(model.by_name)
    check.fail(place or PLACE, "unknown input %s%s", check.show(name), cure(name, names))
  end
  return model.by_name[name]
end

---@param model utility.tune.Model
---@param name any
---@param place? string
---@return utility.plan.Action
---@return integer index
function situation.action(model, name, place)
  local index = model.action_index[name]
  if model.group_index[name] then
    check.fail(place or PLACE, "%s is a group; name one of its actions", text.quote(name))
  elseif not index then
    local names = text.sorted_keys(model.action_index)
    check.fail(place or PLACE, "unknown action %s%s", check.show(name), cure(name, names))
  end
  return model.plan.actions[index], index
end

---The names of the actions and the groups.
---@param model utility.tune.Model
---@return string[]
function situation.names(model)
  return text.sorted_keys(tables.merged(model.action_index, model.group_index))
end

---@param model utility.tune.Model
---@param name any
---@param place string
---@return utility.plan.Action
function situation.action_or_group(model, name, place)
  local found = models.named(model, name)
  if not found then
    check.fail(place, "unknown action %s%s", check.show(name), cure(name, situation.names(model)))
  end
  return found --[[@as utility.plan.Action]]
end

---The raw number for what a situation gives a variable.
---@param variable utility.tune.Variable
---@param given any
---@param place? string
---@return number
function situation.raw(variable, given, place)
  given = siblings.read(variable, given)
  local raw, is_word = given, type(given) == "string" or type(given) == "boolean"
  if type(given) ~= "number" and variable.values and variable.values[given] then
    raw = variable.values[given]
  elseif is_word and variable.values and variable.own_default then
    raw = variable.own_default
  elseif type(given) == "boolean" then
    raw = given and 1 or 0
  end
  if ranges.allows(variable, raw) then
    return raw
  end
  local wanted, names = "a number or a boolean", text.sorted_keys(variable.values or {})
  if variable.kind == "gate" or variable.kind == "fact" then
    wanted = "true or false"
  elseif type(raw) == "number" and raw == raw then
    names = raw == given and names or {}
    wanted = raw < variable.min and "at least " .. text.number(variable.min)
      or "at most " .. text.number(variable.max)
  elseif #names > 0 then
    wanted = "a raw number, " .. text.shorten(text.choices(names), 300)
  end
  local name = text.quote(variable.name)
  check.refuse(place or PLACE, name, wanted, given, text.did_you_mean(given, names))
  return raw
end

---@param place string
---@param what string
---@param given any
---@return string[]
local function keys_of(place, what, given)
  if type(given) ~= "table" then
    check.refuse(place, what, "a table of values by name", given)
  end
  for key in pairs(given) do
    if type(key) ~= "string" then
      check.fail(place, "%s has a value without a name; write { health = 12 }", what)
    end
  end
  return text.sorted_keys(given)
end

---@param model utility.tune.Model
---@param holder utility.tune.Scene|utility.tune.SceneTarget
---@param name string
---@param given any
---@param place string
---@return utility.tune.Variable
local function set_value(model, holder, name, given, place)
  local variable, values = situation.variable(model, name, place), holder.values
  local raw = situation.raw(variable, given, place)
  if values[variable.name] and values[variable.name] ~= raw then
    local other = name == variable.name and variable.aliases[1] or variable.name
    local format = "%s and %s are one value, but differ; give only one of them"
    check.fail(place, format, text.quote(name), text.quote(other))
  end
  values[variable.name], holder.given[variable.name] = raw, siblings.read(variable, given)
  return variable
end

---@param model utility.tune.Model
---@param given any
---@param place string
---@return utility.tune.SceneTarget
---@return boolean is_current
local function check_target(model, given, place)
  local target, is_current = { values = {}, given = {} }, false
  for _, name in ipairs(keys_of(place, "it", given)) do
    local item, variable = given[name], model.by_name[name]
    local is_input = variable and variable.per_target
    if name == "name" and not is_input then
      target.name = check.name(place, "name", item)
    elseif name == "current" and not is_input then
      is_current = check.flag(place, "current", item) or false
    elseif not set_value(model, target, name, item, place).per_target then
      check.fail(place, "%s is the same for every target; set it outside targets", text.quote(name))
    end
  end
  return target, is_current
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param given any
---@param place string
local function check_targets(model, scene, given, place)
  scene.targets = {}
  for _, name in ipairs(keys_of(place, "targets", given)) do
    if not situation.action(model, name, place .. ": targets").list then
      check.fail(place, "action %s has no targets; remove it from targets", text.quote(name))
    end
    local function check_item(_, _, item, index)
      local where = ("%s: target %d of %s"):format(place, index, text.quote(name))
      local target, is_current = check_target(model, item, where)
      target.listed_by = name
      if is_current and (scene.target or (scene.current or name) ~= name) then
        check.fail(where, "something else is current already; keep one")
      elseif is_current then
        scene.current, scene.target = name, index
      end
      return target
    end
    scene.targets[name] = check.plain_list(place, "targets." .. name, given[name], check_item)
  end
end

---Actions that have one list have the same targets, unless each is given its own. Those with and
---without `include_self` then follow their own kind.
---@generic T
---@param model utility.tune.Model
---@param targets table<string, T> By action.
function situation.share_targets(model, targets)
  local by_list = { [true] = {}, [false] = {} }
  for _, action in ipairs(model.plan.actions) do
    local alike = by_list[action.include_self or false]
    alike[action.list or 0] = alike[action.list or 0] or targets[action.name]
  end
  for _, action in ipairs(model.plan.actions) do
    targets[action.name] = targets[action.name]
      or by_list[action.include_self or false][action.list]
      or by_list[not action.include_self][action.list]
  end
end

---Sets the values that follow from what is given to a sibling or a parent.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param target? utility.tune.SceneTarget
local function follow_given(model, scene, target)
  local own, values = target and target.given, (target or scene).values
  for _, variable in ipairs(model.every) do
    local giver = siblings.giver(variable, scene.given, own)
    if giver and not values[variable.name] and (not own or own[giver.name] ~= nil) then
      values[variable.name] =
        siblings.follow(variable, giver, siblings.given(giver, scene.given, own))
    end
  end
end

---Whether some candidate has a variable only by default.
---@param scene utility.tune.Scene
---@param known table<string, number>
---@param variable utility.tune.Variable
---@return boolean
local function is_assumed(scene, known, variable)
  for _, action in ipairs(variable.actions) do
    local name = (variable.by_action and variable.by_action[action] or variable).name
    local targets = variable.per_target and scene.targets and scene.targets[action]
    for _, target in ipairs(targets or { { values = {} } }) do
      if not (known[name] or target.values[name]) then
        return true
      end
    end
  end
  return false
end

---Sets each `current_target` that nothing gives on the current target, which must be listed for that.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
local function mark_current_target(model, scene)
  local action = model.plan.actions[model.action_index[scene.current]]
  for _, variable in ipairs(action and action.list and model.list or {}) do
    if variable.kind == "current_target" and not siblings.giver(variable, scene.given) then
      scene.targets = scene.targets or {}
      scene.targets[action.name] = scene.targets[action.name] or { { values = {}, given = {} } }
      situation.share_targets(model, scene.targets)
      for _, other in ipairs(model.plan.actions) do
        local own, targets = scene.targets[action.name], scene.targets[other.name]
        local target = other.list == action.list
          and targets[target_names.place_among(own, scene.target or 1, targets)]
        if target then
          target.values[variable.name] = target.values[variable.name] or 1
        end
      end
    end
  end
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
local function fill_in(model, scene)
  follow_given(model, scene)
  for _, targets in pairs(scene.targets or {}) do
    for _, target in ipairs(targets) do
      follow_given(model, scene, target)
    end
  end
  if scene.targets then
    situation.share_targets(model, scene.targets)
  end
  mark_current_target(model, scene)
  local known = tables.copy(scene.values)
  for _, variable in ipairs(model.every) do
    local name = variable.name
    scene.values[name] = known[name] or ranges.default(model, variable, known)
    local follows = variable.parent or mapped_facts.has_given_input(model, scene, variable)
    if not follows and is_assumed(scene, known, variable) then
      scene.assumed[#scene.assumed + 1] = name
    end
  end
  mapped_facts.follow(model, scene)
end

---Checks a situation and fills in what it leaves out.
---@param model utility.tune.Model
---@param given utility.Situation?
---@param place? string
---@return utility.tune.Scene
function situation.check(model, given, place)
  place = place or PLACE
  given = given == nil and {} or target_names.nested(model, given, place)
  local scene = { values = {}, given = {}, assumed = {} }
  for _, name in ipairs(keys_of(place, "it", given)) do
    local item, is_input = given[name], model.by_name[name]
    if name == "current" and (not is_input or models.named(model, item)) then
      local named = item and situation.action_or_group(model, item, place .. ": current")
      scene.current = named and named.name or nil
    elseif name == "targets" and (not is_input or type(item) == "table") then
      check_targets(model, scene, item, place)
    else
      set_value(model, scene, name, item, place)
    end
  end
  fill_in(model, scene)
  return scene
end

---The scene that the situation of a changed one would give: what is left out is assumed again.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@return utility.tune.Scene
function situation.assume_anew(model, scene)
  local anew = tables.merged(scene, { values = {}, assumed = {} })
  for name in pairs(scene.given) do
    anew.values[name] = scene.values[name]
  end
  fill_in(model, anew)
  return anew
end

return situation
