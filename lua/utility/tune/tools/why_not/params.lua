-- Which of a brain's own numbers would make an action win.

local edges = require "utility.tune.tools.why_not.edges"
local groups = require "utility.plan.groups"
local limits = require "utility.plan.limits"
local models = require "utility.tune.model.models"
local projects = require "utility.declare.project"
local scene_scores = require "utility.tune.model.scene_scores"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local variables = require "utility.tune.model.variables"

local MOST_LIMITS = 64 -- Each that is tried costs a compiled brain.

---The number that scales an action's score: its own weight, or if that varies, its nearest group's.
---@param model utility.tune.Model
---@param params utility.tune.Param[]
---@param name string
---@return utility.tune.Param?
local function weight_of(model, params, name)
  local plan, by_holder = model.plan, {}
  for _, param in ipairs(params) do
    local holder = param.group and plan.groups[param.group] or plan.actions[param.action]
    if holder and param.key == "weight" and not param.term then
      by_holder[holder] = param
    end
  end
  local action, nearest = situation.action(model, name), nil
  for _, group in ipairs(groups.around(plan, action)) do
    nearest = by_holder[group] or nearest
  end
  return by_holder[action] or nearest
end

---@param model utility.tune.Model
---@param params utility.tune.Param[]
---@param name string An action's.
---@param key string
---@return utility.tune.Param?
local function own_param(model, params, name, key)
  for _, param in ipairs(params) do
    if param.action == model.action_index[name] and param.key == key and not param.term then
      return param
    end
  end
  return nil
end

---The number that is an action's limit: its own, its nearest group's or the brain's. Nil if it varies.
---@param model utility.tune.Model
---@param params utility.tune.Param[]
---@param name string
---@param key string
---@return utility.tune.Param?
local function limit_of(model, params, name, key)
  local plan = model.plan
  local owner = groups.holder_of(plan, situation.action(model, name), key)
  for _, param in ipairs(params) do
    local holder = param.group and plan.groups[param.group] or plan.actions[param.action] or plan
    if (holder.own or holder) == owner and param.key == key and not param.term then
      return param
    end
  end
  return nil
end

---An action's own rank. One that it takes from a group has no parameter, but can be given one.
---@param model utility.tune.Model
---@param params utility.tune.Param[]
---@param name string
---@param path_of fun(plan_path: string): string
---@return { path: string, plan_path: string, value: number, rule: utility.plan.Rule }?
local function rank_of(model, params, name, path_of)
  local action, index = situation.action(model, name)
  local own = own_param(model, params, name, "rank")
  if own then
    return own
  end
  for _, slot in
    ipairs(action.own and type(action.rank) == "number" and models.layout(model).slots or {})
  do
    if slot.action == index and slot.key == "rank" then
      return {
        path = path_of(slot.path),
        plan_path = slot.path,
        value = action.rank,
        rule = slot.rule,
      }
    end
  end
  return nil
end

---The values of a limit that would let more candidates through, the least change first.
---@param obstacle utility.tune.Obstacle
---@return number[]
local function looser_limits(obstacle)
  local looser = { obstacle.option == "cutoff" and 0 or nil }
  for i, target in ipairs(obstacle.targets or {}) do
    local distance = math.min(target.distance, limits.unsigned.max)
    looser[i] = obstacle.option == "nearest" and obstacle.limit + i or distance
  end
  table.sort(looser)
  return tables.slice(looser, 1, MOST_LIMITS)
end

---@param obstacle utility.tune.Obstacle
---@param param utility.tune.Param Its limit.
---@param wins fun(number: number): boolean
---@return utility.tune.WinningChange?
local function winning_limit(obstacle, param, wins)
  for _, limit in ipairs(looser_limits(obstacle)) do
    if wins(limit) then
      local to = obstacle.option == "cutoff" and edges.between(wins, param.value, 0, param.value)
      return { path = param.path, from = param.value, to = to or limit }
    end
  end
  return nil
end

---@param cost utility.tune.Param
---@param wins fun(number: number): boolean
---@return utility.tune.WinningChange?
local function winning_cost(cost, wins)
  local to = wins(0) and edges.between(wins, cost.value, 0, cost.value)
  return to and { path = cost.path, from = cost.value, to = to } or nil
end

---@param weight utility.tune.Param
---@param wins fun(number: number): boolean
---@return utility.tune.WinningChange?
local function winning_weight(weight, wins)
  if not wins(limits.unsigned.max) then
    return nil
  end
  local enough = math.max(weight.value, 1e-6)
  repeat
    enough = enough * 8
  until wins(enough)
  local to = math.min(edges.between(wins, weight.value, enough), weight.rule.max)
  return { path = weight.path, from = weight.value, to = to }
end

---Adds the weight, the rank, the cost and the limits that would each be enough. A means takes the
---first two from the purpose whose plan it starts.
---@param result utility.tune.WhyNot
---@param model utility.tune.Model
---@param project utility.declare.Project
---@param member utility.declare.Member
---@param scene utility.tune.Scene
---@param pause fun()
return function(result, model, project, member, scene, pause)
  local function wins_with(param)
    return function(number)
      pause()
      local changed = models.with(model, { [param.plan_path] = math.min(number, param.rule.max) })
      return scene_scores.chooses(changed, scene, result.action)
    end
  end
  local params = models.params(model, project, member)
  for _, obstacle in ipairs(result.obstacles) do
    local param = obstacle.limit and limit_of(model, params, result.action, obstacle.option)
    result[obstacle.option] = param and winning_limit(obstacle, param, wins_with(param))
  end
  local rival = result.is_means and result.step.leads or result --[[@as table]]
  local weight, cost =
    weight_of(model, params, rival.action), own_param(model, params, result.action, "cost")
  result.cost = cost and winning_cost(cost, wins_with(cost))
  result.weight = weight and winning_weight(weight, wins_with(weight))
  local rank = rank_of(model, params, rival.action, function(path)
    return projects.path(project, member, path)
  end)
  if rank and rival.status == "outranked" then
    local winner = situation.action(model, result.winner.action)
    local level = type(winner.rank) == "number" and winner.rank
      or math.min(
        rank.rule.max,
        scene.values[variables.read_by(model, winner.rank.input, winner).name]
      )
    local to = wins_with(rank)(level) and level or level + 1
    result.rank = wins_with(rank)(to) and { path = rank.path, from = rank.value, to = to } or nil
  end
end
