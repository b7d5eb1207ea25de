-- The text of a cell that lists facts with their values, such as `has_meal, not has_food`.

local check = require "utility.declare.check"
local csv = require "utility.files.sheet.csv"
local encoding = require "utility.files.encoding"
local field = require "utility.declare.field"
local tables = require "utility.tables"
local text = require "utility.text"

local conditions = {}

---@class utility.files.Condition
---@field fact string
---@field value boolean
---@field is_field? boolean It was written after `agent.`.

-- What someone may type who means no fact at all, or who takes the column for a checkbox.
local RESERVED = tables.set { "and", "not", "or", "no", "yes", "true", "false", "none", "nothing" }

local OWNERS = { agent = true, target = true, context = true, input = true }

---Whether a name needs no quotes. It has no space or punctuation, in ASCII or beyond.
---@param name string
---@return boolean
local function is_word(name)
  return name:find("^[A-Za-z_\195-\225\227-\238][-.0-9A-Za-z_\128-\191\195-\225\227-\238]*$") ~= nil
    and not name:find("\227\128")
    and not RESERVED[encoding.fold(name)]
end

---@param name string
---@return string? owner The `agent` of `agent.has_key`, or the like.
---@return string rest
local function split_owner(name)
  local first, rest = name:match("^(%a+)%.(.+)$")
  if first and OWNERS[encoding.fold(first)] then
    return encoding.fold(first), rest
  end
  return nil, name
end

---Puts a number in place of each name in quotes, so that nothing in it is taken for a separator.
---@param typed string
---@return string masked
---@return table<string, string?> names By what stands for them. Nil if the quote is never closed.
local function mask_quotes(typed)
  local parts, names, at = {}, {}, 1
  for opening in typed:gmatch('()"') do
    if opening >= at then
      local mask = '"' .. opening .. '"'
      parts[#parts + 1] = typed:sub(at, opening - 1) .. mask
      names[mask], at = csv.quoted(typed, opening + 1)
    end
  end
  return table.concat(parts) .. typed:sub(at), names
end

---@param item string
---@param flag_of fun(typed: string): boolean?
---@return string name
---@return boolean? value Nil if what follows the name is no yes or no.
local function split_value(item, flag_of)
  local negated = item:match("^[Nn][Oo][Tt]? (.+)$") or item:match("^[!~](.+)$")
  local name, typed = item:match("^([^=:]*)[=:]=?(.*)$")
  if negated or not name then
    return encoding.trim(negated or item), not negated
  end
  return encoding.trim(name), flag_of(encoding.trim(typed))
end

---@param place string
---@param item string
local function refuse(place, item)
  local cure = "write facts as has_key, not is_tired, or leave the cell empty"
  if item:find("^%d") or item:find("[ <>=:]%-?[%d.]+$") then
    cure = "a fact is true or false, so for an amount give an input a row, and name it in u.fact"
  elseif encoding.fold((item:gsub(" ", "+"))):find("+or+", 1, true) or item:find("|") then
    cure = "all of a list must hold, so for either of two let both steps give one fact"
  elseif item:find(" ") then
    cure = "put a comma between two facts, or double quotes around one name"
  end
  check.fail(place, "%s is not a fact; %s", text.quote(item), cure)
end

---@param place string
---@param typed string
---@param flag_of fun(typed: string): boolean?
---@return utility.files.Condition[]
function conditions.read(place, typed, flag_of)
  local masked, quoted = mask_quotes((typed:gsub("^'", "")))
  local found, listed = {}, encoding.narrow(masked:match("^{(.*)}$") or masked)
  for piece in listed:gsub(" [Aa][Nn][Dd] ", ","):gmatch("[^,;&\r\n]+") do
    local item = encoding.trim(piece)
    local written, value = split_value(item, flag_of)
    local owner, name = split_owner(written)
    if owner and owner ~= "agent" then
      local format = "%s is no field of the agent; give it a row as an input, and name it in u.fact"
      check.fail(place, format, text.quote(item))
    elseif value ~= nil and (quoted[name] or is_word(name)) then
      found[#found + 1] = { fact = quoted[name] or name, value = value, is_field = owner ~= nil }
      field.check(place, "the name of a fact", found[#found].fact)
    elseif item ~= "" then
      refuse(place, (item:gsub('"%d+"', '"..."')))
    end
  end
  return found
end

---@param condition utility.files.Condition
---@return string
function conditions.written(condition)
  local name = condition.fact
  if not is_word(name) or split_owner(name) then
    name = '"' .. name:gsub('"', '""') .. '"'
  end
  return (condition.value and "" or "not ") .. (condition.is_field and "agent." or "") .. name
end

return conditions
