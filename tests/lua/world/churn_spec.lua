-- How a world keeps track of targets that come and go without its being told.
local collector = require "support.collector"
local u = require "utility"

local function id_of(object)
  return object.id
end

local function new_targets(count)
  local targets = {}
  for i = 1, count do
    targets[i] = { worth = 0.5 }
  end
  return targets
end

local worth = u.input("worth", { of = "target" })

describe("a world whose targets are replaced", function()
  for _, id in ipairs { false, id_of } do
    it("lets go of a few in each tick, " .. (id and "with" or "without") .. " ids", function()
      local targets, world = {}, u.world { id = id or nil }
      local watched, made, most_alive, most_freed = setmetatable({}, { __mode = "k" }), 0, 0, 0
      local function put(place)
        made = made + 1
        targets[place] = { id = made, worth = made / 1e4 }
        watched[targets[place]] = true
      end
      for place = 1, 300 do
        put(place)
      end
      local agent, alive = { id = "agent" }, 300
      world:add(agent, u.brain { u.action("take", { targets = targets, u.consider(worth) }) })
      for _ = 1, collector.is_constant and 70 or 150 do
        for _ = 1, 20 do
          put(made % 300 + 1)
        end
        world:tick(1)
        assert(select(2, world:current(agent)).id == made, "it took a stale target")
        collectgarbage()
        local before = alive + 20
        alive = 0
        for _ in pairs(watched) do
          alive = alive + 1
        end
        most_alive, most_freed = math.max(most_alive, alive), math.max(most_freed, before - alive)
      end
      assert.is_true(most_alive < 1300)
      assert.is_true(most_freed > 0 and most_freed <= 100)
    end)
  end

  it("keeps the draws of those that stay, and of those that are away for a while", function()
    local stayers, comers, world, agents = new_targets(20), new_targets(30), u.world(), {}
    local brain = u.brain {
      select = u.weighted(),
      u.action("visit", { targets = stayers }),
      u.action("greet", { targets = comers, u.consider(worth, u.constant(0)) }),
    }
    local function choices()
      world:tick(1)
      local chosen = {}
      for i, agent in ipairs(agents) do
        chosen[i] = tostring(select(2, world:current(agent)))
      end
      return table.concat(chosen, " ")
    end
    for i = 1, 5 do
      agents[i] = {}
      world:add(agents[i], brain)
    end
    local first = choices()
    local function churn()
      for i = 1, #comers do
        comers[i] = { worth = 1 }
      end
      return choices()
    end
    for _ = 1, 20 do
      assert(churn() == first, "a draw changed")
    end
    local away = {}
    for i = #stayers, 2, -1 do
      away[i], stayers[i] = stayers[i], nil
    end
    for _ = 1, 20 do
      churn()
    end
    for i = 2, 20 do
      stayers[i] = away[i]
    end
    assert.equal(first, churn())
  end)
end)

describe("under a random selector, a tick in which nobody is due", function()
  local function new_world(targets, agents)
    local world = u.world()
    local brain = u.brain { select = u.weighted(), u.action("visit", { targets = targets }) }
    for agent = 1, agents do
      world:add(agent, brain, { interval = 1e6 })
    end
    world:tick(0)
    return world
  end

  it("does not go through a long list", function()
    local targets, reads = new_targets(1000), 0
    local list = newproxy and newproxy(true) or setmetatable({}, {})
    getmetatable(list).__len = function()
      return #targets
    end
    getmetatable(list).__index = function(_, place)
      reads = reads + 1
      return targets[place]
    end
    local world = u.world { context = { list = list } }
    local brain = u.brain { select = u.weighted(), u.action("visit", { targets = "list" }) }
    world:add(1, brain, { interval = 1e6 })
    world:tick(0)
    assert.is_true(reads >= 1000)
    reads = 0
    world:tick(0)
    assert.is_true(reads < 100)
  end)

  it("still sees the targets that were added, so draws do not depend on who is due", function()
    local function choices(is_anyone_due)
      local targets = new_targets(100)
      local world, chosen = new_world(targets, 8), {}
      world:add(
        "other",
        u.brain { u.action("wait") },
        { interval = not is_anyone_due and 1e6 or 0 }
      )
      world:tick(0)
      for _ = 1, 3 do
        for _ = 1, 90 do
          targets[#targets + 1] = { worth = 1 }
        end
        world:tick(0)
        for _ = 1, 10 do
          table.remove(targets)
        end
      end
      for agent = 1, 8 do
        world:cancel(agent)
      end
      world:tick(0)
      for place, target in ipairs(targets) do
        for agent = 1, 8 do
          chosen[agent] = select(2, world:current(agent)) == target and place or chosen[agent]
        end
      end
      return chosen
    end
    assert.same(choices(true), choices(false))
  end)
end)
