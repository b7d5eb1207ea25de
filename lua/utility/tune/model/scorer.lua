-- Scores scenes through the C core. A scorer is a brain's plan with every input rewired to plain
-- tables that stand in for the agent and its targets. Terms fold in the order declared, wherever
-- their values come from, so scores have the same bits as in the game.

local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local core = require "utility.core"
local input_kinds = require "utility.plan.input_kinds"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"
local variables = require "utility.tune.model.variables"
local walk = require "utility.plan.walk"

---@class utility.tune.Scorer
---@field private model utility.tune.Model
---@field private brain any
---@field private keys string[] The field that holds each variable.
---@field private of_target utility.tune.Variable[]
---@field private targeted integer[] Indices of actions.
local Scorer = {}
Scorer.__index = Scorer

local BATCH = 4096
local POSITION = {
  { name = "scorer.x", field = { keys = { "x" } } },
  { name = "scorer.y", field = { keys = { "y" } } },
}
local NO_VALUES = { values = {} }
local ONE_TARGET = { NO_VALUES }

---@param entry utility.plan.Input
---@param key string?
---@return utility.plan.Input
local function rewire(entry, key)
  local wired = tables.copy(entry)
  wired.identity = wired
  if entry.kind == "discontent" then
    wired.get = function(prediction)
      return entry.get(prediction)
    end
  elseif entry.kind ~= "distance" then
    wired.values, wired.default, wired.action, wired.field, wired.get = nil, nil, nil, nil, nil
    if entry.of == "pair" then
      wired.kind = "callback"
      wired.get = function(agent, target)
        return (target or agent)[key]
      end
    else
      wired.kind, wired.field = "field", { keys = { key } }
      wired.of = entry.of == "context" and "agent" or entry.of -- A batch has only one context.
    end
  end
  return wired
end

---Makes a `running` input 0 for all but the current candidate, if there is one.
---@param entry utility.plan.Input
---@param action utility.plan.Action
local function ask_of_current(entry, action)
  local shared = entry.get --[[@as function]]
  entry.of = action.list and "pair" or "agent"
  entry.get = function(agent, target)
    local is_idle = agent.current ~= action.name or (action.list and target ~= agent.target)
    return agent.current and is_idle and 0 or shared(agent)
  end
end

---Gives an action its own copy of each input whose value depends on who asks.
---@param model utility.tune.Model
---@param keys string[]
---@param inputs utility.plan.Input[]
---@param action utility.plan.Action
---@return utility.plan.Action
local function rewire_action(model, keys, inputs, action)
  local own = {}
  return walk.map_inputs(action, function(reference)
    local index = reference.input
    local source, variable = model.plan.inputs[index], variables.read_by(model, index, action)
    local of_current = input_kinds.by_name[source.kind].of_current
    if (of_current or variable.parent) and not own[index] then
      local entry = rewire(source, keys[variable.index])
      entry.name = ("%s\1%d"):format(entry.name, #inputs)
      if of_current then
        ask_of_current(entry, action)
      end
      inputs[#inputs + 1], own[index] = entry, #inputs + 1
    end
    return { input = own[index] or index }
  end)
end

---@param model utility.tune.Model
---@param keys string[]
---@return utility.Plan
local function derive(model, keys)
  local plan = tables.copy(model.plan)
  plan.inputs, plan.actions, plan.lists = {}, {}, {}
  plan.position, plan.select, plan.simulate_goals = POSITION, { kind = "best" }, nil
  for index, entry in ipairs(model.plan.inputs) do
    local variable = model.by_input[index]
    plan.inputs[index] = rewire(entry, variable and keys[variable.index])
  end
  for index, action in ipairs(model.plan.actions) do
    plan.actions[index] = rewire_action(model, keys, plan.inputs, action)
    if action.list then
      plan.lists[#plan.lists + 1] = {
        name = action.name,
        label = value.label("action", action.name) .. ": targets",
        kind = "function",
        value = function(agent)
          return agent.lists and agent.lists[index] or agent.only
        end,
      }
      plan.actions[index].list = #plan.lists
    end
  end
  return plan
end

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
  self.brain = brains.compile(derive(model, self.keys))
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
  agent.lists = scene.targets and {}
  for name, given in pairs(scene.targets or {}) do
    agent.lists[model.action_index[name]] = self:targets(scene, given)
  end
  local current = model.action_index[scene.current]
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
  return { current = agent.current, target = agent.target }
end

---@param scene utility.tune.Scene
---@return utility.Report
function Scorer:explain(scene)
  local agent = self:agent(scene)
  local report = self:call("explain", agent, options_of(agent))
  for _, holder in ipairs(report.candidates) do
    holder.index = holder.target and holder.target.place
    holder.target = holder.target and (holder.target.name or holder.target.place)
  end
  report.target = report.target and (report.target.name or report.target.place)
  return report
end

---@param scene utility.tune.Scene
---@return utility.Candidate[]
function Scorer:top(scene)
  local agent = self:agent(scene)
  local candidates = self:call("top", agent, nil, options_of(agent))
  for _, candidate in ipairs(candidates) do
    candidate.target = candidate.target and candidate.target.place
  end
  return candidates
end

---@param scenes utility.tune.Scene[]
---@return utility.Decisions
function Scorer:decide_all(scenes)
  local all, first = { action = {}, target = {}, score = {} }, 1
  while first <= #scenes do
    local last = math.min(#scenes, first + BATCH - 1)
    local agents, current = {}, { action = {}, target = {}, score = {} }
    for i = 1, last - first + 1 do
      local agent = self:agent(scenes[first + i - 1])
      agents[i], current.score[i] = agent, 0
      current.action[i], current.target[i] = agent.current or false, agent.target or false
    end
    local some = self:call("decide_all", agents, { current = current })
    for i = 1, #agents do
      local at, target = first + i - 1, some.target[i]
      all.action[at], all.score[at] = some.action[i], some.score[i]
      all.target[at] = target and target.place
    end
    first = last + 1
  end
  return all
end

return Scorer
