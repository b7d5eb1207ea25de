-- A large brain in groups, beside the same brain with everything written out in each action.
local new_random = require "support.random"
local race = require "bench.race"
local settings = require "bench.settings"
local u = require "utility"

local FIELDS, SHARED, OWN = 12, 3, 2

local inputs = {}
for i = 1, FIELDS do
  inputs[i] = u.input("input" .. i)
end

local function add_terms(definition, random, count)
  for _ = 1, count do
    local curve = u.logistic { m = random:pick { -8, 8 }, c = random:between(0.3, 0.7) }
    table.insert(definition, u.consider(random:pick(inputs), curve))
  end
  return definition
end

-- `sizes` has the count of each group's actions. Group g is open to an agent that has "mode" .. g.
local function brains(sizes)
  local random, grouped, flat = new_random(5), {}, {}
  for g, size in ipairs(sizes) do
    local group = add_terms({ when = u.input("mode" .. g) }, random, SHARED)
    for i = 1, size do
      local name, weight = ("action%d.%d"):format(g, i), random:pick { 1, 2, 3, 5 }
      local own = add_terms({ weight = weight }, random, OWN)
      local whole = { group[1], group[2], group[3], own[1], own[2] }
      whole.weight, whole.when = weight, group.when
      table.insert(group, u.action(name, own))
      table.insert(flat, u.action(name, whole))
    end
    grouped[g] = u.group("group" .. g, group)
  end
  return u.brain(grouped), u.brain(flat)
end

local function new_agents(is_open)
  local random, agents = new_random(7), {}
  for i = 1, settings.size(1000) do
    agents[i] = {}
    for field = 1, FIELDS do
      agents[i]["input" .. field] = random:unit()
      agents[i]["mode" .. field] = is_open(random, field)
    end
  end
  return agents
end

local function singly(name, brain, agents, versus)
  local function run()
    for i = 1, #agents do
      brain:decide(agents[i])
    end
  end
  return { name = name, run = run, versus = { versus } }
end

local function together(name, brain, agents, versus)
  local options = { out = {} }
  local function run()
    brain:decide_all(agents, options)
  end
  return { name = name, run = run, versus = { versus } }
end

local function run_race(title, rows)
  rows.title, rows.unit, rows.count, rows.seconds = title, "agent", settings.size(1000), 1
  race.run(rows)
end

local function race_large_brain()
  local grouped, flat = brains { 20, 20, 20, 20, 20, 20, 20, 20, 20, 20 }
  local agents = new_agents(function(random)
    return random:chance(0.2)
  end)
  local wanted, got = flat:decide_all(agents), grouped:decide_all(agents)
  for i = 1, #agents do
    assert(wanted.action[i] == got.action[i] and wanted.score[i] == got.score[i], "they differ")
  end
  local one, all = singly("decide, flat", flat, agents), together("decide_all, flat", flat, agents)
  run_race("10 groups of 20 actions, each open to a fifth of the agents", {
    one,
    singly("decide, grouped", grouped, agents, { one }),
    all,
    together("decide_all, grouped", grouped, agents, { all }),
  })
end

local function race_closed_group()
  local agents = new_agents(function(_, group)
    return group == 1
  end)
  local small, large = brains { 2, 10 }, brains { 2, 1000 }
  local middling = brains { 2, 100 }
  local one, all = singly("decide, 10", small, agents), together("decide_all, 10", small, agents)
  run_race("2 actions, and a closed group of so many more", {
    one,
    singly("decide, 100", middling, agents, { one, 0.7 }),
    singly("decide, 1,000", large, agents, { one, 0.7 }),
    all,
    together("decide_all, 1,000", large, agents, { all, 0.7 }),
  })
end

local function run()
  race_large_brain()
  race_closed_group()
end

return { run = run }
