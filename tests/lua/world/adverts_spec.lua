local Random = require "support.random"
local LoggedWorld = require "support.logged_world"
local expect = require "support.expect"
local u = require "utility"

local logged, world

before_each(function()
  logged = LoggedWorld { on_error = false }
  world = logged.world
end)

local function sim(definition)
  definition = definition or {}
  definition.adverts = true
  definition.goals = definition.goals or { u.goal("hunger") }
  return u.brain(definition)
end

local function eat(amount, definition)
  definition = definition or {}
  definition.effects = { hunger = -amount, unheard_of = -9 }
  return logged:action("eat", definition)
end

describe("an advert", function()
  it("is weighed by the goals of every brain that takes adverts, and by no other", function()
    world:advertise("apple", eat(1))
    world:advertise("roast", eat(4))
    logged:add("a", sim(), { hunger = 4 })
    logged:add("b", u.brain { logged:action("idle", { fallback = true }) })
    logged:add("c", sim(), { hunger = 0 })
    assert.equal("a start eat roast, b start idle", logged:tick())
  end)

  it("counts the way to its object, and shows its reasons in a report", function()
    local near, far = { id = "near", x = 3, y = 4 }, { id = "far", x = 30, y = 40 }
    local meal = eat(4, { duration = 1 })
    world:advertise(far, meal)
    world:advertise(near, meal)
    local brain = sim { speed = 5, goals = { u.goal("hunger", { rate = 0.5 }) } }
    local a = logged:add("a", brain, { hunger = 4, x = 0, y = 0 })
    assert.equal("a start eat near, a stop eat near done", logged:tick())
    local candidate = expect.candidate(world:explain(a), "eat", far)
    assert.same({ 11, 5.5 ^ 2 }, { candidate.time, candidate.discontentment })
    assert.same({ { name = "hunger", now = 4, predicted = 5.5 } }, candidate.goals)
  end)

  it("uses the position of the brain that considers it", function()
    world:advertise({ id = "far", at = { 9, 9 }, col = 9, row = 0 }, eat(4, { within = 5 }))
    world:advertise({ id = "near", col = 1, row = 0 }, eat(1, { within = 5 }))
    logged:add("a", sim { position = { "col", "row" } }, { hunger = 4, col = 0, row = 0 })
    assert.equal("a start eat near", logged:tick())
  end)

  it("can depend on the object's state and on what the agent carries", function()
    local oven = { id = "oven", full = false }
    local is_full = u.input("full", { of = "target" })
    world:advertise(oven, logged:action("cook", { filter = is_full, weight = 2 }))
    world:advertise(oven, logged:action("fill", { when = u.input("food") }))
    local a = logged:add("a", u.brain { adverts = true }, { food = false })
    assert.equal("", logged:tick())
    a.food = true
    assert.equal("a start fill oven", logged:tick())
    oven.full = true
    assert.equal("a stop fill oven replaced, a start cook oven", logged:tick())
  end)

  it("loses ties to the brain's own actions and to older adverts", function()
    world:advertise("y", logged:action("sit"))
    world:advertise("x", logged:action("sit"))
    logged:add("a", u.brain { adverts = true, logged:action("stand") })
    logged:add("b", u.brain { adverts = true })
    assert.equal("a start stand, b start sit y", logged:tick())
  end)

  it("has claims, steps, cooldowns and momentum, while others come and go", function()
    local function nap()
      u.wait(2)
    end
    world:advertise("stool", logged:action("sit", { weight = 0.1 }))
    world:advertise("bed", logged:action("nap", { claim = "bed", steps = { nap }, cooldown = 9 }))
    local brain = u.brain { adverts = true, momentum = 0.2 }
    logged:add("a", brain)
    logged:add("b", brain)
    assert.equal("a start nap bed, b start sit stool", logged:tick())
    world:withdraw("stool")
    world:advertise("sofa", logged:action("sit", { weight = 1.1, capacity = 1 }))
    world:advertise("floor", logged:action("lie", { weight = 0.1 }))
    assert.equal("b stop sit stool target_lost, b start sit sofa", logged:tick())
    assert.same({ "a stop nap bed done", "a start lie floor" }, { logged:tick(), logged:tick() })
  end)

  it("stops only those who are at it when it is withdrawn or replaced", function()
    world:advertise("bar", logged:field_action("eat", { commit = true }))
    local drink = logged:field_action("drink")
    world:advertise("bar", drink)
    local brain = u.brain { adverts = true, logged:field_action("lean", { targets = { "bar" } }) }
    for id, field in ipairs { "eat", "drink", "lean" } do
      logged:add(id, brain, { [field] = 1 })
    end
    logged:tick()
    world:advertise("bar", drink)
    world:withdraw("bar", "eat")
    world:withdraw("nowhere", "eat")
    assert.equal("1 stop eat bar target_lost", logged:tick())
    world:advertise("bar", logged:field_action("drink"))
    assert.equal("2 stop drink bar target_lost, 2 start drink bar", logged:tick())
    world:remove("bar")
    assert.equal("2 stop drink bar target_lost, 3 stop lean bar target_lost", logged:take_log())
    collectgarbage()
    assert.equal("3 start lean bar", logged:tick())
  end)

  it("is not offered to the agent that makes it, and can be forced", function()
    local brain = u.brain { adverts = true }
    local a, b = logged:add("a", brain), logged:add("b", brain)
    world:advertise(a, logged:action("chat"))
    world:advertise(b, logged:field_action("hug"))
    world:force(a, "hug", b)
    assert.equal("a start hug b, b start chat a", logged:tick())
  end)

  it("may not have targets of its own, or a negative duration", function()
    expect.raises(function()
      world:advertise("bar", u.action("eat", { targets = {} }))
    end, "adverts_spec.lua", 'action "eat"', "remove targets")
    local function duration()
      return -1
    end
    world:advertise("bar", eat(1, { duration = duration }))
    logged:add("a", sim(), { hunger = 1 })
    expect.raises(function()
      logged:tick()
    end, 'action "eat"', "duration")
  end)
end)

