-- Declares the soak's brains and adverts. Each hook checks that it was due, meddles with the world,
-- and then tells the model how it is about to end.
local lua = require "support.lua"
local rules = require "support.soak.rules"
local u = require "utility"

local brains = {}

local with_closing = lua.compile [[
  local handler, body = ...
  local _ <close> = setmetatable({}, { __close = handler })
  body()]]

brains.can_close = with_closing ~= nil

-- Without to-be-closed variables, the handler runs only if the body returns.
with_closing = with_closing or function(handler, body)
  body()
  handler()
end

local function hooked_run(self, agent, target, context)
  local book = self.model.book_of[agent]
  local run = assert(book.hooked, "a hook without a start, or after the stop")
  assert(run.target == target and context == self.options.context, "a hook's arguments are wrong")
  return book, run
end

-- A hook's own result counts only while its action runs.
local function conclude(self, book, run, reason)
  if book.run == run then
    self.model:stop(book, reason)
  end
end

local function meddle(self, place, book, run)
  self:meddle(place, book)
  if self.random:chance(0.04) then
    conclude(self, book, run, "error")
    error(self:owe_error(book))
  end
end

local function start(self, rule, agent, target, context)
  local book = self.model.book_of[agent]
  assert(not book.hooked, "a second start before the stop")
  local run = assert(book.run, "the start of an action that has been stopped")
  assert(not book.paused_at, "a start of a paused agent")
  assert(run.rule == rule, "the start of something else")
  for _, other in ipairs(self.model.books) do
    assert(not (other.hooked and other.hooked.stopped_by_decision), "a start before a stop")
  end
  assert(table.concat(book.entered) == table.concat(rule.inside), "a start outside its groups")
  book.hooked, run.started = run, true
  meddle(self, "start", hooked_run(self, agent, target, context))
end

local function stop(self, rule, agent, target, reason, context)
  local book, run = hooked_run(self, agent, target, context)
  assert(run.rule == rule, "the stop of something else")
  assert(run.reason == reason, ("a stop is %s, not %s"):format(reason, run.reason))
  assert(not run.is_open, "a stop before the coroutine is closed")
  if reason == "done" and rule.relief and self.simulates then
    book.need = math.max(0, book.need - rule.relief)
  end
  assert(agent.need == book.need, "the effects are not applied once, before the stop")
  book.hooked, self.seen[reason] = nil, true
  meddle(self, "stop", book, run)
end

