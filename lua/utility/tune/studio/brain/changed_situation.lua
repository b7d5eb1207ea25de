-- Where a click leads. "Why not?" and the map change a setting of a scene and hold all else still,
-- but a situation assumes anew what it leaves out. So this writes the change into the situation, and
-- then each value that would otherwise differ from the scene that was scored.

local settings = require "utility.tune.model.settings"
local siblings = require "utility.tune.model.siblings"
local situation = require "utility.tune.model.situation"
local target_names = require "utility.tune.model.target_names"

local changed_situation = {}

---@class utility.studio.Change
---@field input string The name of a setting.
---@field value number|string|boolean A raw number, or what the field holds.

---The setting of that name. On the page an input's own name is for the targets that lack a value.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param name string
---@return utility.tune.Setting
function changed_situation.setting(model, scene, name)
  local setting = settings.find(model, scene, name, "situation")
  setting.spares_targets = true
  return setting
end

---@param data any
---@return any
local function deep_copy(data)
  local copy = type(data) == "table" and {} or data
  for key, item in pairs(type(data) == "table" and data or {}) do
    copy[key] = deep_copy(item)
  end
  return copy
end

---@param values table A situation, or one of its targets.
---@param variable utility.tune.Variable
---@param item any
local function put(values, variable, item)
  for _, alias in ipairs(variable.aliases) do
    values[alias] = nil
  end
  values[variable.name] = item
end

---A target of a scene, in its situation. It is listed there if it was not.
---@param given utility.Situation
---@param scene utility.tune.Scene
---@param action string
---@param place integer
---@return table
local function target_in(given, scene, action, place)
  local target = scene.targets[action][place]
  target.listed_by = target.listed_by or action
  return target_names.grown(given, target.listed_by, place)[place]
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param given utility.Situation
---@param change utility.studio.Change
local function apply(model, scene, given, change)
  local setting, value = changed_situation.setting(model, scene, change.input), change.value
  local variable = setting.variable
  local raw = type(value) == "number" and value or situation.raw(variable, value)
  settings.set(model, scene, setting, value)
  local values = setting.action and target_in(given, scene, setting.action, setting.place) or given
  put(values, variable, type(value) == "string" and value or siblings.spell(variable, raw))
  for _, own in pairs(variable.by_action or {}) do
    put(given, own, nil)
  end
end

---@param scene utility.tune.Scene
---@param action string
---@param place integer
---@param name string
---@return number
local function target_value(scene, action, place, name)
  local target = ((scene.targets or {})[action] or {})[place]
  return target and target.values[name] or scene.values[name]
end

---Writes a variable into the situation, wherever that would give it another value than the scene has.
---@param variable utility.tune.Variable
---@param scene utility.tune.Scene
---@param given utility.Situation
---@param anew utility.tune.Scene What the situation gives so far.
---@return boolean has_written
local function hold(variable, scene, given, anew)
  local name, has_written = variable.name, false
  if anew.values[name] ~= scene.values[name] then
    put(given, variable, siblings.spell(variable, scene.values[name]))
    return true
  end
  for _, action in ipairs(variable.per_target and scene.targets and variable.actions or {}) do
    for place in ipairs(scene.targets[action] or {}) do
      local raw = target_value(scene, action, place, name)
      if raw ~= target_value(anew, action, place, name) then
        put(target_in(given, scene, action, place), variable, siblings.spell(variable, raw))
        has_written = true
      end
    end
  end
  return has_written
end

---@param model utility.tune.Model
---@param from utility.Situation?
---@param changes utility.studio.Change[] In the order in which they were made to the scene.
---@return utility.Situation
function changed_situation.after(model, from, changes)
  local scene = situation.check(model, from)
  local given = deep_copy(target_names.nested(model, from or {}, "situation"))
  for _, change in ipairs(changes) do
    apply(model, scene, given, change)
  end
  -- What is written can move a sibling or a fact in turn, but never what was written before.
  local anew = situation.check(model, given)
  repeat
    local before = anew
    for _, variable in ipairs(model.every) do
      anew = hold(variable, scene, given, anew) and situation.check(model, given) or anew
    end
  until anew == before
  return given
end

return changed_situation
