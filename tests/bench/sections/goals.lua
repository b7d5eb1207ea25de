-- 1,000 agents with 8 goals among 500 advertising objects, with durations, rates and travel time.
local baseline = require "bench.baselines.goals"
local race = require "bench.race"
local u = require "utility"
local workloads = require "bench.workloads"

local function build_world(workload)
  local world, goals, offers = u.world(), {}, {}
  for i, goal in ipairs(workload.goals) do
    goals[i] = u.goal(goal.name, { rate = goal.rate })
  end
  for _, action in ipairs(workload.actions) do
    offers[action] = u.action(action.name, { effects = action.effects, duration = action.duration })
  end
  for _, object in ipairs(workload.objects) do
    world:advertise(object, offers[object.action])
  end
  local brain = u.brain { goals = goals, adverts = true, speed = workload.speed }
  for _, agent in ipairs(workload.agents) do
    world:add(agent, brain)
  end
  return world
end

-- Floats and doubles may settle a near tie differently.
local function check_choices(workload, world)
  world:tick(0)
  for i, agent in ipairs(workload.agents) do
    local _, lowest = baseline.decide(workload, agent)
    local _, object = world:current(agent)
    local reached = object and baseline.discontentment(workload, agent, object) or math.huge
    assert(reached <= lowest * (1 + 1e-4) + 1e-3, "agent " .. i .. " chose a worse object")
  end
end

local function compare(actions)
  local workload = workloads.town { actions = actions }
  local world = build_world(workload)
  check_choices(workload, world)
  local idiomatic = {
    name = "idiomatic " .. (jit and "LuaJIT" or "Lua"),
    run = function()
      for _, agent in ipairs(workload.agents) do
        agent.object = baseline.decide(workload, agent)
      end
    end,
  }
  race.run {
    title = ("Goals, with %d different actions on offer"):format(actions),
    unit = "agent and object",
    count = #workload.agents * #workload.objects,
    seconds = 1.5,
    idiomatic,
    {
      name = "world:tick",
      versus = { { idiomatic, jit and 1 or 50 } },
      run = function()
        world:tick(0)
      end,
    },
  }
end

return {
  luajit = true,
  run = function()
    compare(20)
    compare(500)
  end,
}
