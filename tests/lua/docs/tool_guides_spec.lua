local console = require "support.console"
local shell = require "support.shell"

local EXAMPLES = {
  { "projects", "village" },
  { "replay", "tuning" },
  { "scenarios", "tuning" },
  { "fitting", "tuning" },
  { "simulation", "tuning" },
}

describe("the commands print what is shown in the guide to", function()
  it("tuning, and draw its picture #slow", function()
    local folder = require "support.folder"(finally)
    console.run("docs/tuning.md", "examples/tuning", folder.path)
    assert.equal(shell.read "docs/guard.svg", shell.read(folder.path .. "/guard.svg"))
  end)

  for _, page in ipairs(EXAMPLES) do
    it(page[1] .. " #slow", function()
      local folder = require "support.folder"(finally)
      console.run("docs/" .. page[1] .. ".md", "examples/" .. page[2], folder.path)
    end)
  end
end)

describe("scripts/tuning_session.lua", function()
  it("prints what the commands of the guides do", function()
    local guides = shell.read "docs/tuning.md"
    for _, page in ipairs(EXAMPLES) do
      guides = guides .. shell.read("docs/" .. page[1] .. ".md")
    end
    local printed, count = shell.output { shell.lua, "scripts/tuning_session.lua" }, 0
    for output in (printed .. "== "):gmatch "%?\n(.-\n)\n== " do
      assert.matches(output, guides, 1, true)
      count = count + 1
    end
    assert.equal(8, count)
  end)
end)
