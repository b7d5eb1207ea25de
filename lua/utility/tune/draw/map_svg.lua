-- Draws a map as SVG: lines of scores over a strip of winners, or areas of winners.

local Svg = require "utility.tune.draw.svg"
local cells = require "utility.tune.draw.cells"
local display = require "utility.tune.output.display"
local map_areas = require "utility.tune.draw.map_areas"
local tables = require "utility.tables"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local LEFT, TOP, WIDTH = 80, 50, 560
local STRIP, LEGEND_LINE = 20, 22
local SQUARES = 101
local LEGEND_LEFT = LEFT + WIDTH + 24

---@alias utility.tune.Looks table<string|false, utility.tune.Look>

---Names an area on the area itself, if there is room, so that colour is not the only clue.
---@param svg utility.tune.Svg
---@param x number The middle.
---@param y number
---@param room number
---@param action string|false
---@param look utility.tune.Look
local function name_area(svg, x, y, room, action, look)
  if text.width(display.action(action)) * Svg.character_width + 6 <= room then
    svg:text(x, y + 4, display.action(action), "middle", look.ink)
  end
end

---@param svg utility.tune.Svg
---@param map utility.tune.Map
---@param looks utility.tune.Looks
---@return utility.tune.Chart
local function along_one(svg, map, looks)
  local chart = { left = LEFT, top = TOP + STRIP + 8, width = WIDTH, height = 320, x = map.x }
  local full = 0
  for _, action in ipairs(map.actions) do
    for _, score in ipairs(map.scores[action]) do
      full = math.max(full, score)
    end
  end
  chart.y = { lo = 0, hi = full > 0 and full * 1.05 or 1, input = "score" }
  svg:axes(chart, true)
  for _, action in ipairs(map.actions) do
    local points = {}
    for i, score in ipairs(map.scores[action]) do
      points[i] = Svg.place(chart, map.x.values[i], score)
    end
    svg:line(points, looks[action])
  end
  svg:text(LEFT - 7, TOP + STRIP / 2 + 4, "best", "end")
  for _, stretch in ipairs(map.stretches) do
    local from, to = Svg.place(chart, stretch.from, 0)[1], Svg.place(chart, stretch.to, 0)[1]
    local look = looks[stretch.action]
    svg:area(from, TOP, math.max(to - from, 1), STRIP, look)
    name_area(svg, (from + to) / 2, TOP + STRIP / 2, to - from, stretch.action, look)
  end
  return chart
end

---Where the cell of a sample begins, as a share of its axis. The cells at the ends are halves,
---unless they are named steps.
---@param index integer
---@param axis utility.tune.Axis
---@return number
local function cell_start(index, axis)
  local count = #axis.values
  return axis.names and (index - 1) / count or math.min(math.max((index - 1.5) / (count - 1), 0), 1)
end

---For each winner, the cell that lies deepest inside its area, and that depth in cells.
---@param winners any[][]
---@return table<string|false, { i: integer, j: integer, depth: integer }>
local function deepest_cells(winners)
  local deepest, above = {}, {}
  for j, row in ipairs(winners) do
    local sides = {} -- Of the largest square of one winner that ends at each cell.
    for i = 1, #row do
      local action, last = row[i], winners[j - 1]
      local extends = last and row[i - 1] == action and last[i] == action and last[i - 1] == action
      sides[i] = extends and math.min(sides[i - 1], above[i], above[i - 1]) + 1 or 1
      if not deepest[action] or sides[i] > deepest[action].depth then
        local back = math.floor((sides[i] - 1) / 2)
        deepest[action] = { i = i - back, j = j - back, depth = sides[i] }
      end
    end
    above = sides
  end
  return deepest
end

---The winners on a grid with as many rows as columns, which named steps do not make.
---@param map utility.tune.Map
---@return any[][]
local function square_cells(map)
  if not (map.x.names or map.y.names) then
    return map.winners
  end
  local rows = {}
  for j = 1, SQUARES do
    rows[j] = {}
    for i = 1, SQUARES do
      rows[j][i] = map.winners[cells.sample(j, SQUARES, map.y)][cells.sample(i, SQUARES, map.x)]
    end
  end
  return rows
end

---@param svg utility.tune.Svg
---@param map utility.tune.Map
---@param looks utility.tune.Looks
---@return utility.tune.Chart
local function over_two(svg, map, looks)
  local extra = Svg.extra_gutter(map.y)
  local left, width = LEFT + extra, WIDTH - extra
  local chart = { left = left, top = TOP, width = width, height = 460, x = map.x, y = map.y }
  for j, row in ipairs(map.winners) do
    local low, high, first = cell_start(j, map.y), cell_start(j + 1, map.y), 1
    for i, action in ipairs(row) do
      if row[i + 1] ~= action then
        local from, to = cell_start(first, map.x), cell_start(i + 1, map.x)
        local x, y = left + from * width, TOP + (1 - high) * chart.height
        svg:area(x, y, (to - from) * width, (high - low) * chart.height, looks[action])
        first = i + 1
      end
    end
  end
  local squares = square_cells(map)
  local deepest, last = deepest_cells(squares), #squares - 1
  for _, entry in ipairs(map.shares) do
    local cell = deepest[entry.action]
    if cell then
      local x, y =
        left + (cell.i - 1) / last * width, TOP + (1 - (cell.j - 1) / last) * chart.height
      name_area(svg, x, y, (cell.depth - 1) / last * width, entry.action, looks[entry.action])
    end
  end
  svg:axes(chart, false)
  return chart
end

---Returns the right and bottom edges of the legend.
---@param svg utility.tune.Svg
---@param map utility.tune.DrawnMap
---@param looks utility.tune.Looks
---@return number
---@return number
local function legend(svg, map, looks)
  local y, widest = TOP + 14, 0
  local entries = tables.copy(map.y and map.shares or map.actions) --[[@as any[] ]]
  tables.append(entries, map.y and {} or map.step_areas)
  for _, entry in ipairs(entries) do
    local label
    if type(entry) == "table" then
      label = display.action(entry.action) .. " " .. display.percent(entry.share)
      svg:area(LEGEND_LEFT, y - 12, 28, 15, looks[entry.action])
    else
      label = display.action(entry)
      svg:line({ { LEGEND_LEFT, y - 4 }, { LEGEND_LEFT + 28, y - 4 } }, looks[entry])
    end
    svg:text(LEGEND_LEFT + 35, y, label)
    y, widest = y + LEGEND_LINE, math.max(widest, text.width(label))
  end
  return LEGEND_LEFT + 35 + widest * Svg.character_width, y
end

---@param given utility.tune.Map
---@return string
return function(given)
  local map, looks = map_areas(given)
  local svg, x = Svg.new(), terminal.name(map.x.input)
  local title = map.y and ("The best action by %s and %s"):format(x, terminal.name(map.y.input))
    or ("Scores by " .. x)
  title = map.name and terminal.name(map.name) .. ": " .. title or title
  svg:heading(LEFT, 30, title)
  local chart = (map.y and over_two or along_one)(svg, map, looks)
  local right, bottom = legend(svg, map, looks)
  local y = svg:note(LEFT, chart.top + chart.height + 60, WIDTH, display.values("given", map.given))
  y = svg:note(LEFT, y, WIDTH, display.values("assumed", map.assumed))
  return svg:finish(right + 20, math.max(y, bottom), title)
end
