-- Inputs: where a raw value comes from, and the range that maps it onto 0..1.

local check = require "utility.declare.check"
local core = require "utility.core"
local field = require "utility.declare.field"
local input_kinds = require "utility.plan.input_kinds"
local limits = require "utility.plan.limits"
local operand = require "utility.declare.operand"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

local input = {}

---@alias utility.declare.Range { lo: utility.declare.Operand, hi: utility.declare.Operand }

---How a raw value is fetched: what inputs and goals have in common.
---@class utility.declare.Source: utility.declare.Spec
---@field name string
---@field kind string
---@field of string
---@field field? utility.plan.Field
---@field get? function
---@field values? table<any, number>
---@field default? number
---@field cost? number

---@class utility.declare.Input: utility.declare.Source
---@field range utility.declare.Range
---@field action? string
---@field space? utility.declare.Space

input.UNIT_RANGE = { lo = 0, hi = 1 }

local NARROWEST_RANGE = 1e-300
local LARGEST_DOUBLE = 1.7976931348623157e308
local FINITE = { min = -LARGEST_DOUBLE, max = LARGEST_DOUBLE, wanted = "a finite number" }

local metatable = value.metatable("input")
local END = { name = "range", kind = "number", rule = FINITE, varies_with = "pair" }
local check_ends = check.pair_of("a pair { lo, hi }", operand.checker(END))

---@param place string
---@param what string
---@param given any
---@return utility.declare.Range
function input.check_range(place, what, given)
  local ends = check_ends(place, what, given)
  local lo, hi = ends[1], ends[2]
  local width = type(lo) == "number" and type(hi) == "number" and (hi + 0.0) - lo
  if width == 0 or operand.same(lo, hi) then
    check.fail(place, "both ends of range are %s; lo and hi must differ", check.show(given[1]))
  elseif width and not check.obeys(width, FINITE) then
    local format = "range { %s, %s } is too wide; hi - lo must be finite"
    check.fail(place, format, check.show(lo), check.show(hi))
  elseif width and math.abs(width) < NARROWEST_RANGE then
    local format = "range { %s, %s } is too narrow; its ends must differ by at least 1e-300"
    check.fail(place, format, check.show(lo), check.show(hi))
  end
  return { lo = lo, hi = hi }
end

---@type utility.declare.Check
function input.check_raw(place, what, given)
  if type(given) == "boolean" then
    return given and 1 or 0
  end
  return check.number(place, what, given, limits.raw)
end

---@param place string
---@param what string
---@param given any
---@return table<any, number>
local function check_values(place, what, given)
  if type(given) ~= "table" then
    check.refuse(place, what, "a table such as { toast = 1, slop = 0.1 }", given)
  end
  local values, first_wrong = {}, nil
  for key, raw in pairs(given) do
    values[key] = raw
    if not check.obeys(raw, limits.raw) then
      local wrong = ("[%s] must be a number, got %s"):format(check.show(key), check.show(raw))
      first_wrong = first_wrong and text.before(first_wrong, wrong) and first_wrong or wrong
    end
  end
  if first_wrong then
    check.fail(place, "%s%s", what, first_wrong)
  end
  return values
end

---Returns a constructor's first step: it checks the name, the options that say how to fetch a
---value, and the further options given here.
---@param is "input"|"goal"
---@param known table<string, utility.declare.Option>
---@return fun(name: any, options: any): table, string
function input.source(is, known)
  known.field, known.get = field.check, check.callback
  known.values, known.default, known.cost = check_values, input.check_raw, limits.unsigned
  local check_options = check.options(known)
  return function(name, options)
    local place = value.label(is, check.name("u." .. is, "the name", name))
    local spec = check_options(place, options)
    spec.is, spec.name, spec.of = is, name, spec.of or "agent"
    spec.kind = spec.get and "callback" or "field"
    if spec.get and spec.field then
      check.fail(place, "has both field and get; keep one")
    elseif spec.of == "pair" and not spec.get then
      check.fail(place, 'of = "pair" has no field to read; give get = function(agent, target)')
    elseif not spec.get then
      spec.field = spec.field or field.check(place, "the name, which is also the field,", name)
    end
    return spec, place
  end
