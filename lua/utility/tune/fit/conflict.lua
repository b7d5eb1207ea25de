-- Names the few scenarios that stand in each other's way.

local search = require "utility.tune.fit.search"

local conflict = {}

---@param a utility.tune.Domain
---@param b utility.tune.Domain
---@return boolean
local function overlap(a, b)
  for _, x in ipairs(a.choices or { false }) do
    for _, y in ipairs(b.choices or { false }) do
      if (x or a.lo) <= (y or b.hi) and (y or b.lo) <= (x or a.hi) then
        return true
      end
    end
  end
  return false
end

---@param a utility.tune.Region
---@param b utility.tune.Region
---@return boolean
local function contradict(a, b)
  if a.current ~= b.current or next(a.targets) or next(b.targets) then
    return false
  end
  for action, is_allowed in pairs(a.allows) do
    if is_allowed and b.allows[action] then
      return false
    end
  end
  for name, domain in pairs(a.domains) do
    if not overlap(domain, b.domains[name]) then
      return false
    end
  end
  return true
end

---Two scenarios that share a situation and no choice: no brain at all can satisfy both.
---@param regions utility.tune.Region[]
---@return utility.tune.Region[]?
function conflict.contradiction(regions)
  for i, a in ipairs(regions) do
    for j = i + 1, #regions do
      if contradict(a, regions[j]) then
        return { a, regions[j] }
      end
    end
  end
  return nil
end

---@param all utility.tune.Constraint[]
---@param is_in table<utility.tune.Constraint, boolean>
---@return utility.tune.Constraint[]
local function subset(all, is_in)
  local constraints = {}
  for _, constraint in ipairs(all) do
    constraints[#constraints + 1] = is_in[constraint] and constraint or nil
  end
  return constraints
end

---Gathers constraints until no change satisfies them, then drops each that is not needed for that.
---@param objective utility.tune.Objective The search has failed on all its constraints together.
---@return utility.tune.Region[]
function conflict.among(objective)
  local all, is_in, last = objective.constraints, {}, objective.constraints[1]
  local items = {} ---@type utility.tune.ParamChanges?
  local function solve()
    objective.constraints = subset(all, is_in)
    return search.solve(objective, true)
  end
  while items do
    local worst, most = nil, -1
    for _, constraint in ipairs(all) do
      local loss = is_in[constraint] and -1 or objective:loss_of(constraint, items)
      worst, most = loss > most and constraint or worst, math.max(loss, most)
    end
    last = worst or last
    is_in[last] = true
    items = worst and #subset(all, is_in) < #all and solve() or nil
  end
  for _, constraint in ipairs(objective.job.work > objective.limit and all or {}) do
    is_in[constraint] = true -- The last search was cut short, so it shows nothing.
  end
  for _, constraint in ipairs(subset(all, is_in)) do
    if constraint ~= last then
      is_in[constraint] = false
      is_in[constraint] = solve() ~= nil or objective.job.work > objective.limit
    end
  end
  local regions = {}
  for i, constraint in ipairs(subset(all, is_in)) do
    regions[i] = constraint.region
  end
  objective.constraints = all
  return regions
end

return conflict
