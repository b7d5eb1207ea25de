-- Facts, steps and purposes in situations.
local expect = require "support.expect"
local new_random = require "support.random"
local rounds = require "support.rounds"
local scene_scores = require "utility.tune.model.scene_scores"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local tune = require "utility.tune"
local u = require "utility"

local wood = u.input("wood", { range = { 2, 3 } })

-- It decides "use" if the fact is true, and otherwise "get".
local function needing(fact, definition)
  definition = definition or {}
  table.insert(definition, u.action("use", { needs = { [fact] = true } }))
  table.insert(definition, u.action("get", { means = true, gives = { [fact] = true } }))
  return u.brain(definition)
end

local function holds(brain, given)
  return tune.explain(brain, given).action == "use"
end

local function values(brain, given)
  return situation.check(situation.model(brain), given).values
end

local function watching(input)
  return u.action("watch", { weight = 0.1, u.consider(input) })
end

describe("a fact in a situation", function()
  for _, case in ipairs {
    { "a field" },
    { "a function", error },
    { "an input", wood },
    { "an input of its name", u.input("ready") },
    { "an input of its name with another range", u.input("ready", { range = { 5, 4 } }) },
    { "an input with values", u.input("mood", { values = { glum = 0, merry = 1 } }) },
    { "an input whose range varies", u.input("wood", { range = { "least", "most" } }) },
    { "an input of the context", u.input("day", { of = "context" }) },
  } do
    it("is a boolean, and false if left out, where it is " .. case[1], function()
      local brain = needing("ready", { facts = { ready = case[2] } })
      assert.same(
        { true, false },
        { holds(brain, { ready = true }), holds(brain, { ready = false }) }
      )
      local report = tune.explain(brain)
      assert.equal("get", report.action)
      assert.is_false(report.assumed[situation.model(brain).facts.ready.name])
    end)
  end

  it("follows the input that it is mapped to, and moves one that is left out", function()
    local brain = needing("stocked", { facts = { stocked = wood }, watching(wood) })
    assert.same({ false, true }, { holds(brain, { wood = 2 }), holds(brain, { wood = 2.1 }) })
    assert.same({}, tune.explain(brain, { wood = 2 }).assumed)
    assert.same({ wood = 2, stocked = 0 }, values(brain, { stocked = false }))
    assert.same({ wood = 2.5, stocked = 1 }, values(brain, { stocked = true }))
    assert.same({ wood = 0, stocked = 1 }, values(brain, { stocked = true, wood = 0 }))
  end)

  it("agrees with the other facts of one field", function()
    local any = u.input("any", { field = "wood" })
    local brain = needing("stocked", { facts = { stocked = wood, started = any } })
    assert.equal(1, values(brain, { stocked = true }).started)
    assert.equal(0, values(brain, { started = false }).stocked)
    local both = values(brain, { started = true, stocked = false })
    assert.is_true(both.wood > 0 and both.wood <= 2 and both.wood == both.any)
  end)

  it("is one value with the inputs that read its field", function()
    for _, name in ipairs { "armed", "weapon" } do
      local brain = needing("armed", { watching(u.input(name, { field = "armed" })) })
      assert.same({ true, false }, { holds(brain, { [name] = true }), holds(brain, {}) })
      assert.equal(1, expect.candidate(tune.explain(brain, { armed = true }), "watch").terms[1].raw)
      assert.is_false(tune.explain(brain).assumed[name])
    end
  end)

  it("is a number where its field is a count", function()
    local brain = needing("coins", { watching(u.input("coins", { range = { 5, 10 } })) })
    assert.same({ true, true }, { holds(brain, { coins = 2 }), holds(brain, { coins = true }) })
    assert.same({ coins = 0 }, tune.explain(brain).assumed)
  end)

  it("is one value with a gate of the same function", function()
    local brain = needing("lit", { facts = { lit = error }, u.action("read", { when = error }) })
    assert.equal("read", tune.explain(brain, { lit = true }).action)
    assert.same({ lit = 1 }, values(brain, { ["read.when"] = true }))
  end)

  it("has another name if an input of another field has its own", function()
    local brain = needing("lit", { watching(u.input("lit", { field = "lamp" })) })
    assert.same(
      { false, true },
      { holds(brain, { lit = 1 }), holds(brain, { ["facts.lit"] = true }) }
    )
  end)

  it("can be set where it is only given, and then sets the inputs of its field", function()
    local brain = u.brain {
      u.action("work", { gives = { tired = true } }),
      watching(u.input("fatigue", { field = "tired" })),
    }
    assert.equal(1, values(brain, { tired = true }).fatigue)
  end)

  it("is refused if it is a word", function()
    expect.raises(function()
      tune.explain(needing("lit"), { lit = "yes" })
    end, '"lit" must be true or false')
  end)
end)

