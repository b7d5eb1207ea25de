-- One decision of a plan over a region, as a circuit with the claim that the scenario holds. A
-- point of it means what model/situation.lua means by the situation that `situation_at` gives.

local Chains = require "utility.tune.proof.chains"
local Circuit = require "utility.tune.proof.circuit"
local Current = require "utility.tune.proof.current"
local Unknowns = require "utility.tune.proof.unknowns"
local check = require "utility.declare.check"
local counterexample = require "utility.tune.proof.counterexample"
local gates = require "utility.tune.proof.gates"
local goals = require "utility.tune.proof.goals"
local groups = require "utility.plan.groups"
local limits = require "utility.plan.limits"
local lineup = require "utility.tune.proof.lineup"
local scenario = require "utility.tune.model.scenario"
local tables = require "utility.tables"
local text = require "utility.text"
local variables = require "utility.tune.model.variables"
local walk = require "utility.plan.walk"
local weights = require "utility.tune.proof.weights"

---@class utility.tune.Candidate
---@field action utility.plan.Action
---@field target? utility.tune.RegionTarget
---@field is_current utility.tune.Flag
---@field is_step? true
---@field chain? utility.tune.ChainCells Of a purpose.
---@field when integer[] The cells of its gates on the agent.
---@field gates integer[] Those, and the ones on its target.
---@field is_near? integer One more, if `nearest` may leave it out.

---@class utility.tune.DecisionOptions
---@field plan? utility.Plan The model's, with other numbers.
---@field free? utility.tune.Binding[]
---@field sure_steps? table<string|false, true> If given, any other step may be usable or not, and a chain may cost anything.

---@class utility.tune.Decision
---@field circuit utility.tune.Circuit
---@field plan utility.Plan
---@field region utility.tune.Region
---@field urgent? { which: integer, highest: integer } Cells, of the most urgent goal.
---@field model utility.tune.Model
---@field lineup utility.tune.Lineup
---@field unknowns utility.tune.Unknowns
---@field current utility.tune.Current
---@field chains utility.tune.Chains
---@field private contenders utility.tune.Contender[]
---@field private spares table<utility.tune.RegionTarget, utility.tune.Content> Whether each is there.
---@field private conditions integer[]
---@field private is_condition table<integer, true>
local Decision = {}
Decision.__index = Decision

local LARGEST = limits.signed.max
local FALLBACK_RANK = -1e16 -- Below any that an action may have.
local NO_TARGET = { false }

