-- An action as objects advertise it: its plan, and variants of it with other numbers. Call these
-- under `check.public` or `check.try`.

local core = require "utility.core"
local flatten = require "utility.declare.flatten"
local params = require "utility.declare.params"
local value = require "utility.declare.value"

local advert = {}

local metatable = value.metatable("action")

---@param action utility.Action
---@return utility.Plan
function advert.plan(action)
  local spec = value.spec(action, "action")
  local plan = spec and spec.plan or flatten.advert(action)
  spec.plan = plan
  return plan
end

---An action that can be advertised, from a plan alone.
---@param plan utility.Plan
---@return utility.Action
function advert.of_plan(plan)
  return core.box(metatable, { is = "action", name = plan.name, plan = plan })
end

---The numbers of an advert. Their paths start with its name and a dot, as an action's do.
---@param action utility.Action
---@return utility.declare.Param[]
function advert.list_params(action)
  local own = {}
  for _, param in ipairs(params.list(advert.plan(action))) do
    own[#own + 1] = param.action and param
  end
  return own
end

---@param action utility.Action
---@param changes table<string, number> By the paths of `list_params`.
---@return utility.Action
function advert.with(action, changes)
  local plan = advert.plan(action)
  return advert.of_plan(params.apply(plan, params.layout(plan), changes))
end

return advert
