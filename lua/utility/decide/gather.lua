-- Generates the loops that read a block's agent fields; src/binding/gather.c calls them. Keys are
-- written as escaped strings, and tables are passed in, so nothing of the user's becomes code.

local core = require "utility.core"
local ffi = require "utility.decide.ffi"

local gather = {}

local EMPTY = {}
local LONGEST_PATH = 32

local ARGUMENT_LOOP = [[
local put, given, EMPTY = ...
$locals
return function(objects, count, gathering)
  local $agents = put(gathering, objects)
  local rest = count % $group
  for _ = $group, count, $group do
    $agents = put(gathering, objects, $all)
  end
  for _ = 1, rest do
    a1 = put(gathering, objects, $first)
  end
end]]

local FFI_LOOP = [[
local ffi, given, EMPTY, convert = ...
local cast, type = ffi.cast, type
local Pointers, Entities = ffi.typeof "void **", ffi.typeof "uint32_t *"
local Columns = ffi.typeof "double **"
$locals
return function(objects, count, pointers)
  pointers = cast(Pointers, pointers)
  local entities, columns = cast(Entities, pointers[0]), cast(Columns, pointers[1])
  for row = 0, count - 1 do
    local a1, v = entities[row], nil
    if a1 >= 0x80000000 then a1 = objects[a1 - 0x80000000] end
    $stores
  end
end]]

local FFI_STORE = 'v = %s columns[%d][row] = type(v) == "number" and v or convert(v, %s)'

---@param value any
---@param default number?
---@return number
local function convert(value, default)
  return value == nil and default or value == true and 1 or value == false and 0 or 0 / 0
end

---@param key string
---@return string
local function quoted(key)
  return '"'
    .. key:gsub("[^0-9A-Za-z_]", function(character)
      return ("\\%03d"):format(character:byte())
    end)
    .. '"'
end

---An expression for a field, with `@` for the agent.
---@param input utility.decide.Source
---@param name fun(value: any): string Gives a value a local's name.
---@return string
local function expression(input, name)
  local keys = input.field.keys
  local source
  if not keys then
    source = name(input.field.table) .. "[@]"
  elseif #keys > LONGEST_PATH then
    source = "(" .. name(input.read) .. "(@))"
  else
    source = "@[" .. quoted(keys[1]) .. "]"
    for i = 2, #keys do
      source = "(" .. source .. " or EMPTY)[" .. quoted(keys[i]) .. "]"
    end
  end
  return input.values and name(input.values) .. "[" .. source .. "]" or source
end

---@param expressions string[]
---@return table<string, string|integer>
local function argument_parts(expressions)
  local row, agents, rows = table.concat(expressions, ", "), {}, {}
  for i = 1, core.gather_agents do
    agents[i] = "a" .. i
    rows[i] = row:gsub("@", agents[i])
  end
  return {
    group = #agents,
    agents = table.concat(agents, ", "),
    all = table.concat(rows, ", "),
    first = rows[1],
  }
end

---@param expressions string[]
---@param inputs utility.decide.Source[]
---@param name fun(value: any, is_rare: boolean): string
---@return table<string, string>
local function ffi_parts(expressions, inputs, name)
  local stores = {}
  for i, source in ipairs(expressions) do
    local default = inputs[i].default and name(inputs[i].default, true) or "nil"
    stores[i] = FFI_STORE:format((source:gsub("@", "a1")), i - 1, default)
  end
  return { stores = table.concat(stores, "\n    ") }
end

---Chunks by their source: tuning makes many brains that read the same fields.
---@type table<string, function>
local chunks = setmetatable({}, { __mode = "v" })

---@param inputs utility.decide.Source[]
---@return function
local function generate(inputs)
  local given, locals, expressions = {}, {}, {}
  local function name(value, is_rare)
    given[#given + 1] = value
    if is_rare then
      return ("given[%d]"):format(#given)
    end
    locals[#locals + 1] = ("local t%d = given[%d]"):format(#given, #given)
    return "t" .. #given
  end
  for i, input in ipairs(inputs) do
    expressions[i] = expression(input, name)
  end
  local parts = ffi and ffi_parts(expressions, inputs, name) or argument_parts(expressions)
  parts.locals = table.concat(locals, "\n")
  local source = (ffi and FFI_LOOP or ARGUMENT_LOOP):gsub("%$([a-z]+)", parts)
  local chunk = chunks[source] or assert(load(source, "=(utility fields)", "t", { type = type }))
  chunks[source] = chunk
  return chunk(ffi or core.put, given, EMPTY, convert)
end

---@param loops function[] To fill.
---@param inputs utility.decide.Source[]
---@param fields integer[] Which of them to read.
function gather.fill(loops, inputs, fields)
  for first = 1, #fields, core.gather_width do
    local group = {}
    for i = first, math.min(#fields, first + core.gather_width - 1) do
      group[#group + 1] = inputs[fields[i]]
    end
    loops[math.ceil(first / core.gather_width)] = generate(group)
  end
end

return gather
