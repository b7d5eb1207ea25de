-- The hooks of groups. The core knows which groups an agent is in. This knows how many of those, from
-- the outside in, have had their `start`, and only they get a `stop`.

local core = require("utility.core").world

local groups = {}

---Runs the next `start` that an agent's groups are owed.
---@param state utility.world.State
---@param slot integer
---@return boolean was_owed
function groups.start_next(state, slot)
  local brain, started = state.brains[slot], state.groups_started
  local depth = (started[slot] or 0) + 1
  local index = brain and core.group_at(state.handle, slot, depth)
  if not (brain and index) then
    return false
  end
  state.activity_stamp = false
  for missing = #started + 1, slot do
    started[missing] = 0
  end
  local agent, start = state.agents[slot], brain.plan.groups[index].start
  started[slot], state.hook_agent, state.hook_slot = depth, agent, slot
  if start then
    start(agent, state.context)
  end
  return true
end

---@param state utility.world.State
---@param slot integer
---@param group utility.plan.Group
---@param depth integer
---@return function? stop If it is owed one.
function groups.leave(state, slot, group, depth)
  if (state.groups_started[slot] or 0) < depth then
    return nil
  end
  state.groups_started[slot] = depth - 1
  return group.stop
end

return groups
