-- Every unit's brain. Save this file while the arena runs, and they change their ways at once.
-- The game supplies health, ammo, danger, x and y, and the lists enemies, flags and wells.
local u = require "utility"

local health = u.input("health", { range = { 0, 100 } })
local ammo = u.input("ammo", { range = { 0, 8 } })
local danger = u.input("danger") -- The share of those nearby who are enemies.
local prey = u.input("prey", { of = "target", field = "health", range = { 0, 100 } })
local range = u.distance("range", { range = { 0, 100 } })
local way = u.distance("way", { range = { 0, 900 } })

local falling = u.linear { m = -0.8, b = 1 }

-- The game carries out orders. It is the world's context, and so a hook's last argument.
local function order(name)
  return function(unit, target, game)
    game.order(unit, name, target)
  end
end

return u.brain {
  name = "soldier",
  momentum = 0.15,

  u.action("advance", {
    weight = 0.6,
    targets = "flags",
    u.consider(way, falling),
    u.consider(health, u.linear { m = 0.6, b = 0.4 }),
    start = order "advance",
  }),

  u.action("shoot", {
    weight = 1.6,
    targets = "enemies",
    within = 100,
    nearest = 4,
    when = ammo,
    u.consider(range, u.quadratic { m = -0.8, b = 1 }),
    u.consider(prey, u.linear { m = -0.5, b = 1 }),
    start = order "shoot",
  }),

  u.action("reload", {
    weight = 1.5,
    duration = 1.5,
    commit = true,
    u.consider(ammo, u.exponential { m = -6 }),
    u.consider(danger, falling),
    start = order "reload",
  }),

  u.action("flee", {
    weight = 2.2,
    u.consider(danger, u.logistic { m = 14, c = 0.45 }),
    u.consider(health, falling),
    start = order "flee",
  }),

  u.action("heal", {
    weight = 2,
    targets = "wells",
    capacity = 90,
    commit = 12,
    u.consider(health, u.logistic { m = -14, c = 0.42 }),
    u.consider(way, falling),
    start = order "heal",
  }),
}
