-- Why an action that gives something is not the first step.

local steps = require "utility.tune.model.steps"

---@alias utility.tune.StepReason
---| "later" The winner's plan has it, after other steps.
---| "purpose loses" It is the first step of a candidate that is not chosen.
---| "unusable" A means that has no candidate, as its status says.
---| "no purpose" No purpose can depend on it.
---| "needs" Its own are not met.
---| "other steps" The cheapest plans start otherwise.
---| "no plans" None of its purposes has a plan with steps.

---@class utility.tune.StepStanding
---@field reason utility.tune.StepReason
---@field purposes utility.ReportCandidate[] The best of each action that it can be a step for, without terms.
---@field leads? utility.ReportCandidate The best of those whose plan starts with it.
---@field unmet utility.plan.Condition[] Of its own needs.
---@field cost? number

---@param model utility.tune.Model
---@param report utility.Report
---@param action utility.plan.Action
---@return utility.ReportCandidate[]
local function purposes_of(model, report, action)
  local plan, purposes, is_seen = model.plan, {}, {}
  for _, candidate in ipairs(report.candidates) do
    local other = plan.actions[model.action_index[candidate.action]]
    if not (is_seen[other] or other.means) and steps.of(plan, other)[action] then
      local purpose = {}
      for _, key in ipairs { "action", "target", "status", "score", "plan", "cost", "missing" } do
        purpose[key] = candidate[key]
      end
      purposes[#purposes + 1] = purpose
    end
    is_seen[other] = true
  end
  return purposes
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param report utility.tune.SceneReport
---@param own utility.ReportCandidate The action's best.
---@return utility.tune.StepStanding
return function(model, scene, report, own)
  local action = model.plan.actions[model.action_index[own.action]]
  local standing =
    { purposes = purposes_of(model, report, action), unmet = {}, cost = own.step_cost }
  for _, need in ipairs(action.needs or {}) do
    local is_true = scene.values[model.facts[need.fact].name] > 0
    standing.unmet[#standing.unmet + 1] = is_true ~= need.value and need or nil
  end
  local is_later, has_steps = false, false
  for _, step in ipairs(report.plan or {}) do
    is_later = is_later or step.action == own.action
  end
  for _, purpose in ipairs(standing.purposes) do
    local plan = purpose.plan or {}
    has_steps = has_steps or plan[2] ~= nil
    standing.leads = standing.leads or plan[2] and plan[1].action == own.action and purpose or nil
  end
  standing.reason = is_later and "later"
    or standing.leads and "purpose loses"
    or action.means and own.status ~= "means" and "unusable"
    or not standing.purposes[1] and "no purpose"
    or standing.unmet[1] and "needs"
    or has_steps and "other steps"
    or "no plans"
  return standing
end
