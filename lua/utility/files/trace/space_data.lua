-- What a trace says that a spatial input or a list of points is about: names and numbers alone.

local tables = require "utility.tables"

---Spells out what a list of points may leave out, so that equal meanings give equal data.
---@param plan utility.Plan
---@param item utility.plan.Input|utility.plan.List
---@return table?
return function(plan, item)
  local usual = item.kind == "around" and { from = "agent", inner = 0, step = 1 } or {}
  local data = item.space and tables.merged(usual, item.space)
  if data and data.list then
    data.list = plan.lists[data.list].name
  end
  return data
end
