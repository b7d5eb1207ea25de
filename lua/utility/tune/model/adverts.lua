-- A brain's plan with adverts as further actions, each over a list of its own: the objects that
-- offer it. That scores as a world does, and lets every tool treat an advert as an action.

local measures = require "utility.tune.model.measures"
local tables = require "utility.tables"
local text = require "utility.text"
local walk = require "utility.plan.walk"

local adverts = {}

---@class utility.plan.Input
---@field called? string In an advert, where `name` may be that of another input.

---@class utility.plan.Action
---@field called? string The advert's name, which an earlier action may have too.
---@field has_namesakes? true A trace had other adverts of that name.

---@param names string[]
---@return fun(name: string): string
local function namer_after(names)
  local unique = text.namer()
  for _, name in ipairs(names) do
    unique(name)
  end
  return unique
end

---The places that an advert's inputs get in a plan. Where the plan has a fact already, the input
---that the advert implies for it gets none.
---@param plan utility.Plan
---@param advert utility.Plan
---@return table<integer, integer>
local function places_of(plan, advert)
  local known, is_spare, places, last = tables.by_name(plan.facts or {}), {}, {}, #plan.inputs
  for _, fact in ipairs(advert.facts or {}) do
    is_spare[fact.input] = known[fact.name] and advert.inputs[fact.input].implied
  end
  for i = 1, #advert.inputs do
    if not is_spare[i] then
      last = last + 1
      places[i] = last
    end
  end
  return places
end

---@param plan utility.Plan
---@param advert utility.Plan
---@param moved fun(reference: { input: integer }): { input: integer }
local function add_facts(plan, advert, moved)
  local facts = tables.by_name(plan.facts or {})
  for _, fact in ipairs(advert.facts or {}) do
    facts[fact.name] = facts[fact.name] or tables.merged(fact, moved(fact))
  end
  plan.facts = next(facts) and {}
  for i, name in ipairs(text.sorted_keys(facts)) do
    plan.facts[i] = facts[name]
  end
end

---@param plan utility.Plan
---@param advert utility.Plan
---@param unique table<string, fun(name: string): string> Of inputs, and of the lists that they count.
---@return fun(reference: { input: integer }): { input: integer }
local function add_inputs(plan, advert, unique)
  local places = places_of(plan, advert)
  local function moved(operand)
    return type(operand) == "table" and { input = places[operand.input] } or operand
  end
  for i, entry in ipairs(advert.inputs) do
    local own = { called = entry.name, name = unique.inputs(advert.name .. "/" .. entry.name) }
    own.lo, own.hi, own.measure = moved(entry.lo), moved(entry.hi), measures.key(advert, entry)
    if entry.space and entry.space.list then
      own.space = tables.merged(entry.space, { list = #plan.lists + entry.space.list })
    end
    plan.inputs[#plan.inputs + 1] = places[i] and tables.merged(entry, own)
  end
  for _, list in ipairs(advert.lists) do
    table.insert(plan.lists, tables.merged(list, { name = unique.lists(list.name) }))
  end
  return moved
end

---@param source utility.Plan
---@param offered utility.Plan[]
---@return utility.Plan
function adverts.add(source, offered)
  local plan, goals = tables.copy(source), tables.by_name(source.goals)
  local unique = {}
  for _, part in ipairs { "inputs", "lists", "actions" } do
    plan[part], unique[part] = tables.copy(source[part]), namer_after(tables.names(source[part]))
  end
  for _, group in ipairs(source.groups or {}) do
    unique.actions(group.name)
  end
  for _, advert in ipairs(offered) do
    local moved = add_inputs(plan, advert, unique)
    local action = walk.map_inputs(advert.actions[1], moved)
    add_facts(plan, advert, moved)
    local effects = action.effects
    action.effects = effects and {}
    for _, effect in ipairs(effects or {}) do
      action.effects[#action.effects + 1] = goals[effect.goal] and effect
    end
    action.called, action.name = action.name, unique.actions(action.name)
    local name = unique.lists(action.name)
    table.insert(plan.lists, { name = name, label = name, kind = "table", value = {} })
    action.list = #plan.lists
    table.insert(plan.actions, action)
  end
  return plan
end

return adverts
