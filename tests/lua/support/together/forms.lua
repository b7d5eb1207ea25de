-- The three forms that a game's brains take: a script's, a script's whose inputs a host supplies on its
-- threads, and compiled for C. Each has:
--   new_world(settings), close()
--   declared      its own brain or advert for each of the game's
--   has_entities  whether it takes and gives ids in place of objects
local advert = require "utility.declare.advert"
local c = require "support.together.c"
local new_compiled = require "support.together.compiled"
local u = require "utility"
local value = require "utility.declare.value"

local function new_scripted()
  local form = { name = "Lua", declared = {} }
  function form.new_world(_, settings)
    return u.world(settings)
  end
  function form.close() end
  return form
end

local function new_hosted(game, sources, workers)
  local form, host = { name = "a host", declared = {}, has_entities = true }, c.new_host(workers)
  local brains, adverts = game:declare()
  for i, brain in ipairs(brains) do
    form.declared[game.brains[i]] = brain
    sources:bind_host(host, value.spec(brain).plan)
    c.attach(host, brain)
  end
  for _, offer in ipairs(game.scene.offers) do
    form.declared[game.adverts[offer]] = adverts[offer]
    sources:bind_host(host, advert.plan(adverts[offer]))
  end
  function form.new_world(_, settings)
    local world = u.world(settings)
    c.attach(host, world)
    return world
  end
  function form.close()
    game:count("ticks on a host's threads", c.destroy_host(host))
  end
  return form
end

return function(game, sources, workers)
  local hosted = new_hosted(game, sources, workers)
  return { new_scripted(), hosted, new_compiled(game, sources, workers) }
end
