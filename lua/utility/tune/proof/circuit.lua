-- Builds a circuit for src/proof: the arithmetic of a decision as cells, each after its arguments.
-- Asking twice for the same cell gives the same one, which is what makes exact ties provable.

local aggregators = require "utility.plan.aggregators"
local check = require "utility.declare.check"
local core = require "utility.core"
local curves = require "utility.plan.curves"
local tables = require "utility.tables"

---What `compile` gives. A point is a list with a value for each variable. `search` goes on up to so
---much work in all, and also gives the work so far and the share that is settled. `loss` is 0 if
---no sample's threat is above its limit, stops counting past `enough`, and also gives the work.
---`probe` climbs to a point of greater threat from one contender; without one, to the least loss,
---which it gives negated.
---@class utility.tune.CompiledCircuit
---@field search fun(self, work: number): "open"|"proved"|"refuted"|"too many boxes", number, number
---@field worst fun(self): number[]? The point of the greatest threat that the search has seen.
---@field probe fun(self, forbidden: integer?, start: number[]): number[], number
---@field threat fun(self, point: number[]): number Above 1 if the claim is broken there.
---@field bounds fun(self, cell: integer): number, number Over the whole region.
---@field sample fun(self, row: integer, point: number[], limit: number) Sets one of 128 samples.
---@field adjust fun(self, cell: integer, index: integer, number: number) For the samples only.
---@field loss fun(self, enough: number): number, number
---@field close fun(self)

---@class utility.tune.Contender
---@field action string|false
---@field place? integer Of its target.
---@field order integer
---@field entrant integer Neighbours that share it take only one place among the `top`.
---@field gates integer[] This and the rest are cells.
---@field score integer
---@field cutoff integer
---@field rank integer
---@field total integer
---@field draw_threshold? integer A total below it is left out of a draw.
---@field lead? integer It is forbidden only where this is above 1.
---@field chain? utility.tune.ChainCells

---@class utility.tune.Circuit
---@field variables utility.tune.Domain[]
---@field cells table[]
---@field allowed utility.tune.Contender[]
---@field forbidden utility.tune.Contender[]
---@field top integer
---@field uses table<utility.tune.Binding, { cell: integer, index: integer }[]>
---@field private known table<string, integer>
---@field private free table<table, table<any, utility.tune.Binding>>
local Circuit = {}
Circuit.__index = Circuit

local MOST_CELLS = 200000
local NONE = {}

---@param free? utility.tune.Binding[] Numbers that a fit will adjust, so that no cell shares them.
---@return utility.tune.Circuit
function Circuit.new(free)
  local self = { variables = {}, cells = {}, allowed = {}, forbidden = {}, top = 1 }
  self.known, self.free, self.uses = {}, {}, {}
  for _, param in ipairs(free or NONE) do
    self.free[param.holder] = self.free[param.holder] or {}
    self.free[param.holder][param.key] = param
  end
  return setmetatable(self, Circuit)
end

---@private
---@param holder table?
---@param key any
---@return utility.tune.Binding?
function Circuit:free_param(holder, key)
  return (self.free[holder] or NONE)[key]
end

---@private
---@param cell table As src/binding/proof.c reads it, with `free` by the index of their number.
---@return integer
function Circuit:add(cell)
  local numbers, free = cell.numbers or NONE, cell.free or NONE
  local parts = { cell.operation, cell.kind or "", cell.single and "s" or "d" }
  parts[4] = table.concat(cell.args or NONE, ",")
  for i, number in ipairs(numbers) do
    parts[4 + i] = free[i] and "#" .. free[i].index or ("%.17g"):format(number)
  end
  local key = table.concat(parts, " ")
  if not self.known[key] then
    local index = #self.cells + 1
    check.at_most("proof", "operations", index, MOST_CELLS, "use fewer terms, goals or targets")
    self.cells[index], self.known[key] = cell, index
    -- No `next` here: LuaJIT before April 2022 can miscompile it on x86-64, and crash.
    for i = 1, #numbers do
      if free[i] then
        tables.add_to(self.uses, free[i], { cell = index, index = i })
      end
    end
  end
  return self.known[key]
end

---@param domain utility.tune.Domain
---@return integer cell
---@return integer index Its place in a point.
function Circuit:variable(domain)
  local index = #self.variables + 1
  self.variables[index] = domain
  return self:add { operation = "variable", kind = index }, index
end

---A constant in double precision. `holder` and `key` say which of the plan's numbers it is.
---@param number number
---@param holder? table
---@param key? any
---@param single? boolean
---@return integer
function Circuit:number(number, holder, key, single)
  local cell = { operation = "number", numbers = { number }, single = single }
  cell.free = { self:free_param(holder, key) }
  return self:add(cell)
end

---The same in single precision.
---@param number number
---@param holder? table
---@param key? any
---@return integer
function Circuit:float(number, holder, key)
  return self:number(number, holder, key, true)
end

