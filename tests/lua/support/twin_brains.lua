-- A random brain in two forms. One has spatial inputs and points. Its twin has callbacks that give the
-- same raw values from support.space_model, and a plain table for each point.
local maps = require "support.maps"
local model = require "support.space_model"
local new_random = require "support.random"
local u = require "utility"

local one_cell = u.grid { width = 1, height = 1 }

local function single(number)
  return one_cell:set(0, 0, number):get(0, 0)
end

local Scene = {}
Scene.__index = Scene

-- In eighths of a cell, so that sums are exact and there are ties.
function Scene:move(object)
  local map, random = self.map, self.random
  for _, key in ipairs(self.position) do
    object[key] = object[key] or random:integer(0, 3) * map.cell
  end
  for axis, side in ipairs { map.width, map.height } do
    object[map.position[axis]] = map.origin[axis] + random:integer(-2, side * 8 + 1) / 8 * map.cell
  end
  return object
end

function Scene:new_object(id)
  local random = self.random
  local object =
    { id = id, reach = random:between(2, 9) * self.map.cell, turn = random:between(-9, 9) }
  object.dx, object.dy, object.dz = random:between(-1, 1), random:between(-1, 1), random:unit()
  object.need = random:between(0, 3)
  return self:move(object)
end

-- Gives the context new grids, and changes those that brains hold.
function Scene:change_level()
  local map, random = self.map, self.random
  self.paths = {}
  self.cells = { walls = maps.walls(random, map, 0.15), cost = maps.costs(random, map) }
  self.cells.heat = maps.costs(random, map, { 0, 0.25, 0.5, 1, 3 })
  for name, cells in pairs(self.cells) do
    self.context[name] = maps.grid(map, cells)
    self.grids[name] = (self.grids[name] or u.grid(map)):fill(self.context[name]:rows())
  end
end

local MEASURES = {}

function MEASURES.sample(scene, _, from)
  return scene.cells.heat[maps.cell_of(scene.map, from)]
end

-- The model's sight is too slow for this, and sight_spec holds the method to it.
function MEASURES.sight(scene, _, from, to)
  local across, down = scene.map.position[1], scene.map.position[2]
  return scene.grids.walls:sight(from[across], from[down], to[across], to[down])
end

function MEASURES.distance(scene, options, from, to)
  if not (options.walls or options.cost) then
    return single(math.sqrt(single(model.squared_distance(scene.position, from, to))))
  end
  local start, cells = maps.cell_of(scene.map, from), scene.cells
  local key = (start or -1) * 4 + (options.walls and 1 or 0) + (options.cost and 2 or 0)
  scene.paths[key] = scene.paths[key]
    or model.paths(scene.map, { start }, options.walls and cells.walls, options.cost and cells.cost)
  return single(scene.paths[key][maps.cell_of(scene.map, to)] or math.huge)
end

function MEASURES.angle(scene, options, from, to)
  local facing = options.facing == "turn" and { math.cos(from.turn), math.sin(from.turn) }
  return model.angle(scene.position, facing or { from.dx, from.dy, from.dz }, from, to)
end

function MEASURES.count(scene, options, from, _, agent)
  local list = options.list == "things" and scene.things
    or type(options.list) == "table" and options.list
    or agent.known
  return model.count(scene.position, list, from, options.within)
end

-- Makes one of the two forms. Both take the same random numbers.
local Builder = {}
Builder.__index = Builder

function Builder:grid(name)
  return self.random:chance(0.5) and name or self.scene.grids[name]
end

