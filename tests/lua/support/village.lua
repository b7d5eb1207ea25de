-- A seeded world that uses all that a trace has to capture: momentum, timers, claims, commitment,
-- forced actions, removals, adverts and goals, over a random brain.
local new_random = require "support.random"
local random_brain = require "support.random_brain"
local u = require "utility"

local village = {}

local function add_state(random, definition, name)
  definition.cooldown = random:maybe(0.3, 0.35)
  definition.retry_after = random:maybe(0.4, 0.5)
  definition.commit = random:maybe(0.2, random:pick { true, 0.3 })
  definition.capacity = definition.targets and random:maybe(0.5, random:integer(1, 2))
  if not definition.fallback and random:chance(0.3) then
    local since = u.since("since " .. name, { range = { -1, 1 } })
    table.insert(definition, u.consider(since))
    table.insert(definition, u.consider(u.running("running", { range = { 2, -1 } })))
  end
end

local function advert(random, scene, name)
  local goal = scene.goals and random:pick(scene.goals).name
  return u.action(name, {
    u.consider(u.input("reach", { of = "target", range = { 0, 50 } })),
    u.consider(u.distance("way", { range = { 90, 0 } })),
    u.consider(u.input("thirst", { field = "salt" }), u.quadratic { b = 0.2 }),
    u.consider(u.running("at it", { range = { 1, -1 } })),
    weight = random:pick { 1, 3, "zeal" },
    effects = goal and { [goal] = -3, nothing = -1 },
    duration = 0.3,
    capacity = random:maybe(0.5, 1),
    nearest = random:maybe(0.3, 1),
  })
end

-- Returns { world, brain, agents, tick }. `tick()` moves everything, and returns what all are doing.
function village.new(seed, select)
  local random, scene = new_random(seed), random_brain.scene(seed)
  local has_adverts = seed % 3 == 0
  local brain = random_brain.build(scene, {
    select = select,
    adverts = has_adverts,
    edit_action = function(definition, name)
      add_state(random, definition, name)
    end,
  })
  local world = u.world { seed = seed, context = scene.context }
  local agents, moods = random_brain.agents(scene, 6), random_brain.agents(scene, 60)
  for i, agent in ipairs(agents) do
    world:add(agent, brain, { interval = i > 4 and 0.25 or nil })
  end
  local offers = { advert(random, scene, "use"), advert(random, scene, "act1") }
  for i, object in ipairs(has_adverts and scene.lists[2] or {}) do
    world:advertise(object, i % 3 == 0 and advert(random, scene, "use") or offers[i % 3])
  end

  local function stir(agent)
    local mood, id = random:pick(moods), agent.id
    for key, item in pairs(mood) do
      agent[key] = item
    end
    agent.id = id
  end

  local function tick()
    local agent, event = random:pick(agents), random:integer(1, 8)
    stir(random:pick(agents))
    scene.context.context1 = event == 8 and random:pick(moods).context1 or scene.context.context1
    if event <= 3 then
      world:finish(agent, event == 1)
    elseif event == 4 and not scene.actions[1].list then
      world:force(agent, scene.actions[1].name)
    elseif event == 5 and type(agent.id) == "number" then
      world:remove(agent)
      world:add(agent, brain)
    end
    world:tick(0.1)
    local doing = {}
    for i, each in ipairs(agents) do
      local action, target, score = world:current(each)
      doing[i] = { action, target and target.id, score }
    end
    return doing
  end
  return { world = world, brain = brain, agents = agents, tick = tick }
end

return village
