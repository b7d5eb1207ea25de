-- A seeded game in which many agents compete for the targets of one long list.
local new_random = require "support.random"
local u = require "utility"

local SIDE, FAULTY_TICK = 40, 3

local nearness = u.distance("nearness", { range = { 2 * SIDE, 0 } })
local close_by = u.distance("close_by", { range = { SIDE / 2, 0 } })
local ripe, armed = u.input("ripe", { of = "target" }), u.input("armed")
local by_day = u.input("by_day", { of = "context" })

local function new_object(game)
  local random = game.random
  game.objects = game.objects + 1
  return {
    number = game.objects,
    x = random:integer(0, SIDE),
    y = random:integer(0, SIDE),
    ripe = random:chance(game.ripe),
    armed = random:chance(0.9),
    seats = random:integer(0, 2),
  }
end

local function note(game, ...)
  game.log[#game.log + 1] = table.concat({ ... }, " ")
end

-- What the callbacks are asked is noted in no order, and not in the tick in which some fail.
local function draw_gates(game)
  local function ask(agent, target)
    local question = agent .. "?" .. target.number
    if game.ticks == FAULTY_TICK then
      assert(target.number % 31 ~= 0, "a planned error")
    else
      game.asked[#game.asked + 1] = question
    end
    return (target.number + #question) % 5 > 0
  end
  local of_target = u.input("asked", {
    of = "target",
    get = function(target)
      return ask("", target)
    end,
  })
  local function of_pair(agent, target)
    return ask(agent.number, target)
  end
  return { ripe, close_by, armed, by_day, of_target, of_pair }
end

local function draw_action(game, name, gates, targets)
  local random, filter = game.random, {}
  for _, gate in ipairs(gates) do
    table.insert(filter, random:integer(1, #filter + 1), gate)
  end
  for _ = random:integer(0, 2), #filter - 1 do
    table.remove(filter)
  end
  return u.action(name, {
    u.consider(nearness),
    targets = targets,
    filter = filter,
    nearest = random:maybe(0.6, random:integer(1, 4)),
    within = random:maybe(0.3, SIDE / 3),
    claim = random:maybe(0.8, random:pick { "bed", "bed", "chair" }),
    capacity = random:maybe(0.5, random:pick { 2, "seats" }),
    retry_after = random:maybe(0.5, 3),
    momentum = random:maybe(0.3, 0.05),
    start = function(agent, target)
      note(game, agent.number, "starts", name, target.number)
    end,
    update = function(agent)
      local luck = (agent.number * 7 + game.ticks * 3) % 11
      return ({ true, false })[luck]
    end,
  })
end

local function stir(game)
  local random = game.random
  for _ = 1, 5 do
    local agent, place = random:pick(game.agents), random:integer(1, #game.targets)
    agent.x, game.targets[place].ripe = random:integer(0, SIDE), random:chance(game.ripe)
    game.world:claim(agent, game.targets[place], "bed")
  end
  game.world:force(random:pick(game.agents), "first", random:pick(game.targets))
  game.targets[random:integer(1, #game.targets)] = new_object(game)
end

-- Returns what happened, and what the callbacks were asked, as two texts. `listing` makes the
-- actions' `targets` from the list, and `select` may be nil.
return function(seed, listing, select)
  local random = new_random(seed)
  local game = { random = random, objects = 0, ticks = 0, log = {}, asked = {} }
  game.agents, game.targets, game.ripe = {}, {}, random:pick { 0.1, 0.5 }
  for i = 1, random:pick { 32, 70 } do
    game.targets[i] = random:maybe(0.05, game.targets[1]) or new_object(game)
  end
  local gates, targets, brains = draw_gates(game), listing(game.targets), {}
  for i = 1, 2 do
    local first = draw_action(game, "first", gates, targets)
    brains[i] = u.brain { select = select, first, draw_action(game, "second", gates, targets) }
  end
  game.world = u.world {
    seed = seed,
    context = game,
    budget = random:maybe(0.2, 20),
    on_error = function(message, agent)
      note(game, agent.number, (assert(message:match("a planned error"), message)))
    end,
  }
  for i = 1, random:pick { 3, 40, 90 } do
    game.agents[i] = i == 2 and game.targets[2] or new_object(game)
    game.world:add(game.agents[i], brains[i % 2 + 1])
  end
  for tick = 1, 6 do
    game.ticks, game.by_day = tick, tick ~= 4
    game.world:tick(1)
    stir(game)
  end
  table.sort(game.asked)
  return table.concat(game.log, "\n"), table.concat(game.asked, " ")
end
