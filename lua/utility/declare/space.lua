-- Spatial inputs, and `u.around`. Each has a `space`, which says what it is about.

local action = require "utility.declare.action"
local check = require "utility.declare.check"
local core = require "utility.core"
local field = require "utility.declare.field"
local input = require "utility.declare.input"
local input_kinds = require "utility.plan.input_kinds"
local limits = require "utility.plan.limits"
local value = require "utility.declare.value"

local space = {}

---@class utility.declare.Space
---@field grid? utility.Grid|string A string is its name in the context.
---@field walls? utility.Grid|string
---@field cost? utility.Grid|string
---@field from? "agent"|"target"|utility.plan.Field
---@field to? "agent"|"target"|utility.plan.Field
---@field facing? utility.plan.Field[]
---@field list? any As `targets`.
---@field radius? number
---@field inner? number
---@field step? integer

space.GRIDS = { "grid", "walls", "cost" }

local ENDS = { "agent", "target" }

---@type utility.declare.Check
local function check_grid(place, what, given)
  if type(given) == "string" then
    return check.name(place, what, given)
  elseif not value.spec(given, "grid") then
    check.refuse(place, what, "made by u.grid, or the name of a grid in the context", given)
  end
  return given
end

---@type utility.declare.Check
local function check_end(place, what, given)
  if rawequal(given, "agent") or rawequal(given, "target") then
    return given
  elseif type(given) == "table" and type(rawget(given, "x")) == "number" then
    check.refuse(
      place,
      what,
      "a field of the agent that holds an object, not the object itself",
      given
    )
  elseif not field.is_one(given) then
    check.refuse(
      place,
      what,
      '"agent", "target", or a field of the agent that holds an object',
      given
    )
  end
  return field.check(place, what, given)
end

---@type utility.declare.Check
local function check_at(place, what, given)
  return check.choice(place, what, given, ENDS)
end

---A table of fields is a vector's. A table of radians by entity needs `u.field`, if it could be
---taken for that.
---@type utility.declare.Check
local function check_facing(place, what, given)
  if type(given) ~= "table" or not field.is_one(rawget(given, 1)) then
    return { field.check(place, what, given) }
  end
  local fields = check.plain_list(place, what, given, field.check)
  if #fields < 2 or #fields > 3 then
    check.fail(place, 'facing must be one field, or 2 or 3 such as { "dx", "dy" }, got %d', #fields)
  end
  return fields
end

---@type utility.declare.Check
local function check_list(place, what, given)
  if value.spec(given, "around") then
    check.fail(place, "%s must be one of objects; the points of u.around cannot be counted", what)
  end
  return action.check_targets(place, what, given)
end

---A number is its cost as any input's is; anything else is a grid of the costs of steps.
---@type utility.declare.Check
local function check_either_cost(place, what, given)
  return type(given) == "number" and check.number(place, what, given, limits.unsigned)
    or check_grid(place, what, given)
end

---@param place string
---@param options table
local function check_shapes(place, options)
  local first
  for _, key in ipairs(space.GRIDS) do
    local is_grid = value.spec(options[key], "grid")
    if is_grid and first and not core.grid.have_one_shape(options[first], options[key]) then
      check.fail(place, "%s and %s have different shapes; %s", first, key, core.grid.one_shape)
    end
    first = first or is_grid and key
  end
end

---@param place string
---@param options table
---@param needed string[]
local function require_options(place, options, needed)
  for _, key in ipairs(needed) do
    if not options[key] then
      check.fail(place, "needs the option %s", key)
    end
  end
end

---@class utility.declare.SpatialKind
---@field kind string
---@field options table<string, utility.declare.Option> Beside `range` and `cost`.
---@field needed string[]
---@field range? utility.declare.Range

---By the name of the constructor.
---@type table<string, utility.declare.SpatialKind>
-- stylua: ignore
local KINDS = {
  sample = { kind = "sample", needed = { "grid" }, range = input.UNIT_RANGE,
    options = { grid = check_grid, at = check_at, default = input.check_raw } },
  sight = { kind = "sight", needed = { "walls" }, range = input.UNIT_RANGE,
    options = { walls = check_grid, from = check_end, to = check_end, default = input.check_raw } },
  distance = { kind = "path", needed = {},
    options = { walls = check_grid, cost = check_either_cost, from = check_end, to = check_end,
      default = input.check_raw } },
  angle = { kind = "angle", needed = { "facing" }, range = { lo = 0, hi = math.pi },
    options = { facing = check_facing, from = check_end, to = check_end,
      default = input.check_raw } },
  count = { kind = "count", needed = { "list", "within" }, range = input.UNIT_RANGE,
    options = { list = check_list, within = limits.unsigned, at = check_at } },
}

---@param row utility.declare.SpatialKind
---@param options table
---@return table spec Without its name and range.
local function spec_of(row, options)
  local cost = type(options.cost) == "number" and options.cost or nil
  local about =
    { grid = options.grid, walls = options.walls, cost = not cost and options.cost or nil }
  about.from = options.from or options.at or "agent"
  about.to = row.options.to and (options.to or "target") or nil
  about.facing, about.list, about.radius = options.facing, options.list, options.within
  local is_direct = about.from == "agent" and about.to == "target" and not about.walls
  if row.kind == "path" and is_direct and not options.cost then
    return { kind = "distance", of = "pair" }
  end
  return {
    kind = row.kind,
    of = (about.from == "target" or about.to == "target") and "pair" or "agent",
    cost = cost or input_kinds.by_name[row.kind].cost,
    default = options.default,
    space = about,
  }
end

---Returns the constructor of that name, if it is one of these.
---@param constructor string
---@return (fun(name: string, options: table): utility.Input)?
function space.input(constructor)
  local row = KINDS[constructor]
  if not row then
    return nil
  end
  row.options.range, row.options.cost = input.check_range, row.options.cost or limits.unsigned
  local check_options = check.options(row.options)
  return function(name, given)
    local place = value.label("input", check.name("u." .. constructor, "the name", name))
    local options = check_options(place, given)
    require_options(place, options, row.needed)
    check_shapes(place, options)
    local spec = spec_of(row, options)
    if spec.space and spec.space.from == spec.space.to then
      check.fail(place, "from and to are both the %s; change one", spec.space.from)
    end
    return input.box(constructor, name, spec, options.range or row.range)
  end
end

local around_metatable = value.metatable("around")
local check_around = check.options {
  grid = check_grid,
  walls = check_grid,
  from = check_end,
  radius = limits.unsigned,
  inner = limits.unsigned,
  step = limits.count,
}

---@param given utility.AroundOptions
---@return utility.Around
function space.around(given)
  local place = "u.around"
  local options = check_around(place, given)
  require_options(place, options, { "radius" })
  check_shapes(place, options)
  if not (options.grid or options.walls) then
    check.fail(place, "needs the option grid or walls")
  elseif options.inner and options.inner > options.radius then
    check.fail(place, "inner is above radius, which leaves no points; lower it")
  elseif options.from == "target" then
    local cure = 'for a field of that name, write u.field("target")'
    check.fail(place, "from cannot be the target, which is yet to be chosen; %s", cure)
  end
  return core.box(around_metatable, { is = "around", space = options })
end

return space
