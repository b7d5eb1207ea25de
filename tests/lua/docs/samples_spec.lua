local manual = require "support.manual"
local shell = require "support.shell"

describe("the code prints what is shown in", function()
  for _, page in ipairs {
    "README.md",
    "docs/tutorial.md",
    "docs/reference/brains.md",
    "docs/goals.md",
    "docs/planning.md",
    "docs/space.md",
    "docs/worlds.md",
    "docs/chatter.md",
    "docs/installing.md",
    "docs/engines.md",
    "docs/platforms.md",
    "docs/architecture.md",
  } do
    it(page, function()
      manual.expect_output(shell.read(page))
    end)
  end

  local recipes = shell.read("docs/recipes.md"):gsub("\n## ", "\f")
  for title, recipe in recipes:gmatch("\f([^\n]+)([^\f]+)") do
    it("the recipe: " .. title, function()
      manual.expect_output(recipe, 'local u = require "utility"')
    end)
  end
end)
