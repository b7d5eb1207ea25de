-- What docs/worlds.md says that a world holds, kept beside the real one. A `book` is what is known
-- of one agent, and a `run` is one action from its start to its stop. `book.run` changes at once,
-- as the world's state does, and `book.hooked` follows it as the hooks come.
local copy = require("utility.tables").copy
local rules = require "support.soak.rules"

local Model = {}
Model.__index = Model

local function clear_past(book)
  book.stopped_at, book.failed_at, book.force = {}, {}, nil
  book.barred_until, book.cleared, book.paused_at = {}, {}, nil
  book.has_exact_wait = not book.interval
  book.woken, book.waited, book.decided_at = true, 0, nil
end

-- The key of a claim, or of a timer on a target.
function Model.key(name, target)
  return name .. "@" .. (target and target.id or "")
end

local key_of = Model.key

local function drop_target(set, target)
  for key in pairs(set) do
    if key:match("@(.*)") == target.id then
      set[key] = nil
    end
  end
end

function Model:time_of(book)
  return book.paused_at or self.now
end

function Model:set_paused(book, paused)
  local missed, run = self.now - self:time_of(book), book.run
  if paused == (book.paused_at ~= nil) then
    return
  end
  book.paused_at = paused and self.now or nil
  book.woken, book.waited = book.woken or book.waited > 0, 0
  book.decided_at = book.decided_at and book.decided_at + missed
  for _, times in ipairs { book.stopped_at, book.failed_at, book.barred_until } do
    for key, time in pairs(times) do
      times[key] = time + missed
    end
  end
  if run then
    run.since, run.ends, run.late_in = run.since + missed, run.ends + missed, self.ticks
    run.slept_at = run.slept_at and run.slept_at + missed
    run.wakes_at = run.wakes_at and run.wakes_at + missed
  end
end

function Model:cooldown(book, rule)
  local name = rule.name
  local stopped_at = not book.cleared[name] and book.stopped_at[name]
  local ends =
    math.max(stopped_at and stopped_at + (rule.cooldown or 0) or 0, book.barred_until[name] or 0)
  return math.max(0, ends - self:time_of(book))
end

function Model:rules_of(book)
  return rules.brains[self.versions[book.family]]
end

-- The rule under which the agent could do that, if any.
function Model:offered(book, name, target)
  local brain = self:rules_of(book)
  if brain[name] then
    return (brain[name].targets or false) == (target ~= nil) and brain[name] or nil
  end
  return brain.adverts and target and self.adverts[key_of(name, target)] or nil
end

function Model:holders(key)
  local count = 0
  for _, book in ipairs(self.books) do
    count = count + (book.run and book.run.claims[key] and 1 or 0)
  end
  return count
end

function Model:start(book, rule, target, dt)
  local run = { rule = rule, target = target, since = self.now, step = 1, claims = {} }
  run.ends = self.now - dt + (rule.duration or math.huge)
  run.claims[key_of("spot", target)] = target and true
  book.run = run
  return run
end

function Model:stop(book, reason)
  local run = book.run
  if run then
    book.run, run.reason, book.stopped_at[run.rule.name] = nil, reason, self:time_of(book)
    book.cleared[run.rule.name] = nil
    book.woken = book.woken or reason ~= "replaced"
    if reason == "failed" or reason == "error" then
      book.failed_at[key_of(run.rule.name, run.target)] = self:time_of(book)
    end
  end
end

function Model.add(book)
  book.present = true
  clear_past(book)
end

local function forget_target(book, target)
  if book.force and book.force.target == target then
    book.force = nil
  end
  drop_target(book.failed_at, target)
  drop_target(book.run and book.run.claims or {}, target)
end

function Model:remove(object)
  drop_target(self.adverts, object)
  for _, book in ipairs(self.books) do
    if book.agent == object then
      self:stop(book, "removed")
      book.present, book.awaits_decision = false, nil
    elseif book.present then
      if book.run and book.run.target == object then
        self:stop(book, "target_lost")
      end
      forget_target(book, object)
    end
  end
end

