-- Replays decisions under a project: each goes to the batch of the brain whose decision it was.

local Batch = require "utility.tune.replay.batch"
local StandIns = require "utility.tune.trace.stand_ins"
local advert_order = require "utility.tune.replay.advert_order"
local adverts = require "utility.tune.replay.adverts"
local check = require "utility.declare.check"
local match = require "utility.tune.replay.match"
local owners = require "utility.tune.replay.owners"
local projects = require "utility.declare.project"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"

---One brain of the project, as it is replayed.
---@class utility.tune.Lane
---@field name? string
---@field plan utility.Plan
---@field decisions integer So far.
---@field owned utility.trace.Brain[]
---@field batch utility.tune.Batch

---@class utility.tune.Replayer
---@field lanes utility.tune.Lane[]
---@field lane_of table<integer, utility.tune.Lane> By recorded brain.
---@field matches table<integer, utility.tune.Match> The same.
---@field assumed table<string, true>
---@field private offered utility.tune.ReplayedAdvert[]
---@field private reader utility.tune.Reader
---@field private report utility.tune.Verdict
local Replayer = {}
Replayer.__index = Replayer

---The recorded brains of each brain of a project.
---@param project utility.declare.Project
---@param reader utility.tune.Reader
---@param name? string Only that brain gets any.
---@return utility.trace.Brain[][]
function Replayer.owned(project, reader, name)
  local claimants, picked = {}, name and projects.brain(project, "replay", name)
  for i, member in ipairs(project.brains) do
    claimants[i] = { plan = projects.plan(member), name = member.name }
  end
  local owned = owners.assign(claimants, trace.in_order(reader.brains), reader.path)
  for i, member in ipairs(picked and project.brains or {}) do
    if member ~= picked then
      owned[i] = {}
    elseif not owned[i][1] and next(reader.brains) then
      check.fail(text.printable(reader.path), "no brain in it is %s", text.quote(name))
    end
  end
  return owned
end

---Takes their recorded brains from those that cannot be scored, unless that would leave none.
---@param project utility.declare.Project
---@param owned utility.trace.Brain[][] What `Replayer.owned` gave.
---@return string? note On the first that it leaves out.
function Replayer.leave_out_unscorable(project, owned)
  local reasons, has_other, note = {}, false, nil
  for i, member in ipairs(project.brains) do
    reasons[i] = owned[i][1] and StandIns.why_unscorable(projects.plan(member))
    has_other = has_other or (owned[i][1] and not reasons[i]) or false
  end
  for i, member in ipairs(has_other and project.brains or {}) do
    if reasons[i] then
      owned[i] = {}
      note = note or ("the brain %s is left out: %s"):format(text.quote(member.name), reasons[i])
    end
  end
  return note
end

---Gives a lane a batch whose adverts are in that order, in place of any that it has.
---@private
---@param lane utility.tune.Lane
---@param order integer[]
function Replayer:arrange(lane, order)
  local batch = Batch.new(lane.plan, advert_order.arrange(self.offered, order), self.report)
  if lane.batch then
    lane.batch:flush()
    batch.incomplete = lane.batch.incomplete
  end
  lane.batch = batch
  for number, found in pairs(match.all(batch.rewired, lane.owned, self.reader, self.assumed)) do
    self.lane_of[number], self.matches[number] = lane, found
  end
end

---@param project utility.declare.Project
---@param reader utility.tune.Reader It has met the definitions, and may be closed.
---@param owned utility.trace.Brain[][] What `Replayer.owned` gave, perhaps before a change of numbers.
---@param report utility.tune.Verdict
---@return utility.tune.Replayer
function Replayer.new(project, reader, owned, report)
  local self = setmetatable({ lanes = {}, lane_of = {}, matches = {}, assumed = {} }, Replayer)
  self.offered = adverts.of(reader, project.adverts, self.assumed)
  self.reader, self.report = reader, report
  for i, member in ipairs(project.brains) do
    if owned[i][1] then
      local lane = { name = member.name, plan = projects.plan(member), decisions = 0 }
      local obstacle = StandIns.why_unscorable(lane.plan)
      if obstacle then
        check.fail(text.printable(reader.path), "%s", obstacle)
      end
      lane.owned = owned[i]
      table.insert(self.lanes, lane)
      self:arrange(lane, {})
    end
  end
  return self
end

---@param record utility.trace.Record
---@param offset integer Where its line ends.
---@return utility.tune.Lane? lane Nil unless it is a decision of one of the brains.
function Replayer:add(record, offset)
  local lane = not record.type and self.lane_of[record.brain] or nil
  if lane then
    if record.order and not advert_order.holds(lane.batch.rewired, record.order) then
      self:arrange(lane, record.order)
    end
    lane.decisions = lane.decisions + 1
    lane.batch:add(self.matches[record.brain], record, offset)
  end
  return lane
end

---Reports on all that was added.
---@return integer incomplete So far.
function Replayer:flush()
  local incomplete = 0
  for _, lane in ipairs(self.lanes) do
    lane.batch:flush()
    incomplete = incomplete + lane.batch.incomplete
  end
  return incomplete
end

return Replayer
