-- The inputs of a spreadsheet: what its rows say of each, joined with what the game attaches.

local check = require "utility.declare.check"
local core = require "utility.core"
local fields = require "utility.plan.fields"
local input = require "utility.declare.input"
local input_kinds = require "utility.plan.input_kinds"
local operand = require "utility.declare.operand"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

local inputs = {}

---What the rows say of one action or input.
---@class utility.files.Entry
---@field name string
---@field row utility.files.Row The first that names it.
---@field options table<string, any> By column.
---@field rows table<string, utility.files.Row> Where each option was given.
---@field attached? any What the game gave for it.

---@class utility.files.InputEntry: utility.files.Entry
---@field range? any[] The `min` and `max` of the row that gives its own range.
---@field has_own_range? boolean No later row changes that.
---@field is_defined? boolean It has a row that only describes it.
---@field is_being_made? boolean
---@field made? utility.Input

---The options that the game attached, as a table of our own.
---@param entry utility.files.Entry
---@return table
function inputs.attached(entry)
  local given = entry.attached
  if type(given) == "function" then
    return { get = given }
  end
  return type(given) == "table" and tables.copy(given) or {}
end

---An end of an input's range, as a definition would give it.
---@param checked utility.declare.Operand
---@return any
local function as_declared(checked)
  if type(checked) ~= "table" then
    return checked
  elseif operand.input(checked) then
    return core.box(value.metatable("input"), checked)
  end
  return fields.identity(checked --[[@as utility.plan.Field]])
end

---The range that a row means: an empty end is the attached input's, else 0 or 1.
---@param entry utility.files.InputEntry
---@param ends any[] The row's `min` and `max`.
---@return any[]
function inputs.range(entry, ends)
  local spec, usual = value.spec(entry.attached), inputs.attached(entry).range
  if spec then
    usual = { as_declared(spec.range.lo), as_declared(spec.range.hi) }
  elseif usual ~= nil then
    input.check_range(value.label("input", entry.name), "range", usual)
  end
  local lo, hi = inputs.operand(ends[1]), inputs.operand(ends[2])
  return { lo or usual and usual[1] or 0, hi or usual and usual[2] or 1 }
end

---Lets the tools load a sheet whose callbacks only the game has.
---@param name string
---@return function
local function missing_callback(name)
  return function()
    local format = "the sheet's input %s is of a pair; give u.load its function in opts.inputs"
    error(format:format(text.quote(name)), 0)
  end
end

---@param entry utility.files.InputEntry
---@return utility.Input
local function declare(entry)
  local cells, options = entry.options, inputs.attached(entry)
  local of = options.of or cells.of or (cells.since and "since")
  options.range = inputs.range(entry, entry.range or {})
  local kind = input_kinds.by_name[of] or {}
  if kind.of and not options.get then
    options.of, options.action = nil, options.action or cells.since
    options.field, options.values, options.default = cells.field, cells.values, cells.default
    return input.built_in(kind)(entry.name, options)
  elseif cells.since then
    local place = value.label("input", entry.name)
    check.fail(place, 'since names an action, which needs of = "since", got %s', text.quote(of))
  end
  options.of = kind.of or of
  options.values = cells.values or options.values
  options.default = cells.default or options.default
  if not options.get and options.of == "pair" then
    options.get = missing_callback(entry.name)
  elseif not options.get then
    options.field = options.field or cells.field
  end
  return input.new(entry.name, options)
end

---The input that the game attached whole, if it did. A spatial one has no other form, so it takes the
---sheet's default.
---@param entry utility.files.InputEntry
---@return utility.Input?
local function ready_made(entry)
  local spec, default = value.spec(entry.attached), entry.options.default
  if not (spec and spec.space and default) or default == spec.default then
    return spec and entry.attached
  elseif spec.kind == "count" then
    check.fail(value.label("input", entry.name), "a count takes no default; clear that cell")
  end
  return core.box(value.metatable("input"), tables.merged(spec, { default = default }))
end

---@param entry utility.files.InputEntry
---@return utility.Input
function inputs.made(entry)
  if entry.is_being_made and not entry.made then
    check.fail(value.label("input", entry.name), "its range depends on itself; change min or max")
  end
  entry.is_being_made = true
  entry.made = entry.made or ready_made(entry) or declare(entry)
  return entry.made
end

---A cell's value as a definition takes it: the input for an input's entry.
---@param given any
---@return any
function inputs.operand(given)
  return type(given) == "table" and inputs.made(given) or given
end

---Whether an input already has that range.
---@param made utility.Input
---@param range any[]
---@return boolean
function inputs.has_range(made, range)
  local own = value.spec(made).range
  local function is_same(checked, given)
    return operand.same(checked, value.spec(given, "input"))
      or rawequal(as_declared(checked), given)
  end
  return is_same(own.lo, range[1]) and is_same(own.hi, range[2])
end

return inputs
