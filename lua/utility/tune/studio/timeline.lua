-- What the page shows of a trace: its agents, and one agent's scores and actions over a while.
-- The size of each answer is bounded, whatever the size of the trace.

local Follower = require "utility.tune.studio.follower"
local json = require "utility.files.json"

local timeline = {}

local MOST_AGENTS = 200
local MOST_SAMPLES = 240
local MOST_RUNS = 600

---@param follower utility.studio.Follower
---@param wanted string A part of the name.
---@return { agents: table[], more: boolean }
function timeline.agents(follower, wanted)
  local agents = {}
  for _, track in ipairs(follower.tracks) do
    if track.name:lower():find(wanted:lower(), 1, true) then
      if #agents == MOST_AGENTS then
        return { agents = agents, more = true }
      end
      local action = track.switch_actions[#track.switch_actions]
      agents[#agents + 1] = { id = track.id, name = track.name, action = action }
    end
  end
  return { agents = agents, more = false }
end

---Evenly spread places from `first` to `last`, both included.
---@param first integer
---@param last integer
---@param most integer
---@return integer[]
local function spread(first, last, most)
  local places, count = {}, math.min(last - first + 1, most)
  for i = 1, count do
    places[i] = first + math.floor((last - first) * (i - 1) / math.max(count - 1, 1))
  end
  return places
end

---@param record utility.trace.Record
---@param reader utility.tune.Reader
---@param note fun(action: string, score: any)
local function each_score(record, reader, note)
  for place, action in ipairs(reader.brains[record.brain].actions) do
    note(action.name, record.scores[place])
  end
  for _, offer in ipairs(record.offers or {}) do
    note(reader.adverts[offer[1]].action.name, offer[3])
  end
end

---@param reader utility.tune.Reader
---@param track utility.studio.Track
---@param places integer[]
---@return { action: string, scores: any[] }[]
local function series_of(reader, track, places)
  local series, by_action = {}, {}
  for i, place in ipairs(places) do
    each_score(assert(reader:record_at(track.offsets[place])), reader, function(action, score)
      if not by_action[action] then
        by_action[action] = {}
        series[#series + 1] = { action = action, scores = by_action[action] }
      end
      local scores = by_action[action]
      scores[i] = type(score) == "number" and math.max(scores[i] or 0, score) or scores[i]
    end)
  end
  for _, line in ipairs(series) do
    for i = 1, #places do
      line.scores[i] = line.scores[i] or json.null
    end
  end
  return series
end

---@param reader utility.tune.Reader
---@param track utility.studio.Track
---@param span number
---@param to? number Default: the agent's last decision.
---@return table
function timeline.window(reader, track, span, to)
  local first, last = track.times[1], track.times[#track.times]
  to = math.min(math.max(to or last, first + span), last)
  local from = math.max(to - span, first)
  local function within(times, most)
    local start = math.max(Follower.count_until(times, from), 1)
    return spread(start, Follower.count_until(times, to), most)
  end
  local result = { first = first, last = last, from = from, to = to, times = {}, runs = {} }
  local places = within(track.times, MOST_SAMPLES)
  for i, place in ipairs(places) do
    result.times[i] = track.times[place]
  end
  for i, place in ipairs(within(track.switch_times, MOST_RUNS)) do
    result.runs[i] = { from = track.switch_times[place], action = track.switch_actions[place] }
  end
  result.series = series_of(reader, track, places)
  return result
end

---The decision that was in force at a time, or one that many steps from it. Of several at one time,
---only the last was ever in force.
---@param reader utility.tune.Reader
---@param track utility.studio.Track
---@param t? number Default: the last.
---@param step? integer
---@return utility.trace.Record
---@return integer offset
function timeline.record(reader, track, t, step)
  local times = track.times
  local now = Follower.count_until(times, t or math.huge)
  local place = math.min(math.max(now + (step or 0), 1), #times)
  while place > 1 and place < now and times[place] == times[now] do
    place = place - 1
  end
  local offset = track.offsets[Follower.count_until(times, times[place])]
  return assert(reader:record_at(offset)), offset
end

return timeline
