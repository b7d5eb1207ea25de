local command = require "support.command"
local expect = require "support.expect"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"

local BRAIN = [[
local u = require "utility"
local health = u.input("health", { range = { 0, 100 } })
local threat = u.input("threat level", { of = "target" })
return u.brain {
  u.action("attack", { targets = {}, u.consider(threat), u.consider(health) }),
  u.action("flee", { weight = 0.2, u.consider(health, u.linear { m = -1, b = 1 }) }),
}
]]
local SCENARIOS = [[
return {
  { name = "runs when hurt", given = { health = { 0, 15 } }, expect = "flee" },
  { name = "never runs at full health", given = { health = 100 }, avoid = "flee" },
}
]]

local folder = require "support.folder"(teardown).path
local brain_path, brain

local function file(name, content)
  return shell.write(folder .. "/" .. name, content)
end

setup(function()
  brain_path = file("brain.lua", BRAIN)
  brain = u.load(brain_path)
end)

describe("a scenario", function()
  it("is read as the first release wrote it", function()
    local result, statuses = assert(tune.test(brain, "tests/lua/fixtures/v1/scenarios.lua")), {}
    for i, outcome in ipairs(result.scenarios) do
      statuses[i] = outcome.status
    end
    assert.same({ "proved", "proved", "proved", "refuted" }, statuses)
  end)

  it("is refused with its place, the value and the cure", function()
    for _, case in ipairs {
      { { given = { helth = 1 }, expect = "flee" }, 'did you mean "health"' },
      { { expect = "fle" }, 'did you mean "flee"' },
      { { expects = "flee" }, 'did you mean "expect"' },
      { { health = 5, expect = "flee" }, "belongs in given" },
      { { given = { health = 5 } }, "add expect" },
      { { given = 5, expect = "flee" }, "given must be a table" },
      { { given = { 5 }, expect = "flee" }, "without a name" },
      { { given = { health = {} }, expect = "flee" }, "a range such as" },
      { { given = { health = { min = 0, max = 1 } }, expect = "flee" }, "a range such as" },
      { { given = { health = { 0, 12, 5 } }, expect = "flee" }, "decimals with a point" },
      { { given = { health = { 0, 0 / 0 } }, expect = "flee" }, "got nan" },
      { { given = { health = "low" }, expect = "flee" }, 'got "low"' },
      { { given = { targets = { flee = {} } }, expect = "flee" }, "has no targets" },
      { { given = { targets = { attack = { 1 } } }, expect = "flee" }, "target 1" },
      { { given = { targets = { { health = 1 } } }, expect = "flee" }, "without a name" },
      { { expect = {} }, "empty list" },
      { { expect = true }, "an action's name" },
      { { expect = "flee", avoid = "flee" }, "both expects and avoids" },
      { "flee", "a table such as" },
    } do
      expect.raises(function()
        tune.test(brain, { { avoid = "flee" }, case[1] })
      end, "scenario_spec.lua", "scenario 2", case[2])
    end
  end)

  it("may have a reversed range, and need no list", function()
    local given = { health = { 100, 50 }, ["threat level"] = { 1 } }
    assert.is_true(tune.test(brain, { given = given, expect = "attack" }).passed)
  end)
end)

describe("a scenario file", function()
  it("reads the same with a BOM, CRLF or UTF-16", function()
    local clean = tune.test(brain, file("clean.lua", SCENARIOS))
    assert.same({ 1, 1 }, { clean.proved, clean.refuted })
    assert.same(
      clean,
      tune.test(brain, file("a.lua", "\239\187\191" .. SCENARIOS:gsub("\n", "\r\n")))
    )
    assert.same(clean, tune.test(brain, file("b.lua", "\255\254" .. SCENARIOS:gsub(".", "%0\0"))))
  end)

  it("gives nil and a message if it cannot be read", function()
    local fragments = { ["return {"] = "bad.lua:1:", ["local x"] = "it returns nil" }
    for content, fragment in pairs(fragments) do
      local result, message = tune.test(brain, file("bad.lua", content))
      assert.is_nil(result)
      assert.matches(fragment, message, 1, true)
    end
    assert.matches("cannot read", select(2, tune.fit(brain, folder .. "/none.lua")))
  end)
end)

