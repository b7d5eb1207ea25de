-- All that the studio knows: the project and its edits, the game and the scenarios. The page holds
-- only what it is looking at, so it can be reloaded, or open twice.

local Draft = require "utility.tune.studio.editing.draft"
local Edits = require "utility.tune.studio.editing.edits"
local Game = require "utility.tune.studio.game.game"
local OpenBrain = require "utility.tune.studio.brain.open_brain"
local ProjectFile = require "utility.tune.studio.project.file"
local Scenarios = require "utility.tune.studio.scenarios.scenarios"
local TracedProject = require "utility.tune.studio.project.traced"
local TuningFile = require "utility.tune.studio.editing.tuning_file"
local check = require "utility.declare.check"
local json = require "utility.files.json"
local paths_of = require "utility.tune.studio.project.paths"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"

---@class utility.studio.Session
---@field paths utility.studio.Paths
---@field file utility.studio.ProjectFile|utility.studio.TracedProject
---@field edits utility.studio.Edits Nil, like the next three, until the traces have a brain.
---@field tuning utility.studio.TuningFile
---@field draft utility.studio.Draft
---@field scenarios utility.studio.Scenarios
---@field game utility.studio.Game
---@field last_moment? { key: string, moment: utility.studio.Moment }
---@field shape string Changes with the source, and from one run of the studio to the next.
---@field spellings table<string, string> Names that are not UTF-8, by what JSON makes of them.
---@field private first_brain? string The one that a page opens with.
---@field private opened table<utility.declare.Member, utility.studio.OpenBrain>
---@field private next_look number
---@field private last_task integer
local Session = {}
Session.__index = Session

local LOOK_EVERY = 0.2 -- Seconds.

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

---Ends the wait for a project.
---@private
---@param whole utility.declare.Project
function Session:begin(whole)
  self.edits = Edits.new(whole)
  self.tuning, self.game.edits = TuningFile.new(self.paths.tuning, self.edits), self.edits
  self.draft = Draft.open(self.file.path, self.edits, self.tuning)
  self:take_source()
  self.scenarios = Scenarios.new(self.paths.scenarios, self.edits, self.game, self.first_brain)
end

---@param arguments utility.studio.Arguments
---@return utility.studio.Session? session
---@return string? message
function Session.open(arguments)
  local paths, problem = paths_of(arguments)
  if not paths then
    return nil, problem
  end
  local self = setmetatable({ paths = paths, game = Game.new(paths.traces) }, Session)
  self.first_brain, self.next_look, self.last_task, self.spellings = arguments.brain_name, 0, 0, {}
  self.file = paths.brain and ProjectFile.new(paths.brain) or TracedProject.new(self.game.followers)
  local whole = self.file:load()
  problem = self.file.problem
  if whole and self.first_brain and self.file:is_whole() then
    local place = text.printable(arguments.brain)
    problem = select(2, check.try(project.brain, whole, place, self.first_brain))
  end
  if whole and not problem then
    self:begin(whole)
    local conflict = not self.draft:status().restored and self.tuning.conflict
    problem = conflict and conflict.problem or nil
  end
  return not problem and self or nil, problem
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
  if self.draft then
    self.draft:keep(now)
  end
  if now < self.next_look then
    return
  end
  self.next_look = now + LOOK_EVERY
  self.game:look()
  local source = self.file:is_stale() and self.file:load()
  if not self.edits then
    return source and self:begin(source)
  elseif source then
    self.tuning:follow(self.edits:rebase(source))
    self:take_source()
  end
  self.tuning:look()
  self.scenarios:look()
end

---Gives a slice of time to the next task that has work.
---@param has_time fun(): boolean
---@return boolean has_worked
function Session:work(has_time)
  local tasks = self.game:tasks()
  tasks[#tasks + 1] = self.scenarios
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
  if not self.edits then
    local waiting = { tuning = self.paths.tuning, problem = self.file.problem }
    self.game:add_status(waiting)
    return { waiting = waiting }
  end
  local status = {
    shape = self.shape,
    revision = self.edits.revision,
    can_undo = self.edits.past[1] ~= nil,
    can_redo = self.edits.future[1] ~= nil,
    brain = self.file:status(self.tuning),
    tuning = self.tuning:status(),
    draft = self.draft:status(),
    scenarios = self.scenarios:status(),
  }
  self.game:add_status(status)
  return status
end

return Session
