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
    local brain = call:brain()
    call:draw(
      plot.run(brain, situation_text.parse(situation.model(brain), args.values)),
      plot.render
    )
  end,
}
