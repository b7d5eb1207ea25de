-- A trace recorded with `candidates = n` leaves out each action's other targets. This says whether one
-- of those could have changed a replayed decision. Where it cannot tell, it says that one could.

local definition = require "utility.tune.trace.definition"
local json = require "utility.files.json"
local numbers = require "utility.tune.replay.numbers"
local replanning = require "utility.tune.replay.replanning"
local scoring = require "utility.tune.replay.scoring"
local selectors = require "utility.plan.selectors"
local tables = require "utility.tables"

local NOTHING = {}

-- A trace rounds scores to four digits.
local ROUNDING = 1.001

-- A difference that is lost in a sum with a momentum of up to about 100.
local ABSORBED = 1e-5

---@class utility.tune.Cuts
---@field private rewired utility.tune.ColumnBrain
---@field private found utility.tune.Match
---@field private most integer How many candidates of each action were kept; 0 if that is not known.
---@field private rescorings table<utility.tune.ColumnAction, utility.tune.Rescoring> None of a new action.
---@field private as_steps table<utility.tune.ColumnAction, utility.tune.Rescoring> The same, whatever their needs.
---@field private same_selector boolean
---@field private same_ranks boolean
---@field private same_favours boolean Groups give the same momentum at the same times.
---@field private bounds table<utility.tune.ColumnAction, number[]> What `scoring.bounds` gives.
---@field same_brain boolean It scores, plans and selects as the recorded one did.
local Cuts = {}
Cuts.__index = Cuts

---One action or advert in one decision.
---@class utility.tune.Cut
---@field action utility.tune.ColumnAction
---@field rescoring? utility.tune.Rescoring
---@field owner integer What the entries of `kept` call it.
---@field kept any[][] The decision's candidates or offers.
---@field best number The best score that was left out.

