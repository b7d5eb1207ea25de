-- Grids. The binding has the methods that take only numbers and grids; the rest are checked here.

local attempt = require("utility.core").attempt
local check = require "utility.declare.check"
local core = require("utility.core").grid
local curve = require "utility.declare.curve"
local field = require "utility.declare.field"
local fields = require "utility.plan.fields"
local limits = require "utility.plan.limits"
local lists = require "utility.decide.lists"
local objects = require "utility.objects"
local points = require "utility.decide.points"
local program = require "utility.decide.program"
local readers = require "utility.decide.readers"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

local grid = {}

---@class utility.declare.Grid: utility.declare.Spec, utility.decide.Shape
---@field position utility.plan.Field[]
---@field walls? utility.Grid|false Those of its last flood, for `downhill`; nil after a `fill`.

local AXES = { "x", "y" }
local SHADES, INFINITE = ".:-=+*%#", "~"
local LIMIT = { min = 0, max = math.huge, wanted = "a number, 0 or more" }

local methods = tables.copy(core.methods)

---@type utility.declare.Check
local function check_grid(place, what, given)
  if not value.spec(given, "grid") then
    local cure = type(given) == "string" and "; only a brain finds one by name" or ""
    check.refuse(place, what, "made by u.grid", given, cure)
  end
  return given
end

