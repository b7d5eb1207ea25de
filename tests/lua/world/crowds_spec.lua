-- Many agents and one long list, of which a tick remembers the targets that are closed to all.
local collector = require "support.collector"
local crowded_game = require "support.crowded_game"
local equal = require("support.expect_reference").equal
local u = require "utility"

local nearness = u.distance("nearness", { range = { 1000, 0 } })

local function row_of(count)
  local targets = {}
  for i = 1, count do
    targets[i] = { id = i, x = i, y = 0 }
  end
  return targets
end

local function as_shared(list)
  return list
end

local function as_own(list)
  return function()
    return list
  end
end

describe("a crowd that shares a list", function()
  it("does and asks the same as if each agent had its own", function()
    local selectors = { [0] = u.weighted { top = 3 }, u.softmax() }
    for seed = 1, collector.is_constant and 4 or 120 do
      local log, asked = crowded_game(seed, as_shared, selectors[seed % 5])
      local wanted_log, wanted_asked = crowded_game(seed, as_own, selectors[seed % 5])
      equal(wanted_log, log, "seed " .. seed)
      equal(wanted_asked, asked, "seed " .. seed)
    end
  end)

  for _, nearest in ipairs { false, 2 } do
    local how = nearest and "with nearest" or "without nearest"
    it("takes the nearest free targets in turn, until they run out, " .. how, function()
      local targets, world, agents = row_of(40), u.world(), {}
      local options = { u.consider(nearness), targets = targets, claim = "it" }
      options.nearest = nearest or nil
      local brain = u.brain { u.action("go", options) }
      for i = 1, 45 do
        agents[i] = { x = 0, y = 0 }
        world:add(agents[i], brain)
      end
      for _ = 1, 2 do
        world:tick(1)
        for i, agent in ipairs(agents) do
          equal(targets[i], select(2, world:current(agent)), "agent " .. i)
        end
      end
    end)

    it("gives the loser of a race a target that was freed in the same tick, " .. how, function()
      local targets, world = row_of(40), u.world()
      local options = { u.consider(nearness), targets = targets, claim = "it" }
      options.nearest = nearest or nil
      local brain = u.brain { u.action("go", options) }
      local mover, loser = { x = 1, y = 0 }, { x = 1, y = 0 }
      world:add(mover, brain)
      world:tick(1)
      mover.x = 2
      world:add(loser, brain)
      world:tick(1)
      assert.equal(targets[2], select(2, world:current(mover)))
      assert.equal(targets[1], select(2, world:current(loser)))
    end)
  end

  it("tries a target again by the shorter time that a swap has brought", function()
    local targets, world = row_of(2), u.world()
    local brain = u.brain { u.action("go", { targets = targets, retry_after = 100 }) }
    for agent = 1, 8 do
      world:add(agent, brain)
    end
    for failing = 1, 2 do
      world:tick(5)
      world:finish(failing, false)
    end
    world:swap(brain, brain:with { ["go.retry_after"] = 3 })
    world:tick(1)
    assert.equal(targets[1], select(2, world:current(1)))
    assert.equal(targets[2], select(2, world:current(2)))
  end)

  it("does not ask a filter about a target that is full, if its capacity is a field", function()
    local targets, world, asked = row_of(40), u.world(), 0
    for _, target in ipairs(targets) do
      target.seats = target.id <= 3 and 1 or 0
    end
    local function filter()
      asked = asked + 1
      return true
    end
    local go = u.action("go", { targets = targets, capacity = "seats", filter = filter })
    local brain = u.brain { go }
    for agent = 1, 10 do
      world:add(agent, brain)
    end
    world:tick(1)
    asked = 0
    world:tick(1)
    assert.equal(3, asked)
  end)

  it("asks a filter only about the targets that a search comes to", function()
    local targets, asked = row_of(200), 0
    local open = u.input("open", {
      of = "target",
      get = function(target)
        asked = asked + 1
        return target.id % 10 == 0
      end,
    })
    local brain = u.brain { u.action("go", { targets = targets, nearest = 2, filter = open }) }
    local chosen = brain:decide_all { { x = 0, y = 0 }, { x = 3, y = 0 }, { x = 9, y = 0 } }
    assert.same({ targets[10], targets[10], targets[10] }, chosen.target)
    assert.equal(20, asked)
  end)

  it("finds the nearest among targets that share a spot, or that crowd towards one", function()
    for _, base in ipairs { 1, 0.5 } do
      local targets = row_of(120)
      for i, target in ipairs(targets) do
        target.x = base ^ i
      end
      targets[77].x = 1e-3
      local brain = u.brain { u.action("go", { targets = targets, nearest = 1 }) }
      local crowd = {}
      for i = 1, 60 do
        crowd[i] = { x = i < 60 and -base ^ i or 1e-3, y = 0 }
      end
      assert.equal(targets[77], brain:decide_all(crowd).target[60])
    end
  end)
end)
