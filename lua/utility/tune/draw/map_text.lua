-- Draws a map in a terminal. Letters and heights carry the meaning, so colour only helps.

local cells = require "utility.tune.draw.cells"
local display = require "utility.tune.output.display"
local map_areas = require "utility.tune.draw.map_areas"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local HEIGHTS = { [0] = " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" }
local COLUMNS, ROWS = 51, 21

---@param winners (string|false)[]
---@param axis utility.tune.Axis
---@param width integer
---@param looks table<string|false, utility.tune.Look>
---@param style utility.tune.Style?
---@return string
local function letters(winners, axis, width, looks, style)
  local runs, length = {}, 0
  for column = 1, width do
    local winner = winners[cells.sample(column, width, axis)]
    length = length + 1
    if column == width or winners[cells.sample(column + 1, width, axis)] ~= winner then
      runs[#runs + 1] = terminal.paint(style, looks[winner].ansi, looks[winner].letter:rep(length))
      length = 0
    end
  end
  return table.concat(runs)
end

---@param map utility.tune.DrawnMap
---@param looks utility.tune.Looks
---@param width integer
---@param style utility.tune.Style?
---@return string
local function along_one(map, looks, width, style)
  local highest, full, rows = {}, 0, {}
  for _, action in ipairs(map.actions) do
    for _, score in ipairs(map.scores[action]) do
      highest[action], full = math.max(highest[action] or 0, score), math.max(full, score)
    end
  end
  for _, action in ipairs(map.actions) do
    local scores, line = map.scores[action], {}
    for column = 1, width do
      local score = scores[cells.sample(column, width, map.x)]
      line[column] = HEIGHTS[score > 0 and math.max(math.floor(8 * score / full + 0.5), 1) or 0]
    end
    local painted = terminal.paint(style, looks[action].ansi, table.concat(line))
    rows[#rows + 1] = { display.action(action), painted, "max " .. display.score(highest[action]) }
  end
  rows[#rows + 1] = { "best", letters(map.winners, map.x, width, looks, style) }
  rows[#rows + 1] = { "", cells.scale(map.x, width) }
  local stretches = {}
  for i, stretch in ipairs(map.stretches) do
    local look, from = looks[stretch.action], display.along(map.x, stretch.from)
    local letter = terminal.paint(style, look.ansi, look.letter)
    local is_one_value = map.x.names or map.x.is_boolean and map.stretches[2]
    local to = not is_one_value and display.along(map.x, stretch.to) or nil
    stretches[i] = { letter, display.action(stretch.action), from, to and "to", to }
  end
  return text.columns(rows, "") .. "\n\n" .. text.columns(stretches, "llrlr")
end

---@param map utility.tune.DrawnMap
---@param looks utility.tune.Looks
---@param width integer
---@param style utility.tune.Style?
---@return string
local function over_two(map, looks, width, style)
  local y = assert(map.y)
  local height, rows, legend = y.names and #y.values or math.min(ROWS, #y.values), {}, {}
  for row = 1, height do
    local j = cells.sample(height + 1 - row, height, y)
    local is_labelled = y.names or row % 5 == 1 or row == height
    rows[row] = {
      is_labelled and display.along(y, y.values[j]) .. " ┤" or "│",
      letters(map.winners[j], map.x, width, looks, style),
    }
  end
  rows[#rows + 1] = { "", cells.scale(map.x, width) }
  for i, entry in ipairs(map.shares) do
    local letter = terminal.paint(style, looks[entry.action].ansi, looks[entry.action].letter)
    legend[i] = { letter, display.action(entry.action), display.percent(entry.share) }
  end
  local picture = terminal.name(y.input) .. "\n" .. text.columns(rows, "r")
  return picture .. "\n\n" .. text.columns(legend, "llr")
end

---@param map utility.tune.Map
---@param style? utility.tune.Style
---@return string
return function(map, style)
  local width = math.max(math.min(COLUMNS, (style and style.width or 80) - 26), 11)
  local drawn, looks = map_areas(map)
  local lines = { (map.y and over_two or along_one)(drawn, looks, width, style) }
  lines[2] = display.values("assumed", map.assumed)
  return table.concat(lines, "\n")
end