---Leaves out of the region the points at which a cell is 0.
---@param cell integer
function Decision:restrict(cell)
  if not self.is_condition[cell] then
    self.conditions[#self.conditions + 1], self.is_condition[cell] = cell, true
  end
end

---@param candidate utility.tune.Candidate
---@return integer
function Decision:squared_distance(candidate)
  local gap = self.unknowns:read(self.model.distance, candidate.target).cell
  return self.circuit:double("multiply", gap, gap)
end

---A cell that counts only where a flag holds, and is 0 elsewhere.
---@param flag utility.tune.Flag
---@param make fun(): integer
---@return integer
function Decision:only_where(flag, make)
  local c = self.circuit
  if type(flag) == "boolean" then
    return flag and make() or c:float(0)
  end
  local cell = make()
  return c:is_zero(cell) and cell or c:double("pick", flag, c:float(0), cell)
end

---@param candidate utility.tune.Candidate
---@return integer
function Decision:distance(candidate)
  local c = self.circuit
  return c:single("root", c:single("max", self:squared_distance(candidate), c:float(0)))
end

---A constant one is `holder[key]`.
---@param operand utility.plan.Operand
---@param candidate utility.tune.Candidate?
---@param holder table?
---@param key string?
---@return integer
function Decision:raw(operand, candidate, holder, key)
  if type(operand) == "number" then
    return self.circuit:number(operand, holder, key)
  end
  local variable = variables.read_by(self.model, operand.input, candidate and candidate.action)
  local function read()
    return self.unknowns:read(variable, candidate and candidate.target).cell
  end
  ---@cast candidate -nil
  return variable.kind == "distance" and self:distance(candidate)
    or variable.kind == "plan_cost" and (candidate.chain or { cost = self.circuit:number(0) }).cost
    or variable.kind == "running" and self:only_where(candidate.is_current, read)
    or variable.kind == "current_target" and self.current:target_cell(variable, candidate)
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

---@param operand utility.plan.Operand
---@param candidate utility.tune.Candidate
---@return number lo
---@return number hi
function Decision:limits_of(operand, candidate)
  if type(operand) == "number" then
    return operand, operand
  end
  local cell = self.circuit.cells[self:raw(operand, candidate)]
  if cell.operation == "number" then
    return cell.numbers[1], cell.numbers[1]
  end
  local variable = variables.read_by(self.model, operand.input, candidate.action)
  local reading = self.unknowns:read(variable, candidate.target)
  local may_be_zero = variable.kind == "running" and candidate.is_current ~= true
  return may_be_zero and 0 or reading.lo, reading.hi
end

---Equal ends are an error in the scorer, so the region has no situation that gets as far as those.
---@private
---@param entry utility.plan.Input
---@param range { lo: utility.plan.Operand, hi: utility.plan.Operand }
---@param candidate utility.tune.Candidate
function Decision:require_width(entry, range, candidate)
  local c, lo, hi = self.circuit, self:raw(range.lo, candidate), self:raw(range.hi, candidate)
  local a, b = self:limits_of(range.lo, candidate)
  local x, y = self:limits_of(range.hi, candidate)
  local place = "scenario " .. text.quote(self.region.name)
  if lo == hi or (a == b and x == y and a == x) then
    check.fail(place, "both ends of the range of %s are the same; make them differ", entry.label)
  elseif math.max(-a, b, -x, y) > LARGEST then
    check.fail(place, "the range of %s has an end beyond 1e15; give a smaller one", entry.label)
  elseif a <= y and x <= b then
    local is_of_target = false
    for _, operand in ipairs { range.lo, range.hi } do
      is_of_target = is_of_target
        or type(operand) == "table" and self.model.by_input[operand.input].per_target
    end
    local is_fine = c:single("max", c:single("less", lo, hi), c:single("less", hi, lo))
    for _, gate in ipairs(is_of_target and candidate.gates or candidate.when or {}) do
      is_fine = c:single(
        "max",
        is_fine,
        c:single("subtract", c:float(1), c:single("less", c:float(0), gate))
      )
    end
    self:restrict(is_fine)
  end
end

---@param index integer Of an input.
---@param term utility.plan.Term?
---@param candidate utility.tune.Candidate
---@return integer
function Decision:axis(index, term, candidate)
  local entry = self.plan.inputs[index]
  local range = term and walk.range(self.plan, term) or entry
  if type(range.lo) == "table" or type(range.hi) == "table" then
    self:require_width(entry, range --[[@as any]], candidate)
  end
  local raw = self:raw({ input = index }, candidate)
  return self.circuit:single(
    "axis",
    raw,
    self:raw(range.lo, candidate),
    self:raw(range.hi, candidate)
  )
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
---@param target utility.tune.RegionTarget
---@return integer
function Decision:spare_cell(target)
  self.spares[target] = self.spares[target] or self.unknowns:one_of({ false, true }, true)
  return self.spares[target].cell
end

---@param candidate utility.tune.Candidate
---@return utility.tune.Contender
function Decision:contender(candidate)
  local c, plan, action = self.circuit, self.plan, candidate.action
  if action.fallback then
    return self:fallback_contender(candidate, self.model.action_index[action.name])
  end
  local all_gates, factor, is_useful = tables.copy(candidate.gates), c:float(1), nil
  if #plan.goals > 0 then
    factor, is_useful = goals.factor(self, candidate)
  elseif action.effects then
    is_useful = c:float(0)
  end
  all_gates[#all_gates + 1] = candidate.is_near
  all_gates[#all_gates + 1] = not candidate.is_step and is_useful or nil
  local terms = self:aggregate(action.aggregate or plan.aggregate, action.terms, candidate)
  local score = c:single("weigh", terms, weights.product(self, candidate), factor)
  local total, ratio = c:plus(score, weights.momentum(self, candidate)), plan.select.min_ratio
  local cutter = groups.holder_of(plan, action, "cutoff")
  return {
    action = action.name,
    gates = all_gates,
    score = score,
    total = total,
    cutoff = self:amount(cutter.cutoff, candidate, cutter, "cutoff"),
    rank = self:raw(action.rank, candidate, groups.holder_of(plan, action, "rank"), "rank"),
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
  contender.gates = candidate and candidate.gates or {}
  contender.score, contender.total, contender.cutoff = c:float(1), c:float(1), c:float(0)
  contender.rank = c:number(FALLBACK_RANK * index)
  return contender
end

---An action's candidates, with their gates.
---@param action utility.plan.Action
---@param is_step? true Whether they are scored as a step of some purpose.
---@return utility.tune.Candidate[]
function Decision:candidates(action, is_step)
  local candidates, chain = {}, action.needs and not is_step and self.chains:to(action) or nil
  for place, target in ipairs(self.lineup.targets[action.name] or NO_TARGET) do
    candidates[place] =
      { action = action, target = target or nil, chain = chain, is_step = is_step }
    candidates[place].is_current = self.current:is_candidate(action, place)
    gates.set(self, candidates[place])
  end
  local is_limited = action.nearest and action.nearest < #candidates
  for place, gate in ipairs(is_limited and gates.nearest(self, candidates) or {}) do
    candidates[place].is_near = gate
  end
  return candidates
end

---@private
---@param action utility.plan.Action
function Decision:add_contenders(action)
  for place, candidate in ipairs(action.means and {} or self:candidates(action)) do
    local contender = self:contender(candidate)
    contender.place, contender.chain = not action.fallback and place or nil, candidate.chain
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
    local counts = variable.kind == "running" and self.current:is_running()
      or variable.kind == "since" and variable.actions[1] and not variable.by_action
    list[#list + 1] = counts and self.unknowns:read(variable) or self.unknowns:found(variable)
  end
  for _, running in ipairs(times.running) do
    local time = running.cell
    if self.current.choice and self.lineup.can_idle then
      time = c:double("pick", self.current:is_running() --[[@as integer]], c:float(0), time)
    end
    for _, since in ipairs(times.since) do
      if since.hi >= running.lo then
        self:restrict(c:single("subtract", c:float(1), c:single("less", since.cell, time)))
      end
    end
  end
end

---At most one target of a list is the agent. If that is the first, the last is there too, so that
---every action has a target.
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
  for _, veto in ipairs(vetoes) do
    self:restrict(c:single("subtract", c:float(1), veto))
  end
end

---Makes the circuit claim that only what is allowed can be chosen.
---@param allows fun(purpose: string|false, step: string|false): boolean? Nil takes no part.
function Decision:claim(allows)
  local c, entrants = self.circuit, {}
  c.allowed, c.forbidden = {}, {}
  for order, contender in ipairs(self.contenders) do
    local action = self.plan.actions[self.model.action_index[contender.action]]
    local name = self.plan.select.per_action and action and (action.called or action.name) or order
    entrants[name] = entrants[name] or order
    contender.order, contender.entrant = order, entrants[name]
    local is_allowed = allows(contender.action, contender.action)
    local lead = contender.chain
      and self.chains:lead(contender.chain, function(first)
        return allows(contender.action, first.name) == false
      end)
    c.allowed[#c.allowed + 1] = (lead or is_allowed) and contender or nil
    if lead or is_allowed == false then
      local all_gates = tables.copy(contender.gates)
      tables.append(all_gates, self.conditions)
      table.insert(c.forbidden, tables.merged(contender, { gates = all_gates, lead = lead }))
    end
  end
  tables.sort_by(c.allowed, function(contender)
    return contender.entrant
  end)
end

---@param model utility.tune.Model
---@param region utility.tune.Region
---@param options? utility.tune.DecisionOptions
---@return utility.tune.Decision
function Decision.new(model, region, options)
  local plan, c = options and options.plan or model.plan, Circuit.new(options and options.free)
  local self = setmetatable({ model = model, region = region, plan = plan, circuit = c }, Decision)
  self.lineup, self.unknowns = lineup.of(model, region), Unknowns.new(c, region)
  self.contenders, self.spares, self.conditions, self.is_condition = {}, {}, {}, {}
  c.top = plan.select.kind == "best" and 1 or plan.select.top or 0
  self.current, self.chains = Current.new(self), Chains.new(self, options and options.sure_steps)
  self.chains:tie_facts()
  for _, action in ipairs(plan.actions) do
    self:add_contenders(action)
  end
  table.insert(self.contenders, self:fallback_contender(nil, #plan.actions + 1))
  for _, list in ipairs(self.lineup.open) do
    if list.targets[1].may_be_agent then
      self:place_agent(list)
    end
    self.current:keep_to_own_targets(list)
  end
  for _, variable in ipairs(model.list) do
    if variable.kind == "current_target" then
      self.current:keep_to_one_target(variable)
    end
  end
  self:order_times()
  self:claim(function(purpose, step)
    return scenario.allows(region, purpose, step)
  end)
  return self
end

---@param target utility.tune.RegionTarget
---@param point number[]
---@return boolean
function Decision:is_there(target, point)
  return not self.spares[target] or point[self.spares[target].slot] == 1
end

Decision.situation_at = counterexample

return Decision
