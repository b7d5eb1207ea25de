-- The aggregators, as src/define/kinds.h has them.

local core = require "utility.core"
local tables = require "utility.tables"

local aggregators = {}

---@class utility.plan.Aggregator
---@field name string
---@field weighs boolean It honours its terms' weights.
---@field divides boolean It divides by their sum.

---@type utility.plan.Aggregator[]
aggregators.list = core.aggregators

---@type table<string, utility.plan.Aggregator>
aggregators.by_name = tables.by_name(aggregators.list)

return aggregators
