-- Means with 95% confidence intervals: by Student's t for numbers, and by Wilson's for booleans.

local statistics = {}

---@class utility.tune.Estimate
---@field mean number
---@field low? number Nil from a single run.
---@field high? number
---@field is_rate? true Of a boolean, or of its change. The mean is then not the middle of the interval.

-- The 97.5% quantile by degrees of freedom, as far as the series below is not yet good to 1e-4.
local QUANTILES = { 12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622 }
local NORMAL = 1.959964

---@param freedom integer
---@return number
local function quantile(freedom)
  local inverse = 1 / freedom
  local tail = 2.372272 + inverse * (2.8225 + inverse * (2.55585 + inverse * 1.5895))
  return QUANTILES[freedom] or (NORMAL + inverse * tail)
end

---@param samples number[]
---@return utility.tune.Estimate
function statistics.estimate(samples)
  local mean, squares, count = 0.0, 0.0, #samples
  for i, sample in ipairs(samples) do
    local gap = sample - mean
    mean = mean + gap / i
    squares = squares + gap * (sample - mean)
  end
  local margin = count > 1 and quantile(count - 1) * math.sqrt(squares / (count - 1) / count) or nil
  return { mean = mean, low = margin and mean - margin, high = margin and mean + margin }
end

---@param samples number[]
---@param wanted number
---@return integer
local function count_of(samples, wanted)
  local count = 0
  for _, sample in ipairs(samples) do
    count = count + (sample == wanted and 1 or 0)
  end
  return count
end

---@param samples number[] Each is 0 or 1.
---@return utility.tune.Estimate
function statistics.rate(samples)
  local count, hits, square = #samples, count_of(samples, 1), NORMAL * NORMAL
  local estimate = { mean = hits / count, is_rate = true }
  if count > 1 then
    local spread = NORMAL * math.sqrt(hits * (count - hits) / count + square / 4)
    estimate.low = hits == 0 and 0 or (hits + square / 2 - spread) / (count + square)
    estimate.high = hits == count and 1 or (hits + square / 2 + spread) / (count + square)
  end
  return estimate
end

---Bonett and Price's interval, which counts one more seed as gained and one more as lost.
---@param gaps number[] Each is -1, 0 or 1.
---@return utility.tune.Estimate
local function change_of_rate(gaps)
  local count, gains, losses = #gaps, count_of(gaps, 1), count_of(gaps, -1)
  local estimate = { mean = (gains - losses) / count, is_rate = true }
  if count > 1 then
    local middle, differing = (gains - losses) / (count + 2), (gains + losses + 2) / (count + 2)
    local margin = NORMAL * math.sqrt((differing - middle * middle) / (count + 2))
    estimate.low, estimate.high = math.max(middle - margin, -1), math.min(middle + margin, 1)
  end
  return estimate
end

---How much `after` exceeds `before`, seed by seed. Pairing cancels the luck that they share.
---@param before number[]
---@param after number[]
---@param is_rate? boolean
---@return utility.tune.Estimate
function statistics.change(before, after, is_rate)
  local gaps = {}
  for i, sample in ipairs(after) do
    gaps[i] = sample - before[i]
  end
  return (is_rate and change_of_rate or statistics.estimate)(gaps)
end

---Whether an interval leaves out 0.
---@param estimate utility.tune.Estimate
---@return boolean
function statistics.is_clear(estimate)
  return estimate.low ~= nil and (estimate.low > 0 or estimate.high < 0)
end

return statistics
