-- The one way to go through the terms of an action, and through the inputs that it uses.

local groups = require "utility.plan.groups"
local options = require "utility.plan.options"
local tables = require "utility.tables"

local walk = {}

local NONE = {}
local GATES = { "when", "filter" }
local SCORE, GOALS = options.affecting("score"), options.affecting("goals")
local OTHERS = options.affecting("list", "candidates", "world")
local PLANNING = options.affecting("planning")

---Visits each term before its own terms, whose visits get what its visit returned.
---@generic T
---@param terms T[]?
---@param visit fun(term: T, above: any): any
---@param above? any For the outermost.
function walk.terms(terms, visit, above)
  for _, term in ipairs(terms or NONE) do
    walk.terms(term.terms, visit, visit(term, above))
  end
end

---A tree of the same shape, of what `make` gives for each term. This sets their `terms`.
---@generic T
---@param terms T[]
---@param make fun(term: T): table Called in the order of `walk.terms`.
---@return table[]
function walk.map_terms(terms, make)
  local made = {}
  for i, term in ipairs(terms) do
    made[i] = make(term)
    made[i].terms = term.terms and walk.map_terms(term.terms, make) or made[i].terms
  end
  return made
end

---The range that a term's input has there: the term's own, or else the input's.
---@param plan utility.Plan
---@param term utility.plan.Term
---@return { lo: utility.plan.Operand, hi: utility.plan.Operand } range Nil if it has no input.
function walk.range(plan, term)
  return term.lo and term or plan.inputs[term.input] --[[@as table]]
end

---Visits the gates of an action, those on the agent first.
---@generic T
---@param action { when: T[], filter: T[] }
---@param visit fun(gate: T, option: "when"|"filter", place: integer)
function walk.gates(action, visit)
  for _, option in ipairs(GATES) do
    for place, index in ipairs(action[option]) do
      visit(index, option, place)
    end
  end
end

---Whether the time that it takes to reach an action's targets counts.
---@param plan utility.Plan
---@param action utility.plan.Action
---@return boolean
local function counts_travel(plan, action)
  return (action.list and (plan.goals[1] or action.gives)) ~= nil
end

---Whether an action needs the distance to its targets even if no input reads it.
---@param plan utility.Plan
---@param action utility.plan.Action
---@return boolean
function walk.implies_distance(plan, action)
  return (action.within or action.nearest or counts_travel(plan, action) and plan.speed or nil)
    ~= nil
end

---"gate", "term", "lo" or "hi" of a range, "goal", "rate", "effect", "speed", "travel", "fact",
---or the name of an option of the action.
---@alias utility.plan.Role string

---Visits each use that an action makes of an input, in the order in which traces record them.
---@param plan utility.Plan
---@param action utility.plan.Action
---@param visit fun(input: integer, role: utility.plan.Role, affects: utility.plan.Affects)
function walk.inputs(plan, action, visit)
  local function operand(given, role, affects)
    if type(given) == "table" then
      visit(given.input, role, affects)
    end
  end
  local function ranged(index, range, role, affects)
    visit(index, role, affects)
    operand(range.lo, "lo", affects)
    operand(range.hi, "hi", affects)
  end
  local around = groups.around(plan, action)
  local function operands(rows)
    for _, option in ipairs(rows) do
      local name = option.varies_with and option.name
      for _, group in ipairs(option.of_group == "own" and around or NONE) do
        operand(group[name], option.name, option.affects)
      end
      operand(action[name] or option.brain_default and plan[name], option.name, option.affects)
    end
  end
  walk.gates(action, function(index)
    ranged(index, plan.inputs[index], "gate", "candidates")
  end)
  walk.terms(action.terms, function(term)
    if term.input then
      ranged(term.input, walk.range(plan, term), "term", "score")
    end
  end)
  operands(SCORE)
  for _, goal in ipairs(action.fallback and NONE or plan.goals) do
    visit(goal.input, "goal", "goals")
    operand(goal.rate, "rate", "goals")
  end
  operands(GOALS)
  for _, effect in ipairs(action.effects or NONE) do
    operand(effect.amount, "effect", "goals")
  end
  if counts_travel(plan, action) then
    operand(plan.speed, "speed", "goals")
    operand(plan.travel and { input = plan.travel }, "travel", "goals")
  end
  operands(OTHERS)
  operands(PLANNING)
  local facts = action.needs and tables.by_name(plan.facts) or NONE ---@type table
  for _, need in ipairs(action.needs or NONE) do
    local index = facts[need.fact].input
    ranged(index, plan.inputs[index], "fact", "planning")
  end
end

---A copy of an action, or of a dissolved group, in which each input that it names is replaced.
---@param action utility.plan.Action
---@param replace fun(reference: { input: integer }): any Gives an operand; for a gate or a term, another reference.
---@return utility.plan.Action
function walk.map_inputs(action, replace)
  local function operand(given)
    return type(given) == "table" and replace(given) or given
  end
  local copy = tables.copy(action)
  for _, gates in ipairs(GATES) do
    copy[gates] = {}
    for i, index in ipairs(action[gates]) do
      copy[gates][i] = replace({ input = index }).input
    end
  end
  copy.terms = walk.map_terms(action.terms, function(term)
    local own = tables.copy(term)
    own.input = term.input and replace({ input = term.input }).input
    own.lo, own.hi = operand(term.lo), operand(term.hi)
    return own
  end)
  for _, option in ipairs(options.action) do
    if option.varies_with then
      copy[option.name] = operand(action[option.name])
    end
  end
  copy.effects = action.effects and {}
  for i, effect in ipairs(action.effects or NONE) do
    copy.effects[i] = { goal = effect.goal, amount = operand(effect.amount) }
  end
  return copy
end

return walk
