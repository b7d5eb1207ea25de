-- Starts `utility studio` on a free port of loopback, and talks HTTP to it.
local command = require "support.command"
local dkjson = require "dkjson"
local shell = require "support.shell"
local socket = require "socket"

local Studio = {}
Studio.__index = Studio

local PATIENCE = 30 -- Seconds, for a machine that is busy with other tests.

-- Returns { pid, port }, with the methods below. The shell prints its own id and then becomes Lua.
-- Its drafts go in the folder `state`.
function Studio.start(state, arguments, program)
  local errors = os.tmpname()
  local format = "XDG_STATE_HOME=%s sh -c 'echo $$; exec \"$@\"' sh "
    .. "%s studio %s --port 0 --no-open 2>%s; echo $?"
  program = program or command.line
  local line = format:format(shell.quote(state), program, shell.join(arguments), errors)
  local pipe = assert(io.popen(line))
  local self = setmetatable({ pipe = pipe, errors = errors, pid = pipe:read("*l") }, Studio)
  self.state = state
  self.port = tonumber(pipe:read("*l"):match("http://127%.0%.0%.1:(%d+)/"))
  assert(self.port, shell.read(errors))
  return self
end

-- Presses Ctrl+C or sends that signal, and returns the exit status and the standard error.
function Studio:stop(signal)
  if not self.status then
    self.signal = signal
    shell.run { "kill", "-" .. (signal or "INT"), self.pid }
    self.status = tonumber(self.pipe:read("*a"):match("(%d+)\n$"))
    self.stderr = shell.read(self.errors)
    self.pipe:close()
    os.remove(self.errors)
  end
  return self.status, self.stderr
end

function Studio:connect()
  local connection = assert(socket.connect("127.0.0.1", self.port))
  connection:settimeout(PATIENCE)
  return connection
end

-- Returns the status, the body and the head. A header that is false is left out.
function Studio:send(method, path, headers, body)
  local all = { Host = "127.0.0.1:" .. self.port, Connection = "close" }
  all["Content-Type"], all["Content-Length"] = body and "application/json", body and #body
  for name, value in pairs(headers or {}) do
    all[name] = value or nil
  end
  local lines = { ("%s %s HTTP/1.1"):format(method, path) }
  for name, value in pairs(all) do
    lines[#lines + 1] = name .. ": " .. value
  end
  local connection = self:connect()
  connection:send(table.concat(lines, "\r\n") .. "\r\n\r\n" .. (body or ""))
  local whole, _, part = connection:receive("*a")
  connection:close()
  local head, content = (whole or part):match("^(.-)\r\n\r\n(.*)$")
  return head and tonumber(head:match("^%S+ (%d+)")), content, head
end

-- Returns a route's answer, or nil and its message.
function Studio:try(route, asked)
  local status, body = self:send("POST", "/api/" .. route, nil, dkjson.encode(asked or {}))
  local answer = dkjson.decode(body)
  return status == 200 and answer or nil, answer.error
end

function Studio:call(route, asked)
  return (assert(self:try(route, asked)))
end

-- Asks for the status until `holds` gives something, and returns the status.
function Studio:await(holds)
  local deadline = socket.gettime() + PATIENCE
  while true do
    local status = self:call("status")
    if holds(status) then
      return status
    end
    assert(socket.gettime() < deadline, "it stayed at " .. dkjson.encode(status))
    socket.sleep(0.02)
  end
end

-- `local start = require "support.studio"(after_each)`: each studio must then stop cleanly. Those of
-- one test share a folder for drafts.
return function(after_each)
  local running, state = {}, nil
  after_each(function()
    while running[1] do
      local studio = table.remove(running)
      local status, stderr = studio:stop()
      assert((studio.signal or status == 130) and not stderr:find("Sanitizer"), stderr)
    end
    if state then
      shell.remove(state)
    end
    state = nil
  end)
  return function(...)
    state = state or shell.tempdir()
    running[#running + 1] = Studio.start(state, ...)
    return running[#running]
  end
end
