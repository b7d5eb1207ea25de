-- Names the few scenarios that stand in each other's way.

local scenario = require "utility.tune.model.scenario"
local search = require "utility.tune.fit.search"
local steps = require "utility.tune.model.steps"
local tables = require "utility.tables"

local conflict = {}

local WORK_OF_A_PAIR = 100

---Each purpose with each step that it could begin with, and false for choosing nothing.
---@param plan utility.Plan
---@return utility.tune.Choice[]
local function choices_of(plan)
  local choices = { { action = false, step = false } }
  for _, purpose in ipairs(plan.actions) do
    table.insert(choices, { action = purpose.name, step = purpose.name })
    for step in pairs(steps.of(plan, purpose)) do
      table.insert(choices, { action = purpose.name, step = step.name })
    end
  end
  return choices
end

---@param choices utility.tune.Choice[]
---@param region utility.tune.Region
---@return table<utility.tune.Choice, true>
local function allowed_by(choices, region)
  local allowed = {}
  for _, choice in ipairs(choices) do
    allowed[choice] = scenario.allows(region, choice.action, choice.step) or nil
  end
  return allowed
end

---@param a table<utility.tune.Choice, true>
---@param b table<utility.tune.Choice, true>
---@return boolean
local function share_a_choice(a, b)
  for choice in pairs(a) do
    if b[choice] then
      return true
    end
  end
  return false
end

---Two scenarios that share a situation and no choice: no brain at all can satisfy both.
---@param project utility.declare.Project
---@param regions utility.tune.Region[]
---@param job utility.tune.Job
---@return utility.tune.Region[]?
function conflict.contradiction(project, regions, job)
  local models, choices, allowed = {}, {}, {}
  for i, region in ipairs(regions) do
    local model = scenario.model(project, region)
    choices[model] = choices[model] or choices_of(model.plan)
    models[i], allowed[i] = model, allowed_by(choices[model], region)
  end
  for i, a in ipairs(regions) do
    job:spend((#regions - i) * WORK_OF_A_PAIR)
    for j = i + 1, #regions do
      local b, model = regions[j], models[i]
      if
        models[j] == model
        and not share_a_choice(allowed[i], allowed[j])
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
  objective.constraints = all
  return tables.column(subset(all, is_in), "region")
end

return conflict
