-- The arguments that `utility test` and `utility fit` share.

local text = require "utility.text"
local scenario_file = require "utility.tune.model.scenario_file"

local scenario_arguments = {}

---@param parser table
function scenario_arguments.configure(parser)
  parser
    :argument("scenarios", "A Lua file that returns a list of what must hold.")
    :argname("SCENARIOS")
  parser:option("--budget", "The work allowed for each proof (default: 1e8)."):argname("WORK")
end

---@param args table
---@param call utility.tune.Call
---@return utility.Scenario[] scenarios
---@return string place
function scenario_arguments.read(args, call)
  local scenarios, place =
    call.need(scenario_file.read(args.scenarios)), text.printable(args.scenarios)
  if next(scenarios) == nil then
    call.fail(
      '%s has no scenarios; add one, such as { given = { health = 5 }, expect = "flee" }',
      place
    )
  end
  return scenarios, place
end

return scenario_arguments
