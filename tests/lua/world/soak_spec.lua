-- Hooks that do anything at all, at random, must leave the books balanced.
local Random = require "support.random"
local u = require "utility"

local CAPACITY = 2

local mood = u.input("mood")

local Soak = {}
Soak.__index = Soak

function Soak:add()
  self.serial = self.serial + 1
  local agent = { id = self.serial, mood = self.random:unit() }
  self.agents[#self.agents + 1] = agent
  self.world:add(agent, self.brain, { interval = self.random:maybe(0.3, 0.7) })
end

function Soak:remove(index)
  self.world:remove(table.remove(self.agents, index))
end

local deeds = {
  function(self)
    return #self.agents < 25 and self:add()
  end,
  function(self)
    return #self.agents > 10 and self:remove(self.random:integer(1, #self.agents))
  end,
  function(self)
    self.world:cancel(self.random:pick(self.agents))
  end,
  function(self)
    self.world:finish(self.random:pick(self.agents), self.random:chance(0.5))
  end,
  function(self)
    self.world:force(self.random:pick(self.agents), "rest")
  end,
  function(self)
    self.world:claim(self.random:pick(self.agents), self.random:pick(self.spots), "tool")
  end,
  function(self)
    self.world:explain(self.random:pick(self.agents))
  end,
  function(self)
    local old = self.brain
    self.brain = self.random:pick(self.brains)
    self.world:swap(old, self.brain)
  end,
  function(self)
    local index = self.random:integer(1, #self.spots)
    local old = self.spots[index]
    self.serial = self.serial + 1
    self.spots[index] = { id = self.serial }
    self.world:remove(old)
  end,
  function(self)
    local method = self.random:pick { "advertise", "advertise", "withdraw" }
    self.world[method](self.world, self.random:pick(self.spots), self.random:pick(self.adverts))
  end,
  function(self)
    return self.random:chance(0.1)
      and self.world:restore(self.world:save(), function(id)
        for _, spot in ipairs(self.spots) do
          if spot.id == id then
            return spot
          end
        end
      end)
  end,
  function()
    error("on purpose")
  end,
}

function Soak:meddle()
  assert(not self.inside, "hooks nested")
  if self.random:chance(0.15) then
    self.inside = true
    local ok, thrown = pcall(self.random:pick(deeds), self)
    self.inside = false
    assert(ok, thrown)
  end
end

function Soak:action(name, definition)
  definition[1] = u.consider(mood, u.sine { c = self.random:unit() })
  function definition.start(agent, target)
    assert(not self.running[agent], "a second start")
    self.running[agent] = { name, target }
    self:meddle()
  end
  function definition.stop(agent, target, reason)
    local started = assert(self.running[agent], "a stop without a start")
    assert(started[1] == name and started[2] == target, "the stop of something else")
    self.running[agent], self.reasons[reason] = nil, true
    self:meddle()
  end
  return u.action(name, definition)
end

function Soak:declare()
  local function update(agent)
    assert(self.running[agent], "an update without a start")
    self:meddle()
    return self.random:maybe(0.2, self.random:chance(0.5))
  end
  local function step(agent)
    update(agent)
    u.wait(self.random:maybe(0.5, 0.5))
  end
  local function valid()
    self:meddle()
    return self.random:chance(0.95)
  end
  local function claiming(definition)
    definition.claim, definition.capacity = "spot", CAPACITY
    return definition
  end
  for i = 1, 3 do
    self.brains[i] = u.brain {
      adverts = i < 3,
      select = i == 1 and u.weighted() or nil,
      self:action("rest", { duration = i / 2, cooldown = 0.5, valid = i == 2 and valid or nil }),
      self:action("work", claiming { targets = self.spots, update = update, retry_after = 1 }),
      self:action(
        "job" .. i % 2,
        claiming { targets = self.spots, steps = { step, step }, commit = 1 }
      ),
    }
    self.adverts[i] = self:action("use" .. i % 2, claiming { run = step, valid = valid })
  end
  self.brain = self.brains[1]
end

function Soak:check_books()
  local users, running = {}, 0
  for _, agent in ipairs(self.agents) do
    local action, target = self.world:current(agent)
    local started = self.running[agent] or {}
    assert(started[1] == action and started[2] == target, "the hooks and the world disagree")
    running = running + (action and 1 or 0)
    if target then
      users[target] = (users[target] or 0) + 1
      assert(users[target] <= CAPACITY, "a claim is exceeded")
    end
  end
  for _ in pairs(self.running) do
    running = running - 1
  end
  assert(running == 0, "a removed agent got no stop")
end

local function soak(seed)
  local self = { random = Random(seed), serial = 3, spots = { { id = 1 }, { id = 2 }, { id = 3 } } }
  self.agents, self.brains, self.adverts, self.running, self.reasons = {}, {}, {}, {}, {}
  self.world = u.world {
    seed = seed,
    budget = seed % 2 == 0 and 7 or nil,
    on_error = function(message)
      assert(message:find("on purpose"), message)
    end,
  }
  setmetatable(self, Soak):declare()
  for _ = 1, 15 do
    self:add()
  end
  for _ = 1, 400 do
    self.random:pick(self.agents).mood = self.random:unit()
    self.world:tick(0.25)
    self:check_books()
  end
  return self
end

describe("a world whose hooks add, remove, cancel, swap, restore and raise at random", function()
  for seed = 1, 6 do
    it("pairs starts with stops, and neither exceeds nor leaks a claim: seed " .. seed, function()
      local self = coroutine.wrap(soak)(seed)
      local reasons = {}
      for reason in pairs(self.reasons) do
        reasons[#reasons + 1] = reason
      end
      assert.equal(8, #reasons)

      self.meddle = function() end
      while self.agents[1] do
        self:remove(1)
      end
      assert.is_nil(next(self.running))
      self.world:add("heir", u.brain { u.action("rest") })
      self.world:tick(1)
      for _, spot in ipairs(self.spots) do
        assert(self.world:claim("heir", spot, "spot") and self.world:claim("heir", spot, "tool"))
      end
    end)
  end
end)
