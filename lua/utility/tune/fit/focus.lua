-- Which free numbers a search looks at first: those of the actions that broken scenarios name, and
-- of those that lead in their counterexamples. An action's depth is its best place in one of those.

local check = require "utility.declare.check"
local groups = require "utility.plan.groups"
local scene_scores = require "utility.tune.model.scene_scores"
local situation = require "utility.tune.model.situation"
local steps = require "utility.tune.model.steps"
local tables = require "utility.tables"

---@class utility.tune.Focus
---@field private params utility.tune.FreeParam[]
---@field private depths table<utility.tune.FreeParam, number>
local Focus = {}
Focus.__index = Focus

---How deep to look, in turn. The last takes in every number.
Focus.DEPTHS = { 3, 12, math.huge }

local FEW = 100 -- So many numbers are quicker searched at once than in turns.

---@param params utility.tune.FreeParam[]
---@return utility.tune.Focus
function Focus.new(params)
  return setmetatable({ params = params, depths = {} }, Focus)
end

---@param model utility.tune.Model
---@param given utility.Situation
---@return utility.Candidate[]
local function ranking(model, given)
  return scene_scores.top(model, situation.check(model, given))
end

---A step matters as much as a purpose that can depend on it, and the other way round.
---@param plan utility.Plan
---@param places table<string, integer>
local function add_plans(plan, places)
  local own = tables.copy(places)
  for _, purpose in ipairs(plan.actions) do
    local members = tables.merged(steps.of(plan, purpose), { [purpose] = true })
    local place = math.huge
    for action in pairs(purpose.needs and not purpose.means and members or {}) do
      place = math.min(place, own[action.name] or place)
    end
    for action in pairs(place < math.huge and members or {}) do
      places[action.name] = math.min(places[action.name] or place, place)
    end
  end
end

---Takes in the actions that matter in the counterexamples of a scenario.
---@param constraint utility.tune.Constraint
---@param model utility.tune.Model With the numbers that they refute.
---@param counterexamples utility.Situation[]
function Focus:involve(constraint, model, counterexamples)
  local places, region = {}, constraint.region
  for _, given in ipairs(counterexamples) do
    local seen, count = {}, 0
    for _, candidate in ipairs(check.try(ranking, model, given) or {}) do
      local name = candidate.action
      count, seen[name] = seen[name] and count or count + 1, true
      places[name] = math.min(places[name] or count, count)
    end
  end
  for _, names in ipairs { region.expect or {}, region.avoid or {} } do
    for _, name in ipairs(names) do
      local group = model.group_index[name]
      places[name] = 0
      for _, index in ipairs(group and groups.actions_in(model.plan, group) or {}) do
        places[model.plan.actions[index].name] = 0
      end
    end
  end
  add_plans(model.plan, places)
  for _, bound in ipairs(constraint.bindings) do
    local depth = bound.actions and (self.depths[bound.param] or math.huge) or 0
    for _, index in ipairs(bound.actions or {}) do
      local action = model.plan.actions[index]
      depth = math.min(depth, places[action.called] or places[action.name] or depth)
    end
    self.depths[bound.param] = depth
  end
end

---@param depth number
---@return utility.tune.FreeParam[]
function Focus:within(depth)
  local list = {}
  for _, param in ipairs(self.params) do
    list[#list + 1] = (#self.params <= FEW or (self.depths[param] or math.huge) <= depth) and param
      or nil
  end
  return list
end

return Focus
