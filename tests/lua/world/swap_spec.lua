local LoggedWorld = require "support.logged_world"
local expect = require "support.expect"
local u = require "utility"

local logged, world

before_each(function()
  logged = LoggedWorld { on_error = false }
  world = logged.world
end)

local function says(word)
  return function()
    logged:note(word)
  end
end

describe("a swap", function()
  it("carries an action on under its name, with the new hooks", function()
    local old = u.brain { logged:action("work", { update = says("old") }) }
    local a = logged:add("a", old)
    logged:tick()
    local work = logged:action("work", { update = says("new"), stop = says("new stop") })
    world:swap(old, u.brain { logged:field_action("other"), work })
    assert.equal("new", logged:tick())
    world:cancel(a)
    assert.equal("a stop work cancelled, new stop", logged:take_log())
  end)

  it("keeps cooldowns, claims and the time that an action has run", function()
    local function brain(duration)
      return u.brain {
        logged:action("shout", { cooldown = 100, weight = 2, duration = 0 }),
        logged:action("sit", { targets = { "chair" }, claim = "seat", duration = duration }),
      }
    end
    local old = brain(3)
    logged:add("a", old)
    logged:add("b", old)
    logged:tick()
    assert.equal("a start sit chair", logged:tick())
    world:swap(old, brain(4))
    assert.same(
      { "", "", "a stop sit chair done" },
      { logged:tick(), logged:tick(), logged:tick() }
    )
  end)

  it("lets a coroutine finish its old code", function()
    local function brain(word)
      local function nap()
        u.wait(2)
      end
      return u.brain { u.action("work", { steps = { nap, says(word) } }) }
    end
    local old, log = brain("old"), {}
    logged:add("a", old)
    logged:tick()
    world:swap(old, brain("new"))
    collectgarbage()
    for i = 1, 5 do
      log[i] = logged:tick()
    end
    assert.same({ "", "old", "", "", "new" }, log)
  end)

  it("cancels an action that is gone, or now needs a target or a claim that is taken", function()
    local old = u.brain {
      logged:field_action("gone"),
      logged:field_action("aim"),
      logged:field_action("sit", { targets = { "chair" } }),
    }
    for id, field in ipairs { "gone", "aim", "sit", "sit" } do
      logged:add(id, old, { [field] = 1 })
    end
    logged:tick()
    local sit = logged:field_action("sit", { targets = { "chair" }, claim = "seat" })
    world:swap(old, u.brain { logged:field_action("aim", { targets = {} }), sit })
    local wanted = "1 stop gone cancelled, 2 stop aim cancelled, 4 stop sit chair cancelled"
    assert.same({ wanted, "" }, { logged:take_log(), logged:tick() })
  end)

  it("leaves the agents of other brains alone", function()
    local old = u.brain { logged:action("work") }
    logged:add("a", old)
    logged:add("b", u.brain { logged:action("work") })
    logged:tick()
    world:swap(old, u.brain { logged:action("play") })
    assert.equal("a stop work cancelled, a start play", logged:tick())
  end)

  it(
    "never happens if the reload has a typo in its last action, so the old brain runs on",
    function()
      local old = u.brain { logged:action("work", { update = says("old") }) }
      logged:add("a", old)
      logged:tick()
      expect.raises(function()
        world:swap(old, u.brain { u.action("work"), u.action("flee", { wieght = 2 }) })
      end, 'action "flee"', "wieght")
      assert.equal("old", logged:tick())
    end
  )

  it("lets an agent decide if the action that it was forced to is gone", function()
    local old = u.brain { logged:action("work"), logged:action("dance") }
    world:force(logged:add("a", old), "dance")
    world:swap(old, u.brain { logged:action("work") })
    assert.equal("a start work", logged:tick())
  end)
end)

describe("a running action that a swap changes", function()
  it("counts a duration that it gains from the time that it started", function()
    local old = u.brain { logged:action("work") }
    logged:add("a", old)
    logged:tick()
    world:swap(old, u.brain { logged:action("work", { duration = 2 }) })
    assert.equal("", logged:tick())
    assert.equal("a stop work done", logged:tick())
  end)

  it("gives up its old claim for the new one", function()
    local function claiming(name)
      return u.brain { logged:action("sit", { targets = { "bench" }, claim = name }) }
    end
    local old = claiming("left")
    logged:add("a", old)
    logged:tick()
    world:swap(old, claiming("right"))
    logged:add("b", claiming("right"))
    logged:add("c", claiming("left"))
    assert.equal("c start sit bench", logged:tick())
  end)

  it("keeps its end if either duration varies, and has none if it loses its duration", function()
    for _, case in ipairs { { 3, "effort", 3 }, { "effort", 2, 5 }, { 3 } } do
      logged = LoggedWorld()
      local old, ended = u.brain { logged:action("work", { duration = case[1] }) }, nil
      logged:add("a", old, { effort = 5 })
      logged:tick()
      logged.world:swap(old, u.brain { logged:action("work", { duration = case[2] }) })
      for tick = 2, 9 do
        ended = ended or logged:tick() == "a stop work done" and tick or nil
      end
      assert.equal(case[3], ended)
    end
  end)

  it("is cancelled if it gains a duration that varies", function()
    local old = u.brain { logged:action("work") }
    logged:add("a", old, { effort = 5 })
    logged:tick()
    world:swap(old, u.brain { logged:action("work", { duration = "effort" }) })
    assert.equal("a stop work cancelled", logged:take_log())
  end)

  it("frees a claim that it no longer needs", function()
    local old = u.brain { logged:action("sit", { targets = { "bench" }, claim = "seat" }) }
    logged:add("a", old)
    logged:tick()
    world:swap(old, u.brain { logged:action("sit", { targets = { "bench" } }) })
    assert.same({ "", {} }, { logged:tick(), world:holders("bench") })
  end)

  it("takes a new claim up to its capacity, which is 1 for now if that varies", function()
    for capacity, wanted in pairs {
      [2 ^ 31 - 1] = "",
      [2] = "c stop sit bench cancelled",
      seats = "b stop sit bench cancelled, c stop sit bench cancelled, b start sit bench",
    } do
      logged = LoggedWorld()
      local benches = { { id = "bench", seats = 2 } }
      local old = u.brain { logged:action("sit", { targets = benches }) }
      for _, id in ipairs { "a", "b", "c" } do
        logged:add(id, old)
      end
      logged:tick()
      local sit = logged:action("sit", { targets = benches, capacity = capacity })
      logged.world:swap(old, u.brain { sit })
      assert.equal(wanted, logged:tick())
    end
  end)
end)