end

local check_input = input.source("input", {
  range = input.check_range,
  of = function(place, what, given)
    return check.choice(place, what, given, input_kinds.domains)
  end,
})

---@param name string
---@param options? utility.InputOptions
---@return utility.Input
function input.new(name, options)
  local spec = check_input(name, options)
  spec.range = spec.range or input.UNIT_RANGE
  return core.box(metatable, spec)
end

---Completes an input that is built in.
---@param constructor string
---@param name string
---@param spec table
---@param range? utility.declare.Range
---@return utility.Input
function input.box(constructor, name, spec, range)
  if not range then
    local format = "u.%s needs a range, such as range = %s"
    local example = constructor == "plan_cost" and "{ 10, 0 }" or "{ 0, 10 }"
    check.fail(value.label("input", name), format, constructor, example)
  end
  spec.is, spec.name, spec.range = "input", name, range
  return core.box(metatable, spec)
end

---Returns the constructor of a kind of input that is built in, and is not about space.
---@param kind utility.plan.InputKind
---@return fun(name: string, options: table): utility.Input
function input.built_in(kind)
  local known = { range = input.check_range }
  known.action = kind.asks_action and check.name
  local check_options = check.options(known)
  return function(name, options)
    local place = value.label("input", check.name("u." .. kind.name, "the name", name))
    local spec = check_options(place, options)
    spec.kind, spec.of = kind.name, kind.of
    return input.box(kind.name, name, spec, spec.range or kind.max == 1 and input.UNIT_RANGE or nil)
  end
end

---An input, and those that the ends of a range of it are.
---@param spec utility.declare.Input
---@param range? utility.declare.Range Default: its own.
---@return utility.declare.Input[]
function input.with_ends(spec, range)
  local found, ends = { spec }, range or spec.range
  found[#found + 1] = operand.input(ends.lo)
  found[#found + 1] = operand.input(ends.hi)
  return found
end

---@type utility.declare.Check
function input.check_gate(place, what, given)
  local gate = type(given) == "function" and given or value.spec(given, "input")
  if not gate then
    check.refuse(place, what, "a function or an input", given)
  end
  return gate
end

---`input.with_ends` for each gate that is an input, in order.
---@param gates utility.declare.Gate[]
---@return utility.declare.Input[]
function input.of_gates(gates)
  local found = {}
  for _, gate in ipairs(gates) do
    tables.append(found, type(gate) == "table" and input.with_ends(gate) or {})
  end
  return found
end

---@param a any
---@param b any
---@return boolean
local function is_same_list(a, b)
  local field_a, field_b = value.spec(a, "field"), value.spec(b, "field")
  return rawequal(a, b) or field_a and field_b and operand.same(field_a.field, field_b.field)
end

---@param a? utility.declare.Space
---@param b? utility.declare.Space Of the same kind of input.
---@return boolean
local function is_same_space(a, b)
  a, b = a or {}, b or {}
  local same = is_same_list(a.list, b.list)
  for _, key in ipairs { "grid", "walls", "cost", "from", "to", "radius" } do
    same = same and operand.same(a[key], b[key])
  end
  for d = 1, a.facing and 3 or 0 do
    same = same and operand.same(a.facing[d], b.facing[d])
  end
  return same
end

---Whether two inputs were declared alike, so that one can stand for both.
---@param a utility.declare.Input
---@param b utility.declare.Input
---@return boolean
function input.same(a, b)
  for _, key in ipairs { "kind", "of", "field", "get", "default", "cost", "action" } do
    if not operand.same(a[key], b[key]) then
      return false
    end
  end
  return operand.same(a.range.lo, b.range.lo)
    and operand.same(a.range.hi, b.range.hi)
    and is_same_space(a.space, b.space)
    and (a.values == nil) == (b.values == nil)
    and tables.same(a.values or {}, b.values or {})
end

return input
