-- From one change that satisfies the scenarios, goes on to those that flip fewer recorded decisions.
-- Each round lists changes nearby that hold at the known points, takes a first look at what they
-- flip, and proves the most promising.

local change = require "utility.tune.fit.change"
local harm = require "utility.tune.fit.harm"
local search = require "utility.tune.fit.search"
local tables = require "utility.tables"

local SIDE_STEPS = { -1.5, -0.4, -0.1, 0.1, 0.4, 1.5 }
local MOST_ROUNDS, MOST_ADDED, FINALISTS, MOST_REPAIRS = 4, 2, 8, 20

---@class utility.tune.Alternative
---@field items utility.tune.ParamChanges
---@field fixed? utility.tune.FreeParam What sets it apart, so a repair leaves it alone.

---@class utility.tune.FlipSearch
---@field objective utility.tune.Objective
---@field examiner utility.tune.Examiner
---@field trace utility.tune.KeptTrace

---Flips come first; among equals, the cheaper change.
---@param self utility.tune.FlipSearch
---@param items utility.tune.ParamChanges
---@param stride? integer
---@return number
local function price(self, items, stride)
  local steps = change.size(items)
  local flips = self.trace:count(items, self.objective.job, stride)
  return flips + 1 - 1 / (1 + #items + steps / (1 + steps))
end

---@param self utility.tune.FlipSearch
---@return boolean
local function is_spent(self)
  return self.objective.job.work > self.objective.limit
end

---Changes that have another number in place of one of these.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges
---@param list utility.tune.Alternative[] Gets them.
local function add_swaps(objective, items, list)
  for _, item in ipairs(items) do
    local rest = change.with(items, item.param, item.param.origin)
    for _, param in ipairs(objective:holds(rest) and { item.param } or objective.params) do
      local swapped = search.rescan(objective, rest, param)
      list[#list + 1] = swapped and { items = swapped }
    end
  end
end

---Changes in which one number steps aside, and another makes up for it.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges
---@param most integer Numbers that a change may have.
---@param list utility.tune.Alternative[] Gets them.
local function add_side_steps(objective, items, most, list)
  local steps = {}
  for _, item in ipairs(items) do
    steps[item.param] = item.param:step_to(item.value)
  end
  for _, param in ipairs(objective.params) do
    for _, step in ipairs((steps[param] or #items < most) and SIDE_STEPS or {}) do
      local moved = change.with(items, param, param:at((steps[param] or 0) + step))
      local repaired = objective.job.work <= objective.patience
        and search.repair(objective, moved, param)
      list[#list + 1] = repaired and { items = repaired, fixed = param } or nil
    end
  end
end

---@param self utility.tune.FlipSearch
---@param items utility.tune.ParamChanges
---@param most integer Numbers that a change may have.
---@return utility.tune.Alternative[]
local function finalists(self, items, most)
  local list, prices, priced = {}, {}, {}
  add_swaps(self.objective, items, list)
  add_side_steps(self.objective, items, most, list)
  for _, alternative in ipairs(list) do
    if self.objective.job.work <= self.objective.limit then
      priced[#priced + 1], prices[alternative] =
        alternative, price(self, alternative.items, self.trace.stride)
    end
  end
  tables.sort_by(priced, function(alternative)
    return prices[alternative]
  end)
  return tables.slice(priced, 1, FINALISTS)
end

---Repairs a change until it is proved.
---@param self utility.tune.FlipSearch
---@param alternative utility.tune.Alternative
---@return utility.tune.ParamChanges?
local function settle(self, alternative)
  local items = alternative.items ---@type utility.tune.ParamChanges?
  for _ = 1, MOST_REPAIRS do
    if not items then
      break
    end
    local has_added, is_proved = self.examiner:examine(items)
    if not has_added then
      return is_proved and items or nil
    end
    items = search.repair(self.objective, items, alternative.fixed)
  end
  return nil
end

---@param objective utility.tune.Objective
---@param examiner utility.tune.Examiner
---@param trace utility.tune.KeptTrace
---@param start utility.tune.ParamChanges It is proved.
---@return utility.tune.ParamChanges
return function(objective, examiner, trace, start)
  local self, job = { objective = objective, examiner = examiner, trace = trace }, objective.job
  local best, least = start, price(self, start)
  objective.may_harm = harm.paths(start)
  for round = 1, MOST_ROUNDS do
    job.done, job.total, job.note =
      round, nil, ("round(s); other flips: %d"):format(math.floor(least))
    local before = best
    for _, alternative in ipairs(least >= 1 and finalists(self, best, #start + MOST_ADDED) or {}) do
      local items = price(self, alternative.items) < least and settle(self, alternative)
      local cost = items and price(self, items) or math.huge
      if cost < least then
        best, least = items, cost
      end
    end
    if best == before or is_spent(self) then
      break
    end
  end
  return best == start and start
    or change.round(objective, best, function(rounded)
      return price(self, rounded) < math.floor(least) + 1 and select(2, examiner:examine(rounded))
    end)
end
