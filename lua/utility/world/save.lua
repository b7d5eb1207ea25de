-- Gives a save's objects labels that outlive the process, and finds them again. The core writes and
-- reads all the rest; docs/reference/saves.md has the format.

local check = require "utility.declare.check"
local core = require("utility.core").world
local hooks = require "utility.world.hooks"
local objects = require "utility.objects"
local pause = require "utility.world.pause"
local points = require "utility.decide.points"
local states = require "utility.world.state"
local text = require "utility.text"

local save = {}

local tointeger = math["tointeger"] or function() end

---@param state utility.world.State
---@param object any
---@return any id A string or a number, if it has one.
local function id_of(state, object)
  if points.entity(object) then
    return points.label(points.entity(object) --[[@as integer]])
  elseif state.identify then
    return state.identify(object)
  elseif type(object) == "number" or type(object) == "string" then
    return object
  end
  return objects.peek(object, "id")
end

---@param number number
---@return string?
local function write_number(number)
  if number ~= number or math.abs(number) == math.huge then
    return nil
  end
  return tointeger(number) and ("%d"):format(number) or text.number(number + 0)
end

---`12` and `'bob` are values that are their own ids; `#12` and `#'bob` are the ids of objects; and a
---point's starts with `@`.
---@param state utility.world.State
---@param object any
---@return string?
local function label_of(state, object)
  local id = id_of(state, object)
  if points.entity(object) then
    return id
  end
  local written = type(id) == "string" and "'" .. text.percent_escaped(id, "[^!-$&-~]")
    or type(id) == "number" and write_number(id)
  return written and (rawequal(id, object) and "" or "#") .. written or nil
end

---@param label string
---@return any id Nil if the label is not valid.
---@return boolean is_value
local function read_label(label)
  local mark, written = label:match("^(#?)(.*)$")
  if written:sub(1, 1) == "'" then
    return text.percent_unescaped(written:sub(2)), mark == ""
  end
  return text.parse_number(written), mark == ""
end

local SAME_ID = "two %ss have the id %s; give each its own"
local NOUNS = { agent = "an agent", advertiser = "an object that advertises", target = "a target" }

---@param state utility.world.State
---@return string
function save.write(state)
  local kinds, entities = core.list_objects(state.handle)
  local labels, taken = {}, { agent = {}, advertiser = {}, target = {} }
  for i, kind in ipairs(kinds) do
    local object = state.registry:value(entities[i])
    local label = label_of(state, object) or ""
    if label == "" then
      local format = "%s has no id: it must be a string or a finite number, got %s; give it an id "
        .. "field, or give the world an id function"
      check.fail("world:save", format, NOUNS[kind], check.show(id_of(state, object)))
    elseif taken[kind][label] then
      check.fail("world:save", SAME_ID, kind, check.show(id_of(state, object)))
    end
    labels[i], taken[kind][label] = label, true
  end
  return core.save(state.handle, labels)
end

---@param state utility.world.State
---@return table<string, table<any, any>> objects Agents and advertisers, by kind and id.
local function known_objects(state)
  local known = { agent = {}, advertiser = {}, target = {} }
  local kinds, entities = core.list_objects(state.handle)
  for i, kind in ipairs(kinds) do
    local object = state.registry:value(entities[i])
    local id = kind ~= "target" and id_of(state, object)
    if objects.is_valid(id) then
      if known[kind][id] then
        check.fail("world:restore", SAME_ID, kind, check.show(id))
      end
      known[kind][id] = object
    end
  end
  return known
end

---@param state utility.world.State
---@param label string
---@param candidates table<any, any> Those of its kind that the world has.
---@param kind string
---@param resolve? fun(id: any, context: any): any
---@return any object
local function find(state, label, candidates, kind, resolve)
  local id, is_value = read_label(label)
  local point = id == nil and points.of_label(label)
  if point then
    return point
  elseif id == nil then
    check.fail("world:restore", "the save is damaged: %s is no id", text.quote(label))
  elseif candidates[id] or kind == "agent" then
    return candidates[id]
  elseif resolve then
    return resolve(id, state.context)
  elseif kind == "target" and not is_value then
    local format = "the save has a target with the id %s; pass a function that finds it"
    check.fail("world:restore", format, check.show(id))
  end
  return is_value and id or nil
end

---@param state utility.world.State
---@param found any[]
---@param count integer
---@return (integer|false)[] entities
local function enter_all(state, found, count)
  local entities = {}
  for i = 1, count do
    entities[i] = objects.is_valid(found[i]) and state.registry:enter(found[i])
  end
  return entities
end

---@param state utility.world.State
---@param saved string
---@param resolve? fun(id: any, context: any): any
function save.restore(state, saved, resolve)
  local kinds, labels = states.exclusively(state, core.read_objects, state.handle, saved)
  if not kinds then
    check.fail("world:restore", "%s", labels)
  end
  local known, found = states.exclusively(state, known_objects, state), {}
  for i, kind in ipairs(kinds) do
    found[i] = find(state, labels[i], known[kind], kind, resolve)
  end
  local entities = states.exclusively(state, enter_all, state, found, #kinds)
  hooks.collect(state)
  if state.paused[1] ~= nil or saved:find("\npaused ", 1, true) then
    pause.reserve(state)
  end
  core.restore(state.handle, saved, entities)
  state.now = core.time(state.handle)
  hooks.collect(state)
  pause.follow_restore(state)
  hooks.flush(state)
end

return save
