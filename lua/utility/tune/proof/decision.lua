-- One decision of a plan over a region, as a circuit with the claim that the scenario holds. A
-- point of it means what model/situation.lua means by the situation that `situation_at` gives.

local Circuit = require "utility.tune.proof.circuit"
local Current = require "utility.tune.proof.current"
local Unknowns = require "utility.tune.proof.unknowns"
local check = require "utility.declare.check"
local counterexample = require "utility.tune.proof.counterexample"
local goals = require "utility.tune.proof.goals"
local groups = require "utility.plan.groups"
local limits = require "utility.plan.limits"
local lineup = require "utility.tune.proof.lineup"
local numerics = require "utility.tune.base.numerics"
local tables = require "utility.tables"
local text = require "utility.text"
local variables = require "utility.tune.model.variables"
local walk = require "utility.plan.walk"

---@class utility.tune.Candidate
---@field action utility.plan.Action
---@field target? utility.tune.RegionTarget
---@field is_current utility.tune.Flag
---@field when integer[] The cells of its gates on the agent.
---@field gates integer[] Those, and the ones on its target.

---@class utility.tune.Decision
---@field circuit utility.tune.Circuit
---@field plan utility.Plan
---@field region utility.tune.Region
---@field urgent? { which: integer, highest: integer } Cells, of the most urgent goal.
---@field model utility.tune.Model
---@field lineup utility.tune.Lineup
---@field unknowns utility.tune.Unknowns
---@field current utility.tune.Current
---@field private contenders utility.tune.Contender[]
---@field private spares table<utility.tune.RegionTarget, utility.tune.Content> Whether each is there.
---@field private conditions integer[]
---@field private is_condition table<integer, true>
local Decision = {}
Decision.__index = Decision

local LARGEST = limits.signed.max
local FALLBACK_RANK = -1e16 -- Below any that an action may have.
local LARGEST_PRODUCT, TINY = numerics.LARGEST_PRODUCT, numerics.TINY
local LONG_PRODUCT = 20 -- Fewer weights cannot come to the largest.
local NO_TARGET = { false }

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

---A cell that counts only where a flag holds, and is 0 elsewhere.
---@private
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
---@private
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

---@private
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

---@private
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
---@private
---@param target utility.tune.RegionTarget
---@return integer
function Decision:spare_cell(target)
  self.spares[target] = self.spares[target] or self.unknowns:one_of({ false, true }, true)
  return self.spares[target].cell
end

---What holds an option that an action may inherit: itself, its nearest group that has it, or the brain.
---@private
---@param action utility.plan.Action
---@param key string
---@return table
function Decision:holder_of(action, key)
  local holder, own = self.plan, action.own or action
  for _, group in ipairs(groups.around(self.plan, action)) do
    holder = group[key] and group or holder
  end
  return own[key] and own or holder
end

