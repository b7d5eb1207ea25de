-- The chains of a decision's purposes, as cells. This gives the search of src/proof/chains.c what
-- src/score/means.c gives the scorer's: the facts, and whether each step is usable and at what cost.

local goals = require "utility.tune.proof.goals"
local limits = require "utility.plan.limits"
local models = require "utility.tune.model.models"
local numerics = require "utility.tune.base.numerics"
local siblings = require "utility.tune.model.siblings"
local steps = require "utility.tune.model.steps"
local tables = require "utility.tables"

---@class utility.tune.StepCells
---@field is_usable integer
---@field cost integer
---@field is_running utility.tune.Flag On its best target.

---@class utility.tune.ChainCells
---@field exists integer
---@field cost integer
---@field is_begun utility.tune.Flag Whether its first step is running.
---@field actions utility.plan.Action[] The steps that it can have, and then the purpose.
---@field facts table<string, integer> The place of each among the facts that it can depend on.
---@field fact_count integer
---@field args integer[]

---@class utility.tune.Chains
---@field is_large? true Whether some search might be over its budget.
---@field private decision utility.tune.Decision
---@field private sure_steps? table<string|false, true>
---@field private facts table<string, utility.plan.Fact>
---@field private steps table<utility.plan.Action, utility.tune.StepCells>
local Chains = {}
Chains.__index = Chains

local NO_CHAIN = 1e30 -- As a cost.
local SMALL_SEARCH = 2 ^ 13 -- States times the square of the steps: a 128th of a search's budget.
local NONE = {}

---@param decision utility.tune.Decision
---@param sure_steps? table<string|false, true>
---@return utility.tune.Chains
function Chains.new(decision, sure_steps)
  local self = { decision = decision, sure_steps = sure_steps, steps = {} }
  self.facts = tables.by_name(decision.plan.facts or NONE)
  return setmetatable(self, Chains)
end

---@private
---@param index integer Of an input.
---@return integer
function Chains:passes(index)
  return self.decision.circuit:all_pass { self.decision:axis(index, nil, NONE) }
end

---@private
---@param name string
---@return integer
function Chains:fact(name)
  local decision = self.decision
  local variable = decision.model.facts[name]
  if variable.reads and decision.region.stated[variable.name] then
    return decision.circuit:all_pass { decision.unknowns:read(variable).cell }
  end
  return self:passes(self.facts[name].input)
end

---Leaves out the points at which an input that is left out belies a fact that is given.
function Chains:tie_facts()
  local decision, c, stated = self.decision, self.decision.circuit, self.decision.region.stated
  for _, fact in ipairs(decision.model.mapped_facts) do
    if stated[fact.name] and not siblings.giver(decision.model.by_input[fact.reads], stated) then
      local passes = self:passes(fact.reads)
      local is_given = c:all_pass { decision.unknowns:read(fact).cell }
      decision:restrict(
        c:single("pick", is_given, c:single("subtract", c:float(1), passes), passes)
      )
    end
  end
end

---What a candidate costs as a step.
---@param decision utility.tune.Decision
---@param candidate utility.tune.Candidate
---@return integer
local function price_of(decision, candidate)
  local c, action = decision.circuit, candidate.action
  local key = action.cost and "cost" or "duration"
  local own = decision:amount(action[key] or 1, candidate, action.own or action, key)
  local cost = c:plus(own, goals.travel(decision, candidate))
  if cost ~= own then
    cost = c:single("pick", c:single("less", cost, c:float(numerics.TINY)), cost, c:float(0))
  end
  return cost
end

---Which targets are the nearest changes along diagonals, which no box follows. But some are, so a
---step is usable if any passes its gates and all of those score.
---@param c utility.tune.Circuit
---@param candidates utility.tune.Candidate[]
---@param scores integer[] For each, whether it is above its cutoff.
---@return integer
local function has_near_target(c, candidates, scores)
  local any, all = c:float(0), c:float(1)
  for place, candidate in ipairs(candidates) do
    local passes = c:all_pass(candidate.gates)
    any = c:single("max", any, passes)
    all = c:single("min", all, c:either(passes, c:float(1), scores[place]))
  end
  return c:single("min", any, all)
end

---A step goes by its best candidate.
---@param decision utility.tune.Decision
---@param action utility.plan.Action
---@return utility.tune.StepCells
local function best_candidate(decision, action)
  local c, candidates, scores, best = decision.circuit, decision:candidates(action, true), {}, nil
  local step = { is_usable = c:float(0), cost = c:float(0), is_running = false }
  for place, candidate in ipairs(candidates) do
    local contender = decision:contender(candidate)
    scores[place] = c:single("less", contender.cutoff, contender.score)
    local is_usable = c:single("min", c:all_pass(contender.gates), scores[place])
    local total = c:either(is_usable, c:float(0), contender.total)
    local is_better = not best or c:single("less", best, total)
    step.is_usable = c:single("max", step.is_usable, is_usable)
    step.cost = c:either(is_better, step.cost, price_of(decision, candidate))
    step.is_running = (step.is_running or candidate.is_current)
      and c:either(is_better, c:flag(step.is_running), c:flag(candidate.is_current))
    best = best and c:single("max", best, total) or total
  end
  if candidates[1] and candidates[1].is_near then
    step.is_usable = c:single("max", step.is_usable, has_near_target(c, candidates, scores))
  end
  return step
