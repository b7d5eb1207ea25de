-- Makes plans of a trace's definitions. A stand-in takes the place of each table and function of the
-- game's, and is the same wherever the trace meets that one.

local field = require "utility.declare.field"
local fields = require "utility.plan.fields"
local json = require "utility.files.json"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

---@class utility.tune.StandIns
---@field private tables table<integer, table> By source.
---@field private functions table<integer, function>
---@field private identities table<string, table> By an input's definition.
---@field private common table<string, table> The same, of those that have no source.
local StandIns = {}
StandIns.__index = StandIns

local CURE = "give the brain's own file in place of the trace"

local is_stand_in = setmetatable({}, { __mode = "k" })

---@param what string
---@return function
local function absent_function(what)
  local function absent()
    error(("%s is a function of the game's, which a trace cannot hold; %s"):format(what, CURE), 0)
  end
  is_stand_in[absent] = true
  return absent
end

---@param sibling? utility.tune.StandIns Of another trace of the game, which numbers its sources apart.
---@return utility.tune.StandIns
function StandIns.new(sibling)
  local common = sibling and sibling.common or {}
  return setmetatable({ tables = {}, functions = {}, identities = {}, common = common }, StandIns)
end

---@private
---@param reader table An input, a list or a coordinate, as a trace has it.
---@return table|function
function StandIns:source(reader)
  local kind, number = reader.kind or "field", reader.source
  if kind == "field" or kind == "table" then
    self.tables[number] = self.tables[number] or {}
    return self.tables[number]
  end
  self.functions[number] = self.functions[number] or absent_function(text.quote(reader.name))
  return self.functions[number]
end

---@private
---@param reader table
---@return utility.plan.Field
function StandIns:field(reader)
  return field.check("trace", "field", reader.field or self:source(reader))
end

---@private
---@param given table
---@return utility.plan.Input
function StandIns:input(given)
  local entry = tables.merged(given, { label = value.label("input", given.name) })
  entry.source, entry.field = nil, given.kind == "field" and self:field(given) or nil
  entry.get = given.kind ~= "field" and given.source and self:source(given) or nil
  entry.values = given.values and {}
  for _, pair in ipairs(given.values or {}) do
    entry.values[pair[1] == json.null and {} or pair[1]] = pair[2]
  end
  -- As in a game, an implied input is known by what it reads, and a declared one as itself.
  local read, key = entry.field and fields.identity(entry.field) or entry.get, json.encode(given)
  local identities = given.source and self.identities or self.common
  identities[key] = identities[key] or {}
  entry.identity = given.implied and not (given.values or given.default) and read or identities[key]
  return entry
end

---@private
---@param given table
---@return utility.plan.List
function StandIns:list(given)
  local list = { name = given.name, kind = given.kind, label = value.label("list", given.name) }
  list.value = given.kind == "context" and given.name
    or given.kind == "field" and self:field(given)
    or given.kind ~= "around" and self:source(given)
    or nil
  list.space = given.space
  return list
end

---Gives a plan its `space`. A C game says nothing of the names that only unused inputs have.
---@private
---@param plan utility.Plan
---@param recorded table The definition's `space`.
function StandIns:add_space(plan, recorded)
  ---@type table, table
  local grids, space_fields = tables.by_name(recorded.grids), tables.by_name(recorded.fields)
  local space, is_added, places = { grids = {}, fields = {} }, {}, tables.places(plan.lists)
  local function add(list, key, item)
    list[#list + 1], is_added[key] = not is_added[key] and item or nil, true
  end
  local function add_field(name, of, is_object)
    if name and not (is_object and (name == "agent" or name == "target")) then
      local item = { name = name, label = value.label("field", name), of = of }
      item.field = space_fields[name] and self:field(space_fields[name]) or { keys = { name } }
      item.is_object = is_object
      add(space.fields, of .. " " .. name, item)
    end
  end
  for _, users in ipairs { plan.inputs, plan.lists } do
    for _, user in ipairs(users) do
      local about = tables.copy(user.space or {}) --[[@as table]]
      for _, option in ipairs { "grid", "walls", "cost" } do
        local name = about[option]
        if name then
          local grid = { name = name, label = value.label("grid", name) }
          grid.stand_in = grids[name] and grids[name].source and self:source(grids[name])
          add(space.grids, "grid " .. name, grid)
        end
      end
      add_field(about.from, "agent", true)
      add_field(about.to, "agent", true)
      for _, name in ipairs(about.facing or {}) do
        add_field(name, about.from == "agent" and "agent" or "target")
      end
      if about.list and not places[about.list] then
        table.insert(plan.lists, self:list { name = about.list, kind = "context" })
        places[about.list] = #plan.lists
      end
      about.list = places[about.list]
      user.space = user.space and about
      plan.space = user.space and space or plan.space
    end
  end
end

---@param whole utility.Plan What `definition.source` gave.
---@return utility.Plan
function StandIns:plan(whole)
  local plan = tables.merged(whole, { inputs = {}, lists = {}, position = {} })
  for i, input in ipairs(whole.inputs) do
    plan.inputs[i] = self:input(input)
  end
  for i, list in ipairs(whole.lists) do
    plan.lists[i] = self:list(list)
  end
  for i, axis in ipairs(whole.position) do
    plan.position[i] = { name = axis.name, field = self:field(axis) }
  end
  plan.space = nil
  self:add_space(plan, whole.space or { grids = {}, fields = {} })
  if whole.select.kind == "custom" then
    plan.select = { kind = "custom", choose = absent_function("the selector") }
  end
  return plan
end

---Why nothing can be scored under a plan, if that is so.
---@param plan utility.Plan
---@return string?
function StandIns.why_unscorable(plan)
  for _, goal in ipairs(plan.goals) do
    if goal.discontent and is_stand_in[plan.inputs[goal.discontent].get] then
      local format = "the discontent of goal %s is a function, which a trace cannot hold; %s"
      return format:format(text.quote(goal.name), CURE)
    end
  end
  return nil
end

return StandIns
