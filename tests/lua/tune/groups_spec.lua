-- Groups in situations, proofs, fits, findings and pictures.
local expect = require "support.expect"
local lineup = require "utility.tune.proof.lineup"
local scenario = require "utility.tune.model.scenario"
local situation = require "utility.tune.model.situation"
local situation_text = require "utility.tune.model.situation_text"
local tune = require "utility.tune"
local u = require "utility"
local verdicts = require "support.verdicts"

local health = u.input("health", { range = { 0, 100 } })
local ammo = u.input("ammo", { range = { 0, 10 } })

local function armed(agent)
  return agent.armed
end

local function soldier(options)
  local combat = {
    when = armed,
    weight = 2,
    momentum = 0.5,
    aggregate = "product",
    u.consider(health),
    u.action("shoot", { u.consider(ammo) }),
    u.group("melee", { momentum = 0.25, u.action("stab", { weight = 0.5 }) }),
  }
  for key, item in pairs(options or {}) do
    combat[key] = item
  end
  return u.brain { u.group("combat", combat), u.action("rest", { weight = 0.75 }) }
end

local verdict, status = verdicts.of, verdicts.status

local function scores(brain, given)
  local by_action = {}
  for _, candidate in ipairs(tune.explain(brain, given).candidates) do
    by_action[candidate.action] = candidate.score
  end
  return by_action
end

describe("a situation with groups", function()
  it("gives the momentum of each group that `current` is in, or names", function()
    local function at(current)
      return scores(soldier(), { health = 25, ammo = 5, current = current })
    end
    assert.same({ shoot = 0.25, stab = 0.25, rest = 0.75 }, at("rest"))
    assert.same({ shoot = 0.75, stab = 0.75, rest = 0.75 }, at("shoot"))
    assert.same({ shoot = 0.75, stab = 1, rest = 0.75 }, at("stab"))
    assert.same(at("shoot"), at("combat"))
    assert.same(at("stab"), at("melee"))
  end)

  it("names a group's gate and terms after the group", function()
    assert.equal("rest", tune.explain(soldier(), { ["combat.when"] = false }).action)
    local terms = tune.explain(soldier(), { health = 100, ammo = 10 }).candidates[1].terms
    assert.same({ "combat" }, { terms[1].group, terms[2].group })
    assert.same({ "combat.health" }, tune.why_not(soldier(), "stab", { health = 0 }).vetoes)
  end)

  it("lets each action have its own time in a shared `since`", function()
    local rested = u.since("rested", { range = { 0, 8 } })
    local brain =
      u.brain { u.group("play", { u.consider(rested), u.action("a", {}), u.action("b", {}) }) }
    assert.same({ a = 0.25, b = 0.5 }, scores(brain, { rested = 4, ["a.rested"] = 2 }))
    assert.equal("refuted", status(brain, { given = { rested = { 1, 8 } }, expect = "a" }))
  end)

  it("lets each action have its own time in a `since` that is its group's weight", function()
    local rested = u.since("rested", { range = { 0, 8 } })
    local brain = u.brain {
      u.group("play", { weight = rested, u.action("a", {}), u.action("b", { weight = 0.5 }) }),
    }
    assert.same({ a = 1, b = 2 }, scores(brain, { rested = 4, ["a.rested"] = 1 }))
    assert.equal("refuted", status(brain, { given = { rested = { 1, 8 } }, expect = "a" }))
  end)

  it("says to name an action where a group will not do", function()
    expect.raises(function()
      tune.why_not(soldier(), "melee")
    end, '"melee" is a group; name one of its actions')
    expect.raises(function()
      tune.explain(soldier(), { current = "combot" })
    end, 'did you mean "combat"')
  end)
end)

