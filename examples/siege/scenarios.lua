-- What must hold however the numbers are tuned. `utility test project.lua scenarios.lua` proves each
-- for every value in its ranges, and for every value of the inputs that it leaves out.

local people = require "game.people"

---A scenario about every personality that the game can draw for that kind of person.
---@param kind string
---@param name string
---@param scenario table
---@return table
local function any(kind, name, scenario)
  scenario.brain, scenario.name = kind, ("a %s %s"):format(kind, name)
  for _, trait in ipairs(people[kind].traits) do
    if trait[1] ~= "pace" then -- Only the game reads that.
      scenario.given[trait[1]] = { trait[2], trait[3] }
    end
  end
  return scenario
end

local slight = { 0, 3 }

return {
  any(
    "villager",
    "in danger drops its work",
    { given = { danger = { 0.8, 5 } }, expect = "afraid" }
  ),
  any("villager", "in safety does not run", { given = { danger = { 0, 0.1 } }, avoid = "afraid" }),
  any("villager", "that starves takes dropped food before it bakes", {
    given = {
      hunger = { 10, 12 },
      fatigue = slight,
      loneliness = slight,
      duty = slight,
      bread = false,
      flour = false,
      danger = 0,
      ["danger there"] = 0,
      travel = { 0, 4 },
    },
    expect = "pick up",
  }),
  any("villager", "goes to no work where raiders are", {
    given = { danger = 0, ["danger there"] = { 1.5, 9 } },
    expect = "idle",
  }),
  any("guard", "that is fit shoots what it sees", {
    given = {
      health = { 40, 100 },
      visible = 1,
      distance = { 0, 7 },
      loot = { false, true },
      ["target health"] = { 1, 100 },
    },
    expect = "shoot",
  }),
  any("guard", "that is badly hurt falls back", {
    given = { health = { 1, 30 }, distance = { 0, 75 } },
    expect = "recover",
  }),
  any(
    "raider",
    "with loot makes off",
    { given = { loot = true, distance = { 0, 75 } }, expect = "escape" }
  ),
  any("raider", "plunders no empty granary", { given = { loaves = 0 }, avoid = "plunder" }),
  any("raider", "that is unhurt never hides", { given = { health = 100 }, avoid = "take cover" }),
  any("raider", "breaks no wall while it can walk nearer unseen", {
    given = {
      loot = false,
      ["effort here"] = { 20, 100 },
      ["effort there"] = { 0, 18 },
      ["defence there"] = 0,
      walk = { 0, 8 },
    },
    avoid = "breach",
  }),
}
