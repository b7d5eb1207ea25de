-- The rows of one action in a spreadsheet, as its terms and gates.

local aggregators = require "utility.plan.aggregators"
local cell = require "utility.files.sheet.cell"
local check = require "utility.declare.check"
local curve = require "utility.declare.curve"
local curves = require "utility.plan.curves"
local inputs = require "utility.files.sheet.inputs"
local rows = require "utility.files.sheet.rows"
local term = require "utility.declare.term"
local text = require "utility.text"

local terms = {}

local CURVE_COLUMNS = { "m", "k", "c", "b", "points", "invert" }

---A row that is a term, a gate or the definition of an input.
---@class utility.files.Axis
---@field row utility.files.Row
---@field kind string What its `curve` says.
---@field depth integer
---@field input? utility.files.InputEntry
---@field ends any[] Its `min` and `max`.

---Reads the curve's columns, and refuses one that it has no use for. Sheets that fill in all of
---m, k, c and b are common, so the number that changes nothing may stand there.
---@param axis utility.files.Axis
---@param takes table<string, any>
---@return table
local function parameters(axis, takes)
  local found = {}
  for _, column in ipairs(CURVE_COLUMNS) do
    local given = cell.read(axis.row, column)
    local is_filler = given == 0 or (given == 1 and (column == "m" or column == "k"))
    if takes[column] or (column == "invert" and next(takes)) then
      found[column] = given
    elseif given and not is_filler then
      local place = rows.place(axis.row, column)
      check.fail(place, "%s has no %s; empty the cell", text.quote(axis.kind), column)
    end
  end
  return found
end

---@param axis utility.files.Axis
---@return utility.Curve
local function curve_of(axis)
  local row, kind = axis.row, axis.kind
  local takes = { points = kind == "points" or kind == "spline" or nil }
  for _, parameter in ipairs(takes.points and {} or curves.by_name[kind].parameters) do
    takes[curves.key_of(parameter)] = true
  end
  local given = parameters(axis, takes)
  local is_inverted, made = given.invert, nil
  given.invert = nil
  if not takes.points and kind ~= "constant" then
    made = check.at(rows.place(row, "m"), curve.formula(kind), given)
  elseif not given[next(takes)] then
    check.fail(rows.place(row, "curve"), "%s needs a value in a column %s", kind, (next(takes)))
  elseif kind == "constant" then
    made = curve.constant(given.b)
  else
    given.points.smooth = kind == "spline"
    made = check.at(rows.place(row, "points"), curve.points, given.points)
  end
  ---@cast made -nil
  return is_inverted and made:invert() or made
end

---@param axis utility.files.Axis
---@return utility.Input input
---@return any[]? range If it is not the input's own.
local function input_of(axis)
  local entry = axis.input --[[@as utility.files.InputEntry]]
  local range = check.at(rows.place(axis.row, "input"), inputs.range, entry, axis.ends)
  if range[1] == range[2] then
    local place = rows.place(axis.row, axis.ends[2] and "max" or "min")
    check.fail(place, "min and max are both %s; they must differ", check.show(range[1]))
  end
  local made = check.at(rows.place(entry.row, "input"), inputs.made, entry)
  return made, not inputs.has_range(made, range) and range or nil
end

---@param axis utility.files.Axis
---@param children utility.Term[]
---@return utility.Term
local function term_of(axis, children)
  local row, is_aggregator = axis.row, aggregators.by_name[axis.kind] ~= nil
  local name, weight = cell.read(row, "term"), cell.read(row, "term_weight")
  if is_aggregator and axis.input then
    local format = "%s joins the rows under it and takes no input; choose a curve"
    check.fail(rows.place(row, "curve"), format, text.quote(axis.kind))
  elseif not axis.input and (#children == 0 or (#children > 1 and not is_aggregator)) then
    local format = "it is empty; name the input, or put %s of depth %d under this one"
    local wanted = is_aggregator and "rows" or "one row"
    check.fail(rows.place(row, "input"), format, wanted, axis.depth + 1)
  elseif is_aggregator then
    parameters(axis, {})
    local definition = children --[[@as table]]
    definition.name, definition.weight = name, weight
    return check.at(rows.place(row), term.aggregator(axis.kind), definition)
  end
  local source, range = children[1], nil ---@type any, any[]?
  if axis.input then
    source, range = input_of(axis)
  elseif axis.ends[1] or axis.ends[2] then
    range = { inputs.operand(axis.ends[1]), inputs.operand(axis.ends[2]) }
  end
  local options = { name = name or axis.input and axis.input.name, weight = weight, range = range }
  return check.at(rows.place(row), term.consider, source, curve_of(axis), options)
end

---The terms of one depth from `first` on, each with the deeper rows that follow it.
---@param axes utility.files.Axis[]
---@param first integer
---@param depth integer
---@return utility.Term[]
---@return integer after
local function nest(axes, first, depth)
  local made = {}
  while axes[first] and axes[first].depth >= depth do
    local axis, children = axes[first], {}
    if axis.depth > depth then
      local format = "%d is too deep; the row above must be of depth %d, and have no input"
      check.fail(rows.place(axis.row, "depth"), format, axis.depth, axis.depth - 1)
    end
    first = first + 1
    if not axis.input then
      children, first = nest(axes, first, depth + 1)
    end
    made[#made + 1] = term_of(axis, children)
  end
  return made, first
end

---@param axes utility.files.Axis[]
---@return utility.Term[]
function terms.of(axes)
  return (nest(axes, 1, 0))
end

---The input of a row that is a gate, or that only defines it.
---@param axis utility.files.Axis
---@return utility.Input
function terms.input_alone(axis)
  if not axis.input then
    local role = axis.kind == "define" and "defined" or "the gate"
    check.fail(rows.place(axis.row, "input"), "it is empty; name the input that is %s", role)
  end
  parameters(axis, {})
  local made, range = input_of(axis)
  if range then
    local format =
      "%s already has another range as a gate, by define or from the game; use that one"
    check.fail(rows.place(axis.row, "min"), format, text.quote(axis.input.name))
  end
  return made
end

return terms
