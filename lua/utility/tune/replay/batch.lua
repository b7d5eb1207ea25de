-- Fills a column brain's columns from records, and has the core decide them together.

local Offers = require "utility.tune.replay.offers"
local Purposes = require "utility.tune.replay.purposes"
local check = require "utility.declare.check"
local column_brain = require "utility.tune.replay.column_brain"
local core = require "utility.core"
local give_verdict = require "utility.tune.replay.verdict"
local match = require "utility.tune.replay.match"
local numbers = require "utility.tune.replay.numbers"
local support = require "utility.decide.method_support"
local tables = require "utility.tables"
local text = require "utility.text"

local BARS, at_row, has_all, type = match.BARS, numbers.at, match.has_all, type

local methods = core.replay_methods(support)

local MOST_TARGETS = 16384
local NOTHING = {}

-- A trace rounds luck to seven digits, so within this margin the recorded choice stands.
local LUCK_MARGIN = 2e-6

---@alias utility.tune.Verdict
---| fun(record: utility.trace.Record, action: string?, target: integer?, changed: boolean, is_incomplete: boolean, purpose: string?)

---@class utility.tune.Batch
---@field rewired utility.tune.ColumnBrain
---@field records utility.trace.Record[]
---@field matches utility.tune.Match[]
---@field incomplete integer Decisions that lacked something which the brain needed.
---@field report utility.tune.Verdict
---@field private rows integer[]
---@field bases integer[] By row: its first target, less 1.
---@field private committed integer[] By row: 1 or 0.
---@field private seeds integer[] By row, for luck that was not recorded.
---@field private groups integer[] By row: the innermost that the agent is in, or 0.
---@field private running number[] By row.
---@field private recording number[][] As src/binding/decide/replay.c reads it.
---@field private last_target integer
---@field private context table<utility.files.Slot, number> What this batch's context is so far.
---@field dirty table<utility.tune.ColumnAction, true> Those with bars or lists to clear.
---@field private offers utility.tune.Offers
---@field purposes utility.tune.Purposes
---@field lacking boolean[] By row.
---@field held_ranks number[] By row.
---@field private lacks boolean Of the record being added.
---@field private held_rank number? Of the action that its agent is committed to; -huge if not known.
---@field private takes_offers boolean It has what the brain needs for any advert.
---@field private out utility.Decisions?
local Batch = {}
Batch.__index = Batch

