-- Worlds as a game sees them: each method checks its arguments and passes them on.

local box = require("utility.core").box
local check = require "utility.declare.check"
local core = require("utility.core").world
local decide = require "utility.world.decide"
local hooks = require "utility.world.hooks"
local limits = require "utility.plan.limits"
local members = require "utility.world.members"
local method = require "utility.world.method"
local new_updater = require "utility.world.updates"
local objects = require "utility.objects"
local pause = require "utility.world.pause"
local report = require "utility.decide.report"
local save = require "utility.world.save"
local snapshots = require "utility.world.snapshot"
local states = require "utility.world.state"
local tables = require "utility.tables"
local text = require "utility.text"
local tick = require "utility.world.tick"
local unbox = require("utility.core").unbox
local value = require "utility.declare.value"

local require = require -- For what is loaded on first use, when a sandbox may have taken it away.

local world = {}

local SEED = { min = -2 ^ 63, max = 2 ^ 63, whole = true, wanted = "a whole number" }
local BUDGET =
  { min = 0, max = limits.count.max, whole = true, wanted = "a whole number from 0 to 2147483647" }
local NO_OPTIONS = {}

local begin_change, define, define_query = method.begin_change, method.define, method.define_query
local check_agent, check_object = method.check_agent, method.check_object
local enter, id_of, look_up = method.enter, method.id_of, method.look_up

local methods = method.table
local metatable = value.metatable("world", methods)
local snapshot_metatable = value.metatable("snapshot")

local check_add_options = check.options { interval = limits.unsigned, paused = check.boolean }
local check_tick_options = check.options { budget = BUDGET }

local check_changes = check.options {
  interval = limits.unsigned,
  paused = check.boolean,
  brain = function(place, what, given)
    check.brain(place, what, given)
    return given
  end,
}

local check_options = check.options {
  seed = SEED,
  budget = limits.count,
  on_error = check.callback,
  id = check.callback,
  context = check.anything,
}

---@param options? utility.WorldOptions
---@return utility.World
function world.new(options)
  local state = states.new(check_options("u.world", options))
  state.updater = new_updater(state)
  return box(metatable, state)
end

---What the world runs for a brain or an advert of the game's.
---@generic T
---@param state utility.world.State
---@param given T
---@return T
local function as_tuned(state, given)
  return state.tunings and state.tunings:tuned(given) or given
end

define("add", function(state, place, agent, brain, options)
  check_object(place, "the agent", agent)
  check.brain(place, "the brain", brain)
  options = objects.is_nil(options) and NO_OPTIONS or check_add_options(place, options)
  if look_up(state, states.slot_of, agent) then
    local format = "the agent, %s, is already in this world; remove it first"
    check.fail(place, format, check.show(look_up(state, id_of, agent)))
  end
  local interval = options.interval or 0
  local slot =
    states.exclusively(state, members.add, state, agent, as_tuned(state, brain), interval)
  if options.paused then
    pause.set(state, slot, true)
  end
end)

define("set", function(state, place, agent, changes)
  check_agent(state, place, agent)
  if objects.is_nil(changes) then
    check.refuse(place, "the changes", "a table, such as { paused = true }", changes)
  end
  changes = check_changes(place, changes)
  local brain = changes.brain and as_tuned(state, changes.brain)
  local slot = check_agent(state, place, agent) -- Tuning may have run the game's code.
  if brain then
    states.exclusively(state, members.set_brain, state, slot, brain)
  end
  if changes.interval then
    core.set_interval(state.handle, slot, changes.interval)
  end
  if changes.paused ~= nil then
    pause.set(state, slot, changes.paused)
  end
  hooks.flush(state)
end)

define("remove", function(state, place, object)
  check_object(place, "the object", object)
  local entity = look_up(state, states.entity_of, object)
  if entity then
    members.remove(state, entity)
  end
end)

---Unlike the full check, it makes no garbage.
---@param options any
---@return integer?
local function plain_budget(options)
  local key, budget = next(type(options) == "table" and options or NO_OPTIONS)
  local is_plain = rawequal(key, "budget")
    and not next(options, key)
    and check.obeys(budget, BUDGET)
  return is_plain and budget or nil
end

