-- A guard shoots what it can see, and otherwise takes the post where the danger is greatest.

local deeds = require "game.deeds"
local senses = require "ai.senses"
local u = require "utility"

local threat = u.sample("threat", { grid = "threat", at = "target", range = { -0.3, 3 } })
local weak = u.input("target health", { of = "target", field = "health", range = { 200, 0 } })
local loot = u.input("loot", { of = "target", range = { -1, 1 } })

return u.brain {
  name = "guard",
  momentum = 0.1,

  u.action("shoot", {
    weight = 3,
    targets = "raiders",
    within = "bow_range",
    filter = senses.visible,
    capacity = 3,
    u.consider(weak),
    u.consider(loot),
    duration = "reload_time",
    commit = true,
    done = deeds.shoot,
  }),

  u.action("man a post", {
    targets = "posts",
    capacity = 3,
    u.consider(threat),
    u.consider(senses.near),
    approach = deeds.walk,
    retry_after = 5,
  }),

  u.action("recover", {
    rank = 1,
    targets = "houses",
    u.consider(senses.hurt, u.step { c = 0.65 }),
    u.consider(senses.near),
    approach = deeds.walk,
    duration = 5,
    retry_after = 5,
    done = deeds.heal,
  }),
}
