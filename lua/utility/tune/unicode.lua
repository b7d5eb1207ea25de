-- Users' names are bytes. JSON, SVG and terminals want UTF-8.

local unicode = {}

local REPLACEMENT = "\239\191\189"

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

---@param run string A byte above 127 and the continuation bytes after it.
---@return string
local function mend(run)
  for _, pattern in ipairs(SEQUENCES) do
    local sequence = run:match(pattern)
    if sequence then
      return sequence .. REPLACEMENT:rep(#run - #sequence)
    end
  end
  return REPLACEMENT:rep(#run)
end

---Replaces each byte that is not part of a UTF-8 character with U+FFFD.
---@param source string
---@return string
function unicode.valid(source)
  return (source:gsub("[\128-\255][\128-\191]*", mend))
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
