-- Whether an action can ever be chosen in a game, for `utility check`. "Never" must hold in more
-- than a scenario covers, so function gates may fail, numbers without a range may be vast, and the
-- rivals that a game can take away are left out.

local Decision = require "utility.tune.proof.decision"
local Job = require "utility.tune.base.job"
local assumptions = require "utility.tune.proof.assumptions"
local check = require "utility.declare.check"
local prove = require "utility.tune.proof.prove"
local scenario = require "utility.tune.model.scenario"
local why_unprovable = require "utility.tune.proof.why_unprovable"

local BUDGET = 3e6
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

---@class utility.tune.Model
---@field widest? utility.tune.Decision|false Built when first needed; false if there can be none.

---@param model utility.tune.Model
---@param name string An action's.
---@return boolean? can False is a proof; nil means that it could not be decided.
return function(model, name)
  if model.widest == nil then
    model.widest = not why_unprovable(model.plan) and check.try(widest_decision, model) or false
  end
  local decision = model.widest
  if not decision then
    return nil
  end
  decision:claim(all_but(model, name))
  local search = Job.new(function(job)
    local proof, compiled = prove.bound(decision, BUDGET, job)
    compiled:close()
    return proof.status
  end)
  local status = search:finish()
  if status == "undecided" then
    return nil
  end
  return status == "refuted"
end
