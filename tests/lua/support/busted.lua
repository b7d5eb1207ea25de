-- busted's command, for whichever interpreter runs this file.
local runner = require "busted.runner"

if os.getenv("UTILITY_GC") == "constant" then
  dofile("tests/lua/support/collector.lua").hurry()
end

runner { standalone = false }
