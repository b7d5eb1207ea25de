-- The kinds of input: the ways in which a raw value comes about.

local limits = require "utility.plan.limits"
local tables = require "utility.tables"

local input_kinds = {}

---@class utility.plan.InputKind
---@field name string
---@field of? string If it is built in, what it depends on. It then has a constructor of its name.
---@field asks_action? true It is about the action that it names, or else the one that asks.
---@field of_current? true It has one value, the current candidate's, and is 0 for any other.
---@field of_chain? true It comes from the chain of the action that asks, and cannot stand for a number.
---@field is_time? true Only a world's clock gives it.
---@field is_spatial? true The core works it out from its `space`. Each says what it depends on.
---@field cost? number Of such a kind, unless an input says; a callback's is 1.
---@field assumed? number What the tools take it to be where nothing says.
---@field min? number
---@field max? number
---@field is_whole? true It has no fractions. This, `min` and `max` do not bind a `default`.

---@type utility.plan.InputKind[]
-- stylua: ignore
input_kinds.list = {
  { name = "field" },
  { name = "callback" },
  { name = "gate", assumed = 1, min = 0, max = 1 },
  { name = "discontent" },
  { name = "distance", of = "pair", min = 0, max = limits.signed.max },
  { name = "since", of = "agent", asks_action = true, is_time = true, assumed = math.huge,
    min = 0 },
  { name = "running", of = "pair", of_current = true, is_time = true, assumed = 0, min = 0 },
  { name = "current_target", of = "pair", assumed = 0, min = 0, max = 1 },
  { name = "sample", is_spatial = true, cost = 0.1 },
  { name = "sight", is_spatial = true, cost = 0.5, min = 0, max = 1, is_whole = true },
  { name = "path", is_spatial = true, cost = 0.75, min = 0 },
  { name = "angle", is_spatial = true, cost = 0.1, min = 0, max = math.pi },
  { name = "count", is_spatial = true, cost = 0.25, min = 0, is_whole = true },
  { name = "plan_cost", of = "agent", of_chain = true, min = 0 },
}

---@type table<string, utility.plan.InputKind>
input_kinds.by_name = tables.by_name(input_kinds.list)

---What an input may depend on.
input_kinds.domains = { "agent", "target", "pair", "context" }

---Whether an input has no value without a target.
---@param input { kind: string, of: string }
---@return boolean
function input_kinds.needs_target(input)
  local kind = input_kinds.by_name[input.kind]
  return input.of == "target" or (input.of == "pair" and not (kind and kind.of_current))
end

return input_kinds
