-- What would make a loser win.

local Moment = require "utility.tune.studio.moments.moment"
local in_parts = require "utility.tune.studio.in_parts"
local moment_why_not = require "utility.tune.studio.moments.why_not"
local request = require "utility.tune.studio.request"
local tables = require "utility.tables"
local why_not = require "utility.tune.tools.why_not"
local why_not_obstacles = require "utility.tune.draw.why_not.obstacles"
local why_not_plans = require "utility.tune.draw.why_not.plans"

---@type table<string, utility.studio.Route>
local routes = {}

routes.why_not = in_parts(function(session, asked, pause)
  local brain = session:brain(asked.brain)
  request.scene(asked, brain:model())
  local answer = why_not.search(brain:subject(), asked.action, asked.situation, pause, brain.name)
  local lines = { plan_lines = why_not_plans(answer), obstacle_lines = why_not_obstacles(answer) }
  local moment, whole =
    asked.moment and Moment.at(session, request.line(asked, "moment")), tables.merged(answer, lines)
  return moment and moment.given and moment_why_not(moment, session.edits, whole, pause) or whole
end)

return routes
