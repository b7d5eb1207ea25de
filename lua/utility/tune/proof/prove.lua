-- Settles one scenario: proves it, or finds a counterexample that the real scorer confirms.

local Decision = require "utility.tune.proof.decision"
local check = require "utility.declare.check"
local numerics = require "utility.tune.base.numerics"
local scenario = require "utility.tune.model.scenario"
local scene_scores = require "utility.tune.model.scene_scores"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local text = require "utility.text"
local why_unprovable = require "utility.tune.proof.why_unprovable"

local prove = {}

---@class utility.tune.Proof
---@field status "proved"|"refuted"|"undecided"
---@field decision utility.tune.Decision
---@field point? number[] Where the claim is broken, or comes nearest to that.
---@field counterexample? utility.Situation
---@field chosen? utility.tune.Choice What can be chosen there.
---@field reason? string Why it is undecided.
---@field work number

---A purpose and the first step of its plan, which may be itself. Both are false for nothing.
---@alias utility.tune.Choice { action: string|false, step: string|false }

prove.BUDGET = 1e8

local WORK_BETWEEN_PAUSES = 1e5
local WORK_TO_BUILD_A_CELL = 200
local TRIES_WITHOUT_BOUNDS = 300
local RATIO_ROUNDING = 2e-7

---A point at random. Half of its values are ends, where trouble is likeliest.
---@param domains utility.tune.Domain[]
---@param random utility.tune.Random
---@return number[]
function prove.random_point(domains, random)
  local point = {}
  for i, domain in ipairs(domains) do
    local share, choices = random:unit() * 2 - 0.5, domain.choices
    local width = domain.hi - domain.lo
    if choices then
      point[i] = choices[math.floor(random:unit() * #choices) + 1]
    elseif share > 0 and share < 1 and width < math.huge then
      point[i] = math.min(domain.lo + share * width, domain.hi)
    else
      point[i] = share < 0.5 and domain.lo or domain.hi
    end
  end
  return point
end

---Asks the real scorer for something that the scenario forbids and that can be chosen.
---@param model utility.tune.Model
---@param region utility.tune.Region
---@param given utility.Situation
---@return utility.tune.Choice?
local function forbidden_choice(model, region, given)
  local scene, select = situation.check(model, given), model.plan.select
  local best = scene_scores.decide_all(model, { scene })
  local drawable = { { action = best.purpose[1], step = best.action[1] } }
  local candidates = select.kind ~= "best" and scene_scores.top(model, scene) or {}
  for place = 2, math.min(#candidates, select.top or #candidates) do
    local threshold = (select.min_ratio or 0) * candidates[1].score * (1 - RATIO_ROUNDING)
    drawable[#drawable + 1] = candidates[place].score >= threshold and candidates[place] or nil
  end
  for _, choice in ipairs(drawable) do
    if not scenario.allows(region, choice.action, choice.step) then
      return choice
    end
  end
  return nil
end

---A counterexample nearby that has numbers as short as they can be.
---@param domains utility.tune.Domain[]
---@param point number[]
---@param breaks fun(point: number[]): boolean
---@return number[]
local function shortened(domains, point, breaks)
  local short = tables.copy(point)
  for i, domain in ipairs(domains) do
    if domain.is_switch and point[i] ~= domain.lo then
      short[i] = domain.lo
      short[i] = breaks(short) and domain.lo or point[i]
    end
    for digits = 2, domain.choices and 0 or 14 do
      local raw = numerics.shorten(point[i], digits)
      short[i] = math.min(math.max(raw, domain.lo), domain.hi)
      if short[i] == point[i] or breaks(short) then
        break
      end
      short[i] = point[i]
    end
  end
  return short
end

---@param compiled utility.tune.CompiledCircuit
---@param budget number
---@param job utility.tune.Job
---@param on_progress? fun(share: number)
---@return string verdict
---@return number work
local function search(compiled, budget, job, on_progress)
  local work = 0
  while true do
    local verdict, total, settled = compiled:search(math.min(work + WORK_BETWEEN_PAUSES, budget))
    if on_progress then
      on_progress(math.min(math.max(settled, total / budget), 1))
    end
    job:spend(total - work)
    work = total
    if verdict ~= "open" or work >= budget then
      return verdict, work
    end
  end
end

---Runs the branch and bound alone, with no word from the scorer.
---@param decision utility.tune.Decision
---@param budget number
---@param job utility.tune.Job
---@param on_progress? fun(share: number)
---@return utility.tune.Proof proof
---@return utility.tune.CompiledCircuit compiled For the caller to close.
function prove.bound(decision, budget, job, on_progress)
  local compiled = decision.circuit:compile()
  job:spend(#decision.circuit.cells * WORK_TO_BUILD_A_CELL)
  local verdict, work = search(compiled, budget, job, on_progress)
  local proof = { status = verdict, decision = decision, work = work, point = compiled:worst() }
  if verdict == "open" then
    proof.status, proof.reason = "undecided", "the budget ran out; raise it, or narrow the scenario"
  elseif verdict == "too many boxes" then
    proof.status, proof.reason = "undecided", "it needs too many boxes; narrow the scenario"
  end
  return proof, compiled
end

---What cannot be bounded can still be caught out at random points.
---@param model utility.tune.Model
---@param decision utility.tune.Decision
---@param job utility.tune.Job
---@return utility.tune.Proof?
local function refute_by_sampling(model, decision, job)
  local domains, random = decision.circuit.variables, numerics.random(0)
  local function choice_at(point)
    job:spend(#decision.circuit.cells * 20)
    return (check.try(forbidden_choice, model, decision.region, decision:situation_at(point)))
  end
  for _ = 1, TRIES_WITHOUT_BOUNDS do
    local point = prove.random_point(domains, random)
    if choice_at(point) ~= nil then
      point = shortened(domains, point, function(short)
        return choice_at(short) ~= nil
      end)
      local proof = { status = "refuted", decision = decision, point = point, work = 0 }
      proof.counterexample, proof.chosen = decision:situation_at(point), choice_at(point)
      return proof
    end
  end
  return nil
end

---Why an advert that nothing names could break the scenario. One more candidate can take the place
---of what is expected, but helps what is avoided only as a part of a plan.
---@param model utility.tune.Model
---@param region utility.tune.Region
---@return string?
function prove.doubt(model, region)
  local cure = "list them in the project or in the scenario's adverts, where {} means none"
  if region.unknown_advert then
    local format = "the brain has no action %s, and nothing says which adverts are on offer; %s"
    return format:format(text.quote(region.unknown_advert), cure)
  end
  local harm = region.expect and "win"
  for _, action in ipairs(model.plan.actions) do
    harm = harm or (action.needs or action.gives) and "be part of a plan"
  end
  local format = "an advert could %s, and nothing says which adverts are on offer; %s"
  return harm and not region.offered and format:format(harm, cure) or nil
end

---@param model utility.tune.Model
---@param region utility.tune.Region
---@param budget number
---@param job utility.tune.Job
---@param on_progress? fun(share: number)
---@return utility.tune.Proof
function prove.region(model, region, budget, job, on_progress)
  local decision, reason, can_sample = Decision.new(model, region), why_unprovable(model.plan)
  if region.unknown_advert then
    reason, can_sample = prove.doubt(model, region), false
  end
  if reason then
    return can_sample and refute_by_sampling(model, decision, job)
      or { status = "undecided", decision = decision, reason = reason, work = 0 }
  end
  local proof, compiled = prove.bound(decision, budget, job, on_progress)
  if proof.status == "refuted" then
    local given =
      decision:situation_at(shortened(decision.circuit.variables, proof.point, function(point)
        return compiled:threat(point) > 1
      end))
    proof.chosen = forbidden_choice(model, region, given)
    if proof.chosen == nil then
      proof.status, proof.reason = "undecided", "the scorer did not confirm a counterexample"
    else
      proof.counterexample = given
    end
  end
  if proof.status == "proved" and prove.doubt(model, region) then
    proof.status, proof.reason = "undecided", prove.doubt(model, region)
  end
  compiled:close()
  return proof
end

return prove
