-- The recorded game: its agents, their timelines and their moments.

local check = require "utility.declare.check"
local moment = require "utility.tune.studio.moment"
local request = require "utility.tune.studio.request"
local timeline = require "utility.tune.studio.timeline"

---@type table<string, utility.studio.Route>
local routes = {}

local TIME = { min = -1e300, max = 1e300, wanted = "a time" }
local SPAN = { min = 1e-9, max = 1e300, wanted = "a length of time" }
local STEP = { min = -1e6, max = 1e6, whole = true, wanted = "a count of decisions" }

---@param session utility.studio.Session
---@param asked table
---@return utility.studio.Follower
---@return utility.studio.Track
local function track_of(session, asked)
  local follower = session.game.followers[1]
  local track = follower and follower.by_agent[asked.agent]
  if not follower or not track then
    check.fail(request.PLACE, "the trace has no agent %s", check.show(asked.agent))
  end
  return follower, track
end

function routes.agents(session, asked)
  local follower, wanted = session.game.followers[1], request.field(asked, "wanted", "string", "")
  return follower and timeline.agents(follower, wanted) or { agents = {} }
end

function routes.timeline(session, asked)
  local follower, track = track_of(session, asked)
  local span = check.number(request.PLACE, "span", asked.span, SPAN)
  return timeline.window(follower.reader, track, span, request.optional_number(asked, "to", TIME))
end

function routes.moment(session, asked)
  local follower, track = track_of(session, asked)
  local t, step =
    request.optional_number(asked, "t", TIME), request.optional_number(asked, "step", STEP)
  local _, offset = timeline.record(follower.reader, track, t, step)
  return moment.describe(session, { trace = 1, recording = follower.recording, offset = offset })
end

return routes
