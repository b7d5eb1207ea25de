-- Text for messages and files. Nothing here depends on the locale or shows an address.

local runtime = require "utility.runtime"

local text = {}

local LONGEST_QUOTE = 80
local LONGEST_COMPARED = 200
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

---Formats a number with a decimal point, whatever the locale.
---@param format string One conversion without padding, such as "%.3f".
---@param number number
---@return string
function text.format(format, number)
  if number ~= number then
    return "nan"
  elseif number == math.huge or number == -math.huge then
    return number > 0 and "inf" or "-inf"
  end
  return (format:format(number):gsub("[^0-9eE+-]+", "."))
end

---"1.25" as "125e-2", since Lua 5.1 and 5.2 want the locale's decimal mark.
---@param source string
---@return string
local function without_point(source)
  local whole, fraction, exponent = source:match("^([+-]?%d*)%.(%d*)[eE]?([+-]?%d*)$")
  if not whole then
    return source
  end
  return ("%s%se%.0f"):format(whole, fraction, (tonumber(exponent) or 0) - #fraction)
end

---Reads a finite decimal number such as "-1.5e3", with a point. Anything else gives nil.
---@param source string
---@return number?
function text.parse_number(source)
  local digits = source:match("^[+-]?([0-9.]+)$") or source:match("^[+-]?([0-9.]+)[eE][+-]?[0-9]+$")
  local number = digits and (tonumber(source) or tonumber(without_point(source)))
  if number and number > -math.huge and number < math.huge then
    return number
  end
  return nil
end

---A short form that `parse_number` reads back as the same double.
---@param number number
---@return string
function text.number(number)
  for _, format in ipairs { "%.15g", "%.16g" } do
    local written = text.format(format, number)
    if text.parse_number(written) == number then
      return written
    end
  end
  return text.format("%.17g", number)
end

---@param character string
---@return string
local function escape(character)
  return ESCAPES[character] or ("\\%03d"):format(character:byte())
end

---Escapes control characters, so that a name stays on its line and cannot drive a terminal.
---@param source string
---@return string
function text.printable(source)
  return (source:gsub("[%z\1-\31\127]", escape))
end

---A word as a POSIX shell reads it back.
---@param word string
---@return string
function text.shell_quoted(word)
  if word:find("^[A-Za-z0-9_./][A-Za-z0-9_./=+:,@#-]*$") then
    return word
  end
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---Cuts a string after at most `bytes` bytes, between UTF-8 characters, and marks the cut.
---@param source string
---@param bytes integer
---@return string
function text.shorten(source, bytes)
  if #source <= bytes then
    return source
  end
  return source:sub(1, bytes + 1):gsub("[^\128-\191][\128-\191]*$", "") .. "..."
end

---The columns that UTF-8 takes in a terminal: two for East Asian scripts and emoji, and none for
---combining accents and colour codes.
---@param source string
---@return integer
function text.width(source)
  local _, characters = source:gsub("\27%[[%d;]*m", ""):gsub("[^\128-\191]", "")
  local _, wide = source:gsub("[\227-\237\240][\128-\191]", "")
  local _, accents = source:gsub("\204[\128-\191]", "")
  return characters + wide - accents
end

---Lays cells out in columns, two spaces apart.
---@param rows { [integer]: string, line: string? }[] A `line` is written across the columns.
---@param alignment string An "l" or "r" for each column; further ones are "l".
---@return string
function text.columns(rows, alignment)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      widths[column] = math.max(widths[column] or 0, text.width(cell))
    end
  end
  for i, row in ipairs(rows) do
    local cells = { row.line }
    for column, cell in ipairs(row) do
      local padding = (" "):rep(widths[column] - text.width(cell))
      if widths[column] > 0 then
        cells[#cells + 1] = alignment:sub(column, column) == "r" and padding .. cell
          or cell .. padding
      end
    end
    lines[i] = table.concat(cells, "  "):match("^.*[^ ]") or ""
  end
  return table.concat(lines, "\n")
end

---Shows any value in a message: `"flee"`, `0.5`, `nil`, `a table`. Long strings are cut.
---@param value any
---@return string
function text.quote(value)
  local kind = type(value)
  if kind == "string" then
    return '"' .. text.printable((text.shorten(value, LONGEST_QUOTE):gsub('["\\]', escape))) .. '"'
  elseif kind == "number" then
    return text.number(value)
  elseif kind == "boolean" or kind == "nil" then
    return tostring(value)
  end
  return "a " .. kind
end

---Orders strings by their bytes, for `table.sort`: `<` follows the locale.
---@param a string
---@param b string
---@return boolean
function text.before(a, b)
  for i = 1, math.min(#a, #b) do
    local x, y = a:byte(i), b:byte(i)
    if x ~= y then
      return x < y
    end
  end
  return #a < #b
end

---The string keys of a table, in byte order.
---@param map table
---@return string[]
function text.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    if type(key) == "string" then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, text.before)
  return keys
end

runtime.interpret(text.sorted_keys) -- For the same reason as `tables.copy`.

---Lists names as `"a", "b" or "c"`.
---@param names string[]
---@return string
function text.choices(names)
  local quoted = {}
  for i, name in ipairs(names) do
    quoted[i] = text.quote(name)
  end
  local last = table.remove(quoted)
  return #quoted > 0 and table.concat(quoted, ", ") .. " or " .. last or last or "nothing"
end

---@param word string
---@return integer[]
local function folded_bytes(word)
  local bytes = { word:byte(1, LONGEST_COMPARED) }
  for i, byte in ipairs(bytes) do
    bytes[i] = byte >= 65 and byte <= 90 and byte + 32 or byte
  end
  return bytes
end

---Counts insertions, deletions, changes and swaps of neighbours, giving up at `bound`.
---@param a integer[]
---@param b integer[]
---@param bound number
---@return number
local function edit_distance(a, b, bound)
  if math.abs(#a - #b) >= bound then
    return bound
  end
  local older, previous, row = {}, {}, {}
  for j = 0, #b do
    row[j] = j
  end
  for i = 1, #a do
    older, previous, row = previous, row, older
    row[0] = i
    local least = i
    for j = 1, #b do
      local change = previous[j - 1] + (a[i] == b[j] and 0 or 1)
      row[j] = math.min(change, previous[j] + 1, row[j - 1] + 1)
      if i > 1 and j > 1 and a[i] == b[j - 1] and a[i - 1] == b[j] then
        row[j] = math.min(row[j], older[j - 2] + 1)
      end
      least = math.min(least, row[j])
    end
    if least >= bound then
      return bound
    end
  end
  return row[#b]
end

---The name that takes the fewest edits to reach, ignoring case; the earliest among equals.
---@param word string
---@param names string[]
---@param most_edits? number Default: any number.
---@return string?
function text.nearest(word, names, most_edits)
  local bytes, bound, nearest = folded_bytes(word), (most_edits or math.huge) + 1, nil
  for _, name in ipairs(names) do
    local distance = edit_distance(bytes, folded_bytes(name), bound)
    if distance < bound then
      bound, nearest = distance, name
    end
  end
  return nearest
end

---` (did you mean "weight"?)` if one of the names is a likely spelling of the word, else nil.
---@param word any
---@param names string[]
---@return string?
function text.did_you_mean(word, names)
  local name = type(word) == "string" and text.nearest(word, names, math.floor((#word + 1) / 3))
  return name and (" (did you mean %s?)"):format(text.quote(name)) or nil
end

---Like `did_you_mean`, for a parameter: a path may also lack its start or its end. Where none is
---alike, it shows an example.
---@param word string
---@param paths string[]
---@return string
function text.path_hint(word, paths)
  local likely, example
  for _, path in ipairs(paths) do
    if path:find("%.weight$") then
      example = example or path
    end
    if not likely and ("." .. path .. "."):find("." .. word .. ".", 1, true) then
      likely = path
    end
  end
  likely = likely or text.nearest(word, paths, math.floor(#word / 2))
  return likely and (" (did you mean %s?)"):format(text.quote(likely))
    or "; a path looks like " .. text.quote(example or paths[1])
end

---Writes each byte of a class as `%XX`, as the labels of a save do.
---@param source string
---@param class string A pattern for one byte, which must match "%".
---@return string
function text.percent_escaped(source, class)
  return (
    source:gsub(class, function(character)
      return ("%%%02X"):format(character:byte())
    end)
  )
end

---@param source string
---@return string
function text.percent_unescaped(source)
  return (
    source:gsub("%%(%x%x)", function(digits)
      return string.char(tonumber(digits, 16))
    end)
  )
end

---Returns a function that hands out each name once: "health", then "health#2", "health#3".
---@return fun(name: string): string unique
---@return table<string, integer> taken
function text.namer()
  local taken = {}
  local function unique(name)
    local result = name
    while taken[result] do
      taken[name] = taken[name] + 1
      result = ("%s#%d"):format(name, taken[name])
    end
    taken[result] = 1
    return result
  end
  return unique, taken
end

return text
