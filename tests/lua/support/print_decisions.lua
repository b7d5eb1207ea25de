-- Prints the instruction set, then every bit of many decisions, for specs to compare between
-- processes. Usage: lua print_decisions.lua BRAINS
package.path = "tests/lua/?.lua;" .. package.path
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
  local brain = random_brain.build(scene, { select = selectors[seed % 3 + 1] })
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

local tied = {}
for i, name in ipairs { "north", "south", "east", "west", "up", "down" } do
  tied[i] = u.action(name, { targets = { { id = "first" }, { id = "second" } } })
end
show(u.brain(tied):decide {})
