local expect = require "support.expect"
local random_brain = require "support.random_brain"
local u = require "utility"

local health, hunger = u.input("health"), u.input("hunger")

local function new_brain()
  return u.brain {
    cutoff = 0.01,
    u.action("flee", {
      weight = 5,
      u.consider(health, u.logistic { m = -12, c = 0.3 }),
      u.consider(health, u.constant(0.5)),
      u.min { u.consider(health, u.step { c = 0.125 }) },
    }),
    u.action("eat", {
      aggregate = "mean",
      u.consider(hunger, u.points { { 0, 0 }, { 1, 0.75 } }),
      u.consider(hunger, u.sampled(math.sqrt), { name = "craving", weight = 3 }),
    }),
    u.action("idle", { fallback = true }),
  }
end

local function score(brain, action, agent)
  return expect.candidate(brain:explain(agent), action).score
end

describe("brain:params", function()
  local params = new_brain():params()

  it("names numbers by action, term and parameter, defaults included", function()
    assert.same({ 5, 1 }, { params["flee.weight"], params["eat.weight"] })
    assert.same({ -12, 1 }, { params["flee.health.m"], params["flee.health.k"] })
    assert.equal(0.125, params["flee.min.health.c"])
    assert.same({ 1, 0.75 }, { params["eat.hunger.x2"], params["eat.hunger.y2"] })
    assert.same({ 3, 0.01 }, { params["eat.craving.weight"], params.cutoff })
  end)

  it("numbers a repeated sibling", function()
    assert.equal(0.5, params["flee.health#2.y"])
  end)

  it("leaves out samples, and weights that mean nothing", function()
    assert.is_nil(params["eat.craving.y2"])
    assert.is_nil(params["flee.health.weight"])
    assert.is_nil(params["idle.weight"])
  end)

  it("returns a table of the caller's own", function()
    local brain = new_brain()
    brain:params()["flee.weight"] = 0
    assert.equal(5, brain:params()["flee.weight"])
  end)

  it("keeps paths apart when names hold dots", function()
    local brain = u.brain {
      u.action("a", { aggregate = "sum", u.consider(health, nil, { name = "b", weight = 2 }) }),
      u.action("a.b", { weight = 3 }),
    }
    assert.same({ 3, 2 }, { brain:params()["a.b.weight"], brain:params()["a.b#2.weight"] })
  end)
end)

describe("brain:with", function()
  local agent = { health = 0.25, hunger = 1 }

  it("returns a changed brain and leaves the old one alone", function()
    local old = new_brain()
    local before = score(old, "flee", agent)
    local new = old:with { ["flee.weight"] = 10, ["eat.hunger.y2"] = 0.25 }
    assert.equal(2 * before, score(new, "flee", agent))
    expect.near((0.25 + 3) / 4, score(new, "eat", agent))
    assert.equal(before, score(old, "flee", agent))
    assert.same(new_brain():params(), old:params())
  end)

  it("changes one use of a shared term, and not the others", function()
    local shared = u.consider(health)
    local brain = u.brain { u.action("a", { shared }), u.action("b", { shared }) }
    brain = brain:with { ["b.health.m"] = 2 }
    assert.same({ 0.25, 0.5 }, { score(brain, "a", agent), score(brain, "b", agent) })
  end)

  it("builds on earlier changes", function()
    local params = new_brain():with({ ["flee.weight"] = 2 }):with({ cutoff = 0.5 }):params()
    assert.same({ 2, 0.5 }, { params["flee.weight"], params.cutoff })
  end)

  it("sets an option that the definition left out", function()
    assert.equal("eat", (new_brain():with({ ["flee.cutoff"] = 5 }):decide(agent)))
  end)

  it("judges the order of points once all have moved", function()
    local brain = new_brain()
    local moved = brain:with { ["eat.hunger.x1"] = 2, ["eat.hunger.x2"] = 3 }
    expect.near(0.75, score(moved, "eat", agent))
    expect.raises(function()
      brain:with { ["flee.weight"] = 1, ["eat.hunger.x1"] = 2 }
    end, '"eat.hunger"', "out of order")
    assert.same(new_brain():params(), brain:params())
  end)

  it("reaches effects, durations, rates and speed", function()
    local brain = u.brain {
      speed = 1,
      goals = { u.goal("eat", { rate = 4 }) },
      u.action("snack", { targets = { { x = 6, y = 0 } }, effects = { eat = -2 }, duration = 1 }),
    }
    brain = brain:with {
      ["snack.effects.eat"] = -3,
      ["snack.duration"] = 0.5,
      ["goals.eat.rate"] = 2,
      speed = 4,
    }
    local snack = brain:explain({ eat = 4, x = 0, y = 0 }).candidates[1]
    expect.near((4 - 3 + 2 * (0.5 + 6 / 4)) ^ 2, snack.discontentment)
  end)

  it("changes no decision when given the brain's own params", function()
    for seed = 1, 30 do
      local scene = random_brain.scene(seed)
      local brain, agents = random_brain.build(scene), random_brain.agents(scene, 10)
      local options = { context = scene.context }
      local copy = brain:with(brain:params())
      assert.same(brain:params(), copy:params())
      assert.same(brain:decide_all(agents, options), copy:decide_all(agents, options))
    end
  end)
end)
