-- How large a definition may be, and which numbers are legal where. The constructors and
-- `brain:with` share these rules. The core enforces the same limits, with terser messages.

local LARGEST = 1e15
local SMALLEST = 1e-15
local LARGEST_COUNT = 2147483647

---@class utility.plan.Rule
---@field min number
---@field max number
---@field whole? boolean
---@field least_magnitude? number Of a divisor.
---@field wanted string Completes "must be ...".

return {
  terms_per_action = 100000,
  terms_per_brain = 1000000,
  depth = 200,
  actions = 65535,
  groups = 4096,
  group_depth = 32,
  inputs = 65535,
  goals = 1024,
  facts = 1024,
  points = 65536,

  signed = { min = -LARGEST, max = LARGEST, wanted = "a number from -1e15 to 1e15" },
  unsigned = { min = 0, max = LARGEST, wanted = "a number from 0 to 1e15" },
  positive = { min = SMALLEST, max = LARGEST, wanted = "a number above 0, from 1e-15 to 1e15" },
  fraction = { min = 0, max = 1, wanted = "a number from 0 to 1" },
  raw = { min = -math.huge, max = math.huge, wanted = "a number" },
  count = {
    min = 1,
    max = LARGEST_COUNT,
    whole = true,
    wanted = "a whole number from 1 to 2147483647",
  },
  divisor = {
    min = -LARGEST,
    max = LARGEST,
    least_magnitude = SMALLEST,
    wanted = "a number other than 0, of size 1e-15 to 1e15, since the curve divides by it",
  },
}
