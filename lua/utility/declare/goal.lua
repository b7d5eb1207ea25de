-- Goals: needs whose insistence an action's effects lower.

local check = require "utility.declare.check"
local core = require "utility.core"
local input = require "utility.declare.input"
local option = require "utility.declare.option"
local options = require "utility.plan.options"
local value = require "utility.declare.value"

local goal = {}

---@class utility.declare.Goal: utility.declare.Source
---@field rate? utility.declare.Operand
---@field weight? number
---@field power? number
---@field discontent? function

local metatable = value.metatable("goal")

local check_goal = input.source("goal", option.checks(options.goal))

---@param name string
---@param given? utility.GoalOptions
---@return utility.Goal
function goal.new(name, given)
  local spec, place = check_goal(name, given)
  if spec.power and spec.discontent then
    check.fail(place, "has both power and discontent, which replaces it; keep one")
  end
  return core.box(metatable, spec)
end

return goal
