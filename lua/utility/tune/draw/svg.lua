-- An SVG document under construction, and charts on it with axes in raw units.

local display = require "utility.tune.output.display"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

---@class utility.tune.Svg
---@field private parts string[]
---@field private hatched table<string, boolean>
local Svg = {}
Svg.__index = Svg

---A rectangle of the page, and the values that its sides stand for.
---@class utility.tune.Scale
---@field input string
---@field lo number
---@field hi number
---@field is_boolean? true It is false below 0.5, and true from there.
---@field names? string[] Of its steps. As it is drawn, the first is at 1, the second at 2, and so on.

---@class utility.tune.Chart
---@field left number
---@field top number
---@field width number
---@field height number
---@field x utility.tune.Scale
---@field y utility.tune.Scale
---@field runs_down? boolean The lowest y is at the top.

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }
local DASHES = { "none", "7 3", "2 3", "9 3 2 3" }
local HATCHES = { "M0 8L8 0", "M0 0L8 8", "M0 4H8", "M4 0V8", "M0 8L8 0M0 0L8 8", "M0 4H8M4 0V8" }

---The widest that a character of the 12-pixel font is on average.
Svg.character_width = 7

---XML allows neither control characters nor U+FFFE and U+FFFF.
---@param source string
---@return string
local function escape(source)
  return (terminal.safe(source):gsub("\239\191[\190\191]", "?"):gsub('[&<>"]', ENTITIES))
end

---@return utility.tune.Svg
function Svg.new()
  return setmetatable({ parts = {}, hatched = {} }, Svg)
end

---Adds markup. Each `$` takes an argument: a number as a coordinate, a string escaped.
---@param template string
---@param ... number|string
function Svg:add(template, ...)
  local arguments, used = { ... }, 0
  self.parts[#self.parts + 1] = template:gsub("%$", function()
    used = used + 1
    local item = arguments[used]
    if type(item) == "string" then
      return escape(item)
    end
    return (text.format("%.2f", item):gsub("%.?0+$", ""))
  end)
end

---@param x number
---@param y number
---@param label string
---@param anchor? "start"|"middle"|"end"
---@param colour? string
function Svg:text(x, y, label, anchor, colour)
  local template = '<text x="$" y="$" text-anchor="$" fill="$">$</text>'
  self:add(template, x, y, anchor or "start", colour or "#222", label)
end

---@param x number
---@param y number
---@param label string
function Svg:heading(x, y, label)
  self:add('<text x="$" y="$" font-size="15" font-weight="bold" fill="#111">$</text>', x, y, label)
end

