-- Whole ticks of the skirmish, with an update hook, against Lua that only decides.
local contenders = require "bench.contenders"
local race = require "bench.race"
local referee = require "bench.referee"
local settings = require "bench.settings"
local ticks = require "bench.ticks"
local workloads = require "bench.workloads"

-- The workload's agents are to be running what they chose in the world's first tick.
local function settled(workload)
  workload.current = nil
  local world, idiomatic = ticks.world(workload), contenders.idiomatic(workload)
  local choices = ticks.choices(world, workload)
  idiomatic.run()
  referee(workload, idiomatic.choices(), choices, "world:tick")
  workload.current = {}
  for i in ipairs(workload.agents) do
    workload.current[i] = workloads.action_index(workload, choices.action[i])
  end
  return world
end

local function print_spread(contender)
  if contender.ns then
    local count = math.ceil(300 * settings.effort)
    local median, worst = ticks.spread(contender, count)
    local format = "  %-34s median %.2f ms, worst %.2f ms of %d ticks"
    print(format:format(contender.name, median * 1e3, worst * 1e3, count))
  end
end

local function run()
  local workload, stirred = workloads.skirmish {}, workloads.skirmish {}
  local steady = ticks.contender("world:tick", settled(workload), workload)
  local idiomatic = contenders.idiomatic(workload)
  local changing = ticks.contender(
    "world:tick, 2% get new inputs",
    settled(stirred),
    stirred,
    #stirred.agents / 50
  )
  local paced_world = ticks.world(workload, { interval = 0.25 })
  local paced = ticks.contender("world:tick, deciding at 4 Hz", paced_world, workload)
  steady.versus = { jit and { idiomatic, 1 } or { idiomatic, 8, 12 } }
  changing.versus, paced.versus = { { idiomatic } }, { { idiomatic } }
  race.run {
    title = "A whole tick at 60 Hz, with an update hook",
    unit = "agent",
    count = #workload.agents,
    seconds = 3,
    workload = workload,
    idiomatic,
    steady,
    changing,
    paced,
  }
  print_spread(steady)
  print_spread(changing)
  print_spread(paced)
end

return { luajit = true, run = run }
