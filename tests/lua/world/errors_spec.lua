local LoggedWorld = require "support.logged_world"
local expect = require "support.expect"
local shell = require "support.shell"
local u = require "utility"

local logged, world

before_each(function()
  logged = LoggedWorld()
  world = logged.world
end)

local function trip(agent)
  if agent.trips then
    error(agent.trips)
  end
  return true
end

local function hook(agent)
  trip(agent)
end

-- For each place where a game's code runs, the options of an action that trips there.
local places = {
  start = { start = hook },
  update = { update = hook },
  valid = { valid = trip },
  run = {
    run = function(agent)
      trip(agent)
      u.wait(1e9)
    end,
  },
  when = { when = trip },
  input = { u.consider(u.input("luck", { get = trip })) },
  duration = {
    duration = function(agent)
      return trip(agent) and 1e9
    end,
  },
  targets = {
    targets = function(agent)
      return trip(agent) and { "x" }
    end,
  },
}

local function brain_that_trips(place)
  local definition = {}
  for key, option in pairs(places[place]) do
    definition[key] = option
  end
  return u.brain { logged:action("work", definition) }
end

describe("an error", function()
  for place in pairs(places) do
    it("in " .. place .. " is reported with a traceback, and the others still tick", function()
      local brain = brain_that_trips(place)
      local a, b = logged:add("a", brain), logged:add("b", brain, { trips = "ouch" })
      local c = logged:add("c", brain)
      local log = logged:tick()
      assert.same(
        { "work", nil, "work" },
        { world:current(a), world:current(b), (world:current(c)) }
      )
      assert.equal(log:find("b start") ~= nil, log:find("b stop work error") ~= nil)
      assert.equal(1, #logged.errors)
      assert.equal(b, logged.errors[1].agent)
      assert.matches("ouch.*stack traceback", logged.errors[1].message)
      b.trips = nil
      assert.matches("^b start work", logged:tick())
    end)
  end

  it("in a decision stops the action that was running", function()
    local a =
      logged:add("a", u.brain { logged:field_action("work", { retry_after = 5 }) }, { work = 1 })
    logged:tick()
    a.work = "lots"
    assert.equal("a stop work error", logged:tick())
    assert.matches('input "work".*"lots".*stack traceback', logged.errors[1].message)
    a.work = 1
    assert.equal("", logged:tick())
  end)

  it("in a stop outside a tick is reported by the call that caused it", function()
    local a = logged:add("a", u.brain { u.action("work", { stop = hook }) }, { trips = "ouch" })
    logged:tick()
    world:remove(a)
    assert.equal(a, logged.errors[1].agent)
    assert.is_false(world:has(a))
  end)

  it("is raised after the tick if there is no on_error, a game's own object as it is", function()
    logged = LoggedWorld { on_error = false }
    local brain, object = brain_that_trips("update"), {}
    local a = logged:add("a", brain, { trips = "first" })
    logged:add("b", brain, { trips = "second" })
    expect.raises(function()
      logged:tick()
    end, "first")
    assert.matches("b stop work error$", logged:take_log())
    a.trips = object
    assert.equal(object, select(2, pcall(logged.tick, logged)))
  end)

  it("in on_error is raised once every error has been handed over", function()
    local seen = 0
    logged = LoggedWorld {
      on_error = function(_, agent)
        seen = seen + 1
        logged.world:remove(agent)
        error("logger down")
      end,
    }
    logged:add("a", brain_that_trips("update"), { trips = "ouch" })
    logged:add("b", brain_that_trips("when"), { trips = "ouch" })
    expect.raises(function()
      logged:tick()
    end, "logger down")
    logged:take_log()
    assert.same({ 2, "" }, { seen, logged:tick() })
  end)

  it("has the traceback of its own calls, though others had the same message", function()
    local source = [[
      local u, got, wanted = require "utility", {}, {}
      local function trip(agent)
        wanted[agent] = debug.traceback("", 2) error("ouch", 0)
      end
      local function left(agent) trip(agent) end
      local function right(agent) trip(agent) end
      local function go(agent, depth)
        if depth > 0 then go(agent, depth - 1) elseif agent % 2 == 0 then left(agent) else
          right(agent)
        end
      end
      local function hook(agent) go(agent, math.floor(agent / 4)) end
      local world = u.world { on_error = function(message, agent) got[agent] = message end }
      local brains = {
        u.brain { u.action("a", { update = hook }) }, u.brain { u.action("a", { when = hook }) },
      }
      for agent = 0, 23 do world:add(agent, brains[math.floor(agent / 2) % 2 + 1]) end
      world:add(4000, brains[1])
      for _ = 1, 2 do
        world:tick(1)
        for agent, calls in pairs(wanted) do
          local own = calls:match("traceback:(.-)\n[^\n]*xpcall") or calls:match("traceback:(.*)")
          own = agent == 4000 and "left" or own:match("^.-hook") or own:match("^.-function <")
          assert(got[agent]:find(own, 1, true), got[agent] .. calls)
        end
      end
      io.write(#got)]]
    assert.equal("23", shell.output { shell.lua, "-e", source })
  end)

  it("has the traceback of a game that has replaced debug.traceback", function()
    local source = [[
      function debug.traceback(message) return message .. " in the game's words" end
      local u = require "utility"
      local world = u.world { on_error = function(message) io.write(message) end }
      world:add(1, u.brain { u.action("a", { update = function() error("ouch", 0) end }) })
      world:tick(1)]]
    assert.equal("ouch in the game's words", shell.output { shell.lua, "-e", source })
  end)

  it("that is a string, a table or nil can come 10,000 times and leave nothing behind", function()
    -- In a process of its own, where nothing else allocates.
    local source = [[
      local u, count = require "utility", 0
      local world = u.world { on_error = function(message)
        count = count + (message:find("stack traceback", 1, true) and 1 or 0)
      end }
      local function trip(agent) error(agent.thrown) end
      for _, place in ipairs { "when", "update", "run", "start" } do
        for i = 1, 3 do
          local brain = u.brain { u.action("work", { [place] = trip }) }
          world:add({ thrown = ({ "ouch", {} })[i] }, brain)
        end
      end
      local function kilobytes_after(ticks)
        for _ = 1, ticks do world:tick(1) end
        if jit then jit.flush() end
        for _ = 1, 4 do collectgarbage() end
        return collectgarbage("count")
      end
      local before = kilobytes_after(100)
      io.write(tostring(kilobytes_after(900) < before + 64), " ", count)]]
    assert.equal("true 12000", shell.output { shell.lua, "-e", source })
  end)
end)

describe("an input callback", function()
  local function error_of(get)
    world:add("a", u.brain { u.action("work", { u.consider(u.input("luck", { get = get })) }) })
    coroutine.wrap(logged.tick)(logged)
    return logged.errors[1] and logged.errors[1].message
  end

  it("may not change the world", function()
    local message = error_of(function(agent)
      world:remove(agent)
    end)
    assert.matches(
      "world:remove: a finaliser or an input callback may not change the world",
      message
    )
    assert.is_true(world:has("a"))
  end)

  it("that ticks new worlds for ever raises", function()
    local brain
    local function play()
      local inner = u.world()
      inner:add({}, brain)
      inner:tick(1)
    end
    brain = u.brain { u.action("dream", { when = play }) }
    assert.matches("only 16 worlds", (select(2, pcall(play))))
  end)

  it("may not yield", function()
    assert.matches("may not yield", error_of(coroutine.yield))
  end)

  it("may read the world, whose clock has advanced", function()
    local seen
    assert.is_nil(error_of(function(agent)
      seen = { world:time(), world:has(agent), world:current(agent) }
      return 1
    end))
    assert.same({ 1, true }, seen)
  end)
end)

describe("a wrong value", function()
  it("is raised by explain, which names the input", function()
    local town = LoggedWorld()
    local agent = town:add("a", u.brain { town:field_action("zeal") }, { zeal = "much" })
    assert.error_matches(function()
      town.world:explain(agent)
    end, 'input "zeal"')
  end)
end)

describe("a world's message", function()
  it("says whose id function gave no id", function()
    local nameless = u.world {
      id = function(object)
        return object.id
      end,
    }
    expect.raises(function()
      nameless:add({}, u.brain { u.action "idle" })
    end, "the id function", "got nil for a table")
  end)

  it("points to an update that yielded the game's coroutine", function()
    local function update()
      coroutine.yield()
    end
    world:add({}, u.brain { u.action("wait", { update = update }) })
    local function tick()
      world:tick(1)
    end
    local ok, message = coroutine.resume(coroutine.create(tick))
    -- Under Lua 5.1 the yield itself fails, and under LuaJIT so does the tick.
    assert.matches(
      "yield",
      logged.errors[1] and logged.errors[1].message or ok and expect.raises(tick) or message
    )
  end)
end)

describe("a committed action whose rank can no longer be read", function()
  local gap = u.distance("gap", { to = "enemy", range = { 0, 9 } })
  for _, case in ipairs { "own", "own and recorded", "advertised", "advertised and recorded" } do
    it("stops with an error that names the cause, if it is " .. case, function()
      local hold = logged:action("hold", { commit = true, rank = gap })
      local is_own = case:find("own")
      local brain = u.brain { adverts = true, logged:action("idle"), is_own and hold or nil }
      if not is_own then
        world:advertise("post", hold)
      end
      local a = logged:add("a", brain, { x = 0, y = 0, enemy = { x = 3, y = 4 } })
      assert.matches("a start hold", logged:tick())
      if case:find("recorded") then
        world:record { write = type }
      end
      a.enemy = nil
      assert.matches("^a stop hold .*error$", logged:tick())
      assert.matches('action "hold": .*"enemy" holds no object', logged.errors[1].message)
    end)
  end
end)
