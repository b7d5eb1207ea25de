local plot = require "utility.tune.tools.plot"
local situation = require "utility.tune.model.situation"
local situation_text = require "utility.tune.model.situation_text"

---@type utility.tune.Command
return {
  summary = "Draw every curve in raw units",

  configure = function(parser)
    parser
      :argument("NAME=VALUE", "The ends of ranges that are fields, such as max_health=80.")
      :target("values")
      :argname("NAME=VALUE")
      :args("*")
    parser:option("-o --output", "Write SVG to this file."):argname("FILE.svg")
  end,

  run = function(args, call)
    local project = call:project()
    local given =
      situation_text.parse(situation.model(project, args.brain, args.brain_name), args.values)
    call:draw(plot.run(project, given, { brain = args.brain_name }), plot.render)
  end,
}
