-- Draws a brain's curves: a small chart for each in a terminal, and one for each input in SVG.

local Svg = require "utility.tune.draw.svg"
local cells = require "utility.tune.draw.cells"
local display = require "utility.tune.output.display"
local palette = require "utility.tune.draw.palette"
local tables = require "utility.tables"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local draw = {}

local COLUMNS, ROWS = 35, 5
local PANEL_WIDTH, CHART_WIDTH, CHART_HEIGHT, LEGEND_LINE = 400, 310, 170, 17
local PANELS_ACROSS, CURVES_TO_A_PANEL = 3, 7
local NO_CURVES = "The brain has no curves."

---@param curve utility.tune.PlottedCurve
---@return string
local function axis_name(curve)
  return curve.input or "score of its term"
end

---@param plot utility.tune.Plot
---@return table<utility.tune.PlottedCurve, utility.tune.Look> looks That of each one's action or group.
local function looks_of(plot)
  local owners, looks = tables.copy(plot.actions), {}
  tables.append(owners, plot.groups or {})
  local by_owner = palette.of(owners)
  for _, curve in ipairs(plot.curves) do
    looks[curve] = by_owner[curve.action or curve.group]
  end
  return looks
end

---@param curve utility.tune.PlottedCurve
---@param look utility.tune.Look
---@param style utility.tune.Style?
---@return string[]
local function text_chart(curve, look, style)
  local lines = {
    terminal.paint(style, "bold", terminal.name(curve.path)),
    terminal.paint(style, "dim", curve.formula),
  }
  for i, row in ipairs(cells.curve(curve.points, COLUMNS, ROWS)) do
    local edge = i == 1 and "1 ┤" or i == ROWS and "0 ┤" or "  │"
    lines[#lines + 1] = edge .. terminal.paint(style, look.ansi, row)
  end
  local lo, hi = math.min(curve.lo, curve.hi), math.max(curve.lo, curve.hi)
  lines[#lines + 1] = "   " .. cells.scale({ input = axis_name(curve), lo = lo, hi = hi }, COLUMNS)
  return lines
end

---@param plot utility.tune.Plot
---@param style? utility.tune.Style
---@return string
function draw.text(plot, style)
  local across = math.max(math.floor((style and style.width or 80) / (COLUMNS + 5)), 1)
  local looks, blocks = looks_of(plot), {}
  for first = 1, #plot.curves, across do
    local rows = {}
    for i = first, math.min(first + across - 1, #plot.curves) do
      for row, line in ipairs(text_chart(plot.curves[i], looks[plot.curves[i]], style)) do
        tables.add_to(rows, row, line)
      end
    end
    blocks[#blocks + 1] = text.columns(rows, "")
  end
  blocks[#blocks + 1] = display.values("assumed", plot.assumed)
  return blocks[1] and table.concat(blocks, "\n\n") or NO_CURVES
end

---Groups the curves by input, so that those which compete over one are seen together.
---@param plot utility.tune.Plot
---@return utility.tune.PlottedCurve[][]
local function panels_of(plot)
  local panels, open = {}, {}
  for _, curve in ipairs(plot.curves) do
    local key = curve.input or curve
    if not open[key] or #open[key] == CURVES_TO_A_PANEL then
      open[key] = {}
      panels[#panels + 1] = open[key]
    end
    table.insert(open[key], curve)
  end
  return panels
end

---Draws one panel with its legend, and returns the y below it.
---@param svg utility.tune.Svg
---@param panel utility.tune.PlottedCurve[]
---@param looks table<utility.tune.PlottedCurve, utility.tune.Look>
---@param left number
---@param top number
---@return number
local function svg_panel(svg, panel, looks, left, top)
  local x = { lo = math.huge, hi = -math.huge, input = axis_name(panel[1]) }
  for _, curve in ipairs(panel) do
    x.lo, x.hi = math.min(x.lo, curve.lo, curve.hi), math.max(x.hi, curve.lo, curve.hi)
  end
  local chart = { left = left, top = top, width = CHART_WIDTH, height = CHART_HEIGHT, x = x }
  chart.y = { lo = 0, hi = 1, input = "score" }
  svg:axes(chart, true)
  local y, drawn = top + CHART_HEIGHT + 40, {}
  for _, curve in ipairs(panel) do
    local points, look = { Svg.place(chart, x.lo, curve.points[1][2]) }, looks[curve]
    for _, point in ipairs(curve.points) do
      points[#points + 1] = Svg.place(chart, point[1], point[2])
    end
    points[#points + 1] = Svg.place(chart, x.hi, curve.points[#curve.points][2])
    svg:line(points, look, drawn[look])
    y = y + LEGEND_LINE
    svg:line({ { left - 40, y - 4 }, { left - 12, y - 4 } }, look, drawn[look])
    svg:text(left - 6, y, text.shorten(terminal.name(curve.path) .. ": " .. curve.formula, 52))
    drawn[look] = (drawn[look] or 0) + 1
  end
  return y
end

---@param plot utility.tune.Plot
---@return string
function draw.svg(plot)
  local svg, panels, looks = Svg.new(), panels_of(plot), looks_of(plot)
  local title = plot.name and "Curves of " .. terminal.name(plot.name) or "Curves"
  local across = #panels == 4 and 2 or math.max(math.min(#panels, PANELS_ACROSS), 1)
  local width, top, bottom = across * PANEL_WIDTH + 20, 0, 20
  svg:heading(20, 28, title)
  for i, panel in ipairs(panels) do
    local column = (i - 1) % across
    top = column == 0 and bottom + 30 or top
    bottom = math.max(bottom, svg_panel(svg, panel, looks, 75 + column * PANEL_WIDTH, top))
  end
  local note = panels[1] and display.values("assumed", plot.assumed) or not panels[1] and NO_CURVES
  return svg:finish(width, svg:note(20, bottom + 28, width - 40, note or nil), title)
end

return draw
