-- The workloads, as plain data that the library and each baseline turn into code of their own.
--
-- A workload has `inputs` ({ name, of, hi }, each ranging from 0 to hi), `actions` ({ name, weight,
-- axes }, where an axis is { input = index, curve }), `momentum`, `agents`, and perhaps `targets`
-- and `current`, each agent's running action as an index or 0. Every action is a geometric mean.
local idiomatic = require "bench.baselines.idiomatic"
local settings = require "bench.settings"

local workloads = {}

-- Park and Miller's generator, which is exact in doubles and so the same under every Lua.
local function generator(seed)
  local state = seed
  local function uniform(lo, hi)
    state = state * 48271 % 2147483647
    return lo + (hi - lo) * state / 2147483647
  end
  for _ = 1, 4 do
    uniform(0, 1)
  end
  return uniform
end

local function shuffled(uniform, list)
  for i = #list, 2, -1 do
    local j = math.floor(uniform(1, i + 1))
    list[i], list[j] = list[j], list[i]
  end
  return list
end

-- Between the points of a fine grid, so that none sits on a step, where floats and doubles part.
local function sample(x, hi)
  return (math.floor(math.min(math.max(x, 0), 0.99999) * 4096) + 0.5) / 4096 * hi
end

local function random_curve(uniform, kind)
  local function about(lo, hi)
    return math.floor(uniform(lo, hi) * 100) / 100
  end
  local sign = uniform(0, 1) < 0.5 and 1 or -1
  if kind == "linear" then
    local dead_zone = about(0, 0.15)
    return { m = sign * about(1, 1.3), c = sign > 0 and dead_zone or 1 - dead_zone, b = 0 }
  elseif kind == "quadratic" then
    return { m = sign * about(0.9, 1.2), k = 2, c = 0, b = sign > 0 and 0 or 1 }
  elseif kind == "logistic" then
    return { m = sign * about(6, 14), k = 1, c = about(0.3, 0.7), b = 0 }
  elseif kind == "gaussian" then
    return { m = about(0.12, 0.3), k = 1, c = about(0.2, 0.8), b = 0 }
  elseif kind == "logit" then
    return { m = sign * about(8, 12), k = 1, c = 0, b = 0.5 }
  end
  return { k = 1, c = about(0.2, 0.6), b = 0 }
end

local curve_shares = {
  { "linear", 0.30 },
  { "quadratic", 0.25 },
  { "logistic", 0.25 },
  { "gaussian", 0.10 },
  { "logit", 0.05 },
  { "step", 0.05 },
}

