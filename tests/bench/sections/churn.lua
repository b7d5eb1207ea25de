-- What a long list costs a world while its targets come and go, and while nobody is due.
local new_random = require "support.random"
local race = require "bench.race"
local settings = require "bench.settings"
local u = require "utility"

local nearness = u.distance("nearness", { range = { 1500, 0 } })

local function new_world(count, select, options)
  local random, targets = new_random(3), {}
  local function new_object()
    return { x = random:between(0, 1000), y = random:between(0, 1000) }
  end
  for i = 1, settings.size(count) do
    targets[i] = new_object()
  end
  local go = u.action("go", { targets = targets, nearest = 4, u.consider(nearness) })
  local world, brain = u.world(), u.brain { select = select, go }
  for _ = 1, settings.size(1000) do
    world:add(new_object(), brain, options)
  end
  world:tick(0)
  return world, targets, new_object
end

-- The same ticks are run several times, and each is judged by its best, which takes out the noise.
local function print_spread(name, select)
  local count, best = settings.check and 10 or 600, {}
  for _ = 1, settings.check and 1 or 3 do
    collectgarbage()
    local world, targets, new_object = new_world(10000, select)
    local at = 0
    for tick = 1, count do
      for _ = 1, #targets / 100 do
        at = at % #targets + 1
        targets[at] = new_object()
      end
      best[tick] = math.min(best[tick] or math.huge, (race.once(world.tick, world, 1)))
    end
  end
  table.sort(best)
  local median, worst = best[count / 2], best[count]
  local format = "  %-34s median %.2f ms, worst %.2f ms: %.2fx      2x %s"
  local verdict = worst <= 2 * median and "met" or "MISSED"
  print(format:format(name, median * 1e3, worst * 1e3, worst / median, verdict))
end

local function idle(name, select)
  local world = new_world(100000, select, { interval = 1e6 })
  local function run()
    world:tick(0)
  end
  return { name = name, run = run }
end

local function run()
  if not settings.only then
    print("\nTicks of 1000 agents, with 1% of 10000 targets replaced before each")
    print_spread("best")
    print_spread("weighted", u.weighted())
  end
  local best, random = idle "best", idle("weighted", u.weighted())
  random.versus = { { best } }
  local title = "A tick in which none of 1000 agents is due, among 100000 targets"
  race.run { title = title, unit = "tick", count = 1, seconds = 0.5, best, random }
end

return { luajit = true, run = run }
