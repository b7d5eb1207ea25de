-- The Lua side of a world. The core knows who does what; this knows the values and the code. It
-- follows the core through events, and an agent's entries are found by its slot there.

local RandomLists = require "utility.world.random_lists"
local core = require("utility.core").world
local objects = require "utility.objects"
local registry = require "utility.decide.registry"
local selectors = require "utility.plan.selectors"
local xpcall = require("utility.runtime").xpcall

local state = {}

-- Lua empties an entry as soon as it has decided to finalise the handle, which it may then do at
-- any moment, even if another finaliser revives the world.
local living = setmetatable({}, { __mode = "kv" })

---A brain or an advertised action that the world is using.
---@class utility.world.Use
---@field program userdata
---@field key lightuserdata
---@field plan utility.Plan
---@field count integer How many agents or adverts.
---@field random? utility.world.RandomBrain

---Per-slot lists hold false for nothing, so that they never have to grow in the middle of a change.
---@class utility.world.State
---@field is "world"
---@field handle userdata
---@field context any
---@field identify? fun(object: any): any
---@field on_error? fun(message: string, agent: any, context: any)
---@field registry utility.decide.Registry
---@field now number
---@field dt number
---@field programs table<lightuserdata, userdata> Only the handle changes it.
---@field uses table<lightuserdata|userdata, utility.world.Use> By key and by program.
---@field members_stamp number|false Cleared as agents, brains or adverts change; see snapshot.lua.
---@field activity_stamp number|false Cleared as `actions`, `owners`, `targets` or `updates` do.
---@field random_lists utility.world.RandomLists Empty if the world has an `id` function.
---@field adverts table<integer, table<string, utility.world.Use>> By entity and name.
---@field slots integer How long the per-slot lists are.
---@field agents any[]
---@field brains (utility.world.Use|false)[]
---@field actions (utility.plan.Action|false)[]
---@field owners (utility.world.Use|false)[] Whose action each is: the brain's or an advert's.
---@field targets any[]
---@field starting (integer|false)[] While the action's start is queued, where its entry ends.
---@field paused boolean[] It is only as long as it has needed to be.
---@field groups_started integer[] See groups.lua. It too is only as long as it has needed to be.
---@field entering table<integer, integer> While groups' starts are queued, where their entry ends.
---@field updates function[] `state.idle` for none.
---@field routines table<integer, utility.world.Routine>
---@field simulated integer How many agents have `simulate_goals`.
---@field queue any[] Hooks to run, from `head` + 1 to `tail`; see hooks.lua.
---@field head integer
---@field tail integer
---@field changes table<integer, integer>|false By slot, those that hooks' `decide` has made in this queue.
---@field errors utility.world.Error[]
---@field interruption any[]|false Holds an error that a debug hook raised, until it is raised again.
---@field activating integer|false The slot whose action is being given its update.
---@field hook_agent any The agent whose queued hook is running.
---@field hook_slot integer|false Its slot, if an error there stops its action.
---@field observers utility.world.Observer[]
---@field tunings? utility.world.Tunings Once it watches a file.
---@field ticking boolean
---@field running_hooks boolean A hook is running, so others must wait.
---@field deciding boolean The world is in the middle of a decision or a change.
---@field clear table<"tick"|"hooks"|"core", function> The handlers of the calls that set those.
---@field due_ranges integer[] The first and last slots of each range of agents to update.
---@field updater utility.world.Updater

---A debug hook may raise at any instruction, and again during the clean-up. So a flag is set and
---cleared inside a protected call, whose handler clears it too: that runs inside the debug hook.
---@param self utility.world.State
---@param flags string[]
---@return fun(thrown: any): any
local function clearing(self, flags)
  return function(thrown)
    for i = 1, #flags do
      self[flags[i]] = false
    end
    return thrown
  end
end

---@param options utility.WorldOptions Checked.
---@param programs table
---@param identify? fun(object: any): any
---@return userdata
function state.new_handle(options, programs, identify)
  local handle = core.new(options.seed or 0, options.budget or 0, programs, identify)
  living[handle] = handle
  return handle
end

