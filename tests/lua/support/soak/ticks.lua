-- What must hold of a tick. The model does not score: it takes the world's choices, once they have
-- been checked against the budget, the timers, commitment and the claims.
local Model = require "support.soak.model"
local rules = require "support.soak.rules"

local ticks = {}

local function has_expired(model, since, span)
  return not (since and span) or model.now - since >= span
end

local function is_committed(model, book)
  local run = book.run
  local is_known = run.has_span or not book.rules.varies
  return run.forced or is_known and not has_expired(model, run.since, run.rule.commit)
end

-- Such an action may be done before any hook of the tick has run.
local function has_run_out(model, run)
  return run and not run.rule.body and model.now >= run.ends
end

local function may_retry(model, book, rule, target)
  return has_expired(model, book.failed_at[Model.key(rule.name, target)], rule.retry_after)
end

local function is_surely_due(model, book)
  return not book.interval
    or book.woken
    or book.waited > 0
    or book.decided_at and has_expired(model, book.decided_at, book.interval)
end

-- `decided` has the books whose gates were asked.
local function check_schedule(model, decided, budget)
  local count, last, passed_over = 0, nil, nil
  for _, book in ipairs(model.books) do
    assert(book.present or not decided[book], "a removed agent decided")
    if book.paused_at then
      assert(not decided[book], "a paused agent decided")
    elseif book.force and book.present then
      book.woken, book.waited, book.decided_at = false, 0, model.now
    elseif decided[book] then
      count = count + 1
      last = book.has_exact_wait and math.min(last or math.huge, book.waited) or last
      book.has_exact_wait = not book.interval -- With one, it may be due before the model is sure.
      book.woken, book.waited, book.decided_at = false, 0, model.now
    elseif book.present and is_surely_due(model, book) then
      passed_over, book.waited = math.max(passed_over or 0, book.waited), book.waited + 1
    end
  end
  assert(count <= (budget or count), "the budget is exceeded")
  assert(not passed_over or count == budget, "an agent that was due did not decide")
  assert(not (passed_over and last) or passed_over <= last, "a longer wait was passed over")
end

local function check_choice(self, book, rule, target)
  local model, old = self.model, book.run
  assert(not rule.targets or self:is_listed(target), "a target that is not listed was chosen")
  assert(may_retry(model, book, rule, target), "retry_after is ignored")
  assert(old and old.rule == rule or model:cooldown(book, rule) == 0, "a cooldown is ignored")
  assert(
    old and old.rule == rule or not model:is_group_barred(book, rule),
    "a group's cooldown is ignored"
  )
end

local function start(self, book, rule, target)
  local run = self.model:start(book, rule, target, self.deciding_alone and 0 or rules.DT)
  run.late_in = self.deciding_alone and self.model.updating and self.model.ticks
  return run
end

local function replace(self, book, reason)
  local old, woken = book.run, book.woken
  self.model:stop(book, reason)
  book.woken = woken
  if old then
    old.stopped_by_decision = not self.deciding_alone
  end
end

local function seat_of(self, book)
  for _, spot in ipairs(self.spots) do
    for _, holder in ipairs(self:read("holders", spot, "seat")) do
      if holder == book.agent then
        return spot
      end
    end
  end
end

local function follow_purpose(self, book, rule, target)
  local model, old, seat = self.model, book.purpose, seat_of(self, book)
  if old and not has_expired(model, old.bound_at, rules.planned.dine.commit) then
    assert(rule and (rule.rank > 0 or seat == old.target), "a purpose's commitment is broken")
  end
  if rule ~= rules.planned.lay then
    book.purpose = nil
  elseif not old or old.target ~= seat then
    assert(seat and self:is_listed(seat), "a step is taken without a listed seat")
    book.purpose = { target = seat, bound_at = not book.rules.varies and model.now or nil }
    self.seen.purpose = true
  end
  return old and rule == rules.planned.dine and old.target == target
end

-- Returns the key of a claim that the decision won.
local function follow_decision(self, book, name, target)
  local model, old = self.model, book.run
  local rule = name and assert(model:offered(book, name, target), "an action that is not on offer")
  local was_its_purpose = self.plans and follow_purpose(self, book, rule, target)
  local committed = old and is_committed(model, book)
  local lost = old and not committed and old.rule.targets and not self:is_listed(old.target)
  if old and old.rule == rule and old.target == target then
    assert(not lost, "a target that is not listed was kept")
    return
  end
  assert(not committed or rule and rule.rank > old.rule.rank, "a commitment is broken")
  if rule and not was_its_purpose then
    check_choice(self, book, rule, target)
  end
  local key = target and Model.key(rule.claim or "spot", target)
  local held = old and old.claims[key]
  replace(self, book, lost and "target_lost" or "replaced")
  if rule then
    start(self, book, rule, target)
  else
    model:go_inside(book, {})
  end
  return not held and key
