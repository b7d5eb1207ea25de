-- What the search minimises: how badly a change of the free numbers breaks the constraints.

---A change to the brain: the new value of each number that it changes, by rising index.
---@alias utility.tune.ParamChanges { param: utility.tune.FreeParam, value: number }[]

---@class utility.tune.Objective
---@field params utility.tune.FreeParam[]
---@field constraints utility.tune.Constraint[] Those that count; a subset may be put here.
---@field random utility.tune.Random
---@field job utility.tune.Job
---@field patience number The job's work past which a change that holds is good enough.
---@field limit number The work past which the search gives up.
---@field private uses table[][] By number.
---@field private values number[]
---@field private changed utility.tune.ParamChanges
local Objective = {}
Objective.__index = Objective

local WORK_OF_A_CALL = 20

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
    local uses = {}
    for _, constraint in ipairs(constraints) do
      for _, use in ipairs(constraint.circuit.uses[param] or {}) do
        uses[#uses + 1] = { constraint.compiled, use.cell, use.index }
      end
    end
    self.uses[param.index], self.values[param.index] = uses, param.origin
    self.params[#self.params + 1] = uses[1] and param
  end
  return setmetatable(self, Objective)
end

---@private
---@param param utility.tune.FreeParam
---@param number number
function Objective:set(param, number)
  if self.values[param.index] ~= number then
    local uses = self.uses[param.index]
    self.values[param.index], self.job.work = number, self.job.work + #uses * WORK_OF_A_CALL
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
