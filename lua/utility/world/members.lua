-- What a world holds: agents with their brains, and objects with their adverts. Each change goes to
-- the core first, then takes its events, and only then lets go of what it no longer needs. A
-- finaliser that broke in could drop a program that the core still has, so call each through
-- `states.exclusively`; `remove` and the swaps do that themselves.

local advert = require "utility.declare.advert"
local core = require("utility.core").world
local hooks = require "utility.world.hooks"
local observe = require "utility.world.observe"
local registry = require "utility.decide.registry"
local states = require "utility.world.state"
local tables = require "utility.tables"
local value = require "utility.declare.value"

local members = {}

---@param state utility.world.State
---@param slot integer
---@param use utility.world.Use|false
local function set_brain(state, slot, use)
  local old = state.brains[slot]
  state.brains[slot] = use
  state.simulated = state.simulated
    + (use and use.plan.simulate_goals and 1 or 0)
    - (old and old.plan.simulate_goals and 1 or 0)
end

---@param state utility.world.State
---@param agent any
---@param brain userdata
---@param interval number
---@return integer slot
function members.add(state, agent, brain, interval)
  local entity = state.registry:enter(agent, "agent")
  local key = registry.key(state.registry, entity)
  local use = states.use(state, brain, value.spec(brain).plan)
  states.reserve_slot(state)
  local slot = core.add(state.handle, entity, brain, interval, key)
  use.count = use.count + 1
  state.agents[slot], state.slots = agent, math.max(state.slots, slot)
  set_brain(state, slot, use)
  return slot
end

---@param state utility.world.State
---@param entity integer
---@param name? string Default: all.
local function release_adverts(state, entity, name)
  local adverts = state.adverts[entity]
  if not adverts then
    return
  end
  for offered, use in pairs(adverts) do
    if name == nil or offered == name then
      adverts[offered] = nil
      states.release(state, use, 1)
    end
  end
  state.adverts[entity] = next(adverts) and adverts or nil
end

---@param state utility.world.State
---@param entity integer
---@return any agent If it was one.
local function remove(state, entity)
  local slot = core.find(state.handle, entity)
  local use, agent = slot and state.brains[slot], slot and state.agents[slot]
  local result = core.remove(state.handle, entity, state.context, state.registry)
  if slot then
    set_brain(state, slot, false)
  end
  hooks.follow(state, result)
  if use then
    state.updater.removing(slot, agent)
    state.agents[slot], state.paused[slot] = false, state.paused[slot] and false
    states.release(state, use, 1)
  end
  release_adverts(state, entity)
  state.registry:forget(entity)
  return agent
end

---@param state utility.world.State
---@param entity integer
function members.remove(state, entity)
  local agent = states.exclusively(state, remove, state, entity)
  if agent then
    observe.notify(state, "removed", agent)
  end
  hooks.flush(state)
end

---@param state utility.world.State
---@param object any
---@param action utility.Action
function members.advertise(state, object, action)
  local program, plan = advert.program(action), advert.plan(action)
  local entity, name = state.registry:enter(object), plan.name --[[@as string]]
  local use, adverts = states.use(state, program, plan), state.adverts[entity] or {}
  local old = adverts[name]
  -- Counted first, so that the core never has a program that Lua could collect.
  state.adverts[entity], adverts[name] = adverts, use
  use.count = use.count + 1
  local ok, result =
    pcall(core.advertise, state.handle, entity, state.context, state.registry, program)
  if not ok then
    adverts[name] = old
    states.release(state, use, 1)
    error(result, 0)
  end
  hooks.follow(state, result)
  if old then
    states.release(state, old, 1)
  end
end

---@param state utility.world.State
---@param entity integer
---@param name? string
function members.withdraw(state, entity, name)
  hooks.follow(state, core.withdraw(state.handle, entity, state.context, state.registry, name))
  release_adverts(state, entity, name)
end

---Gives the actions that survived a swap their new code.
---@param state utility.world.State
---@param from utility.world.Use
---@param to utility.world.Use
---@param slots integer[]
local function move_actions(state, from, to, slots)
  local new_actions = tables.by_name(to.plan.actions)
  for _, slot in ipairs(slots) do
    if state.owners[slot] == from then
      state.actions[slot], state.owners[slot] = new_actions[state.actions[slot].name], to
      local running = state.routines[slot]
      if running and running.step == 1 and not running.thread then
        state.routines[slot] = nil
      end
      if not state.starting[slot] then
        hooks.activate(state, slot)
      end
    end
  end
end

---Gives another brain to one agent of a brain, or to all of them.
---@param state utility.world.State
---@param from utility.world.Use
---@param brain userdata
---@param only? integer A slot.
local function move_agents(state, from, brain, only)
  local slots = only and { only } or core.slots_of(state.handle, from.program)
  local to = states.use(state, brain, value.spec(brain).plan)
  local result = core.swap(state.handle, only, state.context, state.registry, from.program, brain)
  to.count = to.count + #slots
  for _, slot in ipairs(slots) do
    set_brain(state, slot, to)
  end
  hooks.follow(state, result)
  move_actions(state, from, to, slots)
  states.release(state, from, #slots)
end

---@param state utility.world.State
---@param old userdata
---@param new userdata
local function swap(state, old, new)
  local from = state.uses[old]
  if from and from.count > 0 and old ~= new then
    move_agents(state, from, new)
  end
end

---@param state utility.world.State
---@param old userdata
---@param new userdata
function members.swap(state, old, new)
  states.exclusively(state, swap, state, old, new)
  observe.notify(state, "swapped", old, new)
  hooks.flush(state)
end

---@param state utility.world.State
---@param slot integer
---@param brain userdata
function members.set_brain(state, slot, brain)
  local from = state.brains[slot] --[[@as utility.world.Use]]
  if from.program ~= brain then
    move_agents(state, from, brain, slot)
  end
end

---@param state utility.world.State
---@param old utility.Action
---@param new utility.Action
local function swap_advert(state, old, new)
  local from = state.uses[value.spec(old).program]
  if not from or from.count == 0 or old == new then
    return
  end
  local slots, count, name = {}, from.count, from.plan.name --[[@as string]]
  for slot = 1, state.slots do
    slots[#slots + 1] = state.owners[slot] == from and slot or nil
  end
  local to = states.use(state, advert.program(new), advert.plan(new))
  local result =
    core.swap(state.handle, nil, state.context, state.registry, from.program, to.program)
  to.count = to.count + count
  for _, adverts in pairs(state.adverts) do
    if adverts[name] == from then
      adverts[name] = to
    end
  end
  hooks.follow(state, result)
  move_actions(state, from, to, slots)
  states.release(state, from, count)
end

---Has the objects that offer one action offer another of that name. Those who are at it carry on.
---@param state utility.world.State
---@param old utility.Action
---@param new utility.Action
function members.swap_advert(state, old, new)
  states.exclusively(state, swap_advert, state, old, new)
  hooks.flush(state)
end

return members
