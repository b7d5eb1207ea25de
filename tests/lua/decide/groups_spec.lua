local expect = require "support.expect"
local u = require "utility"

local health, ammo = u.input("health"), u.input("ammo")
local near, far = { id = "near", x = 1, y = 0 }, { id = "far", x = 5, y = 0 }
local enemies = { far, near }

local function soldier(fields)
  local agent = { x = 0, y = 0, armed = true, health = 0.7, ammo = 0.3, zeal = 1.7 }
  for key, field in pairs(fields or {}) do
    agent[key] = field
  end
  return agent
end

local function scores(brain, agent, options)
  local found = {}
  for _, candidate in ipairs(brain:explain(agent, options).candidates) do
    found[candidate.action .. (candidate.target and " " .. candidate.target.id or "")] =
      candidate.score
  end
  return found
end

local function counted(name, result, asked)
  return u.input(name, {
    get = function()
      asked[name] = (asked[name] or 0) + 1
      return result
    end,
  })
end

-- Each decides for one agent, by another path of the core's.
local WAYS = {
  alone = function(brain, agent)
    return (brain:decide(agent))
  end,
  ["in a ranking"] = function(brain, agent)
    return (brain:top(agent, 1)[1] or {}).action
  end,
  ["in a world"] = function(brain, agent)
    local world = u.world()
    world:add(agent, brain)
    world:tick(1)
    return (world:current(agent))
  end,
}

local combat = u.group("combat", {
  when = u.input("armed"),
  weight = 2.3,
  targets = enemies,
  momentum = 0.125,
  u.consider(health),
  u.action("shoot", { u.consider(ammo) }),
  u.group("melee", {
    within = 2,
    momentum = 0.25,
    u.action("stab", {}),
    u.action("kick", { weight = 0.7, momentum = 0.5 }),
  }),
})
local rest = u.action("rest", { weight = 0.1 })
local guard = u.brain { combat, rest }

