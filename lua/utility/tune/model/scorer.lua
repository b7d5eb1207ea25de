-- Scores scenes through the C core, with tables that stand in for the agent and its targets.

local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local core = require "utility.core"
local groups = require "utility.plan.groups"
local json = require "utility.files.json"
local models = require "utility.tune.model.models"
local tables = require "utility.tables"
local text = require "utility.text"
local walk = require "utility.plan.walk"
local wiring = require "utility.tune.model.wiring"

---@class utility.tune.Scorer
---@field private model utility.tune.Model
---@field private brain any
---@field private keys string[] The field that holds each variable.
---@field private of_target utility.tune.Variable[]
---@field private targeted integer[] Indices of actions.
local Scorer = {}
Scorer.__index = Scorer

---@class utility.tune.SceneReport: utility.Report
---@field purpose? string In a brain that plans, the chosen candidate's action.
---@field plan? utility.Chain That one's.

---@class utility.tune.SceneCandidate: utility.Candidate
---@field step string The first of its plan, which may be itself.

---@class utility.tune.Decisions: utility.Decisions
---@field purpose (string|false)[] The best candidate's action, of whose plan `action` is the first.
---@field chain (string[]|false)[] The actions of that plan, if it has steps.

local BATCH = 4096
local NO_VALUES = { values = {} }
local ONE_TARGET = { NO_VALUES }

---@param model utility.tune.Model
---@return utility.tune.Scorer
function Scorer.new(model)
  local self = { model = model, keys = {}, of_target = {}, targeted = {} }
  for index, variable in ipairs(model.every) do
    self.keys[index] = "v" .. index
    self.of_target[#self.of_target + 1] = variable.per_target and variable or nil
  end
  for index, action in ipairs(model.plan.actions) do
    self.targeted[#self.targeted + 1] = action.list and index
  end
  self.brain = brains.compile(wiring.plan(model, self.keys))
  return setmetatable(self, Scorer)
end

---The agent stands at the origin, and each target along x at its distance.
---@private
---@param scene utility.tune.Scene
---@param given utility.tune.SceneTarget[]
---@return table[]
function Scorer:targets(scene, given)
  local targets, keys, distance = {}, self.keys, self.model.distance
  for place, source in ipairs(given) do
    local target = { x = 0, y = 0, place = place, name = source.name }
    for _, variable in ipairs(self.of_target) do
      local raw = source.values[variable.name] or scene.values[variable.name]
      target[variable == distance and "x" or keys[variable.index]] = raw
    end
    targets[place] = target
  end
  return targets
end

---@private
---@param scene utility.tune.Scene
---@return table
function Scorer:agent(scene)
  local model, keys, values = self.model, self.keys, scene.values
  local agent = { x = 0, y = 0, current = scene.current }
  for index, variable in ipairs(model.every) do
    agent[keys[index]] = values[variable.name]
  end
  agent.only = self.targeted[1] and self:targets(scene, ONE_TARGET)
  if scene.targets then
    local shared = {}
    agent.lists = {}
    for name, given in pairs(scene.targets) do
      shared[given] = shared[given] or self:targets(scene, given)
      agent.lists[model.action_index[name]] = shared[given]
    end
  end
  local current = model.action_index[scene.current]
  agent.chosen = current and scene.current or wiring.idle_action(model, scene.current)
  if current and model.plan.actions[current].list then
    agent.target = (agent.lists and agent.lists[current] or agent.only)[scene.target or 1]
  end
  return agent
end

---Calls a method of the brain. What can fail there is the situation's fault, such as a range whose
---ends are equal, or a `discontent` function's.
---@private
---@param method string
---@param ... any
---@return any
function Scorer:call(method, ...)
  local ok, result = core.attempt(self.brain[method], self.brain, ...)
  if not ok then
    local message = type(result) == "string" and result or text.quote(result)
    check.fail("situation", "%s", (message:gsub("^agents%[%d+%]: ", "")))
  end
  return result
end

---@param agent table
---@return utility.DecideOptions
local function options_of(agent)
  return { current = agent.chosen, target = agent.target }
end

---@param terms utility.ReportTerm[]
---@param around utility.plan.Action[] The groups of their action.
local function name_shared_terms(terms, around)
  local count = 0
  for _, group in ipairs(around) do
    walk.terms(tables.slice(terms, count + 1, count + #group.terms), function(term)
      term.group = group.name
    end)
    count = count + #group.terms
  end
end

---@param holder { target: any }
local function name_target(holder)
  holder.target = holder.target and (holder.target.name or holder.target.place)
end

---@param scene utility.tune.Scene
---@return utility.tune.SceneReport
function Scorer:explain(scene)
  local agent = self:agent(scene)
  local report = self:call("explain", agent, options_of(agent))
  local all, plan = report.candidates, self.model.plan
  report.candidates = {}
  for _, holder in ipairs(all) do
    local action = plan.actions[self.model.action_index[holder.action]]
    if action then
      holder.index = holder.target and holder.target.place
      name_target(holder)
      for _, step in ipairs(holder.plan and json.list(holder.plan) or {}) do
        name_target(step)
      end
      name_shared_terms(holder.terms or {}, groups.around(plan, action))
      table.insert(report.candidates, holder)
    end
  end
  name_target(report)
  report.plan = report.action and report.candidates[1].plan
  report.purpose = report.plan and report.candidates[1].action
  return report
end

---@param scene utility.tune.Scene
---@return utility.tune.SceneCandidate[]
function Scorer:top(scene)
  local agent, candidates, may_enter = self:agent(scene), {}, models.entry(self.model)
  local report, steps = self.model.plan.facts and self:call("explain", agent, options_of(agent)), {}
  for _, candidate in ipairs(report and report.candidates or {}) do
    steps[candidate.action] = steps[candidate.action] or (candidate.plan or {})[1]
  end
  for _, candidate in ipairs(self:call("top", agent, nil, options_of(agent))) do
    candidate.step = (steps[candidate.action] or candidate).action
    candidate.target = candidate.target and candidate.target.place
    candidates[#candidates + 1] = may_enter(candidate.action) and candidate or nil
  end
  return candidates
end

---@private
---@param agent table
---@param decided string|false
---@return string[]|false
function Scorer:chain(agent, decided)
  local plan = self.model.plan
  if not (decided and plan.facts and plan.actions[self.model.action_index[decided]].gives) then
    return false
  end
  local actions = tables.column(self:call("plan", agent, options_of(agent)), "action")
  return actions[2] and actions or false
end

---@param scenes utility.tune.Scene[]
---@return utility.tune.Decisions
function Scorer:decide_all(scenes)
  local all, first = { action = {}, target = {}, score = {}, purpose = {}, chain = {} }, 1
  while first <= #scenes do
    local last = math.min(#scenes, first + BATCH - 1)
    local agents, current = {}, { action = {}, target = {}, score = {} }
    for i = 1, last - first + 1 do
      local agent = self:agent(scenes[first + i - 1])
      agents[i], current.score[i] = agent, 0
      current.action[i], current.target[i] = agent.chosen or false, agent.target or false
    end
    local some = self:call("decide_all", agents, { current = current })
    for i = 1, #agents do
      local at, target = first + i - 1, some.target[i]
      all.action[at], all.score[at] = some.action[i], some.score[i]
      all.target[at] = target and target.place
      local chain = self:chain(agents[i], some.action[i])
      all.chain[at], all.purpose[at] = chain, chain and chain[#chain] or some.action[i]
    end
    first = last + 1
  end
  return all
end

return Scorer
