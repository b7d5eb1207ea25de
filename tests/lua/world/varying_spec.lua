local LoggedWorld = require "support.logged_world"
local expect = require "support.expect"
local u = require "utility"

local logged, world

local function new_world()
  logged = LoggedWorld { context = { delay = 7 } }
  world = logged.world
end

describe("a timer that varies", function()
  before_each(new_world)

  it("reads commit as the action starts", function()
    local brain =
      u.brain { logged:field_action("aim", { commit = "patience" }), logged:field_action("run") }
    local a = logged:add("a", brain, { aim = 1, patience = 3 })
    logged:tick()
    a.aim, a.run, a.patience = 0, 1, 0
    world:restore(world:save())
    logged:take_log()
    assert.same({ "", "" }, { logged:tick(), logged:tick() })
    assert.equal("a stop aim replaced, a start run", logged:tick())
  end)

  it("reads cooldown after the update that ends the action, and before its stop hook", function()
    local shoot = u.action("shoot", {
      cooldown = "reload",
      update = function(agent)
        agent.reload = 3
        return true
      end,
      stop = function(agent)
        agent.reload = 100
      end,
    })
    local a = logged:add("a", u.brain { shoot }, { reload = 1 })
    world:tick(1)
    world:restore(world:save())
    assert.equal(3, world:cooldown(a, "shoot"))
    world:tick(2)
    assert.equal(1, world:cooldown(a, "shoot"))
    world:tick(1)
    assert.equal(3, world:cooldown(a, "shoot"))
  end)

  it(
    "reads it at every kind of stop, with the context, for an action, an advert and a group",
    function()
      local delay = u.input("delay", {
        get = function(agent, context)
          return agent.slowness * context.delay
        end,
      })
      local own = u.action("use", { targets = { "well" }, cooldown = delay })
      local function other()
        return u.brain { adverts = true, u.action("rest", { weight = 0 }) }
      end
      local grouped =
        u.brain { adverts = true, u.group("use", { cooldown = delay, u.action("draw") }) }
      local stops = {
        { u.brain { own }, "finish" },
        { u.brain { own }, "cancel" },
        { u.brain { own }, "remove", "well" },
        { u.brain { own }, "set", nil, { brain = other() } },
        { other(), "withdraw", "well" },
        { other(), "advertise", "well", u.action("use") },
        { grouped, "cancel" },
        { grouped, "swap", grouped, other() },
      }
      for i, stop in ipairs(stops) do
        new_world()
        local a = logged:add("a", stop[1], { slowness = 1 })
        world:advertise("well", u.action("use", { cooldown = delay, weight = 0.5 }))
        world:tick(1)
        a.slowness = 2
        world[stop[2]](world, stop[3] or a, stop[4])
        a.slowness = 3
        assert.same({ 14, {} }, { world:cooldown(a, "use"), logged.errors }, i)
      end
    end
  )

  it("reads retry_after for the target that failed, while the action still runs", function()
    local near, far = { id = "near", x = 2, y = 0 }, { id = "far", x = 4, y = 0 }
    for _, span in ipairs {
      u.distance("away", { range = { 0, 9 } }),
      u.running("ran", { range = { 0, 9 } }),
    } do
      new_world()
      local visit = logged:action("visit", { targets = { near, far }, retry_after = span })
      local a = logged:add("a", u.brain { visit }, { x = 0, y = 0 })
      world:tick(1)
      world:tick(2)
      world:finish(a, false)
      logged:take_log()
      assert.equal("a start visit far", logged:tick())
      assert.equal("a stop visit far replaced, a start visit near", logged:tick())
    end
  end)

  it("makes a bad value that agent's error, which stops nothing more", function()
    local shoot = logged:field_action("shoot", { cooldown = "reload" })
    local combat = u.group("combat", { cooldown = "calm", shoot })
    local brain = u.brain { combat, logged:action("rest", { fallback = true }) }
    local a = logged:add("a", brain, { shoot = 1, reload = -1, calm = "soon" })
    logged:tick()
    world:finish(a)
    assert.same({ a, 0 }, { logged.errors[1].agent, world:cooldown(a, "shoot") })
    assert.matches(
      'action "shoot": cooldown must be 0 or more, got -1',
      logged.errors[1].message,
      1,
      true
    )
    a.shoot = 0
    assert.equal("a stop shoot done, a start rest", logged:tick())
    assert.matches('group "combat"', logged.errors[2].message, 1, true)
    assert.equal("rest", (world:current(a)))
  end)

  it("raises that error if there is no on_error, once the stop has run", function()
    logged = LoggedWorld { on_error = false }
    local a = logged:add("a", u.brain { logged:action("shoot", { cooldown = "reload" }) })
    logged:tick()
    expect.raises(function()
      logged.world:cancel(a)
    end, "reload")
    assert.equal("a stop shoot cancelled", logged:take_log())
  end)

  it("does not start an action whose commit is bad", function()
    local a =
      logged:add("a", u.brain { logged:action("aim", { commit = "patience" }) }, { patience = -1 })
    assert.same({ "", a }, { logged:tick(), logged.errors[1].agent })
  end)

  it("keeps the constant that it had when a swap makes it vary", function()
    local function brain(span)
      local aim = logged:field_action("aim", { commit = span })
      return u.brain { aim, logged:field_action("shoot", { cooldown = span }) }
    end
    local a = logged:add("a", brain(3), { shoot = 1, span = 0 })
    world:tick(1)
    a.shoot, a.aim = 0, 1
    world:tick(1)
    world:set(a, { brain = brain("span") })
    a.aim = 0
    world:tick(1)
    assert.same({ 2, "aim" }, { world:cooldown(a, "shoot"), (world:current(a)) })
  end)

  it("runs for 1e15 at most", function()
    local a = logged:add("a", u.brain { logged:action("go", { cooldown = "rest" }) })
    a.rest = math.huge
    logged:tick()
    world:finish(a)
    assert.equal(1e15, world:cooldown(a, "go"))
  end)

  it("fails the decision if it is a `commit` below 0", function()
    logged:add("a", u.brain { logged:action("go", { commit = "resolve" }) }, { resolve = -1 })
    assert.equal("", logged:tick())
    assert.matches("commit must be 0 or more", logged.errors[1].message)
  end)
end)

