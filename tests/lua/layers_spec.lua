local shell = require "support.shell"

-- Each may require itself and those before it, as docs/architecture.md says.
local LAYERS = { "decide", "declare", "files", "world", "tune" }

describe("the Lua layers", function()
  local height = {}
  for i, layer in ipairs(LAYERS) do
    height[layer] = i
  end

  it("depend only on those below, and need only Lua in what a game ships", function()
    local wrong, count = {}, 0
    for path in shell.output("find lua/utility -name '*.lua'"):gmatch("[^\n]+") do
      local own = height[path:match("^lua/utility/([%w_]+)")] or 0
      local source = shell.read(shell.root .. "/" .. path):gsub("%-%-[^\n]*", "")
      for name in source:gmatch('require[ (]"([%w_.]+)"') do
        local layer = name:match("^utility%.([%w_]+)")
        local needed = layer and (height[layer] or 0) or height.tune
        wrong[#wrong + 1] = needed > own and path .. " requires " .. name or nil
        count = count + 1
      end
    end
    assert.same({}, wrong)
    assert.is_true(count > 0)
  end)
end)
