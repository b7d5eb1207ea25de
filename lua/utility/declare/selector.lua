-- Selectors: how a brain chooses among the candidates that compete.

local check = require "utility.declare.check"
local core = require "utility.core"
local limits = require "utility.plan.limits"
local value = require "utility.declare.value"

local selector = {}

---The numbers that each selector takes.
---@type table<string, table<string, utility.plan.Rule>>
selector.rules = {
  best = {},
  weighted = { top = limits.count, min_ratio = limits.fraction, reroll = limits.unsigned },
  softmax = { temperature = limits.positive, reroll = limits.unsigned },
}

---The selectors that draw at random.
selector.is_random = { weighted = true, softmax = true }

local DEFAULT_TEMPERATURE = 0.1

local metatable = value.metatable("selector")

---Returns the constructor of that selector.
---@param kind "best"|"weighted"|"softmax"
---@return fun(options?: table): utility.Selector
local function new_constructor(kind)
  local check_options = check.options(selector.rules[kind])
  return function(options)
    local settings = check_options("u." .. kind, options)
    settings.kind = kind
    if kind == "softmax" then
      settings.temperature = settings.temperature or DEFAULT_TEMPERATURE
    end
    return core.box(metatable, { is = "selector", name = kind, settings = settings })
  end
end

---The public constructors, which would pass for custom selectors if the call were forgotten.
---@type table<function, string>
local constructors = {}

---@param kind "best"|"weighted"|"softmax"
---@return fun(options?: table): utility.Selector
function selector.public(kind)
  local constructor = check.public(new_constructor(kind))
  constructors[constructor] = kind
  return constructor
end

---@param place string
---@param what string
---@param given any
---@return utility.plan.Selector
function selector.check(place, what, given)
  if constructors[given] then
    local kind = constructors[given]
    check.fail(place, "%s is the constructor u.%s; call it: u.%s {}", what, kind, kind)
  elseif type(given) == "function" then
    return { kind = "custom", choose = given }
  end
  local spec = value.spec(given, "selector")
  if not spec then
    check.refuse(place, what, "u.best(), u.weighted {}, u.softmax {} or a function", given)
  end
  return spec.settings
end

return selector
