-- All that the studio knows: the brain and its edits, the trace and the scenarios. The page holds
-- only the situation and what it is looking at, so it can be reloaded, or open twice.

local Edits = require "utility.tune.studio.edits"
local LiveReplay = require "utility.tune.studio.live_replay"
local Follower = require "utility.tune.studio.follower"
local Scenarios = require "utility.tune.studio.scenarios"
local Source = require "utility.tune.studio.source"
local TuningFile = require "utility.tune.studio.tuning_file"
local check = require "utility.declare.check"
local decode_json = require "utility.tune.base.decode_json"
local json = require "utility.files.json"
local load_subject = require "utility.tune.trace.load"
local models = require "utility.tune.model.models"
local outline = require "utility.tune.studio.outline"
local project = require "utility.declare.project"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"

---@class utility.studio.Session
---@field edits utility.studio.Edits
---@field tuning utility.studio.TuningFile
---@field scenarios utility.studio.Scenarios
---@field follower? utility.studio.Follower
---@field outline table
---@field searches table<string, function> For "why not?", by question.
---@field shape string Changes with the source, and from one run of the studio to the next.
---@field source_model utility.tune.Model
---@field private edited { project: utility.declare.Project, model: utility.tune.Model }?
---@field private file utility.studio.Source
---@field notes string[] What the loader had to say.
---@field brain_name? string Of the brain that is open.
---@field private is_of_trace boolean The brain comes from a trace, which grows all the time.
---@field private recording_seen? integer Of the follower.
---@field private size_seen? integer
---@field private problem? string Of the brain file.
---@field private spellings table<string, string> Names that are not UTF-8, by what JSON makes of them.
---@field private replaying? { replay: utility.studio.LiveReplay, of: string? }
---@field private next_look number
---@field private last_task integer
local Session = {}
Session.__index = Session

local LOOK_EVERY = 0.2 -- Seconds.
local INFINITE = 1e308 -- The page sends this for infinity, which JSON lacks.
local DEEPEST = 16
local FILES = { "brain", "tuning", "trace", "scenarios" }

---@private
function Session:describe_source()
  local source = self.edits.source
  self.shape = ("%d.%d"):format(os.time(), self.edits.revision)
  local member = project.brain(source, "studio", self.brain_name)
  self.source_model = models.of(source, member)
  self.outline = outline.of(self.source_model, source, member)
  self.spellings = {}
  local model = self.source_model
  for _, named in ipairs { self.edits.originals, model.by_name, model.action_index } do
    for _, name in ipairs(text.sorted_keys(named)) do
      self.spellings[json.readable(name)] = json.readable(name) ~= name and name or nil
    end
  end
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

---Loads BRAIN. The brain that is picked the first time stays the one, whatever else the project gains.
---@private
---@return utility.declare.Project?
function Session:load()
  local subject, message, notes = self.file:load()
  local place, whole, member = text.printable(self.file.path), nil, nil
  if subject then
    whole = project.of(place, subject)
    local may_be_renamed = whole.is_lone and self.edits and self.edits.source.is_lone
    member, message =
      check.try(project.brain, whole, place, not may_be_renamed and self.brain_name or nil)
  end
  self.problem, self.notes = message, subject and notes --[[@as any]] or {}
  if not member then
    return nil
  end
  self.brain_name = member.name
  return whole
end

---@param paths utility.studio.Arguments
---@return utility.studio.Session? session
---@return string? message
function Session.open(paths)
  local self = { file = Source.new(paths.brain, load_subject), brain_name = paths.brain_name }
  self.next_look, self.last_task, self.searches, self.is_of_trace =
    0, 0, {}, trace.resembles(paths.brain)
  local whole = setmetatable(self, Session):load()
  local problem = self.problem or clash(paths, self.is_of_trace)
  if problem or not whole then
    return nil, problem
  end
  self.edits = Edits.new(whole, {})
  self.tuning = TuningFile.new(paths.tuning, self.edits)
  if self.tuning.conflict then
    return nil, self.tuning.conflict.problem
  end
  self.scenarios = Scenarios.new(paths.scenarios, self.edits, self.brain_name)
  local followed = paths.trace or self.is_of_trace and paths.brain or nil
  self.follower = followed and Follower.new(followed)
  self.recording_seen = self.follower and self.follower.recording
  self:describe_source()
  return self
