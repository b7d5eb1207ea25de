-- A world that runs a workload, with an update hook on every action.
local contenders = require "bench.contenders"
local race = require "bench.race"
local u = require "utility"

local ticks = {}

local DT = 1 / 60

local function update() end

-- `options` are those of world:add. It has ticked once, so every agent is doing something.
function ticks.world(workload, options)
  local world, brain = u.world(), contenders.brain(workload, "fields", update)
  for _, agent in ipairs(workload.agents) do
    world:add(agent, brain, options)
  end
  world:tick(DT)
  return world
end

-- What the world's agents are doing, as the referee wants it.
function ticks.choices(world, workload)
  local result = { action = {}, target = {} }
  for i, agent in ipairs(workload.agents) do
    result.action[i], result.target[i] = world:current(agent)
  end
  return result
end

-- A contender. With `stir`, that many agents trade their inputs before each tick, and so most of
-- them change their action; the trading is timed too.
function ticks.contender(name, world, workload, stir)
  local agents, inputs, at = workload.agents, workload.inputs, 0
  return {
    name = name,
    run = function()
      for _ = 1, (stir or 0) / 2 do
        local a, b = agents[at + 1], agents[(at + 1) % #agents + 1]
        for i = 1, #inputs do
          local key = inputs[i].name
          a[key], b[key] = b[key], a[key]
        end
        at = (at + 2) % #agents
      end
      world:tick(DT)
    end,
  }
end

-- The median and the worst of `count` runs of a contender, in seconds.
function ticks.spread(contender, count)
  local times = {}
  for i = 1, count do
    times[i] = race.once(contender.run)
  end
  table.sort(times)
  return times[math.ceil(count / 2)], times[count]
end

return ticks
