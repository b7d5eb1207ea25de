-- Scenarios: what must hold over a region of situations. Mistakes are thrown by `check.fail`.

local check = require "utility.declare.check"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"
local variables = require "utility.tune.model.variables"

local scenario = {}

---@class utility.Scenario
---@field name? string
---@field given? table<string, any> A situation, in which `{ lo, hi }` means every value between.
---@field expect? string|string[] One of these must be chosen.
---@field avoid? string|string[] None of these may be.

---The raw values that one variable may take.
---@class utility.tune.Domain
---@field lo number
---@field hi number
---@field choices? number[] Rising; then it takes no others.
---@field labels? table<number, any> The key or boolean that stands for a choice.

---@class utility.tune.RegionTarget
---@field domains table<string, utility.tune.Domain> Only its own.
---@field name? string

---A checked scenario. It suits every brain that differs only in its numbers.
---@class utility.tune.Region
---@field name string
---@field domains table<string, utility.tune.Domain> Of every variable.
---@field stated table<string, true> The variables that the scenario gives.
---@field targets table<string, utility.tune.RegionTarget[]>
---@field current? string
---@field target? integer
---@field expect? string[]
---@field avoid? string[]
---@field allows table<string|false, boolean> By action; `false` is choosing nothing.
---@field absent? table<string, true> Actions to leave out.

local MOST_SCENARIOS = 10000
local MOST_TARGETS = 1000

