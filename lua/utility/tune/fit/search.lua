-- Looks for the smallest change with which the constraints hold. It scans each number alone,
-- then adds the most helpful ones in turn and lets CMA-ES set them together. If that fails, CMA-ES
-- gets all the numbers, and what it finds is pruned.

local Cma = require "utility.tune.fit.cma"
local change = require "utility.tune.fit.change"
local tables = require "utility.tables"

local search = {}

-- stylua: ignore
local STEPS = {
  0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1, 1.3, 1.6, 2, 2.5, 3.2, 4.5, 7, 15, 60, 1000,
}
local ROUGH_STEPS = { 0.1, 0.45, 1.3, 4.5, 60 }
local ZOOMS, ROUGH_ZOOMS = 8, 2
local FEW = 3 -- Beyond so many numbers, scans are rough and a change is built on, not begun again.
local FIRST_CHOICES, MOST_ADDED = 3, 12
local PRICE_OF_A_STEP = 0.02 -- As a share of the loss, when choosing the next number.
local BROKEN = 1e5 -- Added to the cost of a change that does not hold.
local WIDE_SEARCHES = { { sigma = 0.15, population = 1 }, { sigma = 0.5, population = 2 } }

---@class utility.tune.Attempt
---@field items utility.tune.ParamChanges
---@field loss number
---@field step? number Of the number that was scanned.
---@field param? utility.tune.FreeParam

---@param objective utility.tune.Objective
---@param best utility.tune.Attempt
---@param step number
---@return boolean holds
local function try_step(objective, best, step)
  local param = best.param --[[@as utility.tune.FreeParam]]
  local items = change.with(best.items, param, param:at(step))
  local loss = objective:loss(items, best.loss)
  if loss < best.loss then
    best.items, best.loss, best.step = items, loss, step
  end
  return loss == 0
end

---The best step for one more number, no farther than `reach`: the nearest that holds, if one does.
---@param objective utility.tune.Objective
---@param base utility.tune.Attempt
---@param param utility.tune.FreeParam
---@param reach number
---@return utility.tune.Attempt
local function scan(objective, base, param, reach)
  local best, nearer = { items = base.items, loss = base.loss, step = 0, param = param }, 0
  local is_rough = #base.items >= FEW
  for _, step in ipairs(is_rough and ROUGH_STEPS or STEPS) do
    if nearer >= reach or try_step(objective, best, step) or try_step(objective, best, -step) then
      break
    end
    nearer = step
  end
  local spread = math.abs(best.step) / 3
  for _ = 1, best.step ~= 0 and (is_rough and ROUGH_ZOOMS or ZOOMS) or 0 do
    local centre = best.step
    if
      best.loss == 0
      or try_step(objective, best, centre - spread)
      or try_step(objective, best, centre + spread)
    then
      break
    end
    spread = spread / 2
  end
  if best.loss == 0 then
    best.items = change.ease(objective, best.items, param, best.step)
  end
  return best
end

---@param attempt utility.tune.Attempt
---@return number
local function merit(attempt)
  if attempt.loss == 0 then
    return -1 / (1 + change.size(attempt.items))
  end
  return attempt.loss * (1 + PRICE_OF_A_STEP * math.min(math.abs(attempt.step or 0), 50))
end