describe("the targets of a group", function()
  local near, exposed = u.input("near", { of = "target" }), u.input("exposed", { of = "target" })
  local brain = u.brain {
    u.group("combat", {
      targets = "enemies",
      u.consider(u.current_target("same"), u.linear { m = 0.5, b = 0.5 }),
      u.action("shoot", { weight = 1.5, u.consider(exposed) }),
      u.group("melee", { u.action("stab", { u.consider(near) }) }),
    }),
    u.group("calm", { u.action("rest", { weight = 0.1 }) }),
  }
  local function parsed(line)
    local words = {}
    for word in line:gmatch("%S+") do
      words[#words + 1] = word
    end
    return situation_text.parse(situation.model(brain), words)
  end

  it("have one current target, though each action is given its own values", function()
    local wolf = { exposed = 0.8, near = 1 }
    local options = { context = { enemies = { wolf } }, current = "stab", target = wolf }
    local action, _, score = brain:decide({}, options)
    local given = parsed "current=stab.1 shoot.1.exposed=0.8 stab.1.near=1"
    local report = tune.explain(brain, given)
    assert.same({ action, score }, { report.action, report.score })
    assert.is_true(tune.why_not(brain, "shoot", given).wins)
    assert.equal("shoot", tune.map(brain, { x = "stab.1.near", situation = given }).winners[101])
    assert.equal("proved", status(brain, { given = given, expect = "shoot" }))
  end)

  it("are matched by name, and else by place, in situations and proofs alike", function()
    for line, place in pairs {
      ["stab.1.name=a shoot.2.name=a"] = 2,
      ["stab.1.name=a shoot.1.name=a shoot.2.name=a"] = 1,
      ["stab.1.name=a shoot.targets=2"] = 1,
      ["shoot.1.name=b"] = 1,
      ["stab.1.name=a shoot.1.name=b"] = false,
      ["stab.2.name=b shoot.1.name=b"] = false,
    } do
      local given = parsed("current=stab.1 exposed=0.8 near=1 " .. line)
      local report = tune.explain(brain, given)
      assert.equal(place, report.action == "shoot" and report.candidates[1].index, line)
      assert.equal("proved", status(brain, { given = given, expect = report.action }), line)
    end
  end)

  it("keep their current one in a counterexample where only some actions have the agent", function()
    local other = u.consider(u.current_target("same"), u.linear { m = -1, b = 1 })
    local heal = u.action("heal", { include_self = true, weight = 0.5 })
    local mixed = u.brain { u.group("aid", { targets = "all", heal, u.action("swap", { other }) }) }
    local outcome = verdict(mixed, { given = { current = "heal" }, avoid = "swap" })
    assert.equal("swap", tune.explain(mixed, outcome.counterexample).action)
  end)

  it("may be given under its name", function()
    assert.equal("rest", tune.explain(brain, parsed "melee.targets=0").action)
    assert.same(
      tune.explain(brain, parsed "current=stab.2 stab.2.near=1 stab.2.exposed=0.8").candidates,
      tune.explain(brain, parsed "current=stab.2 combat.2.near=1 shoot.2.exposed=0.8").candidates
    )
    local line = tune.map(brain, { x = "combat.1.near", situation = { exposed = 0.4 } })
    assert.same({ "shoot", "stab" }, { line.winners[1], line.winners[101] })
    local targets = { combat = { { exposed = { 0.8, 1 }, current = true } } }
    local given = { current = "stab", targets = targets }
    assert.equal("proved", status(brain, { given = given, expect = "shoot" }))
    assert.same({ combat = { { exposed = { 0.8, 1 }, current = true } } }, targets)
  end)

  it("are refused where its name leaves them in doubt", function()
    for line, message in pairs {
      ["calm.targets=0"] = '"calm" is a group that gives its actions no targets',
      ["current=melee.2"] = "as in current=stab.2",
      ["combat.1.near=1 stab.1.near=0"] = 'target 1 has "near" twice',
      ["melee.targets=0 shoot.1.exposed=1"] = "both as empty and with targets",
    } do
      expect.raises(function()
        tune.explain(brain, parsed(line))
      end, message)
    end
    expect.raises(function()
      tune.map(brain, { x = "combat.1.near", situation = parsed "shoot.targets=1 stab.targets=1" })
    end, "whose actions were each given targets")
  end)
end)

describe("a scenario with groups", function()
  it("says that a choice within what it expects is avoided", function()
    for avoid, words in pairs {
      stab = 'it chooses "stab", which is avoided, at',
      melee = 'it chooses "stab", whose group "melee" is avoided, at',
    } do
      local claim = { given = { health = 100 }, expect = "combat", avoid = avoid }
      assert.truthy(tostring(tune.test(soldier(), { claim })):find(words, 1, true))
    end
  end)

  it("may expect or avoid a group, and avoid a part of one that it expects", function()
    local fit, hurt = { health = { 80, 100 } }, { health = { 0, 30 } }
    assert.equal("proved", status(soldier(), { given = fit, expect = "combat" }))
    assert.equal("proved", status(soldier(), { given = hurt, avoid = "combat" }))
    local outcome = verdict(soldier(), { given = fit, expect = "combat", avoid = "melee" })
    assert.same({ "refuted", "stab" }, { outcome.status, outcome.chosen })
    local both = { expect = "stab", avoid = "combat" }
    expect.raises(function()
      tune.test(soldier(), { both })
    end, 'expects "stab" but avoids its group "combat"')
  end)

  it("says that it leaves a group's momentum and cooldown out", function()
    local outcome =
      verdict(soldier { cooldown = "reload" }, { given = { health = 30 }, avoid = "combat" })
    assert.equal("proved", outcome.status)
    assert.same(
      { "no cooldown is running", "no action has momentum", '"combat.when" passes' },
      outcome.assumptions
    )
    local idle =
      verdict(soldier(), { given = { health = 30, current = "combat" }, avoid = "combat" })
    assert.same({ "refuted", "combat" }, { idle.status, idle.counterexample.current })
  end)

  it("covers an agent that is idle in a group, if it lets anything run", function()
    local age = u.running("running", { range = { 0, 5 } })
    local dig = u.action("dig", { weight = 0.5, momentum = 9 })
    local sweep = u.action("sweep", { weight = 0.6, u.consider(age, u.constant(1)) })
    local brain = u.brain { u.group("chores", { momentum = 1, dig, sweep }), u.action("nap", {}) }
    local region = scenario.check(
      situation.model(brain),
      { given = { running = { 0, 1 } }, avoid = "sweep" },
      ""
    )
    assert.same({ name = "chores" }, lineup.of(situation.model(brain), region).runners[4])
  end)

  it("cancels a weight, a rank and a cutoff that vary for a whole group", function()
    local brain = u.brain {
      u.group("work", {
        weight = "zeal",
        rank = "duty",
        cutoff = "pickiness",
        u.consider(health),
        u.action("dig", { weight = 1.001 }),
        u.action("sweep", {}),
        u.group("slack", { weight = 0.5, u.action("lean", { weight = 2 }) }),
      }),
    }
    local outcome = verdict(brain, { avoid = { "sweep", "slack" } })
    assert.equal("proved", outcome.status)
    assert.is_true(outcome.work < 1e4)
    assert.same({ zeal = { 0, 5 }, duty = { -5, 5 }, pickiness = { 0, 1 } }, outcome.assumed)
  end)

  it("cancels a group's momentum, and a weight from 0, between scores that differ", function()
    local high = u.action("high", { u.consider(ammo, u.linear { m = 0.5, b = 0.5 }) })
    local low = u.action("low", { weight = 1.1, u.consider(ammo, u.linear { m = 0.4, b = 0.4 }) })
    for _, group in ipairs {
      { momentum = "grit", u.consider(health), low, high },
      { momentum = "grit", weight = "zeal", u.consider(health), high, low },
    } do
      local brain = u.brain { u.group("both", group) }
      local outcome = verdict(brain, { given = { current = "both" }, avoid = "low" })
      assert.same({ "proved", true }, { outcome.status, outcome.work < 1e4 })
    end
  end)

  it("takes the time since a group to be past its cooldown", function()
    local away = u.since("away", { action = "combat", range = { 0, 10 } })
    local function brain(cooldown)
      return u.brain {
        u.group("combat", { cooldown = cooldown, u.action("shoot", { u.consider(away) }) }),
        u.action("rest", { weight = 0.5 }),
      }
    end
    assert.equal("proved", status(brain(6), { expect = "combat" }))
    assert.equal("refuted", status(brain("reload"), { expect = "combat" }))
  end)
end)

describe("a fit with groups", function()
  local fights = { given = { health = { 40, 100 } }, expect = "combat" }

  it("moves a shared number once, by the group's path", function()
    assert.same(
      { ["combat.weight"] = 3.8 },
      tune.fit(soldier(), { fights }, { free = "combat.weight" }).params
    )
    local result = tune.fit(soldier(), { fights }, { free = "health.b" })
    assert.same({ "combat.health.b", 1 }, { result.changes[1].path, #result.changes })
  end)

  it("says why a path has no number to free", function()
    local varying = soldier { weight = "zeal", rank = "duty", cutoff = 0.1 }
    for _, case in ipairs {
      { varying, "combat.weight", 'it comes from "zeal"' },
      { { orc = varying }, "orc/combat.weight", 'it comes from "zeal"' },
      { varying, "stab.rank", 'it comes from "duty"' },
      { varying, "stab.cutoff", 'its group has it, as "combat.cutoff"' },
      { { orc = varying }, "stab.health.b", 'its group has it, as "orc/combat.health.b"' },
      { varying, "shoot.wieght", 'did you mean "shoot.weight"' },
    } do
      expect.raises(function()
        tune.fit(case[1], { fights }, { free = case[2] })
      end, case[3])
    end
  end)

  it("moves a group's momentum, and an option that its actions inherit", function()
    local stays = { given = { health = { 10, 100 }, current = "shoot" }, expect = "combat" }
    assert.equal("fitted", tune.fit(soldier(), { stays }, { free = "combat.momentum" }).status)
    local ranked = tune.fit(soldier { rank = 0 }, { fights }, { free = "combat.rank" })
    assert.same({ ["combat.rank"] = 1 }, ranked.params)
  end)
end)

describe("why not, with groups", function()
  it("offers an action a rank of its own, and its group's weight if its own varies", function()
    local result = tune.why_not(soldier { rank = -1 }, "shoot", { health = 100, ammo = 10 })
    assert.same({ path = "shoot.rank", from = -1, to = 0 }, result.rank)
    local brain = u.brain {
      u.group("work", { u.action("dig", { weight = "zeal" }) }),
      u.action("nap", { weight = 2 }),
    }
    assert.same({ path = "work.weight", from = 1, to = 2 }, tune.why_not(brain, "dig").weight)
  end)
end)

describe("check and plot, with groups", function()
  local function kinds(brain)
    local found = {}
    for i, finding in ipairs(tune.check(brain).findings) do
      found[i] = finding.kind .. " " .. (finding.path or finding.action)
    end
    return found
  end

  it("speak of a shared curve once", function()
    local plot, paths = tune.plot(soldier()), {}
    for i, curve in ipairs(plot.curves) do
      paths[i] = curve.path .. " of " .. (curve.group or curve.action)
    end
    assert.same({ "combat.health of combat", "shoot.ammo of shoot" }, paths)
    assert.truthy(
      tostring(plot):find("combat.health", 1, true) and plot:svg():find("combat.health", 1, true)
    )
    local flat = soldier { u.consider(health, u.linear { m = 0, b = 1 }) }
    assert.same({ "flat_curve combat.health" }, kinds(flat))
  end)

  it("know that an action may win by its group's momentum, once another has led the way", function()
    local function brain(first)
      return u.brain {
        u.group(
          "work",
          { momentum = 0.5, u.action("dig", first), u.action("sweep", { weight = 0.6 }) }
        ),
        u.action("nap", {}),
      }
    end
    assert.same({}, kinds(brain { weight = 2, when = armed }))
    assert.same(
      { "never_wins dig", "never_wins sweep" },
      kinds(brain { weight = 0.9, when = armed })
    )
  end)

  it("know that a group's cooldown can take a rival away", function()
    local function brain(cooldown)
      return u.brain {
        u.group("work", { cooldown = cooldown, u.action("dig", { weight = 2 }) }),
        u.action("nap", {}),
      }
    end
    assert.same({ "never_wins nap" }, kinds(brain(nil)))
    assert.same({}, kinds(brain(3)))
  end)

  it("count a group's momentum against near ties only with actions outside it", function()
    local a, b = u.action("a", { when = armed }), u.action("b", { weight = 0.99 })
    assert.same({ "near_tie a" }, kinds(u.brain { u.group("both", { momentum = 0.1, a, b }) }))
    assert.same({}, kinds(u.brain { u.group("one", { momentum = 0.1, a }), b }))
  end)
end)
