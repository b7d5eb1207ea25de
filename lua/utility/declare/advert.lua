-- An action as objects advertise it: its plan, its program, and variants of it with other numbers.
-- Call these under `check.public` or `check.try`.

local check = require "utility.declare.check"
local core = require "utility.core"
local flatten = require "utility.declare.flatten"
local params = require "utility.declare.params"
local program = require "utility.decide.program"
local value = require "utility.declare.value"

local advert = {}

local action_metatable, program_metatable = value.metatable("action"), value.metatable("advert")

---@param action utility.Action
---@return utility.Plan
function advert.plan(action)
  local spec = check.action("advert", "the action", action)
  spec.plan = spec.plan or flatten.advert(action)
  return spec.plan
end

---An action that can be advertised, from a plan alone. It has no declarations for `u.brain` to use.
---@param plan utility.Plan
---@param layout? utility.declare.Layout
---@return utility.Action
function advert.of_plan(plan, layout)
  return core.box(
    action_metatable,
    { is = "action", name = plan.name, plan = plan, layout = layout }
  )
end

---An action is compiled when it is first needed, and then serves every object and world. One that a
---finaliser has revived is compiled again. The program's spec has the `action`, its `plan` and `tuned`.
---@param action utility.Action
---@return userdata
function advert.program(action)
  local spec = value.spec(action)
  if not (spec.program and program.is_alive(spec.program)) then
    local own = { is = "advert", name = spec.name, plan = advert.plan(action), action = action }
    own.tuned = spec.tuned
    local made, message = program.new(own.plan, program_metatable, own)
    spec.program = made or check.fail(value.label("action", spec.name), "%s", message)
  end
  return spec.program
end

---Where each of an advert's numbers lives. Their paths start with its name and a dot.
---@param action utility.Action
---@return utility.declare.Layout
function advert.layout(action)
  local plan, spec = advert.plan(action), value.spec(action)
  spec.layout = spec.layout or params.layout(plan)
  return spec.layout
end

---@param action utility.Action
---@return utility.declare.Param[]
function advert.list_params(action)
  return params.list(advert.plan(action), advert.layout(action))
end

---@param action utility.Action
---@param changes table<string, number> By the paths of its layout.
---@return utility.Action
function advert.with(action, changes)
  local layout = advert.layout(action)
  return advert.of_plan(params.apply(advert.plan(action), layout, changes), layout)
end

return advert
