-- Compiles a plan, and gives the binding the Lua values that it reads inputs and targets with.

local core = require "utility.core"
local enter_list = require("utility.decide.lists").enter
local failure = require "utility.decide.failure"
local ffi = require "utility.decide.ffi"
local fields = require "utility.plan.fields"
local loops = require "utility.decide.callback_loops"
local objects = require "utility.objects"
local points = require "utility.decide.points"
local readers = require "utility.decide.readers"
local registry = require "utility.decide.registry"
local runs = require "utility.decide.callback_runs"
local support = require "utility.decide.method_support"
local tables = require "utility.tables"
local text = require "utility.text"

---An input of the plan, a coordinate, a field of its `space`, a list or a grid, as the binding reads it.
---@class utility.decide.Source
---@field kind string
---@field of string
---@field label string
---@field implied? boolean
---@field is_fact? true
---@field field? utility.plan.Field
---@field keys? string[] Those of its field, or the name of a list in the context.
---@field path? string The keys of its field, if a host's field of that name can stand for it.
---@field read? function|table|utility.Grid Or else the list or the grid itself.
---@field shared? boolean It is one list for all agents.
---@field values? table
---@field default? number
---@field share string Equal for sources, of any brain, that give the same values.

local STRINGS = { "context", "current", "target", "__index" }

local program = {}

program.methods = core.methods(support)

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
    keys = field and field.keys,
    path = field and not input.values and fields.path(field) or nil,
    read = field and readers.field(field, input.of) or input.get,
    values = input.values,
    default = input.default,
    share = share_name(input.kind .. " " .. input.of, input.identity or input),
  }
end

---Tells the core which of a brain's coordinates a field of a grid's position is.
---@param field utility.plan.Field
---@return string
function program.position_key(field)
  return share_name("field agent", fields.identity(field))
end

---The plan's inputs, then each coordinate of the agent and of the target, as the core has them.
---@param plan utility.Plan
---@return utility.decide.Source[]
local function sources_of(plan)
  local sources = {}
  for i, input in ipairs(plan.inputs) do
    sources[i] = source_of(input)
  end
  for _, fact in ipairs(plan.facts or {}) do
    sources[fact.input].is_fact = not fact.is_mapped or nil
  end
  for _, axis in ipairs(plan.position) do
    for _, of in ipairs { "agent", "target" } do
      sources[#sources + 1] = source_of {
        kind = "field",
        of = of,
        label = "position " .. text.quote(axis.name),
        implied = true,
        field = axis.field,
        identity = fields.identity(axis.field),
      }
    end
    local of_target = sources[#sources]
    if plan.position[3] and of_target.path then
      of_target.read =
        readers.refusing_flat_points(of_target.read --[[@as function]], of_target.path)
    end
  end
  return sources
end

---@param list utility.plan.List
---@return utility.decide.Source
local function source_of_list(list)
  local kind, value = list.kind, list.value
  local source = { kind = "callback", of = "agent", label = list.label, read = value }
  if kind == "field" then
    source.kind, source.field, source.keys = "field", value, value.keys
    source.read = readers.field(value, "agent")
    value = fields.identity(value)
  elseif kind == "context" then
    source.kind, source.keys, source.read = "field", { value }, readers.context_list(value)
  end
  source.shared = kind == "table" or kind == "context"
  source.share = share_name("list " .. kind, value or list)
  return source
end

---One that holds an object counts as a callback, so that nothing takes it for a number.
---@param planned utility.plan.SpaceField
---@return utility.decide.Source
local function source_of_space_field(planned)
  local like = tables.copy(planned) --[[@as table]]
  like.kind, like.identity =
    planned.is_object and "callback" or "field", fields.identity(planned.field)
  like.implied = true
  return source_of(like)
end

---@param grid utility.plan.Grid
---@return utility.decide.Source
local function source_of_grid(grid)
  if grid.value and grid.has_points then
    points.number(grid.value)
  end
  return {
    kind = "field",
    of = "context",
    label = grid.label,
    keys = { grid.name },
    read = grid.value or readers.context_grid(grid.name),
    share = share_name("grid", grid.value or grid.name),
  }
end

---The binding finds these by their titles, since the core leaves out what no action uses.
---@param sources table
---@param items? table[]
---@param kind? string What comes before the name; by default, what it is a field of.
---@param source_of_item fun(item: any): utility.decide.Source
local function add_titled(sources, items, kind, source_of_item)
  for _, item in ipairs(items or {}) do
    sources[#sources + 1] = source_of_item(item)
    sources[(kind or item.of) .. " " .. item.name] = #sources
  end
end

---@param plan utility.Plan
---@param metatable table
---@param contents table What `core.unbox` gives back.
---@return userdata? program
---@return string? message
function program.new(plan, metatable, contents)
  local sources, space = sources_of(plan), plan.space
  add_titled(sources, space and space.fields, nil, source_of_space_field)
  local input_count = #sources
  add_titled(sources, plan.lists, "list", source_of_list)
  add_titled(sources, space and space.grids, "grid", source_of_grid)
  -- In the order of UT_REF_* and UT_SOURCE_* in src/binding/fetch/program.h.
  ---@type any[]
  local refs = {
    contents,
    false,
    false,
    tables.names(plan.actions),
    STRINGS,
    plan.select.choose and readers.selector(plan.select.choose) or false,
    core.ask_selector,
    registry.key,
    enter_list,
    failure.recorder(sources),
    core.mark,
    core.mark_or_trace,
    objects.unboxed_field,
    runs.new_results,
    runs.of_entities,
    runs.of_pairs,
    runs.of_own_targets,
    runs.of_own_pairs,
  }
  for _, source in ipairs(sources) do
    refs[#refs + 1] = source.read or false
    refs[#refs + 1] = source.keys or source.field and source.field.table or false
    refs[#refs + 1] = source.keys and source.keys[1] or false
    refs[#refs + 1] = source.values or false
    refs[#refs + 1] = loops.of(source)
  end
  return core.program(plan, metatable, refs, sources, input_count, ffi)
end

---A program that shares with its parent all that their plans share, and how many actions it does not
---share; or else nil and a message. The plan is what `params.apply` made of the parent's.
---@type fun(parent: userdata, plan: utility.Plan, metatable: table, contents: table): userdata?, integer|string
program.variant = core.variant

---False once it has been finalised.
---@type fun(compiled: userdata): boolean
program.is_alive = core.is_alive

---Has the host that supplies one program, if any, supply another.
---@type fun(from: userdata, to: userdata): string?
program.inherit = core.inherit

return program
