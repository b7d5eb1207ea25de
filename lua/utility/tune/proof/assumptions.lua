-- What a verdict takes for granted beyond its scenario, in a designer's words.

local display = require "utility.tune.output.display"
local lineup = require "utility.tune.proof.lineup"
local models = require "utility.tune.model.models"
local text = require "utility.text"

local assumptions = {}

local MOST_NAMES = 4

-- What a world could do to an action with that option.
local UNLESS_BARRED = {
  { option = "cooldown", words = "no cooldown is running" },
  { option = "retry_after", words = "no target is barred by retry_after" },
  { option = "capacity", words = "no target is fully claimed" },
  { option = "commit", words = "no commitment holds" },
}

---@param names string[]
---@return string
local function some_of(names)
  return display.first_few(names, MOST_NAMES, text.quote)
end

---@param decision utility.tune.Decision
---@param variable utility.tune.Variable
---@return utility.tune.Reading? reading One that the scenario says nothing of.
local function assumed_reading(decision, variable)
  local reading = decision.unknowns:found(variable)
  for _, action in ipairs(variable.per_target and variable.actions or {}) do
    for _, target in ipairs(decision.lineup.targets[action] or {}) do
      reading = reading and reading.is_assumed and reading
        or decision.unknowns:found(variable, target)
    end
  end
  return reading and reading.is_assumed and reading or nil
end

---Whether a variable's value matters even past the ends of its range, as a weight's does.
---@param variable utility.tune.Variable
---@return boolean
function assumptions.counts_beyond_range(variable)
  for role in pairs(variable.roles) do
    if role ~= "term" and role ~= "gate" and role ~= "fade" and role ~= "fact" then
      return variable.kind ~= "current_target" and not (variable.measured and variable.is_boolean)
    end
  end
  return false
end

---The ranges taken for numbers that were left out, where a game can go beyond them.
---@param decision utility.tune.Decision
---@return table<string, number[]>
function assumptions.ranges(decision)
  local ranges = {}
  for _, variable in ipairs(decision.model.every) do
    local is_open = variable.span
      or assumptions.counts_beyond_range(variable) and not variable.values
    local reading = is_open and assumed_reading(decision, variable)
    if reading then
      local name = (variable.parent or variable).name
      local known = ranges[name] or { reading.lo, reading.hi }
      ranges[name] = { math.min(known[1], reading.lo), math.max(known[2], reading.hi) }
    end
  end
  return ranges
end

---@param list string[]
---@param decision utility.tune.Decision
local function add_lists(list, decision)
  for _, open in ipairs(decision.lineup.open) do
    list[1] = not open.actions[1].called and "each list has a target" or list[1]
  end
  for _, open in ipairs(decision.lineup.open) do
    local name = text.quote(open.actions[1].name)
    list[#list + 1] = open.most and ("%s has at most %d targets"):format(name, open.most)
  end
end

---@param list string[]
---@param decision utility.tune.Decision
local function add_adverts(list, decision)
  local region, sides, has_plans = decision.region, {}, nil
  if decision.plan.adverts and region.offered and region.offered[1] then
    list[#list + 1] = "the adverts on offer are " .. some_of(region.offered)
    for _, name in ipairs(region.offered) do
      local action = models.named(decision.model, name) --[[@as utility.plan.Action]]
      sides[region.allows[name]] = true
      has_plans = has_plans
        or region.offered[2] and (action.needs or decision.lineup.is_step[action])
    end
  end
  local order_counts = has_plans or sides[true] and sides[false]
  list[#list + 1] = order_counts and "adverts that tie go in that order" or nil
end

---@param list string[]
---@param plan utility.Plan
local function add_namesakes(list, plan)
  list[#list + 1] = plan.has_namesakes and "the agent has this brain, not a variant of it"
  local names = {}
  for _, action in ipairs(plan.actions) do
    names[#names + 1] = action.has_namesakes and action.called
  end
  list[#list + 1] = names[1] and ("every object offers the same %s"):format(some_of(names))
end

---@param list string[]
---@param decision utility.tune.Decision
local function add_world(list, decision)
  local plan, actions = decision.plan, decision.plan.actions
  for _, row in ipairs(UNLESS_BARRED) do
    for _, action in ipairs(actions) do
      if
        models.may_count(action[row.option]) or models.groups_with(plan, action, row.option)[1]
      then
        list[#list + 1] = row.words
        break
      end
    end
  end
end

---@param list string[]
---@param decision utility.tune.Decision
local function add_current(list, decision)
  local model, current, may_run = decision.model, decision.region.current, {}
  for _, runner in ipairs(decision.lineup.runners) do
    may_run[runner.name] = true
  end
  local lacks_momentum, lacks_step, favours_purpose
  for _, action in ipairs(model.plan.actions) do
    local is_idle = not current and not may_run[action.name]
    lacks_momentum = lacks_momentum or is_idle and lineup.has_momentum(model, action)
    lacks_step = lacks_step or is_idle and decision.lineup.is_step[action]
    favours_purpose = favours_purpose
      or action.needs and not action.means and lineup.has_own_momentum(model, action)
  end
  local running = model.plan.actions[model.action_index[current]]
  local may_pursue = not lacks_momentum and (not running or decision.lineup.is_step[running])
  list[#list + 1] = lacks_momentum and "no action has momentum" or nil
  list[#list + 1] = lacks_step and "no step is running" or nil
  list[#list + 1] = favours_purpose and may_pursue and "a purpose's momentum goes by its first step"
    or nil
end

---@param decision utility.tune.Decision
---@return string[]
function assumptions.list(decision)
  local list, gates, booleans = {}, {}, {}
  add_lists(list, decision)
  add_adverts(list, decision)
  add_namesakes(list, decision.plan)
  add_world(list, decision)
  add_current(list, decision)
  list[#list + 1] = decision.chains.is_large and "no search for a plan is over budget"
  for _, variable in ipairs(decision.model.list) do
    local names = variable.kind == "gate" and gates
      or variable.is_boolean
        and not (variable.kind == "current_target" or variable.kind == "fact" or variable.measured)
        and booleans
    if names and assumed_reading(decision, variable) then
      names[#names + 1] = variable.name
    end
  end
  list[#list + 1] = booleans[1]
    and some_of(booleans) .. (booleans[2] and " are" or " is") .. " only true or false"
  list[#list + 1] = gates[1] and some_of(gates) .. (gates[2] and " pass" or " passes")
  return list
end

return assumptions
