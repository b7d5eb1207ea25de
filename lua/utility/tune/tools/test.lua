-- Proves scenarios, and prints what came of each.

local Job = require "utility.tune.base.job"
local assumptions = require "utility.tune.proof.assumptions"
local check = require "utility.declare.check"
local json = require "utility.files.json"
local projects = require "utility.declare.project"
local prove = require "utility.tune.proof.prove"
local scenario = require "utility.tune.model.scenario"
local selectors = require "utility.plan.selectors"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"
local situation_text = require "utility.tune.model.situation_text"

local test = {}

---@class utility.tune.TestOptions
---@field brain? string Of a project, for the scenarios that name none.
---@field budget? number The work allowed for each scenario; default 1e8.
---@field progress? fun(done: number, total: number?, note: string?)

---@class utility.tune.Outcome
---@field name string
---@field status "proved"|"refuted"|"undecided"
---@field expect? string[]
---@field avoid? string[]
---@field counterexample? utility.Situation
---@field words? string The counterexample, to paste after `utility explain BRAIN`.
---@field chosen? string|false What can be chosen there; false for nothing.
---@field purpose? string If that is a step, what it is for.
---@field avoided? string If `expect` covers that, the name in `avoid` that rules it out.
---@field reason? string Why it is undecided.
---@field brain? string If the project has several.
---@field random boolean Whether it draws at random.
---@field assumptions string[] What the verdict takes for granted, such as "no cooldown is running".
---@field assumed table<string, number[]> The ranges taken for numbers that a game can take further.
---@field overridden? string[] The names in `given` that play no part, since all their readers have their own.
---@field work number

---@class utility.tune.TestResult
---@field passed boolean Whether all are proved.
---@field proved integer
---@field refuted integer
---@field undecided integer
---@field random boolean Whether any of the brains draws at random.
---@field scenarios utility.tune.Outcome[]

