-- Reads the parts of a request. A wrong one is thrown, as by `check.fail`.

local check = require "utility.declare.check"
local decode_json = require "utility.tune.base.decode_json"
local situation = require "utility.tune.model.situation"

local request = {}

request.PLACE = "request"

local INFINITE = 1e308 -- The page sends this for infinity, which JSON lacks.
local DEEPEST = 16
local MOST_TARGETS = 256 -- In one situation.
local MOST_CANDIDATES = 2048 -- A target is one for each action that has its list.
local OFFSET = { min = 0, max = 2 ^ 53, whole = true, wanted = "a place in a trace" }

---A body as plain data, with names and infinities as the project has them.
---@param body string
---@param spellings table<string, string> Names that are not UTF-8, by what JSON makes of them.
---@return table
function request.decode(body, spellings)
  local function restore(data, depth)
    if type(data) == "number" then
      return (data >= INFINITE or data <= -INFINITE) and data * math.huge or data
    elseif type(data) ~= "table" then
      return spellings[data] or data
    elseif depth > DEEPEST then
      error("the request is nested too deeply", 0)
    end
    local plain = {}
    for key, item in pairs(data) do
      plain[spellings[key] or key] = restore(item, depth + 1)
    end
    return plain
  end
  local data, message = decode_json(body)
  if type(data) ~= "table" then
    error("the request is not a JSON object: " .. (message or ("it is a " .. type(data))), 0)
  end
  return restore(data, 0) --[[@as table]]
end

---@param asked table
---@param key string
---@param kind type
---@param default? any
---@return any
function request.field(asked, key, kind, default)
  local given = asked[key] == nil and default or asked[key]
  if type(given) ~= kind then
    check.refuse(request.PLACE, key, "a " .. kind, given)
  end
  return given
end

---@param asked table
---@param key string
---@param rule table
---@return number?
function request.optional_number(asked, key, rule)
  return asked[key] ~= nil and check.number(request.PLACE, key, asked[key], rule) or nil
end

---@param asked table
---@param key string
---@return utility.studio.Line
function request.line(asked, key)
  local line = request.field(asked, key, "table")
  check.number(request.PLACE, "offset", line.offset, OFFSET)
  return line
end

---@param asked table
---@param model utility.tune.Model
---@return utility.tune.Scene
function request.scene(asked, model)
  local scene, count, candidates, is_counted = situation.check(model, asked.situation), 0, 0, {}
  for _, targets in pairs(scene.targets or {}) do
    count, candidates = count + (is_counted[targets] and 0 or #targets), candidates + #targets
    is_counted[targets] = true
  end
  check.at_most("situation", "targets", count, MOST_TARGETS, "remove some")
  check.at_most("situation", "candidates", candidates, MOST_CANDIDATES, "remove some targets")
  return scene
end

return request
