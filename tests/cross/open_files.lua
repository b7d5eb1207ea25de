-- Replaces a trace and a tuning file while another process has them open, as the studio and a game
-- do to each other. Windows then renames neither. With arguments, it is that other process.
if ... then
  local files = {}
  for i, path in ipairs { ... } do
    files[i] = assert(io.open(path, "rb"))
  end
  assert(io.open("held", "wb")):close()
  io.read("*a")
  return #files
end

local Follower = require "utility.tune.studio.game.follower"
local disk = require "utility.files.disk"
local tuning = require "utility.files.tuning"
local u = require "utility"

local brain = u.brain { u.action("sit", { weight = 2 }), u.action("stand", { weight = 1 }) }
local agent, follower = { id = "ann" }, Follower.new("game.jsonl")

local function play(ticks)
  local world = u.world()
  world:add(agent, brain)
  local recorder, watcher = assert(world:record("game.jsonl")), world:watch("game.tuning")
  for _ = 1, ticks do
    world:tick(1 / ticks)
  end
  recorder:stop()
  assert(not recorder.error and not watcher.error, recorder.error or watcher.error)
  return (world:current(agent))
end

local function followed_decisions()
  follower:look()
  follower:work(function()
    return true
  end)
  assert(not follower.problem, follower.problem)
  return follower.decisions
end

assert(tuning.write("game.tuning", brain, { ["sit.weight"] = 1.5 }))
assert(play(5) == "sit" and followed_decisions() == 5)

local holder = assert(io.popen(("%s %s game.jsonl game.tuning"):format(arg[-1], arg[0]), "w"))
local deadline = os.time() + 60
while not disk.read("held") do
  assert(os.time() < deadline, "the other process has not started")
end
assert(not os.rename("game.tuning", "moved"), "an open file can be renamed, so this tests nothing")

assert(tuning.write("game.tuning", brain, { ["sit.weight"] = 0.25, ["stand.weight"] = 0.5 }))
assert(play(3) == "stand" and followed_decisions() == 3)
assert(tuning.write("game.tuning", brain, {}))
assert(play(7) == "sit" and followed_decisions() == 7)
holder:close()