describe("an action in a group", function()
  it("scores in every bit as if the group's terms, gates and options were its own", function()
    local function written_out(name, weight, within, term)
      local gate = u.input("armed")
      return u.action(name, {
        u.consider(health),
        term,
        when = gate,
        weight = 2.3 * weight,
        targets = enemies,
        within = within,
      })
    end
    local flat = u.brain {
      written_out("shoot", 1, nil, u.consider(ammo)),
      written_out("stab", 1, 2),
      written_out("kick", 0.7, 2),
      rest,
    }
    for _, agent in ipairs { soldier(), soldier { armed = false }, soldier { health = 0 } } do
      assert.same(scores(flat, agent), scores(guard, agent))
      assert.same({ flat:decide(agent) }, { guard:decide(agent) })
    end
  end)

  it("multiplies weights that come from fields as it would their numbers", function()
    local function brain(outer, own)
      local action = u.action("a", { weight = own, u.consider(health) })
      return u.brain { u.group("g", { weight = outer, u.group("h", { weight = 0.3, action }) }) }
    end
    local wanted = { brain(1.7, 1.7):decide(soldier()) }
    assert.same(wanted, { brain("zeal", "zeal"):decide(soldier()) })
    assert.same(wanted, { brain("zeal", 1.7):decide(soldier()) })
    assert.equal(wanted[3], brain(1.7, "zeal"):top(soldier())[1].score)
  end)

  it("keeps an option of its own, even one that is the usual default", function()
    local self_first = { soldier { id = "me" }, near }
    local brain = u.brain {
      u.group("g", {
        rank = 2,
        include_self = true,
        targets = self_first,
        u.action("heal", {}),
        u.action("hit", { rank = 0, include_self = false }),
      }),
    }
    local report = brain:explain(self_first[1])
    assert.equal(2, expect.candidate(report, "heal", self_first[1]).rank)
    assert.equal(0, expect.candidate(report, "hit", near).rank)
    assert.equal(3, #report.candidates)
  end)

  it("is vetoed by a shared zero only if its own aggregator says so", function()
    local brain = u.brain {
      u.group("g", {
        u.consider(health),
        u.action("strict", { weight = 5 }),
        u.action("lenient", { aggregate = "mean", u.consider(ammo) }),
      }),
    }
    for _, decide in pairs(WAYS) do
      assert.equal("lenient", decide(brain, soldier { health = 0 }))
    end
  end)

  it("is named with its group in a report, as are the terms that it has from one", function()
    local report = guard:explain(soldier())
    local shoot = expect.candidate(report, "shoot", near)
    assert.same({ "combat", "combat" }, { shoot.group, shoot.terms[1].group })
    assert.is_nil(shoot.terms[2].group)
    assert.equal("melee", expect.candidate(report, "stab", near).group)
    assert.matches("\n  combat%.health ", tostring(report))
  end)
end)

describe("a group", function()
  it("gives momentum to all its candidates while the agent is in it", function()
    local plain = scores(guard, soldier())
    local function gains(current)
      local found = {}
      for key, score in pairs(scores(guard, soldier(), { current = current, target = near })) do
        found[key] = score > plain[key] and math.floor((score - plain[key]) * 8 + 0.5) or nil
      end
      return found
    end
    local function eighths(stab, kick)
      return { ["shoot near"] = 1, ["shoot far"] = 1, ["stab near"] = stab, ["kick near"] = kick }
    end
    assert.same({}, gains("rest"))
    assert.same(eighths(1, 1), gains("shoot"))
    assert.same(eighths(3, 3), gains("stab"))
    assert.same(eighths(3, 7), gains("kick"))
  end)

  it("lets that momentum carry an action that would otherwise be pruned", function()
    local brain = u.brain {
      u.action("heavy", { weight = 3 }),
      u.group("g", { momentum = 2.5, u.action("was", { weight = 0.1 }), u.action("next", {}) }),
    }
    assert.same({ "next", nil, 3.5 }, { brain:decide({}, { current = "was" }) })
    local agents, before = {}, { action = {} }
    for i = 1, 40 do
      agents[i], before.action[i] = {}, i % 2 == 0 and "was"
    end
    local chosen = brain:decide_all(agents, { current = before }).action
    assert.same({ "heavy", "next" }, { chosen[39], chosen[40] })
  end)

  for way, decide in pairs(WAYS) do
    it("that is closed or vetoed asks nothing for its actions, " .. way, function()
      for _, shut in ipairs { "when", 1 } do
        local asked = {}
        local definition = { [shut] = counted("shut", 0, asked) }
        definition[1] = definition[1] and u.consider(definition[1])
        for i = 1, 7 do
          definition[#definition + 1] = u.action("a" .. i, {
            weight = counted("weight" .. i, 1, asked),
            when = counted("gate" .. i, 1, asked),
          })
        end
        local brain = u.brain { u.group("g", definition), rest }
        assert.equal("rest", decide(brain, soldier()))
        assert.same({ shut = 1 }, asked)
      end
    end)
  end

  it("is skipped for some agents of a batch and not for others", function()
    local definition = { when = u.input("armed"), u.consider(health) }
    for i = 1, 200 do
      definition[i + 1] = u.action("a" .. i, { weight = i / 100, u.consider(ammo) })
    end
    local brain = u.brain { u.group("g", definition), u.action("wait", { weight = 0.5 }) }
    local agents = {}
    for i = 1, 600 do
      agents[i] = soldier { armed = i > 300 and i % 3 == 0, ammo = i % 10 / 10 }
    end
    local all = brain:decide_all(agents)
    for i, agent in ipairs(agents) do
      assert.equal(agent.armed and agent.ammo > 0 and "a200" or "wait", all.action[i])
      assert.equal(all.score[i], (select(3, brain:decide(agent))))
    end
  end)

  it("decides alike however many of its neighbours are closed or vetoed", function()
    local definition = { rest }
    for g, size in ipairs { 3, 30, 8 } do
      local inner = { u.consider(u.input("level" .. g)) }
      for i = 1, size do
        inner[i + 1] = u.action(g .. "." .. i, { weight = g + i / 100, u.consider(ammo) })
      end
      local gate = u.input("open" .. g)
      definition[g + 1] = u.group("outer" .. g, { when = gate, u.group("inner" .. g, inner) })
    end
    local brain = u.brain(definition)
    for state = 0, 63 do
      local agent = soldier()
      for bit, key in ipairs { "open1", "open2", "open3", "level1", "level2", "level3" } do
        agent[key] = math.floor(state / 2 ^ (bit - 1)) % 2
      end
      local best = brain:top(agent, 1)[1]
      assert.same({ best.action, nil, best.score }, { brain:decide(agent) })
    end
  end)

  it("serves several brains, each with its own settings", function()
    local other = u.brain { combat, aggregate = "min" }
    assert.near(2.3 * 0.3, scores(other, soldier())["shoot near"], 1e-6)
    assert.near(2.3 * math.sqrt(0.21), scores(guard, soldier())["shoot near"], 1e-6)
  end)

  it("is refused at once if nesting would multiply it past the limits", function()
    expect.raises(function()
      local part = u.action("a")
      for _ = 1, 30 do
        part = u.group("g", { part, part })
      end
    end, "exceed the limit")
    expect.raises(function()
      local part = u.action("a")
      for i = 1, 40 do
        part = u.group("g" .. i, { part })
      end
    end, "33 levels of groups exceed the limit of 32")
  end)
end)