-- `subject` is what its targets are: "points", "objects", or nil if it has none.
function Builder:input_options(kind, subject)
  local random, scene = self.random, self.scene
  local options = { default = kind ~= "count" and random:pick { 0, 0.5, 2 } or nil }
  if kind == "sample" or kind == "count" then
    options.at = random:maybe(subject and 0.8 or 0, "target")
  else
    local ends = subject
        and random:pick { {}, {}, { "enemy" }, { "target", "agent" }, { "target", "home" } }
      or random:pick { { nil, "enemy" }, { "home", "enemy" }, { "enemy", "agent" } }
    local is_faceless = kind == "angle" and subject == "points" and ends[1] == "target"
    options.from, options.to =
      not is_faceless and ends[1] or nil, not is_faceless and ends[2] or nil
  end
  if kind == "sample" then
    options.grid = self:grid("heat")
  elseif kind == "sight" then
    options.walls = self:grid("walls")
  elseif kind == "distance" then
    options.walls, options.cost =
      random:maybe(0.7, self:grid("walls")), random:maybe(0.3, self:grid("cost"))
    local far = random:between(3, 14) * scene.map.cell
    options.range = random:pick {
      { far, 0 },
      { 0, far },
      { "reach", 0 },
      { -1, "reach" },
      { self:number(0.5, subject) or 1, -2 },
    }
  elseif kind == "angle" then
    options.facing = scene.position[3] and { "dx", "dy", "dz" }
      or random:pick { "turn", { "dx", "dy" } }
    options.range = { math.pi + 0.1, -0.1 }
  else
    options.list = random:pick { "things", scene.squad, u.field("known") }
    options.within, options.range = random:integer(1, 5) * scene.map.cell, { -1, 6 }
  end
  return options
end

function Builder:new_input(subject, kind)
  kind = kind or self.random:pick { "sample", "sight", "distance", "distance", "angle", "count" }
  local scene, options, name = self.scene, self:input_options(kind, subject), self:name(kind)
  if not self.is_twin then
    return u[kind](name, options)
  end
  local from = options.from or options.at or "agent"
  local to = options.to or (kind == "sample" or kind == "count") and from or "target"
  local function get(agent, target)
    local a = from == "agent" and agent or from == "target" and target or agent[from]
    local b = to == "agent" and agent or to == "target" and target or agent[to]
    if a and b then
      return MEASURES[kind](scene, options, a, b, agent)
    end
  end
  local of = (from == "target" or to == "target") and "pair" or "agent"
  return u.input(name, { of = of, get = get, range = options.range, default = options.default })
end

-- Some serve several terms and actions.
function Builder:input(subject, kind)
  local key = (subject or "") .. (kind or "")
  self.inputs[key] = self.random:chance(0.3) and self.inputs[key] or self:new_input(subject, kind)
  return self.inputs[key]
end

-- With that probability, an input for a number that varies. It is finite, and 0 or more.
function Builder:number(probability, subject)
  if self.random:chance(probability) then
    return self:input(subject, self.random:pick { "sample", "count", "sight" })
  end
end

function Builder:name(kind)
  self.names = self.names + 1
  return kind .. self.names
end

function Builder:around()
  local random, scene, map = self.random, self.scene, self.scene.map
  local options =
    { radius = random:pick { 1, 1.5, 2.5, 4 } * map.cell, step = random:maybe(0.3, 2) }
  options.inner, options.from = random:maybe(0.3, map.cell), random:maybe(0.3, "enemy")
  options.walls = random:maybe(0.7, self:grid("walls"))
  options.grid = random:maybe(options.walls and 0.3 or 1, self:grid("heat"))
  return not self.is_twin and u.around(options)
    or function(agent)
      local from, walls =
        not options.from and agent or agent.enemy, options.walls and scene.cells.walls
      local list = from
        and model.around(map, from[map.position[1]], from[map.position[2]], options, walls)
      for i, index in ipairs(list or {}) do
        list[i] = scene:twin_point(index, agent)
      end
      return list or {}
    end
end

-- Its id gives it the draws of the real one. With three coordinates it has its agent's height.
function Scene:twin_point(index, agent)
  local key = index + (self.position[3] and agent.id * 1000 or 0)
  if not self.points[key] then
    local point, position =
      { id = model.FIRST_POINT + index, x = agent.x, y = agent.y, z = agent.z }, self.map.position
    point[position[1]], point[position[2]] = model.centre(self.map, index)
    self.points[key] = point
  end
  return self.points[key]
end

