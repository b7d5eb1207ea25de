-- How much of a random or an exhaustive spec to run. `scripts/test --quick` runs a share of each.
local collector = require "support.collector"

local rounds = {}

rounds.is_quick = os.getenv("UTILITY_QUICK") ~= nil

-- One case in so many is run.
rounds.stride = rounds.is_quick and 4 or 1

function rounds.share_of(count)
  return math.ceil(count / rounds.stride)
end

-- For `for seed in rounds.each(1, 12)`, which leaves none out. A constant collector makes a round
-- many times slower, so a quick run has it only for the first share of them.
function rounds.each(first, last)
  local is_eased = rounds.is_quick and collector.is_constant
  local first_eased = first + rounds.share_of(last - first + 1)
  return function(_, previous)
    local seed = previous < last and previous + 1 or nil
    if is_eased and not seed then
      collector.run_constantly()
    elseif is_eased and seed == first_eased then
      collector.run_normally()
    end
    return seed
  end,
    nil,
    first - 1
end

-- As `each`, but a quick run has only the first share of them.
function rounds.seeds(first, last)
  return rounds.each(first, first - 1 + rounds.share_of(last - first + 1))
end

-- UTILITY_FUZZ, for a longer run, or else the share of the usual number.
function rounds.fuzz(usual)
  return tonumber(os.getenv("UTILITY_FUZZ") or "") or rounds.share_of(usual)
end

return rounds
