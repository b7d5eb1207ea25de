-- Scores a scene of `support.random_scene` straight from the manual: in double precision, with no
-- pruning, caching or batching, and none of the library's code.
local formulas = require "support.formulas"
local random_scene = require "support.random_scene"

local reference = {}

-- A `case` is { scene =, agent =, target = }. Scoring sets `case.unsure` on meeting a jump or a
-- near-zero term, where single precision may rightly differ.

local function of_agent(case, number_or_field)
  return type(number_or_field) == "string" and case.agent[number_or_field] or number_or_field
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

local function normalised(case, input, range)
  range = range or input.range or { 0, 1 }
  local lo, hi = of_agent(case, range[1]), of_agent(case, range[2])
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

local function time_taken(case, action)
  local scene, time = case.scene, random_scene.amount(action.duration or 0, case.agent, case.target)
  if case.target and scene.speed then
    return time + distance(case) / of_agent(case, scene.speed)
  elseif case.target and scene.travel then
    return time + random_scene.amount(scene.travel, case.agent, case.target)
  end
  return time
end

local function discontent(goal, level)
  local amount = goal.custom and random_scene.discontent(level) or level ^ (goal.power or 2)
  return (goal.weight or 1) * amount
end

-- Returns the factor of the score, which is 0 for useless effects, and the discontentment.
local function weigh_goals(case, action)
  local time, effects = time_taken(case, action), action.effects or {}
  local before, after, helps, highest, relief = 0, 0, false, -1, 0
  for _, goal in ipairs(case.scene.goals) do
    local now = math.max(0, case.agent[goal.name])
    local effect = random_scene.amount(effects[goal.name] or 0, case.agent, case.target)
    local predicted = math.max(0, now + effect + of_agent(case, goal.rate or 0) * time)
    before, after = before + discontent(goal, now), after + discontent(goal, predicted)
    helps = helps or (effect < 0 and now > 0)
    if now > highest then
      highest, relief = now, effect
    end
  end
  if action.effects and not helps then
    return 0, after
  elseif case.scene.strategy == "urgent" then
    return (1 - relief / (1 + highest + math.abs(relief))) / 2, after
  end
  return (1 + before) / (2 + before + after), after
end

local function score(case, action, current)
  local scene, candidate = case.scene, { action = action.name, target = case.target }
  candidate.weight, candidate.rank = of_agent(case, action.weight or 1), action.rank or 0
  local factor = 1
  if scene.goals then
    factor, candidate.discontentment = weigh_goals(case, action)
  end
  local terms = aggregate(case, action.aggregate or scene.aggregate or "geomean", action.terms)
  local cutoff = action.cutoff or scene.cutoff or 0
  candidate.score = candidate.weight * terms * factor
  candidate.status = candidate.score > cutoff and "lost" or "vetoed"
  candidate.unsure = case.unsure or (cutoff > 0 and math.abs(candidate.score - cutoff) < 1e-4)
  if candidate.status == "lost" and current.current == action.name then
    local momentum = current.target == case.target and (action.momentum or scene.momentum)
    candidate.score = candidate.score + (momentum or 0)
  end
  return candidate
end

-- The cases of the targets that pass `filter`, `within` and `nearest`, in the order listed.
local function admitted(scene, agent, action)
  local cases, by_distance = {}, {}
  local list = scene.lists[action.listed_by == "function" and agent.side or action.list]
  for _, target in ipairs(list) do
    local case = { scene = scene, agent = agent, target = target }
    case.distance = distance(case)
    local reachable = case.distance <= (action.within or math.huge)
    if (target ~= agent or action.include_self) and reachable and passes(case, action.filter) then
      cases[#cases + 1], by_distance[#cases + 1] = case, case.distance
    end
  end
  table.sort(by_distance)
  for i = #cases, 1, -1 do
    if cases[i].distance > (by_distance[action.nearest] or math.huge) then
      table.remove(cases, i)
    end
  end
  return cases
end

local function choose(result)
  local rank = -math.huge
  for _, candidate in ipairs(result.candidates) do
    rank = candidate.status == "lost" and math.max(rank, candidate.rank) or rank
    result.unsure = result.unsure or candidate.unsure
  end
  for _, candidate in ipairs(result.candidates) do
    if candidate.status == "lost" and candidate.rank < rank then
      candidate.status = "outranked"
    elseif
      candidate.status == "lost" and candidate.score > (result.best or { score = 0 }).score
    then
      result.best = candidate
    end
  end
end

-- `current` may hold `current` and `target`, as for `brain:decide`. The result has:
--   candidates  each that the gates let through, as declared, with a report's fields; the best
--               has the status "lost" like its rivals
--   best        the candidate that `u.best()` chooses, or the fallback, or nil
--   unsure      whether any candidate is
function reference.decide(scene, agent, current)
  local result, fallback = { candidates = {} }, nil
  for _, action in ipairs(scene.actions) do
    local alone = { scene = scene, agent = agent }
    local allowed = passes(alone, action.when)
    if allowed and action.fallback then
      fallback = fallback or { action = action.name, score = 0, weight = 1 }
    elseif allowed then
      for _, case in ipairs(action.list and admitted(scene, agent, action) or { alone }) do
        table.insert(result.candidates, score(case, action, current or {}))
      end
    end
  end
  choose(result)
  result.best = result.best or fallback
  return result
end

return reference
