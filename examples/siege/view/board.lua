-- Draws the town, an influence map over it, and what the picked person has in mind.

local colour = require "view.colours"
local level = require "game.level"
local shapes = require "view.shapes"

local board = {}

local graphics = love.graphics
local TILE, COLUMNS, ROWS, FRAMES_OF_AN_ARROW = 16, #level[1], #level, 8

board.WIDTH = COLUMNS * TILE

---The maps that can be shown. A tile at `half` has half the strongest colour.
board.MAPS = {
  { grid = "danger", colour = "danger", half = 1.5, title = "Danger: villagers keep out of it" },
  { grid = "defence", colour = "guard", half = 4, title = "Defence: raiders go round it" },
  { grid = "way_in", colour = "panel", half = 60, title = "The way in: raiders go to the light" },
}

---@param x number In pixels.
---@param y number
---@return siege.Place
function board.place_at(x, y)
  return { x = x / TILE, y = y / TILE }
end

---@param visit fun(x: number, y: number) Gets the centre of each tile.
local function each_tile(visit)
  for y = 0.5, ROWS do
    for x = 0.5, COLUMNS do
      visit(x, y)
    end
  end
end

---@type fun(x: number, y: number)
local function fill_tile(x, y)
  graphics.rectangle("fill", (x - 0.5) * TILE, (y - 0.5) * TILE, TILE, TILE)
end

local ground, ground_layout = graphics.newCanvas(board.WIDTH, ROWS * TILE), nil

---The ground and the walls are drawn again only when the walls have changed.
---@param town siege.Town
local function draw_ground(town)
  if ground_layout ~= town.layout then
    ground_layout = town.layout
    ground:renderTo(function()
      each_tile(function(x, y)
        colour(love.math.noise(x / 5, y / 5) > 0.55 and "tuft" or "grass")
        fill_tile(x, y)
        if town.walls:get(x, y) > 0 then
          shapes[town.rocks:get(x, y) > 0 and "rock" or "palisade"](x * TILE, y * TILE)
        end
      end)
    end)
  end
  graphics.setColor(1, 1, 1)
  graphics.draw(ground)
end

---@param town siege.Town
---@param map table A row of `board.MAPS`.
local function draw_map(town, map)
  each_tile(function(x, y)
    local share = 1 - map.half / (town[map.grid]:get(x, y) + map.half)
    if share > 0.02 and town.rocks:get(x, y) == 0 then
      colour(map.colour, share * 0.8)
      fill_tile(x, y)
    end
  end)
end

---Marks each place that the person has weighed, larger for a higher score, and the steps of its plan.
---@param town siege.Town
---@param person siege.Person
---@param report utility.Report
local function draw_thoughts(town, person, report)
  local x, y, chosen = person.x * TILE, person.y * TILE, report.candidates[1]
  colour("chosen", 0.7)
  for _, candidate in ipairs(report.candidates) do
    if candidate.action == chosen.action and candidate.target and candidate.status == "lost" then
      local radius = 4 * (candidate.score / chosen.score) ^ 2
      graphics.circle("fill", candidate.target.x * TILE, candidate.target.y * TILE, radius)
    end
  end
  colour("flour")
  graphics.setLineWidth(2)
  graphics.circle("line", x, y, 9)
  local _, target = town.world:current(person)
  for _, step in ipairs(chosen.plan or { { target = target } }) do
    if step.target then
      graphics.line(x, y, step.target.x * TILE, step.target.y * TILE)
      x, y = step.target.x * TILE, step.target.y * TILE
      graphics.circle("line", x, y, 4)
    end
  end
  graphics.setLineWidth(1)
end

---@param town siege.Town
local function draw_arrows(town)
  colour("flour")
  for _, guard in ipairs(town.guards) do
    local flown = guard.shot_at and (town.frame - guard.shot_at) / FRAMES_OF_AN_ARROW or 1
    if flown < 1 then
      local x, y, dx, dy = guard.x, guard.y, guard.aim_x - guard.x, guard.aim_y - guard.y
      local tail = math.max(flown - 0.2, 0)
      graphics.line(
        (x + dx * tail) * TILE,
        (y + dy * tail) * TILE,
        (x + dx * flown) * TILE,
        (y + dy * flown) * TILE
      )
    end
  end
end

---@param town siege.Town
---@param are_people boolean
local function draw_objects(town, are_people)
  for _, object in ipairs(town.objects) do
    if (object.health ~= nil) == are_people then
      local draw = shapes[object.kind] or shapes.crate
      draw(object.x * TILE, object.y * TILE, object)
    end
  end
end

---@param town siege.Town
---@param view siege.View
function board.draw(town, view)
  draw_ground(town)
  draw_objects(town, false)
  if board.MAPS[view.map] then
    draw_map(town, board.MAPS[view.map])
  end
  draw_objects(town, true)
  draw_arrows(town)
  if view.report then
    draw_thoughts(town, view.picked, view.report)
  end
end

return board
