-- Fields: a key, a path of keys, or a table indexed by the entity.

local check = require "utility.declare.check"
local core = require "utility.core"
local fields = require "utility.plan.fields"
local objects = require "utility.objects"
local value = require "utility.declare.value"

local field = {}

local metatable = value.metatable("field")

local WANTED = 'a field (a key, a path such as "stats.hp", or a table indexed by the entity)'

---@param given any
---@return boolean
function field.is_one(given)
  local kind = type(given)
  return kind == "string"
    or kind == "table"
    or (kind == "userdata" and (not value.spec(given) or value.spec(given, "field") ~= nil))
end

---A table is kept, not copied: the game goes on writing to it.
---@param place string
---@param what string
---@param given any
---@return utility.plan.Field
function field.check(place, what, given)
  local declared = value.spec(given, "field")
  if declared then
    return declared.field
  elseif not field.is_one(given) then
    check.refuse(place, what, WANTED, given)
  elseif type(given) ~= "string" then
    return { table = given }
  end
  local keys = {}
  for key in (check.name(place, what, given) .. "."):gmatch("([^.]*)%.") do
    if key == "" then
      check.refuse(place, what, "a path with a key on each side of every dot", given)
    end
    keys[#keys + 1] = key
  end
  return { keys = keys }
end

---A field as a value of its own, for `targets`, where a string or a table means something else.
---@param given string|table
---@param extra? any
---@return utility.DeclaredField
function field.new(given, extra)
  if not objects.is_nil(extra) then
    check.fail("u.field", 'it takes one argument; write a path as "senses.foes"')
  end
  local checked = field.check("u.field", "its argument", given)
  return core.box(metatable, { is = "field", name = fields.path(checked), field = checked })
end

return field
