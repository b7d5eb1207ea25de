-- The proofs of the scenarios, of every brain. One starts again when an edit touches its brain or an
-- advert that it has on offer. A fit waits for them all.

local Edits = require "utility.tune.studio.editing.edits"
local Job = require "utility.tune.base.job"
local ScenarioFit = require "utility.tune.studio.scenarios.fit"
local ScenarioList = require "utility.tune.studio.scenarios.list"
local attempt = require "utility.tune.studio.attempt"
local models = require "utility.tune.model.models"
local projects = require "utility.declare.project"
local scenario = require "utility.tune.model.scenario"
local tables = require "utility.tables"
local test = require "utility.tune.tools.test"

---@class utility.studio.Verdict
---@field status "proved"|"refuted"|"undecided"|"unusable"
---@field reason? string
---@field region? utility.tune.Region
---@field outcome? utility.tune.Outcome
---@field members table<string, true> The brain and the adverts whose numbers it depends on.

---@class utility.studio.Scenarios
---@field list utility.studio.ScenarioList
---@field usual_brain? string Of the scenarios that name none.
---@field private edits utility.studio.Edits
---@field private game utility.studio.Game
---@field private open_brain? string Its scenarios are proved first.
---@field private verdicts table<utility.studio.Entry, utility.studio.Verdict>
---@field private seen { source: table?, applied: table?, entries: table? } What those are about.
---@field private version integer Rises when a row changes.
---@field private queue utility.studio.Entry[] Those without a verdict, the next one last.
---@field private proof? { entry: utility.studio.Entry, job: utility.tune.Job, verdict: table }
---@field private fit? utility.studio.ScenarioFit The last one.
local Scenarios = {}
Scenarios.__index = Scenarios

local MOST_ROWS = 500

---@param path string?
---@param edits utility.studio.Edits
---@param game utility.studio.Game
---@param usual_brain? string
---@return utility.studio.Scenarios
function Scenarios.new(path, edits, game, usual_brain)
  local self =
    { list = ScenarioList.new(path), edits = edits, game = game, usual_brain = usual_brain }
  self.verdicts, self.seen, self.version, self.queue = {}, {}, 0, {}
  return setmetatable(self, Scenarios)
end

function Scenarios:look()
  self.list:look()
end

---The name of the brain that a scenario is about, which the project may lack.
---@param item any
---@return string?
function Scenarios:brain_of(item)
  local brains = self.edits.source.brains
  return type(item) == "table" and type(item.brain) == "string" and item.brain
    or self.usual_brain
    or not brains[2] and brains[1].name
    or nil
end

---Raises, with no word of where it is in its file: the page shows that.
---@param item any
---@param place integer
---@return utility.tune.Region
function Scenarios:check(item, place)
  local region, problem =
    attempt(scenario.check_item, self.edits.project, item, "", place, self.usual_brain)
  return region
    or error(
      (tostring(problem):gsub('^: scenario %d+ %(".-"%): ', ""):gsub("^: scenario %d+: ", "")),
      0
    )
end

---@private
function Scenarios:line_up()
  local entries = self.list.entries
  self.queue = {}
  for _, is_open in ipairs { false, true } do
    for place = #entries, 1, -1 do
      local entry = entries[place]
      if not self.verdicts[entry] and (self:brain_of(entry.item) == self.open_brain) == is_open then
        table.insert(self.queue, entry)
      end
    end
  end
end

---@param name string?
function Scenarios:prefer(name)
  if name ~= self.open_brain then
    self.open_brain = name
    self:line_up()
  end
end

---Gives a test of whether the edits since the last look leave a verdict standing.
---@private
---@return fun(verdict: utility.studio.Verdict?): boolean
function Scenarios:standing()
  local edits, touched = self.edits, {}
  local is_same_source = edits.source == self.seen.source
  for _, path in
    ipairs(is_same_source and Edits.differences(self.seen.applied, edits.applied) or {})
  do
    touched[assert(projects.find(edits.source, path)).name or ""] = true
  end
  return function(verdict)
    for name in pairs(verdict and touched or {}) do
      if verdict and verdict.members[name] then
        return false
      end
    end
    return is_same_source and verdict ~= nil
  end
end

---Drops whatever was worked out for other numbers or other scenarios.
---@private
function Scenarios:catch_up()
  local edits, entries, seen = self.edits, self.list.entries, self.seen
  if seen.source == edits.source and seen.applied == edits.applied and seen.entries == entries then
    return
  end
  local stands, verdicts, proof = self:standing(), {}, self.proof
  self.proof = nil
  for _, entry in ipairs(entries) do
    verdicts[entry] = stands(self.verdicts[entry]) and self.verdicts[entry] or nil
    self.proof = proof and proof.entry == entry and stands(proof.verdict) and proof or self.proof
  end
  self.seen = { source = edits.source, applied = edits.applied, entries = entries }
  self.verdicts, self.version = verdicts, self.version + 1
  self.fit = self.fit and self.fit:cancel("something changed meanwhile") and self.fit or nil
  self:line_up()
end

