local command = require "support.command"
local decode_json = require "utility.tune.base.decode_json"
local expect = require "support.expect"
local json = require "utility.files.json"
local shell = require "support.shell"

local GUARD = "examples/tuning/guard.lua"

describe("JSON", function()
  it("has sorted keys and exact numbers", function()
    local data = { b = { 1, 0.1 + 0.2, 2.0 }, a = json.object {}, n = 3, c = {} }
    assert.equal('{"a":{},"b":[1,0.30000000000000004,2],"c":[],"n":3}', json.encode(data))
  end)

  it("carries infinities, and only valid UTF-8", function()
    assert.same({ math.huge, -math.huge }, decode_json(json.encode { math.huge, -math.huge }))
    local names = { "é\n", "caf\233", "\237\160\128x" }
    assert.same({ "é\n", "café", "í\194\160€x" }, decode_json(json.encode(names)))
    assert.equal([[{"é":1,"é'":2}]], json.encode { ["é"] = 1, ["\233"] = 2 })
  end)

  it("escapes what could drive a terminal or hide text", function()
    local written = json.encode '"\\\t\0\27\127\194\155\226\128\174é'
    assert.equal([["\"\\\t\u0000\u001b\u007f\u009b\u202eé"]], written)
  end)

  it("refuses text that is cut short or runs on", function()
    assert.is_nil((decode_json '{"a":[1'))
    assert.is_nil((decode_json "{} {}"))
  end)
end)

describe("the utility command", function()
  it("prints the version that the build has", function()
    local version = shell.output("cat meson.build"):match("version: '([0-9.]+)'")
    local result = command.run { "--version" }
    assert.same({ 0, ("utility %s (%s)\n"):format(version, require("utility").simd) }, {
      result.status,
      result.stdout,
    })
  end)

  local folder = require "support.folder"(teardown).path

  -- util-linux's `script` gives the command a terminal.
  local function on_terminal(arguments, env)
    local line = { "script", "-qec", command.line .. " " .. arguments, "/dev/null" }
    return shell.output(line, { env = env })
  end

  it("prints a report's fields as JSON, with the tuning applied", function()
    local tuning = shell.write(folder .. "/tuning", "flee.weight = 3\n")
    local report, status =
      command.json { "explain", GUARD, "health=12", "distance=4", "--tuning", tuning }
    assert.same({ "flee", 0 }, { report.action, status })
    assert.equal(12, report.candidates[1].terms[2].raw)
    assert.same({ potions = 3 }, report.assumed)
  end)

  it("takes several targets and the current one", function()
    local report = command.json {
      "explain",
      GUARD,
      "health=100",
      "attack.1.distance=10",
      "attack.2.distance=11",
      "current=attack.2",
    }
    assert.same({ "attack", 2 }, { report.action, report.target })
  end)

  it("maps a part of an input's range", function()
    local map = command.json { "map", GUARD, "health=10:20", "distance=4", "--steps", "3" }
    assert.same({ { 10, 15, 20 }, { distance = 4 } }, { map.x.values, map.given })
  end)

  it("writes SVG that renders #slow", function()
    for _, arguments in ipairs { "plot %s", "map %s health", "map %s health distance" } do
      shell.output(("%s %s -o %s/a.svg"):format(command.line, arguments:format(GUARD), folder))
      assert.matches("^\137PNG", shell.output { "rsvg-convert", folder .. "/a.svg" })
    end
  end)

  it("exits with 1 for a finding, and 0 without", function()
    local source = 'local u = require "utility" print "hello" return u.brain { u.action "a", %s }'
    local path = shell.write(folder .. "/weak.lua", source:format 'u.action("b", { weight = 0.5 })')
    local result, status = command.json { "check", path }
    assert.same(
      { "never_wins", "b", 1 },
      { result.findings[1].kind, result.findings[1].action, status }
    )
    assert.equal(0, command.run({ "check", shell.write(path, source:format "") }).status)
  end)

  it("exits with 2 and a plain message for a wrong call or file", function()
    local broken = shell.write(folder .. "/broken.lua", "\nerror('no brain today')")
    for fragment, arguments in pairs {
      ["a command is required"] = {},
      ["Did you mean 'explain'?"] = { "explian" },
      ["unknown option '--jsno'"] = { "explain", GUARD, "--jsno" },
      ["missing.lua"] = { "explain", "missing.lua" },
      ["broken.lua:2: no brain today"] = { "plot", broken },
      ['(did you mean "health"?)'] = { "explain", GUARD, "helth=3" },
      ['got "low"'] = { "explain", GUARD, "health=low" },
      ["write decimals with a point"] = { "explain", GUARD, "health=1,5" },
      ["is not name=value"] = { "explain", GUARD, "health" },
      ["two inputs at most"] = { "map", GUARD, "health", "distance", "potions" },
      ["must end in .svg"] = { "plot", GUARD, "-o", folder .. "/a.png" },
      ["nowhere/a.svg"] = { "plot", GUARD, "-o", folder .. "/nowhere/a.svg" },
      ["must be PATH=A:B:N"] = { "simulate", "examples/tuning/night.lua", "--vary", "flee.weight" },
      ["a simulation must be"] = { "simulate", GUARD },
    } do
      local result = command.run(arguments)
      assert.same({ 2, "" }, { result.status, result.stdout }, fragment)
      assert.matches(fragment, result.stderr, 1, true)
      assert.not_matches("traceback", result.stderr)
      assert.not_matches("lua/utility/", result.stderr)
    end
  end)

  it("names the flag that wants a number, if it is given none", function()
    local night = "examples/tuning/night.lua"
    for flag, arguments in pairs {
      top = { "explain", GUARD, "--top", "few" },
      steps = { "map", GUARD, "health", "--steps", "few" },
      seeds = { "simulate", night, "--seeds", "few" },
      budget = { "simulate", night, "--maximise", "kills", "--budget", "few" },
    } do
      local result = command.run(arguments)
      assert.equal(2, result.status)
      assert.matches(flag .. ' must be a whole number.*, got "few"', result.stderr)
    end
  end)

  it("does not call it a success if its output is lost", function()
    assert.equal(2, shell.run(("%s explain %s >/dev/full"):format(command.line, GUARD)).status)
  end)

  it("colours only a terminal, and not under NO_COLOR #slow", function()
    assert.matches("\27%[", on_terminal("explain " .. GUARD, { TERM = "xterm", NO_COLOR = "" }))
    assert.not_matches("\27", on_terminal("explain " .. GUARD, { TERM = "xterm", NO_COLOR = "1" }))
    assert.not_matches("\27", on_terminal("explain " .. GUARD .. " | cat", { TERM = "xterm" }))
  end)

  it("shows progress only on a terminal #slow", function()
    local arguments = "simulate examples/tuning/night.lua --seeds 2"
    assert.matches("simulating |", on_terminal(arguments, { TERM = "xterm" }), 1, true)
    assert.equal("", shell.run(command.line .. " " .. arguments).stderr)
  end)

  it("runs from the checkout, from any folder #slow", function()
    local words =
      { shell.root .. "/scripts/utility", "explain", "guard.lua", "health=100", "--json" }
    local report = decode_json(shell.output(words, { cwd = shell.root .. "/examples/tuning" }))
    expect.near(2 * math.sqrt(0.5), report.score)
  end)
end)