describe("the numbers of a group", function()
  it("have one path each, and its actions' paths stay as they were", function()
    local numbers = guard:params()
    assert.same({ 0, 2.3, 2, 0, 0.7 }, {
      numbers["combat.health.c"],
      numbers["combat.weight"],
      numbers["melee.within"],
      numbers["shoot.ammo.c"],
      numbers["kick.weight"],
    })
    assert.is_nil(numbers["shoot.health.c"])
    assert.is_nil(numbers["stab.within"])
  end)

  it("change for all its actions at once, and leave the old brain alone", function()
    local before = scores(guard, soldier())
    local variant = guard:with { ["combat.health.m"] = 0.5, ["melee.within"] = 9 }
    local after = scores(variant:with { ["melee.weight"] = 2 }, soldier())
    assert.near(2.3 * math.sqrt(0.35 * 0.3), after["shoot far"], 1e-6)
    assert.near(2.3 * 2 * 0.35, after["stab far"], 1e-6)
    assert.same(before, scores(guard, soldier()))
  end)

  it("give way to one that is set on an action, as an older tuning file would", function()
    local variant = guard:with({ ["stab.within"] = 9 }):with { ["melee.within"] = 0.5 }
    local after = scores(variant, soldier())
    assert.is_true(after["stab far"] > 0)
    assert.equal(0, after["kick near"])
    assert.equal(9, variant:params()["stab.within"])
  end)

  it("are named when a path is wrong because of a group, or because its number varies", function()
    local shoot = u.action("shoot", { cooldown = "reload" })
    local brain =
      u.brain { u.group("g", { cooldown = 5, u.consider(health), shoot }), cutoff = "fuss" }
    for path, reason in pairs {
      ["shoot.health.c"] = 'its group has it, as "g.health.c"',
      ["shoot.cooldown"] = 'it comes from "reload"',
      ["g.shoot.weight"] = 'as "shoot.weight" does',
      ["g.rank"] = "the group declares no rank",
      cutoff = 'it comes from "fuss"',
    } do
      expect.raises(function()
        brain:with { [path] = 1 }
      end, reason)
    end
  end)

  it("may be set where the definition leaves them out", function()
    local brain = u.brain { u.group("g", { u.action("a"), u.action("b", { weight = 0.9 }) }), rest }
    assert.equal("rest", (brain:with({ ["g.cutoff"] = 1 }):decide {}))
    assert.equal(3, select(3, brain:with({ ["g.momentum"] = 2 }):decide({}, { current = "b" })))
  end)

  it("multiply to a weight of at most 1e15, or to 0 if any is 0", function()
    local nest = u.action("go", { weight = "last" })
    for depth = 1, 25 do
      nest = u.group("g" .. depth, { weight = "zeal", nest })
    end
    local brain = u.brain { nest }
    expect.near(1e15, select(3, brain:decide { zeal = 1e15, last = 1 }), 1e8)
    assert.is_nil((brain:decide { zeal = 1e15, last = 0 }))
  end)
end)
