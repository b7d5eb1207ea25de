-- The prover opts in: it takes a brain only if it has named all of its features (see
-- src/define/features.h). So whatever the core gains is undecided until a circuit can express it.

local core = require "utility.core"
local text = require "utility.text"

local IN_A_CIRCUIT = [[
  input_host input_distance input_since input_running varying_range nested_terms
  weight varying_weight rank cutoff brain_cutoff momentum brain_momentum fallback
  when filter targets within nearest
  goals goal_rate varying_goal_rate goal_weight goal_power strategy_overall strategy_urgent
  effects duration varying_duration speed varying_speed travel
  select_best select_weighted select_softmax top min_ratio per_action
  groups group_weight group_momentum varying_group_momentum fade brain_fade
  input_current_target target_range varying_rank varying_cutoff varying_momentum varying_within
  varying_brain_cutoff varying_brain_momentum
  input_sample input_sight input_path input_angle input_count around
  needs gives means cost varying_cost input_plan_cost
]]

-- A verdict assumes that no timer or claim bars anything (assumptions.lua), and a model has its
-- adverts as actions. A scenario asks what can be drawn, not how likely that is. A discontent
-- function is looked for below.
local WITHOUT_EFFECT = [[
  include_self commit cooldown retry_after claim capacity varying_capacity adverts reroll
  temperature discontent resume group_cooldown varying_group_cooldown
  varying_commit varying_cooldown varying_retry_after
]]

local HANDLED = {}
for feature in (IN_A_CIRCUIT .. WITHOUT_EFFECT):gmatch("[a-z_]+") do
  HANDLED[feature] = true
end

---@param plan utility.Plan
---@return string? reason Nil if a circuit can stand for the plan's decisions.
---@return boolean? can_sample Whether the scorer can still be asked for a counterexample.
return function(plan)
  if plan.select.kind == "custom" then
    return "the brain's selector is a function, which cannot be bounded"
  end
  for _, feature in ipairs(core.features(plan)) do
    if not HANDLED[feature] then
      return ("the brain uses %s, which the prover does not handle"):format(text.quote(feature))
    end
  end
  for _, goal in ipairs(plan.strategy == "overall" and plan.goals or {}) do
    if goal.discontent then
      local format = "the discontent of goal %s is a function, which cannot be bounded"
      return format:format(text.quote(goal.name)), true
    end
  end
  return nil
end
