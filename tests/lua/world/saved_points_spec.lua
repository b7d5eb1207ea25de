local expect = require "support.expect"
local new_skirmish = require "support.skirmish"
local points = require "utility.decide.points"
local shell = require "support.shell"

local FIXTURE = "tests/lua/fixtures/v2/skirmish.save"

local function mustered()
  local skirmish = new_skirmish()
  skirmish.muster()
  return skirmish
end

describe("a save with points", function()
  it("is written as it was when its format was fixed", function()
    assert.equal(shell.read(FIXTURE), mustered().world:save())
  end)

  it("goes on as its world did, with no function to resolve them", function()
    local restored = new_skirmish()
    restored.world:restore(shell.read(FIXTURE))
    assert.equal(mustered().run(), restored.run())
  end)

  it("goes on so in a process whose grids were made in another order", function()
    local script = ([[
      package.path = "tests/lua/?.lua;" .. package.path
      local u = require "utility"
      local first = u.grid { width = 5, height = 3 }
      u.brain { u.action("first", { targets = u.around { grid = first, radius = 1 } }) }
      local skirmish = require "support.skirmish"(true)
      skirmish.world:restore(require("support.shell").read(%q))
      io.write(skirmish.world:save(), skirmish.run())]]):format(FIXTURE)
    assert.equal(shell.read(FIXTURE) .. mustered().run(), shell.output { shell.lua, "-e", script })
  end)

  it("is refused if a point has been changed, and changes nothing", function()
    local world = mustered().world
    expect.raises(function()
      world:restore((shell.read(FIXTURE):gsub("@9,7", "@9,8")))
    end, "damaged")
    assert.equal(shell.read(FIXTURE), world:save())
  end)
end)

describe("the label of a point", function()
  it("gives it back with no grid", function()
    local point = assert(points.of_label("@3,2,0.5,-1,100000000000,at.x,a%2Cb,2,1"))
    assert.same({ 0.25, 1e11 + 0.75 }, { point.at.x, point["a,b"] })
    assert.equal(point, points.of_label(points.label(points.entity(point))))
  end)

  it("gives nothing if it is damaged", function()
    for label in
      ([[
      @ @3,2,1,0,0,x,y,0 @3,2,1,0,0,x,y,0,0,0 @3,2,1,0,0,x,y,3,0
      @3,2,1,0,0,x,y,0,2 @3,2,1,0,0,x,y,-1,0 @3,2,1,0,0,x,y,0.5,0 @0,2,1,0,0,x,y,0,0
      @3,2,0,0,0,x,y,0,0 @3,2,nan,0,0,x,y,0,0 @3,2,1,inf,0,x,y,0,0 @16385,2,1,0,0,x,y,0,0
      @1e300,2,1,0,0,x,y,0,0 @inf,2,1,0,0,x,y,0,0 @3,2,1,0,0,,y,0,0 @a,2,1,0,0,x,y,0,0
    ]]):gmatch("%S+")
    do
      assert.is_nil(points.of_label(label), label)
    end
  end)
end)
