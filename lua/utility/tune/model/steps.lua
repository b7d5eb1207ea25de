-- Which actions can be steps for which, going by their declarations alone.

local steps = {}

---The actions that give a condition, as declared.
---@param plan utility.Plan
---@param condition utility.plan.Condition
---@param except? utility.plan.Action
---@return utility.plan.Action[]
function steps.giving(plan, condition, except)
  local found = {}
  for _, action in ipairs(plan.actions) do
    for _, given in ipairs(action ~= except and action.gives or {}) do
      local is_it = given.fact == condition.fact and given.value == condition.value
      found[#found + 1] = is_it and action or nil
    end
  end
  return found
end

---The steps that a purpose can depend on: those that give its needs, or theirs, and so on.
---@param plan utility.Plan
---@param purpose utility.plan.Action
---@return table<utility.plan.Action, true>
function steps.of(plan, purpose)
  local found, is_seen, askers = {}, { [true] = {}, [false] = {} }, { purpose }
  for _, asker in ipairs(askers) do
    for _, need in ipairs(asker.needs or {}) do
      local seen = is_seen[need.value]
      for _, step in ipairs(seen[need.fact] and {} or steps.giving(plan, need, purpose)) do
        askers[#askers + 1], found[step] = not found[step] and step or nil, true
      end
      seen[need.fact] = true
    end
  end
  return found
end

---The steps that any purpose can depend on.
---@param plan utility.Plan
---@return table<utility.plan.Action, true>
function steps.needed(plan)
  local needed = {}
  for _, action in ipairs(plan.actions) do
    for step in pairs(action.means and {} or steps.of(plan, action)) do
      needed[step] = true
    end
  end
  return needed
end

return steps