local LOOKS = { proved = "good", refuted = "bad", undecided = "warning" }
local INDENT = (" "):rep(#"undecided  ")

local Result = {}

test.BUDGET_RULE = { min = 1, max = 1e15, wanted = "an amount of work from 1 to 1e15" }

local check_options =
  check.options { brain = check.name, budget = test.BUDGET_RULE, progress = check.callback }

---What a verdict takes for granted.
---@param decision utility.tune.Decision
---@return { assumptions: string[], assumed: table<string, number[]> }
function test.assumed(decision)
  return {
    assumptions = assumptions.list(decision),
    assumed = json.object(assumptions.ranges(decision)),
  }
end

---@param model utility.tune.Model
---@param region utility.tune.Region
---@param proof utility.tune.Proof
---@return utility.tune.Outcome
local function outcome_of(model, region, proof)
  local chosen, overridden = proof.chosen or {}, scenario.overridden(model, region)
  local assumed = test.assumed(proof.decision)
  return {
    name = region.name,
    status = proof.status,
    expect = region.expect,
    avoid = region.avoid,
    counterexample = proof.counterexample and json.object(proof.counterexample),
    words = proof.counterexample and situation_text.format(proof.counterexample),
    chosen = chosen.step,
    purpose = chosen.action ~= chosen.step and chosen.action or nil,
    avoided = select(2, scenario.allows(region, chosen.action, chosen.step)),
    reason = proof.reason,
    random = selectors.by_name[model.plan.select.kind].is_random or false,
    assumptions = assumed.assumptions,
    assumed = assumed.assumed,
    overridden = overridden[1] and overridden,
    work = proof.work,
  }
end

---@param project utility.declare.Project
---@param regions utility.tune.Region[]
---@param budget number?
---@param job utility.tune.Job
---@return utility.tune.TestResult
function test.regions(project, regions, budget, job)
  local result = { proved = 0, refuted = 0, undecided = 0, random = false, scenarios = {} }
  for i, region in ipairs(regions) do
    job.done, job.total, job.note = i - 1, #regions, region.name
    local model = scenario.model(project, region)
    local proof = prove.region(model, region, budget or prove.BUDGET, job, function(share)
      job.done = i - 1 + share
    end)
    local outcome = outcome_of(model, region, proof)
    outcome.brain = project.brains[2] and region.brain
    result.scenarios[i], result.random = outcome, result.random or outcome.random
    result[proof.status] = result[proof.status] + 1
  end
  result.passed = result.proved == #regions
  return setmetatable(result, Result)
end

---Checks its arguments at once, throwing as `check.fail` does, and returns the work to do.
---@param given utility.Subject
---@param scenarios utility.Scenario[]
---@param options? utility.tune.TestOptions
---@param place? string The file that they came from.
---@return utility.tune.Job
function test.start(given, scenarios, options, place)
  local project, checked = projects.of("tune.test", given), check_options("tune.test", options)
  local regions = scenario.check_all(project, scenarios, place or "tune.test", checked.brain)
  return Job.new(function(job)
    return test.regions(project, regions, checked.budget, job)
  end)
end

---@param outcome utility.tune.Outcome
---@return string
local function breach_text(outcome)
  local subject = outcome.brain and "brain " .. text.quote(outcome.brain) or "it"
  local verb = outcome.random and outcome.chosen and "can draw " or "chooses "
  local line = subject
    .. " "
    .. verb
    .. (outcome.chosen and text.quote(outcome.chosen) or "nothing")
    .. (outcome.purpose and " for " .. text.quote(outcome.purpose) or "")
  if outcome.avoided and outcome.purpose then
    line = line .. ", though " .. text.quote(outcome.avoided) .. " is avoided,"
  elseif outcome.avoided == outcome.chosen then
    line = line .. ", which is avoided,"
  elseif outcome.avoided then
    line = line .. ", whose group " .. text.quote(outcome.avoided) .. " is avoided,"
  elseif outcome.expect then
    line = line .. ", not " .. text.choices(outcome.expect) .. ","
  end
  return terminal.safe(line) .. (outcome.words == "" and " always" or " at")
end

---@param outcome utility.tune.Outcome
---@param previous utility.tune.Outcome?
---@param style utility.tune.Style?
---@return string
local function outcome_text(outcome, previous, style)
  local status = terminal.paint(style, LOOKS[outcome.status], outcome.status)
  local lines = { status .. INDENT:sub(#outcome.status + 1) .. terminal.safe(outcome.name) }
  lines[2] = outcome.reason and terminal.safe(outcome.reason)
  if outcome.words then
    lines[2] = breach_text(outcome)
    lines[3] = outcome.words ~= "" and terminal.safe(outcome.words) or nil
  end
  local ranges = text.sorted_keys(outcome.assumed)
  for i, name in ipairs(ranges) do
    local range = outcome.assumed[name]
    ranges[i] = ("%s %s..%s"):format(
      terminal.name(name),
      text.number(range[1]),
      text.number(range[2])
    )
  end
  if outcome.assumptions[1] then
    local words = table.concat(outcome.assumptions, "; ")
    local is_repeated = previous and table.concat(previous.assumptions, "; ") == words
    lines[#lines + 1] = "assumed: " .. (is_repeated and "as above" or terminal.safe(words))
  end
  if ranges[1] then
    lines[#lines + 1] = "assumed ranges: " .. table.concat(ranges, ", ")
  end
  for _, name in ipairs(outcome.overridden or {}) do
    local format =
      " %s in given plays no part: each target, action or fact that reads it has its own"
    lines[#lines + 1] = terminal.paint(style, "warning", "overridden:")
      .. format:format(terminal.name(name))
  end
  return table.concat(lines, "\n" .. INDENT)
end

---@param result utility.tune.TestResult
---@param style? utility.tune.Style
---@return string
function test.render(result, style)
  local lines = {}
  for i, outcome in ipairs(result.scenarios) do
    lines[i] = outcome_text(outcome, result.scenarios[i - 1], style)
  end
  local count = #result.scenarios
  local summary = ("%d of %d scenario%s"):format(
    result.proved,
    count,
    count == 1 and " holds" or "s hold"
  )
  lines[#lines + 1] = terminal.paint(style, "bold", summary)
  return table.concat(lines, "\n")
end

Result.__tostring = test.render

return test
