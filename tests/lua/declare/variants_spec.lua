-- What `brain:with` makes shares memory with the brain that it came from, which must never show.
local brains = require "utility.declare.brain"
local collector = require "support.collector"
local equal = require("support.expect_reference").equal
local new_random = require "support.random"
local random_brain = require "support.random_brain"
local tables = require "utility.tables"
local text = require "utility.text"
local u = require "utility"
local value = require "utility.declare.value"

local function compiled_whole(brain)
  return brains.compile(tables.copy(value.spec(brain).plan))
end

local function choice(action, target, score)
  return ("%s %s %.9g"):format(action or "-", target and target.id or "-", score or 0)
end

-- Every path that scores: one agent, a batch and a world.
local function behaviour(brain, scene, agents)
  local lines, world = {}, u.world { context = scene.context }
  local all = brain:decide_all(agents, { context = scene.context, seed = 1 })
  for i, agent in ipairs(agents) do
    local options = { context = scene.context, current = scene.actions[1].name }
    lines[#lines + 1] = choice(all.action[i], all.target[i], all.score[i])
    lines[#lines + 1] = choice(brain:decide(agent, options))
    world:add(agent, brain)
  end
  for _ = 1, 2 do
    world:tick(1)
    for i, agent in ipairs(agents) do
      lines[#lines + 1] = choice(world:current(agent))
      world:finish(agents[i - i % 2 + 1] or agent, false)
    end
  end
  return table.concat(lines, "\n")
end

-- Nil if the numbers that it drew do not go together.
local function random_variant(random, brain, scene)
  local params, changes = brain:params(), {}
  local paths = text.sorted_keys(params)
  for _ = 1, random:pick { 1, 3, 30 } do
    local path = random:pick(paths)
    local is_whole = path:find("nearest$") or path:find("capacity$") or path:find("top$")
    changes[path] = is_whole and random:integer(1, 3)
      or params[path] * random:between(0.9, 1.1)
        + (path:find("%.x%d$") and 0 or random:unit() / 4)
  end
  local action = random:pick(scene.actions)
  changes[action.name .. random:pick { ".cooldown", ".commit", ".retry_after" }] =
    random:maybe(0.3, 2)
  local ok, variant = pcall(brain.with, brain, changes)
  return ok and variant or nil
end

describe("a variant", function()
  it("of a random brain, or of its variant, does as the same brain compiled whole", function()
    local seeds, made = collector.is_constant and 6 or 120, 0
    for seed = 1, seeds * 1.2 do
      local random = new_random(seed)
      local scene = random_brain.scene(
        seed,
        { targets = seed % 2 == 0, world = seed % 4 == 0, planning = seed > seeds }
      )
      local select = seed % 5 == 0 and u.weighted { top = 2 } or nil
      local base = random_brain.build(scene, { select = select, fetch = seed % 3 > 0 and "fields" })
      local agents, brain = random_brain.agents(scene, 14), base
      local before = behaviour(compiled_whole(base), scene, agents)
      for _ = 1, 3 do
        local variant = random_variant(random, brain, scene)
        if variant then
          local wanted = behaviour(compiled_whole(variant), scene, agents)
          equal(wanted, behaviour(variant, scene, agents), "seed " .. seed)
          brain, made = variant, made + 1
        end
      end
      equal(before, behaviour(base, scene, agents), "the base of seed " .. seed)
    end
    assert.is_true(made > 2 * seeds)
  end)

  local function new_brain()
    local function zeal(agent)
      return agent.zeal
    end
    local term = u.consider(u.input("zeal", { get = zeal }), u.points { { 0, 0 }, { 1, 1 } })
    return u.brain { u.action("work", { term }), u.action("rest", { weight = 0.25 }) }
  end

  it("outlives the brain that it came from", function()
    local world, agent = u.world(), { zeal = 0.5 }
    local variant = new_brain():with({ ["work.weight"] = 4 }):with { ["rest.weight"] = 1 }
    world:add(agent, new_brain():with { ["work.weight"] = 2 })
    collector.collect()
    world:tick(1)
    assert.same({ "work", nil, 2 }, { variant:decide(agent) })
    assert.same({ "work", nil, 1 }, { world:current(agent) })
  end)

  it("keeps its own numbers in each of many variants made from it", function()
    local tuned = new_brain():with { ["work.zeal.y2"] = 0.5, ["rest.weight"] = 0.125 }
    for i = 1, 12 do
      local variant = tuned:with { ["work.weight"] = i }
      assert.same({ "work", nil, i / 2 }, { variant:decide { zeal = 1 } })
      assert.same({ "rest", nil, 0.125 }, { variant:decide { zeal = 0 } })
    end
  end)

  it("can be made by a finaliser from a brain that is about to be freed", function()
    local revived, variant
    collector.when_collected(new_brain, function(brain)
      revived, variant = brain, brain:with { ["work.weight"] = 2 }
    end)
    assert.same({ "work", nil, 2 }, { variant:decide { zeal = 1 } })
    variant = nil -- luacheck: ignore 311
    collector.collect()
    assert.error_matches(function()
      revived:with {}
    end, "finalised")
  end)

  it("has a random stream of its own", function()
    local brain = u.brain { select = u.weighted(), u.action("a"), u.action("b"), u.action("c") }
    local function draws(of)
      local drawn = {}
      for i = 1, 20 do
        drawn[i] = of:decide {}
      end
      return table.concat(drawn)
    end
    local first = draws(brain)
    assert.equal(first, draws(brain:with {}))
  end)
end)
