-- What a spatial input measures, whatever its name, its range and its default.

local fields = require "utility.plan.fields"
local tables = require "utility.tables"
local text = require "utility.text"

local measures = {}

---@class utility.plan.Grid
---@field stand_in? table In a trace's plan, for one that was given itself.

---@class utility.plan.Input
---@field measure? string In a model's advert, whose `space` has the names of another plan.

local serials, count = setmetatable({}, { __mode = "k" }), 0

---@param source any A name, or something of the game's.
---@return string
local function spelt(source)
  if type(source) == "string" then
    return ("%q"):format(source)
  elseif not serials[source] then
    count = count + 1
    serials[source] = "#" .. count
  end
  return serials[source]
end

---Text that is equal for inputs, of any plans, that measure one thing; nil unless it is spatial.
---@param plan utility.Plan
---@param entry utility.plan.Input
---@return string?
function measures.key(plan, entry)
  local space = entry.space
  if entry.measure or not space then
    return entry.measure
  end
  local sources = plan.space --[[@as utility.plan.SpaceSources]]
  ---@type table, table
  local grids, space_fields = tables.by_name(sources.grids), tables.by_name(sources.fields)
  local parts, list = { entry.kind, text.number(space.radius or 0) }, plan.lists[space.list]
  local function add_field(name)
    parts[#parts + 1] = space_fields[name] and spelt(fields.identity(space_fields[name].field))
      or name
      or ""
  end
  for _, option in ipairs { "grid", "walls", "cost" } do
    local grid = grids[space[option]]
    parts[#parts + 1] = grid and spelt(grid.value or grid.stand_in or grid.name) or ""
  end
  add_field(space.from)
  add_field(space.to)
  for _, name in ipairs(space.facing or {}) do
    add_field(name)
  end
  parts[#parts + 1] = list
    and list.kind .. spelt(list.kind == "field" and fields.identity(list.value) or list.value)
  return table.concat(parts, " ")
end

---Whether a spatial input can come to its default: off a grid, or for want of an object.
---@param entry utility.plan.Input
---@return boolean
function measures.may_default(entry)
  local space = entry.space --[[@as utility.plan.Space]]
  local is_direct = (space.from == "agent" or space.from == "target")
    and (space.to == "agent" or space.to == "target")
  return not is_direct
end

return measures
