-- What an agent is doing when it decides, as cells: which candidate is running, which groups it is
-- in, and which targets are that of the running action.

local gates = require "utility.tune.proof.gates"
local models = require "utility.tune.model.models"
local siblings = require "utility.tune.model.siblings"
local tables = require "utility.tables"
local target_names = require "utility.tune.model.target_names"

---A truth that is the same all over a region, or a cell that is 1 where it holds and else 0.
---@alias utility.tune.Flag boolean|integer

---@class utility.tune.Current
---@field choice? utility.tune.Content Which of the lineup's runners it is, if the region leaves that open.
---@field private given utility.tune.Occupation What it is otherwise.
---@field private decision utility.tune.Decision
---@field private on_target table<utility.tune.RegionTarget, utility.plan.Action> Those asked about, each with an action that has it.
local Current = {}
Current.__index = Current

local unpack = table.unpack or unpack

---@param decision utility.tune.Decision With its lineup and unknowns.
---@return utility.tune.Current
function Current.new(decision)
  local region, runners = decision.region, tables.copy(decision.lineup.runners)
  if runners[1] and decision.lineup.can_idle then
    table.insert(runners, 1, {})
  end
  local self = { decision = decision, on_target = {}, given = { name = region.current } }
  self.given.place = decision.model.action_index[region.current] and (region.target or 1)
  self.choice = runners[1] and decision.unknowns:one_of(runners, true)
  return setmetatable(self, Current)
end

---@private
---@param holds fun(runner: utility.tune.Occupation): boolean
---@return utility.tune.Flag
function Current:where(holds)
  if not self.choice then
    return holds(self.given)
  end
  local c, flags, may_hold = self.decision.circuit, {}, false
  for i, runner in ipairs(self.choice.options) do
    local is_so = holds(runner)
    flags[i], may_hold = c:float(is_so and 1 or 0), may_hold or is_so
  end
  return may_hold and c:single("pick", self.choice.cell, unpack(flags))
end

---@param action utility.plan.Action
---@param place integer Of its target, or 1.
---@return utility.tune.Flag
function Current:is_candidate(action, place)
  return self:where(function(runner)
    return runner.name == action.name and runner.place == place
  end)
end

---@return utility.tune.Flag
function Current:is_running()
  return self:where(function(runner)
    return runner.place ~= nil
  end)
end

---@param group utility.plan.Action
---@return utility.tune.Flag
function Current:is_in(group)
  local model = self.decision.model
  return self:where(function(runner)
    local inner = models.named(model, runner.name)
    return inner ~= nil and models.is_within(model, inner, group.name)
  end)
end

---@private
---@param runner utility.tune.Occupation
---@param target utility.tune.RegionTarget
---@return boolean
function Current:shares_list(runner, target)
  local model = self.decision.model
  local action = model.plan.actions[model.action_index[runner.name]]
  return action ~= nil and action.list == self.on_target[target].list
end

---Whether a target is a runner's. Two lists may hold one object, so nil means that it may be.
---@private
---@param runner utility.tune.Occupation
---@param target utility.tune.RegionTarget
---@return boolean?
function Current:has_target(runner, target)
  local lineup = self.decision.lineup
  local list = lineup.targets[runner.name]
  if self:shares_list(runner, target) then
    local others = lineup.targets[self.on_target[target].name]
    return others[target_names.place_among(list, runner.place or 1, others)] == target
  elseif list or (not runner.place and lineup.may_hold_target) then
    return nil
  end
  return false
end

---@private
---@param variable utility.tune.Variable
---@param target utility.tune.RegionTarget
---@return boolean
function Current:is_stated(variable, target)
  return siblings.giver(variable, self.decision.region.stated, target.domains) ~= nil
end

---The raw value of a `current_target`.
---@param variable utility.tune.Variable
---@param candidate utility.tune.Candidate
---@return integer cell
function Current:target_cell(variable, candidate)
  local decision, target = self.decision, candidate.target
  ---@cast target -nil
  if self:is_stated(variable, target) then
    return decision.unknowns:read(variable, target).cell
  end
  self.on_target[target] = candidate.action
  local c, cells = decision.circuit, {}
  for i, runner in ipairs(self.choice and self.choice.options or { self.given }) do
    local has = self:has_target(runner, target)
    cells[i] = has == nil and decision.unknowns:read(variable, target).cell
      or c:float(has and 1 or 0)
  end
  return self.choice and c:single("pick", self.choice.cell, unpack(cells)) or cells[1]
end

---Leaves out the points at which two targets of one list are both the current one.
---@param variable utility.tune.Variable A `current_target`.
function Current:keep_to_one_target(variable)
  local decision, c = self.decision, self.decision.circuit
  for _, name in ipairs(variable.actions) do
    local count, open = c:float(0), 0
    for _, target in ipairs(decision.lineup.targets[name]) do
      local reading = decision.unknowns:found(variable, target)
      if reading and reading.is_assumed then
        count, open = c:plus(count, reading.cell), open + 1
      end
    end
    if open > 1 then
      decision:restrict(c:single("less", count, c:float(2)))
    end
  end
end

---Leaves out the points at which an action is running on a target that it does not have.
---@param list utility.tune.OpenList
function Current:keep_to_own_targets(list)
  local decision, c = self.decision, self.decision.circuit
  for _, action in ipairs(list.actions) do
    for place, target in ipairs(list.targets) do
      local is_current = self:is_candidate(action, place)
      for _, gate in ipairs(is_current and gates.of_list(decision, action, target) or {}) do
        decision:restrict(c:either(is_current, c:float(1), gate))
      end
    end
  end
end

---@private
---@param point number[]
---@return utility.tune.Occupation
function Current:runner_at(point)
  return self.choice and self.choice.options[math.floor(point[self.choice.slot]) + 1] or self.given
end

---@param point number[]
---@return string? name Of an action or a group.
---@return integer? place Of its target, unless that is the first and need not be said.
function Current:at(point)
  local runner = self:runner_at(point)
  if self.choice then
    return runner.name, runner.place ~= 1 and runner.place or nil
  end
  return runner.name, self.decision.region.target
end

---What a situation gives a target for a `current_target`; nil for a 0 that goes without saying.
---@param point number[]
---@param variable utility.tune.Variable
---@param target utility.tune.RegionTarget
---@return any
function Current:target_at(point, variable, target)
  local reading = self.decision.unknowns:found(variable, target)
  if self:is_stated(variable, target) then
    return reading and reading.at(point)
  end
  local runner, asker = self:runner_at(point), self.on_target[target]
  local has = asker ~= nil and self:has_target(runner, target)
  -- Where only some actions have the agent as a target, a place does not tell which is current.
  if
    asker
    and self.decision.lineup.targets[asker.name][1].may_be_agent
    and self:shares_list(runner, target)
  then
    return has
  end
  return has or (has == nil and reading and reading.at(point)) or nil
end

return Current
