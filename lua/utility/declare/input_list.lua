-- The `inputs` of a plan under construction. Declared inputs go in first, so that they keep their
-- names and an implied input can reuse one that reads the same field.

local check = require "utility.declare.check"
local fields = require "utility.plan.fields"
local input = require "utility.declare.input"
local limits = require "utility.plan.limits"
local operand = require "utility.declare.operand"
local text = require "utility.text"
local value = require "utility.declare.value"

---@class utility.declare.InputList
---@field entries utility.plan.Input[]
---@field private place string
---@field private unique fun(name: string): string
---@field private taken table<string, integer>
---@field private index_of table<utility.declare.Input, integer>
---@field private declared table<string, utility.declare.Input> By name.
---@field private shared table<string, table<any, integer>> By kind and domain, then by identity.
local InputList = {}
InputList.__index = InputList

---Where an implied input is used: how an error names it, and its name if no field gives one.
---@alias utility.declare.Use { label: string, path: string }

local DEFAULT_COST = 1

---@param place string
---@return utility.declare.InputList
function InputList.new(place)
  local unique, taken = text.namer()
  local self = { place = place, entries = {}, unique = unique, taken = taken }
  self.index_of, self.declared, self.shared = {}, {}, {}
  return setmetatable(self, InputList)
end

---The table and key under which readers of the very same raw value meet; nil if it is altered.
---@private
---@param source table
---@return table<any, integer>?
---@return any identity
function InputList:sharing(source)
  if source.values or source.default or source.cost and source.get then
    return nil
  end
  local group = source.kind .. " " .. source.of
  self.shared[group] = self.shared[group] or {}
  return self.shared[group], source.field and fields.identity(source.field) or source.get
end

---@private
---@param source table
---@param name string
---@param label string
---@param identity any
---@return integer
function InputList:append(source, name, label, identity)
  local index = #self.entries + 1
  check.at_most(self.place, "inputs", index, limits.inputs, "share inputs between terms")
  self.entries[index] = {
    name = self.unique(name),
    label = label,
    identity = identity,
    implied = source.is ~= "input" or nil,
    kind = source.kind,
    of = source.of,
    field = source.field,
    get = source.get,
    values = source.values,
    default = source.default,
    cost = source.cost or DEFAULT_COST,
    action = source.action,
    lo = 0,
    hi = 1,
  }
  return index
end

---@param spec utility.declare.Input
---@param place string Who uses it.
function InputList:declare(spec, place)
  if self.index_of[spec] then
    return
  end
  local namesake = self.declared[spec.name]
  if namesake and not input.same(spec, namesake) then
    local format = "two different inputs are named %s; share one, or rename the other"
    check.fail(place, format, text.quote(spec.name))
  elseif namesake then
    self.index_of[spec] = self.index_of[namesake]
  else
    self:add_declared(spec)
  end
  for _, other in ipairs(input.with_ends(spec)) do
    self:declare(other, place)
  end
end

---@private
---@param spec utility.declare.Input
function InputList:add_declared(spec)
  local index = self:append(spec, spec.name, value.label("input", spec.name), spec)
  self.declared[spec.name], self.index_of[spec] = spec, index
  local group, identity = self:sharing(spec)
  if group and spec.field and (not group[identity] or identity == spec.name) then
    group[identity] = index
  end
end

---Gives the declared inputs their ranges, which may imply further inputs. Call it once all are in.
function InputList:resolve_ranges()
  for index = 1, #self.entries do
    local entry = self.entries[index]
    entry.lo, entry.hi = self:range(self.declared[entry.name].range, entry.label, entry.name)
  end
end

---@param spec utility.declare.Input
---@return integer
function InputList:index(spec)
  return self.index_of[spec]
end

---The entry for a field, a function or a goal, shared with any other that reads the same.
---@param source table Its `kind`, `of`, and `field` or `get`.
---@param use utility.declare.Use
---@param name? string Preferred to the use's path, if it is free.
---@return integer
function InputList:imply(source, use, name)
  local group, identity = self:sharing(source)
  if group and group[identity] then
    return group[identity]
  end
  name = name and not self.taken[name] and name or use.path
  local index = self:append(source, name, use.label, source.is and source or identity)
  -- A discontent function is asked about a different prediction for each goal.
  if group and source.kind ~= "discontent" then
    group[identity] = index
  end
  return index
end

---@param given utility.declare.Operand?
---@param of "agent"|"target" Whose a field is.
---@param use utility.declare.Use
---@return utility.plan.Operand?
function InputList:operand(given, of, use)
  if type(given) == "function" then
    return { input = self:imply({ kind = "callback", of = "pair", get = given }, use) }
  elseif operand.input(given) then
    return {
      input = self:index(given --[[@as utility.declare.Input]]),
    }
  elseif type(given) == "table" then
    ---@cast given utility.plan.Field
    local path = fields.path(given)
    local label = path and ("%s (field %s)"):format(use.label, text.quote(path)) or use.label
    local source = { kind = "field", of = of, field = given }
    return { input = self:imply(source, { label = label, path = use.path }, path) }
  end
  return given
end

---@param range utility.declare.Range
---@param label string
---@param path string
---@return utility.plan.Operand lo
---@return utility.plan.Operand hi
function InputList:range(range, label, path)
  label = label .. ": range"
  local lo = self:operand(range.lo, "agent", { label = label, path = path .. ".lo" })
  local hi = self:operand(range.hi, "agent", { label = label, path = path .. ".hi" })
  ---@cast lo -nil
  ---@cast hi -nil
  return lo, hi
end

---@param gates utility.declare.Gate[]
---@param of "agent"|"pair"
---@param use utility.declare.Use
---@return integer[]
function InputList:gates(gates, of, use)
  local indices = {}
  for i, gate in ipairs(gates) do
    indices[i] = type(gate) == "table" and self:index(gate)
      or self:imply({ kind = "gate", of = of, get = gate }, use)
  end
  return indices
end

return InputList
