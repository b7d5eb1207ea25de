-- Points: the cells of grids, as targets. A lattice is the points of all grids that have one shape
-- and one position. It has a run of entities for good, so the core scores a point without a value,
-- and one is made only when the game is to see it.

local core = require "utility.core"
local text = require "utility.text"

local points = {}

local REGISTERED, FIRST_POINT, NO_ENTITY = 0x80000000, 0xC0000000, 0xFFFFFFFF
local WEAK_VALUES = { __mode = "v" }
local AXES = { "x", "y" }

---@class utility.decide.Shape
---@field width integer
---@field height integer
---@field cell number
---@field origin number[]
---@field paths string[] Of its position; "x" or "y" for a table.

---@class utility.decide.Lattice: utility.decide.Shape
---@field label string
---@field first integer

---@type utility.decide.Lattice[]
local lattices = {}
---@type table<string, utility.decide.Lattice>
local by_label = {}
---Only while something holds one can it be told from a new one.
---@type table<integer, utility.Point>
local made = setmetatable({}, WEAK_VALUES)

points.REGISTERED, points.FIRST = REGISTERED, FIRST_POINT

---The entity of a value that is a point; else nil.
---@type fun(value: any): integer?
points.entity = core.entity_of_point

---@param shape utility.decide.Shape
---@return number, number, number, number, number
function points.numbers_of(shape)
  return shape.width, shape.height, shape.cell, shape.origin[1], shape.origin[2]
end

---@param shape utility.decide.Shape
---@return utility.decide.Lattice
local function lattice_of(shape)
  local parts = {}
  for i, number in ipairs { points.numbers_of(shape) } do
    parts[i] = text.number(number + 0.0)
  end
  for axis, path in ipairs(shape.paths) do
    parts[5 + axis] = text.percent_escaped(path, "[^0-9A-Za-z_.]")
  end
  local label, last = table.concat(parts, ","), lattices[#lattices]
  if by_label[label] then
    return by_label[label]
  end
  local first = last and last.first + last.width * last.height or FIRST_POINT
  if first + shape.width * shape.height > NO_ENTITY then
    error("the grids that give points have over 2^30 cells in all their shapes; reuse a shape", 0)
  end
  local lattice = { label = label, first = first }
  for _, key in ipairs { "width", "height", "cell", "origin", "paths" } do
    lattice[key] = shape[key]
  end
  lattices[#lattices + 1] = lattice
  by_label[label] = lattice
  return lattice
end

---Gives a grid's cells their entities.
---@param grid utility.Grid
function points.number(grid)
  core.grid.set_first_point(grid, lattice_of(core.unbox(grid)).first)
end

---@param entity integer
---@return utility.decide.Lattice
---@return integer column
---@return integer row
local function find(entity)
  local low, high = 1, #lattices
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if lattices[middle].first <= entity then
      low = middle
    else
      high = middle - 1
    end
  end
  local lattice = lattices[low]
  local cell = entity - lattice.first
  return lattice, cell % lattice.width, math.floor(cell / lattice.width)
end

---@param entity integer
---@return number[]
local function centre_of(entity)
  local lattice, column, row = find(entity)
  local origin, cell = lattice.origin, lattice.cell
  return { origin[1] + (column + 0.5) * cell, origin[2] + (row + 0.5) * cell }
end

---@param point utility.Point
---@return string
local function describe(point)
  local centre = centre_of(points.entity(point) --[[@as integer]])
  return ("(%s, %s)"):format(text.number(centre[1]), text.number(centre[2]))
end

---@param point utility.Point
local function refuse_change(point)
  error(("the point %s cannot be changed; copy its x and y"):format(describe(point)), 2)
end

---@param fields table
---@param path string
---@param coordinate number
local function put(fields, path, coordinate)
  for key in path:gmatch("([^.]*)%.") do
    fields[key] = type(fields[key]) == "table" and fields[key] or {}
    fields = fields[key]
  end
  fields[path:match("[^.]*$")] = coordinate
end

---Its fields are a table's, which LuaJIT can compile a look into.
---@param entity integer
---@return utility.Point
local function point_of(entity)
  local point = made[entity]
  if not point then
    local centre, own_paths, fields = centre_of(entity), find(entity).paths, {}
    for _, paths in ipairs { AXES, own_paths } do
      put(fields, paths[1], centre[1])
      put(fields, paths[2], centre[2])
    end
    local metatable = { __index = fields, __newindex = refuse_change, __tostring = describe }
    metatable.__name, metatable.__metatable = "utility.point", "utility.point"
    point = core.new_point(metatable, entity, own_paths[1], own_paths[2])
    made[entity] = point
  end
  return point
end

---For a registry's `objects`, so that it has the value of every point at that point's slot.
points.IN_SLOTS = {
  __index = function(_, slot)
    return slot >= FIRST_POINT - REGISTERED and point_of(slot + REGISTERED) or nil
  end,
}

---Whether a value is a point whose grid does not lie in that field, though it may have one so named.
---@param value any
---@param path string
---@return boolean
function points.lacks(value, path)
  local entity = lattices[1] and type(value) == "userdata" and points.entity(value)
  local paths = entity and find(entity).paths
  return paths and paths[1] ~= path and paths[2] ~= path or false
end

---What random draws know a point by, as the core does.
---@param entity integer
---@return integer
function points.key(entity)
  return FIRST_POINT + entity - find(entity).first
end

---What a save calls a point. docs/reference/saves.md has the form.
---@param entity integer
---@return string
function points.label(entity)
  local lattice, column, row = find(entity)
  return ("@%s,%d,%d"):format(lattice.label, column, row)
end

---@param label string
---@return utility.Point? point Nil if the label is not a point's.
function points.of_label(label)
  local parts = { label:match("^@" .. ("([^,]+),"):rep(8) .. "([^,]+)$") }
  local numbers = {}
  for i, place in ipairs { 1, 2, 3, 4, 5, 8, 9 } do
    numbers[i] = parts[place] and text.parse_number(parts[place])
    local is_count = place <= 2 or place >= 8
    if not numbers[i] or is_count and not (numbers[i] >= 0 and numbers[i] % 1 == 0) then
      return nil
    end
    numbers[i] = is_count and math.floor(numbers[i]) or numbers[i]
  end
  local shape = { width = numbers[1], height = numbers[2], cell = numbers[3] }
  shape.origin = { numbers[4], numbers[5] }
  shape.paths = { text.percent_unescaped(parts[6]), text.percent_unescaped(parts[7]) }
  local column, row = numbers[6], numbers[7]
  if
    core.grid.find_flaw(points.numbers_of(shape))
    or column >= shape.width
    or row >= shape.height
  then
    return nil
  end
  return point_of(lattice_of(shape).first + row * shape.width + column)
end

return points
