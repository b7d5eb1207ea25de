-- Gives a scene grids and spatial inputs, and some of its actions points for targets. Like
-- `support.random_scene`, it knows nothing of the library.
--
-- A spatial input is { type = "spatial", kind =, options = }. The options are those of its constructor,
-- with a name for each grid, and { list =, listed_by = } for a list. An action whose targets are points is
-- `listed_by = "around"`, and its `list` is such options too.
local random_space = {}

-- It is a little smaller than the map, so some objects are off it.
local MAP = { width = 8, height = 7, cell = 6.5, origin = { 0.5, 2 } }

local function draw_rows(random, choices)
  local rows = {}
  for y = 1, MAP.height do
    rows[y] = {}
    for x = 1, MAP.width do
      rows[y][x] = random:pick(choices)
    end
  end
  return rows
end

local OPTIONS = {}

function OPTIONS.sample(_, of)
  return { grid = "heat", at = of == "pair" and "target" or nil, default = 0.5 }
end

function OPTIONS.count(random, of)
  local options = { at = of == "pair" and "target" or nil, range = { -1, 4 } }
  options.within = random:between(8, 30)
  options.list =
    { list = random:integer(1, 2), listed_by = random:pick { "table", "context", "field" } }
  return options
end

local function draw_ends(random, of, options)
  options.from = random:maybe(of == "pair" and 0.4 or 0, "enemy")
  options.to, options.default = of == "agent" and "enemy" or nil, 1
  return options
end

function OPTIONS.sight(random, of)
  return draw_ends(random, of, { walls = "walls", range = { random:pick { 0, -1 }, 1 } })
end

function OPTIONS.distance(random, of)
  local options = { walls = "walls", cost = random:maybe(0.3, "mud") }
  options.range = random:pick { { 70, 0 }, { -5, 50 }, { "reach", -1 } }
  return draw_ends(random, of, options)
end

function OPTIONS.angle(random, of)
  return draw_ends(random, of, { facing = { "dx", "dy" }, range = { 3.3, -0.1 } })
end

local KINDS = { "sample", "count", "sight", "distance", "distance", "angle" }

local function add_input(random, scene, of, kind)
  local input = { name = kind .. #scene.inputs, of = of, type = "spatial", kind = kind }
  input.options = OPTIONS[kind](random, of)
  table.insert(scene.inputs, input)
  return input
end

-- Call it before any term or entity is drawn. `scene.space.share` is from 0 to 1, for a number that varies.
function random_space.draw_inputs(random, scene, own_inputs)
  local space = { map = MAP, rows = {}, of_pair = {}, are_named = random:chance(0.3) }
  space.rows.walls = draw_rows(random, { 0, 0, 0, 0, 0, 0, 1 })
  space.rows.heat = draw_rows(random, { 0, 0.1, 0.25, 0.5, 0.7, 1 })
  space.rows.mud = draw_rows(random, { 0.5, 1, 1, 1, 3 })
  scene.space, space.share = space, add_input(random, scene, "agent", "sample")
  for i = 1, 4 do
    own_inputs[#own_inputs + 1] = i <= 2 and add_input(random, scene, "agent", random:pick(KINDS))
      or nil
    space.of_pair[i] = add_input(random, scene, "pair", random:pick(KINDS))
  end
end

function random_space.equip(scene, entity)
  local enemies = scene.lists[1]
  entity.enemy = enemies[math.floor(entity.salt * 17 % 1 * 1.3 * #enemies) + 1]
  entity.dx, entity.dy, entity.dz = entity.salt - 0.5, entity.salt * 19 % 1 - 0.5, 0.1
end

-- A point has no fields, and a host's callback cannot be asked about one.
local function suits_points(input)
  local is_of_target = input.of == "target" or input.of == "pair"
  return not is_of_target or input.type == "spatial" or input.type == "distance"
end

local function suit_terms(random, scene, terms)
  for _, term in ipairs(terms or {}) do
    if term.input and not suits_points(term.input) then
      term.input = random:pick(scene.space.of_pair)
    end
    local last = term.range and term.range[2]
    term.range = (type(last) ~= "table" or suits_points(last.input)) and term.range or nil
    suit_terms(random, scene, term.terms)
  end
end

local function constant(amount)
  return type(amount) == "table" and amount.amount or amount
end

local function draw_around(random)
  local around = { radius = random:pick { 1, 1.5 } * MAP.cell, from = random:maybe(0.3, "enemy") }
  around[random:pick { "walls", "grid" }] = "walls"
  return around
end

local function give_points(random, scene, part)
  if part.list then
    part.list, part.listed_by = draw_around(random), "around"
  end
  suit_terms(random, scene, part.terms)
  for _, gate in ipairs(part.filter or {}) do
    gate.input, gate.salt = random:pick(scene.space.of_pair), nil
  end
  part.capacity = part.capacity == "seats" and 1 or part.capacity
  part.duration, part.cost = constant(part.duration), constant(part.cost)
  for goal, amount in pairs(part.effects or {}) do
    part.effects[goal] = constant(amount)
  end
  for _, inner in ipairs(part.parts or {}) do
    give_points(random, scene, inner)
  end
end

-- Call it once all the actions and groups are drawn.
function random_space.draw_points(random, scene)
  for _, input in ipairs(scene.inputs) do
    local facing = input.options and input.options.facing or {}
    facing[3] = scene.position[3] and "dz"
  end
  for _, part in ipairs(scene.parts or scene.actions) do
    if (part.list or part.parts) and random:chance(0.35) then
      give_points(random, scene, part)
      scene.travel = nil
    end
  end
end

return random_space
