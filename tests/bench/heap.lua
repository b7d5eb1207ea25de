-- Counts all that a Lua state allocates, the core's memory included. For Lua 5.4 alone.
local collector = require "support.collector"

local heap = { measure = not jit and require "bench_heap" }

local function collect()
  return collector.collect() * 1024
end

-- The bytes that a call leaves behind in the core, and in Lua.
function heap.kept_by(call)
  local before, after = collect(), nil
  local bytes = heap.measure(function()
    call()
    after = collect()
  end)
  return bytes - (after - before), after - before
end

return heap
