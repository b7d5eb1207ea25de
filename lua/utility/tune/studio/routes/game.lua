-- The recorded game: its agents, their timelines and their moments, and the overview. An agent is
-- named by `trace` and `agent`.

local Track = require "utility.tune.studio.game.track"
local agents = require "utility.tune.studio.game.agents"
local check = require "utility.declare.check"
local moment = require "utility.tune.studio.moments.moment"
local next_moment = require "utility.tune.studio.game.next_moment"
local overview = require "utility.tune.studio.game.overview"
local request = require "utility.tune.studio.request"
local timeline = require "utility.tune.studio.game.timeline"

---@type table<string, utility.studio.Route>
local routes = {}

local TIME = { min = -1e300, max = 1e300, wanted = "a time" }
local SPAN = { min = 1e-9, max = 1e300, wanted = "a length of time" }
local STEP = { min = -1e6, max = 1e6, whole = true, wanted = "a count of decisions" }

---@param session utility.studio.Session
---@param asked table
---@return utility.studio.Track? track
---@return utility.studio.Follower follower
---@return integer trace
local function find_track(session, asked)
  local trace = asked.trace or 1
  local follower = session.game.followers[trace]
  return follower and follower.by_agent[asked.agent], follower, trace
end

---@param session utility.studio.Session
---@param asked table
---@return utility.studio.Track track
---@return utility.studio.Follower follower
---@return integer trace
local function track_of(session, asked)
  local track, follower, trace = find_track(session, asked)
  if not track then
    check.fail(request.PLACE, "the trace has no agent %s", check.show(asked.agent))
  end
  return assert(track), follower, trace
end

---Raises if it is of a run that is over.
---@param session utility.studio.Session
---@param asked table
---@return utility.studio.Line? line
---@return utility.trace.Record? record
local function line_of(session, asked)
  if asked.line == nil then
    return nil
  end
  local given = request.line(asked, "line")
  local line = { trace = given.trace, recording = given.recording, offset = given.offset }
  return line, (session.game:record(line))
end

---A forced action does not name its brain, which is the one of the decision before it.
---@param session utility.studio.Session
---@param line utility.studio.Line?
---@return table
local function describe(session, line)
  if not line then
    return { is_missing = true }
  end
  local record, follower = session.game:record(line)
  local track = follower.by_agent[record.agent]
  if record.type == "forced" and track then
    local place = math.max(Track.count_until(track.change_offsets, line.offset), 1)
    line.brain = track.activities[place].brain
  end
  local described = moment.describe(session, line)
  local place = track and Track.count_until(track.offsets, line.offset)
  described.is_off_timeline = not track or track.offsets[place] ~= line.offset or nil
  return described
end

function routes.agents(session, asked)
  return agents.list(session.game, {
    wanted = request.field(asked, "wanted", "string", ""),
    t = request.optional_number(asked, "t", TIME),
    watched = find_track(session, asked),
  })
end

function routes.timeline(session, asked)
  local span = check.number(request.PLACE, "span", asked.span, SPAN)
  local to, track, follower = request.optional_number(asked, "to", TIME), find_track(session, asked)
  return track and timeline.window(follower, track, { span = span, to = to, action = asked.action })
    or { is_missing = true }
end

---The one at a `line`, or else an agent's at a time `t` or its latest; and then `step` on from that.
function routes.moment(session, asked)
  local line, record = line_of(session, asked)
  local step = request.optional_number(asked, "step", STEP)
  if line and not step then
    return describe(session, line)
  end
  local track, _, trace =
    track_of(session, line and record and { trace = line.trace, agent = record.agent } or asked)
  local place = line and Track.count_until(track.offsets, line.offset)
    or Track.count_until(track.times, request.optional_number(asked, "t", TIME) or math.huge)
  local offset = timeline.moment(track, place, step or 0)
  return describe(session, offset and session.game:line(trace, offset))
end

---After a `line`, or `back` from it: the next start of what is `doing`, or else an agent's next switch.
function routes.next_moment(session, asked)
  local line, step = line_of(session, asked), asked.back and -1 or 1
  if asked.doing then
    local doing = request.field(asked, "doing", "table")
    return describe(session, next_moment.start(session.game, doing, line, step))
  end
  local track, _, trace = track_of(session, asked)
  local offset = next_moment.switch(track, line and line.offset, step)
  return describe(session, offset and session.game:line(trace, offset))
end

function routes.overview(session)
  return overview.of(session.game)
end

return routes
