local expect = require "support.expect"
local new_random = require "support.random"
local u = require "utility"

-- Each gives one coordinate. Whole numbers make ties, and distances exactly on the radius.
local LAYOUTS = {
  {
    "evenly spread",
    function(random)
      return random:between(-50, 50)
    end,
  },
  {
    "on a small lattice",
    function(random)
      return random:integer(-6, 6)
    end,
  },
  {
    "in clusters, with a few far away",
    function(random)
      return random:chance(0.01) and 1e9 or random:pick { -400, 0, 900 } + random:between(0, 9)
    end,
  },
  {
    "on one line",
    function(random, axis)
      return axis == "y" and random:between(0, 300) or 7
    end,
  },
  {
    "all in one place",
    function()
      return 3
    end,
  },
}

local function scatter(random, count, coordinate)
  local points = {}
  for i = 1, count do
    points[i] = { id = i, open = random:chance(0.6) }
    for _, axis in ipairs { "x", "y", "z" } do
      points[i][axis] = coordinate(random, axis)
    end
  end
  return points
end

-- The ids that the query admits, in the order of the list.
local function brute_force(agent, query, position)
  local found = {}
  for _, target in ipairs(query.targets) do
    local squares = 0
    for _, axis in ipairs(position) do
      squares = squares + (agent[axis] - target[axis]) ^ 2
    end
    local near = math.sqrt(squares) <= (query.within or math.huge)
    if near and target ~= agent and (target.open or not query.filter) then
      found[#found + 1] = { squares, target.id }
    end
  end
  table.sort(found, function(a, b)
    return a[1] < b[1] or (a[1] == b[1] and a[2] < b[2])
  end)
  local ids = {}
  for i = 1, math.min(#found, query.nearest or #found) do
    ids[i] = found[i][2]
  end
  table.sort(ids)
  return table.concat(ids, " ")
end

-- A selector sees every candidate of a batch, in the order of the list since all scores tie.
local function expect_brute_force(agents, query, position)
  local admitted = {}
  local function note(candidates, agent)
    local ids = {}
    for i, candidate in ipairs(candidates) do
      ids[i] = candidate.target.id
    end
    admitted[agent] = table.concat(ids, " ")
    return candidates[1]
  end
  local action = u.action("go", query)
  u.brain({ position = position, select = note, action }):decide_all(agents)
  local plain = u.brain { position = position, action }
  local chosen = plain:decide_all(agents).target
  for i, agent in ipairs(agents) do
    if i % 4 == 1 then
      local wanted = brute_force(agent, query, position)
      assert.equal(wanted, admitted[agent] or "")
      assert.equal(tonumber(wanted:match("%d+")), chosen[i] and chosen[i].id or nil)
      note(plain:top(agent), agent)
      assert.equal(wanted, admitted[agent])
    end
  end
end

describe("within and nearest admit what brute force does, among targets", function()
  local open = u.input("open", { of = "target" })
  local function is_open(_, target)
    return target.open
  end

  for seed, layout in ipairs(LAYOUTS) do
    it(layout[1], function()
      local random = new_random(seed)
      for _, size in ipairs { 9, 400 } do
        local targets, agents = scatter(random, size, layout[2]), scatter(random, 36, layout[2])
        agents[1], agents[5].x = targets[3], -2000
        for i, query in ipairs {
          { within = 5 },
          { within = 0 },
          { within = 25, filter = open },
          { nearest = 1 },
          { nearest = 7, filter = is_open },
          { nearest = 300 },
          { nearest = 4, within = 13, filter = open },
        } do
          query.targets = targets
          expect_brute_force(agents, query, i % 2 == 0 and { "x", "y", "z" } or { "x", "y" })
        end
      end
    end)
  end
end)

describe("a spatial query", function()
  it("sees targets move between calls", function()
    local random = new_random(9)
    local targets, agents = scatter(random, 500, LAYOUTS[1][2]), scatter(random, 64, LAYOUTS[1][2])
    local brain = u.brain { u.action("go", { targets = targets, nearest = 1 }) }
    brain:decide_all(agents)
    targets[500].x, targets[500].y = agents[1].x, agents[1].y
    assert.equal(targets[500], brain:decide_all(agents).target[1])
  end)

  it("finds nothing when the agent is the only one listed", function()
    local agent = { x = 0, y = 0 }
    assert.is_nil(u.brain({ u.action("go", { targets = { agent }, within = 1 }) }):decide(agent))
  end)

  it("takes the nearest before terms veto", function()
    local targets = { { x = 1, y = 0, worth = 0 }, { x = 2, y = 0, worth = 1 } }
    local worth = u.consider(u.input("worth", { of = "target" }))
    local brain = u.brain { u.action("go", { targets = targets, nearest = 1, worth }) }
    assert.is_nil(brain:decide { x = 0, y = 0 })
  end)

  it("raises for a position that is missing or NaN, in a short list and a long one", function()
    for _, size in ipairs { 3, 500 } do
      for _, bad in ipairs { { x = 0 }, { x = 0, y = 0 / 0 } } do
        local random = new_random(size)
        local targets = scatter(random, size, LAYOUTS[1][2])
        local brain = u.brain { u.action("go", { targets = targets, within = 5 }) }
        expect.raises(function()
          brain:decide(bad)
        end, '"y"')
        targets[2] = bad
        expect.raises(function()
          brain:decide_all(scatter(random, 64, LAYOUTS[1][2]))
        end, '"y"')
      end
    end
  end)

  it("raises for a coordinate past 1e15, on every path, and takes 1e15 itself", function()
    local far = u.distance("far", { range = { 0, 4e15 } })
    for _, size in ipairs { 1, 9, 600 } do
      for _, query in ipairs { {}, { within = 1e15 }, { nearest = 2 } } do
        local random, list = new_random(size), nil
        local targets, agents =
          scatter(random, size, LAYOUTS[1][2]), scatter(random, 20, LAYOUTS[1][2])
        query[1], query.targets = u.consider(far), targets
        local shared = u.brain { u.action("go", query) }
        query.targets = function()
          return list
        end
        list = targets
        for _, brain in ipairs { shared, u.brain { u.action("go", query) } } do
          for whose, object in pairs { agent = agents[1], target = targets[1] } do
            local wanted = ([[position "y": the %s's is too far out; it must be]]):format(whose)
            for method, given in pairs {
              decide = agents[1],
              explain = agents[1],
              decide_all = agents,
            } do
              object.y = size == 9 and 1e19 or -1.000001e15
              expect.raises(function()
                brain[method](brain, given)
              end, wanted)
              object.y = 1e15
              brain[method](brain, given)
            end
            object.y = 0
          end
        end
      end
    end
  end)

  it("takes an infinite coordinate to be beyond any range", function()
    local far = u.distance("far", { range = { 0, 1e18 } })
    local brain =
      u.brain { u.action("go", { targets = { { x = math.huge, y = 0 } }, u.consider(far) }) }
    for _, x in ipairs { 0, 1e15, math.huge } do
      assert.equal(1, select(3, brain:decide { x = x, y = 0 }))
    end
  end)

  it("passes over a target that is infinitely far away", function()
    local random = new_random(4)
    local targets, agents = scatter(random, 400, LAYOUTS[1][2]), scatter(random, 64, LAYOUTS[1][2])
    targets[1].x, targets[2].y = math.huge, -math.huge
    expect_brute_force(agents, { targets = targets, within = 9 }, { "x", "y" })
    expect_brute_force(agents, { targets = targets, nearest = 3 }, { "x", "y" })
  end)
end)
