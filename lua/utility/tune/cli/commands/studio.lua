local json = require "utility.files.json"
local runtime = require "utility.runtime"
local terminal = require "utility.tune.output.terminal"

local WITHOUT_SERVER = [[
the studio's server is not installed. It needs libmicrohttpd (libmicrohttpd-dev on Debian and
Ubuntu, libmicrohttpd in Homebrew) and a build by Meson, from the source of utility:
  meson setup build -Dstudio=enabled && meson install -C build]]

---@param args table
---@param call utility.tune.Call
---@return integer?
local function port_of(args, call)
  local port = args.port and args.port:find("^%d+$") and tonumber(args.port)
  if args.port and not (port and port <= 65535) then
    call.fail("--port must be a whole number from 0 to 65535, got %s", args.port)
  end
  return port or nil
end

---@param address string Made of digits and fixed text, so it needs no quoting.
local function open_browser(address)
  if package.config:sub(1, 1) == "\\" then
    os.execute('start "" ' .. address)
  else
    local opener = 'if [ "$(uname)" = Darwin ]; then o=open; else o=xdg-open; fi; '
    os.execute(opener .. "$o " .. address .. " </dev/null >/dev/null 2>&1 &")
  end
end

---@param port integer
---@param tuning? string
---@param call utility.tune.Call
local function announce(port, tuning, call)
  local address = ("http://127.0.0.1:%d/"):format(port)
  local saving = tuning and ("Save writes %s.\n"):format(terminal.safe(tuning)) or ""
  local greeting = ("The studio is at %s\n%sCtrl+C stops it."):format(address, saving)
  call:print(call.args.json and json.encode { url = address, port = port } or greeting)
  if not call.args.no_open then
    open_browser(address)
  end
end

---@param session utility.studio.Session
local function leave_edits(session)
  session.draft:keep(math.huge)
  if session.tuning:has_own_edits() then
    local lines = session.tuning:text():gsub("[^\n]+", terminal.safe)
    local problem = session.draft:status().problem
    local fate = problem and "No draft holds them: " .. terminal.safe(problem)
      or "The studio will restore them when it next starts."
    io.stderr:write("\nThese edits were not saved:\n", lines, "# ", fate, "\n")
  end
end

---@type utility.tune.Command
return {
  summary = "See and tune a running game, or a brain, in a browser",

  configure = function(parser)
    parser:argument("traces", "More traces to follow, of other worlds."):args("*"):argname("TRACE")
    parser
      :option("--trace", "A file that world:record writes, to follow.")
      :count("*")
      :argname("FILE")
    parser:option("--scenarios", "A scenario file to prove and add to."):argname("FILE")
    parser:option("--port", "0 is any free one (default: 7420, or any if taken)."):argname("N")
    parser:flag("--no-open", "Only print the address.")
  end,

  run = function(args, call)
    local port = port_of(args, call)
    if runtime.is_plain_5_1 then
      call.fail(
        "the studio needs LuaJIT, or Lua 5.2 or later; install utility for one of those too"
      )
    elseif not package.searchpath("utility.http", package.cpath) then
      call.fail("%s", WITHOUT_SERVER)
    end
    local server = require "utility.tune.studio.server"
    local session = call:load(function()
      local opened, message = require("utility.tune.studio.session").open(args)
      return opened, message, opened and opened.edits and opened.file:status(opened.tuning).notes
    end)
    local listener = call.need(server.listen(port))
    local ok, result = pcall(server.serve, listener, session, function()
      announce(listener:port(), session.paths.tuning, call)
    end)
    listener:close()
    if session.edits then
      leave_edits(session)
    end
    return call.need(ok and result or nil, result --[[@as string]])
  end,
}
