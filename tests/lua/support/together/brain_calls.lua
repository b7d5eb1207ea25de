-- Outside a world, all the calls of a brain must agree with each other, and in every form.
local answers = require "support.together.answers"
local random_brain = require "support.random_brain"
local value = require "utility.declare.value"

local brain_calls = {}

local function choice_at(batch, i)
  return batch.action[i] or nil, batch.target[i] or nil, batch.action[i] and batch.score[i] or nil
end

-- Gives a list of the values of all the answers.
local function ask_all(game, form, brain, place, seed)
  local own, context = form.declared[brain] or brain, game.scene.context
  local agents, all = {}, {}
  for i, agent in ipairs(game.agents) do
    agents[i] = form.has_entities and agent.id or agent
  end
  local function keep(...)
    local values = answers.flatten(game, ...)
    for _, item in ipairs(values) do
      all[#all + 1] = item
    end
    return values
  end
  local before = own:decide_all(agents, { context = context, seed = seed + 1 })
  local batch = own:decide_all(agents, { context = context, seed = seed, current = before })
  for i = 1, #agents do
    keep(choice_at(before, i))
    keep(choice_at(batch, i))
  end
  local agent, options = agents[place], { context = context, seed = seed }
  options.current, options.target = choice_at(before, place)
  local wanted, report = keep(own:decide(agent, options)), own:explain(agent, options)
  local plan = own:plan(agent, options)
  keep(report, plan, own:top(agent, nil, options))

  local function expect(what, ...)
    answers.expect_same(wanted, answers.flatten(game, ...), what .. " against decide", form.name)
  end
  local step = plan and plan[1] or {}
  expect("explain", report.action, report.target, report.score)
  expect("plan", step.action, step.target, report.score)
  -- In a batch, only the first agent has the draws that it has alone.
  for i = 1, value.spec(brain).plan.select.kind == "best" and #agents or 1 do
    options.current, options.target = choice_at(before, i)
    wanted = keep(own:decide(agents[i], options))
    expect("decide_all", choice_at(batch, i))
  end
  return all
end

function brain_calls.compare_forms(game, forms, random)
  local brain, wanted = random:pick(game.brains), nil
  local place, seed = random:integer(1, #game.agents), random:integer(0, 99)
  for _, form in ipairs(forms) do
    local values = ask_all(game, form, brain, place, seed)
    wanted = wanted or values
    answers.expect_same(wanted, values, "the calls of a brain", form.name)
  end
  game:count("decisions of brains", 2 * #game.agents)
end

-- What a batch shares between its agents goes wrong only for some mixtures of them, so this tries many.
function brain_calls.compare_batches(game, random)
  local crowd, context = random_brain.agents(game.scene, 48), game.scene.context
  local brain = game.brains[game.variant.select and 3 or 1]
  local wanted = {}
  for _, agent in ipairs(crowd) do
    wanted[agent] = answers.flatten(game, brain:decide(agent, { context = context }))
  end
  for _ = 1, 30 do
    local agents = {}
    for i = 1, random:pick { 2, 3, 5, 9, 40 } do
      agents[i] = random:pick(crowd)
    end
    local batch = brain:decide_all(agents, { context = context })
    for i, agent in ipairs(agents) do
      local got = answers.flatten(game, choice_at(batch, i))
      answers.expect_same(wanted[agent], got, "decide_all against decide", "Lua")
    end
    game:count("decisions of brains", #agents)
  end
end

return brain_calls
