-- Text as editors and spreadsheets save it, turned into UTF-8.

local encoding = {}

encoding.BOM = "\239\187\191"

local REPLACEMENT = 0xFFFD

-- The well-formed sequences of more than one byte: no overlong forms, and no surrogates.
local SEQUENCES = {
  "^[\194-\223][\128-\191]",
  "^\224[\160-\191][\128-\191]",
  "^[\225-\236\238\239][\128-\191][\128-\191]",
  "^\237[\128-\159][\128-\191]",
  "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]",
  "^\244[\128-\143][\128-\191][\128-\191]",
}

-- Bytes 128 to 159. The rest of Windows-1252 has Unicode's numbers.
-- stylua: ignore
local WINDOWS_1252 = {
  0x20AC, 0x81, 0x201A, 0x192, 0x201E, 0x2026, 0x2020, 0x2021,
  0x2C6, 0x2030, 0x160, 0x2039, 0x152, 0x8D, 0x17D, 0x8F,
  0x90, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
  0x2DC, 0x2122, 0x161, 0x203A, 0x153, 0x9D, 0x17E, 0x178,
}

local NOT_TEXT = {
  { "^PK\3\4", "it is a workbook or an archive, not text; save it as CSV" },
  { "^\208\207\17\224", "it is an Excel workbook, not text; save it as CSV" },
  { "^\31\139", "it is compressed; unpack it first" },
  { "^{\\rtf", "it is rich text; save it as plain text" },
}

-- No-break, thin, narrow and ideographic spaces; then the zero-width space and a stray BOM.
local ODD_SPACES = { "\194\160", "\226\128[\130-\138\175]", "\227\128\128" }
local INVISIBLE = { "\226\128[\139\142\143]", encoding.BOM }

---The UTF-8 of a code point.
---@param code integer
---@return string
local function character(code)
  if code < 0x80 then
    return string.char(code)
  end
  local tail, room = "", 0x40
  repeat
    tail = string.char(0x80 + code % 0x40) .. tail
    code, room = math.floor(code / 0x40), math.floor(room / 2)
  until code < room
  return string.char(0x100 - 2 * room + code) .. tail
end

encoding.character = character

