local tune = require "utility.tune"
local u = require "utility"

local health, ammo = u.input("health", { range = { 0, 100 } }), u.input("ammo")
local falling = u.linear { m = -1, b = 1 }

local function found(definition)
  local list = {}
  for i, finding in ipairs(tune.check(u.brain(definition)).findings) do
    list[i] = finding.kind .. " " .. (finding.path or finding.action)
  end
  return list
end

local function of_curve(curve)
  return found { u.action("a", { u.consider(health, curve) }) }
end

describe("check", function()
  it("finds nothing in a sound brain", function()
    local result = tune.check(u.brain {
      cutoff = 0.6,
      u.action("fight", { u.consider(health) }),
      u.action("flee", { u.consider(health, falling) }),
      u.action("idle", { fallback = true }),
    })
    assert.same({ ok = true, findings = {}, undecided = {} }, result)
    assert.equal("No findings.", tostring(result))
  end)

  it("finds actions that are outweighed, outranked or always vetoed", function()
    local strong = u.action("a", { u.consider(health, u.linear { m = 0.5, b = 0.5 }) })
    for _, weak in ipairs { { weight = 0.4 }, { rank = -1, weight = 9 }, { cutoff = 1 } } do
      weak[1] = u.consider(ammo)
      assert.same({ "never_wins b" }, found { strong, u.action("b", weak) })
    end
  end)

  it("does not accuse an action that wins only on a narrow spike", function()
    local spike = u.consider(health, u.gaussian { m = 1e-5, c = 0.61803 })
    assert.same({}, found { u.action("a", { weight = 0.5 }), u.action("b", { spike }) })
  end)

  it("does not accuse an action that a random selector can draw", function()
    local weak = u.action("b", { weight = 0.1 })
    assert.same({}, found { select = u.weighted {}, u.action("a"), weak })
    assert.same({ "never_wins b" }, found { select = u.weighted { top = 1 }, u.action("a"), weak })
  end)

  it("finds a fallback that something else always precedes", function()
    local idle = u.action("idle", { fallback = true })
    assert.same({ "unreachable_fallback idle" }, found { u.action("a"), idle })
    assert.same({}, found { u.action("a", { u.consider(health) }), idle })
    assert.same({}, found { u.action("a", { when = print }), idle })
  end)

  it("knows that in a game a list can be empty and a timer can bar an action", function()
    local idle = u.action("idle", { fallback = true })
    assert.same({}, found { u.action("a", { targets = "foes" }), idle })
    assert.same({}, found { u.action("a", { cooldown = 5 }), u.action("b", { weight = 0.5 }) })
  end)

  it("finds flat curves, unless they are meant to be", function()
    assert.same({ "flat_curve a.health" }, of_curve(u.linear { m = 0, b = 0.5 }))
    assert.same({ "flat_curve a.health" }, of_curve(u.linear { b = 2 }))
    assert.same({}, of_curve(u.constant(0.5)))
    assert.same({}, of_curve(u.linear { m = 0.001 }))
  end)

  it("tells a clipped curve from one that levels off by itself", function()
    assert.same({ "clipped_curve a.health" }, of_curve(u.linear { m = 10 }))
    assert.same({ "clipped_curve a.health" }, of_curve(u.linear { m = 5, c = 0.8 }:invert()))
    for _, curve in ipairs { u.linear { m = 2 }, u.logistic { m = 200 }, u.step {}, u.logit {} } do
      assert.same({}, of_curve(curve))
    end
  end)

  it("finds near ties, unless momentum settles them", function()
    local function twins(momentum)
      return found {
        momentum = momentum,
        u.action("a", { u.consider(health, u.linear { m = 0.1, b = 0.5 }) }),
        u.action("b", { u.consider(ammo, u.linear { m = 0.1, b = 0.5 }) }),
      }
    end
    assert.same({ "near_tie a" }, twins(0))
    assert.same({}, twins(0.1))
  end)
end)