describe("simulate_goals", function()
  it("raises goals by their rates, wherever their fields are", function()
    local Thirst = {}
    local goals = {
      u.goal("hunger", { rate = 2 }),
      u.goal("sleep", { field = "needs.sleep", rate = "tiring" }),
      u.goal("thirst", { field = Thirst, rate = -8, default = 3 }),
    }
    local fields = { hunger = 1, needs = { sleep = 0 }, tiring = 4 }
    local a = logged:add("a", sim { goals = goals, simulate_goals = true }, fields)
    local b = logged:add("b", sim { goals = { goals[1] } }, { hunger = 1 })
    logged:tick(0.5)
    assert.same({ 2, 2, 0, 1 }, { a.hunger, a.needs.sleep, Thirst[a], b.hunger })
  end)

  it("applies effects before the stop of an action that is done, never below 0", function()
    local function taste(_, dish)
      return -dish.taste
    end
    local function stop(agent)
      logged:note(("%g %g"):format(agent.hunger, agent.gloom), tostring(agent.bored))
    end
    local effects = { hunger = -9, gloom = taste, bored = -1, unheard_of = error }
    world:advertise(
      { id = "pie", taste = 2 },
      logged:action("eat", { effects = effects, stop = stop })
    )
    local goals = { u.goal("hunger"), u.goal("gloom"), u.goal("bored") }
    local fields = { hunger = 4, gloom = 5, bored = true }
    local a = logged:add("a", sim { goals = goals, simulate_goals = true }, fields)
    logged:tick()
    world:finish(a, false)
    assert.equal("a stop eat pie failed, 4 5 true, a start eat pie", logged:tick())
    world:finish(a)
    assert.equal("a stop eat pie done, 0 3 false", logged:take_log())
  end)
end)

describe("random adverts", function()
  local charm = u.input("charm", { of = "target" })

  local function random_action(random, objects)
    local amount = random:between(-5, 1)
    local function varying(agent, object)
      return amount * object.charm + agent.x / 100
    end
    local definition = {
      weight = random:between(0.8, 1.2),
      rank = random:maybe(0.1, 1),
      within = random:maybe(0.4, random:between(10, 60)),
      nearest = random:maybe(0.2, 2),
      duration = random:maybe(0.7, random:between(0.1, 3)),
      effects = {
        hunger = random:chance(0.5) and amount or varying,
        gloom = random:between(-3, 3),
      },
      random:maybe(0.5, u.consider(charm, u.linear { m = 0.2, b = 0.8 })),
    }
    local name = "action" .. random:integer(1, 1e9)
    local advert = u.action(name, definition)
    definition.targets = objects
    return advert, u.action(name, definition)
  end

  local function random_thing(random)
    local thing = { x = random:between(0, 50), y = random:between(0, 50), charm = random:unit() }
    thing.hunger, thing.gloom = random:between(-1, 9), random:between(-1, 9)
    return thing
  end

  it("score to the bit as they would as a brain's own actions", function()
    for seed = 1, 30 do
      local random, agents = Random(seed), {}
      local definition = {
        goals = { u.goal("gloom", { power = 1.5 }), u.goal("hunger", { rate = random:unit() }) },
        strategy = random:maybe(0.3, "urgent"),
        speed = random:maybe(0.7, 20),
      }
      world = u.world()
      local taker = sim(definition)
      for i = 1, 6 do
        local objects = {}
        local advert, own = random_action(random, objects)
        for place = 1, random:integer(1, 8) do
          objects[place] = random_thing(random)
          world:advertise(objects[place], advert)
        end
        definition[i] = own
      end
      for i = 1, 40 do
        agents[i] = random_thing(random)
        world:add(agents[i], taker)
      end
      world:tick(0)
      local owner = u.brain(definition)
      for _, agent in ipairs(agents) do
        assert.same({ owner:decide(agent) }, { world:current(agent) })
      end
    end
  end)
end)

describe("an advert's own momentum", function()
  it("holds an agent against a better action of its brain, up to that much", function()
    local town = LoggedWorld()
    local agent = town:add("a", u.brain { adverts = true, town:field_action("work") })
    town.world:advertise("bench", town:action("sit", { weight = 0.5, momentum = 0.25 }))
    assert.equal("a start sit bench", town:tick())
    agent.work = 0.7
    assert.equal("", town:tick())
    agent.work = 0.8
    assert.equal("a stop sit bench replaced, a start work", town:tick())
  end)
end)
