-- The game that most people have: a few hundred agents, each with short lists of its own and a
-- line-of-sight test. A variation stores the same game in another way. Its brain and its hand-written
-- baseline are both made from one text, so that neither pays for an indirection that a real game
-- would not have.
local new_random = require "support.random"
local u = require "utility"

local everyday = {}

-- `health(a)` and the like stand for however the variation reads that value.
local BY_HAND = [[
local exp, sqrt = math.exp, math.sqrt
local function far(a, b)
  local dx, dy = $x(a) - $x(b), $y(a) - $y(b)
  return sqrt(dx * dx + dy * dy) / 90
end
return function(a)
  local best, name, target = 0, "idle", nil
  local hurt, list = 1 / (1 + exp(12 * ($health(a) / 100 - $timidity()))), $foes(a)
  for k = 1, #list do
    local b = list[k]
    local s = 3 * (hurt * (1 - far(a, b)) * $threat(b)) ^ (1 / 3)
    if s > best then best, name, target = s, "flee", b end
  end
  if best < 2 then
    for k = 1, #list do
      local b = list[k]
      if $sees(a, b) then
        local d = far(a, b) - 0.2
        local s = 2 * ($ammo(a) / 30 * exp(-d * d / 0.125) * (1 - $health(b) / 200)) ^ (1 / 3)
        if s > best then best, name, target = s, "shoot", b end
      end
    end
  end
  if best < 1.5 then
    local s = 1.5 * exp(-$ammo(a) / 5)
    if s > best then best, name, target = s, "reload", nil end
  end
  if best < 1 then
    list = $loot(a)
    for k = 1, #list do
      local b = list[k]
      local s = sqrt((1 - far(a, b)) * $value(b) / 10)
      if s > best then best, name, target = s, "grab", b end
    end
    local hunger = $hunger(a)
    if hunger * hunger > best then name, target = "eat", nil end
  end
  return name, target
end]]

function everyday.update() end

local function sees(a, b)
  return (a.id + b.id) % 4 ~= 0
end

local function new_objects(count)
  local random, agents, items = new_random(1), {}, {}
  for i = 1, count do
    local x, y, health = random:between(0, 60), random:between(0, 60), random:between(0, 100)
    local ammo, hunger, threat = random:between(0, 30), random:unit(), random:unit()
    -- stylua: ignore
    agents[i] = {
      id = i, x = x, y = y, health = health, ammo = ammo, hunger = hunger, threat = threat,
      foes = {}, loot = {},
    }
    x, y = random:between(0, 60), random:between(0, 60)
    items[i] = { id = count + i, x = x, y = y, value = random:between(0, 10) }
  end
  for i, agent in ipairs(agents) do
    for k = 1, random:integer(0, 8) do
      agent.foes[k] = agents[(i - 1 + k * 17) % count + 1]
    end
    for k = 1, random:integer(0, 4) do
      agent.loot[k] = items[(i - 1 + k * 29) % count + 1]
    end
  end
  return agents, items
end

-- How a game is stored: `reads` has the baseline's expressions where they are not `a.key`, `locals`
-- the values that those name, and `options` what the brain's inputs need. The rest is for the brain.
local function plain(count)
  local agents, items = new_objects(count)
  local game = { agents = agents, items = items, locals = { sees = sees }, options = {} }
  game.reads, game.sees = { sees = "sees(@)" }, sees
  function game.foes(agent)
    return agent.foes
  end
  function game.loot(agent)
    return agent.loot
  end
  return game
end

local function each_object(game, change)
  for _, objects in ipairs { game.agents, game.items } do
    for _, object in ipairs(objects) do
      change(object)
    end
  end
end

local function with_list_fields(game)
  game.foes, game.loot = u.field "foes", u.field "loot"
end

-- Health is a method, and the class holds the threat that most of its objects have.
local function with_classes(game)
  local Npc = { threat = 0.5, sees = sees, get_foes = game.foes, get_loot = game.loot }
  Npc.__index = Npc
  function Npc:get_health()
    return self.health
  end
  for i, agent in ipairs(game.agents) do
    agent.threat = i % 4 == 0 and agent.threat or nil
    setmetatable(agent, Npc)
  end
  game.reads = { health = "@:get_health()", foes = "@:get_foes()", loot = "@:get_loot()" }
  game.reads.sees, game.options.health = "a:sees(b)", { get = Npc.get_health }
end

local function with_paths(game)
  each_object(game, function(object)
    object.pos, object.x, object.y = { x = object.x, y = object.y }, nil, nil
  end)
  game.reads.x, game.reads.y, game.position = "@.pos.x", "@.pos.y", { "pos.x", "pos.y" }
