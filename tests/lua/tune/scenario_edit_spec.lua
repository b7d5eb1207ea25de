local new_random = require "support.random"
local scenario_edit = require "utility.tune.model.scenario_edit"
local scenario_file = require "utility.tune.model.scenario_file"

local FILE = [=[
local u = require "utility" -- { return
local hurt, LOW = { health = { 0, 15 } }, 5
local function never(action) return { avoid = action } end
return {
  -- The first.
  { name = 'a, }', given = { health = { 0, 1.50 } --[[ low ]] }, expect = "flee" }, -- Why.
  {
    given = {
      ["far away"] = 1e1, -- Metres.
      health = LOW,
    };
    adverts = { u.action "nap" },
    expect = "nap"
  },
  { given = hurt, avoid = "attack" },
  never "drink",
}
]=]

local function read(bytes)
  return assert(scenario_file.parse("s.lua", bytes))
end

local function edited(bytes, place, change)
  local item = read(bytes)[place]
  change(item)
  return scenario_edit.apply("s.lua", bytes, place, item)
end

local function replaced(source, old, new)
  local from, to = source:find(old, 1, true)
  return source:sub(1, from - 1) .. new .. source:sub(to + 1)
end

local function refusal(...)
  local ok, problem = pcall(...)
  assert.is_false(ok)
  return tostring(problem)
end

describe("a change to a scenario file", function()
  it("adds a scenario at its end, and keeps its text", function()
    local added = {
      name = 'say "}" \\ \n os.exit() --',
      given = { ["threat level"] = { 0.1, math.huge }, ["end"] = false },
      expect = "flee",
    }
    for content, count in pairs {
      [FILE] = 5,
      [""] = 1,
      ["-- none yet"] = 1,
      ["#!/bin/lua '\nreturn {}"] = 1,
      ['\239\187\191return { { avoid = "}\\"" } -- why }\r\n}; --[[ } ]] -- }'] = 2,
    } do
      local bytes = scenario_edit.apply("s.lua", content, nil, added)
      assert.equal(count, #read(bytes))
      assert.same(added, read(bytes)[count])
      for comment in content:gmatch("%-%-[^\r\n]*") do
        assert.matches(comment, bytes, 1, true)
      end
    end
    local first = scenario_edit.apply("s.lua", "", nil, { avoid = "flee" })
    assert.equal('return {\n  { avoid = "flee" },\n}\n', first)
  end)

  it("rewrites only the values that differ", function()
    local bytes = edited(FILE, 1, function(item)
      item.given.health[1], item.given.potions, item.expect, item.avoid = 1, 0, nil, "drink"
    end)
    local old = '{ 0, 1.50 } --[[ low ]] }, expect = "flee" }'
    assert.equal(
      replaced(FILE, old, '{ 1, 1.50 }, potions = 0 --[[ low ]] }, avoid = "drink" }'),
      bytes
    )
    bytes = edited(FILE, 2, function(item)
      item.given["far away"], item.given.armed, item.expect = nil, true, { "nap", "flee" }
    end)
    local wanted = replaced(FILE, '["far away"] = 1e1, ', "")
    wanted = replaced(wanted, "LOW,\n", "LOW,\n      armed = true,\n")
    assert.equal(replaced(wanted, 'expect = "nap"', 'expect = { "nap", "flee" }'), bytes)
    bytes = edited(FILE, 3, function(item)
      item.avoid = "flee"
    end)
    assert.equal(replaced(FILE, '"attack"', '"flee"'), bytes)
  end)

  it("removes a scenario, and leaves the comments around it", function()
    local line = '  { given = hurt, avoid = "attack" },\n'
    assert.equal(replaced(FILE, line, ""), scenario_edit.apply("s.lua", FILE, 3))
    assert.matches("first.\n  -- Why.\n  {\n", scenario_edit.apply("s.lua", FILE, 1), 1, true)
  end)

  it("keeps UTF-16 and CRLF", function()
    local function utf16(source)
      local wide = source:gsub(".", "%0\0"):gsub("@%z", "\61\216\0\222\233\0")
      return "\255\254" .. wide
    end
    local bytes = utf16('return { -- @\r\n  { avoid = "a" },\r\n}')
    local wanted = utf16('return { -- @\r\n  { avoid = "a" },\r\n  { avoid = "b" },\r\n}')
    assert.equal(wanted, scenario_edit.apply("s.lua", bytes, nil, { avoid = "b" }))
  end)

  it("is refused, with the place, where code computes what would change", function()
    for place, pattern in pairs { [2] = "line 10: .* by LOW", [3] = "line 15: .* by hurt" } do
      local message = refusal(edited, FILE, place, function(item)
        item.given.health = 7
      end)
      assert.matches("s.lua: " .. pattern, message)
    end
    assert.matches(
      "line 16: scenario 4 is not written out",
      refusal(scenario_edit.apply, "s.lua", FILE, 4)
    )
    for _, content in ipairs {
      "local list = {}\nfor i = 1, 2 do list[i] = { avoid = 'a' } end\nreturn list",
      "\n\nreturn { avoid = 'a' }",
      "\n\nreturn { [2] = { avoid = 'b' }, { avoid = 'a' } }",
    } do
      assert.matches("s.lua: line 3", refusal(scenario_edit.apply, "s.lua", content, 1))
      assert.matches(
        "by hand",
        refusal(scenario_edit.apply, "s.lua", content, nil, { avoid = "c" })
      )
    end
  end)

  it("is refused if the file would then give any other list", function()
    local counted = "local n = 0\nlocal function f() n = n + 1 return 'x' .. n end\n"
      .. "return { { avoid = f() }, { avoid = f() } }"
    assert.matches("other scenarios than meant", refusal(scenario_edit.apply, "s.lua", counted, 1))
    local spread =
      "local function two() return { avoid = 'a' }, { avoid = 'b' } end\nreturn { two() }"
    assert.matches(
      "than meant",
      refusal(scenario_edit.apply, "s.lua", spread, nil, { avoid = "c" })
    )
  end)

  it("turns any plain scenario into any other, however it is laid out", function()
    local random = new_random(1)
    local function data(depth)
      if depth == 0 or depth < 3 and random:chance(0.4) then
        return random:pick { -1.5, 1e-7, math.huge, false, "a, }", "--" }
      end
      local made, is_list = {}, depth < 3 and random:chance(0.5)
      for _, key in ipairs { "a", "b c", "end", "d" } do
        if random:chance(0.6) then
          made[is_list and #made + 1 or key] = data(depth - 1)
        end
      end
      return made
    end
    for _ = 1, 300 do
      local old, new = data(3), data(3)
      local laid_out = scenario_file.format(old):gsub("([{,]) ([^}])", function(sign, after)
        return sign .. random:pick { "", " ", "\n  ", " -- }\n", "--[[,]]" } .. after
      end)
      assert.same(
        { new },
        read(scenario_edit.apply("s.lua", "return {" .. laid_out .. "}", 1, new))
      )
    end
  end)
end)