end

---The model of the brain as edited. Holding it keeps its compiled scorer.
---@return utility.tune.Model
function Session:model()
  local edited = self.edits.project
  if not self.edited or self.edited.project ~= edited then
    local model = models.of(edited, project.brain(edited, "studio", self.brain_name))
    self.edited = { project = edited, model = model }
  end
  return self.edited.model
end

---A request's body as plain data, with names and infinities as the brain has them.
---@param body string
---@return table
function Session:decode(body)
  local function restore(data, depth)
    if type(data) == "number" then
      return (data >= INFINITE or data <= -INFINITE) and data * math.huge or data
    elseif type(data) ~= "table" then
      return self.spellings[data] or data
    elseif depth > DEEPEST then
      error("the request is nested too deeply", 0)
    end
    local plain = {}
    for key, item in pairs(data) do
      plain[self.spellings[key] or key] = restore(item, depth + 1)
    end
    return plain
  end
  local data, message = decode_json(body)
  if type(data) ~= "table" then
    error("the request is not a JSON object: " .. (message or ("it is a " .. type(data))), 0)
  end
  return restore(data, 0) --[[@as table]]
end

---A trace is loaded again only when the game begins it anew, and then until it has the brain.
---@private
---@return boolean
function Session:is_stale()
  local follower = self.follower
  if not (self.is_of_trace and follower) then
    return self.file:has_changed()
  end
  local has_grown, is_new =
    follower.size ~= self.size_seen, follower.recording ~= self.recording_seen
  self.size_seen, self.recording_seen = follower.size, follower.recording
  return is_new or has_grown and self.problem ~= nil
end

---@param now number Seconds.
function Session:watch_files(now)
  if now < self.next_look then
    return
  end
  self.next_look = now + LOOK_EVERY
  local source = self:is_stale() and self:load()
  if source then
    self.edits:rebase(source)
    self.scenarios.brain_name = self.brain_name
    self:describe_source()
  end
  self.tuning:look(source and true)
  self.scenarios:look()
  if self.follower then
    self.follower:look()
  end
end

---The replay for the present numbers and the present recording, if there is one.
---@private
---@return utility.studio.LiveReplay?
function Session:live_replay()
  local reader = self.follower and self.follower.reader
  local of = reader and self.edits.revision .. " " .. self.follower.recording
  if self.replaying and self.replaying.of ~= of then
    self.replaying.replay:close()
    self.replaying = nil
  end
  if reader and not self.replaying then
    local name = not self.edits.project.is_lone and self.brain_name or nil
    local replay = LiveReplay.new(self.edits.project, reader, name)
    self.replaying = { replay = replay, of = of }
  end
  return self.replaying and self.replaying.replay
end

---Gives a slice of time to the next task that has work.
---@param has_time fun(): boolean
---@return boolean has_worked
function Session:work(has_time)
  local tasks = { self.scenarios, self.follower, self:live_replay() }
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
  local conflict, replay = self.tuning.conflict, self:live_replay()
  return {
    shape = self.shape,
    revision = self.edits.revision,
    can_undo = self.edits.past[1] ~= nil,
    can_redo = self.edits.future[1] ~= nil,
    brain = { path = self.file.path, problem = self.problem },
    tuning = {
      path = self.tuning.path,
      unsaved = Edits.differences(self.edits.applied, self.tuning.saved),
      conflict = conflict and {
        problem = conflict.problem,
        paths = Edits.differences(conflict.theirs or self.tuning.saved, self.tuning.saved),
      },
    },
    trace = self.follower and self.follower:status(),
    flips = replay and replay:status(),
    scenarios = self.scenarios:status(),
  }
end

return Session
