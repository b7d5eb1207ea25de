-- Whose numbers the paths of a tuning file mean. `flee.weight` is of every brain that has it, and
-- `guard/flee.weight` of the member with that prefix. Any name may itself hold a "/", so a brain's
-- own paths are tried first.

local check = require "utility.declare.check"
local encoding = require "utility.files.encoding"
local missing_path = require "utility.declare.missing_path"
local params = require "utility.declare.params"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

local tuning_paths = {}

local NONE = {}
local SHORTEST_MISSPELT = 5 -- Shorter names are too often a letter apart, as "bat" and "bot" are.

---@class utility.files.PathIndex
---@field typed string[]
---@field by_prefix table<string, { at: integer, rest: string }[]>
---@field found table<utility.declare.Layout, table<string, utility.files.Match[]>> By name.

---@class utility.files.Match
---@field at integer Among the typed paths.
---@field path string The member's own.
---@field prefix? string Its folded name, if the typed path starts with that.

---@type table<utility.declare.Layout, fun(typed: string): string?>
local matchers = setmetatable({}, { __mode = "k" })

---@param member utility.declare.Member
---@param typed string Without a prefix.
---@return string? own_path
local function match(member, typed)
  local layout = project.layout(member)
  matchers[layout] = matchers[layout] or encoding.matcher(layout.paths)
  return matchers[layout](project.own_path(member, typed))
end

---@param name string
---@return string
local function folded(name)
  return encoding.fold(encoding.to_utf8(name))
end

