-- exempt(module, names) keeps a constant collector and LuaJIT's compiler out of those functions,
-- where each would take several times as long as the work. They must give at most one value, and
-- never call the library: then neither could show up a fault of its.
local collector = require "support.collector"

local function paused(plain, is_running, stop, restart)
  return function(...)
    if not is_running() then
      return plain(...)
    end
    stop()
    local result = plain(...)
    restart()
    return result
  end
end

local function order(option)
  return function()
    return collectgarbage(option)
  end
end

return function(module, names)
  for _, name in ipairs(names) do
    if collector.is_constant then
      module[name] = paused(module[name], order "isrunning", order "stop", order "restart")
    end
    if jit then
      module[name] = paused(module[name], jit.status, jit.off, jit.on)
    end
  end
end
