-- Calls the API wrongly in many ways. A call may succeed or raise, but what it raises is a message
-- for the user, and nothing crashes. UTILITY_FUZZ sets the number of rounds, for a longer run.
local new_random = require "support.random"
local random_brain = require "support.random_brain"
local rounds = require "support.rounds"
local u = require "utility"

local ROUNDS = rounds.fuzz(400)
local unpack = table.unpack or unpack

local function yes()
  return true
end

local one_cell = u.grid { width = 1, height = 1 }
local around = u.around { grid = one_cell, radius = 1 }
local _, point = u.brain { u.action("go", { targets = around }) }:decide { x = 0, y = 0 }

local function new_cast()
  local hp, agent, spot =
    u.input("hp"), { id = 1, hp = 0.5, x = 0, y = 0 }, { id = 2, x = 1, y = 1 }
  local term, goal = u.consider(hp), u.goal("hp")
  local action = u.action("go", { term, targets = { spot }, claim = "spot" })
  local brain, plain = u.brain { action, adverts = true }, u.brain { u.action("go", { term }) }
  local world, loop = u.world { on_error = yes }, {}
  world:add(agent, brain)
  world:tick(1)
  loop[1] = loop
  local grid = u.grid { width = 3, height = 2 }
  -- stylua: ignore
  local values = {
    false, true, 0, 1, -1, 0.5, 2 ^ 31, 2 ^ 53, -2 ^ 63, 1e308, math.huge, 0 / 0,
    "", "go", "hp", "a\0b", {}, loop, { 1, nil, 3 }, { [0] = 1 }, { agent }, { term }, { action },
    yes, coroutine.create(yes), io.stdout, agent, spot, hp, term, goal, action, brain, plain, world,
    grid, one_cell, around, point, { point },
    u.linear(), u.weighted(), world:save(), jit and require("ffi").new("int[1]") or 2,
  }
  return {
    values = values,
    agent = agent,
    spot = spot,
    grid = grid,
    brain = brain,
    plain = plain,
    world = world,
  }
end