---Each way to read a path as a prefix and a rest.
---@param typed string
---@return { prefix: string, rest: string }[]
local function splits(typed)
  local found = {}
  for at in typed:gmatch("()/") do
    found[#found + 1] = { prefix = folded(typed:sub(1, at - 1)), rest = typed:sub(at + 1) }
  end
  return found
end

---@param typed string[]
---@return utility.files.PathIndex
function tuning_paths.index(typed)
  local by_prefix = {}
  for at, path in ipairs(typed) do
    for _, split in ipairs(splits(path)) do
      tables.add_to(by_prefix, split.prefix, { at = at, rest = split.rest })
    end
  end
  return { typed = typed, by_prefix = by_prefix, found = setmetatable({}, { __mode = "k" }) }
end

---@param index utility.files.PathIndex
---@param member utility.declare.Member
---@return utility.files.Match[]
local function find_matches(index, member)
  local matches, own, prefix = {}, {}, member.name and folded(member.name)
  for at, typed in ipairs(member.is == "brain" and index.typed or NONE) do
    own[at] = match(member, typed)
    matches[#matches + 1] = own[at] and { at = at, path = own[at] }
  end
  for _, split in ipairs(index.by_prefix[prefix] or NONE) do
    local path = not own[split.at] and match(member, split.rest)
    matches[#matches + 1] = path and { at = split.at, path = path, prefix = prefix } or nil
  end
  return matches
end

---The paths that a member takes, those without a prefix first. Variants share the search.
---@param index utility.files.PathIndex
---@param member utility.declare.Member
---@return utility.files.Match[]
function tuning_paths.matches(index, member)
  local layout, name = project.layout(member), member.name or ""
  local by_name = index.found[layout] or {}
  index.found[layout], by_name[name] = by_name, by_name[name] or find_matches(index, member)
  return by_name[name]
end

---Whether a member takes every path that starts with its name.
---@param index utility.files.PathIndex
---@param member utility.declare.Member
---@return boolean
function tuning_paths.takes_all_own(index, member)
  local count = 0
  for _, found in ipairs(tuning_paths.matches(index, member)) do
    count = count + (found.prefix and 1 or 0)
  end
  return count == #(member.name and index.by_prefix[folded(member.name)] or NONE)
end

---@type table<utility.declare.Member, { prefix: string?, slashed: string[] }>
local outlines = setmetatable({}, { __mode = "k" })

---A member's folded name, and its paths that hold a "/" even without that.
---@param member utility.declare.Member
---@return { prefix: string?, slashed: string[] }
local function outline(member)
  if not outlines[member] then
    local slashed = {}
    for _, path in ipairs(member.is == "brain" and project.layout(member).paths or NONE) do
      slashed[#slashed + 1] = path:find("/", 1, true) and path or nil
    end
    outlines[member] = { prefix = member.name and folded(member.name), slashed = slashed }
  end
  return outlines[member]
end

---Whether a path is a slip for one of a brain's own that holds a "/".
---@param slashed string[]
---@param typed string
---@return boolean
local function is_slip(slashed, typed)
  for _, path in ipairs(slashed) do
    if folded(path:match("^[^/]*")) == folded(typed:match("^[^/]*")) then
      return true
    end
  end
  return slashed[1] ~= nil and text.nearest(typed, slashed, 2) ~= nil
end

---Whether a path that none of these members takes starts with the name of some other.
---@param members utility.declare.Member[]
---@param typed string
---@return boolean
function tuning_paths.is_for_others(members, typed)
  local ways = splits(typed)
  for _, member in ipairs(ways[1] and members or NONE) do
    local known = outline(member)
    if known.prefix == ways[#ways].prefix or is_slip(known.slashed, typed) then
      return false
    end
    for _, way in ipairs(ways) do
      if known.prefix == way.prefix and is_slip(known.slashed, way.rest) then
        return false
      end
    end
  end
  return ways[1] ~= nil
end

---Names that differ at an end or in a digit, as "guard", "guards" and "guard2" do, are different.
---@param typed string
---@param name string
---@return boolean
local function is_misspelt(typed, name)
  return #name >= SHORTEST_MISSPELT
    and typed:byte(1) == name:byte(1)
    and typed:byte(-1) == name:byte(-1)
    and not (typed .. name):find("[0-9]")
    and text.nearest(typed, { name }, 1) ~= nil
end

---Why a path that is for others may be meant for one of these members after all, if it may.
---@param members utility.declare.Member[]
---@param typed string
---@return string?
function tuning_paths.doubt(members, typed)
  for _, way in ipairs(splits(typed)) do
    for _, member in ipairs(members) do
      local prefix = outline(member).prefix
      local is_likely = (not prefix or is_misspelt(way.prefix, prefix)) and match(member, way.rest)
      if is_likely and prefix then
        local meant = text.quote(project.prefixed(member, is_likely))
        return ("unknown parameter %s (did you mean %s?)"):format(text.quote(typed), meant)
      elseif is_likely then
        local cure = "give the brain a name, or load its project with u.load"
        return ("%s may be for a brain that has no name; %s"):format(text.quote(typed), cure)
      end
    end
  end
  return nil
end

---@param member utility.declare.Member
---@param typed string
---@return string? reason
local function why_missing(member, typed)
  local plan = value.spec(member.value).plan
  local reason = missing_path(plan, typed, function(path)
    return match(member, folded(path))
  end, folded)
  for _, way in ipairs(splits(typed)) do
    reason = reason
      or way.prefix == outline(member).prefix and missing_path(plan, way.rest, function(path)
        local own = match(member, folded(path))
        return own and project.prefixed(member, own)
      end, folded)
      or nil
  end
  return reason
end

---Refuses a path that none of the members takes.
---@param place string
---@param members utility.declare.Member[]
---@param typed string
function tuning_paths.refuse(place, members, typed)
  if tuning_paths.is_for_others(members, typed) then
    local name, names = encoding.trim(typed:match("^[^/]*")), tables.names(members)
    local cure = text.did_you_mean(name, names) or ("; use " .. text.choices(names))
    check.fail(place, "the project has no brain or advert %s%s", text.quote(name), cure)
  end
  local known, is_listed, reason = {}, {}, nil
  local function list(path)
    known[#known + 1], is_listed[path] = not is_listed[path] and path or nil, true
  end
  for _, member in ipairs(members) do
    reason = reason or member.is == "brain" and why_missing(member, typed) or nil
    local shows_prefix = member.is == "advert" or member.name and typed:find("/", 1, true)
    for _, path in ipairs(project.layout(member).paths) do
      list(shows_prefix and project.prefixed(member, path) or path)
    end
  end
  params.refuse_path(place, known, typed, reason)
end

return tuning_paths
