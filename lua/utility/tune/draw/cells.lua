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

---Each name under its step; nil if one does not fit there.
---@param names string[]
---@param width integer
---@return string?
local function step_labels(names, width)
  local line = ""
  for i, name in ipairs(names) do
    local label, room = terminal.name(name), width / #names
    if text.width(label) >= math.floor(room) then
      return nil
    end
    local start = math.floor((i - 0.5) * room - text.width(label) / 2 + 0.5)
    line = line .. (" "):rep(start - text.width(line)) .. label
  end
  return line
end

---The labels under a horizontal axis: both ends with the input's name between them, or its steps.
---@param axis utility.tune.Scale
---@param width integer
---@return string
function cells.scale(axis, width)
  if axis.names then
    local labels, input = step_labels(axis.names, width), terminal.name(axis.input)
    return labels and labels .. "  (" .. input .. ")" or input .. ": " .. display.names(axis.names)
  end
  local left, right = display.along(axis, axis.lo), display.along(axis, axis.hi)
  local middle = terminal.name(axis.input)
  local spare = math.max(width - #left - text.width(middle) - #right, 2)
  local before = math.floor(spare / 2)
  return left .. (" "):rep(before) .. middle .. (" "):rep(spare - before) .. right
end

---Which of an axis's values falls in a cell. The first and last cells take the ends, and named steps
---are equally wide.
---@param cell integer
---@param cell_count integer
---@param axis utility.tune.Axis
---@return integer
function cells.sample(cell, cell_count, axis)
  local count = #axis.values
  if axis.names then
    return math.ceil((cell - 0.5) / cell_count * count)
  end
  return math.floor((cell - 1) / (cell_count - 1) * (count - 1) + 0.5) + 1
end

return cells
