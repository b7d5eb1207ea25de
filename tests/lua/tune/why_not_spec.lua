local changes = require "support.winning_changes"
local expect = require "support.expect"
local random_brain = require "support.random_brain"
local tune = require "utility.tune"
local u = require "utility"

local health = u.input("health", { range = { 0, 100 } })
local falling = u.linear { m = -1, b = 1 }

local function against_half(definition)
  return u.brain { u.action("stay", { weight = 0.5 }), u.action("go", definition) }
end

describe("why not", function()
  it("finds the edge of each input and of the weight", function()
    local luck = u.input("luck")
    local brain =
      against_half { aggregate = "product", u.consider(health, falling), u.consider(luck) }
    local result = tune.why_not(brain, "go", { health = 75, luck = 1 })
    assert.same({ health = 49.99 }, changes(result))
    assert.same({ path = "go.weight", from = 1, to = 2.0001 }, result.weight)
    assert.same({ "luck" }, result.powerless)
    assert.equal("stay", result.winner.action)
    assert.matches("go (score 0.250) loses to stay (score 0.500)", tostring(result), 1, true)
  end)

  it("takes the nearer of two ways", function()
    local valley = u.points { { 0, 1 }, { 0.5, 0 }, { 1, 1 } }
    local brain = against_half { u.consider(health, valley) }
    assert.same({ health = 24.99 }, changes(tune.why_not(brain, "go", { health = 45 })))
    assert.same({ health = 75.01 }, changes(tune.why_not(brain, "go", { health = 55 })))
  end)

  it("finds a spike far narrower than its grid", function()
    local brain = against_half { u.consider(health, u.gaussian { m = 1e-5, c = 0.61803 }) }
    local result = tune.why_not(brain, "go", { health = 5 })
    expect.near(61.803, result.changes[1].to, 0.002)
    assert.same({ "health" }, result.vetoes)
    assert.is_nil(result.weight)
  end)

  it("names the value or the gate that would do", function()
    local mood = u.input("mood", { values = { glum = 0.1, fine = 0.7, merry = 1 } })
    local brain = against_half { u.consider(mood), when = print }
    assert.same({ mood = "fine" }, changes(tune.why_not(brain, "go", { mood = "glum" })))
    local shut = tune.why_not(brain, "go", { mood = "fine", ["go.when"] = false })
    assert.same({ ["go.when"] = true }, changes(shut))
  end)

  it("turns each listed target's values", function()
    local distance = u.distance("distance", { range = { 0, 40 } })
    local brain = against_half { targets = "places", u.consider(distance, falling) }
    local given = { targets = { go = { { distance = 35 }, { distance = 25 } } } }
    local result = tune.why_not(brain, "go", given)
    assert.equal("go.2.distance", result.changes[1].input)
    assert.equal(19.999, result.changes[1].to)
  end)

  it("offers a rank to an action that is outranked", function()
    local brain = u.brain { u.action("stay", { rank = 2 }), u.action("go", { weight = 9 }) }
    local result = tune.why_not(brain, "go")
    assert.same({ path = "go.rank", from = 0, to = 2 }, result.rank)
    assert.is_nil(result.weight)
  end)

  it("names the within that leaves a target out, and the input that gives it", function()
    local reach = u.input("reach", { range = { 0, 50 } })
    local brain = against_half { targets = "places", within = reach }
    local result = tune.why_not(brain, "go", { reach = 10, distance = 25 })
    local line = "\n  go.within = 10 (reach) leaves out #1 at distance 25\n"
    assert.matches(line, tostring(result), 1, true)
    assert.same({ reach = 25, distance = 10 }, changes(result))
    assert.is_nil(result.within)
  end)

  it("tells filter, within and nearest apart, each under the group that declares it", function()
    local worth, seen = u.input("worth", { of = "target" }), u.input("seen", { of = "target" })
    local go = u.action("go", { nearest = 1, u.consider(worth) })
    local trip = u.group("trip", { targets = "places", filter = seen, within = 20, go })
    local places = {
      { distance = 1, seen = 0 },
      { distance = 2, worth = 0.1 },
      { distance = 3, name = "inn" },
      { distance = 30 },
    }
    local brain = u.brain { u.action("stay", { weight = 0.5 }), trip }
    local result = tune.why_not(brain, "go", { worth = 1, targets = { go = places } })
    local lines = {
      "  trip.filter (seen) leaves out #1",
      "  trip.within = 20 leaves out #4 at distance 30",
      "  go.nearest = 1 leaves out inn at distance 3",
    }
    assert.matches(table.concat(lines, "\n"), tostring(result), 1, true)
    assert.same({ path = "go.nearest", from = 1, to = 2 }, result.nearest)
    local far = tune.why_not(brain, "go", { worth = 1, distance = 30 })
    assert.same({ path = "trip.within", from = 20, to = 30 }, far.within)
  end)

  it("names just the gates that are shut, a group's too", function()
    local go = u.action("go", { when = { print, type } })
    local brain = u.brain { u.group("trip", { when = { u.input("awake"), u.input("shod") }, go }) }
    assert.same({
      { option = "when", path = "trip.when", input = "shod" },
      { option = "when", path = "go.when#2" },
    }, tune.why_not(brain, "go", { shod = false, ["go.when#2"] = false }).obstacles)
  end)

  it("names a cutoff that vetoes, but not where a term does", function()
    local brain = u.brain { cutoff = 0.5, u.action("go", { u.consider(health) }) }
    local result = tune.why_not(brain, "go", { health = 25 })
    assert.matches("\n  cutoff = 0.5 vetoes its score of 0.250\n", tostring(result), 1, true)
    assert.same({ path = "cutoff", from = 0.5, to = 0.24999 }, result.cutoff)
    assert.same({}, tune.why_not(brain, "go", { health = 0 }).obstacles)
  end)

  it("looks far along a goal, which has no range", function()
    local brain = u.brain {
      strategy = "urgent",
      goals = { u.goal("eat"), u.goal("sleep") },
      u.action("nap", { effects = { sleep = -1 } }),
      u.action("dine", { effects = { eat = -1 } }),
    }
    expect.near(500, changes(tune.why_not(brain, "dine", { eat = 1, sleep = 500 })).eat, 0.01)
  end)

  it("has nothing to change for the winner, and refuses an unknown action", function()
    local brain = against_half { u.consider(health) }
    local result = tune.why_not(brain, "go", { health = 90 })
    assert.same({ true, {} }, { result.wins, result.changes })
    expect.raises(function()
      tune.why_not(brain, "stya")
    end, 'unknown action "stya" (did you mean "stay"?)')
  end)

  it("gives only changes that work, in random brains", function()
    local checked = 0
    for seed = 1, 6 do
      local scene = random_brain.scene(seed, { actions = 4 })
      local brain = random_brain.build(scene)
      for _, action in ipairs(scene.actions) do
        local result = tune.why_not(brain, action.name)
        for _, change in ipairs(result.changes) do
          local given = { [change.input] = change.to }
          for name, raw in pairs(result.assumed) do
            given[name] = given[name] or raw
          end
          assert.equal(action.name, tune.explain(brain, given).action)
          checked = checked + 1
        end
        if result.weight then
          local changed = brain:with { [result.weight.path] = result.weight.to }
          assert.equal(action.name, tune.explain(changed).action)
        end
      end
    end
    assert.is_true(checked > 5)
  end)
end)
