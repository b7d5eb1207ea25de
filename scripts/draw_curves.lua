-- Draws the reference manual's picture of the curves, by calling them.
-- Usage: scripts/lua scripts/draw_curves.lua > docs/curves.svg
local u = require "utility"

-- Each curve's name, then arguments to draw it with. They are also the legend.
-- stylua: ignore
local PANELS = {
  { "linear", "{}", "{ m = -1, b = 1 }", "{ m = 3, c = 0.5 }" },
  { "quadratic", "{}", "{ c = 1 }", "{ k = 0.4 }" },
  { "logistic", "{}", "{ m = -12, c = 0.3 }", "{ m = 30, c = 0.75 }" },
  { "logit", "{}", "{ m = -6 }" },
  { "gaussian", "{}", "{ m = 0.06, c = 0.2 }" },
  { "exponential", "{}", "{ m = 3, c = 1 }" },
  { "reciprocal", "{}", "{ m = 0.05, c = 0.4 }" },
  { "sine", "{}", "{ m = 0.5, k = 1, b = 0 }" },
  { "smoothstep", "{}", "{ m = -0.3, c = 0.3 }" },
  { "step", "{}", "{ k = -0.5, c = 0.2, b = 0.8 }" },
  { "constant", "(0.7)" },
  { "points", "{ {0,0}, {.3,.9}, {1,.3} }", "{ ..., smooth = true }",
    code = { [3] = "{ {0,0}, {.3,.9}, {1,.3}, smooth = true }" } },
  { "sampled", "(math.sqrt)" },
}
local STYLES = {
  'stroke="#0072b2"',
  'stroke="#d55e00" stroke-dasharray="7 3"',
  'stroke="#009e73" stroke-dasharray="2 2"',
}
local COLUMNS, SAMPLES = 4, 180
local PANEL_WIDTH, PANEL_HEIGHT, PLOT_WIDTH, PLOT_HEIGHT = 225, 200, 180, 110

local function emit(format, ...)
  io.write(format:format(...), "\n")
end

local function trace(curve)
  local points = {}
  for i = 0, SAMPLES do
    local x = i / SAMPLES
    -- Rounded here, since Lua and LuaJIT format a tie differently.
    local y = math.floor((1 - curve(x)) * PLOT_HEIGHT * 10 + 0.5) / 10
    points[i + 1] = ("%g,%g"):format(x * PLOT_WIDTH, y)
  end
  return table.concat(points, " ")
end

local function draw_panel(panel, left, top)
  emit('<g transform="translate(%d %d)">', left, top)
  emit('<text y="-8" font-size="14" font-weight="bold">u.%s</text>', panel[1])
  emit('<rect width="%d" height="%d" fill="#f6f8fa" stroke="#bbb"/>', PLOT_WIDTH, PLOT_HEIGHT)
  for i = 2, #panel do
    local source = ("return u.%s %s"):format(panel[1], panel.code and panel.code[i] or panel[i])
    local curve = assert(load(source, source, "t", { u = u, math = math }))()
    local style, y = STYLES[i - 1], PLOT_HEIGHT + 14 * (i - 1)
    emit('<polyline fill="none" stroke-width="2" %s points="%s"/>', style, trace(curve))
    emit('<path d="M0 %dh17" stroke-width="2" %s/>', y - 1, style)
    emit('<text x="21" y="%d">%s</text>', y + 2, panel[i])
  end
  emit("</g>")
end

local width, height = COLUMNS * PANEL_WIDTH + 15, math.ceil(#PANELS / COLUMNS) * PANEL_HEIGHT - 20
emit('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d"', width, height)
emit('  viewBox="0 0 %d %d" font-family="monospace" font-size="10" fill="#222">', width, height)
emit("<title>Each curve from x = 0 to 1</title>")
emit('<rect width="%d" height="%d" fill="#fff"/>', width, height)
for i, panel in ipairs(PANELS) do
  local column, row = (i - 1) % COLUMNS, math.floor((i - 1) / COLUMNS)
  draw_panel(panel, 20 + column * PANEL_WIDTH, 32 + row * PANEL_HEIGHT)
end
emit("</svg>")
