-- Follows a trace as it grows, and notes where each agent's decisions are in the file. Only
-- times, offsets and changes of action are kept; the rest is read when it is asked for.

local Rewinds = require "utility.tune.trace.rewinds"
local attempt = require "utility.tune.studio.attempt"
local disk = require "utility.files.disk"
local tables = require "utility.tables"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"

---@class utility.studio.Track
---@field id string|number
---@field name string
---@field times number[] Of its decisions; never falling.
---@field offsets integer[]
---@field switch_times number[]
---@field switch_actions (string|false)[]
---@field switch_offsets integer[]
---@field removals table<number, true> The times of the switches that are removals.
---@field calls table<integer, number> By offset, the `call` of each of those lines that has one.

---@class utility.studio.Follower
---@field path string
---@field reader? utility.tune.Reader Nil until there is a trace.
---@field problem? string
---@field size integer Of the file, when last looked at.
---@field private size_before integer At the look before that.
---@field decisions integer
---@field latest number The time of the last record.
---@field tracks utility.studio.Track[] In the order first seen.
---@field by_agent table<string|number, utility.studio.Track>
---@field recording integer Rises when the game begins the file again.
---@field most_kept number
---@field private kept integer Decisions in all the tracks, or more.
---@field private is_behind boolean
local Follower = {}
Follower.__index = Follower

local MOST_KEPT = 4e6
local RECORDS_BETWEEN_CHECKS = 16

---@private
function Follower:forget()
  self.reader, self.problem, self.is_behind, self.recording = nil, nil, false, self.recording + 1
  self.tracks, self.by_agent = {}, {}
  self.size, self.decisions, self.kept, self.latest = 0, 0, 0, 0
end

---@param path string
---@return utility.studio.Follower
function Follower.new(path)
  local self = setmetatable({ path = path, recording = 0, most_kept = MOST_KEPT }, Follower)
  self:forget()
  return self
end

---@param path string
---@return integer
local function size_of(path)
  local file = disk.open(path, "rb")
  local size = file and file:seek("end")
  if file then
    file:close()
  end
  return size or 0
end

---Notices that the file has appeared, grown, gone or been begun again.
function Follower:look()
  local size = size_of(self.path)
  if self.reader and not self.reader:refresh() then
    self.reader:close()
    self:forget()
  end
  if not self.reader and size > 0 then
    self.reader, self.problem = trace.open(self.path)
  end
  self.size_before = self.decisions > 0 and self.size or size
  self.size, self.is_behind = size, self.reader ~= nil and size > self.reader.offset
end

---How many of some rising times are at or before `t`.
---@param times number[]
---@param t number
---@return integer
function Follower.count_until(times, t)
  local lo, hi = 0, #times
  while lo < hi do
    local middle = math.ceil((lo + hi) / 2)
    if times[middle] <= t then
      lo = middle
    else
      hi = middle - 1
    end
  end
  return lo
end

---@param track utility.studio.Track
local function drop_last_switch(track)
  local last = #track.switch_times
  track.switch_times[last], track.switch_actions[last], track.switch_offsets[last] = nil, nil, nil
end

