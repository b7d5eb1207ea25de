local expect = require "support.expect"
local kitchens = require "support.kitchen"
local planning = require "support.planning"
local u = require "utility"

local plan_of, under_way = planning.of, kitchens.under_way

describe("a purpose's `commit`", function()
  it("covers the whole chain, whatever its gates and terms now say", function()
    local kitchen, al, world =
      under_way { eat = { commit = true, when = u.input("hunger", { default = 0 }) } }
    al.sleepy, al.hunger = 1, 0
    assert.equal("", kitchen:tick())
    assert.equal("committed", kitchen.status(al, "nap"))
    assert.equal("al start cook", kitchen.after(al))
    assert.same({ "cook", nil, 0.5 }, { world:current(al) })
    assert.equal("cook, eat table: 0", plan_of(world, al))
    assert.equal("al start eat table", kitchen.after(al))
    assert.equal("al start nap", kitchen.after(al))
  end)

  it("is read and counted from the first step, and afresh when the purpose starts", function()
    local kitchen = kitchens.new { eat = { commit = "resolve" } }
    local al = kitchen.hungry("al", { resolve = 3 })
    kitchen:tick()
    al.sleepy, al.resolve = 1, 2
    assert.equal("al start cook", kitchen.after(al))
    assert.equal("", kitchen:tick())
    assert.equal("al stop cook replaced, al start nap", kitchen:tick())
    al.sleepy = 0
    assert.equal("al stop nap replaced, al start cook", kitchen:tick())
    al.sleepy = 1
    assert.equal("al start eat table", kitchen.after(al))
    assert.equal("", kitchen:tick())
    assert.equal("al stop eat table replaced, al start nap", kitchen:tick())
  end)

  it("yields to a rank above the purpose's, whatever the step's", function()
    for rank, wanted in pairs { [0] = "al stop pick bush replaced, al start flee", [1] = "" } do
      local kitchen, al =
        under_way { eat = { commit = true, rank = rank }, pick = { rank = 5 - 9 * rank } }
      al.fear = 1
      assert.equal(wanted, kitchen:tick())
    end
  end)

  it("leaves the agent free to find a better chain", function()
    local kitchen, al = under_way { eat = { commit = true }, cook = { cost = 2 } }
    al.coin, al.sleepy = true, 1
    assert.equal("al stop pick bush replaced, al start buy", kitchen:tick())
  end)

  it("does not hide that a step's target has left its list", function()
    local kitchen = under_way { eat = { commit = true } }
    table.remove(kitchen.bushes, 1)
    assert.equal("al stop pick bush target_lost, al start pick tree", kitchen:tick())
  end)

  it("is void while no chain exists", function()
    local kitchen, al, world = under_way { eat = { commit = true } }
    al.sleepy = 0.25
    world:cooldown(al, "cook", 9)
    assert.equal("al stop pick bush replaced, al start nap", kitchen:tick())
    assert.equal("", kitchen.holders())
  end)
end)

describe("a running purpose", function()
  it("that is committed goes on when its needs are no longer met", function()
    local kitchen = kitchens.new { eat = { commit = true } }
    local al = kitchen.hungry("al", { meal = true })
    kitchen:tick()
    al.meal = false
    assert.same({ "", "eat table: 0" }, { kitchen:tick(), plan_of(kitchen.world, al) })
  end)

  it("keeps a claim that its step shared, when a swap gives the step another", function()
    local kitchen = kitchens.new { pick = { targets = { "table" }, claim = "seat" } }
    local al = kitchen.hungry("al")
    assert.equal("al start pick table", kitchen:tick())
    local brain = kitchen.brain_with { pick = { targets = { "table" }, claim = "crumbs" } }
    kitchen.world:set(al, { brain = brain })
    kitchen.hungry("bea")
    assert.same({ "", { al } }, { kitchen:tick(), kitchen.world:holders("table", "seat") })
  end)
end)

describe("a step's `commit`", function()
  it("holds it against a better chain, and against needs that are met", function()
    local kitchen, al = under_way { pick = { commit = 3 }, cook = { cost = 2 } }
    al.coin = true
    assert.equal("", kitchen:tick())
    al.meal = true
    assert.same({ "", "al" }, { kitchen:tick(), kitchen.holders() })
    assert.equal("al stop pick bush replaced, al start eat table", kitchen:tick())
  end)

  it("holds it against any rank up to the purpose's", function()
    for rank, wanted in pairs { [0] = "al stop pick bush replaced, al start flee", [1] = "" } do
      local kitchen, al = under_way { eat = { rank = rank }, pick = { commit = true } }
      al.fear = 1
      assert.equal(wanted, kitchen:tick())
    end
  end)

  it("puts it first in the plan, before the best chain from what it gives", function()
    local _, al, world = under_way { pick = { commit = true }, cook = { cost = 2 } }
    al.coin = true
    assert.equal("pick bush, buy, eat table: 1", plan_of(world, al))
  end)

  it("keeps its own target in every plan, even if the purpose no longer depends on it", function()
    local kitchen, al, world = under_way { pick = { commit = true } }
    kitchen.seats[2], kitchen.bushes[1] = "stool", "shrub"
    local stool = expect.candidate(world:explain(al), "eat", "stool")
    assert.equal("pick bush, cook, eat stool: 1", planning.text(stool.plan))
    world:set(
      al,
      { brain = kitchen.brain_with { pick = { commit = true }, cook = { needs = {} } } }
    )
    assert.equal("pick bush, cook, eat table: 1", plan_of(world, al))
  end)

  it("ends with the step", function()
    local kitchen, al = under_way { pick = { commit = true } }
    al.sleepy = 1
    assert.equal("", kitchen:tick())
    assert.equal("al start nap", kitchen.after(al))
  end)

  it("holds it, as a plan by itself, if no chain goes on from what it gives", function()
    local kitchen, al, world =
      under_way { pick = { commit = true }, cook = { when = u.input("lit", { default = 1 }) } }
    al.lit = false
    local report = world:explain(al)
    assert.same({ "", "pick bush: 0" }, { kitchen:tick(), plan_of(world, al) })
    assert.same({ "pick", "bush" }, { report.action, report.target })
  end)

  it("puts it first in the plan even if a swap has taken away what it gives", function()
    local kitchen, al, world = under_way { pick = { commit = true } }
    al.coin = true
    world:set(
      al,
      { brain = kitchen.brain_with { pick = { commit = true, gives = {}, means = false } } }
    )
    local report = world:explain(al)
    assert.same({ "", "pick bush, buy, eat table: 1" }, { kitchen:tick(), plan_of(world, al) })
    assert.same({ "pick", "bush" }, { report.action, report.target })
  end)
end)
