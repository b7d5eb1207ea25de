-- Seeded random numbers that are the same under Lua 5.4 and LuaJIT, which `math.random` is not.
local Random = {}
Random.__index = Random

local MODULUS, MULTIPLIER = 2147483647, 48271

-- Above 0 and below 1.
function Random:unit()
  self.state = self.state * MULTIPLIER % MODULUS
  return self.state / MODULUS
end

function Random:between(lo, hi)
  return lo + (hi - lo) * self:unit()
end

function Random:integer(lo, hi)
  return lo + math.floor((hi - lo + 1) * self:unit())
end

function Random:chance(probability)
  return self:unit() < probability
end

function Random:pick(list)
  return list[self:integer(1, #list)]
end

-- The value with that probability, else nil: for an option that is often left out.
function Random:maybe(probability, value)
  if self:chance(probability) then
    return value
  end
end

return function(seed)
  local random = setmetatable({ state = 1 }, Random)
  -- Squaring keeps the streams of neighbouring seeds from being multiples of each other.
  for _ = 1, 3 do
    local low = random.state % 65536
    random.state = (random.state + low * low + seed) % (MODULUS - 1) + 1
    random:unit()
  end
  return random
end
