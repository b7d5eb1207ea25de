-- Seeded regions of a brain's situations, and brains of the size that the prover is meant for.
local new_random = require "support.random"
local ranges = require "utility.tune.model.ranges"
local scene_scores = require "utility.tune.model.scene_scores"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local text = require "utility.text"
local tune = require "utility.tune"
local u = require "utility"

local regions = {}

-- The ends of `random_brain`'s ranges must not meet.
local FIELD_ENDS = { reach = { 50, 100 }, floor = { -10, 10 } }

local function draw_range(random, model, variable, size)
  if variable.kind == "gate" then
    return random:pick { true, true, false, { false, true } }
  elseif variable.kind == "fact" then
    return random:pick { true, false, { false, true } }
  end
  local lo, hi = ranges.whole(model, variable, { reach = 80, floor = 0 })
  local ends = FIELD_ENDS[variable.name] or { lo, hi }
  local width = (ends[2] - ends[1]) * size * random:unit()
  lo = random:chance(0.15) and ends[1] or random:between(ends[1], ends[2] - width)
  return { lo, lo + width }
end

-- A scenario's `given`, in which each range covers up to `size` of its input's.
function regions.draw(random, model, size)
  local given = { targets = {} }
  for _, variable in ipairs(model.list) do
    given[variable.name] = draw_range(random, model, variable, size)
  end
  for _, action in ipairs(model.plan.actions) do
    local list = action.list and random:chance(0.5) and {} or nil
    for place = 1, list and random:integer(0, 4) or 0 do
      list[place] = {}
      for _, variable in ipairs(model.list) do
        if variable.per_target and random:chance(0.6) then
          list[place][variable.name] = draw_range(random, model, variable, size)
        end
      end
    end
    given.targets[action.name] = list
  end
  -- Only something that is current has a running time.
  given.current = random:maybe(given.running and 1 or 0.5, random:pick(model.plan.actions).name)
  if model.plan.groups and random:chance(0.15) then
    given.current = random:pick(model.plan.groups).name
  end
  return given
end

-- One situation of a region: at a corner, on a face, or inside.
function regions.sample(random, model, given)
  local function pick_values(spans)
    local values = {}
    for _, variable in ipairs(model.list) do
      local range = spans[variable.name]
      if type(range) == "table" and (type(range[1]) ~= "number" or random:chance(0.4)) then
        range = random:pick(range)
      elseif type(range) == "table" then
        range = math.min(random:between(range[1], range[2]), range[2])
      end
      values[variable.name] = range
    end
    return values
  end
  local values = pick_values(given)
  values.current, values.targets = given.current, {}
  for _, action in ipairs(model.plan.actions) do
    local list = given.targets and given.targets[action.name]
    values.targets[action.name] = list and {}
    for place, target in ipairs(list or {}) do
      values.targets[action.name][place] = pick_values(target)
    end
  end
  return values
end

local function draw_conditions(random, count, truth)
  local conditions = {}
  for _ = 1, count do
    conditions["f" .. random:integer(1, 5)] = random:chance(truth)
  end
  return conditions
end

-- Two purposes and up to ten steps over five facts, which use up and undo what others give. Some
-- costs are the fields "c1" to "c3".
function regions.tangle(random)
  local effort = u.consider(u.plan_cost("effort", { range = { random:pick { 6.5, 20 }, 0 } }))
  local definition = { u.action("idle", { fallback = true }), momentum = random:maybe(0.5, 0.3) }
  for i = 1, 2 do
    local purpose = { needs = draw_conditions(random, 3, 0.9), random:maybe(0.7, effort) }
    table.insert(definition, u.action("p" .. i, purpose))
  end
  for i = 1, random:integer(5, 10) do
    local step = { means = true, needs = draw_conditions(random, random:integer(0, 2), 0.9) }
    step.gives = draw_conditions(random, random:integer(1, 2), 0.9)
    for _, fact in ipairs(text.sorted_keys(step.needs)) do
      step.gives[fact] = not step.needs[fact] or random:chance(0.4)
    end
    step.cost = random:pick { 0, 1, 2, 3, "c1", "c2", "c3" }
    step.when = random:maybe(0.15, u.input("ready"))
    table.insert(definition, u.action("s" .. i, step))
  end
  return u.brain(definition)
end

