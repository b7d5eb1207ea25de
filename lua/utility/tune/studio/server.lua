-- The studio's one thread: it answers requests, and between them does a slice of background work.
-- See docs/reference/studio.md. The routes are internal, and change with the page.

local attempt = require "utility.tune.studio.attempt"
local decode = require("utility.tune.studio.request").decode
local disk = require "utility.files.disk"
local security = require "utility.tune.studio.security"
local http = require "utility.http"
local json = require "utility.files.json"
local routes = require "utility.tune.studio.routes"

local server = {}

local USUAL_PORT = 7420
local SLICE = 0.005 -- Seconds of background work for which a request may have to wait.
local IDLE_WAIT = 50 -- Milliseconds.
local REST = 0.04 -- Seconds without background work after an edit, in which the browser repaints.

local PAGE = assert(package.searchpath(..., package.path)):gsub("server%.lua$", "page")
local TYPES = {
  html = "text/html; charset=utf-8",
  js = "text/javascript; charset=utf-8",
  css = "text/css; charset=utf-8",
  svg = "image/svg+xml",
}

---@param status integer
---@param message string
---@return integer, table<string, string>, string
local function refusal(status, message)
  return status, security.headers("application/json"), json.encode { error = message }
end

---@param path string
---@return integer, table<string, string>, string
local function page_file(path)
  path = path == "/" and "/index.html" or path
  local ending = path:match("^/[A-Za-z/_-]+%.([a-z]+)$")
  local content = TYPES[ending] and disk.read(PAGE .. path)
  if not content then
    return refusal(404, "there is no such page")
  end
  return 200, security.headers(TYPES[ending]), content
end

---@param session utility.studio.Session
---@param request utility.studio.Request
---@return integer status
---@return table<string, string> headers
---@return string body
local function answer(session, request)
  local status, reason = security.refusal(request)
  if status then
    return refusal(status, reason --[[@as string]])
  elseif request.method ~= "POST" then
    return page_file(request.path)
  end
  local route = routes[request.path:match("^/api/(.*)$")]
  if not route then
    return refusal(404, "there is no such route")
  end
  local body, message = attempt(function()
    return json.encode(route(session, decode(request.body, session.spellings)))
  end)
  if not body then
    return refusal(400, message --[[@as string]])
  end
  return 200, security.headers("application/json"), body
end

---@param port? integer Default: the usual one, or any if that is taken.
---@return table? listener
---@return string? message
function server.listen(port)
  local listener, reason = http.listen(port or USUAL_PORT, security.LARGEST_BODY)
  if not listener and not port then
    return server.listen(0)
  end
  return listener, reason and ("cannot listen on port %d: %s; try --port 0"):format(port, reason)
end

---Serves until Ctrl+C, `kill` or the terminal's closing.
---@param listener table
---@param session utility.studio.Session
---@param on_ready fun()
---@return integer status To exit with.
function server.serve(listener, session, on_ready)
  local deadline, is_busy = 0, true
  local function handler(request)
    return answer(session, request)
  end
  local function has_time()
    return http.clock() < deadline
  end
  -- By default Lua 5.4 collects all but at once, which takes over 100 ms while a fit holds a trace.
  if _VERSION == "Lua 5.4" then
    collectgarbage("incremental", 200, 4)
  end
  http.catch_signals()
  on_ready()
  while http.caught_signal() == 0 do
    local revision = session.edits and session.edits.revision
    listener:poll(is_busy and 0 or IDLE_WAIT, handler)
    local rest_until = revision and revision ~= session.edits.revision and http.clock() + REST or 0
    while http.clock() < rest_until do
      listener:poll(math.max(math.ceil(1000 * (rest_until - http.clock())), 0), handler)
    end
    session:watch_files(http.clock())
    deadline = http.clock() + SLICE
    is_busy = session:work(has_time)
  end
  return 128 + http.caught_signal()
end

return server
