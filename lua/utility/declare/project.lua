-- A project: the brains and advertised actions of one game, by name. To the tools a lone brain is a
-- project too. Call these under `check.public` or `check.try`.

local advert = require "utility.declare.advert"
local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local objects = require "utility.objects"
local params = require "utility.declare.params"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

local project = {}

---A table of brains and advertised actions, as a game's file returns it. Other values are ignored.
---@alias utility.Project table<string|integer, any>

---What a tool or a tuning file works on.
---@alias utility.Subject utility.Brain|utility.Project

---@class utility.declare.Member
---@field is "brain"|"advert"
---@field name? string Its own, or else its key. Only a brain outside a project may lack one.
---@field key? string|integer In the game's table.
---@field value any The brain or the action.

---@class utility.declare.Project
---@field brains utility.declare.Member[] By key.
---@field adverts utility.declare.Member[] By key.
---@field is_lone boolean It is one brain, whose paths have no prefix and which says nothing of adverts.
---@field is_partial boolean The game may have other members, as beside a lone brain or a trace.
---@field given utility.Subject What it was first made of.

---A number of a member, with the `path` that it has in the project.
---@class utility.declare.ProjectParam: utility.declare.Param
---@field member utility.declare.Member
---@field own_path string In the member.

local KINDS = { brain = brains, advert = advert }
local PARTIAL = {}

---Marks a table as holding only some of a game's members, so a tuning file may name others.
---@param given utility.Project
---@return utility.Project given
function project.partial(given)
  return setmetatable(given, PARTIAL)
end

---Nil for any other value, and for an action that only a brain can have.
---@param given any
---@param key? string|integer Default: the one that it had when `u.load` read it.
---@return utility.declare.Member?
function project.member(given, key)
  local spec = value.spec(given, "brain") or value.spec(given, "action")
  if not spec or spec.targets or spec.fallback then
    return nil
  end
  local name = spec.name or type(key) == "string" and key or spec.key
  return { is = spec.is == "brain" and "brain" or "advert", name = name, key = key, value = given }
end

