-- Runs a world straight from docs/reference/worlds.md, with none of the library's code. It has the
-- methods of a world, but takes scenes for brains and their plain data for actions.
local exempt = require "support.exempt"
local random_scene = require "support.random_scene"
local reference = require "support.reference"

local World = {}
World.__index = World

function World:add(agent, scene)
  local member = { agent = agent, scene = scene, stopped = {}, failed = {}, last_decided = 0 }
  member.groups = {}
  self.members[#self.members + 1], self.member_of[agent] = member, member
end

-- `member.running` is { action =, target =, started =, ends_at =, forced =, claims = }, where
-- `claims` maps a `reference.key` to the capacity that it was granted with. `member.purpose` is like it,
-- but has not begun to run.

-- An agent holds a claim once, even for both its step and its purpose.
local function granted_capacity(member, key)
  return member.running and member.running.claims[key]
    or member.purpose and member.purpose.claims[key]
end

function World:holders(claim, target)
  return self.held[reference.key(claim, target)] or 0
end

-- Those who were forced in beyond the capacity do not drive a holder out.
function World:rivals(member, claim, target)
  local granted = granted_capacity(member, reference.key(claim, target))
  local holders = self:holders(claim, target)
  return granted and math.min(holders, granted) - 1 or holders
end

function World:take_claim(member, activity, claim, target, capacity)
  local key = reference.key(claim, target)
  self.held[key] = (self.held[key] or 0) + (granted_capacity(member, key) and 0 or 1)
  activity.claims[key] = capacity
end

function World:take_own_claim(member, activity)
  local action, target = activity.action, activity.target
  local claim = reference.claim_of(action)
  if claim then
    local capacity = activity.forced and 1 or reference.capacity(action, target)
    self:take_claim(member, activity, claim, target, capacity)
  end
end

function World:free_claims(member, activity)
  for key in pairs(activity and activity.claims or {}) do
    self.held[key] = self.held[key] - (granted_capacity(member, key) and 0 or 1)
  end
end

function World:drop_purpose(member)
  local purpose = member.purpose
  member.purpose = nil
  self:free_claims(member, purpose)
end

function World:claim(agent, object, claim)
  local member = self.member_of[agent]
  if member.running and self:holders(claim, object) == 0 then
    self:take_claim(member, member.running, claim, object, 1)
  end
  return granted_capacity(member, reference.key(claim, object)) ~= nil
end

function World:stop(member, reason)
  local running = member.running
  if not running then
    return
  end
  member.running, member.stopped[running.action.name] = nil, self.now
  if reason == "failed" or reason == "error" then
    member.failed[reference.key(running.action.name, running.target)] = self.now
  end
  self:free_claims(member, running)
  if reason == "error" then
    self:drop_purpose(member)
  end
  self.game.stop(member.agent, running.action, running.target, reason)
end

function World:go_inside(member, groups)
  for depth, group in ipairs(member.groups) do
    if groups[depth] ~= group then
      member.stopped[group.name] = self.now
      self.game.count("left a group")
    end
  end
  member.groups = groups
end

function World:finish(agent, ok)
  self:stop(self.member_of[agent], ok == false and "failed" or "done")
end

function World:cancel(agent)
  self.member_of[agent].force = nil
  self:stop(self.member_of[agent], "cancelled")
  self:drop_purpose(self.member_of[agent])
  self:go_inside(self.member_of[agent], {})
end

function World:force(agent, name, target)
  local member = self.member_of[agent]
  for _, action in ipairs(member.scene.actions) do
    if action.name == name then
      member.force = { definition = action, target = target, forced = true }
    end
  end
end

function World:current(agent)
  local member = self.member_of[agent]
  if member.running then
    return member.running.action.name, member.running.target, member.score, member.unsure
  end
end

function World:advertise(object, action)
  for _, advert in ipairs(self.adverts) do
    if advert.object == object and advert.action == action then
      return
    end
  end
  table.insert(self.adverts, { object = object, action = action })
end

function World:withdraw(object, name)
  local function is_meant(action, target)
    return action.advertised and target == object and (name or action.name) == action.name
  end
  for i = #self.adverts, 1, -1 do
    if is_meant(self.adverts[i].action, self.adverts[i].object) then
      table.remove(self.adverts, i)
    end
  end
  for _, member in ipairs(self.members) do
    if member.running and is_meant(member.running.action, member.running.target) then
      self:stop(member, "target_lost")
    end
    if member.purpose and is_meant(member.purpose.action, member.purpose.target) then
      self:drop_purpose(member)
    end
  end
end

-- Only for an object that is no agent.
function World:remove(object)
  for _, member in ipairs(self.members) do
    if member.running and member.running.target == object then
      self:stop(member, "target_lost")
    end
    if member.purpose and member.purpose.target == object then
      self:drop_purpose(member)
    end
    member.force = member.force and member.force.target ~= object and member.force or nil
  end
  self:withdraw(object)
end

-- The objects of one action are one list, as old as its oldest advert.
function World:advert_lists()
  local lists, list_of = {}, {}
  for _, advert in ipairs(self.adverts) do
    if not list_of[advert.action] then
      lists[#lists + 1] = { action = advert.action, objects = {} }
      list_of[advert.action] = lists[#lists]
    end
    table.insert(list_of[advert.action].objects, advert.object)
  end
  return lists
end

function World:is_bound_to(activity)
  local commit = activity and (activity.forced or activity.action.commit)
  return commit == true or (commit and not reference.expired(self.now - activity.started, commit))
end

function World:is_committed(agent)
  return self:is_bound_to(self.member_of[agent].running)
end

-- What `reference.decide` makes of the agent now.
function World:explain(agent)
  local member = self.member_of[agent]
  local memory = { now = self.now, stopped = member.stopped, failed = member.failed }
  local running = member.running
  memory.groups = member.groups
  if running then
    memory.current, memory.target, memory.started =
      running.action.name, running.target, running.started
  end
  memory.purpose, memory.running = member.purpose, running and running.action
  memory.keeps = self:is_bound_to(running) and "action"
    or self:is_bound_to(member.purpose) and "purpose"
  memory.committed_rank = memory.keeps
    and reference.rank(member.scene, agent, (member.purpose or running).action)
  memory.adverts = self:advert_lists()
  function memory.rivals(claim, target)
    return self:rivals(member, claim, target)
  end
  return reference.decide(member.scene, agent, memory)
end

-- The forced, and then as many of the rest as the budget allows, longest wait first.
function World:who_decides()
  local deciding, waiting = {}, {}
  for place, member in ipairs(self.members) do
    member.place = place
    table.insert(member.force and deciding or waiting, member)
  end
  table.sort(waiting, function(a, b)
    return a.last_decided < b.last_decided
      or (a.last_decided == b.last_decided and a.place < b.place)
  end)
  for i = 1, math.min(#waiting, self.budget or math.huge) do
    deciding[#deciding + 1] = waiting[i]
  end
  for _, member in ipairs(deciding) do
    member.last_decided = self.ticks
  end
  return deciding
end

local function goes_on(activity, choice)
  return activity
    and choice
    and choice.action == activity.action.name
    and choice.target == activity.target
end

function World:is_full(member, choice)
  local function has_no_room(part)
    local is_new = not (goes_on(member.running, part) or goes_on(member.purpose, part))
    local claim = is_new and reference.claim_of(part.definition)
    return claim
      and self:rivals(member, claim, part.target)
        >= reference.capacity(part.definition, part.target)
  end
  return choice and (has_no_room(choice) or has_no_room(reference.first_step(choice)))
end

-- Where the manual leaves the choice open, this follows the library's.
function World:select(member, result)
  local action, target = self.game.chosen(member.agent)
  if result.best and result.best.carried_on and not result.unsure then
    return result.best
  elseif not action and result.unsure then
    return nil
  end
  local drawn = self.game.drawn(member.agent)
  local choice = reference.alternative(result, action, target, self.at_random, drawn) or result.best
  if choice then
    choice.unsure = result.unsure
  end
  return choice
end

-- The library's choice may be the second of a race whose first the model cannot know.
function World:may_have_lost_claim(member, result)
  for _, candidate in ipairs(result.competitors) do
    local rival = self.at_random and candidate
      or reference.alternative(result, candidate.action, candidate.target)
    if rival and self:is_full(member, rival) then
      return true
    end
  end
end

function World:settle_claim(member, result)
  local choice = self:select(member, result)
  local action, target = self.game.chosen(member.agent)
  local step = choice and reference.first_step(choice)
  local agrees = step and step.action == action and step.target == target
  local drawn = self.game.drawn(member.agent)
  agrees = agrees and (not drawn or drawn == reference.key(choice.action, choice.target))
  if self:is_full(member, choice) or (not agrees and self:may_have_lost_claim(member, result)) then
    self.game.count("lost race")
    return self:select(member, self:explain(member.agent))
  end
  return choice
end

-- A decision need not ask for an agent's own list if none of its targets could compete.
function World:has_lost_target(member)
  local running = member.running
  if not running.action.list or self:is_committed(member.agent) then
    return false
  end
  for _, target in ipairs(reference.list(member.scene, member.agent, running.action)) do
    if target == running.target then
      return false
    end
  end
  local surely_listed = not reference.has_own_list(running.action)
  for _, candidate in ipairs(member.proposal.competitors) do
    surely_listed = surely_listed or candidate.definition == running.action
  end
  return surely_listed or self.game.found_missing(member.agent)
end

function World:start(member, choice, dt)
  local action, target = choice.definition, choice.target
  local duration = random_scene.amount(action.duration or math.huge, member.agent, target)
  member.running = { action = action, target = target, started = self.now, claims = {} }
  member.running.ends_at, member.running.forced = self.now - dt + duration, choice.forced
  self:take_own_claim(member, member.running)
end

-- Returns whether an action started.
function World:carry_out(member, choice, dt)
  local changes = not goes_on(member.running, choice) or choice.forced
  if changes and member.running then
    local lost = not (choice and choice.forced) and self:has_lost_target(member)
    self:stop(member, lost and "target_lost" or "replaced")
  end
  if changes then
    self:go_inside(member, choice and choice.definition.groups or {})
  end
  if changes and choice then
    self:start(member, choice, dt)
  end
  return changes and choice ~= nil
end

-- Carries out the choice's first step, and makes the choice the purpose if that is not itself.
function World:pursue(member, choice, dt)
  local step = choice and reference.first_step(choice)
  local has_started = self:carry_out(member, step, dt)
  if choice and choice.is_held then
    return false
  elseif step == choice or not goes_on(member.purpose, choice) then
    self:drop_purpose(member)
  end
  if step ~= choice and not member.purpose then
    member.purpose =
      { action = choice.definition, target = choice.target, started = self.now, claims = {} }
    self:take_own_claim(member, member.purpose)
    self.game.count("purpose")
  end
  if choice and not choice.carried_on then
    member.score, member.unsure = choice.score or 0, choice.unsure
  end
  return has_started
end

function World:update(member)
  local running = member.running
  local reason = self.game.outcome(member.agent, running.action, running.target)
  if running.action.ends ~= "update" and reference.expired(self.now, running.ends_at) then
    reason = reason or "done"
  end
  if reason then
    self:stop(member, reason)
  end
end

-- All decide on the world as it stood, and then get their claims in turn.
function World:tick(dt)
  self.now, self.ticks = self.now + dt, self.ticks + 1
  local deciding, started = self:who_decides(), {}
  for _, member in ipairs(deciding) do
    member.proposal = not member.force and self:explain(member.agent)
  end
  for _, member in ipairs(deciding) do
    local choice = member.force or self:settle_claim(member, member.proposal)
    member.force = nil
    started[#started + 1] = self:pursue(member, choice, dt) and member or nil
  end
  for _, member in ipairs(started) do
    self.game.start(member.agent, member.running.action, member.running.target)
  end
  for _, member in ipairs(self.members) do
    if member.running then
      self:update(member)
    end
  end
end

exempt(World, { "explain", "tick" })

-- `options` may have a `budget`, and `at_random` for a random selector. `game` has these functions:
--   start(agent, action, target), stop(agent, action, target, reason)
--   outcome(agent, action, target)  the reason for which its hooks end it in this tick, or nil
--   chosen(agent)                   the name and the target that the library chose in this tick
--   drawn(agent)                    if it plans at random, the `reference.key` of the candidate that won
--   found_missing(agent)            whether that decision stopped an action with "target_lost"
--   count(what)                     is told of what no event shows
return function(game, options)
  local world = { game = game, budget = options.budget, at_random = options.at_random }
  world.now, world.ticks = 0, 0
  world.members, world.member_of, world.adverts, world.held = {}, {}, {}, {}
  return setmetatable(world, World)
end
