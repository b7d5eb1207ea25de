-- What would make a loser win.

local in_parts = require "utility.tune.studio.in_parts"
local request = require "utility.tune.studio.request"
local tables = require "utility.tables"
local why_not = require "utility.tune.tools.why_not"
local why_not_obstacles = require "utility.tune.draw.why_not_obstacles"
local why_not_plans = require "utility.tune.draw.why_not_plans"

---@type table<string, utility.studio.Route>
local routes = {}

routes.why_not = in_parts(function(session, asked, pause)
  local brain = session:brain(asked.brain)
  request.scene(asked, brain:model())
  local answer = why_not.search(brain:subject(), asked.action, asked.situation, pause, brain.name)
  local lines = { plan_lines = why_not_plans(answer), obstacle_lines = why_not_obstacles(answer) }
  return tables.merged(answer, lines)
end)

return routes
