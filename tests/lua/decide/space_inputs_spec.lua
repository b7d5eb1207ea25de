-- Samples, sight, angles and counts as inputs, and where they find their grids and their ends.
local engine = require "fixtures.engine"
local expect = require "support.expect"
local maps = require "support.maps"
local model = require "support.space_model"
local u = require "utility"

local ORIGIN = { x = 0.5, y = 0.5 }

local function brain_of(input, target, position)
  local action = u.action("act", { u.consider(input), targets = target and { target } })
  return u.brain { action, position = position }
end

local function raw_of(input, agent, target, position)
  local term = brain_of(input, target, position):explain(agent).candidates[1].terms[1]
  return term.raw or error(term.error)
end

local function row_of(cells, position)
  return u.grid { width = #cells, height = 1, position = position }:fill { cells }
end

describe("u.sample", function()
  local heat = row_of { 0.25, 4 }

  it("is the cell under the agent or the target, and its default off the grid", function()
    local under_target = u.sample("heat", { grid = heat, at = "target", default = true })
    assert.equal(0.25, raw_of(u.sample("heat", { grid = heat }), ORIGIN))
    assert.equal(4, raw_of(under_target, {}, { x = 1, y = 0 }))
    assert.equal(1, raw_of(under_target, {}, { x = 2, y = 0 }))
  end)

  it("gives a brain that states no position its grid's", function()
    assert.equal(
      4,
      raw_of(u.sample("heat", { grid = row_of({ 0, 4 }, { "x", "z" }) }), { x = 1, z = 0 })
    )
  end)
end)

describe("u.angle", function()
  it("is within 1e-9 of the true angle, from radians or a vector of 2 or 3", function()
    maps.rounds(100, function(random, where)
      local from, to = { turn = random:between(-20, 20) }, {}
      for _, key in ipairs { "x", "y", "z" } do
        from[key], to[key] = random:between(-9, 9), random:between(-9, 9)
        from["d" .. key] = random:between(-3, 3)
      end
      for facing, vector in pairs {
        turn = { math.cos(from.turn), math.sin(from.turn) },
        [{ "dx", "dy" }] = { from.dx, from.dy },
        [{ "dx", "dy", "dz" }] = { from.dx, from.dy, from.dz },
      } do
        local position = { "x", "y", vector[3] and "z" }
        local got = raw_of(u.angle("off", { facing = facing }), from, to, position)
        expect.near(model.angle(position, vector, from, to), got, 1e-9, where)
      end
    end)
  end)

  it("is 0 without a direction, and has a range of 0 to pi", function()
    local off = u.angle("off", { facing = { "dx", "dy" } })
    assert.equal(0, raw_of(off, { x = 0.5, y = 0.5, dx = -1, dy = -1 }, ORIGIN))
    assert.equal(0, raw_of(off, { x = 3, y = 3, dx = 0, dy = 0 }, ORIGIN))
    assert.equal(0.5, select(3, brain_of(off, ORIGIN):decide { x = 3, y = 0.5, dx = 0, dy = 2 }))
  end)
end)

describe("u.count", function()
  it("counts those exactly at its distance and in the same place, but not the counter", function()
    local crowd = { ORIGIN, { x = 0.5, y = 0.5 }, { x = 3.5, y = 4.5 }, { x = 3.5, y = 4.6 } }
    local function list()
      return crowd
    end
    assert.equal(2, raw_of(u.count("near", { list = crowd, within = 5 }), ORIGIN))
    assert.equal(
      3,
      raw_of(u.count("near", { list = list, within = 5, at = "target" }), ORIGIN, crowd[3])
    )
    assert.equal(0, raw_of(u.count("near", { list = {}, within = 5 }), ORIGIN))
  end)

  it("leaves out a counter that has another value for the same id", function()
    local list = { { id = 1, x = 0, y = 0 }, { id = 2, x = 0, y = 0 } }
    local near = u.count("near", { list = list, within = 1, range = { 0, 4 } })
    local function id(object)
      return object.id
    end
    assert.equal(0.25, select(3, brain_of(near):decide({ id = 1, x = 0, y = 0 }, { id = id })))
  end)
end)

describe("from and to", function()
  local walls = row_of { 0, 0, 0, 0, 0 }
  local function walk(to)
    return u.distance("walk", { walls = walls, to = to, range = { 0, 8 }, default = 8 })
  end
  local function agent_with(key, value)
    return { x = 0.5, y = 0.5, [key] = value }
  end
  local home = { x = 3.5, y = 0.5 }

  it("may be a key, a path, a u.field, or a table indexed by the agent", function()
    assert.equal(3, raw_of(walk("home"), agent_with("home", home)))
    assert.equal(3, raw_of(walk("mind.home"), agent_with("mind", { home = home })))
    assert.equal(3, raw_of(walk(u.field("target")), agent_with("target", home)))
    assert.equal(3, raw_of(walk { [ORIGIN] = home }, ORIGIN))
  end)

  it("may hold an instance of a class, a userdata or a point", function()
    local around = u.around { grid = walls, radius = 0 }
    local _, point = u.brain { u.action("stand", { targets = around }) }:decide(home)
    for _, held in ipairs {
      setmetatable({}, { __index = home }),
      engine.userdata { __index = home },
      point,
    } do
      assert.equal(3, raw_of(walk("home"), agent_with("home", held)))
      assert.equal(3, raw_of(walk("home"), engine.userdata { __index = agent_with("home", held) }))
    end
  end)

  it("may hold an id, whose position is in tables", function()
    local position = { { [0] = 4, 1, bob = 2 }, { [0] = 0, 0, bob = 0 } }
    local far = u.distance(
      "far",
      { walls = row_of({ 0, 0, 0, 0, 0 }, position), to = { 0, bob = 1 }, range = { 0, 8 } }
    )
    assert.same({ 3 / 8, 1 / 8 }, brain_of(far):decide_all { 1, "bob" }.score)
  end)

  it("may hold a point that has no height, which is then the agent's", function()
    for _, plane in ipairs { { "x", "z" }, { "x", "y" }, { "z", "y" } } do
      local grid = u.grid { width = 9, height = 9, position = plane }
      local stand = u.action("stand", { targets = u.around { grid = grid, radius = 0 } })
      local agent = { x = 1.5, y = 2.5, z = 7.5 }
      agent.home = select(2, u.brain { stand }:decide(agent))
      agent[plane[1]] = agent[plane[1]] + 3
      local far = u.distance("far", { to = "home", range = { 0, 9 } })
      assert.equal(3, raw_of(far, agent, nil, { "x", "y", "z" }))
      local near = u.consider(u.distance("near", { range = { 9, 0 } }))
      local listed = u.action("go", { targets = { agent.home }, near })
      assert.error_matches(function()
        u.brain { position = { "x", "y", "z" }, listed }:decide(agent)
      end, "the point %b() has no height; list it with u.around")
    end
  end)

  it("refuse grids that lie in different coordinates", function()
    local flat = u.grid { width = 2, height = 2 }
    local cost = u.grid { width = 2, height = 2, position = { "x", "z" } }
    local far = u.distance("far", { to = "home", walls = flat, cost = cost, range = { 0, 9 } })
    local agent = { x = 0, y = 0, z = 0, home = { x = 1, y = 1, z = 1 } }
    assert.error_matches(function()
      raw_of(far, agent, nil, { "x", "y", "z" })
    end, 'input "far" cannot use grids that lie in different coordinates')
  end)

  if jit then
    it("may hold an FFI pointer, where NULL is nil, or a boxed id", function()
      local ffi = require "ffi"
      ffi.cdef "struct walker { double x, y; struct walker *home; };"
      local Walker = ffi.metatype("struct walker", { __eq = error, __tostring = error })
      local agent, far = Walker(0, 0), Walker(3, 0)
      assert.equal(8, raw_of(walk("home"), agent))
      assert.equal(8, raw_of(walk("home"), agent_with("home", agent.home)))
      assert.equal(0, raw_of(walk("home"), agent_with("home", agent)))
      agent.home = far
      assert.equal(3, raw_of(walk("home"), agent))
      local by_id = u.distance("far", { to = { ffi.new("int64_t", 2) }, range = { 0, 9 } })
      assert.equal(4, raw_of(by_id, 1, nil, { { 1, 5 }, { 0, 0 } }))
    end)
  end

  it("give the default for nil, false and a path that breaks off", function()
    assert.equal(8, raw_of(walk("home"), ORIGIN))
    assert.equal(8, raw_of(walk("home"), agent_with("home", false)))
    assert.equal(8, raw_of(walk("mind.home"), ORIGIN))
  end)

  it("measure a straight line in all three coordinates, and a path on its grid alone", function()
    local agent, position =
      { x = 0, y = 0, z = 0, home = { x = 3, y = 4, z = 0 } }, { "x", "y", "z" }
    local options = { to = "home", range = { 0, 9 } }
    assert.equal(5, raw_of(u.distance("far", options), agent, nil, position))
    options.walls = row_of({ 0, 0, 0, 0 }, { "x", "z" })
    assert.equal(3, raw_of(u.distance("far", options), agent, nil, position))
  end)

  it("fail with what the game's code raises, about the agent or about its enemy", function()
    local raising = setmetatable({}, {
      __index = function(_, key)
        error("no " .. key .. " today")
      end,
    })
    local brain = brain_of(u.distance("gap", { to = "enemy", range = { 0, 9 } }))
    for wanted, agent in pairs {
      ["no x today"] = { x = 0, y = 0, enemy = raising },
      ["no enemy today"] = setmetatable({ x = 0, y = 0 }, getmetatable(raising)),
      ["enemy"] = { x = 0, y = 0, enemy = coroutine.create(function() end) },
    } do
      expect.raises(function()
        brain:decide(agent)
      end, wanted)
    end
  end)
end)

describe("a grid of the context", function()
  it("is found anew in each call, and may have another shape", function()
    local brain, context = brain_of(u.sample("heat", { grid = "heat" })), { heat = row_of { 0.25 } }
    local function score(given)
      return (select(3, brain:decide(ORIGIN, { context = given })))
    end
    assert.equal(0.25, score(context))
    context.heat = u.grid { width = 2, height = 2, cell = 8, origin = { -8, -8 } }:set(1, 1, 0.5)
    assert.equal(0.5, score(context))
    assert.equal(0.5, score(engine.userdata { __index = context }))
  end)

  it("lasts through a call in which a callback drops it", function()
    local context, agents = {}, {}
    local function drop(_, point)
      if context.walls then
        context.walls = nil
        collectgarbage()
      end
      return point.x < 40
    end
    local brain = u.brain {
      u.action("go", {
        targets = u.around { walls = "walls", radius = 1 },
        filter = drop,
        u.consider(u.distance("walk", { walls = "walls", range = { 0, 2 } })),
      }),
    }
    for i = 1, 300 do
      agents[i] = ORIGIN
    end
    context.walls = u.grid { width = 200, height = 200 }:set(1, 0, 1)
    assert.equal(
      "(0.5, 1.5)",
      tostring(brain:decide_all(agents, { context = context }).target[300])
    )
  end)
end)

describe("spatial inputs", function()
  -- Each raises if it is asked, since there is no context.
  local function unaskable(cost)
    local options = { grid = "none", cost = cost }
    return {
      u.sample("sample", options),
      u.count("count", { list = "none", within = 1, cost = cost }),
      u.sight("sight", { walls = "none", to = "home", cost = cost }),
      u.distance("path", { walls = "none", to = "home", range = { 0, 1 }, cost = cost }),
    }
  end
  local function decide(first, second)
    local brain = u.brain { u.action("act", { u.consider(first), u.consider(second) }) }
    return (pcall(brain.decide, brain, { x = 0, y = 0, no = 0, home = ORIGIN }))
  end
  local function veto(cost)
    return u.input("no", {
      cost = cost,
      get = function()
        return 0
      end,
    })
  end

  it("are asked after fields, and among callbacks in order of cost", function()
    local costs = { 0.1, 0.25, 0.5, 0.75 }
    for i, input in ipairs(unaskable()) do
      assert.is_true(decide(input, u.input("no")))
      assert.is_true(decide(input, veto(costs[i] - 0.01)))
      assert.is_false(decide(veto(costs[i] + 0.01), input))
      assert.is_true(decide(unaskable(2)[i], veto()))
    end
  end)

  it("keep an agent's value while a later action measures other agents", function()
    local heat = u.consider(u.sample("heat", { grid = row_of { 0.25, 0.5 } }))
    local brain = u.brain {
      u.action("first", { weight = 3, when = u.input("early"), cutoff = 1, heat }),
      u.action("second", { weight = 2, when = u.input("late"), heat }),
      u.action("third", { weight = 1.5, heat }),
    }
    local early = { x = 0.5, y = 0.5, early = true, late = false }
    local late = { x = 1.5, y = 0.5, early = false, late = true }
    local result = brain:decide_all { early, late }
    assert.same({ { "third", "second" }, { 0.375, 1 } }, { result.action, result.score })
  end)

  it("are not asked for an action that cannot win", function()
    for _, input in ipairs(unaskable()) do
      local brain =
        u.brain { u.action("act", { u.consider(input) }), u.action("win", { weight = 2 }) }
      assert.equal("win", (brain:decide(ORIGIN)))
    end
  end)
end)
