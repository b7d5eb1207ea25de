-- Sizes far above real use, and the budget of a search.
local collector = require "support.collector"
local expect = require "support.expect"
local new_random = require "support.random"
local planning = require "support.planning"
local rounds = require "support.rounds"
local u = require "utility"

local means, rule = planning.means, planning.rule

local function facts(prefix, first, last)
  local names = {}
  for i = first, last do
    names[#names + 1] = prefix .. i
  end
  return table.concat(names, " ")
end

-- A brain whose one purpose has those needs, with a means for each result of `rule_of(1..count)`.
local function brain_of(needs, count, rule_of)
  local definition = { u.action("win", rule(needs)), u.action("idle", { fallback = true }) }
  for i = 1, count do
    local words, cost = rule_of(i)
    definition[i + 2] = u.action("step" .. i, means(words, { cost = cost }))
  end
  return u.brain(definition)
end

local function steps_of(plan)
  local names = {}
  for i = 1, #plan - 1 do
    names[i] = plan[i].action
  end
  return table.concat(names, " ")
end

describe("a plan may have", function()
  for _, length in ipairs { 32, not collector.is_constant and 256 or nil } do
    it(("a chain of %d steps, over as many facts"):format(length), function()
      local brain = brain_of("f" .. length, length, function(i)
        return ("f%d -> f%d !f%d"):format(i - 1, i, i - 1)
      end)
      local plan = brain:plan { f0 = true }
      assert.same({ facts("step", 1, length), length }, { steps_of(plan), plan.cost })
      assert.equal(facts("step", 31, length), steps_of(brain:plan { f30 = true }))
      assert.equal("no plan", expect.candidate(brain:explain {}, "win").status)
    end)
  end

  it("32 needs that have nothing to do with each other, which it meets in order", function()
    for _, dearer in ipairs { 0, 0.25 } do
      local brain = brain_of(facts("f", 1, 32), 32, function(i)
        return "-> f" .. i, 1 + i % 5 * dearer
      end)
      assert.equal(facts("step", 1, 32), steps_of(brain:plan {}))
    end
  end)

  it("16 such needs of two steps each, with a dearer way to each", function()
    local brain = brain_of(facts("f", 1, 16), 48, function(i)
      local n = math.ceil(i / 3)
      local rules = { "-> tool" .. n, ("tool%d -> f%d"):format(n, n), "-> f" .. n }
      return rules[(i - 1) % 3 + 1], i % 3 == 0 and 3 or 1
    end)
    assert.equal(32, brain:plan({}).cost)
  end)

  it("1,024 facts, each of which counts, but no more #slow", function()
    local function brain_with(count)
      return brain_of(facts("f", 1, count), 16, function(i)
        return "-> " .. facts("f", 64 * i - 63, 64 * i)
      end)
    end
    local brain, agent = brain_with(1024), planning.conditions(facts("f", 1, 1024))
    assert.equal("win", (brain:decide(agent)))
    for _, i in ipairs { 1, 64, 65, 256, 257, 999, 1024 } do
      agent["f" .. i] = false
      assert.equal("step" .. math.ceil(i / 64), steps_of(brain:plan(agent)))
      agent["f" .. i] = true
    end
    expect.raises(function()
      brain_with(1025)
    end, "facts", "1024")
  end)

  it("a different problem for more agents than one call remembers", function()
    local brain = brain_of("fed", 2, function(i)
      return "-> fed", i == 1 and "price" or 17000.5
    end)
    local crowd = {}
    for i = 1, 17010 do
      crowd[i] = { price = i }
    end
    local chosen = brain:decide_all(crowd).action
    for i = 16990, #crowd do
      assert.equal(i <= 17000 and "step1" or "step2", chosen[i])
    end
  end)
end)

describe("the budget of a search", function()
  local MOST_RELEVANT = 19

  -- Each of 40 things is made from one or two earlier ones, which it may use up, and 20 have another
  -- recipe. It gives nothing if the purpose depends on more facts than that.
  local function crafter(random)
    local needs = ("f%d f%d"):format(random:integer(21, 40), random:integer(31, 40))
    local rules, costs, parts_of = {}, {}, {}
    for i = 1, 60 do
      local made, parts, spent = i <= 40 and i or random:integer(1, 40), "", ""
      for _ = 1, made > 8 and random:integer(1, 2) or 0 do
        local part = random:integer(math.max(1, made - 16), made - 1)
        parts, spent = parts .. " f" .. part, spent .. (random:chance(0.4) and " !f" .. part or "")
      end
      rules[i], costs[i] = ("%s -> f%d %s"):format(parts, made, spent), random:integer(1, 5)
      parts_of[made] = (parts_of[made] or "") .. parts
    end
    local relevant, count = needs, 0
    for made = 40, 1, -1 do
      if planning.conditions(relevant)["f" .. made] then
        relevant, count = relevant .. parts_of[made], count + 1
      end
    end
    return count <= MOST_RELEVANT
      and brain_of(needs, 60, function(i)
        return rules[i], costs[i]
      end)
  end

  it("is not reached by 60 means over 40 facts, as in a game of crafting", function()
    local longest = 0
    for seed in rounds.seeds(141, 220) do
      local brain = crafter(new_random(seed))
      if brain then
        local plan = brain:plan {}
        assert.equal("win", plan[#plan].action, "seed " .. seed)
        longest = math.max(longest, #plan)
      end
    end
    assert.is_true(longest >= 8)
  end)

  -- It counts in binary, so its one chain has 2 ^ bits - 1 steps.
  local function counter(bits)
    return brain_of(facts("f", 1, bits), bits, function(i)
      return ("%s !f%d -> f%d %s"):format(facts("f", 1, i - 1), i, i, facts("!f", 1, i - 1))
    end)
  end

  it("is the only limit on the length of a chain", function()
    assert.equal(255, counter(8):plan({}).cost)
  end)

  it("once passed leaves the purpose no candidate, and the report says so", function()
    local report = counter(30):explain {}
    local win = expect.candidate(report, "win")
    assert.same({ "idle", "over budget" }, { report.action, win.status })
    assert.is_nil(win.plan)
    assert.matches("win [^\n]*over budget", tostring(report))
  end)

  it("is each agent's own, so the others of a batch or a tick still plan", function()
    local brain, world = counter(30), u.world()
    local crowd = { {}, planning.conditions(facts("f", 3, 30)), {} }
    assert.same({ "idle", "step1", "idle" }, brain:decide_all(crowd).action)
    for _, agent in ipairs(crowd) do
      world:add(agent, brain)
    end
    world:tick(1)
    assert.same({ "idle", "step1" }, { world:current(crowd[1]), (world:current(crowd[2])) })
  end)
end)
