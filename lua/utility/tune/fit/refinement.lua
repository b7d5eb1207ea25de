-- Fitting by counterexamples: find a change that holds at the known points, try to prove it, and
-- add to the points whatever refutes it.

local Decision = require "utility.tune.proof.decision"
local Lesson = require "utility.tune.fit.constraint"
local Trial = require "utility.tune.fit.objective"
local change = require "utility.tune.fit.change"
local check = require "utility.declare.check"
local conflict = require "utility.tune.fit.conflict"
local numerics = require "utility.tune.base.numerics"
local params = require "utility.declare.params"
local prove = require "utility.tune.proof.prove"
local search = require "utility.tune.fit.search"

local rounds = {}

---@class utility.tune.Fitting
---@field model utility.tune.Model
---@field regions utility.tune.Region[]
---@field knobs utility.tune.Knob[]
---@field seed integer
---@field budget number For each proof.

local MOST_ROUNDS, MOST_SUCCESSES = 200, 4
local PATIENCE, LIMIT = 10, 30 -- In budgets of a proof.
local MOST_CELLS = 300000 -- Over all scenarios; each takes about 2 kB.
local SHARE_OF_BUDGET = 0.05 -- A change that is hard to prove is better given more margin.
local MARGIN_GROWTH, MOST_DOUBTS = 6, 2

---@param items utility.tune.Fix
---@return table<string, number>
function rounds.by_path(items)
  local numbers = {}
  for _, item in ipairs(items) do
    numbers[item.knob.path] = item.value
  end
  return numbers
end

---Tries to prove every lesson's scenario, and teaches it what goes wrong.
---@param fitting utility.tune.Fitting
---@param trial utility.tune.Trial
---@param plan utility.Plan
---@param doubts table<utility.tune.Lesson, integer> How often each has been undecided.
---@return boolean learnt
local function examine(fitting, trial, plan, doubts)
  local learnt = false
  for _, lesson in ipairs(trial.lessons) do
    local decision = Decision.new(fitting.model, lesson.region, { plan = plan })
    local proof, compiled = prove.bound(decision, fitting.budget * SHARE_OF_BUDGET, trial.job)
    local is_doubted = proof.status == "undecided" and (doubts[lesson] or 0) < MOST_DOUBTS
    if is_doubted then
      doubts[lesson] = (doubts[lesson] or 0) + 1
      lesson:scale_margin(MARGIN_GROWTH)
    end
    if proof.point and (is_doubted or proof.status == "refuted") then
      lesson:learn(proof.point, compiled)
      learnt = true
    end
    compiled:close()
  end
  return learnt
end

---A change that holds at the known points, by a margin if there is room for one.
---@param trial utility.tune.Trial
---@param items utility.tune.Fix The last one.
---@param is_desperate boolean
---@return utility.tune.Fix?
---@return boolean is_fresh Its knobs were chosen with all that is known.
local function next_change(trial, items, is_desperate)
  local mended = search.mend(trial, items)
  local found = mended or search.solve(trial)
  if found or not is_desperate then
    return found, not mended
  end
  local had_margin = false
  for _, lesson in ipairs(trial.lessons) do
    had_margin = had_margin or lesson.margin > 0
    lesson:scale_margin(0)
  end
  return had_margin and (search.mend(trial, items) or search.solve(trial)) or nil, false
end

---@param fitting utility.tune.Fitting
---@param trial utility.tune.Trial
---@return utility.tune.Fix? best Nothing refutes it.
---@return boolean is_stuck The search failed, rather than ran out of rounds or of work.
local function refine(fitting, trial)
  local layout, doubts, job = params.layout(fitting.model.plan), {}, trial.job
  local items, best, successes, is_fresh = {}, nil, 0, true
  for round = 1, MOST_ROUNDS do
    job.done, job.total = round, nil
    job.note = ("round%s; numbers changed: %d"):format(round == 1 and "" or "s", #items)
    local plan = params.apply(fitting.model.plan, layout, rounds.by_path(items))
    local found
    if examine(fitting, trial, plan, doubts) then
      found, is_fresh = next_change(trial, items, not best)
    else
      best, successes = change.cost(items) < change.cost(best) and items or best, successes + 1
      if is_fresh or successes == MOST_SUCCESSES or job.work > trial.patience then
        break
      end
      found, is_fresh = search.improve(trial, items), true
    end
    if job.work > trial.limit then
      break
    elseif not found or change.cost(found) > 0.98 * change.cost(best) then
      return best, true
    end
    items = change.round(trial, change.round(trial, found))
  end
  return best, false
end

---@param fitting utility.tune.Fitting
---@param job utility.tune.Job
---@return utility.tune.Fix? best
---@return utility.tune.Region[]? conflicting
function rounds.run(fitting, job)
  local random, lessons, cells = numerics.random(fitting.seed), {}, 0
  for i, region in ipairs(fitting.regions) do
    lessons[i] = Lesson.new(fitting.model, region, fitting.knobs, random)
    cells = cells + #lessons[i].circuit.cells
    check.at_most("fit", "operations", cells, MOST_CELLS, "fit fewer scenarios at once")
    job:spend(#lessons[i].circuit.cells * 400)
  end
  local trial = Trial.new(fitting.knobs, lessons, random, job)
  local unit = math.max(fitting.budget, prove.BUDGET)
  trial.patience, trial.limit = job.work + PATIENCE * unit, job.work + LIMIT * unit
  local best, is_stuck = refine(fitting, trial)
  job.note, trial.limit = "round(s); finding the conflict", job.work + LIMIT * unit
  local conflicting = not best and is_stuck and conflict.among(trial) or nil
  for _, lesson in ipairs(lessons) do
    lesson:close()
  end
  return best, conflicting
end

return rounds
