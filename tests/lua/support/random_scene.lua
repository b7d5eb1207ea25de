-- Draws a scene: a brain as plain data, with targets and a context for it. It knows nothing of the
-- library, so `support.reference` can score what `support.random_brain` builds from it.
local exempt = require "support.exempt"
local new_random = require "support.random"
local random_groups = require "support.random_groups"
local random_planning = require "support.random_planning"
local random_space = require "support.random_space"

local random_scene = {}

local AGGREGATORS = { "geomean", "product", "compensated", "min", "max", "mean", "sum", "rms" }
local WEIGHS = { mean = true, sum = true, rms = true }
local RANGES = { { 0, 1 }, { 0, 100 }, { 100, 0 }, { -5, 5 }, { 0, "reach" }, { "reach", "floor" } }
local FLAVOURS = { "toast", "slop", "tea", "gravel" }
local MAP_SIZE = 50

-- The interval of each parameter. A `flip` also turns the slope round, half of the time.
local FORMULAS = {
  { kind = "linear", m = { -1, 1.5 }, c = { 0, 0.3 }, b = { 0.1, 0.7 } },
  { kind = "linear" },
  { kind = "quadratic", m = { 0.5, 3 }, k = { 0.5, 3 }, c = { 0, 0.3 }, b = { 0, 0.1 } },
  { kind = "quadratic", m = { -2, 2 }, k = { 1, 4, whole = true }, c = { 0, 1 }, b = { 0.3, 0.7 } },
  { kind = "logistic", m = { 2, 14, flip = true }, k = { 0.7, 1.1 }, c = { 0.3, 0.7 } },
  { kind = "logit", m = { 5, 14, flip = true }, c = { -0.1, 0.1 }, b = { 0.4, 0.6 } },
  { kind = "gaussian", m = { 0.15, 0.5 }, k = { 0.7, 1.1 }, c = { 0.2, 0.8 } },
  { kind = "exponential", m = { -6, 2 }, k = { 0.3, 1 }, c = { 0, 0.5 } },
  { kind = "reciprocal", m = { 0.05, 0.3 }, c = { -0.2, 0.3 }, b = { -0.1, 0.1 } },
  { kind = "sine", m = { 0.3, 2 }, k = { 0.2, 0.6 }, c = { 0, 1 } },
  { kind = "smoothstep", m = { 0.4, 1.2, flip = true }, c = { 0.3, 0.7 }, k = { 0.7, 1 } },
  { kind = "step", k = { 0.5, 1 }, c = { 0.1, 0.6 } },
  { kind = "constant", b = { 0.1, 1 } },
  { kind = "points" },
}

local function draw_points(random)
  local points, x = {}, random:between(-0.1, 0.2)
  for i = 1, random:integer(2, 6) do
    points[i] = { x, random:between(-0.1, 1.1) }
    x = x + random:between(0.1, 0.4)
  end
  return points
end

local function draw_curve(random)
  local formula = random:pick(FORMULAS)
  local curve = { kind = formula.kind, invert = random:maybe(0.15, true) }
  for _, key in ipairs { "m", "k", "c", "b" } do
    local span = formula[key]
    if span then
      local draw = span.whole and random.integer or random.between
      curve[key] = draw(random, span[1], span[2]) * (span.flip and random:pick { 1, -1 } or 1)
    end
  end
  curve.points = curve.kind == "points" and draw_points(random) or nil
  return curve
end

local function draw_input(random, name, of)
  local input = { name = name, of = of, cost = random:integer(0, 3) }
  input.callback = of == "pair" or random:chance(0.3)
  input.type = of == "pair" and "number"
    or random:pick { "number", "number", "number", "number", "number", "boolean", "word" }
  if input.type == "number" then
    input.range = random:pick(RANGES)
    input.default = of ~= "pair" and random:maybe(0.15, 0.75) or nil
  elseif input.type == "word" then
    input.values, input.default = { toast = 1, slop = 0.1, tea = 0.6 }, 0
  end
  return input
end

