local core = require "utility.core"
local rounds = require "support.rounds"
local shell = require "support.shell"

local BRAINS = rounds.share_of(90)

-- Returns the instruction set that was used, and the decisions.
local function decisions(brains, simd)
  local command = { shell.lua, "tests/lua/support/print_decisions.lua", brains }
  return shell.output(command, { env = { UTILITY_SIMD = simd } }):match("^(%w+)\n(.+)$")
end

local function expect_same_lines(wanted, got)
  local next_line, number = got:gmatch("[^\n]+"), 0
  for line in wanted:gmatch("[^\n]+") do
    number = number + 1
    local other = next_line()
    if line ~= other then
      assert.equal(line, other, "line " .. number)
    end
  end
  assert.is_nil(next_line())
end

describe("every instruction set", function()
  local _, portable = decisions(BRAINS, "portable")

  for _, path in ipairs(core.simd_paths) do
    it("gives the bits of portable C: " .. path, function()
      local used, got = decisions(BRAINS, path)
      assert.equal(path, used)
      expect_same_lines(portable, got)
    end)
  end

  it("is refused by name if it is unknown", function()
    local command = { shell.lua, "-e", "require 'utility'" }
    local result = shell.run(command, { env = { UTILITY_SIMD = "abacus" } })
    assert.not_equal(0, result.status)
    assert.matches("UTILITY_SIMD", result.stderr)
  end)
end)

describe("twenty fresh processes", function()
  it("break ties and draw at random alike", function()
    local _, first = decisions(3)
    assert.matches("north first 1\n$", first)
    for _ = 2, 20 do
      expect_same_lines(first, (select(2, decisions(3))))
    end
  end)
end)
