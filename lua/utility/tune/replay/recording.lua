-- The decisions of a trace, held in memory, to be asked about one change of numbers after another.
--
--   local recording = Recording.read(path, project)
--   local flips = recording:flips(projects.with(project, changes))

local Replayer = require "utility.tune.replay.replayer"
local check = require "utility.declare.check"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"

local MOST_BYTES, BYTES_BETWEEN_PAUSES = 8 * 2 ^ 20, 32 * 1024

-- Its multiples spread evenly, and fall into step with no number of agents.
local GOLDEN = 0.6180339887498949

---@class utility.tune.Flip
---@field record utility.trace.Record What the game saw and chose.
---@field action? string What is chosen instead.
---@field target? integer
---@field purpose? string Of which that is a step.

---@class utility.tune.RecordingOptions
---@field most_bytes? number A trace of more bytes is sampled down to them.
---@field among? integer So many traces share those bytes.
---@field pause? fun(decisions: integer?) Called often, and may yield. A pass over the file tells how far it is.

---@class utility.tune.Recording
---@field total integer The project's decisions in the trace.
---@field skipped integer Those of other brains.
---@field records utility.trace.Record[] All of those, or an even sample of a long trace's.
---@field reader utility.tune.Reader Closed; it has the definitions.
---@field owned utility.trace.Brain[][] The recorded brains of each of `project.brains`.
---@field owner_of table<integer, integer> By recorded brain, a place among those.
---@field private size integer Of the trace when it was read, since a game may still be writing it.
---@field private ends integer[] Of the records' lines.
---@field private pause fun(decisions: integer?)
local Recording = {}
Recording.__index = Recording

---@param reader utility.tune.Reader
---@param project utility.declare.Project
---@param options utility.tune.RecordingOptions
---@return utility.tune.Recording
local function read(reader, project, options)
  local self = { total = 0, skipped = 0, records = {}, ends = {}, reader = reader }
  self.pause = options.pause or function() end
  function reader.pause()
    self.pause(self.total)
  end
  local size = reader:survey()
  self.size, self.owned, self.owner_of = size, Replayer.owned(project, reader), {}
  Replayer.leave_out_unscorable(project, self.owned)
  for place, brains in ipairs(self.owned) do
    for _, recorded in ipairs(brains) do
      self.owner_of[recorded.brain] = place
    end
  end
  local share = (options.most_bytes or MOST_BYTES) / (options.among or 1) / size
  for record in reader:records_before(size) do
    if not record.type and self.owner_of[record.brain] then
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
---@param options? utility.tune.RecordingOptions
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

---Tells of each of the `records` whose choice a project would not make. Throws as `check.fail` does.
---@param project utility.declare.Project The one that was read, or one with other numbers.
---@param stride? integer Asks about only the first record of each so many.
---@param take fun(flip: utility.tune.Flip)
---@return integer incomplete
function Recording:each_held_flip(project, stride, take)
  local replayer = Replayer.new(project, self.reader, self.owned, on_flips(take))
  local bytes, bytes_each = 0, self.size / (self.total + self.skipped)
  for i = 1, #self.records, stride or 1 do
    replayer:add(self.records[i], self.ends[i])
    bytes = bytes + bytes_each
    if bytes > BYTES_BETWEEN_PAUSES then
      bytes = 0
      self.pause()
    end
  end
  return replayer:flush()
end

---The same as a list.
---@param project utility.declare.Project
---@param stride? integer
---@return utility.tune.Flip[] flips
---@return integer incomplete
function Recording:flips(project, stride)
  local flips = {}
  local incomplete = self:each_held_flip(project, stride, function(flip)
    flips[#flips + 1] = flip
  end)
  return flips, incomplete
end

---@param reader utility.tune.Reader
local function refuse_new_run(reader)
  check.fail(text.printable(reader.path), "the game began it again while it was in use; try again")
end

---Tells of each flip among all `total` decisions, and holds none. Throws as `check.fail` does.
---@param project utility.declare.Project The one that was read, or one with other numbers.
---@param take fun(flip: utility.tune.Flip)
---@return integer incomplete
function Recording:each_flip(project, take)
  return trace.with(self.reader.path, function(reader)
    local owned, count = {}, 0
    function reader.pause()
      self.pause(count)
    end
    reader:survey()
    for place, brains in ipairs(self.owned) do
      owned[place] = {}
      for i, recorded in ipairs(brains) do
        owned[place][i] = reader.brains[recorded.brain] or refuse_new_run(reader)
      end
    end
    local replayer = Replayer.new(project, reader, owned, on_flips(take))
    for record, offset in reader:records_before(self.size) do
      record.offset = offset
      count = replayer:add(record, reader.offset) and count + 1 or count
    end
    if count ~= self.total then
      refuse_new_run(reader)
    end
    return replayer:flush()
  end)
end

return Recording
