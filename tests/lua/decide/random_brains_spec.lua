local expect = require "support.expect"
local expect_reference = require "support.expect_reference"
local new_random = require "support.random"
local random_brain = require "support.random_brain"
local reference = require "support.reference"
local rounds = require "support.rounds"
local tables = require "utility.tables"
local u = require "utility"

local expect_equal = expect_reference.equal

local function describe_choice(action, target, score)
  return ("%s %s %.9g"):format(action or "-", target and target.id or "-", score or 0)
end

local function choices(results)
  local lines = {}
  for i, action in ipairs(results.action) do
    lines[i] = describe_choice(action, results.target[i], results.score[i])
  end
  return lines
end

-- Those seeds, and then an eighth as many negative ones, whose brains plan.
local function seeds_with_planning(first, last)
  return coroutine.wrap(function()
    for seed in rounds.seeds(first, last) do
      coroutine.yield(seed)
    end
    for i = 1, rounds.fuzz(400) * (last - first + 1) / 3200 + 0.5 do
      coroutine.yield(-first - i)
    end
  end)
end

-- Agents, and as their current actions the runners-up, which momentum may now put first. Every
-- other one of the later seeds has groups. Some that plan are on their first step.
local function situation(seed, count, options)
  options = options or {}
  options = math.abs(seed) > 200 and seed % 2 == 1 and tables.merged(options, { groups = true })
    or options
  options = seed < 0 and tables.merged(options, { planning = true }) or options
  local scene = random_brain.scene(seed, options)
  local brain, agents = random_brain.build(scene), random_brain.agents(scene, count)
  local current = { action = {}, target = {} }
  for i, agent in ipairs(agents) do
    local second = i % 2 == 0 and brain:top(agent, 2, { context = scene.context })[2] or {}
    if options.planning and i % 4 == 1 then
      second.action, second.target = brain:decide(agent, { context = scene.context })
    end
    current.action[i], current.target[i] = second.action or false, second.target or false
  end
  local function alone(i)
    return {
      context = scene.context,
      current = current.action[i] or nil,
      target = current.target[i] or nil,
    }
  end
  return scene, brain, agents, { context = scene.context, current = current }, alone
end

