-- The fields of a plan: the keys to follow from an entity, or a table to index by it.

local fields = {}

---Where things are, unless a brain or a grid says otherwise.
---@type utility.plan.Field[]
fields.POSITION = { { keys = { "x" } }, { keys = { "y" } } }

---The path as the user wrote it; nil for a table.
---@param field utility.plan.Field
---@return string?
function fields.path(field)
  return field.keys and table.concat(field.keys, ".")
end

---A value that is the same for fields that read the same thing.
---@param field utility.plan.Field
---@return any
function fields.identity(field)
  return fields.path(field) or field.table
end

return fields
