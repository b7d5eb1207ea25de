-- Adds, changes or removes one scenario in the bytes of a file, which is the designer's own Lua. Only
-- the values that differ are written anew. What cannot be done so is raised.

local check = require "utility.declare.check"
local encoding = require "utility.files.encoding"
local runtime = require "utility.runtime"
local scenario_file = require "utility.tune.model.scenario_file"
local table_source = require "utility.tune.model.table_source"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

local scenario_edit = {}

local DEEPEST = 8

---Whether two runs of a file could have given these for the same text.
---@param a any
---@param b any
---@param depth? integer
---@return boolean
function scenario_edit.same(a, b, depth)
  if type(a) ~= type(b) or rawequal(a, b) or depth == DEEPEST then
    return type(a) == type(b)
  elseif type(a) == "userdata" then
    return (value.spec(a) or {}).name == (value.spec(b) or {}).name
  elseif type(a) ~= "table" then
    return type(a) == "function" or a ~= a and b ~= b
  end
  for key in pairs(tables.merged(a, b)) do
    if not scenario_edit.same(a[key], b[key], (depth or 0) + 1) then
      return false
    end
  end
  return true
end
-- LuaJIT 2.1.0-beta3 can miscompile such a recursive comparison.
runtime.interpret(scenario_edit.same)

