-- Compares what the library returns with a result of `reference.decide`. It avoids luassert, which
-- is too slow for hundreds of thousands of values.
local exempt = require "support.exempt"
local expect = require "support.expect"
local reference = require "support.reference"

local expect_reference = {}

function expect_reference.equal(wanted, got, where)
  if wanted ~= got then
    error(("%s: wanted %s, got %s"):format(where, tostring(wanted), tostring(got)), 2)
  end
end

local equal = expect_reference.equal

local function expect_score(candidate, score, where)
  if not candidate.unsure then
    expect.near(candidate.score or 0, score, reference.tolerance(candidate), where)
  end
end

local function by_key(candidates)
  local found = {}
  for _, candidate in ipairs(candidates) do
    found[reference.key(candidate.action, candidate.target)] = candidate
  end
  return found
end

function expect_reference.choice(wanted, where, action, target, score, at_random, drawn)
  local best = reference.alternative(wanted, action, target, at_random, drawn) or wanted.best or {}
  local step = reference.first_step(best)
  if not wanted.unsure then
    equal(
      reference.key(step.action or "-", step.target),
      reference.key(action or "-", target),
      where
    )
  end
  if not wanted.unsure and not best.carried_on then
    expect_score(best, score or 0, where)
  end
end

function expect_reference.top(wanted, where, top)
  if wanted.unsure then
    return
  end
  equal(#wanted.competitors, #top, where .. ", competitors")
  local got = by_key(top)
  for key, candidate in pairs(by_key(wanted.competitors)) do
    expect_score(candidate, got[key] and got[key].score, where .. ", " .. key)
  end
  for i = 2, #top do
    equal(true, top[i - 1].score >= top[i].score, where .. ", order")
  end
end

-- `plan` is a result of `brain:plan`, or nil, and should be that candidate's.
function expect_reference.plan(candidate, plan, where)
  local chain = candidate and candidate.chain
  equal(chain and chain.cost < math.huge and #chain + 1 or nil, plan and #plan, where .. ", steps")
  for i, step in ipairs(plan or {}) do
    local wanted = chain[i] or candidate
    equal(
      reference.key(wanted.action, wanted.target),
      reference.key(step.action, step.target),
      where
    )
  end
  if plan then
    expect.near(chain.cost, plan.cost, 1e-4, where .. ", cost")
  end
end

local function expect_candidate(wanted, candidate, got, where)
  if wanted.plans and candidate.step_cost and candidate.chain.cost < math.huge then
    expect.near(candidate.step_cost, got.step_cost, 1e-4, where .. ", step_cost")
  end
  if wanted.plans and wanted.unsure then -- Its chain, and so its score, may be another.
    return
  elseif candidate.chain.cost == math.huge then
    return equal(got.status == "chosen" and got.status or candidate.status, got.status, where)
  elseif
    wanted.plans
    and candidate.score
    and not (candidate.definition.means or got.status == "chosen")
  then
    expect_reference.plan(candidate, got.plan, where)
  end
  expect_score(candidate, got.score, where)
  if not wanted.unsure and got.status ~= "chosen" then
    equal(candidate.status, got.status, where)
  end
  local level = candidate.discontentment
  if level and candidate.score > 0 then
    expect.near(level, got.discontentment, 1e-4 * math.max(1, level), where)
  end
end

-- What a commitment keeps is in a report even if no gate or list would let it be a candidate.
function expect_reference.report(wanted, where, report, at_random)
  local got, chosen = by_key(report.candidates), report.action and report.candidates[1]
  local chosen_key = chosen and reference.key(chosen.action, chosen.target)
  local action, target, drawn = report.action, report.target, at_random and chosen_key
  expect_reference.choice(wanted, where, action, target, report.score, at_random, drawn)
  local carried_on = wanted.best and wanted.best.carried_on
  local unmatched = #report.candidates - (carried_on and 1 or 0)
  for key, candidate in pairs(by_key(wanted.candidates)) do
    local stands_in = carried_on and not got[key] and candidate.action == chosen.action
    if not stands_in then
      equal(true, got[key] ~= nil, where .. ", " .. key .. " is listed")
      equal(key == chosen_key, got[key].status == "chosen", where .. ", " .. key .. " is chosen")
      expect_candidate(wanted, candidate, got[key], where .. ", " .. key)
      unmatched = unmatched - (carried_on and key == chosen_key and 0 or 1)
    end
  end
  if wanted.plans and not wanted.unsure then
    local best = reference.alternative(wanted, action, target, at_random, drawn)
    expect_reference.plan(best or wanted.best, chosen and chosen.plan, where)
  end
  equal(0, unmatched, where .. ", other candidates")
  equal(chosen and "chosen", chosen and chosen.status, where .. ", the first candidate")
end

exempt(expect_reference, { "choice", "top", "report" })

return expect_reference
