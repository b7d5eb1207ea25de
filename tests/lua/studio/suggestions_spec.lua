local large_brain = require "support.large_brain"
local new_random = require "support.random"
local random_brain = require "support.random_brain"
local regions = require "support.regions"
local rounds = require "support.rounds"
local routes = require "utility.tune.studio.routes"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local text = require "utility.text"
local tune = require "utility.tune"
local u = require "utility"

local KINDS = { {}, { groups = true }, { planning = true }, { groups = true, world = true } }

local revision = 0

-- Returns a function that asks a route about that brain, for the whole answer and its count of parts.
local function studio_of(brain)
  local model, open = situation.model(brain), { outline = { inputs = {} } }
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
    local parts = 0
    asked.revision = asked.revision or session.edits.revision
    repeat
      answer, parts = routes[route](session, asked), parts + 1
    until not answer.pending
    return answer, parts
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

-- It has each way in which one value follows another, some of which random brains lack.
local function tangled_brain()
  local health = u.input("health", { range = { 0, "max_health" } })
  local hurt = u.input("hurt", { field = "health", range = { 80, 0 } })
  local size = u.input("size", { of = "target", range = { 0, "max_size" } })
  local small = u.input("small", { of = "target", field = "size", range = { 60, 0 } })
  local taste = u.input("taste", { field = "food", values = { slop = 0.2, tea = 0.2, pie = 1 } })
  local warmth = u.input("warmth", { field = "food", values = { slop = 0, tea = 1, pie = 0.5 } })
  local wood = u.input("wood", { range = { 2, "room" } })
  local rested = u.consider(u.since("rested", { range = { 0, 10 } }))
  local same = u.consider(u.current_target "same", u.linear { m = 0.5, b = 0.5 })
  return u.brain {
    facts = { has_wood = wood },
    u.action("fight", { targets = "foes", u.consider(health), u.consider(small), rested, same }),
    u.action("flee", { targets = "foes", u.consider(hurt), u.consider(size), rested, same }),
    u.action("eat", { u.consider(taste), u.consider(warmth) }),
    u.action("burn", { weight = 0.8, needs = { has_wood = true }, u.consider(wood) }),
    u.action("chop", { means = true, gives = { has_wood = true }, when = u.input "has_axe" }),
  }
end

