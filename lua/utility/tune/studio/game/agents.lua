-- The list of agents of all the traces: the living first.

local timeline = require "utility.tune.studio.game.timeline"

local agents = {}

local MOST_LISTED = 500

---@param game utility.studio.Game
---@param trace integer
---@param track utility.studio.Track
---@param t? number Default: now.
---@return table
function agents.describe(game, trace, track, t)
  local activity = track:activity(t)
  local row = timeline.describe(activity, { trace = trace, id = track.id, name = track.name })
  row.brain, row.relation =
    game:brain_label(game.followers[trace], (activity or track.activities[1]).brain)
  return row
end

---@class utility.studio.AgentSearch
---@field wanted string A part of an agent's name, or of its brain's.
---@field t? number
---@field watched? utility.studio.Track It is listed even past the limit.

---@param game utility.studio.Game
---@param search utility.studio.AgentSearch
---@return { agents: table[], found: integer, living: integer }
function agents.list(game, search)
  local wanted, living, gone, trace_of = search.wanted:lower(), {}, {}, {}
  local function matches(name)
    return wanted == "" or name and name:lower():find(wanted, 1, true)
  end
  for trace, follower in ipairs(game.followers) do
    for _, track in ipairs(follower.tracks) do
      local activity = track:activity(search.t)
      local brain = (activity or track.activities[1]).brain
      if matches(track.name) or matches((game:brain_label(follower, brain))) then
        table.insert(activity and activity.action ~= nil and living or gone, track)
        trace_of[track] = trace
      end
    end
  end
  local rows = {}
  for place = 1, #living + #gone do
    local track = living[place] or gone[place - #living]
    if place <= MOST_LISTED or track == search.watched then
      rows[#rows + 1] = agents.describe(game, trace_of[track], track, search.t)
    end
  end
  return { agents = rows, found = #living + #gone, living = #living }
end

return agents
