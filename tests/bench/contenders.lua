-- The ways to decide a workload, each as a contender for race.lua.
local grid = require "bench.baselines.grid"
local idiomatic = require "bench.baselines.idiomatic"
local specialised = require "bench.baselines.specialised"
local u = require "utility"
local unrolled = require "bench.baselines.unrolled"
local workloads = require "bench.workloads"

local contenders = {}

local language = jit and "LuaJIT" or "Lua"

local function declare_input(input, style)
  local name, options = input.name, { range = { 0, input.hi } }
  if input.of == "pair" then
    return u.distance(name, options)
  end
  options.of = input.of
  if style == "callbacks" then
    options.get = function(entity)
      return entity[name]
    end
  end
  return u.input(name, options)
end

-- The workload's brain, with inputs that are "fields" or "callbacks", and perhaps an update hook.
function contenders.brain(workload, style, update)
  local inputs, definition = {}, { momentum = workload.momentum }
  for i, input in ipairs(workload.inputs) do
    inputs[i] = declare_input(input, style)
  end
  for i, action in ipairs(workload.actions) do
    local options = { weight = action.weight, targets = workload.targets, within = workload.within }
    options.update = update
    for j, axis in ipairs(action.axes) do
      options[j] = u.consider(inputs[axis.input], u[axis.curve.kind](axis.curve.options))
    end
    definition[i] = u.action(action.name, options)
  end
  return u.brain(definition)
end

local function with_result(name, make_run)
  local result = { action = {}, target = {}, score = {} }
  return {
    name = name,
    run = make_run(result),
    choices = function()
      return result
    end,
  }
end

-- A baseline that calls decide(agent, current) for each agent, and keeps what decide_all would.
local function baseline(name, workload, decide, prepare)
  local agents, current = workload.agents, workloads.current_names(workload)
  return with_result(name, function(result)
    local actions, targets, scores = result.action, result.target, result.score
    return function()
      if prepare then
        prepare()
      end
      for i = 1, #agents do
        local action, target, score = decide(agents[i], current[i])
        actions[i], targets[i], scores[i] = action or false, target or false, score
      end
    end
  end)
end

function contenders.idiomatic(workload)
  return baseline("idiomatic " .. language, workload, idiomatic(workload))
end

function contenders.unrolled(workload)
  return baseline("unrolled " .. language, workload, unrolled(workload))
end

-- Like the library, it cannot know that the targets stood still, so each run builds its index.
function contenders.gridded(workload)
  local targets_of, rebuild = grid(workload.targets, workload.within)
  return baseline(language .. " with a grid", workload, idiomatic(workload, targets_of), rebuild)
end

local function earlier_result(workload)
  local result = { action = workloads.current_names(workload), target = {}, score = {} }
  for i = 1, #result.action do
    result.target[i], result.score[i] = false, 0
  end
  return result
end

function contenders.decide_all(workload, style, versus)
  local brain, agents = contenders.brain(workload, style), workload.agents
  local contender = with_result("decide_all, " .. style, function(result)
    local options = { out = result, current = workload.current and earlier_result(workload) }
    return function()
      brain:decide_all(agents, options)
    end
  end)
  contender.versus = versus
  return contender
end

function contenders.decide(workload, style, versus)
  local brain, agents = contenders.brain(workload, style), workload.agents
  local current = workloads.current_names(workload)
  local contender = with_result("decide, " .. style, function(result)
    local actions, targets, scores = result.action, result.target, result.score
    local options = workload.current and {}
    return function()
      for i = 1, #agents do
        if options then
          options.current = current[i] or nil
        end
        local action, target, score = brain:decide(agents[i], options)
        actions[i], targets[i], scores[i] = action or false, target or false, score
      end
    end
  end)
  contender.versus = versus
  return contender
end

local native_names = {
  scalar = "scalar C",
  specialised = "specialised C",
  columns = "core, arrays of floats",
  structs = "core, fields of structs",
  one_thread = "one thread",
  two_threads = "two threads",
}

-- `method` is a key of `native_names`. The workload is copied into C before any timing.
function contenders.native(workload, method, versus)
  local library = method == "specialised" and specialised(workload) or nil
  local copy = require("bench_native")(workload, method, library)
  return {
    name = native_names[method],
    versus = versus,
    run = function()
      copy:run()
    end,
    choices = function()
      local result, actions, targets = { action = {}, target = {} }, copy:choices()
      for i, index in ipairs(actions) do
        result.action[i] = index > 0 and workload.actions[index].name
        result.target[i] = index > 0 and workload.targets and workload.targets[targets[i]]
      end
      return result
    end,
  }
end

return contenders
