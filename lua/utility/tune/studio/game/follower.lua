-- Follows a trace as it grows, and keeps a track for each of its agents.

local Activities = require "utility.tune.studio.game.activities"
local GrowingFile = require "utility.tune.studio.game.growing_file"
local NearMisses = require "utility.tune.studio.game.near_misses"
local Track = require "utility.tune.studio.game.track"
local attempt = require "utility.tune.studio.attempt"
local trace = require "utility.tune.trace.reader"

---@class utility.studio.Follower
---@field path string
---@field reader? utility.tune.Reader Nil until there is a trace.
---@field problem? string
---@field decisions integer With those that were undone.
---@field latest number The time of the last record that stands.
---@field tracks utility.studio.Track[] In the order first seen.
---@field by_agent table<string|number, utility.studio.Track>
---@field activities utility.studio.Activities
---@field near_misses utility.studio.NearMisses
---@field was_rewound boolean
---@field is_inexact boolean A rewind went back further than the tracks do.
---@field recording integer Rises when the game begins the file again, and from one studio to the next.
---@field most_kept number
---@field file utility.studio.GrowingFile
---@field private size_before integer Of the file, at the look before the last.
---@field private kept integer Lines in all the tracks, or more.
---@field private is_behind boolean
local Follower = {}
Follower.__index = Follower

local MOST_KEPT = 4e6
local LINES_IN_A_TRACK = 30 -- What an empty one weighs.
local RECORDS_BETWEEN_CHECKS = 16

---@private
function Follower:forget()
  self.reader, self.problem, self.is_behind, self.recording = nil, nil, false, self.recording + 1
  self.tracks, self.by_agent, self.was_rewound, self.is_inexact = {}, {}, false, false
  self.activities, self.near_misses = Activities.new(), NearMisses.new()
  self.decisions, self.kept, self.latest = 0, 0, 0
end

---@param path string
---@return utility.studio.Follower
function Follower.new(path)
  local self = { path = path, file = GrowingFile.new(path), most_kept = MOST_KEPT }
  self.recording, self.size_before = 1000 * os.time(), 0
  setmetatable(self, Follower):forget()
  return self
end

---Notices that the file has appeared, grown, gone or been begun again.
function Follower:look()
  local size_before, is_new = self.file.size, self.file:look()
  local size = self.file.size
  if self.reader and (is_new or not self.reader:refresh()) then
    self.reader:close()
    self:forget()
  end
  if not self.reader and size > 0 then
    self.reader, self.problem = trace.open(self.path)
  elseif not self.reader then
    self.problem = self.file.problem
  end
  self.size_before = self.decisions > 0 and size_before or size
  self.is_behind = self.reader ~= nil and size > self.reader.offset
end

---@private
---@param is_kept fun(track: utility.studio.Track): any
function Follower:keep_tracks(is_kept)
  local tracks = {}
  for _, track in ipairs(self.tracks) do
    self.by_agent[track.id] = is_kept(track) and track or nil
    tracks[#tracks + 1] = self.by_agent[track.id]
  end
  self.tracks = tracks
end

---Bounds memory under a game that runs for days. Of the removed agents that are down to their last
---line, the older half go altogether.
---@private
function Follower:drop_older_half()
  local spent = 0
  for _, track in ipairs(self.tracks) do
    spent = spent + (not track.times[2] and track:activity().action == nil and 1 or 0)
  end
  local to_drop = math.ceil(spent / 2)
  self.kept = 0
  self:keep_tracks(function(track)
    local is_spent = not track.times[2] and track:activity().action == nil
    if is_spent and to_drop > 0 then
      to_drop = to_drop - 1
      return false
    end
    track:drop_older_half()
    self.kept = self.kept + #track.times - 1 + (is_spent and LINES_IN_A_TRACK or 0)
    return true
  end)
end

---Forgets what a rewind undoes, and the agents that have no line left.
---@private
---@param rewind utility.trace.Record
function Follower:rewind(rewind)
  local latest
  self.was_rewound = true
  self.is_inexact = self.is_inexact or rewind.t < self.activities.forgotten
  self.near_misses:undo(rewind)
  self:keep_tracks(function(track)
    track:undo(rewind, self.reader)
    local last = track.times[#track.times]
    latest = last and math.max(latest or last, last) or latest
    return last
  end)
  self.latest = latest or rewind.t
end

---@private
---@param record utility.trace.Record
---@param offset integer
function Follower:note(record, offset)
  local kind, track = record.type, self.by_agent[record.agent]
  if kind == "rewound" then
    return self:rewind(record)
  elseif kind == "returned" then
    if track then
      track:undo(record, self.reader)
    end
    return track
      and not track.times[1]
      and self:keep_tracks(function(other)
        return other ~= track
      end)
  elseif not kind then
    if not track then
      track, self.kept = Track.new(record.agent, self.activities), self.kept + LINES_IN_A_TRACK
      self.by_agent[record.agent], self.tracks[#self.tracks + 1] = track, track
    end
    self.decisions = self.decisions + 1
    self.near_misses:note(record, offset, self.reader)
  end
  if track then
    track:add(record, offset)
  end
  self.latest, self.kept = record.t, self.kept + 1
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

---Whether all is read, and the file did not grow between the last two looks.
---@return boolean
function Follower:is_idle()
  return not self.is_behind and self.size_before == self.file.size
end

---@return table
function Follower:status()
  -- What a running game has only just written does not count as unread.
  local has_caught_up = not self.is_behind or self.reader.offset >= self.size_before
  return {
    path = self.path,
    problem = self.problem,
    recording = self.recording,
    offset = self.reader and self.reader.offset or 0,
    decisions = self.decisions,
    agents = #self.tracks,
    latest = self.latest,
    read = has_caught_up and 1 or math.min(self.reader.offset / self.file.size, 0.99),
  }
end

return Follower
