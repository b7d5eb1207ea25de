-- Seeded random brains that use the whole declaration language.
--
--   local scene = random_brain.scene(7)            -- plain data, for `support.reference`
--   local brain = random_brain.build(scene)
--   brain:decide_all(random_brain.agents(scene, 100), { context = scene.context })
--
-- Agents and targets (`scene.lists[1]` and `[2]`) have an `id`.
local new_random = require "support.random"
local random_scene = require "support.random_scene"
local tables = require "utility.tables"
local u = require "utility"

local random_brain = {}

local mix = random_scene.mix

random_brain.agents = random_scene.agents

-- Options: `goals` (true, false, or nil for sometimes), `targets = false`, the counts `actions` and
-- `list_size`, and `world = true` for timers, commitments, claims and adverts; `groups = true` for
-- groups, numbers that vary, `fade`, jumps and `u.current_target`; `planning = true` for facts, needs
-- and gives; `space = true` for spatial inputs and points, which the reference does not know.
function random_brain.scene(seed, options)
  return random_scene.new(seed, options or {})
end

local function build_curve(shape, smooth)
  local curve
  if shape.kind == "constant" then
    curve = u.constant(shape.b)
  elseif shape.kind == "points" then
    local definition = { smooth = smooth }
    for i, point in ipairs(shape.points) do
      definition[i] = point
    end
    curve = u.points(definition)
  else
    curve = u[shape.kind] { m = shape.m, k = shape.k, c = shape.c, b = shape.b }
  end
  return shape.invert and curve:invert() or curve
end

local Builder = {}
Builder.__index = Builder

-- Lets `variant.observe` see each call of an input's callback.
function Builder:observed(name, get)
  local observe = self.variant.observe
  return observe and function(...)
    observe(name, ...)
    return get(...)
  end or get
end

function Builder:reader(source)
  local fetch, name = self.variant.fetch, source.name
  if source.of == "pair" then
    return self:observed(name, function(agent, target)
      return random_scene.pair_value(source, agent, target)
    end)
  elseif fetch == "callbacks" or (source.callback and fetch ~= "fields") then
    return self:observed(name, function(entity)
      return entity[name]
    end)
  end
end

local BUILT_IN =
  { distance = true, since = true, running = true, current_target = true, plan_cost = true }

-- A scene's grids are made once, for its context and all its brains.
local function build_grids(scene)
  for name, rows in pairs(scene.space and not scene.context.walls and scene.space.rows or {}) do
    scene.context[name] = u.grid(scene.space.map):fill(rows)
  end
end

function Builder:spatial_options(given)
  local options = tables.copy(given)
  for _, key in ipairs(self.scene.space.are_named and {} or { "grid", "walls", "cost" }) do
    options[key] = self.scene.context[given[key] or ""]
  end
  options.list = given.list and self:targets(given.list)
  return options
end

function Builder:input(input)
  if input.type == "spatial" then
    return u[input.kind](input.name, self:spatial_options(input.options))
  elseif BUILT_IN[input.type] then
    return u[input.type](input.name, { range = input.range, action = input.action })
  end
  local get = self:reader(input)
  return u.input(input.name, {
    of = input.of,
    get = get,
    cost = get and (self.costs and self.costs:integer(0, 9) or input.cost),
    range = input.range,
    values = input.values,
    default = input.default,
  })
end

function Builder:number(number)
  return type(number) == "table" and self.inputs[number.input] or number
end

function Builder:terms(terms)
  local built = {}
  for i, term in ipairs(terms or {}) do
    if term.aggregator then
      local definition = self:terms(term.terms)
      definition.weight = term.weight
      built[i] = u[term.aggregator](definition)
    else
      local source = term.input and self.inputs[term.input] or self:terms(term.terms)[1]
      local range = term.range and { term.range[1], self:number(term.range[2]) }
      local options = { weight = term.weight, range = range }
      built[i] = u.consider(source, build_curve(term.curve, self.variant.smooth), options)
    end
  end
  return built
end

function Builder:gates(gates, targeted)
  local built = {}
  for i, gate in ipairs(gates or {}) do
    built[i] = self.inputs[gate.input]
      or function(agent, target)
        return mix(gate.salt, agent, targeted and target or nil) > gate.fails
      end
  end
  return built[2] and built or built[1]
end

local function as_function(amount)
  return function(agent, target)
    return random_scene.amount(amount, agent, target)
  end
end

