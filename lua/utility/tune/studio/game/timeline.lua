-- One agent's scores and actions over a while, and its moments. The size of each answer is bounded,
-- whatever the size of the trace.

local count_until = require("utility.tune.studio.game.track").count_until
local json = require "utility.files.json"
local tables = require "utility.tables"

local timeline = {}

local MOST_SAMPLES = 240
local MOST_RUNS = 600
local MOST_SERIES = 8

---The places of some rising times that are in force from `from` to `to`, evenly thinned.
---@param times number[]
---@param from number
---@param to number
---@param most integer
---@return integer[] places
---@return boolean is_thinned
local function spread(times, from, to, most)
  local first, last = math.max(count_until(times, from), 1), count_until(times, to)
  while first > 1 and times[first - 1] == from do
    first = first - 1
  end
  local places, count = {}, math.min(last - first + 1, most)
  for i = 1, count do
    places[i] = first + math.floor((last - first) * (i - 1) / math.max(count - 1, 1))
  end
  return places, last - first >= most
end

---@class utility.studio.Series
---@field action? string Nil for the best of those that are not drawn.
---@field scores any[]
---@field peak number
---@field wins integer

---The actions that have a score in any of the records.
---@param reader utility.tune.Reader
---@param records utility.trace.Record[]
---@return utility.studio.Series[]
local function series_of(reader, records)
  local series, by_action = {}, {}
  local function note(i, action, score)
    if type(score) == "number" then
      local line = by_action[action] or { action = action, scores = {}, peak = 0, wins = 0 }
      series[#series + 1], by_action[action] = not by_action[action] and line or nil, line
      line.scores[i], line.peak = math.max(line.scores[i] or 0, score), math.max(line.peak, score)
    end
  end
  for i, record in ipairs(records) do
    for place, action in ipairs(reader.brains[record.brain].actions) do
      local score = record.scores[place]
      local is_unscored = score == 0 and record.committed and action.name == record.action
      note(i, action.name, not is_unscored and score)
    end
    for _, offer in ipairs(record.offers or {}) do
      note(i, reader.adverts[offer[1]].action.name, offer[3])
    end
    local winner = by_action[record.purpose or record.action]
    if winner then
      winner.wins = winner.wins + 1
    end
  end
  return series
end

---Keeps the wanted one, those that won most and then those that scored highest. One more line is the
---best of the others.
---@param series utility.studio.Series[]
---@param count integer Of samples.
---@param wanted? string
---@return table[] drawn
---@return string[] others
local function thin_series(series, count, wanted)
  local ranked, is_drawn = tables.slice(series, 1), {}
  tables.sort_by(ranked, function(line)
    return line.action == wanted and -math.huge or -line.wins + 1 / (2 + line.peak)
  end)
  for place = 1, math.min(#ranked, MOST_SERIES) do
    is_drawn[ranked[place]] = true
  end
  local drawn, others, rest = {}, {}, {}
  for _, line in ipairs(series) do
    if is_drawn[line] then
      drawn[#drawn + 1] = { action = line.action, scores = line.scores }
    else
      others[#others + 1] = line.action
      for i, score in pairs(line.scores) do
        rest[i] = math.max(rest[i] or 0, score)
      end
    end
  end
  if others[1] then
    table.insert(drawn, 1, { action = false, scores = rest })
  end
  for _, line in ipairs(drawn) do
    for i = 1, count do
      line.scores[i] = line.scores[i] or json.null
    end
  end
  return drawn, others
end

---An activity as the page takes it.
---@param activity utility.studio.Activity? Nil before an agent's first decision.
---@param into table
---@return table into
function timeline.describe(activity, into)
  if not activity then
    into.action, into.state = false, "absent"
    return into
  end
  into.action, into.purpose = activity.action or false, activity.purpose
  into.state = activity.action == nil and "removed" or activity.is_paused and "paused" or nil
  return into
end

---@param follower utility.studio.Follower
---@param track utility.studio.Track
---@param asked { span: number, to: number?, action: string? } Without `to`, it ends with the agent.
---@return table
function timeline.window(follower, track, asked)
  local first, last = track.times[1], track.times[#track.times]
  last = track:activity().action ~= nil and math.max(last, follower.latest) or last
  local to = asked.to or last
  local from = math.max(to - asked.span, first < to and first or to - math.min(asked.span, 1))
  local result = { first = first, last = last, from = from, to = to, times = {}, runs = {} }
  local records = {}
  for _, place in ipairs((spread(track.times, from, to, MOST_SAMPLES))) do
    if track:is_decision(place) then
      table.insert(records, (assert(follower.reader:record_at(track.offsets[place]))))
      table.insert(result.times, track.times[place])
    end
  end
  local changes, is_thinned = spread(track.change_times, from, to, MOST_RUNS)
  for i, place in ipairs(changes) do
    result.runs[i] =
      timeline.describe(track.activities[place], { from = track.change_times[place] })
  end
  result.is_thinned = is_thinned
  result.series, result.others =
    thin_series(series_of(follower.reader, records), #records, asked.action)
  return result
end

---The offset of the moment that was in force at a place, or of one that many steps from it. Steps
---stop at either end.
---@param track utility.studio.Track
---@param place integer 0 is before the first line.
---@param step integer
---@return integer? offset
function timeline.moment(track, place, step)
  while place > 0 and not track:is_moment(place) do
    place = place - 1
  end
  local found, direction = place, step < 0 and -1 or 1
  while step ~= 0 and track.times[place + direction] do
    place = place + direction
    if track:is_moment(place) then
      found, step = place, step - direction
    end
  end
  return track.offsets[found]
end

return timeline
