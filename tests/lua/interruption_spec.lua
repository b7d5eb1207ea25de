-- An error that a debug hook raises, as for Ctrl+C or a watchdog, must reach the caller wherever it
-- strikes, and leave everything usable.
local lua = require "support.lua"
local rounds = require "support.rounds"
local u = require "utility"

local WATCHDOG = "the watchdog barked"
local jit = package.loaded.jit

local function new_agents(count)
  local Class, agents = {}, {}
  function Class.__index(self, key)
    return key == "threat" and self.id % 5 / 4 or nil
  end
  for i = 1, count do
    agents[i] = setmetatable({ id = i, x = i % 7, y = i % 11, health = i % 10 / 10 }, Class)
  end
  for i, agent in ipairs(agents) do
    agent.foes = { agents[i % count + 1], agents[(i + 1) % count + 1], agents[(i + 2) % count + 1] }
  end
  return agents
end

local function new_brain()
  local function update() end
  local mood = u.input("mood", {
    get = function(agent)
      return agent.id % 3 / 2
    end,
  })
  return u.brain {
    u.action("flee", {
      targets = function(agent)
        return agent.foes
      end,
      filter = function(agent, foe)
        return (agent.id + foe.id) % 4 > 0
      end,
      update = update,
      u.consider(u.input("threat", { of = "target", default = 0 })),
      u.consider(u.distance("distance", { range = { 20, 0 } })),
    }),
    u.action("rest", { update = update, u.consider(u.input "health"), u.consider(mood) }),
  }
end

-- Has a hook raise once, after that many instructions. Returns whether it did, and what came out.
local function interrupt(instructions, call)
  local armed, raised = false, false
  local ok, message = pcall(function()
    debug.sethook(function()
      if armed then
        armed, raised = false, true
        error(WATCHDOG)
      end
    end, "", instructions)
    armed = true
    call()
    armed = false
  end)
  debug.sethook()
  return raised, not ok and tostring(message) or "nothing"
end

-- Interrupts a call at each of its instructions in turn, and runs `check` after each.
local function interrupt_everywhere(call, check, stride)
  local count = 0
  for instructions = 1, math.huge, (stride or 1) * rounds.stride do
    local raised, message = interrupt(instructions, call)
    if not raised then
      assert.equal("nothing", message)
      break
    elseif not message:find(WATCHDOG, 1, true) then
      error(("after %d instructions the caller got %s"):format(instructions, message))
    end
    count = count + 1
    check()
  end
  assert.is_true(count > 10 / rounds.stride)
end