local function enter(self, name, agent, context)
  local book = self.model.book_of[agent]
  book.entered[#book.entered + 1] = name
  assert(context == self.options.context and not book.paused_at, "a group starts wrongly")
  self:check_entered(book)
  meddle(self, "enter", book, book.run or {})
end

local function leave(self, name, agent, context)
  local book = self.model.book_of[agent]
  assert(table.remove(book.entered) == name, "a group stops out of order, or without a start")
  assert(context == self.options.context, "a hook's arguments are wrong")
  assert(not book.hooked or book.hooked.swapped_in, "a group stops before its action")
  meddle(self, "leave", book, {})
end

-- One agent's `valid` and update, or its steps, follow each other with no other hook between.
local function take_turn(self, book, run)
  local model = self.model
  assert(self.ticking and book.run == run, "an update outside a tick, or of a stopped action")
  assert(not book.paused_at, "an update of a paused agent")
  if run.valid_in ~= model.ticks and run.updated_in ~= model.ticks then
    self:check_no_hook_is_owed()
  end
  model.updating = true
end

local function valid(self, rule, agent, target, context)
  local book, run = hooked_run(self, agent, target, context)
  local tick = self.model.ticks
  take_turn(self, book, run)
  assert(run.rule == rule, "the valid of something else")
  assert(run.valid_in ~= tick and run.updated_in ~= tick, "valid is late, or asked twice")
  run.valid_in = tick
  meddle(self, "valid", book, run)
  return self.random:chance(0.93) or conclude(self, book, run, "invalid")
end

local function begin_update(self, book, run)
  local tick = self.model.ticks
  take_turn(self, book, run)
  assert(not run.rule.valid or run.valid_in == tick or run.swapped_in == tick, "no valid first")
  run.updated_in = tick
end

local function update(self, rule, agent, target, dt, context)
  local book, run = hooked_run(self, agent, target, context)
  assert(run.rule == rule and not run.is_routine, "the update of something else")
  assert(run.updated_in ~= self.model.ticks and dt == rules.DT, "a second update, or a wrong dt")
  begin_update(self, book, run)
  meddle(self, "update", book, run)
  local result = self.random:pick { "on", "on", "on", "on", "done", "failed", "error" }
  local is_running = book.run == run
  if result == "on" then
    return nil
  end
  conclude(self, book, run, result)
  if result == "error" then
    return is_running and self:owe_error(book) or "ignored"
  end
  return result == "done"
end

-- The place is "close" if the world closes the coroutine, and "unwinding" if it ends by itself.
local function close(self, book, run)
  local is_interrupted = run.is_waiting
  run.is_open, run.is_waiting = false, false
  if is_interrupted then
    assert(run.reason and book.hooked == run, "a coroutine is closed at the wrong time")
    meddle(self, "close", book, run)
  else
    self:meddle("unwinding", book)
  end
  if run.is_raising then
    conclude(self, book, run, "error")
  end
end

local function wait(self, book, run)
  local model, time = self.model, self.random:maybe(0.5, 0.5)
  run.slept_at, run.wakes_at, run.is_waiting = model.now, model.now + (time or 0), true
  local slept = u.wait(time)
  run.is_waiting = false
  self:hook(function()
    assert(run.updated_in ~= model.ticks and model.now >= run.wakes_at, "a wait is cut short")
    assert(slept == (time and model.now - run.slept_at or rules.DT), "a wait gives the wrong time")
    begin_update(self, book, run)
  end)
end

local function routine(self, rule, step, agent, target, context)
  local book, run
  self:hook(function()
    book, run = hooked_run(self, agent, target, context)
    assert(run.step == step and (step > 1 or run.rule == rule), "the step of something else")
    assert(step > 1 or not run.is_routine, "a routine starts again")
    begin_update(self, book, run)
    run.is_routine, run.is_open = true, brains.can_close
  end)
  local function unwind()
    self:hook(close, self, book, run)
  end
  local function work()
    self:hook(self.meddle, self, rule.body, book)
    if self.random:chance(0.04) then
      local words = self:owe_error(book)
      run.is_raising = true
      if not brains.can_close then
        unwind()
      end
      error(words)
    end
  end
  with_closing(unwind, function()
    work()
    for _ = 1, self.random:integer(0, 2) do
      wait(self, book, run)
      work()
    end
  end)
  if self.random:chance(0.2) then
    conclude(self, book, run, "failed")
    return false
  elseif rule.body == "steps" and step == 1 then
    run.step = 2
  else
    conclude(self, book, run, "done")
  end
end

-- Inputs for the spans of timers, by the time that they give. Their callbacks try to meddle.
local function declare_spans(self)
  local spans = {}
  for i, time in ipairs { 0.25, 0.5, 0.75, 1, 2 } do
    spans[time] = u.input("span" .. i, {
      get = function(agent)
        self:meddle_in_callback("span", self.model.book_of[agent])
        return time
      end,
    })
  end
  return spans
end

local function declare_action(self, rule, spans)
  local function hook(body)
    return function(...)
      return self:hook(body, self, rule, ...)
    end
  end
  local function step(number)
    return function(...)
      return routine(self, rule, number, ...)
    end
  end
  local claims = rule.targets or rule.is_advert
  return u.action(rule.name, {
    u.consider(u.input(rule.name)),
    needs = rule.needs,
    gives = rule.gives,
    means = rule.gives and true,
    targets = rule.targets and self.listed,
    claim = claims and (rule.claim or "spot"),
    capacity = claims and rules.CAPACITY,
    rank = rule.rank,
    duration = rule.duration,
    commit = spans[rule.commit] or rule.commit,
    cooldown = spans[rule.cooldown] or rule.cooldown,
    retry_after = spans[rule.retry_after] or rule.retry_after,
    resume = rule.resume,
    effects = rule.relief and self.simulates and { need = -rule.relief } or nil,
    start = hook(start),
    stop = hook(stop),
    valid = rule.valid and hook(valid) or nil,
    update = rule.body == "update" and hook(update) or nil,
    run = rule.body == "run" and step(1) or nil,
    steps = rule.body == "steps" and { step(1), step(2) } or nil,
  })
end

function brains.declare_advert(self, version)
  return declare_action(self, rules.adverts[version], {})
end

-- The group at that depth around some actions, which are all in it.
local function declare_group(self, members, depth, spans)
  local rule, inner = rules.groups[members[1].inside[depth]], {}
  local definition = { cooldown = spans[rule.cooldown] or rule.cooldown }
  for key, body in pairs { start = enter, stop = leave } do
    definition[key] = function(...)
      return self:hook(body, self, rule.name, ...)
    end
  end
  for _, member in ipairs(members) do
    local list = member.inside[depth + 1] and inner or definition
    list[#list + 1] = list == inner and member or declare_action(self, member, spans)
  end
  definition[#definition + 1] = inner[1] and declare_group(self, inner, depth + 1, spans)
  return u.group(rule.name, definition)
end

function brains.declare_brain(self, version)
  local brain = rules.brains[version]
  local definition = {
    adverts = brain.adverts,
    select = brain.is_random and u.weighted() or nil,
    goals = self.simulates and { u.goal("need", { rate = rules.GROWTH }) } or nil,
    simulate_goals = self.simulates or nil,
    -- It never runs, but every decision asks the gate of the highest rank.
    u.action("never", {
      rank = 2,
      when = function(agent)
        self:input(self.model.book_of[agent])
        return false
      end,
    }),
  }
  local spans, grouped = brain.varies and declare_spans(self) or {}, {}
  for _, rule in ipairs(brain) do
    local list = rule.inside[1] and grouped or definition
    list[#list + 1] = list == grouped and rule or declare_action(self, rule, spans)
  end
  definition[#definition + 1] = declare_group(self, grouped, 1, spans)
  for _, rule in ipairs(self.plans and brain.dine and rules.planned or {}) do
    definition[#definition + 1] = declare_action(self, rule, spans)
  end
  definition.facts = self.plans
      and {
        laid = function(agent)
          self:meddle_in_callback("input", self.model.book_of[agent])
          return agent.is_laid
        end,
      }
    or nil
  return u.brain(definition)
end

return brains
