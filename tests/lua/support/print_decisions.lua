-- Prints the instruction set, then every bit of many decisions, for specs to compare between
-- processes. Usage: lua print_decisions.lua BRAINS
package.path = "tests/lua/?.lua;" .. package.path
local new_random = require "support.random"
local random_brain = require "support.random_brain"
local u = require "utility"

local function show(action, target, score)
  print(("%s %s %.9g"):format(action or "-", target and target.id or "-", score or 0))
end

local function show_terms(terms)
  for _, term in ipairs(terms or {}) do
    show(term.name, nil, term.score)
    show_terms(term.terms)
  end
end

print(u.simd)
local selectors = { u.best(), u.weighted(), u.softmax() }
for seed = 1, tonumber(arg[1]) do
  local scene = random_brain.scene(seed, { targets = seed % 4 > 0 })
  local brain =
    random_brain.build(scene, { select = selectors[seed % 3 + 1], smooth = seed % 2 == 0 })
  local agents, options = random_brain.agents(scene, 37), { context = scene.context }
  local results = brain:decide_all(agents, options)
  for i, agent in ipairs(agents) do
    show(results.action[i], results.target[i], results.score[i])
    show(brain:decide(agent, options))
  end
  for _, candidate in ipairs(brain:explain(agents[1], options).candidates) do
    show(candidate.action, candidate.target, candidate.score)
    show_terms(candidate.terms)
  end
end

-- Where vector instructions are likeliest to differ: overflow, underflow and signed zeros.
local random, x = new_random(1), u.input("x")
local function extreme()
  return random:pick { 1, -1 } * random:pick { 1e-15, 1e-7, 0.3, 1, 2, 90, 1e7, 1e15 }
end
local edges = {}
for i, level in ipairs { 0, -0.0, 1e-45, 1e-38, 1e-7, 0.3, 0.5, 1 - 1e-7, 1 } do
  edges[i] = { x = level }
end
for _ = 1, tonumber(arg[1]) do
  for kind in ("quadratic logistic logit gaussian exponential sine smoothstep"):gmatch("%a+") do
    local curve =
      u[kind] { m = extreme(), k = extreme(), c = extreme(), b = random:pick { 0, 0.5 } }
    local brain = u.brain { u.action(kind, { u.consider(x, curve) }) }
    for _, score in ipairs(brain:decide_all(edges).score) do
      show(kind, nil, score)
    end
  end
end

local tied = {}
for i, name in ipairs { "north", "south", "east", "west", "up", "down" } do
  tied[i] = u.action(name, { targets = { { id = "first" }, { id = "second" } } })
end
show(u.brain(tied):decide {})
