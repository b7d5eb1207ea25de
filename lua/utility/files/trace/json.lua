-- Just enough JSON to write a trace, since a game has no library for it.

local encoding = require "utility.files.encoding"
local text = require "utility.text"

local json = {}

local find, format, huge, tonumber = string.find, string.format, math.huge, tonumber

---@param byte string
---@return string
local function escape(byte)
  return format("\\u%04x", byte:byte())
end

---A name as a reader of the trace gets it back: JSON holds only Unicode.
json.readable = encoding.to_utf8

---@param source string
---@return string
function json.string(source)
  if not find(source, "[^ !#-[^-~]") then
    return '"' .. source .. '"'
  end
  return '"' .. json.readable(source):gsub('[%z\1-\31"\\\127]', escape) .. '"'
end

---@param written string
---@return string
local function with_point(written)
  return find(written, ".", 1, true) and written or (written:gsub("[^-+0-9e]+", "."))
end

---A number that reads back as the same double. Nil and NaN are null, and infinity is 1e999.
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

---A finite number, rounded by a format such as "%.4g".
---@param digits string
---@param number number
---@return string
function json.rounded(digits, number)
  return number == 0 and "0" or with_point(format(digits, number))
end

---A table with string keys is an object, with `type` first; any other is a list.
---@param data any Of tables, strings, numbers and booleans.
---@return string
function json.encode(data)
  if type(data) == "string" then
    return json.string(data)
  elseif type(data) == "number" then
    return json.number(data)
  elseif type(data) ~= "table" then
    return tostring(data)
  end
  local parts, keys = {}, text.sorted_keys(data)
  for _, key in ipairs(keys) do
    local place = key == "type" and 1 or #parts + 1
    table.insert(parts, place, json.string(key) .. ":" .. json.encode(data[key]))
  end
  for i, item in ipairs(data) do
    parts[i] = json.encode(item)
  end
  return (keys[1] and "{%s}" or "[%s]"):format(table.concat(parts, ","))
end

return json