---@param project utility.declare.Project
---@param region utility.tune.Region
---@return table<string, true>
local function members_of(project, region)
  local members, model = { [region.brain or ""] = true }, scenario.model(project, region)
  for _, name in ipairs(region.offered or {}) do
    members[assert(models.named(model, name)).called] = true
  end
  return members
end

---@private
---@param entry utility.studio.Entry
function Scenarios:start_proof(entry)
  local project, verdict = self.edits.project, { members = {} }
  local job = Job.new(function(job)
    verdict.region = self:check(entry.item, entry.place)
    verdict.members = members_of(project, verdict.region)
    return test.regions(project, { verdict.region }, nil, job).scenarios[1]
  end)
  self.proof = { entry = entry, job = job, verdict = verdict }
end

---@private
---@param has_time fun(): boolean
function Scenarios:prove_on(has_time)
  local entry = self.queue[#self.queue]
  if not self.proof or self.proof.entry ~= entry then
    self:start_proof(entry)
  end
  local verdict = self.proof.verdict
  local outcome, problem = attempt(Job.run_while, self.proof.job, has_time)
  if outcome or problem then
    verdict.outcome, verdict.status = outcome, outcome and outcome.status or "unusable"
    verdict.reason = problem or outcome.reason
    self.verdicts[table.remove(self.queue)] = verdict
    self.proof, self.version = nil, self.version + 1
  end
end

---@param free string[] Patterns; none frees the usual numbers.
---@param keeps_traces boolean
function Scenarios:start_fit(free, keeps_traces)
  self:catch_up()
  if not self.list.entries[1] then
    error("there is nothing to fit; add a scenario first", 0)
  end
  local traces = {}
  for i, follower in ipairs(keeps_traces and self.game.followers or {}) do
    traces[i] = { path = follower.path, origin = self.game:line(i, 0) }
  end
  self.fit = ScenarioFit.new(self.edits.project, free, traces, function()
    local regions, unusable = {}, {}
    for place, entry in ipairs(self.list.entries) do
      local verdict, name = self.verdicts[entry], ScenarioList.name_of(entry.item, place)
      if verdict.outcome and not verdict.region.unknown_advert then
        table.insert(regions, tables.merged(verdict.region, { name = name }))
      else
        table.insert(unusable, name)
      end
    end
    return regions, unusable
  end)
end

function Scenarios:cancel_fit()
  if self.fit then
    self.fit:cancel()
  end
end

---A fit that succeeds becomes an edit, which can be undone.
---@private
---@param fit utility.studio.ScenarioFit
---@param has_time fun(): boolean
function Scenarios:fit_on(fit, has_time)
  local numbers = fit:work(has_time)
  if numbers then
    self.edits:set(numbers)
    self:catch_up()
    self.fit = fit
  end
end

---@param has_time fun(): boolean
---@return boolean has_worked
function Scenarios:work(has_time)
  self:catch_up()
  if self.queue[1] then
    repeat
      self:prove_on(has_time)
    until not self.queue[1] or not has_time()
  elseif self.fit and self.fit:is_running() then
    self:fit_on(self.fit, has_time)
  else
    return false
  end
  return true
end

---@private
---@param entry utility.studio.Entry
---@return table
function Scenarios:row(entry)
  local verdict = self.verdicts[entry] or { status = "pending" }
  local row = { id = entry.id, name = ScenarioList.name_of(entry.item, entry.place) }
  row.brain, row.status, row.reason = self:brain_of(entry.item), verdict.status, verdict.reason
  entry.claim = entry.claim or ScenarioList.claim_of(entry.item)
  row.claim, row.has_other_adverts =
    entry.claim, verdict.region and verdict.region.other_adverts[1] and true
  for _, key in ipairs {
    "assumptions",
    "assumed",
    "overridden",
    "counterexample",
    "chosen",
    "purpose",
  } do
    row[key] = (verdict.outcome or {})[key]
  end
  return row
end

---The scenarios in their order. Of too many, those that fail are listed before any other.
---@return table
function Scenarios:rows()
  self:catch_up()
  local entries, is_listed, room, rows = self.list.entries, {}, MOST_ROWS, {}
  for _, takes_all in ipairs { false, true } do
    for _, entry in ipairs(entries) do
      local fails = self.verdicts[entry] and self.verdicts[entry].status ~= "proved"
      if room > 0 and not is_listed[entry] and (fails or takes_all) then
        is_listed[entry], room = true, room - 1
      end
    end
  end
  for _, entry in ipairs(entries) do
    rows[#rows + 1] = is_listed[entry] and self:row(entry) or nil
  end
  return { rows = rows, more = #entries - #rows, has_brains = self.edits.source.brains[2] ~= nil }
end

---@return table
function Scenarios:status()
  self:catch_up()
  local list = self.list
  local counts = { proved = 0, refuted = 0, undecided = 0, unusable = 0, pending = #self.queue }
  for _, verdict in pairs(self.verdicts) do
    counts[verdict.status] = counts[verdict.status] + 1
  end
  return {
    path = list.path,
    problem = list.problem,
    version = self.version,
    total = #list.entries,
    counts = counts,
    undo = (list.past[#list.past] or {}).label,
    redo = (list.future[#list.future] or {}).label,
    traces = #self.game.followers,
    fit = self.fit and self.fit:status(),
  }
end

return Scenarios