---@param options utility.WorldOptions Checked.
---@return utility.world.State
function state.new(options)
  local programs, identify = {}, objects.identifier(options.id)
  local handle = state.new_handle(options, programs, identify)
  local self = {
    is = "world",
    handle = handle,
    context = options.context,
    identify = identify,
    on_error = options.on_error,
    registry = registry.new(handle, identify),
    now = 0.0,
    dt = 0,
    programs = programs,
    uses = {},
    members_stamp = false,
    activity_stamp = false,
    random_lists = RandomLists.new(),
    adverts = {},
    slots = 0,
    agents = {},
    brains = {},
    actions = {},
    owners = {},
    targets = {},
    starting = {},
    paused = {},
    groups_started = {},
    entering = {},
    updates = {},
    routines = {},
    simulated = 0,
    queue = {},
    head = 0,
    tail = 0,
    changes = false,
    errors = {},
    interruption = false,
    due_ranges = {},
    activating = false,
    hook_agent = false,
    hook_slot = false,
    observers = {},
    ticking = false,
    running_hooks = false,
    deciding = false,
  }
  self.clear = {
    tick = clearing(self, { "ticking", "running_hooks", "deciding", "interruption" }),
    hooks = clearing(self, { "running_hooks" }),
    core = clearing(self, { "deciding" }),
  }
  return self
end

---Takes the results of an `xpcall` under one of `clear`, which a lack of memory does not call.
---@param clear function
---@param ok boolean
---@param ... any
---@return any ...
function state.rethrow(clear, ok, ...)
  if not ok then
    error(clear((...)), 0)
  end
  return ...
end

---@param self utility.world.State|utility.world.Snapshot
---@return boolean
function state.is_alive(self)
  return living[self.handle] ~= nil
end

---The update of an agent that has none.
function state.idle() end

local PER_SLOT = { "agents", "brains", "actions", "owners", "targets", "starting" }

---Makes room for the slot after the highest in use.
---@param self utility.world.State
function state.reserve_slot(self)
  for i = 1, #PER_SLOT do
    self[PER_SLOT[i]][self.slots + 1] = false
  end
  self.updates[self.slots + 1] = state.idle
end

---The world's use of a program. It keeps the program alive until its count has risen and is
---released to 0.
---@param self utility.world.State
---@param program userdata
---@param plan utility.Plan
---@return utility.world.Use
function state.use(self, program, plan)
  self.members_stamp, self.activity_stamp = false, false
  local use = self.uses[program]
  if not use then
    local key = core.keep(self.handle, program)
    use = { program = program, key = key, plan = plan, count = 0 }
    self.uses[key] = use
    self.uses[program] = use
    if selectors.by_name[plan.select.kind].is_random and not self.identify then
      self.registry.keeps_serials, use.random = true, self.random_lists:add(plan.lists)
    end
  end
  return use
end

---Call it only after taking the core's events, which may refer to the program.
---@param self utility.world.State
---@param use utility.world.Use
---@param count integer
function state.release(self, use, count)
  self.members_stamp = false
  use.count = use.count - count
  if use.count == 0 then
    self.uses[use.key], self.uses[use.program] = nil, nil
    core.drop(self.handle, use.program)
    if use.random then
      self.random_lists:remove(use.random)
    end
  end
end

---@param self utility.world.State
---@param object any
---@return integer?
function state.entity_of(self, object)
  return objects.is_valid(object) and self.registry:find(object) or nil
end

---@param self utility.world.State
---@param agent any
---@return integer?
function state.slot_of(self, agent)
  local entity = state.entity_of(self, agent)
  return entity and core.find(self.handle, entity)
end

---@param self utility.world.State
---@param flag string
---@param call function Returns at most two values.
---@param ... any
---@return any, any
local function with_flag(self, flag, call, ...)
  self[flag] = true
  local first, second = call(...)
  self[flag] = false
  return first, second
end

---Calls a function during which callbacks and finalisers must not change the world.
---@param self utility.world.State
---@param call function
---@param ... any
---@return any ...
function state.exclusively(self, call, ...)
  local clear = self.clear.core
  return state.rethrow(clear, xpcall(with_flag, clear, self, "deciding", call, ...))
end

---Calls a function during which the hooks that it causes must wait. No hook may be running.
---@param self utility.world.State
---@param call function
---@param ... any
function state.as_hook(self, call, ...)
  local clear = self.clear.hooks
  state.rethrow(clear, xpcall(with_flag, clear, self, "running_hooks", call, ...))
end

return state
