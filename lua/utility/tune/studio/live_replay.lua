-- How many recorded decisions a brain would change: `tune.replay` in slices, which keeps up with
-- a growing trace. It reads only as far as the follower, which has met the definitions first.

local Replayer = require "utility.tune.replay.replayer"
local attempt = require "utility.tune.studio.attempt"
local check = require "utility.declare.check"
local replay = require "utility.tune.tools.replay"
local tables = require "utility.tables"
local trace = require "utility.tune.trace.reader"

---@class utility.studio.LiveReplay
---@field private project utility.declare.Project
---@field private name? string Of the brain whose decisions count.
---@field private leader utility.tune.Reader The follower's.
---@field private reader? utility.tune.Reader
---@field private tally { decisions: integer, changed: integer, changes: table[] }
---@field private verdict utility.tune.Verdict
---@field private replayer? utility.tune.Replayer
---@field private counted table<integer, boolean> By recorded brain: whether its decisions were counted.
---@field private definitions? integer How many the replayer was made for.
---@field private reached integer The offset up to which all is counted.
---@field private goal? integer The leader's offset when the count was last reported as whole.
---@field private problem? string
local LiveReplay = {}
LiveReplay.__index = LiveReplay

local MOST_GROUPS = 12

---@private
function LiveReplay:restart()
  self:close()
  self.tally = { decisions = 0, changed = 0, changes = {} }
  self.verdict, self.counted, self.reached = replay.tally_into(self.tally), {}, 0
end

---@param project utility.declare.Project
---@param leader utility.tune.Reader
---@param name? string
---@return utility.studio.LiveReplay
function LiveReplay.new(project, leader, name)
  local self = setmetatable({ project = project, name = name, leader = leader }, LiveReplay)
  self:restart()
  return self
end

function LiveReplay:close()
  if self.reader then
    self.reader:close()
  end
  self.reader = nil
end

---Matches the brain with those of the trace. A newcomer may be more like it than those counted.
---@private
function LiveReplay:rematch()
  local owned = Replayer.owned(self.project, self.leader, self.name)
  self.replayer = Replayer.new(self.project, self.leader, owned, function(...)
    self.verdict(...)
  end)
  for brain, was_counted in pairs(self.counted) do
    if was_counted ~= (self.replayer.lane_of[brain] ~= nil) then
      return self:restart()
    end
  end
end

---@private
---@param record utility.trace.Record
function LiveReplay:count(record)
  self.counted[record.brain] = self.replayer:add(record, self.reader.offset) ~= nil
  self.tally.decisions = self.tally.decisions + (self.counted[record.brain] and 1 or 0)
end

---@private
---@param has_time fun(): boolean
function LiveReplay:read_on(has_time)
  local reader, stop = self.reader or assert(trace.open(self.leader.path)), self.leader.offset
  self.reader = reader
  repeat
    local before = reader.offset
    local record = check.try(reader.next, reader) -- The follower reports a damaged line.
    if reader.offset > stop then
      reader:seek(before)
    elseif record and not record.type then
      self:count(record)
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
  local definitions, _ =
    #trace.in_order(self.leader.adverts) + #trace.in_order(self.leader.brains), nil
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

---@return table
function LiveReplay:status()
  -- Beside a running game the count is always a moment behind, which is not worth showing.
  local tally, is_abreast = self.tally, self.reached >= (self.goal or self.leader.offset)
  self.goal = is_abreast and self.leader.offset or self.goal
  table.sort(tally.changes, replay.commoner)
  return {
    decisions = tally.decisions,
    changed = tally.changed,
    changes = tables.slice(tally.changes, 1, MOST_GROUPS),
    read = is_abreast and 1 or math.min(self.reached / self.leader.offset, 0.99),
    problem = self.problem,
  }
end

return LiveReplay
