-- Edits, their history and the tuning file.

local check = require "utility.declare.check"
local request = require "utility.tune.studio.request"
local view = require "utility.tune.studio.view"

---@type table<string, utility.studio.Route>
local routes = {}

function routes.edit(session, asked)
  session.edits:set(
    request.field(asked, "numbers", "table"),
    asked.gesture and request.field(asked, "gesture", "string")
  )
  return view(session, asked)
end

function routes.undo(session, asked)
  session.edits:undo()
  return view(session, asked)
end

function routes.redo(session, asked)
  session.edits:redo()
  return view(session, asked)
end

function routes.save(session, asked)
  session.tuning:save()
  return view(session, asked)
end

function routes.settle(session, asked)
  local choice = check.choice(request.PLACE, "choice", asked.choice, { "theirs", "mine", "merge" })
  session.tuning:settle(choice --[[@as "theirs"|"mine"|"merge"]])
  return view(session, asked)
end

function routes.tuning_text(session)
  return { text = session.edits:text() }
end

return routes
