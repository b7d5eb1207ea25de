-- Routes whose work is long. Each request does a part of it, and is answered `{ pending = true }`
-- until the same question has been asked often enough. So edits can come between.

local json = require "utility.files.json"
local tables = require "utility.tables"

local PART = 0.005 -- Seconds of the processor's time, after which the work stops at its next pause.
local MOST_UNFINISHED = 16 -- Most of them have been abandoned.

---@param work fun(session: utility.studio.Session, asked: table, pause: fun()): table
---@return utility.studio.Route
return function(work)
  local unfinished, deadline = {}, 0
  local function pause()
    if os.clock() >= deadline then
      coroutine.yield()
    end
  end
  return function(session, asked)
    local question = session.edits.revision .. json.encode(asked)
    local thread = unfinished[question] or coroutine.create(work)
    unfinished[question], deadline = nil, os.clock() + PART
    if tables.count(unfinished) >= MOST_UNFINISHED then
      unfinished = {}
    end
    local ok, answer = coroutine.resume(thread, session, asked, pause)
    if not ok then
      error(answer, 0)
    end
    unfinished[question] = not answer and thread or nil
    return answer or { pending = true }
  end
end
