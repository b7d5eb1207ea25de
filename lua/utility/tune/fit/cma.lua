-- CMA-ES, as in Hansen's tutorial (arXiv:1604.00772), sampling through a Cholesky factor (Krause,
-- Arbonès and Igel, 2016). In many dimensions it keeps only the diagonal (Ros and Hansen, 2008).

local numerics = require "utility.tune.base.numerics"
local tables = require "utility.tables"

local sqrt = math.sqrt

---@class utility.tune.Cma
---@field size integer Of a generation.
---@field best? number[]
---@field best_cost number
---@field stalled integer Generations since the best cost last fell by a thousandth.
---@field private mean number[]
---@field private sigma number
---@field private random utility.tune.Random
---@field private rates table<string, any>
---@field private covariance number[][] Its lower triangle, from column `first[row]`.
---@field private factor number[][]
---@field private first integer[]
---@field private path number[]
---@field private sigma_path number[]
local Cma = {}
Cma.__index = Cma

local MOST_FULL_DIMENSIONS = 16

---@param n integer
---@param size integer
---@return table<string, any>
local function rates_for(n, size)
  local weights, total, squares = {}, 0, 0
  for i = 1, math.floor(size / 2) do
    weights[i] = numerics.log((size + 1) / 2) - numerics.log(i)
    total = total + weights[i]
  end
  for i, weight in ipairs(weights) do
    weights[i] = weight / total
    squares = squares + weights[i] * weights[i]
  end
  local mass, rate_scale = 1 / squares, n > MOST_FULL_DIMENSIONS and (n + 2) / 3 or 1
  local rates = { weights = weights, mass = mass, sigma = (mass + 2) / (n + mass + 5) }
  rates.path = (4 + mass / n) / (n + 4 + 2 * mass / n)
  rates.one = rate_scale * 2 / ((n + 1.3) * (n + 1.3) + mass)
  rates.many = rate_scale * 2 * (mass - 2 + 1 / mass) / ((n + 2) * (n + 2) + mass)
  rates.many = math.min(1 - rates.one, rates.many)
  rates.damping = 1 + 2 * math.max(0, sqrt((mass - 1) / (n + 1)) - 1) + rates.sigma
  rates.usual_length = sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n))
  return rates
end

---@param start number[]
---@param sigma number
---@param random utility.tune.Random
---@param population? integer Multiplies the usual size of a generation.
---@return utility.tune.Cma
function Cma.new(start, sigma, random, population)
  local n = #start
  local size = (4 + math.floor(3 * numerics.log(n))) * (population or 1)
  local self = { size = size, sigma = sigma, random = random, rates = rates_for(n, size) }
  self.mean, self.path, self.sigma_path, self.best_cost, self.stalled = {}, {}, {}, math.huge, 0
  self.covariance, self.factor, self.first = {}, {}, {}
  for i = 1, n do
    self.mean[i], self.path[i], self.sigma_path[i] = start[i], 0, 0
    self.covariance[i], self.factor[i], self.first[i] = {}, {}, n > MOST_FULL_DIMENSIONS and i or 1
    for j = self.first[i], i do
      self.covariance[i][j], self.factor[i][j] = i == j and 1 or 0, i == j and 1 or 0
    end
  end
  return setmetatable(self, Cma)
end

---@private
---@return { x: number[], y: number[], z: number[] }
function Cma:draw()
  local x, y, z = {}, {}, {}
  for i, row in ipairs(self.factor) do
    local sum = 0
    z[i] = self.random:normal()
    for j = self.first[i], i do
      sum = sum + row[j] * z[j]
    end
    x[i], y[i] = self.mean[i] + self.sigma * sum, sum
  end
  return { x = x, y = y, z = z }
end

---@private
---@param ranked table[]
function Cma:move(ranked)
  local rates, squares = self.rates, 0
  local sigma_gain = sqrt(rates.sigma * (2 - rates.sigma) * rates.mass)
  local path_gain = sqrt(rates.path * (2 - rates.path) * rates.mass)
  for i = 1, #self.mean do
    local y, z = 0, 0
    for place, weight in ipairs(rates.weights) do
      y, z = y + weight * ranked[place].y[i], z + weight * ranked[place].z[i]
    end
    self.mean[i] = self.mean[i] + self.sigma * y
    self.path[i] = (1 - rates.path) * self.path[i] + path_gain * y
    self.sigma_path[i] = (1 - rates.sigma) * self.sigma_path[i] + sigma_gain * z
    squares = squares + self.sigma_path[i] * self.sigma_path[i]
  end
  local growth = rates.sigma / rates.damping * (sqrt(squares) / rates.usual_length - 1)
  self.sigma = math.min(self.sigma * numerics.exp(math.min(growth, 1)), 100)
end

---@private
---@param ranked table[]
function Cma:adapt(ranked)
  local rates, path, factor = self.rates, self.path, self.factor
  for i, row in ipairs(self.covariance) do
    for j = self.first[i], i do
      local spread = 0
      for place, weight in ipairs(rates.weights) do
        spread = spread + weight * ranked[place].y[i] * ranked[place].y[j]
      end
      local kept = (1 - rates.one - rates.many) * row[j]
      row[j] = kept + rates.one * path[i] * path[j] + rates.many * spread
      local rest = row[j]
      for k = self.first[i], j - 1 do
        rest = rest - factor[i][k] * factor[j][k]
      end
      factor[i][j] = j < i and rest / factor[j][j] or sqrt(math.max(rest, 1e-12 * row[j], 1e-30))
    end
  end
end

---Runs one generation.
---@param cost_of fun(x: number[]): number
function Cma:advance(cost_of)
  local ranked = {}
  for place = 1, self.size do
    local sample = self:draw() --[[@as table]]
    ranked[place], sample.cost = sample, cost_of(sample.x)
  end
  tables.sort_by(ranked, function(sample)
    return sample.cost
  end)
  self.stalled = ranked[1].cost < self.best_cost * 0.999 and 0 or self.stalled + 1
  if ranked[1].cost < self.best_cost then
    self.best, self.best_cost = ranked[1].x, ranked[1].cost
  end
  self:move(ranked)
  self:adapt(ranked)
end

return Cma
