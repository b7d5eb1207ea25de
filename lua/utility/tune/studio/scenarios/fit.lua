-- One fit, in slices: it reads the traces to keep, searches, and counts what its change flips.

local Job = require "utility.tune.base.job"
local KeptTrace = require "utility.tune.fit.kept_trace"
local attempt = require "utility.tune.studio.attempt"
local fit = require "utility.tune.tools.fit"
local replay = require "utility.tune.tools.replay"
local tables = require "utility.tables"
local text = require "utility.text"

---@class utility.studio.ScenarioFit
---@field private project utility.declare.Project
---@field private job? utility.tune.Job While it runs.
---@field private report table For the page.
---@field private tallies table<"asked"|"other", { changed: integer, changes: table[] }>
---@field private origins table<string, utility.studio.Line> By the path of a trace.
local ScenarioFit = {}
ScenarioFit.__index = ScenarioFit

local MOST_KINDS = 8 -- Of flips that are asked for, and of others.

---@alias utility.studio.TraceToKeep { path: string, origin: utility.studio.Line }

---Notes why each trace that it leaves out cannot be used.
---@private
---@param traces utility.studio.TraceToKeep[]
---@param job utility.tune.Job
---@return utility.tune.Recording[]
function ScenarioFit:read(traces, job)
  local recordings, options = {}, { among = #traces }
  function options.pause(decisions)
    self.report.decisions = decisions
    coroutine.yield() -- Ends the slice, and counts no work: the result is that of `utility fit`.
  end
  for _, trace in ipairs(traces) do
    job.note = "reading " .. trace.path
    local recording, problem = attempt(function()
      local read = KeptTrace.read(trace.path, self.project, options)
      read:flips(self.project) -- A decision that cannot be replayed would end the search.
      return read
    end)
    if recording then
      recordings[#recordings + 1], self.origins[trace.path] = recording, trace.origin
    else
      local place = { replay = text.printable(trace.path) }
      table.insert(self.report.unkept, (tostring(problem):gsub("^replay", place)))
    end
  end
  self.report.decisions = nil
  return recordings
end

---@private
---@return fun(flip: utility.tune.Flip, is_asked: boolean, recording: utility.tune.Recording)
function ScenarioFit:tally()
  local counters, brain = {}, nil
  for kind, tally in pairs(self.tallies) do
    counters[kind] = replay.tally_into(tally, function()
      return brain
    end)
  end
  return function(flip, is_asked, recording)
    local brains, kind, record = self.project.brains, is_asked and "asked" or "other", flip.record
    brain = brains[2] and brains[recording.owner_of[record.brain]].name
    counters[kind](record, flip.action, nil, true, false, flip.purpose)
    local changes = self.tallies[kind].changes
    changes[#changes].line = changes[#changes].line
      or tables.merged(self.origins[recording.reader.path], { offset = record.offset })
  end
end

---@package
---@param job utility.tune.Job
---@param free string[]
---@param traces utility.studio.TraceToKeep[]
---@param scenarios fun(): utility.tune.Region[], string[]
---@return utility.tune.FitResult
function ScenarioFit:run(job, free, traces, scenarios)
  local regions
  regions, self.report.left_out = scenarios()
  if not regions[1] then
    error("none of the scenarios can be used", 0)
  end
  local problem = fit.problem(self.project, regions, { free = free }, "scenarios")
  local recordings = self:read(traces, job)
  if recordings[1] then
    problem.trace = KeptTrace.new(recordings, self.project, regions)
    problem.trace.on_flip = self:tally()
  end
  return fit.run(problem, job)
end

---@param project utility.declare.Project
---@param free string[]
---@param traces utility.studio.TraceToKeep[]
---@param scenarios fun(): utility.tune.Region[], string[] Asked as the work starts. The names are of those that cannot be used.
---@return utility.studio.ScenarioFit
function ScenarioFit.new(project, free, traces, scenarios)
  local self = setmetatable({ project = project, origins = {} }, ScenarioFit)
  self.report = { status = "running", unkept = {}, left_out = {} }
  self.tallies = { asked = { changed = 0, changes = {} }, other = { changed = 0, changes = {} } }
  self.job = Job.new(function(job)
    return self:run(job, free, traces, scenarios)
  end)
  return self
end

---@return boolean
function ScenarioFit:is_running()
  return self.job ~= nil
end

---@param reason? string
---@return boolean was_running
function ScenarioFit:cancel(reason)
  local was_running = self:is_running()
  if was_running then
    self.job, self.report =
      nil, { status = "cancelled", reason = reason, unkept = {}, left_out = {} }
  end
  return was_running
end

---@private
---@param flips utility.tune.Flips
---@return table
function ScenarioFit:describe(flips)
  local described = { lines = fit.flips_lines(flips) }
  for kind, tally in pairs(self.tallies) do
    table.sort(tally.changes, replay.commoner)
    local listed = tables.slice(tally.changes, 1, MOST_KINDS)
    described[kind] = { changes = listed, more = #tally.changes - #listed }
  end
  return described
end

---@param has_time fun(): boolean
---@return table<string, number>? numbers Once it has succeeded.
function ScenarioFit:work(has_time)
  local report, result, problem = self.report, attempt(Job.run_while, self.job, has_time)
  if not result and not problem then
    return nil
  end
  result = result or { status = "failed", reason = problem }
  self.job, report.decisions, report.flips = nil, nil, result.flips and self:describe(result.flips)
  for _, key in ipairs { "status", "reason", "changes", "conflicts", "harsh" } do
    report[key] = result[key]
  end
  return result.passed and result.params or nil
end

---@return table
function ScenarioFit:status()
  local job = self.job
  local is_round = job and job.note and job.note:find("^round")
  local note = job
    and (is_round and job.done .. " " .. job.note or job.total and "proving" or job.note)
  return tables.merged(self.report, { note = note })
end

return ScenarioFit
