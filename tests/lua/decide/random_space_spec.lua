-- A brain with spatial inputs and points decides exactly as its twin with callbacks and tables does.
local equal = require("support.expect_reference").equal
local maps = require "support.maps"
local new_scene = require "support.twin_brains"
local u = require "utility"

local function words(scene, action, target, score)
  local is_point = type(target) == "userdata"
  local id = is_point and 0xC0000000 + maps.cell_of(scene.map, target) or target and target.id
  return ("%s %.0f %.9g"):format(action or "-", id or 0, score or 0)
end

local function list_words(scene, candidates)
  local lines = {}
  for i, each in ipairs(candidates) do
    lines[i] = words(scene, each.action, each.target, each.score) .. (each.status or "")
  end
  return table.concat(lines, "\n")
end

-- In a batch, an agent has other draws.
local function expect_calls(scene, where, agent, in_batch)
  local real, twin = scene.real.brain, scene.twin.brain
  local options = { context = scene.context, seed = 3 }
  local report, wanted = real:explain(agent, options), words(scene, twin:decide(agent, options))
  equal(wanted, scene.is_random and wanted or in_batch, where .. ", decide_all")
  equal(wanted, words(scene, real:decide(agent, options)), where .. ", decide")
  equal(wanted, words(scene, report.action, report.target, report.score), where .. ", explain")
  equal(
    list_words(scene, twin:explain(agent, options).candidates),
    list_words(scene, report.candidates),
    where .. ", candidates"
  )
  equal(
    list_words(scene, twin:top(agent, nil, options)),
    list_words(scene, real:top(agent, nil, options)),
    where .. ", top"
  )
end

local function expect_batches(scene, where)
  local real, twin
  for round = 1, 2 do
    local context, agents = scene.context, scene.agents
    real = scene.real.brain:decide_all(
      agents,
      { context = context, seed = 3, current = real, out = real }
    )
    twin = scene.twin.brain:decide_all(agents, { context = context, seed = 3, current = twin })
    for i, agent in ipairs(agents) do
      local wanted = words(scene, twin.action[i], twin.target[i], twin.score[i])
      equal(
        wanted,
        words(scene, real.action[i], real.target[i], real.score[i]),
        where .. ", agent " .. i
      )
      if round == 1 and i % 128 == 1 then
        expect_calls(scene, where, agent, wanted)
      end
    end
    scene:change_level()
  end
end

local function expect_worlds(scene, where)
  local worlds, agents = {}, scene.agents
  for _, form in ipairs { scene.real, scene.twin } do
    local world = u.world { context = scene.context, seed = 5 }
    for _, agent in ipairs(agents) do
      world:add(agent, form.brain)
    end
    for i = 1, math.min(#scene.things, 3) do
      world:advertise(scene.things[i], form.advert)
    end
    worlds[#worlds + 1] = world
  end
  local real, twin = worlds[1], worlds[2]
  for tick = 1, 3 do
    real:tick(0.5)
    twin:tick(0.5)
    for i, agent in ipairs(agents) do
      local wanted = words(scene, twin:current(agent))
      equal(
        wanted,
        words(scene, real:current(agent)),
        ("%s, tick %d, agent %d"):format(where, tick, i)
      )
    end
    local failing = scene.random:pick(agents)
    real:finish(failing, false)
    twin:finish(failing, false)
    scene:move(scene.random:pick(agents))
    scene:change_level()
  end
  local wanted = list_words(scene, twin:explain(agents[1]).candidates)
  equal(wanted, list_words(scene, real:explain(agents[1]).candidates), where .. ", explain")
end

describe("a random brain with spatial inputs decides as its twin with callbacks", function()
  for name, expect_same in pairs {
    ["in every call"] = expect_batches,
    ["in a world"] = expect_worlds,
  } do
    it(name, function()
      maps.rounds(50, function(random, where)
        expect_same(new_scene(random, random:pick { 1, 2, 7, 18 }), where)
      end)
    end)

    it(name .. ", for more agents than a block has", function()
      maps.rounds(2, function(random, where)
        expect_same(new_scene(random, random:integer(257, 300)), where)
      end)
    end)
  end
end)
