local shell = require "support.shell"

local page = shell.read "docs/tuning.md"

describe("the tuning page", function()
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
