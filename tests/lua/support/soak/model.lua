-- What docs/reference/worlds.md says that a world holds, kept beside the real one. A `book` is what
-- is known of one agent, and a `run` is one action from its start to its stop. `book.run` changes
-- at once, as the world's state does, and `book.hooked` follows it as the hooks come. A `purpose`
-- is { target =, bound_at = }, and is replaced but never changed.
local copy = require("utility.tables").copy
local rules = require "support.soak.rules"

local Model = {}
Model.__index = Model

local function clear_past(book)
  book.stopped_at, book.failed_at, book.force = {}, {}, nil
  book.barred_until, book.cleared, book.paused_at = {}, {}, nil
  book.has_exact_wait, book.inside, book.steps = not book.interval, {}, {}
  book.has_span, book.purpose = {}, nil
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
  if book.purpose and book.purpose.bound_at then
    book.purpose = { target = book.purpose.target, bound_at = book.purpose.bound_at + missed }
  end
  if run then
    run.since, run.ends, run.late_in = run.since + missed, run.ends + missed, self.ticks
    run.slept_at = run.slept_at and run.slept_at + missed
    run.wakes_at = run.wakes_at and run.wakes_at + missed
  end
end

function Model:cooldown(book, rule)
  local name = rule.name
  local is_known = book.has_span[name] or not book.rules.varies or rule.is_advert
  local stopped_at = is_known and not book.cleared[name] and book.stopped_at[name]
  local ends =
    math.max(stopped_at and stopped_at + (rule.cooldown or 0) or 0, book.barred_until[name] or 0)
  return math.max(0, ends - self:time_of(book))
end

function Model:note_stop(book, name)
  book.stopped_at[name], book.cleared[name] = self:time_of(book), nil
  book.has_span[name] = book.rules.varies
end

-- Under the agent's present rules. The model does not follow a purpose's `commit` that varies.
local function kept_purpose(book)
  local purpose = book.rules.dine and book.purpose
  return purpose and book.rules.varies and { target = purpose.target } or purpose
end

-- A timer that varies knows of an earlier start or stop only if the brain before it gave that a span.
local function change_rules(book, new, old)
  for name in pairs(new.varies and book.stopped_at or {}) do
    local is_in_both = old[name] and new[name] or old.work.inside[1] == name
    book.has_span[name] = book.has_span[name] or is_in_both
  end
  if book.run and new.varies and not old.varies then
    book.run.has_span = true
  end
  book.rules = new
  book.purpose = kept_purpose(book)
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
    local is_reserved = book.purpose and key == key_of("seat", book.purpose.target)
    count = count + ((is_reserved or book.run and book.run.claims[key]) and 1 or 0)
  end
  return count
end

-- `inside` has the names of the agent's groups, and `entered` follows it as the hooks come.
function Model:go_inside(book, names)
  local has_left = false
  for depth, name in ipairs(book.inside) do
    has_left = has_left or names[depth] ~= name
    if has_left then
      self:note_stop(book, name)
    end
  end
  book.inside = names
end

function Model:is_group_barred(book, rule)
  for _, name in ipairs(rule.inside) do
    if self:cooldown(book, rules.groups[name]) > 0 then
      return true
    end
  end
  return false
end

-- The groups that are around the innermost of these that the agent's brain has, and that one.
function Model:surviving(book, names)
  for depth = #names, 1, -1 do
    for _, rule in ipairs(self:rules_of(book)) do
      for place, name in ipairs(rule.inside) do
        if name == names[depth] then
          return { rule.inside[1], place > 1 and rule.inside[2] or nil }
        end
      end
    end
  end
  return {}
end

function Model:start(book, rule, target, dt)
  local run = { rule = rule, target = target, since = self.now, step = 1, claims = {} }
  run.ends = self.now - dt + (rule.duration or math.huge)
  run.claims[key_of(rule.claim or "spot", target)] = target and true
  local key = key_of(rule.name, target)
  run.step, book.steps[key] = rule.resume and book.steps[key] or 1, nil
  book.run, run.has_span = run, book.rules.varies
  self:go_inside(book, rule.inside)
  return run
end

function Model:stop(book, reason)
  local run = book.run
  book.purpose = reason ~= "error" and reason ~= "removed" and book.purpose or nil
  if run then
    book.run, run.reason = nil, reason
    self:note_stop(book, run.rule.name)
    for key in pairs(reason ~= "replaced" and book.steps or {}) do
      book.steps[key] = key:match("^(.*)@") ~= run.rule.name and book.steps[key] or nil
    end
    if reason == "replaced" and run.rule.resume and run.step > 1 then
      book.steps[key_of(run.rule.name, run.target)] = run.step
    end
    book.woken = book.woken or reason ~= "replaced"
    if reason == "failed" or reason == "error" then
      book.failed_at[key_of(run.rule.name, run.target)] = self:time_of(book)
    end
  end
end

function Model:add(book)
  book.present, book.rules = true, self:rules_of(book)
  clear_past(book)
end

local function forget_target(book, target)
  if book.force and book.force.target == target then
    book.force = nil
  end
  if book.purpose and book.purpose.target == target then
    book.purpose, book.woken = nil, true
  end
  drop_target(book.failed_at, target)
  drop_target(book.steps, target)
  drop_target(book.run and book.run.claims or {}, target)
end

function Model:remove(object)
  drop_target(self.adverts, object)
  for _, book in ipairs(self.books) do
    if book.agent == object then
      self:stop(book, "removed")
      book.present, book.awaits_decision, book.inside = false, nil, {}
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
  self:go_inside(book, rule and rule.inside or run and {} or self:surviving(book, book.inside))
  change_rules(book, self:rules_of(book), book.rules)
end

function Model:swap(family, version)
  local has_changed = self.versions[family] ~= version
  self.versions[family] = version
  for _, book in ipairs(self.books) do
    if book.family == family and book.present and has_changed then
      self:move(book)
    end
  end
end

local function copy_book(from, to)
  local run = from.run
  to.stopped_at, to.failed_at, to.force = copy(from.stopped_at), copy(from.failed_at), from.force
  to.woken, to.waited, to.paused_at = from.woken, from.waited, from.paused_at
  to.has_exact_wait, to.inside, to.steps = from.has_exact_wait, from.inside, copy(from.steps)
  to.has_span, to.purpose = copy(from.has_span), from.purpose
  to.barred_until, to.cleared = copy(from.barred_until), copy(from.cleared)
  to.run = run
    and {
      rule = run.rule,
      target = run.target,
      since = run.since,
      ends = run.ends,
      step = run.step,
      forced = run.forced,
      has_span = run.has_span,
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
  book.rules = self:rules_of(book)
  book.purpose = kept_purpose(book)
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
  book.inside = rule and rule.inside or run and {} or self:surviving(book, book.inside)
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
      entered = copy(book.entered),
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
    book.present, book.run, book.purpose = past[book] ~= nil, nil, nil
    book.family, book.interval = more.family, more.interval
    book.entered, book.inside = copy(more.entered), {}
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
    local book = { agent = agent, family = i % 3 == 0 and 2 or 1, need = agent.need, entered = {} }
    book.interval = i % 4 == 0 and 0.75 or nil
    clear_past(book)
    self.books[i], self.book_of[agent] = book, book
  end
  return setmetatable(self, Model)
end

return Model
