-- What keeps a candidate out of a decision, whatever its score. Each is a cell that must be above 0.

local groups = require "utility.plan.groups"
local tables = require "utility.tables"

local gates = {}

---Those that a target is in an action's list at all. Each is 0 or 1.
---@param decision utility.tune.Decision
---@param action utility.plan.Action
---@param target utility.tune.RegionTarget
---@return integer[]
function gates.of_list(decision, action, target)
  local c, cells = decision.circuit, { target.is_spare and decision:spare_cell(target) }
  if target.may_be_agent and not action.include_self then
    cells[#cells + 1] = c:single("subtract", c:float(1), decision.unknowns:is_agent(target).cell)
  end
  return cells
end

---Sets a candidate's `when` and `gates`.
---@param decision utility.tune.Decision
---@param candidate utility.tune.Candidate
function gates.set(decision, candidate)
  local c, action, target, when = decision.circuit, candidate.action, candidate.target, {}
  for i, index in ipairs(action.when) do
    when[i] = decision:axis(index, nil, candidate)
  end
  when[#when + 1] = candidate.chain and candidate.chain.exists
  candidate.when = when
  local cells = tables.copy(when)
  for _, index in ipairs(action.filter) do
    cells[#cells + 1] = decision:axis(index, nil, candidate)
  end
  tables.append(cells, target and gates.of_list(decision, action, target) or {})
  if action.within then
    local holder = groups.holder_of(decision.plan, action, "within")
    local reach = decision:raw(action.within, candidate, holder, "within")
    local beyond =
      c:single("less", c:double("multiply", reach, reach), decision:squared_distance(candidate))
    cells[#cells + 1] = c:single("subtract", c:float(1), beyond)
  end
  candidate.gates = cells
end

---For each candidate of an action, a gate that fewer than `nearest` others come before it.
---@param decision utility.tune.Decision
---@param candidates utility.tune.Candidate[]
---@return integer[]
function gates.nearest(decision, candidates)
  local c, passes, distances, cells = decision.circuit, {}, {}, {}
  for i, candidate in ipairs(candidates) do
    passes[i], distances[i] = c:all_pass(candidate.gates), decision:squared_distance(candidate)
  end
  for i, candidate in ipairs(candidates) do
    local ahead = c:float(0)
    for j, distance in ipairs(distances) do
      local is_ahead = distance == distances[i] and c:float(j < i and 1 or 0)
        or j > i and c:single("less", distance, distances[i])
        or c:single("subtract", c:float(1), c:single("less", distances[i], distance))
      ahead = c:plus(ahead, c:single("min", passes[j], is_ahead))
    end
    cells[i] = c:single("less", ahead, c:float(candidate.action.nearest))
  end
  return cells
end

return gates
