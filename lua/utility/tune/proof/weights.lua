-- A candidate's weight and its momentum, as cells. Its groups have a part in both.

local groups = require "utility.plan.groups"
local limits = require "utility.plan.limits"
local numerics = require "utility.tune.base.numerics"

local weights = {}

local LARGEST = limits.signed.max
local LARGEST_PRODUCT, TINY = numerics.LARGEST_PRODUCT, numerics.TINY
local LONG_PRODUCT = 20 -- Fewer weights cannot come to the largest.

---It follows `ut_times_weight` in src/define/groups.h.
---@param decision utility.tune.Decision
---@param candidate utility.tune.Candidate
---@return integer
function weights.product(decision, candidate)
  local c, action = decision.circuit, candidate.action
  if not action.own then
    return decision:amount(action.weight, candidate, action, "weight")
  end
  local holders, product = groups.around(decision.plan, action), nil
  for i = 1, #holders + 1 do
    local holder = holders[i] or action.own --[[@as utility.plan.Action]]
    local factor = decision:raw(holder.weight, candidate, holder, "weight")
    if select(2, decision:limits_of(holder.weight, candidate)) > LARGEST then
      factor = c:double("min", factor, c:number(LARGEST))
    end
    product = product and c:scale(product, factor) or factor
    product = i < LONG_PRODUCT and product or c:double("min", product, c:number(LARGEST_PRODUCT))
  end
  return c:single("amount", product)
end

---@param decision utility.tune.Decision
---@param candidate utility.tune.Candidate
---@return integer
local function full_momentum(decision, candidate)
  local action = candidate.action
  local holder = action.momentum and (action.own or action) or decision.plan
  return decision:amount(holder.momentum, candidate, holder, "momentum")
end

---A candidate's own momentum, while it is the current one.
---@param decision utility.tune.Decision
---@param candidate utility.tune.Candidate
---@return integer
local function faded_momentum(decision, candidate)
  local c, action = decision.circuit, candidate.action
  local momentum = full_momentum(decision, candidate)
  local holder = action.fade and (action.own or action) or decision.plan
  -- It is read even for a momentum of 0, since a fit needs the same variables with any numbers.
  local running = holder.fade and decision.unknowns:read(decision.model.running).cell
  if not running or c:is_zero(momentum) then
    return momentum
  end
  local spent = c:double("divide", running, c:number(holder.fade, holder, "fade"))
  local left = c:single("max", c:double("subtract", c:float(1), spent), c:float(0))
  local faded = c:single("multiply", momentum, left)
  return c:single("pick", c:single("less", faded, c:float(TINY)), faded, c:float(0))
end

---@param decision utility.tune.Decision
---@param candidate utility.tune.Candidate
---@return integer
function weights.momentum(decision, candidate)
  local c, sum = decision.circuit, decision.circuit:float(0)
  for _, group in ipairs(groups.around(decision.plan, candidate.action)) do
    local is_in = group.momentum ~= nil and decision.current:is_in(group)
    local part = decision:only_where(is_in, function()
      return decision:amount(group.momentum, candidate, group, "momentum")
    end)
    sum = c:plus(sum, part)
  end
  local own = decision:only_where(candidate.is_current, function()
    return faded_momentum(decision, candidate)
  end)
  local by_step = decision:only_where(
    candidate.chain and candidate.chain.is_begun or false,
    function()
      return full_momentum(decision, candidate)
    end
  )
  return c:plus(sum, c:plus(own, by_step)) -- No agent is on both a purpose and a step of it.
end

return weights
