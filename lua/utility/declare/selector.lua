-- Selectors: how a brain chooses among the candidates that compete.

local check = require "utility.declare.check"
local core = require "utility.core"
local option = require "utility.declare.option"
local options = require "utility.plan.options"
local value = require "utility.declare.value"

local selector = {}

local metatable = value.metatable("selector")

---The public constructors, which would pass for custom selectors if the call were forgotten.
---@type table<function, string>
local constructors = {}

---Returns the public constructor of that selector.
---@param kind utility.plan.SelectorKind
---@return fun(options?: table): utility.Selector
function selector.public(kind)
  local check_options = check.options(option.checks(kind.options))
  local constructor = check.public(function(given)
    local settings = options.values(kind.options, check_options("u." .. kind.name, given))
    settings.kind = kind.name
    return core.box(metatable, { is = "selector", name = kind.name, settings = settings })
  end)
  constructors[constructor] = kind.name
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
