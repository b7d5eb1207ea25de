-- `simulate_goals` also has the world write the facts that an action gives. One that is in the brain's
-- `facts` has no field to write.

local check = require "utility.declare.check"
local field = require "utility.declare.field"
local objects = require "utility.objects"
local tables = require "utility.tables"

local facts = {}

local HAS_FIELDS = { table = true, userdata = true, cdata = true }
local WEAK_KEYS = { __mode = "k" }

---@alias utility.world.GivenField { fact: string, value: boolean, keys: string[] }

---@type table<utility.Plan, table<utility.plan.Condition[], utility.world.GivenField[]>>
local given_by_brain = setmetatable({}, WEAK_KEYS)

---Those of an action's `gives` that are fields, for the agents of one brain.
---@param brain utility.Plan
---@param gives utility.plan.Condition[]
---@return utility.world.GivenField[]
local function given_fields(brain, gives)
  local known = given_by_brain[brain] or setmetatable({}, WEAK_KEYS)
  given_by_brain[brain] = known
  if not known[gives] then
    local planned = tables.by_name(brain.facts or {}) --[[@as table<string, utility.plan.Fact>]]
    local found = {}
    for _, given in ipairs(gives) do
      if not (planned[given.fact] and planned[given.fact].is_mapped) then
        found[#found + 1] = tables.merged(given, field.check("gives", "a fact", given.fact))
      end
    end
    known[gives] = found
  end
  return known[gives]
end

---A fact that is a number stays one, and a count that is above 0 already is kept.
---@param agent any
---@param given utility.world.GivenField
local function set_fact(agent, given)
  local holder, key = agent, nil
  for _, inner in ipairs(given.keys) do
    if key then
      holder = holder[key]
    end
    key = inner
    if not HAS_FIELDS[type(holder)] then
      local format = "fact %s cannot be set, since it would be a field of %s; "
        .. "map it in the brain's facts to leave it to the game"
      error(format:format(check.show(given.fact), check.show(holder)), 0)
    end
  end
  local old = objects.unboxed(holder[key])
  if type(old) ~= "number" then
    holder[key] = given.value
  elseif (old > 0) ~= given.value then
    holder[key] = given.value and 1 or 0
  end
end

---Sets the facts that an action which is done gives.
---@param agent any
---@param brain utility.Plan
---@param gives utility.plan.Condition[]
function facts.give(_, agent, _, brain, gives)
  for _, given in ipairs(given_fields(brain, gives)) do
    set_fact(agent, given)
  end
end

return facts
