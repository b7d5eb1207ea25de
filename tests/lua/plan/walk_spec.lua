local u = require "utility"
local value = require "utility.declare.value"
local walk = require "utility.plan.walk"

local function one()
  return 1
end

local plan = value.spec(u.brain {
  goals = { u.goal("hunger", { rate = "appetite" }) },
  speed = "pace",
  u.action("eat", {
    u.min { u.consider(u.input("taste"), nil, { range = { "least", "most" } }), name = "all" },
    u.consider(u.input("health", { range = { 0, "max_health" } })),
    when = u.input("awake"),
    filter = u.input("fresh", { of = "target" }),
    targets = "food",
    weight = "greed",
    capacity = "seats",
    duration = one,
    effects = { hunger = math.sqrt },
  }),
}).plan
local action = plan.actions[1]

local function uses_of(walked)
  local uses = {}
  walk.inputs(plan, walked, function(index, role)
    uses[#uses + 1] = role .. " " .. plan.inputs[index].name
  end)
  return uses
end

describe("walking a plan", function()
  it("visits each term before its own, which get what its visit returned", function()
    local paths = {}
    walk.terms(action.terms, function(term, above)
      paths[#paths + 1] = above .. "." .. term.name
      return paths[#paths]
    end, "eat")
    assert.same({ "eat.all", "eat.all.taste", "eat.health" }, paths)
  end)

  it("visits every input that an action uses, with its role", function()
    assert.equal(
      "gate awake, gate fresh, term taste, lo least, hi most, term health, hi max_health, "
        .. "weight greed, goal hunger, rate appetite, duration eat.duration, "
        .. "effect eat.effects.hunger, speed pace, capacity seats",
      table.concat(uses_of(action), ", ")
    )
  end)

  it("replaces every input that an action names, in a copy", function()
    local before, replaced = uses_of(action), {}
    local copy = walk.map_inputs(action, function(reference)
      replaced[#replaced + 1] = plan.inputs[reference.input].name
      return { input = 1 }
    end)
    assert.equal(
      "awake fresh taste least most health greed seats eat.duration eat.effects.hunger",
      table.concat(replaced, " ")
    )
    local others = {}
    walk.inputs(plan, copy, function(index, role)
      others[#others + 1] = index ~= 1 and role or nil
    end)
    assert.same({ "goal", "rate", "speed" }, others)
    assert.same(before, uses_of(action))
  end)
end)
