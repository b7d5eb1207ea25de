-- Two archers, after the example in the manual of Grail, a game AI library. An archer attacks when
-- healthy, or when too near death to care; in between it flees, if the opponent is close.
local u = require "utility"

local health = u.input("health", { range = { 0, 100 } })
local opponent = u.input("opponent", { field = "opponent.health", range = { 0, 100 } })
local distance = u.input("distance", { range = { 0, 100 } })

local archer = u.brain {
  u.action("attack", {
    aggregate = "product",
    u.consider(health, u.points { { 0, 1 }, { 0.25, 0 }, { 0.5, 0.25 }, { 1, 1 } }),
    u.consider(opponent, u.linear { m = -0.5, b = 1 }),
  }),
  u.action("flee", {
    aggregate = "min",
    u.consider(health, u.points { { 0, 0.25 }, { 0.25, 1 }, { 1, 0 } }),
    u.consider(distance, u.linear {}:invert()),
  }),
}

local function score_of(report, action)
  for _, candidate in ipairs(report.candidates) do
    if candidate.action == action then
      return candidate.score
    end
  end
end

print("health  opponent  distance  attack   flee  choice")
for _, me in ipairs {
  { health = 100, opponent = { health = 100 }, distance = 100 },
  { health = 12.5, opponent = { health = 100 }, distance = 100 },
  { health = 12.5, opponent = { health = 100 }, distance = 10 },
} do
  local report = archer:explain(me)
  local situation = ("%6g  %8g  %8g"):format(me.health, me.opponent.health, me.distance)
  local scores = ("%6.3f  %5.3f"):format(score_of(report, "attack"), score_of(report, "flee"))
  print(situation .. "  " .. scores .. "  " .. report.action)
end
