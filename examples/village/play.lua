-- Plays a few seconds of the village, and records them in game.jsonl. Run it from this folder.
local game = require "game"
local u = require "utility"

local village = { danger = 0 }
local world = u.world { context = village }
local recorder = assert(world:record("game.jsonl"))
world:watch("game.tuning")

local ann, bob = { id = "ann", health = 38 }, { id = "bob", thirst = 8 }
world:add(ann, game.guard)
world:add(bob, game.villager)
world:advertise({ id = "kettle" }, game.tea)

for second = 1, 4 do
  village.danger = second == 4 and 1 or 0
  world:tick(1)
  print(("%d  ann: %s, bob: %s"):format(second, world:current(ann), world:current(bob) or "done"))
end
recorder:stop()
