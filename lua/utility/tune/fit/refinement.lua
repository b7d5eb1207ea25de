-- Fitting by counterexamples: find a change that holds at the known points, try to prove it, and
-- add to the points whatever refutes it.

local Decision = require "utility.tune.proof.decision"
local Constraint = require "utility.tune.fit.constraint"
local Objective = require "utility.tune.fit.objective"
local change = require "utility.tune.fit.change"
local check = require "utility.declare.check"
local conflict = require "utility.tune.fit.conflict"
local numerics = require "utility.tune.base.numerics"
local params = require "utility.declare.params"
local prove = require "utility.tune.proof.prove"
local search = require "utility.tune.fit.search"

local refinement = {}

---@class utility.tune.FitProblem
---@field model utility.tune.Model
---@field regions utility.tune.Region[]
---@field free utility.tune.FreeParam[]
---@field seed integer
---@field budget number For each proof.

local MOST_ROUNDS, MOST_SUCCESSES = 200, 4
local PATIENCE, LIMIT = 10, 30 -- In budgets of a proof.
local MOST_CELLS = 300000 -- Over all scenarios; each takes about 2 kB.
local SHARE_OF_BUDGET = 0.05 -- A change that is hard to prove is better given more margin.
local MARGIN_GROWTH, MOST_DOUBTS = 6, 2

---@param items utility.tune.ParamChanges
---@return table<string, number>
function refinement.by_path(items)
  local numbers = {}
  for _, item in ipairs(items) do
    numbers[item.param.path] = item.value
  end
  return numbers
end

---Tries to prove every constraint's scenario, and adds the counterexamples to it.
---@param problem utility.tune.FitProblem
---@param objective utility.tune.Objective
---@param plan utility.Plan
---@param doubts table<utility.tune.Constraint, integer> How often each has been undecided.
---@return boolean has_added
local function examine(problem, objective, plan, doubts)
  local has_added = false
  for _, constraint in ipairs(objective.constraints) do
    local decision = Decision.new(problem.model, constraint.region, { plan = plan })
    local proof, compiled = prove.bound(decision, problem.budget * SHARE_OF_BUDGET, objective.job)
    local is_doubted = proof.status == "undecided" and (doubts[constraint] or 0) < MOST_DOUBTS
    if is_doubted then
      doubts[constraint] = (doubts[constraint] or 0) + 1
      constraint:scale_margin(MARGIN_GROWTH)
    end
    if proof.point and (is_doubted or proof.status == "refuted") then
      constraint:add_counterexample(proof.point, compiled)
      has_added = true
    end
    compiled:close()
  end
  return has_added
end

---A change that holds at the known points, by a margin if there is room for one.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges The last one.
---@param is_desperate boolean
---@return utility.tune.ParamChanges?
---@return boolean is_fresh Its params were chosen with all that is known.
local function next_change(objective, items, is_desperate)
  local mended = search.mend(objective, items)
  local found = mended or search.solve(objective)
  if found or not is_desperate then
    return found, not mended
  end
  local had_margin = false
  for _, constraint in ipairs(objective.constraints) do
    had_margin = had_margin or constraint.margin > 0
    constraint:scale_margin(0)
  end
  return had_margin and (search.mend(objective, items) or search.solve(objective)) or nil, false
end

---@param problem utility.tune.FitProblem
---@param objective utility.tune.Objective
---@return utility.tune.ParamChanges? best Nothing refutes it.
---@return boolean is_stuck The search failed, rather than ran out of rounds or of work.
local function refine(problem, objective)
  local layout, doubts, job = params.layout(problem.model.plan), {}, objective.job
  local items, best, successes, is_fresh = {}, nil, 0, true
  for round = 1, MOST_ROUNDS do
    job.done, job.total = round, nil
    job.note = ("round%s; numbers changed: %d"):format(round == 1 and "" or "s", #items)
    local plan = params.apply(problem.model.plan, layout, refinement.by_path(items))
    local found
    if examine(problem, objective, plan, doubts) then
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

---@param problem utility.tune.FitProblem
---@param job utility.tune.Job
---@return utility.tune.ParamChanges? best
---@return utility.tune.Region[]? conflicting
function refinement.run(problem, job)
  local random, constraints, cells = numerics.random(problem.seed), {}, 0
  for i, region in ipairs(problem.regions) do
    constraints[i] = Constraint.new(problem.model, region, problem.free, random)
    cells = cells + #constraints[i].circuit.cells
    check.at_most("fit", "operations", cells, MOST_CELLS, "fit fewer scenarios at once")
    job:spend(#constraints[i].circuit.cells * 400)
  end
  local objective = Objective.new(problem.free, constraints, random, job)
  local unit = math.max(problem.budget, prove.BUDGET)
  objective.patience, objective.limit = job.work + PATIENCE * unit, job.work + LIMIT * unit
  local best, is_stuck = refine(problem, objective)
  job.note, objective.limit = "round(s); finding the conflict", job.work + LIMIT * unit
  local conflicting = not best and is_stuck and conflict.among(objective) or nil
  for _, constraint in ipairs(constraints) do
    constraint:close()
  end
  return best, conflicting
end

return refinement
