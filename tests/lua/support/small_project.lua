-- Seeded small projects that use every feature, in which many inputs and lists are one thing under
-- several names. Their callbacks only read fields, so `support.staged_world` can set all they see.
local new_random = require "support.random"
local u = require "utility"

local small_project = {}

local CAP = u.input("cap", { of = "target" })

-- Each input, with the `field` that it reads and the `span` or `keys` that the field takes.
-- stylua: ignore
small_project.INPUTS = {
  { name = "fuel", field = "fuel", span = { 0, 100 }, range = { 0, 100 } },
  { name = "empty", field = "fuel", span = { 0, 100 }, range = { 60, 0 } },
  { name = "mood", field = "mood", keys = { "glum", "calm", "odd" },
    values = { glum = 0.1, calm = 0.9 }, default = 0.4 },
  { name = "temper", field = "mood", keys = { "glum", "calm", "odd" },
    values = { glum = 1, calm = 0.2, odd = 0.6 } },
  { name = "hope", field = "luck", span = { 0, 1 }, default = 1 },
  { name = "fear", field = "luck", span = { 0, 1 }, default = 0 },
  { name = "health", field = "health", span = { 0, 100 }, range = { 0, "most" } },
  { name = "thirst", field = "thirst", span = { 0, 10 }, range = { 0, 10 } },
  { name = "light", field = "light", of = "context", span = { 0, 1 } },
  { name = "size", field = "size", of = "target", span = { 0, 4 }, range = { 0, 4 } },
  { name = "small", field = "size", of = "target", span = { 0, 4 }, range = { 4, 0 } },
  { name = "seen", field = "seen", of = "pair", span = { 0, 1 } },
  { name = "distance", field = "x", of = "pair", kind = "distance", span = { 0, 50 } },
  { name = "rested", kind = "since", span = { 0, 8 } },
  { name = "paused", kind = "since", span = { 0, 8 }, action = "a1" },
  { name = "running", kind = "running", span = { 0, 4 } },
  { name = "away", kind = "since", span = { 0, 8 }, action = "g1", chance = 0.2 },
  { name = "same", kind = "current_target", of = "pair", chance = 0.3 },
  { name = "filled", field = "size", of = "target", span = { 0, 4 }, range = { 0, CAP },
    chance = 0.3 },
  { name = "cap", field = "cap", of = "target", span = { 2, 6 }, chance = 0 },
  { name = "nerve", field = "nerve", span = { 0, 0.5 }, is_implied = true },
  { name = "standing", field = "standing", span = { -1, 1 }, is_implied = true },
  { name = "sight", field = "sight", span = { 10, 50 }, is_implied = true },
  { name = "reload", field = "reload", span = { 1, 2 }, is_implied = true },
  { name = "most", field = "most", span = { 50, 100 }, is_implied = true },
  { name = "zeal", field = "zeal", span = { 0.5, 2 }, is_implied = true },
  { name = "toil", field = "toil", span = { 0, 4 }, is_implied = true },
  { name = "key", field = "key", keys = { false, true }, is_fact = true },
  { name = "open", field = "open", keys = { false, true }, is_fact = true },
  { name = "stock", field = "stock", span = { 0, 4 }, is_fact = true },
}

local function declare(row)
  if row.kind == "current_target" then
    return u.current_target(row.name)
  elseif row.kind then
    return u[row.kind](row.name, { range = row.span, action = row.action })
  elseif row.of == "pair" then
    return u.input(row.name, {
      of = "pair",
      get = function(_, target)
        return target[row.field]
      end,
    })
  end
  local options = { field = row.field, of = row.of, range = row.range }
  options.values, options.default = row.values, row.default
  return u.input(row.name, options)
end

