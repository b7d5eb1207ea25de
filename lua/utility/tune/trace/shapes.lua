-- What the lines of a trace must look like, so that whoever reads a record can index it freely.
-- Raw values and scores are not checked: take anything but a number for unknown.

local aggregators = require "utility.plan.aggregators"
local curves = require "utility.plan.curves"
local input_kinds = require "utility.plan.input_kinds"
local options = require "utility.plan.options"
local tables = require "utility.tables"
local text = require "utility.text"

local shapes = {}

local type = type

---@param given any
---@return boolean
function shapes.is_place(given)
  return type(given) == "number" and given >= 1 and given < 2 ^ 31 and given % 1 == 0
end

---@param given any
---@return boolean
local function is_number(given)
  return type(given) == "number" and given >= -1e300 and given <= 1e300
end

---@param given any
---@return boolean
local function is_name(given)
  return type(given) == "string"
end

---@alias utility.trace.Shape fun(given: any): boolean

---@param shape utility.trace.Shape
---@return utility.trace.Shape
local function maybe(shape)
  return function(given)
    return given == nil or shape(given)
  end
end

---@param shape utility.trace.Shape
---@return utility.trace.Shape
local function list_of(shape)
  return function(given)
    for i = 1, type(given) == "table" and #given or 0 do
      if not shape(given[i]) then
        return false
      end
    end
    return type(given) == "table"
  end
end

---@param members table<string, utility.trace.Shape>
---@return utility.trace.Shape
local function object_of(members)
  return function(given)
    for key, shape in pairs(members) do
      if type(given) ~= "table" or not shape(given[key]) then
        return false
      end
    end
    return true
  end
end

---@param names string[]
---@return utility.trace.Shape
local function one_of(names)
  return function(given)
    for _, name in ipairs(names) do
      if given == name then
        return true
      end
    end
    return false
  end
end

local is_curve_kind = one_of(text.sorted_keys(curves.by_name))
local is_aggregator = maybe(one_of(tables.names(aggregators.list)))
local is_domain = one_of(input_kinds.domains)
local is_slots =
  list_of(object_of { name = is_name, kind = is_name, of = is_name, action = maybe(is_name) })
local is_names = maybe(list_of(is_name))
local is_reference = object_of { input = shapes.is_place }
local is_actions = list_of(object_of {
  name = is_name,
  when = is_names,
  filter = is_names,
  within = maybe(function(given)
    return is_number(given) or is_reference(given)
  end),
  nearest = maybe(is_number),
})

local function is_nil(given)
  return given == nil
end

local function is_table(given)
  return type(given) == "table"
end

---The shape of an advert's action. The core checks the numbers.
---@param sources table[]
---@return utility.trace.Shape is_action
---@return utility.trace.Shape is_sources
local function advert_shapes(sources)
  local function is_input(given)
    return shapes.is_place(given) and sources[given] ~= nil
  end
  local function is_operand(given)
    return is_number(given) or (type(given) == "table" and is_input(given.input))
  end
  local is_curve = object_of { kind = is_curve_kind, points = maybe(list_of(list_of(is_number))) }
  local is_leaf = object_of { input = is_input, curve = is_curve, terms = is_nil }
  local is_range = object_of { lo = is_operand, hi = is_operand }
  local is_any_term = object_of { name = is_name, weight = is_number, aggregator = is_aggregator }
  local function is_term(given)
    if not is_any_term(given) then
      return false
    elseif given.input ~= nil then
      return is_leaf(given) and (given.lo == nil or is_range(given))
    end
    return list_of(is_term)(given.terms) and maybe(is_curve)(given.curve)
  end
  local action = {
    name = is_name,
    aggregate = is_aggregator,
    terms = list_of(is_term),
    effects = maybe(list_of(object_of { goal = is_name, amount = is_operand })),
  }
  for _, option in ipairs(options.affecting("candidates", "score", "goals")) do
    if option.rule then
      local shape = option.varies_with and is_operand or is_number
      action[option.name] = option.default and shape or maybe(shape)
    end
  end
  return object_of(action), list_of(object_of { of = is_domain, lo = is_operand, hi = is_operand })
end

-- Pairs, so that the first fault is the same in every run.
local DEFINITIONS = {
  brain = {
    { "brain", shapes.is_place },
    { "name", maybe(is_name) },
    { "select", is_name },
    { "actions", is_actions },
    { "inputs", is_slots },
    { "target_inputs", is_slots },
    { "params", is_table },
  },
  advert = {
    { "advert", shapes.is_place },
    { "sources", is_slots },
    { "inputs", is_slots },
    { "target_inputs", is_slots },
  },
}

---@param record table A brain or an advert.
---@param brains table<integer, utility.trace.Brain>
---@return string? problem
function shapes.definition(record, brains)
  for _, member in ipairs(DEFINITIONS[record.type]) do
    if not member[2](record[member[1]]) then
      return ('its "%s" is missing or wrong'):format(member[1])
    end
  end
  if record.type == "advert" then
    local is_action, is_sources = advert_shapes(record.sources)
    return not (is_action(record.action) and is_sources(record.sources)) and "its action is wrong"
      or nil
  end
  if
    record.replaces ~= nil and not (brains[record.replaces] and record.replaces < record.brain)
  then
    return "it replaces no earlier brain"
  end
  return nil
