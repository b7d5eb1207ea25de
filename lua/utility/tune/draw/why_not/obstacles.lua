-- The lines of a "why not" that name the gates and limits in an action's way.

local display = require "utility.tune.output.display"
local terminal = require "utility.tune.output.terminal"

local MOST_TARGETS = 4

---@param targets { target: any, distance: number? }[]
---@return string
local function targets_text(targets)
  return display.first_few(targets, MOST_TARGETS, function(each)
    local at = each.distance and " at distance " .. display.raw(each.distance) or ""
    return display.target(each.target) .. at
  end)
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
