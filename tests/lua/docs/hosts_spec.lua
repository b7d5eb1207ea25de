local folder = require "support.folder"(teardown)
local shell = require "support.shell"

local BRAIN = "examples/arena/brain.lua"

local function arena(...)
  return shell.run { "scripts/arena", "--headless", ... }
end

local function count(result, order)
  return tonumber(("\n" .. result.stdout):match("\n" .. order .. " (%d+)"))
end

-- The arena's brain in a file that, once it has been loaded, is saved again with other text.
local function brain_that_becomes(text)
  local path = folder:fresh("brain.lua")
  local format = "local file = io.open(%q, 'w') file:write(%q) file:close() return dofile(%q)"
  return shell.write(path, format:format(path, text, BRAIN))
end

local function brain_of(input)
  return ([[local u = require "utility"
    return u.brain { u.action("flee", { u.consider(u.input %q),
      start = function(unit, _, game) game.order(unit, "flee") end }) }]]):format(input)
end

describe("the hosts in C #slow", function()
  setup(function()
    shell.output { "scripts/arena", "--help" }
  end)

  it("include a small one, whose squire flees once he is hurt", function()
    local printed = shell.output { shell.build .. "/examples/host" }
    assert.equal("unit 0 fights\nunit 1 fights\nunit 1 flees\n", printed)
  end)

  it("of the manual compile, and print what it shows", function()
    local page, code, output = shell.read("docs/embedding.md"), {}, {}
    for language, block in page:gmatch("\n```(%l+)\n(.-\n)```") do
      table.insert(language == "c" and code or language == "text" and output or {}, block)
    end
    local calls = {}
    for i, block in ipairs(code) do
      code[i] = block:gsub("int main%(", "static void example_" .. i .. "(")
      calls[i] = "example_" .. i .. "();"
    end
    code[#code + 1] = "int main(void) {" .. table.concat(calls) .. "}\n"
    shell.write(folder.path .. "/guard.lua", page:match("\n```lua\n(.-\n)```"))
    local source = folder:write("manual.c", table.concat(code))
    local lua = jit and "luajit" or "lua5.4"
    local line = "cc -std=c11 -Wall -Wextra -Werror -Isrc/include %s %s/src/libutility-lua.a -lm "
      .. "$(pkg-config --cflags --libs %s) -o %s/manual"
    shell.output(line:format(source, shell.quote(shell.build), lua, folder.path))
    assert.equal(table.concat(output), shell.output("./manual", { cwd = folder.path }))
  end)

  it("include an arena that fights the same battle on any number of threads", function()
    local shots = { folder:fresh("one.png"), folder:fresh("three.png") }
    local one = arena("--frames", 330, "--threads", 1, "--select", 7, "--screenshot", shots[1])
    local three = arena("--frames", 330, "--threads", 3, "--select", 7, "--screenshot", shots[2])
    assert.same({ 0, "" }, { one.status, one.stderr })
    assert.same(one, three)
    assert.is_true(count(one, "shoot") > 100 and count(one, "heal") > 0 and count(one, "lost") > 0)
    assert.matches("\nunit 7:" .. (" %l+ [%d.]+"):rep(5) .. "\n", one.stdout)
    local picture = shell.read(shots[1])
    assert.equal("\137PNG", picture:sub(1, 4))
    assert.is_true(#picture > 50000, "a blank picture would be smaller")
    assert.is_true(picture == shell.read(shots[2]))
  end)

  it("reload the arena's brain when it is saved", function()
    local result = arena("--frames", 40, "--brain", brain_that_becomes(brain_of "health"))
    assert.same({ 0, "", 3000 }, { result.status, result.stderr, count(result, "flee") })
  end)

  it("carry on with the last good brain, and show what is wrong with the new one", function()
    local shots = { folder:fresh("sound.png"), folder:fresh("broken.png") }
    local sound = arena("--frames", 40, "--screenshot", shots[1])
    local path = brain_that_becomes "return u.brain {"
    local broken = arena("--frames", 40, "--brain", path, "--screenshot", shots[2])
    assert.same({ 0, sound.stdout }, { broken.status, broken.stdout })
    assert.matches("brain.lua:1:", broken.stderr)
    assert.is_true(shell.read(shots[1]) ~= shell.read(shots[2]))

    local misspelt = arena("--frames", 40, "--brain", brain_that_becomes(brain_of "helth"))
    assert.matches('input "helth"', misspelt.stderr)
    assert.matches("\nunit 0: advance", misspelt.stdout)
  end)

  it("record a trace that replays, and follow a tuning file", function()
    local trace, tuning = folder:fresh("trace.jsonl"), folder:write("tuning", "flee.weight = 900")
    local result = arena("--frames", 60, "--trace", trace, "--tuning", tuning)
    assert.same({ "", 3000 }, { result.stderr, count(result, "flee") })
    local replay = shell.output { "scripts/utility", "replay", BRAIN, trace, "--json" }
    replay = require("dkjson").decode(replay)
    assert.is_true(replay.decisions >= 48 and replay.changed == replay.decisions)
  end)

  it("open a window", function()
    local command = "xvfb-run -a scripts/arena --frames 3"
    assert.equal(arena("--frames", 3).stdout, shell.output(command))
  end)

  it("refuse a wrong option or a missing brain", function()
    assert.equal(2, arena("--select", 3000).status)
    local result = arena("--brain", "nowhere.lua")
    assert.equal(1, result.status)
    assert.matches("nowhere.lua", result.stderr)
  end)
end)
