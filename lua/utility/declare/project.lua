-- A project: the brains and advertised actions of one game, by name. To the tools a lone brain is a
-- project too. Call these under `check.public` or `check.try`.

local advert = require "utility.declare.advert"
local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local text = require "utility.text"
local value = require "utility.declare.value"

local project = {}

---A table of brains and advertised actions, as a game's file returns it.
---@alias utility.Project table<string, utility.Brain|utility.Action>

---@class utility.declare.Member
---@field is "brain"|"advert"
---@field name? string Its own, or else its key. Only a lone brain may lack one.
---@field key? string In the game's table.
---@field value any The brain or the action.

---@class utility.declare.Project
---@field brains utility.declare.Member[] By key.
---@field adverts utility.declare.Member[] By key.
---@field is_lone boolean It is one brain, whose paths have no prefix and which says nothing of adverts.

---A number of a member, with the `path` that it has in the project.
---@class utility.declare.ProjectParam: utility.declare.Param
---@field member utility.declare.Member
---@field own_path string In the member.

---@param place string
---@param given utility.Brain|utility.Project
---@return utility.declare.Project
function project.of(place, given)
  local self = { brains = {}, adverts = {}, is_lone = type(given) ~= "table" }
  if self.is_lone then
    local name = check.brain(place, "the brain", given).name
    self.brains[1] = { is = "brain", name = name, value = given }
    return self
  end
  for _, key in ipairs(text.sorted_keys(given)) do
    local spec = value.spec(given[key], "brain") or value.spec(given[key], "action")
    if not spec then
      check.refuse(place, text.quote(key), "a brain or an action to advertise", given[key])
    end
    local is = spec.is == "brain" and "brain" or "advert"
    table.insert(self[is .. "s"], { is = is, name = spec.name or key, key = key, value = given[key] })
  end
  return self
end

---The brain of that name, or the only one.
---@param self utility.declare.Project
---@param place string
---@param name? string
---@return utility.declare.Member
function project.brain(self, place, name)
  local names = {}
  for i, member in ipairs(self.brains) do
    if member.name == name or (name == nil and #self.brains == 1) then
      return member
    end
    names[i] = member.name
  end
  local which = name and "there is no brain " .. check.show(name) or "say which brain"
  check.fail(place, "%s; use %s", which, text.choices(names))
  return self.brains[1]
end

---What a member's path is in the project: `guard/flee.weight` or `make tea/duration`.
---@param self utility.declare.Project
---@param member utility.declare.Member
---@param path string
---@return string
function project.path(self, member, path)
  if self.is_lone then
    return path
  end
  return member.name .. "/" .. (member.is == "advert" and path:sub(#member.name + 2) or path)
end

---Every number: the brains' and then the adverts'.
---@param self utility.declare.Project
---@return utility.declare.ProjectParam[]
function project.list_params(self)
  local list = {}
  for _, members in ipairs { self.brains, self.adverts } do
    for _, member in ipairs(members) do
      for _, param in ipairs((member.is == "brain" and brains or advert).list_params(member.value)) do
        ---@cast param utility.declare.ProjectParam
        param.member, param.own_path = member, param.path
        param.path, list[#list + 1] = project.path(self, member, param.path), param
      end
    end
  end
  return list
end

---A project with those numbers changed.
---@param self utility.declare.Project
---@param changes table<string, number> By the paths of `list_params`.
---@return utility.declare.Project
function project.with(self, changes)
  local own, changed = {}, { brains = {}, adverts = {}, is_lone = self.is_lone }
  for _, param in ipairs(project.list_params(self)) do
    if changes[param.path] then
      own[param.member] = own[param.member] or {}
      own[param.member][param.own_path] = changes[param.path]
    end
  end
  for _, kind in ipairs { "brains", "adverts" } do
    for i, member in ipairs(self[kind]) do
      local with = kind == "brains" and brains.with or advert.with
      local tuned = own[member] and with(member.value, own[member]) or member.value
      changed[kind][i] = { is = member.is, name = member.name, key = member.key, value = tuned }
    end
  end
  return changed
end

return project
