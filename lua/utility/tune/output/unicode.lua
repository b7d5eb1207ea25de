-- Users' names are bytes. JSON, SVG and terminals want UTF-8.

local encoding = require "utility.files.encoding"

local unicode = {}

local REPLACEMENT = "\239\191\189"

---Replaces each byte that is not part of a UTF-8 character with U+FFFD.
---@param source string
---@return string
function unicode.valid(source)
  return encoding.mend(source, REPLACEMENT)
end

---The columns that valid UTF-8 takes in a terminal: two for East Asian scripts and emoji, none for
---combining accents.
---@param source string
---@return integer
function unicode.width(source)
  local _, characters = source:gsub("[^\128-\191]", "")
  local _, wide = source:gsub("[\227-\237\240]", "")
  local _, accents = source:gsub("\204", "")
  return characters + wide - accents
end

return unicode
