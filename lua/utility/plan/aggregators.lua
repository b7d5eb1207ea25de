-- The aggregators. The core does their arithmetic.

local tables = require "utility.tables"

local aggregators = {}

---@class utility.plan.Aggregator
---@field name string
---@field weighs? true It honours its terms' weights.
---@field divides? true It divides by their sum.

---@type utility.plan.Aggregator[]
aggregators.list = {
  { name = "geomean" },
  { name = "product" },
  { name = "compensated" },
  { name = "min" },
  { name = "max" },
  { name = "mean", weighs = true, divides = true },
  { name = "sum", weighs = true },
  { name = "rms", weighs = true, divides = true },
}

---@type table<string, utility.plan.Aggregator>
aggregators.by_name = tables.by_name(aggregators.list)

return aggregators
