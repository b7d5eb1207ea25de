-- Writes JSON, with the same bytes on every run and under every Lua: keys in byte order, numbers
-- that read back exactly, infinities as 1e999, and only valid UTF-8.

local encoding = require "utility.files.encoding"
local text = require "utility.text"

local json = {}

local find, format, huge, tonumber = string.find, string.format, math.huge, tonumber

local DEEPEST = 1000
local OBJECT, LIST, COMPACT = {}, {}, {}

-- Controls, and the characters that are invisible or turn the direction of text.
-- stylua: ignore
local UNSEEN = {
  { 0, 0x1F }, { 0x7F, 0x9F }, { 0xAD }, { 0x600, 0x604 }, { 0x70F }, { 0x17B4, 0x17B5 },
  { 0x200C, 0x200F }, { 0x2028, 0x202F }, { 0x2060, 0x206F }, { 0xFEFF }, { 0xFFF0, 0xFFFF },
}
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\b"] = "\\b", ["\f"] = "\\f" }
ESCAPES["\n"], ESCAPES["\r"], ESCAPES["\t"] = "\\n", "\\r", "\\t"
for _, range in ipairs(UNSEEN) do
  for code = range[1], range[#range] do
    local character = encoding.character(code)
    ESCAPES[character] = ESCAPES[character] or format("\\u%04x", code)
  end
end

json.null = {}

---Marks a table as `{}`: an empty one is otherwise written as `[]`.
---@generic T: table
---@param map T
---@return T
function json.object(map)
  return setmetatable(map, OBJECT)
end

---Marks a table as `[]`, which leaves out its string keys.
---@generic T: table
---@param list T
---@return T
function json.list(list)
  return setmetatable(list, LIST)
end

---A name as a reader gets it back: JSON holds only Unicode.
json.readable = encoding.to_utf8

---@param source string
---@return string
function json.string(source)
  if not find(source, "[^ !#-[^-~]") then
    return '"' .. source .. '"'
  end
  return '"' .. json.readable(source):gsub("[^ !#-[^-~][\128-\191]*", ESCAPES) .. '"'
end

---@param written string
---@return string
local function with_point(written)
  return find(written, ".", 1, true) and written or (written:gsub("[^-+0-9e]+", "."))
end

---Nil and NaN are null. A trace has so many numbers that this does not seek the fewest digits.
---@param number number?
---@return string
function json.number(number)
  if not number or number ~= number then
    return "null"
  elseif number == huge or number == -huge then
    return number > 0 and "1e999" or "-1e999"
  end
  local written = format("%.14g", number)
  return with_point(tonumber(written) == number and written or format("%.17g", number))
end

---@param data any
---@param layout utility.files.JsonLayout
---@param depth integer
---@return string
local function encode(data, layout, depth)
  local kind = type(data)
  if kind == "number" then
    return data - data == 0 and text.number(data) or json.number(data)
  elseif kind == "nil" or data == json.null then
    return "null"
  elseif kind == "boolean" then
    return tostring(data)
  elseif kind ~= "table" then
    return json.string(kind == "string" and data or text.quote(data))
  elseif depth > DEEPEST then
    error("cannot write JSON nested more than " .. DEEPEST .. " deep", 0)
  end
  local parts, keys = {}, text.sorted_keys(data)
  if getmetatable(data) == LIST or not keys[1] and getmetatable(data) ~= OBJECT then
    for i, item in ipairs(data) do
      parts[i] = encode(item, layout, depth + 1)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  local margin, taken = layout.indent and "\n" .. ("  "):rep(depth) or "", {}
  for _, key in ipairs(keys) do
    local name = json.string(key)
    while taken[name] do -- Names in two encodings can read alike.
      name = name:sub(1, -2) .. "'\""
    end
    taken[name] = true
    local member = (layout.indent and margin .. "  " or "") .. name .. ":"
    local place = key == layout.first_key and 1 or #parts + 1
    table.insert(parts, place, member .. encode(data[key], layout, depth + 1))
  end
  return "{" .. table.concat(parts, ",") .. margin .. "}"
end

---@class utility.files.JsonLayout
---@field indent? boolean A line for each member of an object.
---@field first_key? string Goes before the others.

---A table with string keys is an object of those; any other is a list.
---@param data any
---@param layout? utility.files.JsonLayout
---@return string
function json.encode(data, layout)
  return encode(data, layout or COMPACT, 0)
end

return json
