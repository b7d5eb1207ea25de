-- Whose decisions a trace holds: which of the brains under replay each recorded brain stands for.
-- A family is a recorded brain with all that it replaced or gave way to.

local check = require "utility.declare.check"
local json = require "utility.files.json"
local params = require "utility.declare.params"
local tables = require "utility.tables"
local text = require "utility.text"

local owners = {}

local UNLIKE = { 0, math.huge }

---@class utility.tune.Claimant
---@field plan utility.Plan
---@field name? string What its project calls it.

---@param claimant utility.tune.Claimant
---@param recorded utility.trace.Brain
---@return integer agreement 1 or -1; 0 if one of them has no name of its own.
local function name_agreement(claimant, recorded)
  local own = claimant.plan.name
  for _, name in ipairs { own or claimant.name, claimant.name } do
    if json.readable(name) == recorded.name then
      return 1
    end
  end
  return own and recorded.name and -1 or 0
end

---Whether a recorded brain has a plan's actions, in their order.
---@param plan utility.Plan
---@param recorded utility.trace.Brain
---@return boolean
function owners.has_same_actions(plan, recorded)
  local own = table.concat(tables.names(plan.actions), "\0")
  return json.readable(own) == table.concat(tables.names(recorded.actions), "\0")
end

---Whether nothing that is cheap to compare tells two brains apart.
---@param plan utility.Plan
---@param alike integer How many numbers they share.
---@param recorded utility.trace.Brain
---@return boolean
local function seems_identical(plan, alike, recorded)
  local given = type(recorded.definition) == "table" and recorded.definition or plan
  return alike == tables.count(recorded.params)
    and owners.has_same_actions(plan, recorded)
    and plan.select.kind == recorded.select
    and not plan.adverts == not given.adverts
end

---@param claimant utility.tune.Claimant
---@param numbers table<string, number> By the path as a trace spells it.
---@param recorded utility.trace.Brain
---@return number[] likeness To be compared from the first on.
local function likeness(claimant, numbers, recorded)
  local actions, names, shared, alike = claimant.plan.actions, {}, 0, 0
  for _, action in ipairs(recorded.actions) do
    names[action.name] = true
  end
  for _, action in ipairs(actions) do
    shared = shared + (names[json.readable(action.name)] and 1 or 0)
  end
  for path, number in pairs(numbers) do
    alike = alike + (recorded.params[path] == number and 1 or 0)
  end
  local all = #actions + #recorded.actions - shared
  local is_related = (shared > 0 or all == 0) and 1 or 0
  return {
    is_related,
    name_agreement(claimant, recorded),
    all > 0 and shared / all or 1,
    alike,
    seems_identical(claimant.plan, alike, recorded) and 1 or 0,
  }
end

---@param a number[]
---@param b number[]
---@return number order Above 0 if `a` is the more alike.
local function compare(a, b)
  for i = 1, #a do
    if a[i] ~= b[i] then
      return a[i] - b[i]
    end
  end
  return 0
end

---@param plan utility.Plan
---@return table<string, number> numbers By the path as a trace spells it.
function owners.numbers_of(plan)
  local numbers = {}
  for _, param in ipairs(params.list(plan)) do
    numbers[json.readable(param.path)] = param.value
  end
  return numbers
end

---The families that are most like a brain.
---@param claimant utility.tune.Claimant
---@param brains utility.trace.Brain[]
---@param family table<integer, integer>
---@param has_choice boolean Listing the numbers of a large brain is dear.
---@return table<integer, boolean> chosen
---@return number[] likeness
local function most_alike(claimant, brains, family, has_choice)
  local numbers, best, chosen = has_choice and owners.numbers_of(claimant.plan) or {}, UNLIKE, {}
  for _, recorded in ipairs(brains) do
    local own = likeness(claimant, numbers, recorded)
    if compare(own, best) > 0 then
      best, chosen = own, {}
    end
    chosen[family[recorded.brain]] = compare(own, best) == 0 or chosen[family[recorded.brain]]
  end
  return chosen, best
end

---A game may swap between two brains of its project, which puts both in one family.
---@param claimants utility.tune.Claimant[]
---@param place integer Of the one that has the recorded brain's family.
---@param recorded utility.trace.Brain
---@return integer place
local function prefer_namesake(claimants, place, recorded)
  for other, claimant in ipairs(claimants) do
    if
      name_agreement(claimant, recorded) > math.max(0, name_agreement(claimants[place], recorded))
    then
      return other
    end
  end
  return place
end

---Each brain claims the families that are most like it, and the better claim wins. Among several,
---none claims a brain that has another name.
---@param claimants utility.tune.Claimant[]
---@param brains utility.trace.Brain[] In order.
---@param path string The trace's.
---@return utility.trace.Brain[][] owned For each claimant.
function owners.assign(claimants, brains, path)
  local family, claims, owned, has_choice = {}, {}, {}, #claimants > 1
  for _, recorded in ipairs(brains) do
    family[recorded.brain] = family[recorded.replaces] or recorded.brain
    has_choice = has_choice or family[recorded.brain] ~= brains[1].brain
  end
  for place, claimant in ipairs(claimants) do
    local chosen, best = most_alike(claimant, brains, family, has_choice)
    for first, is_chosen in pairs((best[2] >= 0 or #claimants == 1) and chosen or {}) do
      if is_chosen and compare(best, claims[first] and claims[first].likeness or UNLIKE) > 0 then
        claims[first] = { place = place, likeness = best }
      end
    end
    owned[place] = {}
  end
  for _, recorded in ipairs(brains) do
    local claim = claims[family[recorded.brain]]
    if claim then
      table.insert(owned[prefer_namesake(claimants, claim.place, recorded)], recorded)
    end
  end
  if brains[1] and not next(claims) then
    local whose = #claimants == 1 and "has any of this brain's actions"
      or "is one of this project's"
    check.fail(text.printable(path), "no brain in it %s", whose)
  end
  return owned
end

return owners
