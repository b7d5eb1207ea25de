-- A world's whole tick from C, with its jobs on one thread and on two, by the wall clock.
local contenders = require "bench.contenders"
local race = require "bench.race"
local workloads = require "bench.workloads"

local function run_race(title, workload)
  workload.current = nil -- A world keeps its own.
  local one = contenders.native(workload, "one_thread")
  race.run {
    title = title,
    unit = "agent",
    count = #workload.agents,
    seconds = 2,
    clock = require "bench_native.clock",
    workload = workload,
    one,
    contenders.native(workload, "two_threads", { { one } }),
  }
end

local function run()
  run_race("Skirmish ticks", workloads.skirmish { agents = 100000 })
  run_race("Melee ticks", workloads.melee { agents = 4096 })
end

return { run = run }
