-- One line of a tuning file: a path, a number and perhaps a comment, however they were typed.

local check = require "utility.declare.check"
local encoding = require "utility.files.encoding"
local numeral = require "utility.files.numeral"
local text = require "utility.text"

local tuning_line = {}

tuning_line.LONGEST = 4096 -- Bytes.

local COMMENT_MARKS = { "#", "--", "//", ";" }
local QUOTES = { ['"'] = '"', ["'"] = "'", ["\226\128\156"] = "\226\128\157" }
local ESCAPES = { n = "\n", r = "\r", t = "\t" }

-- What may stand between a path and its number, the surest first.
local SEPARATORS = { "=", ":", "\t", ";", " ", "," }

---@class utility.files.Setting
---@field path string As typed.
---@field number utility.files.Numeral
---@field before string The line up to the number.
---@field typed string The number.
---@field after string The rest of the line.

---@param source string
---@return string[]
function tuning_line.all(source)
  local lines = {}
  for line in (source:gsub("\r\r?\n", "\n"):gsub("[^\r\n]$", "%0\n")):gmatch("([^\r\n]*)[\r\n]") do
    lines[#lines + 1] = line
  end
  return lines
end

---@param line string
---@return boolean
function tuning_line.is_remark(line)
  for _, mark in ipairs(COMMENT_MARKS) do
    if line:sub(1, #mark) == mark then
      return true
    end
  end
  return not line:find("[^ \t,]")
end

---@param typed string
---@return string
local function unquote(typed)
  local inner = typed:match("^%[(.*)%]$") or typed
  local opening = inner:match("^\226\128\156") or inner:sub(1, 1)
  local closing = QUOTES[opening]
  if not closing or #inner <= #opening or inner:sub(-#closing) ~= closing then
    return typed
  end
  return (
    inner:sub(#opening + 1, -#closing - 1):gsub("\\(.)(%d?%d?)", function(first, more)
      local byte = #more == 2 and first:find("%d") and tonumber(first .. more)
      return byte and byte < 256 and string.char(byte) or (ESCAPES[first] or first) .. more
    end)
  )
end

---What stands where the number should, without a comment or a closing comma.
---@param rest string
---@return string
local function number_part(rest)
  for _, mark in ipairs(COMMENT_MARKS) do
    -- "3;5" and "3--2" are slips, not comments.
    local at = rest:find(mark, 1, true)
    local is_slip = at
      and mark ~= "#"
      and rest:find("^[^ \t]" .. ("."):rep(#mark) .. "%d", math.max(at - 1, 1))
    rest = at and not is_slip and rest:sub(1, at - 1) or rest
  end
  return rest:match("^.*[^ \t,]") or ""
end

---@param line string
---@param at integer Where the separator is.
---@return utility.files.Setting?
local function split_at(line, at)
  local path = encoding.trim(line:sub(1, at - 1))
  local first = line:find("[^ \t]", at + 1) or #line + 1
  local typed = number_part(line:sub(first))
  local number = path ~= "" and numeral.read(unquote(typed))
  local is_open = path:find('^"') and not path:find('."$')
  if not number or is_open then
    return nil
  end
  local before, after = line:sub(1, first - 1), line:sub(first + #typed)
  return { path = unquote(path), number = number, before = before, typed = typed, after = after }
end

---@param line string
---@param separator string
---@return utility.files.Setting?
local function split_by(line, separator)
  local at = line:find(separator, 1, true)
  local comment = not line:find('^"') and line:find("[ \t]#%D") or #line
  while at and at < comment do
    local setting = split_at(line, at)
    if setting then
      return setting
    end
    at = line:find(separator, at + 1, true)
  end
  return nil
end

---A path may hold any character, so the separator is the first that a number follows.
---@param line string Trimmed, and no remark.
---@return utility.files.Setting?
function tuning_line.split(line)
  for _, separator in ipairs(line:find("^[^#]*=") and { "=" } or SEPARATORS) do
    local setting = split_by(line, separator)
    if setting then
      return setting
    end
  end
  return nil
end

---@param place string
---@param line string
function tuning_line.refuse(place, line)
  local path, rest = line:match("^([^=]*[^= \t])[ \t]*=[ \t]*(.*)$")
  if path then
    check.refuse(place, text.quote(path), "a number such as -1.5", number_part(rest))
  end
  local format = "%s is not a setting; write one as flee.weight = 5, or start a comment with #"
  check.fail(place, format, text.quote(line))
end

---@param path string
---@return string
function tuning_line.quote(path)
  local is_plain = not tuning_line.is_remark(path)
    and not path:find("[%c=\"'[\\]")
    and not path:find(" #")
    and not path:find("^\226\128\156")
    and path == encoding.trim(encoding.to_utf8(path))
  if is_plain then
    return path
  end
  local function escape(byte)
    return ("\\%03d"):format(byte:byte())
  end
  return '"' .. path:gsub('[%z\1-\31"\\=#\127-\255]', escape) .. '"'
end

return tuning_line
