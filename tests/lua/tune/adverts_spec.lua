-- Projects and their adverts in situations, scenarios and checks.
local command = require "support.command"
local expect = require "support.expect"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"

local GAME = [[
local u = require "utility"
local thirst = u.input("thirst", { range = { 0, 10 } })
local full = u.input("full", { of = "target" })
return {
  worker = u.brain {
    adverts = true,
    u.action("work", { weight = 0.5 }),
    u.action("sulk", { weight = 0.1, u.consider(thirst) }),
  },
  guard = u.brain { u.action("stand"), u.action("lean", { weight = 0.5 }) },
  tea = u.action("make tea", { u.consider(thirst), filter = full }),
  nap = u.action("nap", { weight = 0.2 }),
}
]]

local folder = require "support.folder"(teardown).path
local path, game

setup(function()
  path = shell.write(folder .. "/game.lua", GAME)
  game = assert(u.load(path))
end)

local function verdict(subject, scenario)
  local options = { brain = subject == game and "worker" or nil }
  return tune.test(subject, { scenario }, options).scenarios[1]
end

describe("a scenario of a brain that takes adverts", function()
  it("is undecided where an advert could change it, if nothing says which there are", function()
    for _, subject in ipairs { game.worker, { worker = game.worker } } do
      local outcome = verdict(subject, { expect = "work" })
      assert.equal("undecided", outcome.status)
      assert.matches("an advert could win", outcome.reason)
      assert.equal("undecided", verdict(subject, { avoid = "make tea" }).status)
      assert.equal("proved", verdict(subject, { avoid = "sulk" }).status)
      assert.equal("refuted", verdict(subject, { expect = "sulk" }).status)
      assert.equal("proved", verdict(subject, { adverts = {}, expect = "work" }).status)
    end
  end)

  it("has the project's on offer", function()
    local outcome = verdict(game, { expect = "work" })
    assert.same({ "refuted", "make tea" }, { outcome.status, outcome.chosen })
    outcome = verdict(game, { given = { thirst = { 6, 10 }, full = true }, expect = "make tea" })
    assert.equal("proved", outcome.status)
    assert.equal('the adverts on offer are "nap", "make tea"', outcome.assumptions[1])
  end)

  it("has those that it lists, by name or as actions", function()
    assert.equal("proved", verdict(game, { adverts = { "nap" }, expect = "work" }).status)
    assert.equal("proved", verdict(game, { adverts = {}, avoid = "make tea" }).status)
    assert.equal("refuted", verdict(game, { adverts = { game.tea }, avoid = game.tea }).status)
    assert.equal(
      "refuted",
      verdict(game.worker, { adverts = { game.tea }, expect = "work" }).status
    )
    local party = u.action("party", { weight = 3 })
    assert.equal("proved", verdict(game, { adverts = { "nap", party }, expect = "party" }).status)
  end)

  it("covers an advert that has the name of the brain's own action", function()
    local outcome = verdict(game, { adverts = { u.action("sulk") }, avoid = "sulk" })
    assert.same({ "refuted", "sulk#2" }, { outcome.status, outcome.chosen })
  end)

  it("knows that a brain without goals has no use for effects", function()
    local soup = u.action("soup", { weight = 9, effects = { hunger = -1 } })
    assert.equal("proved", verdict(game, { adverts = { soup }, expect = "work" }).status)
  end)

  it("is refused with the cure", function()
    for _, case in ipairs {
      { { adverts = { "make tee" }, expect = "work" }, 'did you mean "make tea"' },
      { { adverts = "nap", expect = "work" }, "put it in braces" },
      { { adverts = { 1 }, expect = "work" }, "the name of one of the project's adverts" },
      { { given = { adverts = {} }, expect = "work" }, "belongs beside given" },
      { { adverts = {}, given = { current = "nap" }, expect = "work" }, "add it to adverts" },
      { { brain = "guard", adverts = { "nap" }, expect = "stand" }, "takes no adverts" },
      { { brain = "gaurd", expect = "stand" }, '"guard"' },
      { { expect = "dance" }, 'unknown action "dance"' },
    } do
      expect.raises(function()
        verdict(game, case[1])
      end, "scenario 1", case[2])
    end
  end)
end)

