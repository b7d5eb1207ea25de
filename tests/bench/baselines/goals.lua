-- The lowest discontentment among advertised actions, as a careful Lua programmer writes it.
local sqrt = math.sqrt

-- Nil if the object's action lowers no goal that is above 0.
local function discontentment(workload, agent, object)
  local action, goals = object.action, workload.goals
  local dx, dy = agent.x - object.x, agent.y - object.y
  local time = action.duration + sqrt(dx * dx + dy * dy) / workload.speed
  local effects, total, useful = action.effects, 0, false
  for i = 1, #goals do
    local goal = goals[i]
    local now, effect = agent[goal.name], effects[goal.name] or 0
    local predicted = now + effect + goal.rate * time
    if predicted > 0 then
      total = total + predicted * predicted
    end
    useful = useful or (effect < 0 and now > 0)
  end
  return useful and total or nil
end

local function decide(workload, agent)
  local objects, best, lowest = workload.objects, nil, math.huge
  for i = 1, #objects do
    local total = discontentment(workload, agent, objects[i])
    if total and total < lowest then
      best, lowest = objects[i], total
    end
  end
  return best, lowest
end

return { decide = decide, discontentment = discontentment }
