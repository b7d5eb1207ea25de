-- Whether an action can ever be chosen in a game, for `utility check`. "Never" must hold in more
-- than a scenario covers, so function gates may fail, numbers without a range may be vast, and the
-- rivals that a game can take away are left out.

local Circuit = require "utility.tune.proof.circuit"
local Decision = require "utility.tune.proof.decision"
local Job = require "utility.tune.base.job"
local assumptions = require "utility.tune.proof.assumptions"
local check = require "utility.declare.check"
local numerics = require "utility.tune.base.numerics"
local prove = require "utility.tune.proof.prove"
local scenario = require "utility.tune.model.scenario"
local tables = require "utility.tables"
local why_unprovable = require "utility.tune.proof.why_unprovable"

---@class utility.tune.WinSearch
---@field decision utility.tune.Decision
---@field random utility.tune.Random
---@field last_win? number[] Where most rivals are weak already, so the next search starts there.

---@class utility.tune.Model
---@field win_search? utility.tune.WinSearch|false False if the prover cannot take the brain.

local FIRST_BUDGET, BUDGET = 1, 3e6
local CLIMBS = 16
local STALLED = 0.95 -- A climb that leaves this share of the loss starts again elsewhere.
local VAST = 1e9

---@param model utility.tune.Model
---@return utility.tune.Decision
local function widest_decision(model)
  local given = {}
  for _, variable in ipairs(model.list) do
    if variable.kind == "gate" then
      given[variable.name] = { false, true }
    elseif assumptions.counts_beyond_range(variable) and not variable.values then
      given[variable.name] = { math.max(variable.min, -VAST), VAST }
    end
  end
  local any = model.plan.actions[1].name
  return Decision.new(model, scenario.check(model, { given = given, avoid = any }, "check"))
end

---@param model utility.tune.Model
---@param name string
---@return table<string|false, boolean>
local function all_but(model, name)
  local allows = { [false] = true }
  for _, action in ipairs(model.plan.actions) do
    allows[action.name] = not action.list and (action.cooldown or 0) == 0 or nil
  end
  for _, variable in ipairs(model.list) do
    for _, action in ipairs(variable.kind == "running" and variable.actions or {}) do
      allows[action] = nil
    end
  end
  allows[name] = false
  return allows
end

---Looks for a point at which the action beats all its rivals. Their summed lead shows a way down
---where the greatest lead alone, which the prover goes by, shows none.
---@param search utility.tune.WinSearch
---@param allows table<string|false, boolean>
---@return number[]?
local function find_lead(search, allows)
  local decision, reversed = search.decision, {}
  for action, is_allowed in pairs(allows) do
    ---@cast action string
    reversed[action] = not is_allowed
  end
  decision:claim(reversed)
  local circuit = tables.merged(decision.circuit, { top = 1 })
  local compiled, point, merit = Circuit.compile(circuit), search.last_win, -math.huge
  for _ = 1, CLIMBS do
    local before = merit
    point, merit =
      compiled:probe(nil, point or prove.random_point(circuit.variables, search.random))
    if merit == 0 then
      break
    elseif merit <= before * STALLED then
      point, merit = nil, -math.huge
    end
  end
  compiled:close()
  return merit == 0 and point or nil
end

---@param search utility.tune.WinSearch
---@param allows table<string|false, boolean>
---@return "refuted"?
local function refute_by_lead(search, allows)
  local point = find_lead(search, allows)
  search.decision:claim(allows)
  local compiled = search.decision.circuit:compile()
  local wins = point and compiled:threat(point) > 1
  compiled:close()
  search.last_win = wins and point or search.last_win
  return wins and "refuted" or nil
end

---@param decision utility.tune.Decision
---@param budget number
---@return "proved"|"refuted"|nil
local function bound(decision, budget)
  local status = Job.new(function(job)
    local proof, compiled = prove.bound(decision, budget, job)
    compiled:close()
    return proof.status
  end):finish()
  return status ~= "undecided" and status or nil
end

---@param model utility.tune.Model
---@param name string An action's.
---@return boolean? can False is a proof; nil means that it could not be decided.
return function(model, name)
  if model.win_search == nil then
    local decision = not why_unprovable(model.plan) and check.try(widest_decision, model)
    model.win_search = decision and { decision = decision, random = numerics.random(0) } or false
  end
  local search, allows = model.win_search, all_but(model, name)
  if not search then
    return nil
  end
  search.decision:claim(allows)
  local status = bound(search.decision, FIRST_BUDGET)
    or refute_by_lead(search, allows)
    or bound(search.decision, BUDGET)
  return status and status == "refuted"
end
