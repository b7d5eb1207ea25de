-- For fuzz_save_test.c: the stored saves of each version, damaged, are given to their worlds.
-- luacheck: read globals damage rounds

local WORLDS = {
  ["v1/market"] = require "support.market"(1),
  ["v2/garrison"] = require "support.garrison"(),
  ["v2/skirmish"] = require "support.skirmish"(),
}

-- Returns whether it was taken.
local function try(game, damaged)
  local world = game.world
  local function resolve(id)
    return game.resolve and (game.resolve(id) or { id = id }) or id
  end
  local before = world:save()
  local ok, message = pcall(world.restore, world, damaged, resolve)
  if ok then
    world:tick(0.25)
    local after = world:save()
    world:restore(after, resolve)
    assert(world:save() == after, "it does not save as it was restored")
  else
    assert(message:find("^world:restore: "), message)
    assert(world:save() == before, "a refused save changed the world")
  end
  game:take_log()
  return ok
end

for name, game in pairs(WORLDS) do
  local file = assert(io.open("tests/lua/fixtures/" .. name .. ".save", "rb"))
  local sound, taken = file:read("*a"), 0
  file:close()
  for seed = 1, rounds do
    local ok, result = pcall(try, game, damage(seed, sound))
    assert(ok, ("%s, seed %d: %s"):format(name, seed, tostring(result)))
    taken = taken + (result and 1 or 0)
  end
  assert(taken > rounds / 20 and taken < rounds, ("%s: %d were taken"):format(name, taken))
end
