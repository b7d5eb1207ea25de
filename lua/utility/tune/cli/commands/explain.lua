local explain = require "utility.tune.tools.explain"
local situation = require "utility.tune.model.situation"
local why_not = require "utility.tune.tools.why_not"
local situation_text = require "utility.tune.model.situation_text"

---@type utility.tune.Command
return {
  summary = "Show every score in a situation, or what would make an action win",

  configure = function(parser)
    parser
      :argument("NAME=VALUE", "Such as health=12.5, current=attack or attack.2.distance=5.")
      :target("values")
      :argname("NAME=VALUE")
      :args("*")
    parser
      :option("--why-not", "Find the smallest changes that would make this action win.")
      :argname("ACTION")
  end,

  run = function(args, call)
    local brain = call:brain()
    local given = situation_text.parse(situation.model(brain), args.values)
    if args.why_not then
      call:show(why_not.run(brain, args.why_not, given), why_not.render)
    else
      call:show(explain.run(brain, given), explain.render)
    end
  end,
}
