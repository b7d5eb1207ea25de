-- All that the studio knows: the project and its edits, the game and the scenarios. The page holds
-- only what it is looking at, so it can be reloaded, or open twice.

local Edits = require "utility.tune.studio.edits"
local Game = require "utility.tune.studio.game"
local OpenBrain = require "utility.tune.studio.open_brain"
local ProjectFile = require "utility.tune.studio.project_file"
local Scenarios = require "utility.tune.studio.scenarios"
local TuningFile = require "utility.tune.studio.tuning_file"
local check = require "utility.declare.check"
local json = require "utility.files.json"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"

---@class utility.studio.Session
---@field file utility.studio.ProjectFile
---@field edits utility.studio.Edits
---@field tuning utility.studio.TuningFile
---@field scenarios utility.studio.Scenarios
---@field game utility.studio.Game
---@field shape string Changes with the source, and from one run of the studio to the next.
---@field spellings table<string, string> Names that are not UTF-8, by what JSON makes of them.
---@field private first_brain? string The one that a page opens with.
---@field private opened table<utility.declare.Member, utility.studio.OpenBrain>
---@field private next_look number
---@field private last_task integer
local Session = {}
Session.__index = Session

local LOOK_EVERY = 0.2 -- Seconds.
local FILES = { "brain", "tuning", "trace", "scenarios" }

---@private
---@param named table<string, any>
function Session:note_spellings(named)
  for _, name in ipairs(text.sorted_keys(named)) do
    self.spellings[json.readable(name)] = json.readable(name) ~= name and name or nil
  end
end

---@private
function Session:take_source()
  self.shape, self.opened = ("%d.%d"):format(os.time(), self.edits.revision), {}
  self:note_spellings(self.edits.originals)
  self:note_spellings(self.edits.source.is_lone and {} or tables.by_name(self.edits.source.brains))
end

---@class utility.studio.Arguments
---@field brain string
---@field brain_name? string
---@field tuning? string
---@field trace? string
---@field scenarios? string

---@param paths utility.studio.Arguments
---@param is_of_trace boolean
---@return string? message
local function clash(paths, is_of_trace)
  local roles = {}
  for _, role in ipairs(FILES) do
    local path = paths[role] and paths[role]:gsub("^%./", "")
    if roles[path] and not (is_of_trace and role == "trace" and roles[path] == "brain") then
      return ("%s cannot be both the %s and the %s"):format(path, roles[path], role)
    end
    roles[path or role .. "\0"] = role
  end
  return nil
end

---@param paths utility.studio.Arguments
---@return utility.studio.Session? session
---@return string? message
function Session.open(paths)
  local self = { file = ProjectFile.new(paths.brain), first_brain = paths.brain_name }
  self.next_look, self.last_task, self.spellings = 0, 0, {}
  local whole = self.file:load()
  local problem = self.file.problem or clash(paths, self.file.is_trace)
  if whole and paths.brain_name and not problem then
    problem =
      select(2, check.try(project.brain, whole, text.printable(paths.brain), paths.brain_name))
  end
  if problem or not whole then
    return nil, problem
  end
  self.edits = Edits.new(whole, {})
  self.tuning = TuningFile.new(paths.tuning, self.edits)
  if self.tuning.conflict then
    return nil, self.tuning.conflict.problem
  end
  self.game = Game.new({ paths.trace or self.file.is_trace and paths.brain or nil }, self.edits)
  setmetatable(self, Session):take_source()
  self.scenarios = Scenarios.new(paths.scenarios, self.edits, self:brain().name)
  return self
end

---The brain of that name. A page may ask for one that the source has lost, and gets the first.
---@param name? string
---@return utility.studio.OpenBrain
function Session:brain(name)
  local source = self.edits.source
  local by_name = source.is_lone and {} or tables.by_name(source.brains)
  local member = by_name[name] or by_name[self.first_brain] or source.brains[1]
  if not self.opened[member] then
    self.opened[member] = OpenBrain.new(self.edits, member)
    self:note_spellings(self.opened[member].source_model.by_name)
    self:note_spellings(self.opened[member].source_model.action_index)
    for _, variable in ipairs(self.opened[member].source_model.list) do
      self:note_spellings(variable.values or {})
    end
  end
  return self.opened[member]
end

---@param now number Seconds.
function Session:watch_files(now)
  if now < self.next_look then
    return
  end
  self.next_look = now + LOOK_EVERY
  local source = self.file:is_stale(self.game) and self.file:load()
  if source then
    self.edits:rebase(source)
    self:take_source()
    self.scenarios.brain_name = self:brain().name
  end
  self.tuning:look(source and true)
  self.scenarios:look()
  self.game:look()
end

---Gives a slice of time to the next task that has work.
---@param has_time fun(): boolean
---@return boolean has_worked
function Session:work(has_time)
  local tasks = self.game:tasks()
  table.insert(tasks, self.scenarios)
  for _ = 1, #tasks do
    self.last_task = self.last_task % #tasks + 1
    if tasks[self.last_task]:work(has_time) then
      return true
    end
  end
  return false
end

---What the page asks for a few times a second.
---@return table
function Session:status()
  local status = {
    shape = self.shape,
    revision = self.edits.revision,
    can_undo = self.edits.past[1] ~= nil,
    can_redo = self.edits.future[1] ~= nil,
    brain = self.file:status(),
    tuning = self.tuning:status(),
    scenarios = self.scenarios:status(),
  }
  self.game:add_status(status)
  return status
end

return Session
