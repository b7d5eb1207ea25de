-- Scores a scene of `support.random_scene` straight from the manual: in double precision, with no
-- pruning, caching or batching, and none of the library's code.
local exempt = require "support.exempt"
local formulas = require "support.formulas"
local random_scene = require "support.random_scene"
local reference_planning = require "support.reference_planning"
local tables = require "utility.tables"

local reference = {}

local NONE, UNIT_RANGE = {}, { 0, 1 }
local NO_STEPS, NO_CHAIN = { cost = 0 }, reference_planning.NO_CHAIN

-- A `case` is { scene =, agent =, memory =, action =, target =, chain =, as_step = }. Scoring sets
-- `case.unsure` on meeting a jump or a near-zero term, where single precision may rightly differ.

function reference.expired(elapsed, span)
  return elapsed >= span - 1e-9
end

function reference.claim_of(action)
  return action.claim or (action.capacity and action.name)
end

-- The key of a timer that goes by an action and its target, if it has one.
function reference.key(name, target)
  return name .. " " .. (target and target.id or "")
end

local function is_current(case)
  return case.memory.current == case.action.name and case.memory.target == case.target
end

local function is_purpose(case)
  local purpose = case.memory.purpose
  return purpose and purpose.action.name == case.action.name
end

local function is_purpose_there(case)
  return is_purpose(case) and case.memory.purpose.target == case.target
end

local function time_since(case, moments, key)
  return moments and moments[key] and case.memory.now - moments[key] or math.huge
end

local function distance(case)
  local squares = 0
  for _, axis in ipairs(case.scene.position) do
    squares = squares + (case.agent[axis] - case.target[axis]) ^ 2
  end
  return math.sqrt(squares)
end

local function raw_value(case, input)
  if input.type == "distance" then
    return distance(case)
  elseif input.type == "since" then
    return time_since(case, case.memory.stopped, input.action or case.action.name)
  elseif input.type == "running" then
    return case.memory.started and is_current(case) and case.memory.now - case.memory.started or 0
  elseif input.type == "current_target" then
    return case.memory.current and case.memory.target == case.target and 1 or 0
  elseif input.type == "plan_cost" then
    return case.chain.cost
  elseif input.of == "pair" then
    return random_scene.pair_value(input, case.agent, case.target)
  end
  local raw = (input.of == "context" and case.scene.context or case[input.of])[input.name]
  if input.values then
    raw = input.values[raw]
  elseif type(raw) == "boolean" then
    raw = raw and 1 or 0
  end
  return raw or input.default
end

-- A number, a field of the agent, or an input.
local function number(case, given)
  return type(given) == "table" and raw_value(case, given.input) or case.agent[given] or given
end

local function normalised(case, input, range)
  range = range or input.range or UNIT_RANGE
  local lo, hi = number(case, range[1]), number(case, range[2])
  return formulas.clamp((raw_value(case, input) - lo) / (hi - lo))
end

local function aggregate(case, aggregator, terms)
  local scores, weights = {}, {}
  for i, term in ipairs(terms) do
    local score = term.input and normalised(case, term.input, term.range)
      or aggregate(case, term.aggregator or "max", term.terms)
    if term.curve then
      local unsure
      score, unsure = formulas.curve(term.curve, score)
      case.unsure = case.unsure or unsure
    end
    scores[i], weights[i] = score, term.weight
  end
  return formulas.aggregate(aggregator, scores, weights)
end

local function is_on_cost(gate)
  return gate.input and gate.input.type == "plan_cost"
end

local function passes(case, gates)
  for _, gate in ipairs(gates) do
    if gate.input and normalised(case, gate.input) == 0 then
      return false
    elseif gate.salt and random_scene.mix(gate.salt, case.agent, case.target) <= gate.fails then
      return false
    end
  end
  return true
end

local function travel_time(case)
  local scene = case.scene
  if case.target and scene.speed then
    return distance(case) / number(case, scene.speed)
  end
  return case.target and random_scene.amount(scene.travel, case.agent, case.target) or 0
end

local function time_taken(case, action)
  local time = random_scene.amount(action.duration or 0, case.agent, case.target)
  return (case.chain == NO_CHAIN and 0 or case.chain.cost) + time + travel_time(case)
end

-- Rounds to single precision. Costs need that, since a tie between chains is not left to chance.
local function single(x)
  local scaled = x * (2 ^ 29 + 1)
  return scaled - (scaled - x)
end

local function step_cost(case)
  local cost =
    random_scene.amount(case.action.cost or case.action.duration or 1, case.agent, case.target)
  return single(single(number(case, cost)) + single(travel_time(case)))
end

local function discontent(goal, level)
  local amount = goal.custom and random_scene.discontent(level) or level ^ (goal.power or 2)
  return (goal.weight or 1) * amount
