-- Means with 95% confidence intervals, by Student's t.

local statistics = {}

---@class utility.tune.Estimate
---@field mean number
---@field low? number Nil from a single run.
---@field high? number

-- The 97.5% quantile by degrees of freedom, as far as the series below is not yet good to 1e-4.
local QUANTILES = { 12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622 }

---@param freedom integer
---@return number
local function quantile(freedom)
  local inverse = 1 / freedom
  local tail = 2.372272 + inverse * (2.8225 + inverse * (2.55585 + inverse * 1.5895))
  return QUANTILES[freedom] or (1.959964 + inverse * tail)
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

---How much `after` exceeds `before`, seed by seed. Pairing cancels the luck that they share.
---@param before number[]
---@param after number[]
---@return utility.tune.Estimate
function statistics.change(before, after)
  local gaps = {}
  for i, sample in ipairs(after) do
    gaps[i] = sample - before[i]
  end
  return statistics.estimate(gaps)
end

---Whether an interval leaves out 0.
---@param estimate utility.tune.Estimate
---@return boolean
function statistics.is_clear(estimate)
  return estimate.low ~= nil and (estimate.low > 0 or estimate.high < 0)
end

return statistics
