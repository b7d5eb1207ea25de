-- Compiles a plan, and gives the binding the Lua values that it reads inputs and targets with.

local core = require "utility.core"
local failure = require "utility.decide.failure"
local ffi = require "utility.decide.ffi"
local gather = require "utility.decide.gather"
local readers = require "utility.decide.readers"
local runs = require "utility.decide.runs"
local support = require "utility.decide.support"
local text = require "utility.text"

---An input of the plan, or a coordinate, as the binding reads it.
---@class utility.decide.Source
---@field kind string
---@field of string
---@field label string
---@field implied? boolean
---@field field? utility.plan.Field
---@field key? string The field, if it is one key.
---@field path? string The keys of its field, if a host's field of that name can stand for it.
---@field read? function
---@field values? table
---@field default? number
---@field share string Equal for sources, of any brain, that give the same values.

local OPTIONS = { "context", "current", "target" }

local program = {}

program.methods = core.methods(support)

local by_plan = setmetatable({}, { __mode = "kv" })
local serials, next_serial = setmetatable({}, { __mode = "k" }), 0

---@param kind string
---@param identity any
---@return string
local function share_name(kind, identity)
  if type(identity) == "string" then
    return kind .. ":" .. identity
  elseif not serials[identity] then
    next_serial = next_serial + 1
    serials[identity] = next_serial
  end
  return ("%s#%d"):format(kind, serials[identity])
end

---@param input table A plan's input, or the like of one.
---@return utility.decide.Source
local function source_of(input)
  local field = input.field
  return {
    kind = input.kind,
    of = input.of,
    label = input.label,
    implied = input.implied,
    field = field,
    key = field and field.keys and #field.keys == 1 and field.keys[1] or nil,
    path = field and field.keys and not input.values and table.concat(field.keys, ".") or nil,
    read = field and readers.field(field, input.of) or input.get,
    values = input.values,
    default = input.default,
    share = share_name(input.kind .. " " .. input.of, input.identity or input),
  }
end

---The plan's inputs, then each coordinate of the agent and of the target, as the core has them.
---@param plan utility.Plan
---@return utility.decide.Source[]
local function sources_of(plan)
  local sources = {}
  for i, input in ipairs(plan.inputs) do
    sources[i] = source_of(input)
  end
  for _, axis in ipairs(plan.position) do
    for _, of in ipairs { "agent", "target" } do
      sources[#sources + 1] = source_of {
        kind = "field",
        of = of,
        label = "position " .. text.quote(axis.name),
        implied = true,
        field = axis.field,
        identity = axis.field.table or table.concat(axis.field.keys, "."),
      }
    end
  end
  return sources
end

---The plan's lists in the order of their first use, as the core has them.
---@param plan utility.Plan
---@return utility.plan.List[] lists
---@return { share: string, shared: boolean }[] bindings
local function lists_of(plan)
  local lists, bindings, seen = {}, {}, {}
  for _, action in ipairs(plan.actions) do
    local list = plan.lists[action.list]
    if list and not seen[list] then
      seen[list], lists[#lists + 1] = true, list
      bindings[#lists] =
        { share = share_name("list " .. list.kind, list.value), shared = list.kind ~= "function" }
    end
  end
  return lists, bindings
end

---@param items table[]
---@param pick string|function A key, or a function of the item.
---@return any[]
local function column(items, pick)
  local picked = {}
  for i, item in ipairs(items) do
    picked[i] = type(pick) == "string" and item[pick] or type(pick) == "function" and pick(item)
  end
  return picked
end

---@param registry utility.decide.Registry
---@param entity integer
---@return number
local function identify(registry, entity)
  return registry:key(entity)
end

---@param plan utility.Plan
---@param metatable table
---@param payload table What `core.unbox` gives back.
---@return userdata? program
---@return string? message
function program.new(plan, metatable, payload)
  local inputs = sources_of(plan)
  local lists, bindings = lists_of(plan)
  local gathers = {}
  local compiled, message
  local function regather()
    gather.fill(gathers, inputs, core.fields(compiled))
    core.gathering(compiled)
  end
  -- In the order of UT_RUNTIME_* in src/binding/program.h.
  ---@type any[]
  local runtime = {
    payload,
    false,
    column(plan.actions, "name"),
    OPTIONS,
    column(inputs, "values"),
    gathers,
    column(lists, readers.list),
    plan.select.choose and readers.selector(plan.select.choose) or false,
    core.select,
    identify,
    failure.recorder(inputs, lists),
    regather,
    runs.new_results,
    runs.kept[1],
    runs.kept[2],
    runs.returned[1],
    runs.returned[2],
  }
  for _, input in ipairs(inputs) do
    runtime[#runtime + 1] = input.read or false
    runtime[#runtime + 1] = input.key or false
  end
  compiled, message =
    core.program(plan, metatable, runtime, { inputs = inputs, lists = bindings, ffi = ffi })
  if not compiled then
    return nil, message
  end
  regather()
  by_plan[plan] = compiled
  return compiled
end

---What a host gives for an entity: false if nothing, and nil if the source is the script's.
---@param plan utility.Plan
---@param source integer Among the plan's inputs, and then its coordinates.
---@param entity any
---@return number|false|nil
function program.supplied(plan, source, entity)
  return (core.supplied(by_plan[plan], source, entity))
end

---False once it has been finalised.
---@type fun(compiled: userdata): boolean
program.is_alive = core.is_alive

---Has the host that supplies one program, if any, supply another.
---@type fun(from: userdata, heir: userdata): string?
program.inherit = core.inherit

return program
