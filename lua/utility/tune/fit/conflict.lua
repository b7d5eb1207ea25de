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

---@param all utility.tune.Lesson[]
---@param is_in table<utility.tune.Lesson, boolean>
---@return utility.tune.Lesson[]
local function subset(all, is_in)
  local lessons = {}
  for _, lesson in ipairs(all) do
    lessons[#lessons + 1] = is_in[lesson] and lesson or nil
  end
  return lessons
end

---Gathers lessons until no change satisfies them, then drops each that is not needed for that.
---@param trial utility.tune.Trial The search has failed on all its lessons together.
---@return utility.tune.Region[]
function conflict.among(trial)
  local all, is_in, last = trial.lessons, {}, trial.lessons[1]
  local items = {} ---@type utility.tune.Fix?
  local function solve()
    trial.lessons = subset(all, is_in)
    return search.solve(trial, true)
  end
  while items do
    local worst, most = nil, -1
    for _, lesson in ipairs(all) do
      local loss = is_in[lesson] and -1 or trial:loss_of(lesson, items)
      worst, most = loss > most and lesson or worst, math.max(loss, most)
    end
    last = worst or last
    is_in[last] = true
    items = worst and #subset(all, is_in) < #all and solve() or nil
  end
  for _, lesson in ipairs(trial.job.work > trial.limit and all or {}) do
    is_in[lesson] = true -- The last search was cut short, so it shows nothing.
  end
  for _, lesson in ipairs(subset(all, is_in)) do
    if lesson ~= last then
      is_in[lesson] = false
      is_in[lesson] = solve() ~= nil or trial.job.work > trial.limit
    end
  end
  local regions = {}
  for i, lesson in ipairs(subset(all, is_in)) do
    regions[i] = lesson.region
  end
  trial.lessons = all
  return regions
end

return conflict