-- A few, so that actions often share one.
local function draw_inputs(random, has_groups)
  local own, all = {}, {}
  for _, row in ipairs(small_project.INPUTS) do
    local is_possible = not (row.is_implied or row.is_fact) and (has_groups or row.action ~= "g1")
    if is_possible and (row.name == "fuel" or random:chance(row.chance or 0.45)) then
      all[#all + 1] = declare(row)
      own[#own + 1] = row.of ~= "target" and row.of ~= "pair" and all[#all] or nil
    end
  end
  return own, all
end

local CURVES = {
  u.linear {},
  u.linear { m = -1, b = 1 },
  u.linear { m = 0.5, b = 0.5 },
  u.linear { m = -0.5, b = 1 },
  u.logistic { m = -8 },
  u.gaussian { m = 0.3 },
  u.points { { 0, 0.2 }, { 0.5, 0.4 }, { 0.5, 1 }, { 1, 0.7 } },
}

-- An option that is mostly left out, and now and then a field.
local function draw_option(random, probability, number, field)
  return random:maybe(probability, random:chance(0.3) and field or number)
end

-- The gate `when` lets a stage start one action, for one purpose, while it holds back the others.
local function draw_action(random, name, inputs, is_targeted, has_goals)
  local action = { weight = random:pick { 1, 1, 0.9, 0.6, 2, "zeal" }, update = function() end }
  for i = 1, random:integer(0, 2) do
    action[i] = u.consider(random:pick(inputs), random:pick(CURVES))
  end
  function action.when(agent)
    return agent.only == nil or agent.only == name or agent.aim == name
  end
  action.aggregate = random:maybe(0.2, random:pick { "product", "min", "mean" })
  action.rank = draw_option(random, 0.1, 1, "standing")
  action.cutoff = draw_option(random, 0.1, 0.3, "nerve")
  action.momentum = draw_option(random, 0.25, 0.25, "nerve")
  action.fade = action.momentum and random:maybe(0.5, 5)
  action.commit, action.cooldown = random:maybe(0.1, 1), draw_option(random, 0.15, 2, "reload")
  action.effects = random:maybe(has_goals and 0.7 or 0, { thirst = -random:integer(1, 4) })
  action.duration = random:maybe(0.3, 1)
  if is_targeted then
    action.within = draw_option(random, 0.15, 30, "sight")
    action.nearest = random:maybe(0.3, random:integer(1, 2))
    action.retry_after, action.claim = random:maybe(0.1, 3), random:maybe(0.1, "seat")
    action.filter = random:maybe(0.15, u.input("size", { of = "target", range = { 0, 4 } }))
  end
  return action
end

local EFFORT = u.plan_cost("effort", { range = { 9, 0 } })
local FACTS = { stocked = u.input("stock", { range = { 2, 3 } }) }

local function draw_conditions(random)
  local conditions = {}
  for _ = 1, random:integer(1, 2) do
    conditions[random:pick { "key", "key", "open", "stocked" }] = random:chance(0.85)
  end
  return conditions
end

local function draw_planning(random, action)
  action.gives = random:maybe(0.7, draw_conditions(random))
  action.means = action.gives and not action.fallback and random:maybe(0.6, true) or nil
  action.cost = action.gives and random:maybe(0.6, random:pick { 0, 1, 3, "toil" })
  action.needs = random:maybe(action.means and 0.3 or 0.8, draw_conditions(random))
  action[#action + 1] = action.needs
      and not action.fallback
      and random:maybe(0.5, u.consider(EFFORT))
    or nil
end

local function draw_selector(random)
  return random:maybe(
    0.2,
    random:pick {
      u.weighted { top = 2 },
      u.weighted { top = 2, per_action = true },
      u.weighted { min_ratio = 0.8 },
      u.softmax {},
    }
  )
end

local function draw_group(random, game, name, entries, inputs)
  local options = { weight = random:pick { 1, 1, 2, 0.6, "zeal" } }
  options[1] = random:maybe(0.6, u.consider(random:pick(inputs), random:pick(CURVES)))
  options.momentum = draw_option(random, 0.6, 0.25, "nerve")
  options.rank, options.cooldown =
    random:maybe(0.15, "standing"), draw_option(random, 0.15, 2, "reload")
  local group = { name = name, options = options }
  for _, entry in ipairs(entries) do
    options[#options + 1] = entry
  end
  table.insert(game.groups, 1, group)
  return u.group(name, options), group
end

-- The first action is in "g1". The second may be in it too, or in "g2" within it.
local function draw_groups(random, game, brain, inputs)
  local members, entries = { game.actions[1] }, { table.remove(brain, 1) }
  if not game.actions[2].options.fallback and random:chance(0.7) then
    members[2], entries[2] = game.actions[2], table.remove(brain, 1)
    if random:chance(0.3) then
      entries[2], members[2].groups[1] = draw_group(random, game, "g2", { entries[2] }, inputs)
    end
  end
  local outer, group = draw_group(random, game, "g1", entries, inputs)
  table.insert(brain, 1, outer)
  for _, action in ipairs(members) do
    table.insert(action.groups, 1, group)
  end
end

-- The game has `project`, with the brain "mind"; `groups`, each { name =, options = }; `actions`, each
-- { name =, list =, options =, groups = }; and `lists`, the tables that hold the targets. An advert's
-- list is its own name.
function small_project.new(seed, plans)
  local random = new_random(seed)
  local game =
    { project = {}, actions = {}, lists = { table = {}, name = {}, field = {}, call = {} } }
  local has_groups = random:chance(0.5)
  local own, all = draw_inputs(random, has_groups)
  game.groups, game.plans = {}, plans
  local ways = { table = game.lists.table, name = "name", field = u.field("list") }
  function ways.call()
    return game.lists.call
  end
  local brain = { select = draw_selector(random), adverts = random:maybe(0.3, true) }
  brain.goals = random:maybe(0.2, { u.goal("thirst", { rate = 0.5 }) })
  brain.speed = (brain.goals or plans) and random:maybe(0.5, 10) or nil
  brain.facts = plans and FACTS or nil
  local kinds = { random:pick { "table", "name" }, random:pick { "table", "field", "call" } }
  for i = 1, random:integer(2, 4) + (plans and 1 or 0) do
    local name, list = "a" .. i, random:maybe(0.6, random:pick(kinds))
    -- A twin has the terms of the action before it, so that only the finer rules can part them.
    local twin = random:maybe(0.4, game.actions[i - 1])
    list = twin and random:chance(0.8) and twin.list or list
    local options = draw_action(random, name, list and all or own, list, brain.goals)
    for place = 1, twin and (list or not twin.list) and 2 or 0 do
      options[place] = twin.options[place]
    end
    options.targets, options.include_self = ways[list], random:maybe(list and 0.3 or 0, true)
    if i > 2 and random:chance(0.3) then
      options, list = { fallback = true, when = options.when, update = options.update }, nil
    end
    if plans then
      draw_planning(random, options)
    end
    brain[i], game.actions[i] =
      u.action(name, options), { name = name, list = list, options = options, groups = {} }
  end
  if has_groups then
    draw_groups(random, game, brain, own)
  end
  for i = 1, brain.adverts and random:integer(1, 2) or 0 do
    local name = "offer" .. i
    local options = draw_action(random, name, all, true, brain.goals or random:chance(0.2))
    if plans then
      draw_planning(random, options)
    end
    game.project[name], game.lists[name] = u.action(name, options), {}
    table.insert(
      game.actions,
      { name = name, list = name, options = options, groups = {}, is_advert = true }
    )
  end
  game.project.mind = u.brain(brain)
  return game
end

return small_project
