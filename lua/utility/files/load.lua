-- `u.load`: a brain from a Lua file or a spreadsheet.

local check = require "utility.declare.check"
local disk = require "utility.files.disk"
local encoding = require "utility.files.encoding"
local lua_file = require "utility.files.lua_file"
local sheet = require "utility.files.sheet"
local text = require "utility.text"
local tuning = require "utility.files.tuning"
local value = require "utility.declare.value"

local PLACE = "u.load"
local SHEET_ENDINGS = { csv = true, tsv = true, tab = true, xls = true, xlsx = true, ods = true }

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
  brain = check_table,
  inputs = by_name("an input, a function or a table of an input's options", function(item)
    return type(item) == "function" or type(item) == "table" or value.spec(item, "input")
  end),
  actions = by_name("a table of an action's options", function(item)
    return type(item) == "table"
  end),
}

---@param path string
---@param bytes string
---@return utility.Brain? brain
---@return string? message
local function from_lua(path, bytes)
  local ok, result = lua_file.run(path, bytes)
  if not ok then
    return nil, result
  elseif not value.spec(result, "brain") and type(result) ~= "table" then
    local format = "%s: it returns %s, not a brain; end it with return u.brain { ... }"
    return nil, format:format(text.printable(path), check.show(result))
  end
  return result
end

---@param path string
---@param bytes string
---@return boolean
local function is_sheet(path, bytes)
  local ending = encoding.fold(path:match("%.([^./\\]*)$") or "")
  return SHEET_ENDINGS[ending] or (ending ~= "lua" and sheet.resembles(bytes))
end

---A wrong argument is thrown, as by `check.fail`; a wrong file gives nil and a message.
---@param path string
---@param options? utility.LoadOptions
---@return utility.Brain? brain
---@return string? message
return function(path, options)
  check.name(PLACE, "the path", path)
  options = check_options(PLACE, options)
  local bytes, message = disk.read(path)
  local brain
  if bytes and is_sheet(path, bytes) then
    brain, message = check.try(sheet.brain, path, bytes, options)
  elseif bytes then
    brain, message = from_lua(path, bytes)
  end
  if brain and options.tuning then
    local tuned, changes = tuning.apply(brain, options.tuning)
    return tuned, not tuned and tostring(changes) or nil
  end
  return brain, message
end
