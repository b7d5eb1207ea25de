-- What each kind of thing offers to villagers. Nobody is told how to make bread: a villager who
-- wants a meal finds the cheapest chain of `gives` that meets its `needs`.

local deeds = require "game.deeds"
local senses = require "ai.senses"
local u = require "utility"

---An action that a villager walks to, unless the place is dangerous or cannot be reached.
---@param name string
---@param options utility.ActionDefinition
---@return utility.Action
local function job(name, options)
  options[1] = u.consider(senses.safe)
  options.approach, options.retry_after = deeds.walk, 5
  return u.action(name, options)
end

return {
  -- Means: these are done only on the way to something else.
  wheat = job("reap", { means = true, gives = { wheat = true }, duration = 3, capacity = 10 }),
  tree = job("chop", { means = true, gives = { wood = true }, duration = 3, capacity = 2 }),
  well = job("draw water", { means = true, gives = { water = true }, duration = 1 }),
  mill = job("grind", {
    means = true,
    needs = { wheat = true },
    gives = { wheat = false, flour = true },
    duration = 2,
  }),
  oven = job("bake", {
    means = true,
    needs = { flour = true, water = true },
    gives = { flour = false, water = false, bread = true },
    duration = 3,
  }),
  food = job("pick up", {
    means = true,
    gives = { bread = true },
    capacity = "loaves",
    duration = 0.5,
    done = deeds.take_loaf,
  }),

  -- Purposes: these satisfy a goal.
  table = job("dine", {
    needs = { bread = true },
    gives = { bread = false },
    effects = { hunger = -12, loneliness = -2 },
    duration = 4,
  }),
  granary = job("stock", {
    needs = { bread = true },
    gives = { bread = false },
    effects = { duty = -10 },
    duration = 1,
    done = deeds.store_loaf,
  }),
  rubble = job("mend", {
    needs = { wood = true },
    gives = { wood = false },
    effects = { duty = -14 },
    weight = 1.3,
    capacity = 1,
    duration = 3,
    done = deeds.mend,
  }),
  house = job("sleep", { effects = { fatigue = -10 }, duration = 10, capacity = 4 }),
  fire = job("chat", { effects = { loneliness = -8 }, duration = 6, capacity = 10 }),
}
