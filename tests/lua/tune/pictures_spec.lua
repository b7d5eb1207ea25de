local comma_locale = require "support.comma_locale"
local expect = require "support.expect"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"

local health = u.input("health", { range = { 0, 100 } })
local ammo = u.input("ammo", { range = { 30, 10 } })
local brain = u.brain {
  cutoff = 0.25,
  u.action("fight", { u.consider(health) }),
  u.action("reload", { weight = 0.5, u.consider(ammo) }),
}

local function xpath(svg, expression)
  local path = shell.write(os.tmpname(), svg)
  local result = shell.run { "xmllint", "--xpath", expression, path }
  os.remove(path)
  assert.equal(0, result.status, result.stderr)
  return (result.stdout:gsub("\n$", ""))
end

local function has_text(svg, label)
  return xpath(svg, ('count(//*[local-name()="text"][.="%s"])'):format(label)) ~= "0"
end

describe("a plot", function()
  it("samples each curve in raw units, reversed ranges included", function()
    local curve = tune.plot(brain).curves[2]
    assert.same({ "reload.ammo", "ammo", 30, 10 }, { curve.path, curve.input, curve.lo, curve.hi })
    assert.same({ { 10, 1 }, { 30, 0 } }, { curve.points[1], curve.points[#curve.points] })
  end)

  it("names curves as their parameters are named", function()
    local twice = u.brain {
      u.action("a", { u.consider(health), u.min { u.consider(health), u.consider(health) } }),
      u.action("b", { u.consider(u.max { u.consider(ammo) }, u.quadratic {}) }),
    }
    local curves = tune.plot(twice).curves
    assert.equal(5, #curves)
    for _, curve in ipairs(curves) do
      assert.is_number(twice:params()[curve.path .. ".m"], curve.path)
    end
  end)

  it("shows the top of a spike that falls between its samples", function()
    local spiky =
      u.brain { u.action("a", { u.consider(health, u.gaussian { m = 1e-4, c = 0.3141 }) }) }
    local highest = 0
    for _, point in ipairs(tune.plot(spiky).curves[1].points) do
      highest = math.max(highest, point[2])
    end
    expect.near(1, highest, 1e-3)
  end)

  it("takes the end of a range from the situation", function()
    local scaled =
      u.brain { u.action("a", { u.consider(u.input("hp", { range = { 0, "most" } })) }) }
    assert.equal(80, tune.plot(scaled, { most = 80 }).curves[1].hi)
    assert.same({ most = 100 }, tune.plot(scaled).assumed)
    expect.raises(function()
      tune.plot(scaled, { most = 0 })
    end, 'the range of "a.hp" is 0 to 0')
  end)

  it("labels its SVG axes in raw units", function()
    local svg = tune.plot(brain):svg()
    for _, label in ipairs { "health", "100", "ammo", "30", "fight.health: linear m=1 c=0 b=0" } do
      assert.is_true(has_text(svg, label), label)
    end
  end)

  it("says so if there are no curves", function()
    local plot = tune.plot(u.brain { u.action("idle") })
    assert.equal("The brain has no curves.", tostring(plot))
    assert.is_true(has_text(plot:svg(), "The brain has no curves."))
  end)
end)

describe("a map", function()
  it("gives scores and exact stretches along one input", function()
    local map = tune.map(brain, { x = "health", steps = 5, situation = { ammo = 18 } })
    assert.same({ 0, 25, 50, 75, 100 }, map.x.values)
    assert.same({ 0.5, 0.75, 1 }, { map.scores.fight[3], map.scores.fight[4], map.scores.fight[5] })
    assert.same({
      { action = "reload", from = 0, to = 30 },
      { action = "fight", from = 30, to = 100 },
    }, map.stretches)
    assert.same({ ammo = 18 }, map.given)
  end)

  it("agrees with explain at every cell over two inputs", function()
    local map = tune.map(brain, { x = "health", y = "ammo", y_range = { 0, 40 }, steps = 9 })
    for j, rounds in ipairs(map.y.values) do
      for i, points in ipairs(map.x.values) do
        local report = tune.explain(brain, { health = points, ammo = rounds })
        assert.equal(report.action or false, map.winners[j][i])
      end
    end
    assert.equal(false, map.shares[3].action)
    expect.near(1, map.shares[1].share + map.shares[2].share + map.shares[3].share)
  end)

  it("draws an input's values as named steps, and keeps the raw axis in its data", function()
    local food = u.input("food", { values = { slop = 0.1, toast = 0.15, feast = 1 }, default = 0 })
    local diner = u.brain {
      u.action("eat", { u.consider(food) }),
      u.action("wait", { weight = 0.25, u.consider(u.input "calm") }),
    }
    local line = tune.map(diner, { x = "food", steps = 3 })
    assert.same({ { 0, 0.5, 1 }, { "wait", "eat", "eat" } }, { line.x.values, line.winners })
    assert.same({ "(default)", "slop", "toast", "feast" }, line.named.x.names)
    assert.same({ "wait", "wait", "eat", "eat" }, line.named.winners)
    assert.matches("\nw  wait +slop\ne  eat +toast\n", tostring(line))
    local plane = tune.map(diner, { x = "calm", y = "food" })
    assert.matches("\n +feast ┤  e+\n +toast ┤  e+w+\n", tostring(plane))
    for _, map in ipairs { line, plane } do
      assert.matches(">toast</text>", map:svg(), 1, true)
      assert.matches('"middle" fill="#fff">eat</text>', map:svg(), 1, true)
    end
    assert.is_nil(tune.map(diner, { x = "food", x_range = { 0, 1 } }).named)
  end)

  it("puts high values at the top and right of a terminal", function()
    local picture = tostring(tune.map(brain, { x = "health", y = "ammo" }))
    assert.matches("\n30 ┤  %.+f+\n", picture)
    assert.matches("\n10 ┤  r+f+\n", picture)
  end)

  it("has a legend and its own look for each of many actions", function()
    local definition = {}
    for i = 1, 20 do
      definition[i] = u.action("a" .. i, { u.consider(health, u.gaussian { c = (i - 0.5) / 20 }) })
    end
    definition[21] = u.action("z", { weight = 0, u.consider(ammo) })
    local svg, fills, count =
      tune.map(u.brain(definition), { x = "health", y = "ammo" }):svg(), {}, 0
    for fill in svg:gmatch('width="28" height="15" fill="([^"]+)"') do
      count, fills[fill] = count + (fills[fill] and 0 or 1), true
    end
    assert.equal(20, count)
    assert.matches(">a7 %d%%<", svg)
  end)

  it("gives each winner a letter and a fill of its own, however many actions never win", function()
    local definition = {}
    for i = 1, 100 do
      definition[i] = u.action("idle" .. i, { weight = 0.001, u.consider(ammo) })
    end
    for i = 1, 80 do
      local curve = u.gaussian { m = 0.05, c = (i - 0.5) / 80 }
      definition[100 + i] = u.action("a" .. i, { u.consider(health, curve) })
    end
    local function count_different(source, pattern)
      local seen, count = {}, 0
      for found in source:gmatch(pattern) do
        count, seen[found] = count + (seen[found] and 0 or 1), true
      end
      return count
    end
    local line = tune.map(u.brain(definition), { x = "health" })
    local plane = tune.map(u.brain(definition), { x = "health", y = "ammo" })
    for _, map in ipairs { line, plane } do
      assert.not_matches("?", tostring(map), 1, true)
      assert.equal(80, count_different(tostring(map), "\n([^ \n]+) +a%d+ "))
    end
    assert.equal(80, count_different(plane:svg(), 'width="28" height="15" fill="([^"]+)"'))
    assert.equal("200", xpath(line:svg(), 'count(//*[@stroke="#bbb"])'))
  end)

  it("names the input whose range it would shrink to nothing", function()
    local hp = u.input("hp", { range = { 0, "most" } })
    expect.raises(function()
      local options = { x = "most", x_range = { 0, 9 }, y = "hp" }
      tune.map(u.brain { u.action("a", { u.consider(hp) }) }, options)
    end, 'situation: action "a": input "hp" has a range whose ends are equal')
  end)

  it("refuses axes that make no picture", function()
    for fragment, options in pairs {
      ['did you mean "health"'] = { x = "helth" },
      ["two different inputs"] = { x = "health", y = "health" },
      ["two different, finite ends"] = { x = "health", x_range = { 5, 5 } },
      ["from 2 to 1001"] = { x = "health", steps = 1e6 },
      ["name the input"] = {},
    } do
      expect.raises(function()
        tune.map(brain, options)
      end, fragment)
    end
  end)
end)

describe("a heat map", function()
  ---The colour of each cell, read back from the strokes.
  local function painted(svg)
    local rows = {}
    for colour, path in svg:gmatch('<path stroke="(#%x+)" d="M0 %.5([^"]*)"') do
      local x, y = 0, 1
      for dx, dy, length in path:gmatch("m(%-?%d+) (%d+)h(%d+)") do
        x, y = x + tonumber(dx), y + tonumber(dy)
        rows[y] = rows[y] or {}
        for _ = 1, tonumber(length) do
          x = x + 1
          rows[y][x] = colour
        end
      end
    end
    return rows
  end

  it("shades each cell, and tells walls and infinite cells apart", function()
    local shape = { width = 3, height = 2, cell = 10, origin = { 100, 0 }, position = { "x", "z" } }
    local grid = u.grid(shape):fill { { 2, 2, 6 }, { math.huge, 2, -math.huge } }
    local walls = u.grid(shape):fill { { 0, 0, 0 }, { 0, 1, 0 } }
    local svg = tune.heat_map(grid, { walls = walls, name = "<b>&$1" }):svg()
    local pale, dark = "#fffbe0", "#8c0026"
    assert.same({ { pale, pale, dark }, { "#a9d6f2", "#3b3b3b", "#0072b2" } }, painted(svg))
    for _, label in ipairs { "<b>&$1", "z", "130", "2", "6", "wall", "infinite" } do
      assert.is_true(has_text(svg, label), label)
    end
    assert.equal(dark, painted(tune.heat_map(grid, { range = { 0, 1 } }):svg())[1][1])
  end)

  it("draws a run of equal cells as one stroke", function()
    local grid = u.grid { width = 256, height = 256 }
    assert.is_true(#tune.heat_map(grid:stamp(99, 99, { radius = 40 })):svg() < 30000)
  end)

  it("refuses what it cannot draw", function()
    local grid = u.grid { width = 2, height = 2 }
    for fragment, arguments in pairs {
      ["made by u.grid"] = { {} },
      ["different shapes"] = { grid, { walls = u.grid { width = 3, height = 2 } } },
      ["above its first"] = { grid, { range = { 1, 1 } } },
      ["at most 262144"] = { u.grid { width = 513, height = 512 } },
    } do
      expect.raises(function()
        tune.heat_map(arguments[1], arguments[2])
      end, fragment)
    end
  end)
end)

describe("a picture", function()
  it("is the same under a locale with a decimal comma", function()
    local source = [[
      local tune, guard = require "utility.tune", dofile "examples/tuning/guard.lua"
      local map = tune.map(guard, { x = "health", x_range = { 0.5, 20.5 }, steps = 5 })
      print(map, map:svg(), tune.plot(guard):svg())
      print(tune.why_not(guard, "flee", { health = 12.5 }))]]
    assert.equal(shell.output { shell.lua, "-e", source }, comma_locale(source))
  end)
end)

describe("users' names in pictures", function()
  local name = "<b>&$1%2</b>"
  local odd = u.input(name, { field = "f" })
  local hostile = u.brain {
    name = '"]]>\0013\255\239\191\191',
    u.action("</text><script>\27[2J\200", { u.consider(odd), u.consider(health) }),
  }
  local pictures = {
    tune.plot(hostile),
    tune.map(hostile, { x = name }),
    tune.map(hostile, { x = name, y = "health" }),
  }

  it("stay text in well-formed SVG", function()
    for _, picture in ipairs(pictures) do
      assert.is_true(has_text(picture:svg(), name))
      assert.equal("0", xpath(picture:svg(), 'count(//*[local-name()="script"])'))
    end
  end)

  it("cannot drive a terminal", function()
    for _, picture in ipairs(pictures) do
      assert.not_matches("[\27\200]", tostring(picture))
    end
  end)
end)
