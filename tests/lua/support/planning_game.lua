-- A seeded random game whose brain and adverts plan. Its actions are kept as plain data, so that a spec
-- can edit a copy and build that.
local new_random = require "support.random"
local tables = require "utility.tables"
local text = require "utility.text"
local u = require "utility"

local planning_game = {}

local FIELDS = { "a", "b", "c" }
local FACTS = { "a", "a", "b", "b", "c", "rich", "lit" }
local ADVERT_FACTS = { "a", "b", "rich", "e" } -- No brain needs the last.

local function felt(agent)
  return agent.mood
end

local function fit(agent, target)
  return (agent.mood + target.size) % 1
end

local function price(agent, target)
  return math.floor(3 * (target and fit(agent, target) or agent.zeal))
end

local INPUTS = {
  zeal = u.input "zeal",
  felt = u.input("felt", { get = felt }),
  effort = u.plan_cost("effort", { range = { 12, 0 } }),
  cheap = u.plan_cost("cheap", { range = { 2.5, 0 } }),
  size = u.input("size", { of = "target" }),
  fit = u.input("fit", { of = "pair", get = fit }),
  near = u.distance("near", { range = { 12, 0 } }),
}

-- A function is named after the first action that has it, so each gets its own.
local function gate_of(name)
  return name == "cheap" and INPUTS.cheap
    or name
      and function(agent, target)
        return (name == "suits" and fit(agent, target) or agent.mood) > 0.25
      end
end

local MAPPED = {
  rich = u.input("coins", { range = { 1, 2 } }),
  lit = function(agent)
    return agent.lamp
  end,
}

function planning_game.conditions(random, facts)
  local conditions = {}
  for _ = 1, random:pick { 1, 1, 2 } do
    conditions[random:pick(facts)] = random:chance(0.8)
  end
  return conditions
end

