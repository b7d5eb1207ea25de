-- Points as the targets of a world.
local collector = require "support.collector"
local expect = require "support.expect"
local new_random = require "support.random"
local u = require "utility"

local function new_grid()
  return u.grid { width = 12, height = 12 }
end

local function nearest_spot(grid, definition)
  definition.targets = u.around { grid = grid, radius = definition.radius or 3 }
  definition[1], definition.radius = u.consider(u.distance("far", { range = { 8, 0 } })), nil
  return u.brain { u.action("stand", definition) }
end

local function world_of(brain, count, options)
  local world, agents = u.world(options), {}
  for i = 1, count do
    agents[i] = { id = i, x = 5.5, y = 5.5 }
    world:add(agents[i], brain)
  end
  world:tick(1)
  return world, agents
end

local function point_of(world, agent)
  return (select(2, world:current(agent)))
end

local function place_of(world, agent)
  return tostring(point_of(world, agent))
end

describe("an agent among points", function()
  it(
    "stays with one as the map flickers, where fresh tables would start it at every tick",
    function()
      local function count_starts(targets_of)
        local grid, random, starts = new_grid(), new_random(1), 0
        local function start()
          starts = starts + 1
        end
        local safety = u.consider(u.sample("safety", { grid = grid, at = "target" }))
        local brain = u.brain {
          u.action("hide", { safety, targets = targets_of(grid), momentum = 0.2, start = start }),
        }
        local world = world_of(brain, 1)
        for _ = 1, 30 do
          grid:fill(function()
            return random:between(0.5, 0.6)
          end)
          world:tick(1)
          collectgarbage("step")
        end
        return starts
      end
      assert.equal(
        1,
        count_starts(function(grid)
          return u.around { grid = grid, radius = 1 }
        end)
      )
      assert.equal(
        30,
        count_starts(function()
          return function()
            return { { x = 5.5, y = 5.5 }, { x = 6.5, y = 5.5 } }
          end
        end)
      )
    end
  )

  it("loses its point when that is out of reach or walled up, unless it is committed", function()
    for _, commit in ipairs { false, true } do
      local walls, reasons = new_grid(), {}
      local function stop(_, point, reason)
        reasons[#reasons + 1] = tostring(point) .. " " .. reason
      end
      local targets = u.around { walls = walls, radius = 0.9 }
      local world, agents = world_of(
        u.brain { u.action("stand", { targets = targets, commit = commit, stop = stop }) },
        1
      )
      agents[1].x = 7.9
      world:tick(1)
      walls:set(7, 5, true)
      world:tick(1)
      assert.same(commit and {} or { "(5.5, 5.5) target_lost", "(7.5, 5.5) target_lost" }, reasons)
      assert.equal(commit and "(5.5, 5.5)" or "(8.5, 5.5)", place_of(world, agents[1]))
      assert.equal(point_of(world, agents[1]), world:explain(agents[1]).target)
    end
  end)

  it("keeps off one where it failed until retry_after has passed", function()
    local world, agents = world_of(nearest_spot(new_grid(), { retry_after = 2 }), 1)
    world:finish(agents[1], false)
    collector.collect()
    world:tick(1)
    assert.equal("(5.5, 4.5)", place_of(world, agents[1]))
    world:tick(1)
    assert.equal("(5.5, 5.5)", place_of(world, agents[1]))
  end)

  it("reads a timer or a capacity that varies at its point", function()
    local grid = new_grid():fill(1):set(5, 5, 3)
    local here = u.sample("here", { grid = grid, at = "target" })
    local world, agents = world_of(nearest_spot(grid, { capacity = here, retry_after = here }), 5)
    local middle = point_of(world, agents[1])
    assert.same({ agents[1], agents[2], agents[3] }, world:holders(middle))
    for i = 2, 5 do
      world:remove(agents[i])
    end
    world:finish(agents[1], false)
    world:tick(2)
    assert.not_equal(middle, point_of(world, agents[1]))
    world:tick(1)
    assert.equal(middle, point_of(world, agents[1]))
  end)

  it("gets an effect that is sampled at its point", function()
    local food = u.sample("food", { grid = "food", at = "target" })
    local eat = { targets = u.around { grid = "food", radius = 2 }, effects = { hunger = food } }
    eat.duration = 1
    local world = u.world { context = { food = new_grid():set(3, 2, -2) } }
    local agent, goals = { x = 2, y = 2, hunger = 5 }, { u.goal("hunger") }
    world:add(agent, u.brain { u.action("eat", eat), goals = goals, simulate_goals = true })
    world:tick(1)
    assert.equal(3, agent.hunger)
  end)

  it("can be forced to any point, even another grid's", function()
    local world, agents = world_of(nearest_spot(new_grid(), {}), 1)
    local _, point = nearest_spot(u.grid { width = 40, height = 1 }, {}):decide { x = 30, y = 0 }
    world:force(agents[1], "stand", point)
    world:tick(1)
    world:tick(1)
    assert.equal(point, point_of(world, agents[1]))
    assert.equal(point, world:explain(agents[1]).target)
  end)

  it("keeps its point through a swap to a variant, or to another grid of that shape", function()
    local starts = 0
    local function start()
      starts = starts + 1
    end
    local old, new =
      nearest_spot(new_grid(), { start = start, claim = "spot" }),
      nearest_spot(new_grid(), { start = start, claim = "spot" })
    local world, agents = world_of(old, 2)
    local variant = new:with { ["stand.weight"] = 2 }
    world:swap(old, variant)
    old, new = nil, nil -- luacheck: ignore 311
    collector.collect()
    world:tick(1)
    assert.same(
      { 2, "(5.5, 4.5)", 2 },
      { starts, place_of(world, agents[2]), select(3, world:current(agents[1])) }
    )
  end)

  it("moves to the points of a new level in the context", function()
    local context = { level = new_grid() }
    local world, agents =
      world_of(nearest_spot("level", { momentum = 1 }), 1, { context = context })
    context.level = u.grid { width = 3, height = 3, cell = 4 }
    world:tick(1)
    assert.equal("(6, 6)", place_of(world, agents[1]))
  end)
end)

describe("a point in a world", function()
  it("is claimed by one agent of any brain, and the others take the next best", function()
    local world, agents = world_of(nearest_spot(new_grid(), { claim = "spot", radius = 2 }), 12)
    local other = nearest_spot(new_grid(), { claim = "spot", radius = 2 })
    for i = 13, 14 do
      agents[i] = { x = 5.5, y = 5.5 }
      world:add(agents[i], other)
    end
    world:tick(1)
    collector.collect()
    for i = 1, 13 do
      assert.same({ agents[i] }, world:holders(point_of(world, agents[i]), "spot"))
    end
    assert.is_nil(world:current(agents[14]))
  end)

  it("can be claimed, released and removed by the game", function()
    local world, agents = world_of(nearest_spot(new_grid(), { claim = "spot" }), 2)
    local point = point_of(world, agents[1])
    assert.is_false(world:claim(agents[2], point, "spot"))
    assert.is_true(world:claim(agents[2], point, "view"))
    assert.is_true(world:release(agents[2], point, "view"))
    world:remove(point)
    assert.is_nil(world:current(agents[1]))
    world:tick(1)
    assert.equal(point, point_of(world, agents[1]))
  end)

  it("is the same target in a list of the game's", function()
    local around, listed = nearest_spot(new_grid(), { claim = "spot" }), {}
    local world, agents = world_of(around, 1)
    for i, candidate in ipairs(around:top(agents[1])) do
      listed[i] = candidate.target
    end
    world:add(2, u.brain { u.action("sit", { targets = listed, claim = "spot" }) })
    world:tick(1)
    assert.same({ listed[1], listed[2] }, { point_of(world, agents[1]), point_of(world, 2) })
  end)

  it("can advertise, and that is saved", function()
    local _, point = nearest_spot(new_grid(), {}):decide { x = 1.5, y = 5.5 }
    local dig =
      u.action("dig", { u.consider(u.distance("far", { walls = new_grid(), range = { 8, 0 } })) })
    local world, agents = world_of(u.brain { adverts = true }, 1)
    world:advertise(point, dig)
    world:tick(1)
    world:restore(world:save())
    assert.same({ "dig", point, 0.5 }, { world:current(agents[1]) })
    world:withdraw(point, "dig")
    assert.is_nil(world:current(agents[1]))
  end)

  it("reaches every hook of every agent, and never the id function", function()
    local calls, points = 0, {}
    local function hook(agent, point)
      points[agent], calls = points[agent] or point, calls + 1
      assert(rawequal(point, points[agent]) and point.x)
    end
    local function id(agent)
      return assert(type(agent) == "table") and agent.id
    end
    local function valid(agent, point)
      return not hook(agent, point)
    end
    local hooks =
      { claim = "spot", radius = 4, start = hook, valid = valid, update = hook, stop = hook }
    local world, agents = world_of(nearest_spot(new_grid(), hooks), 40, { id = id })
    world:holders(points[agents[1]])
    world:restore(world:save(), error)
    assert.equal(40 * 5, calls)
  end)

  it("comes back with a rewind, when nothing else has held it", function()
    local world, agents = world_of(nearest_spot(new_grid(), { claim = "spot", retry_after = 9 }), 2)
    world:finish(agents[1], false)
    local snapshot = world:snapshot()
    agents[1].x, agents[2].x = 11, 11
    world:tick(20)
    collector.collect()
    world:rewind(snapshot)
    agents[1].x, agents[2].x = 5.5, 5.5
    assert.equal("(5.5, 4.5)", place_of(world, agents[2]))
    world:tick(1)
    assert.equal("(4.5, 5.5)", place_of(world, agents[1]))
  end)
end)

describe("a bad place in a world", function()
  it("is the error of its own agent alone", function()
    local heard = {}
    local function on_error(message, agent)
      heard[agent.id] = message
    end
    local world, agents = world_of(nearest_spot(new_grid(), {}), 3, { on_error = on_error })
    agents[2].x = nil
    world:tick(1)
    assert.same({ nil, heard[2] }, heard)
    assert.matches('position "x"', heard[2], 1, true)
    assert.same({ "stand", "stand" }, { world:current(agents[1]), (world:current(agents[3])) })
  end)

  it("names an advert whose grid lies in other coordinates than the brain's", function()
    local world = world_of(u.brain { adverts = true }, 1)
    local heat =
      u.sample("heat", { grid = u.grid { width = 9, height = 9, position = { "x", "z" } } })
    world:advertise({}, u.action("bask", { u.consider(heat) }))
    expect.raises(function()
      world:tick(1)
    end, 'input "heat"', "position")
  end)
end)
