local console = require "support.console"
local shell = require "support.shell"

describe("the commands print what is shown on the page about", function()
  it("tuning, and draw its picture #slow", function()
    local folder = require "support.folder"(finally)
    console.run("docs/tuning.md", "examples/tuning", folder.path)
    assert.equal(shell.read "docs/guard.svg", shell.read(folder.path .. "/guard.svg"))
  end)

  for _, page in ipairs {
    { "projects", "village" },
    { "replay", "village" },
    { "fitting", "tuning" },
    { "simulation", "tuning" },
  } do
    it(page[1] .. " #slow", function()
      local folder = require "support.folder"(finally)
      console.run("docs/" .. page[1] .. ".md", "examples/" .. page[2], folder.path)
    end)
  end
end)
