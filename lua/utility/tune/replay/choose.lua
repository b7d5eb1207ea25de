-- Selectors for replay. The core scores and ranks; these pick with the luck that the game had.

local numerics = require "utility.tune.base.numerics"

local choose = {}

-- A trace rounds luck to seven digits, so within this margin the recorded choice stands.
local MARGIN = 2e-6

---@param batch utility.tune.Batch
---@param settings utility.plan.Selector
---@return function
local function at_random(batch, settings)
  local is_weighted, random = settings.kind == "weighted", numerics.random_from(1234567)
  local function fresh_luck()
    local wait = -numerics.log(random:unit())
    return is_weighted and wait or numerics.log(wait)
  end
  return function(candidates, row)
    local best, by_name = candidates[1].score, batch.rig.by_name
    local least = best * (settings.min_ratio or 0)
    local winner, shortest = candidates[1], math.huge
    for i = 1, math.min(#candidates, settings.top or math.huge) do
      local candidate = candidates[i]
      local luck = by_name[candidate.action].luck[candidate.target or row] or fresh_luck()
      local wait = is_weighted and luck / candidate.score
        or luck + (best - candidate.score) / settings.temperature
      if batch:was_chosen(row, candidate.action, candidate.target) then
        wait = wait - MARGIN * (is_weighted and wait or math.abs(luck))
      end
      if wait < shortest and candidate.score >= least then
        winner, shortest = candidate, wait
      end
    end
    return winner
  end
end

---The game's own selector needs the game's agent, so it cannot run. It is taken to pick the same
---place in the ranking again.
---@param batch utility.tune.Batch
---@return function
local function by_place(batch)
  return function(candidates, row)
    local place = batch.records[row].place
    local standing = candidates[place] or candidates[place and #candidates or 1]
    for _, candidate in ipairs(candidates) do
      if
        candidate.score == standing.score
        and batch:was_chosen(row, candidate.action, candidate.target)
      then
        return candidate
      end
    end
    return standing
  end
end

---@param batch utility.tune.Batch
---@param settings utility.plan.Selector
---@return function? selector Nil if the core's own choice of the best will do.
function choose.selector(batch, settings)
  if settings.kind == "best" then
    return nil
  end
  return settings.kind == "custom" and by_place(batch) or at_random(batch, settings)
end

return choose
