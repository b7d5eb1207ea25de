-- Settings: the values of a scene that the game can vary by themselves. Why not, maps and the search
-- for ties change these, and hold all else still.

local check = require "utility.declare.check"
local curves = require "utility.tune.model.curves"
local display = require "utility.tune.output.display"
local domains = require "utility.tune.model.domains"
local group_targets = require "utility.tune.model.group_targets"
local mapped_facts = require "utility.tune.model.mapped_facts"
local ranges = require "utility.tune.model.ranges"
local siblings = require "utility.tune.model.siblings"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local target_names = require "utility.tune.model.target_names"
local text = require "utility.text"

local settings = {}

---@class utility.tune.Setting
---@field name string As `utility explain` takes it: "health", "wave.rested" or "attack.2.distance".
---@field variable utility.tune.Variable
---@field action? string With `place`, the one target that has it.
---@field place? integer
---@field spares_targets? boolean Without `action`: a target that was given its own value keeps it.

local ONE_TARGET = { { values = {}, given = {} } }

---@param scene utility.tune.Scene
---@param action string
---@return utility.tune.SceneTarget[]
local function targets_of(scene, action)
  return scene.targets and scene.targets[action] or ONE_TARGET
end

---Whether a variable moves by itself, and not with a sibling.
---@param scene utility.tune.Scene
---@param variable utility.tune.Variable
---@param target? utility.tune.SceneTarget
---@return boolean
local function leads(scene, variable, target)
  local giver = siblings.giver(variable, scene.given, target and target.given)
  local is_idle = variable.kind == "running" and not scene.current
  return giver == variable or (not giver and variable == variable.siblings[1] and not is_idle)
end

---Whether some action reads a variable or a sibling.
---@param variable utility.tune.Variable
---@return boolean
local function is_read(variable)
  for _, other in ipairs(variable.siblings) do
    if other.actions[1] then
      return true
    end
  end
  return false
end

---Whether a variable is a fact that goes along with an input which is a setting itself.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param variable utility.tune.Variable
---@return boolean
local function follows_input(model, scene, variable)
  local input = scene.given[variable.name] == nil and model.by_input[variable.reads]
  return input and is_read(input) or false
end

