local replay = require "utility.tune.tools.replay"

---@type utility.tune.Command
return {
  summary = "Show which recorded decisions the brain would change, and how the agents behaved",

  configure = function(parser)
    parser:argument("trace", "A file that world:record wrote."):argname("TRACE")
  end,

  run = function(args, call)
    local options = { progress = call:progress("Replaying") }
    call:show(call.need(replay.run(call:brain(), args.trace, options)), replay.render)
  end,
}