---What to fill an action's areas with.
---@param look utility.tune.Look
---@return string
function Svg:fill(look)
  if look.round == 0 then
    return look.colour
  end
  local hatch = (look.round - 1) % #HATCHES + 1
  local is_dark = math.floor((look.round - 1) / #HATCHES) % 2 == 1
  local id = ("hatch-%s-%d"):format(look.colour:sub(2), hatch + (is_dark and #HATCHES or 0))
  if not self.hatched[id] then
    self.hatched[id] = true
    self:add('<pattern id="$" width="8" height="8" patternUnits="userSpaceOnUse">', id)
    self:add('<rect width="8" height="8" fill="$"/>', look.colour)
    local template = '<path d="$" stroke="$" stroke-opacity="0.6"/></pattern>'
    self:add(template, HATCHES[hatch], is_dark and "#000" or "#fff")
  end
  return "url(#" .. id .. ")"
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param look utility.tune.Look
function Svg:area(x, y, width, height, look)
  local template = '<rect x="$" y="$" width="$" height="$" fill="$" shape-rendering="crispEdges"/>'
  self:add(template, x, y, width, height, self:fill(look))
end

---@param points number[][] On the page.
---@param look utility.tune.Look
---@param repeats? integer How many lines of this look the chart has already.
function Svg:line(points, look, repeats)
  local coordinates = {}
  for i, point in ipairs(points) do
    coordinates[i] = text.format("%.1f", point[1]) .. "," .. text.format("%.1f", point[2])
  end
  local template = '<polyline points="$" fill="none" stroke="$" stroke-width="2" '
    .. 'stroke-linejoin="round" stroke-dasharray="$"/>'
  local dash = DASHES[(look.round + (repeats or 0)) % #DASHES + 1]
  self:add(template, table.concat(coordinates, " "), look.colour, dash)
end

---Where a pair of values lies on the page.
---@param chart utility.tune.Chart
---@param x number
---@param y number
---@return number[]
function Svg.place(chart, x, y)
  local from_top = chart.runs_down and y - chart.y.lo or chart.y.hi - y
  return {
    chart.left + (x - chart.x.lo) / (chart.x.hi - chart.x.lo) * chart.width,
    chart.top + from_top / (chart.y.hi - chart.y.lo) * chart.height,
  }
end

---Round values between two ends, at steps of 1, 2 or 5 times a power of ten.
---@param axis utility.tune.Scale
---@param most number
---@return number[]
local function ticks(axis, most)
  local lo, hi = axis.lo, axis.hi
  if axis.is_boolean then
    return { lo, hi }
  elseif axis.names then
    return (axis --[[@as utility.tune.Axis]]).values
  end
  local rough = (hi - lo) / most
  local step = display.decade(rough)
  step = step * (rough <= step and 1 or rough <= 2 * step and 2 or rough <= 5 * step and 5 or 10)
  local list, first = {}, lo / step - (lo / step) % 1
  for i = 0, math.ceil(most) + 1 do
    local at = display.tidy((first + i) * step)
    list[#list + 1] = at >= lo and at <= hi and at ~= list[#list] and at or nil
  end
  return list
end

---@param axis utility.tune.Scale
---@param number number
---@return string
local function tick_text(axis, number)
  return (axis.is_boolean or axis.names or number == 0) and display.along(axis, number)
    or text.format("%.10g", number)
end

---How much more room than numbers the names of an upward axis's steps take.
---@param axis utility.tune.Scale?
---@return number
function Svg.extra_gutter(axis)
  local widest = 0
  for _, name in ipairs(axis and axis.names or {}) do
    widest = math.max(widest, text.width(terminal.name(name)))
  end
  return math.max(widest * Svg.character_width - 35, 0)
end

---Draws a chart's frame, ticks and the names of its axes.
---@param chart utility.tune.Chart
---@param with_grid boolean
function Svg:axes(chart, with_grid)
  local left, top, bottom = chart.left, chart.top, chart.top + chart.height
  local line = '<path d="M$ $l$ $" stroke="$"/>'
  for _, at in ipairs(ticks(chart.x, chart.width / 55)) do
    local x = Svg.place(chart, at, chart.y.lo)[1]
    self:add(line, x, top, 0, with_grid and chart.height or 0, "#e6e6e6")
    self:add(line, x, bottom, 0, 4, "#555")
    local room = chart.x.names and chart.width / #chart.x.names / Svg.character_width or math.huge
    local label = tick_text(chart.x, at)
    label = text.width(label) > room and text.shorten(label, math.max(math.floor(room) - 2, 1))
      or label
    self:text(x, bottom + 17, label, "middle")
  end
  for _, at in ipairs(ticks(chart.y, math.min(chart.height / 30, 10))) do
    local y = Svg.place(chart, chart.x.lo, at)[2]
    self:add(line, left, y, with_grid and chart.width or 0, 0, "#e6e6e6")
    self:add(line, left, y, -4, 0, "#555")
    self:text(left - 7, y + 4, tick_text(chart.y, at), "end")
  end
  local frame = '<rect x="$" y="$" width="$" height="$" fill="none" stroke="#555"/>'
  self:add(frame, left, top, chart.width, chart.height)
  self:text(left + chart.width / 2, bottom + 35, terminal.name(chart.x.input), "middle")
  self:add(
    '<g transform="translate($ $) rotate(-90)">',
    left - 48 - Svg.extra_gutter(chart.y),
    top + chart.height / 2
  )
  self:text(0, 0, terminal.name(chart.y.input), "middle")
  self:add("</g>")
end

---Writes a note in as many lines as the width needs, and returns the y below it.
---@param x number
---@param y number
---@param width number
---@param note string?
---@return number
function Svg:note(x, y, width, note)
  local lines = {}
  for word in (note or ""):gmatch("[^ ]+") do
    local longer = lines[1] and lines[#lines] .. " " .. word
    local fits = longer and text.width(longer) * Svg.character_width <= width
    lines[#lines + (fits and 0 or 1)] = fits and longer or word
  end
  for i, line in ipairs(lines) do
    self:text(x, y + 16 * (i - 1), line, "start", "#555")
  end
  return y + 16 * #lines
end

---@param width number
---@param height number
---@param title string
---@return string
function Svg:finish(width, height, title)
  local head = Svg.new()
  head:add('<?xml version="1.0" encoding="UTF-8"?>')
  local root = '<svg xmlns="http://www.w3.org/2000/svg" width="$" height="$" viewBox="0 0 $ $" '
    .. 'font-family="sans-serif" font-size="12" role="img">'
  head:add(root, width, height, width, height)
  head:add('<title>$</title><rect width="100%" height="100%" fill="#fff"/>', title)
  return table.concat(head.parts, "\n") .. "\n" .. table.concat(self.parts, "\n") .. "\n</svg>\n"
end

return Svg
