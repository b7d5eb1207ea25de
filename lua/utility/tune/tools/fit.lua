-- Finds a small change of a project's numbers with which scenarios hold, and proves it.

local Job = require "utility.tune.base.job"
local KeptTrace = require "utility.tune.fit.kept_trace"
local change = require "utility.tune.fit.change"
local check = require "utility.declare.check"
local conflict = require "utility.tune.fit.conflict"
local display = require "utility.tune.output.display"
local free_params = require "utility.tune.fit.free_params"
local harm = require "utility.tune.fit.harm"
local json = require "utility.files.json"
local projects = require "utility.declare.project"
local prove = require "utility.tune.proof.prove"
local refinement = require "utility.tune.fit.refinement"
local scenario = require "utility.tune.model.scenario"
local tables = require "utility.tables"
local terminal = require "utility.tune.output.terminal"
local test = require "utility.tune.tools.test"
local text = require "utility.text"
local why_unprovable = require "utility.tune.proof.why_unprovable"

local fit = {}

---@class utility.tune.FitOptions: utility.tune.TestOptions
---@field free? string|string[] Patterns for the paths that may change, such as "flee.*".
---@field keep? string The path of a trace, of whose other decisions as few as possible should flip.
---@field seed? integer Default 0.

---@class utility.tune.FitResult
---@field passed boolean Whether every scenario is proved with `params`.
---@field status "fitted"|"unchanged"|"conflict"|"undecided"
---@field params table<string, number> By path; empty unless it has passed.
---@field changes { path: string, from: number, to: number }[] The same, as declared.
---@field harsh { path: string, kind: string }[] The curves and weights that it found no way to spare.
---@field flips? utility.tune.Flips With `keep`, if it has passed.
---@field conflicts string[] The names of scenarios that could not be made to hold together.
---@field reason? string Why it has not passed.
---@field test utility.tune.TestResult With `params`.
---@field tuned fun(self): any The brain or the project that was given, with `params`.

local MOST_SCENARIOS = 500

local check_options = check.options {
  brain = check.name,
  budget = test.BUDGET_RULE,
  progress = check.callback,
  keep = check.name,
  seed = { min = 0, max = 2147483647, whole = true, wanted = "a whole number, 0 to 2147483647" },
  free = function(place, what, given)
    local patterns =
      check.plain_list(place, what, type(given) == "string" and { given } or given, check.name)
    return patterns[1] and patterns or nil
  end,
}

---@param status string
---@param project utility.declare.Project With the change.
---@param tested utility.tune.TestResult
---@param items utility.tune.ParamChanges
---@return utility.tune.FitResult
local function result_of(status, project, tested, items)
  local result = { status = status, passed = tested.passed, test = tested, conflicts = {} }
  result.params, result.changes, result.harsh = json.object(change.by_path(items)), {}, {}
  for _, item in ipairs(items) do
    for _, path in ipairs { item.param.path, item.param.twin } do
      table.insert(result.changes, { path = path, from = item.param.origin, to = item.value })
    end
  end
  for i, done in ipairs(harm.harsh(items)) do
    result.harsh[i] = { path = done.path, kind = done.kind }
  end
  local function tuned()
    return projects.value(project)
  end
  return setmetatable(result, { __tostring = fit.render, __index = { tuned = tuned } })
end

---@param problem utility.tune.FitProblem
---@param job utility.tune.Job
---@return string? reason Why no search can succeed.
---@return utility.tune.Region[]? conflicting
local function obstacle(problem, job)
  local contradiction = conflict.contradiction(problem.project, problem.regions, job)
  if contradiction then
    return "these scenarios ask for different things in the same situation", contradiction
  end
  for _, region in ipairs(problem.regions) do
    local model = scenario.model(problem.project, region)
    local reason = why_unprovable(model.plan) or prove.doubt(model, region)
    if reason then
      return "no change can be proved: " .. reason
    end
  end
  return nil
end

