-- 1,000 agents and one list of 256 targets; 4 actions, each with an axis on the agent, two on the
-- target and one on the distance.
local contenders = require "bench.contenders"
local race = require "bench.race"
local workloads = require "bench.workloads"

local function run()
  local workload = workloads.melee {}
  local idiomatic, unrolled = contenders.idiomatic(workload), contenders.unrolled(workload)
  unrolled.versus = { { idiomatic } }
  local batch_target = jit and { idiomatic, 1 } or { idiomatic, 80, 200 }
  local event = {
    title = "Melee",
    unit = "agent and target",
    count = #workload.agents * #workload.targets,
    seconds = 3,
    workload = workload,
    idiomatic,
    unrolled,
    contenders.decide_all(workload, "fields", { batch_target, { unrolled } }),
    contenders.decide(workload, "fields", { { idiomatic, jit and 1 }, { unrolled } }),
  }
  if not jit then
    local scalar = contenders.native(workload, "scalar")
    event[#event + 1] = scalar
    event[#event + 1] = contenders.native(workload, "columns", { { scalar, 6, 10 } })
    event[#event + 1] = contenders.native(workload, "structs", { { scalar, 6, 10 } })
  end
  race.run(event)
end

return { luajit = true, run = run }
