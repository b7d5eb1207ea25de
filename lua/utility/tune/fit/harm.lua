-- What a change does to the design, beyond moving numbers. It is harsh if it flattens, clips away
-- or reverses a curve, or makes a weight ten times smaller or larger. Curves are judged by their
-- values, so it does not matter which of their numbers did it.

local core = require "utility.core"
local kinds = require "utility.plan.curves"
local tables = require "utility.tables"

local harm = {}

---@class utility.tune.Harm
---@field path string Of a curve, or of a weight.
---@field kind? "flattened"|"clipped"|"reversed"|"shrunk"|"inflated" Nil if the change is gentle.
---@field excess number Above 0 if it is harsh, and the more so the harsher.
---@field fading number The contrast that a curve loses, as a step: 1 is half.

---A curve's values at even steps.
---@class utility.tune.Profile
---@field values number[]
---@field contrast number Their standard deviation.
---@field unclipped number The share of them that is neither 0 nor 1.
---@field rise number The sum of the steps up.
---@field fall number And of those down.

---What the free numbers of one curve share.
---@class utility.tune.FreeCurve
---@field path string
---@field shape utility.plan.Curve
---@field before? utility.tune.Profile
---@field judged? utility.tune.ParamChanges The last change to it, which did `harm`.
---@field harm? utility.tune.Harm

local STEPS = 32
local LEAST_CONTRAST = 1 / 3 -- As a share of what the curve had.
local LEAST_UNCLIPPED = 0.36 -- A step more than the third below which `check` has a finding.
-- The share of a curve's rising and falling that may go the other way. Moving a peak turns up to half.
local MOST_TURNED_ON_A_SLOPE, MOST_TURNED_ON_A_PEAK = 0.02, 0.6
local MOST_FACTOR = 10
local NOISE = 1e-6

---@param shape utility.plan.Curve
---@return utility.tune.Profile
local function profile_of(shape)
  local evaluate, values, inside, rise, fall = core.curve(shape), {}, 0, 0, 0
  -- A narrow peak can lie between the steps, so the centre counts towards the contrast too.
  local sum = evaluate(math.min(math.max(shape.c or 0.5, 0), 1))
  local squares = sum * sum
  for i = 1, STEPS + 1 do
    local y = evaluate((i - 1) / STEPS)
    local step = y - (values[i - 1] or y)
    values[i], sum, squares = y, sum + y, squares + y * y
    inside = y > 0 and y < 1 and inside + 1 or inside
    rise, fall = step > 0 and rise + step or rise, step < 0 and fall - step or fall
  end
  local mean = sum / (STEPS + 2)
  local contrast = math.sqrt(math.max(squares / (STEPS + 2) - mean * mean, 0))
  local unclipped = inside / (STEPS + 1)
  return { values = values, contrast = contrast, unclipped = unclipped, rise = rise, fall = fall }
end

---By how much too large a share of the curve's movement goes against the way that it went.
---@param before utility.tune.Profile
---@param after utility.tune.Profile
---@return number
local function reversal(before, after)
  local moved = after.rise + after.fall + NOISE
  if math.min(before.rise, before.fall) < NOISE then
    return (before.rise > before.fall and after.fall or after.rise) / moved - MOST_TURNED_ON_A_SLOPE
  end
  local old, new, turned = before.values, after.values, 0
  for i = 1, STEPS do
    local step = new[i + 1] - new[i]
    turned = step * (old[i + 1] - old[i]) < 0 and turned + math.abs(step) or turned
  end
  return turned / moved - MOST_TURNED_ON_A_PEAK
end

---@param shape utility.plan.Curve
---@param items utility.tune.ParamChanges Of its numbers.
---@return utility.plan.Curve
local function changed(shape, items)
  shape = tables.copy(shape)
  shape.points = shape.points and tables.copy(shape.points)
  for _, item in ipairs(items) do
    local param = item.param
    if param.point then
      for place = param.point, param.point + (param.twin and 1 or 0) do
        shape.points[place] = tables.merged(shape.points[place], { [param.field] = item.value })
      end
    else
      shape[param.field] = item.value
    end
  end
  return shape
end

---@param curve utility.tune.FreeCurve
---@param items utility.tune.ParamChanges Of its numbers.
---@return utility.tune.Harm
local function judge_curve(curve, items)
  local before = curve.before or profile_of(curve.shape)
  local found = { path = curve.path, excess = 0, fading = 0 }
  curve.before = before
  if before.contrast < NOISE then
    return found
  end
  local function note(kind, excess)
    found.kind = found.kind or excess > 0 and kind or nil
    found.excess = found.excess + math.max(excess, 0)
  end
  local after = profile_of(changed(curve.shape, items))
  local kept = after.contrast / before.contrast
  note("flattened", 1 - kept / LEAST_CONTRAST)
  note("reversed", reversal(before, after))
  if curve.shape.points or kinds.by_name[curve.shape.kind].scaled_by then
    local least = before.unclipped < LEAST_UNCLIPPED and before.unclipped / 2 or LEAST_UNCLIPPED
    note("clipped", least - after.unclipped)
  end
  found.fading = 1 / math.min(math.max(kept, LEAST_CONTRAST), 1) - 1
  return found
end

---A search moves one number at a time, so most curves are asked about the same change again.
---@param items utility.tune.ParamChanges
---@param first integer The place of a curve's first number; its others come next.
---@return utility.tune.Harm
---@return integer last
local function curve_harm(items, first)
  local curve, last = items[first].param.curve, first - 1
  ---@cast curve -nil
  local judged, is_same = curve.judged or {}, true
  while items[last + 1] and items[last + 1].param.curve == curve do
    last = last + 1
    is_same = is_same and judged[last - first + 1] == items[last]
  end
  if not is_same or #judged ~= last - first + 1 then
    curve.judged = tables.slice(items, first, last)
    curve.harm = judge_curve(curve, curve.judged)
  end
  return curve.harm, last
end

---@param param utility.tune.FreeParam
---@param number number
---@return utility.tune.Harm?
local function weight_harm(param, number)
  local share = math.min(number / param.origin, param.origin / math.max(number, 0))
  local kind = number < param.origin and "shrunk" or "inflated"
  local excess = 1 - NOISE - share * MOST_FACTOR
  return excess > 0 and { path = param.path, kind = kind, excess = excess, fading = 0 } or nil
end

---What a change does to each curve that it touches, and to each weight that it treats harshly.
---@param items utility.tune.ParamChanges
---@return utility.tune.Harm[]
function harm.list(items)
  local list, place = {}, 1
  while items[place] do
    local item = items[place]
    if item.param.curve then
      list[#list + 1], place = curve_harm(items, place)
    elseif item.param.is_weight then
      list[#list + 1] = weight_harm(item.param, item.value)
    end
    place = place + 1
  end
  return list
end

---The same, for only those to which it is harsh.
---@param items utility.tune.ParamChanges
---@return utility.tune.Harm[]
function harm.harsh(items)
  local list = {}
  for _, done in ipairs(harm.list(items)) do
    list[#list + 1] = done.kind and done
  end
  return list
end

---@param items utility.tune.ParamChanges
---@return table<string, true> paths Those to which it is harsh.
function harm.paths(items)
  local paths = {}
  for _, done in ipairs(harm.harsh(items)) do
    paths[done.path] = true
  end
  return paths
end

return harm