local function draw_inputs(random, scene, options)
  local inputs, own = {}, {}
  local domains = { { "agent", 6 }, { "context", 1 } }
  if options.targets ~= false then
    domains[3], domains[4] = { "target", 3 }, { "pair", 2 }
    inputs[1] = { name = "distance", of = "pair", type = "distance", range = { 0, MAP_SIZE } }
  end
  for i, domain in ipairs(domains) do
    for n = 1, domain[2] do
      inputs[#inputs + 1] = draw_input(random, domain[1] .. n, domain[1])
      own[#own + 1] = i <= 2 and inputs[#inputs] or nil
    end
  end
  scene.inputs = inputs
  return own
end

local function draw_terms(random, inputs, aggregator, depth)
  local terms = {}
  for i = 1, aggregator and random:integer(1, depth == 0 and 5 or 3) or 1 do
    local term =
      { weight = WEIGHS[aggregator] and random:maybe(0.6, random:between(0.1, 2)) or nil }
    if depth >= 3 or random:chance(0.8) then
      term.input, term.curve = random:pick(inputs), draw_curve(random)
      term.range = term.input.type == "number" and random:maybe(0.1, random:pick(RANGES)) or nil
    else
      term.aggregator = random:maybe(0.7, random:pick(AGGREGATORS))
      term.curve = not term.aggregator and draw_curve(random) or nil
      term.terms = draw_terms(random, inputs, term.aggregator, depth + 1)
    end
    terms[i] = term
  end
  return terms
end

-- A gate is an input, or a function that passes when `salt` puts its arguments above `fails`.
local function draw_gates(random, inputs, probability)
  local gates = {}
  while random:chance(probability) do
    gates[#gates + 1] = random:chance(0.5) and { input = random:pick(inputs) }
      or { salt = random:integer(1, 99), fails = random:between(0.1, 0.5) }
  end
  return gates
end

local function draw_targeting(random, scene, action)
  action.list = random:integer(1, 2)
  action.listed_by = random:pick { "table", "table", "context", "function" }
  action.filter = draw_gates(random, scene.inputs, 0.3)
  action.include_self = random:maybe(0.2, true)
  action.within = random:maybe(0.3, random:between(10, 40))
  action.nearest = random:maybe(0.3, random:integer(1, 4))
end

-- An amount is a number, or a function that scales `amount` by what `salt` makes of its arguments.
local function draw_amount(random, lo, hi)
  local amount = random:between(lo, hi)
  return random:chance(0.2) and { amount = amount, salt = random:integer(1, 99) } or amount
end

local function draw_effects(random, scene, action)
  action.effects = random:maybe(0.8, {})
  for _ = 1, action.effects and random:integer(1, 3) or 0 do
    action.effects[random:pick(scene.goals).name] = draw_amount(random, -5, 1.5)
  end
  action.duration = random:maybe(0.6, draw_amount(random, 0, 2))
end

local function draw_action(random, scene, name, own_inputs, options)
  local action = { name = name, aggregate = random:maybe(0.4, random:pick(AGGREGATORS)) }
  if options.targeted or (options.targets ~= false and random:chance(0.45)) then
    draw_targeting(random, scene, action)
  end
  local inputs, aggregate = action.list and scene.inputs or own_inputs, action.aggregate
  action.terms = random:chance(scene.goals and 0.4 or 0.04) and {}
    or draw_terms(random, inputs, aggregate or scene.aggregate or "geomean", 0)
  action.weight = random:maybe(0.7, random:pick { 1, 2, 3, 5, 0.5, "zeal" })
  action.rank = random:maybe(0.12, random:pick { -1, 1, 2.5 })
  action.cutoff = random:maybe(0.15, random:between(0, 0.5))
  action.momentum = random:maybe(0.15, random:between(0, 1))
  action.when = draw_gates(random, own_inputs, action.rank and 0.6 or 0.2)
  if scene.goals then
    draw_effects(random, scene, action)
  end
  return action
end

local function draw_goals(random, scene)
  scene.goals, scene.strategy = {}, random:pick { "overall", "urgent" }
  for i = 1, random:integer(1, 5) do
    local goal = { name = "need" .. i, callback = random:chance(0.2) }
    goal.rate = random:maybe(0.7, random:pick { 0.5, 2, -0.25, "zeal" })
    goal.weight = random:maybe(0.4, random:between(0.2, 3))
    goal.custom = random:maybe(0.15, true)
    goal.power = not goal.custom and random:maybe(0.4, random:pick { 1, 1.5, 3 }) or nil
    scene.goals[i] = goal
  end
  scene.speed = random:maybe(0.5, random:pick { 20, "reach" })
  scene.travel = not scene.speed and random:maybe(0.4, draw_amount(random, 0, 2)) or nil
end

-- Raw values cover the range, its exact ends, and a little beyond.
local function draw_raw(random, input, entity)
  if input.type == "boolean" then
    return random:chance(input.truth or 0.8)
  elseif input.type == "word" then
    return random:pick(FLAVOURS)
  elseif input.default and random:chance(0.2) then
    return nil
  end
  local lo, hi = input.range[1], input.range[2]
  lo, hi = entity[lo] or lo, entity[hi] or hi
  return random:chance(0.06) and random:pick { lo, hi }
    or random:between(-0.05, 1.05) * (hi - lo) + lo
end

-- Any entity can be an agent, a target or the context.
local function draw_entity(random, scene, id)
  local entity = { id = id, salt = random:unit(), side = random:integer(1, 2) }
  for _, axis in ipairs { "x", "y", "z" } do
    entity[axis] = random:between(0, MAP_SIZE)
  end
  entity.floor, entity.reach = random:between(-10, 0), random:between(5, 50)
  entity.zeal = random:chance(0.1) and 0 or random:between(0, 4)
  for _, input in ipairs(scene.inputs) do
    if input.of ~= "pair" and input.type ~= "spatial" then
      entity[input.name] = draw_raw(random, input, entity)
    end
  end
  for _, goal in ipairs(scene.goals or {}) do
    entity[goal.name] = random:between(-1, 8)
  end
  entity.seats = math.floor(entity.salt * 1000) % 4
  entity.temper, entity.weather = entity.salt * 7 % 1 * 0.6, entity.salt * 11 % 1
  entity.grade, entity.bulk = math.floor(entity.salt * 100) % 3 - 1, 5 + entity.salt * 13 % 1 * 45
  entity.own_list = scene.for_world and scene.lists[entity.side] or nil
  if scene.space then
    random_space.equip(scene, entity)
  end
  return entity
end

random_scene.entity = draw_entity

-- Sums of the ticks of `support.random_game` land on these, or within a rounding error of them.
local SPANS = { 0.3, 0.5, 1, 2.5 }

local function draw_timers(random, action)
  action.cooldown = random:maybe(0.35, random:pick(SPANS))
  action.retry_after = random:maybe(0.5, random:pick(SPANS))
end

local function draw_claim(random, action)
  action.claim = random:maybe(0.7, random:pick { "bed", "chair" })
  action.capacity = random:maybe(0.6, random:pick { 1, 2, 5, "seats", "seats" })
end

-- `scene.clocks` are the inputs that `u.since` and `u.running` make.
local function draw_clocks(random, scene)
  local other = random:pick(scene.actions).name
  scene.clocks = {
    { name = "since", type = "since", range = { -0.31, 2.93 } },
    { name = "since_other", type = "since", range = { -0.31, 2.93 }, action = other },
    { name = "running", type = "running", range = random:pick { { 1.87, 0 }, { -1.13, 1.87 } } },
    rested = { name = "rested", type = "since", range = { 0.43, 1 } },
  }
end

local function draw_clock_uses(random, scene, action)
  if action.terms and random:chance(0.5) then
    table.insert(action.terms, { input = random:pick(scene.clocks), curve = { kind = "linear" } })
  end
  if random:chance(0.1) then
    table.insert(action.when, { input = scene.clocks.rested })
  end
end

local function draw_adverts(random, scene, own_inputs)
  for i = 1, random:integer(1, 3) do
    local advert = draw_action(random, scene, "offer" .. i, own_inputs, { targeted = true })
    advert.list, advert.listed_by, advert.advertised = nil, nil, true
    advert.aggregate = advert.aggregate or (WEIGHS[scene.aggregate] and scene.aggregate)
    advert.momentum = random:maybe(0.5, random:between(0.5, 3))
    scene.offers[i] = advert
  end
end

-- In C a duration ends any action, and does so before the game can ask `valid`. The tick that starts
-- an action counts there before the game can extend it, so an approach needs a longer one.
local function draw_ending_for_c(random, action)
  action.approaches = random:maybe(0.4, true)
  if action.duration then
    action.ends = "duration"
    action.duration = action.approaches and random:pick { 0.6, 1 } or action.duration
  end
end

-- Each feature is in only some scenes, since a brain's features choose the code that scores it.
-- `ends` is the hook, if any, by which `support.random_game` ends the action.
local function draw_world_features(random, scene, own_inputs, options)
  local timers, commitments, claims = random:chance(0.6), random:chance(0.6), random:chance(0.6)
  local takes_adverts = options.targets ~= false and random:chance(options.mixed and 0.75 or 0.4)
  scene.offers, scene.adverts = {}, takes_adverts or nil
  if scene.adverts then
    draw_adverts(random, scene, own_inputs)
  end
  if random:chance(0.5) then
    draw_clocks(random, scene)
  end
  for _, actions in ipairs { scene.actions, scene.offers } do
    for _, action in ipairs(actions) do
      action.ends = random:pick { "update", "update", "valid", "duration", "never" }
      action.duration = action.ends == "duration" and random:pick(SPANS) or action.duration
      action.commit = commitments and random:maybe(0.4, random:pick { true, 0.3, 1 }) or nil
      action.listed_by = action.list and random:maybe(0.25, "field") or action.listed_by
      if options.mixed then
        draw_ending_for_c(random, action)
      end
      if timers then
        draw_timers(random, action)
      end
      if claims and (action.list or action.advertised) then
        draw_claim(random, action)
      end
      if scene.clocks then
        draw_clock_uses(random, scene, action)
      end
    end
  end
end

-- A number in 0..1 that depends on all three arguments; `target` may be nil.
function random_scene.mix(salt, agent, target)
  return (salt * (agent.salt + 0.37 * (target and target.salt or 0)) + 0.1) % 1
end

-- What the scene's callbacks return.

function random_scene.pair_value(input, agent, target)
  local lo, hi = agent[input.range[1]] or input.range[1], agent[input.range[2]] or input.range[2]
  return lo + (hi - lo) * (1.1 * random_scene.mix(input.name:byte(-1), agent, target) - 0.05)
end

function random_scene.amount(amount, agent, target)
  if type(amount) == "table" then
    return amount.amount * random_scene.mix(amount.salt, agent, target)
  end
  return amount
end

function random_scene.discontent(prediction)
  return prediction * (prediction + 3)
end

-- The same agents for the same scene and count. Every tenth is one of the targets, while they last.
function random_scene.agents(scene, count)
  local random, agents = new_random(scene.seed + 1000003), {}
  for i = 1, count do
    agents[i] = i % 10 == 2 and scene.lists[1][(i + 8) / 10] or draw_entity(random, scene, i)
  end
  return agents
end

function random_scene.new(seed, options)
  local random, scene = new_random(seed), { seed = seed, actions = {}, lists = { {}, {} } }
  local own_inputs = draw_inputs(random, scene, options)
  if options.planning then
    random_planning.draw_facts(random, scene, own_inputs, options.mixed)
  end
  if options.space then
    random_space.draw_inputs(random, scene, own_inputs)
  end
  scene.for_world = options.world
  scene.aggregate = random:maybe(0.3, random:pick(AGGREGATORS))
  scene.cutoff = random:maybe(0.3, random:between(0, 0.2))
  scene.momentum = random:maybe(0.6, random:between(0, 0.5))
  scene.position = random:chance(0.3) and { "x", "y", "z" } or { "x", "y" }
  if options.goals or (options.goals == nil and random:chance(0.3)) then
    draw_goals(random, scene)
  end
  for i = 1, options.actions or random:integer(1, 9) + (options.planning and 4 or 0) do
    scene.actions[i] = random:chance(0.1)
        and { name = "rest" .. i, fallback = true, when = draw_gates(random, own_inputs, 0.4) }
      or draw_action(random, scene, "act" .. i, own_inputs, options)
  end
  for side, list in ipairs(scene.lists) do
    for i = 1, options.list_size or random:pick { 0, 1, 3, 5, 9, 17 } do
      list[i] = draw_entity(random, scene, ("t%d.%d"):format(side, i))
    end
  end
  scene.context = draw_entity(random, scene, "context")
  scene.context.list1, scene.context.list2 = scene.lists[1], scene.lists[2]
  if options.world then
    draw_world_features(random, scene, own_inputs, options)
  end
  if options.planning then
    random_planning.draw_actions(random, scene, draw_amount)
  end
  if options.groups then
    local draw = { targeting = draw_targeting, gates = draw_gates, terms = draw_terms }
    draw.clock_uses, draw.timers, draw.claim = draw_clock_uses, draw_timers, draw_claim
    random_groups.draw(random, scene, draw, own_inputs, options.targets ~= false)
  end
  if options.space then
    random_space.draw_points(random, scene)
  end
  scene.actions = scene.parts and random_groups.unfold(scene.parts) or scene.actions
  return scene
end

exempt(random_scene, { "new", "agents", "entity" })

return random_scene
