-- How many recorded decisions a project would change: `tune.replay` in slices, which keeps up with
-- a growing trace. It reads only as far as the follower, which has met the definitions first.

local Replayer = require "utility.tune.replay.replayer"
local attempt = require "utility.tune.studio.attempt"
local replay = require "utility.tune.tools.replay"
local tables = require "utility.tables"
local trace = require "utility.tune.trace.reader"

---@class utility.studio.LiveReplay
---@field private project utility.declare.Project
---@field private origin utility.studio.Line Any line of its recording.
---@field private leader utility.tune.Reader The follower's.
---@field private reader? utility.tune.Reader
---@field private tally { decisions: integer, changed: integer, skipped: integer, incomplete: integer, changes: table[] }
---@field private verdict utility.tune.Verdict
---@field private replayer? utility.tune.Replayer
---@field private counted table<integer, string|boolean> By recorded brain: what `owner_of` gave for it.
---@field private definitions? integer How many the replayer was made for.
---@field private reached integer The offset up to which all is counted.
---@field private goal? integer The leader's offset when the count was last reported as whole.
---@field private problem? string
---@field private note? string
local LiveReplay = {}
LiveReplay.__index = LiveReplay

---@class utility.trace.Record
---@field offset? integer Of its line, while it is replayed.

local MOST_GROUPS = 50

---@private
function LiveReplay:restart()
  self:close()
  self.tally = { decisions = 0, changed = 0, skipped = 0, incomplete = 0, changes = {} }
  self.counted, self.reached = {}, 0
  self.verdict = replay.tally_into(self.tally, function(record)
    return self.replayer.lane_of[record.brain].name
  end)
end

---@param project utility.declare.Project
---@param leader utility.tune.Reader
---@param origin utility.studio.Line
---@return utility.studio.LiveReplay
function LiveReplay.new(project, leader, origin)
  local self = setmetatable({ project = project, origin = origin, leader = leader }, LiveReplay)
  self:restart()
  return self
end

function LiveReplay:close()
  if self.reader then
    self.reader:close()
  end
  self.reader = nil
end

---@private
---@param brain integer A recorded one.
---@return string|boolean # False if its decisions are skipped.
function LiveReplay:owner_of(brain)
  local lane = self.replayer.lane_of[brain]
  return lane ~= nil and (lane.name or true)
end

---Matches the brains with those of the trace. A newcomer may be more like it than those counted.
---@private
function LiveReplay:rematch()
  local owned = Replayer.owned(self.project, self.leader)
  self.note = Replayer.leave_out_unscorable(self.project, owned)
  self.replayer = Replayer.new(self.project, self.leader, owned, function(record, ...)
    self.verdict(record, ...)
    self.tally.incomplete = self.tally.incomplete + (select(4, ...) and 1 or 0)
    local newest = self.tally.changes[#self.tally.changes]
    if newest and not newest.line then
      newest.line = tables.merged(self.origin, { offset = record.offset })
    end
  end)
  for brain, owner in pairs(self.counted) do
    if owner ~= self:owner_of(brain) then
      return self:restart()
    end
  end
end

---@private
---@param record utility.trace.Record
---@param offset integer
function LiveReplay:count(record, offset)
  record.offset, self.counted[record.brain] = offset, self:owner_of(record.brain)
  self.replayer:add(record, self.reader.offset)
  local count = self.counted[record.brain] and "decisions" or "skipped"
  self.tally[count] = self.tally[count] + 1
end

---@private
---@param has_time fun(): boolean
function LiveReplay:read_on(has_time)
  local reader, stop = self.reader or assert(trace.open(self.leader.path)), self.leader.offset
  self.reader = reader
  repeat
    local before = reader.offset
    local ok, record, offset = pcall(reader.next, reader) -- The follower reports a damaged line.
    if reader.offset > stop then
      reader:seek(before)
    elseif ok and record and not record.type then
      self:count(record, offset --[[@as integer]])
    end
    self.reached = reader.offset > before and reader.offset or stop
  until self.reached == stop or not has_time()
  self.replayer:flush()
end

---@param has_time fun(): boolean
---@return boolean has_worked
function LiveReplay:work(has_time)
  if self.reached >= self.leader.offset then
    return false
  end
  local definitions, _ = self.leader.met.advert + self.leader.met.brain, nil
  if definitions ~= self.definitions then
    if self.problem then
      self:restart()
    end
    self.definitions, _, self.problem = definitions, attempt(self.rematch, self)
  elseif not self.problem then
    _, self.problem = attempt(self.read_on, self, has_time)
  end
  self.reached = self.problem and self.leader.offset or self.reached
  return true
end

---@private
---@return number share
function LiveReplay:progress()
  -- Beside a running game the count is always a moment behind, which is not worth showing.
  local has_caught_up = self.reached >= (self.goal or self.leader.offset)
  self.goal = has_caught_up and self.leader.offset or self.goal
  return has_caught_up and 1 or math.min(self.reached / self.leader.offset, 0.99)
end

---The flips of several traces. Each kind has the line of its first, in the first trace that has one.
---@param replays utility.studio.LiveReplay[]
---@return table
function LiveReplay.sum(replays)
  local sum, changes, by_key = { read = 1 }, {}, {}
  for _, each in ipairs(replays) do
    for _, count in ipairs { "decisions", "changed", "skipped", "incomplete" } do
      sum[count] = (sum[count] or 0) + each.tally[count]
    end
    sum.read, sum.problem =
      math.min(sum.read, each:progress()), sum.problem or each.problem or each.note
    for _, change in ipairs(each.tally.changes) do
      local key = replay.key_of(change)
      if not by_key[key] then
        by_key[key] = tables.merged(change, { count = 0 })
        changes[#changes + 1] = by_key[key]
      end
      by_key[key].count = by_key[key].count + change.count
    end
  end
  table.sort(changes, replay.commoner)
  sum.changes, sum.kinds = tables.slice(changes, 1, MOST_GROUPS), #changes
  return sum
end

return LiveReplay
