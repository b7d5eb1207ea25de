-- The selectors that have a constructor, and their options. A function of the game's is "custom".

local limits = require "utility.plan.limits"
local tables = require "utility.tables"

local selectors = {}

---@class utility.plan.SelectorKind
---@field name string
---@field is_random? true
---@field options utility.plan.Option[]

local REROLL = { name = "reroll", kind = "number", rule = limits.unsigned, settable = true }
local PER_ACTION = { name = "per_action", kind = "flag" }

---@type utility.plan.SelectorKind[]
-- stylua: ignore
selectors.list = {
  { name = "best", options = {} },
  { name = "weighted", is_random = true, options = {
    { name = "min_ratio", kind = "number", rule = limits.fraction, settable = true,
      fit = "on request", fit_step = 0.3 },
    PER_ACTION,
    REROLL,
    { name = "top", kind = "number", rule = limits.count, settable = true },
  } },
  { name = "softmax", is_random = true, options = {
    PER_ACTION,
    REROLL,
    { name = "temperature", kind = "number", rule = limits.positive, default = 0.1 },
  } },
}

---@type table<string, utility.plan.SelectorKind>
selectors.by_name = tables.by_name(selectors.list)
selectors.by_name.custom = { name = "custom", options = {} }

return selectors
