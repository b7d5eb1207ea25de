-- Loads the C module, and explains the failure that the system's loader does not: a module built
-- for one Lua asks for functions that another lacks.

local running = jit and jit.version or _VERSION

if not jit and _VERSION < "Lua 5.3" then
  error("utility needs Lua 5.4 or LuaJIT, and this is " .. running, 0)
end

-- A closing LuaJIT unloads a module before it runs the finalisers that are older, which may call
-- the module, and those of whatever the newer ones made.
local function keep_loaded()
  local path = package.searchpath("utility.core", package.cpath)
  local library = path and debug and debug.getregistry()["LOADLIB: " .. path]
  if library then
    debug.setmetatable(library, nil)
  end
end

local loaded, problem = pcall(require, "utility.core")
if loaded then
  if jit then
    keep_loaded()
  end
  return
end

local symbol = tostring(problem):match("[Ss]ymbol[^\n]-[%s_'](luaL?_[%w_]+)")
if not symbol then
  error(problem, 0)
end

local file = problem:match("from file '([^\n]*)':") or "the C module"
local version = _VERSION:sub(#"Lua " + 1)
local package_name = jit and "luajit" or "lua" .. version
local message = "utility: %s was built for another version of Lua: it calls %s, which this %s does "
  .. "not offer. Build it again with `meson setup -Dlua=%s` or `luarocks --lua-version %s make`."
error(message:format(file, symbol, running, package_name, version), 0)