---One action for each list of targets on which a variable or a sibling is read.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param variable utility.tune.Variable
---@param first? string The action to prefer.
---@return string[]
local function lists_of(model, scene, variable, first)
  local actions, place_of = {}, {}
  for _, other in ipairs(variable.siblings) do
    for _, name in ipairs(other.actions) do
      local targets = targets_of(scene, name)
      local list = targets ~= ONE_TARGET and targets or situation.action(model, name).list or 0
      if not place_of[list] or name == first then
        place_of[list] = place_of[list] or #actions + 1
        actions[place_of[list]] = (targets[1] or {}).listed_by or name
      end
    end
  end
  return actions
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param first? string The action by which to name the targets of its list, if they are not listed.
---@return utility.tune.Setting[]
function settings.list(model, scene, first)
  local list = {}
  for _, variable in ipairs(model.every) do
    local actions = variable.per_target and lists_of(model, scene, variable, first) or {}
    local is_shared = not actions[2] and targets_of(scene, actions[1]) == ONE_TARGET
    local is_own = not (variable.by_action or follows_input(model, scene, variable))
    if is_shared and is_own and is_read(variable) and leads(scene, variable) then
      list[#list + 1] = { name = variable.name, variable = variable }
    end
    for _, action in ipairs(is_shared and {} or actions) do
      for place, target in
        ipairs(situation.action(model, action).list and targets_of(scene, action) or {})
      do
        local name = ("%s.%d.%s"):format(action, place, variable.name)
        local setting = { name = name, variable = variable, action = action, place = place }
        list[#list + 1] = leads(scene, variable, target) and setting or nil
      end
    end
  end
  return list
end

---An action that stands for all of a group's, which must have the same targets.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param group string
---@param place string
---@return string
local function action_for(model, scene, group, place)
  local actions = group_targets.actions(model, group, place)
  for _, action in ipairs(actions) do
    if targets_of(scene, action) ~= targets_of(scene, actions[1]) then
      local format = "%s is a group whose actions were each given targets; name one of them"
      check.fail(place, format, text.quote(group))
    end
  end
  return actions[1]
end

---The setting of that name. A variable's own name stands for it in every target and action.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param name string
---@param place string
---@return utility.tune.Setting
function settings.find(model, scene, name, place)
  local action, at, rest = target_names.split(model, model.by_name[name] and "" or name)
  local variable, owner = model.by_name[rest], action
  action = owner and model.group_index[owner] and action_for(model, scene, owner, place) or owner
  local has_targets = action and situation.action(model, action).list
  if variable and variable.per_target and has_targets and targets_of(scene, action or "")[at] then
    name = ("%s.%d.%s"):format(owner, at, variable.name)
    return { name = name, variable = variable, action = action, place = at }
  end
  variable = situation.variable(model, name, place)
  return { name = variable.name, variable = variable }
end

---@param scene utility.tune.Scene
---@param setting utility.tune.Setting
---@return number
function settings.get(scene, setting)
  local target = setting.action and targets_of(scene, setting.action)[setting.place]
  return target and target.values[setting.variable.name] or scene.values[setting.variable.name]
end

---The values as each target that has the setting sees them, where one has its own end of a range.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param setting utility.tune.Setting
---@return table<string, number>[]
local function views_of(model, scene, setting)
  local views = { not setting.action and scene.values or nil }
  for _, action in ipairs(setting.action and { setting.action } or setting.variable.actions) do
    for place, target in ipairs(targets_of(scene, action)) do
      local has_end = false
      for name in pairs(target.values) do
        has_end = has_end or model.by_name[name].roles.lo or model.by_name[name].roles.hi or false
      end
      if place == setting.place or (has_end and not setting.action) then
        views[#views + 1] = tables.merged(scene.values, target.values)
      end
    end
  end
  return views
end

---All of a setting's values that the brain tells apart.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param setting utility.tune.Setting
---@return number lo
---@return number hi
function settings.range(model, scene, setting)
  local lo, hi = math.huge, -math.huge
  for _, values in ipairs(views_of(model, scene, setting)) do
    local a, b = ranges.whole(model, setting.variable, values)
    lo, hi = math.min(lo, a), math.max(hi, b)
  end
  return lo, hi
end

---So many values at even steps, with both ends and without noise in their last digits.
---@param lo number
---@param hi number
---@param count integer At least 2.
---@return number[]
function settings.even_values(lo, hi, count)
  local values = { lo }
  for i = 2, count - 1 do
    values[i] = math.min(math.max(display.tidy(lo + (hi - lo) * ((i - 1) / (count - 1))), lo), hi)
  end
  values[count] = hi
  return values
end

---@class utility.tune.NamedStep
---@field name string
---@field raw number
---@field given number|string|boolean For `settings.set`.

---Each key of an input's `values`, by rising raw number, and its `default` if no key has that.
---@param variable utility.tune.Variable
---@return utility.tune.NamedStep[]? steps Nil without `values`.
function settings.named_steps(variable)
  local steps = {}
  for _, content in ipairs(variable.values and siblings.contents(variable) or {}) do
    local raw = siblings.raw(variable, content)
    if content == siblings.UNLISTED then
      local is_apart = siblings.contents_for(variable, raw)[1] == content
      steps[#steps + 1] = is_apart and { name = "(default)", raw = raw, given = raw } or nil
    elseif raw then
      local step =
        { name = type(content) == "string" and content or check.show(content), raw = raw }
      step.given = not domains.is_label(content) and raw or content
      steps[#steps + 1] = step
    end
  end
  return steps[1] and tables.sort_by(steps, function(step)
    return step.raw
  end)
end

---The values of a setting around which some score changes quickly.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param setting utility.tune.Setting
---@return number[]
function settings.landmarks(model, scene, setting)
  local marks = {}
  for _, values in ipairs(views_of(model, scene, setting)) do
    curves.add_raw_landmarks(marks, model, setting.variable, values)
  end
  return marks
end

---@param scene utility.tune.Scene
---@param target utility.tune.SceneTarget?
---@param variable utility.tune.Variable
---@param given any
local function assign(scene, target, variable, given)
  local holder = target or scene
  holder.given[variable.name] = given
  holder.values[variable.name] = type(given) == "number" and given or siblings.raw(variable, given)
  for _, other in ipairs(variable.siblings) do
    if siblings.given(other, scene.given, target and target.given) == nil then
      holder.values[other.name] = siblings.follow(other, variable, given)
        or holder.values[other.name]
    end
  end
  for _, action in ipairs(variable.by_action and variable.actions or {}) do
    assign(scene, nil, variable.by_action[action], given)
  end
end

---@param holder utility.tune.Scene|utility.tune.SceneTarget
---@return any
local function copied(holder)
  local copy = tables.copy(holder)
  copy.values, copy.given = tables.copy(holder.values), tables.copy(holder.given)
  return copy
end

---@param scene utility.tune.Scene
---@return utility.tune.Scene
function settings.copy(scene)
  local copy, copies = copied(scene), {}
  copy.targets = scene.targets and {}
  for action, targets in pairs(scene.targets or {}) do
    if not copies[targets] then
      copies[targets] = {}
      for place, target in ipairs(targets) do
        copies[targets][place] = copied(target)
      end
    end
    copy.targets[action] = copies[targets]
  end
  return copy
end

---Changes a scene in place. Siblings that were not given go along. Nothing is checked.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param setting utility.tune.Setting
---@param given any A raw number, or what the field holds.
---@return utility.tune.Scene scene
function settings.set(model, scene, setting, given)
  local variable, action = setting.variable, setting.action
  if action and targets_of(scene, action) == ONE_TARGET then
    scene.targets = scene.targets or {}
    scene.targets[action] = { copied(ONE_TARGET[1]) }
    situation.share_targets(model, scene.targets)
  end
  assign(scene, action and scene.targets[action][setting.place], variable, given)
  for _, targets in pairs(not action and variable.per_target and scene.targets or {}) do
    for _, target in ipairs(targets) do
      if not setting.spares_targets then
        assign(scene, target, variable, given)
      elseif not siblings.giver(variable, {}, target.given) then
        target.values[variable.name] = nil -- The mark of the current target.
      end
    end
  end
  mapped_facts.follow(model, scene)
  return scene
end

return settings