end

---@param entries any
---@param owners table The actions or the adverts that an entry may name.
---@param targets table
---@param has_values? boolean
---@return boolean
local function are_candidates(entries, owners, targets, has_values)
  for i = 1, type(entries) == "table" and #entries or 0 do
    local entry = entries[i]
    if type(entry) ~= "table" or not owners[entry[1]] or not targets[entry[2]] then
      return false
    elseif has_values and (type(entry[5]) ~= "table" or type(entry[6]) ~= "table") then
      return false
    end
  end
  return entries == nil or type(entries) == "table"
end

---@param entries any
---@param owners table The actions or the adverts that an entry may name.
---@return boolean
local function are_cuts(entries, owners)
  for i = 1, type(entries) == "table" and #entries or 0 do
    local entry = entries[i]
    if type(entry) ~= "table" or not owners[entry[1]] or not is_number(entry[3]) then
      return false
    end
  end
  return entries == nil or type(entries) == "table"
end

local PLACES = { "target", "current_target", "advert", "current_advert" }
local PLANNED_PLACES = { "purpose_target", "pursued_target", "purpose_advert", "pursued_advert" }

---@param record table
---@param keys string[] Members that each name one of its targets, or an advert.
---@param adverts table<integer, utility.trace.Advert>
---@return string? problem
local function placed(record, keys, adverts)
  for _, key in ipairs(keys) do
    local place = record[key]
    if place ~= nil then
      local among = key:find("advert") and adverts or record.targets
      if not (type(place) == "number" and among and among[place]) then
        return ('its "%s" is unknown'):format(key)
      end
    end
  end
  return nil
end

local is_steps = maybe(list_of(is_table))
local is_planning = object_of {
  purpose = maybe(is_name),
  pursued = maybe(is_name),
  facts = maybe(is_table),
  chain = maybe(list_of(object_of { is_name })),
  steps = is_steps,
  offered_steps = is_steps,
  order = maybe(list_of(shapes.is_place)),
}

---@param record table Its targets are sound.
---@param adverts table<integer, utility.trace.Advert>
---@return string? problem
local function planned(record, adverts)
  if not is_planning(record) then
    return "its purposes, facts or steps are wrong"
  end
  for _, number in ipairs(record.order or {}) do
    if not adverts[number] then
      return 'its "order" has an unknown advert'
    end
  end
  return placed(record, PLANNED_PLACES, adverts)
end

local is_targets, is_count = list_of(is_table), maybe(is_number)

---@param record table
---@param brain utility.trace.Brain
---@param adverts table<integer, utility.trace.Advert>
---@return string? problem
local function targeted(record, brain, adverts)
  local targets = record.targets
  if not is_targets(targets) or not are_candidates(record.candidates, brain.actions, targets) then
    return "its targets or candidates are wrong"
  elseif not are_candidates(record.offers, adverts, targets, true) then
    return "its offers are wrong"
  end
  return placed(record, PLACES, adverts)
end

---@param record table
---@param brains table<integer, utility.trace.Brain>
---@param adverts table<integer, utility.trace.Advert>
---@return string? problem
function shapes.record(record, brains, adverts)
  local agent, action, current = record.agent, record.action, record.current
  if not (is_count(record.call) and is_count(record.calls)) then
    return "its count of calls must be a number"
  elseif record.type == "rewound" then
    return not is_number(record.t) and "it needs a time" or nil
  elseif not is_number(record.t) or not (type(agent) == "string" or is_number(agent)) then
    return "it needs a time and an agent"
  elseif
    (action ~= nil and type(action) ~= "string") or (current ~= nil and type(current) ~= "string")
  then
    return "an action must be a name"
  elseif record.type then
    return nil
  end
  local brain = brains[record.brain]
  if not brain then
    return "no earlier line defines its brain"
  elseif type(record.inputs) ~= "table" or type(record.scores) ~= "table" then
    return "it needs inputs and scores"
  elseif record.facts == nil and (record.purpose or record.pursued or record.order) then
    return "it plans, but has no facts"
  elseif record.luck ~= nil and type(record.luck) ~= "table" then
    return "its luck must be a list"
  elseif not (is_names(record.cooling) and (record.group == nil or is_name(record.group))) then
    return "its groups must be names"
  elseif not (are_cuts(record.cut, brain.actions) and are_cuts(record.cut_offers, adverts)) then
    return "its cuts are wrong"
  elseif record.targets ~= nil or record.candidates ~= nil or record.offers ~= nil then
    return targeted(record, brain, adverts)
      or record.facts ~= nil and planned(record, adverts)
      or nil
  elseif record.target or record.current_target or record.advert or record.current_advert then
    return "it has a target, but no targets"
  end
  return record.facts ~= nil and planned(record, adverts) or nil
end

return shapes
