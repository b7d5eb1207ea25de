-- The gates and limits that keep an action, or some of its targets, from competing. A report does
-- not say which one did, so the core is asked about the action with just one of them at a time.

local groups = require "utility.plan.groups"
local scene_scores = require "utility.tune.model.scene_scores"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local text = require "utility.text"
local variables = require "utility.tune.model.variables"

---@class utility.tune.Obstacle
---@field option "when"|"filter"|"within"|"nearest"|"cutoff"
---@field path string After the action or the group that declares it: "combat.when", or a brain's "cutoff".
---@field input? string The input that is the gate, or that gives the limit.
---@field limit? number Of `within`, `nearest` or `cutoff`.
---@field targets? { target: any, distance: number? }[] Those that it leaves out.
---@field score? number The best that the cutoff vetoes.

---@class utility.tune.ObstacleSearch
---@field model utility.tune.Model
---@field scene utility.tune.Scene
---@field action utility.plan.Action
---@field holders utility.plan.Action[] Its groups, outermost first, and then itself as declared.
---@field pause fun()
local Search = {}
Search.__index = Search

---@param report utility.Report
---@param action string
---@param status? utility.Status
---@return utility.ReportCandidate[]
local function candidates_of(report, action, status)
  local found = {}
  for _, candidate in ipairs(report.candidates) do
    local is_wanted = candidate.action == action
      and candidate.status == (status or candidate.status)
    found[#found + 1] = is_wanted and candidate or nil
  end
  return found
end

---The action's candidates, if it had other options.
---@param options table False takes one away.
---@param status? utility.Status Only those that have it.
---@return utility.ReportCandidate[]
function Search:candidates_with(options, status)
  local model, name = tables.copy(self.model), self.action.name
  local plan, index = tables.copy(groups.dissolve(model.plan)), model.action_index[name]
  plan.actions = tables.copy(plan.actions)
  plan.actions[index] = tables.copy(plan.actions[index])
  for key, option in pairs(options) do
    plan.actions[index][key] = option or nil
  end
  model.plan, model.scorer = plan, nil
  self.pause()
  return candidates_of(scene_scores.report(model, self.scene), name, status)
end

---@param candidates utility.ReportCandidate[]
---@param has_distances? boolean
---@return { target: any, distance: number? }[]
function Search:targets(candidates, has_distances)
  local listed, targets = (self.scene.targets or {})[self.action.name] or {}, {}
  local name = has_distances and self.model.distance.name
  tables.sort_by(candidates, function(candidate)
    return candidate.index
  end)
  for i, candidate in ipairs(candidates) do
    local own = listed[candidate.index] and listed[candidate.index].values[name]
    targets[i] = { target = candidate.target, distance = own or self.scene.values[name] }
  end
  return targets
end

---@param option "when"|"filter"
---@return utility.tune.Obstacle[]
function Search:gates(option)
  local found = {}
  for _, holder in ipairs(self.holders) do
    local unique = text.namer()
    for _, index in ipairs(holder[option]) do
      local variable = variables.read_by(self.model, index, self.action)
      local path, is_function = holder.name .. "." .. option, variable.kind == "gate"
      local alone = { when = {}, filter = {}, within = false, nearest = false }
      local barred = self:candidates_with(tables.merged(alone, { [option] = { index } }), option)
      local obstacle = { option = option, path = is_function and unique(path) or path }
      obstacle.input = not is_function and variable.name or nil
      obstacle.targets = option == "filter" and self:targets(barred) or nil
      found[#found + 1] = barred[1] and obstacle or nil
    end
  end
  return found
end

---@param option "within"|"nearest"|"cutoff"
---@return utility.tune.Obstacle
function Search:limit(option)
  local holder = groups.holder_of(self.model.plan, self.action, option)
  local path = holder == self.model.plan and option or holder.name .. "." .. option
  local obstacle = { option = option, path = path }
  local operand = self.action[option] or self.model.plan[option]
  if type(operand) == "table" then
    obstacle.input = variables.read_by(self.model, operand.input, self.action).name
  end
  obstacle.limit = obstacle.input and self.scene.values[obstacle.input] or operand
  return obstacle
end

---@param filtered utility.ReportCandidate[]
---@return utility.tune.Obstacle[]
function Search:filters(filtered)
  local found, too_far, is_barred = self:gates("filter"), {}, {}
  local function add(option, candidates)
    local targets = candidates[1] and { targets = self:targets(candidates, true) }
    found[#found + 1] = targets and tables.merged(self:limit(option), targets)
  end
  if self.action.within then
    add("within", self:candidates_with({ filter = {}, nearest = false }, "filter"))
  end
  if self.action.nearest then
    for _, candidate in ipairs(self:candidates_with({ nearest = false }, "filter")) do
      is_barred[candidate.index] = true
    end
    for _, candidate in ipairs(filtered) do
      too_far[#too_far + 1] = not is_barred[candidate.index] and candidate or nil
    end
    add("nearest", too_far)
  end
  return found
end

---@return utility.tune.Obstacle?
function Search:cutoff()
  local obstacle = self:limit("cutoff")
  for _, candidate in
    ipairs((obstacle.limit or 0) > 0 and self:candidates_with { cutoff = 0 } or {})
  do
    local score = (candidate.score or 0) - (candidate.momentum or 0)
    obstacle.score = score > (obstacle.score or 0) and score or obstacle.score
  end
  return obstacle.score and obstacle
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@param report utility.Report
---@param best utility.ReportCandidate The action's.
---@param pause fun()
---@return utility.tune.Obstacle[]
return function(model, scene, report, best, pause)
  local action = situation.action(model, best.action)
  local search =
    setmetatable({ model = model, scene = scene, action = action, pause = pause }, Search)
  search.holders = tables.copy(groups.around(model.plan, action))
  table.insert(search.holders, action.own or action)
  if best.status == "when" then
    return search:gates("when")
  end
  local filtered = candidates_of(report, action.name, "filter")
  local found = filtered[1] and search:filters(filtered) or {}
  found[#found + 1] = best.status == "vetoed" and search:cutoff() or nil
  return found
end