describe("simulate_goals", function()
  before_each(new_world)

  local function eat(amount, fields)
    local meal =
      u.action("eat", { targets = { { id = "pie", size = -3 } }, effects = { hunger = amount } })
    fields.hunger = 10
    local a =
      logged:add("a", u.brain { goals = { u.goal("hunger") }, simulate_goals = true, meal }, fields)
    world:force(a, "eat", { id = "pie", size = -3 })
    world:tick(1)
    return a
  end

  it(
    "applies effects that are fields or inputs of any kind, as they are when the action is done",
    function()
      local function twice(agent, food)
        return agent.appetite * food.size
      end
      for wanted, amount in pairs {
        [12] = "appetite",
        [7] = u.input("size", { of = "target" }),
        [4] = u.input("bite", { of = "pair", get = twice }),
        [17] = u.input("delay", { of = "context" }),
        [10] = u.running("ran", { range = { 0, 1 } }),
      } do
        new_world()
        local a = eat(amount, { appetite = 1 })
        a.appetite = 2
        world:finish(a)
        assert.same({ wanted, {} }, { a.hunger, logged.errors })
      end
    end
  )

  it("applies none if one cannot be read", function()
    local a = eat("appetite", { appetite = 1 })
    a.appetite = "big"
    world:finish(a)
    assert.same({ 10, a }, { a.hunger, logged.errors[1].agent })
  end)
end)

describe("an action with resume", function()
  local a, crates
  before_each(function()
    new_world()
    local function step(name)
      return function(agent, crate)
        logged:note(agent, name, crate)
        u.wait(10)
      end
    end
    crates = { "box" }
    local haul =
      u.action("haul", { targets = crates, resume = true, steps = { step("lift"), step("carry") } })
    a = logged:add(
      "a",
      u.brain { haul, u.action("flee", { rank = 1, when = u.input("alarm") }) },
      { alarm = false }
    )
    assert.same({ "a lift box", "a carry box" }, { logged:tick(), logged:tick(10) })
  end)

  local function interrupt()
    a.alarm = true
    world:tick(1)
    a.alarm = false
  end

  it("begins again at the step at which it was replaced, as often as it is", function()
    for _ = 1, 2 do
      interrupt()
      assert.equal("a carry box", logged:tick())
    end
    assert.same({ "", "a lift box" }, { logged:tick(10), logged:tick() })
  end)

  it("remembers that in a save and in a snapshot", function()
    interrupt()
    local saved, snapshot = world:save(), world:snapshot()
    world:tick(1)
    world:cancel(a)
    world:restore(saved)
    assert.equal("a carry box, a carry box", logged:tick())
    world:cancel(a)
    world:rewind(snapshot)
    assert.equal("a carry box", logged:tick())
  end)

  it("starts from the first step on another target, and remembers each", function()
    table.insert(crates, 1, "keg")
    assert.equal("a lift keg", logged:tick())
    crates[1], crates[2] = "box", "keg"
    assert.equal("a carry box", logged:tick())
  end)

  it("forgets at any other stop, on any target", function()
    table.insert(crates, 1, "keg")
    logged:tick()
    table.remove(crates, 1)
    assert.equal("a lift box", logged:tick())
  end)

  it("forgets a target that is removed", function()
    interrupt()
    world:remove("box")
    assert.equal("a lift box", logged:tick())
  end)
end)