---@param source string
---@return utility.tune.Token[]
local function tokens_of(source)
  local start = source:sub(1, 3) == encoding.BOM and 4 or 1
  return table_source.tokens(source, source:match("^#[^\n]*()", start) or start, #source)
end

---The list that the source ends by returning, if that is written out.
---@param source string
---@return utility.tune.SourceTable?
local function returned_list(source)
  local tokens = tokens_of(source)
  local last = #tokens > 0 and tokens[#tokens].text == ";" and #tokens - 1 or #tokens
  for first = 2, last do
    local list = tokens[first - 1].text == "return" and table_source.parse(tokens, first, last)
    for place, field in ipairs(list and list.fields or {}) do
      list = field.key == place and list or nil
    end
    if list then
      return list
    end
  end
  return nil
end

---@param path string
---@param source string
---@param at integer
---@return string
local function place_at(path, source, at)
  local _, breaks = source:sub(1, at - 1):gsub("\n", "")
  return ("%s: line %d"):format(text.printable(path), breaks + 1)
end

---@param path string
---@param source string
---@return string
local function place_of_return(path, source)
  local at = #source
  for _, token in ipairs(tokens_of(source)) do
    at = token.text == "return" and token.from or at
  end
  return place_at(path, source, at)
end

---@param path string
---@param source string
---@param field utility.tune.SourceField
local function refuse_computed(path, source, field)
  local token = table_source.computed(source, field.value_from, field.to)
  if token then
    local format = "code computes this, by %s, so it cannot be rewritten; change it in the file"
    check.fail(place_at(path, source, token.from), format, token.text)
  end
end

---The source with other data in a field.
---@param path string
---@param source string
---@param field utility.tune.SourceField
---@param old any
---@param new any
---@return string
local function revised(path, source, field, old, new)
  if scenario_edit.same(old, new) then
    return source
  end
  local length = #source
  local function parse()
    return table_source.at(source, field.value_from, field.to + #source - length)
  end
  local whole = type(new) == "table" and parse()
  if not whole then
    refuse_computed(path, source, field)
    local written = scenario_file.format(new)
    return source:sub(1, field.value_from - 1) .. written .. source:sub(field.to + 1)
  end
  local is_written = {}
  for place = #whole.fields, 1, -1 do
    local now = assert(parse())
    local inner = now.fields[place]
    if inner.key and new[inner.key] == nil and old[inner.key] ~= nil then
      refuse_computed(path, source, inner)
      source = table_source.without(source, now, place)
    elseif inner.key then
      source = revised(path, source, inner, old[inner.key], new[inner.key])
      is_written[inner.key] = true
    end
  end
  for _, key in ipairs(scenario_file.keys(new)) do
    if old[key] == nil and not is_written[key] then
      source = table_source.with(source, assert(parse()), scenario_file.format_field(key, new[key]))
    end
  end
  return source
end

---@param path string
---@param source string
---@param list utility.tune.SourceTable?
---@param place integer
---@return utility.tune.SourceField
local function entry_at(path, source, list, place)
  local field = list and list.fields[math.min(place, #list.fields)]
  if not field or field.key ~= place or not table_source.at(source, field.from, field.to) then
    local where = field and place_at(path, source, field.from) or place_of_return(path, source)
    local format = "scenario %d is not written out in a list that the file ends with, "
      .. "so it cannot be rewritten; change it in the file"
    check.fail(where, format, place)
  end
  return field --[[@as utility.tune.SourceField]]
end

---Throws unless the scenario at that place is written out as a table in the file's list.
---@param path string
---@param bytes string
---@param place integer
function scenario_edit.require_entry(path, bytes, place)
  local source = encoding.without_utf16(bytes)
  entry_at(path, source, returned_list(source), place)
end

---Whether a file has nothing but comments, and so no scenario yet.
---@param bytes string
---@return boolean
function scenario_edit.is_blank(bytes)
  return not tokens_of(encoding.without_utf16(bytes))[1]
end

---@param source string UTF-8.
---@param is_little_endian boolean
---@return string
local function to_utf16(source, is_little_endian)
  local function unit(code)
    local bytes = string.char(math.floor(code / 256), code % 256)
    return is_little_endian and bytes:reverse() or bytes
  end
  return (
    encoding.to_utf8(source):gsub("[^\128-\191][\128-\191]*", function(character)
      local code = character:byte() % (#character == 1 and 128 or 2 ^ (7 - #character))
      for i = 2, #character do
        code = code * 64 + character:byte(i) % 64
      end
      return code < 0x10000 and unit(code)
        or unit(0xD7C0 + math.floor(code / 0x400)) .. unit(0xDC00 + code % 0x400)
    end)
  )
end

---A new source in the encoding of the old bytes.
---@param path string
---@param bytes string
---@param source string
---@return string
local function encoded_like(path, bytes, source)
  local old = encoding.without_utf16(bytes)
  if old == bytes then
    return source
  end
  for _, is_little_endian in ipairs { true, false } do
    for _, mark in ipairs { encoding.BOM, "" } do
      if to_utf16(mark .. old, is_little_endian) == bytes then
        return to_utf16(mark .. source, is_little_endian)
      end
    end
  end
  error(text.printable(path) .. ": its UTF-16 is damaged; save it again, as UTF-8", 0)
end

---@param path string
---@param source string
---@param added utility.Scenario
---@return string
local function appended(path, source, added)
  local list, line = returned_list(source), scenario_file.format(added)
  if not list then
    local format = "it does not end with its list, as in return { ... }; add this by hand: %s"
    check.fail(place_of_return(path, source), format, line)
  end
  return table_source.with(source, list --[[@as utility.tune.SourceTable]], line, true)
end

---The bytes of a file with another scenario at a place, or with none.
---@param path string
---@param bytes string
---@param place? integer Nil for after the last.
---@param new? utility.Scenario Check it first, with `scenario.check_all`.
---@return string
function scenario_edit.apply(path, bytes, place, new)
  local source = encoding.without_utf16(bytes)
  if scenario_edit.is_blank(bytes) then
    local is_open = source:gsub("^" .. encoding.BOM, ""):find("[^\n]$")
    source = source .. (is_open and "\n" or "") .. "return {\n}\n"
  end
  local old, problem = scenario_file.parse(path, source)
  local wanted, list = tables.copy(old or error(problem, 0)), returned_list(source)
  local field = place and entry_at(path, source, list, place)
  local where = field and place_at(path, source, field.from) or text.printable(path)
  if not field then
    source, wanted[#wanted + 1] = appended(path, source, assert(new)), new
  elseif new then
    source, wanted[field.key] = revised(path, source, field, wanted[field.key], new), new
  else
    source = table_source.without(source, assert(list), assert(place))
    table.remove(wanted, place)
  end
  bytes = encoded_like(path, bytes, source)
  if not scenario_edit.same(scenario_file.parse(path, bytes), wanted) then
    check.fail(where, "its code would then give other scenarios than meant; change it in the file")
  end
  return bytes
end

return scenario_edit
