-- Control over the garbage collector.
local collector = {}

-- An object whose finaliser calls `action`.
function collector.finalised_by(action)
  if newproxy then
    local proxy = newproxy(true)
    getmetatable(proxy).__gc = action
    return proxy
  end
  return setmetatable({}, { __gc = action })
end

-- Frees all that it can, and returns the kilobytes that are left.
function collector.collect()
  for _ = 1, 4 do
    collectgarbage()
  end
  return collectgarbage("count")
end

-- Hands `use` what `make` gives, from a finaliser that runs just before that value's own.
function collector.when_collected(make, use)
  local holder = {} -- luacheck: ignore 241
  coroutine.wrap(function()
    local made = make()
    holder[1] = collector.finalised_by(function()
      use(made)
    end)
  end)()
  collectgarbage() -- A cycle that was under way could keep one of the two and not the other.
  holder[1] = nil
  collector.collect()
end

-- From now on each cycle follows the last at once, in the smallest steps.
function collector.run_constantly()
  if jit then
    collectgarbage("setpause", 0)
  else
    collectgarbage("incremental", 4, 200, 1)
  end
  collectgarbage()
end

function collector.run_normally()
  if jit then
    collectgarbage("setpause", 200)
  else
    collectgarbage("incremental", 200, 100, 13)
  end
end

collector.is_constant = os.getenv("UTILITY_GC") == "constant"

return collector
