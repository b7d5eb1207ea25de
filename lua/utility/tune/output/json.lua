-- JSON for the tools, through dkjson, with the same bytes on every run and under every Lua: keys in
-- byte order, numbers that read back exactly, infinities as 1e999, and only valid UTF-8.

local dkjson = require "dkjson"
local text = require "utility.text"
local unicode = require "utility.tune.output.unicode"

local json = {}

local DEEPEST = 1000

json.null = dkjson.null

local OBJECT = { __jsontype = "object" }

local NUMBER = {
  __tojson = function(box)
    local number = box[1]
    if number == math.huge or number == -math.huge then
      return number > 0 and "1e999" or "-1e999"
    end
    return number == number and text.number(number) or "null"
  end,
}

---Marks a table as `{}`: an empty one is otherwise written as `[]`.
---@generic T: table
---@param map T
---@return T
function json.object(map)
  return setmetatable(map, OBJECT)
end

---@param data any
---@param depth integer
---@return any
local function prepare(data, depth)
  local kind = type(data)
  if kind == "number" then
    return setmetatable({ data }, NUMBER)
  elseif kind == "string" then
    return unicode.valid(data)
  elseif kind == "boolean" or kind == "nil" or data == json.null then
    return data
  elseif kind ~= "table" then
    return text.quote(data)
  elseif depth > DEEPEST then
    error("cannot write JSON nested more than " .. DEEPEST .. " deep", 0)
  end
  local result, keys, metatable = {}, text.sorted_keys(data), getmetatable(data)
  if #keys == 0 and not (type(metatable) == "table" and metatable.__jsontype == "object") then
    for i, item in ipairs(data) do
      result[i] = prepare(item, depth + 1)
    end
    return result
  end
  local order = {}
  for _, key in ipairs(keys) do
    local name = unicode.valid(key)
    while result[name] ~= nil do
      name = name .. "'"
    end
    order[#order + 1], result[name] = name, prepare(data[key], depth + 1)
  end
  return setmetatable(result, { __jsontype = "object", __jsonorder = order })
end

---A table with string keys is an object of those; any other is a list.
---@param data any
---@param indent? boolean
---@return string
function json.encode(data, indent)
  return dkjson.encode(prepare(data, 0), { indent = indent })
end

---@param source string
---@return any data Nulls are left out.
---@return string? message
function json.decode(source)
  local ok, data, after, message = pcall(dkjson.decode, source, 1, nil)
  if not ok then
    return nil, "it is nested too deeply"
  elseif message then
    return nil, message
  elseif source:find("%S", after) then
    return nil, ("text follows the value, at byte %d"):format(after)
  end
  return data, data == nil and "it is null" or nil
end

return json