---Whether a cell is that number, whatever a fit does.
---@param index integer
---@param number number
---@return boolean
function Circuit:is_fixed(index, number)
  local cell = self.cells[index]
  return cell.operation == "number" and cell.numbers[1] == number and not cell.free[1]
end

---@param index integer
---@return boolean
function Circuit:is_zero(index)
  return self:is_fixed(index, 0)
end

---An operation in double precision.
---@param operation string As in src/proof/circuit.h.
---@param ... integer
---@return integer
function Circuit:double(operation, ...)
  return self:add { operation = operation, args = { ... } }
end

---An operation whose result is rounded to single precision.
---@param operation string As in src/proof/circuit.h.
---@param ... integer
---@return integer
function Circuit:single(operation, ...)
  return self:add { operation = operation, args = { ... }, single = true }
end

---@param a integer In single precision, like `b`.
---@param b integer
---@return integer
function Circuit:plus(a, b)
  return self:is_zero(b) and a or self:is_zero(a) and b or self:single("add", a, b)
end

---@param flag utility.tune.Flag
---@return integer cell That is 0 or 1.
function Circuit:flag(flag)
  return type(flag) == "number" and flag or self:float(flag and 1 or 0)
end

---@param flag utility.tune.Flag
---@param otherwise integer In single precision, like `where_so`.
---@param where_so integer
---@return integer
function Circuit:either(flag, otherwise, where_so)
  if type(flag) == "boolean" or otherwise == where_so then
    return flag and where_so or otherwise
  end
  return self:single("pick", flag, otherwise, where_so)
end

---@param gates integer[]
---@return integer cell That is 1 where all are above 0, and else 0.
function Circuit:all_pass(gates)
  local passes = self:float(1)
  for _, gate in ipairs(gates) do
    passes = self:single("min", passes, self:single("less", self:float(0), gate))
  end
  return passes
end

---A product of weights, in double precision. One that is 1 is left out, so that more cells are shared.
---@param a integer At least 0, like `b`.
---@param b integer
---@return integer
function Circuit:scale(a, b)
  return self:is_fixed(b, 1) and a or self:is_fixed(a, 1) and b or self:double("scale", a, b)
end

---@param cell integer
---@param lo number
---@param hi number
---@return integer cell In single precision.
function Circuit:clamp(cell, lo, hi)
  return self:single("min", self:single("max", cell, self:float(lo)), self:float(hi))
end

---@param base integer
---@param goal utility.plan.Goal
---@return integer
function Circuit:power(base, goal)
  local cell = { operation = "power", args = { base }, single = true }
  cell.numbers, cell.free = { goal.power }, { self:free_param(goal, "power") }
  return self:add(cell)
end

---@param x integer
---@param term utility.plan.Term
---@return integer
function Circuit:curve(x, term)
  local shape = term.curve --[[@as utility.plan.Curve]]
  local numbers, free = { shape.invert and 1 or 0 }, {}
  local function append(number, key)
    numbers[#numbers + 1], free[#numbers + 1] = number or 0, self:free_param(term, key)
  end
  for i, point in ipairs(shape.points or NONE) do
    append(point[1], "x" .. i)
    append(point[2], "y" .. i)
  end
  for _, key in ipairs(shape.points and NONE or curves.keys) do
    append(shape[key], shape.kind == "constant" and key == "b" and "y" or key)
  end
  local cell = { operation = "curve", args = { x }, numbers = numbers, free = free }
  cell.kind, cell.single = shape.smooth and "spline" or shape.kind, true
  return self:add(cell)
end

---@param aggregator string
---@param terms utility.plan.Term[]
---@param args integer[] Their cells.
---@return integer
function Circuit:fold(aggregator, terms, args)
  local weighs = aggregators.by_name[aggregator].weighs
  if #args <= 1 and not (weighs and args[1]) then
    return args[1] or self:float(1)
  end
  local numbers, free = { 1 }, {}
  for i, term in ipairs(terms) do
    numbers[1] = term.curve and numbers[1] or 0
    numbers[i + 1], free[i + 1] = weighs and term.weight or 1, self:free_param(term, "weight")
  end
  -- Two terms give the same bits either way round, so both orders become one cell.
  if #args == 2 and numbers[2] == numbers[3] and not (free[2] or free[3]) then
    local pair = math.min(args[1], args[2]) .. "," .. math.max(args[1], args[2])
    self.known[pair] = self.known[pair] or args[1]
    args = { self.known[pair], args[1] + args[2] - self.known[pair] }
  end
  local cell = { operation = "fold", args = args, numbers = numbers, free = free }
  cell.kind, cell.single = aggregator, true
  return self:add(cell)
end

---@param operation "cost"|"lead" As in src/proof/chains.h.
---@param args integer[]
---@param numbers integer[]
---@return integer
function Circuit:chain(operation, args, numbers)
  return self:add { operation = operation, args = args, numbers = numbers }
end

---@return utility.tune.CompiledCircuit
function Circuit:compile()
  return core.circuit(self)
end

return Circuit
