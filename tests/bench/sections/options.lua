-- What each option adds to a tick of 1,000 agents that score one list of 1,000 targets by distance.
local new_random = require "support.random"
local race = require "bench.race"
local settings = require "bench.settings"
local u = require "utility"

local DT = 1 / 60

local nearness = u.distance("nearness", { range = { 1500, 0 } })
local ripe = u.input("ripe", { of = "target" })
local asked_if_ripe = u.input("asked", {
  of = "target",
  get = function(target)
    return target.ripe
  end,
})
local gates = { u.input("day", { of = "context" }), u.input "seats", ripe }

local function scatter(random, count, side)
  local objects = {}
  for i = 1, settings.size(count) do
    local x, y = random:between(0, side), random:between(0, side)
    objects[i] = { x = x, y = y, ripe = i % 200 == 0, seats = 1 }
  end
  return objects
end

local function ignore() end

local function pass()
  return true
end

local function fail()
  return false
end

local function raise()
  error("the same mistake")
end

-- A case has the action's options, and perhaps `select`, a number of `agents` or of `targets`, and
-- `crowded`, for agents that all start in one corner.
local function new_world(case)
  local random, options = new_random(3), { u.consider(nearness) }
  local agents = scatter(random, case.agents or 1000, case.crowded and 1 or 1000)
  for key, value in pairs(case.action or {}) do
    options[key] = value
  end
  options.targets = scatter(random, case.targets or 1000, 1000)
  local brain = u.brain { select = case.select, u.action("go", options) }
  local world = u.world { on_error = ignore, context = { day = true } }
  for _, agent in ipairs(agents) do
    world:add(agent, brain)
  end
  return world, agents
end

local function steady(name, case, versus)
  local world = new_world(case)
  for _ = 1, case.settle or 2 do
    world:tick(DT)
  end
  local function run()
    world:tick(DT)
  end
  return { name = name, run = run, versus = { versus } }
end

-- Cancelling is timed too, and so are the starts that follow.
local function all_starting(name, case, versus)
  local world, agents = new_world(case)
  local function run()
    for i = 1, #agents do
      world:cancel(agents[i])
    end
    world:tick(DT)
  end
  return { name = name, run = run, versus = { versus } }
end

local function run_race(title, rows)
  rows.title, rows.unit, rows.count, rows.seconds = title, "agent", settings.size(1000), 1.5
  race.run(rows)
end

local function race_steady_ticks()
  local plain = steady("plain", {})
  local function row(name, case, most)
    return steady(name, case, { plain, most and 1 / most })
  end
  local claim_near = { claim = "it", nearest = 4 }
  run_race("A steady tick", {
    plain,
    row("nearest = 4", { action = { nearest = 4 } }),
    row("claim", { action = { claim = "it" } }, 3),
    row("claim, capacity from a field", { action = { capacity = "seats" } }, 3),
    row("claim and nearest, too few", { action = claim_near, targets = 500 }, 3),
    row("the same, capacity from a field", {
      action = { capacity = "seats", nearest = 4 },
      targets = 500,
    }, 3),
    row("the same, and a filter of the pair", {
      action = { capacity = "seats", nearest = 4, filter = pass },
      targets = 500,
    }, 3),
    row("nearest, a field that few pass", { action = { nearest = 4, filter = ripe } }, 3),
    row("the same, a callback", { action = { nearest = 4, filter = asked_if_ripe } }, 3),
    row("the same, after other gates", { action = { nearest = 4, filter = gates } }, 3),
    row("retry_after", { action = { retry_after = 1 } }, 3),
    row("retry_after, 15 failures each", {
      action = { retry_after = 0.25, update = fail },
      settle = 20,
    }, 3),
    row("retry_after, 120 failures each", {
      action = { retry_after = 2, update = fail },
      settle = settings.check and 2 or 125,
    }),
    row("weighted { top = 3 }", { select = u.weighted { top = 3 } }, 5),
    row("weighted { min_ratio = 0.95 }", { select = u.weighted { min_ratio = 0.95 } }, 5),
    row("weighted", { select = u.weighted() }),
    row("softmax", { select = u.softmax() }),
    row("every update raises", { action = { update = raise } }, 10),
    row("every filter raises", { action = { filter = raise } }, 10),
  })
end

local function race_for_claims(size)
  local function case(action, crowded)
    return { action = action, crowded = crowded, agents = size, targets = size }
  end
  local plain = all_starting("plain", case {})
  local rows = {
    plain,
    all_starting("claim", case { claim = "it" }, { plain }),
    all_starting("claim, from one corner", case({ claim = "it" }, true), { plain }),
    all_starting("claim and nearest", case { claim = "it", nearest = 4 }, { plain }),
    all_starting("the same, from one corner", case({ claim = "it", nearest = 4 }, true), { plain }),
  }
  for _, row in ipairs(rows) do
    row.count = settings.size(size)
  end
  run_race(("A tick in which %d agents all start, among as many targets"):format(size), rows)
end

local function run()
  race_steady_ticks()
  race_for_claims(1000)
  race_for_claims(3000)
end

return { luajit = true, run = run }
