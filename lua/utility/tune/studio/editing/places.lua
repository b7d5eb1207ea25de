-- Where the numbers of one version of the source are. A path such as `flee.health#2.x3` counts terms
-- and points, so it may mean another number in the next version. An *anchor* describes the number
-- itself, as plain data, well enough to find it there.

local check = require "utility.declare.check"
local json = require "utility.files.json"
local pair = require "utility.tune.studio.editing.pairing"
local params = require "utility.declare.params"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local tuning_paths = require "utility.files.tuning.paths"

---@class utility.studio.Identity Of a member.
---@field member? string Its name.
---@field is_advert boolean
---@field is_lone boolean
---@field actions string By which a brain without a name is known.

---@class utility.studio.Anchor: utility.studio.Identity
---@field path string The member's own.
---@field family? string Of a term's number. A family is an action's or a group's terms of one name.
---@field terms? utility.studio.Item[] The family's.
---@field place? integer Among those.
---@field key? string The end of the path.
---@field points? utility.studio.Item[] The curve's, for a number of a point.

---@class utility.studio.Family
---@field terms utility.studio.Item[]
---@field paths table<string, string>[] For each term, by key.
---@field points utility.studio.Item[][] For each term.

---@class utility.studio.Places
---@field source utility.declare.Project
---@field private found table<string, { member: utility.declare.Member?, path: string? }>
---@field private anchors table<string, utility.studio.Anchor>
---@field private families table<utility.declare.Member, table<string, utility.studio.Family>>
---@field private for_others table<string, boolean>
local Places = {}
Places.__index = Places

---@param source utility.declare.Project
---@return utility.studio.Places
function Places.new(source)
  local self = { source = source, found = {}, anchors = {}, families = {}, for_others = {} }
  return setmetatable(self, Places)
end

---@param member utility.declare.Member
---@return string
local function actions_of(member)
  return table.concat(tables.names(project.plan(member).actions), "\n")
end

---A term without the indices of inputs, which change whenever one is added.
---@param plan utility.Plan
---@param term utility.plan.Term
---@return table
local function described(plan, term)
  local plain = tables.merged(term --[[@as table]], { terms = {} })
  plain.input = term.input and plan.inputs[term.input].name
  for _, bound in ipairs { "lo", "hi" } do
    plain[bound] = type(term[bound]) == "table" and plan.inputs[term[bound].input].name
      or term[bound]
  end
  for i, inner in ipairs(term.terms or {}) do
    plain.terms[i] = described(plan, inner)
  end
  return plain
end

---@param plan utility.Plan
---@param node utility.declare.Node A term's.
---@return utility.studio.Item term
---@return utility.studio.Item[] points
local function items_of(plan, node)
  local term, points = params.holder(plan, node), {}
  local outermost, way = node, ""
  while outermost.parent.term do
    outermost = outermost.parent.term --[[@as utility.declare.Node]]
    way = way .. params.holder(plan, outermost).name .. "\n"
  end
  local own = json.encode(described(plan, term))
  local whole = way == "" and "" or json.encode(described(plan, params.holder(plan, outermost)))
  local kind = (term.aggregator or term.curve.kind) .. (term.input and "" or " of terms")
  for i, point in ipairs(term.curve and term.curve.points or {}) do
    points[i] = { marks = { json.encode(point) }, kind = "point" }
  end
  return { marks = { whole .. way .. own, way .. own, own }, kind = kind }, points
end

---@param plan utility.Plan
---@param slot utility.declare.Slot
---@return string? name Nil unless it is a term's.
local function family_name(plan, slot)
  local owner = slot.node.term and (plan.actions[slot.action] or plan.groups[slot.group])
  return owner and owner.name .. "\n" .. params.holder(plan, slot.node.term).name
end

