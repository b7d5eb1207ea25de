-- What a fit spares: the shapes of curves, recorded decisions, and the rest of a project.
local command = require "support.command"
local large_brain = require "support.large_brain"
local new_random = require "support.random"
local regions = require "support.regions"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"

local folder = require "support.folder"(teardown)
local x, y = u.input("x"), u.input("y")

local function fitted(...)
  local result = assert(tune.fit(...))
  assert.equal("fitted", result.status, result.reason)
  return result
end

describe("a fit's change", function()
  local hauler = assert(u.load "examples/colony.lua")[1]
  local function rests(lo, hi)
    return { given = { energy = { lo, hi }, targets = { ["fight fire"] = {} } }, expect = "rest" }
  end

  it("moves a curve where flattening or reversing it would be a smaller step", function()
    for lo = 50, 70, 10 do
      local result = fitted(hauler, { rests(lo, lo + 10) })
      assert.same({ "rest.energy.c", {} }, { result.changes[1].path, result.harsh })
      local fresh = { energy = 100, targets = { ["fight fire"] = {} } }
      assert.equal("haul", tune.explain(result:tuned(), fresh).action)
    end
  end)

  it("is harsh if nothing else is free, and says how", function()
    local result = fitted(hauler, { rests(60, 70) }, { free = "rest.energy.m" })
    assert.same({ { path = "rest.energy", kind = "reversed" } }, result.harsh)
    assert.matches("harsh: rest.energy is reversed; no gentler change", tostring(result), 1, true)

    local brain = u.brain { u.action("go", { u.consider(x) }), u.action("stay", { weight = 0.5 }) }
    local function harm(free, given, expect, rival)
      local scenario = { given = { x = given }, expect = expect }
      return fitted(brain:with { ["stay.weight"] = rival }, { scenario }, { free = free }).harsh[1]
    end
    assert.is_nil(harm("go.x.m", 0.9, "stay"))
    assert.same({ path = "go.x", kind = "clipped" }, harm("go.x.m", 0.1, "go"))
    assert.same({ path = "go.x", kind = "flattened" }, harm("go.x.b", 0, "go", 0.9))
    assert.same({ path = "go.weight", kind = "inflated" }, harm("go.weight", 0.01, "go"))
    assert.same({ path = "stay.weight", kind = "shrunk" }, harm("stay.weight", 0.01, "go"))
  end)

  it("moves a rank by a whole step", function()
    local brain = u.brain { u.action("go", { u.consider(x) }), u.action("stay", { weight = 2 }) }
    local wish = { given = { x = { 0.1, 1 } }, expect = "go" }
    assert.same({ ["go.rank"] = 1 }, fitted(brain, { wish }, { free = "go.rank" }).params)
  end)
end)

describe("a fit that keeps a trace", function()
  local brain = u.brain {
    u.action("go", { u.consider(x) }),
    u.action("hide", { u.consider(y) }),
    u.action("stay", { weight = 0.5 }),
  }
  local goes = { given = { x = { 0.4, 0.45 }, y = 0 }, expect = "go" }

  local function recorded(agents)
    local world, path = u.world {}, folder:fresh "trace"
    for _, agent in ipairs(agents) do
      world:add(agent, brain)
    end
    world:record(path)
    world:tick(1)
    return path
  end

  it("changes the number that flips the fewest other decisions, and counts them", function()
    local options, asked = { free = "*.weight" }, { x = 0.42, y = 0 }
    options.keep = recorded { asked, { x = 0.7, y = 0.75 }, { x = 0.8, y = 0.85 } }
    local result = fitted(brain, { goes }, options)
    assert.same({ "stay.weight" }, { result.changes[1].path, result.changes[2] })
    assert.same({ 3, 1, 0 }, { result.flips.decisions, result.flips.asked, result.flips.other })

    options.keep = recorded { asked, { x = 0, y = 0.45 }, { x = 0.1, y = 0.48 } }
    result = fitted(brain, { goes }, options)
    assert.equal(0, result.flips.other)
    assert.equal(1, assert(tune.replay(result:tuned(), options.keep)).changed)
  end)

  it("knows the group, the running time and the current target of a recorded decision", function()
    local function flips(options, given)
      local same = u.consider(u.current_target("same"), u.constant(1))
      options.targets, options[1] = { "wolf" }, same
      local hunter = u.brain {
        u.group("hunt", { momentum = 0.01, u.action("chase", options) }),
        u.action("nap", { weight = 0.9 }),
      }
      local world, path = u.world {}, folder:fresh "trace"
      world:add({}, hunter)
      world:record(path)
      for _ = 1, 4 do
        world:tick(1)
      end
      local wish = { given = given, expect = "nap" }
      return fitted(hunter, { wish }, { free = "nap.weight", keep = path }).flips.asked
    end
    assert.equal(3, flips({ duration = 1 }, { current = "hunt" }))
    assert.equal(2, flips({ momentum = 0.01, fade = 9 }, { current = "chase", running = { 2, 5 } }))
    assert.equal(3, flips({}, { current = "chase", same = true }))
  end)

  it("owns up to the flips that it cannot avoid", function()
    local path = recorded { { x = 0.42, y = 0 }, { x = 0.48, y = 0 }, { x = 0.9, y = 0 } }
    local result = fitted(brain, { goes }, { free = "*.weight", keep = path })
    local line = "flips 1 other decision of the 3 recorded, and 1 that the scenarios ask for"
    assert.matches(line, tostring(result), 1, true)
  end)

  it("says when the game ran with other numbers", function()
    local path = recorded { { x = 0, y = 0.6 } }
    local result = fitted(brain:with { ["hide.weight"] = 0.1 }, { goes }, { keep = path })
    assert.equal(1, result.flips.before)
    assert.matches("without the change, 1 of 1 already differ", tostring(result), 1, true)
  end)

  it("counts the same decisions before and after, and says what it left out", function()
    local world, path = u.world {}, folder:fresh "trace"
    world:add({ x = 0.42, y = 0 }, brain)
    world:add({ x = 0.2, y = 0 }, brain:with { ["go.weight"] = 1.26 })
    world:record(path)
    world:tick(1)
    local result = fitted(brain, { goes }, { free = "go.weight", keep = path })
    local flips = result.flips
    assert.same(
      { 1.26, 1, 1, 0 },
      { result.changes[1].to, flips.decisions, flips.asked, flips.other }
    )
    assert.matches("left out 1 decision of other brains, or of variants", tostring(result))
  end)

  it("never flips more than one that does not, and agrees with replay #slow", function()
    local spared = 0
    for seed = 1, 2 do
      local drawn, random, world =
        regions.brain(seed, { actions = 6 }), new_random(seed), u.world {}
      for _ = 1, 150 do
        local agent = {}
        for i = 1, 8 do
          agent["x" .. i] = random:integer(0, 100)
        end
        world:add(agent, drawn)
      end
      local path, wish = folder:fresh "trace", regions.around(random, drawn, 5)
      world:record(path)
      world:tick(1)
      wish.expect = wish.expect == "a1" and "a2" or "a1"
      local plain, kept = fitted(drawn, { wish }), fitted(drawn, { wish }, { keep = path })
      local before, after = tune.replay(plain:tuned(), path), tune.replay(kept:tuned(), path)
      assert.equal(after.changed, kept.flips.asked + kept.flips.other)
      assert.is_true(after.changed <= before.changed)
      spared = spared + before.changed - after.changed
    end
    assert.is_true(spared > 0)
  end)

  it("gives nil and a message for a trace that is missing or has no decision", function()
    local result, message = tune.fit(brain, { goes }, { keep = folder:fresh "missing" })
    assert.is_nil(result)
    assert.matches("cannot read", message)
    assert.is_nil((tune.fit(brain, { goes }, { keep = recorded {} })))
  end)
end)

