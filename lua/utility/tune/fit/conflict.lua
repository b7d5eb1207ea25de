-- Names the few scenarios that stand in each other's way.

local scenario = require "utility.tune.model.scenario"
local search = require "utility.tune.fit.search"
local steps = require "utility.tune.model.steps"

local conflict = {}

---@param plan utility.Plan
---@param a utility.tune.Region
---@param b utility.tune.Region
---@return boolean
local function share_a_choice(plan, a, b)
  local function suits_both(purpose, step)
    return scenario.allows(a, purpose, step) and (scenario.allows(b, purpose, step))
  end
  local is_shared = suits_both(false, false)
  for _, purpose in ipairs(plan.actions) do
    is_shared = is_shared or suits_both(purpose.name, purpose.name)
    for step in pairs(is_shared and {} or steps.of(plan, purpose)) do
      is_shared = is_shared or suits_both(purpose.name, step.name)
    end
  end
  return is_shared
end

---Two scenarios that share a situation and no choice: no brain at all can satisfy both.
---@param project utility.declare.Project
---@param regions utility.tune.Region[]
---@return utility.tune.Region[]?
function conflict.contradiction(project, regions)
  local models = {}
  for i, region in ipairs(regions) do
    models[i] = scenario.model(project, region)
  end
  for i, a in ipairs(regions) do
    for j = i + 1, #regions do
      local b, model = regions[j], models[i]
      if
        models[j] == model
        and not share_a_choice(model.plan, a, b)
        and scenario.overlap(model, a, b)
      then
        return { a, b }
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
