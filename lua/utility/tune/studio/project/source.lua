-- A Lua file or sheet that is loaded again when it changes, or when a module that it requires does.

local disk = require "utility.files.disk"
local lua_file = require "utility.files.lua_file"

---@class utility.studio.Source
---@field path string
---@field patience number Seconds that loading may take, once it is known what is usual.
---@field private loader fun(path: string): any, string?, boolean?
---@field private seen table<string, string|false> The bytes of each file, by path.
---@field private modules table<string, true> Those that loading it has brought in.
local Source = {}
Source.__index = Source

---@param path string
---@param loader fun(path: string): any, string?, boolean?
---@return utility.studio.Source
function Source.new(path, loader)
  local self = { path = path, loader = loader, seen = {}, modules = {}, patience = math.huge }
  return setmetatable(self, Source)
end

---Makes the running code raise after a while: a slip such as an endless loop must not cost the edits.
---@param seconds number
---@return fun() disarm
local function set_alarm(seconds)
  local deadline, was_compiling = os.clock() + seconds, jit and jit.status()
  local function disarm()
    debug.sethook()
    if was_compiling then
      jit.on()
    end
  end
  if was_compiling then
    jit.off() -- Compiled code calls no hook.
  end
  debug.sethook(function()
    if os.clock() > deadline then
      disarm()
      error("it takes too long to load; look for a loop that never ends", 2)
    end
  end, "", 1e5)
  return disarm
end

---@return boolean
function Source:has_changed()
  for path, bytes in pairs(self.seen) do
    if (disk.read(path) or false) ~= bytes then
      return true
    end
  end
  return false
end

---Gives what the loader gives. Modules are noted as they are sought, so a broken one is watched too.
---@return any result
---@return string? message
---@return boolean? is_missing
function Source:load()
  local searchers = package.searchers or package.loaders ---@diagnostic disable-line: deprecated
  for name in pairs(self.modules) do
    package.loaded[name] = nil
  end
  self.modules, self.seen = {}, { [self.path] = disk.read(self.path) or false }
  local function note(name)
    local path = not name:find("^utility%f[.%z]")
      and (package.searchpath(name, package.path) or lua_file.find_neighbour(name))
    if path then
      self.modules[name], self.seen[path] = true, disk.read(path) or false
    end
  end
  table.insert(searchers, 1, note)
  local started, disarm = os.clock(), set_alarm(self.patience)
  local ok, result, message, is_missing = pcall(self.loader, self.path)
  disarm()
  if not ok then
    result, message = nil, tostring(result)
  elseif result then
    self.patience = 5 + 4 * (os.clock() - started)
  end
  for i = #searchers, 1, -1 do
    if searchers[i] == note then
      table.remove(searchers, i)
    end
  end
  return result, message, is_missing
end

return Source
