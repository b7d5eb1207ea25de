-- Which action wins over one or two inputs.

local decision_map = require "utility.tune.studio.brain.decision_map"
local in_parts = require "utility.tune.studio.in_parts"
local request = require "utility.tune.studio.request"

---@type table<string, utility.studio.Route>
local routes = {}

routes.map = in_parts(function(session, asked, pause)
  local brain = session:brain(asked.brain)
  local x, y = request.field(asked, "x", "string"), asked.y and request.field(asked, "y", "string")
  return decision_map(brain, request.scene(asked, brain:model()), x, y or nil, pause)
end)

return routes
