-- Proofs and fits on brains of 16 actions over 8 inputs. A scenario should take under a second.
local large_brain = require "support.large_brain"
local new_random = require "support.random"
local race = require "bench.race"
local regions = require "support.regions"
local settings = require "bench.settings"
local tune = require "utility.tune"

local EVERY_AGGREGATOR = { "geomean", "product", "compensated", "min", "max", "mean", "sum", "rms" }
local BRAINS = {
  { name = "4 terms, geomean" },
  { name = "8 terms, geomean", terms = 8 },
  { name = "4 terms, any aggregator", aggregate = EVERY_AGGREGATOR },
  { name = "8 terms, any aggregator", terms = 8, aggregate = EVERY_AGGREGATOR },
}

local function seeds()
  return settings.check and 1 or math.max(math.floor(10 * settings.effort), 1)
end

local function is_wanted(name)
  return not settings.only or name:find(settings.only, 1, true)
end

local function timed(times, tool, ...)
  local seconds, result = race.once(tool, ...)
  times[#times + 1] = seconds
  return result
end

local function print_row(name, times, note)
  table.sort(times)
  local median, worst = times[math.ceil(#times / 2)], times[#times]
  print(("  %-26s %10.1f %10.1f   %s"):format(name, 1e3 * median, 1e3 * worst, note))
end

-- Half are boxes in which one action is expected; half ask whether one can ever win.
local function time_proofs(options)
  local times, proved, undecided = {}, 0, 0
  for seed = 1, seeds() do
    local brain, random = regions.brain(seed, options), new_random(seed)
    for i = 1, settings.check and 2 or 16 do
      for _, scenario in ipairs { regions.around(random, brain, i), { avoid = "a" .. i } } do
        local result = timed(times, tune.test, brain, { scenario })
        proved, undecided = proved + result.proved, undecided + result.undecided
      end
    end
  end
  print_row(options.name, times, ("%d: %d proved, %d undecided"):format(#times, proved, undecided))
end

local function time_fits(name, count)
  local times, fitted, changes = {}, 0, 0
  for seed = 1, seeds() do
    local brain, random = regions.brain(seed), new_random(seed)
    local scenarios = regions.holding(random, brain, 10)
    local result = timed(times, tune.fit, regions.spoil(random, brain, scenarios, count), scenarios)
    fitted, changes = fitted + (result.passed and 1 or 0), changes + #result.changes
  end
  local note = "%d of %d fitted, with %.1f changes"
  print_row(name, times, note:format(fitted, #times, changes / math.max(fitted, 1)))
end

local function time_large_brains()
  local checks, fits, undecided, fitted = {}, {}, 0, 0
  for seed = 1, seeds() do
    local brain = large_brain(seed)
    local wish = regions.around(new_random(seed), brain, 1)
    wish.expect = wish.expect == "a1" and "a2" or "a1"
    undecided = undecided + #timed(checks, tune.check, brain).undecided
    fitted = fitted + (timed(fits, tune.fit, brain, { wish }).passed and 1 or 0)
  end
  print_row("check", checks, ("%.1f actions undecided"):format(undecided / #checks))
  print_row("a fit to one scenario", fits, ("%d of %d fitted"):format(fitted, #fits))
end

local function run()
  print("\none scenario (ms, median and worst)")
  for _, options in ipairs(BRAINS) do
    if is_wanted(options.name) then
      time_proofs(options)
    end
  end
  print("\na fit to 10 scenarios, with some 230 numbers free (ms, median and worst)")
  for _, count in ipairs(settings.check and { 1 } or { 1, 2, 4 }) do
    local name = count .. " spoilt"
    if is_wanted(name) then
      time_fits(name, count)
    end
  end
  print("\na large brain: 200 actions over 60 inputs (ms, median and worst)")
  if is_wanted("large") then
    time_large_brains()
  end
end

return { run = run }
