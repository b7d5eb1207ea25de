-- The goals' factor of a score, as cells. It follows src/kernels/generic/goals.h step by step.

local limits = require "utility.plan.limits"

local goals = {}

local LARGEST, HUGE = limits.signed.max, 1e30

local unpack = table.unpack or unpack

---@param decision utility.tune.Decision
---@return integer[]
local function insistences(decision)
  local levels = {}
  for i, goal in ipairs(decision.plan.goals) do
    levels[i] = decision.circuit:single("max", decision:amount(goal), decision.circuit:float(0))
  end
  return levels
end

---@param decision utility.tune.Decision
---@param levels integer[]
---@return integer
local function discontentment(decision, levels)
  local c = decision.circuit
  local total = c:float(0)
  for i, goal in ipairs(decision.plan.goals) do
    local part =
      c:single("multiply", c:power(levels[i], goal), c:float(goal.weight, goal, "weight"))
    total = c:single("min", c:plus(part, total), c:number(HUGE))
  end
  return total
end

---The time that it takes to reach a candidate's target.
---@param decision utility.tune.Decision
---@param candidate utility.tune.Candidate
---@return integer
function goals.travel(decision, candidate)
  local c, plan = decision.circuit, decision.plan
  if candidate.target and plan.travel then
    return decision:amount({ input = plan.travel }, candidate)
  elseif candidate.target and plan.speed then
    local speed = decision:amount(plan.speed, candidate, plan, "speed")
    return c:clamp(c:single("divide", decision:distance(candidate), speed), 0, LARGEST)
  end
  return c:float(0)
end

---@param decision utility.tune.Decision
---@param candidate utility.tune.Candidate
---@return integer
local function time_taken(decision, candidate)
  local c, action = decision.circuit, candidate.action
  local time = decision:amount(action.duration or 0, candidate, action.own or action, "duration")
  time = candidate.chain and c:plus(c:single("amount", candidate.chain.cost), time) or time
  return c:plus(time, goals.travel(decision, candidate))
end

---@param decision utility.tune.Decision
---@param candidate utility.tune.Candidate
---@param now integer[]
---@param effects integer[]
---@return integer
local function overall(decision, candidate, now, effects)
  local c, predicted = decision.circuit, {}
  local time = time_taken(decision, candidate)
  for i, goal in ipairs(decision.plan.goals) do
    local rate = decision:amount(goal.rate, nil, goal, "rate")
    local level = c:plus(now[i], effects[i])
    if not c:is_zero(rate) and not c:is_zero(time) then
      level = c:plus(c:single("multiply", rate, time), level)
    end
    predicted[i] = level == now[i] and level or c:clamp(level, 0, LARGEST)
  end
  return c:single("overall", discontentment(decision, now), discontentment(decision, predicted))
end

---Which goal is the most urgent changes along diagonals, which no box follows. So it is a variable
---of its own, and the points at which it is wrong are left out of the region.
---@param decision utility.tune.Decision
---@param now integer[]
---@return { which: integer, highest: integer }
local function most_urgent(decision, now)
  local c = decision.circuit
  local which, one = decision.unknowns:one_of(now).cell, c:float(1)
  local highest = c:single("pick", which, unpack(now))
  for i, level in ipairs(now) do
    local is_earlier = c:single("less", c:float(i - 1), which)
    local is_later = c:single("less", which, c:float(i - 1))
    local is_below = c:single("less", level, highest)
    local is_not_above = c:single("subtract", one, c:single("less", highest, level))
    local unless_earlier = c:single("pick", is_later, one, is_not_above)
    decision:restrict(c:single("pick", is_earlier, unless_earlier, is_below))
  end
  return { which = which, highest = highest }
end

---@param decision utility.tune.Decision
---@param now integer[]
---@param effects integer[]
---@return integer
local function urgent(decision, now, effects)
  local c = decision.circuit
  decision.urgent = decision.urgent or most_urgent(decision, now)
  local which, highest = decision.urgent.which, decision.urgent.highest
  local effect = c:single("pick", which, unpack(effects))
  local size = c:single("max", effect, c:single("subtract", c:float(0), effect))
  local share = c:single("divide", effect, c:plus(c:plus(highest, c:float(1)), size))
  return c:single("multiply", c:single("subtract", c:float(1), share), c:float(0.5))
end

---@param decision utility.tune.Decision
---@param candidate utility.tune.Candidate
---@return integer factor
---@return integer? gate That an action with effects lowers a goal which is above 0.
function goals.factor(decision, candidate)
  local c, action = decision.circuit, candidate.action
  local zero, now, effects, by_goal = c:float(0), insistences(decision), {}, {}
  local gate = action.effects and zero
  for _, effect in ipairs(action.effects or {}) do
    by_goal[effect.goal] = decision:amount(effect.amount, candidate, effect, "amount")
  end
  for i, goal in ipairs(decision.plan.goals) do
    effects[i] = by_goal[goal.name] or zero
    if by_goal[goal.name] then
      local lowers, matters = c:single("less", effects[i], zero), c:single("less", zero, now[i])
      gate = c:single("max", gate, c:single("min", lowers, matters))
    end
  end
  if decision.plan.strategy == "urgent" then
    return urgent(decision, now, effects), gate
  end
  return overall(decision, candidate, now, effects), gate
end

return goals
