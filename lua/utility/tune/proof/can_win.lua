-- Whether an action can ever be chosen in a game, for `utility check`. "Never" must hold in more
-- than a scenario covers, so function gates may fail, numbers without a range may be vast, and the
-- rivals that a game can take away or that depend on time are left out.

local Decision = require "utility.tune.proof.decision"
local Job = require "utility.tune.base.job"
local check = require "utility.declare.check"
local input_kinds = require "utility.plan.input_kinds"
local prove = require "utility.tune.proof.prove"
local scenario = require "utility.tune.model.scenario"
local why_unprovable = require "utility.tune.proof.why_unprovable"

local BUDGET = 3e6
local VAST = 1e9

---@param model utility.tune.Model
---@param name string
---@return table<string, true>
local function unreliable_rivals(model, name)
  local absent = {}
  for _, action in ipairs(model.plan.actions) do
    absent[action.name] = (action.list or (action.cooldown or 0) > 0) and true or nil
  end
  for _, variable in ipairs(model.list) do
    local is_timer = (input_kinds.by_name[variable.kind] or {}).is_time
    for _, action in ipairs(is_timer and variable.actions or {}) do
      absent[action] = true
    end
  end
  absent[name] = nil
  return absent
end

---@param variable utility.tune.Variable
---@return boolean
local function counts_beyond_its_range(variable)
  for role in pairs(variable.roles) do
    if role ~= "term" and role ~= "gate" then
      return true
    end
  end
  return false
end

---@param model utility.tune.Model
---@param name string
---@return utility.tune.Region
local function widest_region(model, name)
  local given = {}
  for _, variable in ipairs(model.list) do
    if variable.kind == "gate" then
      given[variable.name] = { false, true }
    elseif counts_beyond_its_range(variable) then
      given[variable.name] = { math.max(variable.min, -VAST), VAST }
    end
  end
  local region = scenario.check(model, { given = given, avoid = name }, "check")
  region.absent = unreliable_rivals(model, name)
  return region
end

---@param model utility.tune.Model
---@param name string An action's.
---@param budget? number
---@return boolean? can False is a proof; nil means that it could not be decided.
return function(model, name, budget)
  local search = Job.new(function(job)
    local decision = Decision.new(model, widest_region(model, name))
    local proof, compiled = prove.bound(decision, budget or BUDGET, job)
    compiled:close()
    return proof.status
  end)
  local status = not why_unprovable(model.plan) and check.try(search.finish, search)
  if not status or status == "undecided" then
    return nil
  end
  return status == "refuted"
end
