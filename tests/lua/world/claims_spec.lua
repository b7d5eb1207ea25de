local LoggedWorld = require "support.logged_world"
local expect = require "support.expect"
local u = require "utility"

local worth = u.consider(u.input("worth", { of = "target" }))
local logged, world, beds

before_each(function()
  logged = LoggedWorld { on_error = false }
  world = logged.world
  beds = { { id = "big", worth = 1, room = 2 }, { id = "cot", worth = 0.5, room = 1 } }
end)

local function sleeper(name, options)
  options.targets, options[#options + 1] = beds, worth
  return u.brain { logged:action(name, options), logged:action("stand", { fallback = true }) }
end

describe("a claim", function()
  it("goes to the first who decides, and the others decide again in the same tick", function()
    local brain = sleeper("sleep", { claim = "bed" })
    logged:add("a", brain)
    logged:add("b", brain)
    local c = logged:add("c", brain)
    assert.equal("a start sleep big, b start sleep cot, c start stand", logged:tick())
    assert.equal("", logged:tick())
    assert.equal("capacity", expect.candidate(world:explain(c), "sleep", beds[1]).status)
  end)

  it("holds against its name in any brain, and against no other name", function()
    logged:add("a", sleeper("sleep", { claim = "bed" }))
    logged:add("b", sleeper("jump", { claim = "bed" }))
    logged:add("c", sleeper("paint", { claim = "frame" }))
    assert.equal("a start sleep big, b start jump cot, c start paint big", logged:tick())
  end)

  it("takes its capacity from the target, under the action's name", function()
    local brain = sleeper("sleep", { capacity = "room" })
    for _, id in ipairs { "a", "b", "c", "d" } do
      logged:add(id, brain)
    end
    local wanted = "a start sleep big, b start sleep big, c start sleep cot, d start stand"
    assert.same({ wanted, "" }, { logged:tick(), logged:tick() })
  end)

  it("is open by the next tick once it is freed", function()
    local brain = sleeper("sleep", { claim = "bed", cooldown = 9 })
    local a = logged:add("a", brain)
    logged:add("b", brain)
    logged:tick()
    world:cancel(a)
    assert.matches("a start stand, b start sleep big$", logged:tick())
  end)

  it("that was lost in a race costs no input a second fetch", function()
    local fetched = {}
    local comfort = u.input("comfort", {
      of = "pair",
      get = function(agent, bed)
        assert.is_nil(fetched[agent.id .. bed.id])
        fetched[agent.id .. bed.id] = true
        return 1
      end,
    })
    local brain = sleeper("sleep", { claim = "bed", u.consider(comfort) })
    logged:add("a", brain)
    logged:add("b", brain)
    assert.equal("a start sleep big, b start sleep cot", logged:tick())
  end)

  it("that is lost in a race leaves the loser's running action alone", function()
    local brain = sleeper("sleep", { claim = "bed" })
    beds[1].worth = 0
    local b = { id = "b" }
    world:add(b, brain, { interval = 99 })
    logged:tick()
    world:force(logged:add("a", brain), "sleep", beds[1])
    beds[1].worth = 1
    world:wake(b)
    assert.equal("a start sleep big", logged:tick())
  end)

  it("has room for all if the field of its capacity is infinite", function()
    beds[1].room = math.huge
    local brain = sleeper("sleep", { capacity = "room" })
    for id = 1, 3 do
      logged:add(id, brain)
    end
    assert.equal("1 start sleep big, 2 start sleep big, 3 start sleep big", logged:tick())
  end)
end)

describe("a further claim", function()
  it("is refused if it is taken, and ends with the action", function()
    local a = logged:add("a", u.brain { logged:action("carry") })
    local b = logged:add("b", sleeper("sleep", { claim = "bed" }), nil, { interval = 99 })
    assert.is_false(world:claim(a, beds[2], "bed"))
    logged:tick()
    assert.is_false(world:claim(a, beds[1], "bed"))
    assert.same({ true, true }, { world:claim(a, beds[2], "bed"), world:claim(a, beds[2], "bed") })
    assert.is_false(world:claim(b, beds[2], "bed"))
    world:finish(a)
    assert.is_true(world:claim(b, beds[2], "bed"))
  end)
end)

describe("a capacity that is no number", function()
  it("is an error for the agent that wants the target", function()
    local town, bench = LoggedWorld(), { id = "bench", seats = "few" }
    town:add("a", u.brain { town:action("sit", { targets = { bench }, capacity = "seats" }) })
    assert.equal("", town:tick())
    assert.matches("seats", town.errors[1].message)
    bench.seats = 1
    assert.equal("a start sit bench", town:tick())
  end)
end)
