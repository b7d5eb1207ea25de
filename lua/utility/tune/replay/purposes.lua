-- The purposes of a batch: which each agent was pursuing, and which the core chooses for it.

local column_brain = require "utility.tune.replay.column_brain"
local numbers = require "utility.tune.replay.numbers"

---Its columns are by row, and 0 is none. A purpose is its place among the column brain's actions.
---@class utility.tune.Purposes
---@field columns number[][] As src/binding/decide/replay.c has them.
---@field private batch utility.tune.Batch
---@field private pursued integer[]
---@field private pursued_targets (integer|false)[]
---@field private committed integer[]
---@field private cooling integer[]
---@field private chosen number[]
---@field private chosen_targets number[]
local Purposes = {}
Purposes.__index = Purposes

local COLUMNS = { "pursued", "pursued_targets", "committed", "cooling", "chosen", "chosen_targets" }

---@param batch utility.tune.Batch
---@return utility.tune.Purposes
function Purposes.new(batch)
  local self = { batch = batch, columns = {} }
  for i, name in ipairs(COLUMNS) do
    self[name] = column_brain.column_of(0)
    self.columns[i] = self[name]
  end
  return setmetatable(self, Purposes)
end

---A purpose is dropped if it is none any more, as `world:swap` would drop it.
---@param found utility.tune.Match
---@param record utility.trace.Record
---@param row integer
---@return utility.tune.ColumnAction? pursued
function Purposes:add(found, record, row)
  local batch, place = self.batch, record.pursued_target
  local named = batch:action_named(found, record.pursued, record.pursued_advert)
  local pursued = named and named.is_purpose and not named.lists == not place and named or nil
  self.pursued[row], self.cooling[row] = pursued and pursued.place or 0, 0
  self.pursued_targets[row] = place and batch.bases[row] + math.floor(place) or false
  self.committed[row] = record.pursued_committed and 1 or 0
  if named and record.pursued_cooling then
    self:cool(named, row)
  end
  return pursued
end

---A cooldown bars the purpose that an agent pursues only as a step of another.
---@param action utility.tune.ColumnAction
---@param row integer
function Purposes:cool(action, row)
  if self.pursued[row] == action.place then
    self.cooling[row] = 1
  else
    self.batch:bar(action, row)
  end
end

---The purpose of which the core's choice is a step, if it is.
---@param row integer
---@return utility.tune.ColumnAction? purpose
---@return integer? target
function Purposes:chosen_for(row)
  local target = math.floor(self.chosen_targets[row])
  return self.batch.rewired.actions[self.chosen[row]], target > 0 and target or nil
end

---The winner's rank, if a commitment to it as a purpose has held.
---@param row integer
---@param winner utility.tune.ColumnAction?
---@return number?
function Purposes:kept_rank(row, winner)
  local is_kept = winner and self.pursued[row] == winner.place and self.committed[row] == 1
  return winner and is_kept and numbers.at(winner.rank, row) or nil
end

return Purposes
