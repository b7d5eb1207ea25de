-- Draws a grid as SVG, with its first row on top, as `print` has it.

local Svg = require "utility.tune.draw.svg"
local display = require "utility.tune.output.display"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local LEFT, TOP, LONGER_SIDE, SHORTEST_SIDE = 80, 50, 512, 32
local SWATCH, BAND = 20, 10

-- From pale to dark, so that their order shows without colour too.
-- stylua: ignore
local SHADES = {
  "#fffbe0", "#fff3bf", "#ffeba0", "#fee187", "#fed570", "#fec35c", "#feb04b", "#fd9e43",
  "#fd8a3b", "#fc6c33", "#fa4b29", "#ed3321", "#de171d", "#ca0a22", "#b00026", "#8c0026",
}

-- Cells that have no place among the shades.
local INFINITE = { colour = "#a9d6f2", label = "infinite" }
local BELOW_ALL = { colour = "#0072b2", label = "minus infinity" }
local WALL = { colour = "#3b3b3b", label = "wall" }

---@param map utility.tune.HeatMap
---@param row integer
---@param column integer
---@return string?
local function colour_of(map, row, column)
  local cell = map.rows[row][column]
  if not cell then
    return nil
  elseif map.walls and map.walls[row][column] > 0 then
    return WALL.colour
  elseif math.abs(cell) == math.huge then
    return (cell > 0 and INFINITE or BELOW_ALL).colour
  end
  local shade = 1 + math.floor((cell - map.lo) / (map.hi - map.lo) * #SHADES)
  return SHADES[math.max(1, math.min(shade, #SHADES))]
end

---For each colour, a stroke along each run of its cells. Each starts from the end of the last.
---@param map utility.tune.HeatMap
---@return table<string, string[]>
local function strokes_of(map)
  local strokes, pens = {}, {}
  for row = 1, #map.rows do
    local first, colour = 0, colour_of(map, row, 1)
    for column = 1, #map.rows[row] do
      local following = colour_of(map, row, column + 1)
      if colour and following ~= colour then
        local path, pen = strokes[colour] or {}, pens[colour] or { 0, 1 }
        path[#path + 1] = ("m%d %dh%d"):format(first - pen[1], row - pen[2], column - first)
        strokes[colour], pens[colour] = path, { column, row }
        first, colour = column, following
      end
    end
  end
  return strokes
end

---Returns its right and bottom edges.
---@param svg utility.tune.Svg
---@param map utility.tune.HeatMap
---@param left number
---@param is_used table<string, any> By colour.
---@return number
---@return number
local function legend(svg, map, left, is_used)
  local widest, y = 0, TOP + #SHADES * BAND
  local function label(at, words)
    svg:text(left + SWATCH + 7, at + 4, words)
    widest = math.max(widest, text.width(words))
  end
  local swatch = '<rect x="$" y="$" width="$" height="$" fill="$" stroke="$"/>'
  for i, colour in ipairs(SHADES) do
    svg:add(swatch, left, y - i * BAND, SWATCH, BAND, colour, "none")
  end
  svg:add(swatch, left, TOP, SWATCH, #SHADES * BAND, "none", "#555")
  for quarter = 0, 4 do
    label(y - quarter / 4 * #SHADES * BAND, display.raw(map.lo + quarter / 4 * (map.hi - map.lo)))
  end
  for _, kind in ipairs { INFINITE, BELOW_ALL, WALL } do
    if is_used[kind.colour] then
      y = y + 24
      svg:add(swatch, left, y - 7, SWATCH, 14, kind.colour, "#555")
      label(y, kind.label)
    end
  end
  return left + SWATCH + 7 + widest * Svg.character_width, y + 20
end

---@param map utility.tune.HeatMap
---@return string
return function(map)
  local svg, title = Svg.new(), map.name and terminal.name(map.name) or "Grid"
  local across, down = #map.rows[1], #map.rows
  local pixels = LONGER_SIDE / math.max(across, down)
  pixels = pixels >= 1 and math.floor(pixels) or pixels
  local chart = { left = LEFT, top = TOP, x = map.x, y = map.y, runs_down = true }
  chart.width = math.max(across * pixels, SHORTEST_SIDE)
  chart.height = math.max(down * pixels, SHORTEST_SIDE)
  svg:heading(LEFT, 30, title)
  local frame = '<svg x="$" y="$" width="$" height="$" viewBox="0 0 $ $" '
    .. 'preserveAspectRatio="none" shape-rendering="crispEdges">'
  svg:add(frame, LEFT, TOP, chart.width, chart.height, across, down)
  local strokes = strokes_of(map)
  for _, colour in ipairs(text.sorted_keys(strokes)) do
    svg:add('<path stroke="$" d="M0 .5$"/>', colour, table.concat(strokes[colour]))
  end
  svg:add("</svg>")
  svg:axes(chart, false)
  local right, bottom = legend(svg, map, LEFT + chart.width + 24, strokes)
  right = math.max(right, LEFT + text.width(title) * 1.4 * Svg.character_width)
  return svg:finish(right + 20, math.max(TOP + chart.height + 50, bottom), title)
end
