-- Whole ticks that are recorded to a file, against Lua that only decides.
local contenders = require "bench.contenders"
local race = require "bench.race"
local ticks = require "bench.ticks"
local workloads = require "bench.workloads"

local function size_of(path)
  local file = assert(io.open(path, "rb"))
  local size = file:seek("end")
  file:close()
  return size
end

-- A contender that begins its trace again whenever that has grown long, which is timed too.
local function recorded(name, workload, options)
  local world, path, count = ticks.world(workload), os.tmpname(), 0
  local recorder = assert(world:record(path, options))
  local tick = ticks.contender(name, world, workload).run
  tick()
  local bytes = size_of(path) / #workload.agents
  local contender = { name = name }
  function contender.run()
    count = count + 1
    if count % 16 == 0 then
      recorder:stop()
      os.remove(path)
      recorder = assert(world:record(path, options))
    end
    tick()
  end
  function contender.finish()
    recorder:stop()
    os.remove(path)
    assert(not recorder.error, recorder.error)
    if contender.ns then
      print(("  %-34s %10.0f bytes a decision"):format(name, bytes))
    end
  end
  return contender
end

local function skirmish()
  local workload = workloads.skirmish {}
  local idiomatic = contenders.idiomatic(workload)
  local plain = ticks.contender("world:tick", ticks.world(workload), workload)
  local recording = recorded("world:tick, recorded", workload)
  recording.versus = { { idiomatic, 0.5 }, { plain } }
  race.run {
    title = "Recording the skirmish",
    unit = "decision",
    count = #workload.agents,
    seconds = 4,
    workload = workload,
    idiomatic,
    plain,
    recording,
  }
  recording.finish()
end

local function melee()
  local workload = workloads.melee { agents = 100 }
  local idiomatic = contenders.idiomatic(workload)
  local all = recorded("recorded", workload)
  local best = recorded("recorded, candidates = 3", workload, { candidates = 3 })
  all.versus, best.versus = { { idiomatic } }, { { idiomatic } }
  race.run {
    title = "Recording a melee with 256 targets",
    unit = "decision",
    count = #workload.agents,
    seconds = 3,
    workload = workload,
    idiomatic,
    all,
    best,
  }
  all.finish()
  best.finish()
end

return {
  luajit = true,
  run = function()
    skirmish()
    melee()
  end,
}
