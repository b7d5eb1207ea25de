-- Puts the offers of a record into a batch. Each has the values of its advert's own inputs.

local json = require "utility.files.json"
local match = require "utility.tune.replay.match"

local NOTHING = {}

---@class utility.tune.AdvertWires
---@field inputs utility.tune.Wire[]
---@field target_inputs utility.tune.Wire[]
---@field context utility.tune.Wire[] Some of `inputs`.
---@field by_row utility.tune.ByRow[] All that it reads on demand.

---@class utility.tune.Offers
---@field wider utility.tune.ColumnAction[] Adverts that reach further than they did.
---@field private batch utility.tune.Batch
---@field private adverts table<integer, utility.tune.ColumnAction> By number in the trace.
---@field private wires table<utility.tune.ColumnAction, utility.tune.AdvertWires>
local Offers = {}
Offers.__index = Offers

---@param action utility.tune.ColumnAction
---@return utility.tune.AdvertWires
local function wires_of(action)
  local line = action.advert.line
  local wires = { inputs = match.wires(action.part, "inputs", line), context = {} }
  wires.target_inputs = match.wires(action.part, "target_inputs", line)
  wires.by_row = { action.since }
  for _, wire in ipairs(wires.inputs) do
    wires.context[#wires.context + 1] = wire.slot.of == "context" and wire or nil
    wires.by_row[#wires.by_row + 1] = wire.numbers
  end
  return wires
end

---@param batch utility.tune.Batch
---@return utility.tune.Offers
function Offers.new(batch)
  local self = { batch = batch, adverts = batch.rewired.adverts, wires = {}, wider = {} }
  for _, action in ipairs(batch.rewired.actions) do
    if action.advert then
      self.wires[action] = wires_of(action)
      self.wider[#self.wider + 1] = action.advert.is_wider and action or nil
    end
  end
  return setmetatable(self, Offers)
end

---An advert's own inputs may be of the context too, and that can change while the clock stands still.
---@param offers any[][]
---@return boolean
function Offers:fit_context(offers)
  for _, offer in ipairs(offers) do
    local wires = self.wires[self.adverts[offer[1]]]
    if wires and not self.batch:fits_context(wires.context, offer[5]) then
      return false
    end
  end
  return true
end

---@param action utility.tune.ColumnAction
---@param wires utility.tune.Wire[]
---@param values any[]
---@param at integer
---@param is_current? boolean Only the current target's `running` is ever asked for.
---@return boolean is_whole
local function copy(action, wires, values, at, is_current)
  local required = action.part.layout.required[1]
  for _, wire in ipairs(wires) do
    local raw, slot = values[wire.from], wire.slot
    if type(raw) ~= "number" then
      if required[slot.input] and not match.DERIVED[slot.kind] then
        return false
      end
    elseif slot.kind ~= "running" or is_current then
      wire.column[slot.of == "context" and 1 or at] = raw
      if wire.numbers then
        wire.numbers[at] = raw
      end
    end
  end
  return true
end

---Copies the facts that an advert needs and the brain lacks.
---@param action utility.tune.ColumnAction
---@param found utility.tune.Match
---@param record utility.trace.Record
---@param row integer
---@return boolean is_whole
function Offers:add_facts(action, found, record, row)
  local needed = self.batch.rewired.offered_needs
  for _, need in ipairs(action.part.plan.actions[1].needs or NOTHING) do
    needed[row] = needed[row] or {}
    needed[row][need.fact] = true
    local column, name = self.batch.rewired.advert_facts[need.fact], json.readable(need.fact)
    if column then
      local holds = (record.facts or NOTHING)[name]
      if type(holds) ~= "boolean" or (found.mapped[name] or NOTHING).is_mapped then
        return false
      end
      column[row] = holds and 1 or 0
    end
  end
  return true
end

---Copies what the time to a step's target goes by.
---@private
---@param found utility.tune.Match
---@param offer any[]
---@param row integer
---@param target integer
---@return boolean is_whole
function Offers:add_way(found, offer, row, target)
  local column = self.batch.rewired.offered_travel
  if column then
    if not found.same_travel or type(offer[8]) ~= "number" then
      return false
    end
    column[found.plan.travel and target or row] = offer[8]
  end
  return match.has_all(found.way, target)
end

---@param found utility.tune.Match
---@param record utility.trace.Record
---@param row integer
function Offers:add(found, record, row)
  local batch = self.batch
  for _, offer in ipairs(found.offered and record.offers or NOTHING) do
    local action, target = self.adverts[offer[1]], batch.bases[row] + math.floor(offer[2])
    local wires = self.wires[action]
    if wires and not match.BARS[offer[3]] and offer[3] ~= "filter" then
      local is_current = offer[2] == record.current_target
      local is_whole = copy(action, wires.inputs, offer[5], row, is_current)
        and copy(action, wires.target_inputs, offer[6], target)
        and self:add_facts(action, found, record, row)
        and (not action.is_step or self:add_way(found, offer, row, target))
        and match.has_all(found.offered.needs, target)
      batch:hold_context(wires.context, offer[5])
      batch.dirty[action] = true
      if action.since then
        action.since[row] = offer[7]
      end
      if is_whole then
        batch:list(action, row, target, found.has_target_luck and offer[4])
        action.barred[row] = 0
      end
      -- The adverts of one line may have been several, which are as many steps.
      if not is_whole or (action.is_step and not action.advert.is_ordered) then
        batch:miss(action)
      end
    end
  end
end

---@param action utility.tune.ColumnAction An advert.
---@param rows integer
function Offers:clear(action, rows)
  for _, by_row in ipairs(self.wires[action].by_row) do
    for row = 1, rows do
      by_row[row] = nil
    end
  end
end

return Offers
