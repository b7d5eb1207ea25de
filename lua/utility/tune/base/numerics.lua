-- Functions and random numbers that give the same bits everywhere, as libm and `math.random` do
-- not. They use only the operations that IEEE 754 rounds exactly.

local limits = require "utility.plan.limits"
local text = require "utility.text"

local numerics = {}

local LARGEST = limits.unsigned.max
local LN_2 = 0.6931471805599453
local MODULUS, MULTIPLIER = 2147483647, 48271

---@param x number Of size up to about 30.
---@return number
function numerics.exp(x)
  local t = x / 1024
  local y = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24 + t / 120))))
  for _ = 1, 10 do
    y = y * y
  end
  return y
end

---@param x number Finite and above 0.
---@return number
function numerics.log(x)
  local doublings = 0
  while x > 1.4142 do
    x, doublings = x / 2, doublings + 1
  end
  while x < 0.7071 do
    x, doublings = x * 2, doublings - 1
  end
  local t = (x - 1) / (x + 1)
  local s = t * t
  return doublings * LN_2 + 2 * t * (1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7 + s / 9))))
end

---Rounds to so many significant digits.
---@param number number Finite.
---@param digits integer At most 14.
---@return number
function numerics.shorten(number, digits)
  -- LuaJIT and the C library round an exact half differently, so it is never met.
  local written = text.format("%." .. digits .. "g", number * (1 + 2.3e-16))
  return (text.parse_number(written) or number) + 0.0
end

---Closes in on the edge between a number that passes a test and one that does not.
---@param passes fun(number: number): boolean
---@param passing number
---@param failing number
---@param rounds integer
---@return number passing
function numerics.bisect(passes, passing, failing, rounds)
  for _ = 1, rounds do
    local middle = passing / 2 + failing / 2
    if passes(middle) then
      passing = middle
    else
      failing = middle
    end
  end
  return passing
end

---The nearest whole number, as a float, so that it may be of any size.
---@param number number
---@return number
function numerics.round(number)
  return number + 0.5 - (number + 0.5) % 1
end

---The least amount above 0, and the most that a product of weights comes to on the way.
numerics.TINY, numerics.LARGEST_PRODUCT = 1e-30, 1e290

---One step of a product of weights, as the core's `ut_times_weight` takes it.
---@param product number
---@param weight number
---@return number
function numerics.times_weight(product, weight)
  return math.min(product * math.min(weight, LARGEST), numerics.LARGEST_PRODUCT)
end

---A number as the core's `ut_amount` takes it: 0 or from 1e-30 to 1e15, in single precision.
---@param number number At least 0.
---@return number
function numerics.amount(number)
  number = number > 0 and math.min(math.max(number, numerics.TINY), LARGEST) or 0
  local power = 1.0
  while number >= 2 * power do
    power = power * 2
  end
  while number > 0 and number < power do
    power = power / 2
  end
  -- Beside a number so much larger, only 24 bits of it are left.
  local shift = power * 536870912
  return number + shift - shift
end

---@param source string
---@param prime number Below 2^45, so that doubles stay exact.
---@return integer
function numerics.hash(source, prime)
  local sum = 0
  for i = 1, #source do
    sum = (sum * 257 + source:byte(i)) % prime
  end
  return sum
end

---@class utility.tune.Random
---@field private state number
---@field private spare? number
local Random = {}
Random.__index = Random

---Above 0 and below 1, by the generator of Park and Miller.
---@return number
function Random:unit()
  self.state = self.state * MULTIPLIER % MODULUS
  return self.state / MODULUS
end

---By Marsaglia's polar method.
---@return number
function Random:normal()
  local spare = self.spare
  self.spare = nil
  while not spare do
    local x, y = 2 * self:unit() - 1, 2 * self:unit() - 1
    local size = x * x + y * y
    if size < 1 and size > 0 then
      local factor = math.sqrt(-2 * numerics.log(size) / size)
      spare, self.spare = x * factor, y * factor
    end
  end
  return spare
end

---@param state integer From 1 to 2^31 - 2. Neighbouring states start out alike.
---@return utility.tune.Random
function numerics.random_from(state)
  return setmetatable({ state = state }, Random)
end

---@param seed integer From 0 to 2^31 - 1.
---@return utility.tune.Random
function numerics.random(seed)
  local random = numerics.random_from(math.floor(seed % (MODULUS - 1)) + 1)
  for _ = 1, 4 do
    random:unit()
  end
  return random
end

return numerics
