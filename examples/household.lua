-- A day in a household. The brain knows only its goals: everything that there is to do is offered by
-- an object, and the brain plans the steps that lead to it. The world raises the goals, and applies
-- what each action satisfies and gives. Time is in hours.
local u = require "utility"

local world = u.world()

local function announce(person, object)
  local minutes = math.floor(world:time() * 60 + 0.5) + 7 * 60
  local action = world:current(person)
  local clock = ("%02d:%02d"):format(math.floor(minutes / 60) % 24, minutes % 60)
  print(("%s  %-4s %s (%s)"):format(clock, person.name, action, object.name))
end

local interruptions = 0

local function count_interruptions(_, _, reason)
  interruptions = interruptions + (reason == "done" and 0 or 1)
end

-- Has an object offer something to one person at a time, who sees it through from its first step.
local function offer(object, name, definition)
  definition.claim, definition.commit = "use", true
  definition.start, definition.stop = announce, count_interruptions
  world:advertise(object, u.action(name, definition))
end

-- Has it offer something that is only worth doing for what it leads to.
local function offer_means(object, name, definition)
  definition.means, definition.duration, definition.start = true, 0.1, announce
  world:advertise(object, u.action(name, definition))
end

-- Without a threshold, people would keep every goal at 0 with sips and naps.
local function feels(goal, level)
  return u.input(goal, { range = { level, level + 1 } })
end

local kettle, bed, sofa = { name = "kettle" }, { name = "bed" }, { name = "sofa" }
offer(kettle, "make tea", { when = feels("thirst", 3), effects = { thirst = -5 }, duration = 0.25 })
offer(bed, "sleep", { when = feels("tiredness", 5), effects = { tiredness = -9 }, duration = 4 })
offer(sofa, "read", { when = feels("boredom", 2), effects = { boredom = -2 }, duration = 1 })

local hook, door = { name = "hook" }, { name = "door", locked = true }
offer_means(hook, "take the key", { gives = { has_key = true } })
offer_means(door, "unlock", {
  needs = { has_key = true },
  gives = { door_locked = false },
  stop = function(_, _, reason)
    door.locked = reason ~= "done"
  end,
})
offer(door, "go for a walk", {
  needs = { door_locked = false },
  when = feels("boredom", 3),
  effects = { boredom = -6, tiredness = 0.5 },
  duration = 1.5,
})

-- Whoever sets out to cook holds the oven already, so nobody else fetches food for it.
local fridge, oven = { name = "fridge" }, { name = "oven" }
offer_means(fridge, "take raw food", { gives = { has_food = true } })
offer_means(oven, "insert raw food", {
  needs = { has_food = true },
  gives = { has_food = false, food_in_oven = true },
})
offer(oven, "cook", {
  needs = { food_in_oven = true },
  gives = { food_in_oven = false },
  when = feels("hunger", 3),
  effects = { hunger = -6 },
  duration = 0.75,
})

local brain = u.brain {
  adverts = true,
  simulate_goals = true,
  goals = {
    u.goal("hunger", { rate = 0.7, weight = 2 }),
    u.goal("thirst", { rate = 0.6 }),
    u.goal("tiredness", { rate = 0.3 }),
    u.goal("boredom", { rate = 0.6 }),
  },
  -- The door is the same for everyone. The other facts are each person's own fields.
  facts = {
    door_locked = function()
      return door.locked
    end,
  },
  u.action("potter about", { fallback = true }),
}

local people = {
  { name = "Mum", hunger = 3, thirst = 4, tiredness = 1, boredom = 1 },
  { name = "Teen", hunger = 1, thirst = 1, tiredness = 0.5, boredom = 5 },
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
