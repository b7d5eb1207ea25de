-- One decision of a plan over a region, as a circuit with the claim that the scenario holds. A
-- point of it means what model/situation.lua means by the situation that `situation_at` gives.

local Circuit = require "utility.tune.proof.circuit"
local Unknowns = require "utility.tune.proof.unknowns"
local check = require "utility.declare.check"
local counterexample = require "utility.tune.proof.counterexample"
local goals = require "utility.tune.proof.goals"
local limits = require "utility.plan.limits"
local lineup = require "utility.tune.proof.lineup"
local tables = require "utility.tables"
local text = require "utility.text"
local variables = require "utility.tune.model.variables"
local walk = require "utility.plan.walk"

---@class utility.tune.Candidate
---@field action utility.plan.Action
---@field target? utility.tune.RegionTarget
---@field is_current boolean|integer Or a cell that is 1 where it is.

---@class utility.tune.Decision
---@field circuit utility.tune.Circuit
---@field plan utility.Plan
---@field region utility.tune.Region
---@field urgent? { which: integer, highest: integer } Cells, of the most urgent goal.
---@field model utility.tune.Model
---@field lineup utility.tune.Lineup
---@field unknowns utility.tune.Unknowns
---@field private contenders utility.tune.Contender[]
---@field private runner? utility.tune.Content Which of the lineup's runners is running.
---@field private spares table<utility.tune.RegionTarget, utility.tune.Content> Whether each is there.
---@field private conditions integer[]
---@field private is_condition table<integer, true>
local Decision = {}
Decision.__index = Decision

local LARGEST = limits.signed.max
local FALLBACK_RANK = -1e16 -- Below any that an action may have.
local NO_TARGET = { false }

local unpack = table.unpack or unpack

