-- Where plain Lua has its best chance: so little work that a call into C may not pay for itself.
local contenders = require "bench.contenders"
local race = require "bench.race"
local workloads = require "bench.workloads"

local cases = {
  {
    "2 actions of 1 axis",
    workloads.skirmish,
    { inputs = 2, actions = 2, axes = 1, agents = 2000 },
  },
  {
    "4 actions of 2 axes",
    workloads.skirmish,
    { inputs = 4, actions = 4, axes = 2, agents = 2000 },
  },
  { "Skirmish of 4 agents", workloads.skirmish, { agents = 4 } },
  { "Melee with 2 targets", workloads.melee, { targets = 2 } },
  { "Melee with 8 targets", workloads.melee, { targets = 8 } },
}

local function run()
  for _, case in ipairs(cases) do
    local workload = case[2](case[3])
    local idiomatic, unrolled = contenders.idiomatic(workload), contenders.unrolled(workload)
    race.run {
      title = case[1],
      unit = "decision",
      count = #workload.agents,
      seconds = 0.4,
      workload = workload,
      idiomatic,
      unrolled,
      contenders.decide_all(workload, "fields", { { idiomatic }, { unrolled } }),
      contenders.decide(workload, "fields", { { idiomatic }, { unrolled } }),
    }
  end
end

return { luajit = true, run = run }
