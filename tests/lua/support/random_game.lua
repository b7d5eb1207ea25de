-- Plays a seeded random game in one of the library's worlds and, in step with it, in the model of
-- `support.reference_world`. Between ticks it changes fields and lists, and interferes with agents.
local new_random = require "support.random"
local new_reference_world = require "support.reference_world"
local random_brain = require "support.random_brain"
local random_scene = require "support.random_scene"
local u = require "utility"

local Game = {}
Game.__index = Game

-- The reason for which the action's hooks end it in this tick, or nil.
function Game:outcome(agent, action, target)
  local luck = random_scene.mix(self.ticks * 7 + #action.name, agent, target)
  if action.ends == "valid" then
    return luck < 0.2 and "invalid" or nil
  elseif action.ends == "update" then
    return luck < 0.03 and "error" or luck < 0.2 and "failed" or luck < 0.3 and "done" or nil
  end
end

local function log_event(log, agent, name, target, what)
  log[#log + 1] = ("%s %s %s %s"):format(agent.id, what, name, target and target.id or "-")
end

function Game:add_hooks(definition, action)
  function definition.start(agent, target)
    self.chosen[agent][1], self.chosen[agent][2] = action.name, target
    log_event(self.log, agent, action.name, target, "start")
  end
  function definition.stop(agent, target, reason)
    if reason == "replaced" or reason == "target_lost" then
      self.chosen[agent] = { found_missing = reason == "target_lost" }
    end
    if reason == "done" and action.gives then
      table.insert(self.done, { agent = agent, gives = action.gives })
    end
    log_event(self.log, agent, action.name, target, reason)
  end
  local function valid(agent, target)
    return not self:outcome(agent, action, target)
  end
  local function update(agent, target)
    local outcome = self:outcome(agent, action, target)
    assert(outcome ~= "error", "a planned error")
    return outcome and outcome == "done"
  end
  definition.valid = action.ends == "valid" and valid or nil
  definition.update = action.ends == "update" and update or nil
end

function Game:count(what)
  self.seen[what] = (self.seen[what] or 0) + 1
end

function Game:new_model(options)
  local callbacks = {}
  function callbacks.start(agent, action, target)
    self:count(action.advertised and "advert" or action.fallback and "fallback start" or "start")
    log_event(self.model_log, agent, action.name, target, "start")
  end
  function callbacks.stop(agent, action, target, reason)
    self:count(reason)
    log_event(self.model_log, agent, action.name, target, reason)
  end
  function callbacks.outcome(agent, action, target)
    return self:outcome(agent, action, target)
  end
  function callbacks.chosen(agent)
    return self.chosen[agent][1], self.chosen[agent][2]
  end
  function callbacks.found_missing(agent)
    return self.chosen[agent].found_missing
  end
  function callbacks.count(what)
    self:count(what)
  end
  return new_reference_world(callbacks, { budget = options.budget, at_random = options.select })
end

function Game:both(method, ...)
  local result = self.world[method](self.world, ...)
  return result, self.model and self.model[method](self.model, ...)
end

function Game:advertise(object)
  local offer = self.random:pick(self.scene.offers)
  if offer then
    self.world:advertise(object, self.adverts[offer])
    if self.model then
      self.model:advertise(object, offer)
    end
  end
end

function Game:new_target()
  self.targets_made = self.targets_made + 1
  local target = random_scene.entity(self.random, self.scene, "new" .. self.targets_made)
  self.by_id[target.id] = target
  return target
end

-- The model is not told, since this should change nothing.
function Game:save_and_restore()
  self.world:restore(self.world:save(), function(id)
    return self.by_id[id]
  end)
end

-- Each gets an agent, and a list with a place in it, which is beyond the end if the list is empty.
local MEDDLING = {
  function(game, agent)
    game:both("finish", agent, game.random:chance(0.4))
  end,
  function(game, agent)
    game:both("cancel", agent)
  end,
  function(game, agent, list, place)
    local action = game.random:pick(game.scene.actions)
    if list[place] or not action.list then
      game:count("force")
      game:both("force", agent, action.name, action.list and list[place])
    end
  end,
  function(game, agent, list, place)
    if list[place] then
      local granted, wanted = game:both("claim", agent, list[place], "bed")
      game:count(wanted and "further claim" or "further claim refused")
      table.insert(game.log, "claim " .. tostring(granted))
      table.insert(game.model_log, "claim " .. tostring(wanted))
    end
  end,
  function(game, _, list, place)
    list[place] = game:new_target()
  end,
  function(game, _, list, place)
    if list[place] and not game.world:has(list[place]) then
      game:both("remove", list[place])
      list[place] = game:new_target()
    end
  end,
  function(game, agent, list, place)
    game:advertise(game.random:chance(0.8) and list[place] or agent)
  end,
  function(game, _, list, place)
    local offer = game.random:maybe(0.7, game.random:pick(game.scene.offers))
    if list[place] then
      game:both("withdraw", list[place], offer and offer.name)
    end
  end,
}

-- For a game without a model.
local CONTROL = {
  function(game, agent)
    game.world:decide(agent)
    game:change(game.scene.context)
    game.world:decide(agent)
  end,
  function(game, agent)
    game.world:set(agent, { paused = game.random:chance(0.3) })
  end,
  function(game, agent)
    game.world:set(agent, { brain = game.random:pick(game.brains) })
  end,
  function(game, agent)
    local action = game.random:pick(game.scene.actions)
    local part = game.groups_cool and game.random:maybe(0.5, action.groups and action.groups[1])
      or action
    game.world:cooldown(agent, part.name, game.random:pick { 0, 0.3, 1 })
  end,
  function(game, agent)
    game.world:finish(agent)
    game.world:decide(agent)
  end,
}

-- Draws some of the entity's fields anew.
function Game:change(entity)
  local fresh = random_scene.entity(self.random, self.scene, entity.id)
  for _, input in ipairs(self.scene.inputs) do
    if self.random:chance(0.4) then
      entity[input.name] = fresh[input.name]
    end
  end
  entity.x, entity.seats = fresh.x, self.random:maybe(0.3, fresh.seats) or entity.seats
  for _, name in ipairs(self.scene.numbers and { "temper", "grade", "weather", "bulk" } or {}) do
    entity[name] = self.random:maybe(0.4, fresh[name]) or entity[name]
  end
end

function Game:interfere()
  local random = self.random
  for _ = 1, 1 + #self.agents / 8 do
    local list = random:pick(self.scene.lists)
    local place = random:integer(1, math.max(1, #list))
    self:change(random:pick(self.agents))
    self:change(list[place] or self.scene.context)
    random:pick(MEDDLING)(self, random:pick(self.agents), list, place)
    if not self.model then
      random:pick(CONTROL)(self, random:pick(self.agents))
    end
  end
end

-- Not in the hooks, since the model decides after the library, from the same fields.
function Game:apply_gives()
  for _, done in ipairs(self.done) do
    for fact, value in pairs(done.gives) do
      done.agent[fact] = value
    end
  end
  self.done = {}
end

-- Returns the events of the library's world and of the model since the last tick.
function Game:tick()
  self.log, self.model_log, self.ticks = {}, {}, self.ticks + 1
  self:interfere()
  self:apply_gives()
  for _, agent in ipairs(self.agents) do
    self.chosen[agent] = { self.world:current(agent) }
  end
  self:both("tick", self.random:pick { 0.1, 0.1, 0.25, 0.5 })
  return self.log, self.model_log
end

-- The same actions in the other order, and no adverts.
local function second_scene(scene)
  local second = {}
  for key, value in pairs(scene) do
    second[key] = value
  end
  second.actions, second.adverts = {}, nil
  for i, action in ipairs(scene.actions) do
    second.actions[#scene.actions + 1 - i] = action
  end
  return second
end

local IDLE = u.since("idle", { range = { 0, 2 } })
local SPENT = u.running("spent", { range = { 0, 2 } })
local VIGOUR = u.input("vigour", { field = "temper", range = { -1, SPENT } })

-- What the model lacks: inputs of the world's for numbers, and timers that vary. It goes by the name,
-- so that all the brains of a scene agree.
local function vary_further(definition, name, seed)
  local pick = (seed * 7 + name:byte(-1) * 5 + #name) % 16
  local key = ({ "weight", "rank", "cutoff", "commit", "retry_after" })[pick]
  if key then
    definition[key] = pick <= 3 and IDLE or "temper"
  elseif pick == 6 and definition[1] and not name:find("group") then
    table.insert(definition, u.consider(VIGOUR))
  end
end

function Game:populate(options)
  local variant = { select = options.select }
  function variant.edit_group(definition, name)
    definition.cooldown = self.groups_cool and definition.cooldown or nil
    if options.exotic then
      vary_further(definition, name, self.scene.seed)
    end
  end
  self.variant = variant
  function variant.edit_action(definition, name, action)
    if options.exotic then
      vary_further(definition, name, self.scene.seed)
    end
    self:add_hooks(definition, action)
  end
  local scenes = { self.scene, options.two_brains and second_scene(self.scene) or nil }
  for i, scene in ipairs(scenes) do
    scene.name = options.named and "brain" .. i or nil
    self.brains[i] = random_brain.build(scene, variant)
  end
  for i, agent in ipairs(self.agents) do
    self.chosen[agent] = {}
    self.world:add(agent, self.brains[i % #scenes + 1])
    if self.model then
      self.model:add(agent, scenes[i % #scenes + 1])
    end
  end
  for _, offer in ipairs(self.scene.offers) do
    self.adverts[offer] = random_brain.advert(self.scene, offer, variant)
  end
  for _, object in ipairs(self.scene.lists[1]) do
    self:advertise(object)
  end
end

local function raise_unless_planned(message)
  assert(tostring(message):find("a planned error"), message)
end

-- `options` has the number of `agents`, those of `random_brain.scene`, and perhaps a `budget`, a
-- random selector as `select`, `two_brains`, and a table `seen` in which to count what happens. With
-- `control` it has no model, and also pauses agents, decides for them and sets their brains and cooldowns.
-- With `groups_cool = false` no group has a cooldown, and with `exotic` more numbers vary. Brains have
-- names if it is `named`.
return function(seed, options)
  local scene = random_brain.scene(seed, setmetatable({ world = true }, { __index = options }))
  local game = setmetatable({ scene = scene, random = new_random(seed + 2000003) }, Game)
  game.ticks, game.targets_made, game.seen = 0, 0, options.seen or {}
  game.brains, game.adverts, game.chosen, game.done = {}, {}, {}, {}
  game.log, game.model_log, game.groups_cool = {}, {}, options.groups_cool ~= false
  game.agents = random_brain.agents(scene, options.agents)
  game.world = u.world {
    seed = seed,
    budget = options.budget,
    context = scene.context,
    on_error = raise_unless_planned,
  }
  game.model = not options.control and game:new_model(options) or nil
  game.by_id = {}
  for _, list in ipairs(scene.lists) do
    for _, target in ipairs(list) do
      game.by_id[target.id] = target
    end
  end
  game:populate(options)
  return game
end
