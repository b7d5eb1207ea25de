-- What the page draws.

local Moment = require "utility.tune.studio.moments.moment"
local from_above = require "utility.tune.studio.moments.from_above"
local request = require "utility.tune.studio.request"
local view = require "utility.tune.studio.view"

local DONE = { min = 0, max = 1e9, whole = true, wanted = "a count of candidates" }

---@type table<string, utility.studio.Route>
local routes = {}

routes.view = view

function routes.status(session)
  return session:status()
end

function routes.outline(session, asked)
  return { shape = session.shape, outline = session:brain(asked.brain).outline }
end

function routes.above(session, asked)
  local moment = Moment.at(session, request.line(asked, "moment"))
  return from_above(moment, request.optional_number(asked, "done", DONE) or 0)
end

return routes
