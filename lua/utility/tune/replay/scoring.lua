-- How an action's way of scoring its targets differs from the recorded one.

local groups = require "utility.plan.groups"
local json = require "utility.files.json"
local limits = require "utility.plan.limits"
local numerics = require "utility.tune.base.numerics"
local options = require "utility.plan.options"
local tables = require "utility.tables"
local walk = require "utility.plan.walk"

local scoring = {}

-- Under these, a better target stays the better one whatever the agent's own terms come to.
local KEEPS_ORDER = { geomean = true, product = true, compensated = true, mean = true, rms = true }

-- Any other option that affects a score is taken to change the order of targets.
local APART =
  { weight = true, rank = true, cutoff = true, momentum = true, fade = true, effects = true }

---The parts of an action's score. Those that are text are equal where the arithmetic is.
---@class utility.tune.Scoring
---@field reach string Which targets take part.
---@field of_targets string What tells one from another.
---@field of_agent string What is the same for all, but for a weight that is a number.
---@field aggregate string
---@field weight? number With its groups'.
---@field cutoff number|string Text stands for an input, here and below.
---@field momentum number|string
---@field rank number|string
---@field fade number Infinite for none.
---@field favours? string The groups that give it momentum, if any.
---@field planning string What it needs, gives and costs.
---@field action utility.plan.Action

---The product of some weights, as `ut_times_weight` works it out. A negative one is passed on.
---@param weights utility.plan.Operand[]
---@param read fun(operand: { input: integer }): number?
---@return number? product Nil if `read` gives that.
function scoring.product(weights, read)
  local product = 1.0
  for _, weight in ipairs(weights) do
    local factor = type(weight) == "number" and weight or read(weight --[[@as table]])
    if not factor or factor < 0 then
      return factor
    end
    product = numerics.times_weight(product, factor)
  end
  return math.min(product, limits.unsigned.max)
end

