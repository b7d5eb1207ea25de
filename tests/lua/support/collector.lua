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

-- From now on each cycle follows the last at once, in the smallest steps.
function collector.hurry()
  if jit then
    collectgarbage("setpause", 0)
  else
    collectgarbage("incremental", 4, 200, 1)
  end
  collectgarbage()
end

return collector
