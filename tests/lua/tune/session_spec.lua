local command = require "support.command"
local shell = require "support.shell"

local page = shell.read "docs/tuning.md"

-- The `$ ` lines of the page's console blocks, each { line =, output = }.
local function steps()
  local list = {}
  for block in page:gmatch "\n```console\n(.-\n)```" do
    for line in block:gsub("\\\n", ""):gmatch "[^\n]*\n" do
      if line:find "^%$ " then
        list[#list + 1] = { line = line:sub(3), output = "" }
      else
        list[#list].output = list[#list].output .. line
      end
    end
  end
  return list
end

describe("the tuning page", function()
  it("shows what its commands print and draw #slow", function()
    local folder = shell.tempdir()
    finally(function()
      shell.remove(folder)
    end)
    shell.output { "cp", "-R", "examples/tuning/.", folder }
    shell.write(folder .. "/utility", ('#!/bin/sh\nexec %s "$@"\n'):format(command.line))
    shell.output { "chmod", "+x", folder .. "/utility" }
    local env = { PATH = ("%s:%s/bin:%s"):format(folder, shell.build, os.getenv "PATH") }
    assert.is_true(#steps() > 10)
    for _, step in ipairs(steps()) do
      local result = shell.run(step.line, { cwd = folder, env = env })
      assert.equal(step.output, result.stdout, step.line .. result.stderr)
      assert.equal(step.line:find "^utility test" and 1 or 0, result.status, step.line)
    end
    assert.equal(shell.read "docs/guard.svg", shell.read(folder .. "/guard.svg"))
  end)

  it("quotes the example's scenarios", function()
    assert.matches(shell.read "examples/tuning/scenarios.lua", page, 1, true)
  end)

  it("is what the session's script prints too", function()
    local printed, count = shell.output { shell.lua, "scripts/tuning_session.lua" }, 0
    for output in (printed .. "== "):gmatch "%?\n(.-\n)\n== " do
      assert.matches(output, page, 1, true)
      count = count + 1
    end
    assert.equal(8, count)
  end)

  it("describes every function of utility.tune", function()
    for name in pairs(require "utility.tune") do
      assert.matches("\n| `" .. name .. "(", page, 1, true)
    end
  end)
end)
