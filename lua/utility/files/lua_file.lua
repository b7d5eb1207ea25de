-- Runs a Lua file that a designer wrote, as editors save them.

local check = require "utility.declare.check"
local encoding = require "utility.files.encoding"
local tables = require "utility.tables"
local text = require "utility.text"

local lua_file = {}

---For each module that was found only beside a file, the templates that found it.
---@type table<string, string>
local found_by = {}

---Two folders may each have a module of one name, and neither must get the other's.
---@param templates string
local function forget_namesakes(templates)
  for name, earlier in pairs(found_by) do
    if earlier ~= templates and package.searchpath(name, templates) then
      package.loaded[name], found_by[name] = nil, nil
    end
  end
end

---@param templates string
---@param loaded_before table<string, any>
local function note_neighbours(templates, loaded_before)
  for name in pairs(package.loaded) do
    local is_new = type(name) == "string" and loaded_before[name] == nil and not found_by[name]
    if
      is_new
      and package.searchpath(name, templates)
      and not package.searchpath(name, package.path)
    then
      found_by[name] = templates
    end
  end
end

---Calls a function of a file's, with `require` finding its neighbours after all the usual places.
---@param chunk function
---@param path string
---@return boolean ok
---@return any result
function lua_file.call_beside(chunk, path)
  local folder = path:match("^.*[/\\]") or "./"
  if folder:find("[;?]") or type(package.path) ~= "string" then
    return pcall(chunk)
  end
  local templates = folder .. "?.lua;" .. folder .. "?/init.lua"
  forget_namesakes(templates)
  local loaded_before = tables.copy(package.loaded)
  package.path = package.path .. ";" .. templates
  local ok, result = pcall(chunk)
  local before, after = package.path:match("^(.*);" .. templates:gsub("%p", "%%%0") .. "(.*)$")
  package.path = before and before .. after or package.path
  note_neighbours(templates, loaded_before)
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
