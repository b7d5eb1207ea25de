-- Prints the instruction set, a decision, and then every digit of many scores, which must be the
-- same however the library was built. It passes through each curve, aggregator and selector.
local u = require "utility"

local curves = {
  u.linear { m = 0.83, c = 0.07, b = 0.11 },
  u.quadratic { m = 0.9, k = 2.7, b = 0.03 },
  u.logistic { m = -7.3, c = 0.41 },
  u.logit { m = 9.1 },
  u.gaussian { m = 0.27, c = 0.63 },
  u.exponential { m = -3.3 },
  u.reciprocal { m = 0.13, c = -0.1 },
  u.sine { m = 1.7, k = 0.45 },
  u.smoothstep { m = 0.9, k = 0.7, b = 0.1 },
  u.step { c = 0.3, k = 0.6, b = 0.2 },
  u.points { { 0, 0.1 }, { 0.37, 0.9 }, { 1, 0.3 } },
  u.points { { 0, 0.1 }, { 0.37, 0.9 }, { 1, 0.3 }, smooth = true },
}
local aggregators = { "geomean", "product", "compensated", "min", "max", "mean", "sum", "rms" }
local health = u.input("health", { range = { 3, 97 } })
local distance = u.distance("distance", { range = { 0, 70 } })

local agents = {}
for i = 1, 40 do
  agents[i] = { health = i * 2.43, x = i * 37 % 41 * 1.1, y = i * 17 % 43 * 0.9 }
end

local function print_decisions(definition)
  local result, words = u.brain(definition):decide_all(agents, { seed = 7 }), {}
  for i, score in ipairs(result.score) do
    words[i] = ("%s:%.9g"):format(tostring(result.action[i]), score)
  end
  print(table.concat(words, " "))
end

local function action(i, aggregate)
  return u.action(aggregate, {
    aggregate = aggregate,
    targets = agents,
    nearest = 3,
    u.consider(health, curves[i]),
    u.consider(distance, curves[i % #curves + 1]),
    u.consider(health, curves[(i + 4) % #curves + 1]),
  })
end

print(u.simd)
print((u.brain {
  u.action("fight", { u.consider(health) }),
  u.action("flee", { u.consider(health, u.linear {}:invert()) }),
}:decide { health = 25 }))

for i = 1, #curves do
  for _, aggregate in ipairs(aggregators) do
    print_decisions { action(i, aggregate) }
  end
  print_decisions { select = u.weighted {}, action(i, "geomean"), action(i, "rms") }
  print_decisions { select = u.softmax {}, action(i, "min"), action(i, "mean") }
  print_decisions {
    goals = { u.goal("health", { rate = 0.3, power = 1 + i / 7 }) },
    speed = 1.7,
    u.action("rest", { targets = agents, effects = { health = -4.1 }, duration = 0.7 }),
  }
end

-- A build must not lose its tests for NaN to -ffast-math.
local brain = u.brain { u.action("fight", { u.consider(health) }) }
print(
  (pcall(brain.decide, brain, { health = 0 / 0 })),
  (pcall(brain.decide_all, brain, { { health = 0 / 0 } }))
)
