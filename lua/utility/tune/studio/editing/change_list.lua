-- The changes as the page lists them.

local Edits = require "utility.tune.studio.editing.edits"
local text = require "utility.text"

---@class utility.studio.ListedChange
---@field path string
---@field key? string If it is not the path.
---@field from? number
---@field to number
---@field lost utility.studio.State|false False if it is applied.
---@field had_place? true If it is not applied, whether it once was.
---@field member? string In a project.

---@param edits utility.studio.Edits
---@return utility.studio.ListedChange[]
return function(edits)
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
      member = member and member.name or nil,
    }
  end
  return list
end
