-- Adverts as steps and as purposes.
local LoggedWorld = require "support.logged_world"
local expect = require "support.expect"
local planning = require "support.planning"
local u = require "utility"

local means, plan_of, rule = planning.means, planning.of, planning.rule

-- A world with one agent, whose brain takes adverts and has what `declare(logged)` gives.
local function house(declare)
  local logged = LoggedWorld()
  local definition = declare and declare(logged) or {}
  definition.adverts, definition.simulate_goals = true, true
  local brain = u.brain(definition)
  return logged, logged:add("al", brain, nil, { interval = 1000 }), logged.world, brain
end

local function eater(logged)
  return { logged:action("eat", rule "meal") }
end

describe("an advert", function()
  it("can be a step of the brain's own purpose", function()
    local logged, al, world = house(eater)
    assert.is_nil(world:plan(al))
    world:advertise("oven", logged:action("bake", means("-> meal", { duration = 1 })))
    assert.equal("al start bake oven, al stop bake oven done", logged:tick())
    assert.equal("al start eat", logged:tick())
  end)

  it("can be a purpose, with the brain's own steps", function()
    local logged, al, world = house(function(logged)
      return { logged:action("search", means "-> key") }
    end)
    world:advertise("chest", logged:action("loot", rule "key"))
    assert.equal("search, loot chest: 1", plan_of(world, al))
  end)

  it("can be both, in a brain that has never heard of planning", function()
    local logged, al, world = house()
    world:advertise("oven", logged:action("bake", rule("open", { duration = 1 })))
    world:advertise("door", logged:action("unlock", means("key -> open", { duration = 1 })))
    world:advertise("hook", logged:action("take", means("-> key", { duration = 1 })))
    assert.equal("take hook, unlock door, bake oven: 2", plan_of(world, al))
    for _, step in ipairs { "take hook", "unlock door", "bake oven" } do
      assert.equal(("al start %s, al stop %s done"):format(step, step), logged:tick())
    end
  end)

  it("is no step for a brain that takes none", function()
    local logged = LoggedWorld()
    local al = logged:add("al", u.brain(eater(logged)))
    logged.world:advertise("oven", logged:action("bake", means "-> meal"))
    assert.is_nil(logged.world:plan(al))
  end)

  it("reads a fact as the deciding brain maps it, or else from the agent's field", function()
    local logged, al, world = house(function()
      return { facts = { key = u.input("keys") } }
    end)
    local bo = logged:add("bo", u.brain { adverts = true }, { key = true })
    world:advertise("chest", logged:action("loot", rule "key"))
    al.key, al.keys = true, 0
    assert.same({ "nothing", "loot chest: 0" }, { plan_of(world, al), plan_of(world, bo) })
    al.key, al.keys = false, 2
    assert.equal("loot chest: 0", plan_of(world, al))
  end)

  it("leaves a fact that the deciding brain maps to the game", function()
    local logged, al, world = house(function(logged)
      return { facts = { meal = u.input("meals", { default = 0 }) }, eater(logged)[1] }
    end)
    world:advertise("oven", logged:action("bake", means("-> meal warm", { duration = 1 })))
    logged:tick()
    assert.same({ warm = true }, { meal = al.meal, warm = al.warm })
  end)

  it("is one step with its best object, and comes after the brain's own among equals", function()
    local logged, al, world = house(function(logged)
      return { eater(logged)[1], logged:action("cook", means("-> meal", { cost = "toil" })) }
    end)
    local heat = u.input("heat", { of = "target" })
    local bake = logged:action("bake", means("-> meal", { u.consider(heat), cost = heat }))
    world:advertise({ id = "cold", heat = 0.25 }, bake)
    world:advertise({ id = "hot", heat = 1 }, bake)
    al.toil = 1
    assert.equal("cook, eat: 1", plan_of(world, al))
    al.toil = 2
    assert.equal("bake hot, eat: 1", plan_of(world, al))
  end)

  it("is a step of its own beside another of the same name", function()
    local logged, al, world = house(eater)
    world:advertise("oven", logged:action("use", means "dough -> meal"))
    world:advertise("bowl", logged:action("use", means "-> dough"))
    assert.equal("use bowl, use oven, eat: 2", plan_of(world, al))
  end)

  it("that is taken is planned around, and is named when nothing else will do", function()
    local logged, _, world, brain = house(eater)
    world:advertise("oven", logged:action("bake", means("-> meal", { claim = "cook" })))
    world:advertise("fire", logged:action("roast", means("-> meal", { claim = "cook", cost = 5 })))
    logged:add("bo", brain)
    local cy = logged:add("cy", brain)
    assert.equal("al start bake oven, bo start roast fire", logged:tick())
    local eat = expect.candidate(world:explain(cy), "eat")
    assert.equal("meal (bake: capacity, roast: capacity)", planning.missing(eat))
  end)

  it("that is withdrawn as a step leaves the purpose to find another", function()
    local logged, _, world = house(function(logged)
      return { logged:action("eat", rule("meal", { targets = { "table" }, claim = "seat" })) }
    end)
    world:advertise("oven", logged:action("bake", means "-> meal"))
    world:advertise("fire", logged:action("roast", means("-> meal", { cost = 5 })))
    logged:tick()
    world:withdraw("oven")
    assert.equal(1, #world:holders("table"))
    assert.equal("al stop bake oven target_lost, al start roast fire", logged:tick())
  end)

  it(
    "that is withdrawn, replaced or removed as a purpose is dropped, and wakes the agent",
    function()
      for _, take_away in ipairs {
        function(world)
          world:withdraw("chest", "loot")
        end,
        function(world)
          world:advertise("chest", u.action("loot", { weight = 0 }))
        end,
        function(world)
          world:remove("chest")
        end,
      } do
        local logged, _, world = house(function(logged)
          return { logged:action("search", means "-> key") }
        end)
        world:advertise(
          "chest",
          logged:action("loot", rule("key", { claim = "lid", commit = true }))
        )
        assert.equal("al start search", logged:tick())
        take_away(world)
        assert.same({}, world:holders("chest"))
        assert.equal("al stop search replaced", logged:tick())
      end
    end
  )
end)
