-- Pieces of pictures made of characters.

local display = require "utility.tune.output.display"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local cells = {}

-- A Braille character is two dots across and four down; these are their bits.
local DOTS = { [0] = { [0] = 1, 2, 4, 64 }, { [0] = 8, 16, 32, 128 } }

---@param bits integer
---@return string
local function braille(bits)
  return bits == 0 and " " or string.char(226, 160 + math.floor(bits / 64), 128 + bits % 64)
end

---Draws a line through points whose y runs from 0 to 1.
---@param points number[][] By rising x.
---@param width integer
---@param height integer
---@return string[] rows From the top.
function cells.curve(points, width, height)
  local lo, hi, lit = points[1][1], points[#points][1], {}
  local previous_x, previous_y
  for _, point in ipairs(points) do
    local x = (point[1] - lo) / (hi - lo) * (2 * width - 1)
    local y = (1 - point[2]) * (4 * height - 1)
    local dx, dy = (previous_x or x) - x, (previous_y or y) - y
    local steps = math.max(math.ceil(math.abs(dx)), math.ceil(math.abs(dy)), 1)
    for i = 0, steps do
      local column, row = math.floor(x + dx * i / steps + 0.5), math.floor(y + dy * i / steps + 0.5)
      lit[row * 2 * width + column] = true
    end
    previous_x, previous_y = x, y
  end
  local rows = {}
  for row = 0, height - 1 do
    local line = {}
    for column = 0, width - 1 do
      local bits = 0
      for dot = 0, 7 do
        local across, down = dot % 2, math.floor(dot / 2)
        local is_lit = lit[(4 * row + down) * 2 * width + 2 * column + across]
        bits = bits + (is_lit and DOTS[across][down] or 0)
      end
      line[column + 1] = braille(bits)
    end
    rows[row + 1] = table.concat(line)
  end
  return rows
end

---The labels under a horizontal axis: both ends, and the input's name between them.
---@param axis utility.tune.Scale
---@param width integer
---@return string
function cells.scale(axis, width)
  local left, right = display.along(axis, axis.lo), display.along(axis, axis.hi)
  local middle = terminal.name(axis.input)
  local spare = math.max(width - #left - text.width(middle) - #right, 2)
  local before = math.floor(spare / 2)
  return left .. (" "):rep(before) .. middle .. (" "):rep(spare - before) .. right
end

---Which of `count` even samples falls in a cell, the first and last cells taking the ends.
---@param cell integer
---@param cell_count integer
---@param count integer
---@return integer
function cells.sample(cell, cell_count, count)
  return math.floor((cell - 1) / (cell_count - 1) * (count - 1) + 0.5) + 1
end

return cells
