-- What the page may ask: POST /api/NAME, with JSON both ways. A request holds only names and
-- numbers, never a path or code. A mistake is raised, and answered with its message.

local attempt = require "utility.tune.studio.attempt"
local check = require "utility.declare.check"
local display = require "utility.tune.output.display"
local explain = require "utility.tune.tools.explain"
local json = require "utility.files.json"
local map = require "utility.tune.tools.map"
local recorded_situation = require "utility.tune.studio.recorded_situation"
local outline = require "utility.tune.studio.outline"
local ranges = require "utility.tune.model.ranges"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local text = require "utility.text"
local timeline = require "utility.tune.studio.timeline"
local why_not = require "utility.tune.tools.why_not"
local why_not_plans = require "utility.tune.draw.why_not_plans"
local situation_text = require "utility.tune.model.situation_text"

---@type table<string, fun(session: utility.studio.Session, asked: table): table>
local routes = {}

---@class utility.tune.ReportCandidate
---@field plan_lines? string[]

local PLACE = "request"
local MOST_TARGETS = 256 -- In one situation.
local MOST_SEARCHES = 16 -- Unfinished ones; most of them have been abandoned.
local MAP_WORK = 60000 -- Values to copy for one map, which bounds how long it holds up an edit.
local TIME = { min = -1e300, max = 1e300, wanted = "a time" }
local SPAN = { min = 1e-9, max = 1e300, wanted = "a length of time" }
local STEP = { min = -1e6, max = 1e6, whole = true, wanted = "a count of decisions" }

---@param asked table
---@param key string
---@param kind type
---@param default? any
---@return any
local function field(asked, key, kind, default)
  local given = asked[key] == nil and default or asked[key]
  if type(given) ~= kind then
    check.refuse(PLACE, key, "a " .. kind, given)
  end
  return given
end

---@param asked table
---@param key string
---@param rule table
---@return number?
local function optional_number(asked, key, rule)
  return asked[key] ~= nil and check.number(PLACE, key, asked[key], rule) or nil
end

---@param session utility.studio.Session
---@param asked table
---@return utility.tune.Scene
---@return integer targets
local function scene_of(session, asked)
  local scene, count = situation.check(session:model(), asked.situation), 0
  for _, targets in pairs(scene.targets or {}) do
    count = count + #targets
  end
  check.at_most("situation", "targets", count, MOST_TARGETS, "remove some")
  return scene, count
end

---@param session utility.studio.Session
---@param asked table
---@return utility.tune.Reader
---@return utility.studio.Track
local function track_of(session, asked)
  local follower = session.follower
  local track = follower and follower.by_agent[asked.agent]
  if not follower or not track then
    check.fail(PLACE, "the trace has no agent %s", check.show(asked.agent))
  end
  ---@cast follower -nil
  ---@cast track -nil
  return follower.reader, track
end

function routes.status(session)
  return session:status()
end

function routes.outline(session)
  return { shape = session.shape, outline = session.outline }
end

---@param session utility.studio.Session
---@param asked table
---@return table
local function scores(session, asked)
  local model, scene, spans = session:model(), scene_of(session, asked), json.object {}
  for _, variable in ipairs(model.list) do
    spans[variable.name] = { ranges.whole(model, variable, scene.values) }
  end
  local report = explain.run(session.edits.subject, asked.situation, { brain = session.brain_name })
  for _, candidate in ipairs(model.plan.facts and report.candidates or {}) do
    candidate.plan_lines = display.plan_lines(candidate)
  end
  return {
    report = report,
    values = json.object(scene.values),
    ranges = spans,
    words = situation_text.format(asked.situation or {}),
  }
end

---The edits, and the scores of a situation under them.
function routes.view(session, asked)
  local changes, applied = {}, session.edits.applied
  for i, path in ipairs(text.sorted_keys(session.edits.changes)) do
    changes[i] = { path = path, from = session.edits.originals[path], lost = not applied[path] }
    changes[i].to = session.edits.changes[path]
  end
  local view = { status = session:status(), changes = changes }
  view.lines = outline.changed_curves(session.source_model, session:model())
  view.scores, view.problem = attempt(scores, session, asked)
  return view
end

function routes.edit(session, asked)
  session.edits:set(
    field(asked, "numbers", "table"),
    asked.gesture and field(asked, "gesture", "string")
  )
  return routes.view(session, asked)
end

function routes.undo(session, asked)
  session.edits:undo()
  return routes.view(session, asked)
end

function routes.redo(session, asked)
  session.edits:redo()
  return routes.view(session, asked)
end

function routes.save(session, asked)
  session.tuning:save()
  return routes.view(session, asked)
end

function routes.settle(session, asked)
  local choice = check.choice(PLACE, "choice", asked.choice, { "theirs", "mine", "merge" })
  session.tuning:settle(choice --[[@as "theirs"|"mine"|"merge"]])
  return routes.view(session, asked)
end

function routes.tuning_text(session)
  return { text = session.edits:text() }
end

---Tries one input for each time that the same question is asked, so that edits can come between.
function routes.why_not(session, asked)
  scene_of(session, asked)
  local question, searches = session.edits.revision .. json.encode(asked), session.searches
  local search = searches[question] or coroutine.wrap(why_not.search)
  searches[question] = nil
  if #text.sorted_keys(searches) >= MOST_SEARCHES then
    session.searches = {}
  end
  local answer = search(
    session.edits.subject,
    asked.action,
    asked.situation,
    coroutine.yield,
    session.brain_name
  )
  session.searches[question] = not answer and search or nil
  return answer and tables.merged(answer, { plan_lines = why_not_plans(answer) })
    or { pending = true }
end

function routes.map(session, asked)
  local _, targets = scene_of(session, asked)
  local cost = (#session:model().list + 4) * (1 + targets / 2)
  local steps = asked.y and math.sqrt(MAP_WORK / cost) or MAP_WORK / cost / 32
  local options =
    { x = asked.x, y = asked.y, situation = asked.situation, brain = session.brain_name }
  options.steps = math.floor(math.min(math.max(steps, 9), 81))
  local result, places = map.run(session.edits.subject, options), {}
  for place, action in ipairs(result.actions) do
    places[action] = place
  end
  result.first_steps = nil
  -- Rows of places among the actions, as text, are written many times faster than lists.
  for j, row in ipairs(result.y and result.winners or {}) do
    for i, winner in ipairs(row) do
      row[i] = places[winner] or 0
    end
    result.winners[j] = table.concat(row, " ")
  end
  return result
end

function routes.agents(session, asked)
  local wanted = field(asked, "wanted", "string", "")
  return session.follower and timeline.agents(session.follower, wanted) or { agents = {} }
end

function routes.timeline(session, asked)
  local reader, track = track_of(session, asked)
  local span = check.number(PLACE, "span", asked.span, SPAN)
  return timeline.window(reader, track, span, optional_number(asked, "to", TIME))
end

function routes.moment(session, asked)
  local reader, track = track_of(session, asked)
  local t, step = optional_number(asked, "t", TIME), optional_number(asked, "step", STEP)
  return recorded_situation.of(session:model(), reader, timeline.record(reader, track, t, step))
end

function routes.add_scenario(session, asked)
  session.scenarios:add(field(asked, "scenario", "table"))
  return routes.view(session, asked)
end

function routes.scenario_text(session)
  return { text = session.scenarios:text() }
end

function routes.fit(session, asked)
  session.scenarios:start_fit(field(asked, "free", "table", {}))
  return routes.view(session, asked)
end

function routes.cancel_fit(session, asked)
  session.scenarios:cancel_fit()
  return routes.view(session, asked)
end

return routes
