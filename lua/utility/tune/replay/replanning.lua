-- What an edit means for the chains of decisions that left targets out: whether the steps are as they
-- were, and whether each still has the best target that the trace kept for it.

local json = require "utility.files.json"
local scoring = require "utility.tune.replay.scoring"

local replanning = {}

local NOTHING = {}

---@param plan utility.Plan
---@return string
local function names_of_steps(plan)
  local names = {}
  for _, action in ipairs(plan.actions) do
    names[#names + 1] = action.gives and action.name
  end
  return json.encode(names)
end

---Whether any purpose would find the same facts, and the same steps at the same costs.
---@param old utility.Plan
---@param rewired utility.tune.ColumnBrain
---@param rescorings table<utility.tune.ColumnAction, utility.tune.Rescoring>
---@return boolean
function replanning.has_same_steps(old, rewired, rescorings)
  local new = rewired.own.plan
  for _, action in ipairs(rewired.actions) do
    local rescoring = rescorings[action]
    local was_step = rescoring and rescoring.old.action.gives
    local is_same = rescoring
      and rescoring.is_same
      and rescoring.old.planning == rescoring.new.planning
    if (action.is_step or was_step) and not is_same then
      return false
    end
  end
  return old.adverts == new.adverts
    and names_of_steps(old) == names_of_steps(new)
    and scoring.facts(old) == scoring.facts(new)
end

---How an action has changed as a candidate, given how it has as a step.
---@param rescoring utility.tune.Rescoring
---@param same_steps boolean
---@param has_goals boolean
---@return utility.tune.Rescoring? # Nil if it was a means and is none, so that it has no scores to go by.
function replanning.as_candidate(rescoring, same_steps, has_goals)
  local old, new = rescoring.old, rescoring.new
  if old.action.means ~= new.action.means then
    return nil
  elseif
    not (old.action.needs or new.action.needs) or (same_steps and old.planning == new.planning)
  then
    return rescoring
  end
  local replanned = scoring.compare(old, scoring.with_other_cost(new, has_goals))
  replanned.is_same, replanned.is_replanned = false, true
  return replanned
end

---@param record utility.trace.Record
---@param cut utility.tune.Cut
---@return boolean
function replanning.was_usable(record, cut)
  for _, step in ipairs(record[cut.action.advert and "offered_steps" or "steps"] or NOTHING) do
    if step[1] == cut.owner then
      return true
    end
  end
  return false
end

return replanning
