-- One action, many targets: a character weighs how near each dish is against how good it is, and
-- walks past the slop to reach the toast.
local u = require "utility"

local dishes = {
  { kind = "toast", x = 100, y = 100 },
  { kind = "toast", x = 400, y = 100 },
  { kind = "toast", x = 100, y = 400 },
  { kind = "slop", x = 400, y = 300 },
}

local distance = u.distance("distance", { range = { 0, 1000 } })
local taste =
  u.input("taste", { of = "target", field = "kind", values = { toast = 1, slop = 0.1 } })

local diner = u.brain {
  u.action("eat", {
    targets = dishes,
    aggregate = "product",
    u.consider(distance, u.reciprocal { m = 0.001 }), -- 1 / distance
    u.consider(taste),
  }),
  u.action("idle", { fallback = true }),
}

local function eat(character, dish)
  character.x, character.y = dish.x, dish.y
  for i = #dishes, 1, -1 do
    if dishes[i] == dish then
      table.remove(dishes, i)
    end
  end
end

local character = { x = 500, y = 300 }
local action, dish, score = diner:decide(character)
while action == "eat" do
  print(("eat the %s at (%d, %d), scoring %.6f"):format(dish.kind, dish.x, dish.y, score))
  eat(character, dish)
  action, dish, score = diner:decide(character)
end
print(action)
