local collector = require "support.collector"
local u = require "utility"

local collect = collector.collect

local function nap()
  u.wait(1)
end

describe("a world", function()
  it("that was made in a coroutine ticks from anywhere once that is collected", function()
    local world, updates = nil, 0
    coroutine.wrap(function()
      local function run()
        while true do
          updates = updates + 1
          u.wait()
        end
      end
      world = u.world()
      world:add(
        {},
        u.brain { u.action("work", { when = next, run = run }), u.action("idle", { run = run }) }
      )
      world:tick(1)
    end)()
    collect()
    world:tick(1)
    coroutine.wrap(world.tick)(world, 1)
    assert.equal(3, updates)
  end)

  it("is collected with all that it holds, though its callbacks capture it", function()
    local watched = setmetatable({}, { __mode = "v" })
    coroutine.wrap(function()
      local world, agent, target = u.world(), {}, {}
      local function run()
        u.wait(world:time())
      end
      local function when()
        return world:has(agent)
      end
      local brain =
        u.brain { adverts = true, u.action("go", { targets = { target }, when = when }) }
      local advert = u.action("sit", { run = run, weight = 2 })
      world:add(agent, brain)
      world:advertise(target, advert)
      world:tick(1)
      watched[1], watched[2], watched[3], watched[4], watched[5] = world, agent, target, brain, run
    end)()
    if jit then
      jit.flush() -- Compiled code keeps the closures that it was specialised to.
    end
    collect()
    assert.is_nil(next(watched))
  end)

  it("lets go of a removed agent, its brain and its target at once", function()
    local world, watched = u.world(), setmetatable({}, { __mode = "v" })
    coroutine.wrap(function()
      local agent, target = {}, {}
      local brain = u.brain { u.action("go", { targets = { target }, run = nap, stop = type }) }
      world:add(agent, brain)
      world:tick(1)
      world:remove(agent)
      world:remove(target)
      watched[1], watched[2], watched[3] = agent, target, brain
    end)()
    collect()
    assert.is_nil(next(watched))
    world:tick(1)
  end)

  it("that a finaliser revives is refused, not used after it is freed", function()
    local revived
    collector.when_collected(function()
      local world = u.world()
      world:add({}, u.brain { u.action("sit") })
      return world
    end, function(world)
      revived = world
    end)
    assert.error_matches(function()
      revived:tick(1)
    end, "the world has been collected")
  end)

  it("makes no garbage for each agent in a steady tick", function()
    local world = u.world()
    local function update(agent, _, dt)
      agent.age = agent.age + dt
    end
    local brain = u.brain {
      u.action("work", { u.consider(u.input("zeal")), update = update }),
      u.action("rest", {
        weight = 0.5,
        run = function()
          while true do
            u.wait()
          end
        end,
      }),
    }
    for i = 1, 2000 do
      world:add({ zeal = i % 10 / 10, age = 0 }, brain)
    end
    local least = math.huge -- LuaJIT allocates when it compiles.
    collectgarbage("stop")
    for _ = 1, 20 do
      local before = collectgarbage("count")
      world:tick(1)
      least = math.min(least, collectgarbage("count") - before)
    end
    collectgarbage("restart")
    assert.is_true(least < 1)
  end)

  it("stays the same size while agents, targets and adverts come and go", function()
    local world, agents, loot = u.world(), {}, {}
    local function fail()
      return false
    end
    local brain = u.brain {
      adverts = true,
      select = u.weighted(),
      u.action("take", { targets = loot, claim = "loot", retry_after = 3, update = fail }),
    }
    local sit = u.action("sit", { run = nap, cooldown = 1 })
    local function kilobytes_after(ticks)
      for tick = 1, ticks do
        local place = tick % 8 + 1
        loot[math.min(place, #loot + 1)] = {} -- The world is never told of the old one.
        if agents[place] then
          world:remove(agents[place])
        end
        agents[place] = {}
        world:add(agents[place], brain)
        world:advertise(agents[place], sit)
        world:tick(1)
      end
      if jit then
        jit.flush()
      end
      return collect()
    end
    local before = kilobytes_after(3000)
    assert.is_true(kilobytes_after(9000) < before + 96)
  end)
end)
