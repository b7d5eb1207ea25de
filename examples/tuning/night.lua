-- One night on the road: wolves come one at a time, and the guard gets through it or not.
local u = require "utility"

local NIGHT, TICK = 120, 0.25 -- Seconds.

-- `utility simulate` gives the brain and the seed. record.lua also names a trace to write.
local function run(brain, seed, trace)
  -- Its own generator, since math.random differs between Lua and LuaJIT.
  local state = seed * 7919
  local function random()
    state = state * 48271 % 2147483647
    return state / 2147483647
  end

  local guard, wolves, kills = { x = 0, y = 0, health = 100, potions = 2 }, {}, 0
  local world = u.world { seed = seed, context = { wolves = wolves } }
  world:add(guard, brain)
  if trace then
    assert(world:record(trace))
  end

  while world:time() < NIGHT and guard.health > 0 do
    if not wolves[1] and random() < TICK / 4 then
      wolves[1] = { x = guard.x + 30, y = 0, health = 20 + 30 * random() }
    end
    world:tick(TICK)
    local action, wolf = world:current(guard), wolves[1]
    local in_reach = wolf and wolf.x - guard.x <= 2
    if action == "attack" and in_reach then
      wolf.health = wolf.health - 20 * TICK * random()
    elseif action == "flee" then
      guard.x = guard.x - 8 * TICK
    elseif action == "drink" and random() < TICK / 2 then
      guard.health, guard.potions = math.min(guard.health + 40, 100), guard.potions - 1
    end
    if wolf and wolf.health <= 0 then
      kills = kills + 1
      world:remove(table.remove(wolves))
    elseif in_reach and action ~= "flee" then
      guard.health = guard.health - (random() < TICK and 10 + 5 * random() or 0)
    elseif wolf then
      wolf.x = math.max(wolf.x - 6 * TICK, guard.x + 1)
    end
  end
  return { survived = guard.health > 0, kills = kills }
end

return { brain = "guard.lua", run = run }
