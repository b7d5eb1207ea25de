-- Short ways to declare actions that plan, and to read their plans.
local planning = {}

-- "key !open" gives { key = true, open = false }.
function planning.conditions(words)
  local conditions = {}
  for negation, fact in words:gmatch("(!?)([%w_.]+)") do
    conditions[fact] = negation == ""
  end
  return conditions
end

-- Adds to an action's definition the needs before "->" and the gives after it, if there is one.
function planning.rule(rule, definition)
  local needs, gives = rule:match("^([^-]*)%-?>?(.*)$")
  definition = definition or {}
  definition.needs, definition.gives = planning.conditions(needs), planning.conditions(gives)
  return definition
end

function planning.means(rule, definition)
  definition = planning.rule(rule, definition)
  definition.means = true
  return definition
end

-- Such as "pick bush, cook, eat: 5", or "nothing".
function planning.text(plan)
  local words = {}
  for i, step in ipairs(plan or {}) do
    local target = step.target
    words[i] = step.action
      .. (target and " " .. tostring(type(target) == "table" and target.id or target) or "")
  end
  return plan and ("%s: %g"):format(table.concat(words, ", "), plan.cost) or "nothing"
end

-- What a brain or a world plans for the agent, as such a text.
function planning.of(planner, ...)
  return planning.text(planner:plan(...))
end

-- A candidate's `missing`, such as "meal (cook: no plan, buy: when), !dirty ()".
function planning.missing(candidate)
  local conditions = {}
  for i, condition in ipairs(candidate.missing) do
    local steps = {}
    for n, step in ipairs(condition.steps) do
      steps[n] = step.action .. ": " .. step.status
    end
    local negation = condition.value and "" or "!"
    conditions[i] = ("%s%s (%s)"):format(negation, condition.fact, table.concat(steps, ", "))
  end
  return table.concat(conditions, ", ")
end

return planning
