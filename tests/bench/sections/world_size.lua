-- A world's time and memory from 1,000 to 1,000,000 agents, and its memory while they come and go.
local heap = require "bench.heap"
local settings = require "bench.settings"
local ticks = require "bench.ticks"
local u = require "utility"
local workloads = require "bench.workloads"

local kept_by, measure = heap.kept_by, heap.measure

local function grow(model, size)
  local workload, contender = workloads.resized(model, size), nil
  local count = #workload.agents
  local core, lua = kept_by(function()
    contender = ticks.contender("", ticks.world(workload), workload, count / 50)
    contender.run()
    contender.run()
  end)
  measure(contender.run) -- Lua regrows its stack after a collection.
  local _, requests = measure(contender.run)
  local median, worst = ticks.spread(contender, math.max(5, math.floor(settings.size(1e6) / count)))
  local verdict = core / count < 256 and "met" or count < 10000 and "" or "MISSED"
  local format = "  %9d %10.0f %10.0f %11.0f %10.0f %13d  %s"
  print(
    format:format(
      count,
      median * 1e9 / count,
      worst * 1e9 / count,
      core / count,
      lua / count,
      requests,
      verdict
    )
  )
end

local function churn()
  local loot, agents, world = {}, {}, nil
  local function fail()
    return false
  end
  local brain = u.brain {
    adverts = true,
    u.action("take", { targets = loot, claim = "loot", retry_after = 3, update = fail }),
  }
  local trade = u.action("trade", { duration = 2, cooldown = 1, weight = 0.5 })
  local function run(count)
    world = world or u.world()
    for tick = 0, count - 1 do
      local place = tick % 8 + 1
      loot[place] = {} -- The world is never told of the old one.
      if agents[place] then
        world:remove(agents[place])
      end
      agents[place] = {}
      world:add(agents[place], brain)
      world:advertise(agents[place], trade)
      world:tick(1)
    end
  end
  print("\nKilobytes kept while an agent, a target and an advert come and go in every tick")
  local core, lua, done = 0, 0, 0
  for _, total in ipairs { 1e4, 1e5, 1e6 } do
    total = settings.size(math.ceil(total * math.min(1, settings.effort)))
    local more_core, more_lua = kept_by(function()
      run(total - done)
    end)
    core, lua, done = core + more_core, lua + more_lua, total
    print(
      ("  after %7d ticks: %.0f in the core, %.0f in Lua"):format(done, core / 1024, lua / 1024)
    )
  end
end

local function run()
  if settings.only then
    return
  end
  local model = workloads.skirmish {}
  print(
    "\nSkirmish ticks in which 2% get new inputs, per agent (the core must keep under 256 bytes)"
  )
  print("     agents  median ns   worst ns  core bytes  Lua bytes  allocs/tick")
  for _, size in ipairs(settings.check and { 300 } or { 1000, 10000, 100000, 1000000 }) do
    grow(model, size)
  end
  churn()
end

return { run = run }
