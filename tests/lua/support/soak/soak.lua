-- Wraps every hook, callback and call of the soak's world: it meddles from inside them, and holds
-- the world to the model at every hook and after every call.
local calls = require "support.soak.calls"
local runtime = require "utility.runtime"
local ticks = require "support.soak.ticks"

local CALL_NAMES = {}
for name in pairs(calls) do
  CALL_NAMES[#CALL_NAMES + 1] = name
end
table.sort(CALL_NAMES)

local Soak = {}
Soak.__index = Soak

-- The world catches what its hooks raise, so the first failed check is kept for the end of the step.
function Soak:guard(body, ...)
  local ok, result = runtime.xpcall(body, function(thrown)
    if not (self.failure or tostring(thrown):find("on purpose")) then
      self.failure = debug.traceback(thrown, 2)
    end
    return thrown
  end, ...)
  return ok, result
end

function Soak:brain_of(family, version)
  return self.brains[family][version or self.model.versions[family]]
end

-- The model may then be behind the world.
function Soak:is_mid_change()
  return self.callback == "id" or self.callback == "span"
end

function Soak:is_listed(spot)
  return self.listed[1] == spot or self.listed[2] == spot
end

function Soak:read(method, ...)
  local was_reading = self.reading
  self.reading = true
  local first, second, third = self.world[method](self.world, ...)
  self.reading = was_reading
  return first, second, third
end

function Soak:current(book)
  return self:read("current", book.agent)
end

-- A call's effect is applied to the model at its first hook, or else when it returns.
function Soak:check_state()
  local effect = self.pending
  self.pending = nil
  if effect then
    effect()
  end
  if self.updates_are_due and not self.in_hook then
    ticks.follow_durations(self)
  end
  for _, book in ipairs(self.model.books) do
    local run, name, target = book.run, self:current(book)
    local wanted = run and run.rule.name
    if name ~= wanted or target ~= (run and run.target) then
      error(("current gives %s, not %s, or the wrong target"):format(name, wanted))
    end
  end
  for _, spot in ipairs(self.plans and self.spots or {}) do
    local holders = self:read("holders", spot, "seat")
    assert(
      #holders == self.model:holders(self.model.key("seat", spot)),
      "a seat's holders are wrong"
    )
  end
  calls.time(self)
end

function Soak.check_entered(_, book)
  for depth, name in ipairs(book.entered) do
    assert(book.inside[depth] == name, "a group has started that the agent is not in")
  end
end

function Soak:check_no_hook_is_owed()
  for _, book in ipairs(self.model.books) do
    self:check_entered(book)
    assert(
      not book.hooked or book.paused_at or #book.entered == #book.inside,
      "a group has not started"
    )
    local is_held = book.paused_at and not book.hooked
    assert(is_held or book.hooked == book.run, "a start or a stop has not run")
  end
end

function Soak:check_hooks_are_over()
  self:check_no_hook_is_owed()
  for _, book in ipairs(self.model.books) do
    assert(not book.awaits_decision, "a decision that was asked for is not made")
  end
  if self.updates_are_due then
    self.updates_are_due, self.model.updating = false, false
    ticks.check_updates(self)
  end
end

local function enter_hook(self, body, ...)
  assert(not self.in_hook and not self.callback, "hooks nest")
  self:check_state()
  self.in_hook = true
  return body(...)
end

function Soak:hook(body, ...)
  local ok, result = self:guard(enter_hook, self, body, ...)
  self.in_hook = false
  if not ok then
    error(result, 0)
  end
  return result
end

-- Returns the words that the error's message must have.
function Soak:owe_error(book)
  self.errors_made = self.errors_made + 1
  local words = ("on purpose %d."):format(self.errors_made)
  self.owed[#self.owed + 1] = { words = words, book = book, is_input = self.decided }
  return words
end

function Soak:on_error(message, agent, context)
  assert(not self.in_hook, "on_error runs inside a hook")
  self:check_state()
  self:check_hooks_are_over()
  for i, owed in ipairs(self.owed) do
    if message:find(owed.words, 1, true) then
      assert(
        agent == owed.book.agent and context == self.options.context,
        "the wrong agent's error"
      )
      assert(message:find("stack traceback", 1, true), "an error has no traceback")
      table.remove(self.owed, i)
      return self:meddle("on_error", owed.book)
    end
  end
  error("an error that is not owed: " .. message:gsub("on purpose", "number"), 0)
end

-- Without `on_error`, the call that ran the hooks raises the first of their errors.
function Soak:check_raised(ok, thrown)
  if self.options.on_error or self.in_hook or not self.owed[1] then
    assert(ok, tostring(thrown):gsub("on purpose", "number"))
  else
    local found = false
    for i, owed in ipairs(self.owed) do -- Agents of different brains do not decide in order.
      found = found or (i == 1 or owed.is_input) and not ok and thrown:find(owed.words, 1, true)
    end
    assert(found, "the first error is not raised")
    self.owed = {}
  end
end

function Soak:unchanged_by(body, ...)
  local before = not self.callback and self:read("save")
  body(self, ...)
  assert(not before or before == self:read("save"), "a call that should change nothing did")
end

function Soak:refused(words, method, ...)
  local ok, message = pcall(self.world[method], self.world, ...)
  assert(not ok and message:find(words, 1, true), method .. " is not refused: " .. words)
end

function Soak:call(effect, method, ...)
  if self.callback then
    return self:refused("may not change the world", method, ...)
  elseif type(effect) == "string" then
    return self:unchanged_by(self.refused, effect, method, ...)
  end
  self.pending = effect
  local ok, result = pcall(self.world[method], self.world, ...)
  self:check_state()
  self:check_raised(ok, result)
  if not self.in_hook then
    self:check_hooks_are_over()
  end
  if ok then
    return result
  end
end

-- Each place deals its calls from a shuffled deck, so that a short run makes them all.
function Soak:deal(place)
  local deck = self.decks[place] or {}
  self.decks[place], self.dealt[place] = deck, (self.dealt[place] or 0) + 1
  for i = 1, deck[1] and 0 or #CALL_NAMES do
    table.insert(deck, self.random:integer(1, i), CALL_NAMES[i])
  end
  return table.remove(deck)
end

-- A place hurries through its first deck, since some are seldom reached.
function Soak:wants_call(place, chance)
  if self.is_lively and (self.dealt[place] or 0) < #CALL_NAMES then
    return self.random:chance(0.65)
  end
  return self.is_lively and self.calls_left > 0 and self.random:chance(chance)
end

-- Most faults need a hook to act on its own agent, often twice over.
function Soak:meddle(place, own)
  local random, chance = self.random, self.liveliness
  while self:wants_call(place, chance) do
    local name = self:deal(place)
    self.calls_left = self.calls_left - (self.callback and 0 or 1)
    self.seen[place .. " calls " .. name], chance = true, 0.5
    calls[name](self, own and random:chance(0.6) and own or random:pick(self.model.books))
  end
end

function Soak:meddle_in_callback(place, book)
  self.callback = place
  self:guard(self.meddle, self, place, book)
  self.callback = nil
end

function Soak:input(book)
  local decided = self.decided
  if self.random:chance(0.3) then
    self:meddle_in_callback("input", book)
  end
  if decided then
    self:guard(assert, not decided[book], "an input is fetched twice")
    decided[book] = self.random:chance(0.02) and "raised" or true
    if decided[book] == "raised" then
      error(self:owe_error(book))
    end
  end
end

-- No hook says when a decision that a hook asked for is made, so the soak observes the world.
function Soak:before_decision(agent)
  self:guard(function()
    assert(not self.in_hook, "a decision is made inside a hook")
    self:check_state()
    self.alone = self.model.book_of[agent]
    self.alone.awaits_decision, self.decided = nil, not self.alone.paused_at and {} or nil
  end)
end

function Soak:after_decision()
  local decided = self.decided
  self.decided = nil
  self:guard(ticks.follow_lone_decision, self, self.alone, decided[self.alone])
end

-- `has`, `current` and a recorder remember nothing while they ask for an id, and refuse nothing.
function Soak:id(object)
  if not (self.callback or self.reading or self.recorder) and self.random:chance(0.2) then
    self:meddle_in_callback("id")
  end
  return object.id
end

return Soak