end

local function follow(self, book, decided)
  local model, force = self.model, book.force
  local name, target, score = self:current(book)
  local forced = force and model:offered(book, force.name, force.target)
  book.force = nil
  if forced then
    assert(name == force.name and target == force.target and score == 0, "a force is ignored")
    assert(not decided, "a forced agent decided")
    book.purpose = nil
    replace(self, book, "replaced")
    start(self, book, forced, target).forced = true
  elseif decided == "raised" then
    model:stop(book, "error")
  elseif decided and (name or self.deciding_alone or not has_run_out(model, book.run)) then
    -- An agent whose forced action has gone decides among the forced, who may yet crowd in.
    return follow_decision(self, book, name, target), force ~= nil
  end
end

-- An agent can always work, so it is idle only if every spot is barred to it or full.
local function check_idle(self, book, most_holders)
  for _, spot in ipairs(self.listed) do
    assert(
      most_holders[Model.key("spot", spot)] >= rules.CAPACITY
        or self.model:is_group_barred(book, self.model:rules_of(book).work)
        or self.model:cooldown(book, self.model:rules_of(book).work) > 0
        or not may_retry(self.model, book, self.model:rules_of(book).work, spot),
      "a freed claim is not open"
    )
  end
end

-- Call it between a tick's decisions and its first hook.
function ticks.follow_decisions(self, decided, budget)
  local model, most_holders, won = self.model, {}, {}
  check_schedule(model, decided, budget)
  for _, spot in ipairs(self.spots) do
    most_holders[Model.key("spot", spot)] = model:holders(Model.key("spot", spot))
  end
  for _, book in ipairs(model.books) do
    local old = book.run
    if book.present and not book.paused_at then
      local key, is_early = follow(self, book, decided[book])
      won[#won + 1] = not is_early and key or nil
    end
    for key in pairs(book.run and book.run ~= old and book.run.claims or {}) do
      most_holders[key] = (most_holders[key] or 0) + 1
    end
  end
  for _, key in ipairs(won) do
    assert(model:holders(key) <= rules.CAPACITY, "a capacity is exceeded")
  end
  for _, book in ipairs(model.books) do
    if decided[book] == true and not book.run then
      check_idle(self, book, most_holders)
    end
  end
end

-- The same for one of `world:decide`.
function ticks.follow_lone_decision(self, book, decided)
  assert(book.present and not book.paused_at, "a removed or paused agent decided")
  assert(decided or book.force, "world:decide asked no gate")
  book.woken, book.waited, book.decided_at = false, 0, self.model.now
  self.deciding_alone = true
  local key = follow(self, book, decided)
  self.deciding_alone = false
  assert(not key or self.model:holders(key) <= rules.CAPACITY, "a capacity is exceeded")
end

-- No hook says that a duration has passed, so the model learns it from the world.
function ticks.follow_durations(self)
  local model = self.model
  for _, book in ipairs(model.books) do
    local run = book.run
    if
      has_run_out(model, run)
      and run.started
      and not book.paused_at
      and not self:current(book)
    then
      assert(not run.rule.valid or run.valid_in == model.ticks, "done without valid")
      model.updating = true
      model:stop(book, "done")
    end
  end
end

-- Call it after a tick's last hook. An action that a restore began among the updates may wait for
-- the next tick, and so may a `valid` or a `duration` that a swap or a restore has just changed.
function ticks.check_updates(self)
  local model, tick = self.model, self.model.ticks
  for _, book in ipairs(model.books) do
    local run = book.run
    if run and run.late_in ~= tick and not book.paused_at then
      local is_settled = run.swapped_in ~= tick
      assert(not (is_settled and run.rule.valid) or run.valid_in == tick, "valid was not asked")
      if run.rule.body then
        local is_asleep = run.wakes_at and model.now < run.wakes_at
        assert(is_asleep or run.updated_in == tick, "an action was not updated")
      else
        assert(not is_settled or model.now < run.ends, "an action outlasts its duration")
      end
    end
  end
end

return ticks