-- One of the values, or nil.
local function wild(random, cast)
  return cast.values[random:integer(0, #cast.values)]
end

-- One of Lua's own errors from inside the library is a check that is missing.
local function attempt(where, call, ...)
  local ok, result = pcall(call, ...)
  local own = not ok and tostring(result):match("^[^\n]-lua/utility[%w_/]*%.lua:%d+: (%a+ %a+)")
  if own == "attempt to" or own == "bad argument" then
    error(("%s: %s"):format(where, result), 0)
  end
  return ok and result
end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    return tostring(a) < tostring(b)
  end)
  return keys
end

-- Each is a name, a function and sound arguments.
local function sound_calls(cast)
  local agent, spot, world = cast.agent, cast.spot, cast.world
  local curve, calls = u.linear(), {}
  local function add(object, name, ...)
    calls[#calls + 1] = { name, object[name], { object, ... } }
  end
  for _, brain in ipairs { cast.brain, cast.plain } do
    add(brain, "decide", agent, { current = "go", target = spot, context = 1 })
    add(brain, "top", agent, 1, { seed = 1 })
    add(brain, "explain", agent, { current = "go" })
    add(brain, "plan", agent, { current = "go" })
    local result = brain:decide_all { agent }
    add(brain, "decide_all", { agent }, { current = result, out = result })
    add(brain, "with", { ["go.weight"] = 2 })
    add(brain, "params")
  end
  add(curve, "invert")
  for _, name in ipairs { "has", "time", "current", "wake", "explain", "plan", "cancel", "save" } do
    add(world, name, agent)
  end
  add(world, "add", 7, cast.plain, { interval = 1 })
  add(world, "remove", 7)
  add(world, "tick", 1)
  add(world, "finish", agent, true)
  add(world, "force", agent, "go", spot)
  add(world, "claim", agent, spot, "seat")
  add(world, "swap", cast.brain, cast.plain)
  add(world, "advertise", spot, u.action("sit"))
  add(world, "withdraw", spot, "sit")
  add(world, "restore", world:save(), yes)
  add(world, "snapshot", world:snapshot())
  add(world, "rewind", world:snapshot())
  local grid, walls = cast.grid, u.grid { width = 3, height = 2 }
  for _, name in ipairs { "get", "set", "highest", "lowest", "downhill" } do
    add(grid, name, 1, 1, 1)
  end
  for _, name in ipairs { "normalise", "blur", "rows" } do
    add(grid, name)
  end
  add(grid, "sight", 0, 0, 2, 1)
  add(grid, "fill", grid:rows())
  add(grid, "scale", 2)
  add(grid, "add", walls, 2)
  add(grid, "multiply", walls)
  add(grid, "stamp", 1, 1, { radius = 2, strength = 1, curve = curve, walls = walls })
  add(grid, "stamp_all", { agent }, { radius = "hp", strength = 1, curve = curve, walls = walls })
  add(grid, "flood", { agent }, { walls = walls, cost = walls, limit = 2 })
  calls[#calls + 1] = { "a curve", curve, { 0.5 } }
  return calls
end

describe("a wrong value", function()
  it("as any argument or option of a method raises in words, or does no harm", function()
    for index, sample in ipairs(sound_calls(new_cast())) do
      for place, argument in ipairs(sample[3]) do
        local cast = new_cast()
        local name, call, arguments = unpack(sound_calls(cast)[index])
        local options = place > 2 and type(argument) == "table" and arguments[place] or {}
        for i = 0, #cast.values do
          local where = ("%s, argument %d, value %d"):format(name, place, i)
          for _, key in ipairs(options.id and {} or sorted_keys(options)) do
            local usual = options[key]
            arguments[place], options[key] = options, cast.values[i]
            attempt(where .. " as " .. key, call, unpack(arguments, 1, 5))
            options[key] = usual
          end
          arguments[place] = cast.values[i]
          attempt(where, call, unpack(arguments, 1, 5))
        end
        cast.world:tick(1)
        assert.equal("go", (cast.plain:decide { hp = 1 }))
      end
    end
  end)

  it("given to any function of the module raises in words, or is accepted", function()
    local cast, random = new_cast(), new_random(1)
    for _, name in ipairs(sorted_keys(u)) do
      for i = 0, type(u[name]) == "function" and #cast.values or -1 do
        local where = ("u.%s, value %d"):format(name, i)
        attempt(where, u[name], cast.values[i])
        attempt(where, u[name], "name", cast.values[i])
        attempt(where, u[name], wild(random, cast), wild(random, cast), cast.values[i])
      end
    end
    assert.equal("go", (cast.plain:decide { hp = 1 }))
  end)
end)

describe("a wrong value about space", function()
  -- The sound options of each constructor.
  local function definitions(cast)
    local grid, range = cast.grid, { -1, 9 }
    return {
      grid = { width = 2, height = 2, cell = 1, origin = { 0, 0 }, position = { "x", "y" } },
      around = { grid = grid, walls = "walls", radius = 2, inner = 0, step = 1, from = "foe" },
      sample = { grid = "walls", at = "target", default = 1, range = range, cost = 1 },
      sight = { walls = grid, from = "foe", to = "target", default = 1, range = range },
      distance = { walls = grid, cost = "walls", from = "agent", to = "foe", range = range },
      angle = { facing = "hp", from = "foe", to = "target", default = 1, range = range },
      count = { list = u.field("foes"), within = 1, at = "target", range = range },
    }
  end

  local function use(name, options, agent, context)
    local made = name == "grid" and u.around { grid = u.grid(options), radius = 2 }
      or name == "around" and u.around(options)
    local action = made and { targets = made }
      or { u.consider(u[name]("it", options)), targets = context.spots }
    local brain = u.brain { u.action("go", action) }
    return (brain:decide(agent, { context = context }))
  end

  it("as an option, or in the agent or the context, raises in words or does no harm", function()
    local cast = new_cast()
    local random, stride = new_random(1), ROUNDS > 400 and 1 or 4
    local context = { walls = cast.grid, spots = { cast.spot } }
    local agent = { x = 0, y = 0, foe = cast.agent, foes = { cast.agent } }
    for name, options in pairs(definitions(cast)) do
      for _, spoiled in ipairs { options, agent, context, cast.agent, agent.foes, context.spots } do
        for _, key in ipairs(sorted_keys(spoiled)) do
          local usual = spoiled[key]
          for i = random:integer(1, stride), #cast.values, stride do
            spoiled[key] = cast.values[i]
            attempt(("u.%s, %s, value %d"):format(name, key, i), use, name, options, agent, context)
          end
          spoiled[key] = usual
        end
      end
      assert.equal("go", use(name, options, agent, context))
    end
  end)
end)

describe("a wrong value about planning", function()
  it("as an option, a condition or a fact raises in words or does no harm", function()
    local cast = new_cast()
    local agent, facts = { id = 1, coin = true, price = 2, x = 0, y = 0 }, { open = yes }
    local needs, gives = { coin = true, open = true }, { meal = true }
    local buy = { means = true, needs = needs, gives = gives, cost = "price", duration = 1 }
    local options, effort =
      { facts = facts, speed = 1, simulate_goals = true }, { range = { 9, 0 } }
    local function use()
      local eat = { needs = { meal = true }, u.consider(u.plan_cost("effort", effort)) }
      options[1], options[2] = u.action("eat", eat), u.action("buy", buy)
      local brain, world = u.brain(options), u.world()
      options[1], options[2], agent.meal = nil, nil, false
      world:add(agent, brain)
      local printed = tostring(brain:explain(agent))
      world:tick(1)
      return printed
    end
    for _, spoiled in ipairs { buy, needs, gives, facts, options, effort, agent } do
      options[1], options[2] = nil, nil
      for _, key in ipairs(sorted_keys(spoiled)) do
        local usual = spoiled[key]
        for i = 0, #cast.values do
          spoiled[key] = cast.values[i]
          attempt(("%s, value %d"):format(key, i), use)
        end
        spoiled[key] = usual
      end
    end
    assert.matches("^decision: buy", use())
  end)
end)

-- Runs `build` while one of the tables that it gives to the module has a wild value in it.
local function with_one_spoiled(random, cast, build)
  local originals, countdown = {}, random:integer(1, 40)
  for name, original in pairs(u) do
    originals[name] = original
    u[name] = type(original) ~= "function" and original
      or function(...)
        countdown = countdown - 1
        local definition = select("#", ...) > 0 and select(-1, ...)
        local is_due = countdown == 0 or countdown > 0 and name == "brain"
        if is_due and type(definition) == "table" and next(definition) then
          definition[random:pick(sorted_keys(definition))] = wild(random, cast)
        end
        return original(...)
      end
  end
  local ok, result = pcall(build)
  for name, original in pairs(originals) do
    u[name] = original
  end
  assert(ok, result)
  return result
end

describe("a random brain", function()
  it("with one wild value in its declaration is refused in words, or can be used", function()
    local accepted = 0
    for seed = 1, 1.25 * ROUNDS do
      local where, cast = "seed " .. seed, new_cast()
      local scene =
        random_brain.scene(seed, { actions = 3, list_size = 3, planning = seed > ROUNDS })
      local brain = with_one_spoiled(new_random(seed), cast, function()
        return attempt(where, random_brain.build, scene)
      end)
      if brain then
        accepted = accepted + 1
        local agents, options = random_brain.agents(scene, 2), { context = scene.context }
        attempt(where, brain.decide_all, brain, agents, options)
        tostring(attempt(where, brain.explain, brain, agents[1], options))
        assert.same(brain:params(), brain:with(brain:params()):params())
      end
    end
    assert.is_true(accepted > ROUNDS / 20 and accepted < ROUNDS)
  end)

  it("whose callbacks spoil the lists of the call raises, or decides", function()
    local finished = 0
    for seed = 1, ROUNDS / 3 do
      local random, cast, lists = new_random(seed), new_cast(), {}
      local scene = random_brain.scene(
        seed,
        { actions = 3, targets = seed % 2 == 0, planning = seed > ROUNDS / 4 }
      )
      local function spoil()
        local list = lists[1] and random:chance(0.02) and random:pick(lists) or {}
        local first = random:integer(1, #list + 1)
        for i = random:chance(0.5) and #list or first, first, -1 do
          list[i] = random:maybe(0.3, wild(random, cast))
        end
      end
      local brain =
        random_brain.build(scene, { fetch = seed % 3 == 0 and "callbacks" or nil, observe = spoil })
      local agents, options = random_brain.agents(scene, 40), { context = scene.context }
      local out = brain:decide_all(agents, options)
      options.out, options.current = out, out
      lists = { agents, out.action, out.target, out.score, scene.lists[1], scene.lists[2] }
      if pcall(brain.decide_all, brain, agents, options) then
        finished = finished + 1
        assert.equal(40, #out.score)
      end
    end
    assert.is_true(finished > 0 and finished < math.floor(ROUNDS / 3))
  end)
end)