function Builder:add_terms(definition, subject, count)
  local random = self.random
  for _ = 1, count do
    local curve =
      random:pick { u.linear(), u.linear { m = 0.5, b = 0.3 }, u.linear { m = -0.8, b = 1 } }
    local term = u.consider(self:input(random:maybe(0.8, subject)), curve)
    definition[#definition + 1] = random:chance(0.15)
        and u.max { term, u.consider(self:input(subject)) }
      or term
  end
  definition.when = random:maybe(0.15, self:input())
  definition.filter = random:maybe(subject and 0.25 or 0, self:input(subject or "objects", "sight"))
  definition.weight = self:number(0.15)
  return definition
end

-- Returns what they are.
function Builder:add_targets(definition)
  local random, scene = self.random, self.scene
  local subject = random:pick { "points", "points", "objects", "objects", false } or nil
  self.points = random:chance(0.5) and self.points or self:around()
  definition.targets = subject == "points" and self.points
    or subject and random:pick { scene.things, "things", scene.squad, u.field("known") }
  if subject then
    definition.within =
      random:maybe(0.2, self:number(0.3) or random:pick { 3 * scene.map.cell, "reach" })
    definition.nearest = random:maybe(0.2, random:integer(1, 5))
    definition.claim = random:maybe(scene.position[3] and 0 or 0.3, "spot")
    definition.capacity = self:number(definition.claim and 0.4 or 0, subject)
  end
  return subject
end

-- `subject` is that of its group or its advertiser.
function Builder:action(subject)
  local random, definition = self.random, {}
  subject = subject or self:add_targets(definition)
  definition.rank, definition.momentum =
    self:number(0.1), self:number(0.1) or random:maybe(0.3, 0.2)
  definition.duration, definition.commit = self:number(0.3, subject), self:number(0.15)
  definition.cooldown, definition.retry_after =
    self:number(0.15), self:number(subject and 0.4 or 0, subject)
  definition.effects =
    random:maybe(self.has_goals and 0.6 or 0, { need = self:number(0.2, subject) or -1 })
  return u.action(self:name("action"), self:add_terms(definition, subject, random:integer(1, 3)))
end

function Builder:group()
  local definition = {}
  local subject = self:add_targets(definition)
  self:add_terms(definition, subject, 1)
  definition[2], definition[3] = self:action(subject), self:action(subject)
  return u.group(self:name("group"), definition)
end

function Builder:brain()
  local random, definition = self.random, { position = self.scene.position, adverts = true }
  self.has_goals = random:chance(0.3)
  if self.has_goals then
    definition.goals, definition.speed =
      { u.goal("need", { rate = 0.1 }) }, random:pick { 3, "reach" }
  end
  definition.select =
    random:maybe(0.35, random:pick { u.weighted {}, u.softmax { per_action = true } })
  self.scene.is_random = definition.select ~= nil
  for i = 1, random:integer(1, 3) do
    definition[i] = random:chance(0.25) and self:group() or self:action()
  end
  return u.brain(definition)
end

-- The scene has `real` and `twin`, each { brain =, advert = }.
return function(random, agent_count)
  local map = maps.random(random, 9, true)
  local scene = { map = map, random = random, agents = {}, things = {}, grids = {}, points = {} }
  scene.position = random:chance(0.3) and { "x", "y", "z" }
    or random:pick { map.position, { map.position[2], map.position[1] } }
  scene.context, scene.squad = { things = scene.things }, {}
  setmetatable(scene, Scene):change_level()
  for i = 1, random:pick { 1, 5, 12, 40 } do
    scene.things[i] = scene:new_object(5000 + i)
  end
  for i = 1, agent_count do
    local agent, things = scene:new_object(i), scene.things
    agent.enemy, agent.home = random:maybe(0.8, random:pick(things)), scene:new_object()
    scene.squad[i] = i <= 18 and agent or nil
    scene.agents[i], agent.known = agent, { things[1], random:maybe(0.7, things[2]) }
  end
  local seed = random:integer(1, 1e9)
  for form, is_twin in pairs { real = false, twin = true } do
    local builder = setmetatable(
      { scene = scene, random = new_random(seed), is_twin = is_twin, names = 0, inputs = {} },
      Builder
    )
    scene[form] = { brain = builder:brain(), advert = builder:action("objects") }
  end
  return scene
end
