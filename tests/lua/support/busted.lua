-- busted's command, for whichever interpreter runs this file.
local collector = dofile("tests/lua/support/collector.lua")
local luassert = require "luassert"
local new_environment = require "busted.environment"

-- busted looks for each global of a spec in every block around it. No block redefines these.
local GLOBALS = "ipairs math next pairs pcall select string table tonumber tostring type"

package.loaded["busted.environment"] = function(context)
  local environment = new_environment(context)
  local function get_globals()
    return _ENV or getfenv(1) -- luacheck: ignore 113
  end
  environment.wrap(get_globals)
  local globals = rawset(get_globals(), "assert", luassert)
  for name in GLOBALS:gmatch("%a+") do
    rawset(globals, name, _G[name])
  end
  return environment
end

local runner = require "busted.runner"

-- With the default limits, a spec of many brains has LuaJIT drop all its code again and again.
if jit then
  jit.opt.start("maxtrace=20000", "maxmcode=65536")
end

if collector.is_constant then
  collector.run_constantly()
end

runner { standalone = false }
