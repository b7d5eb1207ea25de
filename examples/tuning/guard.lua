-- A town guard with a flaw: he fights on when he is nearly dead. docs/tuning.md mends it.
local u = require "utility"

local health = u.input("health", { range = { 0, 100 } })
local potions = u.input("potions", { range = { 0, 3 } })
local distance = u.distance("distance", { range = { 0, 40 } })

return u.brain {
  name = "guard",
  cutoff = 0.1,
  momentum = 0.05,
  u.action("attack", {
    weight = 2,
    targets = "wolves",
    u.consider(distance, u.linear { m = -1, b = 1 }),
    u.consider(health, u.linear { m = 0.6, b = 0.4 }),
  }),
  u.action("flee", {
    weight = 1.5,
    targets = "wolves",
    u.consider(distance, u.logistic { m = -12, c = 0.4 }),
    u.consider(health, u.logistic { m = -12, c = 0.2 }),
  }),
  u.action("drink", {
    weight = 1.2,
    when = potions,
    u.consider(health, u.logistic { m = -10, c = 0.4 }),
  }),
  u.action("patrol", { fallback = true }),
}
