-- Seeded small projects that use every feature, in which many inputs and lists are one thing under
-- several names. Their callbacks only read fields, so `support.staged_world` can set all they see.
local new_random = require "support.random"
local u = require "utility"

local small_project = {}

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
  { name = "most", field = "most", span = { 50, 100 }, is_implied = true },
  { name = "zeal", field = "zeal", span = { 0.5, 2 }, is_implied = true },
}

local function declare(row)
  if row.kind then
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
local function draw_inputs(random)
  local own, all = {}, {}
  for _, row in ipairs(small_project.INPUTS) do
    if not row.is_implied and (row.name == "fuel" or random:chance(0.45)) then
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
}

-- The gate `when` lets a stage start one action while it holds back the others.
local function draw_action(random, name, inputs, is_targeted, has_goals)
  local action = { weight = random:pick { 1, 1, 0.9, 0.6, 2, "zeal" }, update = function() end }
  for i = 1, random:integer(0, 2) do
    action[i] = u.consider(random:pick(inputs), random:pick(CURVES))
  end
  function action.when(agent)
    return agent.only == nil or agent.only == name
  end
  action.aggregate = random:maybe(0.2, random:pick { "product", "min", "mean" })
  action.rank, action.cutoff = random:maybe(0.08, 1), random:maybe(0.1, 0.3)
  action.momentum, action.commit = random:maybe(0.25, 0.25), random:maybe(0.1, 1)
  action.cooldown = random:maybe(0.15, 2)
  action.effects = random:maybe(has_goals and 0.7 or 0, { thirst = -random:integer(1, 4) })
  action.duration = random:maybe(0.3, 1)
  if is_targeted then
    action.within, action.nearest = random:maybe(0.15, 30), random:maybe(0.3, random:integer(1, 2))
    action.retry_after, action.claim = random:maybe(0.1, 3), random:maybe(0.1, "seat")
    action.filter = random:maybe(0.15, u.input("size", { of = "target", range = { 0, 4 } }))
  end
  return action
end

local function draw_selector(random)
  return random:maybe(
    0.2,
    random:pick {
      u.weighted { top = 2 },
      u.weighted { min_ratio = 0.8 },
      u.softmax {},
    }
  )
end

-- The game has `project`, with the brain "mind"; `actions`, each { name =, list =, options = };
-- and `lists`, the tables that hold the targets. An advert's list is its own name.
function small_project.new(seed)
  local random = new_random(seed)
  local game =
    { project = {}, actions = {}, lists = { table = {}, name = {}, field = {}, call = {} } }
  local own, all = draw_inputs(random)
  local ways = { table = game.lists.table, name = "name", field = u.field("list") }
  function ways.call()
    return game.lists.call
  end
  local brain = { select = draw_selector(random), adverts = random:maybe(0.3, true) }
  brain.goals = random:maybe(0.2, { u.goal("thirst", { rate = 0.5 }) })
  brain.speed = brain.goals and random:maybe(0.5, 10)
  local kinds = { random:pick { "table", "name" }, random:pick { "table", "field", "call" } }
  for i = 1, random:integer(2, 4) do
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
    brain[i], game.actions[i] =
      u.action(name, options), { name = name, list = list, options = options }
  end
  for i = 1, brain.adverts and random:integer(1, 2) or 0 do
    local name = "offer" .. i
    local options = draw_action(random, name, all, true, brain.goals or random:chance(0.2))
    game.project[name], game.lists[name] = u.action(name, options), {}
    table.insert(game.actions, { name = name, list = name, options = options, is_advert = true })
  end
  game.project.mind = u.brain(brain)
  return game
end

return small_project
