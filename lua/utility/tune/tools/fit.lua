-- Finds a small change of a brain's numbers with which scenarios hold, and proves it.

local Job = require "utility.tune.base.job"
local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local conflict = require "utility.tune.fit.conflict"
local display = require "utility.tune.output.display"
local free_params = require "utility.tune.fit.free_params"
local json = require "utility.files.json"
local prove = require "utility.tune.proof.prove"
local refinement = require "utility.tune.fit.refinement"
local scenario = require "utility.tune.model.scenario"
local situation = require "utility.tune.model.situation"
local terminal = require "utility.tune.output.terminal"
local test = require "utility.tune.tools.test"
local text = require "utility.text"
local why_unprovable = require "utility.tune.proof.why_unprovable"

local fit = {}

---@class utility.tune.FitOptions: utility.tune.TestOptions
---@field free? string|string[] Patterns for the paths that may change, such as "flee.*".
---@field seed? integer Default 0.

---@class utility.tune.FitResult
---@field passed boolean Whether every scenario is proved with `params`.
---@field status "fitted"|"unchanged"|"conflict"|"undecided"
---@field params table<string, number> For `brain:with`; empty unless it has passed.
---@field changes { path: string, from: number, to: number }[] The same, as declared.
---@field conflicts string[] The names of scenarios that could not be made to hold together.
---@field reason? string Why it has not passed.
---@field test utility.tune.TestResult Of the brain with `params`.

local MOST_SCENARIOS = 500

local Result = {}

local check_options = check.options {
  budget = test.BUDGET_RULE,
  progress = check.callback,
  seed = { min = 0, max = 2147483647, whole = true, wanted = "a whole number, 0 to 2147483647" },
  free = function(place, what, given)
    local patterns =
      check.plain_list(place, what, type(given) == "string" and { given } or given, check.name)
    return patterns[1] and patterns or nil
  end,
}

---@param status string
---@param tested utility.tune.TestResult
---@param items utility.tune.ParamChanges?
---@return utility.tune.FitResult
local function result_of(status, tested, items)
  local result = { status = status, passed = tested.passed, test = tested, conflicts = {} }
  result.params, result.changes = json.object(refinement.by_path(items or {})), {}
  for i, item in ipairs(items or {}) do
    result.changes[i] = { path = item.param.path, from = item.param.origin, to = item.value }
  end
  return setmetatable(result, Result)
end

---@param before utility.tune.TestResult
---@param reason string
---@param conflicting utility.tune.Region[]?
---@return utility.tune.FitResult
local function failure(before, reason, conflicting)
  local result = result_of(conflicting and "conflict" or "undecided", before)
  result.reason = reason
  for i, region in ipairs(conflicting or {}) do
    result.conflicts[i] = region.name
  end
  return result
end

---@param brain utility.Brain
---@param problem utility.tune.FitProblem
---@param job utility.tune.Job
---@return utility.tune.FitResult
local function run(brain, problem, job)
  local regions, budget = problem.regions, problem.budget
  local before = test.regions(problem.model, regions, budget, job)
  local unprovable, contradiction =
    why_unprovable(problem.model.plan), conflict.contradiction(regions)
  if before.passed then
    return result_of("unchanged", before)
  elseif contradiction then
    return failure(
      before,
      "these scenarios ask for different things in the same situation",
      contradiction
    )
  elseif unprovable then
    return failure(before, "no change can be proved: " .. unprovable)
  end
  local items, conflicting = refinement.run(problem, job)
  if conflicting then
    local claim = conflicting[2] and "these scenarios hold together" or "this scenario hold"
    return failure(before, "found no values of the free numbers that make " .. claim, conflicting)
  elseif not items then
    return failure(
      before,
      "the search ran out of work; free fewer numbers, raise the budget, or try another seed"
    )
  end
  local model = situation.model(brains.with(brain, refinement.by_path(items)))
  local after = test.regions(model, regions, budget, job)
  if not after.passed then
    return failure(
      before,
      "the best change could not be proved; raise the budget, or narrow the scenarios"
    )
  end
  return result_of("fitted", after, items)
end

---Checks its arguments at once, throwing as `check.fail` does, and returns the work to do.
---@param brain utility.Brain
---@param scenarios utility.Scenario[]
---@param options? utility.tune.FitOptions
---@param place? string The file that they came from.
---@return utility.tune.Job
function fit.start(brain, scenarios, options, place)
  local model, checked = situation.model(brain, "tune.fit"), check_options("tune.fit", options)
  local regions = scenario.check_all(model, scenarios, place or "tune.fit")
  check.at_most(place or "tune.fit", "scenarios", #regions, MOST_SCENARIOS, "fit fewer at once")
  local problem = { model = model, regions = regions, free = free_params.of(brain, checked.free) }
  problem.seed, problem.budget = checked.seed or 0, checked.budget or prove.BUDGET
  return Job.new(function(job)
    return run(brain, problem, job)
  end)
end

---@param result utility.tune.FitResult
---@param style? utility.tune.Style
---@return string
function fit.render(result, style)
  local lines, count = {}, #result.changes
  if result.passed then
    local headline = ("changed %s:"):format(display.count(count, "number"))
    lines[1] = terminal.paint(style, "bold", count > 0 and headline or "nothing needs to change")
    for _, item in ipairs(result.changes) do
      local path, to = terminal.safe(item.path), text.number(item.to)
      lines[#lines + 1] = ("  %s = %s  (was %s)"):format(path, to, text.number(item.from))
    end
    lines[#lines + 1] = test.render(result.test, style)
  else
    lines[1] = test.render(result.test, style)
    lines[2] = terminal.paint(style, "bad", result.status .. ":")
      .. " "
      .. terminal.safe(result.reason)
    for _, name in ipairs(result.conflicts) do
      lines[#lines + 1] = "  " .. terminal.safe(name)
    end
  end
  return table.concat(lines, "\n")
end

Result.__tostring = fit.render

return fit