---@param problem utility.tune.FitProblem
---@param job utility.tune.Job
---@return utility.tune.FitResult? result
---@return string? reason
---@return utility.tune.Region[]? conflicting
local function find(problem, job)
  local reason, contradiction = obstacle(problem, job)
  if reason then
    return nil, reason, contradiction
  end
  local items, conflicting = refinement.run(problem, job)
  if conflicting then
    local claim = conflicting[2] and "these scenarios hold together" or "this scenario hold"
    return nil, "found no values of the free numbers that make " .. claim, conflicting
  elseif not items then
    return nil,
      "the search ran out of work; free fewer numbers, raise the budget, or try another seed"
  end
  local tuned = projects.with(problem.project, change.by_path(items))
  local after = test.regions(tuned, problem.regions, problem.budget, job)
  if not after.passed then
    return nil, "the best change could not be proved; raise the budget, or narrow the scenarios"
  end
  return result_of("fitted", tuned, after, items), nil
end

---@param problem utility.tune.FitProblem
---@param job utility.tune.Job
---@return utility.tune.FitResult
function fit.run(problem, job)
  local project = problem.project
  local before = test.regions(project, problem.regions, problem.budget, job)
  local result, reason, conflicting
  if before.passed then
    result = result_of("unchanged", project, before, {})
  else
    result, reason, conflicting = find(problem, job)
  end
  if result then
    result.flips = problem.trace and problem.trace:report(result.params, job)
    return result
  end
  result = result_of(conflicting and "conflict" or "undecided", project, before, {})
  result.reason, result.conflicts = reason, tables.names(conflicting or {})
  return result
end

---What `run` takes, but for a trace to keep. Throws as `check.fail` does.
---@param project utility.declare.Project
---@param regions utility.tune.Region[]
---@param options? utility.tune.FitOptions
---@param place string
---@return utility.tune.FitProblem
function fit.problem(project, regions, options, place)
  local checked = check_options("tune.fit", options)
  check.at_most(place, "scenarios", #regions, MOST_SCENARIOS, "fit fewer at once")
  local problem =
    { project = project, regions = regions, free = free_params.of(project, checked.free) }
  problem.seed, problem.budget = checked.seed or 0, checked.budget or prove.BUDGET
  return problem
end

---Checks its arguments at once, throwing as `check.fail` does, and returns the work to do.
---@param given utility.Subject
---@param scenarios utility.Scenario[]
---@param options? utility.tune.FitOptions
---@param place? string The file that they came from.
---@return utility.tune.Job? job Nil if the trace to keep is missing or wrong.
---@return string? message
function fit.start(given, scenarios, options, place)
  local project, checked = projects.of("tune.fit", given), check_options("tune.fit", options)
  local regions = scenario.check_all(project, scenarios, place or "tune.fit", checked.brain)
  local problem = fit.problem(project, regions, options, place or "tune.fit")
  if checked.keep then
    local recording, message = check.try(KeptTrace.read, checked.keep, project)
    if not recording then
      return nil, message
    end
    problem.trace = KeptTrace.new({ recording }, project, regions)
  end
  return Job.new(function(job)
    return fit.run(problem, job)
  end), nil
end

---@param flips utility.tune.Flips
---@return string[]
function fit.flips_lines(flips)
  local format = "flips %s of the %d recorded, and %d that the scenarios ask for"
  local lines =
    { format:format(display.count(flips.other, "other decision"), flips.decisions, flips.asked) }
  if flips.compared < flips.decisions then
    lines[#lines + 1] = ("changes were compared on a sample of %d"):format(flips.compared)
  end
  if flips.skipped > 0 then
    format = "left out %s of other brains, or of variants that the change may flip too"
    lines[#lines + 1] = format:format(display.count(flips.skipped, "decision"))
  end
  if flips.before > 0 then
    format = "without the change, %d of %d already differ from the trace unasked"
    lines[#lines + 1] = format:format(flips.before, flips.compared)
  end
  if flips.incomplete > 0 then
    format = "in %s a candidate was not recorded, so there may be more flips; `replay` says why"
    lines[#lines + 1] = format:format(display.count(flips.incomplete, "decision"))
  end
  return lines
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
    for _, done in ipairs(result.harsh) do
      local line = " %s is %s; no gentler change was found"
      lines[#lines + 1] = terminal.paint(style, "warning", "harsh:")
        .. line:format(terminal.safe(done.path), done.kind)
    end
    lines[#lines + 1] = result.flips and table.concat(fit.flips_lines(result.flips), "\n  ")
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

return fit
