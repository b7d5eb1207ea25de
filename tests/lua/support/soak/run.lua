-- The soak's game: it sets a world up from a seed, steps it, and empties it.
local Model = require "support.soak.model"
local Random = require "support.random"
local Soak = require "support.soak.soak"
local brains = require "support.soak.brains"
local calls = require "support.soak.calls"
local observe = require "utility.world.observe"
local rules = require "support.soak.rules"
local u = require "utility"
local value = require "utility.declare.value"

local AGENTS, SPOTS, CALLS_PER_STEP = 7, 3, 12
local SCORED = { "rest", "work", "job0", "job1", "use0", "use1" }

local function stir(self, agent)
  for _, name in ipairs(SCORED) do
    agent[name] = self.random:between(0.1, 1)
  end
  agent.flee = self.random:chance(0.15) and 1 or 0
  if self.plans then
    agent.dine, agent.lay, agent.is_laid = self.random:between(0.6, 1), 1, self.random:chance(0.25)
  end
end

local function stop_recording(self)
  if self.recorder then
    self.recorder:stop()
    self.recorder = nil
  end
end

local function take_step(self)
  local random = self.random
  local book, spot = random:pick(self.model.books), random:pick(self.spots)
  self.calls_left = CALLS_PER_STEP
  stir(self, book.agent)
  if random:chance(0.3) and not self:is_listed(spot) then
    self.listed[random:integer(1, 2)] = spot
  end
  if not book.present then
    calls.add(self, book)
  end
  self:meddle("game")
  calls.tick(self)
  assert(not self.owed[1], "an error is not delivered")
  stop_recording(self)
  observe.detach(value.spec(self.world), self.observer)
end

local function begin(self)
  for version = 1, #rules.brains do
    self.brains[1][version] = brains.declare_brain(self, version)
    self.brains[2][version] = brains.declare_brain(self, version)
    self.adverts[version] = brains.declare_advert(self, version)
  end
  for _, book in ipairs(self.model.books) do
    stir(self, book.agent)
    calls.add(self, book)
  end
  calls.advertise(self)
  calls.save(self)
  calls.snapshot(self)
  self.older, self.is_lively = self.saved, true
end

local function finish(self)
  self.is_lively = false
  for _, book in ipairs(self.model.books) do
    self:call(function()
      self.model:remove(book.agent)
    end, "remove", book.agent)
  end
  local heir = { id = "heir" }
  self.world:add(heir, u.brain { u.action("rest") })
  self.world:tick(1)
  for _, spot in ipairs(self.spots) do
    local claim = self.world.claim
    assert(
      claim(self.world, heir, spot, "spot") and claim(self.world, heir, spot, "tool"),
      "a leak"
    )
    assert(claim(self.world, heir, spot, "seat"), "a purpose's claim leaks")
  end
end

-- The seed's low bits choose the options, so that any 32 seeds in a row try every mixture. Negative
-- ones plan.
local function choose_options(self, seed)
  local function bit(number)
    return math.floor(seed / 2 ^ number) % 2 == 1 or nil
  end
  self.plans = seed < 0
  self.simulates, self.liveliness = bit(4), self.random:pick { 0.1, 0.25, 0.5 }
  return {
    seed = seed,
    budget = bit(0) and 3,
    context = bit(1) and {},
    id = bit(2) and function(object)
      return self:id(object)
    end,
    on_error = not bit(3) and function(...)
      self:guard(self.on_error, self, ...)
    end or nil,
  }
end

local function new(seed, files, seen)
  local self = { random = Random(seed), files = files, seen = seen, calls_left = 0 }
  self.decks, self.dealt, self.snapshots = {}, {}, {}
  self.owed, self.errors_made, self.brains, self.adverts = {}, 0, { {}, {} }, {}
  local agents, spots = {}, {}
  for i = 1, AGENTS do
    agents[i], spots[i] = { id = "a" .. i, need = 1 }, i <= SPOTS and { id = "s" .. i } or nil
  end
  self.model, self.spots, self.listed = Model.new(agents), spots, { spots[1], spots[2] }
  self.options = choose_options(self, seed)
  self.world = u.world(self.options)
  self.observer = {
    before_decision = function(_, agent)
      self:before_decision(agent)
    end,
    after_decision = function()
      self:after_decision()
    end,
  }
  return setmetatable(self, Soak)
end

-- `files` has the paths of a `trace` and a `tuning` file. `seen` gains each reason for a stop, and
-- "PLACE calls NAME" for each call.
return function(seed, steps, files, seen)
  local self = new(seed, files, seen)
  for step = 0, steps + 1 do
    self:guard(step == 0 and begin or step <= steps and take_step or finish, self)
    if self.failure then
      stop_recording(self)
      error(("seed %d, step %d: %s"):format(seed, step, self.failure), 0)
    end
  end
end
