-- Replaying the skirmish, and brains of many more actions.
local contenders = require "bench.contenders"
local settings = require "bench.settings"
local tune = require "utility.tune"
local u = require "utility"
local workloads = require "bench.workloads"

local DECISIONS = 1000000

local function new_world(workload, brain)
  local world = u.world {}
  for _, agent in ipairs(workload.agents) do
    world:add(agent, brain)
  end
  world:tick(0.1)
  return world
end

-- One tick's lines are repeated, to spare the game.
local function write_long_trace(workload, brain, path, ticks)
  local world = new_world(workload, brain)
  local recorder = assert(world:record(path))
  world:tick(0.1)
  recorder:stop()
  local file = assert(io.open(path, "r+b"))
  local lines = file:read("*a"):match("^.-\n.-\n(.*)$")
  file:seek("end")
  for tick = 2, ticks do
    assert(file:write((lines:gsub('{"t":[^,]*', '{"t":' .. tick))))
  end
  local size = file:seek("end")
  file:close()
  return size
end

local function time_replay(title, brain, path, count)
  local peak, started = 0, os.clock()
  local function progress()
    peak = math.max(peak, collectgarbage("count"))
  end
  local result = assert(tune.replay(brain, path, { progress = progress }))
  assert(result.decisions == count)
  local format = "  %-34s %7.2f s of CPU, %5.1f MB of Lua heap, %d changed"
  print(format:format(title, os.clock() - started, peak / 1024, result.changed))
  return result.changed
end

-- A decision's line holds every input and a score for every action, so the job grows with its bytes.
-- What a replay costs before its first decision is timed apart, by the difference of two lengths.
local function time_growth(path)
  print("\nReplaying larger brains")
  for _, size in ipairs { { 16, 12 }, { 200, 60 }, { 800, 60 } } do
    local workload = workloads.skirmish { actions = size[1], inputs = size[2], agents = 100 }
    local brain, seconds, bytes = contenders.brain(workload, "fields"), {}, {}
    local more = settings.check and 1 or 100
    for i, ticks in ipairs { 1, 1 + more } do
      bytes[i] = write_long_trace(workload, brain, path, ticks)
      collectgarbage()
      local started = os.clock()
      assert(assert(tune.replay(brain, path)).changed == 0)
      seconds[i] = os.clock() - started
    end
    local each = (seconds[2] - seconds[1]) / (more * #workload.agents)
    local format =
      "  %3d actions, %2d inputs %7.1f us a decision, %5.1f ns a byte, %4.0f ms to start"
    local per_byte, start =
      (seconds[2] - seconds[1]) / (bytes[2] - bytes[1]), seconds[1] - each * #workload.agents
    print(format:format(size[1], size[2], each * 1e6, per_byte * 1e9, start * 1e3))
  end
end

local function run()
  local workload, path = workloads.skirmish { agents = 1000 }, os.tmpname()
  local brain, agents = contenders.brain(workload, "fields"), #workload.agents
  local ticks = settings.check and 2 or math.floor(DECISIONS / agents)
  local size = write_long_trace(workload, brain, path, ticks)
  print(("\nReplaying %d decisions, %.0f MB"):format(ticks * agents, size / 2 ^ 20))
  collectgarbage()
  assert(time_replay("the same brain", brain, path, ticks * agents) == 0)
  local edit = { [workload.actions[1].name .. ".weight"] = 20 }
  assert(time_replay("one weight edited", brain:with(edit), path, ticks * agents) > 0)
  time_growth(path)
  os.remove(path)
end

return { luajit = true, run = run }
