-- Hooks and callbacks that call anything at all, at random, must leave a world as
-- docs/reference/worlds.md describes it. UTILITY_FUZZ gives it a seed for every 20 rounds, for a
-- longer run.
local brains = require "support.soak.brains"
local calls = require "support.soak.calls"
local folder = require "support.folder"(teardown)
local rounds = require "support.rounds"
local soak = require "support.soak.run"
local u = require "utility"

local SEEDS, STEPS = math.ceil(rounds.fuzz(80) / 20), 30

-- Between them these have each option of the world on and off.
local QUICK_SEEDS = { 2, 7, 20, 25 }

local PLACES = "game start valid update run steps stop enter leave"
  .. " unwinding on_error resolve input span id"
  .. (brains.can_close and " close" or "")
local REASONS = "done failed replaced invalid target_lost cancelled removed error"

local files = {
  trace = folder:fresh("soak.jsonl"),
  tuning = folder:write("soak.tuning", "rest.weight = 0.9\n"),
}

local function first_missing(seen)
  for place in PLACES:gmatch("%S+") do
    for name in pairs(calls) do
      if not seen[place .. " calls " .. name] then
        return place .. " never called " .. name
      end
    end
  end
  for reason in REASONS:gmatch("%S+") do
    if not seen[reason] then
      return "nothing stopped as " .. reason
    end
  end
end

describe("the soak", function()
  it("has a call for every method of a world", function()
    for method in pairs(debug.getmetatable(u.world()).__index) do
      assert(calls[method], "support/soak/calls.lua lacks " .. method)
    end
  end)
end)

describe("a world whose hooks and callbacks call its methods at random", function()
  it("keeps its promises through every call from every place, and every kind of stop", function()
    local seen = {}
    for _, seed in ipairs(QUICK_SEEDS) do
      coroutine.wrap(soak)(seed, STEPS, files, seen)
    end
    assert.is_nil(first_missing(seen))
  end)

  it("keeps them for agents that plan", function()
    local seen = {}
    for i = 1, SEEDS / 2 + 0.5 do
      coroutine.wrap(soak)(-5 * i - 2, STEPS, files, seen)
    end
    assert.is_true(seen.purpose)
  end)

  it("keeps them with other mixtures of options #slow", function()
    for i = 1, SEEDS do
      coroutine.wrap(soak)(32 + 5 * i, STEPS, files, {})
    end
  end)
end)
