-- Siblings are variables that the game cannot vary apart: inputs that read one field or measure one
-- thing, the times since one action, or the running time under several names. One that is left out
-- follows one that is given. Each has its own `values` and `default`, so they agree on the field, not
-- on a number.

local check = require "utility.declare.check"
local text = require "utility.text"

local siblings = {}

---What a field holds when it is nil, or a key that no `values` has; or nothing to measure.
siblings.UNLISTED = setmetatable({}, { __name = "unlisted" })

---The raw number that the game makes of what a field holds; nil if it would raise.
---@param variable utility.tune.Variable
---@param content any
---@return number?
function siblings.raw(variable, content)
  if variable.values or content == siblings.UNLISTED then
    local key = type(content) == "number" and text.number(content) or content
    return variable.values and variable.values[key] or variable.own_default
  elseif type(content) == "boolean" then
    return content and 1 or 0
  end
  return type(content) == "string" and text.parse_number(content)
    or type(content) == "number" and content
    or nil
end

---All that a field can hold, if the variable's `values` or a trace say so; else nothing.
---@param variable utility.tune.Variable
---@return any[]
function siblings.contents(variable)
  local contents = variable.is_boolean and { false, true } or {} ---@type any[]
  for key in pairs(not contents[2] and variable.values or {}) do
    contents[#contents + 1] = key
  end
  -- Keys that show alike, such as tables, go by the numbers that they stand for.
  table.sort(contents, function(a, b)
    for _, other in ipairs(check.show(a) == check.show(b) and variable.siblings or {}) do
      local x, y = siblings.raw(other, a) or math.huge, siblings.raw(other, b) or math.huge
      if x ~= y then
        return x < y
      end
    end
    return text.before(check.show(a), check.show(b))
  end)
  local is_listed = variable.values or variable.measured and contents[2]
  contents[#contents + 1] = is_listed and variable.own_default and siblings.UNLISTED or nil
  return contents
end

---What the field may hold if a situation gives that. There a number is raw, so under `values` it
---stands for each key that has it, and the `default` stands for nil too.
---@param variable utility.tune.Variable
---@param given any
---@return any[]
function siblings.contents_for(variable, given)
  if variable.odd_default and given == variable.odd_default then
    return { siblings.UNLISTED }
  elseif not variable.values or type(given) ~= "number" then
    local raw = variable.measured and siblings.raw(variable, given) or given
    return { given, raw == variable.own_default and siblings.UNLISTED or nil }
  end
  local found = {}
  for _, content in ipairs(siblings.contents(variable)) do
    if siblings.raw(variable, content) == given then
      found[#found + 1] = content
    end
  end
  return found
end

---What a user's number means to an input whose keys are numbers: a key, as in the game, unless it
---can only be a raw number.
---@param variable utility.tune.Variable
---@param given any
---@return any
function siblings.read(variable, given)
  if not variable.has_number_keys or type(given) ~= "number" or given ~= given then
    return given
  end
  local word = text.number(given)
  local is_unlisted = variable.own_default and siblings.contents_for(variable, given)[1] == nil
  return (variable.values[word] or is_unlisted) and word or given
end

---What a user writes for a raw number: that number, unless it would be read as a key.
---@param variable utility.tune.Variable
---@param raw number
---@return number|string
function siblings.spell(variable, raw)
  if siblings.read(variable, raw) == raw then
    return raw
  end
  local content = siblings.contents_for(variable, raw)[1]
  return type(content) == "string" and content or content and "other" or raw
end

---The raw number of `variable` when a situation gives that to `giver`; nil if it does not follow.
---@param variable utility.tune.Variable
---@param giver utility.tune.Variable
---@param given any
---@return number?
function siblings.follow(variable, giver, given)
  local raw = siblings.raw(variable, siblings.contents_for(giver, given)[1])
  return raw == variable.odd_default and raw
    or raw and math.min(math.max(raw, variable.min), variable.max)
end

---What one variable is given itself: by a target, by the situation, or through its parent.
---@param variable utility.tune.Variable
---@param given table<string, any> The situation's, by variable.
---@param own? table<string, any> A target's.
---@return any
function siblings.given(variable, given, own)
  local item = own and own[variable.name]
  if item == nil then
    item = given[variable.name]
  end
  if item == nil and variable.parent then
    item = given[variable.parent.name]
  end
  return item
end

---The variable itself if it is given, else its first sibling that is.
---@param variable utility.tune.Variable
---@param given table<string, any>
---@param own? table<string, any>
---@return utility.tune.Variable?
function siblings.giver(variable, given, own)
  if siblings.given(variable, given, own) ~= nil then
    return variable
  end
  for _, other in ipairs(variable.siblings) do
    if siblings.given(other, given, own) ~= nil then
      return other
    end
  end
  return nil
end

return siblings
