-- Runs a Lua file that a designer wrote, as editors save them.

local check = require "utility.declare.check"
local encoding = require "utility.files.encoding"
local text = require "utility.text"

local lua_file = {}

---Calls a function of a file's, with `require` finding its neighbours after all the usual places.
---@param chunk function
---@param path string
---@return boolean ok
---@return any result
function lua_file.call_beside(chunk, path)
  local folder = path:match("^[^;?]*[/\\]")
  if not folder or type(package.path) ~= "string" then
    return pcall(chunk)
  end
  local addition = ";" .. folder .. "?.lua"
  package.path = package.path .. addition
  local ok, result = pcall(chunk)
  local before, after = package.path:match("^(.*)" .. addition:gsub("%p", "%%%0") .. "(.*)$")
  package.path = before and before .. after or package.path
  return ok, result
end

---@param path string
---@param bytes string
---@return boolean ok
---@return any result What it returns, or a message that names the file.
function lua_file.run(path, bytes)
  -- Names stay the bytes that they are in the game's other Lua files, so only UTF-16 is decoded.
  local source = encoding.without_utf16(bytes)
  source = source:gsub("^" .. encoding.BOM, ""):gsub("^#[^\n]*", "")
  local chunk, result = load(source, "@" .. path, "t")
  local ok = false
  if chunk then
    ok, result = lua_file.call_beside(chunk, path)
  end
  if ok then
    return true, result
  end
  local is_text = type(result) == "string" or type(getmetatable(result)) == "table"
  local message = is_text and tostring(result) or "it raised " .. check.show(result)
  return false, message:find(path, 1, true) and message or text.printable(path) .. ": " .. message
end

return lua_file