---@param plan utility.Plan
---@param action utility.plan.Action
---@return utility.plan.Operand[] weights Its groups', and then its own.
---@return number? product Unless any varies.
function scoring.weights(plan, action)
  local weights = tables.column(groups.around(plan, action), "weight")
  weights[#weights + 1] = action.weight
  return weights, scoring.product(weights, function() end)
end

---@param momentum utility.plan.Operand?
---@return number
local function most_of(momentum)
  return type(momentum) == "table" and math.huge or momentum --[[@as number]] or 0
end

---@param brain utility.Plan The one that decides.
---@param plan utility.Plan The same, or an advert's.
---@param index integer Of the action in that plan.
---@return number weight The most that a candidate can score without momentum.
---@return number bonus The most that all its targets can have added to that.
function scoring.bounds(brain, plan, index)
  local action = plan.actions[index]
  local bonus = action.needs and most_of(action.momentum or brain.momentum) or 0
  for _, group in ipairs(groups.around(plan, action)) do
    bonus = bonus + most_of(group.momentum)
  end
  return select(2, scoring.weights(plan, action)) or math.huge, bonus
end

---A trace lists the nearest targets whatever a filter on the plan's cost says of them. They are other
---ones than took part if that filter tells targets apart, as it can by its range.
---@param plan utility.Plan
---@param action utility.plan.Action
---@return boolean
function scoring.has_other_nearest(plan, action)
  for _, gate in ipairs(action.nearest and action.filter or {}) do
    local entry = plan.inputs[gate]
    if entry.kind == "plan_cost" and (type(entry.lo) == "table" or type(entry.hi) == "table") then
      return true
    end
  end
  return false
end

---Whether one of a scoring's numbers is sure to be no more than another.
---@param a number|string
---@param b number|string
---@return boolean
function scoring.at_most(a, b)
  return a == b or (type(a) == "number" and type(b) == "number" and a <= b)
end

---@param plan utility.Plan
---@param operand any
---@return any # A number, or what tells its input in any version of the plan.
local function named(plan, operand)
  local entry = type(operand) == "table" and plan.inputs[operand.input]
  return entry and { entry.name, entry.kind, entry.of, entry.action } or operand or false
end

---An operand as a number, or as text that is the same for its input in any version of the plan.
---@param plan utility.Plan
---@param operand utility.plan.Operand
---@return number|string
function scoring.number(plan, operand)
  return type(operand) == "table" and json.encode(named(plan, operand)) or operand --[[@as number]]
end

---@param plan utility.Plan
---@param gates integer[]
---@return table[]
local function named_gates(plan, gates)
  local list = {}
  for i, gate in ipairs(gates) do
    local entry = plan.inputs[gate]
    list[i] = { named(plan, { input = gate }), named(plan, entry.lo), named(plan, entry.hi) }
  end
  return list
end

---@param plan utility.Plan
---@param action utility.plan.Action
---@return table[] of_targets
---@return table[] of_agent
local function named_terms(plan, action)
  local of_targets, of_agent = {}, {}
  for _, outermost in ipairs(action.terms) do
    local list = of_agent
    local tree = walk.map_terms({ outermost }, function(term)
      local own, range = tables.copy(term), walk.range(plan, term)
      if range then
        own.input, own.lo, own.hi = named(plan, term), named(plan, range.lo), named(plan, range.hi)
        for _, operand in ipairs { term, range.lo, range.hi } do
          local of = type(operand) == "table" and plan.inputs[operand.input].of
          list = (of == "target" or of == "pair") and of_targets or list
        end
      end
      return own
    end)
    list[#list + 1] = tree
  end
  return of_targets, of_agent
end

---@param brain utility.Plan
---@param plan utility.Plan
---@param action utility.plan.Action
---@return table
local function named_goals(brain, plan, action)
  local travel = brain.travel and { input = brain.travel }
  local list = { brain.strategy, named(brain, brain.speed), named(brain, travel) }
  for _, goal in ipairs(brain.goals) do
    local discontent = goal.discontent and { input = goal.discontent }
    local inputs = { named(brain, goal), named(brain, goal.rate), named(brain, discontent) }
    list[#list + 1] = { goal.name, goal.weight, goal.power, inputs }
  end
  for _, effect in ipairs(action.effects or {}) do
    list[#list + 1] = { effect.goal, named(plan, effect.amount) }
  end
  return list
end

---Text that is equal for brains that read their facts alike.
---@param plan utility.Plan
---@return string
function scoring.facts(plan)
  local list = {}
  for i, fact in ipairs(plan.facts or {}) do
    list[i] = { fact.name, named_gates(plan, { fact.input }) }
  end
  return json.encode(list)
end

---@param brain utility.Plan The one that decides.
---@param plan utility.Plan The same, or an advert's.
---@param index integer Of the action in that plan.
---@return utility.tune.Scoring
function scoring.of(brain, plan, index)
  local action = plan.actions[index]
  local of_targets, of_agent = named_terms(plan, action)
  local weights, weight = scoring.weights(plan, action)
  local self, others, favours =
    { rank = scoring.number(plan, action.rank), weight = weight }, {}, {}
  for _, option in ipairs(options.affecting("score", "goals")) do
    if option.brain_default then
      local own = action[option.name]
      self[option.name] = scoring.number(own and plan or brain, own or brain[option.name])
    end
    if not APART[option.name] then
      others[option.name] = named(plan, self[option.name] or action[option.name])
    end
  end
  for _, group in ipairs(groups.around(plan, action)) do
    local has_momentum = (group.momentum or 0) ~= 0
    favours[#favours + 1] = has_momentum and { group.name, named(plan, group.momentum) } or nil
  end
  for i, factor in ipairs(weights) do
    weights[i] = named(plan, factor)
  end
  self.fade, self.favours =
    action.fade or brain.fade or math.huge, favours[1] and json.encode(favours)
  local reach = options.values(options.affecting("candidates"), action)
  reach.when, reach.filter = named_gates(plan, action.when), named_gates(plan, action.filter)
  reach.within = named(plan, action.within)
  self.reach = json.encode(reach)
  self.of_targets = json.encode { others, of_targets, named_goals(brain, plan, action) }
  self.of_agent = json.encode { of_agent, not weight and weights }
  local planning = options.values(options.affecting("planning"), action)
  planning.cost = named(plan, action.cost)
  self.planning, self.action = json.encode(planning), action
  return self
end

---Whether all its targets may have its momentum, as a purpose's do while its first step runs.
---@param self utility.tune.Scoring
---@return boolean
function scoring.shares_momentum(self)
  return self.action.needs ~= nil and self.momentum ~= 0
end

---A scoring for a purpose whose chain may have another cost: no part that goes by that is as it was.
---@param self utility.tune.Scoring
---@param has_goals boolean
---@return utility.tune.Scoring
function scoring.with_other_cost(self, has_goals)
  local other = tables.copy(self)
  for _, part in ipairs { "reach", "of_targets", "of_agent" } do
    local counts = self[part]:find('"plan_cost"', 1, true) or has_goals and part == "of_targets"
    other[part] = counts and "other " .. self[part] or self[part]
  end
  return other
end

---@class utility.tune.Rescoring
---@field old utility.tune.Scoring
---@field new utility.tune.Scoring
---@field same_reach boolean
---@field keeps_order boolean Targets that scored above 0 stay ahead of those that they beat.
---@field scale? number If every score is the recorded one times this, before cutoff and momentum.
---@field is_same boolean
---@field is_replanned? boolean It has or had needs, and its chain may not be the recorded one.

---@param old utility.tune.Scoring
---@param new utility.tune.Scoring
---@return utility.tune.Rescoring
function scoring.compare(old, new)
  local self = { old = old, new = new, same_reach = old.reach == new.reach }
  local same_targets = self.same_reach and old.of_targets == new.of_targets
  local same_terms = same_targets and old.of_agent == new.of_agent
  self.keeps_order = same_terms or (same_targets and KEEPS_ORDER[new.aggregate] == true)
  if same_terms and old.weight == new.weight then
    self.scale = 1
  elseif same_terms and old.weight > 0 then
    self.scale = new.weight / old.weight
  end
  self.is_same = self.scale == 1
    and old.cutoff == new.cutoff
    and old.momentum == new.momentum
    and old.fade == new.fade
    and old.favours == new.favours
    and old.rank == new.rank
  return self
end

return scoring
