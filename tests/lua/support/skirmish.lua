-- A small world whose save has points in every kind of line that has a target.
-- tests/lua/fixtures/v2/skirmish.save is its save after `muster`.
local LoggedWorld = require "support.logged_world"
local u = require "utility"

local SHAPES = {
  { width = 9, height = 7, cell = 0.1, origin = { -0.3, -0.25 }, position = { "x", "the z,%" } },
  { width = 4, height = 4, cell = 2, origin = { -4, -4 }, position = { "x", "the z,%" } },
}

local function brain_on(logged, grid)
  local function note(word)
    return function(agent, point, reason)
      logged:note(agent, word, tostring(point), type(reason) == "string" and reason or nil)
    end
  end
  return u.brain {
    select = u.weighted {},
    u.action("hold", {
      targets = u.around { grid = grid, radius = 1.5 * grid.cell },
      claim = "spot",
      duration = 3,
      retry_after = 6,
      start = note("start"),
      stop = note("stop"),
    }),
  }
end

-- With `is_reversed`, its grids get their points in the other order.
return function(is_reversed)
  local logged, brains, agents = LoggedWorld { on_error = false, seed = 4 }, {}, {}
  local world = logged.world
  for _, i in ipairs(is_reversed and { 2, 1 } or { 1, 2 }) do
    brains[i] = brain_on(logged, u.grid(SHAPES[i]))
  end
  for i, name in ipairs { "al", "bea", "caro", "dan" } do
    agents[i] = logged:add(name, brains[i % 2 + 1], { x = 0, ["the z,%"] = 0 })
  end
  function logged.muster()
    world:tick(1)
    world:finish(agents[1], false)
    world:tick(1)
    world:claim(agents[2], brains[1]:top(agents[2])[1].target, "lookout")
    world:force(agents[3], "hold", brains[2]:top(agents[3])[2].target)
    logged:take_log()
  end
  function logged.run()
    local log = {}
    logged:take_log()
    for tick = 1, 10 do
      log[tick] = logged:tick()
    end
    return table.concat(log, "\n")
  end
  return logged
end