describe("utility test", function()
  it("says which values in given play no part, and passes all the same", function()
    local near = u.consider(u.distance("distance", { range = { 40, 0 } }))
    local rested = u.consider(u.since("rested", { range = { 0, 9 } }))
    local camper = u.brain {
      facts = { has_wood = u.input("wood", { range = { 2, 3 } }) },
      u.action("bite", { targets = "prey", near, rested }),
      u.action("kick", { targets = "prey", near, rested }),
      u.action("burn", { needs = { has_wood = true }, weight = 0 }),
    }
    local function outcome(given)
      return tune.test(camper, { { given = given, avoid = "burn" } })
    end
    local own = { { distance = 3 } }
    for _, case in ipairs {
      { { distance = { 0, 40 }, targets = { bite = own } }, { "distance" } },
      { { distance = { 0, 40 }, targets = { bite = own, kick = { own[1], {} } } } },
      { { distance = { 0, 40 }, targets = { bite = {} } } },
      { { rested = { 0, 5 }, ["bite.rested"] = 1, ["kick.rested"] = 2 }, { "rested" } },
      { { rested = { 0, 5 }, ["bite.rested"] = 1 } },
      { { wood = { 0, 9 }, has_wood = true }, { "wood" } },
      { { wood = { 0, 9 } } },
    } do
      local result = outcome(case[1])
      assert.is_true(result.passed)
      assert.same(case[2], result.scenarios[1].overridden)
      assert.equal(case[2] and case[2][1], tostring(result):match("overridden: (%a+) in given"))
    end
  end)

  it("fails with a counterexample that pastes into explain", function()
    local result = command.run { "test", brain_path, file("s.lua", SCENARIOS) }
    assert.equal(1, result.status)
    assert.matches("proved     never runs at full health\n +assumed: [^\n]*\n1 of 2", result.stdout)
    local words = result.stdout:match('it chooses "attack", not "flee", at\n +([^\n]+)')
    assert.equal("health=15 'threat level=1'", words)
    assert.matches(
      "^decision: attack",
      shell.output(("%s explain %s %s"):format(command.line, brain_path, words))
    )
  end)

  it("passes with a tuning file, and gives JSON", function()
    local tuning = file("t.txt", "flee.weight = 1\n")
    local data, status =
      command.json { "test", brain_path, file("s.lua", SCENARIOS), "--tuning", tuning }
    assert.same(
      { 0, true, 2, "proved" },
      { status, data.passed, data.proved, data.scenarios[1].status }
    )
  end)

  it("ends with 2 for a wrong file or option", function()
    for _, case in ipairs {
      {
        file("wrong.lua", 'return { { name = "x", expect = "fly" } }'),
        'wrong.lua: scenario 1 ("x")',
      },
      { file("empty.lua", "return {}"), "has no scenarios" },
      { file("s.lua", SCENARIOS), "budget must be", "--budget=lots" },
    } do
      local result = command.run { "test", brain_path, case[1], case[3] }
      assert.equal(2, result.status)
      assert.matches(case[2], result.stderr, 1, true)
    end
  end)
end)

describe("utility fit", function()
  it("writes a tuning file that passes, with what --tuning had", function()
    local scenarios, output = file("s.lua", SCENARIOS), folder .. "/fitted.txt"
    local tuning = file("t.txt", "attack.weight = 2\n")
    local result = command.run {
      "fit",
      brain_path,
      scenarios,
      "-o",
      output,
      "--tuning",
      tuning,
      "--free",
      "flee.weight",
    }
    assert.equal(0, result.status, result.stderr)
    assert.matches("flee.weight = 0.92  (was 0.2)", result.stdout, 1, true)
    assert.equal("# utility tuning 1\nattack.weight = 2\nflee.weight = 0.92\n", shell.read(output))
    assert.equal(0, command.run({ "test", brain_path, scenarios, "--tuning", output }).status)
  end)

  it("writes nothing after a conflict, or over its inputs", function()
    local clash = file(
      "clash.lua",
      'return { { name = "p", expect = "flee" }, { name = "q", avoid = "flee" } }'
    )
    local output = file("kept.txt", "flee.weight = 3\n")
    local data, status = command.json { "fit", brain_path, clash, "-o", output }
    assert.same({ 1, { "p", "q" } }, { status, data.conflicts })
    assert.equal("flee.weight = 3\n", shell.read(output))
    local scenarios = file("s.lua", SCENARIOS)
    assert.equal(
      2,
      command.run({ "fit", brain_path, scenarios, "-o", folder .. "/./brain.lua" }).status
    )
    assert.equal(BRAIN, shell.read(brain_path))
  end)
end)
