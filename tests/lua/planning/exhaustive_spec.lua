-- Holds each plan to an exhaustive search of a random domain. UTILITY_FUZZ sets the number of small
-- domains, for a longer run.
local collector = require "support.collector"
local equal = require("support.expect_reference").equal
local new_random = require "support.random"
local planning = require "support.planning"
local reference_chain = require "support.reference_chain"
local rounds = require "support.rounds"
local tables = require "utility.tables"
local u = require "utility"

local ROUNDS = rounds.fuzz(collector.is_constant and 80 or 400)

-- Few costs make many ties. All are single-precision numbers whose sums are exact.
local PRICES =
  { { 1 }, { 0 }, { 0, 1 }, { 1, 2, 3 }, { 0, 0.25, 0.5, 1, 7 }, { 2 ^ -12, 1.5, 4096 } }

local function draw_conditions(random, facts, count, truth)
  local conditions = {}
  for _ = 1, count do
    conditions[random:pick(facts)] = random:chance(truth)
  end
  return conditions
end

local function draw_step(random, domain, size)
  local facts, earlier = domain.facts, random:maybe(0.15, random:pick(domain.steps))
  local step = {
    needs = draw_conditions(random, facts, random:integer(0, size.step_needs), domain.truth),
    gives = draw_conditions(random, facts, random:integer(1, size.gives), domain.truth),
  }
  if earlier then -- It undoes that one.
    step.needs, step.gives = earlier.gives, {}
    for fact, value in pairs(earlier.gives) do
      step.gives[fact] = not value
    end
  end
  return step
end

