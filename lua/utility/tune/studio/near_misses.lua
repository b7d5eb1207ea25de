-- For each action and advert that has not been chosen, the decisions in which it came closest.

local Rewinds = require "utility.tune.trace.rewinds"
local tables = require "utility.tables"

---@class utility.studio.Miss
---@field closeness number Its score over the winner's; at most 0 without one, and infinite if it won.
---@field score number|string Or the status that kept it out.
---@field best? number The winner's.
---@field agent string|number
---@field t number
---@field call? number
---@field offset integer

---@class utility.studio.Misses Of one action.
---@field closest utility.studio.Miss[] The closest first. One that did not score is there alone.
---@field bar number What the next must exceed.
---@field history utility.studio.Miss[] All that have been among them, since a rewind may undo the others.

---@class utility.studio.NearMisses
---@field actions table<integer, table<string, utility.studio.Misses>> By recorded brain. One that replaces another shares its.
---@field adverts table<string, utility.studio.Misses>
---@field private list utility.studio.Misses[]
local NearMisses = {}
NearMisses.__index = NearMisses

NearMisses.MOST = 10
local LONGEST_HISTORY = 200

-- The higher, the more it tells of why an action has no score. A veto is 0, and other statuses -2.
local TELLING = { means = -1, committed = -3 }

---@return utility.studio.NearMisses
function NearMisses.new()
  return setmetatable({ actions = {}, adverts = {}, list = {} }, NearMisses)
end

---Adds to a list of the closest. Of equals, the earlier stays.
---@param closest utility.studio.Miss[]
---@param miss utility.studio.Miss
---@return number bar
function NearMisses.rank(closest, miss)
  local place = #closest + 1
  while place > 1 and closest[place - 1].closeness < miss.closeness do
    place = place - 1
  end
  table.insert(closest, place, miss)
  while closest[2] and (#closest > NearMisses.MOST or closest[#closest].closeness <= 0) do
    closest[#closest] = nil
  end
  local first = closest[1].closeness
  if first <= 0 or first == math.huge then
    return first
  end
  return closest[NearMisses.MOST] and closest[NearMisses.MOST].closeness or 0
end

---@param history utility.studio.Miss[]
---@return utility.studio.Miss[] closest
---@return number bar
local function closest_of(history)
  local closest, bar = {}, -math.huge
  for _, miss in ipairs(history) do
    bar = NearMisses.rank(closest, miss)
  end
  return closest, bar
end

---@param misses utility.studio.Misses
---@param miss utility.studio.Miss
local function add(misses, miss)
  local history = misses.history
  history[#history + 1], misses.bar = miss, NearMisses.rank(misses.closest, miss)
  if #history > LONGEST_HISTORY then
    local half = math.floor(LONGEST_HISTORY / 2)
    misses.history = closest_of(tables.slice(history, 1, half))
    for place = half + 1, #history do
      table.insert(misses.history, history[place])
    end
  end
end

---@private
---@param by_name table<string, utility.studio.Misses>
---@param name string
---@param score any
---@param record utility.trace.Record
---@param offset integer
function NearMisses:weigh(by_name, name, score, record, offset)
  local misses, best = by_name[name], type(record.score) == "number" and record.score or nil
  if not misses then
    misses = { closest = {}, bar = -math.huge, history = {} }
    by_name[name], self.list[#self.list + 1] = misses, misses
  end
  local closeness = (record.action == name or record.purpose == name) and math.huge
    or type(score) == "number" and math.min(best and best > 0 and score / best or score, 1e300)
    or TELLING[score]
    or -2
  if closeness > misses.bar then
    local miss = { closeness = closeness, best = best, agent = record.agent, t = record.t }
    miss.score = (type(score) == "number" or type(score) == "string") and score or "unknown"
    miss.call, miss.offset = record.call, offset
    add(misses, miss)
  end
end

---@private
---@param brain utility.trace.Brain
---@param reader utility.tune.Reader
---@return table<string, utility.studio.Misses>
function NearMisses:of_brain(brain, reader)
  local by_name = self.actions[brain.brain]
    or brain.replaces and self:of_brain(reader.brains[brain.replaces], reader)
    or {}
  self.actions[brain.brain] = by_name
  return by_name
end

---@param record utility.trace.Record A decision.
---@param offset integer
---@param reader utility.tune.Reader
function NearMisses:note(record, offset, reader)
  local brain, offers = reader.brains[record.brain], record.offers
  local by_name, actions = self:of_brain(brain, reader), brain.actions
  for place = 1, #actions do
    local name = actions[place].name
    if not by_name[name] or by_name[name].bar < math.huge then
      self:weigh(by_name, name, record.scores[place], record, offset)
    end
  end
  if offers then
    local best = {} -- An advert counts once, however many objects offer it.
    for _, offer in ipairs(offers) do
      local name, score = reader.adverts[offer[1]].action.name, offer[3]
      local old = best[name]
      if old == nil or type(score) == "number" and (type(old) ~= "number" or score > old) then
        best[name] = score
      end
    end
    for name, score in pairs(best) do
      self:weigh(self.adverts, name, score, record, offset)
    end
  end
end

---@param rewind utility.trace.Record
function NearMisses:undo(rewind)
  for _, misses in ipairs(self.list) do
    local last = misses.history[#misses.history]
    if last and last.t >= rewind.t then
      local standing = {}
      for _, miss in ipairs(misses.history) do
        standing[#standing + 1] = not Rewinds.undoes(rewind, miss.t, miss.call) and miss or nil
      end
      misses.history, misses.closest, misses.bar = standing, closest_of(standing)
    end
  end
end

return NearMisses
