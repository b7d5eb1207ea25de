local shell = require "support.shell"

local function output_of(example)
  return shell.output { shell.lua, "examples/" .. example }
end

describe("the example of", function()
  it("two archers gives the published scores", function()
    local wanted = [[
health  opponent  distance  attack   flee  choice
   100       100       100   0.500  0.000  attack
  12.5       100       100   0.250  0.000  attack
  12.5       100        10   0.250  0.625  flee
]]
    assert.equal(wanted, output_of("archers.lua"))
  end)

  it("toast and slop starts with the near toast, eats all four, and idles", function()
    local wanted = [[
eat the toast at (400, 100), scoring 0.004472
eat the toast at (100, 100), scoring 0.003333
eat the toast at (100, 400), scoring 0.003333
eat the slop at (400, 300), scoring 0.000316
idle
]]
    assert.equal(wanted, output_of("toast.lua"))
  end)

  it("a shooter prints decisions and an explanation", function()
    local output = output_of("shooter.lua")
    assert.matches(
      "^Alpha +attack brute .-Bravo +attack sniper .-Charlie +reload .-Delta +retreat",
      output
    )
    assert.matches("decision: retreat.-attack %-> spy +0.000  filter", output)
  end)
end)
