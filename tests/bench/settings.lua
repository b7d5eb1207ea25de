-- What the command line asked for; see scripts/bench.
local settings = { only = nil, effort = 1, check = false }

-- How many agents or targets to make. A check keeps just enough to fill more than one block.
function settings.size(count)
  return settings.check and math.min(count, 300) or count
end

return settings
