-- A long, seeded run of a world, for scripts/cross to compare between platforms. It writes every
-- event, score, save and trace line to town.txt. Its argument, if any, is the module's name.
local u = require(... or "utility")

local TICKS, PEOPLE, PLACES = 600, 70, 40

local out = assert(io.open("town.txt", "wb"))
local counts = {}

-- Numbers are scaled to whole ones, since Luas round a last decimal place differently.
local function note(kind, ...)
  counts[kind] = (counts[kind] or 0) + 1
  out:write(kind)
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    value = type(value) == "table" and value.id or value
    out:write(" ", type(value) == "number" and ("%.0f"):format(value * 2 ^ 60) or tostring(value))
  end
  out:write("\n")
end

-- Exact in a double, and so the same in every Lua.
local seed = 20
local function draw(count)
  seed = seed * 48271 % 2147483647
  return seed % count
end

-- Ids of both kinds, and numbers that need more than 32 bits.
local by_id, places, people = {}, {}, {}
local function add_object(list, id, object)
  object.id, object.x, object.y = id, draw(1000) / 10, draw(1000) / 10
  by_id[id], list[#list + 1] = object, object
  return object
end
for i = 1, PLACES do
  local id = i % 2 == 0 and 2 ^ 40 + i * 2 ^ 32 or "caf\195\169\r\n" .. i
  add_object(places, id, { stock = draw(9), seats = 1 + draw(3), dust = 1e-40 * i, age = 3e21 * i })
end

local function start(person, target)
  note("start", person, target)
end

local function stop(person, target, reason)
  note(reason, person, target)
end

local hunger = u.input("hunger", { range = { 0, 100 } })
local distance = u.distance("distance", { range = { 120, 0 } })
local liking = u.input("liking", {
  of = "pair",
  get = function(person, other, town)
    if (person.number * 131 + other.number * 17 + town.tick * 7) % 4001 == 0 then
      error("an old grudge", 0)
    end
    return (person.number * 7 + other.number * 13) % 23 / 22
  end,
})

local eat = u.action("eat", {
  weight = 1.4,
  targets = places,
  nearest = 5,
  claim = "seat",
  capacity = "seats",
  retry_after = 3,
  u.consider(hunger, u.logistic { c = 0.45 }),
  u.consider(distance, u.exponential { m = 2, c = 1 }),
  u.consider(u.input("stock", { of = "target", range = { -1, 8 } }), u.quadratic { k = 0.7 }),
  u.consider(u.input("dust", { of = "target", range = { 1, 0 } })),
  u.consider(u.input("age", { of = "target", range = { 1e24, 0 } })),
  start = start,
  stop = stop,
  steps = {
    function(person, place)
      note("walked", person, u.wait(0.3 + draw(5) / 4))
      person.x, person.y = place.x, place.y
    end,
    function(person, place)
      u.wait()
      if place.stock == 0 then
        return false
      end
      place.stock, person.hunger = place.stock - 1, draw(10)
    end,
  },
})

local chat = u.action("chat", {
  targets = people,
  within = 30,
  cooldown = 2,
  aggregate = "compensated",
  u.consider(liking, u.gaussian { c = 0.8, m = 0.3 }),
  u.consider(u.since("quiet", { range = { 0, 12 } }), u.smoothstep {}),
  start = start,
  stop = stop,
  run = function(person)
    u.wait(0.75)
    if draw(25) == 0 then
      error("a quarrel", 0)
    end
    person.x = person.x + draw(7) - 3
  end,
})

local work = u.action("work", {
  weight = 0.6,
  commit = 0.5,
  u.consider(u.input("skill.craft"), u.sine { m = 0.4 }),
  u.consider(u.input("mood", { values = { glad = 0.9, glum = 0.3 } })),
  start = start,
  stop = stop,
  update = function(person, _, dt)
    person.thirst = person.thirst + dt
    if draw(200) == 0 then
      error("a slip", 0)
    end
    return draw(12) == 0 or nil
  end,
})

local drink =
  u.action("drink", { effects = { thirst = -5 }, duration = 0.5, claim = "tap", stop = stop })

-- To feast, a person buys a cake with a coin, which they beg for or find at a well.
local feast = u.action("feast", {
  needs = { cake = true },
  gives = { cake = false },
  duration = 0.3,
  commit = 1.1,
  u.consider(u.plan_cost("effort", { range = { 17, 0 } })),
  stop = stop,
})

local buy = u.action("buy", {
  means = true,
  needs = { coin = true },
  gives = { cake = true, coin = false },
  targets = places,
  nearest = 2,
  duration = 0.2,
  u.consider(distance),
  stop = stop,
})

local beg =
  u.action("beg", { means = true, gives = { coin = true }, cost = "thirst", duration = 0.4 })
local dredge =
  u.action("dredge", { means = true, gives = { coin = true }, duration = 0.7, claim = "tap" })

local function brain_with(selector, ...)
  return u.brain {
    select = selector,
    momentum = 0.1,
    adverts = true,
    simulate_goals = true,
    speed = 40,
    goals = { u.goal("thirst", { rate = 0.2, power = 1.7 }) },
    eat,
    chat,
    work,
    u.action("idle", { fallback = true }),
    ...,
  }
end

local brains = {
  brain_with(u.best()),
  brain_with(u.weighted { top = 3 }),
  brain_with(u.softmax { temperature = 0.2 }),
  brain_with(u.weighted { top = 2 }, feast, buy, beg),
}

-- Some people are proxies, whose fields come from a function.
for i = 1, PEOPLE do
  local fields = { skill = { craft = draw(100) / 99 }, mood = i % 3 == 0 and "glum" or "glad" }
  local person = i % 4 > 0 and fields
    or setmetatable({}, {
      __index = function(_, key)
        return fields[key]
      end,
    })
  person.number, person.hunger, person.thirst = i, draw(100), draw(6)
  add_object(people, i % 2 == 0 and -i or "person " .. i, person)
end

local town = { tick = 0 }

local function new_world()
  local world = u.world {
    seed = 2 ^ 31 + 12345,
    context = town,
    budget = 50,
    on_error = function(message, person)
      local known = message:match("an old grudge") or message:match("a quarrel")
      note(known or message:match("a slip") or message:match("NaN") or error(message), person)
    end,
  }
  for i, person in ipairs(people) do
    world:add(person, brains[i % #brains + 1], { interval = i % 3 * 0.2 })
  end
  for i = 1, PLACES, 5 do
    world:advertise(places[i], drink)
    world:advertise(places[i], dredge)
  end
  return world
end

local function move_on(world)
  town.tick = town.tick + 1
  for _, person in ipairs(people) do
    person.hunger = math.min(person.hunger + draw(4) / 3, 100)
  end
  local place, person = places[1 + draw(PLACES)], people[1 + draw(PEOPLE)]
  place.stock = math.min(place.stock + 3, 8)
  local hunger_before = person.hunger
  person.hunger = town.tick % 40 == 0 and 0 / 0 or hunger_before
  world:tick(0.1)
  person.hunger = person.hunger == person.hunger and person.hunger or hunger_before
end

local function note_scores(world)
  for _, person in ipairs(people) do
    note("current", person, world:current(person))
  end
  local ok, chosen =
    pcall(brains[2].decide_all, brains[2], people, { context = town, seed = town.tick })
  for i = 1, ok and PEOPLE or 0 do
    note("batch", chosen.action[i], chosen.target[i], chosen.score[i])
  end
  local is_explained, report = pcall(world.explain, world, people[1 + draw(PEOPLE)])
  for _, candidate in ipairs(is_explained and report.candidates or {}) do
    note("report", candidate.action, candidate.target, candidate.status, candidate.score)
    if candidate.plan and candidate.plan[2] then
      note("plan", candidate.plan[1].action, #candidate.plan, candidate.cost)
    end
  end
end

local function note_trace()
  local file = assert(io.open("town.jsonl", "rb"))
  note("trace", file:read("*a"))
  file:close()
end

-- Each hundred ticks run in a new world, restored from the last, and in a coroutine of the game's.
local world = new_world()
for _ = 1, TICKS / 100 do
  local recorder = assert(world:record("town.jsonl", { every = 10, candidates = 3 }))
  coroutine.wrap(function()
    for tick = 1, 100 do
      move_on(world)
      if tick % 10 == 0 then
        note_scores(world)
        collectgarbage()
      end
    end
  end)()
  recorder:stop()
  note_trace()
  local saved = world:save()
  note("save", saved)
  note(
    "refusal",
    (select(2, pcall(world.restore, world, saved:sub(1, 200))):gsub("^.-%.lua:%d+: ", ""))
  )
  world = new_world()
  world:restore(saved, function(id)
    return by_id[id]
  end)
end
assert(out:close())

local EXPECTED = "done,failed,replaced,walked,batch,report,plan,NaN,an old grudge,a quarrel,a slip"
for kind in EXPECTED:gmatch("[^,]+") do
  assert(counts[kind], "the run has no " .. kind)
end
print(("%s, %d starts, %d errors"):format(u.simd, counts.start, counts.error))
