-- Where one agent's lines are in a trace, and when its activity changed. The rest is read when it is
-- asked for. What a line adds to the totals of the activities, a rewind takes away again.

local Activities = require "utility.tune.studio.game.activities"
local Rewinds = require "utility.tune.trace.rewinds"
local elapsed = require("utility.tune.replay.statistics").elapsed
local tables = require "utility.tables"
local text = require "utility.text"

---@class utility.studio.Track
---@field id string|number
---@field name string
---@field times number[] Of its decisions and notes; never falling.
---@field offsets integer[]
---@field change_times number[]
---@field change_offsets integer[]
---@field activities utility.studio.Activity[] What each change led to.
---@field switches integer Of action.
---@field private notes table<integer, string> By offset, the type of each line that has one.
---@field private calls table<integer, number> The same of `call`.
---@field private all utility.studio.Activities
local Track = {}
Track.__index = Track

---@param agent string|number
---@param all utility.studio.Activities
---@return utility.studio.Track
function Track.new(agent, all)
  local self = { id = agent, all = all, times = {}, offsets = {}, notes = {}, calls = {} }
  self.name = type(agent) == "number" and text.number(agent) or tostring(agent)
  self.change_times, self.change_offsets, self.activities, self.switches = {}, {}, {}, 0
  return setmetatable(self, Track)
end

---How many of some rising numbers are at most `limit`.
---@param numbers number[]
---@param limit number
---@return integer
function Track.count_until(numbers, limit)
  local lo, hi = 0, #numbers
  while lo < hi do
    local middle = math.ceil((lo + hi) / 2)
    if numbers[middle] <= limit then
      lo = middle
    else
      hi = middle - 1
    end
  end
  return lo
end

---@param t? number Default: now.
---@return utility.studio.Activity? # Nil before its first decision.
function Track:activity(t)
  return self.activities[t and Track.count_until(self.change_times, t) or #self.activities]
end

---The time in its present activity, which the totals lack.
---@param now number
---@return number
function Track:open_time(now)
  local last = self.times[#self.times]
  return elapsed(self.change_times[#self.change_times], last) + elapsed(last, now)
end

---Whether the line at a place is a decision or a forced action.
---@param place integer
---@return boolean
function Track:is_moment(place)
  return (self.notes[self.offsets[place]] or "forced") == "forced"
end

---@param place integer
---@return boolean
function Track:is_decision(place)
  return not self.notes[self.offsets[place]]
end

---@private
---@param before utility.studio.Activity?
---@param after utility.studio.Activity
---@param count 1|-1
function Track:count_change(before, after, count)
  after.arrivals[before or false] = (after.arrivals[before or false] or 0) + count
  self.switches = self.switches + (Activities.is_switch(before, after) and count or 0)
end

---Drops the last line, and leaves the totals as they are.
---@private
function Track:drop_last()
  local last, change = #self.times, #self.activities
  local offset = self.offsets[last]
  self.times[last], self.offsets[last], self.notes[offset], self.calls[offset] = nil, nil, nil, nil
  if self.change_offsets[change] == offset then
    self.change_times[change], self.change_offsets[change], self.activities[change] = nil, nil, nil
  end
end

---@private
function Track:undo_last()
  local last, change = #self.times, #self.activities
  local before, after = self.activities[change - 1], self.activities[change]
  if self:is_decision(last) then
    self.all:count_decision(after.brain, -1)
  end
  if self.change_offsets[change] == self.offsets[last] then
    self:count_change(before, after, -1)
    if before then
      before.time = before.time - elapsed(self.change_times[change - 1], self.times[last])
    end
  end
  self:drop_last()
end

---@param record utility.trace.Record A decision, or a note that follows one.
---@param offset integer
function Track:add(record, offset)
  local t, before = record.t, self.activities[#self.activities]
  local after, last = self.all:after(before, record), self.times[#self.times] or t
  if after ~= before or t < last then
    if before then
      before.time = before.time + self:open_time(t)
    end
    -- What `world:restore` went back on leaves the timeline, but counts, as it does in a replay.
    while (self.times[#self.times] or t) > t do
      self.all.forgotten = math.max(self.all.forgotten, last)
      self:drop_last()
    end
    self:count_change(before, after, 1)
    local change = Track.count_until(self.change_times, t) + 1
    for stale = #self.activities, change, -1 do
      self.change_times[stale], self.change_offsets[stale], self.activities[stale] = nil, nil, nil
    end
    self.change_times[change], self.change_offsets[change], self.activities[change] =
      t, offset, after
  end
  local place = #self.times + 1
  self.times[place], self.offsets[place] = t, offset
  if record.type or record.call then
    self.notes[offset], self.calls[offset] = record.type, record.call
  end
  if not record.type then
    self.all:count_decision(record.brain, 1)
  end
end

---Takes back the lines that a note undoes. Between ticks, some that stand may follow those.
---@param note utility.trace.Record A "rewound", or a "returned" of this agent.
---@param reader utility.tune.Reader
function Track:undo(note, reader)
  local times, offsets, first, standing = self.times, self.offsets, nil, {}
  local place = #times
  while place > 0 and times[place] >= note.t do
    local offset = offsets[place]
    if Rewinds.takes_back(note, times[place], self.calls[offset], self.notes[offset]) then
      first = place
    else
      standing[#standing + 1] = offset
    end
    place = place - 1
  end
  local from = first and offsets[first]
  while first and times[first] do
    self:undo_last()
  end
  for i = first and #standing or 0, 1, -1 do
    local record = standing[i] > from and reader:record_at(standing[i])
    if record and (times[1] or not record.type) then
      self:add(record, standing[i])
    end
  end
end

function Track:drop_older_half()
  local count = math.floor(#self.times / 2)
  if count == 0 then
    return
  end
  for place = 1, count do
    self.notes[self.offsets[place]], self.calls[self.offsets[place]] = nil, nil
  end
  self.all.forgotten = math.max(self.all.forgotten, self.times[count])
  local change = math.max(Track.count_until(self.change_offsets, self.offsets[count]), 1)
  self.times, self.offsets =
    tables.slice(self.times, count + 1), tables.slice(self.offsets, count + 1)
  self.change_times = tables.slice(self.change_times, change)
  self.change_offsets = tables.slice(self.change_offsets, change)
  self.activities = tables.slice(self.activities, change)
end

return Track
