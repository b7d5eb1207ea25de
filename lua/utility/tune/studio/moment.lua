-- A moment: one recorded decision, as the game saw it.

local recorded_situation = require "utility.tune.studio.recorded_situation"

local moment = {}

---@param session utility.studio.Session
---@param line utility.studio.Line A decision, or a forced action.
---@return table
function moment.describe(session, line)
  local record, follower = session.game:record(line)
  if record.type == "forced" then
    local name = session.game:brain_of(follower, line.brain)
    local forced =
      { line = line, agent = record.agent, brain = session:brain(name).name, t = record.t }
    forced.action, forced.situation, forced.notes = record.action, {}, { "It was forced." }
    return forced
  end
  local brain = session:brain(session.game:brain_of(follower, record.brain))
  local described = recorded_situation.of(brain:model(), follower.reader, record)
  described.line, described.agent, described.brain = line, record.agent, brain.name
  return described
end

return moment