describe("a situation of a brain that plans", function()
  local cook = assert(u.load "examples/tuning/cook.lua")

  it("works out the cost of a plan, and refuses to be told it", function()
    assert.equal(5, tune.explain(cook).candidates[1].terms[2].raw)
    expect.raises(function()
      tune.explain(cook, { effort = 3 })
    end, '"effort" is the cost of a plan')
  end)

  it("assumes a field at the end of that cost's range as it does any other", function()
    local effort = u.plan_cost("effort", { range = { "patience", 0 } })
    local report = tune.explain(needing("lit", { watching(effort) }), { lit = true })
    assert.same({ patience = 100 }, report.assumed)
  end)

  it("gives a purpose all its momentum, and no running time, while its step is current", function()
    local time = u.running("time", { range = { 20, 0 } })
    local brain = u.brain {
      momentum = 0.5,
      fade = 10,
      u.action("use", { needs = { lit = true }, u.consider(time) }),
      u.action("get", { means = true, gives = { lit = true }, cost = 3 }),
    }
    local report = tune.explain(brain, { current = "get", time = 5 })
    assert.same({ 1.5, 0 }, { report.score, report.plan.cost })
    assert.equal(1, tune.explain(brain, { current = "use", time = 5, lit = true }).score)
  end)

  it("tells the purpose from the first step, however it is scored", function()
    local model = situation.model(cook)
    local scenes = { situation.check(model, {}), situation.check(model, { has_meal = true }) }
    local decided, top = scene_scores.decide_all(model, scenes), scene_scores.top(model, scenes[1])
    assert.same({ { "pick", "eat" }, { "eat", "eat" } }, { decided.action, decided.purpose })
    assert.same(
      { "eat", "pick", "warm", "chop" },
      { top[1].action, top[1].step, top[2].action, top[2].step }
    )
  end)
end)

local FIELDS, FACTS = { "a", "b" }, { "a", "b", "asked", "stocked" }

local function is_asked(agent)
  return agent.answer
end

local function conditions(random, most)
  local all = {}
  for _ = 1, random:integer(1, most) do
    all[random:pick(FACTS)] = random:chance(0.9)
  end
  return all
end

local function random_action(random, name, inputs, has_target)
  local definition = { gives = random:maybe(0.7, conditions(random, 3)) }
  definition.needs = random:maybe(definition.gives and 0.4 or 1, conditions(random, 2))
  definition.weight = definition.needs and 1 or 0.3
  if definition.gives then
    definition.means = random:chance(0.6)
    definition.cost = random:maybe(0.7, random:pick { 0, 2, 3, "toil" })
  end
  definition[1] = u.consider(random:pick(inputs))
  definition[2] = has_target and u.consider(inputs.near) or nil
  definition.targets = has_target == "list" and "things" or nil
  return u.action(name, definition)
end

local function random_project(random)
  local inputs = { u.input("mood"), u.plan_cost("effort", { range = { 12, 0 } }) }
  inputs.near = u.distance("near", { range = { 10, 0 } })
  local definition = { adverts = true, facts = { asked = is_asked, stocked = wood } }
  definition.speed, definition.momentum = random:maybe(0.5, 2), 0.25
  for i = 1, 5 do
    definition[i] = random_action(random, "own" .. i, inputs, random:maybe(0.4, "list"))
  end
  local project = { brain = u.brain(definition) }
  for i = 1, 2 do
    project["advert" .. i] = random_action(random, "advert" .. i, inputs, true)
  end
  return project
end

-- The same state as an agent and as a situation.
local function random_state(random, model)
  local agent = { x = 0, y = 0, mood = random:unit(), toil = random:integer(0, 4) }
  agent.wood, agent.answer = random:integer(1, 4), random:chance(0.4)
  for _, name in ipairs(FIELDS) do
    agent[name] = random:chance(0.4)
  end
  local given = { asked = agent.answer, stocked = agent.wood > 2 }
  for name, item in pairs(agent) do
    if model.by_name[name] and name ~= "wood" then
      given[name] = item
    end
  end
  given.near = random:integer(1, 11)
  return agent, given
end

local function summary(report)
  local lines = { report.action, report.score }
  for _, candidate in ipairs(report.candidates) do
    local steps = {}
    for i, step in ipairs(candidate.plan or {}) do
      steps[i] = step.action
    end
    lines[candidate.action] = { candidate.status, candidate.score, candidate.cost, steps }
  end
  return lines
end

describe("random projects that plan", function()
  it("decide in a situation as they do in a world, and with a step as current", function()
    local with_steps = 0
    for seed in rounds.seeds(1, 80) do
      local random = new_random(seed)
      local project = random_project(random)
      local model = situation.model(project)
      local agent, given = random_state(random, model)
      local thing = { x = given.near, y = 0 }
      local context = { things = { thing } }
      local world = u.world { context = context }
      world:advertise(thing, project.advert1)
      world:advertise(thing, project.advert2)
      world:add(agent, project.brain)
      local report = tune.explain(project, given)
      assert.same(summary(world:explain(agent)), summary(report), "seed " .. seed)
      with_steps = with_steps + (report.plan and report.plan[2] and 1 or 0)

      local current = model.plan.actions[random:integer(1, 5)]
      local options = { context = context, current = current.name, target = current.list and thing }
      given =
        tables.merged(given, { current = current.name, targets = { advert1 = {}, advert2 = {} } })
      local own = summary(tune.explain(project, given))
      own.advert1, own.advert2 = nil, nil
      assert.same(summary(project.brain:explain(agent, options)), own, "seed " .. seed)
    end
    assert.is_true(with_steps >= rounds.share_of(20))
  end)
end)
