-- Whether an action can ever be chosen in a game, for `utility check`. "Never" must hold in more
-- than a scenario covers, so function gates may fail, numbers without a range may be vast, and the
-- rivals that a game can take away are left out. So may steps be, and a plan may cost anything.

local Circuit = require "utility.tune.proof.circuit"
local Decision = require "utility.tune.proof.decision"
local Job = require "utility.tune.base.job"
local assumptions = require "utility.tune.proof.assumptions"
local check = require "utility.declare.check"
local groups = require "utility.plan.groups"
local models = require "utility.tune.model.models"
local numerics = require "utility.tune.base.numerics"
local prove = require "utility.tune.proof.prove"
local scenario = require "utility.tune.model.scenario"
local steps = require "utility.tune.model.steps"
local tables = require "utility.tables"
local walk = require "utility.plan.walk"
local why_unprovable = require "utility.tune.proof.why_unprovable"

---@class utility.tune.WinSearch
---@field decision utility.tune.Decision
---@field random utility.tune.Random
---@field known table<string, "proved"|"refuted"|"undecided"> That each action never wins.
---@field last_win? number[] Where most rivals are weak already, so the next search starts there.

---@class utility.tune.Model
---@field sure_rivals? table<string|false, true>
---@field win_searches? table<boolean, utility.tune.WinSearch|false> False if the prover cannot take the brain.

local FIRST_BUDGET, BUDGET = 1, 3e6
local CLIMBS = 16
local STALLED = 0.95 -- A climb that leaves this share of the loss starts again elsewhere.
local VAST = 1e9

---The choices that no list, timer or running time can take away.
---@param plan utility.Plan
---@return table<string|false, true>
local function sure_choices(plan)
  local sure = { [false] = true }
  for _, action in ipairs(plan.actions) do
    local cools = models.may_count(action.cooldown)
      or models.may_count(action.retry_after)
      or models.groups_with(plan, action, "cooldown")[1]
    sure[action.name] = not (action.list or cools) or nil
    walk.inputs(plan, action, function(index, _, affects)
      if plan.inputs[index].kind == "running" and affects ~= "world" then
        sure[action.name] = nil
      end
    end)
  end
  return sure
end

---@param model utility.tune.Model
---@param in_any_group boolean
---@return utility.tune.Decision
local function widest_decision(model, in_any_group)
  local given = {}
  for _, variable in ipairs(model.list) do
    if variable.kind == "gate" or variable.kind == "current_target" then
      given[variable.name] = { false, true }
    elseif assumptions.counts_beyond_range(variable) and not variable.values then
      local lo, hi = math.max(variable.min, -VAST), math.min(variable.max, VAST)
      local default = variable.odd_default or lo
      given[variable.name] = { math.min(lo, default), math.max(hi, default) }
    end
  end
  local any = model.plan.actions[1].name
  local region = scenario.check(model, { given = given, avoid = any }, "check")
  region.in_any_group = in_any_group or nil
  return Decision.new(model, region, { sure_steps = sure_choices(model.plan) })
end

---@param model utility.tune.Model
---@param name string
---@return table<string|false, boolean>
local function all_but(model, name)
  local rivals = model.sure_rivals or sure_choices(model.plan)
  model.sure_rivals = rivals
  return tables.merged(rivals, { [name] = false })
end

---@param decision utility.tune.Decision
---@param allows table<string|false, boolean> By purpose, whatever its first step.
local function claim(decision, allows)
  decision:claim(function(purpose)
    return allows[purpose]
  end)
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
  claim(decision, reversed)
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
  claim(search.decision, allows)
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
---@param in_any_group boolean Whether the agent may have the momentum of a group.
---@return boolean?
local function can_win(model, name, in_any_group)
  model.win_searches = model.win_searches or {}
  if model.win_searches[in_any_group] == nil then
    local decision = not why_unprovable(model.plan)
      and check.try(widest_decision, model, in_any_group)
    model.win_searches[in_any_group] = decision
        and { decision = decision, random = numerics.random(0), known = {} }
      or false
  end
  local search, allows = model.win_searches[in_any_group], all_but(model, name)
  if not search then
    return nil
  elseif not search.known[name] then
    claim(search.decision, allows)
    search.known[name] = bound(search.decision, FIRST_BUDGET)
      or refute_by_lead(search, allows)
      or bound(search.decision, BUDGET)
      or "undecided"
  end
  if search.known[name] == "undecided" then
    return nil
  end
  return search.known[name] == "refuted"
end

---A group's momentum can make an action win, but only once another has won without it.
---@param model utility.tune.Model
---@param name string An action's.
---@return boolean?
local function can_win_in_groups(model, name)
  local plan, can = model.plan, can_win(model, name, false)
  local outermost = models.groups_with(plan, plan.actions[model.action_index[name]], "momentum")[1]
  if can or not outermost then
    return can
  end
  for _, index in ipairs(groups.actions_in(plan, model.group_index[outermost.name])) do
    if can_win(model, plan.actions[index].name, false) ~= false then
      return can_win(model, name, true)
    end
  end
  return false
end

---A step is taken to be chosen if a purpose that can depend on it is. A world may hold that purpose
---through situations in which it would not win afresh.
---@param model utility.tune.Model
---@param name string An action's.
---@return boolean? can False is a proof; nil means that it could not be decided.
return function(model, name)
  local action = model.plan.actions[model.action_index[name]]
  local can = action.gives and models.lacks_adverts(model) or false ---@type boolean?
  for _, purpose in ipairs(model.plan.actions) do
    local counts = purpose == action or action.gives and steps.of(model.plan, purpose)[action]
    local own = not can and counts and not purpose.means and can_win_in_groups(model, purpose.name)
    if counts and own ~= false then
      can = own
    end
  end
  return can
end
