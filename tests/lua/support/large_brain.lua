-- A seeded brain of a large game: 200 actions "a1" and so on, each with four curves, over 60 inputs
-- "x1" and so on of 0..100. `regions.around`, `holding` and `spoil` take it.
local new_random = require "support.random"
local u = require "utility"

local ACTIONS, INPUTS, TERMS = 200, 60, 4

local function draw_curve(random)
  local sign, centre = random:pick { 1, -1 }, random:integer(20, 80) / 100
  return random:pick {
    u.linear { m = sign * random:integer(5, 10) / 10, b = sign > 0 and 0 or 1 },
    u.logistic { m = sign * random:integer(4, 14), c = centre },
    u.gaussian { m = random:integer(15, 40) / 100, c = centre },
  }
end

return function(seed)
  local random, inputs, definition = new_random(seed), {}, {}
  for i = 1, INPUTS do
    inputs[i] = u.input("x" .. i, { range = { 0, 100 } })
  end
  for a = 1, ACTIONS do
    local action = { weight = random:integer(10, 20) / 10 }
    for t = 1, TERMS do
      table.insert(inputs, table.remove(inputs, random:integer(1, INPUTS - t + 1)))
      action[t] = u.consider(inputs[INPUTS], draw_curve(random))
    end
    definition[a] = u.action("a" .. a, action)
  end
  return u.brain(definition)
end
