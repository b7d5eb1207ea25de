-- BRAIN of the command line, if it is a Lua file or a sheet. It is loaded again when it changes.

local Source = require "utility.tune.studio.project.source"
local check = require "utility.declare.check"
local load_subject = require "utility.tune.trace.load"
local project = require "utility.declare.project"
local text = require "utility.text"

---@class utility.studio.ProjectFile
---@field path string
---@field problem? string
---@field private source utility.studio.Source
local ProjectFile = {}
ProjectFile.__index = ProjectFile

---@param path string
---@return utility.studio.ProjectFile
function ProjectFile.new(path)
  return setmetatable({ path = path, source = Source.new(path, load_subject) }, ProjectFile)
end

---@return utility.declare.Project? # Nil with a `problem`.
function ProjectFile:load()
  local subject, message = self.source:load()
  local place = text.printable(self.path)
  local whole = subject and project.of(place, subject)
  if whole and not whole.brains[1] then
    whole, message = check.try(project.brain, whole, place)
  end
  self.problem = message
  return whole
end

---@return boolean
function ProjectFile:is_stale()
  return self.source:has_changed()
end

---@return boolean
function ProjectFile.is_whole()
  return true
end

---@return table
function ProjectFile:status()
  return { path = self.path, problem = self.problem, notes = {} }
end

return ProjectFile
