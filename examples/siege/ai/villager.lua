-- A villager knows what it wants, and how to be afraid. The things in the town offer all the rest.

local deeds = require "game.deeds"
local senses = require "ai.senses"
local u = require "utility"

-- Each villager has its own `nerve`, `appetite` and so on, which game/people.lua draws.
local fear = u.sample("danger", { grid = "danger", range = { 0, "nerve" } })
local guarded = u.sample("defence there", { grid = "defence", at = "target", range = { -2, 2 } })

return u.brain {
  name = "villager",
  adverts = true,
  simulate_goals = true,
  goals = {
    u.goal("hunger", { rate = "appetite", weight = 2 }),
    u.goal("fatigue", { rate = 0.04 }),
    u.goal("loneliness", { rate = "sociability" }),
    u.goal("duty", { rate = "diligence" }),
  },
  travel = deeds.travel_time,
  momentum = 0.05,

  u.group("afraid", {
    rank = 1,
    u.consider(fear, u.step { c = 0.5 }),
    start = deeds.panic,
    stop = deeds.calm_down,

    u.action("flee", {
      targets = u.around { walls = "walls", radius = 8, inner = 4, step = 2 },
      filter = senses.short_walk,
      u.consider(senses.safe),
      u.consider(guarded),
      approach = deeds.walk,
      duration = 1,
      commit = 1.5,
    }),
    u.action("cower", { weight = 0.2 }),
  }),

  u.action("idle", { fallback = true }),
}
