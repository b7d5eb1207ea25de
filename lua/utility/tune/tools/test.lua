-- Proves scenarios, and prints what came of each.

local Job = require "utility.tune.base.job"
local check = require "utility.declare.check"
local json = require "utility.files.json"
local prove = require "utility.tune.proof.prove"
local scenario = require "utility.tune.model.scenario"
local selectors = require "utility.plan.selectors"
local situation = require "utility.tune.model.situation"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"
local situation_text = require "utility.tune.model.situation_text"

local test = {}

---@class utility.tune.TestOptions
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
---@field reason? string Why it is undecided.
---@field assumed table<string, number[]> The ranges taken for numbers that declare none.
---@field work number

---@class utility.tune.TestResult
---@field passed boolean Whether all are proved.
---@field proved integer
---@field refuted integer
---@field undecided integer
---@field random boolean Whether the brain draws at random.
---@field scenarios utility.tune.Outcome[]

local LOOKS = { proved = "good", refuted = "bad", undecided = "warning" }
local INDENT = (" "):rep(#"undecided  ")

local Result = {}

test.BUDGET_RULE = { min = 1, max = 1e15, wanted = "an amount of work from 1 to 1e15" }

local check_options = check.options { budget = test.BUDGET_RULE, progress = check.callback }

---@param model utility.tune.Model
---@param region utility.tune.Region
---@param proof utility.tune.Proof
---@return utility.tune.Outcome
local function outcome_of(model, region, proof)
  local assumed = json.object {}
  for _, variable in ipairs(model.list) do
    local domain = region.domains[variable.name]
    if variable.span and not region.stated[variable.name] and proof.decision.slots[domain] then
      assumed[variable.name] = { domain.lo, domain.hi }
    end
  end
  return {
    name = region.name,
    status = proof.status,
    expect = region.expect,
    avoid = region.avoid,
    counterexample = proof.counterexample and json.object(proof.counterexample),
    words = proof.counterexample and situation_text.format(proof.counterexample),
    chosen = proof.chosen,
    reason = proof.reason,
    assumed = assumed,
    work = proof.work,
  }
end

---@param model utility.tune.Model
---@param regions utility.tune.Region[]
---@param budget number?
---@param job utility.tune.Job
---@return utility.tune.TestResult
function test.regions(model, regions, budget, job)
  local result = { proved = 0, refuted = 0, undecided = 0, scenarios = {} }
  for i, region in ipairs(regions) do
    job.done, job.total, job.note = i - 1, #regions, region.name
    local proof = prove.region(model, region, budget or prove.BUDGET, job, function(share)
      job.done = i - 1 + share
    end)
    result.scenarios[i] = outcome_of(model, region, proof)
    result[proof.status] = result[proof.status] + 1
  end
  local kind = model.plan.select.kind
  result.passed, result.random =
    result.proved == #regions, selectors.by_name[kind].is_random or false
  return setmetatable(result, Result)
end

---Checks its arguments at once, throwing as `check.fail` does, and returns the work to do.
---@param brain utility.Brain
---@param scenarios utility.Scenario[]
---@param options? utility.tune.TestOptions
---@param place? string The file that they came from.
---@return utility.tune.Job
function test.start(brain, scenarios, options, place)
  local model = situation.model(brain, "tune.test")
  local budget = check_options("tune.test", options).budget
  local regions = scenario.check_all(model, scenarios, place or "tune.test")
  return Job.new(function(job)
    return test.regions(model, regions, budget, job)
  end)
end

---@param outcome utility.tune.Outcome
---@param is_random boolean
---@return string
local function breach_text(outcome, is_random)
  local verb = is_random and outcome.chosen and "can draw " or "chooses "
  local line = "it " .. verb .. (outcome.chosen and text.quote(outcome.chosen) or "nothing")
  line = outcome.expect and line .. ", not " .. text.choices(outcome.expect) .. "," or line
  return terminal.safe(line) .. (outcome.words == "" and " always" or " at")
end

---@param outcome utility.tune.Outcome
---@param is_random boolean
---@param style utility.tune.Style?
---@return string
local function outcome_text(outcome, is_random, style)
  local status = terminal.paint(style, LOOKS[outcome.status], outcome.status)
  local lines = { status .. INDENT:sub(#outcome.status + 1) .. terminal.safe(outcome.name) }
  lines[2] = outcome.reason and terminal.safe(outcome.reason)
  if outcome.words then
    lines[2] = breach_text(outcome, is_random)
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
  if ranges[1] then
    lines[#lines + 1] = "assumed, for want of a range: " .. table.concat(ranges, ", ")
  end
  return table.concat(lines, "\n" .. INDENT)
end

---@param result utility.tune.TestResult
---@param style? utility.tune.Style
---@return string
function test.render(result, style)
  local lines = {}
  for i, outcome in ipairs(result.scenarios) do
    lines[i] = outcome_text(outcome, result.random, style)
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
