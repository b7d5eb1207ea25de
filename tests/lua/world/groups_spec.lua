local LoggedWorld = require "support.logged_world"
local expect = require "support.expect"
local u = require "utility"

local logged, world

local function new_world()
  logged = LoggedWorld { context = "context" }
  world = logged.world
end

local function action(name, definition)
  return logged:field_action(name, definition)
end

local function combat_brain(options)
  options = options or {}
  local melee = logged:group("melee", { action("stab"), action("kick", { targets = { "orc" } }) })
  options[1], options[2] = action("shoot"), melee
  return u.brain { logged:group("combat", options), action("rest") }
end

-- Makes the agent want just that action, and ticks.
local function want(agent, name)
  for _, field in ipairs { "shoot", "stab", "kick", "rest" } do
    agent[field] = field == name and 1 or 0
  end
  return logged:tick()
end

describe("a group in a world", function()
  before_each(new_world)

  it(
    "is entered from the outside in and left from the inside out, around the actions' hooks",
    function()
      local a = logged:add("a", combat_brain())
      assert.equal("a enter combat, a enter melee, a start stab", want(a, "stab"))
      assert.equal("a stop stab replaced, a start kick orc", want(a, "kick"))
      assert.equal("a stop kick orc replaced, a leave melee, a start shoot", want(a, "shoot"))
      assert.equal("a stop shoot replaced, a enter melee, a start stab", want(a, "stab"))
      assert.equal(
        "a stop stab replaced, a leave melee, a leave combat, a start rest",
        want(a, "rest")
      )
    end
  )

  it("has its stops run before any agent's starts, with the context", function()
    local contexts = {}
    local function keep(_, context)
      contexts[#contexts + 1] = context
    end
    local brain = combat_brain { start = keep, stop = keep }
    local a, b = logged:add("a", brain, { rest = 1 }), logged:add("b", brain, { shoot = 1 })
    logged:tick()
    b.shoot = 0
    assert.equal(
      "a stop rest replaced, b stop shoot replaced, b leave combat, a enter combat, a start shoot",
      want(a, "shoot")
    )
    assert.same({ "context", "context", "context" }, contexts)
  end)

  it(
    "is not left when an action ends, fails or loses its target, but is when nothing follows",
    function()
      local a = logged:add("a", combat_brain())
      want(a, "kick")
      world:finish(a)
      assert.equal("a stop kick orc done, a start kick orc", logged:tick())
      world:remove("orc")
      assert.equal("a stop kick orc target_lost, a start stab", want(a, "stab"))
      a.stab = "broken"
      assert.equal("a stop stab error", logged:tick())
      assert.equal("a leave melee, a leave combat", want(a, "nothing"))
    end
  )

  it("is left by cancel and remove, even between two actions", function()
    for _, method in ipairs { "cancel", "remove" } do
      local a = logged:add(method, combat_brain())
      want(a, "shoot")
      world:finish(a)
      logged:take_log()
      world[method](world, a)
      assert.equal(method .. " leave combat", logged:take_log())
      world:remove(a)
    end
  end)

  it("gives its momentum between two of its actions too", function()
    local a = logged:add("a", combat_brain { momentum = 0.3 })
    want(a, "shoot")
    world:finish(a)
    a.shoot, a.stab, a.rest = 0, 0.5, 0.7
    assert.equal("stab", (world:decide(a)))
    world:cancel(a)
    assert.equal("rest", (world:decide(a)))
  end)

  it("bars all its actions after it is left, but for a force", function()
    local a = logged:add("a", combat_brain { cooldown = 3 })
    want(a, "shoot")
    want(a, "stab")
    assert.equal(0, world:cooldown(a, "combat"))
    want(a, "rest")
    assert.same({ "a stop rest replaced", 2 }, { want(a, "stab"), world:cooldown(a, "combat") })
    assert.equal("cooldown", expect.candidate(world:explain(a), "shoot").status)
    world:force(a, "shoot")
    assert.equal("a enter combat, a start shoot", logged:tick())
    world:finish(a)
    assert.is_nil((world:decide(a)))
  end)

  it("bars all but the running action as soon as the game sets its cooldown", function()
    local a = logged:add("a", combat_brain {})
    want(a, "shoot")
    world:cooldown(a, "combat", 50)
    assert.equal("", want(a, "shoot"))
    assert.equal("cooldown", expect.candidate(world:explain(a), "stab").status)
    world:finish(a)
    assert.is_nil((world:decide(a)))
    assert.equal(49, world:cooldown(a, "combat"))
  end)

  it("may be named by world:cooldown and by u.since", function()
    local combat = u.group("combat", { action("shoot") })
    local calm = u.since("calm", { action = "combat", range = { 0, 10 } })
    local a =
      logged:add("a", u.brain { combat, u.action("rest", { u.consider(calm), weight = 0.5 }) })
    want(a, "shoot")
    world:finish(a)
    expect.near(0.5, expect.candidate(world:explain(a), "rest").score)
    world:cancel(a)
    world:cooldown(a, combat, 5)
    world:tick(4)
    expect.near(0.2, select(3, world:current(a)))
    assert.equal("a start shoot", logged:tick():match("a start.*"))
  end)

  it("stops the action if its start raises, and still gets its stop", function()
    local a = logged:add("a", combat_brain { start = error })
    assert.same({ "a enter combat", a }, { want(a, "stab"), logged.errors[1].agent })
    assert.is_nil(world:current(a))
    assert.equal("a enter melee, a start stab", logged:tick())
    assert.equal("a stop stab replaced, a leave melee, a leave combat", want(a, "nothing"))
  end)

  it("gets neither hook if it is left before its start has had its turn", function()
    local b = { id = "b", stab = 1 }
    local function kill()
      world:remove(b)
    end
    logged:add("a", u.brain { u.action("kill", { start = kill }) })
    world:add(b, combat_brain())
    assert.equal("", logged:tick())
  end)

  it("is kept by name in a swap, which leaves and enters others under a running action", function()
    local old = combat_brain()
    local a, b = logged:add("a", old, { stab = 1 }), logged:add("b", old, { kick = 1 })
    local c = logged:add("c", old, { stab = 1 })
    logged:tick()
    world:finish(c)
    logged:take_log()
    local close = logged:group("close", { action("stab") })
    world:swap(old, u.brain { action("rest"), logged:group("combat", { close }) })
    assert.equal(
      "a leave melee, a enter close, b stop kick orc cancelled, "
        .. "b leave melee, b leave combat, c leave melee",
      logged:take_log()
    )
    assert.same({ "stab", nil }, { (world:current(a)), (world:current(b)) })
    assert.equal("c enter close, c start stab", logged:tick())
  end)

  it("is entered again by a restore, and by a rewind without its hooks", function()
    local a = logged:add("a", combat_brain())
    want(a, "stab")
    local running = world:save()
    world:finish(a)
    local between, snapshot = world:save(), world:snapshot()
    assert.same({ "1", "2" }, { running:match("save (%d)"), between:match("save (%d)") })
    want(a, "rest")
    world:restore(running)
    assert.equal(
      "a stop rest cancelled, a enter combat, a enter melee, a start stab",
      logged:take_log()
    )
    world:restore(between)
    assert.equal(
      "a stop stab cancelled, a leave melee, a leave combat, a enter combat, a enter melee",
      logged:take_log()
    )
    want(a, "rest")
    world:rewind(snapshot)
    assert.equal("a leave melee, a start shoot", want(a, "shoot"))
  end)

  it("cannot be forced, unlike its actions", function()
    local a = logged:add("a", combat_brain())
    expect.raises(function()
      world:force(a, "melee")
    end, '"melee" is a group; force one of its actions')
    expect.raises(function()
      world:force(a, "stab", "orc")
    end, '"stab" takes no target')
  end)

  it("is named in the error of its cooldown's callback", function()
    local function cooldown()
      error("no clock", 0)
    end
    local a = logged:add("a", combat_brain { cooldown = u.input("pause", { get = cooldown }) })
    want(a, "shoot")
    want(a, "rest")
    assert.matches('group "combat": .*no clock', logged.errors[1].message)
  end)
end)