---Drops the decisions and switches that a rewind undoes.
---@param track utility.studio.Track
---@param rewind { t: number, calls: number? }
local function undo(track, rewind)
  local function is_last_undone(times, offsets)
    return times[1] and Rewinds.undoes(rewind, times[#times], track.calls[offsets[#times]])
  end
  while is_last_undone(track.times, track.offsets) do
    track.offsets[#track.times], track.times[#track.times] = nil, nil
  end
  while is_last_undone(track.switch_times, track.switch_offsets) do
    drop_last_switch(track)
  end
end

---Bounds memory under a game that runs for days.
---@private
function Follower:drop_older_half()
  self.kept = 0
  for _, track in ipairs(self.tracks) do
    local count = math.floor(#track.times / 2)
    track.times, track.offsets =
      tables.slice(track.times, count + 1), tables.slice(track.offsets, count + 1)
    self.kept = self.kept + #track.times - 1 -- The last of each always stays.
    count = math.max(Follower.count_until(track.switch_times, track.times[1] or 0) - 1, 0)
    track.switch_times = tables.slice(track.switch_times, count + 1)
    track.switch_actions = tables.slice(track.switch_actions, count + 1)
    track.switch_offsets = tables.slice(track.switch_offsets, count + 1)
    for offset in pairs(track.calls) do
      track.calls[offset] = offset >= (track.offsets[1] or 0) and track.calls[offset] or nil
    end
  end
end

---@param agent string|number
---@return utility.studio.Track
local function new_track(agent)
  return {
    id = agent,
    removals = {},
    name = type(agent) == "number" and text.number(agent) or tostring(agent),
    times = {},
    offsets = {},
    switch_times = {},
    switch_actions = {},
    switch_offsets = {},
    calls = {},
  }
end

---Forgets what a rewind undoes, and the agents that have no decision left.
---@private
---@param rewind utility.trace.Record
function Follower:rewind(rewind)
  local tracks = {}
  for _, track in ipairs(self.tracks) do
    undo(track, rewind)
    self.by_agent[track.id] = track.times[1] and track
    tracks[#tracks + 1] = self.by_agent[track.id]
  end
  self.tracks, self.latest = tracks, rewind.t
end

---@param track utility.studio.Track
---@param t number
local function take_back_removal(track, t)
  if track.removals[t] and track.switch_times[#track.switch_times] == t then
    drop_last_switch(track)
    track.removals[t] = nil
  end
end

---@param track utility.studio.Track
---@param record utility.trace.Record A decision, a forced action or a removal.
---@param offset integer
local function append(track, record, offset)
  local t, action, times, switches =
    record.t, record.action or false, track.times, track.switch_times
  if t < math.max(times[#times] or t, switches[#switches] or t) then -- As after `world:restore`.
    undo(track, { t = t, calls = math.huge })
  end
  track.calls[offset] = record.call
  if track.switch_actions[#switches] ~= action then
    local at = #switches + 1
    switches[at], track.switch_actions[at], track.switch_offsets[at] = t, action, offset
    track.removals[t] = record.type == "removed" or nil
  end
  if not record.type then
    track.offsets[#times + 1], times[#times + 1] = offset, t
  end
end

---@private
---@param record utility.trace.Record
---@param offset integer
function Follower:note(record, offset)
  local agent, t = record.agent, record.t
  local track = self.by_agent[agent]
  if record.type == "rewound" then
    return self:rewind(record)
  elseif not track and record.type or record.type == "paused" or record.type == "resumed" then
    return -- A paused agent keeps its action.
  elseif record.type == "returned" then
    return take_back_removal(track, t)
  elseif not track then
    track = new_track(agent)
    self.by_agent[agent], self.tracks[#self.tracks + 1] = track, track
  end
  append(track, record, offset)
  if not record.type then
    self.decisions, self.kept = self.decisions + 1, self.kept + 1
  end
  self.latest = t
end

---@param has_time fun(): boolean
---@return boolean has_worked
function Follower:work(has_time)
  local reader = self.reader
  if not reader or not self.is_behind then
    return false
  end
  local offset_before = reader.offset
  local _, problem = attempt(function()
    repeat
      for _ = 1, RECORDS_BETWEEN_CHECKS do
        local record, offset = reader:next()
        if not record then
          self.is_behind = false
          return
        end
        self:note(record, offset --[[@as integer]])
      end
    until not has_time()
  end)
  -- The reader goes on after a damaged line, but not after a failed read.
  self.problem = self.problem or problem
  self.is_behind = self.is_behind and reader.offset > offset_before
  while self.kept > self.most_kept do
    self:drop_older_half()
  end
  return true
end

---Whether all is read, but for what a running game has only just written.
---@return boolean
function Follower:is_abreast()
  return not self.is_behind or self.reader.offset >= self.size_before
end

---@return table
function Follower:status()
  return {
    path = self.path,
    problem = self.problem,
    recording = self.recording,
    decisions = self.decisions,
    agents = #self.tracks,
    latest = self.latest,
    read = self:is_abreast() and 1 or math.min(self.reader.offset / self.size, 0.99),
  }
end

return Follower
