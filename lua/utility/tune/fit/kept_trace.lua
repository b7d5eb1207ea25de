-- The traces that a fit should keep: how many of their decisions a change flips.

local Recording = require "utility.tune.replay.recording"
local asked = require "utility.tune.fit.asked"
local change = require "utility.tune.fit.change"
local check = require "utility.declare.check"
local projects = require "utility.declare.project"
local text = require "utility.text"

---@class utility.tune.Flips
---@field decisions integer The project's, in the whole trace.
---@field other integer Of those, the ones that it would now make differently, unasked.
---@field asked integer And the ones that a scenario asks to be different.
---@field skipped integer The decisions of other brains, and of variants, which are not counted.
---@field incomplete integer Those in which a candidate could not be scored from the trace.
---@field compared integer Those on which changes were compared: all, or a sample of a long trace.
---@field before integer Of the compared ones, those that flip unasked without any change.

---@class utility.tune.KeptTrace
---@field stride integer One decision in so many is enough for a first look.
---@field on_flip? fun(flip: utility.tune.Flip, is_asked: boolean, recording: utility.tune.Recording) Of the report.
---@field private project utility.declare.Project
---@field private recordings utility.tune.Recording[]
---@field private is_asked (fun(flip: utility.tune.Flip): boolean)[] For each of those.
---@field private values integer In the recordings.
---@field private numbers integer In the project.
local KeptTrace = {}
KeptTrace.__index = KeptTrace

local VALUES_AT_FIRST_LOOK = 20000
local WORK_OF_A_VALUE, WORK_OF_A_NUMBER = 50, 500

---Reads a trace for `new`. Throws as `check.fail` does.
---@param path string
---@param project utility.declare.Project
---@param options? utility.tune.RecordingOptions
---@return utility.tune.Recording
function KeptTrace.read(path, project, options)
  local recording = Recording.read(path, project, options)
  if recording.total == 0 then
    check.fail(text.printable(path), "it has no decision to keep; record the game for longer")
  end
  return recording
end

---@param recordings utility.tune.Recording[]
---@param project utility.declare.Project
---@param regions utility.tune.Region[]
---@return utility.tune.KeptTrace
function KeptTrace.new(recordings, project, regions)
  local self, values = { project = project, recordings = recordings, is_asked = {} }, 0
  for i, recording in ipairs(recordings) do
    for _, record in ipairs(recording.records) do
      values = values + 10 + #record.scores + #(record.candidates or {}) + #(record.offers or {})
    end
    self.is_asked[i] = asked.by(project, regions, recording)
  end
  self.values, self.numbers = values, #projects.list_params(project)
  self.stride = math.max(math.ceil(values / VALUES_AT_FIRST_LOOK), 1)
  return setmetatable(self, KeptTrace)
end

---The decisions that a change flips unasked, among those that are compared.
---@param items utility.tune.ParamChanges
---@param job utility.tune.Job
---@param stride? integer
---@return integer
function KeptTrace:count(items, job, stride)
  local tuned, count = projects.with(self.project, change.by_path(items)), 0
  for i, recording in ipairs(self.recordings) do
    recording:each_held_flip(tuned, stride, function(flip)
      count = self.is_asked[i](flip) and count or count + 1
    end)
  end
  job:spend(self.values / (stride or 1) * WORK_OF_A_VALUE + self.numbers * WORK_OF_A_NUMBER)
  return count
end

---Counts over the whole of each trace.
---@param numbers table<string, number> By path.
---@param job utility.tune.Job
---@return utility.tune.Flips
function KeptTrace:report(numbers, job)
  local tuned = projects.with(self.project, numbers)
  local flips = { decisions = 0, other = 0, asked = 0, skipped = 0, compared = 0, incomplete = 0 }
  job.done, job.total, job.note = 0, nil, "replaying the trace"
  flips.before = self:count({}, job)
  for i, recording in ipairs(self.recordings) do
    local incomplete = recording:each_flip(tuned, function(flip)
      local kind = self.is_asked[i](flip) and "asked" or "other"
      flips[kind] = flips[kind] + 1
      if self.on_flip then
        self.on_flip(flip, kind == "asked", recording)
      end
    end)
    flips.decisions, flips.skipped =
      flips.decisions + recording.total, flips.skipped + recording.skipped
    flips.compared, flips.incomplete =
      flips.compared + #recording.records, flips.incomplete + incomplete
  end
  return flips
end

return KeptTrace
