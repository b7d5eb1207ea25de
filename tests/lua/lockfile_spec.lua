local json = require "dkjson"
local shell = require "support.shell"

local packages = json.decode(shell.read(shell.root .. "/package-lock.json")).packages

describe("package-lock.json", function()
  it("pins only what runs on Node.js 18, which Debian 12 has", function()
    for name, package in pairs(packages) do
      local range = package.engines and package.engines.node or "*"
      local least = tonumber(range:match(">=%s*(%d+)")) or math.huge
      local runs = range == "*" or least <= 18 or range:find("^18", 1, true)
      assert(runs, name .. " needs Node.js " .. range)
    end
  end)

  it("names no registry", function()
    for name, package in pairs(packages) do
      assert.is_nil(package.resolved, name)
    end
  end)
end)
