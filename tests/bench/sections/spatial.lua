-- 1,000 agents that each consider about 30 targets `within` reach, as the field of evenly spread
-- targets grows. With an index, the time follows the number of targets, not of pairs.
local contenders = require "bench.contenders"
local new_random = require "support.random"
local race = require "bench.race"
local settings = require "bench.settings"
local u = require "utility"
local workloads = require "bench.workloads"

-- One agent pays for reading the list. A scan for each would take hundreds of times that, so a
-- batch must be at least this much cheaper for each of its agents.
local function race_batch_against_one(name, query)
  local targets, agents, random = {}, {}, new_random(5)
  for i = 1, settings.size(100000) do
    targets[i] = { x = random:between(-50, 50), y = random:between(-50, 50) }
    agents[i] = i <= 4000 and targets[i] or nil
  end
  query.targets = targets
  local brain = u.brain { u.action("go", query) }
  local function deciding(batch)
    local function run()
      brain:decide_all(batch)
    end
    return { name = ("a batch of %d"):format(#batch), count = #batch, run = run }
  end
  local one, all = deciding { agents[1] }, deciding(agents)
  all.versus = { { one, 270 } }
  race.run { title = name .. ", among 100000 targets", unit = "agent", seconds = 0.8, one, all }
end

local function run()
  race_batch_against_one("within", { within = 0.5 })
  race_batch_against_one("nearest", { nearest = 5 })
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