end

-- Returns the factor of the score, which is 0 for useless effects, and the discontentment.
local function weigh_goals(case, action)
  local time, effects = time_taken(case, action), action.effects or NONE
  local before, after, helps, highest, relief = 0, 0, false, -1, 0
  for _, goal in ipairs(case.scene.goals) do
    local now = math.max(0, case.agent[goal.name])
    local effect = random_scene.amount(effects[goal.name] or 0, case.agent, case.target)
    local predicted = math.max(0, now + effect + number(case, goal.rate or 0) * time)
    before, after = before + discontent(goal, now), after + discontent(goal, predicted)
    helps = helps or (effect < 0 and now > 0)
    if now > highest then
      highest, relief = now, effect
    end
  end
  if action.effects and not helps and not case.as_step then
    return 0, after
  elseif case.scene.strategy == "urgent" then
    return (1 - relief / (1 + highest + math.abs(relief))) / 2, after
  end
  return (1 + before) / (2 + before + after), after
end

local function rank_of(case)
  return number(case, case.action.rank or 0)
end

local function is_in(case, group)
  local groups = case.memory.groups
  for _, action in ipairs(not groups and case.scene.actions or NONE) do
    groups = action.name == case.memory.current and action.groups or groups
  end
  for _, other in ipairs(groups or NONE) do
    if other == group then
      return true
    end
  end
  return false
end

local function momentum(case)
  local action, memory, sum = case.action, case.memory, 0
  for _, group in ipairs(action.groups or NONE) do
    sum = sum + (is_in(case, group) and number(case, group.momentum or 0) or 0)
  end
  local is_under_way = is_purpose_there(case)
    or not is_purpose(case)
      and memory.current ~= action.name
      and (case.chain[1] or NONE).is_running
  if not (is_current(case) or is_under_way) then
    return sum
  end
  local fade = is_current(case) and (action.fade or case.scene.fade)
  local running = memory.started and memory.now - memory.started
  local left = fade and running and math.max(0, 1 - running / fade) or 1
  return sum + left * number(case, action.momentum or case.scene.momentum or 0)
end

-- A candidate that something bars is scored all the same, as in a report.
local function score(case, bar)
  local scene, action = case.scene, case.action
  local candidate = {
    action = action.name,
    target = case.target,
    definition = action,
    weight = number(case, action.weight or 1),
    rank = rank_of(case),
    chain = case.chain,
    step_cost = action.gives and step_cost(case),
  }
  for _, group in ipairs(action.groups or NONE) do
    candidate.weight = candidate.weight * number(case, group.weight or 1)
  end
  local factor = 1
  if scene.goals then
    factor, candidate.discontentment = weigh_goals(case, action)
  end
  local terms = aggregate(case, action.aggregate or scene.aggregate or "geomean", action.terms)
  local cutoff = number(case, action.cutoff or scene.cutoff or 0)
  candidate.score = candidate.weight * terms * factor
  candidate.status = bar or (candidate.score > cutoff and "lost" or "vetoed")
  candidate.unsure = case.unsure or (cutoff > 0 and math.abs(candidate.score - cutoff) < 1e-4)
  if candidate.score > cutoff then
    candidate.score = candidate.score + momentum(case)
  end
  return candidate
end

local function unscored(case, status)
  local action = case.action
  return {
    action = action.name,
    target = case.target,
    definition = action,
    status = status,
    step_cost = status == "fallback" and action.gives and step_cost(case) or nil,
    chain = case.chain,
  }
end

-- Each bar gives its status if it applies. Where several do, a report names the first of these.

local function cooldown_bar(case)
  local action = case.action
  if case.memory.current == action.name or is_purpose(case) then
    return nil
  end
  for _, group in ipairs(action.groups or NONE) do
    local since_left = time_since(case, case.memory.stopped, group.name)
    if not reference.expired(since_left, group.cooldown or 0) then
      return "cooldown"
    end
  end
  local elapsed = time_since(case, case.memory.stopped, action.name)
  return not reference.expired(elapsed, action.cooldown or 0) and "cooldown" or nil
end

local function commitment_bar(case)
  local rank, action = not case.as_step and case.memory.committed_rank, case.action
  local interrupts = rank and not action.fallback and rank_of(case) > rank
  local is_kept = (case.memory.purpose and is_purpose_there or is_current)(case)
  return rank and not interrupts and not is_kept and "committed" or nil
end

local function retry_bar(case)
  local failed = case.memory.failed
  local elapsed = time_since(case, failed, failed and reference.key(case.action.name, case.target))
  return not reference.expired(elapsed, case.action.retry_after or 0) and "retry" or nil
end

