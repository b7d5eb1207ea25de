local cover = require "support.cover"
local expect = require "support.expect"
local numerics = require "utility.tune.base.numerics"
local rounds = require "support.rounds"
local tables = require "utility.tables"
local tune = require "utility.tune"
local u = require "utility"
local verdicts = require "support.verdicts"

local parts = cover.parts()
local brain, walls = cover.brain(parts), parts.walls

local function against_idling(...)
  return u.brain { u.action("idle", { weight = 0.5 }), u.action("act", { aggregate = "min", ... }) }
end

describe("a spatial input in a situation", function()
  it("scores as it does in the game", function()
    local agent = { x = 3.2, y = 4.1, heading = 1, enemy = { x = 7.5, y = 1.5 } }
    local report, given = brain:explain(agent, { context = { squad = {} } }), { allies = 0 }
    for _, term in ipairs(report.candidates[1].terms) do
      given[term.name] = term.raw
    end
    assert.same({ "take cover", report.score }, { report.action, tune.explain(brain, given).score })
  end)

  it("is assumed to be something that it can be", function()
    local assumed = tune.explain(brain, {}).assumed
    assert.same({ false, 2, 4 }, { assumed.exposed, assumed.allies, assumed.aim })
  end)

  it("may be infinite or its default, but not what it cannot measure", function()
    assert.equal("idle", tune.explain(brain, { walk = math.huge, aim = 4 }).action)
    local wrong = { ["at most 3.14"] = { aim = 3.5 }, ["at least 0"] = { walk = -1 } }
    for wanted, given in pairs(wrong) do
      expect.raises(function()
        tune.explain(brain, given)
      end, wanted)
    end
  end)

  it("changes by whole numbers in why_not, if it is a count", function()
    local change = tune.why_not(against_idling(u.consider(parts.allies)), "act", { allies = 0 })
    assert.same({ "allies", 2 }, { change.changes[1].input, change.changes[1].to })
  end)

  it("changes for two lists of points at once in why_not, if neither is enough", function()
    local function action(name, weight, curve)
      local around = u.around { walls = walls, radius = 4 * weight }
      return u.action(name, { weight = weight, targets = around, u.consider(parts.exposed, curve) })
    end
    local wary = u.brain { action("hide", 1, u.linear {}:invert()), action("flank", 0.5) }
    local changes = tune.why_not(wary, "flank", { exposed = false }).changes
    assert.same({ 1, "exposed", true }, { #changes, changes[1].input, changes[1].value })
  end)

  it("is plotted, mapped, checked and fitted", function()
    assert.equal(5, #tune.plot(brain).curves)
    local map = tune.map(brain, { x = "aim", situation = { exposed = true, allies = 3 } })
    assert.same({ math.pi, "fight" }, { map.x.hi, map.stretches[1].action })
    assert.same({ ok = true, findings = {}, undecided = {} }, tables.copy(tune.check(brain)))
    local scenario = { given = { allies = { 0, 1 } }, avoid = "fight" }
    assert.equal("refuted", verdicts.status(brain, scenario))
    assert.equal("proved", verdicts.status(tune.fit(brain, { scenario }):tuned(), scenario))
  end)
end)

describe("a simulation of a brain that holds a grid", function()
  local folder = require "support.folder"(teardown)

  it("gives each run a brain that reads that run's grid, with its numbers", function()
    local path = folder:write(
      "heat.lua",
      [[local u = require "utility"
      local heat = u.grid { width = 1, height = 1 }
      local bask = u.action("bask", { u.consider(u.sample("heat", { grid = heat })) })
      return { brain = u.brain { bask }, run = function(brain)
        heat:set(0, 0, heat:get(0, 0) + 0.25)
        return { score = select(3, brain:decide { x = 0, y = 0 }) }
      end }]]
    )
    local tuning = folder:write("heat.tuning", "bask.weight = 2")
    local result = assert(tune.simulate(path, { seeds = 3, tuning = tuning }))
    assert.matches("\n *0%.5 ± 0\n", tostring(result))
  end)
end)

describe("a proof about space", function()
  local never = { avoid = "act" }

  local function spike_at(x)
    return u.gaussian { m = 0.01, c = x }
  end

  it("knows that sight and counts are whole, and assumes nothing by that", function()
    for _, input in ipairs { parts.allies, u.sight("sees", { to = "enemy", walls = walls }) } do
      local verdict = verdicts.of(against_idling(u.consider(input, spike_at(0.5))), never)
      assert.same({ "proved", {} }, { verdict.status, verdict.assumptions })
    end
    local at_two = against_idling(u.consider(parts.allies, spike_at(2 / 3)))
    assert.same({ allies = 2 }, verdicts.of(at_two, never).counterexample)
    assert.equal(
      "proved",
      verdicts.status(at_two, { given = { allies = { 0, 1.9 } }, avoid = "act" })
    )
    assert.equal(
      "never_wins",
      tune.check(against_idling(u.consider(parts.allies, spike_at(0.5)))).findings[1].kind
    )
  end)

  it("covers a default that nothing could measure, and nothing between", function()
    for _, options in ipairs {
      { "sight", walls = walls, default = 8 },
      { "angle", facing = "heading", default = 8 },
      { "distance", walls = walls, default = -8 },
    } do
      local given = tables.merged(options, { to = "enemy", range = { 0, options.default } })
      given[1] = nil
      local input = u[options[1]]("it", given)
      local at_default = against_idling(u.consider(input, spike_at(1)))
      local between = against_idling(u.consider(input, spike_at(0.7)))
      for _, scenario in ipairs { never, { given = { it = given.range }, avoid = "act" } } do
        assert.same({ it = options.default }, verdicts.of(at_default, scenario).counterexample)
        assert.equal("proved", verdicts.status(between, scenario))
      end
    end
  end)

  it("lets check find the action that only a default can make win", function()
    local function findings(default)
      local aim = u.angle("aim", { facing = "heading", to = "enemy", default = default })
      local made = u.brain { u.action("idle", { weight = 5 }), u.action("act", { weight = aim }) }
      return tune.check(made).findings
    end
    assert.not_equal("act", (findings(8)[1] or {}).action)
    assert.equal("act", findings(4)[1].action)
  end)

  it("ties inputs that measure one thing, and no others", function()
    local function status(options)
      local usual = { to = "home", walls = walls, range = { 0, 10 } }
      local far = u.distance("far", usual)
      local near =
        u.distance("near", tables.merged(tables.merged(usual, { range = { 8, 0 } }), options))
      return verdicts.status(against_idling(u.consider(far), u.consider(near)), never)
    end
    assert.equal("proved", status {})
    assert.equal("refuted", status { to = "work" })
    assert.equal("refuted", status { walls = u.grid { width = 2, height = 2 } })
  end)

  it("keeps an advert's input apart from a namesake on another grid", function()
    local function status(grid)
      local function heat(of)
        return u.consider(u.sample("heat", { grid = of }))
      end
      local taker = u.brain { adverts = true, u.action("stay", { heat(walls) }) }
      local go = u.action("go", { weight = 0.5, heat(grid) })
      return verdicts.status({ taker = taker, go = go }, { avoid = "go" })
    end
    assert.equal("proved", status(walls))
    assert.equal("refuted", status(u.grid { width = 2, height = 2 }))
  end)

  it("never rules out what a random brain really chooses", function()
    local random = numerics.random_from(7)
    local function any(list)
      return list[math.floor(random:unit() * #list) + 1]
    end
    local function random_input(name, kind, has_enemy)
      local options = { range = any { { 0, 1 }, { 4, 0 }, { -2, 9 }, { 0.5, 2.5 } }, to = "enemy" }
      options.default = (not has_enemy or any { true, false }) and any { 0, 1, 0.5, -1, 7 } or nil
      options.walls = (kind == "sight" or kind == "distance") and walls or nil
      options.facing = kind == "angle" and "heading" or nil
      if kind == "count" then
        options = { range = options.range, list = "squad", within = any { 3, 6 } }
      end
      return u[kind](name, options)
    end
    local function somewhere()
      return { x = 12 * random:unit(), y = 10 * random:unit(), heading = 6 * random:unit() }
    end
    for round = 1, rounds.fuzz(60) do
      local agent, definition, given = somewhere(), { aggregate = "mean" }, {}
      local kind = any { "sight", "distance", "angle", "count" }
      agent.enemy = any { true, false } and somewhere() or nil
      for i = 1, 3 do
        local curve = u.gaussian { m = 0.3, c = random:unit(), b = 0.01 }
        definition[i] =
          u.action("a" .. i, { u.consider(random_input("i" .. i, kind, agent.enemy), curve) })
      end
      local made = u.brain(definition)
      local report = made:explain(agent, { context = { squad = { somewhere(), somewhere() } } })
      for _, candidate in ipairs(report.candidates) do
        local term = candidate.terms[1]
        given[term.name] = any { false, false, term.raw, { term.raw, any { 0, 1 } } } or nil
      end
      local verdict = verdicts.of(made, { given = given, avoid = report.action })
      assert(verdict.status == "refuted", ("round %d is %s"):format(round, verdict.status))
    end
  end)
end)
