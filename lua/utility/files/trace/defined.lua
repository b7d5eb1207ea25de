-- The brains and adverts that one trace has defined, with their numbers and their layouts.

local core = require("utility.core").world
local definitions = require "utility.files.trace.definitions"
local json = require "utility.files.json"
local slots = require "utility.files.trace.slots"
local tables = require "utility.tables"
local value = require "utility.declare.value"

local WEAK_KEYS = { __mode = "k" }

---@class utility.files.Defined
---@field private layouts table<userdata, userdata> By program.
---@field private adverts table<string, userdata> Their layouts, by `advert_key`.
---@field private families table<userdata, { last: integer? }> Of brains that replace each other.
---@field private sources table<any, integer> The numbers of the game's tables and functions.
---@field private of_brains table<any, true> Those of them that a brain has.
---@field private counts { brain: integer, advert: integer, source: integer }
local Defined = {}
Defined.__index = Defined

---@return utility.files.Defined
function Defined.new()
  local self = { adverts = {}, counts = { brain = 0, advert = 0, source = 0 } }
  for _, key in ipairs { "layouts", "families", "sources", "of_brains" } do
    self[key] = setmetatable({}, WEAK_KEYS)
  end
  return setmetatable(self, Defined)
end

---@private
---@param kind "brain"|"advert"|"source"
---@return integer
function Defined:next_number(kind)
  self.counts[kind] = self.counts[kind] + 1
  return self.counts[kind]
end

---@private
---@param source any
---@return integer
function Defined:number_source(source)
  self.sources[source] = self.sources[source] or self:next_number("source")
  return self.sources[source]
end

---Numbers a definition, writes it, and gives the core's form of its slots.
---@private
---@param line table
---@param plan utility.Plan
---@param layout utility.files.Slots
---@param write fun(lines: string)
---@return userdata
function Defined:define(line, plan, layout, write)
  local places, items = tables.places(plan.actions), {}
  for _, list in ipairs { layout.inputs, layout.target_inputs } do
    for _, slot in ipairs(list) do
      items[#items + 1] = slot.input or slot.coordinate
      items[#items + 1] = places[slot.action] or 0
      items[#items + 1] = slot.per_target and 1 or 0
    end
  end
  line[line.type] = self:next_number(line.type)
  write(json.encode(line, { first_key = "type" }) .. "\n")
  return core.layout(line[line.type], #plan.inputs + 2 * #plan.position, #plan.actions, items)
end

---@private
---@param brain userdata
---@param plan utility.Plan
---@param write fun(lines: string)
---@return userdata
function Defined:brain(brain, plan, write)
  local layout, family = slots.of(plan), self.families[brain] or {}
  local line = definitions.brain(brain --[[@as utility.Brain]], layout, function(source)
    self.of_brains[source] = true
    return self:number_source(source)
  end)
  line.replaces = family.last
  local made = self:define(line, plan, layout, write)
  self.families[brain], family.last = family, line.brain
  return made
end

---Objects often declare the same advert each for itself, perhaps with functions of their own. Those
---have one key, and so share one definition, unless they differ in what they share with a brain.
---@private
---@param program userdata
---@param layout utility.files.Slots
---@return string
function Defined:advert_key(program, layout)
  local own, count = {}, 0
  return json.encode(definitions.advert(program, layout, function(source)
    if not (self.of_brains[source] or own[source]) then
      count = count + 1
      own[source] = -count
    end
    return own[source] or self.sources[source]
  end))
end

---@private
---@param program userdata
---@param plan utility.Plan
---@param write fun(lines: string)
---@return userdata
function Defined:advert(program, plan, write)
  local layout, action = slots.of(plan), plan.actions[1]
  local function define()
    local line = definitions.advert(program, layout, function(source)
      return self:number_source(source)
    end)
    return self:define(line, plan, layout, write)
  end
  if action.needs or action.gives then -- Each is a step by itself, and their order settles ties.
    return define()
  end
  local key = self:advert_key(program, layout)
  self.adverts[key] = self.adverts[key] or define()
  return self.adverts[key]
end

---The layout of a brain or an advert, whose definition is written if it is new.
---@param program userdata
---@param write fun(lines: string)
---@return userdata
function Defined:layout(program, write)
  if not self.layouts[program] then
    local plan = value.spec(program).plan
    self.layouts[program] = (plan.offered and self.advert or self.brain)(self, program, plan, write)
  end
  return self.layouts[program]
end

---@param old userdata
---@param new userdata
function Defined:swapped(old, new)
  self.families[old] = self.families[old] or self.families[new] or {}
  self.families[new] = self.families[new] or self.families[old]
end

return Defined
