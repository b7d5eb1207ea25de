local new_random = require "support.random"
local random_brain = require "support.random_brain"
local regions = require "support.regions"
local rounds = require "support.rounds"
local routes = require "utility.tune.studio.routes"
local situation = require "utility.tune.model.situation"
local text = require "utility.text"
local tune = require "utility.tune"
local u = require "utility"

local KINDS = { {}, { groups = true }, { planning = true }, { groups = true, world = true } }

local revision = 0

-- Returns a function that asks a route about that brain, until it has the whole answer.
local function studio_of(brain)
  local model, open = situation.model(brain), {}
  function open.model()
    return model
  end
  function open.subject()
    return brain
  end
  revision = revision + 1
  local session = { edits = { revision = revision } }
  function session.brain()
    return open
  end
  return function(route, asked)
    local answer
    asked.revision = asked.revision or session.edits.revision
    repeat
      answer = routes[route](session, asked)
    until not answer.pending
    return answer
  end
end

-- It leaves out about half of the values, so that those are assumed.
local function random_situation(random, model)
  local given = regions.sample(random, model, regions.draw(random, model, 1))
  local function thin(values)
    for _, name in ipairs(text.sorted_keys(values)) do
      values[name] = (not model.by_name[name] or random:chance(0.5) or nil) and values[name]
    end
  end
  thin(given)
  for _, action in ipairs(text.sorted_keys(given.targets)) do
    for _, target in ipairs(given.targets[action]) do
      thin(target)
    end
  end
  return given
end

local function random_case(seed)
  local options, random = { actions = 4 }, new_random(seed)
  for key, flag in pairs(KINDS[seed % #KINDS + 1]) do
    options[key] = flag
  end
  local brain = random_brain.build(random_brain.scene(seed, options))
  local model = situation.model(brain)
  return brain, model, random_situation(random, model), random
end

local function is_chosen(brain, given, action)
  local report = tune.explain(brain, given)
  return report.action == action or report.purpose == action
end

describe("what the studio offers to click", function()
  it("makes the action win, for every remedy in random brains", function()
    local followed, edited = 0, 0
    for seed in rounds.seeds(1, 24) do
      local brain, model, given, random = random_case(seed)
      local ask, action = studio_of(brain), random:pick(model.plan.actions).name
      local answer = ask("why_not", { action = action, situation = given })
      for _, changes in ipairs { answer.changes, answer.joint_changes } do
        for _, remedy in ipairs(changes) do
          local value = remedy.value == nil and remedy.to or remedy.value
          local change = { input = remedy.input, value = value }
          local there = ask("follow_offer", { situation = given, changes = { change } }).situation
          assert.is_true(is_chosen(brain, there, action), seed .. " " .. remedy.input)
          followed = followed + 1
        end
      end
      for _, key in ipairs { "weight", "rank", "cost", "within", "nearest", "cutoff" } do
        if answer[key] then
          local changed = brain:with { [answer[key].path] = answer[key].to }
          assert.is_true(is_chosen(changed, given, action), seed .. " " .. key)
          edited = edited + 1
        end
      end
      local is_barred = answer.status == "when" or answer.status == "filter"
      assert.is_true(not is_barred or answer.wins or answer.obstacles[1] ~= nil, tostring(seed))
    end
    assert.is_true(followed > 0 and edited > 0)
  end)

  local health = u.input("health", { range = { 0, "max_health" } })
  local near = u.consider(u.distance("distance", { range = { 50, 0 } }))
  local ask = studio_of(u.brain { u.action("go", { targets = "foes", u.consider(health), near }) })

  it("holds what would be assumed anew, and leaves out the rest", function()
    local changes = { { input = "max_health", value = 200 } }
    assert.same(
      { max_health = 200, health = 50 },
      ask("follow_offer", { changes = changes }).situation
    )
  end)

  it("leaves each target the value that it has of its own", function()
    local given = { targets = { go = { { distance = 5 }, { distance = 9 }, {} } } }
    local changes = { { input = "distance", value = 30 }, { input = "go.2.distance", value = 7 } }
    assert.same(
      { distance = 30, targets = { go = { { distance = 5 }, { distance = 7 }, {} } } },
      ask("follow_offer", { situation = given, changes = changes }).situation
    )
  end)

  it("leads nowhere once the brain has changed, and refuses a wrong change", function()
    assert.is_nil(ask("follow_offer", { revision = -1, changes = {} }).situation)
    local _, problem = pcall(ask, "follow_offer", { changes = { { input = "health" } } })
    assert.matches('"health" must be a number', tostring(problem))
  end)
end)