-- `count` curves in the proportions above, in random order.
local function curve_deck(uniform, count)
  local deck, share = {}, 0
  for _, entry in ipairs(curve_shares) do
    share = share + entry[2]
    while #deck + 0.5 < share * count do
      deck[#deck + 1] = { kind = entry[1], options = random_curve(uniform, entry[1]) }
    end
  end
  return shuffled(uniform, deck)
end

local function indices(count)
  local list = {}
  for i = 1, count do
    list[i] = i
  end
  return list
end

local function entities(uniform, count, inputs, of, side)
  local list = {}
  for i = 1, settings.size(count) do
    local entity = side and { x = sample(uniform(0, 1), side), y = sample(uniform(0, 1), side) }
      or {}
    for _, input in ipairs(inputs) do
      if input.of == of then
        entity[input.name] = sample(uniform(0, 1), input.hi)
      end
    end
    list[i] = entity
  end
  return list
end

-- What the agents chose a moment ago, when each input was a little different.
local function earlier_choices(uniform, workload)
  local decide, current = idiomatic(workload), {}
  for i, agent in ipairs(workload.agents) do
    local earlier = {}
    for _, input in ipairs(workload.inputs) do
      earlier[input.name] = sample(agent[input.name] / input.hi + uniform(-0.1, 0.1), input.hi)
    end
    current[i] = workloads.action_index(workload, (decide(earlier)))
  end
  return current
end

function workloads.action_index(workload, name)
  for index, action in ipairs(workload.actions) do
    if action.name == name then
      return index
    end
  end
  return 0
end

-- The names of the running actions, with false for none.
function workloads.current_names(workload)
  local names = {}
  for i in ipairs(workload.agents) do
    local action = workload.current and workload.actions[workload.current[i]]
    names[i] = action and action.name or false
  end
  return names
end

-- Agents that choose among actions without targets. Each option changes one number of the shape.
function workloads.skirmish(options)
  local uniform = generator(options.seed or 1)
  local action_count, axis_count = options.actions or 16, options.axes or 4
  local weights = options.weights or { 1, 2, 3, 5 }
  local workload = { inputs = {}, actions = {}, momentum = 0.05 }
  for i = 1, options.inputs or 12 do
    workload.inputs[i] = { name = "input" .. i, of = "agent", hi = 100 }
  end
  local curves = curve_deck(uniform, action_count * axis_count)
  for i, place in ipairs(shuffled(uniform, indices(action_count))) do
    local inputs, axes = shuffled(uniform, indices(#workload.inputs)), {}
    for j = 1, axis_count do
      axes[j] = { input = inputs[j], curve = table.remove(curves) }
    end
    local weight = weights[(place - 1) % #weights + 1]
    workload.actions[i] = { name = "action" .. i, weight = weight, axes = axes }
  end
  workload.agents = entities(uniform, options.agents or 10000, workload.inputs, "agent")
  workload.current = earlier_choices(uniform, workload)
  return workload
end

-- Agents that choose an action and one of a shared list of targets, all on a square of `side`.
function workloads.melee(options)
  local uniform = generator(options.seed or 1)
  local side = options.side or 100
  local inputs = { { name = "distance", of = "pair", hi = options.within or side } }
  for i = 1, 4 do
    inputs[1 + i] = { name = "own" .. i, of = "agent", hi = 100 }
    inputs[5 + i] = { name = "their" .. i, of = "target", hi = 100 }
  end
  local workload = { inputs = inputs, actions = {}, momentum = 0, within = options.within }
  local curves = curve_deck(uniform, 16)
  for i, weight in ipairs { 3, 2, 2, 1 } do
    local axes = {}
    for j, input in ipairs { 1 + i, 5 + i, 6 + i % 4, 1 } do
      axes[j] = { input = input, curve = table.remove(curves) }
    end
    workload.actions[i] = { name = "action" .. i, weight = weight, axes = axes }
  end
  workload.agents = entities(uniform, options.agents or 1000, inputs, "agent", side)
  workload.targets = entities(uniform, options.targets or 256, inputs, "target", side)
  return workload
end

-- Agents with `goals` ({ name, rate }) among `objects`, each of which offers one of `actions`
-- ({ name, duration, effects }): it lowers one goal, and has side effects on two others.
function workloads.town(options)
  local uniform = generator(options.seed or 1)
  local workload = { goals = {}, actions = {}, speed = 50 }
  for i = 1, 8 do
    workload.goals[i] = { name = "goal" .. i, rate = uniform(0.1, 1), of = "agent", hi = 10 }
  end
  for i = 1, options.actions do
    local effects = {}
    for place, goal in ipairs(shuffled(uniform, indices(#workload.goals))) do
      local amount = place == 1 and uniform(-8, -2) or place <= 3 and uniform(-1, 1) or nil
      effects[workload.goals[goal].name] = amount
    end
    workload.actions[i] = { name = "action" .. i, duration = uniform(0.1, 1), effects = effects }
  end
  workload.agents = entities(uniform, 1000, workload.goals, "agent", 100)
  workload.objects = entities(uniform, 500, {}, "target", 100)
  for i, object in ipairs(workload.objects) do
    object.action = workload.actions[(i - 1) % options.actions + 1]
  end
  return workload
end

-- The same brain with `count` agents, each a fresh copy of one of the workload's.
function workloads.resized(workload, count)
  local agents, current = {}, {}
  for i = 1, settings.size(count) do
    local model, agent = (i - 1) % #workload.agents + 1, {}
    for _, input in ipairs(workload.inputs) do
      agent[input.name] = workload.agents[model][input.name]
    end
    agents[i], current[i] = agent, workload.current[model]
  end
  return setmetatable({ agents = agents, current = current }, { __index = workload })
end

return workloads
