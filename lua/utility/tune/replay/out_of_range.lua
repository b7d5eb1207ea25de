-- Counts the recorded values that lie outside the ranges which the brain's terms give them. There a
-- curve is flat, so the agent cannot tell one such value from another.

local input_kinds = require "utility.plan.input_kinds"
local variables = require "utility.tune.model.variables"

local type = type

local NO_TARGETS = {}

---@class utility.tune.Excursion
---@field input string
---@field values integer How many were recorded.
---@field below integer
---@field above integer
---@field min? number The least that was below the range.
---@field max? number The greatest that was above it.

---@class utility.tune.Gauge
---@field tally utility.tune.Excursion
---@field from integer
---@field lo number
---@field hi number
---@field ends? integer[] Where a record has the ends of the range that are fields.

---@class utility.tune.Ranges
---@field private model utility.tune.Variables
---@field private tallies table<utility.tune.Variable, utility.tune.Excursion>
---@field private gauges table<utility.tune.Match, utility.tune.Gauge[][]>
local Ranges = {}
Ranges.__index = Ranges

---@param plan utility.Plan
---@return utility.tune.Ranges
function Ranges.new(plan)
  return setmetatable({ model = variables.of(plan), tallies = {}, gauges = {} }, Ranges)
end

---@private
---@param wire utility.tune.Wire
---@param recorded table<integer, integer> Where a record has each of the agent's inputs.
---@return utility.tune.Gauge?
function Ranges:gauge(wire, recorded)
  local variable = self.model.by_input[wire.slot.input]
  if
    not variable
    or not variable.roles.term
    or input_kinds.by_name[wire.slot.kind].is_time
    or wire.from == 0
    or variable.inputs[1] ~= wire.slot.input
  then
    return nil
  end
  local tally = self.tallies[variable]
    or { input = variable.name, values = 0, below = 0, above = 0 }
  local from = wire.from + (wire.slot.per_target and 1 or 0)
  local gauge = { tally = tally, from = from, lo = math.huge, hi = -math.huge }
  self.tallies[variable] = tally
  for _, range in ipairs(variable.ranges) do
    for _, limit in ipairs { range.lo, range.hi } do
      if type(limit) == "number" then
        gauge.lo, gauge.hi = math.min(gauge.lo, limit), math.max(gauge.hi, limit)
      elseif recorded[limit.input] then
        gauge.ends = gauge.ends or {}
        table.insert(gauge.ends, recorded[limit.input])
      end
    end
  end
  return gauge
end

---@private
---@param found utility.tune.Match
---@return utility.tune.Gauge[][] gauges Of the decision's values, and of each target's.
function Ranges:prepare(found)
  local recorded, gauges = {}, { {}, {} }
  for _, wire in ipairs(found.inputs) do
    recorded[wire.slot.input or 0] = wire.from
  end
  for _, wires in ipairs { found.inputs, found.context, found.target_inputs } do
    for _, wire in ipairs(wires) do
      local list = gauges[wire.slot.per_target and 2 or 1]
      list[#list + 1] = self:gauge(wire, recorded)
    end
  end
  self.gauges[found] = gauges
  return gauges
end

---@param gauge utility.tune.Gauge
---@param raw number Outside the constant ends.
---@param inputs any[]
local function note_beyond(gauge, raw, inputs)
  local lo, hi, tally = gauge.lo, gauge.hi, gauge.tally
  for i = 1, gauge.ends and #gauge.ends or 0 do
    local limit = inputs[gauge.ends[i]]
    if type(limit) ~= "number" then
      return
    end
    lo, hi = math.min(lo, limit), math.max(hi, limit)
  end
  if raw < lo then
    tally.below, tally.min = tally.below + 1, math.min(tally.min or raw, raw)
  elseif raw > hi then
    tally.above, tally.max = tally.above + 1, math.max(tally.max or raw, raw)
  end
end

---@param gauges utility.tune.Gauge[]
---@param values any[]
---@param inputs any[]
local function measure(gauges, values, inputs)
  for i = 1, #gauges do
    local gauge = gauges[i]
    local raw, tally = values[gauge.from], gauge.tally
    if type(raw) == "number" then
      tally.values = tally.values + 1
      if raw < gauge.lo or raw > gauge.hi then
        note_beyond(gauge, raw, inputs)
      end
    end
  end
end

---@param found utility.tune.Match
---@param record utility.trace.Record
function Ranges:note(found, record)
  local gauges, targets = self.gauges[found] or self:prepare(found), record.targets or NO_TARGETS
  measure(gauges[1], record.inputs, record.inputs)
  for i = 1, #targets do
    measure(gauges[2], targets[i], record.inputs)
  end
end

---The inputs that left their range, as the brain declares them.
---@return utility.tune.Excursion[]
function Ranges:finish()
  local list = {}
  for _, variable in ipairs(self.model.list) do
    local tally = self.tallies[variable]
    list[#list + 1] = tally and tally.below + tally.above > 0 and tally or nil
  end
  return list
end

return Ranges
