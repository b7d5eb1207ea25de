local explain = require "utility.tune.explain"
local situation = require "utility.tune.situation"
local words = require "utility.tune.words"

---@type utility.tune.Command
return {
  summary = "Show every score in a situation, or what would make an action win",

  configure = function(parser)
    parser
      :argument("values", "Such as health=12.5, current=attack or attack.2.distance=5.")
      :argname("NAME=VALUE")
      :args("*")
  end,

  run = function(args, call)
    local brain = call:brain()
    local given = words.parse(situation.model(brain), args.values)
    call:show(explain.run(brain, given), explain.render)
  end,
}