---The game's own selector needs the game's agent, so it cannot run. It is taken to pick the same
---place in the ranking again.
---@param self utility.tune.Batch
---@param candidates utility.Candidate[]
---@param row integer
---@return utility.Candidate
local function choose_by_place(self, candidates, row)
  local place = self.records[row].place
  local standing = candidates[place] or candidates[place and #candidates or 1]
  for _, candidate in ipairs(candidates) do
    if
      candidate.score == standing.score
      and self:was_winner(row, self.rewired.by_name[candidate.action], candidate.target)
    then
      return candidate
    end
  end
  return standing
end

---@param plan utility.Plan
---@param adverts utility.tune.ReplayedAdvert[]
---@param report utility.tune.Verdict Told of each decision, in order.
---@return utility.tune.Batch
function Batch.new(plan, adverts, report)
  local self = { records = {}, matches = {}, rows = {}, bases = {}, context = {}, incomplete = 0 }
  self.report, self.last_target, self.dirty = report, column_brain.ROWS, {}
  self.rewired = column_brain.new(plan, adverts, function(candidates, row)
    return choose_by_place(self, candidates, row)
  end)
  self.committed, self.seeds, self.held_ranks = {}, {}, {}
  self.groups, self.running, self.lacking = {}, {}, self.rewired.lacking
  self.recording = { self.committed, self.seeds, self.groups, self.running }
  self.offers, self.purposes = Offers.new(self), Purposes.new(self)
  tables.append(self.recording, self.purposes.columns)
  for _, action in ipairs(self.rewired.actions) do
    table.insert(self.recording, action.luck)
  end
  return setmetatable(self, Batch)
end

---@param action utility.tune.ColumnAction
---@param row integer
function Batch:bar(action, row)
  action.barred[row], self.dirty[action] = 1, true
end

---Notes that a candidate is left out for want of data, unless its agent is committed against it.
---That does not keep it from being a step.
---@param action utility.tune.ColumnAction
function Batch:miss(action)
  local held = not action.is_step and self.held_rank
  self.lacks = self.lacks
    or not (held and (action.fallback or (at_row(action.rank, #self.rows) or math.huge) <= held))
end

---Keeps out the actions that need a value which is not there. That loses nothing if their gates
---had failed in the game too.
---@private
---@param wire utility.tune.Wire
---@param record utility.trace.Record
---@param row integer
function Batch:do_without(wire, record, row)
  for _, user in ipairs(wire.users) do
    local status = record.scores[user.from]
    if user.action then
      self:bar(user.action, row)
      local has_none = status == "no targets" or (status == "filter" and user.same_filter)
      if not (BARS[status] or has_none or (status == "when" and user.same_when)) then
        self:miss(user.action)
      end
    else
      self.lacks, self.takes_offers = self.lacks or record.offers ~= nil, false
    end
  end
end

---One call has one context, so a record whose context differs has to wait for the next.
---@param wires utility.tune.Wire[]
---@param values any[]
---@return boolean
function Batch:fits_context(wires, values)
  for i = 1, #wires do
    local raw, held = values[wires[i].from], self.context[wires[i].slot]
    if held and type(raw) == "number" and raw ~= held then
      return false
    end
  end
  return true
end

---@param wires utility.tune.Wire[]
---@param values any[]
function Batch:hold_context(wires, values)
  for i = 1, #wires do
    local raw, slot = values[wires[i].from], wires[i].slot
    self.context[slot] = type(raw) == "number" and raw or self.context[slot]
  end
end

---@private
---@param wires utility.tune.Wire[]
---@param record utility.trace.Record
---@param row integer
---@param at integer Where in the columns.
function Batch:copy(wires, record, row, at)
  local values = record.inputs
  for i = 1, #wires do
    local wire = wires[i]
    local raw = values[wire.from]
    if type(raw) == "number" then
      wire.column[at] = raw
    elseif wire.assumed or wire.slot.kind == "running" then
      wire.column[at] = wire.assumed or 0
    else
      self:do_without(wire, record, row)
    end
  end
end

---@param action utility.tune.ColumnAction
---@param row integer
---@param target integer
---@param luck any
function Batch:list(action, row, target, luck)
  local list = action.lists[row] or {}
  list[#list + 1], action.lists[row], self.dirty[action] = target, list, true
  action.luck[target] = luck
end

---@private
---@param found utility.tune.Match
---@param record utility.trace.Record
---@param row integer
function Batch:add_targets(found, record, row)
  local base, wires = self.bases[row], found.target_inputs
  for place, values in ipairs(record.targets) do
    for i = 1, #wires do
      local wire = wires[i]
      local raw = wire.from > 0 and values[wire.from + 1]
      wire.column[base + place] = type(raw) == "number" and raw or wire.assumed
    end
  end
  self.last_target = base + #record.targets
  for _, candidate in ipairs(record.candidates or NOTHING) do
    local target, status = base + math.floor(candidate[2]), candidate[3]
    for _, pairing in ipairs(found.listed[candidate[1]] or NOTHING) do
      local is_own = pairing.from == candidate[1]
      -- With others left out, `nearest` would reach one that was too far.
      local is_barred = is_own and BARS[status]
        or (status == "filter" and record.cut and pairing.had_nearest)
      if not is_barred and has_all(pairing.needs, target) then
        self:list(pairing.action, row, target, is_own and found.has_target_luck and candidate[4])
      elseif not is_barred and not (status == "filter" and pairing.same_filter) then
        self:miss(pairing.action)
      end
    end
  end
end

---@private
---@param found utility.tune.Match
---@param record utility.trace.Record
---@param row integer
function Batch:add_state(found, record, row)
  local scores, luck = record.scores, not found.has_luck and NOTHING or record.luck
  local pairings = found.without_targets
  for i = 1, #pairings do
    local pairing = pairings[i]
    local status = scores[pairing.from]
    if type(status) == "string" and BARS[status] then
      self:bar(pairing.action, row)
    elseif luck then
      pairing.action.luck[row] = luck[pairing.from]
    end
  end
  for _, pairing in ipairs(found.with_targets) do
    local status = scores[pairing.from]
    local is_shut = status == "cooldown" or (status == "when" and pairing.same_when)
    if
      not is_shut
      and (pairing.unlisted or status == "when" or match.reaches_further(pairing, record, row))
    then
      self:miss(pairing.action)
    end
  end
  for _, action in ipairs(self.offers.wider) do
    self:miss(action)
  end
end

---@private
---@param grouping utility.tune.Grouping
---@param record utility.trace.Record
---@param row integer
function Batch:add_groups(grouping, record, row)
  local group, is_guess = grouping:group_of(record)
  self.groups[row], self.lacks = group, self.lacks or is_guess
  if record.cooling then
    grouping:each_cooling(record, function(action, is_barred)
      if is_barred then
        self.purposes:cool(action, row)
      else
        self:miss(action)
      end
    end)
  end
end

---The rank of the action or the purpose that the agent is committed to. That may have had no
---candidate, and so the record has its rank apart.
---@private
---@param found utility.tune.Match
---@param rank any As recorded.
---@param row integer
---@param held utility.tune.ColumnAction
---@return number
function Batch:committed_rank(found, rank, row, held)
  local by_row = held.rank
  if type(by_row) == "table" and not at_row(by_row, row) and match.has_same_rank(found, held) then
    by_row[row], self.dirty[held] = rank, true
  end
  return at_row(by_row, row) or -math.huge
end

---What a record means by a name and perhaps an advert's number.
---@param found utility.tune.Match
---@param name string?
---@param advert integer?
---@return utility.tune.ColumnAction?
function Batch:action_named(found, name, advert)
  return self.rewired.adverts[advert] or not advert and found.by_name[name] or nil
end

---@private
---@param found utility.tune.Match
---@param record utility.trace.Record
---@param row integer
---@param running utility.tune.ColumnAction?
function Batch:add_commitment(found, record, row, running)
  local holds = record.committed and running
  local pursued = (self.rewired.plans or record.pursued) and self.purposes:add(found, record, row)
  local rank = (pursued or not record.pursued) and record.rank or nil
  local held = pursued and (holds or record.pursued_committed) and pursued or holds
  local held_rank = held and self:committed_rank(found, rank, row, held)
  -- A commitment to a purpose alone may be void.
  self.held_rank, self.committed[row] = holds and held_rank or nil, holds and 1 or 0
  -- In a decision that did not plan, a commitment hides whether the steps were usable.
  self.lacks = self.lacks or (record.committed and self.rewired.plans and not record.facts) or false
  if pursued and pursued.advert and not self.offers:add_facts(pursued, found, record, row) then
    self.lacks = true
  end
end

---@private
---@param found utility.tune.Match
---@param record utility.trace.Record
---@param row integer
function Batch:add_current(found, record, row)
  local current = self.rewired.current
  local running = self:action_named(found, record.current, record.current_advert)
  local target = record.current_target and self.bases[row] + math.floor(record.current_target)
  current.action[row], current.score[row] = running and running.name or false, 0
  current.target[row] = running and running.lists and target or false
  self.rewired.current_targets[row] = target or false
  self:add_commitment(found, record, row, running)
  if running and running.fades then
    local time = match.running_time(found, record)
    self.running[row], self.lacks = time or 0, self.lacks or not time
  end
end

---The candidate that won in the game: the action that it chose, or the purpose of that.
---@param row integer
---@return utility.tune.ColumnAction? action
---@return integer? place Of its target.
function Batch:recorded_winner(row)
  local record, by_name, adverts =
    self.records[row], self.matches[row].by_name, self.rewired.adverts
  if record.purpose then
    return adverts[record.purpose_advert] or by_name[record.purpose], record.purpose_target
  end
  return adverts[record.advert] or by_name[record.action], record.target
end

---The lower luck is the better under every random selector.
---@private
---@param row integer
function Batch:favour_choice(row)
  local chosen, place = self:recorded_winner(row)
  local at = place and self.bases[row] + math.floor(place) or row
  if chosen and type(chosen.luck[at]) == "number" then
    chosen.luck[at] = chosen.luck[at] - LUCK_MARGIN * math.abs(chosen.luck[at])
  end
end

---@param found utility.tune.Match
---@param record utility.trace.Record
---@param offset integer Where its line ends.
function Batch:add(found, record, offset)
  local is_full = #self.rows == column_brain.ROWS or self.last_target > MOST_TARGETS
  if
    is_full
    or not self:fits_context(found.context, record.inputs)
    or (record.offers and not self.offers:fit_context(record.offers))
  then
    self:flush()
  end
  local row = #self.rows + 1
  self.rows[row], self.records[row], self.matches[row] = row, record, found
  self.bases[row], self.lacks, self.rewired.offered_needs[row] = self.last_target, false, nil
  self.seeds[row], self.takes_offers = offset, true
  for _, wire in ipairs(found.numbers) do
    wire.numbers[row] = wire.assumed or record.inputs[wire.from]
  end
  self:add_current(found, record, row)
  self:copy(found.inputs, record, row, row)
  if found.context[1] then
    self:copy(found.context, record, row, 1)
    self:hold_context(found.context, record.inputs)
  end
  if record.targets then
    self:add_targets(found, record, row)
  end
  if record.offers and self.takes_offers then
    self.offers:add(found, record, row)
  end
  self:add_state(found, record, row)
  if found.grouping then
    self:add_groups(found.grouping, record, row)
  end
  if record.luck then
    self:favour_choice(row)
  end
  self.lacking[row], self.held_ranks[row] = self.lacks, self.held_rank
end

---Whether a candidate is the one that won in the game.
---@param row integer
---@param action utility.tune.ColumnAction?
---@param target integer|false|nil
---@return boolean
function Batch:was_winner(row, action, target)
  if not action or not self.records[row].action then
    return not action and not self.records[row].action
  end
  local winner, place = self:recorded_winner(row)
  return action == winner and (target and target - self.bases[row] or nil) == place
end

---@private
function Batch:clear()
  for action in pairs(self.dirty) do
    if action.advert then
      self.offers:clear(action, #self.rows)
    end
    for row = 1, #self.rows do
      action.barred[row] = action.advert and 1 or 0
      if action.lists then
        action.lists[row] = nil
      end
    end
  end
  self.rows, self.dirty, self.context, self.last_target = {}, {}, {}, column_brain.ROWS
end

---@private
---@param method "decide_all"|"explain"
---@param subject integer|integer[] Rows.
---@param options table
---@return any
function Batch:call(method, subject, options)
  local rewired = self.rewired
  column_brain.limit_coordinates(rewired, self.last_target)
  local ok, result = core.attempt(methods[method], rewired.brain, subject, self.recording, options)
  if not ok then
    local first, last = text.number(self.records[1].t), text.number(self.records[#self.rows].t)
    local format = "a decision between the times %s and %s fails: %s"
    check.fail("replay", format, first, last, tostring(result))
  end
  return result
end

---The core's report on the first row, by the column brain's names and targets. Call it before `flush`.
---@return utility.Report
function Batch:explain()
  local current, lacked = self.rewired.current, self.lacking[1]
  local options = { context = 1, current = current.action[1], target = current.target[1] }
  local report = self:call("explain", 1, options)
  self.lacking[1] = lacked -- A report reads more than a decision does.
  return report
end

---Decides the rows so far, and reports on each.
function Batch:flush()
  local rewired, rows = self.rewired, self.rows
  if not rows[1] then
    return
  end
  local options = { context = 1, current = rewired.current, out = self.out }
  local decided = self:call("decide_all", rows, options)
  for row = 1, #rows do
    give_verdict(self, row, decided)
    self.incomplete = self.incomplete + (self.lacking[row] and 1 or 0)
  end
  self.out = decided
  self:clear()
end

return Batch
