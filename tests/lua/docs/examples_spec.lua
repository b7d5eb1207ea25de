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

describe("the colony", function()
  it("drops its jobs for a fire, and still cooks each sack exactly once", function()
    local output = output_of("colony.lua")
    assert.matches("A fire breaks out!\n[^\n]* drops sack %d.*puts out the fire", output)
    for sack = 1, 6 do
      assert.equal(1, select(2, output:gsub("cooks sack " .. sack, "")))
    end
    assert.matches("6 meals from 6 sacks\n$", output)
  end)
end)

describe("the household", function()
  local output, events

  setup(function()
    output, events = output_of("household.lua"), {}
    for hour, minute, who, what in output:gmatch("(%d+):(%d+)  (%a+) +([%a ]+) %(") do
      local time = (tonumber(hour) + tonumber(minute) / 60 - 7.01) % 24
      events[#events + 1] = { time = time, who = who, what = what }
    end
  end)

  it("neither starves nor dithers", function()
    local hunger, unfinished = output:match("worst hunger ([%d.]+), (%d+) actions left unfinished")
    assert.is_true(tonumber(hunger) < 8)
    assert.equal("0", unfinished)
    assert.is_true(#events > 20 and #events < 60)
  end)

  -- How often a run of actions comes in the days of all the people, each taken alone.
  local function count(run)
    local days = { Mum = "", Teen = "" }
    for _, event in ipairs(events) do
      days[event.who] = days[event.who] .. event.what .. ", "
    end
    return select(2, (days.Mum .. "\n" .. days.Teen):gsub(run .. ",", ""))
  end

  it("fetches the key and unlocks the door for the first walk, and for no other", function()
    assert.same({ 1, 1 }, { count "take the key", count "unlock" })
    assert.equal(1, count "take the key, unlock, go for a walk")
    assert.is_true(count "go for a walk" > 1)
  end)

  it("fetches food only to cook it straight away", function()
    local meals = count "take raw food, insert raw food, cook"
    assert.is_true(meals >= 4)
    assert.same({ meals, meals }, { count "take raw food", count "cook" })
  end)

  it("leaves the oven to whoever has set out to cook", function()
    local cook
    for _, event in ipairs(events) do
      if event.what == "take raw food" then
        assert.is_nil(cook)
        cook = event.who
      elseif event.what == "cook" then
        assert.equal(cook, event.who)
        cook = nil
      end
    end
  end)

  it("takes turns in the bed for one", function()
    local free_at, slept = 0, {}
    for _, event in ipairs(events) do
      if event.what == "sleep" then
        assert.is_true(event.time > free_at - 0.01)
        free_at, slept[event.who] = event.time + 4, true
      end
    end
    assert.same({ Mum = true, Teen = true }, slept)
  end)
end)
