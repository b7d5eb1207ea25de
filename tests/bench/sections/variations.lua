-- The skirmish with other brains, to show whether its ratios hold in general.
local contenders = require "bench.contenders"
local race = require "bench.race"
local workloads = require "bench.workloads"

local variations = {
  { title = "Seed 2", seed = 2 },
  { title = "Seed 3", seed = 3 },
  { title = "Seed 4", seed = 4 },
  { title = "Equal weights", weights = { 1 } },
  { title = "2 axes", axes = 2 },
  { title = "5 axes", axes = 5 },
  { title = "9 axes", axes = 9 },
}

local function run()
  for _, variation in ipairs(variations) do
    local workload = workloads.skirmish(variation)
    local idiomatic, scalar = contenders.idiomatic(workload), contenders.native(workload, "scalar")
    local specialised = contenders.native(workload, "specialised")
    race.run {
      title = variation.title,
      unit = "decision",
      count = #workload.agents,
      seconds = 1.2,
      workload = workload,
      idiomatic,
      contenders.decide_all(workload, "fields", { { idiomatic, 14, 20 } }),
      contenders.decide_all(workload, "callbacks", { { idiomatic, 7, 9 } }),
      contenders.decide(workload, "fields", { { idiomatic, 8, 12 } }),
      contenders.decide(workload, "callbacks", { { idiomatic, 3, 4 } }),
      scalar,
      specialised,
      contenders.native(workload, "columns", { { scalar, 6, 10 }, { specialised, 1 } }),
    }
  end
end

return { run = run }