describe("the tools on a project", function()
  it("prove each scenario with its own brain", function()
    local result = tune.test(
      game,
      { { brain = "guard", expect = "lean" }, { brain = "worker", avoid = "sulk" } }
    )
    assert.same({ 1, 1, "guard" }, { result.refuted, result.proved, result.scenarios[1].brain })
    assert.matches('brain "guard" chooses "stand"', tostring(result))
    expect.raises(function()
      tune.test(game, { expect = "stand" })
    end, "scenario 1", '"guard" or "worker"')
  end)

  it("score adverts as a world does", function()
    local world, agent = u.world(), { thirst = 7 }
    world:add(agent, game.worker)
    world:advertise({ full = true }, game.tea)
    local report = tune.explain(game, { thirst = 7 }, { brain = "worker" })
    assert.same({ "make tea", world:explain(agent).score }, { report.action, report.score })
    assert.is_true(tune.explain(game.worker).lacks_adverts)
    assert.matches("No advert took part", tostring(tune.why_not(game.worker, "sulk")))
  end)

  it("name a number by its path in the project", function()
    local function weight_for(action)
      return tune.why_not(game, action, { thirst = 1 }, { brain = "worker" }).weight.path
    end
    assert.same(
      { "make tea/weight", "worker/sulk.weight" },
      { weight_for("make tea"), weight_for("sulk") }
    )
  end)

  it("keep apart inputs of one name that read different things", function()
    local jug = u.action("pour", { u.consider(u.input("thirst", { field = "dryness" })) })
    local report = tune.explain(
      { worker = game.worker, jug = jug },
      { thirst = 1, ["pour/thirst"] = 0.75 }
    )
    assert.same({ "pour", 0.75 }, { report.action, report.score })
  end)

  it("check every brain, and an advert with all that take it", function()
    local function found(subject, options)
      local list = {}
      for i, finding in ipairs(tune.check(subject, options).findings) do
        list[i] = (finding.brain or "-") .. " " .. finding.action
      end
      return list
    end
    assert.same({ "guard lean", "worker sulk", "- nap" }, found(game))
    assert.same({ "guard lean" }, found(game, { brain = "guard" }))
    local idler = u.brain { adverts = true }
    assert.same({ "worker sulk" }, found { idler = idler, worker = game.worker, nap = game.nap })
  end)

  it("take --brain, and give a counterexample that pastes into explain", function()
    local scenarios =
      shell.write(folder .. "/s.lua", 'return { adverts = { "nap" }, avoid = "work" }')
    local data = command.json { "test", path, scenarios, "--brain", "worker" }
    local line = ("%s explain %s --brain worker %s"):format(
      command.line,
      path,
      data.scenarios[1].words
    )
    assert.matches("^decision: work", shell.output(line))
    assert.matches(
      "make tea",
      shell.output(("%s map %s --brain worker thirst"):format(command.line, path))
    )
    assert.matches(
      "make tea.thirst",
      shell.output(("%s plot %s --brain worker"):format(command.line, path))
    )
    local refused = command.run { "explain", path }
    assert.equal(2, refused.status)
    assert.matches("--brain", refused.stderr, 1, true)
  end)

  it("show only the best candidates under --top", function()
    local data = command.json { "explain", path, "--brain", "worker", "--top", "1" }
    assert.same({ 1, 3 }, { #data.candidates, data.omitted })
    local printed = command.run({ "explain", path, "--brain", "worker", "--top", "3" }).stdout
    assert.matches("... and 1 more candidate;", printed, 1, true)
    assert.equal(2, command.run({ "explain", path, "--brain", "worker", "--top", "0" }).status)
  end)
end)
