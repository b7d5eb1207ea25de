-- Which of the project's brains a recorded one is. Replay gives each brain the recorded one that is
-- most like it. That may be a stranger, and it leaves out variants: brains that have its name, or
-- with none its actions.

local json = require "utility.files.json"
local owners = require "utility.tune.replay.owners"
local project = require "utility.declare.project"

---@param member utility.declare.Member
---@param recorded utility.trace.Brain
---@return boolean
local function has_same_actions(member, recorded)
  return owners.has_same_actions(project.plan(member), recorded)
end

---@param member utility.declare.Member
---@param recorded utility.trace.Brain
---@return boolean? is_same Nil if one has no name.
local function has_same_name(member, recorded)
  return member.name and recorded.name and json.readable(member.name) == recorded.name
end

---@param source utility.declare.Project
---@param recorded utility.trace.Brain
---@param owner utility.declare.Member? The brain that replay gives it to.
---@return utility.declare.Member? member If it is not the owner, the recorded one is its variant.
return function(source, recorded, owner)
  if owner and (has_same_name(owner, recorded) ~= false or has_same_actions(owner, recorded)) then
    return owner
  end
  for _, member in ipairs(source.brains) do
    local is_same = has_same_name(member, recorded)
    if is_same or is_same == nil and has_same_actions(member, recorded) then
      return member
    end
  end
  return nil
end