---@param place string
---@param spec utility.declare.Grid
---@param rows any
local function check_rows(place, spec, rows)
  if type(rows) ~= "table" then
    check.refuse(
      place,
      "the value",
      "a number, a boolean, a function, a grid or a list of rows",
      rows
    )
  elseif #rows ~= spec.height then
    check.fail(place, "it needs a list of %d rows, the grid's height, got %d", spec.height, #rows)
  end
  for i = 1, spec.height do
    if type(rows[i]) ~= "table" then
      check.refuse(place, ("row %d"):format(i), "a list of numbers", rows[i])
    elseif #rows[i] ~= spec.width then
      check.fail(place, "row %d has %d cells, but the grid's width is %d", i, #rows[i], spec.width)
    end
  end
end

methods.fill = check.public(function(self, filling)
  local place, kind = "grid:fill", type(filling)
  local spec, other = check.receiver(place, "grid", self), value.spec(filling, "grid")
  if other then
    if not core.have_one_shape(self, filling) then
      check.fail(place, "the other grid has another shape; %s", core.one_shape)
    end
    core.copy(self, filling)
    spec.walls = other.walls
    return self
  elseif not (kind == "function" or kind == "boolean" or check.obeys(filling, limits.raw)) then
    check_rows(place, spec, filling)
  end
  local column, row, wrong = core.fill(self, filling)
  if column and kind == "function" then
    local x, y =
      spec.origin[1] + (column - 0.5) * spec.cell, spec.origin[2] + (row - 0.5) * spec.cell
    local what = ("the result at %s, %s"):format(text.number(x), text.number(y))
    local cure = objects.is_nil(wrong) and "; for nothing, return false" or ""
    check.refuse(place, what, "a number or a boolean", wrong, cure)
  elseif column then
    check.refuse(place, ("cell %d of row %d"):format(column, row), "a number or a boolean", wrong)
  end
  spec.walls = nil
  return self
end)

---One of the numbers that are read of each object in a list.
---@alias utility.declare.Column { from: number|utility.plan.Field, what: string, rule: utility.plan.Rule }

---@param place string
---@param column utility.declare.Column
---@param object any
---@param index integer
---@return number
local function read_column(place, column, object, index)
  local from = column.from
  if type(from) == "number" then
    return from
  elseif from.keys and not readers.has_fields(object) then
    local cure = type(object) == "number" and "; for ids, give tables indexed by them as fields"
      or ""
    check.refuse(place, ("object %d"):format(index), "one with fields", object, cure)
  end
  local ok, number = attempt(readers.field(from, "agent"), object)
  number = ok and objects.unboxed(number) or number
  if not ok and type(number) ~= "string" then
    error(number, 0)
  elseif not check.obeys(number, column.rule) then
    local path = from.keys and (" (field %s)"):format(text.quote(fields.path(from))) or ""
    local what = ("the %s of object %d%s"):format(column.what, index, path)
    if not ok then
      check.fail(place, "%s: %s", what, number)
    end
    check.refuse(place, what, column.rule.wanted, number)
  end
  return number
end

---@param column? utility.declare.Column
---@return number|string|false # What the binding can read by itself.
local function plain_form(column)
  local from = column and column.from or false
  if type(from) ~= "table" then
    return from --[[@as number|false]]
  end
  return from.keys and not from.keys[2] and from.keys[1] or false
end

---@param given any
---@param axis utility.plan.Field
---@return boolean
local function has_position(given, axis)
  local ok, coordinate = attempt(readers.field(axis, "agent"), given)
  return ok and type(objects.unboxed(coordinate)) == "number"
end

---Has the binding stamp or flood, with the numbers of a list's objects.
---@param place string
---@param change fun(list: any, count: integer, read: function, ...): string?
---@param list any
---@param columns utility.declare.Column[]
local function change_by_objects(place, change, list, columns)
  local count, flaw = lists.length_of(list)
  if
    (count or 0) == 0 and has_position(list, columns[1].from --[[@as utility.plan.Field]])
  then
    check.fail(place, "the objects must be a list, but this is one object; put it in braces")
  elseif not count then
    check.fail(place, "the objects %s", flaw)
  end
  ---@cast count integer
  local function read(index)
    local object, row = list[index], {}
    if not objects.is_valid(object) then
      check.fail(
        place,
        "the objects have %s at %d; a list must have no gaps",
        check.show(object),
        index
      )
    end
    for c, column in ipairs(columns) do
      row[c] = read_column(place, column, object, index)
    end
    return row[1], row[2], row[3], row[4]
  end
  local x, y, radius, strength = columns[1], columns[2], columns[3], columns[4]
  flaw = change(
    list,
    count,
    read,
    plain_form(x),
    plain_form(y),
    plain_form(radius),
    plain_form(strength)
  )
  if flaw then
    check.fail(place, "%s", flaw)
  end
end

---@param spec utility.declare.Grid
---@return utility.declare.Column[]
local function position_columns(spec)
  return {
    { from = spec.position[1], what = "position", rule = limits.raw },
    { from = spec.position[2], what = "position", rule = limits.raw },
  }
end

---@param rule utility.plan.Rule
---@return utility.declare.Check
local function number_or_field(rule)
  return function(place, what, given)
    return field.is_one(given) and field.check(place, what, given)
      or check.number(place, what, given, rule)
  end
end

---@param number fun(rule: utility.plan.Rule): utility.declare.Option
---@return fun(place: string, given: any): table
local function stamp_options(number)
  local check_options = check.options {
    radius = number(limits.unsigned),
    strength = number(limits.signed),
    curve = curve.check,
    walls = check_grid,
  }
  return function(place, given)
    local options = check_options(place, given)
    if not options.radius then
      check.fail(place, "needs a radius, such as { radius = 10 }")
    end
    options.strength, options.curve = options.strength or 1, options.curve and options.curve.shape
    return options
  end
end

local check_stamp = stamp_options(check.obeying)

methods.stamp = check.public(function(self, x, y, given)
  local place = "grid:stamp"
  check.receiver(place, "grid", self)
  check.number(place, "x", x, limits.raw)
  check.number(place, "y", y, limits.raw)
  local options = check_stamp(place, given)
  local flaw = core.stamp(self, options.walls, options.curve, nil, nil, 1, function()
    return x, y, options.radius, options.strength
  end)
  if flaw then
    check.fail(place, "%s", flaw)
  end
  return self
end)

local check_stamps = stamp_options(number_or_field)

methods.stamp_all = check.public(function(self, list, given)
  local place = "grid:stamp_all"
  local columns, options =
    position_columns(check.receiver(place, "grid", self)), check_stamps(place, given)
  columns[3] = { from = options.radius, what = "radius", rule = limits.unsigned }
  columns[4] = { from = options.strength, what = "strength", rule = limits.signed }
  change_by_objects(place, function(...)
    return core.stamp(self, options.walls, options.curve, nil, ...)
  end, list, columns)
  return self
end)

local check_flood = check.options { walls = check_grid, cost = check_grid, limit = LIMIT }

methods.flood = check.public(function(self, list, given)
  local place = "grid:flood"
  local spec, options = check.receiver(place, "grid", self), check_flood(place, given)
  change_by_objects(place, function(...)
    return core.flood(self, options.walls, options.cost, options.limit or math.huge, ...)
  end, list, position_columns(spec))
  spec.walls = options.walls or false
  return self
end)

---The least and the greatest of the finite cells; the first is above the second if there are none.
---@param rows number[][]
---@return number lowest
---@return number highest
function grid.extent(rows)
  local lowest, highest = math.huge, -math.huge
  for _, row in ipairs(rows) do
    for _, cell in ipairs(row) do
      if cell - cell == 0 then
        lowest, highest = math.min(lowest, cell), math.max(highest, cell)
      end
    end
  end
  return lowest, highest
end

---A line for each row. The shades run from 0, or from the lowest cell if that is less.
---@param self utility.Grid
---@return string
local function draw(self)
  local rows = self:rows() --[[@as any[] ]]
  local lowest, highest = grid.extent(rows)
  lowest = math.min(lowest, 0)
  for i, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      local share = highest > lowest and (cell - lowest) / (highest - lowest) or 0
      local shade = 1 + math.ceil(share * (#SHADES - 1))
      row[column] = cell - cell == 0 and SHADES:sub(shade, shade) or INFINITE
    end
    rows[i] = table.concat(row)
  end
  return table.concat(rows, "\n")
end

---@param _ utility.Grid
---@param key any
local function refuse_change(_, key)
  error(("a grid's %s cannot be set; for a cell, call set"):format(text.quote(key)), 2)
end

local SIDE = { min = 1, max = math.huge, whole = true, wanted = "a whole number of cells, from 1" }

local check_shape = check.options {
  width = SIDE,
  height = SIDE,
  cell = limits.raw,
  origin = check.pair_of("a list of two numbers, such as { -50, -50 }", check.obeying(limits.raw)),
  position = check.pair_of('the 2 fields of the ground, such as { "x", "z" }', field.check),
}

---@param given utility.GridOptions
---@return utility.Grid
function grid.new(given)
  local place = "u.grid"
  local spec = check_shape(place, given)
  if not (spec.width and spec.height) then
    check.fail(place, "needs a width and a height, in cells")
  end
  spec.is, spec.cell, spec.origin = "grid", spec.cell or 1, spec.origin or { 0, 0 }
  spec.width, spec.height = math.floor(spec.width), math.floor(spec.height)
  spec.position, spec.paths = spec.position or fields.POSITION, {}
  local width, height, cell, left, top = points.numbers_of(spec)
  local flaw, keys = core.find_flaw(width, height, cell, left, top), {}
  for axis, each in ipairs(spec.position) do
    spec.paths[axis], keys[axis] = fields.path(each) or AXES[axis], program.position_key(each)
  end
  if flaw or keys[1] == keys[2] then
    check.fail(place, "%s", flaw or "both fields of position are the same; they must differ")
  end
  local index = tables.copy(methods)
  index.width, index.height, index.cell, index.origin = width, height, cell, { left, top }
  local metatable = value.metatable("grid", index)
  metatable.__tostring, metatable.__newindex = draw, refuse_change
  return core.new(width, height, cell, left, top, keys[1], keys[2], metatable, spec)
end

return grid
