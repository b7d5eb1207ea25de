local Stage = require "support.stage"
local expect = require "support.expect"
local u = require "utility"

local stage, world

before_each(function()
  stage = Stage { on_error = false }
  world = stage.world
end)

local function says(word)
  return function()
    stage:note(word)
  end
end

describe("a swap", function()
  it("carries an action on under its name, with the new hooks", function()
    local old = u.brain { stage:action("work", { update = says("old") }) }
    local a = stage:add("a", old)
    stage:tick()
    local work = stage:action("work", { update = says("new"), stop = says("new stop") })
    world:swap(old, u.brain { stage:wish("other"), work })
    assert.equal("new", stage:tick())
    world:cancel(a)
    assert.equal("a stop work cancelled, new stop", stage:take())
  end)

  it("keeps cooldowns, claims and the time that an action has run", function()
    local function brain(duration)
      return u.brain {
        stage:action("shout", { cooldown = 100, weight = 2, duration = 0 }),
        stage:action("sit", { targets = { "chair" }, claim = "seat", duration = duration }),
      }
    end
    local old = brain(3)
    stage:add("a", old)
    stage:add("b", old)
    stage:tick()
    assert.equal("a start sit chair", stage:tick())
    world:swap(old, brain(4))
    assert.same({ "", "", "a stop sit chair done" }, { stage:tick(), stage:tick(), stage:tick() })
  end)

  it("lets a coroutine finish its old code", function()
    local function brain(word)
      local function nap()
        u.wait(2)
      end
      return u.brain { u.action("work", { steps = { nap, says(word) } }) }
    end
    local old, log = brain("old"), {}
    stage:add("a", old)
    stage:tick()
    world:swap(old, brain("new"))
    collectgarbage()
    for i = 1, 5 do
      log[i] = stage:tick()
    end
    assert.same({ "", "old", "", "", "new" }, log)
  end)

  it("cancels an action that is gone, or now needs a target or a claim that is taken", function()
    local old = u.brain {
      stage:wish("gone"),
      stage:wish("aim"),
      stage:wish("sit", { targets = { "chair" } }),
    }
    for id, wish in ipairs { "gone", "aim", "sit", "sit" } do
      stage:add(id, old, { [wish] = 1 })
    end
    stage:tick()
    local sit = stage:wish("sit", { targets = { "chair" }, claim = "seat" })
    world:swap(old, u.brain { stage:wish("aim", { targets = {} }), sit })
    local wanted = "1 stop gone cancelled, 2 stop aim cancelled, 4 stop sit chair cancelled"
    assert.same({ wanted, "" }, { stage:take(), stage:tick() })
  end)

  it("leaves the agents of other brains alone", function()
    local old = u.brain { stage:action("work") }
    stage:add("a", old)
    stage:add("b", u.brain { stage:action("work") })
    stage:tick()
    world:swap(old, u.brain { stage:action("play") })
    assert.equal("a stop work cancelled, a start play", stage:tick())
  end)

  it(
    "never happens if the reload has a typo in its last action, so the old brain runs on",
    function()
      local old = u.brain { stage:action("work", { update = says("old") }) }
      stage:add("a", old)
      stage:tick()
      expect.raises(function()
        world:swap(old, u.brain { u.action("work"), u.action("flee", { wieght = 2 }) })
      end, 'action "flee"', "wieght")
      assert.equal("old", stage:tick())
    end
  )
end)

describe("a running action that a swap changes", function()
  it("counts a duration that it gains from the time that it started", function()
    local old = u.brain { stage:action("work") }
    stage:add("a", old)
    stage:tick()
    world:swap(old, u.brain { stage:action("work", { duration = 2 }) })
    assert.equal("", stage:tick())
    assert.equal("a stop work done", stage:tick())
  end)

  it("gives up its old claim for the new one", function()
    local function claiming(name)
      return u.brain { stage:action("sit", { targets = { "bench" }, claim = name }) }
    end
    local old = claiming("left")
    stage:add("a", old)
    stage:tick()
    world:swap(old, claiming("right"))
    stage:add("b", claiming("right"))
    stage:add("c", claiming("left"))
    assert.equal("c start sit bench", stage:tick())
  end)
end)
