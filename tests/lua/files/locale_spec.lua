local comma_locale = require "support.comma_locale"
local shell = require "support.shell"

describe("under a locale with a decimal comma #slow", function()
  local folder = require "support.folder"(teardown)

  it("sheets, tuning files and traces are read and written as anywhere else", function()
    local source = ([[
      local u, tune = require "utility", require "utility.tune"
      local disk, tuning = require "utility.files.disk", require "utility.files.tuning"
      local fixture, path = "tests/lua/fixtures/v1/guard", %q
      local brain = assert(u.load(fixture .. ".csv", { tuning = fixture .. ".tuning" }))
      local world = u.world { context = { enemies = { { x = 6.5, y = 1 / 3 } } } }
      world:add({ x = 0.5, y = 0, health = 40.5, max_health = 50, ammo = 3, mood = "calm" }, brain)
      world:record(path)
      world:tick(0.25)
      world:tick(0.1)
      print(tune.export(brain), tuning.format(brain, { ["flee.weight"] = 2.5 }), disk.read(path))
      print(assert(tune.replay(brain, path)))
    ]]):format(folder:fresh("trace"))
    local printed = comma_locale(source)
    assert.equal(shell.output { shell.lua, "-e", source }, printed)
    assert.matches("would change 0 of 2 decisions", printed)
  end)
end)
