-- Keeps a copy in C of all that a game's brains read, and binds it by name to a compiled brain or a host.
local c = require "support.together.c"

local Sources = {}
Sources.__index = Sources

local FETCHED = { field = true, callback = true, gate = true }

local function raw_number(input, ...)
  local raw
  if input.get then
    raw = input.get(...)
  else
    raw = (...)[input.field.keys[1]]
  end
  if input.kind == "gate" or type(raw) == "boolean" then
    return raw and 1 or 0
  elseif input.is_object then
    return raw and raw.id or -1
  end
  return input.values and input.values[raw] or not input.values and raw or input.default or 0
end

-- The values in C of an input, a coordinate or a field of the plan's space. One name is one value in all
-- the brains of a game.
function Sources:values_of(input)
  if input.kind ~= "discontent" and not self.values[input.name] then
    local is_pair = input.of == "pair"
    self.values[input.name] = c.new_values(is_pair and #self.game.agents + 1 or 1, self.room)
    table.insert(
      is_pair and self.of_pairs or input.of == "context" and self.of_context or self.of_one,
      input
    )
  end
  return self.values[input.name]
end

local function bind_inputs(self, plan, bind)
  for _, input in ipairs(plan.inputs) do
    if FETCHED[input.kind] or input.kind == "discontent" then
      bind(input.name, self:values_of(input), input.kind == "field", input.of)
    end
  end
  for _, input in ipairs(plan.space and plan.space.fields or {}) do
    bind(input.name, self:values_of(input), true, input.of)
  end
end

local function bind_lists(self, plan, bind)
  local scene = self.game.scene
  for _, list in ipairs(plan.lists) do
    local shared = list.kind == "context" and scene.context[list.value] or list.value
    if list.kind ~= "around" then
      bind(list.name, shared == scene.lists[1] and 1 or shared == scene.lists[2] and 2 or nil)
    end
  end
end

function Sources:coordinate(axis)
  return self:values_of { name = axis, field = { keys = { axis } } }
end

-- C refuses a name that no action comes to use. Any other is missed at the first decision.
local bind_if_used = pcall

function Sources:bind_compiled(sources, plan)
  bind_inputs(self, plan, function(...)
    bind_if_used(c.bind, sources, ...)
  end)
  bind_lists(self, plan, function(...)
    bind_if_used(c.bind_targets, sources, ...)
  end)
  for _, axis in ipairs(plan.position) do
    bind_if_used(c.bind, sources, axis.name, self:coordinate(axis.name), true)
  end
  for _, grid in ipairs(plan.space and plan.space.grids or {}) do
    bind_if_used(c.bind_grid, sources, grid.name, grid.value or self.game.scene.context[grid.name])
  end
end

function Sources:bind_host(host, plan)
  bind_inputs(self, plan, function(...)
    c.host_bind(host, ...)
  end)
  bind_lists(self, plan, function(...)
    c.host_bind_targets(host, ...)
  end)
  for _, axis in ipairs(plan.position) do
    c.host_bind(host, axis.name, self:coordinate(axis.name), true, "agent")
  end
end

-- What an input of a pair gives never changes.
function Sources:add_target(target)
  self.is_target[target or "none"] = true
  for _, input in ipairs(self.of_pairs) do
    local values = self.values[input.name]
    for row, agent in ipairs(self.game.agents) do
      c.set_value(values, row, target and target.id or 0, raw_number(input, agent, target))
    end
  end
end

function Sources:copy_lists()
  for side, list in ipairs(self.game.scene.lists) do
    local ids = {}
    for i, target in ipairs(list) do
      ids[i] = target.id
      if not self.is_target[target] then
        self:add_target(target)
      end
    end
    c.set_list(side, ids)
  end
end

-- Brings the copy up to date with the game. Bind every brain first.
function Sources:update()
  local game = self.game
  if not self.is_target.none then
    self:add_target(nil)
    game.changed[game.scene.context] = true
  end
  if next(game.changed) then
    self:copy_lists()
  end
  for object in pairs(game.changed) do
    local is_context = object == game.scene.context
    for _, input in ipairs(is_context and self.of_context or self.of_one) do
      local place = is_context and 0 or object.id
      c.set_value(self.values[input.name], 0, place, raw_number(input, object))
    end
    game.changed[object] = nil
  end
end

-- `room` is above the id of every object that the game will have.
return function(game, room)
  local self = { game = game, room = room, values = {}, is_target = {} }
  self.of_one, self.of_pairs, self.of_context = {}, {}, {}
  setmetatable(self, Sources):copy_lists()
  self.is_target = {}
  for _, agent in ipairs(game.agents) do
    c.set_own_list(agent.id, agent.side)
  end
  return self
end
