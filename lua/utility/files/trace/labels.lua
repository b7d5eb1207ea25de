-- What a trace calls agents and targets, as JSON.

local json = require "utility.files.json"
local objects = require "utility.objects"
local points = require "utility.decide.points"

---@class utility.files.Labels
---@field private identify? fun(object: any): any The world's.
---@field private serials table<any, string> For objects without an id.
---@field private last_serial integer
---@field private agents table<any, string> By identity.
---@field private taken table<string, integer> By the agents that are in the world.
local Labels = {}
Labels.__index = Labels

---@param identify? fun(object: any): any
---@return utility.files.Labels
function Labels.new(identify)
  local self = { identify = identify, last_serial = 0, agents = {}, taken = {} }
  self.serials = setmetatable({}, { __mode = "k" })
  return setmetatable(self, Labels)
end

---@param given any
---@return boolean
local function is_id(given)
  return type(given) == "string" or (type(given) == "number" and given - given == 0)
end

---What is the same for all values that stand for one object.
---@param object any
---@return any
function Labels:identity(object)
  return self.identify and self.identify(object) or object
end

---@param object any
---@return string
function Labels:target(object)
  if points.entity(object) then
    return json.string(tostring(object))
  end
  local id = self:identity(object)
  if self.agents[id] then
    return self.agents[id]
  elseif not is_id(id) then
    local field = objects.peek(id, "id")
    id = is_id(field) and field or id
  end
  if type(id) == "number" and math.abs(id) >= 2 ^ 53 then
    -- A reader's doubles could not tell it from its neighbours.
    return json.string((tostring(id):gsub(",", ".")))
  elseif is_id(id) then
    return type(id) == "number" and json.number(id) or json.string(id)
  elseif not self.serials[id] then
    self.last_serial = self.last_serial + 1
    self.serials[id] = ('"#%d"'):format(self.last_serial)
  end
  return self.serials[id]
end

---Agents that share an id are told apart as sibling terms are.
---@param agent any
---@return string label
---@return any identity
function Labels:agent(agent)
  local identity = self:identity(agent)
  if not self.agents[identity] then
    local wanted = self:target(agent)
    local label, count = wanted, self.taken[wanted]
    while self.taken[label] do
      count = count + 1
      label, self.taken[wanted] =
        ('"%s#%d"'):format(wanted:match('^"(.*)"$') or wanted, count), count
    end
    self.agents[identity], self.taken[label] = label, 1
  end
  return self.agents[identity], identity
end

---@param agent any
---@return string? label Nil if it never had one.
function Labels:forget(agent)
  local identity = self:identity(agent)
  local label = self.agents[identity]
  if label then
    self.agents[identity], self.taken[label] = nil, nil
  end
  return label
end

return Labels
