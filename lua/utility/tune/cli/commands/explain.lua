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
    parser:option("--top", "Show only the best N candidates."):argname("N")
  end,

  run = function(args, call)
    local project, options =
      call:project(), { brain = args.brain_name, top = call.number(args.top) }
    local given =
      situation_text.parse(situation.model(project, args.brain, args.brain_name), args.values)
    if args.why_not and args.top then
      call.fail("--why-not lists no candidates; remove --top")
    elseif args.why_not then
      call:show(why_not.run(project, args.why_not, given, options), why_not.render)
    else
      call:show(explain.run(project, given, options), explain.render)
    end
  end,
}