end

---@private
---@return integer cell That may be 0 or 1.
function Chains:switch()
  return self.decision.unknowns:one_of({ false, true }, true).cell
end

---@private
---@param action utility.plan.Action
---@return utility.tune.StepCells
function Chains:step(action)
  if not self.steps[action] then
    local is_unsure = self.sure_steps and not self.sure_steps[action.name]
    local free = self.decision.circuit:float(0)
    self.steps[action] = is_unsure
        and { is_usable = self:switch(), cost = free, is_running = false }
      or best_candidate(self.decision, action)
  end
  return self.steps[action]
end

---A chain's actions as src/proof/chains.h has them.
---@param chain utility.tune.ChainCells
---@param is_marked table<utility.plan.Action, boolean>
---@return integer[]
local function numbers_of(chain, is_marked)
  local numbers = { chain.fact_count }
  local function append(conditions)
    local start = #numbers + 1
    numbers[start] = 0
    for _, condition in ipairs(conditions or NONE) do
      local place = chain.facts[condition.fact]
      numbers[#numbers + 1] = place and (condition.value and place or -place)
    end
    numbers[start] = #numbers - start
  end
  for _, action in ipairs(chain.actions) do
    numbers[#numbers + 1] = is_marked[action] and 1 or 0
    append(action.needs)
    append(action ~= chain.actions[#chain.actions] and action.gives or nil)
  end
  return numbers
end

---A cell that is above 1 where a chain begins with an action that is marked; nil if all are, or none.
---@param chain utility.tune.ChainCells
---@param marks fun(first: utility.plan.Action): boolean The purpose is first if it needs no step.
---@return integer?
function Chains:lead(chain, marks)
  local is_marked, kinds = {}, {}
  for _, action in ipairs(chain.actions) do
    is_marked[action] = marks(action)
    kinds[is_marked[action]] = true
  end
  return kinds[true]
    and kinds[false]
    and self.decision.circuit:chain("lead", chain.args, numbers_of(chain, is_marked))
end

---A chain as far as its `args`.
---@private
---@param purpose utility.plan.Action
---@return utility.tune.ChainCells
function Chains:pose(purpose)
  local c, plan = self.decision.circuit, self.decision.plan
  local is_step, actions, facts, args = steps.of(plan, purpose), {}, {}, {}
  for _, action in ipairs(plan.actions) do
    actions[#actions + 1] = is_step[action] and action
  end
  actions[#actions + 1] = purpose
  for _, action in ipairs(actions) do
    for _, need in ipairs(action.needs or NONE) do
      if not facts[need.fact] then
        facts[need.fact], args[#args + 1] = #args + 1, self:fact(need.fact)
      end
    end
  end
  local chain = { actions = actions, facts = facts, fact_count = #args, args = args }
  for place = 1, #actions - 1 do
    local step = self:step(actions[place])
    args[#args + 1], args[#args + 2], args[#args + 3] =
      step.is_usable, step.cost, c:flag(step.is_running)
  end
  return chain
end

---@private
---@param chain utility.tune.ChainCells
---@return utility.tune.Flag
function Chains:is_begun(chain)
  local c, flag = self.decision.circuit, false ---@type utility.tune.Circuit, utility.tune.Flag
  for _, action in ipairs(tables.slice(chain.actions, 1, #chain.actions - 1)) do
    local is_running = self:step(action).is_running
    if is_running then
      local lead = c:chain("lead", chain.args, numbers_of(chain, { [action] = true }))
      flag = c:either(is_running, c:flag(flag), c:single("less", c:float(1), lead))
    end
  end
  return flag
end

---@param purpose utility.plan.Action
---@return utility.tune.ChainCells
function Chains:to(purpose)
  local c, chain = self.decision.circuit, self:pose(purpose)
  chain.cost = c:chain("cost", chain.args, numbers_of(chain, NONE))
  chain.exists, chain.is_begun =
    c:single("less", chain.cost, c:number(NO_CHAIN)), self:is_begun(chain)
  if self.sure_steps then
    chain.cost, chain.is_begun = c:variable { lo = 0, hi = limits.signed.max }, self:switch()
    local may_be_offered = models.lacks_adverts(self.decision.model)
    chain.exists = may_be_offered and c:single("max", chain.exists, self:switch()) or chain.exists
  end
  self.is_large = self.is_large or 2 ^ chain.fact_count * (#chain.actions) ^ 2 > SMALL_SEARCH or nil
  return chain
end

return Chains
