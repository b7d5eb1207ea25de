-- busted's command, for whichever interpreter runs this file.
local collector = dofile("tests/lua/support/collector.lua")
local runner = require "busted.runner"

if collector.is_constant then
  collector.run_constantly()
end

runner { standalone = false }
