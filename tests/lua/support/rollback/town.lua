-- A seeded game with all that `support.random_game` lacks: agents that come and go, swaps, intervals,
-- pauses, groups, simulated goals, fresh wrappers, and so many targets without ids that the world sweeps them.
local new_random = require "support.random"
local planning = require "support.planning"
local u = require "utility"

local Town = {}
Town.__index = Town

local LISTED, STOCK = 6, 40

-- Under `id`, the world never gets the same table twice.
function Town:handle(object)
  return self.wraps and setmetatable({}, { __index = object, __newindex = object }) or object
end

function Town:note(...)
  self.log[#self.log + 1] = table.concat({ ... }, " ")
end

function Town:action(name, definition)
  local function note(what, agent, target)
    self:note(agent.name, what, name, target and target.name or "-")
  end
  function definition.start(agent, target)
    note("start", agent, target)
  end
  function definition.stop(agent, target, reason)
    note(reason, agent, target)
  end
  local function update(agent, target)
    note("update", agent, target)
    if self.random:chance(0.1) then
      self:meddle(agent)
    end
    return self.random:maybe(0.3, self.random:chance(0.5))
  end
  definition.update = not definition.duration and update or nil
  return u.action(name, definition)
end

-- Actions that plan. A swap may keep the purpose, or drop it for its other claim.
function Town:workshop(version)
  local spots =
    { targets = "spots", claim = version < 3 and "bench" or "work", commit = "need", weight = 3 }
  return u.group("workshop", {
    self:action("craft", planning.rule("tool wood -> !wood", spots)),
    self:action("fetch", planning.means("-> tool", { duration = 0.5, commit = version == 1 })),
    self:action("saw", planning.means("tool -> wood !tool", { targets = "spots", claim = "work" })),
  })
end

function Town:brain(version)
  local function valid(agent)
    if self.random:chance(0.1) then
      self:meddle(agent)
    end
    return self.random:chance(0.9)
  end
  local function note_group(what)
    return function(agent)
      self:note(agent.name, what)
    end
  end
  local definition = {
    adverts = true,
    select = version < 3 and u.weighted { reroll = 1 } or nil,
    momentum = 0.1,
    goals = { u.goal("need", { rate = 0.5 }) },
    simulate_goals = version ~= 2,
    self:action("rest", { duration = version / 2, cooldown = 0.5, effects = { need = -1 } }),
    u.group("busy", {
      cooldown = version == 1 and "need" or nil,
      start = note_group("enters"),
      stop = note_group("quits"),
      self:action("work", { targets = "spots", capacity = 2, retry_after = 1, valid = valid }),
      u.group("shift" .. version % 2, {
        momentum = 0.2,
        stop = note_group("clocks off"),
        self:action("job" .. version % 2, { targets = "spots", commit = "need", weight = 1.5 }),
      }),
    }),
  }
  definition[#definition + 1] = self.plans and self:workshop(version) or nil
  return u.brain(definition)
end

function Town:new_object()
  self.made = self.made + 1
  return { name = "o" .. self.made, id = self.has_ids and self.made or nil, need = 1 }
end

-- Some of the targets that it lists have been listed before, perhaps long ago.
function Town:new_spot()
  local place = self.random:integer(1, STOCK)
  self.stock[place] = self.random:chance(0.7) and self.stock[place] or self:new_object()
  return self.stock[place]
end

function Town:add(agent)
  local options = { interval = self.random:pick { 0, 0, 0.6 } }
  self.world:add(self:handle(agent), self.random:pick(self.brains), options)
end

-- Each gets the world, an agent that is in it, and a target.
local CALLS = {
  function(town, world, agent)
    world:remove(agent)
    town:note(agent.name, "leaves")
  end,
  function(_, world, _, spot)
    world:remove(spot)
  end,
  function(town, world)
    world:swap(town.random:pick(town.brains), town.random:pick(town.brains))
  end,
  function(town, world, _, spot)
    world:advertise(spot, town.random:pick(town.adverts))
  end,
  function(town, world, _, spot)
    world:withdraw(spot, town.random:pick(town.adverts))
  end,
  function(_, world, agent, spot)
    world:force(agent, "work", spot)
  end,
  function(town, world, agent, spot)
    town:note("claim", tostring(world:claim(agent, spot, "work")))
  end,
  function(_, world, agent)
    world:cancel(agent)
  end,
  function(town, world, agent)
    world:set(agent, { paused = town.random:chance(0.4), interval = town.random:maybe(0.3, 0.5) })
  end,
  function(town, world, agent)
    world:set(agent, { brain = town.random:pick(town.brains), paused = false })
  end,
  function(_, world, agent)
    world:decide(agent)
  end,
  function(town, world, agent)
    town:note(world:cooldown(agent, "busy", town.random:maybe(0.5, 0.5)))
  end,
  function(town, world, agent, spot)
    for _, holder in ipairs(world:holders(spot)) do
      town:note(holder.name, tostring(world:release(agent, spot, "work")))
    end
  end,
}

function Town:meddle(agent)
  local random = self.random
  if self.world:has(agent) then
    random:pick(CALLS)(self, self.world, self:handle(agent), self:handle(random:pick(self.spots)))
  end
end

function Town:stir()
  local random, listed = self.random, {}
  self.spots[random:integer(1, LISTED)] = self:new_spot()
  for i = 1, LISTED + self.passers do
    listed[i] = self:handle(self.spots[i] or self:new_object())
  end
  self.context.spots = listed
  for _ = 1, 3 do
    local place = random:integer(1, #self.people)
    if self.world:has(self.people[place]) then
      self:meddle(self.people[place])
    else
      self.people[place] = random:chance(0.5) and self.people[place] or self:new_object()
      self:add(self.people[place])
    end
  end
end

-- Gives all that can be seen of the tick.
function Town:tick()
  self.log = {}
  self:stir()
  self.world:tick(0.25)
  for _, agent in ipairs(self.people) do
    local action, _, score = self.world:current(agent)
    self:note(agent.name, agent.need, action or "-", ("%.9g"):format(score or 0))
  end
  self:note(self.has_ids and self.world:save() or self.world:time())
  return table.concat(self.log, "\n")
end

-- The seed's low bits choose the options. `passers` targets are listed for one tick each. If it `plans`,
-- its brains and adverts have needs and steps too.
return function(seed, passers, plans)
  local self = { random = new_random(seed), made = 0, log = {}, passers = passers or 0 }
  self.has_ids, self.wraps, self.plans = seed % 2 == 0, seed % 4 == 0, plans
  self.people, self.spots, self.stock, self.context = {}, {}, {}, {}
  setmetatable(self, Town)
  self.world = u.world {
    seed = seed,
    budget = seed % 3 == 0 and 4 or nil,
    context = self.context,
    id = self.wraps and function(object)
      return object.id
    end or nil,
  }
  self.brains = { self:brain(1), self:brain(2), self:brain(3) }
  self.adverts = {
    self:action("sit", { claim = "seat", weight = 2 }),
    self:action("sit", { duration = 0.5, effects = { need = -2 } }),
    self:action("read", plans and planning.rule("tool", { weight = 3, claim = "book" }) or {}),
    plans and self:action("lend", planning.means("-> tool", { cost = 0 })) or nil,
  }
  for i = 1, LISTED do
    self.people[i], self.spots[i] = self:new_object(), self:new_spot()
    self:add(self.people[i])
  end
  return self
end
