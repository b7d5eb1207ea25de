-- Fitting by counterexamples: find a change that holds at the known points, try to prove it, and
-- add to the points whatever refutes it. It tries the numbers of a few actions, and then of more. If
-- what it finds is harsh, it searches again among gentle changes alone.

local Constraint = require "utility.tune.fit.constraint"
local Examiner = require "utility.tune.fit.examiner"
local Focus = require "utility.tune.fit.focus"
local Objective = require "utility.tune.fit.objective"
local change = require "utility.tune.fit.change"
local check = require "utility.declare.check"
local conflict = require "utility.tune.fit.conflict"
local fewest_flips = require "utility.tune.fit.fewest_flips"
local free_params = require "utility.tune.fit.free_params"
local harm = require "utility.tune.fit.harm"
local numerics = require "utility.tune.base.numerics"
local prove = require "utility.tune.proof.prove"
local scenario = require "utility.tune.model.scenario"
local search = require "utility.tune.fit.search"

local refinement = {}

---@class utility.tune.FitProblem
---@field project utility.declare.Project
---@field regions utility.tune.Region[]
---@field free utility.tune.FreeParam[]
---@field trace? utility.tune.KeptTrace
---@field seed integer
---@field budget number For each proof.

local MOST_ROUNDS, MOST_SUCCESSES = 200, 4
local GENTLE_LIMIT, LIMIT, SOFTENING_LIMIT, KEEPING_LIMIT = 3, 30, 3, 10 -- In budgets of a proof.
local MOST_CELLS = 300000 -- Over all scenarios; each takes about 2 kB.

---A change that holds at the known points, by a margin if there is room for one.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges The last one.
---@param may_drop_margins boolean
---@return utility.tune.ParamChanges?
---@return boolean is_fresh Its params were chosen with all that is known.
local function next_change(objective, items, may_drop_margins)
  local mended = search.mend(objective, items)
  local found = mended or search.solve(objective)
  if found or not may_drop_margins then
    return found, not mended
  end
  local had_margin = false
  for _, constraint in ipairs(objective.constraints) do
    had_margin = had_margin or constraint.margin > 0
    constraint:set_margin(0)
  end
  return had_margin and (search.mend(objective, items) or search.solve(objective)) or nil, false
end

---@param objective utility.tune.Objective
---@param examiner utility.tune.Examiner
---@param depth number Of the actions whose numbers may change.
---@param items utility.tune.ParamChanges Where to start.
---@return utility.tune.ParamChanges? best Nothing refutes it.
---@return boolean is_stuck The search failed, rather than ran out of rounds or of work.
local function refine(objective, examiner, depth, items)
  local job, best, successes, is_fresh = objective.job, nil, 0, true
  examiner:reset()
  for round = 1, MOST_ROUNDS do
    job.done, job.total = round, nil
    job.note = ("round%s; numbers changed: %d"):format(round == 1 and "" or "s", #items)
    local found
    if examiner:examine(items) or (round == 1 and not objective:holds(items)) then
      objective.params = examiner.focus:within(depth)
      found, is_fresh = next_change(objective, items, not best)
    else
      best, successes = change.cost(items) < change.cost(best) and items or best, successes + 1
      if is_fresh or successes == MOST_SUCCESSES or job.work > objective.patience then
        break
      end
      found, is_fresh = search.improve(objective, items), true
    end
    if job.work > objective.limit then
      break
    elseif not found or change.cost(found) > 0.98 * change.cost(best) then
      return best, true
    end
    items = change.round(objective, change.round(objective, found))
  end
  return best, false
end

---Refines with the numbers of more and more actions.
---@param objective utility.tune.Objective
---@param examiner utility.tune.Examiner
---@return utility.tune.ParamChanges? best
---@return boolean is_stuck
local function widen(objective, examiner)
  for place, depth in ipairs(Focus.DEPTHS) do
    if place == 1 or #examiner.focus:within(depth) > #objective.params then
      local best, is_stuck = refine(objective, examiner, depth, {})
      if best or not is_stuck then
        return best, is_stuck
      end
    end
  end
  return nil, true
end

---Tries to do without each harsh part of a change in turn.
---@param objective utility.tune.Objective
---@param examiner utility.tune.Examiner
---@param best utility.tune.ParamChanges
---@return utility.tune.ParamChanges
local function soften(objective, examiner, best)
  local harsh = harm.harsh(best)
  for _, spared in ipairs(harsh) do
    objective.may_harm = harm.paths(best)
    if objective.may_harm[spared.path] then
      local start = {}
      for _, item in ipairs(best) do
        start[#start + 1] = (item.param.curve or item.param).path ~= spared.path and item or nil
      end
      objective.may_harm[spared.path] = nil
      objective:allow(SOFTENING_LIMIT / #harsh)
      best = refine(objective, examiner, Focus.DEPTHS[2], start) or best
    end
  end
  return best
end

---@param problem utility.tune.FitProblem
---@param job utility.tune.Job
---@return utility.tune.Objective
local function new_objective(problem, job)
  local random, constraints, cells = numerics.random(problem.seed), {}, 0
  local bindings = {}
  for i, region in ipairs(problem.regions) do
    local model, member = scenario.model(problem.project, region)
    bindings[model] = bindings[model]
      or free_params.bind(problem.free, model, problem.project, member)
    constraints[i] = Constraint.new(model, region, bindings[model], random)
    cells = cells + #constraints[i].circuit.cells
    check.at_most("fit", "operations", cells, MOST_CELLS, "fit fewer scenarios at once")
    job:spend(#constraints[i].circuit.cells * 400)
  end
  local objective = Objective.new(problem.free, constraints, random, job)
  objective.budget = math.max(problem.budget, prove.BUDGET)
  return objective
end

---@param problem utility.tune.FitProblem
---@param job utility.tune.Job
---@return utility.tune.ParamChanges? best
---@return utility.tune.Region[]? conflicting
function refinement.run(problem, job)
  local objective, conflicting = new_objective(problem, job), nil
  local examiner = Examiner.new(objective, problem.budget)
  objective:allow(LIMIT)
  local best, is_stuck = widen(objective, examiner)
  if best and harm.harsh(best)[1] then
    objective.may_harm = {}
    objective:allow(GENTLE_LIMIT)
    best = widen(objective, examiner) or soften(objective, examiner, best)
  end
  if best and problem.trace then
    objective.params = examiner.focus:within(Focus.DEPTHS[2])
    objective:allow(KEEPING_LIMIT)
    best = fewest_flips(objective, examiner, problem.trace, best)
  elseif not best and is_stuck then
    job.note = "round(s); finding the conflict"
    objective:allow(LIMIT)
    conflicting = conflict.among(objective)
  end
  for _, constraint in ipairs(objective.constraints) do
    constraint:close()
  end
  return best, conflicting
end

return refinement
