-- Draws the pictures of docs/space.md, by running that page's code.
-- Usage: scripts/lua scripts/draw_space.lua docs/images
local tune = require "utility.tune"

local folder = assert(arg[1], "give the folder to write to")

-- Each runs where the page shows its picture, among the page's locals.
local PICTURES = {
  cover = [[
    local scores = u.grid { width = walls.width, height = walls.height }
    for _, candidate in ipairs(brain:top(soldier)) do
      scores:set(candidate.target.x, candidate.target.y, candidate.score)
    end
    draw("cover", scores, { name = "The score of each point", walls = walls, range = { 0, 0.8 } },
      { { soldier, "soldier" }, { sniper, "sniper" }, { point, "chosen" } })]],
  danger = [[
    draw("danger", danger, { name = "Danger", walls = walls },
      { { wolves[1], "wolf" }, { wolves[2], "wolf" } })]],
  flood = [[
    draw("flood", to_exit, { name = "Distance to the exit", walls = walls, range = { 0, 20 } },
      { { soldier, "soldier" }, { route[#route], "exit" } }, route)]],
}

local MARK = [[
<circle cx="%g" cy="%g" r=".25" fill="#0072b2" stroke="#fff" stroke-width=".08"/>
<g transform="translate(%g %g) scale(.04)" text-anchor="middle" font-weight="bold">
<text stroke="#fff" stroke-width="3" stroke-linejoin="round">%s</text><text>%s</text></g>]]

-- The route starts at the first mark.
local function draw(name, grid, options, marks, route)
  local parts = { '<g shape-rendering="auto">' }
  if route then
    local path = ("M%g %g"):format(marks[1][1].x, marks[1][1].y)
    for _, step in ipairs(route) do
      path = path .. ("L%g %g"):format(step.x, step.y)
    end
    parts[2] = ('<path d="%s" fill="none" stroke="#0072b2" stroke-width=".1"/>'):format(path)
  end
  for _, mark in ipairs(marks) do
    local x, y, label = mark[1].x, mark[1].y, mark[2]
    parts[#parts + 1] = MARK:format(x, y, x, y - 0.4, label, label)
  end
  -- The cells are in an inner picture, whose unit is a cell.
  local svg = tune.heat_map(grid, options):svg()
  local file = assert(io.open(("%s/%s.svg"):format(folder, name), "wb"))
  assert(file:write((svg:gsub("</svg>", table.concat(parts, "\n") .. "</g></svg>", 1))))
  assert(file:close())
end

local script, is_code = { "local draw, print = ..." }, false
for line in io.lines("docs/space.md") do
  local is_fence = line:find("^```")
  is_code = line == "```lua" or is_code and not is_fence
  script[#script + 1] = is_code and not is_fence and line
    or PICTURES[line:match("%(images/(%l+)%.svg%)$")]
end
assert((loadstring or load)(table.concat(script, "\n")))(draw, function() end)
