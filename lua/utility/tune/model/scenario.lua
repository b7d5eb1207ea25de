-- Scenarios: what must hold over a region of situations. Mistakes are thrown by `check.fail`.

local check = require "utility.declare.check"
local domains = require "utility.tune.model.domains"
local groups = require "utility.plan.groups"
local models = require "utility.tune.model.models"
local offers = require "utility.tune.model.offers"
local projects = require "utility.declare.project"
local siblings = require "utility.tune.model.siblings"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local target_names = require "utility.tune.model.target_names"
local text = require "utility.text"
local value = require "utility.declare.value"

local scenario = {}

---@class utility.Scenario
---@field name? string
---@field brain? string Which of a project's.
---@field adverts? (string|utility.Action)[] Those on offer; default: the project's.
---@field given? table<string, any> A situation, in which `{ lo, hi }` means every value between.
---@field expect? string|string[] One of these actions, or of those in these groups, must be chosen, as the purpose or as its first step.
---@field avoid? string|string[] None of these may be.

---@class utility.tune.RegionTarget
---@field domains table<string, utility.tune.Domain> Only its own.
---@field name? string

---A checked scenario. It suits every brain that differs only in its numbers.
---@class utility.tune.Region
---@field name string
---@field domains table<string, utility.tune.Domain> Of every variable.
---@field stated table<string, utility.tune.Domain> Those that the scenario gives.
---@field targets table<string, utility.tune.RegionTarget[]> By action, as the scenario lists them.
---@field brain? string
---@field other_adverts? utility.Action[] On offer, but not in the project.
---@field offered? string[] The adverts on offer; nil if the brain takes some and nothing says which.
---@field unknown_advert? string Then, a name in `expect` or `avoid` that could only be an advert's.
---@field current? string An action; or a group that the agent is in with nothing running.
---@field in_any_group? true Without `current`, it may still be in any group, with its momentum.
---@field target? integer
---@field expect? string[]
---@field avoid? string[]
---@field allows table<string|false, boolean> By action, if it needs no step; `false` is choosing nothing.
---@field expected table<string, string> For each action that `expect` covers, its name there.
---@field avoided table<string, string> Likewise.

local MOST_SCENARIOS = 10000
local MOST_TARGETS = 1000

---Reads the ranges of a table of values, and makes a plain situation of it for `situation.check`.
---@param model utility.tune.Model
---@param given table
---@param place string
---@return table<string, utility.tune.Domain> stated
---@return table plain
local function split(model, given, place)
  local stated, plain = {}, tables.copy(given)
  for _, name in ipairs(text.sorted_keys(given)) do
    local variable, item = model.by_name[name], given[name]
    local is_special = (name == "current" and models.named(model, item))
      or (name == "targets" and type(item) == "table" and item[1] == nil)
    if variable and not is_special then
      local domain, other = domains.check(variable, item, place), stated[variable.name]
      if other and (other.lo ~= domain.lo or other.hi ~= domain.hi) then
        local format = "%s is another name for %s; give only one of them"
        local alias = name == variable.name and variable.aliases[1] or name
        check.fail(place, format, text.quote(alias), text.quote(variable.name))
      end
      stated[variable.name], plain[name] = domain, siblings.spell(variable, domain.lo)
    end
  end
  return stated, plain
end

---Anything malformed is left in `plain`, for `situation.check` to refuse.
---@param model utility.tune.Model
---@param plain table
---@param place string
---@return table<string, utility.tune.RegionTarget[]>
local function split_targets(model, plain, place)
  local targets, given = {}, plain.targets
  if type(given) ~= "table" or given[1] ~= nil then
    return targets
  end
  plain.targets = {}
  for _, action in ipairs(text.sorted_keys(given)) do
    local function split_target(_, _, target, index)
      check.at_most(place, "targets", index, MOST_TARGETS, "give fewer")
      if type(target) ~= "table" then
        return target
      end
      local where = ("%s: target %d of %s"):format(place, index, text.quote(action))
      local own, values = split(model, target, where)
      targets[action][index] = { domains = own, name = not own.name and target.name or nil }
      return values
    end
    targets[action] = {}
    plain.targets[action] =
      check.plain_list(place, "targets." .. action, given[action], split_target)
  end
  return targets
end

---@param item any An action, a group or a name.
---@return any
local function name_of(item)
  return (value.spec(item, "action") or value.spec(item, "group") or { name = item }).name
end

---@param model utility.tune.Model
---@param region utility.tune.Region
---@param place string
---@param what "expect"|"avoid"
---@param given any
---@return string[]?
local function check_actions(model, region, place, what, given)
  local function check_action(_, _, item)
    local name = name_of(item)
    if type(name) ~= "string" then
      check.refuse(place, what, "an action's name or a list of them", item)
    end
    local is_known = region.offered
      or models.named(model, name)
      or text.did_you_mean(name, situation.names(model))
    region.unknown_advert = region.unknown_advert or not is_known and name or nil
    return is_known and situation.action_or_group(model, name, place .. ": " .. what).name or name
  end
  if type(given) ~= "table" then
    return given ~= nil and { check_action(place, what, given) } or nil
  elseif next(given) == nil then
    check.fail(place, "%s is an empty list; name an action, or leave it out", what)
  end
  return check.plain_list(place, what, given, check_action)