---Leaves out of the region the points at which a cell is 0.
---@param cell integer
function Decision:restrict(cell)
  if not self.is_condition[cell] then
    self.conditions[#self.conditions + 1], self.is_condition[cell] = cell, true
  end
end

---@private
---@param candidate utility.tune.Candidate
---@return integer
function Decision:squared_distance(candidate)
  local gap = self.unknowns:read(self.model.distance, candidate.target).cell
  return self.circuit:double("multiply", gap, gap)
end

---A cell that counts only while the candidate is current, and is 0 otherwise.
---@private
---@param candidate utility.tune.Candidate
---@param make fun(): integer
---@return integer
function Decision:while_current(candidate, make)
  local c, is_current = self.circuit, candidate.is_current
  if type(is_current) == "boolean" then
    return is_current and make() or c:float(0)
  end
  local cell = make()
  return c:is_zero(cell) and cell or c:double("pick", is_current, c:float(0), cell)
end

---@param candidate utility.tune.Candidate
---@return integer
function Decision:distance(candidate)
  local c = self.circuit
  return c:single("root", c:single("max", self:squared_distance(candidate), c:float(0)))
end

---@private
---@param operand utility.plan.Operand
---@param candidate utility.tune.Candidate?
---@return integer
function Decision:raw(operand, candidate)
  if type(operand) == "number" then
    return self.circuit:number(operand)
  end
  local variable = variables.read_by(self.model, operand.input, candidate and candidate.action)
  local function read()
    return self.unknowns:read(variable, candidate and candidate.target).cell
  end
  ---@cast candidate -nil
  return variable.kind == "distance" and self:distance(candidate)
    or variable.kind == "running" and self:while_current(candidate, read)
    or read()
end

---A weight, an effect or the like, in single precision. A constant one is `holder[key]`.
---@param operand utility.plan.Operand
---@param candidate utility.tune.Candidate?
---@param holder table?
---@param key string?
---@return integer
function Decision:amount(operand, candidate, holder, key)
  if type(operand) == "number" then
    return self.circuit:float(operand, holder, key)
  end
  return self.circuit:single("amount", self:raw(operand, candidate))
end

---@private
---@param operand utility.plan.Operand
---@return number lo
---@return number hi
function Decision:limits_of(operand)
  if type(operand) == "number" then
    return operand, operand
  end
  local reading = self.unknowns:read(self.model.by_input[operand.input])
  return reading.lo, reading.hi
end

---Equal ends are an error in the scorer, so no such situation is part of the region.
---@private
---@param entry utility.plan.Input
---@param range { lo: utility.plan.Operand, hi: utility.plan.Operand }
function Decision:require_width(entry, range)
  local c, lo, hi = self.circuit, self:raw(range.lo), self:raw(range.hi)
  local a, b = self:limits_of(range.lo)
  local x, y = self:limits_of(range.hi)
  local place = "scenario " .. text.quote(self.region.name)
  if lo == hi or (a == b and x == y and a == x) then
    check.fail(place, "both ends of the range of %s are the same; make them differ", entry.label)
  elseif math.max(-a, b, -x, y) > LARGEST then
    check.fail(place, "the range of %s has an end beyond 1e15; give a smaller one", entry.label)
  elseif a <= y and x <= b then
    self:restrict(c:single("max", c:single("less", lo, hi), c:single("less", hi, lo)))
  end
end

---@private
---@param index integer Of an input.
---@param term utility.plan.Term?
---@param candidate utility.tune.Candidate
---@return integer
function Decision:axis(index, term, candidate)
  local entry = self.plan.inputs[index]
  local range = term and walk.range(self.plan, term) or entry
  if type(range.lo) == "table" or type(range.hi) == "table" then
    self:require_width(entry, range --[[@as any]])
  end
  local raw = self:raw({ input = index }, candidate)
  return self.circuit:single("axis", raw, self:raw(range.lo), self:raw(range.hi))
end

---@private
---@param aggregator string
---@param terms utility.plan.Term[]
---@param candidate utility.tune.Candidate
---@return integer
function Decision:aggregate(aggregator, terms, candidate)
  local cells = {}
  for i, term in ipairs(terms) do
    cells[i] = term.input and self:axis(term.input, term, candidate)
      or self:aggregate(term.aggregator or "max", term.terms, candidate)
    cells[i] = term.curve and self.circuit:curve(cells[i], term) or cells[i]
  end
  return self.circuit:fold(aggregator, terms, cells)
end

---1 where a spare target is there.
---@private
---@param target utility.tune.RegionTarget
---@return integer
function Decision:spare_cell(target)
  self.spares[target] = self.spares[target] or self.unknowns:one_of({ false, true }, true)
  return self.spares[target].cell
end

---@private
---@param candidate utility.tune.Candidate
---@return integer[]
function Decision:gates(candidate)
  local c, action, gates = self.circuit, candidate.action, {}
  walk.gates(action, function(index)
    gates[#gates + 1] = self:axis(index, nil, candidate)
  end)
  local target = candidate.target
  gates[#gates + 1] = target and target.is_spare and self:spare_cell(target) or nil
  if target and target.may_be_agent and not action.include_self then
    gates[#gates + 1] = c:single("subtract", c:float(1), self.unknowns:is_agent(target).cell)
  end
  if action.within then
    local reach = c:number(action.within, action, "within")
    local beyond =
      c:single("less", c:double("multiply", reach, reach), self:squared_distance(candidate))
    gates[#gates + 1] = c:single("subtract", c:float(1), beyond)
  end
  return gates
end

---For each candidate of an action, a gate that fewer than `nearest` others come before it.
---@private
---@param candidates utility.tune.Candidate[]
---@return integer[]
function Decision:nearest_gates(candidates)
  local c, passes, distances, gates = self.circuit, {}, {}, {}
  for i, candidate in ipairs(candidates) do
    passes[i], distances[i] = c:float(1), self:squared_distance(candidate)
    for _, gate in ipairs(self:gates(candidate)) do
      passes[i] = c:single("min", passes[i], c:single("less", c:float(0), gate))
    end
  end
  for i, candidate in ipairs(candidates) do
    local ahead = c:float(0)
    for j, distance in ipairs(distances) do
      local is_ahead = distance == distances[i] and c:float(j < i and 1 or 0)
        or j > i and c:single("less", distance, distances[i])
        or c:single("subtract", c:float(1), c:single("less", distances[i], distance))
      ahead = c:plus(ahead, c:single("min", passes[j], is_ahead))
    end
    gates[i] = c:single("less", ahead, c:float(candidate.action.nearest))
  end
  return gates
end

---An action's own number, or else the brain's.
---@private
---@param action utility.plan.Action
---@param key "cutoff"|"momentum"
---@return integer
function Decision:inherited(action, key)
  local holder = action[key] and action or self.plan
  return self.circuit:float(holder[key], holder, key)
end

---@private
---@param candidate utility.tune.Candidate
---@return utility.tune.Contender
function Decision:contender(candidate)
  local c, plan, action = self.circuit, self.plan, candidate.action
  local gates, factor = self:gates(candidate), c:float(1)
  if #plan.goals > 0 then
    factor, gates[#gates + 1] = goals.factor(self, candidate)
  elseif action.effects then
    gates[#gates + 1] = c:float(0)
  end
  local terms = self:aggregate(action.aggregate or plan.aggregate, action.terms, candidate)
  local weight = self:amount(action.weight, candidate, action, "weight")
  local score = c:single("weigh", terms, weight, factor)
  local momentum = self:while_current(candidate, function()
    return self:inherited(action, "momentum")
  end)
  local total = c:plus(score, momentum)
  local ratio = plan.select.min_ratio
  return {
    action = action.name,
    gates = gates,
    score = score,
    total = total,
    cutoff = self:inherited(action, "cutoff"),
    rank = c:number(action.rank, action, "rank"),
    draw_threshold = ratio
      and c:single("multiply", c:float(ratio, plan.select, "min_ratio"), total),
  }
end

---A fallback, or choosing nothing: each outranks those that come later.
---@private
---@param candidate utility.tune.Candidate?
---@param index integer
---@return utility.tune.Contender
function Decision:fallback_contender(candidate, index)
  local c = self.circuit
  local contender = { action = candidate and candidate.action.name or false }
  contender.gates = candidate and self:gates(candidate) or {}
  contender.score, contender.total, contender.cutoff = c:float(1), c:float(1), c:float(0)
  contender.rank = c:number(FALLBACK_RANK * index)
  return contender
end

---@private
---@param action utility.plan.Action
---@param place integer
---@return boolean|integer
function Decision:is_current(action, place)
  local c, region, runner = self.circuit, self.region, self.runner
  local flags, may_be = {}, false
  for i, option in ipairs(runner and runner.options or {}) do
    local is_it = option.action == action.name and option.place == place
    flags[i], may_be = c:float(is_it and 1 or 0), may_be or is_it
  end
  return runner and may_be and c:single("pick", runner.cell, unpack(flags))
    or region.current == action.name and place == (region.target or 1)
end

---@private
---@param action utility.plan.Action
---@param index integer
function Decision:add_candidates(action, index)
  local candidates = {}
  for place, target in ipairs(self.lineup.targets[action.name] or NO_TARGET) do
    candidates[place] = { action = action, target = target or nil }
    candidates[place].is_current = self:is_current(action, place)
  end
  local is_limited = action.nearest and action.nearest < #candidates
  local nearest = is_limited and self:nearest_gates(candidates) or {}
  for place, candidate in ipairs(candidates) do
    local contender = action.fallback and self:fallback_contender(candidate, index)
      or self:contender(candidate)
    contender.gates[#contender.gates + 1] = nearest[place]
    contender.place = not action.fallback and place or nil
    table.insert(self.contenders, contender)
  end
end

---Leaves out the points at which something stopped after the running action began, unless the
---scenario insists on that.
---@private
function Decision:order_times()
  local c, times = self.circuit, { running = {}, since = {} }
  for _, variable in ipairs(self.model.every) do
    local list = times[variable.kind] or {}
    local counts = variable.kind == "running" and (self.runner or self.region.current)
    list[#list + 1] = counts and self.unknowns:read(variable) or self.unknowns:found(variable)
  end
  for _, running in ipairs(times.running) do
    local time = running.cell
    if self.runner and self.lineup.can_idle then
      time = c:double("pick", c:single("min", self.runner.cell, c:float(1)), c:float(0), time)
    end
    for _, since in ipairs(times.since) do
      if since.hi >= running.lo then
        self:restrict(c:single("subtract", c:float(1), c:single("less", since.cell, time)))
      end
    end
  end
end

---At most one target of a list is the agent. If that is the first, the last is there too, so that
---every action has a target, and no action that leaves the agent out is running on it.
---@private
---@param list utility.tune.OpenList
function Decision:place_agent(list)
  local c, targets = self.circuit, list.targets
  local first = self.unknowns:is_agent(targets[1]).cell
  local count, vetoes = first, { c:single("less", self:spare_cell(targets[#targets]), first) }
  for place = 2, #targets - 1 do
    count = c:plus(count, self.unknowns:is_agent(targets[place]).cell)
    vetoes[2] = c:single("less", c:float(1), count)
  end
  for _, action in ipairs(list.actions) do
    local candidate = { action = action, is_current = self:is_current(action, 1) }
    vetoes[#vetoes + 1] = not action.include_self
        and self:while_current(candidate, function()
          return first
        end)
      or nil
  end
  for _, veto in ipairs(vetoes) do
    self:restrict(c:single("subtract", c:float(1), veto))
  end
end

---Makes the circuit claim that only allowed actions can be chosen. Those that are nil take no part.
---@param allows table<string|false, boolean>
function Decision:claim(allows)
  local c = self.circuit
  c.allowed, c.forbidden = {}, {}
  for order, contender in ipairs(self.contenders) do
    contender.order = order
    if allows[contender.action] then
      table.insert(c.allowed, contender)
    elseif allows[contender.action] == false then
      local gates = tables.copy(contender.gates)
      for _, condition in ipairs(self.conditions) do
        gates[#gates + 1] = condition
      end
      table.insert(c.forbidden, tables.merged(contender, { gates = gates }))
    end
  end
end

---@param model utility.tune.Model
---@param region utility.tune.Region
---@param options? { plan: utility.Plan?, free: utility.tune.Binding[]? } A plan with other numbers.
---@return utility.tune.Decision
function Decision.new(model, region, options)
  local plan, c = options and options.plan or model.plan, Circuit.new(options and options.free)
  local self = setmetatable({ model = model, region = region, plan = plan, circuit = c }, Decision)
  self.lineup, self.unknowns = lineup.of(model, region), Unknowns.new(c, region)
  self.contenders, self.spares, self.conditions, self.is_condition = {}, {}, {}, {}
  c.top = plan.select.kind == "best" and 1 or plan.select.top or 0
  local runners = tables.copy(self.lineup.runners)
  if runners[1] and self.lineup.can_idle then
    table.insert(runners, 1, {})
  end
  self.runner = runners[1] and self.unknowns:one_of(runners, true)
  for index, action in ipairs(plan.actions) do
    self:add_candidates(action, index)
  end
  table.insert(self.contenders, self:fallback_contender(nil, #plan.actions + 1))
  for _, list in ipairs(self.lineup.open) do
    if list.targets[1].may_be_agent then
      self:place_agent(list)
    end
  end
  self:order_times()
  self:claim(region.allows)
  return self
end

---@param target utility.tune.RegionTarget
---@param point number[]
---@return boolean
function Decision:is_there(target, point)
  return not self.spares[target] or point[self.spares[target].slot] == 1
end

---@param point number[]
---@return string? action
---@return integer? place Of its target, unless that is the first and need not be said.
function Decision:current_at(point)
  local runner = self.runner and self.runner.options[math.floor(point[self.runner.slot]) + 1]
  if runner then
    return runner.action, runner.place ~= 1 and runner.place or nil
  end
  return self.region.current, self.region.target
end

Decision.situation_at = counterexample

return Decision
