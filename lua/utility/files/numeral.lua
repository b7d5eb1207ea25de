-- Numbers as people type them and spreadsheets print them: "-1,5", "1 000", "1,234.5", "30%".
-- Only one form can mean two things: "1,250" and "1.250". The rest of the file has to settle it.

local encoding = require "utility.files.encoding"
local text = require "utility.text"

local numeral = {}

local LONGEST = 400
local OTHER_MARK = { ["."] = ",", [","] = "." }

---@class utility.files.Numeral
---@field value number With a lone point or comma taken for the decimal mark.
---@field mark? string The decimal mark that it uses or implies: "." or ",".
---@field grouped? number Its value if `mark` groups thousands instead, where it could.

---The digits of "1,234,567" or "1 234", if the groups are of three.
---@param source string
---@return string? digits
---@return string? separator
local function ungroup(source)
  if source:find("^%d*$") then
    return source
  end
  local head, separator = source:match("^([1-9]%d?%d?)([.,' ])")
  if head and source:sub(#head + 1):gsub("[" .. separator .. "]%d%d%d", "") == "" then
    return (source:gsub("%D", "")), separator
  end
  return nil
end

---@param body string Digits and marks.
---@return string? whole
---@return string? fraction
---@return string? mark
local function split(body)
  local before, mark, fraction = body:match("^(.*)([.,])(%d*)$")
  if before and not before:find(mark, 1, true) then
    return ungroup(before), fraction, mark
  end
  local whole, separator = ungroup(body)
  return whole, "", OTHER_MARK[separator]
end

---@param source string
---@return string sign
---@return string rest
local function take_sign(source)
  local owed = source:match("^%((%d.*)%)$") or source:match("^(%d.*)%-$")
  if owed then
    return "-", owed
  end
  return source:match("^([+-]?) ?(.*)$")
end

---Reads a finite number, or gives nil.
---@param source string
---@return utility.files.Numeral?
function numeral.read(source)
  if #source > LONGEST then
    return nil
  end
  -- The minus sign, the dashes that autocorrect makes of it, and the Swiss apostrophe.
  source = encoding
    .trim(encoding.narrow(source))
    :gsub("\226\136\146", "-")
    :gsub("\226\128[\144-\148]", "-")
  local sign, rest = take_sign((source:gsub("\226\128\153", "'")))
  local body, suffix = rest:match("^([%d.,' ]*[%d.,])(.*)$")
  local exponent = body and (suffix:find("^ ?%%$") and "e-2" or suffix:match("^[eE][+-]?%d+$"))
  if not body or not body:find("%d") or (suffix ~= "" and not exponent) then
    return nil
  end
  local whole, fraction, mark = split(body)
  local function valued(point)
    return text.parse_number(sign .. "0" .. whole .. point .. fraction .. (exponent or ""))
  end
  local value = whole and valued(".")
  if not value then
    return nil
  end
  local is_doubtful = body:find("^[1-9]%d?%d?[.,]%d%d%d$") and not suffix:find("^[eE]")
  return { value = value, mark = mark, grouped = is_doubtful and valued("") or nil }
end

---Adds to a set the decimal mark that a number proves.
---@param marks table<string, true>
---@param number utility.files.Numeral?
function numeral.note_mark(marks, number)
  if number and number.mark and not number.grouped then
    marks[number.mark] = true
  end
end

---Says why a number with two meanings is refused.
---@param source string
---@param number utility.files.Numeral
---@return string
function numeral.ambiguity(source, number)
  local format = "%s could mean %s or %s; write %s or %s"
  local small, large = text.number(number.value), text.number(number.grouped)
  local plain = text.format("%.4f", number.value):gsub("%.", number.mark)
  return format:format(text.quote(source), small, large, plain, large)
end

return numeral
