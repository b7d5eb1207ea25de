-- Brings a real world to one moment of a `support.small_project`, and lets it decide. It knows
-- nothing of the tools. A moment has:
--   fields    of the agent and the context
--   targets   by list: each target's fields, and `is_agent` if it is the agent itself; the same
--             table in two lists is one object
--   since     by action: how long ago it stopped
--   current   { action =, place =, time = }, if anything is running
--   stays     the action that stopped last, if no decision has taken the agent out of its groups
--   failed    { action =, place = }, which has just failed there
--   claimed   a list whose first target another agent holds
local new_random = require "support.random"
local small_project = require "support.small_project"
local text = require "utility.text"
local u = require "utility"

local staged_world = {}

local TRIES_TO_START = 40

local function fill(list, items)
  for i = math.max(#list, #items), 1, -1 do
    list[i] = items[i]
  end
end

-- Gives an agent or a target any values at all.
function staged_world.scatter(random, holder)
  for _, row in ipairs(small_project.INPUTS) do
    if row.field then
      holder[row.field] = row.span and random:between(row.span[1], row.span[2])
        or random:pick(row.keys)
    end
  end
  holder.y = 0
  return holder
end

local Stage = {}
Stage.__index = Stage

function Stage:list(name, targets)
  for _, action in ipairs(self.game.actions) do
    for _, object in
      ipairs(action.is_advert and action.name == name and self.game.lists[name] or {})
    do
      self.world:withdraw(object ~= targets[1] and object ~= self.kept and object or {}, name)
    end
    for _, object in ipairs(action.is_advert and action.name == name and targets or {}) do
      self.world:advertise(object, self.game.project[name])
    end
  end
  fill(self.game.lists[name], targets)
end

function Stage:stop(action, target, ok, stays)
  target = action.list and (target or staged_world.scatter(self.random, {}))
  if target then
    self:list(action.list, { target })
  end
  self.world:force(self.agent, action.name, target)
  self.world:tick(0)
  self.world:finish(self.agent, ok)
  self.world:tick(0, { budget = stays and 0 or nil })
end

-- A forced action would be committed, so it has to win, with whatever values that takes. If it
-- does so as a step, `held` is its purpose.
function Stage:start(action, place)
  local target = action.list and self.targets[action.list][place]
  self.agent.only, self.kept = action.name, target
  if target then
    self:list(action.list, { target })
  end
  for _ = 1, TRIES_TO_START do
    staged_world.scatter(self.random, self.agent).x = 0
    staged_world.scatter(self.random, self.context)
    staged_world.scatter(self.random, target or {})
    local aim = self.random:pick(self.game.actions)
    self.agent.aim = action.options.gives and aim.options.needs and not aim.list and aim.name
    local plan = self.world:plan(self.agent)
    if plan and plan[1].action == action.name then
      self.world:wake(self.agent)
      self.world:tick(0)
      self.held = plan[2] and aim
      return self.world:current(self.agent) == action.name
    end
  end
end

local function events_of(game, moment)
  local events, current = {}, moment.current
  for order, action in ipairs(game.actions) do
    local age = moment.since[action.name] or math.huge
    local event =
      { age = age, order = moment.stays == action.name and 99 or order, action = action }
    events[#events + 1] = age < math.huge and event or nil
    if current and current.action == action.name then
      events[#events + 1] =
        { age = current.time, order = 99, action = action, start = current.place }
    end
  end
  table.sort(events, function(a, b)
    return a.age > b.age or (a.age == b.age and a.order < b.order)
  end)
  return events
end

function Stage:live_through(moment)
  local events, failed = events_of(self.game, moment), moment.failed or {}
  for i, event in ipairs(events) do
    local action, stays = event.action, event.action.name == moment.stays
    if event.start and not self:start(action, event.start) then
      return false
    elseif not event.start then
      assert(not self.world:current(self.agent), "an action stops while another is running")
      local has_failed = failed.action == action.name
      self:stop(
        action,
        has_failed and self.targets[action.list][failed.place] or nil,
        not has_failed,
        stays
      )
    end
    self.world:tick(event.age - (events[i + 1] or { age = 0 }).age, { budget = stays and 0 or nil })
  end
  return true
end

function Stage:set(moment)
  for _, row in ipairs(small_project.INPUTS) do
    if row.field then
      self.agent[row.field], self.context[row.field] =
        moment.fields[row.field], moment.fields[row.field]
    end
  end
  self.agent.only, self.agent.aim = nil, nil
  for _, action in ipairs(self.game.actions) do
    if action.is_advert and not (moment.current and moment.current.action == action.name) then
      self:list(action.list, {})
    end
  end
  for _, action in ipairs(self.game.actions) do
    for place, target in ipairs(action.list and self.targets[action.list] or {}) do
      for _, key in ipairs { "x", "size", "seen", "cap" } do
        target[key] = moment.targets[action.list][place][key]
      end
    end
    if action.list then
      self:list(action.list, self.targets[action.list])
    end
  end
  self.agent.x = 0
end

function Stage:let_another_claim(target)
  local rival = {}
  self.world:add(rival, u.brain { u.action("sit", { targets = { target }, claim = "seat" }) })
  self.world:wake(rival)
  self.world:tick(0)
end

-- The world, ready to decide for the agent; nil if the current action could not be made to start.
function staged_world.new(game, moment, seed)
  local self = setmetatable({ game = game, random = new_random(seed), targets = {} }, Stage)
  self.agent = staged_world.scatter(self.random, { only = "nothing", list = game.lists.field })
  self.context = staged_world.scatter(self.random, { name = game.lists.name })
  self.world = u.world { seed = seed, context = self.context }
  local objects = {}
  for _, name in ipairs(text.sorted_keys(game.lists)) do
    fill(game.lists[name], {})
    self.targets[name] = {}
    for place, fields in ipairs(moment.targets[name] or {}) do
      objects[fields] = objects[fields] or { y = 0, id = name .. place }
      self.targets[name][place] = fields.is_agent and self.agent or objects[fields]
    end
  end
  self.world:add(self.agent, game.project.mind, { interval = 1e9 })
  self.world:tick(0)
  if moment.claimed then
    self:let_another_claim(self.targets[moment.claimed][1])
  end
  if not self:live_through(moment) then
    return nil
  end
  self:set(moment)
  return self
end

-- The action that the agent is given, and the purpose of that; false for none.
function Stage:decide()
  self.world:wake(self.agent)
  local plan = self.world:plan(self.agent)
  self.world:tick(0)
  local action = self.world:current(self.agent) or false
  assert(action == (plan and plan[1].action or false), "the world does not follow its plan")
  return action, action and plan[#plan].action
end

function Stage:explain()
  return self.world:explain(self.agent)
end

return staged_world
