-- The free numbers as they stand, and how badly they break some lessons.

---A change to the brain: the new value of each knob that is turned, by rising index.
---@alias utility.tune.Fix { knob: utility.tune.Knob, value: number }[]

---@class utility.tune.Trial
---@field knobs utility.tune.Knob[]
---@field lessons utility.tune.Lesson[] Those that count; any subset of the first may be put here.
---@field random utility.tune.Random
---@field job utility.tune.Job
---@field patience number The job's work past which a change that holds is good enough.
---@field limit number The work past which the search gives up.
---@field private uses table[][] By knob.
---@field private values number[]
---@field private turned utility.tune.Fix
local Trial = {}
Trial.__index = Trial

local WORK_OF_A_CALL = 20

---@param knobs utility.tune.Knob[]
---@param lessons utility.tune.Lesson[]
---@param random utility.tune.Random
---@param job utility.tune.Job
---@return utility.tune.Trial
function Trial.new(knobs, lessons, random, job)
  local self = { knobs = {}, lessons = lessons, random = random, job = job }
  self.patience, self.limit = math.huge, math.huge
  self.uses, self.values, self.turned = {}, {}, {}
  for _, knob in ipairs(knobs) do
    local uses = {}
    for _, lesson in ipairs(lessons) do
      for _, use in ipairs(lesson.circuit.uses[knob] or {}) do
        uses[#uses + 1] = { lesson.compiled, use.cell, use.index }
      end
    end
    self.uses[knob.index], self.values[knob.index] = uses, knob.origin
    self.knobs[#self.knobs + 1] = uses[1] and knob
  end
  return setmetatable(self, Trial)
end

---@private
---@param knob utility.tune.Knob
---@param number number
function Trial:turn(knob, number)
  if self.values[knob.index] ~= number then
    local uses = self.uses[knob.index]
    self.values[knob.index], self.job.work = number, self.job.work + #uses * WORK_OF_A_CALL
    for _, use in ipairs(uses) do
      use[1]:adjust(use[2], use[3], number)
    end
  end
end

---0 if the lessons all hold after a change. Once it is past `enough` it may stop counting.
---@param change utility.tune.Fix
---@param enough? number
---@return number
function Trial:loss(change, enough)
  local is_kept, turned = {}, {}
  for i, item in ipairs(change) do
    is_kept[item.knob], turned[i] = true, item
    self:turn(item.knob, item.value)
  end
  for _, item in ipairs(self.turned) do
    if not is_kept[item.knob] then
      self:turn(item.knob, item.knob.origin)
    end
  end
  self.turned, enough = turned, enough or math.huge
  local total, work = 0, 5 * WORK_OF_A_CALL
  for _, lesson in ipairs(self.lessons) do
    local loss, spent = lesson.compiled:loss(enough - total)
    total, work = total + loss, work + spent + WORK_OF_A_CALL
    if total > enough then
      break
    end
  end
  self.job:spend(work)
  return total
end

---@param change utility.tune.Fix
---@return boolean
function Trial:holds(change)
  return self:loss(change, 0) == 0
end

---The loss of one lesson.
---@param lesson utility.tune.Lesson
---@param change utility.tune.Fix
---@return number
function Trial:loss_of(lesson, change)
  local lessons = self.lessons
  self.lessons = { lesson }
  local loss = self:loss(change)
  self.lessons = lessons
  return loss
end

return Trial