local function build_amount(amount)
  return type(amount) == "table" and as_function(amount) or amount
end

function Builder:targets(action)
  local lists = self.scene.lists
  if action.listed_by == "around" then
    return u.around(self:spatial_options(action.list))
  elseif action.listed_by == "function" then
    return function(agent)
      return lists[agent.side]
    end
  elseif action.listed_by == "field" then
    return u.field("own_list")
  end
  return action.listed_by == "context" and "list" .. action.list or lists[action.list]
end

-- stylua: ignore
local PLAIN_OPTIONS = {
  "aggregate", "weight", "rank", "cutoff", "momentum", "fade", "fallback",
  "include_self", "within", "nearest", "commit", "cooldown", "retry_after", "claim", "capacity",
}

function Builder:definition(action)
  local definition = self:terms(action.terms)
  for _, key in ipairs(PLAIN_OPTIONS) do
    definition[key] = self:number(action[key])
  end
  definition.when, definition.filter = self:gates(action.when), self:gates(action.filter, true)
  definition.targets = self:targets(action)
  return definition
end

function Builder:add_parts(definition, parts)
  for _, part in ipairs(parts) do
    definition[#definition + 1] = part.parts and self:group(part) or self:action(part)
  end
end

function Builder:group(group)
  local definition = self:definition(group)
  self:add_parts(definition, group.parts)
  if self.variant.edit_group then
    self.variant.edit_group(definition, group.name, group)
  end
  return u.group(group.name, definition)
end

function Builder:action(action)
  local definition = self:definition(action)
  definition.duration = build_amount(action.duration)
  definition.needs, definition.gives = action.needs, action.gives
  definition.means, definition.cost = action.means, build_amount(action.cost)
  definition.effects = action.effects and {}
  for goal, amount in pairs(action.effects or {}) do
    definition.effects[goal] = build_amount(amount)
  end
  if self.variant.edit_action then
    self.variant.edit_action(definition, action.name, action)
  end
  return u.action(action.name, definition)
end

function Builder:goal(goal)
  return u.goal(goal.name, {
    get = self:reader(goal),
    rate = goal.rate,
    weight = goal.weight,
    power = goal.power,
    discontent = goal.custom and random_scene.discontent,
  })
end

local function new_builder(scene, variant)
  local self = setmetatable({ scene = scene, variant = variant or {}, inputs = {} }, Builder)
  build_grids(scene)
  self.costs = self.variant.costs and new_random(self.variant.costs)
  for _, input in ipairs(scene.inputs) do
    self.inputs[input] = self:input(input)
  end
  for _, clock in pairs(scene.clocks or {}) do
    self.inputs[clock] = self:input(clock)
  end
  for _, name in ipairs { "temper", "grade", "reach", "weather", "bulk", "same_target" } do
    local input = scene.numbers and scene.numbers[name]
    if input then
      self.inputs[input] = self:input(input)
    end
  end
  return self
end

-- The action for one of `scene.offers`.
function random_brain.advert(scene, offer, variant)
  return new_builder(scene, variant):action(offer)
end

-- These options of `variant` must not change a result:
--   fetch        "fields" or "callbacks" reads every input that way, if it can be
--   costs        a seed for other costs
--   observe      function(name, ...), told of each call of an input's or a goal's callback
-- These do:
--   select       the brain's selector
--   adverts      whether it takes them
--   smooth       true joins points by cubics, which the reference does not know
--   edit_action  function(definition, name, action), which may add hooks, timers and claims
--   edit_group   the same for groups
function random_brain.build(scene, variant)
  local self = new_builder(scene, variant)
  local definition = { select = self.variant.select, goals = scene.goals and {}, name = scene.name }
  definition.adverts = self.variant.adverts or scene.adverts
  for _, key in ipairs { "aggregate", "cutoff", "momentum", "position", "strategy", "speed" } do
    definition[key] = self:number(scene[key])
  end
  definition.fade = scene.fade
  definition.travel = scene.travel and as_function(scene.travel)
  for i, goal in ipairs(scene.goals or {}) do
    definition.goals[i] = self:goal(goal)
  end
  definition.facts = scene.facts and {}
  for _, fact in ipairs(scene.facts or {}) do
    definition.facts[fact.name] = fact.is_mapped and self:gates { fact.gate } or nil
  end
  self:add_parts(definition, scene.parts or scene.actions)
  return u.brain(definition)
end

return random_brain
