local command = require "support.command"
local manual = require "support.manual"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"

local set_of = manual.set_of

-- What stands in a chapter between the heading that starts with `title` and the next.
local function section(chapter, title)
  local page = shell.read("docs/reference/" .. chapter .. ".md") .. "\n#"
  local _, last = page:find("# " .. title, 1, true)
  return page:match("\n(.-)\n#", (assert(last, chapter .. ".md has no heading " .. title)))
end

-- The names in the first column of each table that has this heading, and on a line "Options:".
local function listed(text, heading, pattern)
  local cells = { text:match("\nOptions: (.-)%.") }
  for rows in (text .. "\n"):gmatch("\n| " .. heading .. " |(.-\n)\n") do
    for cell in rows:gmatch("\n| (.-) |") do
      cells[#cells + 1] = cell
    end
  end
  return set_of(table.concat(cells, " "), pattern)
end

describe("the reference has exactly", function()
  it("the commands, each with its flags #slow", function()
    local help = command.run({ "--help" }).stdout
    local names = set_of(help:match("\nCommands:(.-)\n\n"), "\n   (%l+)")
    assert.same(names, set_of(shell.read "docs/reference/commands.md", "\n## `utility (%l+)`"))

    local function flags_in(text)
      return listed(text, "Flag", "`(%-[%l-]+)")
    end
    for name in pairs(names) do
      local real = { ["--version"] = help:find("\n   %-%-version") ~= nil }
      for line in command.run({ name, "--help" }).stdout:gmatch("\n   +(%-[^\n]*)") do
        for flag in (", " .. line:gsub("  .*", "")):gmatch(", (%-[%l-]+)") do
          real[flag] = true
        end
      end
      local own = section("commands", "`utility " .. name .. "`")
      assert.same(real, flags_in(section("commands", "What they share") .. own), name)
    end
  end)

  it("the functions of utility.tune", function()
    local names = {}
    for name in pairs(tune) do
      names[name] = true
    end
    assert.same(names, set_of(shell.read "docs/reference/tune.md", "\n### `tune%.([%l_]+)%("))
  end)
end)

describe("the reference has exactly the options of", function()
  local brain = u.brain { u.action("idle", { u.consider(u.input("x")) }) }
  local world, scenarios = u.world {}, { { expect = "idle" } }
  local odd = { ["????????"] = true } -- It is like no option, so the error lists them all.

  local function taken_by(call)
    local _, message = pcall((table.unpack or unpack)(call))
    local choices = message:match("; use (.*)") or error(message)
    return set_of(choices, '"([%w_]+)"')
  end

  for _, case in ipairs {
    { "projects", "u.load", { u.load, "a.lua", odd } },
    { "projects", "world:watch", { world.watch, world, "a.tuning", odd } },
    { "recording", "world:record", { world.record, world, { write = print }, odd } },
    { "tune", "tune.explain", { tune.explain, brain, {}, odd } },
    { "tune", "tune.why_not", { tune.why_not, brain, "idle", {}, odd } },
    { "tune", "tune.plot", { tune.plot, brain, {}, odd } },
    { "tune", "tune.map", { tune.map, brain, odd } },
    { "tune", "tune.heat_map", { tune.heat_map, u.grid { width = 1, height = 1 }, odd } },
    { "tune", "tune.check", { tune.check, brain, odd } },
    { "tune", "tune.test", { tune.test, brain, scenarios, odd } },
    { "tune", "tune.fit", { tune.fit, brain, scenarios, odd } },
    { "tune", "tune.replay", { tune.replay, brain, "a.jsonl", odd } },
    { "tune", "tune.simulate", { tune.simulate, "a.lua", odd } },
    { "tune", "tune.export", { tune.export, brain, odd } },
  } do
    it(case[2], function()
      local text = section(case[1], "`" .. case[2] .. "(")
      assert.same(taken_by(case[3]), listed(text, "Option", "`([%w_]+)`"))
    end)
  end

  it("a scenario", function()
    local keys = listed(section("scenarios", "The file"), "Key", "`([%w_]+)`")
    assert.same(taken_by { tune.test, brain, { odd } }, keys)
  end)
end)

describe("the reference to utility.tune", function()
  it("has an example that prints what is shown", function()
    manual.expect_output(shell.read "docs/reference/tune.md")
  end)
end)
