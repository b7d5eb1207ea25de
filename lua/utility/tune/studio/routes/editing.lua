-- Edits, their history and the tuning file.

local check = require "utility.declare.check"
local json = require "utility.files.json"
local request = require "utility.tune.studio.request"
local tables = require "utility.tables"
local text = require "utility.text"
local view = require "utility.tune.studio.view"

---@type table<string, utility.studio.Route>
local routes = {}

---A page that has yet to hear of a new source may name a curve by a path that is now another's.
function routes.edit(session, asked)
  local numbers = request.field(asked, "numbers", "table")
  local is_behind = (asked.shape or session.shape) ~= session.shape
  for _, path in ipairs(is_behind and text.sorted_keys(numbers) or {}) do
    if session.edits:has_moved(path) then
      error(("the source has just changed at %s; make that edit again"):format(text.quote(path)), 0)
    end
  end
  session.edits:set(numbers, asked.gesture and request.field(asked, "gesture", "string"))
  return view(session, asked)
end

---Drops changes by their keys, as the page was given them.
function routes.discard(session, asked)
  local keys, kept = request.field(asked, "keys", "table"), tables.copy(session.edits.changes)
  for key in pairs(session.edits.changes) do
    kept[key] = not (keys[key] or keys[json.readable(key)]) and kept[key] or nil
  end
  session.edits:replace(kept)
  return view(session, asked)
end

function routes.dismiss(session, asked)
  session.draft:dismiss()
  session.game:expect_numbers(false)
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
  local has_news = session.tuning:has_own_edits()
  session.tuning:save()
  session.game:expect_numbers(has_news)
  return view(session, asked)
end

function routes.settle(session, asked)
  local choice = check.choice(request.PLACE, "choice", asked.choice, { "theirs", "mine", "merge" })
  session.tuning:settle(choice --[[@as "theirs"|"mine"|"merge"]])
  return view(session, asked)
end

function routes.tuning_text(session)
  return { text = session.tuning:text() }
end

return routes
