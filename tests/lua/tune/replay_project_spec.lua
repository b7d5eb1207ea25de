local command = require "support.command"
local expect = require "support.expect"
local projects = require "utility.declare.project"
local tune = require "utility.tune"
local u = require "utility"

local health = u.input("health", { range = { 0, 100 } })
local flee = u.action("flee", { u.consider(health, u.linear { m = -1, b = 1 }) })
local rest = u.action("rest", { u.consider(health) })

local function tea(extra)
  local definition = extra or {}
  definition.weight = definition.weight or 0.5
  return u.action("tea", definition)
end

local GAME = {
  guard = u.brain { name = "guard", adverts = true, flee, rest },
  wolf = u.brain { flee, u.action("hunt", { u.consider(health) }) },
  sheep = u.brain { flee },
  tea = tea { within = 10 },
}

local function changed(changes)
  return projects.value(projects.with(projects.of("test", GAME), changes))
end

describe("replaying a project", function()
  local folder = require "support.folder"(teardown)

  -- A guard and a wolf whose health is 20, 40 and then 70. Pots stand 5, 6 and so on from them.
  local function recorded(adverts)
    local world, path = u.world(), folder:fresh("game.jsonl")
    local guard, wolf = { id = "guard", x = 0, y = 0 }, { id = "wolf" }
    world:add(guard, GAME.guard)
    world:add(wolf, GAME.wolf)
    for i, advert in ipairs(adverts or { GAME.tea }) do
      world:advertise({ id = i, x = 4 + i, y = 0 }, advert)
    end
    local recorder = assert(world:record(path))
    for _, points in ipairs { 20, 40, 70 } do
      guard.health, wolf.health = points, points
      world:tick(1)
    end
    recorder:stop()
    return path
  end

  it("gives each brain its own decisions, and none to a brain that never ran", function()
    local result =
      tune.replay(changed { ["wolf/hunt.weight"] = 2, ["sheep/flee.weight"] = 0 }, recorded())
    local wolf = { name = "wolf", decisions = 3, changed = 1 }
    assert.same({ { name = "guard", decisions = 3, changed = 0 }, wolf }, result.brains)
    local change = { brain = "wolf", from = "flee", to = "hunt", count = 1, t = 2, agent = "wolf" }
    assert.same({ { change }, 6, 0 }, { result.changes, result.decisions, result.skipped })
    assert.matches("\nwolf/flee  hunt", tostring(result))
  end)

  it("keeps two of its brains apart when the game swaps one for the other", function()
    local project = { calm = u.brain { name = "calm", rest }, shy = u.brain { name = "shy", flee } }
    local world, path = u.world(), folder:fresh("game.jsonl")
    world:add({ health = 50 }, project.calm)
    local recorder = assert(world:record(path))
    world:tick(1)
    world:swap(project.calm, project.shy)
    world:tick(1)
    world:tick(1)
    recorder:stop()
    local calm = { name = "calm", decisions = 1, changed = 0 }
    local shy = { name = "shy", decisions = 2, changed = 0 }
    assert.same({ calm, shy }, tune.replay(project, path).brains)
    assert.same({ calm, shy }, tune.replay(assert(tune.load(path)), path).brains)
  end)

  it("replays only the brain that is picked", function()
    local path = recorded()
    local result = tune.replay(changed { ["wolf/hunt.weight"] = 2 }, path, { brain = "guard" })
    assert.same({ 3, 0, 3 }, { result.decisions, result.changed, result.skipped })
    assert.matches(
      'no brain in it is "sheep"',
      (select(2, tune.replay(GAME, path, { brain = "sheep" })))
    )
    expect.raises(function()
      tune.replay(GAME, path, { brain = "bear" })
    end, '"bear"')
    local strangers =
      { cat = u.brain { name = "cat", u.action "nap" }, dog = u.brain { u.action "bark" } }
    assert.matches("no brain in it is one of", (select(2, tune.replay(strangers, path))))
  end)

  it("scores the project's adverts in place of the recorded ones", function()
    local path = recorded()
    local result = tune.replay(changed { ["tea/weight"] = 0.75 }, path)
    assert.same({ 2, "tea", "tea" }, { result.changed, result.changes[1].to, result.changes[2].to })
    assert.same({ 0, {} }, { result.incomplete, result.assumed })
    assert.equal(0, tune.replay(changed { ["tea/weight"] = 9, ["tea/within"] = 4 }, path).changed)
    assert.equal(3, tune.replay(changed { ["tea/within"] = 11 }, path).incomplete)
  end)

  it("says what it cannot know of an advert that was rewritten", function()
    local path, thirst = recorded(), u.input "thirst"
    local result =
      tune.replay({ guard = GAME.guard, tea = tea { within = 10, u.consider(thirst) } }, path)
    assert.equal(3, result.incomplete)
    result = tune.replay({ guard = GAME.guard, tea = tea { within = 10, when = thirst } }, path)
    assert.matches('advert "tea" is open to the agents', result.assumed[1])
  end)

  it("keeps adverts apart that objects declare differently under one name", function()
    local path = recorded { GAME.tea, tea { within = 10, weight = 0.65 } }
    local result = tune.replay(GAME, path)
    assert.equal(0, result.changed)
    assert.matches('different adverts named "tea"', result.assumed[1])
    result = tune.replay(changed { ["tea/within"] = 1 }, path)
    assert.same({ 1, "tea" }, { result.changed, result.changes[1].from })
  end)

  it("lets each object's own advert have its own nearest", function()
    local far = u.consider(u.distance("far", { range = { 0, 6 } }))
    local path =
      recorded { tea { weight = 2, nearest = 1, far }, tea { weight = 2, nearest = 1, far } }
    assert.equal(0, command.json({ "replay", path }).changed)
  end)

  it("needs only the trace and a tuning file on a command line", function()
    local path, tuning =
      recorded(), folder:write("game.tuning", "tea/weight = 0.75\nhunt.weight = 2\n")
    assert.equal(0, command.json({ "replay", path }).changed)
    assert.equal(3, command.json({ "replay", path, "--tuning", tuning }).changed)
    assert.equal(
      2,
      command.json({ "replay", path, "--tuning", tuning, "--brain", "guard" }).changed
    )
    local result = command.run { "replay", "examples/tuning/guard.lua" }
    assert.equal(2, result.status)
    assert.matches("guard.lua is not a trace; name one after it", result.stderr)
  end)
end)