function reference.capacity(action, target)
  return type(action.capacity) == "string" and target[action.capacity] or action.capacity or 1
end

local function capacity_bar(case)
  local claim, rivals = reference.claim_of(case.action), case.memory.rivals
  local full = claim
    and rivals
    and rivals(claim, case.target) + 1 > reference.capacity(case.action, case.target)
  return full and "capacity" or nil
end

local function chain_bar(case)
  return case.chain == NO_CHAIN and "no plan" or nil
end

-- Gates on the cost of a chain that does not exist say so, unless another `when` has failed.
local function gate_status(case, key)
  local has_one_on_cost = false
  for _, gate in ipairs(case.action[key]) do
    has_one_on_cost = has_one_on_cost or is_on_cost(gate)
    if key == "when" and not is_on_cost(gate) and not passes(case, { gate }) then
      return key
    end
  end
  return has_one_on_cost and chain_bar(case) or key
end

function reference.has_own_list(action)
  return action.listed_by == "function" or action.listed_by == "field"
end

function reference.list(scene, agent, action)
  return scene.lists[reference.has_own_list(action) and agent.side or action.list]
end

-- The cases of an action's targets, in the order listed, and how far away the `nearest` reach.
local function pair_with_targets(alone, list)
  local action, cases, distances = alone.action, {}, {}
  for _, target in ipairs(list) do
    if target ~= alone.agent or action.include_self then
      local case = {
        scene = alone.scene,
        agent = alone.agent,
        memory = alone.memory,
        action = action,
        target = target,
        chain = alone.chain,
        as_step = alone.as_step,
      }
      case.distance = distance(case)
      local within = number(case, action.within or math.huge)
      case.admitted = case.distance <= within and passes(case, action.filter)
      case.target_bar = retry_bar(case) or capacity_bar(case)
      distances[#distances + 1] = case.admitted and not case.target_bar and case.distance or nil
      cases[#cases + 1] = case
    end
  end
  table.sort(distances)
  return cases, distances[action.nearest] or math.huge
end

local function add_targeted(candidates, alone, list)
  local cases, reach = pair_with_targets(alone, list)
  local cooldown = cooldown_bar(alone)
  for _, case in ipairs(cases) do
    local bar = cooldown or commitment_bar(case) or case.target_bar
    local near = not alone.action.nearest or (not case.target_bar and case.distance <= reach)
    local shown = case.admitted and (near or bar == "retry" or bar == "capacity")
    candidates[#candidates + 1] = shown and score(case, bar or chain_bar(case))
      or unscored(case, gate_status(case, "filter"))
  end
  if #cases == 0 then
    candidates[#candidates + 1] = unscored(alone, cooldown or "no targets")
  end
end

-- `list` is nil for an action without targets.
local function add_candidates(candidates, alone, list)
  local timer = cooldown_bar(alone) or (not list and retry_bar(alone)) or nil
  if not passes(alone, alone.action.when) then
    candidates[#candidates + 1] = unscored(alone, timer or gate_status(alone, "when"))
  elseif list then
    add_targeted(candidates, alone, list)
  elseif alone.action.fallback then
    candidates[#candidates + 1] =
      unscored(alone, timer or commitment_bar(alone) or chain_bar(alone) or "fallback")
  else
    candidates[#candidates + 1] = score(alone, timer or commitment_bar(alone) or chain_bar(alone))
  end
end

-- The facts, and each offer's candidates as a step, are all that its chain depends on.
local function find_chains(offers)
  local facts, alone = {}, offers[1].alone
  for _, fact in ipairs(alone.scene.facts) do
    facts[fact.name] = passes(alone, { fact.gate })
  end
  for _, offer in ipairs(offers) do
    offer.as_step = {}
    if offer.alone.action.gives then
      add_candidates(offer.as_step, tables.merged(offer.alone, { as_step = true }), offer.list)
    end
  end
  return reference_planning.find_chains(offers, facts, alone.memory)
end

-- The candidates of the highest rank that are neither barred nor vetoed. Marks the outranked.
local function find_competitors(candidates)
  local rank, competitors = -math.huge, {}
  for _, candidate in ipairs(candidates) do
    rank = candidate.status == "lost" and math.max(rank, candidate.rank) or rank
  end
  for _, candidate in ipairs(candidates) do
    if candidate.status == "lost" and candidate.rank < rank then
      candidate.status = "outranked"
    elseif candidate.status == "lost" then
      competitors[#competitors + 1] = candidate
    end
  end
  return competitors
end

-- What a commitment keeps: the running action, or the purpose with its chain as it is now.
local function carry_on(memory)
  local kept, purpose =
    { action = memory.current, target = memory.target, chain = NO_STEPS }, memory.purpose
  if memory.kept_chain then
    kept.action, kept.target, kept.chain = purpose.action.name, purpose.target, memory.kept_chain
    kept.definition = purpose.action
  end
  kept.carried_on, kept.is_held = true, memory.keeps == "action"
  return kept
end

-- The memory as it counts: a purpose's commitment is void while it has no chain.
local function settle_commitment(memory, offers)
  for _, offer in ipairs(memory.keeps and memory.purpose and offers or NONE) do
    if offer.alone.action == memory.purpose.action then
      memory.kept_chain = offer.alone.chain ~= NO_CHAIN and offer.alone.chain or nil
    end
  end
  if memory.keeps == "purpose" and not memory.kept_chain then
    memory.committed_rank = false
  end
end

local function choose(result, memory)
  local best = result.competitors[1]
  for _, candidate in ipairs(result.competitors) do
    best = candidate.score > best.score and candidate or best
  end
  if memory.committed_rank and not (best and best.rank > memory.committed_rank) then
    result.competitors = {}
    return carry_on(memory)
  end
  for _, candidate in ipairs(result.candidates) do
    best = best or (candidate.status == "fallback" and candidate or nil)
  end
  return best
end

-- An action's rank for an agent.
function reference.rank(scene, agent, action)
  return rank_of { scene = scene, agent = agent, memory = {}, action = action }
end

-- `memory` is what is known of the agent's past, and all of it is optional:
--   current, target  as for `brain:decide`
--   now, started     the clock, and when the current action started
--   groups           those that it is in, if not just those of `current`
--   committed_rank   the rank of the current action, while the agent is committed to it
--   purpose          { action =, target = }, whose rank then takes the place of the current action's
--   keeps, running   whose the commitment is, "purpose" or "action"; and that action
--   stopped, failed  when each action or group last did so, by its name and by `reference.key`
--   rivals           function(claim, target), giving how many others hold it
--   adverts          a list of { action =, objects = }
--
-- The result has:
--   candidates   as declared, with a report's fields. One that a gate stopped has no score, and the
--                best keeps the status "lost" or "fallback". Its `chain` has the steps before it
--   competitors  those among which the selector chooses
--   best         what `u.best()` chooses, or the fallback, or what a commitment keeps, or nil
--   unsure       whether any candidate is
function reference.decide(scene, agent, memory)
  local result, offers = { candidates = {}, plans = scene.facts ~= nil }, {}
  memory = setmetatable({}, { __index = memory })
  local function add(action, list)
    local alone = { scene = scene, agent = agent, memory = memory, action = action }
    alone.chain, alone.as_step = NO_STEPS, action.means
    offers[#offers + 1] = { alone = alone, list = list }
  end
  for _, action in ipairs(scene.actions) do
    add(action, action.list and reference.list(scene, agent, action))
  end
  for _, advert in ipairs(scene.adverts and memory.adverts or {}) do
    add(advert.action, advert.objects)
  end
  result.unsure = scene.facts and find_chains(offers)
  settle_commitment(memory, offers)
  for _, offer in ipairs(offers) do
    add_candidates(result.candidates, offer.alone, offer.list)
  end
  for _, candidate in ipairs(result.candidates) do
    result.unsure = result.unsure or candidate.unsure
    candidate.status = candidate.definition.means and candidate.status == "lost" and "means"
      or candidate.status
  end
  result.competitors = find_competitors(result.candidates)
  result.best = choose(result, memory)
  return result
end

-- What is decided if that candidate is chosen.
function reference.first_step(candidate)
  return candidate.chain and candidate.chain[1] or candidate
end

function reference.tolerance(candidate)
  return 1e-4 * math.max(1, candidate.weight or 1)
end

-- The candidate for that action and target, if the library may rightly choose it in place of
-- `result.best`: when rounding could put it first or, if `at_random`, when it competes at all. Plans
-- may share a first step, so `drawn` may be the `reference.key` of the one that is meant.
function reference.alternative(result, action, target, at_random, drawn)
  local function is_meant(candidate)
    local step = reference.first_step(candidate)
    local is_drawn = not drawn or drawn == reference.key(candidate.action, candidate.target)
    return is_drawn
      and step.action == action
      and step.target == target
      and candidate.status ~= "means"
  end
  if result.plans and result.best and is_meant(result.best) then
    return result.best
  end
  for _, candidate in ipairs(result.unsure and result.candidates or result.competitors) do
    if is_meant(candidate) then
      local gap = (result.unsure or at_random) and 0 or result.best.score - candidate.score
      local close = gap > 0 and gap < 2 * reference.tolerance(result.best)
      return (result.unsure or at_random or close) and candidate or nil
    end
  end
end

exempt(reference, { "decide" })

return reference