---The checks take as long as all the rest of a small world's tick, so only a wrong call makes them.
---@param refuse function
---@return function
local function unless_plainly_right(refuse)
  local run, is_alive, longest = tick.run, states.is_alive, limits.unsigned.max
  return check.keeping_caller(function(self, dt, options)
    local state = unbox(self)
    if
      not (state and state.is == "world" and is_alive(state))
      or not (type(dt) == "number" and dt >= 0 and dt <= longest)
      or (state.ticking or state.running_hooks or state.deciding)
    then
      error(select(2, check.try(refuse, self, dt)), check.CALLER)
    elseif not options then
      return run(state, dt)
    end
    local budget = plain_budget(options)
    if not budget then
      local checked, message = check.try(check_tick_options, "world:tick", options)
      budget = (checked or error(message, check.CALLER)).budget
    end
    return run(state, dt, budget)
  end)
end

define("tick", function(_, place, dt)
  check.number(place, "dt", dt, limits.unsigned)
  local other_cause = "If no hook is ticking it, one has yielded, which is for run and steps"
  check.fail(place, "a hook may not tick its own world; let the game's loop do it. %s", other_cause)
end, unless_plainly_right)

define("finish", function(state, place, agent, ok)
  local slot = check_agent(state, place, agent)
  if not objects.is_nil(ok) then
    check.flag(place, "ok", ok)
  end
  hooks.stop(state, slot, ok == false and "failed" or "done")
end)

define("cancel", function(state, place, agent)
  hooks.stop(state, check_agent(state, place, agent), "cancelled")
end)

define("wake", function(state, place, agent)
  core.wake(state.handle, check_agent(state, place, agent))
end)

---@param state utility.world.State
---@param slot? integer
---@return string? action
---@return any target
---@return number? score
local function current_of(state, slot)
  local action = slot and state.actions[slot]
  if not action then
    return nil
  end
  return action.name, state.targets[slot] or nil, (core.progress(state.handle, slot))
end

define("decide", function(state, place, agent)
  decide(state, check_agent(state, place, agent))
  return look_up(state, states.slot_of, agent) -- Its hooks may have removed it.
end, function(call)
  return check.keeping_caller(function(self, agent)
    local slot, message = check.try(call, self, agent)
    if message then
      error(message, check.CALLER)
    end
    return current_of(unbox(self), slot)
  end)
end)