---@param given table
---@return (string|integer)[] keys The list's, and then the names in order.
local function keys_of(given)
  local keys = {}
  for key in pairs(given) do
    keys[#keys + 1] = type(key) == "number" and key or nil
  end
  table.sort(keys)
  return tables.append(keys, text.sorted_keys(given))
end

---A member inside another table would be left untuned, and out of every proof.
---@param place string
---@param key string|integer
---@param inner table
local function refuse_nested(place, key, inner)
  for _, item in next, inner do
    if project.member(item) then
      local cure =
        "put each brain and advert directly in the project, and keep other actions out of it"
      check.fail(place, "the table %s holds brains or actions; %s", text.quote(key), cure)
    end
  end
end

---@param place string
---@param given table
---@return utility.declare.Member[]
local function members_of(place, given)
  local members, by_name, by_value = {}, {}, {}
  for _, key in ipairs(keys_of(given)) do
    local item = given[key]
    local member = project.member(item, key)
    local twin = member and (by_value[item] or by_name[member.name])
    if type(item) == "table" and not rawequal(item, given) then
      refuse_nested(place, key, item)
    elseif member and (member.name or "") == "" then
      local format = "the brain at %s has no name; give it a key, as in { guard = ... }, or a name"
      check.fail(place, format, text.quote(key))
    elseif twin and twin.value ~= item then
      local format = "%s and %s are both named %s; rename one. A brain without a name takes its key"
      check.fail(place, format, text.quote(twin.key), text.quote(key), text.quote(twin.name))
    elseif member and twin and twin.name ~= member.name then
      local format = "%s and %s are one brain, which has no name; give it one"
      check.fail(place, format, text.quote(twin.key), text.quote(key))
    elseif member and not twin then
      members[#members + 1], by_name[member.name], by_value[item] = member, member, member
    end
  end
  if not members[1] then
    check.fail(place, "the table has no brain or advert; write { guard = u.brain { ... } }")
  end
  return members
end

---@param place string
---@param given utility.Subject
---@return utility.declare.Project
function project.of(place, given)
  local self = { brains = {}, adverts = {}, given = given, is_lone = type(given) ~= "table" }
  self.is_partial = self.is_lone or objects.has_metatable(given, PARTIAL)
  if self.is_lone then
    check.brain(place, "the brain", given)
  end
  for _, member in ipairs(self.is_lone and { project.member(given) } or members_of(place, given)) do
    table.insert(self[member.is .. "s"], member)
  end
  return self
end

---@param self utility.declare.Project
---@return utility.declare.Member[] members The brains, and then the adverts.
function project.members(self)
  return tables.append(tables.slice(self.brains, 1), self.adverts)
end

---A project with other values for its members.
---@param self utility.declare.Project
---@param replace fun(member: utility.declare.Member): any Nil or false keeps the value.
---@return utility.declare.Project
function project.map(self, replace)
  local mapped = tables.merged(self, { brains = {}, adverts = {} })
  for _, member in ipairs(project.members(self)) do
    table.insert(
      mapped[member.is .. "s"],
      tables.merged(member, { value = replace(member) or member.value })
    )
  end
  return mapped
end

---What `project.of` takes: the brain, or a copy of the game's table with the present members.
---@param self utility.declare.Project
---@return utility.Subject
function project.value(self)
  if self.is_lone then
    return self.brains[1].value
  end
  local given = self.given --[[@as table]]
  local present = {}
  for _, member in ipairs(project.members(self)) do
    present[given[member.key]] = member.value
  end
  local copy = {}
  for key, item in pairs(given) do
    copy[key] = present[item] or item
  end
  local metatable = getmetatable(given)
  return setmetatable(copy, type(metatable) == "table" and metatable or nil)
end

---The brain of that name, or the only one.
---@param self utility.declare.Project
---@param place string
---@param name? string
---@return utility.declare.Member
function project.brain(self, place, name)
  local names, found = tables.names(self.brains), nil
  for _, member in ipairs(self.brains) do
    if name == nil and #self.brains == 1 or name ~= nil and member.name == name then
      found = member
    end
  end
  if not self.brains[1] then
    check.fail(place, "the project has only adverts; add a brain that takes them")
  elseif not found and name == nil then
    check.fail(place, "say which brain, by --brain or the option brain: %s", text.choices(names))
  elseif not found then
    local cure = names[1] and "use " .. text.choices(names)
      or "the only brain has no name, so name none"
    check.fail(place, "there is no brain %s; %s", check.show(name), cure)
  end
  return found --[[@as utility.declare.Member]]
end

---@param member utility.declare.Member
---@return utility.Plan
function project.plan(member)
  return member.is == "advert" and advert.plan(member.value) or value.spec(member.value).plan
end

---Where each of a member's numbers lives, also those that its definition leaves out.
---@param member utility.declare.Member
---@return utility.declare.Layout
function project.layout(member)
  return KINDS[member.is].layout(member.value)
end

---A member's path after its name: `guard/flee.weight` or `make tea/duration`.
---@param member utility.declare.Member
---@param path string
---@return string
function project.prefixed(member, path)
  return member.name .. "/" .. (member.is == "advert" and path:sub(#member.name + 2) or path)
end

---The member's path for what follows its name and the slash.
---@param member utility.declare.Member
---@param rest string
---@return string
function project.own_path(member, rest)
  return member.is == "advert" and member.name .. "." .. rest or rest
end

---What a member's path is in the project.
---@param self utility.declare.Project
---@param member utility.declare.Member
---@param path string
---@return string
function project.path(self, member, path)
  return self.is_lone and path or project.prefixed(member, path)
end

---Every number: the brains' and then the adverts'.
---@param self utility.declare.Project
---@return utility.declare.ProjectParam[]
function project.list_params(self)
  local list = {}
  for _, member in ipairs(project.members(self)) do
    for _, param in ipairs(KINDS[member.is].list_params(member.value)) do
      ---@cast param utility.declare.ProjectParam
      param.member, param.own_path = member, param.path
      param.path, list[#list + 1] = project.path(self, member, param.path), param
    end
  end
  return list
end

---Whose number a path of the project is. One that two members could mean is refused.
---@param self utility.declare.Project
---@param path string
---@return utility.declare.Member? member
---@return string? own_path
function project.find(self, path)
  local found, found_path
  for _, member in ipairs(project.members(self)) do
    local prefix = self.is_lone and "" or member.name .. "/"
    local own = path:sub(1, #prefix) == prefix and project.own_path(member, path:sub(#prefix + 1))
    if own and project.layout(member).by_path[own] then
      if found then
        local format = "it is a number of both %s and %s; rename one"
        check.fail(text.quote(path), format, text.quote(found.name), text.quote(member.name))
      end
      found, found_path = member, own
    end
  end
  return found, found_path
end

---@param self utility.declare.Project
---@return table<string, number> numbers By their paths in the project.
function project.numbers(self)
  return params.numbers(project.list_params(self))
end

---@param self utility.declare.Project
---@param path string
local function refuse_path(self, path)
  local paths = {}
  for i, param in ipairs(project.list_params(self)) do
    if param.own_path == path then
      params.refuse_path("the project", { param.path }, path)
    end
    paths[i] = param.path
  end
  params.refuse_path("the project", paths, path)
end

---A member's value with those numbers changed, or else why not.
---@param member utility.declare.Member
---@param changes table<string, number> By its own paths.
---@return any value
---@return string? reason Without a place.
function project.vary(member, changes)
  local varied, message = check.try(KINDS[member.is].with, member.value, changes)
  return varied, message and (message:gsub("^brain:with: ", ""))
end

---A project with those numbers changed. Members that have none of them keep their values.
---@param self utility.declare.Project
---@param changes table<string, number> By paths of the project.
---@return utility.declare.Project
function project.with(self, changes)
  if self.is_lone then
    return project.map(self, function(member)
      return brains.with(member.value, changes)
    end)
  end
  local own = {}
  for _, path in ipairs(text.sorted_keys(changes)) do
    local member, own_path = project.find(self, path)
    if member and own_path then
      own[member] = own[member] or {}
      own[member][own_path] = changes[path]
    else
      refuse_path(self, path)
    end
  end
  return project.map(self, function(member)
    if own[member] then
      local varied, reason = project.vary(member, own[member])
      return varied or check.fail(value.label(member.is, member.name), "%s", reason)
    end
  end)
end

return project