---Replaces each byte that is not part of a UTF-8 character, as `gsub` would.
---@param source string
---@param replacement string|fun(byte: string): string
---@return string
function encoding.mend(source, replacement)
  local mended = source:gsub("[\128-\255][\128-\191]*", function(run)
    local sequence
    for _, pattern in ipairs(SEQUENCES) do
      sequence = sequence or run:match(pattern)
    end
    return (sequence or "") .. run:sub(#(sequence or "") + 1):gsub(".", replacement)
  end)
  return mended
end

---@param byte string
---@return string
local function from_windows(byte)
  return character(WINDOWS_1252[byte:byte() - 127] or byte:byte())
end

---UTF-8 stays as it is; anything else is taken for Windows-1252.
---@param source string
---@return string
function encoding.to_utf8(source)
  if encoding.mend(source, "") == source then
    return source
  end
  return (source:gsub("[\128-\255]", from_windows))
end

---@param bytes string
---@param is_little_endian boolean
---@return string
local function from_utf16(bytes, is_little_endian)
  local parts, high = {}, nil
  for i = 1, #bytes - 1, 2 do
    local a, b = bytes:byte(i, i + 1)
    local unit = is_little_endian and a + b * 256 or a * 256 + b
    local is_low = unit >= 0xDC00 and unit <= 0xDFFF
    if high and is_low then
      unit = 0x10000 + (high - 0xD800) * 0x400 + (unit - 0xDC00)
    elseif high or is_low then
      parts[#parts + 1] = character(REPLACEMENT)
    end
    high = unit >= 0xD800 and unit <= 0xDBFF and unit or nil
    if unit < 0xD800 or unit > 0xDFFF then
      parts[#parts + 1] = character(unit)
    end
  end
  return table.concat(parts)
end

---Without a BOM, UTF-16 shows by the zero bytes of its ASCII characters.
---@param bytes string
---@return boolean? is_little_endian Nil if it is not UTF-16.
local function utf16_order(bytes)
  local mark = bytes:sub(1, 2)
  if mark == "\255\254" or mark == "\254\255" then
    return mark == "\255\254"
  end
  local zeros, length = { [0] = 0, 0 }, math.min(#bytes, 1024)
  for i = 1, length do
    zeros[i % 2] = zeros[i % 2] + (bytes:byte(i) == 0 and 1 or 0)
  end
  if math.abs(zeros[0] - zeros[1]) > length / 8 then
    return zeros[0] > zeros[1]
  end
  return nil
end

---Decodes UTF-8, UTF-16 or Windows-1252, and drops byte order marks. Line ends stay as they are.
---@param bytes string
---@return string? decoded
---@return string? reason
function encoding.decode(bytes)
  for _, kind in ipairs(NOT_TEXT) do
    if bytes:find(kind[1]) then
      return nil, kind[2]
    end
  end
  local order = utf16_order(bytes)
  local decoded
  if order == nil then
    -- Line by line, since a file that two editors have touched may hold both.
    decoded = bytes:gsub(encoding.BOM, ""):gsub("[^\r\n]+", encoding.to_utf8)
  elseif #bytes % 2 == 1 and bytes:sub(-1) ~= "\n" then
    return nil, "it ends in the middle of a UTF-16 character; save it again"
  else
    decoded = from_utf16(bytes, order):gsub(encoding.BOM, "")
  end
  if decoded:find("\0", 1, true) then
    return nil, "it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
  end
  return (decoded:gsub("\26$", ""))
end

---Decodes UTF-16, and leaves any other bytes as they are.
---@param bytes string
---@return string
function encoding.without_utf16(bytes)
  return bytes:find("\0", 1, true) and encoding.decode(bytes) or bytes
end

---Drops the spaces at both ends, and makes those that only look like spaces plain.
---@param source string
---@return string
function encoding.trim(source)
  if source:find("[\194\226\227\239]") then
    for _, pattern in ipairs(ODD_SPACES) do
      source = source:gsub(pattern, " ")
    end
    for _, pattern in ipairs(INVISIBLE) do
      source = source:gsub(pattern, "")
    end
  end
  local first = source:find("[^ \t-\r]")
  return first and source:match("^.*[^ \t-\r]", first) or ""
end

---Turns the full-width forms that East Asian keyboards type into ASCII.
---@param source string
---@return string
function encoding.narrow(source)
  return (
    source:gsub("\239([\188\189])([\128-\191])", function(high, low)
      local code = (high:byte() - 188) * 64 + low:byte() - 96
      return code > 32 and code < 127 and string.char(code) or nil
    end)
  )
end

local LOWER = {}
for byte = 65, 90 do
  LOWER[string.char(byte)] = string.char(byte + 32)
end
for byte = 128, 158 do
  LOWER["\195" .. string.char(byte)] = "\195" .. string.char(byte + 32)
end

---What is left of a name without letter case and spaces. `string.lower` would follow the locale.
---@param source string
---@return string
function encoding.fold(source)
  local folded = encoding.trim(encoding.narrow(source)):gsub("[ \t-\r]", ""):gsub("[A-Z]", LOWER)
  return (folded:gsub("\195[\128-\158]", LOWER))
end

---Returns a function that finds a name as it is, or else the only one that folds alike.
---@param names string[]
---@return fun(typed: string): string?
function encoding.matcher(names)
  local exact, folded = {}, nil
  for _, name in ipairs(names) do
    exact[name] = name
  end
  return function(typed)
    if not exact[typed] and not folded then
      folded = {}
      for _, name in ipairs(names) do
        local key = encoding.fold(encoding.to_utf8(name))
        folded[key] = folded[key] == nil and name
      end
    end
    return exact[typed] or folded and folded[encoding.fold(typed)] or nil
  end
end

return encoding