---@param state utility.world.State
---@param place string
---@param problem string
---@param name string
---@param names string[] Those that it could have been, besides the brain's actions.
---@param slot integer
local function refuse_name(state, place, problem, name, names, slot)
  for _, own in ipairs(state.brains[slot].plan.actions) do
    names[#names + 1] = own.name
  end
  local hint = text.nearest(name, names) ~= name and text.did_you_mean(name, names)
  check.fail(place, "%s%s", text.printable(problem), hint or "")
end

---@param place string
---@param given any An action or its name.
---@return string
local function check_action_name(place, given)
  local spec = value.spec(given, "action")
  return spec and spec.name or check.name(place, "the action's name", given)
end

define("force", function(state, place, agent, action, target)
  local slot, name = check_agent(state, place, agent), check_action_name(place, action)
  local entity
  if not objects.is_nil(target) then
    check_object(place, "the target", target)
    entity = look_up(state, enter, target)
  end
  local problem = core.force(state.handle, slot, name, entity)
  if problem then
    refuse_name(state, place, problem, name, text.sorted_keys(state.adverts[entity] or {}), slot)
  end
end)

define("claim", function(state, place, agent, object, name)
  local slot = check_agent(state, place, agent)
  check_object(place, "the object", object)
  check.name(place, "the claim's name", name)
  return core.claim(state.handle, slot, look_up(state, enter, object), name)
end)

define("release", function(state, place, agent, object, name)
  local slot = check_agent(state, place, agent)
  check_object(place, "the object", object)
  check.name(place, "the claim's name", name)
  local entity = look_up(state, states.entity_of, object)
  return entity ~= nil and core.release(state.handle, slot, entity, name)
end)

define_query("holders", function(state, place, object, name)
  check_object(place, "the object", object)
  name = not objects.is_nil(name) and check.name(place, "the claim's name", name) or nil
  local holders = core.holders(state.handle, look_up(state, states.entity_of, object), name)
  for i = 1, #holders do
    holders[i] = state.agents[holders[i]]
  end
  return holders
end)

define_query("cooldown", function(state, place, agent, action, time)
  if not objects.is_nil(time) then
    begin_change(state, place)
    check.number(place, "the time", time, limits.unsigned)
  end
  local slot, group = check_agent(state, place, agent), value.spec(action, "group")
  local name = group and group.name or check_action_name(place, action)
  local left, problem = core.cooldown(state.handle, slot, name, time)
  if not left then
    local groups = tables.by_name(state.brains[slot].plan.groups or {})
    refuse_name(state, place, problem, name, text.sorted_keys(groups), slot)
  end
  return left
end)

---@param state utility.world.State
---@param slot integer
---@param only_plan? true
---@return any # The data of a report, or a plan.
local function explain(state, slot, only_plan)
  local handle, context, registry = state.handle, state.context, state.registry
  local ok, result =
    states.exclusively(state, core.explain, handle, slot, context, registry, only_plan)
  if not ok then
    error(result, 0)
  end
  return result
end

define("explain", function(state, place, agent)
  return report.wrap(explain(state, check_agent(state, place, agent)))
end)

define("plan", function(state, place, agent)
  return explain(state, check_agent(state, place, agent), true)
end)

define("swap", function(state, place, old, new)
  check.brain(place, "the old brain", old)
  check.brain(place, "the new brain", new)
  if state.tunings then
    old, new = state.tunings:replace(old, new)
  end
  members.swap(state, old, new)
end)

define("advertise", function(state, place, object, action)
  check_object(place, "the object", object)
  check.action(place, "the action", action)
  states.exclusively(state, members.advertise, state, object, as_tuned(state, action))
  hooks.flush(state)
end)

define("withdraw", function(state, place, object, action)
  check_object(place, "the object", object)
  local name = not objects.is_nil(action) and check_action_name(place, action) or nil
  local entity = look_up(state, states.entity_of, object)
  if entity then
    states.exclusively(state, members.withdraw, state, entity, name)
    hooks.flush(state)
  end
end)

define("record", function(...)
  return require "utility.world.record"(...)
end, check.fallible)

define("watch", function(...)
  return require "utility.world.watch"(...)
end)

define("save", function(state)
  return (states.exclusively(state, save.write, state))
end)

define("restore", function(state, place, saved, resolve)
  if type(saved) ~= "string" then
    check.refuse(place, "the save", "the string that world:save returned", saved)
  elseif not objects.is_nil(resolve) then
    check.callback(place, "resolve", resolve)
  end
  save.restore(state, saved, resolve)
end)

---@param state utility.world.State
---@param place string
local function check_between_ticks(state, place)
  if state.ticking or state.running_hooks then
    check.fail(place, "call it from the game's loop, not from a hook or during a tick")
  end
end

---@param state utility.world.State
---@param place string
---@param what string
---@param given any
---@return utility.world.Snapshot
local function check_snapshot(state, place, what, given)
  local snapshot = value.spec(given, "snapshot")
  if not snapshot then
    check.refuse(place, what, "what world:snapshot returned", given)
  elseif snapshot.state ~= state then
    check.fail(place, "%s is another world's; to move a state, use save and restore", what)
  elseif not states.is_alive(snapshot) then
    check.fail(
      place,
      "the snapshot has been collected; keep it for as long as a finaliser needs it"
    )
  end
  return snapshot
end

define("snapshot", function(state, place, into)
  check_between_ticks(state, place)
  if rawequal(into, nil) then
    into = box(snapshot_metatable, snapshots.new(state))
  end
  snapshots.take(check_snapshot(state, place, "the snapshot to refill", into))
  return into
end)

define("rewind", function(state, place, snapshot)
  check_between_ticks(state, place)
  snapshots.rewind(check_snapshot(state, place, "the snapshot", snapshot))
end)

---For the methods that only read, which a game may call for every agent in every frame.
---@param place string
---@param self any
---@return utility.world.State
local function readable(place, self)
  local state = value.spec(self, "world")
  if not state then
    error(select(2, check.try(check.receiver, place, "world", self)), 3)
  end
  return state
end

---@param agent any
---@return boolean
function methods:has(agent)
  return states.slot_of(readable("world:has", self), agent) ~= nil
end

---@return number
function methods:time()
  return core.time(readable("world:time", self).handle)
end

---@param agent any
---@return string? action
---@return any target
---@return number? score
function methods:current(agent)
  local state = readable("world:current", self)
  return current_of(state, states.slot_of(state, agent))
end

return world
