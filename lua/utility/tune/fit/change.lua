-- Changes to a brain's numbers, as values: how large they are, and how to make them smaller.

local harm = require "utility.tune.fit.harm"
local numerics = require "utility.tune.base.numerics"

local change = {}

local BISECTIONS = 14
local PRICE_OF_HARSHNESS = 10 -- In steps, for each curve or weight.
local MOST_OVERSHOOT = 0.1 -- The share of a change that a shorter number may add to it.

---A copy with one number set; at its origin it is left out.
---@param base utility.tune.ParamChanges
---@param param utility.tune.FreeParam
---@param number number
---@return utility.tune.ParamChanges
function change.with(base, param, number)
  local result, pending = {}, number ~= param.origin and { param = param, value = number } or nil
  for _, item in ipairs(base) do
    if pending and item.param.index > param.index then
      result[#result + 1], pending = pending, nil
    end
    result[#result + 1] = item.param ~= param and item or nil
  end
  result[#result + 1] = pending
  return result
end

---@param items utility.tune.ParamChanges
---@return table<string, number>
function change.by_path(items)
  local numbers = {}
  for _, item in ipairs(items) do
    local param = item.param
    numbers[param.path], numbers[param.twin or param.path] = item.value, item.value
  end
  return numbers
end

---The sum of its steps.
---@param items utility.tune.ParamChanges
---@return number
function change.steps(items)
  local steps = 0
  for _, item in ipairs(items) do
    steps = steps + math.abs(item.param:step_to(item.value))
  end
  return steps
end

---Its steps, and the harm that they do.
---@param items utility.tune.ParamChanges
---@return number
function change.size(items)
  local size = change.steps(items)
  for _, done in ipairs(harm.list(items)) do
    size = size + done.fading + (done.kind and PRICE_OF_HARSHNESS or 0)
  end
  return size
end

---One more number counts as much as a large step.
---@param items utility.tune.ParamChanges?
---@return number
function change.cost(items)
  return items and 2 * #items + change.size(items) or math.huge
end

---Moves one number of a change that holds towards its origin, as far as it can go.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges
---@param param utility.tune.FreeParam
---@param good number Its step in `items`.
---@return utility.tune.ParamChanges
function change.ease(objective, items, param, good)
  local function holds_at(step)
    return objective:holds(change.with(items, param, param:at(step)))
  end
  local step = numerics.bisect(holds_at, good, 0, BISECTIONS)
  return step == good and items or change.with(items, param, param:at(step))
end

---Takes each number of a change that holds as near to its origin as the others allow.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges
---@return utility.tune.ParamChanges
function change.ease_all(objective, items)
  for _, item in ipairs(items) do
    local without = change.with(items, item.param, item.param.origin)
    items = objective:holds(without) and without
      or change.ease(objective, items, item.param, item.param:step_to(item.value))
  end
  return items
end

---The multiples of a power of ten on either side of a value, from the coarsest.
---@param item { param: utility.tune.FreeParam, value: number }
---@return number[]
local function roundings(item)
  local param, list, unit = item.param, {}, 1e15
  local moved = math.abs(item.value - param.origin)
  local slack = MOST_OVERSHOOT * math.abs(param:step_to(item.value)) + 0.005
  for _ = 1, 30 do
    local below = math.floor(item.value / unit) * unit
    local inward = param.origin < item.value and below or below + unit
    local outward = param.origin < item.value and below + unit or below
    for _, rough in
      ipairs(unit <= 100 * (moved + math.abs(item.value)) and { inward, outward } or {})
    do
      local number = numerics.shorten(rough, 14)
      local is_near = param:admits(number)
        and math.abs(param:step_to(number) - param:step_to(item.value)) <= slack
      list[#list + 1] = is_near and number or nil
    end
    unit = unit / 10
  end
  return list
end

---Gives each number of a change that holds the shortest decimal nearby with which it still does.
---@param objective utility.tune.Objective
---@param items utility.tune.ParamChanges
---@param accepts? fun(rounded: utility.tune.ParamChanges): boolean A further test.
---@return utility.tune.ParamChanges
function change.round(objective, items, accepts)
  for _, item in ipairs(items) do
    for _, number in ipairs(roundings(item)) do
      local rounded = change.with(items, item.param, number)
      if objective:holds(rounded) and (not accepts or accepts(rounded)) then
        items = rounded
        break
      end
    end
  end
  return items
end

return change
