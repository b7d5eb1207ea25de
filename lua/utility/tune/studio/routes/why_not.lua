-- What would make a loser win.

local json = require "utility.files.json"
local request = require "utility.tune.studio.request"
local tables = require "utility.tables"
local text = require "utility.text"
local why_not = require "utility.tune.tools.why_not"
local why_not_plans = require "utility.tune.draw.why_not_plans"

---@type table<string, utility.studio.Route>
local routes = {}

local MOST_SEARCHES = 16 -- Unfinished ones; most of them have been abandoned.

---Tries one input for each time that the same question is asked, so that edits can come between.
function routes.why_not(session, asked)
  local brain = session:brain(asked.brain)
  request.scene(asked, brain:model())
  local question, searches = session.edits.revision .. json.encode(asked), session.searches
  local search = searches[question] or coroutine.wrap(why_not.search)
  searches[question] = nil
  if #text.sorted_keys(searches) >= MOST_SEARCHES then
    session.searches = {}
  end
  local answer = search(brain:subject(), asked.action, asked.situation, coroutine.yield, brain.name)
  session.searches[question] = not answer and search or nil
  return answer and tables.merged(answer, { plan_lines = why_not_plans(answer) })
    or { pending = true }
end

return routes
