-- A small world that has some of everything that a save holds. Its hooks keep no state of their
-- own, so two markets whose worlds agree go on agreeing. tests/lua/fixtures/v1/market.save is the save of
-- `market(1)` after 15 ticks.
local LoggedWorld = require "support.logged_world"
local u = require "utility"

local function build_brain(logged, stalls)
  local function haggle(agent, stall)
    local luck = (math.floor(logged.world:time() * 4) + #agent.id + stall.id) % 7
    if luck < 2 then
      return luck == 0
    end
  end
  local rested = u.since("rested", { action = "buy", range = { 0, 2 } })
  return u.brain {
    select = u.weighted { reroll = 1.5 },
    momentum = 0.1,
    adverts = true,
    logged:action("buy", { targets = stalls, claim = "queue", retry_after = 2, update = haggle }),
    logged:action("stroll", { duration = 0.75, commit = true, cooldown = 1, u.consider(rested) }),
    logged:action("idle", { fallback = true }),
  }
end

-- With `backwards`, agents and adverts are added in the opposite order.
return function(seed, backwards)
  local logged = LoggedWorld { seed = seed, budget = 4, on_error = false }
  local stalls = { { id = 1 }, { id = 2 }, { id = 3 } }
  local brain = build_brain(logged, stalls)
  local names = { "al", "bea", "caro", "d'Or 100%", "e\nve", "Zo\195\171" }
  local sit = logged:action("sit", { duration = 1, capacity = 1, weight = 0.5 })
  logged.agents = {}
  for i = 1, #names do
    local place = backwards and #names + 1 - i or i
    logged.agents[place] = logged:add(names[place], brain, nil, { interval = place % 3 * 0.4 })
    if place <= 2 then
      logged.world:advertise({ id = "bench" .. place }, sit)
    end
  end
  function logged.resolve(id)
    return stalls[id]
  end
  function logged.run(ticks)
    local log = {}
    for tick = 1, ticks do
      log[tick] = logged:tick(0.25)
    end
    return log
  end
  return logged
end
