-- What the page may ask: POST /api/NAME, with JSON both ways. A request holds only names and
-- numbers, never a path or code. Its `brain` is the one that the page has open. A mistake is raised,
-- and answered with its message.

---@alias utility.studio.Route fun(session: utility.studio.Session, asked: table): table

---@type table<string, utility.studio.Route>
local routes = {}

for _, group in ipairs {
  require "utility.tune.studio.routes.editing",
  require "utility.tune.studio.routes.game",
  require "utility.tune.studio.routes.map",
  require "utility.tune.studio.routes.scenarios",
  require "utility.tune.studio.routes.suggestions",
  require "utility.tune.studio.routes.view",
  (require "utility.tune.studio.routes.why_not"),
} do
  for name, route in pairs(group) do
    routes[name] = function(session, asked)
      if not session.edits and name ~= "status" then
        error("there is no brain yet; let the game record a decision", 0)
      end
      return route(session, asked)
    end
  end
end

return routes
