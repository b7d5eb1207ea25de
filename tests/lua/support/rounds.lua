-- How much of a random or an exhaustive spec to run. `scripts/test --quick` runs a share of each.
local rounds = {}

rounds.is_quick = os.getenv("UTILITY_QUICK") ~= nil

-- One case in so many is run.
rounds.stride = rounds.is_quick and 4 or 1

function rounds.share_of(count)
  return math.ceil(count / rounds.stride)
end

-- For `for seed in rounds.seeds(1, 100)`. A quick run has the first of them.
function rounds.seeds(first, last)
  local after = first + rounds.share_of(last - first + 1)
  return function(_, seed)
    return seed + 1 < after and seed + 1 or nil
  end, nil, first - 1
end

-- UTILITY_FUZZ, for a longer run, or else the share of the usual number.
function rounds.fuzz(usual)
  return tonumber(os.getenv("UTILITY_FUZZ") or "") or rounds.share_of(usual)
end

return rounds
