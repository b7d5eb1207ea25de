-- The lines of a "why not" that name the gates and limits in an action's way.

local display = require "utility.tune.output.display"
local tables = require "utility.tables"
local terminal = require "utility.tune.output.terminal"

local MOST_TARGETS = 4

---@param targets { target: any, distance: number? }[]
---@return string
local function targets_text(targets)
  local shown = {}
  for i, each in ipairs(tables.slice(targets, 1, MOST_TARGETS)) do
    local at = each.distance and " at distance " .. display.raw(each.distance) or ""
    shown[i] = display.target(each.target) .. at
  end
  local rest = targets[#shown + 1] and (" and %d more"):format(#targets - #shown) or ""
  return table.concat(shown, ", ") .. rest
end

---@param result utility.tune.WhyNot
---@return string[]
return function(result)
  local lines = {}
  for i, obstacle in ipairs(result.obstacles) do
    local limit = obstacle.limit and " = " .. display.raw(obstacle.limit) or ""
    local input = obstacle.input and (" (%s)"):format(terminal.name(obstacle.input)) or ""
    local effect = obstacle.targets and "leaves out " .. targets_text(obstacle.targets)
      or obstacle.score and "vetoes its score of " .. display.score(obstacle.score)
      or "is shut"
    lines[i] = ("%s%s%s %s"):format(terminal.name(obstacle.path), limit, input, effect)
  end
  return lines
end
