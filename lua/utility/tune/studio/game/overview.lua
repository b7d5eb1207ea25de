-- A run as a whole: the time in each action, the agents that switch most, and what was never chosen.
-- It only sums what the followers keep, so it reads nothing.

local NearMisses = require "utility.tune.studio.game.near_misses"
local agents = require "utility.tune.studio.game.agents"
local json = require "utility.files.json"
local projects = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"

local overview = {}

local MOST_SWITCHERS = 20

---@class utility.studio.BrainTally
---@field name? string
---@field relation utility.studio.Relation
---@field time number
---@field rows table[]
---@field action table<string|false, table> Those rows, by action.
---@field purpose table<string, table>

---@param brain utility.studio.BrainTally
---@param kind "action"|"purpose"
---@param name any A string, or false.
---@return table
local function row_of(brain, kind, name)
  local rows = brain[kind]
  if not rows[name] then
    rows[name] = { action = name, is_purpose = kind == "purpose" or nil, time = 0, starts = 0 }
    table.insert(brain.rows, rows[name])
  end
  return rows[name]
end

---@param follower utility.studio.Follower
---@param tally_of fun(activity: utility.studio.Activity): utility.studio.BrainTally
local function add_trace(follower, tally_of)
  local open = {}
  for _, track in ipairs(follower.tracks) do
    local activity = assert(track:activity())
    open[activity] = (open[activity] or 0) + track:open_time(follower.latest)
  end
  for _, activity in ipairs(follower.activities.list) do
    local time = activity.is_paused and 0 or math.max(activity.time + (open[activity] or 0), 0)
    for _, kind in
      ipairs(activity.action ~= nil and { "action", activity.purpose and "purpose" } or {})
    do
      local brain = tally_of(activity)
      local row = row_of(brain, kind, activity[kind])
      row.time, brain.time = row.time + time, brain.time + (kind == "action" and time or 0)
      for before, count in pairs(activity.arrivals) do
        local goes_on = before and before[kind] == activity[kind] and tally_of(before) == brain
        row.starts = row.starts + (goes_on and 0 or count)
      end
    end
  end
end

---@param game utility.studio.Game
---@return utility.studio.BrainTally[] tallies The project's brains, and then any others.
local function tally_brains(game)
  local tallies, by_name = {}, { own = {}, variant = {}, unknown = {} }
  local function tally(name, relation)
    local known = by_name[relation]
    if not known[name or false] then
      known[name or false] =
        { name = name, relation = relation, time = 0, rows = {}, action = {}, purpose = {} }
      tallies[#tallies + 1] = known[name or false]
    end
    return known[name or false]
  end
  for _, member in ipairs(game.edits.source.brains) do
    tally(member.name, "own")
  end
  for _, follower in ipairs(game.followers) do
    add_trace(follower, function(activity)
      return tally(game:brain_label(follower, activity.brain))
    end)
  end
  return tallies
end

---@param game utility.studio.Game
---@param name string
---@param tables_of fun(follower: utility.studio.Follower): table<string, utility.studio.Misses>[]
---@return table[] misses Over all the traces, each with its line.
local function closest(game, name, tables_of)
  local all = {}
  for trace, follower in ipairs(game.followers) do
    for _, by_name in ipairs(tables_of(follower)) do
      for _, miss in ipairs(by_name[name] and by_name[name].closest or {}) do
        NearMisses.rank(all, tables.merged(miss, { line = game:line(trace, miss.offset) }))
      end
    end
  end
  for i, miss in ipairs(all) do
    all[i] = { line = miss.line, score = miss.score, best = miss.best }
  end
  return all
end

---@param brain utility.studio.BrainTally
---@param name string
---@return boolean
local function has_chosen(brain, name)
  local action, purpose = brain.action[name], brain.purpose[name]
  return action and action.starts > 0 or purpose and purpose.starts > 0
end

---@param game utility.studio.Game
---@param member utility.declare.Member
---@param brain utility.studio.BrainTally
---@param into table[]
local function add_unchosen_actions(game, member, brain, into)
  local function tables_of(follower)
    local list, is_listed = {}, {}
    for number = 1, follower.reader and #follower.reader.brains or 0 do
      local by_name = follower.near_misses.actions[number]
      local name, relation = game:brain_label(follower, number)
      if by_name and relation == "own" and name == member.name and not is_listed[by_name] then
        list[#list + 1], is_listed[by_name] = by_name, true
      end
    end
    return list
  end
  for _, action in ipairs(projects.plan(member).actions) do
    local name = json.readable(action.name)
    if not has_chosen(brain, name) then
      into[#into + 1] =
        { brain = member.name, action = name, closest = closest(game, name, tables_of) }
    end
  end
end

---Those of the project, and those that only a trace has.
---@param game utility.studio.Game
---@param tallies utility.studio.BrainTally[]
---@param into table[]
local function add_unchosen_adverts(game, tallies, into)
  local names = {}
  for _, member in ipairs(game.edits.source.adverts) do
    names[json.readable(member.name)] = true
  end
  for _, follower in ipairs(game.followers) do
    names = tables.merged(names, follower.near_misses.adverts)
  end
  for _, name in ipairs(text.sorted_keys(names)) do
    local is_chosen = false
    for _, brain in ipairs(tallies) do
      is_chosen = is_chosen or has_chosen(brain, name)
    end
    local misses = not is_chosen
      and closest(game, name, function(follower)
        return { follower.near_misses.adverts }
      end)
    into[#into + 1] = misses and { is_advert = true, action = name, closest = misses } or nil
  end
end

---@param game utility.studio.Game
---@return table[] rows The busiest first; of equals, the first seen.
---@return integer switches Of all agents.
local function switchers(game)
  local most, all = {}, 0
  for trace, follower in ipairs(game.followers) do
    for _, track in ipairs(follower.tracks) do
      local place = #most + 1
      while place > 1 and most[place - 1].track.switches < track.switches do
        place = place - 1
      end
      if place <= MOST_SWITCHERS and track.switches > 0 then
        table.insert(most, place, { trace = trace, track = track })
        most[MOST_SWITCHERS + 1] = nil
      end
      all = all + track.switches
    end
  end
  for i, entry in ipairs(most) do
    most[i] = agents.describe(game, entry.trace, entry.track)
    most[i].switches = entry.track.switches
  end
  return most, all
end

---@param game utility.studio.Game
---@return table
function overview.of(game)
  local result, tallies = { brains = {}, unchosen = {}, is_inexact = false }, tally_brains(game)
  for i, brain in ipairs(tallies) do
    local rows = {}
    for _, row in ipairs(brain.rows) do
      rows[#rows + 1] = row.starts > 0 and row or nil
    end
    tables.sort_by(rows, function(row)
      return -row.time
    end)
    if rows[1] or brain.relation == "own" then
      table.insert(
        result.brains,
        { name = brain.name, relation = brain.relation, time = brain.time, actions = rows }
      )
    end
    if rows[1] and brain.relation == "own" then
      add_unchosen_actions(game, game.edits.source.brains[i], brain, result.unchosen)
    end
  end
  add_unchosen_adverts(game, tallies, result.unchosen)
  result.switchers, result.switches = switchers(game)
  for _, follower in ipairs(game.followers) do
    result.is_inexact = result.is_inexact or follower.is_inexact
  end
  return result
end

return overview
