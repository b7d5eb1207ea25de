-- How each kind of tile, thing and person looks. Each is drawn about its centre, in pixels.

local colour = require "view.colours"

local graphics = love.graphics

---@type table<string, fun(x: number, y: number, object?: any)>
local shapes = {}

---@type fun(name: string, x: number, y: number, width: number, height: number)
local function box(name, x, y, width, height)
  colour(name)
  graphics.rectangle("fill", x - width / 2, y - height / 2, width, height)
end

---@type fun(name: string, x: number, y: number, radius: number)
local function disc(name, x, y, radius)
  colour(name)
  graphics.circle("fill", x, y, radius, 8 + radius)
end

---@type fun(name: string, x: number, y: number, width: number, height: number)
local function gable(name, x, y, width, height)
  colour(name)
  graphics.polygon("fill", x - width / 2, y, x + width / 2, y, x, y - height)
end

function shapes.rock(x, y)
  box("rock", x, y, 16, 16)
  box("rock_top", x - 1, y - 2, 12, 10)
end

function shapes.palisade(x, y)
  box("wood", x, y, 16, 16)
  box("wood_top", x - 4, y - 1, 6, 12)
  box("wood_top", x + 4, y - 1, 6, 12)
end

function shapes.wheat(x, y)
  box("soil", x, y, 48, 48)
  for row = -2, 2 do
    box("wheat", x, y + row * 9, 44, 5)
  end
end

function shapes.tree(x, y)
  disc("leaves", x, y, 13)
  disc("leaves_top", x - 3, y - 3, 8)
end

function shapes.house(x, y)
  box("plaster", x, y + 4, 22, 14)
  box("wood", x, y + 7, 5, 8)
  gable("roof", x, y - 2, 30, 13)
end

function shapes.granary(x, y)
  box("wood_top", x, y + 6, 40, 26)
  box("wood", x, y + 12, 12, 14)
  gable("wheat", x, y - 6, 52, 20)
end

function shapes.mill(x, y)
  box("plaster", x, y + 4, 16, 22)
  gable("roof", x, y - 7, 20, 9)
  colour("wood")
  graphics.setLineWidth(3)
  graphics.line(x - 13, y - 17, x + 13, y + 9)
  graphics.line(x + 13, y - 17, x - 13, y + 9)
  graphics.setLineWidth(1)
end

function shapes.well(x, y)
  disc("rock_top", x, y, 10)
  disc("water", x, y, 7)
end

function shapes.oven(x, y)
  disc("roof", x, y, 11)
  box("shadow", x, y + 4, 11, 8)
  box("flame", x, y + 6, 7, 4)
end

function shapes.table(x, y)
  box("wood", x, y, 34, 22)
  box("wood_top", x, y, 38, 12)
end

function shapes.fire(x, y)
  disc("rock", x, y, 8)
  gable("flame", x, y + 4, 10, 14)
end

function shapes.post(x, y)
  box("wood", x - 3, y - 2, 2, 14)
  box("guard", x + 1, y - 6, 7, 5)
end

function shapes.camp(x, y)
  gable("tent", x, y + 10, 32, 24)
  gable("shadow", x, y + 10, 10, 13)
end

---For a kind that has no shape of its own.
function shapes.crate(x, y)
  box("wood", x, y, 18, 18)
  box("flame", x, y, 12, 12)
end

function shapes.rubble(x, y)
  box("wood", x - 3, y + 3, 9, 3)
  box("wood_top", x + 3, y - 3, 8, 3)
end

function shapes.food(x, y, food)
  disc("plaster", x, y, 11)
  for i = 1, food.loaves do
    disc(
      "bread",
      x + math.cos(i * 2.4) * math.sqrt(i) * 2,
      y + math.sin(i * 2.4) * math.sqrt(i) * 2,
      2.2
    )
  end
end

local CARRIED = { "bread", "flour", "wheat", "wood", "water" }

function shapes.villager(x, y, person)
  disc("shadow", x, y, 4.5)
  disc(person.is_afraid and "afraid" or person.kind, x, y, 3.5)
  if person.health < 100 then
    box("shadow", x, y - 7, 10, 2)
    box("chosen", x, y - 7, person.health / 10, 2)
  end
  for _, item in ipairs(CARRIED) do
    if person[item] or item == "bread" and person.loot then
      box("shadow", x + 4, y - 2, 6, 6)
      return box(item, x + 4, y - 2, 4, 4)
    end
  end
end
shapes.guard, shapes.raider = shapes.villager, shapes.villager

return shapes