---@param select utility.plan.Selector
---@return string
local function selector_text(select)
  local settings = { select.kind } ---@type any[]
  for _, option in ipairs(selectors.by_name[select.kind].options) do
    settings[#settings + 1] = option.name ~= "reroll" and select[option.name] or false
  end
  return json.encode(settings)
end

---@private
---@param old utility.Plan
function Cuts:compare_with(old)
  local new, places = self.rewired.own.plan, tables.places(old.actions)
  self.same_selector = selector_text(old.select) == selector_text(new.select)
  self.same_brain = self.same_selector
    and #old.actions == #new.actions
    and old.adverts == new.adverts
  self.same_ranks, self.same_favours = true, true
  for index, action in ipairs(self.rewired.actions) do
    local advert, before = action.advert, places[json.readable(action.label)]
    local rescoring ---@type utility.tune.Rescoring?
    if advert then
      rescoring = scoring.compare(
        scoring.of(old, advert.recorded or advert.plan, 1),
        scoring.of(new, advert.plan, 1)
      )
    elseif before then
      rescoring = scoring.compare(scoring.of(old, old, before), scoring.of(new, new, index))
    end
    self.as_steps[action] = rescoring
    if rescoring then
      self.same_ranks = self.same_ranks and rescoring.old.rank == rescoring.new.rank
      self.same_favours = self.same_favours and rescoring.old.favours == rescoring.new.favours
    end
  end
  local same_steps = replanning.has_same_steps(old, self.rewired, self.as_steps)
  for _, action in ipairs(self.rewired.actions) do
    local as_step = self.as_steps[action]
    local rescoring = as_step and replanning.as_candidate(as_step, same_steps, new.goals[1] ~= nil)
    self.rescorings[action] = rescoring
    self.same_brain = self.same_brain and rescoring ~= nil and rescoring.is_same
  end
end

---@param rewired utility.tune.ColumnBrain
---@param found utility.tune.Match
---@return utility.tune.Cuts
function Cuts.new(rewired, found)
  local self =
    { rewired = rewired, found = found, most = found.reader.candidates or 0, rescorings = {} }
  local old, plan = definition.as_run(found.reader, found.recorded), rewired.own.plan
  self.bounds, self.as_steps = {}, {}
  for index, action in ipairs(rewired.actions) do
    local own = action.advert and action.advert.plan or plan
    self.bounds[action] = { scoring.bounds(plan, own, action.advert and 1 or index) }
  end
  setmetatable(self, Cuts)
  if old then
    self:compare_with(old)
  end
  return self
end

---Whether the game's choice is the answer. A selector that looks beyond the best would take the few
---that were kept for all that there were.
---@return boolean
function Cuts:is_as_recorded()
  return self.same_brain and self.rewired.own.plan.select.kind ~= "best"
end

---@private
---@param cut utility.tune.Cut
---@param record utility.trace.Record
---@return integer? place Of the target that has momentum, if the action is running or is pursued.
function Cuts:current_target(cut, record)
  local adverts, by_name = self.rewired.adverts, self.found.by_name
  if cut.action == (adverts[record.current_advert] or by_name[record.current]) then
    return record.current_target
  end
  return cut.action == (adverts[record.pursued_advert] or by_name[record.pursued])
      and record.pursued_target
    or nil
end

---Whether a target that led by its momentum alone still does.
---@param rescoring utility.tune.Rescoring
---@return boolean
local function keeps_lead(rescoring)
  local old, new = rescoring.old, rescoring.new
  return old.momentum == 0
    or rescoring.scale == 1
      and not rescoring.is_replanned
      and scoring.at_most(new.cutoff, old.cutoff)
      and scoring.at_most(old.momentum, new.momentum)
      and old.fade <= new.fade
end

---Whether all its targets have what they had from groups, and as a purpose from their first step.
---@private
---@param rescoring utility.tune.Rescoring
---@return boolean
function Cuts:has_same_bonus(rescoring)
  local old, new = rescoring.old, rescoring.new
  local shares_momentum = scoring.shares_momentum(old) or scoring.shares_momentum(new)
  return self.same_favours
    and not (shares_momentum and (rescoring.is_replanned or old.momentum ~= new.momentum))
end

---The score that a kept candidate must have beaten to stay ahead. A group's momentum can round two close
---scores into a tie, so a change to that sum may make one or break one.
---@private
---@param cut utility.tune.Cut
---@return number
function Cuts:score_to_beat(cut)
  local rescoring = cut.rescoring --[[@as utility.tune.Rescoring]]
  local old, new = rescoring.old, rescoring.new
  local has_bonus = old.favours
    or new.favours
    or scoring.shares_momentum(old)
    or scoring.shares_momentum(new)
  if not has_bonus or (rescoring.scale == 1 and self:has_same_bonus(rescoring)) then
    return 0
  end
  return cut.best * ROUNDING + ABSORBED
end

---@private
---@param cut utility.tune.Cut
---@param record utility.trace.Record
---@return integer scored How many of those kept had a score.
---@return integer ahead How many of them are still ahead of all that were left out.
function Cuts:count_kept(cut, record)
  local scored, positive, has_current = 0, 0, false
  local current, to_beat = self:current_target(cut, record), self:score_to_beat(cut)
  for _, entry in ipairs(cut.kept) do
    local score = entry[3]
    if entry[1] == cut.owner and type(score) == "number" then
      scored, positive = scored + 1, positive + (score > to_beat and 1 or 0)
      has_current = has_current or (entry[2] == current and score >= cut.best)
    end
  end
  local rescoring = cut.rescoring --[[@as utility.tune.Rescoring]]
  local ahead = math.min(positive, self.most)
    - ((has_current and not keeps_lead(rescoring)) and 1 or 0)
  return scored, rescoring.keeps_order and ahead or 0
end

---The most that a candidate which was vetoed can now score before momentum.
---@param rescoring utility.tune.Rescoring One that has a scale.
---@return number
local function vetoed_at(rescoring)
  local cutoff = rescoring.old.cutoff
  return type(cutoff) == "number" and rescoring.scale * cutoff or math.huge
end

---@param rescoring utility.tune.Rescoring The same.
---@return boolean
local function still_vetoed(rescoring)
  local before, now = rescoring.old.cutoff, rescoring.new.cutoff
  return before == 0
    or (before == now and rescoring.scale <= 1)
    or scoring.at_most(vetoed_at(rescoring), now)
end

---The most that one of those left out could score, and how many candidates would be ahead of it.
---@private
---@param cut utility.tune.Cut
---@param record utility.trace.Record
---@return number ceiling
---@return integer ahead
function Cuts:outlook(cut, record)
  local rescoring, bonus = cut.rescoring, self.bounds[cut.action][2]
  local ceiling = self.bounds[cut.action][1] + bonus
  if not rescoring then
    return ceiling, 0
  elseif cut.action.nearest and not rescoring.same_reach and self:current_target(cut, record) then
    return math.huge, 0 -- A nearer one may shut out the current target, momentum and all.
  end
  local scored, ahead = self:count_kept(cut, record)
  if scored == 0 and (rescoring.is_replanned or record.committed and not self.same_ranks) then
    return ceiling, 0 -- The want of a plan or the commitment that kept them out may be over.
  elseif rescoring.same_reach and scored < self.most then
    return 0, ahead -- All were kept out by a status.
  elseif rescoring.scale and cut.best > 0 then
    local has_bonus = rescoring.scale >= 1 and self:has_same_bonus(rescoring) -- In the recorded score.
    return (rescoring.scale * cut.best + (has_bonus and 0 or bonus)) * ROUNDING, ahead
  elseif rescoring.scale then
    return still_vetoed(rescoring) and 0 or math.min(ceiling, vetoed_at(rescoring) + bonus), ahead
  end
  return ceiling, ahead
end

---A draw that the game's choice won stays won, unless the selector first picks out the best few.
---@private
---@param cut utility.tune.Cut
---@param chosen utility.tune.ColumnAction? In the game.
---@return boolean
function Cuts:loses_same_draw(cut, chosen)
  local select, winner = self.rewired.own.plan.select, self.rescorings[chosen]
  return selectors.by_name[select.kind].is_random == true
    and self.same_selector
    and self.same_favours
    and not (select.top or select.min_ratio)
    and (winner ~= nil and winner.is_same)
    and (cut.rescoring ~= nil and cut.rescoring.is_same)
end

---@class utility.tune.Replayed
---@field record utility.trace.Record
---@field row integer
---@field chosen? utility.tune.ColumnAction In the game.
---@field winner? utility.tune.ColumnAction In the replay.
---@field score number The winner's.
---@field held_rank? number Of the action that the agent is committed to.

---@private
---@param cut utility.tune.Cut
---@param outcome utility.tune.Replayed
---@return boolean
function Cuts:could_win(cut, outcome)
  local action, winner, held = cut.action, outcome.winner, outcome.held_rank
  local rival = winner and not winner.fallback and winner or nil
  local rank = numbers.at(action.rank, outcome.row) or math.huge
  local rival_rank = rival and numbers.at(rival.rank, outcome.row) or -math.huge
  if action.fallback then
    return not (rival or held or cut.rescoring and cut.rescoring.same_reach)
  elseif (held and rank <= held) or rival_rank > rank then
    return false
  end
  local select, ceiling, ahead = self.rewired.own.plan.select, self:outlook(cut, outcome.record)
  local only_best = select.kind == "best" or select.per_action
  local seen = only_best and 1 or select.top or select.choose and outcome.record.place
  local share = select.kind == "best" and 1 or select.min_ratio or 0
  local needed = rival and rival_rank == rank and share * outcome.score or 0
  return ceiling > 0
    and ceiling >= needed
    and not (type(seen) == "number" and ahead >= seen)
    and not self:loses_same_draw(cut, outcome.chosen)
end

---Whether one of those left out could now be the action's target as a step. Its best was kept.
---@private
---@param cut utility.tune.Cut
---@param record utility.trace.Record
---@param rescoring utility.tune.Rescoring? As a step.
---@return boolean
function Cuts:could_be_step(cut, record, rescoring)
  if not (rescoring and rescoring.old.action.gives) then
    return true
  elseif not replanning.was_usable(record, cut) then
    return not (rescoring.scale and still_vetoed(rescoring))
  end
  local may_tie = (rescoring.old.favours or rescoring.new.favours)
    and not (rescoring.scale == 1 and self.same_favours)
  local may_lose_lead = self:current_target(cut, record) and not keeps_lead(rescoring)
  return (may_tie or may_lose_lead or not rescoring.keeps_order) and true or false
end

---@param outcome utility.tune.Replayed
---@return boolean
function Cuts:matter(outcome)
  local record = outcome.record
  local function could_win(action, entry, kept, is_own)
    local rescoring = is_own and self.rescorings[action] or nil
    local cut = {
      action = action,
      rescoring = rescoring,
      owner = entry[1],
      kept = kept or NOTHING,
      best = entry[3],
    }
    local as_step = is_own and self.as_steps[action] or nil
    return (action.is_step and self.rewired.plans and self:could_be_step(cut, record, as_step))
      or (not action.is_means and self:could_win(cut, outcome))
  end
  for _, entry in ipairs(record.cut or NOTHING) do
    for _, pairing in ipairs(self.found.listed[entry[1]] or NOTHING) do
      if could_win(pairing.action, entry, record.candidates, pairing.from == entry[1]) then
        return true
      end
    end
  end
  for _, entry in ipairs(record.cut_offers or NOTHING) do
    local action = self.rewired.adverts[entry[1]]
    if action and could_win(action, entry, record.offers, true) then
      return true
    end
  end
  return false
end

return Cuts
