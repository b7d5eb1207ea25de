-- Scenarios and their fit.

local request = require "utility.tune.studio.request"
local view = require "utility.tune.studio.view"

---@type table<string, utility.studio.Route>
local routes = {}

function routes.add_scenario(session, asked)
  session.scenarios:add(request.field(asked, "scenario", "table"), session:brain(asked.brain).name)
  return view(session, asked)
end

function routes.scenario_text(session)
  return { text = session.scenarios:text() }
end

function routes.fit(session, asked)
  session.scenarios:start_fit(request.field(asked, "free", "table", {}))
  return view(session, asked)
end

function routes.cancel_fit(session, asked)
  session.scenarios:cancel_fit()
  return view(session, asked)
end

return routes