---@private
---@param member utility.declare.Member
---@param name string
---@return utility.studio.Family
function Places:family(member, name)
  if not self.families[member] then
    local plan, nodes, paths = project.plan(member), {}, {}
    for _, slot in ipairs(project.layout(member).slots) do
      local node, family = slot.node.term, family_name(plan, slot)
      if node and family then
        nodes[family] = nodes[family] or {}
        nodes[family][#nodes[family] + 1] = not paths[node] and node or nil
        paths[node] = paths[node] or {}
        paths[node][slot.key] = slot.path
      end
    end
    self.families[member] = setmetatable({}, {
      __index = function(families, wanted)
        local family = { terms = {}, paths = {}, points = {} }
        for i, node in ipairs(nodes[wanted] or {}) do
          family.paths[i], family.terms[i], family.points[i] = paths[node], items_of(plan, node)
        end
        families[wanted] = family
        return family
      end,
    })
  end
  return self.families[member][name]
end

---Whose number a path of the project is, if anyone's.
---@param path string
---@return utility.declare.Member? member
---@return string? own_path
function Places:find(path)
  self.found[path] = self.found[path]
    or check.try(function()
      local member, own_path = project.find(self.source, path)
      return { member = member, path = own_path }
    end)
    or {}
  return self.found[path].member, self.found[path].path
end

---@param member utility.declare.Member
---@return utility.studio.Identity
function Places:identity(member)
  return {
    member = member.name,
    is_advert = member.is == "advert",
    is_lone = self.source.is_lone,
    actions = actions_of(member),
  }
end

---@param path string
---@return utility.studio.Anchor?
function Places:anchor(path)
  local member, own_path = self:find(path)
  if not member or not own_path or self.anchors[path] then
    return self.anchors[path]
  end
  local slot = project.layout(member).by_path[own_path]
  local anchor = self:identity(member) --[[@as utility.studio.Anchor]]
  anchor.path, anchor.family = own_path, family_name(project.plan(member), slot)
  local family = self:family(member, anchor.family or "")
  for place, paths in ipairs(family.paths) do
    if paths[slot.key] == own_path then
      anchor.terms, anchor.place, anchor.key = family.terms, place, slot.key
      anchor.points = slot.key:find("^[xy]%d") and family.points[place]
    end
  end
  self.anchors[path] = anchor
  return anchor
end

---A lone brain needs no name, and may lose or gain one as others go or come.
---@param anchor utility.studio.Identity
---@return utility.declare.Member?
function Places:member_for(anchor)
  local source, alike = self.source, {}
  if source.is_lone and anchor.is_lone then
    return source.brains[1]
  end
  for _, member in ipairs(anchor.is_advert and source.adverts or source.brains) do
    if member.name == anchor.member then
      return member
    elseif not (member.name and anchor.member) and actions_of(member) == anchor.actions then
      alike[#alike + 1] = member
    end
  end
  return not alike[2] and alike[1] or nil
end

---@param family utility.studio.Family
---@param anchor utility.studio.Anchor
---@param is_strict? boolean
---@return string? own_path
local function path_in(family, anchor, is_strict)
  local place, key = pair(anchor.terms, anchor.place, family.terms, is_strict), anchor.key or ""
  if place and anchor.points then
    local point = pair(anchor.points, tonumber(key:sub(2)) or 0, family.points[place], is_strict)
    key = key:sub(1, 1) .. (point or "")
  end
  return place and family.paths[place][key]
end

---@param anchor utility.studio.Anchor From any version.
---@param is_strict? boolean Takes only a curve that has not changed.
---@return string path Where the number is, or else where it would be.
---@return "found"|"unnamed"|"gone" state A name is missing, or the names are there without its curve.
function Places:locate(anchor, is_strict)
  local member = self:member_for(anchor)
  if not member then
    local absent = { name = anchor.member, is = anchor.is_advert and "advert" or "brain" }
    return anchor.member and project.prefixed(absent --[[@as any]], anchor.path) or anchor.path,
      "unnamed"
  end
  local family = anchor.family and self:family(member, anchor.family)
  local own_path = family and path_in(family, anchor, is_strict)
  local path = project.path(self.source, member, own_path or anchor.path)
  if own_path or not family and self:find(path) then
    return path, "found"
  end
  return path, (family and family.terms[1] or self:find(path)) and "gone" or "unnamed"
end

---@param typed string[] Paths as in a tuning file.
---@return string[][] paths For each, those of the project that it sets.
function Places:resolve(typed)
  local index, paths = tuning_paths.index(typed), {}
  for at = 1, #typed do
    paths[at] = {}
  end
  for _, member in ipairs(project.members(self.source)) do
    for _, match in ipairs(tuning_paths.matches(index, member)) do
      table.insert(paths[match.at], project.path(self.source, member, match.path))
    end
  end
  return paths
end

---Whether a path that has no place is for a member that the game may have besides these.
---@param typed string
---@return boolean
function Places:is_for_others(typed)
  if self.for_others[typed] == nil then
    local members = project.members(self.source)
    self.for_others[typed] = self.source.is_partial
      and not self:find(typed)
      and tuning_paths.is_for_others(members, typed)
      and not tuning_paths.doubt(members, typed)
  end
  return self.for_others[typed]
end

return Places
