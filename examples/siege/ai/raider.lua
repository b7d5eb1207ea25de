-- A raider wants the granary's bread. The map `way_in` holds the effort of getting there from each
-- tile, with guards and palisades counted in, so its lowest way goes round the defence.

local deeds = require "game.deeds"
local senses = require "ai.senses"
local u = require "utility"

local laden = u.input("loot")
local stocked = u.input("loaves", { of = "target" })
local close = u.distance("reach", { range = { 6, 0 } })
local exposed = u.sight("exposed", { walls = "walls", from = "shot_by", default = 1 })
local unguarded = u.sample("defence there", { grid = "defence", at = "target", range = { 9, 0 } })
local palisade = u.sample("palisade", { grid = "palisade", at = "target" })

-- A tile with less effort left than this one is progress. With -1, the range is never empty.
local effort_here = u.sample("effort here", { grid = "way_in", range = { 0, 200 } })
local effort_there = u.sample("effort there", { grid = "way_in", at = "target" })
local progress = u.consider(effort_there, u.quadratic { k = 0.25 }, { range = { effort_here, -1 } })
local weakest_spot = u.consider(effort_there, u.linear {}, { range = { 999, 0 } })

return u.brain {
  name = "raider",
  momentum = 0.15,

  u.group("raid", {
    u.consider(laden, u.linear {}:invert()),

    u.action("flank", {
      targets = u.around { walls = "walls", radius = 5 },
      filter = senses.short_walk,
      claim = "spot",
      progress,
      u.consider(unguarded),
      approach = deeds.walk,
      duration = 0,
    }),
    u.action("breach", {
      weight = 0.3,
      targets = u.around { grid = "palisade", radius = 2.5 },
      filter = palisade,
      weakest_spot,
      approach = deeds.walk_up_to,
      duration = 5,
      retry_after = 2,
      done = deeds.breach,
    }),
    u.action("take cover", {
      weight = "caution",
      targets = u.around { walls = "walls", radius = 5 },
      claim = "spot",
      u.consider(senses.hurt),
      u.consider(exposed, u.linear {}:invert()),
      u.consider(senses.short_walk),
      approach = deeds.walk,
      duration = 3,
      done = deeds.heal,
    }),
    u.action("attack", {
      weight = "fury",
      targets = "townsfolk",
      within = 6,
      nearest = 3,
      filter = senses.visible,
      u.consider(close),
      approach = deeds.walk_up_to,
      duration = 0.6,
      retry_after = 2,
      done = deeds.strike,
    }),
    u.action("plunder", {
      rank = 1,
      targets = "granaries",
      within = 5,
      filter = { stocked, senses.visible },
      approach = deeds.walk,
      duration = 1.5,
      retry_after = 2,
      done = deeds.plunder,
    }),
  }),

  u.action("escape", {
    when = laden,
    targets = "camps",
    u.consider(senses.near),
    approach = deeds.walk,
    duration = 0,
    retry_after = 10,
    done = deeds.leave,
  }),
  u.action("lurk", { fallback = true }),
}
