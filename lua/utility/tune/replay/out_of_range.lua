-- Counts the recorded values that lie outside the ranges which the brain's terms give them. There a
-- curve is flat, so the agent cannot tell one such value from another.

local input_kinds = require "utility.plan.input_kinds"
local tables = require "utility.tables"
local variables = require "utility.tune.model.variables"

local type = type

local NONE = {}

---@class utility.tune.RangeTally
---@field brain? string If several are replayed.
---@field input string
---@field values integer How many were recorded.
---@field below integer
---@field above integer
---@field min? number The least that was below the range.
---@field max? number The greatest that was above it.

---@class utility.tune.RangeCheck
---@field tally utility.tune.RangeTally
---@field from integer
---@field lo number
---@field hi number
---@field ends? utility.tune.Wire[] The ends of the range that vary.

---@class utility.tune.OutOfRange
---@field private model utility.tune.Variables
---@field private tallies table<utility.tune.Variable, utility.tune.RangeTally>
---@field private checks table<utility.tune.Match, utility.tune.RangeCheck[][]>
local OutOfRange = {}
OutOfRange.__index = OutOfRange

---@param plan utility.Plan
---@return utility.tune.OutOfRange
function OutOfRange.new(plan)
  local checks = setmetatable({}, { __mode = "k" })
  return setmetatable({ model = variables.of(plan), tallies = {}, checks = checks }, OutOfRange)
end

---@private
---@param wire utility.tune.Wire
---@param recorded table<integer, utility.tune.Wire[]> By input.
---@return utility.tune.RangeCheck?
function OutOfRange:check_for(wire, recorded)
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
  local check = { tally = tally, from = from, lo = math.huge, hi = -math.huge }
  self.tallies[variable] = tally
  for _, range in ipairs(variable.ranges) do
    for _, limit in ipairs { range.lo, range.hi } do
      if type(limit) == "number" then
        check.lo, check.hi = math.min(check.lo, limit), math.max(check.hi, limit)
      else
        check.ends = check.ends or {}
        tables.append(check.ends, recorded[limit.input] or NONE)
      end
    end
  end
  return check
end

---@private
---@param found utility.tune.Match
---@return utility.tune.RangeCheck[][] checks Of the decision's values, and of each target's.
function OutOfRange:prepare(found)
  local recorded, checks = {}, { {}, {} }
  local all = { found.inputs, found.context, found.target_inputs }
  for _, wires in ipairs(all) do
    for _, wire in ipairs(wires) do
      local input = wire.slot.input or 0
      tables.add_to(recorded, input, wire)
    end
  end
  for _, wires in ipairs(all) do
    for _, wire in ipairs(wires) do
      local list = checks[wire.slot.per_target and 2 or 1]
      list[#list + 1] = self:check_for(wire, recorded)
    end
  end
  self.checks[found] = checks
  return checks
end

---@param check utility.tune.RangeCheck
---@param raw number Outside the constant ends.
---@param inputs any[]
---@param targets any[][] Those against whose ends it is held.
local function note_beyond(check, raw, inputs, targets)
  local lo, hi, tally = check.lo, check.hi, check.tally
  for _, wire in ipairs(check.ends or NONE) do
    local per_target = wire.slot.per_target
    if wire.from == 0 or (per_target and not targets[1]) then
      return
    end
    for i = 1, per_target and #targets or 1 do
      local limit = per_target and targets[i][wire.from + 1] or not per_target and inputs[wire.from]
      if type(limit) ~= "number" then
        return
      end
      lo, hi = math.min(lo, limit), math.max(hi, limit)
    end
  end
  if raw < lo then
    tally.below, tally.min = tally.below + 1, math.min(tally.min or raw, raw)
  elseif raw > hi then
    tally.above, tally.max = tally.above + 1, math.max(tally.max or raw, raw)
  end
end

---@param checks utility.tune.RangeCheck[]
---@param values any[]
---@param record utility.trace.Record
local function measure(checks, values, record)
  for i = 1, #checks do
    local check = checks[i]
    local raw, tally = values[check.from], check.tally
    if type(raw) == "number" then
      tally.values = tally.values + 1
      if raw < check.lo or raw > check.hi then
        local targets = values == record.inputs and (record.targets or NONE) or { values }
        note_beyond(check, raw, record.inputs, targets)
      end
    end
  end
end

---@param found utility.tune.Match
---@param record utility.trace.Record
function OutOfRange:note(found, record)
  local checks, targets = self.checks[found] or self:prepare(found), record.targets or NONE
  measure(checks[1], record.inputs, record)
  for i = 1, #targets do
    measure(checks[2], targets[i], record)
  end
end

---The inputs that left their range, as the brain declares them.
---@return utility.tune.RangeTally[]
function OutOfRange:finish()
  local list = {}
  for _, variable in ipairs(self.model.list) do
    local tally = self.tallies[variable]
    list[#list + 1] = tally and tally.below + tally.above > 0 and tally or nil
  end
  return list
end

return OutOfRange
