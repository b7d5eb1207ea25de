-- What the page draws.

local view = require "utility.tune.studio.view"

---@type table<string, utility.studio.Route>
local routes = {}

routes.view = view

function routes.status(session)
  return session:status()
end

function routes.outline(session, asked)
  return { shape = session.shape, outline = session:brain(asked.brain).outline }
end

return routes