---Every number that helps, the most helpful first.
---@param objective utility.tune.Objective
---@param base utility.tune.Attempt
---@return utility.tune.Attempt[]
local function scan_all(objective, base)
  local is_changed, found, reach = {}, {}, math.huge
  for _, item in ipairs(base.items) do
    is_changed[item.param] = true
  end
  for _, param in ipairs(objective.params) do
    local is_open = not is_changed[param] and objective.job.work <= objective.limit
    local attempt = is_open and scan(objective, base, param, reach) or base
    if attempt.loss < base.loss then
      found[#found + 1] = attempt
      local step = change.size(attempt.items) - change.size(base.items)
      reach = attempt.loss == 0 and math.min(reach, step) or reach
    end
  end
  return tables.sort_by(found, merit)
end

---Sets the numbers of a change together: until it holds, or with `shrink` until it gets no smaller.
---@param objective utility.tune.Objective
---@param start utility.tune.ParamChanges
---@param settings { sigma: number, population: integer?, shrink: boolean? }
---@return utility.tune.Attempt
local function evolve(objective, start, settings)
  local steps, best = {}, { items = start, loss = objective:loss(start) }
  for i, item in ipairs(start) do
    steps[i] = item.param:step_to(item.value)
  end
  local function cost_of(x)
    local items = {}
    for i, item in ipairs(start) do
      items[i] = { param = item.param, value = item.param:at(x[i]) }
    end
    local loss = objective:loss(items)
    local size = loss == 0 and change.size(items) or change.steps(items)
    objective.job:spend(#items * 30)
    if loss < best.loss or (loss == 0 and size < change.size(best.items)) then
      best = { items = items, loss = loss }
    end
    return loss == 0 and size or settings.shrink and BROKEN + loss or loss + 1e-3 * size
  end
  local cma = start[1] and Cma.new(steps, settings.sigma, objective.random, settings.population)
  local patience = 12 + 2 * math.min(#start, 12)
  for _ = 1, cma and 8 * patience or 0 do
    if
      cma.stalled > patience
      or objective.job.work > objective.limit
      or (best.loss == 0 and not settings.shrink)
    then
      break
    end
    cma:advance(cost_of)
  end
  return best
end

---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges It holds.
---@return utility.tune.ParamChanges
local function shrink(objective, items)
  items = change.ease_all(objective, items)
  if #items > 1 then
    local sigma = 0.2 * change.steps(items) / #items
    items =
      change.ease_all(objective, evolve(objective, items, { sigma = sigma, shrink = true }).items)
  end
  return items
end

---@param items utility.tune.ParamChanges
---@return utility.tune.ParamChanges
local function smallest_first(items)
  return tables.sort_by(tables.copy(items), function(item)
    return change.steps { item }
  end)
end

---Drops numbers from a change that holds, for as long as the others can make up for them.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges
---@return utility.tune.ParamChanges
local function prune(objective, items)
  items = change.ease_all(objective, items)
  local sorted, first, count = smallest_first(items), 1, math.max(math.floor(#items / 3), 1)
  while #items > 1 and first <= #sorted and objective.job.work < objective.patience do
    local rest = items
    for i = first, math.min(first + count - 1, #sorted) do
      rest = change.with(rest, sorted[i].param, sorted[i].param.origin)
    end
    local attempt = evolve(objective, rest, { sigma = 0.2 })
    if attempt.loss == 0 then
      items, first = attempt.items, first + count
    elseif count == 1 then
      first = first + 1
    else
      count = math.floor(count / 2)
    end
  end
  return shrink(objective, items)
end

---Adds numbers, up to so many in all.
---@param objective utility.tune.Objective
---@param attempt utility.tune.Attempt
---@param most integer
---@return utility.tune.Attempt
local function grow(objective, attempt, most)
  while attempt.loss > 0 and #attempt.items < most and objective.job.work < objective.limit do
    local before, added = attempt.loss, scan_all(objective, attempt)[1]
    attempt = added and evolve(objective, added.items, { sigma = 0.2 }) or attempt
    if attempt.loss > before * 0.97 then
      break
    end
  end
  return attempt
end

---@param objective utility.tune.Objective
---@param start utility.tune.ParamChanges
---@return utility.tune.ParamChanges?
local function search_widely(objective, start)
  local all, values = {}, {}
  for _, item in ipairs(start) do
    values[item.param] = item.value
  end
  for i, param in ipairs(objective.params) do
    all[i] = { param = param, value = values[param] or param.origin }
  end
  for _, settings in ipairs(WIDE_SEARCHES) do
    local attempt = evolve(objective, all, settings)
    if attempt.loss == 0 then
      return attempt.items
    end
  end
  return nil
end

---Sets one number of a change anew: to the value nearest its origin with which the change holds.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges
---@param param utility.tune.FreeParam
---@return utility.tune.ParamChanges?
function search.rescan(objective, items, param)
  local rest = change.with(items, param, param.origin)
  local attempt = { items = rest, loss = objective:loss(rest) }
  attempt = attempt.loss > 0 and scan(objective, attempt, param, math.huge) or attempt
  return attempt.loss == 0 and attempt.items or nil
end

---The same with the first of its numbers that can do it.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges
---@param fixed utility.tune.FreeParam? One to leave as it is.
---@return utility.tune.ParamChanges?
function search.repair(objective, items, fixed)
  for _, item in ipairs(items) do
    local repaired = item.param ~= fixed and search.rescan(objective, items, item.param)
    if repaired then
      return repaired
    end
  end
  return objective:holds(items) and items or nil
end

---Starts from the brain as it is.
---@param objective utility.tune.Objective
---@param takes_any? boolean Any change that holds will do.
---@return utility.tune.ParamChanges?
function search.solve(objective, takes_any)
  local untouched, best = { items = {}, loss = objective:loss {} }, nil
  local firsts = untouched.loss == 0 and { untouched } or scan_all(objective, untouched)
  for place = 1, math.min(#firsts, FIRST_CHOICES) do
    local attempt = grow(objective, firsts[place], best and #best or MOST_ADDED)
    if attempt.loss == 0 and (takes_any or #attempt.items <= 1) then
      return attempt.items
    elseif attempt.loss == 0 then
      local pruned = prune(objective, attempt.items)
      best = change.cost(pruned) < change.cost(best) and pruned or best
    end
    if #(best or attempt.items) > FEW + 1 then
      break
    end
  end
  local wide = not best and search_widely(objective, {})
  return wide and (takes_any and wide or prune(objective, wide)) or best
end

---Makes a change hold again at new sample points: with the same numbers, or if it has many, more.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges
---@return utility.tune.ParamChanges?
function search.mend(objective, items)
  local attempt =
    evolve(objective, items, { sigma = 0.02 + 0.1 * change.steps(items) / math.max(#items, 1) })
  if #items <= FEW then
    return attempt.loss == 0 and shrink(objective, attempt.items) or nil
  end
  attempt = grow(objective, attempt, #items + MOST_ADDED)
  if attempt.loss == 0 then
    return attempt.items
  end
  local wide = search_widely(objective, attempt.items)
  return wide and change.ease_all(objective, wide)
end

---Looks for a smaller change than one that holds, now that more is known than when it was found.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges
---@return utility.tune.ParamChanges?
function search.improve(objective, items)
  if #items <= 2 * FEW then
    local pruned, fresh = #items > FEW and prune(objective, items) or nil, search.solve(objective)
    return change.cost(pruned) < change.cost(fresh) and pruned or fresh
  end
  return prune(objective, items)
end

return search