describe("a fit of a project", function()
  local project = {
    cook = u.brain { adverts = true, u.action("work", { weight = 0.5 }) },
    maid = u.brain { adverts = true, u.action("work", { weight = 0.9 }) },
    tea = u.action("make tea", { u.consider(x) }),
  }
  local function chooses(brain, expect, given)
    return { brain = brain, given = { x = given }, expect = expect }
  end

  it("changes only the brain that a scenario is about", function()
    local result = fitted(project, { chooses("cook", "make tea", 0.4) }, { free = "work.weight" })
    assert.same({ "cook/work.weight" }, { result.changes[1].path, result.changes[2] })
  end)

  it("tunes an advert for all the brains that take it", function()
    local wishes = { chooses("cook", "make tea", 0.4), chooses("maid", "work", 0.7) }
    local result = fitted(project, wishes, { free = "make tea/weight" })
    local weight = result.params["make tea/weight"]
    assert.is_true(weight > 0.5 / 0.4 and weight < 0.9 / 0.7, weight)
    wishes[2].given.x = 0.8
    assert.equal("conflict", tune.fit(project, wishes, { free = "make tea/weight" }).status)
  end)

  it("needs only a trace, and writes what the game then runs", function()
    local world, path, cook = u.world {}, folder:fresh "trace", { x = 0.4, y = 0 }
    local named = u.brain { name = "cook", adverts = true, u.action("work", { weight = 0.5 }) }
    world:add(cook, named)
    world:advertise({ x = 0, y = 0 }, project.tea)
    world:record(path)
    world:tick(1)
    assert.equal("work", (world:current(cook)))
    local wish = folder:write("s.lua", 'return { given = { x = 0.4 }, expect = "make tea" }')
    local output = folder:write("tuning", "work.weight = 0.6\n")
    local data = command.json {
      "fit",
      path,
      wish,
      "--keep",
      path,
      "--free",
      "work.weight",
      "--tuning",
      output,
      "-o",
      output,
    }
    assert.same({ 1, 0 }, { data.flips.asked, data.flips.other })
    -- The game may have brains that the trace never met, and the first line is theirs too.
    assert.matches("^work.weight = 0.6\ncook/work.weight = 0.3%d*\n$", shell.read(output))
    world:watch(output)
    world:tick(1)
    assert.equal("make tea", (world:current(cook)))
  end)
end)

describe("a fit of a brain with thousands of free numbers", function()
  it("starts from the actions that the scenario involves #slow", function()
    local brain = large_brain(1)
    local wish = regions.around(new_random(1), brain, 1)
    wish.expect = "a7"
    local result = fitted(brain, { wish })
    assert.same({ "a7.weight" }, { result.changes[1].path, result.changes[2] })
  end)
end)