local function random_case(seed)
  local random, kind = new_random(seed), KINDS[seed % (#KINDS + 2) + 1]
  local brain = kind
      and random_brain.build(random_brain.scene(seed, tables.merged(kind, { actions = 4 })))
    or tangled_brain()
  local model = situation.model(brain)
  return brain, model, random_situation(random, model), random
end

local function is_chosen(brain, given, action)
  local report = tune.explain(brain, given)
  return report.action == action or report.purpose == action
end

-- Every input, and each listed target's own. The first is the end of a range, if any is.
local function axis_names(model, given)
  local names = {}
  for _, variable in ipairs(model.list) do
    table.insert(
      names,
      variable.roles.hi and not variable.per_target and 1 or #names + 1,
      variable.name
    )
    for _, action in ipairs(variable.per_target and text.sorted_keys(given.targets) or {}) do
      for place in ipairs(given.targets[action]) do
        names[#names + 1] = ("%s.%d.%s"):format(action, place, variable.name)
      end
    end
  end
  return names
end

-- Some cells at either end of a row's runs of one region.
local function cells_at_borders(map, random)
  local all, some = {}, {}
  for j, row in ipairs(map.rows) do
    local places = {}
    for place in row:gmatch("%d+") do
      places[#places + 1] = tonumber(place)
    end
    for i, place in ipairs(places) do
      local is_inside = places[i - 1] == place and places[i + 1] == place
      all[#all + 1] = not is_inside and { i = i, j = j, place = place } or nil
    end
  end
  for i = 1, 12 do
    some[i] = random:pick(all)
  end
  return some
end

local function region_of(brain, given)
  local ok, report = pcall(tune.explain, brain, given)
  local chain = {}
  for i, step in ipairs(ok and report.plan or {}) do
    chain[i] = step.action
  end
  return ok and { action = report.purpose or report.action or false, chain = chain[2] and chain }
    or { action = false, is_refused = true }
end

describe("what the studio offers to click", function()
  it("makes the action win, for every remedy in random brains", function()
    local followed, edited = 0, 0
    for seed = 1, rounds.fuzz(24) do
      local brain, model, given, random = random_case(seed)
      local ask, action = studio_of(brain), random:pick(model.plan.actions).name
      local answer = ask("why_not", { action = action, situation = given })
      for _, changes in ipairs { answer.changes, answer.joint_changes } do
        for _, remedy in ipairs(changes) do
          local value = remedy.value == nil and remedy.to or remedy.value
          local change = { input = remedy.input, value = value }
          local there =
            ask("follow_suggestion", { situation = given, changes = { change } }).situation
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
    assert.is_true(followed > 0 and (edited > 0 or rounds.is_quick))
  end)

  it("gives the winner and the plan that a cell shows, on random maps of random brains", function()
    local followed = 0
    for seed = 1, rounds.fuzz(18) do
      local brain, model, given, random = random_case(seed)
      local ask, names = studio_of(brain), axis_names(model, given)
      local x = table.remove(names, random:integer(1, seed % 2 == 0 and 1 or #names))
      local map =
        ask("map", { x = x, y = random:maybe(0.8, random:pick(names)), situation = given })
      for _, cell in ipairs(cells_at_borders(map, random)) do
        local region, changes = map.regions[cell.place + 1], {}
        changes[1] = map.y and { input = map.y.input, value = map.y.values[cell.j] }
        changes[#changes + 1] = { input = x, value = map.x.values[cell.i] }
        local there = ask("follow_suggestion", { situation = given, changes = changes }).situation
        assert.same(region, region_of(brain, there), seed .. " " .. x)
        followed = followed + 1
      end
    end
    assert.is_true(followed > 0)
  end)

  it("comes in parts, so that an edit need not wait for a large map", function()
    local ask_large = studio_of(large_brain(1))
    assert.is_true(select(2, ask_large("map", { x = "x1", y = "x2" })) > 1)
    assert.is_true(select(2, ask_large("map", { x = "x1" })) > 1)
  end)

  it("takes a few targets that many actions share, and refuses too many candidates", function()
    local actions, targets = {}, {}
    for i = 1, 60 do
      actions[i], targets[i] = u.action("a" .. i, { targets = "foes" }), {}
    end
    local ask_crowd = studio_of(u.brain(actions))
    local function follow(count)
      local given = { targets = { a1 = tables.slice(targets, 1, count) } }
      return ask_crowd("follow_suggestion", { situation = given, changes = {} })
    end
    assert.equal(16, #follow(16).situation.targets.a1)
    assert.matches("3600 candidates exceed", tostring(select(2, pcall(follow, 60))))
  end)

  local health = u.input("health", { range = { 0, "max_health" } })
  local near = u.consider(u.distance("distance", { range = { 50, 0 } }))
  local ask = studio_of(u.brain { u.action("go", { targets = "foes", u.consider(health), near }) })

  it("holds what would be assumed anew, and leaves out the rest", function()
    local changes = { { input = "max_health", value = 200 } }
    assert.same(
      { max_health = 200, health = 50 },
      ask("follow_suggestion", { changes = changes }).situation
    )
  end)

  it("leaves each target the value that it has of its own", function()
    local given = { targets = { go = { { distance = 5 }, { distance = 9 }, {} } } }
    local changes = { { input = "distance", value = 30 }, { input = "go.2.distance", value = 7 } }
    assert.same(
      { distance = 30, targets = { go = { { distance = 5 }, { distance = 7 }, {} } } },
      ask("follow_suggestion", { situation = given, changes = changes }).situation
    )
  end)

  it("leads nowhere once the brain has changed, and refuses a wrong change", function()
    assert.is_nil(ask("follow_suggestion", { revision = -1, changes = {} }).situation)
    local _, problem = pcall(ask, "follow_suggestion", { changes = { { input = "health" } } })
    assert.matches('"health" must be a number', tostring(problem))
  end)
end)
