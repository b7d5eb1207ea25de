-- `u.load`: a brain from a Lua file or a spreadsheet, or a project from a Lua file.

local check = require "utility.declare.check"
local disk = require "utility.files.disk"
local encoding = require "utility.files.encoding"
local lua_file = require "utility.files.lua_file"
local project = require "utility.declare.project"
local runtime = require "utility.runtime"
local sheet = require "utility.files.sheet"
local text = require "utility.text"
local tuning = require "utility.files.tuning"
local value = require "utility.declare.value"

local PLACE = "u.load"
local SHEET_ENDINGS = { csv = true, tsv = true, tab = true, xls = true, xlsx = true, ods = true }
local DATA_ENDINGS =
  { json = "JSON", jsonl = "JSON", yaml = "YAML", yml = "YAML", toml = "TOML", xml = "XML" }
local FORMATS = "the formats that are read are Lua that returns a brain or a project, "
  .. "a spreadsheet saved as CSV, and, by the tools, a trace"
local GLOBAL_CURES = "if it is the engine's, use it only in callbacks or where it is set, as in "
  .. "`if %s then`, or give the tools a trace in place of this file"
local PREFIX_CURE = "; if it is the game's copy of this library, run from the game's folder"

---@type utility.declare.Check
local function check_table(place, what, given)
  if type(given) ~= "table" then
    check.refuse(place, what, "a table", given)
  end
  return given
end

---@param wanted string
---@param accepts fun(item: any): any
---@return utility.declare.Option
local function by_name(wanted, accepts)
  return function(place, what, given)
    for key in pairs(check_table(place, what, given)) do
      if type(key) ~= "string" then
        check.fail(place, "%s has an entry without a name; write %s = { name = ... }", what, what)
      end
    end
    for _, name in ipairs(text.sorted_keys(given)) do
      if not accepts(given[name]) then
        check.refuse(place, ("%s[%s]"):format(what, text.quote(name)), wanted, given[name])
      end
    end
    return given
  end
end

local check_options = check.options {
  tuning = check.name,
  read = check.callback,
  brain = check_table,
  inputs = by_name("an input, a function or a table of an input's options", function(item)
    return type(item) == "function" or type(item) == "table" or value.spec(item, "input")
  end),
  actions = by_name("a table of an action's options", function(item)
    return type(item) == "table"
  end),
  groups = by_name("a table of a group's options", function(item)
    return type(item) == "table"
  end),
}

---Adds the cures to an error that Lua blames on a global which is not set, or on a prefix.
---@param message string
---@return string
local function with_cures(message)
  local not_found = message:match("^[^\n]*module '[^']*[./]utility' not found")
  if not_found then
    return not_found .. PREFIX_CURE
  end
  local name = message:match("nil value %(global '([%w_]+)'%)$")
    or message:match("global '([%w_]+)' %(a nil value%)$")
  return name and message .. "; " .. GLOBAL_CURES:format(name) or message
end

---Gives each brain that has no name its key, which it then goes by in a world.
---@param place string
---@param given utility.Project
---@return utility.Project
local function with_keys(place, given)
  for _, member in ipairs(project.of(place, given).brains) do
    value.spec(member.value).key = member.name
  end
  return given
end

---@param path string
---@param bytes string
---@param read? utility.Read
---@return utility.Subject? subject
---@return string? message
local function from_lua(path, bytes, read)
  local ok, result = lua_file.run(path, bytes, read)
  if not ok then
    return nil, with_cures(result)
  elseif type(result) == "table" then
    return check.try(with_keys, text.printable(path), result)
  elseif not value.spec(result, "brain") then
    local format = "%s: it returns %s, not a brain or a project; end it with return u.brain { ... }"
    return nil, format:format(text.printable(path), check.show(result))
  end
  return result
end

---Why a file is neither Lua nor a sheet, if its ending or its start shows that.
---@param ending string
---@param bytes string
---@return string?
local function other_format(ending, bytes)
  local start = bytes:sub(1, 200):gsub("^" .. encoding.BOM, "")
  local format = DATA_ENDINGS[ending] or start:find("^%s*%[?%s*{") and "JSON"
  if start:find('^{[^\n]*"utility trace"') then
    return "it is a trace, which only the tools read; a game loads the brain's own file"
  end
  return format
      and not runtime.is_source(bytes)
      and ("it looks like %s; %s"):format(format, FORMATS)
    or nil
end

---@param path string
---@param bytes string
---@param options utility.LoadOptions
---@return utility.Subject? subject
---@return string? message
local function from_bytes(path, bytes, options)
  local ending = encoding.fold(path:match("%.([^./\\]*)$") or "")
  local refusal = ending ~= "lua" and not SHEET_ENDINGS[ending] and other_format(ending, bytes)
  if refusal then
    return nil, text.printable(path) .. ": " .. refusal
  elseif SHEET_ENDINGS[ending] or (ending ~= "lua" and sheet.resembles(bytes)) then
    return check.try(sheet.brain, path, bytes, options)
  end
  return from_lua(path, bytes, options.read)
end

---A wrong argument is thrown, as by `check.fail`; a wrong file gives nil and a message.
---@param path string
---@param options? utility.LoadOptions
---@return utility.Subject? subject
---@return string? message
return function(path, options)
  check.name(PLACE, "the path", path)
  options = check_options(PLACE, options)
  options.read = options.read or lua_file.current_read()
  local bytes, message = disk.read(path, options.read)
  local subject
  if bytes then
    subject, message = from_bytes(path, bytes, options)
  end
  if subject and options.tuning then
    local tuned, changes = tuning.apply(subject, options.tuning, options.read)
    return tuned, not tuned and tostring(changes) or nil
  end
  return subject, message
end
