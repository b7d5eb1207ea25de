-- Long work that can be done in slices. It counts work, never time, so its result does not depend
-- on how it is sliced. To cancel a job, drop it.
--
--   local job = test.start(brain, scenarios)
--   repeat local result = job:step(1e6) until result

---@class utility.tune.Job
---@field done number With `total` and `note`, how far it has come.
---@field total? number
---@field note? string
---@field work number Spent so far. A unit is about one term bounded over one box.
---@field result? any
---@field private thread thread
---@field private pause_at number
local Job = {}
Job.__index = Job

local SLICE, SHORT_SLICE = 1e6, 5e3

---@param body fun(job: utility.tune.Job): any Calls `job:spend` as it goes.
---@return utility.tune.Job
function Job.new(body)
  return setmetatable({ thread = coroutine.create(body), done = 0, work = 0, pause_at = 0 }, Job)
end

---For the body: counts work, and pauses if the slice is used up.
---@param work number
function Job:spend(work)
  self.work = self.work + work
  if self.work >= self.pause_at then
    coroutine.yield()
  end
end

---Does about that much work. The body's errors pass through.
---@param work number
---@return any result Nil until it is finished.
function Job:step(work)
  if self.result == nil then
    self.pause_at = self.work + work
    local ok, result = coroutine.resume(self.thread, self)
    if not ok then
      error(result, 0)
    end
    self.result = result
  end
  return self.result
end

---Works for as long as there is time. The body's errors pass through.
---@param has_time fun(): boolean
---@return any result Nil until it is finished.
function Job:run_while(has_time)
  repeat
    self:step(SHORT_SLICE)
  until self.result ~= nil or not has_time()
  return self.result
end

---Does all of it.
---@param progress? fun(done: number, total: number?, note: string?)
---@return any result
function Job:finish(progress)
  while self:step(SLICE) == nil do
    if progress then
      progress(self.done, self.total, self.note)
    end
  end
  return self.result
end

return Job
