local dkjson = require "dkjson"
local models = require "utility.tune.model.models"
local recorded_situation = require "utility.tune.studio.moments.recorded_situation"
local shell = require "support.shell"
local tables = require "utility.tables"
local trace = require "utility.tune.trace.reader"
local tune = require "utility.tune"
local u = require "utility"

local hunger, cold = u.input "hunger", u.input "cold"
local nearness = u.distance("nearness", { range = { 20, 0 } })
local BUSHES = { { id = "far", x = 9, y = 0 }, { id = "near", x = 3, y = 0 } }

-- `edits` has options for any of its actions, or false to leave one out.
local function cook(edits)
  local definitions = {
    eat = { needs = { meal = true }, u.consider(hunger) },
    store = { needs = { food = true }, weight = 0.5 },
    warm = { needs = { wood = true }, u.consider(cold) },
    cook = {
      means = true,
      needs = { food = true },
      gives = { meal = true, food = false },
      cost = 4,
    },
    pick = { means = true, gives = { food = true }, targets = BUSHES, u.consider(nearness) },
    buy = { means = true, gives = { meal = true }, cost = 8 },
  }
  local brain =
    { name = "cook", speed = 2, facts = { wood = u.input("logs", { range = { 2, 3 } }) } }
  brain = tables.merged(brain, edits and edits.brain or {})
  for _, name in ipairs { "eat", "store", "warm", "cook", "pick", "buy" } do
    local edit = (edits or {})[name]
    brain[#brain + 1] = edit ~= false
        and u.action(name, tables.merged(definitions[name], edit or {}))
      or nil
  end
  return u.brain(brain)
end

describe("a trace of a game that plans", function()
  local folder = require "support.folder"(teardown)

  -- `play` gets the world and the agent; by default it ticks once.
  local function recorded(brain, play, options)
    local world, path, decisions = u.world(), folder:fresh("game.jsonl"), {}
    local agent = { id = "ann", hunger = 0.9, cold = 0.1, logs = 1, x = 0, y = 0, pace = 1 }
    world:add(agent, brain)
    local recorder = assert(world:record(path, options))
    if play then
      play(world, agent)
    else
      world:tick(1)
    end
    recorder:stop()
    for line in io.lines(path) do
      decisions[#decisions + 1] = line:find '^{"t":' and dkjson.decode(line) or nil
    end
    return path, decisions
  end

  local function twice(world)
    world:tick(1)
    world:tick(1)
  end

  local function changes(subject, path)
    local result, list = assert(tune.replay(subject, path)), {}
    for i, change in ipairs(result.changes) do
      list[i] = ("%s for %s"):format(change.to or "-", change.to_purpose or "-")
    end
    return { table.concat(list, ", "), result.incomplete }
  end

  it("replays whole before an advert comes that needs a fact which the brain only maps", function()
    local function is_lit()
      return true
    end
    local brain = cook { brain = { adverts = true, facts = { lit = is_lit } } }
    local order =
      u.action("order", { means = true, needs = { lit = true }, gives = { meal = true } })
    local path = recorded(brain, function(world)
      world:tick(1)
      world:advertise({ id = "inn", x = 0, y = 0 }, order)
      world:tick(1)
    end)
    local result = assert(tune.replay(brain, path))
    assert.same({ 2, 0, 0 }, { result.decisions, result.changed, result.incomplete })
  end)

  it("has the purpose, its chain and cost, the facts and the usable steps", function()
    local line = select(2, recorded(cook()))[1]
    assert.same(
      { "pick", "near", "eat" },
      { line.action, line.targets[line.target][1], line.purpose }
    )
    assert.same({ { { "pick", line.target }, { "cook" } }, 6.5 }, { line.chain, line.cost })
    assert.same({ meal = false, food = false, wood = false }, line.facts)
    assert.same({ { 4, nil, 4 }, { 5, line.target, 2.5 }, { 6, nil, 8 } }, line.steps)
    assert.same({ 0.9, 0.5, "no plan", "means", "means", "means" }, line.scores)
  end)

  it("has what the agent was pursuing, and which commitment it was under", function()
    for _, case in ipairs { { "eat", nil, true }, { "pick", true, nil } } do
      local line = select(2, recorded(cook { [case[1]] = { commit = true } }, twice))[2]
      assert.same(
        { "eat", case[2], case[3] },
        { line.pursued, line.committed, line.pursued_committed }
      )
    end
  end)

  it("stands for the brain in the tools", function()
    local brain = cook()
    local traced = assert(tune.load((recorded(brain))))
    local given = { hunger = 0.9, cold = 1, wood = true }
    assert.equal(tostring(tune.explain(brain, given)), tostring(tune.explain(traced, given)))
    assert.equal(tune.export(brain).csv, tune.export(traced).csv)
  end)

  it("replays another cost, other needs, and a means that is gone", function()
    local path = recorded(cook())
    assert.same({ "", 0 }, changes(cook(), path))
    assert.same({ "buy for eat", 0 }, changes(cook():with { ["buy.cost"] = 6 }, path))
    assert.same({ "cook for eat", 0 }, changes(cook { cook = { needs = {} } }, path))
    assert.same({ "buy for eat", 0 }, changes(cook { cook = false }, path))
  end)

  it("replays another range of a mapped fact", function()
    local facts = { wood = u.input("logs", { range = { 0, 1 } }) }
    local edited = cook { brain = { facts = facts }, warm = { weight = 10 } }
    assert.same({ "warm for -", 0 }, changes(edited, (recorded(cook()))))
  end)

  it("shows a change of purpose under the same step", function()
    local result = assert(tune.replay(cook():with { ["store.weight"] = 1 }, (recorded(cook()))))
    local change = { from = "pick", to = "pick", from_purpose = "eat", to_purpose = "store" }
    assert.same({ tables.merged(change, { count = 1, t = 1, agent = "ann" }) }, result.changes)
    assert.matches("pick for eat +pick for store", tostring(result))
  end)

  it("refuses a fact that it lacks, even one that is a function", function()
    local path = recorded(cook())
    for _, facts in ipairs { {}, { fire = error } } do
      local edited = cook { brain = { facts = facts }, warm = { needs = { fire = true } } }
      assert.matches('it lacks the input "fire"', select(2, tune.replay(edited, path)))
    end
  end)

  it("shows that a step's target was taken, though the agent was committed", function()
    local edits = { pick = { means = false, claim = "bush", weight = 0.1 }, buy = false }
    edits.warm = { needs = {}, weight = 20, commit = true }
    local path, lines = recorded(cook(edits), function(world)
      world:add({ id = "bob", hunger = 1, cold = 0, logs = 0, x = 0, y = 0 }, cook(edits))
      world:tick(1)
      world:tick(1)
    end, {
      agents = function(agent)
        return agent.id == "ann"
      end,
    })
    assert.same({ true, "capacity" }, { lines[2].committed, lines[2].candidates[2][3] })
    edits.eat = { rank = 1 }
    assert.same({ "pick for eat", 0 }, changes(cook(edits), path))
  end)

  it("has the targets behind a gate on the plan's cost", function()
    local cheap = u.plan_cost("cheap", { range = { 5, 0 } })
    local brain = cook { eat = { when = cheap, targets = BUSHES, u.consider(nearness) } }
    local path, lines = recorded(brain)
    assert.same({ "store", 0 }, { lines[1].purpose, lines[1].scores[1] })
    assert.same({ "buy for eat", 0 }, changes(brain:with { ["buy.cost"] = 1 }, path))
  end)

  it("cannot tell the nearest targets past a gate on the cost that differs by target", function()
    local worth = u.plan_cost("worth", { range = { u.input("x", { of = "target" }), 0 } })
    local brain = cook { eat = { filter = worth, nearest = 1, targets = BUSHES } }
    assert.equal(1, changes(brain, (recorded(brain)))[2])
  end)

  it("keeps a step's best target when it cuts the rest", function()
    local brain = cook()
    local path, lines = recorded(brain, nil, { candidates = 1 })
    assert.same({ "near", 1 }, { lines[1].targets[lines[1].target][1], lines[1].cut[1][2] })
    assert.same({ "buy for eat", 0 }, changes(brain:with { ["buy.cost"] = 1 }, path))
    assert.equal(1, changes(brain:with { ["pick.nearness.m"] = 0.5 }, path)[2])
  end)

  it("follows the order of adverts, which objects may each declare", function()
    local brain = u.brain { adverts = true, speed = "pace" }
    local path, lines = recorded(brain, function(world, agent)
      local stalls = {}
      for i = 1, 2 do
        stalls[i] = { id = i, x = 1, y = 0 }
        stalls[i].take = u.action("take", { means = true, gives = { cup = true } })
        world:advertise(stalls[i], stalls[i].take)
      end
      world:advertise(BUSHES[1], u.action("drink", { needs = { cup = true } }))
      world:tick(1)
      world:cancel(agent)
      world:withdraw(stalls[1])
      world:advertise(stalls[1], stalls[1].take)
      world:tick(1)
    end)
    assert.same({ { 1, 2, 3 }, { 2, 3, 1 } }, { lines[1].order, lines[2].order })
    assert.same({ 1, 2 }, { lines[1].advert, lines[2].advert })
    assert.same({ "", 0 }, changes(brain, path))
    assert.equal(2, changes(u.brain { adverts = true, speed = "hunger" }, path)[2])
  end)

  it("keeps a cost apart from the way to an advert, where one function gives both", function()
    local function effort(_, target)
      return target and 5 or 1
    end
    local brain = u.brain {
      adverts = true,
      travel = effort,
      u.action("eat", { needs = { meal = true } }),
      u.action("cook", { means = true, gives = { meal = true }, cost = effort }),
    }
    local _, lines = recorded(brain, function(world)
      world:advertise(BUSHES[1], u.action("buy", { means = true, gives = { meal = true } }))
      world:tick(1)
    end)
    assert.same({ 1, 5 }, { lines[1].inputs[1], lines[1].offers[1][8] })
  end)

  it("gives the studio a decision's facts and its purpose", function()
    local brain = cook { eat = { commit = true } }
    local moment = trace.with(recorded(brain, twice), function(reader)
      reader:next()
      return recorded_situation.of(models.pick(brain, "studio"), reader, (assert(reader:next())))
    end)
    local given = moment.situation
    assert.same({ false, false, 1 }, { given.meal, given.food, given.logs, given.wood })
    assert.same({ "that it was pursuing eat" }, moment.left_out)
    assert.equal("pick", tune.explain(brain, given).action)
  end)

  it("has a fit count a change of purpose among the flips", function()
    local brain = cook()
    local options = { free = "store.weight", keep = (recorded(brain)) }
    local function flips(level)
      local scenario = { given = { hunger = level, cold = 0, food = true }, expect = "store" }
      return tune.fit(brain, { scenario }, options).flips.other
    end
    assert.same({ 0, 1 }, { flips(0.6), flips(0.95) })
  end)

  it("is refused where its planning is damaged", function()
    local lines = shell.read((recorded(cook())))
    for _, case in ipairs {
      { '"purpose":"eat"', '"purpose":"eat","purpose_target":9', '"purpose_target" is unknown' },
      { '"chain":%[', '"chain":[3,', "purposes, facts or steps are wrong" },
      { '"steps":', '"order":[4],"steps":', "unknown advert" },
      { '"facts":{', '"lost":{', "has no facts" },
    } do
      local path = folder:write("damaged.jsonl", (lines:gsub(case[1], case[2])))
      assert.matches(case[3], select(2, tune.replay(cook(), path)), 1, true)
    end
    local path = folder:write("damaged.jsonl", (lines:gsub('"fact":"meal"', '"fact":"feast"')))
    assert.matches('the need "feast" is not among its facts', select(2, tune.load(path)), 1, true)
  end)
end)