end

local function ids_of(objects)
  local ids = {}
  for i, object in ipairs(objects) do
    ids[i] = object.id
  end
  return ids
end

local function with_components(game)
  local components = game.locals
  for key in ("x y health ammo hunger threat value foes loot"):gmatch("%a+") do
    local component = {}
    each_object(game, function(object)
      component[object.id] = type(object[key]) == "table" and ids_of(object[key]) or object[key]
    end)
    components[key], game.reads[key], game.options[key] =
      component, key .. "[@]", { field = component }
  end
  function components.sees(a, b)
    return (a + b) % 4 ~= 0
  end
  game.agents, game.sees, game.position =
    ids_of(game.agents), components.sees, { components.x, components.y }
  game.foes, game.loot = u.field(components.foes), u.field(components.loot)
end

local function with_shared_lists(game)
  local foes, loot = {}, { game.items[1], game.items[2] }
  for i = 1, 4 do
    foes[i] = table.remove(game.agents)
  end
  game.foes, game.loot, game.locals.foes, game.locals.loot = foes, loot, foes, loot
  game.reads.foes, game.reads.loot = "foes", "loot"
end

everyday.variations = {
  { name = "Everyday game" },
  { name = "Lists in fields", change = with_list_fields },
  { name = "Metatables and methods", change = with_classes },
  { name = "Positions at pos.x and pos.y", change = with_paths },
  { name = "Whole numbers with component tables", change = with_components },
  { name = "One short shared list", change = with_shared_lists },
  { name = "10 agents", count = 10 },
  { name = "Three brains", timidities = { 0.2, 0.3, 0.1 } },
}

local function declare(game, timidity)
  local function input(name, key, of, hi)
    local how = game.options[key] or { field = key }
    return u.input(name, { of = of, field = how.field, get = how.get, range = { 0, hi } })
  end
  local health, ammo = input("health", "health", "agent", 100), input("ammo", "ammo", "agent", 30)
  local distance, near = u.distance("distance", { range = { 0, 90 } }), u.linear { m = -1, b = 1 }
  local update = everyday.update
  return u.brain {
    position = game.position,
    u.action("flee", {
      weight = 3,
      targets = game.foes,
      update = update,
      u.consider(health, u.logistic { m = -12, c = timidity }),
      u.consider(distance, near),
      u.consider(input("threat", "threat", "target", 1)),
    }),
    u.action("shoot", {
      weight = 2,
      targets = game.foes,
      filter = game.sees,
      update = update,
      u.consider(ammo),
      u.consider(distance, u.gaussian { m = 0.25, c = 0.2 }),
      u.consider(input("prey", "health", "target", 100), u.linear { m = -0.5, b = 1 }),
    }),
    u.action(
      "reload",
      { weight = 1.5, update = update, u.consider(ammo, u.exponential { m = -6 }) }
    ),
    u.action("grab", {
      targets = game.loot,
      update = update,
      u.consider(distance, near),
      u.consider(input("value", "value", "target", 10)),
    }),
    u.action(
      "eat",
      { update = update, u.consider(input("hunger", "hunger", "agent", 1), u.quadratic {}) }
    ),
    u.action("idle", { fallback = true, update = update }),
  }
end

local function write_by_hand(game, timidity)
  local lines = { "local locals = ..." }
  for name in pairs(game.locals) do
    lines[#lines + 1] = ("local %s = locals.%s"):format(name, name)
  end
  lines[#lines + 1] = BY_HAND:gsub("%$(%l+)%(([^()]*)%)", function(key, arguments)
    local read = key == "timidity" and tostring(timidity) or game.reads[key] or "@." .. key
    return (read:gsub("@", arguments))
  end)
  return assert(load(table.concat(lines, "\n"), "=by hand"))(game.locals)
end

-- Gives `agents`, and `teams`. A team has some of them as its `agents`, a `brain`, and `by_hand`,
-- a function of an agent that gives its action and its target.
function everyday.new(variation)
  local game, teams = plain(variation.count or 300), {}
  if variation.change then
    variation.change(game)
  end
  for i, timidity in ipairs(variation.timidities or { 0.2 }) do
    teams[i] =
      { agents = {}, brain = declare(game, timidity), by_hand = write_by_hand(game, timidity) }
  end
  for i, agent in ipairs(game.agents) do
    table.insert(teams[(i - 1) % #teams + 1].agents, agent)
  end
  return { agents = game.agents, teams = teams }
end

return everyday