local function spoil(random, scene, entities, probability)
  local keys = { "x", "reach", "zeal", "need1", "temper", "grade", "bulk" }
  for _, input in ipairs(scene.inputs) do
    keys[#keys + 1] = input.name
  end
  for _, entity in ipairs(entities) do
    for _, key in ipairs(keys) do
      if random:chance(probability) then
        entity[key], entity.spoilt = random:pick { 0 / 0, "bad", {} }, true
      end
    end
  end
end

describe("on random brains", function()
  for _, case in ipairs {
    { "without goals", { goals = false } },
    { "with goals", { goals = true } },
    { "with the options that only a world heeds", { world = true } },
    { "with those options and no targets", { world = true, targets = false, goals = false } },
    { "with groups and numbers that vary", { groups = true } },
    { "with groups and a world's options", { groups = true, world = true } },
    { "with planning", { planning = true } },
    {
      "with planning, groups and a world's options",
      { planning = true, groups = true, world = true },
    },
  } do
    it("every call follows the formulas " .. case[1], function()
      local sure = 0
      local seeds = case[2].planning and 30 or case[2].world and 50 or 150
      for seed in rounds.seeds(1, seeds) do
        local scene, brain, agents, together, alone = situation(seed, 8, case[2])
        local all = brain:decide_all(agents, together)
        for i, agent in ipairs(agents) do
          local wanted = reference.decide(scene, agent, alone(i))
          local where = ("seed %d, agent %d"):format(seed, i)
          expect_reference.report(wanted, where, brain:explain(agent, alone(i)))
          expect_reference.top(wanted, where, brain:top(agent, nil, alone(i)))
          expect_reference.choice(wanted, where, brain:decide(agent, alone(i)))
          expect_reference.choice(wanted, where, all.action[i], all.target[i] or nil, all.score[i])
          sure = sure + (wanted.unsure and 0 or 1)
        end
      end
      assert.is_true(sure > 0.9 * rounds.share_of(seeds) * 8)
    end)
  end

  it("large batches follow the formulas, with shared lists and with each agent's own", function()
    local listings = {}
    for seed in rounds.each(161, 172) do
      local scene, brain, agents, together, alone = situation(seed, 300, { world = true })
      local all = brain:decide_all(agents, together)
      for i, agent in ipairs(agents) do
        local wanted = reference.decide(scene, agent, alone(i))
        local where = ("seed %d, agent %d"):format(seed, i)
        expect_reference.choice(wanted, where, all.action[i], all.target[i] or nil, all.score[i])
        listings[wanted.best and wanted.best.definition.listed_by or "none"] = true
      end
    end
    local wanted = { none = true, table = true, context = true, field = true, ["function"] = true }
    assert.same(wanted, listings)
  end)

  it("decide, decide_all, top and explain agree in every bit", function()
    for seed in seeds_with_planning(201, 400) do
      local _, brain, agents, together, alone = situation(seed, 12, { targets = seed % 3 > 0 })
      for i, line in ipairs(choices(brain:decide_all(agents, together))) do
        local where, report =
          ("seed %d, agent %d"):format(seed, i), brain:explain(agents[i], alone(i))
        expect_equal(line, describe_choice(brain:decide(agents[i], alone(i))), where)
        expect_equal(line, describe_choice(report.action, report.target, report.score), where)
        local top = brain:top(agents[i], nil, alone(i))
        for n, candidate in ipairs(top) do
          local shown = expect.candidate(report, candidate.action, candidate.target)
          expect_equal(shown.score, candidate.score, where)
          expect_equal(n == 1 and "chosen" or "lost", shown.status, where)
        end
        expect_equal((report.score or 0) > 0, #top > 0, where)
      end
    end
  end)

  it("the size of a batch changes no bit", function()
    for seed in seeds_with_planning(401, 412) do
      local _, brain, agents, together, alone = situation(seed, 1000, { targets = seed % 3 > 0 })
      local wanted = {}
      for i, agent in ipairs(agents) do
        wanted[i] = describe_choice(brain:decide(agent, alone(i)))
      end
      for _, size in ipairs { 1000, 513, 257, 256, 255, 65, 17, 16, 15, 9, 2, 1 } do
        for i = #agents, size + 1, -1 do
          agents[i] = nil
        end
        local got = choices(brain:decide_all(agents, together))
        assert.equal(size, #got)
        for i = 1, size do
          expect_equal(wanted[i], got[i], ("seed %d, agent %d of %d"):format(seed, i, size))
        end
      end
    end
  end)

  it("long lists of targets follow the formulas, alone and in a batch", function()
    for seed in seeds_with_planning(421, 432) do
      local size = ({ 255, 257, 600 })[seed % 3 + 1]
      local scene, brain, agents, together, alone = situation(seed, 40, { list_size = size })
      for i, line in ipairs(choices(brain:decide_all(agents, together))) do
        expect_equal(line, describe_choice(brain:decide(agents[i], alone(i))), "seed " .. seed)
      end
      local wanted = reference.decide(scene, agents[2], alone(2))
      expect_reference.report(wanted, "seed " .. seed, brain:explain(agents[2], alone(2)))
    end
  end)

  it("costs, and fields in place of callbacks, change no bit, under any selector", function()
    local selectors =
      { u.best(), u.weighted { top = 3 }, u.softmax(), u.weighted { per_action = true }, u.best() }
    for seed in seeds_with_planning(501, 600) do
      local scene, _, agents, together = situation(seed, 20)
      together.seed = seed
      local wanted
      for _, variant in ipairs {
        {},
        { costs = 1 },
        { fetch = "fields" },
        { fetch = "callbacks", costs = 2 },
      } do
        variant.select = selectors[seed % 5 + 1]
        local got = table.concat(
          choices(random_brain.build(scene, variant):decide_all(agents, together)),
          "\n"
        )
        wanted = wanted or got
        expect_equal(wanted, got, "seed " .. seed)
      end
    end
  end)

  it("fields behind __index functions, on some objects or on all, change no bit", function()
    local function hide(entity)
      local fields = {}
      for key, value in pairs(entity) do
        fields[key], entity[key] = value, nil
      end
      setmetatable(entity, {
        __index = function(_, key)
          return fields[key]
        end,
      })
    end
    for seed in seeds_with_planning(1001, 1200) do
      local options = { goals = false, list_size = seed % 10 == 0 and 70 or nil }
      local scene, brain, agents, together, alone = situation(seed, 6, options)
      local wanted, random = choices(brain:decide_all(agents, together)), new_random(seed)
      for _, entities in ipairs { agents, scene.lists[1], scene.lists[2] } do
        for _, entity in ipairs(entities) do
          if not getmetatable(entity) and random:chance(seed % 2 == 0 and 1 or 0.3) then
            hide(entity)
          end
        end
      end
      for i, line in ipairs(choices(brain:decide_all(agents, together))) do
        local where = ("seed %d, agent %d"):format(seed, i)
        expect_equal(wanted[i], line, where)
        expect_equal(wanted[i], describe_choice(brain:decide(agents[i], alone(i))), where)
      end
    end
  end)

  it("a bad value raises, or is skipped, alike in every call", function()
    local raised, spared = 0, 0
    for seed in seeds_with_planning(701, 850) do
      local scene, brain, agents = situation(seed, 24, { targets = seed % 3 > 0 })
      local random, options, sound, wanted = new_random(seed), { context = scene.context }, {}, {}
      spoil(random, scene, { scene.lists[1][1] }, 0.02)
      spoil(random, scene, agents, 0.04)
      for i, agent in ipairs(agents) do
        local where = ("seed %d, agent %d"):format(seed, i)
        local ok, action, target, score = pcall(brain.decide, brain, agent, options)
        expect_equal(ok, pcall(brain.explain, brain, agent, options), where .. ", explain")
        expect_equal(ok, pcall(brain.decide_all, brain, { agent }, options), where .. ", batch")
        if ok then
          sound[#sound + 1], wanted[#sound + 1] = agent, describe_choice(action, target, score)
        end
        raised, spared = raised + (ok and 0 or 1), spared + (ok and agent.spoilt and 1 or 0)
      end
      local ok, results = pcall(brain.decide_all, brain, sound, options)
      assert.same(wanted, ok and choices(results) or results, "seed " .. seed)
      expect_equal(#sound == #agents, pcall(brain.decide_all, brain, agents, options), seed)
    end
    assert.is_true(math.min(raised, spared) > rounds.share_of(200))
  end)

  it("an agent is asked the same, in the same order, alone and in a batch", function()
    local calls = 0
    for seed in seeds_with_planning(901, 960) do
      local scene, asked =
        random_brain.scene(seed, { targets = false, groups = seed % 2 == 1, planning = seed < 0 }),
        {}
      local function observe(name, first)
        asked[first.id], calls = (asked[first.id] or "") .. " " .. name, calls + 1
      end
      local brain = random_brain.build(scene, { fetch = "callbacks", observe = observe })
      local agents, options = random_brain.agents(scene, 200), { context = scene.context }
      brain:decide_all(agents, options)
      local together = asked
      for _, agent in ipairs(agents) do
        asked = {}
        brain:decide(agent, options)
        expect_equal(together[agent.id], asked[agent.id], ("seed %d, %s"):format(seed, agent.id))
      end
    end
    assert.is_true(calls > rounds.share_of(10000))
  end)

  it("no callback is asked the same thing twice in one call", function()
    local calls = 0
    for seed in seeds_with_planning(601, 640) do
      local scene, seen =
        random_brain.scene(seed, { groups = seed % 2 == 1, planning = seed < 0 }), {}
      local function observe(name, first, second)
        local question = name .. " " .. first.id .. " " .. (second and second.id or "")
        expect_equal(nil, seen[question], ("seed %d, %s"):format(seed, question))
        seen[question], calls = true, calls + 1
      end
      local brain = random_brain.build(scene, { fetch = "callbacks", observe = observe })
      brain:decide_all(random_brain.agents(scene, 300), { context = scene.context })
    end
    assert.is_true(calls > rounds.share_of(10000))
  end)
end)
