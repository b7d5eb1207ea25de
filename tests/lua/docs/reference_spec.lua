local folder = require "support.folder"(teardown)
local lfs = require "lfs"
local option_rows = require "utility.plan.options"
local set_of = require("support.manual").set_of
local shell = require "support.shell"
local u = require "utility"

local RUNTIME_CHAPTERS =
  { brains = true, worlds = true, goals = true, planning = true, space = true }

local function text_of(path)
  local pages = {}
  for file in lfs.dir(path) do
    pages[#pages + 1] = file:find("%.md$") and shell.read(path .. "/" .. file) or nil
  end
  return table.concat(pages, "\n")
end

local reference = text_of("docs/reference")
local manual = text_of("docs") .. reference
local types = shell.read("lua/utility/types.lua")
  .. "\n"
  .. shell.read("lua/utility/space_types.lua")
local brain, grid = u.brain { u.action("idle") }, u.grid { width = 1, height = 1 }

local function keys_of(map)
  local names = {}
  for name in pairs(map) do
    names[name] = true
  end
  return names
end

-- The options that a constructor takes, which it lists when it is given one like none of them.
local function options_of(construct)
  local _, message = pcall(construct, { ["????????"] = true })
  local plain = message:match("the options are (.*), and")
  return plain and set_of(plain, "[%w_]+") or set_of(message:match("; use (.*)"), '"([%w_]+)"')
end

local function annotated_fields(class)
  local parent, body = types:match("@class utility%." .. class .. "%f[:\n]([^\n]*)(.-)\n\n")
  local fields = parent ~= "" and annotated_fields(parent:match("%w+$")) or {}
  for name in body:gmatch("@field ([%w_]+)") do
    fields[name] = true
  end
  return fields
end

local function with_first(construct, ...)
  local arguments, last = { ... }, select("#", ...) + 1
  return function(options)
    arguments[last] = options
    return construct((table.unpack or unpack)(arguments))
  end
end

-- How often each name that matches a pattern is in a heading of the reference, or first in a row.
local function entries_of(source, pattern)
  local counts = {}
  for line in source:gmatch("[^\n]+") do
    for name in (line:match("^### (.*)") or line:match("^| (`.-) |") or ""):gmatch(pattern) do
      counts[name] = (counts[name] or 0) + 1
    end
  end
  return counts
end

-- The other chapters have rows about calls too, so there only a heading is a call's entry.
local calls = {}
for file in lfs.dir("docs/reference") do
  local page = file:find("%.md$") and shell.read("docs/reference/" .. file) or ""
  calls[#calls + 1] = RUNTIME_CHAPTERS[file:match("%a*")] and page or page:gsub("\n|", "\n")
end
calls = table.concat(calls, "\n")

local function once_each(names)
  local counts = {}
  for name in pairs(names) do
    counts[name] = 1
  end
  return counts
end

describe("the module's exports", function()
  it("each have one entry in the reference", function()
    assert.same(once_each(u), entries_of(calls, "`u%.([%w_]+)"))
  end)

  it("are the names that the manual uses", function()
    local used = set_of(manual, "%f[%w_.]u%.([%a_]+)")
    for _, column in ipairs(require("utility.files.sheet.columns").list) do
      if column.marked and not u[column.name] then -- A sheet's heading, which looks like an export.
        used[column.name] = nil
      end
    end
    assert.same(keys_of(u), used)
  end)

  it("each have an annotation", function()
    local source = shell.read("lua/utility.lua")
    local annotated = set_of(source, "\n%-%-%-@[^\n]*\n[function ]*u%.([%w_]+)")
    for name in types:match("@class utility\n(.-)\n\n"):gmatch("@field ([%w_]+)") do
      annotated[name] = true
    end
    assert.same(keys_of(u), annotated)
  end)

  local values = { Brain = brain, Curve = u.linear {}, Grid = grid, World = u.world() }
  for class, value in pairs(values) do
    it(
      "have the methods of a " .. class .. " that the annotations and the reference give",
      function()
        local methods = {}
        for name, member in pairs(debug.getmetatable(value).__index) do
          methods[name] = type(member) == "function" or nil
        end
        assert.same(methods, set_of(types, "function " .. class .. ":([%w_]+)"))
        assert.same(methods, set_of(reference, "`" .. class:lower() .. ":([%w_]+)"))
        assert.same(once_each(methods), entries_of(calls, "`" .. class:lower() .. ":([%w_]+)"))
      end
    )
  end
end)

describe("the annotations and the reference have each option of", function()
  local entries = entries_of(reference, "`([%w_]+)[`( ]")
  local world = u.world()
  world:add("agent", brain)

  for _, case in ipairs {
    { "LineParameters", u.linear },
    { "CurveParameters", u.logistic },
    { "StepParameters", u.step },
    { "PointsDefinition", u.points },
    { "InputOptions", with_first(u.input, "a") },
    { "RangeOptions", with_first(u.running, "a") },
    { "DistanceOptions", with_first(u.distance, "a") },
    { "SampleOptions", with_first(u.sample, "a") },
    { "SightOptions", with_first(u.sight, "a") },
    { "AngleOptions", with_first(u.angle, "a") },
    { "CountOptions", with_first(u.count, "a") },
    { "AroundOptions", u.around },
    { "GridOptions", u.grid },
    { "StampOptions", with_first(grid.stamp, grid, 0, 0) },
    { "StampAllOptions", with_first(grid.stamp_all, grid, {}) },
    { "FloodOptions", with_first(grid.flood, grid, {}) },
    { "SinceOptions", with_first(u.since, "a") },
    {
      "ConsiderOptions",
      function(options)
        return u.consider(u.input("a"), nil, options)
      end,
    },
    { "AggregatorDefinition", u.mean },
    { "ActionDefinition", with_first(u.action, "a") },
    { "GoalOptions", with_first(u.goal, "a") },
    { "WeightedOptions", u.weighted },
    { "SoftmaxOptions", u.softmax },
    { "BrainDefinition", u.brain },
    { "GroupDefinition", with_first(u.group, "a") },
    { "DecideOptions", with_first(brain.decide, brain, {}) },
    { "DecideAllOptions", with_first(brain.decide_all, brain, {}) },
    { "TopOptions", with_first(brain.top, brain, {}, 1) },
    { "WorldOptions", u.world },
    { "AgentOptions", with_first(world.add, world, "other", brain) },
    { "AgentChanges", with_first(world.set, world, "agent") },
    { "TickOptions", with_first(world.tick, world, 1) },
    { "RecordOptions", with_first(world.record, world, { write = print }) },
    { "WatchOptions", with_first(world.watch, world, "none.tuning") },
    { "LoadOptions", with_first(u.load, "none.csv") },
  } do
    it(case[1], function()
      local options = options_of(case[2])
      assert.same(options, annotated_fields(case[1]))
      for option in pairs(options) do
        assert.is_number(entries[option], option .. " has no row in docs/reference")
      end
    end)
  end
end)

describe("the reference", function()
  for owner, rows in pairs {
    ["an action"] = option_rows.action,
    ["a group"] = option_rows.group,
    ["a brain"] = option_rows.brain,
  } do
    it("has one row for each option of " .. owner, function()
      local tables, names = {}, {}
      for body in reference:gmatch("\n| Option of " .. owner .. " |(.-\n)\n") do
        tables[#tables + 1] = body
      end
      for _, row in ipairs(rows) do
        names[row.name] = 1
      end
      assert.same(names, entries_of(table.concat(tables), "`([%w_]+)[`( ]"))
    end)
  end

  it("gives each curve's real defaults", function()
    local rows = 0
    for kind, defaults in reference:gmatch("| `u%.(%a+)` |[^\n]*| (`%a=[^\n]*)") do
      local stated, real = {}, {}
      for key, number in defaults:gmatch("`(%a)=(.-)`") do
        stated[key] = tonumber(number)
      end
      local params = u.brain({ u.action("a", { u.consider(u.input("x"), u[kind]()) }) }):params()
      for _, key in ipairs { "m", "k", "c", "b" } do
        real[key] = params["a.x." .. key]
      end
      assert.same(real, stated)
      rows = rows + 1
    end
    assert.equal(#require("utility.plan.curves").formulas, rows, "rows of curves in brains.md")
  end)

  it("explains each status", function()
    for status in types:match("@alias utility.Status ([^\n]+)"):gmatch('"(.-)"') do
      assert.matches("`" .. status .. "`", reference, 1, true)
    end
  end)

  it("has a current picture of each curve", function()
    local picture = shell.read("docs/curves.svg")
    local drawn = shell.output { shell.lua, "scripts/draw_curves.lua" }
    assert.is_true(drawn == picture, "run scripts/lua scripts/draw_curves.lua > docs/curves.svg")
    local listed = set_of(reference:match("\n## Curves(.-)\n## "), "\n| `u%.(%a+)")
    assert.same(listed, set_of(picture, ">u%.(%a+)<"))
  end)
end)

describe("docs/space.md", function()
  it("has current pictures", function()
    shell.output { shell.lua, "scripts/draw_space.lua", folder.path }
    local count = 0
    for file in shell.read("docs/space.md"):gmatch("%(images/(.-)%)") do
      local is_current = shell.read(folder.path .. "/" .. file)
        == shell.read("docs/images/" .. file)
      assert.is_true(is_current, "run scripts/lua scripts/draw_space.lua docs/images")
      count = count + 1
    end
    assert.is_true(count > 0)
  end)
end)

describe("docs/reference/limits.md", function()
  it("states a length of chain that the budget is enough for", function()
    local length = tonumber(shell.read("docs/reference/limits.md"):match("a chain of (%d+) steps"))
    for _, is_in_a_row in ipairs { true, false } do
      local definition, all = {}, {}
      for i = 1, length do
        local needs = is_in_a_row and i > 1 and { ["fact" .. i - 1] = true } or nil
        local gives = { ["fact" .. i] = true }
        definition[i] = u.action("step" .. i, { means = true, needs = needs, gives = gives })
        all["fact" .. i] = not is_in_a_row or i == length or nil
      end
      definition[length + 1] = u.action("purpose", { needs = all })
      assert.equal(length, u.brain(definition):plan({}).cost)
    end
  end)

  it("states the limits that the Lua layer and the core both enforce", function()
    local page, header = shell.read("docs/reference/limits.md"), shell.read("src/define/limits.h")
    local limits = require "utility.plan.limits"
    for _, limit in ipairs {
      { "Terms in an action", "terms_per_action", "ACTION_TERMS" },
      { "Terms in a brain", "terms_per_brain", "BRAIN_TERMS" },
      { "Levels of nested terms", "depth", "DEPTH" },
      { "Actions in a brain", "actions", "ACTIONS" },
      { "Inputs in a brain", "inputs", "INPUTS" },
      { "Goals in a brain", "goals", "GOALS" },
      { "Facts in a brain", "facts", "FACTS" },
      { "Points in a curve", "points", "POINTS" },
    } do
      local stated = tonumber((page:match(limit[1] .. " | ([%d,]+)"):gsub(",", "")))
      assert.equal(stated, limits[limit[2]])
      assert.equal(stated, tonumber(header:match("UT_MAX_" .. limit[3] .. " = (%d+)")))
    end
  end)
end)
