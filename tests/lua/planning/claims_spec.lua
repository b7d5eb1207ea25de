local LoggedWorld = require "support.logged_world"
local kitchens = require "support.kitchen"
local planning = require "support.planning"
local u = require "utility"

local under_way = kitchens.under_way

describe("a purpose's claim", function()
  it("is held from the first step, between steps and while it runs", function()
    local kitchen, al, world = under_way()
    local bo = kitchen.hungry("bo", { meal = true })
    for _, wanted in ipairs { "al start cook", "al start eat table" } do
      assert.same({ "al", "capacity" }, { kitchen.holders(), kitchen.status(bo, "eat") })
      world:finish(al)
      assert.equal("al", kitchen.holders())
      kitchen:take_log()
      assert.equal(wanted, kitchen:tick())
    end
    assert.equal("al", kitchen.holders())
    al.hunger = 0
    assert.equal("bo start eat table", kitchen.after(al))
  end)

  it("is raced for, and the loser decides again in the same tick", function()
    local kitchen = kitchens.new()
    kitchen.seats[2] = "stool"
    for _, id in ipairs { "al", "bo", "cy" } do
      kitchen.hungry(id, { sleepy = 0.25 })
    end
    assert.equal("al start pick bush, bo start pick bush, cy start nap", kitchen:tick())
    assert.same({ "al", "bo" }, { kitchen.holders "table", kitchen.holders "stool" })
  end)

  it("is not taken by one who loses the race for the step, and has no other", function()
    local kitchen = kitchens.new { eat = { capacity = 9 }, pick = { claim = "picker" } }
    for _, id in ipairs { "al", "bo", "cy" } do
      kitchen.hungry(id, { sleepy = 0.25 })
    end
    assert.equal("al start pick bush, bo start pick tree, cy start nap", kitchen:tick())
    assert.equal("al bo", kitchen.holders())
  end)

  it("does not win the race for another action of that claim, which has less room", function()
    local function on_bench(definition)
      definition.targets, definition.claim = { "bench" }, "seat"
      return definition
    end
    local brain = u.brain {
      u.action("eat", planning.rule("food", on_bench { capacity = 2 })),
      u.action("pick", planning.means("-> food")),
      u.action("lie", on_bench { weight = 2, when = u.input("tired") }),
    }
    local world, al, bo = u.world(), { tired = false, food = true }, { tired = false }
    world:add(al, brain, { paused = true })
    world:add(bo, brain)
    world:tick(1)
    world:set(al, { paused = false })
    bo.tired = true
    world:tick(1)
    assert.same({ "eat", "pick" }, { (world:current(al)), (world:current(bo)) })
  end)

  it("is the only one: a later step's target is not reserved", function()
    local kitchen, al = under_way { cook = { targets = { "stove" }, claim = "stove" } }
    assert.equal("", kitchen.holders "stove")
    assert.equal("al start cook stove", kitchen.after(al))
    assert.same({ "", "al" }, { kitchen.holders "bush", kitchen.holders "stove" })
  end)

  it("may be the step's too, and outlasts it", function()
    local kitchen, al = under_way { cook = { targets = { "table" }, claim = "seat" } }
    assert.equal("al start cook table", kitchen.after(al))
    assert.equal("al", kitchen.holders())
    kitchen.world:finish(al)
    assert.equal("al", kitchen.holders())
  end)

  it("moves with the purpose's target, while the step goes on", function()
    local kitchen = under_way()
    kitchen.seats[1] = "stool"
    assert.equal("", kitchen:tick())
    assert.same({ "", "al" }, { kitchen.holders "table", kitchen.holders "stool" })
  end)

  it("is kept when a running purpose needs steps again", function()
    local kitchen = kitchens.new()
    local al = kitchen.hungry("al", { meal = true })
    kitchen:tick()
    kitchen.hungry("bo", { meal = true })
    al.meal = false
    assert.equal("al stop eat table replaced, al start pick bush", kitchen:tick())
    assert.equal("al", kitchen.holders())
  end)

  it("may be on a point, and so may a step's", function()
    local around = u.around { grid = u.grid { width = 2, height = 1 }, radius = 2 }
    local world, crowd = u.world(), { { x = 0, y = 0 }, { x = 0, y = 0 }, { x = 0, y = 0 } }
    local brain = u.brain {
      u.action("eat", planning.rule("food", { targets = around, claim = "seat" })),
      u.action("pick", planning.means("-> food", { targets = around, claim = "picker" })),
    }
    for _, agent in ipairs(crowd) do
      world:add(agent, brain)
    end
    world:tick(1)
    collectgarbage()
    assert.equal("pick (1.5, 0.5), eat (1.5, 0.5): 0", planning.of(world, crowd[2]))
    assert.equal("nothing", planning.of(world, crowd[3]))
  end)

  it("goes to the next who wants it if an input fails while it is being granted", function()
    local patience = u.input("patience", {
      get = function(agent)
        return agent.id == "al" and error("no patience") or 1
      end,
    })
    local logged = LoggedWorld()
    local eat = { targets = { "table" }, claim = "seat", commit = patience }
    local brain = u.brain {
      logged:action("eat", planning.rule("food", eat)),
      logged:action("pick", planning.means("-> food")),
    }
    local al, bo = logged:add("al", brain), logged:add("bo", brain)
    assert.equal("bo start pick", logged:tick())
    assert.same({ bo }, logged.world:holders("table", "seat"))
    assert.same({ 1, al }, { #logged.errors, logged.errors[1].agent })
    assert.matches("no patience", logged.errors[1].message)
  end)

  it("cannot be given back by world:release", function()
    local kitchen, al, world = under_way()
    assert.is_false(world:release(al, "table", "seat"))
    assert.equal("al", kitchen.holders())
  end)
end)
