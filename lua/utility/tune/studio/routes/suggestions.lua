-- Where a remedy, or a cell of the map, leads.

local changed_situation = require "utility.tune.studio.brain.changed_situation"
local check = require "utility.declare.check"
local json = require "utility.files.json"
local request = require "utility.tune.studio.request"

---@type table<string, utility.studio.Route>
local routes = {}

local MOST_CHANGES = 2 -- One for each axis.

---@param change any
---@return utility.studio.Change
local function check_change(_, _, change)
  if type(change) ~= "table" then
    check.refuse(request.PLACE, "a change", "a table with an input and a value", change)
  end
  return { input = request.field(change, "input", "string"), value = change.value }
end

---There is no situation in the answer if the brain has changed since `revision`, when it was scored.
function routes.follow_suggestion(session, asked)
  if request.field(asked, "revision", "number") ~= session.edits.revision then
    return json.object {}
  end
  local model = session:brain(asked.brain):model()
  local changes = check.plain_list(request.PLACE, "changes", asked.changes, check_change)
  check.at_most(request.PLACE, "changes", #changes, MOST_CHANGES, "send fewer")
  request.scene(asked, model)
  return { situation = json.object(changed_situation.after(model, asked.situation, changes)) }
end

return routes
