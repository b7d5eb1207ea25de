-- Goals: needs whose insistence an action's effects lower.

local check = require "utility.declare.check"
local core = require "utility.core"
local field = require "utility.declare.field"
local input = require "utility.declare.input"
local limits = require "utility.plan.limits"
local value = require "utility.declare.value"

local goal = {}

---@class utility.declare.Goal: utility.declare.Source
---@field rate? utility.declare.Operand
---@field weight? number
---@field power? number
---@field discontent? function

local metatable = value.metatable("goal")

local check_goal = input.source("goal", {
  rate = field.or_number(limits.signed, "agent"),
  weight = limits.unsigned,
  power = limits.positive,
  discontent = check.callback,
})

---@param name string
---@param options? utility.GoalOptions
---@return utility.Goal
function goal.new(name, options)
  local spec, place = check_goal(name, options)
  if spec.power and spec.discontent then
    check.fail(place, "has both power and discontent, which replaces it; keep one")
  end
  return core.box(metatable, spec)
end

return goal
