-- How the recorded agents behaved: the time in each action, switches, and chatter.

local encoding = require "utility.files.encoding"
local text = require "utility.text"

-- In the game's clock unit, which is taken to be the second.
local BRIEF, MINUTE = 1, 60

---@class utility.tune.ActionTime
---@field action string|false False for doing nothing.
---@field time number Summed over agents.
---@field share number
---@field starts integer

---@class utility.tune.Chatter
---@field actions string[] The two, in byte order.
---@field count integer How often an agent left one for the other, and was back within a clock unit.

---@class utility.tune.Activity What one agent is doing.
---@field action string|false
---@field total utility.tune.ActionTime
---@field since number The time up to which `total` has counted it.
---@field switched number When it began, put later by the length of each pause since.
---@field is_paused? boolean
---@field before? string|false

---@class utility.tune.ActionStatistics
---@field agents integer
---@field private living table<any, utility.tune.Activity>
---@field private counted table<any, true> Those too that have gone over to another brain.
---@field private totals table<string|false, utility.tune.ActionTime>
---@field private pairs table<string, utility.tune.Chatter>
---@field private switches integer
---@field private first number?
---@field private now number
local Statistics = {}
Statistics.__index = Statistics

---@return utility.tune.ActionStatistics
function Statistics.new()
  local self = { living = {}, counted = {}, totals = {}, pairs = {} }
  self.switches, self.agents, self.now = 0, 0, 0
  return setmetatable(self, Statistics)
end

---@private
---@param action any A name, or false.
---@return utility.tune.ActionTime
function Statistics:total(action)
  local total = self.totals[action] or { action = action, time = 0, share = 0, starts = 0 }
  self.totals[action] = total
  return total
end

---@private
---@param a string
---@param b string
function Statistics:chatter(a, b)
  local key = a .. "\0" .. b
  if not self.pairs[key] then
    local pair = { actions = text.before(a, b) and { a, b } or { b, a }, count = 0 }
    self.pairs[key], self.pairs[b .. "\0" .. a] = pair, pair
  end
  self.pairs[key].count = self.pairs[key].count + 1
end

---What an agent does after a record of its own. No action's time runs while it is paused.
---@param action string|false|nil False for doing nothing, and nil for an agent that is not there.
---@param record utility.trace.Record
---@return string|false|nil action
---@return boolean is_paused
function Statistics.after(action, record)
  local kind = record.type
  if kind == "removed" or (kind and action == nil) then
    return nil, false
  elseif kind == "paused" or kind == "resumed" then
    return action, kind == "paused"
  end
  return record.action or false, false -- A restored save may have ended a pause.
end

---The time between two of an agent's records. A restored save turns the clock back.
---@param since number
---@param now number
---@return number
function Statistics.elapsed(since, now)
  return math.max(now - since, 0)
end

---@param state utility.tune.Activity
---@param now number
local function count_until(state, now)
  local span = Statistics.elapsed(state.since, now)
  if state.is_paused then
    state.switched = state.switched + span
  else
    state.total.time = state.total.time + span
  end
  state.since = now
end

---@private
---@param record utility.trace.Record
function Statistics:enter(record)
  local action, agent = record.action or false, record.agent
  local total = self:total(action)
  self.living[agent] = { action = action, total = total, since = record.t, switched = -math.huge }
  total.starts, self.agents = total.starts + 1, self.agents + (self.counted[agent] and 0 or 1)
  self.counted[agent] = true
end

---@private
---@param state utility.tune.Activity
---@param action string|false
---@param record utility.trace.Record
function Statistics:take_up(state, action, record)
  local now = record.t
  if action ~= state.action then
    local was_cut_off = record.current == state.action and now - state.switched < BRIEF
    if was_cut_off and action and action == state.before then
      self:chatter(action, state.action)
    end
    state.before, state.action, state.switched = state.action, action, now
    state.total, self.switches = self:total(action), self.switches + 1
    state.total.starts = state.total.starts + 1
  end
end

---A record of an agent's. A decision that is not `ours` ends its part, until one is again.
---@param record utility.trace.Record
---@param ours boolean
function Statistics:note(record, ours)
  local kind, agent = record.type, record.agent
  local state = self.living[agent]
  self.first, self.now = self.first or record.t, record.t
  if state then
    count_until(state, record.t)
  end
  local action, is_paused = Statistics.after(state and state.action, record)
  if kind == "removed" then
    self.living[agent], self.counted[agent] = nil, nil
  elseif action == nil or not (kind or ours) then
    self.living[agent] = nil
  elseif state then
    state.is_paused = is_paused
    self:take_up(state, action, record)
  else
    self:enter(record)
  end
end

---@param a utility.tune.ActionTime
---@param b utility.tune.ActionTime
---@return boolean
local function longer(a, b)
  if a.time ~= b.time then
    return a.time > b.time
  end
  return text.before(a.action or "", b.action or "")
end

---Adds the statistics to a result. Those who are still there count until the last record.
---@param result table
---@param lanes utility.tune.Lane[] Their actions are listed even if they never ran.
function Statistics:finish(result, lanes)
  local rests, all = {}, 0
  for _, state in pairs(self.living) do
    rests[#rests + 1] = state
  end
  -- A sum of floats depends on its order.
  table.sort(rests, function(a, b)
    return a.since < b.since
  end)
  for _, state in ipairs(rests) do
    count_until(state, self.now)
  end
  for _, lane in ipairs(lanes) do
    for _, action in ipairs(lane.plan.actions) do
      self:total(encoding.to_utf8(action.name))
    end
  end
  result.actions, result.chatter = {}, {}
  for _, total in pairs(self.totals) do
    result.actions[#result.actions + 1] = total
  end
  table.sort(result.actions, longer)
  for _, total in ipairs(result.actions) do
    all = all + total.time
  end
  for _, total in ipairs(result.actions) do
    total.share = all > 0 and total.time / all or 0
  end
  for key, pair in pairs(self.pairs) do
    result.chatter[#result.chatter + 1] = key == table.concat(pair.actions, "\0") and pair or nil
  end
  table.sort(result.chatter, function(a, b)
    local is_before = text.before(table.concat(a.actions, "\0"), table.concat(b.actions, "\0"))
    return a.count > b.count or (a.count == b.count and is_before)
  end)
  result.agents, result.duration = self.agents, math.max(self.now - (self.first or 0), 0)
  result.switches = self.switches
  result.switches_per_minute = all > 0 and self.switches * MINUTE / all or 0
end

return Statistics
