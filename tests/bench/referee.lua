-- Holds each contender to the choices of the first. Floats and doubles may settle a near tie
-- differently, so where two choices differ, both are scored in double precision.
local idiomatic = require "bench.baselines.idiomatic"
local workloads = require "bench.workloads"

local tolerance = 1e-4 -- Times the action's weight, which is the library's stated accuracy.

local function exact_score(workload, i, name, target)
  local index = workloads.action_index(workload, name)
  local action = workload.actions[index]
  if not action or (workload.targets and not target) then
    return 0, 1
  end
  local alone = { actions = { action }, targets = target and { target } or false }
  local decide = idiomatic(setmetatable(alone, { __index = workload }))
  local running = workload.current and workload.current[i] == index
  local _, _, score = decide(workload.agents[i], running and name)
  return score, action.weight
end

-- `expected` and `actual` are { action = names, target = targets }, with false or nil for none.
return function(workload, expected, actual, contender)
  for i = 1, #workload.agents do
    local want, want_target = expected.action[i] or false, expected.target[i] or false
    local got, got_target = actual.action[i] or false, actual.target[i] or false
    if want ~= got or want_target ~= got_target then
      local best, weight = exact_score(workload, i, want, want_target)
      local score = exact_score(workload, i, got, got_target)
      if math.abs(best - score) > tolerance * weight then
        local message = "%s: agent %d chose %s (%.6f), not %s (%.6f)"
        error(message:format(contender, i, tostring(got), score, tostring(want), best), 0)
      end
    end
  end
end