---Sets a candidate's `when` and `gates`.
---@private
---@param candidate utility.tune.Candidate
function Decision:set_gates(candidate)
  local c, action, target, when = self.circuit, candidate.action, candidate.target, {}
  for i, index in ipairs(action.when) do
    when[i] = self:axis(index, nil, candidate)
  end
  candidate.when = when
  local gates = tables.copy(when)
  for _, index in ipairs(action.filter) do
    gates[#gates + 1] = self:axis(index, nil, candidate)
  end
  gates[#gates + 1] = target and target.is_spare and self:spare_cell(target) or nil
  if target and target.may_be_agent and not action.include_self then
    gates[#gates + 1] = c:single("subtract", c:float(1), self.unknowns:is_agent(target).cell)
  end
  if action.within then
    local reach = self:raw(action.within, candidate, self:holder_of(action, "within"), "within")
    local beyond =
      c:single("less", c:double("multiply", reach, reach), self:squared_distance(candidate))
    gates[#gates + 1] = c:single("subtract", c:float(1), beyond)
  end
  candidate.gates = gates
end

---For each candidate of an action, a gate that fewer than `nearest` others come before it.
---@private
---@param candidates utility.tune.Candidate[]
---@return integer[]
function Decision:nearest_gates(candidates)
  local c, passes, distances, gates = self.circuit, {}, {}, {}
  for i, candidate in ipairs(candidates) do
    passes[i], distances[i] = c:float(1), self:squared_distance(candidate)
    for _, gate in ipairs(candidate.gates) do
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

---It follows `ut_times_weight` in src/define/groups.h.
---@private
---@param candidate utility.tune.Candidate
---@return integer
function Decision:weight(candidate)
  local c, action = self.circuit, candidate.action
  if not action.own then
    return self:amount(action.weight, candidate, action, "weight")
  end
  local holders, product = groups.around(self.plan, action), nil
  for i = 1, #holders + 1 do
    local holder = holders[i] or action.own --[[@as utility.plan.Action]]
    local factor = self:raw(holder.weight, candidate, holder, "weight")
    if select(2, self:limits_of(holder.weight, candidate)) > LARGEST then
      factor = c:double("min", factor, c:number(LARGEST))
    end
    product = product and c:scale(product, factor) or factor
    product = i < LONG_PRODUCT and product or c:double("min", product, c:number(LARGEST_PRODUCT))
  end
  return c:single("amount", product)
end

---A candidate's own momentum, while it is the current one.
---@private
---@param candidate utility.tune.Candidate
---@return integer
function Decision:own_momentum(candidate)
  local c, action = self.circuit, candidate.action
  local holder = action.momentum and (action.own or action) or self.plan
  local momentum = self:amount(holder.momentum, candidate, holder, "momentum")
  holder = action.fade and (action.own or action) or self.plan
  -- It is read even for a momentum of 0, since a fit needs the same variables with any numbers.
  local running = holder.fade and self.unknowns:read(self.model.running).cell
  if not running or c:is_zero(momentum) then
    return momentum
  end
  local spent = c:double("divide", running, c:number(holder.fade, holder, "fade"))
  local left = c:single("max", c:double("subtract", c:float(1), spent), c:float(0))
  local faded = c:single("multiply", momentum, left)
  return c:single("pick", c:single("less", faded, c:float(TINY)), faded, c:float(0))
end

---@private
---@param candidate utility.tune.Candidate
---@return integer
function Decision:momentum(candidate)
  local c, sum = self.circuit, self.circuit:float(0)
  for _, group in ipairs(groups.around(self.plan, candidate.action)) do
    local part = self:only_where(group.momentum ~= nil and self.current:is_in(group), function()
      return self:amount(group.momentum, candidate, group, "momentum")
    end)
    sum = c:plus(sum, part)
  end
  local own = self:only_where(candidate.is_current, function()
    return self:own_momentum(candidate)
  end)
  return c:plus(sum, own)
end

---@private
---@param candidate utility.tune.Candidate
---@return utility.tune.Contender
function Decision:contender(candidate)
  local c, plan, action = self.circuit, self.plan, candidate.action
  local gates, factor = tables.copy(candidate.gates), c:float(1)
  if #plan.goals > 0 then
    factor, gates[#gates + 1] = goals.factor(self, candidate)
  elseif action.effects then
    gates[#gates + 1] = c:float(0)
  end
  local terms = self:aggregate(action.aggregate or plan.aggregate, action.terms, candidate)
  local score = c:single("weigh", terms, self:weight(candidate), factor)
  local total, ratio = c:plus(score, self:momentum(candidate)), plan.select.min_ratio
  local cutter = self:holder_of(action, "cutoff")
  return {
    action = action.name,
    gates = gates,
    score = score,
    total = total,
    cutoff = self:amount(cutter.cutoff, candidate, cutter, "cutoff"),
    rank = self:raw(action.rank, candidate, self:holder_of(action, "rank"), "rank"),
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

---@private
---@param action utility.plan.Action
---@param index integer
function Decision:add_candidates(action, index)
  local candidates = {}
  for place, target in ipairs(self.lineup.targets[action.name] or NO_TARGET) do
    candidates[place] = { action = action, target = target or nil }
    candidates[place].is_current = self.current:is_candidate(action, place)
    self:set_gates(candidates[place])
  end
  local is_limited = action.nearest and action.nearest < #candidates
  local nearest = is_limited and self:nearest_gates(candidates) or {}
  for place, candidate in ipairs(candidates) do
    candidate.gates[#candidate.gates + 1] = nearest[place]
    local contender = action.fallback and self:fallback_contender(candidate, index)
      or self:contender(candidate)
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
    local counts = variable.kind == "running" and self.current:is_running()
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
    vetoes[#vetoes + 1] = not action.include_self
        and self:only_where(self.current:is_candidate(action, 1), function()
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
  local c, entrants = self.circuit, {}
  c.allowed, c.forbidden = {}, {}
  for order, contender in ipairs(self.contenders) do
    local action = self.plan.actions[self.model.action_index[contender.action]]
    local name = self.plan.select.per_action and action and (action.called or action.name) or order
    entrants[name] = entrants[name] or order
    contender.order, contender.entrant = order, entrants[name]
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
  tables.sort_by(c.allowed, function(contender)
    return contender.entrant
  end)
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
  self.current = Current.new(self)
  for index, action in ipairs(plan.actions) do
    self:add_candidates(action, index)
  end
  table.insert(self.contenders, self:fallback_contender(nil, #plan.actions + 1))
  for _, list in ipairs(self.lineup.open) do
    if list.targets[1].may_be_agent then
      self:place_agent(list)
    end
  end
  for _, variable in ipairs(model.list) do
    if variable.kind == "current_target" then
      self.current:keep_to_one_target(variable)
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

Decision.situation_at = counterexample

return Decision
