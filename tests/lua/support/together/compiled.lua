-- A game's brains and worlds in C, through utility.h alone, with the methods that they have in Lua. Like a
-- game in C, a world here reads the events and carries the actions out, for which it has their hooks.
local advert = require "utility.declare.advert"
local c = require "support.together.c"
local tables = require "utility.tables"
local value = require "utility.declare.value"

local World = {}
World.__index = World

local GROUP_HOOKS = { enter = "start", leave = "stop" }

-- Gives the ends of durations, by agent, without their hooks, if those are to wait.
function World:follow_events(holds_ends)
  local ended = {}
  while true do
    local kind, agent, reason, name, target, sources = c.next_event(self.handle)
    if not kind then
      return ended
    end
    local part = assert(self.form.parts[sources], "a decision has failed")[name]
    if GROUP_HOOKS[kind] then
      part[GROUP_HOOKS[kind]](agent)
    elseif holds_ends and kind == "stop" and reason == "done" then
      ended[agent] = { part, target }
    else
      part[kind](agent, target, reason)
    end
  end
end

function World:call(name, ...)
  local result = c[name](self.handle, ...)
  self:follow_events()
  return result
end

for name in ("remove has wake cooldown force claim release holders withdraw"):gmatch "%a+" do
  World[name] = function(self, ...)
    return self:call(name, ...)
  end
end

function World:add(agent, brain, options)
  self:call("add", agent, brain.sources, options and options.interval or 0)
end

function World:set(agent, options)
  if options.brain then
    self:call("set_brain", agent, options.brain.sources)
  elseif options.interval then
    self:call("set_interval", agent, options.interval)
  else
    self:call("set_paused", agent, options.paused)
  end
end

function World:swap(old, new)
  self:call("swap", old.sources, new.sources)
end

function World:advertise(object, offered)
  self:call("advertise", object, offered.sources)
end

function World:finish(agent, ok)
  self:call("finish", agent, ok == false and "failed" or "done")
end

function World:cancel(agent)
  self:call("finish", agent, "cancelled")
end

function World:current(agent)
  local score, name, target = c.current(self.handle, agent)
  return name, target, score
end

function World:decide(agent)
  self:call("decide", agent)
  return self:current(agent)
end

function World:explain(agent)
  return c.world_explain(self.handle, agent)
end

function World:plan(agent)
  return c.world_plan(self.handle, agent)
end

-- The action of an agent that is there and not paused, and its target.
function World:running(agent)
  if c.has(self.handle, agent) and not c.is_paused(self.handle, agent) then
    local _, name, target, sources = c.current(self.handle, agent)
    return name and self.form.parts[sources][name], target
  end
end

local function is_away(agent, action, target)
  return action and action.approach and not action.approach(agent, target)
end

function World:update(agent, dt, has_been_extended)
  local action, target = self:running(agent)
  if action and action.valid and not action.valid(agent, target) then
    self:call("finish", agent, "invalid")
  elseif is_away(agent, action, target) then
    c.extend(self.handle, agent, has_been_extended and 0 or dt)
  elseif action and action.update then
    local ok, result = pcall(action.update, agent, target)
    if not ok or result ~= nil then
      self:call("finish", agent, not ok and "error" or result and "done" or "failed")
    end
  end
end

-- An action that goes on is extended before the tick, which could otherwise end it.
function World:tick(dt, options)
  local game = self.form.game
  for agent = 1, #game.agents do
    if is_away(agent, self:running(agent)) then
      c.extend(self.handle, agent, dt)
    end
  end
  local jobs, first_line =
    c.tick(self.handle, dt, options and options.budget, self.workers), #game.log
  local ended, has_started = self:follow_events(true), {}
  for i = first_line + 1, #game.log do
    has_started[tonumber(game.log[i]:match "^(%d+) start") or 0] = true
  end
  for id in self:save():gmatch "\nagent (%d+)" do -- They are in the order added.
    local agent = tonumber(id)
    if ended[agent] then
      ended[agent][1].stop(agent, ended[agent][2], "done")
    end
    self:update(agent, dt, not has_started[agent])
  end
  if jobs > 1 then
    game:count("ticks on threads in C")
  end
end

function World:save()
  return c.save(self.handle)
end

function World:restore(saved)
  self:call("restore", saved)
end

function World:snapshot(into)
  into = into or self.form:new_world(self.settings, 1)
  c.copy(into.handle, self.handle)
  return into
end

function World:rewind(snapshot)
  c.copy(self.handle, snapshot.handle)
end

function World:record(path)
  local file = c.record(self.handle, path)
  return {
    stop = function()
      c.stop_recording(self.handle, file)
    end,
  }
end

local Brain = {}
Brain.__index = Brain

function Brain:ask(call, agent, options)
  local current = { { action = options.current, target = options.target } }
  return call(self.sources, self.handle, agent, options.seed, current, 1)
end

function Brain:decide(agent, options)
  local choice = self:ask(c.brain_decide, agent, options)[1]
  return choice.action, choice.target, choice.score
end

function Brain:top(agent, _, options)
  return self:ask(c.brain_top, agent, options)
end

function Brain:explain(agent, options)
  return self:ask(c.brain_explain, agent, options)
end

function Brain:plan(agent, options)
  return self:ask(c.brain_plan, agent, options)
end

-- The agents are consecutive.
function Brain:decide_all(agents, options)
  local current, result = {}, { action = {}, target = {}, score = {} }
  for i = 1, #agents do
    local earlier = options.current or result
    current[i] = { action = earlier.action[i], target = earlier.target[i] }
  end
  local workers = options.seed % self.form.workers + 1
  local choices =
    c.brain_decide(self.sources, self.handle, agents[1], options.seed, current, workers)
  for i, choice in ipairs(choices) do
    result.action[i], result.target[i] = choice.action or false, choice.target or false
    result.score[i] = choice.score or 0
  end
  return result
end

local Form = {}
Form.__index = Form

function Form:new_world(settings, workers)
  local world = { form = self, settings = settings, workers = workers or self.workers }
  world.handle = c.new_world(settings.seed, settings.budget or 0, world.workers)
  table.insert(self.worlds, world)
  return setmetatable(world, World)
end

function Form:compile(sources, declared, plan, compiled)
  local brain = setmetatable({ form = self }, Brain)
  brain.sources, brain.handle = c.compile(compiled)
  sources:bind_compiled(brain.sources, plan)
  self.declared[declared] = brain
  self.parts[brain.sources] =
    tables.merged(tables.by_name(plan.actions), tables.by_name(plan.groups or {}))
end

function Form:close()
  for _, world in ipairs(self.worlds) do
    c.destroy_world(world.handle)
  end
  for _, brain in pairs(self.declared) do
    c.destroy_brain(brain.sources, brain.handle)
  end
  c.free_scratches()
end

return function(game, sources, workers)
  local form = { name = "C", game = game, workers = workers, has_entities = true, is_c = true }
  form.declared, form.parts, form.worlds = {}, {}, {}
  setmetatable(form, Form)
  for _, brain in ipairs(game.brains) do
    form:compile(sources, brain, value.spec(brain).plan, brain)
  end
  for _, offer in ipairs(game.scene.offers) do
    local plan = advert.plan(game.adverts[offer])
    form:compile(sources, game.adverts[offer], plan, plan)
  end
  return form
end
