-- Tries to prove the scenarios with a change, and teaches the search whatever refutes it.

local Decision = require "utility.tune.proof.decision"
local Focus = require "utility.tune.fit.focus"
local change = require "utility.tune.fit.change"
local models = require "utility.tune.model.models"
local prove = require "utility.tune.proof.prove"

---@class utility.tune.Examiner
---@field focus utility.tune.Focus
---@field private budget number For each proof.
---@field private objective utility.tune.Objective
---@field private doubts table<utility.tune.Constraint, integer> How often each has been undecided.
local Examiner = {}
Examiner.__index = Examiner

local SHARE_OF_BUDGET = 0.05 -- A change that is hard to prove is better given more margin.
local MARGIN_GROWTH, MOST_DOUBTS = 6, 2

---@param objective utility.tune.Objective
---@param budget number For a proof of the result.
---@return utility.tune.Examiner
function Examiner.new(objective, budget)
  local self = { objective = objective, budget = budget * SHARE_OF_BUDGET, doubts = {} }
  self.focus = Focus.new(objective.params)
  return setmetatable(self, Examiner)
end

---Takes back the margins that a search which failed has changed.
function Examiner:reset()
  self.doubts = {}
  for _, constraint in ipairs(self.objective.constraints) do
    constraint:set_margin(nil)
  end
end

---A constraint's model with other numbers.
---@param constraint utility.tune.Constraint
---@param numbers table<string, number> By the project's paths.
---@return utility.tune.Model
local function tuned_model(constraint, numbers)
  local own = {}
  for _, bound in ipairs(constraint.bindings) do
    own[bound.plan_path] = numbers[bound.param.path]
  end
  return models.with(constraint.model, own)
end

---@private
---@param constraint utility.tune.Constraint
---@param model utility.tune.Model With the change.
---@return boolean has_added
---@return boolean is_proved
function Examiner:examine_one(constraint, model)
  local decision = Decision.new(constraint.model, constraint.region, { plan = model.plan })
  local doubts = self.doubts[constraint] or 0
  local proof, compiled = prove.bound(decision, self.budget, self.objective.job)
  local is_doubted = proof.status == "undecided" and doubts < MOST_DOUBTS
  if is_doubted then
    self.doubts[constraint] = doubts + 1
    constraint:set_margin(constraint.margin * MARGIN_GROWTH)
  end
  local has_added = proof.point ~= nil and (is_doubted or proof.status == "refuted")
  if has_added then
    constraint:add_counterexample(proof.point, compiled)
    local counterexamples = {}
    for i, point in ipairs(constraint:breaches(compiled)) do
      counterexamples[i] = decision:situation_at(point)
    end
    self.focus:involve(constraint, model, counterexamples)
  end
  compiled:close()
  return has_added, proof.status == "proved"
end

---@param items utility.tune.ParamChanges
---@return boolean has_added Whether the constraints have new points.
---@return boolean is_proved
function Examiner:examine(items)
  local numbers, tuned, has_added, is_proved = change.by_path(items), {}, false, true
  for _, constraint in ipairs(self.objective.constraints) do
    tuned[constraint.model] = tuned[constraint.model] or tuned_model(constraint, numbers)
    local added, proved = self:examine_one(constraint, tuned[constraint.model])
    has_added, is_proved = has_added or added, is_proved and proved
  end
  return has_added, is_proved
end

return Examiner
