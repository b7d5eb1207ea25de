-- One decision of a plan over a region, as a circuit with the claim that the scenario holds. A
-- point of it means what model/situation.lua means by the situation that `situation_at` gives.

local Circuit = require "utility.tune.proof.circuit"
local check = require "utility.declare.check"
local goals = require "utility.tune.proof.goals"
local limits = require "utility.plan.limits"
local text = require "utility.text"
local walk = require "utility.plan.walk"

---@class utility.tune.Candidate
---@field action utility.plan.Action
---@field target? utility.tune.RegionTarget
---@field is_current boolean

---@class utility.tune.Decision
---@field circuit utility.tune.Circuit
---@field plan utility.Plan
---@field region utility.tune.Region
---@field urgent? { which: integer, highest: integer } Cells, of the most urgent goal.
---@field slots table<utility.tune.Domain, integer> Each domain's place in a point.
---@field private model utility.tune.Model
---@field private cells table<utility.tune.Domain, integer>
---@field private conditions integer[]
---@field private is_condition table<integer, true>
local Decision = {}
Decision.__index = Decision

local LARGEST = limits.signed.max
local FALLBACK_RANK = -1e16 -- Below any that an action may have.
local ONE_TARGET = { { domains = {} } }

---Leaves out of the region the points at which a cell is 0.
---@param cell integer
function Decision:restrict(cell)
  if not self.is_condition[cell] then
    self.conditions[#self.conditions + 1], self.is_condition[cell] = cell, true
  end
end

---@private
---@param variable utility.tune.Variable
---@param candidate utility.tune.Candidate?
---@return utility.tune.Domain
function Decision:domain(variable, candidate)
  local target = candidate and candidate.target
  return target and target.domains[variable.name] or self.region.domains[variable.name]
end

---@private
---@param variable utility.tune.Variable
---@param candidate utility.tune.Candidate?
---@return integer
function Decision:variable(variable, candidate)
  local domain = self:domain(variable, candidate)
  if not self.cells[domain] then
    self.cells[domain], self.slots[domain] = self.circuit:variable(domain)
  end
  return self.cells[domain]
end

---@private
---@param candidate utility.tune.Candidate
---@return integer
function Decision:squared_distance(candidate)
  local gap = self:variable(self.model.distance, candidate)
  return self.circuit:double("multiply", gap, gap)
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
  local variable = self.model.by_input[operand.input]
  if variable.kind == "distance" then
    return self:distance(candidate --[[@as utility.tune.Candidate]])
  elseif
    variable.kind == "running"
    and self.region.current
    and candidate
    and not candidate.is_current
  then
    return self.circuit:number(0)
  end
  return self:variable(variable, candidate)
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
  local domain = self:domain(self.model.by_input[operand.input])
  return domain.lo, domain.hi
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

---@private
---@param candidate utility.tune.Candidate
---@return integer[]
function Decision:gates(candidate)
  local c, action, gates = self.circuit, candidate.action, {}
  walk.gates(action, function(index)
    gates[#gates + 1] = self:axis(index, nil, candidate)
  end)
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
  end
  local terms = self:aggregate(action.aggregate or plan.aggregate, action.terms, candidate)
  local weight = self:amount(action.weight, candidate, action, "weight")
  local score = c:single("weigh", terms, weight, factor)
  local total = candidate.is_current and c:plus(score, self:inherited(action, "momentum")) or score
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
---@param action utility.plan.Action?
---@param index integer
---@return utility.tune.Contender
function Decision:fallback_contender(action, index)
  local c = self.circuit
  local gates = action
    and self:gates { action = action, is_current = self.region.current == action.name }
  local contender = { action = action and action.name or false, gates = gates or {} }
  contender.score, contender.total, contender.cutoff = c:float(1), c:float(1), c:float(0)
  contender.rank = c:number(FALLBACK_RANK * index)
  return contender
end

---@private
---@param contender utility.tune.Contender
function Decision:add_contender(contender)
  local c = self.circuit
  contender.order = #c.allowed + #c.forbidden + 1
  table.insert(self.region.allows[contender.action] and c.allowed or c.forbidden, contender)
end

---@private
---@param action utility.plan.Action
function Decision:add_candidates(action)
  local region, candidates = self.region, {}
  for place, target in ipairs(action.list and region.targets[action.name] or ONE_TARGET) do
    local is_current = region.current == action.name and place == (region.target or 1)
    candidates[place] = { action = action, target = target, is_current = is_current }
  end
  local is_limited = action.nearest and action.nearest < #candidates
  local nearest = is_limited and self:nearest_gates(candidates) or {}
  for place, candidate in ipairs(candidates) do
    local contender = self:contender(candidate)
    contender.gates[#contender.gates + 1], contender.place = nearest[place], place
    self:add_contender(contender)
  end
end

---@param model utility.tune.Model
---@param region utility.tune.Region
---@param options? { plan: utility.Plan?, free: utility.tune.FreeParam[]? } A plan with other numbers.
---@return utility.tune.Decision
function Decision.new(model, region, options)
  local plan, c = options and options.plan or model.plan, Circuit.new(options and options.free)
  local self = setmetatable({ model = model, region = region, plan = plan, circuit = c }, Decision)
  self.cells, self.slots, self.conditions, self.is_condition = {}, {}, {}, {}
  c.top = plan.select.kind == "best" and 1 or plan.select.top or 0
  for index, action in ipairs(plan.actions) do
    local is_present = not (region.absent and region.absent[action.name])
    if is_present and action.fallback then
      self:add_contender(self:fallback_contender(action, index))
    elseif is_present then
      self:add_candidates(action)
    end
  end
  self:add_contender(self:fallback_contender(nil, #plan.actions + 1))
  for _, contender in ipairs(c.forbidden) do
    for _, condition in ipairs(self.conditions) do
      contender.gates[#contender.gates + 1] = condition
    end
  end
  return self
end

---The situation at a point, in the designer's words.
---@param point number[]
---@return utility.Situation
function Decision:situation_at(point)
  local region = self.region
  ---@return any
  local function value_of(domain)
    local raw = point[self.slots[domain]] or domain.lo
    local label = domain.labels and domain.labels[raw]
    if label ~= nil then
      return label
    end
    return raw == 0 and 0 or math.abs(raw) < LARGEST and raw % 1 == 0 and math.floor(raw) or raw
  end
  local given = { current = not region.target and region.current or nil }
  for _, variable in ipairs(self.model.list) do
    local domain = region.domains[variable.name]
    if region.stated[variable.name] or (self.slots[domain] and variable.kind ~= "gate") then
      given[variable.name] = value_of(domain)
    end
  end
  for action, targets in pairs(region.targets) do
    given.targets = given.targets or {}
    given.targets[action] = {}
    for place, target in ipairs(targets) do
      local own =
        { name = target.name, current = region.current == action and region.target == place or nil }
      for name, domain in pairs(target.domains) do
        own[name] = value_of(domain)
      end
      given.targets[action][place] = own
    end
  end
  return given
end

return Decision
