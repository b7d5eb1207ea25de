-- Finds where along one number an action begins to win.

local display = require "utility.tune.output.display"
local numerics = require "utility.tune.base.numerics"

local edges = {}

local BISECTIONS = 48
local RESOLUTION = 1e-4 -- Of an input's range, or of a weight.

---The roundest number that wins, near the edge between one that loses and one that wins.
---@param wins fun(at: number): boolean
---@param losing number
---@param winning number
---@param scale? number What the precision is relative to; default: the answer.
---@return number
function edges.between(wins, losing, winning, scale)
  local away = winning > losing and 1 or -1
  winning = numerics.bisect(wins, winning, losing, BISECTIONS)
  local step = display.decade(math.max(scale or math.abs(winning), 1e-290) * RESOLUTION)
  for _ = 1, 8 do
    local nearest = numerics.round(winning / step)
    for _, count in ipairs { nearest, nearest + away } do
      if wins(display.tidy(count * step)) then
        return display.tidy(count * step)
      end
    end
    step = step / 10
  end
  return winning
end

---The winning value that is nearest to `from`, looking along a rising grid.
---@param wins fun(at: number): boolean
---@param grid number[]
---@param from number
---@param scale number
---@return number?
function edges.nearest(wins, grid, from, scale)
  local best
  for _, way in ipairs { { 1, #grid, 1 }, { #grid, 1, -1 } } do
    local losing = math.abs(from) < math.huge and from or nil
    for i = way[1], way[2], way[3] do
      if (grid[i] - from) * way[3] > 0 then
        if wins(grid[i]) then
          local found = losing and edges.between(wins, losing, grid[i], scale) or grid[i]
          best = best and math.abs(best - from) <= math.abs(found - from) and best or found
          break
        end
        losing = grid[i]
      end
    end
  end
  return best
end

return edges
