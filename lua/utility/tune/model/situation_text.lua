-- A situation as words for a command line, and back:
--   health=12.5 food=toast armed=true current=attack.2 attack.2.distance=5 loot.targets=0

local check = require "utility.declare.check"
local models = require "utility.tune.model.models"
local situation = require "utility.tune.model.situation"
local target_names = require "utility.tune.model.target_names"
local text = require "utility.text"

local situation_text = {}

local PLACE = "situation"
local CONSTANTS = {
  ["true"] = true,
  ["false"] = false,
  inf = math.huge,
  ["+inf"] = math.huge,
  ["-inf"] = -math.huge,
}

---@param variable utility.tune.Variable?
---@param source string
---@return any
local function read_value(variable, source)
  if variable and variable.values and variable.values[source] then
    return source
  end
  local constant = CONSTANTS[source:lower()]
  if constant ~= nil then
    return constant
  elseif variable and source:find("^[+-]?%d+,%d+$") then
    local format = "%s has a comma in %s; write decimals with a point, and no separators"
    check.fail(PLACE, format, text.quote(variable.name), text.quote(source))
  end
  return text.parse_number(source) or source
end

---@param model utility.tune.Model
---@param given utility.Situation
---@param name string
---@param source string
local function read_word(model, given, name, source)
  local action, place, rest = target_names.split(model, name == "current" and source or name)
  local counted = name:match("^(.+)%.targets$")
  if name == "current" and models.named(model, source) then
    given.current = source
  elseif model.by_name[name] then
    given[name] = read_value(model.by_name[name], source)
  elseif name == "current" and action and place and rest == "" then
    target_names.grown(given, action, place)[place].current = true
  elseif name ~= "current" and action and place and rest ~= "" then
    local variable = model.by_name[rest]
    local item = source --[[@as any]]
    if variable or rest ~= "name" then
      item = read_value(variable, source)
    end
    target_names.grown(given, action, place)[place][rest] = item
  elseif counted then
    if not source:find("^%d+$") then
      check.refuse(PLACE, text.quote(name), "a count", source)
    end
    target_names.grown(given, counted, tonumber(source) --[[@as integer]])
  elseif name == "current" then
    given.current = source
  else
    situation.variable(model, name)
  end
end

---@param model utility.tune.Model
---@param word string
---@return string name
---@return string source
local function split_word(model, word)
  for at in word:gmatch("()=") do
    if model.by_name[word:sub(1, at - 1)] then
      return word:sub(1, at - 1), word:sub(at + 1)
    end
  end
  local name, source = word:match("^([^=]+)=(.*)$")
  if not name then
    check.fail(PLACE, "%s is not name=value, such as health=12.5", text.quote(word))
  end
  return name, source
end

---Reads `name=value` words. A later word overrides an earlier one of the same name.
---@param model utility.tune.Model
---@param list string[]
---@return utility.Situation
function situation_text.parse(model, list)
  local given = {}
  for _, word in ipairs(list) do
    read_word(model, given, split_word(model, word))
  end
  return given
end

---The words that `parse` reads back as the same situation, with exact numbers.
---@param given utility.Situation
---@return string[]
function situation_text.list(given)
  local list = {}
  local function add(prefix, values)
    for _, name in ipairs(text.sorted_keys(values)) do
      local item = values[name]
      if type(item) ~= "table" then
        list[#list + 1] = prefix
          .. name
          .. "="
          .. (type(item) == "string" and item or text.quote(item))
      end
    end
  end
  add("", given)
  local targets = type(given.targets) == "table" and given.targets or {}
  for _, action in ipairs(text.sorted_keys(targets)) do
    local count = #targets[action]
    if count == 0 or next(targets[action][count]) == nil then
      list[#list + 1] = ("%s.targets=%d"):format(action, count)
    end
    for place, target in ipairs(targets[action]) do
      add(("%s.%d."):format(action, place), target)
    end
  end
  return list
end

---A situation as one line to paste after `utility explain BRAIN`.
---@param given utility.Situation
---@return string
function situation_text.format(given)
  local list = situation_text.list(given)
  for i, word in ipairs(list) do
    list[i] = text.shell_quoted(word)
  end
  return table.concat(list, " ")
end

return situation_text
