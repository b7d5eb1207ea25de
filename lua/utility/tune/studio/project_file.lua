-- BRAIN of the command line: a Lua file, a sheet or a trace, loaded again when it changes.

local Source = require "utility.tune.studio.source"
local check = require "utility.declare.check"
local load_subject = require "utility.tune.trace.load"
local project = require "utility.declare.project"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"

---@class utility.studio.ProjectFile
---@field path string
---@field is_trace boolean It grows all the time.
---@field problem? string
---@field notes string[] What the loader had to say.
---@field private source utility.studio.Source
---@field private recording_seen? integer Of the follower.
---@field private size_seen? integer
local ProjectFile = {}
ProjectFile.__index = ProjectFile

---@param path string
---@return utility.studio.ProjectFile
function ProjectFile.new(path)
  local self = { path = path, source = Source.new(path, load_subject), notes = {} }
  self.is_trace = trace.resembles(path)
  return setmetatable(self, ProjectFile)
end

---@return utility.declare.Project? # Nil with a `problem`.
function ProjectFile:load()
  local subject, message, notes = self.source:load()
  local place = text.printable(self.path)
  local whole = subject and project.of(place, subject)
  if whole and not whole.brains[1] then
    whole, message = check.try(project.brain, whole, place)
  end
  self.problem, self.notes = message, subject and notes --[[@as any]] or {}
  return whole
end

---A trace is loaded again only when the game begins it anew, and then until it has a brain.
---@param game utility.studio.Game
---@return boolean
function ProjectFile:is_stale(game)
  local follower = game.followers[1]
  if not (self.is_trace and follower) then
    return self.source:has_changed()
  end
  local has_grown = follower.size ~= self.size_seen
  local is_new = follower.recording ~= (self.recording_seen or follower.recording)
  self.size_seen, self.recording_seen = follower.size, follower.recording
  return is_new or has_grown and self.problem ~= nil
end

---@return table
function ProjectFile:status()
  return { path = self.path, problem = self.problem }
end

return ProjectFile
