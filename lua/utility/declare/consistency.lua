-- The checks that need a whole brain or a whole advert: no single constructor could make them.

local actions = require "utility.declare.action"
local check = require "utility.declare.check"
local input = require "utility.declare.input"
local input_kinds = require "utility.plan.input_kinds"
local options = require "utility.plan.options"
local term = require "utility.declare.term"
local text = require "utility.text"
local value = require "utility.declare.value"

local consistency = {}

---@param part utility.declare.Spec
---@return string
local function place_of(part)
  return value.label(part.is, part.name)
end

---@param place string
---@param action utility.declare.Action
local function check_untargeted(place, action)
  local function refuse(what)
    local cure = action.group and ", or move it out of the group" or ""
    check.fail(place, "%s needs a target, but it has no targets; add targets%s", what, cure)
  end
  actions.each_input(action, function(spec)
    if input_kinds.needs_target(spec) then
      refuse(value.label("input", spec.name))
    end
  end)
  if #action.filter > 0 then
    refuse("filter (unlike when)")
  end
  for _, option in ipairs(options.action) do
    if option.needs_targets and action[option.name] then
      refuse(option.name)
    end
  end
end

---@param place string
---@param action utility.declare.Action
local function check_targeted(place, action)
  for _, used in ipairs(input.of_gates(action.when)) do
    if input_kinds.by_name[used.kind].of_current then
      local format = "input %s differs from target to target, so when cannot ask it; use filter"
      check.fail(place, format, text.quote(used.name))
    end
  end
end

---Refuses a repeated name, and returns a check that a name is among them.
---@param place string
---@param is string
---@param specs utility.declare.Spec[]
---@return fun(user: string, what: string, name: string)
local function check_names(place, is, specs)
  local names, known = {}, {}
  for i, spec in ipairs(specs) do
    if known[spec.name] then
      local both = known[spec.name] == spec.is and "two " .. spec.is .. "s"
        or "a group and an action"
      check.fail(place, "%s are named %s; rename one", both, text.quote(spec.name))
    end
    names[i], known[spec.name] = spec.name, spec.is
  end
  return function(user, what, name)
    if not known[name] then
      local cure = text.did_you_mean(name, names) or ("; add it to the brain's %ss"):format(is)
      check.fail(user, "%s unknown %s %s%s", what, is, text.quote(name), cure)
    end
  end
end

---@param action utility.declare.Action Resolved.
---@param group? utility.declare.Group
---@param aggregate string The brain's.
local function check_in_brain(action, group, aggregate)
  local place = place_of(action) .. (group and ", with what it has from " .. place_of(group) or "")
  local check_targets = action.targets and check_targeted or check_untargeted
  check_targets(place, action)
  term.check_weights(place, action.aggregate or aggregate, action.terms)
  if group then
    actions.check_fallback(place, action)
    term.measure(place, action.terms, 0)
  end
end

---@param place string
---@param settings table The brain's options, with their defaults.
---@param resolved utility.declare.Action[] The groups, and then the actions.
---@param groups utility.declare.Group[]
function consistency.check_brain(place, settings, resolved, groups)
  local require_action = check_names(place, "action", resolved)
  local require_goal = check_names(place, "goal", settings.goals or {})

  for i = #groups + 1, #resolved do
    local action = resolved[i]
    check_in_brain(action, groups[action.group], settings.aggregate)
    for _, effect in ipairs(action.effects or {}) do
      require_goal(place_of(action), "has an effect on", effect.goal)
    end
  end

  local function check_since(spec)
    if spec.action and not settings.adverts then
      require_action(place_of(spec), "counts the time since", spec.action)
    end
  end
  for _, part in ipairs(resolved) do
    actions.each_input(part, check_since)
  end
  actions.each_input(settings, check_since)
end

---@param action utility.declare.Action
function consistency.check_advert(action)
  local place = place_of(action)
  if action.targets then
    check.fail(place, "an advert's target is the object that offers it; remove targets")
  elseif action.fallback then
    check.fail(place, "an advert cannot be a fallback; put the fallback in the brain")
  elseif not action.aggregate then
    term.check_weights(place, "an advert without its own aggregate", action.terms)
  end
  check_targeted(place, action)
end

return consistency
