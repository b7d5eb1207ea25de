-- A personality for each agent, as its own variant of the skirmish's brain.
local contenders = require "bench.contenders"
local heap = require "bench.heap"
local race = require "bench.race"
local settings = require "bench.settings"
local ticks = require "bench.ticks"
local u = require "utility"
local workloads = require "bench.workloads"

-- Each of those numbers is a little different in each variant.
local function variants_of(brain, paths, count)
  local variants, params = {}, brain:params()
  for i = 1, count do
    local changes = {}
    for _, path in ipairs(paths) do
      changes[path] = params[path] * (1 + i * 1e-5)
    end
    variants[i] = brain:with(changes)
  end
  return variants
end

local function print_cost(name, count, make)
  local kept -- luacheck: ignore 231
  local core, lua = heap.kept_by(function()
    kept = make()
  end)
  kept = nil
  local format = "  %-28s %10.0f %10.0f %10.0f"
  print(format:format(name, core / count, lua / count, race.once(make) / count * 1e6))
end

local function print_costs(workload)
  local count, curve, brain = settings.size(1000), nil, nil
  heap.measure(function() -- A variant allocates as its base did.
    brain = contenders.brain(workload, "fields")
  end)
  for path in pairs(brain:params()) do
    curve = path:find("%.m$") and (not curve or path < curve) and path or curve
  end
  print(
    ("\n%-30s %10s %10s %10s"):format("A variant that changes", "core bytes", "Lua bytes", "µs")
  )
  for _, case in ipairs {
    { "a weight", "action1.weight" },
    { "three weights", "action1.weight", "action2.weight", "action3.weight" },
    { "the brain's momentum", "momentum" },
    { "a curve", curve },
  } do
    print_cost(table.remove(case, 1), count, function()
      return variants_of(brain, case, count)
    end)
  end
  print_cost("(a brain declared afresh)", 100, function()
    local brains = {}
    for i = 1, 100 do
      brains[i] = contenders.brain(workload, "fields")
    end
    return brains
  end)
end

local function new_world(agents, brains)
  local world = u.world()
  for i = 1, #brains do
    world:add(agents[i], brains[i])
  end
  world:tick(1)
  return world
end

local function swapping(workload, brain, count)
  local old = variants_of(brain, { "action1.weight" }, count)
  local new = variants_of(brain, { "action2.weight" }, count)
  local world = new_world(workload.agents, old)
  local function run()
    for i = 1, count do
      world:swap(old[i], new[i])
    end
    old, new = new, old
  end
  return { name = ("among %d"):format(count), count = count, run = run }, world
end

local function run()
  local workload = workloads.skirmish {}
  local brain, count = contenders.brain(workload, "fields"), #workload.agents
  if not settings.only then
    print_costs(workload)
  end
  local few = swapping(workload, brain, count / 10)
  local many, varied_world = swapping(workload, brain, count)
  many.versus = { { few, 0.5 } }
  race.run { title = "Swapping each agent's variant", unit = "swap", seconds = 0.5, few, many }

  local brains = {}
  for i = 1, count do
    brains[i] = brain
  end
  local same = ticks.contender("one brain", new_world(workload.agents, brains), workload)
  local varied = ticks.contender("a variant each", varied_world, workload)
  varied.versus = { { same } }
  race.run { title = "A tick", unit = "agent", count = count, seconds = 0.5, same, varied }
end

return { run = run }
