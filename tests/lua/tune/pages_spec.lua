local console = require "support.console"

describe("the commands print what is shown on the page about", function()
  it("replay #slow", function()
    local folder = require "support.folder"(finally)
    assert.same({ 0, 0, 0, 0 }, console.run("docs/replay.md", "examples/village", folder.path))
  end)

  it("simulation #slow", function()
    local folder = require "support.folder"(finally)
    assert.same({ 0, 0 }, console.run("docs/simulation.md", "examples/tuning", folder.path))
  end)
end)
