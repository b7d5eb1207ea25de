local replay = require "utility.tune.tools.replay"
local trace = require "utility.tune.trace.reader"

---@type utility.tune.Command
return {
  summary = "Show which recorded decisions the brain would change, and how the agents behaved",
  without_brain = true,

  configure = function(parser)
    parser
      :argument("brain", "A brain or a project; a trace alone stands for its own.")
      :argname("BRAIN")
    parser:argument("trace", "A file that world:record wrote."):argname("TRACE"):args("?")
  end,

  run = function(args, call)
    local project = call:project()
    if not args.trace and not trace.resembles(args.brain) then
      call.fail("%s is not a trace; name one after it, as world:record wrote it", args.brain)
    end
    local options = { brain = args.brain_name, progress = call:progress("Replaying") }
    call:show(call.need(replay.run(project, args.trace or args.brain, options)), replay.render)
  end,
}