-- Without a rule, withdraws the advert of that name.
function Model:advertise(object, name, rule)
  local old = self.adverts[key_of(name, object)]
  self.adverts[key_of(name, object)] = rule
  for _, book in ipairs(old ~= rule and self.books or {}) do
    if book.run and book.run.rule == old and book.run.target == object then
      self:stop(book, "target_lost")
    end
  end
end

-- After it has been given another brain.
function Model:move(book)
  local run = book.run
  local rule = run and self:offered(book, run.rule.name, run.target)
  if rule then
    run.ends = run.ends + (rule.duration or 0) - (run.rule.duration or 0)
    run.rule, run.swapped_in = rule, self.ticks
  elseif run then
    self:stop(book, "cancelled")
  end
end

function Model:swap(family, version)
  self.versions[family] = version
  for _, book in ipairs(self.books) do
    if book.family == family then
      self:move(book)
    end
  end
end

local function copy_book(from, to)
  local run = from.run
  to.stopped_at, to.failed_at, to.force = copy(from.stopped_at), copy(from.failed_at), from.force
  to.woken, to.waited, to.paused_at = from.woken, from.waited, from.paused_at
  to.has_exact_wait = from.has_exact_wait
  to.barred_until, to.cleared = copy(from.barred_until), copy(from.cleared)
  to.run = run
    and {
      rule = run.rule,
      target = run.target,
      since = run.since,
      ends = run.ends,
      step = run.step,
      forced = run.forced,
      claims = copy(run.claims),
    }
  return to
end

function Model:save()
  local saved = { now = self.now }
  for _, book in ipairs(self.books) do
    saved[book] = book.present and copy_book(book, {}) or nil
  end
  return saved
end

function Model:restore_book(book, saved, lost)
  local run = copy_book(saved, book).run
  book.has_exact_wait = book.has_exact_wait and not book.interval
  if lost then
    forget_target(book, lost)
  end
  local rule = run
    and not (lost and run.target == lost)
    and self:offered(book, run.rule.name, run.target)
  if rule then
    run.step = rule.body == "steps" and run.step or 1
    run.rule, run.late_in = rule, self.updating and self.ticks
  elseif run then
    book.run, book.woken = nil, true
  end
end

-- `known` has the books that the restore found, and `lost` is a target that it did not find.
function Model:restore(saved, known, lost)
  self.now = saved.now
  for _, book in ipairs(self.books) do
    local was_paused = book.paused_at
    self:stop(book, "cancelled")
    clear_past(book)
    book.paused_at = was_paused and self.now
    if book.present and known[book] and saved[book] then
      self:restore_book(book, saved[book], lost)
    end
  end
end

function Model:snapshot()
  local past = self:save()
  past.adverts, past.versions, past.more = copy(self.adverts), copy(self.versions), {}
  for i, book in ipairs(self.books) do
    past.more[i] = {
      need = book.need,
      decided_at = book.decided_at,
      family = book.family,
      interval = book.interval,
      has_started = book.hooked ~= nil,
    }
  end
  return past
end

-- It is a restore that brings back who is present too, and whose actions have had their `start`.
function Model:rewind(past)
  self.now, self.adverts, self.versions = past.now, copy(past.adverts), copy(past.versions)
  for i, book in ipairs(self.books) do
    local more = past.more[i]
    book.present, book.run = past[book] ~= nil, nil
    book.family, book.interval = more.family, more.interval
    if book.present then
      self:restore_book(book, past[book])
    end
    book.need, book.decided_at = more.need, more.decided_at
    book.agent.need, book.hooked = book.need, more.has_started and book.run or nil
    if book.hooked then
      book.run.started = true
    end
  end
end

function Model.new(agents)
  local self = { now = 0, ticks = 0, books = {}, book_of = {}, adverts = {}, versions = { 1, 2 } }
  for i, agent in ipairs(agents) do
    local book = { agent = agent, family = i % 3 == 0 and 2 or 1, need = agent.need }
    book.interval = i % 4 == 0 and 0.75 or nil
    clear_past(book)
    self.books[i], self.book_of[agent] = book, book
  end
  return setmetatable(self, Model)
end

return Model
