-- Utility AI as a careful Lua programmer writes it: tables of closures, an early exit on zero, and
-- actions tried by weight until none can win.
local exp, log, sqrt = math.exp, math.log, math.sqrt
local by_weight = require "bench.baselines.by_weight"

local function clamp(y)
  return y < 1e-6 and 0 or y > 1 and 1 or y
end

local curves = {}

function curves.linear(m, _, c, b)
  return function(x)
    return clamp(m * (x - c) + b)
  end
end

function curves.quadratic(m, k, c, b)
  return function(x)
    return clamp(m * (x - c) ^ k + b)
  end
end

function curves.logistic(m, k, c, b)
  return function(x)
    return clamp(k / (1 + exp(-m * (x - c))) + b)
  end
end

function curves.gaussian(m, k, c, b)
  local scale = -1 / (2 * m * m)
  return function(x)
    return clamp(k * exp((x - c) * (x - c) * scale) + b)
  end
end

function curves.logit(m, k, c, b)
  return function(x)
    local t = x > c and x - c or 0
    return clamp(k * log((t + 1e-6) / (1 - t + 1e-6)) / m + b)
  end
end

function curves.step(_, k, c, b)
  return function(x)
    return clamp(x >= c and k + b or b)
  end
end

local function reader(input)
  local name, hi = input.name, input.hi
  if input.of == "agent" then
    return function(agent)
      local x = agent[name] / hi
      return x < 0 and 0 or x > 1 and 1 or x
    end
  elseif input.of == "target" then
    return function(_, target)
      local x = target[name] / hi
      return x < 0 and 0 or x > 1 and 1 or x
    end
  end
  return function(agent, target)
    local dx, dy = agent.x - target.x, agent.y - target.y
    local x = sqrt(dx * dx + dy * dy) / hi
    return x > 1 and 1 or x
  end
end

local function build(workload)
  local actions = {}
  for i, action in ipairs(by_weight(workload.actions)) do
    local axes = {}
    for j, axis in ipairs(action.axes) do
      local p = axis.curve.options
      local curve = curves[axis.curve.kind](p.m, p.k, p.c, p.b)
      axes[j] = { input = reader(workload.inputs[axis.input]), curve = curve }
    end
    actions[i] = { name = action.name, weight = action.weight, axes = axes }
  end
  return actions
end

local function score(action, agent, target)
  local axes, product = action.axes, 1
  for i = 1, #axes do
    local axis = axes[i]
    product = product * axis.curve(axis.input(agent, target))
    if product == 0 then
      return 0
    end
  end
  return action.weight * product ^ (1 / #axes)
end

local function without_targets(actions, momentum)
  return function(agent, current)
    local best, best_score = nil, 0
    for i = 1, #actions do
      local action = actions[i]
      if action.weight + momentum <= best_score then
        break
      end
      local bonus = action.name == current and momentum or 0
      if action.weight + bonus > best_score then
        local s = score(action, agent)
        if s > 0 and s + bonus > best_score then
          best, best_score = action.name, s + bonus
        end
      end
    end
    return best, nil, best_score
  end
end

local function with_targets(actions, targets_of)
  return function(agent)
    local targets = targets_of(agent)
    local best, best_target, best_score = nil, nil, 0
    for i = 1, #actions do
      local action = actions[i]
      if action.weight <= best_score then
        break
      end
      for j = 1, #targets do
        local s = score(action, agent, targets[j])
        if s > best_score then
          best, best_target, best_score = action.name, targets[j], s
        end
      end
    end
    return best, best_target, best_score
  end
end

-- Returns decide(agent, current), which gives an action's name, a target and a score.
-- `targets_of(agent)`, if given, narrows the workload's targets.
return function(workload, targets_of)
  if not workload.targets then
    return without_targets(build(workload), workload.momentum)
  end
  return with_targets(build(workload), targets_of or function()
    return workload.targets
  end)
end