describe("an error from a debug hook", function()
  -- Compiled code calls no hook.
  setup(function()
    if jit then
      jit.off()
      jit.flush()
    end
  end)
  teardown(function()
    if jit then
      jit.on()
    end
  end)

  it("reaches the caller of decide_all on 5,000 agents that have only fields", function()
    local brain, agents = u.brain { u.action("act", { u.consider(u.input "v") }) }, {}
    local Class = {
      __index = function()
        return 0.5
      end,
    }
    for i = 1, 5000 do
      agents[i] = setmetatable({}, Class)
    end
    interrupt_everywhere(function()
      brain:decide_all(agents)
    end, function()
      assert.equal(0.5, brain:decide_all(agents).score[5000])
    end, 499)
  end)

  for _, method in ipairs { "decide", "top", "explain" } do
    it("reaches the caller of " .. method, function()
      local brain, agent = new_brain(), new_agents(5)[1]
      local wanted = { brain:decide(agent) }
      interrupt_everywhere(function()
        local result = brain[method](brain, agent)
        return method == "explain" and tostring(result)
      end, function()
        assert.same(wanted, { brain:decide(agent) })
      end, method == "explain" and 7 or 1)
    end)
  end

  it("reaches the caller of decide_all", function()
    local brain, agents = new_brain(), new_agents(20)
    local wanted = brain:decide_all(agents).score
    interrupt_everywhere(function()
      brain:decide_all(agents)
    end, function()
      assert.same(wanted, brain:decide_all(agents).score)
    end)
  end)

  for _, on_error in ipairs { false, function() end } do
    it(
      "reaches the caller of tick " .. (on_error and "past" or "without") .. " on_error",
      function()
        local brain, agents = new_brain(), new_agents(20)
        local wanted = brain:decide_all(agents).action
        local world
        local function renew()
          world = u.world { on_error = on_error or nil }
          for _, agent in ipairs(agents) do
            world:add(agent, brain)
          end
        end
        renew()
        interrupt_everywhere(function()
          world:tick(1)
        end, function()
          world:tick(1)
          world:tick(1)
          local astray = 0
          for i, agent in ipairs(agents) do
            astray = astray + (wanted[i] == (world:current(agent) or false) and 0 or 1)
          end
          assert.is_true(astray <= 1) -- The one whose start it struck.
          renew()
        end, 3)
      end
    )
  end

  it("reaches the caller of tick from inside an action's run, or under 5.1 on_error", function()
    local function on_error(message)
      assert(not lua.is_plain_5_1, message)
    end
    local world = u.world { on_error = on_error }
    local function run()
      u.wait()
      debug.sethook(function()
        debug.sethook()
        error(WATCHDOG)
      end, "", 100)
      for _ = 1, 1000 do
        tostring(1)
      end
    end
    world:add({}, u.brain { u.action("spin", { run = run }) })
    world:tick(1)
    assert.error_matches(function()
      world:tick(1)
    end, WATCHDOG)
    world:tick(1)
  end)

  it("reaches the caller of tick while routines start, wait and end", function()
    local function nap()
      u.wait()
    end
    local brain, world = u.brain { u.action("nap", { steps = { function() end, nap } }) }, nil
    local function renew()
      world = u.world { on_error = function() end }
      world:add({}, brain)
    end
    renew()
    interrupt_everywhere(function()
      world:tick(1)
      world:tick(1)
    end, renew)
  end)

  it("that is raised again and again leaves a world usable, and is not raised later", function()
    local function hook() end
    local brain = u.brain { u.action("act", { start = hook, update = hook, stop = hook }) }
    local agents = { {}, {}, {} }
    local function use(world)
      world:tick(1)
      world:explain(agents[1])
      world:cancel(agents[2])
    end
    for instructions = 1, 1500, rounds.stride do
      local world, armed = u.world {}, true
      for _, agent in ipairs(agents) do
        world:add(agent, brain)
      end
      -- Under busted, reading a global runs Lua.
      local here, debug, pcall = debug.getinfo(1, "f").func, debug, pcall
      debug.sethook(function()
        if armed and debug.getinfo(2, "f").func ~= here then
          error(WATCHDOG)
        end
      end, "", instructions)
      pcall(use, world)
      armed = false
      debug.sethook()
      use(world)
    end
  end)

  it("reaches the caller of tick through a decision that an update asks for", function()
    local world, brain, agent = u.world { on_error = function() end }, new_brain(), new_agents(5)[1]
    local function update()
      brain:decide(agent)
      brain:decide_all { agent }
    end
    world:add({}, u.brain { u.action("think", { update = update }) })
    interrupt_everywhere(function()
      world:tick(1)
    end, function()
      world:tick(1)
    end)
  end)

  it("reaches the caller of a tick that is being recorded", function()
    local world, path = u.world { on_error = function() end }, os.tmpname()
    local brain = new_brain()
    for _, agent in ipairs(new_agents(4)) do
      world:add(agent, brain)
    end
    local recording = world:record(path)
    interrupt_everywhere(function()
      world:tick(1)
    end, function()
      recording:stop()
      os.remove(path) -- Writing over a file makes some file systems wait for the disk.
      recording = world:record(path)
    end, 11)
    recording:stop()
    os.remove(path)
  end)

  describe("where points are made", function()
    local walls, agents = u.grid { width = 7, height = 11 }, new_agents(3)
    local options = { context = { walls = walls } }
    local function is_east(_, point)
      return point.x > 1
    end
    local brain = u.brain {
      u.action("hide", {
        targets = u.around { walls = "walls", radius = 1, from = "foe" },
        filter = is_east,
        claim = "spot",
        u.consider(u.distance("walk", { walls = "walls", range = { 20, 0 } })),
      }),
    }
    for _, agent in ipairs(agents) do
      agent.foe = setmetatable({}, { __index = agent.foes[1] })
    end

    -- A shape that is new has points that are new.
    local function renew()
      walls = u.grid { width = 7, height = walls.height + 1 }
      options.context.walls = walls
    end

    for _, method in ipairs { "decide", "top", "explain", "decide_all" } do
      it("reaches the caller of " .. method, function()
        local wanted = tostring((select(2, brain:decide(agents[1], options))))
        interrupt_everywhere(function()
          local subject = method == "decide_all" and agents or agents[1]
          brain[method](brain, subject, method == "top" and 9 or options, options)
        end, function()
          assert.equal(wanted, tostring((select(2, brain:decide(agents[1], options)))))
          renew()
        end, 7)
      end)
    end

    it("reaches the caller of a world", function()
      local world = u.world { context = options.context, on_error = function() end }
      world:add(agents[1], brain)
      interrupt_everywhere(function()
        world:tick(1)
        world:explain(agents[1])
      end, function()
        world:cancel(agents[1]) -- It may have struck its start.
        world:tick(1)
        assert.equal("hide", (world:current(agents[1])))
        renew()
      end, 7)
    end)
  end)

  it("reaches the caller of stamp_all, and leaves all of the stamps or none", function()
    local grid, agents = u.grid { width = 1, height = 1 }, new_agents(4)
    interrupt_everywhere(function()
      grid:stamp_all(agents, { radius = 99, strength = "threat", curve = u.constant(1) })
    end, function()
      assert.equal(0, grid:get(0, 0) % 2.5)
    end, 3)
  end)

  it("is not confused with a callback's own error when the whole tick runs in a hook", function()
    local heard, ok = {}, nil
    local world = u.world {
      on_error = function(message)
        heard[#heard + 1] = message
      end,
    }
    world:add({}, u.brain { u.action("act", { when = error }) })
    debug.sethook(function()
      debug.sethook()
      ok = pcall(world.tick, world, 1)
    end, "l")
    assert.is_true(ok)
    assert.equal(1, #heard)
  end)
end)