-- The share of conditions that are `true` is its `truth`, and agents begin with few of those.
local function draw_domain(random, size)
  local domain = { facts = {}, steps = {}, prices = random:pick(PRICES) }
  domain.truth = random:pick { 0.5, 0.8, 0.8, 1 }
  for i = 1, random:integer(size.facts[1], size.facts[2]) do
    domain.facts[i] = "fact" .. i
  end
  for i = 1, random:integer(#domain.facts, 3 * #domain.facts) do
    local step = draw_step(random, domain, size)
    step.action, step.cost = "step" .. i, random:pick(domain.prices)
    step.price, step.gate = random:maybe(0.2, "price" .. i), random:maybe(0.15, "able" .. i)
    domain.steps[i] = step
  end
  local count = random:integer(size.needs[1], size.needs[2])
  domain.needs = draw_conditions(random, domain.facts, count, domain.truth)
  return domain
end

local function build(domain, term)
  local definition = { u.action("purpose", { term, needs = domain.needs }) }
  for i, step in ipairs(domain.steps) do
    definition[i + 1] = u.action(step.action, {
      means = true,
      needs = step.needs,
      gives = step.gives,
      cost = step.price or step.cost,
      when = step.gate and u.input(step.gate),
    })
  end
  return u.brain(definition)
end

-- `running` is the name of its current step, if any.
local function draw_agent(random, domain)
  local agent = { running = random:maybe(0.4, random:pick(domain.steps).action) }
  for _, fact in ipairs(domain.facts) do
    agent[fact] = random:chance(1.1 - domain.truth)
  end
  for i in ipairs(domain.steps) do
    agent["price" .. i], agent["able" .. i] = random:pick(domain.prices), random:chance(0.7)
  end
  return agent
end

local function search(domain, agent)
  local facts, steps = {}, {}
  for _, fact in ipairs(domain.facts) do
    facts[fact] = agent[fact]
  end
  for _, step in ipairs(domain.steps) do
    local is_running = step.action == agent.running
    if not step.gate or agent[step.gate] then
      local cost = is_running and 0 or agent[step.price] or step.cost
      table.insert(steps, is_running and 1 or #steps + 1, tables.merged(step, { cost = cost }))
    end
  end
  return reference_chain.search(facts, steps, domain.needs)
end

local function count_chain(seen, found, agent)
  local chain, taken = found.chain, {}
  local function count(what, applies)
    seen[what] = (seen[what] or 0) + (applies and 1 or 0)
  end
  count("no chain", not chain)
  count("a wide search", chain and found.nearer > 100)
  count("a wide search in vain", not chain and found.nearer > 100)
  count("a long chain", chain and #chain >= 5)
  count("a free chain", chain and chain[2] and chain.cost == 0)
  for i, step in ipairs(chain or {}) do
    count("a step twice", taken[step])
    count("a running step later on", i > 1 and step.action == agent.running)
    taken[step] = true
  end
end

-- Each condition that a report calls missing is unmet, and comes with all the steps that give it.
local function expect_no_plan(domain, agent, purpose, where)
  equal("no plan", purpose.status, where)
  equal(domain.needs[purpose.missing[1].fact], purpose.missing[1].value, where)
  for _, missing in ipairs(purpose.missing) do
    local listed = 0
    equal(not missing.value, agent[missing.fact], where)
    for _, step in ipairs(domain.steps) do
      if step.gives[missing.fact] == missing.value then
        listed = listed + 1
        equal(step.action, missing.steps[listed].action, where)
        equal(agent[step.gate] == false, missing.steps[listed].status == "when", where)
      end
    end
    equal(listed, #missing.steps, where)
  end
end

local function compare(seed, size, seen)
  local random = new_random(seed)
  local domain = draw_domain(random, size)
  local brain = build(domain)
  for i = 1, size.agents do
    local agent, where = draw_agent(random, domain), ("seed %d, agent %d"):format(seed, i)
    local found, plan = search(domain, agent), brain:plan(agent, { current = agent.running })
    count_chain(seen, found, agent)
    if found.chain then
      table.insert(found.chain, { action = "purpose" })
      equal(found.chain.cost, plan and plan.cost, where)
    else
      expect_no_plan(domain, agent, brain:explain(agent).candidates[1], where)
    end
    equal(planning.text(found.chain), planning.text(plan), where)
  end
end

local function expect_seen(seen, names)
  for _, name in ipairs(names) do
    assert.is_true(ROUNDS < 400 or (seen[name] or 0) >= 3, name .. " hardly came up")
  end
end

local SMALL = { facts = { 2, 6 }, needs = { 1, 4 }, step_needs = 2, gives = 3, agents = 5 }
local LARGE = { facts = { 8, 10 }, needs = { 5, 12 }, step_needs = 1, gives = 2, agents = 2 }

describe("a plan is the very chain that an exhaustive search finds", function()
  it("in small domains, with steps that undo each other, cycles, ties and costs of 0", function()
    local seen = {}
    for seed = 1, ROUNDS do
      compare(seed, SMALL, seen)
    end
    expect_seen(seen, { "no chain", "a free chain", "a step twice", "a running step later on" })
  end)

  it("in domains of hundreds of states", function()
    local seen = {}
    for seed = 1, ROUNDS / 5 do
      compare(1000000 + seed, LARGE, seen)
    end
    expect_seen(seen, { "a wide search", "a wide search in vain", "a long chain" })
  end)
end)

describe("reusing a search", function()
  -- Each is a copy of an earlier one, or differs from it in one fact, gate, cost or running step.
  local function draw_crowd(random, domain, count)
    local crowd = { draw_agent(random, domain) }
    for i = 2, count do
      local agent, fresh = tables.copy(random:pick(crowd)), draw_agent(random, domain)
      local step = random:integer(1, #domain.steps)
      local key =
        random:pick { random:pick(domain.facts), "price" .. step, "able" .. step, "running" }
      crowd[i], agent[key] = agent, fresh[key]
    end
    return crowd
  end

  -- The score tells the chain's cost.
  local effort = u.consider(u.plan_cost("effort", { range = { 40, -1 } }), u.linear { b = 0.01 })

  it("changes no result among agents that are alike or nearly so", function()
    for seed = 1, ROUNDS / 20 do
      local random = new_random(2000000 + seed)
      local domain = draw_domain(random, seed % 4 == 0 and LARGE or SMALL)
      local brain, crowd = build(domain, effort), draw_crowd(random, domain, 300)
      local current = { action = {}, target = {} }
      for i, agent in ipairs(crowd) do
        current.action[i], current.target[i] = agent.running or false, false
      end
      local all = brain:decide_all(crowd, { current = current })
      for i = #crowd, 1, -1 do
        local where = ("seed %d, agent %d"):format(seed, i)
        local action, _, score = brain:decide(crowd[i], { current = crowd[i].running })
        equal(action or false, all.action[i], where)
        equal(score or 0, all.score[i], where)
      end
    end
  end)
end)