---@param labels table<number, any>
---@param raws number[]
---@return utility.tune.Domain
local function one_of(raws, labels)
  table.sort(raws)
  local choices = {}
  for _, raw in ipairs(raws) do
    choices[#choices + 1] = raw ~= choices[#choices] and raw + 0.0 or nil
  end
  return { lo = choices[1], hi = choices[#choices], choices = choices, labels = labels }
end

---@param variable utility.tune.Variable
---@param given any
---@param place string
---@return utility.tune.Domain
local function check_domain(variable, given, place)
  local name, raws, labels = text.quote(variable.name), {}, {}
  local is_list = type(given) == "table" and not (variable.values and variable.values[given])
  if is_list and (given[1] == nil or next(given, next(given)) == nil and next(given) ~= 1) then
    check.fail(place, "%s must be a value, or a range such as { 0, 15 }", name)
  end
  local items = is_list and check.plain_list(place, name, given, check.anything) or { given }
  local all_numbers = true
  for i, item in ipairs(items) do
    raws[i], all_numbers =
      situation.raw(variable, item, place), all_numbers and type(item) == "number"
    if type(item) == "string" or type(item) == "boolean" then
      labels[raws[i]] = item
    end
  end
  if all_numbers and #raws > 2 then
    local format = "%s has %d numbers, but a range is { lo, hi }; write decimals with a point"
    check.fail(place, format, name, #raws)
  elseif all_numbers and #raws == 2 then
    return { lo = math.min(raws[1], raws[2]) + 0.0, hi = math.max(raws[1], raws[2]) + 0.0 }
  end
  return one_of(raws, labels)
end

---Reads the ranges of a table of values, and makes a plain situation of it for `situation.check`.
---@param model utility.tune.Model
---@param given table
---@param place string
---@return table<string, utility.tune.Domain> domains
---@return table plain
local function split(model, given, place)
  local domains, plain = {}, tables.copy(given)
  for _, name in ipairs(text.sorted_keys(given)) do
    local variable, item = model.by_name[name], given[name]
    local is_special = (name == "current" and model.action_index[item])
      or (name == "targets" and type(item) == "table" and item[1] == nil)
    if variable and not is_special then
      local domain, other = check_domain(variable, item, place), domains[variable.name]
      if other and (other.lo ~= domain.lo or other.hi ~= domain.hi) then
        local format = "%s is another name for %s; give only one of them"
        local alias = name == variable.name and variable.aliases[1] or name
        check.fail(place, format, text.quote(alias), text.quote(variable.name))
      end
      domains[variable.name], plain[name] = domain, domain.lo
    end
  end
  return domains, plain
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
      local domains, values = split(model, target, where)
      targets[action][index] = { domains = domains, name = not domains.name and target.name or nil }
      return values
    end
    targets[action] = {}
    plain.targets[action] =
      check.plain_list(place, "targets." .. action, given[action], split_target)
  end
  return targets
end

---@param variable utility.tune.Variable
---@return utility.tune.Domain
local function all_values(variable)
  local raws, labels = variables.listed(variable), {}
  raws[#raws + 1] = variable.default
  for _, key in ipairs(text.sorted_keys(variable.values)) do
    labels[variable.values[key]] = labels[variable.values[key]] or key
  end
  return one_of(raws, labels)
end

---What a variable that is left out may be: anything within its ranges.
---@param model utility.tune.Model
---@param domains table<string, utility.tune.Domain> Those known so far.
---@param variable utility.tune.Variable
---@param depth integer Stops ranges whose ends are each other's inputs.
---@return utility.tune.Domain
local function whole_domain(model, domains, variable, depth)
  if variable.kind == "gate" then
    return one_of({ 1 }, { true })
  elseif variable.values and next(variable.values) ~= nil then
    return all_values(variable)
  end
  local ends = tables.copy(variable.span or {})
  for _, range in ipairs(variable.ranges) do
    for _, operand in ipairs { range.lo, range.hi } do
      local source = type(operand) == "table" and model.by_input[operand.input]
      local domain = source and domains[source.name]
        or source and depth < 2 and whole_domain(model, domains, source, depth + 1)
        or { lo = source and 0 or operand, hi = source and 1 or operand }
      ends[#ends + 1], ends[#ends + 2] = domain.lo, domain.hi
    end
  end
  table.sort(ends)
  return { lo = variables.clamp(variable, ends[1]), hi = variables.clamp(variable, ends[#ends]) }
end

---@param model utility.tune.Model
---@param place string
---@param what string
---@param given any
---@return string[]?
local function check_actions(model, place, what, given)
  local function check_action(_, _, item)
    local spec = value.spec(item, "action")
    if not spec and type(item) ~= "string" then
      check.refuse(place, what, "an action's name or a list of them", item)
    end
    return situation.action(model, spec and spec.name or item, place .. ": " .. what).name
  end
  if type(given) ~= "table" then
    return given ~= nil and { check_action(place, what, given) } or nil
  elseif next(given) == nil then
    check.fail(place, "%s is an empty list; name an action, or leave it out", what)
  end
  return check.plain_list(place, what, given, check_action)
end

---@param model utility.tune.Model
---@param region utility.tune.Region
---@param place string
local function settle_allowed(model, region, place)
  local allows = { [false] = not region.expect }
  for _, action in ipairs(model.plan.actions) do
    allows[action.name] = not region.expect
  end
  for _, name in ipairs(region.expect or {}) do
    allows[name] = true
  end
  for _, name in ipairs(region.avoid or {}) do
    for _, expected in ipairs(region.expect or {}) do
      if expected == name then
        check.fail(place, "it both expects and avoids %s; keep one", text.quote(name))
      end
    end
    allows[name] = false
  end
  region.allows = allows
end

local check_keys = check.options {
  name = check.name,
  given = check.anything,
  expect = check.anything,
  avoid = check.anything,
}

---@param model utility.tune.Model
---@param given table
---@param place string
local function refuse_stray_values(model, given, place)
  for _, key in ipairs(text.sorted_keys(given)) do
    local is_own = key == "name" or key == "given" or key == "expect" or key == "avoid"
    if not is_own and (model.by_name[key] or key == "current" or key == "targets") then
      check.fail(place, "%s belongs in given = { ... }; move it there", text.quote(key))
    end
  end
end

---@param model utility.tune.Model
---@param given any
---@param place string Such as "scenarios.lua: scenario 3".
---@param name? string For one that has none.
---@return utility.tune.Region
function scenario.check(model, given, place, name)
  if type(given) ~= "table" then
    check.refuse(place, "it", 'a table such as { given = { health = 5 }, expect = "flee" }', given)
  end
  place = type(given.name) == "string" and ("%s (%s)"):format(place, text.quote(given.name))
    or place
  refuse_stray_values(model, given, place)
  local options = check_keys(place, given)
  if options.given ~= nil and type(options.given) ~= "table" then
    check.refuse(place, "given", "a table of values by name", options.given)
  end
  local domains, plain = split(model, options.given or {}, place)
  local region = { name = options.name or name or place, domains = {}, stated = {} }
  region.targets = split_targets(model, plain, place)
  local scene = situation.check(model, plain, place)
  region.current, region.target = scene.current, scene.target
  region.expect = check_actions(model, place, "expect", options.expect)
  region.avoid = check_actions(model, place, "avoid", options.avoid)
  if not region.expect and not region.avoid then
    check.fail(place, 'it says nothing of what must hold; add expect = "..." or avoid = "..."')
  end
  settle_allowed(model, region, place)
  for _, variable in ipairs(model.list) do
    local stated = domains[variable.name]
    region.stated[variable.name] = stated and true
    region.domains[variable.name] = stated or whole_domain(model, domains, variable, 0)
  end
  return region
end

---A single scenario will do for a list. Anything else stays as it is.
---@param given any
---@return any
function scenario.as_list(given)
  local is_one = type(given) == "table" and (given.expect or given.avoid or given.given)
  return is_one and not given[1] and { given } or given
end

---Checks a list of scenarios.
---@param model utility.tune.Model
---@param given any
---@param place string The file or the function.
---@return utility.tune.Region[]
function scenario.check_all(model, given, place)
  return check.plain_list(place, "the scenarios", scenario.as_list(given), function(_, _, item, i)
    check.at_most(place, "scenarios", i, MOST_SCENARIOS, "split them among files")
    local name = "scenario " .. i
    return scenario.check(model, item, place .. ": " .. name, name)
  end)
end

return scenario
