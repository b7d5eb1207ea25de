local expect = require "support.expect"
local u = require "utility"

local function crowd(count, make)
  local agents = {}
  for i = 1, count do
    agents[i] = make(i)
  end
  return agents
end

-- The same choice for an agent alone, in a report and at the end of a batch.
local function decide(brain, agent, options)
  local action, target, score = brain:decide(agent, options)
  local report, before = brain:explain(agent, options), { action = {}, target = {} }
  local agents = crowd(40, function(i)
    before.action[i], before.target[i] = options and options.current, options and options.target
    return agent
  end)
  local all = brain:decide_all(agents, { context = options and options.context, current = before })
  assert.same({ action, target, score }, { report.action, report.target, report.score })
  assert.same({ action or false, score or 0 }, { all.action[40], all.score[40] })
  return action, target, score
end

local function from_callback(name)
  return u.input(name, {
    get = function(agent)
      return agent[name]
    end,
  })
end

local small, large = { x = 3, y = 0, max_hp = 50 }, { x = 6, y = 0, max_hp = 200 }

for kind, number in pairs {
  ["a field"] = tostring,
  ["an input"] = u.input,
  ["a callback"] = from_callback,
} do
  describe("a number from " .. kind, function()
    it("ranks an action for each agent", function()
      local brain = u.brain {
        u.action("work", { weight = 5, rank = 1 }),
        u.action("flee", { weight = 0.5, rank = number("fear") }),
        u.action("idle", { weight = 9 }),
      }
      assert.equal("flee", decide(brain, { fear = 1.5 }))
      assert.equal("work", decide(brain, { fear = 1 }))
      assert.equal("work", decide(brain, { fear = -3 }))
      assert.equal(2, #brain:top { fear = 1 })
      assert.equal("outranked", expect.candidate(brain:explain { fear = 2 }, "work").status)
    end)

    it("is a cutoff, of an action or of a brain", function()
      local own = u.brain { u.action("a", { weight = 0.5, cutoff = number("fuss") }) }
      for _, brain in ipairs {
        own,
        u.brain { u.action("a", { weight = 0.5 }), cutoff = number("fuss") },
      } do
        assert.equal("a", decide(brain, { fuss = 0.4 }))
        assert.is_nil((decide(brain, { fuss = 0.5 })))
      end
    end)

    it("is momentum, which is read only for the current action", function()
      local brain =
        u.brain { u.action("a", { weight = 3 }), u.action("b"), momentum = number("habit") }
      assert.same({ "b", nil, 3.5 }, { decide(brain, { habit = 2.5 }, { current = "b" }) })
      assert.equal("a", decide(brain, { habit = 1 }, { current = "b" }))
      assert.equal("a", decide(brain, {}))
    end)

    it("is how far an agent looks", function()
      local brain =
        u.brain { u.action("a", { targets = { large, small }, within = number("sight") }) }
      assert.equal(large, (select(2, decide(brain, { x = 0, y = 0, sight = 6 }))))
      assert.equal(small, (select(2, decide(brain, { x = 0, y = 0, sight = 5 }))))
      assert.is_nil((decide(brain, { x = 0, y = 0, sight = 2 })))
    end)

    it("is a duration and an effect", function()
      local function brain(duration, effect)
        local nap = u.action("nap", { duration = duration, effects = { sleep = effect } })
        return u.brain { nap, goals = { u.goal("sleep", { rate = 1 }) } }
      end
      local agent = { sleep = 5, slowness = 2, relief = -4 }
      assert.same(
        { brain(2, -4):decide(agent) },
        { decide(brain(number("slowness"), number("relief")), agent) }
      )
    end)

    for _, option in ipairs { "cutoff", "momentum", "within" } do
      it("raises for a negative " .. option .. ", and has no path", function()
        local brain = u.brain { u.action("a", { targets = { small }, [option] = number("n") }) }
        expect.raises(function()
          brain:decide({ x = 0, y = 0, n = -1 }, { current = "a", target = small })
        end, ('action "a": %s must be 0 or more, got -1 from "n"'):format(option))
        assert.is_nil(brain:params()["a." .. option])
      end)
    end
  end)
end

describe("an input in place of a number", function()
  it("gives its raw value, after `values` and `default`, whatever its range", function()
    local mood = u.input("mood", { values = { angry = 7 }, default = 2, range = { 0, 100 } })
    local brain = u.brain { u.action("a", { weight = mood }) }
    assert.equal(7, (select(3, decide(brain, { mood = "angry" }))))
    assert.equal(2, (select(3, decide(brain, {}))))
  end)

  it("may be of the context", function()
    local brain = u.brain { u.action("a", { weight = u.input("alarm", { of = "context" }) }) }
    assert.equal(4, (select(3, decide(brain, {}, { context = { alarm = 4 } }))))
  end)

  it("may end a range for each target, even that of an agent's input", function()
    local max_hp = u.input("max_hp", { of = "target" })
    local damage = u.input("damage", { range = { 0, max_hp } })
    local brain = u.brain { u.action("hit", { u.consider(damage), targets = { large, small } }) }
    assert.same({ "hit", small, 0.5 }, { decide(brain, { damage = 25 }) })
    local reach = u.input("reach", { range = { u.distance("gap", { range = { 0, 1 } }), 10 } })
    brain = u.brain { u.action("hit", { filter = reach, targets = { large, small } }) }
    assert.equal(small, (select(2, decide(brain, { x = 0, y = 0, reach = 4 }))))
  end)

  it("is not asked for a rank that `when` has made needless", function()
    local brain = u.brain { u.action("a", { when = u.input("armed"), rank = "weapon.rank" }) }
    assert.is_nil((decide(brain, { armed = false })))
  end)

  it(
    "that is unusable fails a decision in the same words, alone, in a batch or a report",
    function()
      local nan, minus, two = from_callback "nan", from_callback "minus", from_callback "two"
      local function grouped(options)
        options[1] = u.action("go", { weight = two })
        return u.group("all", options)
      end
      local flat = u.input("x", { range = { 2, two } })
      local flat_of_target = u.input("gap", { of = "target", field = "x", range = { 2, two } })
      local astray = { { x = 0 / 0, y = 0 } }
      local agent = { x = 0, y = 0, nan = 0 / 0, minus = -1, two = 2 }
      for _, case in ipairs {
        { "nan", u.action("go", { u.consider(nan) }) },
        { "two different ends", u.action("go", { u.consider(flat) }) },
        {
          "two different ends",
          u.action("go", { targets = { small }, u.consider(flat_of_target) }),
        },
        { "weight must be", grouped { weight = minus } },
        { "momentum must be", grouped { momentum = minus } },
        {
          "position",
          u.action("go", {
            targets = astray,
            duration = u.distance("way", { range = { 0, 9 } }),
            effects = { two = -1 },
          }),
        },
      } do
        local brain =
          u.brain { goals = case[1] == "position" and { u.goal("two") } or nil, case[2] }
        local function in_batch()
          brain:decide_all({ agent, agent }, { current = { action = { "go", "go" }, target = {} } })
        end
        expect.raises(in_batch, case[1])
        for _, method in ipairs { "decide", "explain" } do
          expect.raises(function()
            brain[method](brain, agent, { current = "go" })
          end, case[1])
        end
      end
    end
  )

  it("is each action's own u.since at either end of a range that they share", function()
    local since = u.since("since", { range = { 0, 1 } })
    for range, wanted in pairs { [{ 0, since }] = { 0.25, 0.5 }, [{ since, 0 }] = { 0.75, 0.5 } } do
      local term = u.consider(u.input("level", { range = range }))
      local world, agent = u.world(), { level = 1 }
      world:add(agent, u.brain { u.action("a", { term }), u.action("b", { term }) })
      for _, name in ipairs { "a", "b" } do
        world:force(agent, name)
        world:decide(agent)
        world:finish(agent)
        world:tick(2, { budget = 0 })
      end
      local report = world:explain(agent)
      assert.same(
        wanted,
        { expect.candidate(report, "a").score, expect.candidate(report, "b").score }
      )
    end
  end)
end)

describe("ranks that vary", function()
  it("leave a random selector only the highest rank of each agent", function()
    local brain = u.brain {
      u.action("a", { rank = "a" }),
      u.action("b", { rank = "b" }),
      u.action("c"),
      select = u.weighted(),
    }
    local agents = crowd(900, function(i)
      return { a = i % 3 - 1, b = math.floor(i / 3) % 3 - 1, c = 0 }
    end)
    local seen = {}
    for i, action in ipairs(brain:decide_all(agents).action) do
      local agent = agents[i]
      assert.equal(math.max(agent.a, agent.b, 0), agent[action])
      seen[agent.a == 0 and agent.b == 0 and action or "other"] = true
    end
    assert.same({ a = true, b = true, c = true, other = true }, seen)
  end)

  it("decide whether a commitment is interrupted, as they are at each decision", function()
    local brain = u.brain {
      u.action("build", { commit = true, rank = "focus" }),
      u.action("flee", { when = u.input("threat"), rank = "fear" }),
    }
    local world, agent = u.world(), { focus = 1, fear = 1, threat = false }
    world:add(agent, brain)
    world:tick(1)
    agent.threat = true
    world:tick(1)
    assert.equal("build", (world:current(agent)))
    assert.equal("committed", expect.candidate(world:explain(agent), "flee").status)
    agent.focus = 0.5
    world:tick(1)
    assert.equal("flee", (world:current(agent)))
  end)
end)

describe("a fallback's rank that varies", function()
  it("is what a commitment to it holds against", function()
    local wait = u.action("wait", { fallback = true, commit = true, rank = "calm" })
    local world, agent = u.world(), { calm = -1, threat = false }
    world:add(agent, u.brain { wait, u.action("flee", { when = u.input("threat") }) })
    world:tick(1)
    agent.threat = true
    world:tick(1)
    assert.equal("flee", (world:current(agent)))
  end)
end)

describe("an advert", function()
  it("takes a varying cutoff from the deciding brain, and may have a varying rank", function()
    local brain = u.brain { u.action("own", { weight = 9 }), adverts = true, cutoff = "fuss" }
    local sit = u.action("sit", { weight = 0.5, rank = "tired" })
    local world = u.world()
    local agents = { { fuss = 0, tired = 1 }, { fuss = 0.6, tired = 1 }, { fuss = 0, tired = 0 } }
    world:advertise(small, sit)
    for _, agent in ipairs(agents) do
      world:add(agent, brain)
    end
    world:tick(1)
    for i, wanted in ipairs { "sit", "own", "own" } do
      assert.equal(wanted, (world:current(agents[i])))
    end
  end)
end)

describe("a capacity that depends on the agent", function()
  it("lets in those who would share a target that is full for others", function()
    local tables = crowd(40, function(i)
      return { id = i, x = i, y = 0 }
    end)
    local sit = u.action("sit", { targets = tables, nearest = 1, capacity = u.input("tolerance") })
    local brain, world = u.brain { sit }, u.world()
    local agents = crowd(6, function(i)
      return { x = 0, y = 0, tolerance = i <= 3 and 1 or 3 }
    end)
    for _, agent in ipairs(agents) do
      world:add(agent, brain)
    end
    world:tick(1)
    for i, wanted in ipairs { 1, 2, 3, 1, 1, 2 } do
      assert.equal(wanted, select(2, world:current(agents[i])).id)
    end
  end)
end)

describe("u.current_target", function()
  it("is 1 for the running action's target, whichever action asks", function()
    local same = u.consider(u.current_target("same"), u.linear { m = 0.5, b = 0.5 })
    local brain = u.brain {
      u.action("chase", { targets = { small, large }, weight = 0.1 }),
      u.action("shoot", { targets = { small, large }, same }),
    }
    assert.same({ "shoot", small, 0.5 }, { decide(brain, {}) })
    assert.same({ "shoot", large, 1 }, { decide(brain, {}, { current = "chase", target = large }) })
  end)
end)

describe("per_action", function()
  local rats = crowd(49, function(i)
    return { id = i, size = i == 20 and 0.3 or 0.29 }
  end)
  local function brain(select)
    local hunt =
      u.action("hunt", { targets = rats, u.consider(u.input("size", { of = "target" })) })
    return u.brain { hunt, u.action("sleep", { weight = 0.9 }), select = select }
  end
  local function share_asleep(select)
    local chosen, asleep = brain(select):decide_all(crowd(4000, tostring), { seed = 1 }), 0
    for i, action in ipairs(chosen.action) do
      asleep = asleep + (action == "sleep" and 1 or 0)
      assert(action == "sleep" or chosen.target[i].id == 20, "a lesser target won")
    end
    return asleep / 4000
  end

  it("gives each action one chance, with its best target", function()
    assert.near(0.75, share_asleep(u.weighted { per_action = true }), 0.02)
    assert.near(0.75, share_asleep(u.weighted { per_action = true, top = 2 }), 0.02)
    local softmax = u.softmax { per_action = true, temperature = 0.6 }
    assert.near(1 / (1 + math.exp(-1)), share_asleep(softmax), 0.02)
  end)

  it("keeps an action's luck when another target becomes its best", function()
    local agents, drawing = crowd(200, tostring), brain(u.weighted { per_action = true })
    local before = drawing:decide_all(agents, { seed = 1 })
    rats[20].size, rats[21].size = 0.29, 0.3
    local after = drawing:decide_all(agents, { seed = 1 })
    rats[20].size, rats[21].size = 0.3, 0.29
    assert.same(before.action, after.action)
  end)

  it("counts adverts of one name as one action", function()
    local world, agents, awake = u.world(), crowd(400, tostring), 0
    for _, bed in ipairs(rats) do
      world:advertise(bed, u.action("sleep", { weight = 1 + bed.id / 1000 }))
    end
    local select = u.weighted { per_action = true, top = 2 }
    local sleeper = u.brain { u.action("work"), adverts = true, select = select }
    for _, agent in ipairs(agents) do
      world:add(agent, sleeper)
    end
    world:tick(1)
    for _, agent in ipairs(agents) do
      local action, bed = world:current(agent)
      awake = awake + (action == "work" and 1 or 0)
      assert(action == "work" or bed.id == 49, "a lesser bed won")
    end
    assert.near(0.49, awake / 400, 0.08)
  end)

  it("is an option of top, and of no other call", function()
    local top = brain():top({}, nil, { per_action = true })
    assert.same({ 2, "sleep", 20 }, { #top, top[1].action, top[2].target.id })
    assert.equal(50, #brain():top({}, nil, { per_action = false }))
    expect.raises(function()
      brain():top({}, 1, { per_action = 1 })
    end, "per_action must be true or false")
    expect.raises(function()
      brain():decide({}, { per_action = true })
    end, 'unknown option "per_action"')
  end)
end)

describe("two points with one x", function()
  it("make a jump, at which the later counts", function()
    local curve = u.points { { 0, 0 }, { 0.5, 0.25 }, { 0.5, 0.75 }, { 1, 1 } }
    assert.same({ 0.125, 0.75, 0.875 }, { curve(0.25), curve(0.5), curve(0.75) })
    assert.near(0.25, curve(0.49999), 1e-4)
    local ends = u.points { { 0, 0 }, { 0, 0.5 }, { 1, 0.5 }, { 1, 1 } }
    assert.same({ 0.5, 0.5, 1 }, { ends(0), ends(0.99), ends(1) })
  end)

  it("cut a smooth curve into two that each stand alone", function()
    local left = u.points { { 0, 0 }, { 0.2, 0.3 }, { 0.5, 0.4 }, smooth = true }
    local right = u.points { { 0.5, 0.9 }, { 0.6, 0.5 }, { 1, 0.4 }, smooth = true }
    local both = u.points {
      { 0, 0 },
      { 0.2, 0.3 },
      { 0.5, 0.4 },
      { 0.5, 0.9 },
      { 0.6, 0.5 },
      { 1, 0.4 },
      smooth = true,
    }
    for i = 0, 20 do
      assert.equal((i < 10 and left or right)(i / 20), both(i / 20))
    end
  end)
end)
