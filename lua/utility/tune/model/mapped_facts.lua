-- Facts that are gates on inputs, as "has 3 wood" is. In a scene, whichever of the two is left out
-- follows the other. If both are given, each has what it was given, as siblings do.

local ranges = require "utility.tune.model.ranges"
local siblings = require "utility.tune.model.siblings"
local tables = require "utility.tables"

local mapped_facts = {}

---@param model utility.tune.Model
---@param fact utility.tune.Variable
---@param values table<string, number>
---@return number lo
---@return number hi
local function range_of(model, fact, values)
  local entry = model.plan.inputs[fact.reads]
  return ranges.operand(model, entry.lo, values), ranges.operand(model, entry.hi, values)
end

---@param model utility.tune.Model
---@param fact utility.tune.Variable
---@param values table<string, number>
---@return boolean
local function passes(model, fact, values)
  local lo, hi = range_of(model, fact, values)
  return (values[model.by_input[fact.reads].name] - lo) / (hi - lo) > 0
end

---Whether the facts that a scene gives, and that read those siblings, are so under these values.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param sibling_list utility.tune.Variable[]
---@param values table<string, number>
---@return boolean
local function agrees(model, scene, sibling_list, values)
  for _, fact in ipairs(model.mapped_facts) do
    local counts = scene.given[fact.name] ~= nil
      and model.by_input[fact.reads].siblings == sibling_list
    if counts and passes(model, fact, values) ~= (scene.values[fact.name] > 0) then
      return false
    end
  end
  return true
end

---Moves a fact's input to an end of its range, or to one of its `values`, if that suits the facts.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param fact utility.tune.Variable
local function move_input(model, scene, fact)
  local input = model.by_input[fact.reads]
  local listed = ranges.listed(input)
  for _, raw in ipairs(listed[1] and listed or { range_of(model, fact, scene.values) }) do
    local values = tables.copy(scene.values)
    for _, other in ipairs(input.siblings) do
      values[other.name] = siblings.follow(other, input, raw) or values[other.name]
    end
    if agrees(model, scene, input.siblings, values) then
      scene.values = values
      return
    end
  end
end

---Whether a scene gives the input that a variable reads, if it is such a fact.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param variable utility.tune.Variable
---@return boolean
function mapped_facts.has_given_input(model, scene, variable)
  local input = model.by_input[variable.reads]
  return input ~= nil and siblings.giver(input, scene.given) ~= nil
end

---Brings the facts and their inputs into line.
---@param model utility.tune.Model
---@param scene utility.tune.Scene It has every value.
function mapped_facts.follow(model, scene)
  for _, fact in ipairs(model.mapped_facts) do
    local is_free = not mapped_facts.has_given_input(model, scene, fact)
    if is_free and not agrees(model, scene, model.by_input[fact.reads].siblings, scene.values) then
      move_input(model, scene, fact)
    end
  end
  for _, fact in ipairs(model.mapped_facts) do
    if scene.given[fact.name] == nil then
      scene.values[fact.name] = passes(model, fact, scene.values) and 1 or 0
    end
  end
end

---Where a fact has the name of the input that it reads, a boolean under that name is the fact's.
---@param model utility.tune.Model
---@param given utility.Situation Or a scenario's; it is changed.
function mapped_facts.take_booleans(model, given)
  for _, fact in ipairs(model.mapped_facts) do
    local name = model.by_input[fact.reads].name
    local item = given[name]
    local is_boolean = type(item) == "boolean"
      or type(item) == "table" and type(item[1]) == "boolean"
    if is_boolean and model.facts[name] == fact and given[fact.name] == nil then
      given[fact.name], given[name] = item, nil
    end
  end
end

return mapped_facts
