-- The changes as the page lists them.

local Edits = require "utility.tune.studio.edits"
local text = require "utility.text"
local value = require "utility.declare.value"

---The brain on whose page a member's numbers are, if any.
---@param source utility.declare.Project
---@param member utility.declare.Member
---@param open? string The one to prefer.
---@return string?
local function brain_showing(source, member, open)
  local found = member.is == "brain" and member.name or nil
  for _, brain in ipairs(member.is == "advert" and source.brains or {}) do
    if value.spec(brain.value).plan.adverts and (not found or brain.name == open) then
      found = brain.name
    end
  end
  return found
end

---@class utility.studio.Change
---@field path string
---@field key? string If it is not the path.
---@field from? number
---@field to number
---@field lost utility.studio.State|false False if it is applied.
---@field had_place? true If it is not applied, whether it once was.
---@field brain? string In a project.

---@param edits utility.studio.Edits
---@param open? string The brain that the page shows.
---@return utility.studio.Change[]
return function(edits, open)
  local list = {}
  for i, key in ipairs(text.sorted_keys(edits.changes)) do
    local path, member = Edits.path_of(key), not edits.source.is_lone and edits.places:find(key)
    list[i] = {
      path = path,
      key = key ~= path and key or nil,
      from = edits.originals[key],
      to = edits.changes[key],
      lost = not edits.applied[key] and edits:state(key),
      had_place = edits.anchors[key] and true,
      brain = member and brain_showing(edits.source, member, open) or nil,
    }
  end
  return list
end
