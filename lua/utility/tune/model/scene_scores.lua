-- What a model decides in a scene (see situation.lua). Its scorer is compiled when first needed.
-- A scene that the core refuses is thrown by `check.fail`.

local Scorer = require "utility.tune.model.scorer"
local check = require "utility.declare.check"

local scene_scores = {}

---@param model utility.tune.Model
---@return utility.tune.Scorer
local function scorer_of(model)
  model.scorer = model.scorer or Scorer.new(model)
  return model.scorer
end

---The report on one scene. A target is its `name`, else its place in its list.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@return utility.tune.SceneReport
function scene_scores.report(model, scene)
  return scorer_of(model):explain(scene)
end

---The decision in each scene, at batch speed. A target is its place in its list.
---@param model utility.tune.Model
---@param scenes utility.tune.Scene[] `{ values = ... }` with every variable is enough for one.
---@return utility.tune.Decisions
function scene_scores.decide_all(model, scenes)
  return scorer_of(model):decide_all(scenes)
end

---The best action of a scene that a search made up; false for none, and nil if the core refuses the
---scene, as when a range's ends meet.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@return string|false|nil purpose
---@return string|false|nil step The first of its plan.
function scene_scores.try_decide(model, scene)
  local decided = check.try(scene_scores.decide_all, model, { scene })
  return decided and decided.purpose[1], decided and decided.action[1]
end

---Whether an action is the best in such a scene, or the first step of the best.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param action string
---@return boolean
function scene_scores.chooses(model, scene, action)
  local purpose, step = scene_scores.try_decide(model, scene)
  return purpose == action or step == action
end

---The candidates that compete in a scene, best first. A target is its place in its list.
---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@return utility.tune.SceneCandidate[]
function scene_scores.top(model, scene)
  return scorer_of(model):top(scene)
end

return scene_scores
