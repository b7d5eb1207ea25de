-- A shooter's soldiers choose between attacking, reloading and retreating. Weights set what
-- matters most; curves say when.
local u = require "utility"

local health = u.input("health", { range = { 0, 100 } })
local ammo = u.input("ammo", { range = { 0, "magazine" } })
local distance = u.distance("distance", { range = { 0, 50 } })
local enemy_health =
  u.input("enemy health", { of = "target", field = "health", range = { 0, 100 } })

-- A real game would cast a ray here. It is asked last, and only if the answer can matter.
local visible = u.input("visible", {
  of = "pair",
  get = function(_, enemy)
    return not enemy.hidden
  end,
})

local enemies = {
  { name = "sniper", x = 40, y = 10, health = 100 },
  { name = "brute", x = 12, y = 5, health = 60 },
  { name = "spy", x = 3, y = 4, health = 20, hidden = true },
}

local soldier = u.brain {
  u.action("attack", {
    weight = 2,
    targets = enemies,
    when = ammo,
    filter = visible,
    u.consider(distance, u.gaussian { c = 0.25, m = 0.25 }),
    u.consider(enemy_health, u.linear { m = -0.6, b = 1 }),
  }),
  u.action("reload", { u.consider(ammo, u.quadratic { c = 1 }) }),
  u.action("retreat", { weight = 5, u.consider(health, u.logistic { m = -14, c = 0.25 }) }),
  u.action("patrol", { fallback = true }),
}

local squad = {
  { name = "Alpha", x = 0, y = 0, health = 90, ammo = 24, magazine = 30 },
  { name = "Bravo", x = 45, y = 20, health = 75, ammo = 6, magazine = 8 },
  { name = "Charlie", x = 5, y = 5, health = 80, ammo = 0, magazine = 30 },
  { name = "Delta", x = 10, y = 0, health = 20, ammo = 12, magazine = 30 },
}

local decisions = soldier:decide_all(squad)
for i, member in ipairs(squad) do
  local target = decisions.target[i]
  local choice = decisions.action[i] .. (target and " " .. target.name or "")
  print(("%-8s %-14s %.2f"):format(member.name, choice, decisions.score[i]))
end

print("\nWhy does Delta retreat?\n")
print(soldier:explain(squad[4]))
