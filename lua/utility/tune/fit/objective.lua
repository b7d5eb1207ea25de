-- What the search minimises: how badly a change of the free numbers breaks the constraints.

local harm = require "utility.tune.fit.harm"

---A change to the brain: the new value of each number that it changes, by rising index.
---@alias utility.tune.ParamChanges { param: utility.tune.FreeParam, value: number }[]

---@class utility.tune.Objective
---@field params utility.tune.FreeParam[] Those that are searched; a subset may be put here.
---@field constraints utility.tune.Constraint[] Those that count; a subset may be put here.
---@field may_harm? table<string, true> If set, a change that is harsh to any other path does not hold.
---@field random utility.tune.Random
---@field job utility.tune.Job
---@field budget number The work in which `allow` counts.
---@field patience number The job's work past which a change that holds is good enough.
---@field limit number The work past which the search gives up.
---@field private uses table[][] By number.
---@field private values number[]
---@field private changed utility.tune.ParamChanges
local Objective = {}
Objective.__index = Objective

local WORK_OF_A_CALL, WORK_TO_JUDGE_A_CURVE = 20, 200
local HARSH_LOSS = 1e4 -- More than any breach, so that a search does not go by way of harsh changes.

---@param params utility.tune.FreeParam[]
---@param constraints utility.tune.Constraint[]
---@param random utility.tune.Random
---@param job utility.tune.Job
---@return utility.tune.Objective
function Objective.new(params, constraints, random, job)
  local self = { params = {}, constraints = constraints, random = random, job = job }
  self.patience, self.limit = math.huge, math.huge
  self.uses, self.values, self.changed = {}, {}, {}
  for _, param in ipairs(params) do
    self.uses[param.index], self.values[param.index] = {}, param.origin
  end
  for _, constraint in ipairs(constraints) do
    for _, bound in ipairs(constraint.bindings) do
      for _, use in ipairs(constraint.circuit.uses[bound] or {}) do
        table.insert(self.uses[bound.index], { constraint.compiled, use.cell, use.index })
      end
    end
  end
  for _, param in ipairs(params) do
    self.params[#self.params + 1] = self.uses[param.index][1] and param
  end
  return setmetatable(self, Objective)
end

---Lets the search go on for so many budgets from now. It is patient for a third of them.
---@param budgets number
function Objective:allow(budgets)
  self.patience = self.job.work + budgets * self.budget / 3
  self.limit = self.job.work + budgets * self.budget
end

---@private
---@param param utility.tune.FreeParam
---@param number number
function Objective:set(param, number)
  if self.values[param.index] ~= number then
    local uses = self.uses[param.index]
    local work = #uses * WORK_OF_A_CALL + (param.curve and WORK_TO_JUDGE_A_CURVE or 0)
    self.values[param.index], self.job.work = number, self.job.work + work
    for _, use in ipairs(uses) do
      use[1]:adjust(use[2], use[3], number)
    end
  end
end

---0 if the constraints all hold after a change. Once it is past `enough` it may stop counting.
---@param change utility.tune.ParamChanges
---@param enough? number
---@return number
function Objective:loss(change, enough)
  local is_kept, changed = {}, {}
  for i, item in ipairs(change) do
    is_kept[item.param], changed[i] = true, item
    self:set(item.param, item.value)
  end
  for _, item in ipairs(self.changed) do
    if not is_kept[item.param] then
      self:set(item.param, item.param.origin)
    end
  end
  self.changed, enough = changed, enough or math.huge
  local total, work = 0, 5 * WORK_OF_A_CALL
  for _, constraint in ipairs(self.constraints) do
    local loss, spent = constraint.compiled:loss(enough - total)
    total, work = total + loss, work + spent + WORK_OF_A_CALL
    if total > enough then
      break
    end
  end
  for _, done in ipairs(self.may_harm and total <= enough and harm.harsh(change) or {}) do
    total = self.may_harm[done.path] and total or total + HARSH_LOSS * (1 + done.excess)
  end
  self.job:spend(work)
  return total
end

---@param change utility.tune.ParamChanges
---@return boolean
function Objective:holds(change)
  return self:loss(change, 0) == 0
end

---The loss of one constraint.
---@param constraint utility.tune.Constraint
---@param change utility.tune.ParamChanges
---@return number
function Objective:loss_of(constraint, change)
  local constraints = self.constraints
  self.constraints = { constraint }
  local loss = self:loss(change)
  self.constraints = constraints
  return loss
end

return Objective
