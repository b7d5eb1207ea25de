-- What the search minimises: how badly a change of the free numbers breaks the constraints.

---A change to the brain: the new value of each knob that it changes, by rising index.
---@alias utility.tune.ParamChanges { knob: utility.tune.Knob, value: number }[]

---@class utility.tune.Objective
---@field knobs utility.tune.Knob[]
---@field constraints utility.tune.Constraint[] Those that count; a subset may be put here.
---@field random utility.tune.Random
---@field job utility.tune.Job
---@field patience number The job's work past which a change that holds is good enough.
---@field limit number The work past which the search gives up.
---@field private uses table[][] By knob.
---@field private values number[]
---@field private changed utility.tune.ParamChanges
local Objective = {}
Objective.__index = Objective

local WORK_OF_A_CALL = 20

---@param knobs utility.tune.Knob[]
---@param constraints utility.tune.Constraint[]
---@param random utility.tune.Random
---@param job utility.tune.Job
---@return utility.tune.Objective
function Objective.new(knobs, constraints, random, job)
  local self = { knobs = {}, constraints = constraints, random = random, job = job }
  self.patience, self.limit = math.huge, math.huge
  self.uses, self.values, self.changed = {}, {}, {}
  for _, knob in ipairs(knobs) do
    local uses = {}
    for _, constraint in ipairs(constraints) do
      for _, use in ipairs(constraint.circuit.uses[knob] or {}) do
        uses[#uses + 1] = { constraint.compiled, use.cell, use.index }
      end
    end
    self.uses[knob.index], self.values[knob.index] = uses, knob.origin
    self.knobs[#self.knobs + 1] = uses[1] and knob
  end
  return setmetatable(self, Objective)
end

---@private
---@param knob utility.tune.Knob
---@param number number
function Objective:set(knob, number)
  if self.values[knob.index] ~= number then
    local uses = self.uses[knob.index]
    self.values[knob.index], self.job.work = number, self.job.work + #uses * WORK_OF_A_CALL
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
    is_kept[item.knob], changed[i] = true, item
    self:set(item.knob, item.value)
  end
  for _, item in ipairs(self.changed) do
    if not is_kept[item.knob] then
      self:set(item.knob, item.knob.origin)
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
