-- Compares the tables of options with the core's, and takes each option of a score down every path
-- on which the core can decide.
local core = require "utility.core"
local input_kinds = require "utility.plan.input_kinds"
local options = require "utility.plan.options"
local selectors = require "utility.plan.selectors"
local tables = require "utility.tables"
local tune = require "utility.tune"
local u = require "utility"
local value = require "utility.declare.value"

local function has_feature(definition, feature)
  definition[1] = definition[1] or u.action("a")
  local features = core.features(value.spec(u.brain(definition)).plan)
  return (" " .. table.concat(features, " ") .. " "):find(" " .. feature .. " ") ~= nil
end

-- `define` gives the definition of a brain with those options.
local OWNERS = {
  {
    rows = options.action,
    define = function(given)
      given.targets = not given.fallback and "things" or nil
      given.gives = { done = true }
      return { u.action("a", given) }
    end,
  },
  {
    rows = options.goal,
    prefix = "goal_",
    define = function(given)
      return { goals = { u.goal("hunger", given) } }
    end,
  },
  { rows = options.brain, inherited_prefix = "brain_", define = tables.copy },
}
for _, kind in ipairs(selectors.list) do
  local function define(given)
    return { select = u[kind.name](given) }
  end
  OWNERS[#OWNERS + 1] = { rows = kind.options, define = define }
end

describe("the core", function()
  local ONLY_LUA = { simulate_goals = true }
  local SAMPLES = { number = 3, flag = true }
  local known = { input_host = true, select_custom = true, discontent = true }

  for _, owner in ipairs(OWNERS) do
    for _, row in ipairs(owner.rows) do
      local prefix = owner.prefix or row.brain_default ~= nil and owner.inherited_prefix or ""
      local feature, sample = prefix .. row.name, SAMPLES[row.kind]
      known[feature] = true
      if sample and not ONLY_LUA[row.name] then
        it("reads " .. feature .. ", with the same default and no narrower a rule", function()
          local function is_used(given)
            return has_feature(owner.define { [row.name] = given }, feature)
          end
          assert.is_true(is_used(row.rule and math.min(sample, row.rule.max) or sample))
          assert.is_false(is_used(row.default))
          assert.is_true(not row.rule or is_used(row.rule.max))
          assert.has_no.errors(function()
            is_used(row.rule and row.rule.min)
          end)
        end)
      end
      if row.varies_with then
        it("reads a field for " .. feature, function()
          assert.is_true(has_feature(owner.define { [row.name] = "amount" }, "varying_" .. feature))
        end)
      end
    end
  end

  it("has no option that the tables lack", function()
    local NOT_OPTIONS = { nested_terms = true, varying_range = true, offered = true, large = true }
    NOT_OPTIONS.target_range, NOT_OPTIONS.groups, NOT_OPTIONS.around = true, true, true
    for _, row in ipairs(options.group) do
      known["group_" .. row.name] = row.of_group == "own"
    end
    for prefix, names in pairs {
      input_ = tables.names(input_kinds.list),
      select_ = tables.names(selectors.list),
      strategy_ = core.names.strategies,
    } do
      for _, name in ipairs(names) do
        known[prefix .. name] = true
      end
    end
    for _, feature in ipairs(core.names.features) do
      assert.is_true(known[feature] or NOT_OPTIONS[feature], feature)
    end
  end)
end)

local THING = { x = 1, y = 0 }
local CONTEXT = { things = { THING } }
local TERMS = {
  { u.consider(u.input("level")) },
  {
    u.consider(u.input("level", {
      get = function(agent)
        return agent.level
      end,
    })),
    u.consider(u.input("level2", { field = "level" })),
  },
}

-- The heavy ones are scored first, whatever they come to.
local RIVALS = {}
for _, score in ipairs { 0.1, 0.6, 1.2, 2, 5 } do
  local slight = u.consider(u.input("level3", { field = "level" }), u.constant(0.01))
  RIVALS[#RIVALS + 1] = u.action("rival", { weight = score })
  RIVALS[#RIVALS + 1] = u.action("rival", { slight, weight = 100 * score })
end

local function new_agent()
  return { x = 0, y = 0, level = 0.5, hunger = 1 }
end

-- Every kind of brain in which "a" has those options and meets a rival.
local function each_brain(given, goals, visit)
  for _, terms in ipairs(TERMS) do
    for _, targets in ipairs { false, "things" } do
      for _, rival in ipairs(RIVALS) do
        local own = tables.merged(terms, given)
        local advert = targets and u.action("a", own)
        own.targets = targets or nil
        visit(u.brain { u.action("a", own), rival, goals = goals })
        visit(u.brain { rival, u.action("a", own), goals = goals })
        if advert then
          visit(u.brain { rival, goals = goals, adverts = true }, advert)
        end
      end
    end
  end
end

-- A report takes the choice from a decision, but its scores from a run that prunes nothing.
local function assert_sound(report)
  for _, candidate in ipairs(report.candidates) do
    assert.is_true(candidate.status ~= "lost" or candidate.score <= report.score)
  end
  return report
end

local function decide_every_way(brain, current)
  local asked = { context = CONTEXT, current = current }
  for _, action in ipairs(value.spec(brain).plan.actions) do
    asked.target = action.name == current and action.list and THING or asked.target
  end
  local report = assert_sound(brain:explain(new_agent(), asked))
  for _, candidate in ipairs(report.candidates) do
    local weight = brain:params()[candidate.action .. ".weight"]
    assert.near(weight, candidate.weight or weight, 1e-4)
  end
  local action, _, score = brain:decide(new_agent(), asked)
  assert.same({ report.action, report.score }, { action, score })
  local agents, before = {}, { action = {}, target = {}, score = {} }
  for i = 1, 40 do
    agents[i], before.score[i] = new_agent(), 0
    before.action[i], before.target[i] = current or false, asked.target or false
  end
  local all = brain:decide_all(agents, { context = CONTEXT, current = before })
  assert.same({ report.action, report.score }, { all.action[40], all.score[40] })
  return report.action .. " " .. report.score
end

local function decide_in_a_world(brain, advert, count)
  local world, agent = u.world { context = CONTEXT }, nil
  for _ = 1, count do
    agent = new_agent()
    world:add(agent, brain)
  end
  if advert then
    world:advertise(THING, advert)
  end
  local report = assert_sound(world:explain(agent))
  world:tick(0.01)
  assert.equal(report.action, (world:current(agent)))
end

-- The prover may not rule out what the scorer does.
local function assert_no_false_proof(brain)
  local given, KNOWN = {}, { level = 0.5, level2 = 0.5, level3 = 0.5, hunger = 1 }
  for _, input in ipairs(value.spec(brain).plan.inputs) do
    given[input.name] = KNOWN[input.name]
  end
  local chosen = brain:decide(new_agent(), { context = CONTEXT })
  assert.equal(0, tune.test(brain, { { given = given, avoid = chosen } }).proved, "false proofs")
end

local function outcomes(given, goals)
  local found = {}
  each_brain(given, goals, function(brain, advert)
    decide_in_a_world(brain, advert, 1)
    decide_in_a_world(brain, advert, 40)
    if not advert then
      assert_no_false_proof(brain)
      found[#found + 1] = decide_every_way(brain) .. " " .. decide_every_way(brain, "a")
    end
  end)
  return table.concat(found, "\n")
end

local TRIED = { 0, 0.25, 0.75, 3 }

-- `fade` needs time to pass; tests/lua/world/fade_spec.lua has it.
for _, row in ipairs(options.affecting("score", "goals")) do
  if row.kind == "number" and row.name ~= "fade" then
    it(row.name .. " changes a decision, alike on every path and in proofs #slow", function()
      local goals = row.affects == "goals" and { u.goal("hunger", { rate = 1 }) } or nil
      local usual, changed = outcomes({}, goals), false
      -- An action with a duration of 0 would be over before the world could be asked about it.
      for i = goals and 2 or 1, #TRIED do
        changed = outcomes({ [row.name] = TRIED[i] }, goals) ~= usual or changed
      end
      assert(changed, "no value that was tried changes a decision; has it a stage?")
    end)
  end
end

for _, row in ipairs(options.affecting("list", "candidates", "world")) do
  if row.kind == "number" then
    it(row.name .. " leaves the score of a candidate alone, as its `affects` says", function()
      for _, number in ipairs(row.rule.whole and { 1, 3 } or TRIED) do
        local definition = tables.merged(TERMS[1], { targets = "things", [row.name] = number })
        local brain = u.brain { u.action("a", definition) }
        local action, _, score = brain:decide(new_agent(), { context = CONTEXT })
        assert.equal(0.5, action and score or 0.5)
      end
    end)
  end
end
