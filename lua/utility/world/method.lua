-- What all the methods of a world have in common: when one may be called, and how it finds the agent or
-- the object that it is given.

local check = require "utility.declare.check"
local hooks = require "utility.world.hooks"
local objects = require "utility.objects"
local states = require "utility.world.state"
local value = require "utility.declare.value"

local method = {}

---Those that have been defined, by name.
method.table = {}

---@param state utility.world.State
---@param place string
local function check_alive(state, place)
  if not states.is_alive(state) then
    check.fail(place, "the world has been collected; keep it for as long as a finaliser needs it")
  end
end

---@param state utility.world.State
---@param place string
function method.begin_change(state, place)
  if state.deciding then
    local who = "a finaliser or an input callback"
    check.fail(place, "%s may not change the world or explain it, nor may `id`; use a hook", who)
  end
  hooks.collect(state) -- There are events left only if memory ran out.
end

---Adds a method that callbacks may call. Its body is as for `define`.
---@param name string
---@param body fun(state: utility.world.State, place: string, ...: any): any
function method.define_query(name, body)
  local place = "world:" .. name
  method.table[name] = check.public(function(self, ...)
    local state = check.receiver(place, "world", self)
    check_alive(state, place)
    return body(state, place, ...)
  end)
end

---Adds a method that callbacks may not call. Its body gets the state and the method's place in
---messages, may make checks, and returns one value.
---@param name string
---@param body fun(state: utility.world.State, place: string, ...: any): any
---@param wrap? function In place of `check.public`.
function method.define(name, body, wrap)
  local place = "world:" .. name
  method.table[name] = (wrap or check.public)(function(self, ...)
    local state = check.receiver(place, "world", self)
    check_alive(state, place)
    method.begin_change(state, place)
    return body(state, place, ...)
  end)
end

---@param place string
---@param what string
---@param given any
function method.check_object(place, what, given)
  if not objects.is_valid(given) or value.spec(given) then
    check.refuse(place, what, "one of the game's own values, such as a table or an id", given)
  end
end

---Calls what may ask the game's `id` function, which must not change the world under a method that
---has already found a slot or an entity.
---@param state utility.world.State
---@param find fun(state: utility.world.State, object: any): any
---@param object any
---@return any
function method.look_up(state, find, object)
  if state.identify and not state.deciding then
    return (states.exclusively(state, find, state, object))
  end
  return find(state, object)
end

---@param state utility.world.State
---@param object any
---@return integer entity
function method.enter(state, object)
  return state.registry:enter(object)
end

---@param state utility.world.State
---@param agent any
---@return any
function method.id_of(state, agent)
  return state.identify and state.identify(agent) or agent
end

---@param state utility.world.State
---@param place string
---@param agent any
---@return integer
function method.check_agent(state, place, agent)
  local slot = method.look_up(state, states.slot_of, agent)
  if not slot then
    local format = "the agent, %s, is not in this world; add it first, or ask world:has"
    check.fail(place, format, check.show(agent))
  end
  return slot --[[@as integer]]
end

return method
