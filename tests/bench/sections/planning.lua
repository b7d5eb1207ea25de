-- 1,000 settlers with 20 means, 12 facts and 4 purposes; and from C, a soldier's four-step plan.
local new_random = require "support.random"
local race = require "bench.race"
local settings = require "bench.settings"
local u = require "utility"

local FACTS = "axe wood fire water food meal coin ore blade hide coat shelter"

-- The name, cost, needs and gives. A minus makes a fact false.
local MEANS = {
  { "find_axe", 9, "", "axe" },
  { "buy_axe", 2, "coin", "axe -coin" },
  { "forge_axe", 3, "ore fire", "axe -ore" },
  { "chop", 2, "axe", "wood" },
  { "gather", 7, "", "wood" },
  { "kindle", 1, "wood", "fire -wood" },
  { "draw", 2, "", "water" },
  { "forage", 6, "", "food" },
  { "hunt", 4, "blade", "food hide" },
  { "buy_food", 1, "coin", "food -coin" },
  { "cook", 3, "food fire water", "meal -food -water" },
  { "roast", 8, "food fire", "meal -food -fire" },
  { "sell_wood", 2, "wood", "coin -wood" },
  { "sell_hide", 1, "hide", "coin -hide" },
  { "mine", 4, "axe", "ore" },
  { "forge_blade", 3, "ore fire", "blade -ore" },
  { "buy_blade", 5, "coin", "blade -coin" },
  { "sew", 3, "hide", "coat -hide" },
  { "build", 6, "wood axe", "shelter -wood" },
  { "pitch", 2, "hide wood", "shelter -hide -wood" },
}

-- The name, the field that it considers, and its needs.
local PURPOSES = {
  { "eat", "hunger", "meal" },
  { "sleep", "fatigue", "shelter fire" },
  { "travel", "boredom", "coat water" },
  { "fight", "anger", "blade" },
}

local function conditions(text)
  local values = {}
  for minus, fact in text:gmatch("(%-?)(%a+)") do
    values[fact] = minus == ""
  end
  return values
end

local function new_settler(workload, random)
  local agent = {}
  for _, fact in ipairs(workload.facts) do
    agent[fact] = random:chance(0.25)
  end
  for _, purpose in ipairs(workload.purposes) do
    agent[purpose.desire] = random:unit()
  end
  for _, means in ipairs(workload.has_own_costs and workload.means or {}) do
    agent[means.cost_field] = means.cost * random:integer(32, 96) / 64
  end
  return agent
end

-- A purpose scores the geometric mean of its desire and of 1 - cost / patience.
local function new_workload(has_own_costs)
  local workload = { facts = {}, means = {}, purposes = {}, agents = {}, patience = 60 }
  workload.has_own_costs = has_own_costs
  for fact in FACTS:gmatch("%a+") do
    table.insert(workload.facts, fact)
  end
  for i, row in ipairs(MEANS) do
    local means = { name = row[1], cost = row[2], cost_field = row[1] .. "_cost" }
    workload.means[i], means.needs, means.gives = means, conditions(row[3]), conditions(row[4])
  end
  for i, row in ipairs(PURPOSES) do
    workload.purposes[i] = { name = row[1], desire = row[2], needs = conditions(row[3]) }
  end
  local random = new_random(18)
  for i = 1, settings.size(1000) do
    workload.agents[i] = new_settler(workload, random)
  end
  return workload
end

local function new_brain(workload)
  local ease = u.consider(u.plan_cost("effort", { range = { workload.patience, 0 } }))
  local definition = { u.action("idle", { fallback = true }) }
  for _, purpose in ipairs(workload.purposes) do
    local options = { needs = purpose.needs, u.consider(u.input(purpose.desire)), ease }
    table.insert(definition, u.action(purpose.name, options))
  end
  for _, means in ipairs(workload.means) do
    local cost = workload.has_own_costs and means.cost_field or means.cost
    local options = { means = true, needs = means.needs, gives = means.gives, cost = cost }
    table.insert(definition, u.action(means.name, options))
  end
  return u.brain(definition)
end

local function one_by_one(name, agents, decide, versus)
  local actions, scores = {}, {}
  local function run()
    for i = 1, #agents do
      actions[i], scores[i] = decide(agents[i])
    end
  end
  return { name = name, run = run, versus = versus, result = { action = actions, score = scores } }
end

local function check_choices(event)
  local wanted = event[1].result
  for _, contender in ipairs(event) do
    contender.run()
    for i, action in ipairs(wanted.action) do
      local got, score = contender.result.action[i], contender.result.score[i]
      if got ~= action or math.abs(score - wanted.score[i]) > 1e-4 then
        local message = "%s: agent %d chose %s (%.6f), not %s (%.6f)"
        error(message:format(contender.name, i, tostring(got), score, action, wanted.score[i]), 0)
      end
    end
  end
end

local function from_lua(title, has_own_costs, target)
  local planner = require "bench.baselines.planner" -- LuaJIT cannot load it.
  local workload = new_workload(has_own_costs)
  local brain, agents, options = new_brain(workload), workload.agents, { out = {} }
  local plain = one_by_one("plain A*", agents, planner(workload, false))
  local narrowed = one_by_one("narrowed A*", agents, planner(workload, true), { { plain } })
  local event = {
    title = title,
    unit = "decision",
    count = #agents,
    seconds = 2,
    plain,
    narrowed,
    {
      name = "decide_all",
      versus = { { plain, target }, { narrowed } },
      result = options.out,
      run = function()
        brain:decide_all(agents, options)
      end,
    },
    one_by_one("decide", agents, function(agent)
      local action, _, score = brain:decide(agent)
      return action, score
    end, { { plain }, { narrowed } }),
  }
  check_choices(event)
  race.run(event)
end

local function from_c()
  local soldiers = require "bench_native.planning"()
  local versus = { { { name = "500 ns", ns = 500 }, 1 } }
  local function contender(name, is_batch)
    local function run()
      soldiers:decide(is_batch)
    end
    return { name = name, run = run, versus = versus }
  end
  race.run {
    title = "Four steps among seven actions, from C, with no search shared",
    unit = "decision",
    count = #soldiers,
    seconds = 1,
    contender("ut_decide for all", true),
    contender("ut_decide for one", false),
  }
end

local function run()
  from_lua("Settlers with the same costs", false, 20)
  from_lua("Settlers whose costs all differ", true, 5)
  from_c()
end

return { run = run }
