-- Points as targets, outside a world.
local collector = require "support.collector"
local equal = require("support.expect_reference").equal
local expect = require "support.expect"
local maps = require "support.maps"
local model = require "support.space_model"
local u = require "utility"

local MIDDLE = { x = 8.5, y = 8.5 }

local function new_grid(position)
  return u.grid { width = 17, height = 17, position = position }
end

local function stand(options, select)
  return u.brain { u.action("stand", { targets = u.around(options) }), select = select }
end

local function point_at(grid, agent)
  return (select(2, stand { grid = grid, radius = 0 }:decide(agent)))
end

describe("u.around", function()
  it("lists the cells of brute force, row by row", function()
    maps.rounds(150, function(random, where)
      local map = maps.random(random, 24)
      local walls, radius =
        random:maybe(0.6, maps.walls(random, map)), random:pick { 0.4, 1, 3, 5, 12.3, 1e6 }
      local options =
        { radius = radius * map.cell, step = random:maybe(0.4, random:pick { 2, 3, 1e5 }) }
      options.inner = random:maybe(0.4, math.min(radius, random:integer(0, 5)) * map.cell)
      options.walls, options.grid = maps.grid(map, walls), not walls and u.grid(map) or nil
      local agent, x, y = maps.object(random, map, 3)
      if random:chance(0.5) then
        x, y = model.centre(map, random:integer(0, map.width * map.height - 1))
        agent[map.position[1]], agent[map.position[2]] = x, y
      end
      local wanted, got = model.around(map, x, y, options, walls), stand(options):top(agent)
      equal(#wanted, #got, where)
      for i, index in ipairs(wanted) do
        x, y = model.centre(map, index)
        equal(x, got[i].target[map.position[1]], where)
        equal(y, got[i].target[map.position[2]], where)
      end
    end)
  end)

  it("lists them about what the agent holds, and none if that is nil", function()
    local brain = stand { grid = new_grid(), radius = 0, from = "home" }
    assert.equal("(8.5, 8.5)", tostring((select(2, brain:decide { home = MIDDLE }))))
    assert.equal("no targets", brain:explain {}.candidates[1].status)
  end)
end)

describe("a point", function()
  it("is the same value for every call, brain and grid of one shape", function()
    local point = point_at(new_grid(), MIDDLE)
    collector.collect()
    assert.is_true(rawequal(point, point_at(new_grid(), MIDDLE)))
    assert.is_false(rawequal(point, point_at(u.grid { width = 17, height = 18 }, MIDDLE)))
  end)

  it("is still a key of the game's table after a collection", function()
    local grid = new_grid()
    local visits = { [point_at(grid, MIDDLE)] = 3 }
    collector.collect()
    local seen = u.input("seen", { of = "target", field = visits, default = 0 })
    local brain = u.brain {
      u.action("go", { targets = u.around { grid = grid, radius = 4 }, u.consider(seen) }),
    }
    assert.equal(next(visits), (select(2, brain:decide { x = 7, y = 7 })))
  end)

  it("has x, y and its grid's position fields, and cannot be changed", function()
    local point = point_at(new_grid { "at.x", "at.z" }, { at = { x = 1.5, z = 2.5 } })
    assert.same({ 1.5, 2.5, 1.5, 2.5 }, { point.x, point.y, point.at.x, point.at.z })
    expect.raises(function()
      point.x = 0
    end, "(1.5, 2.5) cannot be changed")
  end)

  it("gives its fields to inputs of the target", function()
    local east = u.input("x", { of = "target", range = { 0, 17 } })
    local brain = u.brain {
      u.action("go", { targets = u.around { grid = new_grid(), radius = 5 }, u.consider(east) }),
    }
    assert.equal("(13.5, 8.5)", tostring(brain:decide_all { MIDDLE, MIDDLE }.target[2]))
  end)

  it("may be an agent, or in a list of the game's", function()
    local grid = new_grid()
    local point = point_at(grid, MIDDLE)
    local far = u.consider(u.distance("far", { walls = grid, range = { 0, 8 } }))
    assert.same(
      { "go", point, 0.5 },
      { u.brain { u.action("go", { targets = { point }, far }) }:decide { x = 4, y = 8 } }
    )
    assert.equal(4, #stand { grid = grid, radius = 1 }:top(point))
  end)

  it("has momentum as the current target", function()
    local brain = stand { grid = new_grid(), radius = 2 }:with { momentum = 0.5 }
    local point = point_at(new_grid(), MIDDLE)
    assert.same(
      { "stand", point, 1.5 },
      { brain:decide(MIDDLE, { current = "stand", target = point }) }
    )
  end)

  it("reaches callbacks, however many there are, and a custom selector", function()
    local seen, chosen = {}, nil
    local function note(point)
      seen[point] = (seen[point] or 0) + 1
      return point.y
    end
    local brain = u.brain {
      u.action("go", {
        targets = u.around { grid = new_grid(), radius = 99 },
        filter = function(_, point)
          return note(point)
        end,
        u.consider(u.input("south", { of = "target", get = note, range = { 0, 17 } })),
      }),
      select = function(candidates)
        chosen = candidates[#candidates]
        return chosen
      end,
    }
    local _, point = brain:decide(MIDDLE)
    assert.same({ "(16.5, 0.5)", point }, { tostring(point), chosen.target })
    for _, candidate in ipairs(stand { grid = new_grid(), radius = 99 }:top(MIDDLE)) do
      equal(2, seen[candidate.target], tostring(candidate.target))
    end
  end)

  it("is never given to an id function", function()
    local function id(object)
      return assert(object == MIDDLE) and 1
    end
    local brain = stand({ grid = new_grid(), radius = 3 }, u.weighted {})
    local result = brain:decide_all({ MIDDLE }, { id = id })
    result = brain:decide_all({ MIDDLE }, { id = id, current = result })
    assert.equal(
      29,
      #brain:explain(MIDDLE, { id = id, current = "stand", target = result.target[1] }).candidates
    )
  end)

  it("has the same draws whichever grids were made first", function()
    local draws = {}
    for i, height in ipairs { 31, 32 } do
      local brain =
        stand({ grid = u.grid { width = 17, height = height }, radius = 5 }, u.weighted {})
      draws[i] = {}
      for seed = 1, 20 do
        draws[i][seed] = tostring((select(2, brain:decide(MIDDLE, { seed = seed }))))
      end
    end
    assert.same(draws[1], draws[2])
    assert.not_equal(draws[1][1], draws[1][2])
  end)
end)

describe("choosing among points with every spatial input", function()
  local walls = new_grid():set(6, 6, 1)

  -- Warms up, and returns a call that chooses among the points within that radius.
  local function chooser(radius, agent_count)
    local agents, options = {}, { context = { walls = walls } }
    for i = 1, agent_count do
      agents[i] = { x = 8.5, y = 8.5, turn = 1, enemy = { x = 1, y = 1 } }
    end
    local brain = u.brain {
      u.action("hide", {
        targets = u.around { walls = "walls", radius = radius },
        u.mean {
          u.consider(u.sight("seen", { from = "enemy", walls = "walls" })),
          u.consider(u.distance("walk", { walls = walls, range = { 15, 0 } })),
          u.consider(u.sample("wall", { grid = walls, at = "target" })),
          u.consider(u.angle("off", { facing = "turn" })),
          u.consider(u.count("crowd", { list = agents, within = 2, at = "target" })),
        },
      }),
    }
    options.out = brain:decide_all(agents, options)
    return function()
      brain:decide_all(agents, options)
    end
  end

  it("makes no garbage for those that are only scored", function()
    local choose = chooser(8, 20)
    collector.collect() -- Points that an earlier call made would serve again.
    collectgarbage("stop")
    local before = collectgarbage("count")
    choose()
    local kilobytes = collectgarbage("count") - before
    collectgarbage("restart")
    assert.is_true(kilobytes < 8, kilobytes .. " KB") -- Making them would take over 50.
  end)

  it("runs no Lua but to look up the point that each agent chose", function()
    local function lines_run(choose)
      local count = 0
      debug.sethook(function()
        count = count + 1
      end, "l")
      choose()
      debug.sethook()
      return count
    end
    if jit then
      jit.off() -- Compiled code calls no hook.
      jit.flush()
      finally(jit.on)
    end
    local many = lines_run(chooser(8, 20))
    assert.equal(many, lines_run(chooser(0, 20)))
    -- Under LuaJIT it is Lua that reads the agents' fields.
    assert.is_true(many - lines_run(chooser(8, 1)) < 20 * (jit and 60 or 6))
  end)
end)
