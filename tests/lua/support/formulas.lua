-- The manual's curves and aggregators, in double precision with libm.
local formulas = {}

local exp, log = math.exp, math.log

local function clamp(x)
  return x <= 0 and 0 or x < 1 and x or 1
end

formulas.clamp = clamp

-- Each default argument is the manual's.
local CURVES = {
  linear = function(x, m, _, c, b)
    return (m or 1) * (x - (c or 0)) + (b or 0)
  end,
  quadratic = function(x, m, k, c, b)
    local t, power = x - (c or 0), k or 2
    return (m or 1) * (t < 0 and power % 1 ~= 0 and 0 or t ^ power) + (b or 0)
  end,
  logistic = function(x, m, k, c, b)
    return (k or 1) / (1 + exp(-(m or 10) * (x - (c or 0.5)))) + (b or 0)
  end,
  logit = function(x, m, k, c, b)
    local t = clamp(x - (c or 0))
    return (k or 1) * log((t + 1e-6) / (1 - t + 1e-6)) / (m or 10) + (b or 0.5)
  end,
  gaussian = function(x, m, k, c, b)
    return (k or 1) * exp(-(x - (c or 0.5)) ^ 2 / (2 * (m or 0.15) ^ 2)) + (b or 0)
  end,
  exponential = function(x, m, k, c, b)
    return (k or 1) * exp((m or -5) * (x - (c or 0))) + (b or 0)
  end,
  reciprocal = function(x, m, _, c, b)
    return x <= (c or 0) and 1 or (m or 0.1) / (x - (c or 0)) + (b or 0)
  end,
  sine = function(x, m, k, c, b)
    return (k or 0.5) * math.sin(2 * math.pi * (m or 1) * (x - (c or 0))) + (b or 0.5)
  end,
  smoothstep = function(x, m, k, c, b)
    local t = clamp((x - (c or 0.5)) / (m or 1) + 0.5)
    return (k or 1) * t * t * (3 - 2 * t) + (b or 0)
  end,
  step = function(x, _, k, c, b)
    return (x >= (c or 0.5) and (k or 1) or 0) + (b or 0)
  end,
  constant = function(_, _, _, _, b)
    return b
  end,
}

local function through(points, x)
  if x <= points[1][1] then
    return points[1][2]
  end
  for i = 2, #points do
    local a, b = points[i - 1], points[i]
    if x < b[1] then
      return a[2] + (b[2] - a[2]) * (x - a[1]) / (b[1] - a[1])
    end
  end
  return points[#points][2]
end

-- Whether x is so near a jump or a pole that single precision may fall on its other side.
local function near_jump(shape, x)
  local kind, gap = shape.kind, x - (shape.c or (shape.kind == "step" and 0.5 or 0))
  if kind == "logit" then
    return (gap ~= 0 and math.abs(gap) < 1e-3) or (gap ~= 1 and math.abs(gap - 1) < 1e-3)
  end
  local jumps = kind == "step" or kind == "reciprocal" or kind == "quadratic"
  return jumps and gap ~= 0 and math.abs(gap) < 1e-5
end

-- Takes a curve as plain data. Returns y, and whether the manual's bound on error spares it.
function formulas.curve(shape, x)
  x = clamp(x)
  local y = clamp(
    shape.points and through(shape.points, x)
      or CURVES[shape.kind](x, shape.m, shape.k, shape.c, shape.b)
  )
  y = shape.invert and 1 - y or y
  return y < 1e-6 and 0 or y, (y > 2e-7 and y < 2e-4) or near_jump(shape, x)
end

function formulas.aggregate(aggregator, scores, weights)
  local n, product, compensated, least, most = #scores, 1, 1, 1, 0
  local logs, total, sum, squares = 0, 0, 0, 0
  for i = 1, n do
    local s, weight = scores[i], weights and weights[i] or 1
    product, compensated = product * s, compensated * (s + (1 - s) * s * (1 - 1 / n))
    least, most, logs = s < least and s or least, s > most and s or most, logs + log(s)
    total, sum, squares = total + weight, sum + weight * s, squares + weight * s * s
  end
  return n == 0 and 1
    or aggregator == "geomean" and exp(logs / n)
    or aggregator == "product" and product
    or aggregator == "compensated" and compensated
    or aggregator == "min" and least
    or aggregator == "max" and most
    or aggregator == "mean" and sum / total
    or aggregator == "sum" and math.min(1, sum)
    or aggregator == "rms" and math.sqrt(squares / total)
    or error("there is no aggregator " .. aggregator)
end

return formulas
