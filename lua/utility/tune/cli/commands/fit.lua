local fit = require "utility.tune.tools.fit"
local scenario_arguments = require "utility.tune.cli.scenario_arguments"

---@type utility.tune.Command
return {
  summary = "Find a small change of numbers that makes scenarios hold, and prove it",

  configure = function(parser)
    scenario_arguments.configure(parser)
    parser:option("-o --output", "The tuning file to write, if the fit succeeds."):argname("FILE")
    parser
      :option("--free", "The numbers that may change, such as 'flee.*' or '*.weight'; repeatable.")
      :argname("PATTERN")
      :count("*")
    parser
      :option("--keep", "Prefer the change that flips the fewest other decisions of a trace.")
      :argname("TRACE")
    parser:option("--seed", "Another seed may find another change (default: 0)."):argname("N")
  end,

  run = function(args, call)
    call:check_tuning_output(args.output)
    local project = call:project()
    local scenarios, place = scenario_arguments.read(args, call)
    local options = { brain = args.brain_name, free = args.free, keep = args.keep }
    options.seed, options.budget = call.number(args.seed), call.number(args.budget)
    local job = call.need(fit.start(project, scenarios, options, place))
    local result = job:finish(call:progress("fitting"))
    call:show(result, fit.render)
    if result.passed and args.output then
      call:write_tuning(args.output, project, result.params)
    end
    return result.passed and 0 or 1
  end,
}
