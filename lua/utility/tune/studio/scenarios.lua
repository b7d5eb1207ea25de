-- The scenarios: their file, their proofs, which start again after each edit, and a fit.

local Source = require "utility.tune.studio.source"
local attempt = require "utility.tune.studio.attempt"
local fit = require "utility.tune.tools.fit"
local scenario = require "utility.tune.model.scenario"
local scenario_file = require "utility.tune.model.scenario_file"
local tables = require "utility.tables"
local test = require "utility.tune.tools.test"
local text = require "utility.text"

---@class utility.studio.Scenarios
---@field brain_name? string Only this brain's are proved and fitted.
---@field private own utility.Scenario[] Those.
---@field private edits utility.studio.Edits
---@field private file? utility.studio.Source Without one, scenarios last until the studio stops.
---@field private list utility.Scenario[] The last good ones.
---@field private file_problem? string
---@field private problem? string Why they do not suit the brain.
---@field private revision? integer Of the edits that the proofs are about.
---@field private rows table[] For the page: one for each scenario.
---@field private proving integer The place of the one in hand.
---@field private proof? utility.tune.Job
---@field private fitting? utility.tune.Job
---@field private fitted? table How the last fit ended.
local Scenarios = {}
Scenarios.__index = Scenarios

local WORK = 5e3 -- Of a job, between looks at the clock.

---@private
function Scenarios:load()
  local list, message, is_missing = self.file:load()
  self.list = scenario.as_list(list) or is_missing and {} or self.list
  self.file_problem, self.revision = not is_missing and message or nil, nil
end

---@param path string?
---@param edits utility.studio.Edits
---@param brain_name? string
---@return utility.studio.Scenarios
function Scenarios.new(path, edits, brain_name)
  local self = setmetatable({ edits = edits, list = {}, brain_name = brain_name }, Scenarios)
  self.file = path and Source.new(path, scenario_file.read)
  if path then
    self:load()
  end
  return self
end

function Scenarios:look()
  if self.file and self.file:has_changed() then
    self:load()
  end
end

---@private
---@return string
function Scenarios:place()
  return self.file and text.printable(self.file.path) or "scenarios"
end

---Drops whatever was worked out for other numbers or other scenarios.
---@private
function Scenarios:catch_up()
  if self.revision == self.edits.revision then
    return
  end
  self.fitted = self.fitting and { status = "cancelled", reason = "something changed meanwhile" }
  self.revision, self.rows, self.proving, self.proof = self.edits.revision, {}, 1, nil
  local regions, problem =
    attempt(scenario.check_all, self.edits.project, self.list, self:place(), self.brain_name)
  self.problem, self.fitting, self.own = problem, nil, {}
  for i, region in ipairs(regions or {}) do
    if region.brain == self.brain_name then
      local row =
        { name = region.name, status = "pending", expect = region.expect, avoid = region.avoid }
      row.given = attempt(scenario_file.format, self.list[i].given or {})
      table.insert(self.rows, row)
      table.insert(
        self.own,
        tables.merged(self.list[i], { name = region.name, brain = region.brain })
      )
    end
  end
end

---Raises, and adds nothing, if the scenario or the file is wrong.
---@param added utility.Scenario
---@param brain_name string?
function Scenarios:add(added, brain_name)
  added.brain = not self.edits.project.is_lone and brain_name or nil
  scenario.check_all(self.edits.project, { added }, "the new scenario")
  if not self.file then
    self.list[#self.list + 1], self.revision = added, nil
    return
  end
  local ok, message = scenario_file.append(self.file.path, added)
  if not ok then
    error(message, 0)
  end
  self:load()
end

---The scenarios as a file, for those that have none.
---@return string
function Scenarios:text()
  local lines = {}
  for i, item in ipairs(self.list) do
    lines[i] = "  " .. scenario_file.format(item) .. ",\n"
  end
  return "return {\n" .. table.concat(lines) .. "}\n"
end

---@param free string[] Patterns; none frees the usual numbers.
function Scenarios:start_fit(free)
  self:catch_up()
  if not self.own[1] then
    error(self.problem or "there is nothing to fit; add a scenario first", 0)
  end
  self.fitting = fit.start(self.edits.subject, self.own, { free = free }, self:place())
  self.fitted = nil
end

function Scenarios:cancel_fit()
  self.fitted, self.fitting = self.fitting and { status = "cancelled" } or self.fitted, nil
end

---@param job utility.tune.Job
---@param has_time fun(): boolean
---@return any result
local function run_slice(job, has_time)
  repeat
    job:step(WORK)
  until job.result or not has_time()
  return job.result
end

---A fit that succeeds becomes an edit, which can be undone.
---@private
---@param has_time fun(): boolean
function Scenarios:fit_on(has_time)
  local result, problem = attempt(run_slice, self.fitting, has_time)
  if not result and not problem then
    return
  end
  self.fitting = nil
  if result and result.passed then
    self.edits:set(result.params)
    self:catch_up()
  end
  result = result or { status = "undecided", reason = problem }
  self.fitted = { status = result.status, reason = result.reason }
  self.fitted.changes, self.fitted.conflicts = result.changes, result.conflicts
end

---@private
---@param has_time fun(): boolean
function Scenarios:prove_on(has_time)
  local row = self.rows[self.proving]
  local result, problem = attempt(function()
    self.proof = self.proof or test.start(self.edits.subject, { self.own[self.proving] })
    return run_slice(self.proof, has_time)
  end)
  if result or problem then
    local outcome = result and result.scenarios[1] or { status = "undecided", reason = problem }
    row.status, row.reason = outcome.status, outcome.reason
    row.assumptions = outcome.assumptions
    row.counterexample, row.chosen = outcome.counterexample, outcome.chosen
    self.proof, self.proving = nil, self.proving + 1
  end
end

---@param has_time fun(): boolean
---@return boolean has_worked
function Scenarios:work(has_time)
  self:catch_up()
  if self.fitting then
    self:fit_on(has_time)
  elseif self.rows[self.proving] then
    self:prove_on(has_time)
  else
    return false
  end
  return true
end

---@return table
function Scenarios:status()
  self:catch_up()
  local job = self.fitting
  return {
    path = self.file and self.file.path,
    problem = self.file_problem or self.problem,
    rows = self.rows,
    fit = job and { status = "running", reason = job.note } or self.fitted,
  }
end

return Scenarios
