-- How an action's way of scoring its targets differs from the recorded one.

local json = require "utility.files.json"
local options = require "utility.plan.options"
local tables = require "utility.tables"
local walk = require "utility.plan.walk"

local scoring = {}

-- Under these, a better target stays the better one whatever the agent's own terms come to.
local KEEPS_ORDER = { geomean = true, product = true, compensated = true, mean = true, rms = true }

-- Any other option that affects a score is taken to change the order of targets.
local APART = { weight = true, rank = true, cutoff = true, momentum = true, effects = true }

---The parts of an action's score. Those that are text are equal where the arithmetic is.
---@class utility.tune.Scoring
---@field reach string Which targets take part.
---@field of_targets string What tells one from another.
---@field of_agent string What is the same for all, but for a weight that is a number.
---@field aggregate string
---@field weight? number
---@field cutoff number
---@field momentum number
---@field rank number

---@param plan utility.Plan
---@param operand any
---@return any # A number, or what tells its input in any version of the plan.
local function named(plan, operand)
  local entry = type(operand) == "table" and plan.inputs[operand.input]
  return entry and { entry.name, entry.kind, entry.of, entry.action } or operand or false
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
        local of = plan.inputs[term.input].of
        list = (of == "target" or of == "pair") and of_targets or list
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

---@param brain utility.Plan The one that decides.
---@param plan utility.Plan The same, or an advert's.
---@param index integer Of the action in that plan.
---@return utility.tune.Scoring
function scoring.of(brain, plan, index)
  local action = plan.actions[index]
  local of_targets, of_agent = named_terms(plan, action)
  local self =
    { rank = action.rank, weight = type(action.weight) == "number" and action.weight or nil }
  local others = {}
  for _, option in ipairs(options.affecting("score", "goals")) do
    if option.brain_default then
      self[option.name] = action[option.name] or brain[option.name]
    end
    if not APART[option.name] then
      others[option.name] = named(plan, self[option.name] or action[option.name])
    end
  end
  local reach = options.values(options.affecting("candidates"), action)
  reach.when, reach.filter = named_gates(plan, action.when), named_gates(plan, action.filter)
  self.reach = json.encode(reach)
  self.of_targets = json.encode { others, of_targets, named_goals(brain, plan, action) }
  self.of_agent = json.encode { of_agent, not self.weight and named(plan, action.weight) }
  return self
end

---@class utility.tune.Rescoring
---@field old utility.tune.Scoring
---@field new utility.tune.Scoring
---@field same_reach boolean
---@field keeps_order boolean Targets that scored above 0 stay ahead of those that they beat.
---@field scale? number If every score is the recorded one times this, before cutoff and momentum.
---@field is_same boolean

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
    and old.rank == new.rank
  return self
end

return scoring
