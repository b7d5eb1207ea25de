-- The skirmish from 1,000 to 1,000,000 agents. The time for each should stay level until the
-- agents no longer fit in the processor's caches.
local contenders = require "bench.contenders"
local race = require "bench.race"
local workloads = require "bench.workloads"

local function run()
  local model = workloads.skirmish {}
  for _, agents in ipairs { 1000, 10000, 100000, 1000000 } do
    local workload = workloads.resized(model, agents)
    local scalar = contenders.native(workload, "scalar")
    race.run {
      title = agents .. " agents",
      unit = "decision",
      count = agents,
      seconds = 0.4,
      workload = workload,
      scalar,
      contenders.native(workload, "columns", { { scalar } }),
      contenders.decide_all(workload, "fields", { { scalar } }),
    }
  end
end

return { run = run }
