local map = require "utility.tune.tools.map"
local situation = require "utility.tune.model.situation"
local text = require "utility.text"
local situation_text = require "utility.tune.model.situation_text"

local AXES = { "x", "y" }

---An axis is `health` or `health=0:50`; any other word gives nil.
---@param model utility.tune.Model
---@param word string
---@return string? name
---@return number[]? range
local function read_axis(model, word)
  if model.by_name[word] or not word:find("=") then
    return word
  end
  local name, from, to = word:match("^(.+)=([^:=]+):([^:=]+)$")
  local lo, hi = text.parse_number(from or ""), text.parse_number(to or "")
  return lo and hi and name, { lo, hi }
end

---@type utility.tune.Command
return {
  summary = "Draw the scores along one input, or the best action over two",

  configure = function(parser)
    parser
      :argument("INPUT", "One or two inputs, as health or health=0:50; then any NAME=VALUE.")
      :target("values")
      :argname("INPUT")
      :args("+")
    parser:option("-o --output", "Write SVG to this file."):argname("FILE.svg")
    parser:option("--steps", "How many values along each input."):argname("N")
  end,

  run = function(args, call)
    local project = call:project()
    local model, values, count = situation.model(project, args.brain, args.brain_name), {}, 0
    ---@type table<string, any>
    local options =
      { steps = call.number(args.steps) or (args.output and not args.json and 201 or nil) }
    for _, word in ipairs(args.values) do
      local name, range = read_axis(model, word)
      if name then
        count = count + 1
        local axis = AXES[count] or call.fail("a map has two inputs at most; write %s=VALUE", name)
        options[axis], options[axis .. "_range"] = name, range
      else
        values[#values + 1] = word
      end
    end
    if count == 0 then
      call.fail("name an input without a value to map along it, as in: utility map BRAIN health")
    end
    options.situation, options.brain = situation_text.parse(model, values), args.brain_name
    call:draw(map.run(project, options), map.render)
  end,
}
