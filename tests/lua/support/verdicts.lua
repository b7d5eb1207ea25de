-- What `tune.test` says of one scenario.
local tune = require "utility.tune"

local verdicts = {}

function verdicts.of(brain, scenario)
  return tune.test(brain, { scenario }).scenarios[1]
end

function verdicts.status(brain, scenario)
  return verdicts.of(brain, scenario).status
end

return verdicts