-- A `given` for such a brain, and every scene of whole numbers within it.
function regions.lattice(random, model)
  local given = { current = random:maybe(0.4, random:pick(model.plan.actions).name) }
  local all = { {} }
  for _, variable in ipairs(model.list) do
    local lo = random:integer(0, variable.roles.cost and 2 or 1)
    local hi = variable.roles.cost and lo + random:integer(0, 3) or random:integer(lo, 1)
    given[variable.name] = variable.roles.cost and { lo, hi } or { lo == 1, hi == 1 }
    local more = {}
    for _, values in ipairs(all) do
      for raw = lo, hi do
        more[#more + 1] = tables.merged(values, { [variable.name] = raw })
      end
    end
    all = more
  end
  for i, values in ipairs(all) do
    all[i] = { values = values, current = given.current }
  end
  return given, all
end

local function draw_curve(random)
  local kind, sign = random:unit(), random:pick { 1, -1 }
  local function between(lo, hi)
    return math.floor(random:between(lo, hi) * 100) / 100
  end
  if kind < 0.55 then
    local shape = kind < 0.3 and u.linear or u.quadratic
    return shape { m = sign * between(0.5, 0.9), b = sign > 0 and between(0, 0.1) or 1 }
  elseif kind < 0.85 then
    return u.logistic { m = sign * between(4, 12), c = between(0.3, 0.7) }
  elseif kind < 0.95 then
    return u.gaussian { m = between(0.2, 0.4), c = between(0.2, 0.8) }
  end
  return u.step { c = between(0.1, 0.5) }
end

-- 16 actions "a1" and so on over 8 inputs "x1" and so on, of 0..100. Options: `terms` (default 4),
-- `actions` and `aggregate`, which may be a list to draw from.
function regions.brain(seed, options)
  local random, inputs, definition = new_random(seed), {}, {}
  options = options or {}
  for i = 1, 8 do
    inputs[i] = u.input("x" .. i, { range = { 0, 100 } })
  end
  for a = 1, options.actions or 16 do
    local action = { weight = random:pick { 1, 1.5, 2, 3 } }
    local aggregate = options.aggregate
    action.aggregate = type(aggregate) == "table" and random:pick(aggregate) or aggregate
    for t = 1, options.terms or 4 do
      local other = random:integer(t, 8)
      inputs[t], inputs[other] = inputs[other], inputs[t]
      action[t] = u.consider(inputs[t], draw_curve(random))
    end
    definition[a] = u.action("a" .. a, action)
  end
  return u.brain(definition)
end

-- Scenarios about a brain from `regions.brain`: around a random situation, the same choice is
-- expected over a box of that half-width. They may or may not hold.
function regions.around(random, brain, reach)
  local model, centre, given = situation.model(brain), {}, {}
  for _, variable in ipairs(model.list) do
    local raw = random:integer(0, 100)
    centre[variable.name] = raw
    given[variable.name] = { math.max(raw - reach, 0), math.min(raw + reach, 100) }
  end
  local chosen = scene_scores.decide_all(model, { situation.check(model, centre) }).action[1]
  return { given = given, expect = chosen or "a1" }
end

-- So many scenarios that hold, each over nearly as large a box as it can.
function regions.holding(random, brain, count)
  local scenarios = {}
  while #scenarios < count do
    local state = random.state
    for _, reach in ipairs { 30, 20, 14, 10, 7, 5 } do
      random.state = state
      local scenario = regions.around(random, brain, reach)
      if tune.test(brain, { scenario }, { budget = 1e6 }).passed then
        scenarios[#scenarios + 1] = scenario
        break
      end
    end
  end
  return scenarios
end

-- Changes so many weights, slopes and centres, each of which breaks a scenario by itself.
function regions.spoil(random, brain, scenarios, count)
  local params, changes = brain:params(), {}
  local paths = text.sorted_keys(params)
  while count > 0 do
    local path = random:pick(paths)
    local number = path:find("%.c$") and params[path] + random:pick { -0.3, 0.3 }
      or path:find("%.[mw][a-z]*$") and params[path] * random:pick { 0.4, 2.5 }
    if
      number
      and not changes[path]
      and not tune.test(brain:with { [path] = number }, scenarios).passed
    then
      changes[path], count = number, count - 1
    end
  end
  return brain:with(changes), changes
end

return regions
