-- 10,000 agents, 12 inputs, 16 actions of 4 axes, weights 1, 2, 3 and 5, and momentum.
local contenders = require "bench.contenders"
local race = require "bench.race"
local workloads = require "bench.workloads"

local function print_garbage(contender, agents)
  collectgarbage("stop")
  contender.run()
  local before = collectgarbage("count")
  contender.run()
  local bytes = (collectgarbage("count") - before) * 1024
  collectgarbage("restart")
  print(("  %s made %.0f bytes of garbage for %d agents"):format(contender.name, bytes, agents))
end

local function from_lua(workload)
  local idiomatic, unrolled = contenders.idiomatic(workload), contenders.unrolled(workload)
  unrolled.versus = { { idiomatic } }
  local function versus(floor, goal)
    return { jit and { idiomatic, 1 } or { idiomatic, floor, goal }, { unrolled } }
  end
  local fields = { { idiomatic, jit and 12 or 14, 20 }, { unrolled } }
  local batch = contenders.decide_all(workload, "fields", fields)
  race.run {
    title = "Skirmish from Lua tables",
    unit = "decision",
    count = #workload.agents,
    seconds = 4,
    workload = workload,
    idiomatic,
    unrolled,
    batch,
    contenders.decide_all(workload, "callbacks", versus(7, 9)),
    contenders.decide(workload, "fields", versus(8, 12)),
    contenders.decide(workload, "callbacks", versus(3, 4)),
  }
  if batch.ns then
    print_garbage(batch, #workload.agents)
  end
end

local function from_c(workload)
  local scalar = contenders.native(workload, "scalar")
  local specialised = contenders.native(workload, "specialised", { { scalar } })
  race.run {
    title = "Skirmish from C",
    unit = "decision",
    count = #workload.agents,
    seconds = 2,
    workload = workload,
    scalar,
    specialised,
    contenders.native(workload, "columns", { { scalar, 6, 10 }, { specialised, 1 } }),
    contenders.native(workload, "structs", { { scalar, 6, 10 }, { specialised } }),
  }
end

return {
  luajit = true,
  run = function()
    local workload = workloads.skirmish {}
    from_lua(workload)
    if not jit then
      from_c(workload)
    end
  end,
}
