-- The text of a table constructor in Lua that compiles: where its fields are, and the same text with
-- one field more or less. Comments and layout stay as they are.

local lua_file = require "utility.files.lua_file"

local table_source = {}

---Offsets in the source.
---@class utility.tune.SourceField
---@field key? string|integer Nil if code computes it.
---@field from integer
---@field value_from integer
---@field to integer
---@field separator? integer

---@class utility.tune.SourceTable
---@field open integer Its first brace.
---@field close integer
---@field fields utility.tune.SourceField[]

local NESTING = { ["{"] = 1, ["("] = 1, ["["] = 1, ["}"] = -1, [")"] = -1, ["]"] = -1 }
local CONSTANTS = { ["true"] = true, ["false"] = true, ["nil"] = true, ["math.huge"] = true }

---The end of the comment, string, word or sign that starts at `at`.
---@param source string
---@param at integer
---@return integer
local function end_of(source, at)
  local level = source:match("^%-%-%[(=*)%[", at) or source:match("^%[(=*)%[", at)
  local quote = source:match("^['\"]", at)
  if level then
    return select(2, source:find("]" .. level .. "]", at, true)) or #source
  elseif source:find("^%-%-", at) then
    return (source:find("[\r\n]", at) or #source + 1) - 1
  elseif quote then
    repeat
      at = source:find("[\\" .. quote .. "]", at + 1) or #source
      local is_escape = source:sub(at, at) == "\\"
      at = is_escape and at + 1 or at
    until not is_escape or at >= #source
    return at
  end
  return select(2, source:find("^[A-Za-z0-9_.\128-\255]+", at)) or at
end

---@alias utility.tune.Token { from: integer, to: integer, text: string }

---All but comments, from `first` to `last`.
---@param source string
---@param first integer
---@param last integer
---@return utility.tune.Token[]
function table_source.tokens(source, first, last)
  local tokens, at = {}, source:find("[^ \t-\r]", first)
  while at and at <= last do
    local to = end_of(source, at)
    tokens[#tokens + 1] = not source:find("^%-%-", at)
        and { from = at, to = to, text = source:sub(at, to) }
      or nil
    at = source:find("[^ \t-\r]", to + 1)
  end
  return tokens
end

---@param token utility.tune.Token
---@return boolean
local function is_string(token)
  return (token.text:find("^['\"]") or token.text:find("^%[=*%[")) ~= nil
end

---@param tokens utility.tune.Token[]
---@param first integer
---@param last integer
---@return utility.tune.SourceField field
---@return boolean is_positional
local function field_of(tokens, first, last)
  local field = { from = tokens[first].from, value_from = tokens[first].from, to = tokens[last].to }
  if first + 1 < last and tokens[first + 1].text == "=" and tokens[first + 2].text ~= "=" then
    field.key, field.value_from = tokens[first].text, tokens[first + 2].from
  elseif tokens[first].text ~= "[" then
    return field, true
  elseif is_string(tokens[first + 1]) and tokens[first + 2].text == "]" then
    field.key = select(2, lua_file.run("key", "return " .. tokens[first + 1].text))
    field.value_from = tokens[first + 4].from
  end
  return field, false
end

---The table that some tokens are, if they are one constructor and nothing more.
---@param tokens utility.tune.Token[]
---@param first integer
---@param last integer
---@return utility.tune.SourceTable?
function table_source.parse(tokens, first, last)
  local fields, depth, start, count = {}, 0, first + 1, 0
  for i = first, last do
    local sign = tokens[i].text
    depth = depth + (NESTING[sign] or 0)
    if (depth == 0) ~= (i == last) or tokens[first].text ~= "{" then
      return nil
    elseif i == last or depth == 1 and (sign == "," or sign == ";") then
      if start < i then
        local field, is_positional = field_of(tokens, start, i - 1)
        count = is_positional and count + 1 or count
        field.key = is_positional and count or field.key
        field.separator, fields[#fields + 1] = i < last and tokens[i].from or nil, field
      end
      start = i + 1
    end
  end
  return { open = tokens[first].from, close = tokens[last].from, fields = fields }
end

---The table that a stretch of the source is, if it is one.
---@param source string
---@param from integer
---@param to integer
---@return utility.tune.SourceTable?
function table_source.at(source, from, to)
  local tokens = table_source.tokens(source, from, to)
  return table_source.parse(tokens, 1, #tokens)
end

---The first variable, call or operator in a stretch of the source; nil if it is plain data.
---@param source string
---@param from integer
---@param to integer
---@return utility.tune.Token?
function table_source.computed(source, from, to)
  local tokens = table_source.tokens(source, from, to)
  for i, token in ipairs(tokens) do
    local is_key = tokens[i + 1] and tokens[i + 1].text == "="
    local is_plain = token.text:find("^[{}%[%],;=+-]$") or token.text:find("^%.?%d")
    if not (is_key or is_plain or CONSTANTS[token.text] or is_string(token)) then
      return token
    end
  end
  return nil
end

---Where the spaces and tabs begin that end before `at`, and whether they begin a line.
---@param source string
---@param at integer
---@return integer
---@return boolean
local function margin(source, at)
  while at > 1 and source:find("^[ \t]", at - 1) do
    at = at - 1
  end
  return at, at > 1 and source:find("^[\r\n]", at - 1) ~= nil
end

---The source with a last field more. That gets a line if the last one has its own.
---@param source string
---@param whole utility.tune.SourceTable
---@param written string
---@param wants_line? boolean It gets one anyway.
---@return string
function table_source.with(source, whole, written, wants_line)
  local last = whole.fields[#whole.fields]
  local before = last and (last.separator or last.to) or whole.open
  local head = source:sub(1, before) .. (last and not last.separator and "," or "")
  local indent_from, has_line = margin(source, last and last.from or whole.open)
  if not (last and has_line or wants_line) then
    local space = not last and whole.close == before + 1 and " " or ""
    return head .. " " .. written .. space .. source:sub(before + 1)
  end
  local ending = source:match("\r?\n") or "\n"
  local indent = last and has_line and source:sub(indent_from, last.from - 1) or "  "
  local gap_end, closes_line = margin(source, whole.close)
  local gap = source:sub(before + 1, gap_end - 1) .. (closes_line and "" or ending)
  local tail = source:sub(closes_line and gap_end or whole.close)
  return head .. gap .. indent .. written .. "," .. ending .. tail
end

---The source without a field, and without its line if that holds nothing else.
---@param source string
---@param whole utility.tune.SourceTable
---@param place integer Among its fields.
---@return string
function table_source.without(source, whole, place)
  local field, previous = whole.fields[place], whole.fields[place - 1]
  local between = field.separator and source:sub(field.to + 1, field.separator - 1) or ""
  local rest = (between:find("[^ \t-\r]") and between or "")
    .. source:sub((field.separator or field.to) + 1)
  local from, has_line = margin(source, field.from)
  if has_line and rest:find("^[ \t]*\r?\n") then
    rest = rest:gsub("^[ \t]*\r?\n", "")
  elseif has_line then
    from, rest = field.from, rest:gsub("^[ \t]+", "")
  elseif previous and not field.separator and previous.separator == from - 1 then
    from = from - 1
  end
  return source:sub(1, from - 1) .. rest
end

return table_source
