-- What comes of one decision of a batch, once the core has made it again: whether it has changed, and
-- whether the trace has enough to be sure.

local Cuts = require "utility.tune.replay.cuts"

local NOTHING = {}

---@param found utility.tune.Match
---@param rewired utility.tune.ColumnBrain
---@return utility.tune.Cuts
local function cuts_of(found, rewired)
  found.cuts = found.cuts or Cuts.new(rewired, found)
  return found.cuts
end

---The order in which adverts were offered settles their ties, and a trace has it only of those with
---needs or gives. The game's winner is taken to win again, but its chain is then not known.
---@param batch utility.tune.Batch
---@param row integer
---@param winner utility.tune.ColumnAction?
---@param score number
---@return boolean
local function is_tie_of_adverts(batch, row, winner, score)
  local record, recorded = batch.records[row], batch:recorded_winner(row)
  if
    not (winner and winner.advert and recorded and recorded.advert)
    or (winner.advert.is_ordered and recorded.advert.is_ordered)
    or not (type(record.score) == "number" and math.abs(score - record.score) <= 1e-8 * score)
  then
    return false
  elseif winner.is_purpose or recorded.is_purpose or record.purpose then
    local is_same = cuts_of(batch.matches[row], batch.rewired).same_brain
    batch.lacking[row] = batch.lacking[row] or not is_same
  end
  return true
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
---@param winner utility.tune.ColumnAction?
---@param score number
---@return boolean is_as_recorded
local function weigh_cuts(batch, row, winner, score)
  local found, record = batch.matches[row], batch.records[row]
  local is_merged = record.offers and has_namesakes(batch, row)
  if not (record.cut or record.cut_offers or is_merged) then
    return false
  end
  if cuts_of(found, batch.rewired):is_as_recorded() then
    return true
  end
  batch.lacking[row] = batch.lacking[row]
    or is_merged
    or found.cuts:matter {
      record = record,
      row = row,
      chosen = batch:recorded_winner(row),
      winner = winner,
      score = score,
      held_rank = batch.held_ranks[row] or batch.purposes:kept_rank(row, winner),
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
---@param action utility.tune.ColumnAction
---@param place integer? Of its target.
---@return boolean
local function was_first_step(batch, row, action, place)
  local record = batch.records[row]
  return action == batch:action_named(batch.matches[row], record.action, record.advert)
    and place == record.target
end

---@param batch utility.tune.Batch
---@param row integer
local function report_as_recorded(batch, row)
  local record = batch.records[row]
  batch.report(record, record.action, record.target, false, batch.lacking[row], record.purpose)
end

---@param batch utility.tune.Batch
---@param row integer
---@param decided utility.Decisions
return function(batch, row, decided)
  local record, rewired, score = batch.records[row], batch.rewired, decided.score[row]
  local action, target = rewired.by_name[decided.action[row]], decided.target[row]
  local purpose, purpose_target = batch.purposes:chosen_for(row)
  if weigh_cuts(batch, row, action and (purpose or action), score) then
    return report_as_recorded(batch, row)
  elseif not action and record.committed then
    action, target = rewired.by_name[rewired.current.action[row]], rewired.current.target[row]
  end
  local place = target and target - batch.bases[row] or nil
  local has_won = batch:was_winner(row, purpose or action, not purpose and target or purpose_target)
  if not has_won and is_tie_of_adverts(batch, row, purpose or action, score) then
    return report_as_recorded(batch, row)
  end
  local is_same = has_won
    and not purpose == not record.purpose
    and (not purpose or was_first_step(batch, row, action, place))
  if record.committed and not is_same and action and action.bars_targets then
    batch.lacking[row] = batch.lacking[row] or was_committed_against(batch, row, action, place)
  end
  local lacks = batch.lacking[row]
  batch.report(
    record,
    action and action.label,
    place,
    not is_same,
    lacks,
    purpose and purpose.label
  )
end
