-- The game, as far as its traces tell of it.

local Follower = require "utility.tune.studio.follower"
local LiveReplay = require "utility.tune.studio.live_replay"
local Replayer = require "utility.tune.replay.replayer"
local check = require "utility.declare.check"

---Where a record is, for as long as the game does not begin that trace again.
---@class utility.studio.Line
---@field trace integer A place among the followers.
---@field recording integer
---@field offset integer

---@class utility.studio.Game
---@field followers utility.studio.Follower[]
---@field private edits utility.studio.Edits
---@field private replaying? { replay: utility.studio.LiveReplay, of: string? }
local Game = {}
Game.__index = Game

---@param paths string[]
---@param edits utility.studio.Edits
---@return utility.studio.Game
function Game.new(paths, edits)
  local self = { followers = {}, edits = edits }
  for i, path in ipairs(paths) do
    self.followers[i] = Follower.new(path)
  end
  return setmetatable(self, Game)
end

function Game:look()
  for _, follower in ipairs(self.followers) do
    follower:look()
  end
end

---Raises if that recording is over.
---@param line utility.studio.Line
---@return utility.trace.Record record
---@return utility.studio.Follower follower
---@return integer after Where the line ends.
function Game:record(line)
  local follower = self.followers[line.trace]
  local reader = follower and follower.recording == line.recording and follower.reader
  if not reader then
    error("that moment is of an earlier run of the game", 0)
  end
  local record, after = reader:record_at(line.offset)
  return assert(record), follower, after
end

---The name of the project's brain that stands for a recorded one. The lone brain may have none.
---@param follower utility.studio.Follower
---@param number integer In its trace.
---@return string? name
---@return boolean is_known
function Game:brain_of(follower, number)
  local source = self.edits.source
  for i, owned in ipairs(check.try(Replayer.owned, source, follower.reader) or {}) do
    for _, recorded in ipairs(owned) do
      if recorded.brain == number then
        return source.brains[i].name, true
      end
    end
  end
  return nil, false
end

---The replay for the present numbers and the present recording, if there is one.
---@private
---@return utility.studio.LiveReplay?
function Game:live_replay()
  local follower = self.followers[1]
  local reader = follower and follower.reader
  local of = reader and self.edits.revision .. " " .. follower.recording
  if self.replaying and self.replaying.of ~= of then
    self.replaying.replay:close()
    self.replaying = nil
  end
  if reader and not self.replaying then
    self.replaying = { replay = LiveReplay.new(self.edits.project, reader), of = of }
  end
  return self.replaying and self.replaying.replay
end

---@return { work: fun(self: any, has_time: fun(): boolean): boolean }[]
function Game:tasks()
  return { self.followers[1], self:live_replay() }
end

---Adds what the page is told of the game a few times a second.
---@param status table
function Game:add_status(status)
  local follower, replay = self.followers[1], self:live_replay()
  status.trace, status.flips = follower and follower:status(), replay and replay:status()
end

return Game
