-- The game, as far as its traces tell of it.

local Follower = require "utility.tune.studio.game.follower"
local LiveReplay = require "utility.tune.studio.game.live_replay"
local Replayer = require "utility.tune.replay.replayer"
local check = require "utility.declare.check"
local matching_brain = require "utility.tune.studio.game.matching_brain"
local tables = require "utility.tables"

---Where a record is, for as long as the game does not begin that trace again.
---@class utility.studio.Line
---@field trace integer A place among the followers.
---@field recording integer
---@field offset integer
---@field brain? integer Of a forced action: the recorded brain that its agent had.
---@field t? number With `agent`, what the record must have.
---@field agent? string|number

---@class utility.studio.Game
---@field followers utility.studio.Follower[]
---@field edits? utility.studio.Edits Nil until there is a project.
---@field private owners table<utility.studio.Follower, table> What `brain_of` last found.
---@field private replays { replay: utility.studio.LiveReplay?, of: string? }[] By trace.
---@field private wait? { definitions: integer, looks: integer }
local Game = {}
Game.__index = Game

local PATIENCE = 10 -- Looks that find a trace longer, in which the game should take saved numbers.

---@param paths string[]
---@return utility.studio.Game
function Game.new(paths)
  local self = { followers = {}, owners = {}, replays = {} }
  for i, path in ipairs(paths) do
    self.followers[i], self.replays[i] = Follower.new(path), {}
  end
  return setmetatable(self, Game)
end

---@private
---@return integer
function Game:count_definitions()
  local count = 0
  for _, follower in ipairs(self.followers) do
    local met = follower.reader and follower.reader.met or { brain = 0, advert = 0 }
    count = count + met.brain + met.advert
  end
  return count
end

---A game that takes saved numbers records new definitions. This starts or ends the wait for those.
---@param is_expected boolean
function Game:expect_numbers(is_expected)
  self.wait = is_expected and { definitions = self:count_definitions(), looks = 0 } or nil
end

function Game:look()
  local has_grown = false
  for _, follower in ipairs(self.followers) do
    local size = follower.file.size
    follower:look()
    has_grown = has_grown or (follower.file.size > size and follower:status().read == 1)
  end
  if self.wait and self.wait.definitions ~= self:count_definitions() then
    self.wait = nil
  elseif self.wait and has_grown then
    self.wait.looks = self.wait.looks + 1
  end
end

---@param trace integer
---@param offset integer
---@return utility.studio.Line
function Game:line(trace, offset)
  return { trace = trace, recording = self.followers[trace].recording, offset = offset }
end

---Raises if that recording is over.
---@param line utility.studio.Line
---@return utility.trace.Record record
---@return utility.studio.Follower follower
---@return integer after Where the line ends.
function Game:record(line)
  local follower = self.followers[line.trace]
  local reader = follower and follower.recording == line.recording and follower.reader
  local record, after
  if reader then
    record, after = reader:record_at(line.offset)
  end
  if
    not record
    or record.t ~= (line.t or record.t)
    or record.agent ~= (line.agent or record.agent)
  then
    error("that moment is of an earlier run of the game", 0)
  end
  return record, follower, after
end

---The name of the project's brain that stands for a recorded one. The lone brain may have none.
---@param follower utility.studio.Follower
---@param number integer In its trace.
---@return string? name
---@return boolean is_known
---@return boolean is_variant
function Game:brain_of(follower, number)
  local source, reader, known = self.edits.source, follower.reader, self.owners[follower] or {}
  local brains = reader and reader.met.brain
  if known.source ~= source or known.reader ~= reader or known.brains ~= brains then
    known = { source = source, reader = reader, brains = brains, members = {}, matches = {} }
    for i, owned in ipairs(reader and check.try(Replayer.owned, source, reader) or {}) do
      for _, recorded in ipairs(owned) do
        known.members[recorded.brain] = source.brains[i]
      end
    end
    self.owners[follower] = known
  end
  local recorded = reader and reader.brains[number]
  known.matches[number] = known.matches[number]
    or { recorded and matching_brain(source, recorded, known.members[number]) }
  local member = known.matches[number][1]
  return member and member.name, member ~= nil, member ~= known.members[number] and member ~= nil
end

---Whether the project has a recorded brain, only another of its name, or neither.
---@alias utility.studio.Relation "own"|"variant"|"unknown"

---What the page calls a recorded brain, whether or not the project has it.
---@param follower utility.studio.Follower
---@param number integer
---@return string? name
---@return utility.studio.Relation
function Game:brain_label(follower, number)
  local name, is_known, is_variant = self:brain_of(follower, number)
  if is_known then
    return name, is_variant and "variant" or "own"
  end
  return follower.reader.brains[number].name or ("brain %d"):format(number), "unknown"
end

---The replays for the present numbers and the present recordings.
---@private
---@return utility.studio.LiveReplay[]
function Game:live_replays()
  local replays = {}
  for i, follower in ipairs(self.edits and self.followers or {}) do
    local kept = self.replays[i]
    local of = follower.reader and ("%d %.0f"):format(self.edits.revision, follower.recording)
    if kept.of ~= of then
      if kept.replay then
        kept.replay:close()
      end
      kept.of = of
      kept.replay = of and LiveReplay.new(self.edits.project, follower.reader, self:line(i, 0))
    end
    replays[#replays + 1] = kept.replay
  end
  return replays
end

---@return { work: fun(self: any, has_time: fun(): boolean): boolean }[]
function Game:tasks()
  return tables.append(self:live_replays() --[[@as table[] ]], self.followers)
end

---Adds what the page is told of the game a few times a second.
---@param status table
function Game:add_status(status)
  local all, replays = { files = {}, decisions = 0, agents = 0, read = 1 }, self:live_replays()
  for i, follower in ipairs(self.followers) do
    local file = follower:status()
    all.files[i], all.problem, all.read =
      file, all.problem or file.problem, math.min(all.read, file.read)
    all.decisions, all.agents = all.decisions + file.decisions, all.agents + file.agents
  end
  all.ignores_save = self.wait and self.wait.looks >= PATIENCE or nil
  status.trace, status.flips = all.files[1] and all, replays[1] and LiveReplay.sum(replays)
end

return Game