local function add_targets(random, action)
  action.terms[#action.terms + 1] =
    random:maybe(0.8, { random:pick { "size", "fit", "near" }, m = 1 })
  action.filter = random:maybe(0.25, random:pick { "suits", "suits", "cheap" })
  action.within, action.nearest = random:maybe(0.1, 6), random:maybe(0.1, 2)
  action.claim = random:maybe(0.4, random:pick { "seat", action.name })
end

local function new_action(random, name, is_advert)
  local facts, role = is_advert and ADVERT_FACTS or FACTS, random:unit()
  local action = { name = name, terms = {}, weight = random:pick { 0.5, 1, 1, 2 } }
  action.gives = role < 0.65 and planning_game.conditions(random, facts) or nil
  action.means = role < 0.35 or nil
  action.needs = random:maybe(action.means and 0.4 or 0.8, planning_game.conditions(random, facts))
  action.cost = action.gives and random:maybe(0.6, random:pick { 0, 1, 2, 3, "coins", price })
  action.duration = random:maybe(0.3, random:pick { 0.5, 1, "zeal" })
  action.rank, action.momentum =
    random:maybe(0.2, random:pick { 1, "grade" }), random:maybe(0.4, 0.3)
  action.fade = random:maybe(0.2, 1)
  action.commit = random:maybe(0.3, random:pick { true, 0.6, 2 })
  action.cooldown, action.retry_after = random:maybe(0.25, 0.7), random:maybe(0.4, 1)
  action.when = random:maybe(0.3, random:pick { "awake", "awake", "cheap" })
  action.terms[1] = random:maybe(0.8, { random:pick { "zeal", "felt" }, m = 1 })
  action.terms[#action.terms + 1] = random:maybe(0.4, { "effort", m = 1 })
  action.relief = random:pick { -2, -1, -1, 0.5 }
  action.targets = not is_advert and random:maybe(0.5, "things") or nil
  if is_advert or action.targets then
    add_targets(random, action)
  end
  return action
end

local function new_scene(random)
  local scene = { actions = {}, adverts = {}, has_goals = random:chance(0.3) }
  for i = 1, random:integer(4, 6) do
    scene.actions[i] = new_action(random, "act" .. i)
  end
  local wanted = random:pick(scene.actions).needs
  for i = 1, 2 do -- Rival ways to one end, so that costs matter.
    local way = new_action(random, "way" .. i)
    way.gives, way.needs = wanted or { a = true }, random:maybe(0.3, way.needs)
    table.insert(scene.actions, way)
  end
  for i = 1, random:pick { 0, 2, 3 } do
    scene.adverts[i] = new_action(random, "offer" .. i, true)
  end
  scene.group =
    random:maybe(0.4, { momentum = random:maybe(0.6, 0.2), cooldown = random:maybe(0.6, 1) })
  scene.fallback = { fallback = true, needs = random:maybe(0.3, { a = true }) }
  scene.fallback.gives = random:maybe(0.3, { b = true })
  scene.speed = random:maybe(0.5, random:pick { 4, "pace", price })
  scene.momentum = random:maybe(0.3, 0.1)
  return scene
end

-- It ends by the agent's fields, which are drawn anew from time to time.
local function update(agent)
  if agent.luck < 0.45 then
    return agent.luck > 0.15
  end
end

local function build_action(scene, data)
  local definition = tables.merged(data, { update = update })
  definition.name, definition.terms, definition.relief = nil, nil, nil
  definition.when, definition.filter = gate_of(data.when), gate_of(data.filter)
  definition.effects = scene.has_goals and { hunger = data.relief } or nil
  for i, term in ipairs(data.terms) do
    definition[i] = u.consider(INPUTS[term[1]], u.linear { m = term.m, b = term.m < 0 and 1 or 0 })
  end
  return u.action(data.name, definition)
end
planning_game.build_advert = build_action

function planning_game.build(scene, select)
  local definition = { name = "planner", facts = MAPPED, select = select, simulate_goals = true }
  definition.adverts, definition.momentum = scene.adverts[1] ~= nil, scene.momentum
  definition.goals = scene.has_goals and { u.goal("hunger", { rate = 0.2 }) } or nil
  definition[scene.speed == price and "travel" or "speed"] = scene.speed
  local group = scene.group and tables.copy(scene.group)
  for i, data in ipairs(scene.actions) do
    table.insert(i <= 3 and group or definition, build_action(scene, data))
  end
  definition[#definition + 1] = group and u.group("group", group) or nil
  definition[#definition + 1] = u.action("idle", scene.fallback)
  return u.brain(definition)
end

local Game = {}
Game.__index = Game

function Game:change(agent, chance)
  local random = self.random
  local fresh = { zeal = random:unit(), mood = random:unit(), hunger = random:between(0, 5) }
  fresh.coins, fresh.grade, fresh.pace =
    random:integer(0, 3), random:integer(0, 1), random:integer(1, 4)
  fresh.x, fresh.y, fresh.lamp, fresh.e =
    random:between(0, 8), 0, random:chance(0.5), random:chance(0.5)
  for _, name in ipairs(FIELDS) do
    fresh[name] = random:chance(0.3)
  end
  for _, name in ipairs(text.sorted_keys(fresh)) do
    if random:chance(chance) then
      agent[name] = fresh[name]
    end
  end
  agent.luck = random:unit()
end

-- Some objects declare their advert for themselves. `declared` lists each with its data.
function Game:advertise()
  local random = self.random
  local data, thing = random:pick(self.scene.adverts), random:pick(self.things)
  if data and random:chance(0.25) then
    self.world:withdraw(thing, data.name)
  elseif data then
    if not self.latest[data] or random:chance(0.3) then
      self.latest[data] = build_action(self.scene, data)
      table.insert(self.declared, { action = self.latest[data], name = data.name })
    end
    self.world:advertise(thing, self.latest[data])
  end
end

function Game:tick()
  local random = self.random
  for _, agent in ipairs(self.agents) do
    self:change(agent, 0.1)
  end
  self:advertise()
  if random:chance(0.2) then
    self.world:cooldown(random:pick(self.agents), random:pick(self.scene.actions).name, 1)
  end
  self.world:tick(0.25)
end

function planning_game.new(seed, select)
  local random = new_random(seed)
  local game = setmetatable({ random = random, scene = new_scene(random), select = select }, Game)
  game.agents, game.things, game.latest, game.declared = {}, {}, {}, {}
  for i = 1, 4 do
    game.things[i] = { id = "thing" .. i, size = random:unit(), x = random:between(0, 8), y = 3 }
  end
  game.brain = planning_game.build(game.scene, select)
  game.world = u.world { seed = seed, context = { things = game.things } }
  for i = 1, 3 do
    game.agents[i] = { id = "agent" .. i }
    game:change(game.agents[i], 1)
    game.world:add(game.agents[i], game.brain)
  end
  for _ = 1, 8 do
    game:advertise()
  end
  return game
end

return planning_game
