-- 1,000 agents that each consider about 30 targets `within` reach, as the field of evenly spread
-- targets grows. With an index, the time follows the number of targets, not of pairs.
local contenders = require "bench.contenders"
local race = require "bench.race"
local settings = require "bench.settings"
local workloads = require "bench.workloads"

local function run()
  for _, targets in ipairs { 10000, 100000 } do
    local side = 10 * math.floor(math.sqrt(settings.size(targets)))
    local workload = workloads.melee { targets = targets, side = side, within = 31.3 }
    local gridded = contenders.gridded(workload)
    race.run {
      title = ("1000 agents among %d targets"):format(targets),
      unit = "agent",
      count = #workload.agents,
      seconds = 0.8,
      workload = workload,
      gridded,
      contenders.decide_all(workload, "fields", { { gridded, 1 } }),
    }
  end
end

return { luajit = true, run = run }
