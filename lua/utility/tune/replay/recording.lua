-- The decisions of a trace, held in memory, to be asked about one change of numbers after another.
--
--   local recording = Recording.read(path, project)
--   local flips = recording:flips(projects.with(project, changes))

local Replayer = require "utility.tune.replay.replayer"
local trace = require "utility.tune.trace.reader"

local MOST_BYTES = 8 * 2 ^ 20

-- Its multiples spread evenly, and fall into step with no number of agents.
local GOLDEN = 0.6180339887498949

---@class utility.tune.Flip
---@field record utility.trace.Record What the game saw and chose.
---@field action? string What is chosen instead.
---@field target? integer
---@field purpose? string Of which that is a step.

---@class utility.tune.Recording
---@field total integer The project's decisions in the trace.
---@field skipped integer Those of other brains.
---@field records utility.trace.Record[] All of those, or an even sample of a long trace's.
---@field reader utility.tune.Reader Closed; it has the definitions.
---@field owned utility.trace.Brain[][] The recorded brains of each of `project.brains`.
---@field private size integer Of the trace when it was read, since a game may still be writing it.
---@field private ends integer[] Of the records' lines.
local Recording = {}
Recording.__index = Recording

---@param reader utility.tune.Reader
---@param project utility.declare.Project
---@param options { most_bytes: number? }
---@return utility.tune.Recording
local function read(reader, project, options)
  local size, is_wanted = reader:survey(), {}
  local self = { total = 0, skipped = 0, records = {}, ends = {}, reader = reader, size = size }
  self.owned = Replayer.owned(project, reader)
  for _, brains in ipairs(self.owned) do
    for _, recorded in ipairs(brains) do
      is_wanted[recorded.brain] = true
    end
  end
  local share = (options.most_bytes or MOST_BYTES) / size
  for record in reader:records_before(size) do
    if not record.type and is_wanted[record.brain] then
      if self.total * GOLDEN % 1 < share then
        self.records[#self.records + 1], self.ends[#self.ends + 1] = record, reader.offset
      end
      self.total = self.total + 1
    elseif not record.type then
      self.skipped = self.skipped + 1
    end
  end
  return setmetatable(self, Recording)
end

---Throws as `check.fail` does.
---@param path string
---@param project utility.declare.Project
---@param options? { most_bytes: number? } A trace of more bytes is sampled down to them.
---@return utility.tune.Recording
function Recording.read(path, project, options)
  return trace.with(path, read, project, options or {})
end

---@param take fun(flip: utility.tune.Flip)
---@return utility.tune.Verdict
local function on_flips(take)
  return function(record, action, target, changed, _, purpose)
    if changed then
      take { record = record, action = action, target = target, purpose = purpose }
    end
  end
end

---The records whose choice a project would not make. Throws as `check.fail` does.
---@param project utility.declare.Project The one that was read, or one with other numbers.
---@param stride? integer Asks about only the first record of each so many.
---@return utility.tune.Flip[] flips
---@return integer incomplete
function Recording:flips(project, stride)
  local flips = {}
  local replayer = Replayer.new(
    project,
    self.reader,
    self.owned,
    on_flips(function(flip)
      flips[#flips + 1] = flip
    end)
  )
  for i = 1, #self.records, stride or 1 do
    replayer:add(self.records[i], self.ends[i])
  end
  local incomplete = replayer:flush()
  return flips, incomplete
end

---Tells of each flip among all `total` decisions, and holds none. Throws as `check.fail` does.
---@param project utility.declare.Project The one that was read, or one with other numbers.
---@param take fun(flip: utility.tune.Flip)
---@return integer incomplete
function Recording:each_flip(project, take)
  return trace.with(self.reader.path, function(reader)
    reader:survey()
    local owned = {}
    for place, brains in ipairs(self.owned) do
      owned[place] = {}
      for i, recorded in ipairs(brains) do
        owned[place][i] = reader.brains[recorded.brain]
      end
    end
    local replayer = Replayer.new(project, reader, owned, on_flips(take))
    for record in reader:records_before(self.size) do
      replayer:add(record, reader.offset)
    end
    return replayer:flush()
  end)
end

return Recording
