-- A plan as plain data, for the `definition` of a trace. docs/reference/recording.md has it.

local fields = require "utility.plan.fields"
local json = require "utility.files.json"
local options = require "utility.plan.options"
local space_data = require "utility.files.trace.space_data"
local tables = require "utility.tables"
local text = require "utility.text"

---Gives the number by which a trace knows one of the game's tables, functions or grids.
---@alias utility.files.NumberSource fun(source: any): integer

local HOOKS = options.affecting("hooks")

---Has `data` say where its values come from.
---@param data table
---@param source any A field's identity, a function, a list, or nil.
---@param number_source utility.files.NumberSource
---@return table data
local function with_source(data, source, number_source)
  data.field = type(source) == "string" and source or nil
  data.source = source and not data.field and number_source(source) or nil
  return data
end

---@param values table<any, number>
---@return any[][] pairs In the order of their text.
local function pairs_of(values)
  local written, by_text = {}, {}
  for key, raw in pairs(values) do
    local kind = type(key)
    local pair = { json.null, raw }
    if kind == "string" or kind == "number" or kind == "boolean" then
      pair[1] = key
    end
    written[#written + 1] = json.encode(pair)
    by_text[written[#written]] = pair
  end
  table.sort(written, text.before)
  for i, line in ipairs(written) do
    written[i] = by_text[line]
  end
  return written
end

---@param input utility.plan.Input
---@param number_source utility.files.NumberSource
---@return table
local function input_data(input, number_source)
  local data = tables.copy(input) --[[@as table]]
  data.label, data.identity, data.get = nil, nil, nil
  data.values = input.values and pairs_of(input.values)
  return with_source(data, input.field and fields.identity(input.field) or input.get, number_source)
end

---@param list utility.plan.List
---@param number_source utility.files.NumberSource
---@return table
local function list_data(list, number_source)
  local source = list.kind == "field" and fields.identity(list.value) or list.value
  local data = { name = list.name, kind = list.kind }
  return list.kind == "context" and data or with_source(data, source, number_source)
end

---What the names in a plan's spaces stand for.
---@param space utility.plan.SpaceSources
---@param number_source utility.files.NumberSource
---@return table
local function sources_data(space, number_source)
  local data, is_listed = { grids = {}, fields = {} }, {}
  for i, grid in ipairs(space.grids) do
    data.grids[i] = with_source({ name = grid.name }, grid.value, number_source)
  end
  for _, each in ipairs(space.fields) do
    if not is_listed[each.name] then
      is_listed[each.name] = true
      local source = fields.identity(each.field)
      table.insert(data.fields, with_source({ name = each.name }, source, number_source))
    end
  end
  return data
end

---Actions or groups, as declared and without their hooks.
---@param planned utility.plan.Action[]
---@return table[]
local function declared_data(planned)
  local list = {}
  for i, item in ipairs(planned) do
    list[i] = tables.copy(item.own or item)
    for _, hook in ipairs(HOOKS) do
      list[i][hook.name] = nil
    end
  end
  return list
end

---@param plan utility.Plan
---@param number_source utility.files.NumberSource
---@return table
return function(plan, number_source)
  local data = tables.copy(plan) --[[@as table]]
  data.inputs, data.lists, data.position = {}, {}, {}
  for i, input in ipairs(plan.inputs) do
    data.inputs[i] = input_data(input, number_source)
    data.inputs[i].space = space_data(plan, input)
  end
  for i, list in ipairs(plan.lists) do
    data.lists[i] = list_data(list, number_source)
    data.lists[i].space = space_data(plan, list)
  end
  for i, axis in ipairs(plan.position) do
    data.position[i] = with_source({ name = axis.name }, fields.identity(axis.field), number_source)
  end
  data.space = plan.space and sources_data(plan.space, number_source)
  data.actions = declared_data(plan.actions)
  data.groups = plan.groups and declared_data(plan.groups)
  data.select = tables.copy(plan.select)
  data.select.choose = nil
  return data
end
