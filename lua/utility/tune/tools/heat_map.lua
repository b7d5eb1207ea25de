-- A grid as it is now, to be drawn.

local check = require "utility.declare.check"
local core = require("utility.core").grid
local draw = require "utility.tune.draw.heat_map"
local extent = require("utility.declare.grid").extent
local limits = require "utility.plan.limits"
local value = require "utility.declare.value"

local heat_map = {}

---@class utility.tune.HeatMapOptions
---@field name? string The heading.
---@field walls? utility.Grid Drawn over it.
---@field range? number[] `{ lo, hi }`, the ends of the shades; default: those of the finite cells.

---@class utility.tune.HeatMap
---@field name? string
---@field rows number[][] As `grid:rows()`.
---@field walls? number[][]
---@field lo number The value of the palest shade, which is also that of anything less.
---@field hi number
---@field x utility.tune.Scale The grid's edges, in the game's coordinates.
---@field y utility.tune.Scale
---@field svg fun(self: utility.tune.HeatMap): string

local PLACE = "tune.heat_map"
local MOST_CELLS = 512 * 512

local HeatMap = { __index = { svg = draw } }

local check_grid = check.declared("grid", "made by u.grid")

---@type utility.declare.Check
local function check_range(place, what, given)
  if not (check.is_pair(given) and check.obeys(given[1], limits.signed)) then
    check.refuse(place, what, "a pair of finite numbers { lo, hi }", given)
  elseif not (check.obeys(given[2], limits.signed) and given[1] < given[2]) then
    check.fail(place, "%s must end with a finite number above its first", what)
  end
  return given
end

local check_options = check.options {
  name = check.name,
  range = check_range,
  walls = function(place, what, given)
    return check_grid(place, what, given) and given
  end,
}

---@param rows number[][]
---@return number[]
local function range_of(rows)
  local lo, hi = extent(rows)
  if lo < hi then
    return { lo, hi }
  end
  return (lo > hi or lo == 0) and { 0, 1 } or { math.min(lo, 0), math.max(hi, 0) }
end

---@param grid utility.Grid
---@param given? utility.tune.HeatMapOptions
---@return utility.tune.HeatMap
function heat_map.run(grid, given)
  check_grid(PLACE, "the grid", grid)
  local shape, options = value.spec(grid), check_options(PLACE, given)
  if options.walls and not core.have_one_shape(grid, options.walls) then
    check.fail(PLACE, "the grid and walls have different shapes; %s", core.one_shape)
  elseif shape.width * shape.height > MOST_CELLS then
    local format = "the grid has %d cells, and a picture at most %d; fill a smaller grid from it"
    check.fail(PLACE, format, shape.width * shape.height, MOST_CELLS)
  end
  local function axis(index, cells)
    local lo = shape.origin[index]
    return { input = shape.paths[index], lo = lo, hi = lo + cells * shape.cell }
  end
  local result = { name = options.name, x = axis(1, shape.width), y = axis(2, shape.height) }
  result.rows, result.walls = grid:rows(), options.walls and options.walls:rows()
  local range = options.range or range_of(result.rows)
  result.lo, result.hi = range[1], range[2]
  return setmetatable(result, HeatMap)
end

return heat_map
