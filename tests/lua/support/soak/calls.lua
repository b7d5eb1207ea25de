-- A random call of each method of a world, with what it should do to the model. Each gets the soak
-- and an agent's book. `self:call(effect, method, ...)` makes the call; an effect that is a string
-- is part of the message with which the call should be refused.
local Model = require "support.soak.model"
local observe = require "utility.world.observe"
local rules = require "support.soak.rules"
local ticks = require "support.soak.ticks"
local value = require "utility.declare.value"

local calls = {}

local function if_present(book, effect)
  return book.present and effect or "is not in this world"
end

local function nothing() end

function calls.add(self, book)
  for _, other in ipairs(self.model.books) do
    book = book.present and not other.present and other or book
  end
  self:call(book.present and "already in this world" or function()
    self.model:add(book)
  end, "add", book.agent, self:brain_of(book.family), { interval = book.interval })
end

function calls.remove(self, book)
  local object = self.random:chance(0.6) and book.agent or self.random:pick(self.spots)
  self:call(function()
    self.model:remove(object)
  end, "remove", object)
end

function calls.has(self, book)
  local has = self:read("has", book.agent)
  assert(self:is_mid_change() or has == (book.present or false), "has is wrong")
end

function calls.time(self)
  local time = self:read("time")
  assert(self:is_mid_change() or time == self.model.now, "the clock is wrong")
end

function calls.current(self, book)
  self:current(book)
end

function calls.tick(self)
  if self.callback or self.ticking or self.in_hook then
    return self:call("may not tick", "tick", rules.DT)
  end
  local model, decided = self.model, {}
  local budget = self.random:maybe(0.15, self.random:integer(0, 5))
  self.ticking, self.decided = true, decided
  model.now, model.ticks = model.now + rules.DT, model.ticks + 1
  for _, book in ipairs(model.books) do
    local grows = book.present and self.simulates and not book.paused_at
    book.need = book.need + (grows and rules.GROWTH * rules.DT or 0)
  end
  self:call(function()
    self.decided, self.updates_are_due = nil, true
    ticks.follow_decisions(self, decided, budget or self.options.budget)
  end, "tick", rules.DT, budget and { budget = budget })
  self.ticking = false
end

function calls.finish(self, book)
  local ok = self.random:maybe(0.7, self.random:chance(0.5))
  local function effect()
    self.model:stop(book, ok == false and "failed" or "done")
  end
  self:call(if_present(book, effect), "finish", book.agent, ok)
end

function calls.cancel(self, book)
  local function effect()
    book.force, book.purpose = nil, nil
    self.model:stop(book, "cancelled")
    self.model:go_inside(book, {})
  end
  self:call(if_present(book, effect), "cancel", book.agent)
end

function calls.wake(self, book)
  local function effect()
    book.woken = true
  end
  self:call(if_present(book, effect), "wake", book.agent)
end

function calls.force(self, book)
  local name = self.random:pick { "rest", "work", "job1", "use1" }
  local target = name ~= "rest" and self.random:pick(self.spots) or nil
  local effect = not self.model:offered(book, name, target) and "is neither the brain's"
    or function()
      book.force = { name = name, target = target }
    end
  self:call(if_present(book, effect), "force", book.agent, name, target)
end

function calls.claim(self, book)
  local spot, name = self.random:pick(self.spots), self.random:pick { "tool", "spot" }
  local key, run, wanted = Model.key(name, spot), book.run, nil
  local function effect()
    wanted = run ~= nil and (run.claims[key] or self.model:holders(key) == 0)
    if wanted then
      run.claims[key] = true
    end
  end
  local granted = self:call(if_present(book, effect), "claim", book.agent, spot, name)
  assert(granted == wanted, "a claim is wrongly granted or refused")
end

function calls.release(self, book)
  local spot, name = self.random:pick(self.spots), self.random:pick { "tool", "spot" }
  local key, run, wanted = Model.key(name, spot), book.run, nil
  local function effect()
    wanted = run ~= nil and run.claims[key] and not (name == "spot" and run.target == spot) or false
    if wanted then
      run.claims[key] = nil
    end
  end
  local released = self:call(if_present(book, effect), "release", book.agent, spot, name)
  assert(released == wanted, "a claim is wrongly released or kept")
end

