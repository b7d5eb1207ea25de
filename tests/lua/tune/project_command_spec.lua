local command = require "support.command"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"

local VILLAGE = "examples/village/"
local GAME, GUARD = VILLAGE .. "game.lua", "examples/tuning/guard.lua"
local SCENARIOS = "examples/tuning/scenarios.lua"

describe("a command on a project", function()
  local folder = require "support.folder"(teardown)

  it("takes the brain that --brain names, with its lines of the tuning file", function()
    local tuning = folder:write("t", "guard/flee.weight = 9\nvillager/flee.weight = 7")
    for name, score in pairs { guard = 9, villager = 7 } do
      local words = { "explain", GAME, "--brain", name, "--tuning", tuning, "danger=1" }
      words[#words + 1] = name == "guard" and "health=0" or nil
      assert.equal(score, command.json(words).score)
    end
  end)

  it("asks which brain, and lists them", function()
    for _, words in ipairs { { "export", GAME }, { "export", GAME, "--brain", "wolf" } } do
      local result = command.run(words)
      assert.equal(2, result.status)
      assert.matches('"guard" or "villager"', result.stderr, 1, true)
    end
  end)

  it("exports one brain, as utility.tune does", function()
    local game = assert(u.load(GAME))
    local sheet = tune.export(game, { brain = "guard" }).csv
    assert.equal(tune.export(game.guard).csv, sheet)
    assert.equal(sheet, command.run({ "export", GAME, "--brain", "guard" }).stdout)
  end)

  it("says whose lines it passes over when it has only one brain", function()
    local result =
      command.run { "export", VILLAGE .. "guard.lua", "--tuning", VILLAGE .. "game.tuning" }
    assert.matches("\nflee,1.5,", result.stdout, 1, true)
    assert.matches('named "make tea"', result.stderr, 1, true)
  end)

  it("warns of a global that a file read while it loaded, and of no other", function()
    local source = [[local u = require "utility"
      SEEN = SEEN or unpack or rawget(_G, "love") or {}
      return u.brain { u.action("flee", { weight = FLEE, start = function() vec3() end }) }]]
    local result = command.run { "explain", folder:write("a.lua", source) }
    assert.equal(0, result.status)
    assert.matches("the global FLEE %(.*a%.lua:3%), which.*a trace", result.stderr)
  end)
end)

describe("-o over a file that is there", function()
  local folder = require "support.folder"(teardown)
  local OLD = "# ours\nattack.weight = 2.1\npatrol.cooldown = 2\n"

  it("keeps an unread tuning file's lines as comments, lists them and names the flag", function()
    local path = folder:write("g.tuning", OLD)
    local result = command.run { "fit", GUARD, SCENARIOS, "-o", path }
    assert.equal(0, result.status)
    assert.matches("\n# ours\n# attack.weight = 2.1\n# patrol.cooldown = 2\n$", shell.read(path))
    assert.matches("attack.weight = 2.1\n  patrol.cooldown = 2\n.*%-%-tuning", result.stderr)
  end)

  it("builds on the file in --tuning, however its path is spelt", function()
    local path = folder:write("g.tuning", OLD .. "wolf/bite.weight = 3\n")
    local result = command.run { "fit", GUARD, SCENARIOS, "--tuning", path, "-o", "/." .. path }
    assert.same({ 0, nil }, { result.status, (result.stderr:find("no longer")) })
    assert.matches("\npatrol.cooldown = 2\nwolf/bite.weight = 3\n", shell.read(path), 1, true)
  end)

  it("keeps a sheet's old lines as comments, once", function()
    local path = folder:write("g.csv", 'action;input;curve;notes\nrest;;;"say ""hi"""\n')
    assert.matches(
      "no longer apply (2)",
      command.run({ "export", GUARD, "-o", path }).stderr,
      1,
      true
    )
    local written = shell.read(path)
    assert.matches("# rest;;;", written, 1, true)
    assert.equal(tune.export(u.load(GUARD)).csv, tune.export(assert(u.load(path))).csv)
    assert.equal("", command.run({ "export", GUARD, "-o", path }).stderr)
    assert.equal(written, shell.read(path))
  end)

  it("refuses a trace, a module, scenarios, or a file of the other kind", function()
    local trace = shell.read "tests/lua/fixtures/v1/guard.jsonl"
    local fit, export = { "fit", GUARD, SCENARIOS, "-o" }, { "export", GUARD, "--json", "-o" }
    for _, case in ipairs {
      { fit, "game.jsonl", trace },
      { fit, "numbers.lua", "SPEED = 3\n" },
      { fit, "scenarios", shell.read(SCENARIOS) },
      { fit, "g.csv", "action,input,curve\nflee,health,linear\n" },
      { export, "game.jsonl", trace },
      { export, "g.tuning", OLD },
    } do
      local words, path = case[1], folder:write(case[2], case[3])
      words[5] = path
      assert.same({ 2, case[3] }, { command.run(words).status, shell.read(path) }, case[2])
    end
  end)
end)
