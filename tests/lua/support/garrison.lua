-- A small world that has some of everything that a save of version 2 adds. Its hooks keep no state of
-- their own. tests/lua/fixtures/v2/garrison.save is its save after `muster`.
local LoggedWorld = require "support.logged_world"
local u = require "utility"

local function build_brain(logged)
  local function step(name)
    return function(agent)
      logged:note(agent, name)
      u.wait(name == "lift" and 1 or 3)
    end
  end
  local steps = { step("lift"), step("carry") }
  local alarm = u.input("alarm", {
    of = "context",
    get = function()
      return logged.world:time() % 8 >= 3
    end,
  })
  local man =
    { targets = { "wall" }, capacity = 9, commit = "nerve", duration = 4, cooldown = "nerve" }
  return u.brain {
    logged:group("defend", { when = alarm, rank = 1, cooldown = 2, logged:action("man", man) }),
    logged:action("haul", { targets = { "crate" }, resume = true, steps = steps }),
  }
end

return function()
  local logged = LoggedWorld { on_error = false }
  local world, brain, agents = logged.world, build_brain(logged), {}
  for i, name in ipairs { "al", "bea", "caro", "dan" } do
    agents[i] = logged:add(name, brain, { nerve = i / 2 })
  end
  logged.brain, logged.agents = brain, agents
  function logged.muster()
    world:tick(1)
    world:tick(1)
    world:tick(1, { budget = 0 })
    for i = #agents, 1, -1 do
      world:decide(agents[i])
    end
    world:finish(agents[1])
    world:cooldown(agents[2], "haul", 7)
    world:set(agents[3], { paused = true })
    logged:take_log()
  end
  function logged.run()
    local log = {}
    for i, holder in ipairs(world:holders("wall")) do
      log[i] = holder.id
    end
    for tick = 1, 16 do
      world:set(agents[3], { paused = tick < 3 })
      logged:take_log()
      log[#log + 1] = logged:tick()
    end
    return log
  end
  return logged
end
