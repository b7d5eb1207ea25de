-- Plays a seeded random game in one of the library's worlds and, in step with it, in the model of
-- `support.reference_world`. Between ticks it changes fields and lists, and interferes with agents.
local dkjson = require "dkjson"
local new_random = require "support.random"
local new_reference_world = require "support.reference_world"
local random_brain = require "support.random_brain"
local random_scene = require "support.random_scene"
local random_groups = require "support.random_groups"
local reference = require "support.reference"
local space_model = require "support.space_model"
local tables = require "utility.tables"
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

-- A point's is its entity in C. A world whose objects are entities gives those for themselves.
function Game:id_of(object)
  if type(object) == "userdata" then
    return space_model.FIRST_POINT + space_model.cell_at(self.scene.space.map, object.x, object.y)
  end
  return type(object) == "table" and object.id or object
end

function Game:log_event(log, agent, name, target, what)
  local id = self:id_of(target) or "-"
  local format = type(id) == "number" and "%s %s %s %.0f" or "%s %s %s %s"
  log[#log + 1] = format:format(agent.id, what, name, id)
end

-- Lets a hook be given entities in place of objects.
function Game:hook(body)
  return function(agent, target, ...)
    local is_entity = type(target) == "number"
    target = is_entity and (self.by_id[target] or { id = target }) or target
    return body(self.by_id[agent] or agent, target, ...)
  end
end

function Game:add_hooks(definition, action)
  local hooks = {}
  function hooks.start(agent, target)
    self.chosen[agent][1], self.chosen[agent][2] = action.name, target
    self:log_event(self.log, agent, action.name, target, "start")
  end
  function hooks.stop(agent, target, reason)
    if reason == "replaced" or reason == "target_lost" then
      self.chosen[agent] = { found_missing = reason == "target_lost" }
    end
    if reason == "done" and action.gives then
      table.insert(self.done, { agent = agent, gives = action.gives })
    end
    self:log_event(self.log, agent, action.name, target, reason)
  end
  function hooks.valid(agent, target)
    return not self:outcome(agent, action, target)
  end
  function hooks.update(agent, target)
    local outcome = self:outcome(agent, action, target)
    assert(outcome ~= "error", "a planned error")
    return outcome and outcome == "done"
  end
  function hooks.approach(agent, target)
    local is_there = random_scene.mix(self.ticks * 11, agent, target) > 0.5
    self.on_the_way[agent] = not is_there
    return is_there or nil
  end
  for name, hook in pairs(hooks) do
    local is_wanted = name == "start" or name == "stop" or name == action.ends
    is_wanted = is_wanted or name == "approach" and action.approaches
    definition[name] = is_wanted and self:hook(hook) or nil
  end
end

function Game:add_group_hooks(definition, name)
  for key, what in pairs { start = "enter", stop = "leave" } do
    definition[key] = self:hook(function(agent)
      self:log_event(self.log, agent, name, nil, what)
    end)
  end
end

function Game:count(what, times)
  self.seen[what] = (self.seen[what] or 0) + (times or 1)
end

-- No call or hook tells which purpose an agent has drawn, but a trace does. Gives them by agents' ids.
function Game:follow_draws()
  local drawn = {}
  local function write(_, lines)
    for line in lines:gmatch '{"t":[^\n]*' do
      local decision = dkjson.decode(line)
      local place = decision[decision.purpose and "purpose_target" or "target"]
      local target = place and { id = decision.targets[place][1] }
      drawn[decision.agent] = reference.key(decision.purpose or decision.action or "-", target)
    end
  end
  assert(self.world:record({ write = write }, { candidates = 1 }))
  return drawn
end

function Game:new_model(options)
  local callbacks, drawn = {}, options.select and options.planning and self:follow_draws() or {}
  function callbacks.drawn(agent)
    return drawn[agent.id]
  end
  function callbacks.start(agent, action, target)
    self:count(action.advertised and "advert" or action.fallback and "fallback start" or "start")
    self:log_event(self.model_log, agent, action.name, target, "start")
  end
  function callbacks.stop(agent, action, target, reason)
    self:count(reason)
    self:log_event(self.model_log, agent, action.name, target, reason)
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

-- The objects of a mixed game have numbers for ids, from 1, so that they can be entities in C.
function Game:enrol(object)
  if self.by_id[object.id] ~= object then
    object.id = self.is_mixed and #self.by_id + 1 or object.id
    self.by_id[object.id], self.changed[object] = object, true
  end
  return object
end

function Game:new_target()
  self.targets_made = self.targets_made + 1
  return self:enrol(random_scene.entity(self.random, self.scene, "new" .. self.targets_made))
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
    if action.listed_by ~= "around" and (list[place] or not action.list) then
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

-- For a mixed game, which also has the calls above.
local MIXED = {
  function(game)
    game.world:swap(game.random:pick(game.brains), game.random:pick(game.brains))
  end,
  function(game, agent)
    game.world:set(agent, { interval = game.random:pick { 0, 0, 0.3, 1 } })
    game.world:wake(game.random:pick(game.agents))
  end,
  function(game, agent)
    game.world:remove(agent)
    game.world:add(agent, game.random:pick(game.brains))
  end,
  function(game, agent, target)
    game.world:release(agent, target, "bed")
    game.world:holders(target, game.random:maybe(0.5, "bed"))
  end,
  function(game, agent, target)
    game:advertise(target)
    if game.scene.space then
      game.scene.context.walls:set(target.x, agent.y, game.random:chance(0.5))
    end
  end,
}

-- Draws some of the entity's fields anew.
function Game:change(entity)
  self.changed[entity] = true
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
    for _ = 1, self.is_mixed and 2 or 0 do
      random:pick(MIXED)(self, random:pick(self.agents), list[place])
    end
  end
end

function Game:pass_pause_on()
  if self.sleeper and self.random:chance(0.7) then
    self.world:set(self.sleeper, { paused = false })
    self.sleeper = nil
  elseif not self.sleeper then
    self.sleeper = self.random:pick(self.agents)
    self.world:set(self.sleeper, { paused = true })
  end
end

-- Not in the hooks, since the model decides after the library, from the same fields.
function Game:apply_gives()
  for _, done in ipairs(self.done) do
    for fact, value in pairs(done.gives) do
      done.agent[fact], self.changed[done.agent] = value, true
    end
  end
  self.done = {}
end

-- Returns the events of the library's world and of the model since the last tick.
function Game:tick()
  self.log, self.model_log, self.ticks = {}, {}, self.ticks + 1
  self:interfere()
  self:apply_gives()
  if self.is_mixed then
    self:pass_pause_on()
  end
  for _, agent in ipairs(self.agents) do
    self.chosen[agent] = { self.world:current(agent) }
  end
  local options = self.is_mixed and self.random:chance(0.1) and { budget = self.ticks % 3 } or nil
  self:both("tick", self.random:pick { 0.1, 0.1, 0.25, 0.5 }, options)
  return self.log, self.model_log
end

local function reversed(list)
  local other = {}
  for i, item in ipairs(list) do
    other[#list + 1 - i] = item
  end
  return other
end

-- The same actions in the other order, and no adverts.
local function second_scene(scene)
  local second = tables.merged(scene, { actions = reversed(scene.actions) })
  second.adverts = nil
  return second
end

-- The same parts in the other order, with other names for the outermost groups, and without one
-- action unless an input asks about that.
local function third_scene(scene)
  local parts, has_lost_one = {}, not scene.actions[2]
  for _, part in ipairs(reversed(scene.parts or scene.actions)) do
    if part.parts then
      parts[#parts + 1] = tables.merged(part, { name = "other " .. part.name })
    elseif has_lost_one or scene.clocks and scene.clocks[2].action == part.name then
      parts[#parts + 1] = part
    else
      has_lost_one = true
    end
  end
  return tables.merged(scene, { parts = parts, actions = random_groups.unfold(parts) })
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

function Game:new_variant(options)
  local variant = { select = options.select }
  function variant.edit_group(definition, name)
    definition.cooldown = self.groups_cool and definition.cooldown or nil
    if options.exotic then
      vary_further(definition, name, self.scene.seed)
    end
    if self.is_mixed then
      self:add_group_hooks(definition, name)
    end
  end
  function variant.edit_action(definition, name, action)
    if options.exotic then
      vary_further(definition, name, self.scene.seed)
    end
    self:add_hooks(definition, action)
  end
  return variant
end

-- Gives new brains, one for each of `scenes`, and new adverts, by their offers.
function Game:declare()
  local brains, adverts = {}, {}
  for i, scene in ipairs(self.scenes) do
    local is_third = i == 3 -- A swap to it changes the selector too.
    local select = is_third and not self.variant.select and u.weighted() or nil
    local variant = is_third and tables.merged(self.variant, { select = select or u.best() })
    brains[i] = random_brain.build(scene, variant or self.variant)
  end
  for _, offer in ipairs(self.scene.offers) do
    adverts[offer] = random_brain.advert(self.scene, offer, self.variant)
  end
  return brains, adverts
end

function Game:populate()
  for i, agent in ipairs(self.agents) do
    local which = i % #self.scenes + 1
    self.chosen[agent] = {}
    self.world:add(agent, self.brains[which])
    if self.model then
      self.model:add(agent, self.scenes[which])
    end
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
-- names if it is `named`. A game with `control` may be `mixed`: it then has three brains, which it swaps,
-- approaches, groups' hooks, and nothing that a world in C cannot do alike. `new_world(game, settings)`
-- stands in for `u.world`.
return function(seed, options)
  local scene = random_brain.scene(seed, setmetatable({ world = true }, { __index = options }))
  local game = setmetatable({ scene = scene, random = new_random(seed + 2000003) }, Game)
  game.ticks, game.targets_made, game.seen = 0, 0, options.seen or {}
  game.chosen, game.done, game.on_the_way, game.is_mixed = {}, {}, {}, options.mixed
  game.log, game.model_log, game.groups_cool = {}, {}, options.groups_cool ~= false
  game.agents, game.by_id, game.changed = random_brain.agents(scene, options.agents), {}, {}
  for _, list in ipairs { game.agents, scene.lists[1], scene.lists[2] } do
    for _, object in ipairs(list) do
      game:enrol(object)
    end
  end
  game.scenes = { scene, (options.two_brains or options.mixed) and second_scene(scene) or nil }
  game.scenes[3] = options.mixed and third_scene(scene) or nil
  for i, each in ipairs(game.scenes) do
    each.name = options.named and "brain" .. i or nil
  end
  game.variant = game:new_variant(options)
  game.brains, game.adverts = game:declare()
  local settings = {
    seed = seed,
    budget = options.budget,
    context = scene.context,
    on_error = raise_unless_planned,
  }
  game.world = options.new_world and options.new_world(game, settings) or u.world(settings)
  game.model = not options.control and game:new_model(options) or nil
  game:populate()
  return game
end