end

---Whether a decision suits a scenario. A name matches its purpose, or the step that is taken now.
---@param region utility.tune.Region
---@param purpose string|false
---@param step string|false The purpose itself, if it needs none.
---@return boolean allows
---@return string? exception If `expect` covers the decision in vain, the name in `avoid` that does.
function scenario.allows(region, purpose, step)
  local is_expected = (region.expected[purpose] or region.expected[step]) ~= nil
  local avoided = region.avoided[step] or region.avoided[purpose]
  return not avoided and (is_expected or not region.expect), is_expected and avoided or nil
end

---A name covers the adverts that have it too. What is avoided is left out of an expected group.
---@param model utility.tune.Model
---@param region utility.tune.Region
---@param place string
local function settle_allowed(model, region, place)
  local named = {}
  for _, name in ipairs(region.expect or {}) do
    named[name] = "expected"
  end
  for _, name in ipairs(region.avoid or {}) do
    for _, expected in ipairs(region.expect or {}) do
      local inner = models.named(model, expected)
      if expected == name then
        check.fail(place, "it both expects and avoids %s; keep one", text.quote(name))
      elseif inner and models.is_within(model, inner, name) then
        local format = "it expects %s but avoids its group %s; keep one"
        check.fail(place, format, text.quote(expected), text.quote(name))
      end
    end
    named[name] = "avoided"
  end
  region.allows, region.expected, region.avoided = { [false] = not region.expect }, {}, {}
  for _, action in ipairs(model.plan.actions) do
    local names, by = tables.names(groups.around(model.plan, action)), {}
    names[#names + 1] = named[action.name] and action.name or action.called
    for _, name in ipairs(names) do
      by[named[name] or "neither"] = name
    end
    region.expected[action.name], region.avoided[action.name] = by.expected, by.avoided
    region.allows[action.name] = scenario.allows(region, action.name, action.name)
  end
end

local KEYS = {
  name = check.name,
  brain = check.name,
  adverts = check.anything,
  given = check.anything,
  expect = check.anything,
  avoid = check.anything,
}
local check_keys = check.options(KEYS)

---@param model utility.tune.Model
---@param given table
---@param place string
local function refuse_stray_values(model, given, place)
  for _, key in ipairs(text.sorted_keys(given)) do
    if not KEYS[key] and (model.by_name[key] or key == "current" or key == "targets") then
      check.fail(place, "%s belongs in given = { ... }; move it there", text.quote(key))
    end
  end
  for _, key in ipairs(type(given.given) == "table" and text.sorted_keys(given.given) or {}) do
    if KEYS[key] and not model.by_name[key] then
      check.fail(place, "%s belongs beside given; move it out of there", text.quote(key))
    end
  end
end

---@param given any
---@param place string
---@return string
local function place_of(given, place)
  if type(given) ~= "table" then
    check.refuse(place, "it", 'a table such as { given = { health = 5 }, expect = "flee" }', given)
  end
  return type(given.name) == "string" and ("%s (%s)"):format(place, text.quote(given.name)) or place
end

---Checks a scenario against a model that has its brain and its adverts.
---@param model utility.tune.Model
---@param given any
---@param place string Such as "scenarios.lua: scenario 3".
---@param name? string For one that has none.
---@return utility.tune.Region
function scenario.check(model, given, place, name)
  place = place_of(given, place)
  refuse_stray_values(model, given, place)
  local options = check_keys(place, given)
  if options.given ~= nil and type(options.given) ~= "table" then
    check.refuse(place, "given", "a table of values by name", options.given)
  end
  local region = { name = options.name or name or place, domains = {} }
  local stated, plain = split(model, target_names.nested(model, options.given or {}, place), place)
  region.stated, region.targets = stated, split_targets(model, plain, place)
  local scene = situation.check(model, plain, place)
  region.current, region.target = scene.current, scene.target
  offers.check(model, region, place, options.adverts)
  region.expect = check_actions(model, region, place, "expect", options.expect)
  region.avoid = check_actions(model, region, place, "avoid", options.avoid)
  if not region.expect and not region.avoid then
    check.fail(place, 'it says nothing of what must hold; add expect = "..." or avoid = "..."')
  end
  settle_allowed(model, region, place)
  for _, variable in ipairs(model.every) do
    region.domains[variable.name] = siblings.given(variable, stated)
      or domains.whole(model, region, variable)
  end
  return region
end

---A single scenario will do for a list. Anything else stays as it is.
---@param given any
---@return any
local function as_list(given)
  local is_one = type(given) == "table" and (given.expect or given.avoid or given.given)
  return is_one and not given[1] and { given } or given
end

---The model that a region is about, in its project or in one that differs only in its numbers.
---@param project utility.declare.Project
---@param region { brain: string?, other_adverts: utility.Action[]? }
---@param place? string
---@return utility.tune.Model model
---@return utility.declare.Member brain
function scenario.model(project, region, place)
  local member = projects.brain(project, place or "scenario", region.brain)
  return models.of(project, member, region.other_adverts), member
end

---The model of a scenario that may be wrong in all but its brain.
---@param project utility.declare.Project
---@param item table
---@param brain string?
---@return utility.tune.Model
function scenario.model_of_item(project, item, brain)
  local about = { brain = brain, other_adverts = offers.beyond(project, item.adverts) }
  return (scenario.model(project, about))
end

---The names in a scenario's `expect` or `avoid`, unchecked.
---@param given any
---@return string[]
function scenario.names(given)
  local names = {}
  for i, item in ipairs(type(given) == "table" and given or { given }) do
    local name = name_of(item)
    names[i] = type(name) == "string" and name or check.show(name)
  end
  return names
end

---What a file returns as a list, with each scenario unchecked.
---@param given any
---@param place string
---@return any[]
function scenario.items(given, place)
  local items = check.plain_list(place, "the scenarios", as_list(given), check.anything)
  check.at_most(place, "scenarios", #items, MOST_SCENARIOS, "split them among files")
  return items
end

---Checks the scenario at a place in a list.
---@param project utility.declare.Project
---@param item any
---@param place string The file or the function.
---@param index integer
---@param brain? string If it names none.
---@return utility.tune.Region
function scenario.check_item(project, item, place, index, brain)
  local name = "scenario " .. index
  local where = place_of(item, place .. ": " .. name)
  local about = { brain = item.brain ~= nil and check.name(where, "brain", item.brain) or brain }
  about.other_adverts = offers.beyond(project, item.adverts)
  local model, member = scenario.model(project, about, where)
  local region = scenario.check(model, item, place .. ": " .. name, name)
  region.brain, region.other_adverts = member.name, about.other_adverts
  return region
end

---Checks a list of scenarios.
---@param project utility.declare.Project
---@param given any
---@param place string The file or the function.
---@param brain? string For those that name none.
---@return utility.tune.Region[]
function scenario.check_all(project, given, place, brain)
  local regions = {}
  for i, item in ipairs(scenario.items(given, place)) do
    regions[i] = scenario.check_item(project, item, place, i, brain)
  end
  return regions
end

---The lists of targets that a region gives, for every action that has them.
---@param model utility.tune.Model
---@param region utility.tune.Region
---@return table<string, utility.tune.RegionTarget[]>
local function shared_targets(model, region)
  local targets = tables.copy(region.targets)
  situation.share_targets(model, targets)
  return targets
end

---Whether a value in `given` has readers, of which each has a value of its own in its place.
---@param model utility.tune.Model
---@param region utility.tune.Region
---@param variable utility.tune.Variable
---@return boolean
local function is_overridden(model, region, variable)
  local stated, has_reader, is_read = region.stated, false, false
  local targets = variable.per_target and shared_targets(model, region) or {}
  for _, sibling in ipairs(variable.siblings) do
    local follows = siblings.giver(sibling, stated) == variable
    for _, action in ipairs(follows and sibling.actions or {}) do
      local timer = sibling.by_action and sibling.by_action[action]
      for _, target in ipairs(targets[action] or { { domains = {} } }) do
        local own = target.domains[variable.name] or target.domains[sibling.name]
        has_reader, is_read = true, is_read or not (own or timer and stated[timer.name])
      end
    end
    for _, fact in ipairs(follows and model.mapped_facts or {}) do
      if model.by_input[fact.reads] == sibling then
        has_reader, is_read = true, is_read or not stated[fact.name]
      end
    end
  end
  return has_reader and not is_read
end

---The names in `given` of which a proof says nothing, since every target, action or fact that would
---read them is given its own value.
---@param model utility.tune.Model
---@param region utility.tune.Region
---@return string[]
function scenario.overridden(model, region)
  local names = {}
  for _, name in ipairs(text.sorted_keys(region.stated)) do
    names[#names + 1] = is_overridden(model, region, model.by_name[name]) and name or nil
  end
  return names
end

---Whether it is certain that two regions of a model have a situation in common.
---@param model utility.tune.Model
---@param a utility.tune.Region
---@param b utility.tune.Region
---@return boolean
function scenario.overlap(model, a, b)
  if a.current ~= b.current or next(a.targets) or next(b.targets) then
    return false
  end
  for _, variable in ipairs(model.every) do
    local name = variable.name
    local is_tied = variable.siblings[2] and (a.stated[name] ~= nil) ~= (b.stated[name] ~= nil)
    if is_tied or not domains.overlap(a.domains[name], b.domains[name]) then
      return false
    end
  end
  return true
end

return scenario
