-- A day in a household. The brain knows only its needs: everything that there is to do is offered by
-- an object, and the world raises the needs and applies the effects. Time is in hours.
local u = require "utility"

local world = u.world()

local function announce(person, object)
  local minutes = math.floor(world:time() * 60 + 0.5) + 7 * 60
  local action = world:current(person)
  local format = "%02d:%02d  %-4s %s (%s)"
  print(
    format:format(math.floor(minutes / 60) % 24, minutes % 60, person.name, action, object.name)
  )
end

local interruptions = 0

-- Has an object offer something for one person at a time. `done` is what it changes in the house.
local function offer(object, name, definition, done)
  definition.claim, definition.commit, definition.start = "use", true, announce
  function definition.stop(person, _, reason)
    if reason ~= "done" then
      interruptions = interruptions + 1
    elseif done then
      done(person)
    end
  end
  world:advertise(object, u.action(name, definition))
end

-- Without a threshold, people would keep every need at 0 with sips and naps.
local function feels(need, level)
  return u.input(need, { range = { level, level + 1 } })
end

local kettle = { name = "kettle" }
offer(kettle, "make tea", { when = feels("thirst", 3), effects = { thirst = -5 }, duration = 0.25 })

local bed = { name = "bed" }
offer(bed, "sleep", { when = feels("tiredness", 5), effects = { tiredness = -9 }, duration = 4 })

local sofa = { name = "sofa" }
offer(sofa, "read", { when = feels("boredom", 2), effects = { boredom = -2 }, duration = 1 })

-- A step that satisfies nothing by itself advertises a little of what it leads to.
local hook, door = { name = "hook", key = true }, { name = "door", locked = true }
offer(hook, "take the key", {
  filter = u.input("key", { of = "target" }),
  effects = { boredom = -0.5 },
  duration = 0.1,
}, function(person)
  hook.key, person.has_key = false, true
end)

offer(door, "unlock", {
  when = u.input("has_key", { default = false }),
  effects = { boredom = -0.5 },
  duration = 0.1,
}, function()
  world:withdraw(door, "unlock")
  offer(door, "go for a walk", {
    when = feels("boredom", 3),
    effects = { boredom = -6, tiredness = 0.5 },
    duration = 1.5,
  })
end)

local fridge, oven = { name = "fridge" }, { name = "oven", full = false }

offer(fridge, "take raw food", {
  when = {
    feels("hunger", 4),
    function(person)
      return not person.has_food
    end,
  },
  effects = { hunger = -1 },
  duration = 0.1,
}, function(person)
  person.has_food = true
end)

offer(oven, "insert raw food", {
  when = u.input("has_food", { default = false }),
  filter = function()
    return not oven.full
  end,
  effects = { hunger = -1 },
  duration = 0.1,
}, function(person)
  person.has_food, oven.full = false, true
end)

offer(oven, "cook", {
  filter = u.input("full", { of = "target" }),
  effects = { hunger = -6 },
  duration = 0.75,
}, function()
  oven.full = false
end)

local brain = u.brain {
  adverts = true,
  simulate_goals = true,
  goals = {
    u.goal("hunger", { rate = 0.7, weight = 2 }),
    u.goal("thirst", { rate = 0.6 }),
    u.goal("tiredness", { rate = 0.3 }),
    u.goal("boredom", { rate = 0.6 }),
  },
  u.action("potter about", { fallback = true }),
}

local people = {
  { name = "Mum", hunger = 3, thirst = 4, tiredness = 1, boredom = 1 },
  { name = "Teen", hunger = 1, thirst = 1, tiredness = 0.5, boredom = 3 },
}
for _, person in ipairs(people) do
  world:add(person, brain)
end

local worst_hunger = 0
for _ = 1, 24 * 20 do
  world:tick(1 / 20)
  for _, person in ipairs(people) do
    worst_hunger = math.max(worst_hunger, person.hunger)
  end
end
print(("worst hunger %.1f, %d actions left unfinished"):format(worst_hunger, interruptions))
