local scenario_arguments = require "utility.tune.cli.scenario_arguments"
local test = require "utility.tune.tools.test"

---@type utility.tune.Command
return {
  summary = "Prove that scenarios hold over their whole regions, or find counterexamples",

  configure = scenario_arguments.configure,

  run = function(args, call)
    local project = call:project()
    local options = { brain = args.brain_name, budget = call.number(args.budget) }
    local scenarios, place = scenario_arguments.read(args, call)
    local result = test.start(project, scenarios, options, place):finish(call:progress("proving"))
    call:show(result, test.render)
    return result.passed and 0 or 1
  end,
}
