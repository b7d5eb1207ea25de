local fit = require "utility.tune.tools.fit"
local scenario_arguments = require "utility.tune.cli.scenario_arguments"
local tables = require "utility.tables"
local tuning = require "utility.files.tuning"

---Writes all that differs from the source, so the file can take the place of the one in `--tuning`.
---@param args table
---@param call utility.tune.Call
---@param brain utility.Brain
---@param params table<string, number>
local function write(args, call, brain, params)
  local source, changes = tuning.untuned(brain, args.tuning), {}
  if args.tuning then
    local tuned, earlier = tuning.apply(source, args.tuning)
    call.need(tuned, earlier --[[@as string]])
    changes = earlier --[[@as table<string, number>]]
  end
  call.need(tuning.write(args.output, source, tables.merged(changes, params)))
end

---@type utility.tune.Command
return {
  summary = "Find a small change of the brain's numbers that makes scenarios hold, and prove it",

  configure = function(parser)
    scenario_arguments.configure(parser)
    parser:option("-o --output", "The tuning file to write, if the fit succeeds."):argname("FILE")
    parser
      :option("--free", "The numbers that may change, such as 'flee.*' or '*.weight'; repeatable.")
      :argname("PATTERN")
      :count("*")
    parser:option("--seed", "Another seed may find another change (default: 0)."):argname("N")
  end,

  run = function(args, call)
    if args.output and (args.output == args.brain or args.output == args.scenarios) then
      call.fail("%s is an input; give -o the name of a tuning file", args.output)
    end
    local brain, number = call:brain(), scenario_arguments.number
    local scenarios, place = scenario_arguments.read(args, call)
    local options = { free = args.free, seed = number(args.seed), budget = number(args.budget) }
    local result = fit.start(brain, scenarios, options, place):finish(call:progress("fitting"))
    call:show(result, fit.render)
    if result.passed and args.output then
      write(args, call, brain, result.params)
    end
    return result.passed and 0 or 1
  end,
}
