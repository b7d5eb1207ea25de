-- What comes of one decision of a batch, once the core has made it again: whether it has changed, and
-- whether the trace has enough to be sure.

local Cuts = require "utility.tune.replay.cuts"

local NOTHING = {}

---A trace does not say in which order adverts were offered, and that order settles their ties.
---@param record utility.trace.Record
---@param action utility.tune.ColumnAction?
---@param score number
---@return boolean
local function is_tie_of_adverts(record, action, score)
  local both = action and action.part and record.advert and type(record.score) == "number"
  return both and math.abs(score - record.score) <= 1e-8 * score or false
end

---Under `per_action`, an action and adverts of one name compete as one, which those of a column brain
---cannot. They have one luck, so that shows only under `top`, or where the luck is not the recorded one.
---@param batch utility.tune.Batch
---@param row integer
---@return boolean
local function has_namesakes(batch, row)
  local select, found, by_label = batch.rewired.plan.select, batch.matches[row], {}
  if not select.per_action or (found.has_action_luck and not select.top) then
    return false
  end
  for _, offer in ipairs(batch.records[row].offers or NOTHING) do
    local action = batch.rewired.adverts[offer[1]]
    if action then
      by_label[action.label] = by_label[action.label] or found.by_name[action.label] or action
      if by_label[action.label] ~= action then
        return true
      end
    end
  end
  return false
end

---Notes whether the targets that a record left out matter, or its namesakes.
---@param batch utility.tune.Batch
---@param row integer
---@param decided utility.Decisions
---@return boolean is_as_recorded
local function weigh_cuts(batch, row, decided)
  local found, record = batch.matches[row], batch.records[row]
  local is_merged = record.offers and has_namesakes(batch, row)
  if not (record.cut or record.cut_offers or is_merged) then
    return false
  end
  found.cuts = found.cuts or Cuts.new(batch.rewired, found)
  if found.cuts:is_as_recorded() then
    return true
  end
  batch.lacking[row] = batch.lacking[row]
    or is_merged
    or found.cuts:matter {
      record = record,
      row = row,
      chosen = batch:recorded_action(row),
      winner = batch.rewired.by_name[decided.action[row]],
      score = decided.score[row],
      held_rank = batch.held_ranks[row],
    }
  return false
end

---A target's status is the first that applied, so a commitment may have hidden a claim or a failure.
---@param batch utility.tune.Batch
---@param row integer
---@param action utility.tune.ColumnAction
---@param place integer? Of its target.
---@return boolean
local function was_committed_against(batch, row, action, place)
  local record, actions = batch.records[row], batch.matches[row].recorded.actions
  for _, entry in ipairs((action.advert and record.offers or record.candidates) or NOTHING) do
    if entry[2] == place and entry[3] == "committed" then
      local owner = action.advert and batch.rewired.adverts[entry[1]]
        or actions[entry[1]] and batch.matches[row].by_name[actions[entry[1]].name]
      if owner == action then
        return true
      end
    end
  end
  return false
end

---@param batch utility.tune.Batch
---@param row integer
---@param decided utility.Decisions
local function report_on(batch, row, decided)
  local record, name, target = batch.records[row], decided.action[row], decided.target[row]
  if not name and record.committed then
    name, target = batch.rewired.current.action[row], batch.rewired.current.target[row]
  end
  local action = batch.rewired.by_name[name]
  local is_same = batch:was_chosen(row, name, target)
    or is_tie_of_adverts(record, action, decided.score[row])
  local place = target and target - batch.bases[row] or nil
  if record.committed and not is_same and action and action.bars_targets then
    batch.lacking[row] = batch.lacking[row] or was_committed_against(batch, row, action, place)
  end
  batch.report(record, action and action.label, place, not is_same, batch.lacking[row])
end

---@param batch utility.tune.Batch
---@param row integer
---@param decided utility.Decisions
return function(batch, row, decided)
  local record = batch.records[row]
  if weigh_cuts(batch, row, decided) then
    batch.report(record, record.action, record.target, false, batch.lacking[row])
  else
    report_on(batch, row, decided)
  end
end