function calls.holders(self)
  local spot = self.random:pick(self.spots)
  local holders, key = self:read("holders", spot, "spot"), Model.key("spot", spot)
  if not self.callback then
    assert(#holders == self.model:holders(key), "holders has too many or too few")
    for _, agent in ipairs(holders) do
      assert(self.model.book_of[agent].run.claims[key], "a holder has no claim")
    end
  end
end

function calls.cooldown(self, book)
  local rule, time = self.random:pick(self.model:rules_of(book)), self.random:pick { 0, 0.5, 2 }
  rule = rules.groups[self.random:maybe(0.5, rule.inside[1])] or rule
  if self.random:chance(0.4) then
    self:call(
      if_present(book, function()
        book.cleared[rule.name], book.barred_until[rule.name] =
          true, self.model:time_of(book) + time
      end),
      "cooldown",
      book.agent,
      rule.name,
      time
    )
  end
  if book.present and not self.callback then
    local left = self:read("cooldown", book.agent, rule.name)
    assert(left == self.model:cooldown(book, rule), "a cooldown's time is wrong")
  end
end

function calls.set(self, book)
  local random = self.random
  local family, interval = random:maybe(0.3, random:integer(1, 2)), random:pick { 0, 0.5, 0.75 }
  local changes =
    { brain = family and self:brain_of(family), interval = random:maybe(0.3, interval) }
  changes.paused = random:maybe(0.7, not book.paused_at and random:chance(0.6))
  local function effect()
    if family and family ~= book.family then
      book.family = family
      self.model:move(book)
    end
    if changes.interval then
      book.interval, book.decided_at = interval > 0 and interval or nil, nil
      book.has_exact_wait = book.has_exact_wait and interval == 0
    end
    if changes.paused ~= nil then
      self.model:set_paused(book, changes.paused)
    end
  end
  self:call(if_present(book, effect), "set", book.agent, changes)
end

function calls.decide(self, book)
  if not self.callback then
    observe.attach(value.spec(self.world), self.observer)
  end
  self:call(
    if_present(book, function()
      book.awaits_decision = true
    end),
    "decide",
    book.agent
  )
end

function calls.explain(self, book)
  self:unchanged_by(self.call, if_present(book, nothing), "explain", book.agent)
end

function calls.plan(self, book)
  self:unchanged_by(self.call, if_present(book, nothing), "plan", book.agent)
end

function calls.swap(self, book)
  local family, version = book.family, self.random:integer(1, #rules.brains)
  self:call(function()
    self.model:swap(family, version)
  end, "swap", self:brain_of(family), self:brain_of(family, version))
end

function calls.advertise(self)
  local spot, version = self.random:pick(self.spots), self.random:integer(1, #rules.adverts)
  self:call(function()
    self.model:advertise(spot, rules.adverts[version].name, rules.adverts[version])
  end, "advertise", spot, self.adverts[version])
end

function calls.withdraw(self)
  local spot, name = self.random:pick(self.spots), self.random:maybe(0.7, "use1")
  self:call(function()
    self.model:advertise(spot, name or "use0")
    self.model:advertise(spot, "use1")
  end, "withdraw", spot, name)
end

function calls.save(self)
  local text = self:call(nothing, "save")
  if text then
    self.saved = { text = text, model = self.model:save() }
  end
end

-- `resolve` may change the world, so the restore's effect waits for the last call of it.
local function restore(self, saved, book)
  local model, known, lost = self.model, {}, nil
  local missing = self.random:maybe(0.2, self.random:pick(self.spots))
  for _, other in ipairs(model.books) do
    known[other] = other.present
  end
  local function effect()
    model:restore(saved.model, known, lost)
  end
  self:call(effect, "restore", saved.text, function(id, context)
    self.pending = nil
    self:guard(assert, context == self.options.context, "resolve's context is wrong")
    self:guard(self.meddle, self, "resolve", book)
    local spot = self.spots[tonumber(id:sub(2))]
    self.pending, lost = effect, spot == missing and spot or lost
    return spot ~= missing and spot or nil
  end)
end

function calls.restore(self, book)
  calls.save(self)
  restore(self, self.saved, book)
end

calls["restore an older save"] = function(self, book)
  restore(self, self.older, book)
  self.older = self.random:chance(0.5) and self.saved or self.older
end

calls["restore a damaged save"] = function(self)
  self:call("the save", "restore", self.saved.text:sub(1, -9))
end

local function if_between_ticks(self, effect)
  return (self.ticking or self.in_hook) and "not from a hook or during a tick" or effect
end

function calls.snapshot(self)
  local place = self.random:integer(1, math.min(2, #self.snapshots + 1))
  local into = self.snapshots[place] and self.snapshots[place].snapshot
  local snapshot = self:call(if_between_ticks(self, nothing), "snapshot", into)
  if snapshot then
    self.snapshots[place] = { snapshot = snapshot, model = self.model:snapshot() }
  end
end

function calls.rewind(self)
  local past = self.random:pick(self.snapshots)
  local function effect()
    self.model:rewind(past.model)
  end
  self:call(if_between_ticks(self, effect), "rewind", past.snapshot)
end

function calls.record(self)
  local options = { every = self.random:maybe(0.7, 4), on_error = error }
  self.recorder = self:call(nothing, "record", self.files.trace, options) or self.recorder
end

function calls.watch(self, book)
  self:call(nothing, "watch", self:brain_of(book.family), self.files.tuning, { on_error = error })
end

return calls
