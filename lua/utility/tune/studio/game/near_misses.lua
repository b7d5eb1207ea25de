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
---@field private places table<integer, utility.studio.Misses[]> Those of `actions`, in each brain's order.
---@field private list utility.studio.Misses[]
local NearMisses = {}
NearMisses.__index = NearMisses

local MOST_CLOSEST = 10
local LONGEST_HISTORY = 200
local INFINITY = math.huge

-- The higher, the more it tells of why an action has no score. A veto is 0.
local TELLING, OTHER_STATUS = { means = -1, committed = -3 }, -2

---@return utility.studio.NearMisses
function NearMisses.new()
  return setmetatable({ actions = {}, adverts = {}, places = {}, list = {} }, NearMisses)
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
  while closest[2] and (#closest > MOST_CLOSEST or closest[#closest].closeness <= 0) do
    closest[#closest] = nil
  end
  local first = closest[1].closeness
  if first <= 0 or first == INFINITY then
    return first
  end
  return closest[MOST_CLOSEST] and closest[MOST_CLOSEST].closeness or 0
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
---@return utility.studio.Misses
function NearMisses:named(by_name, name)
  if not by_name[name] then
    by_name[name] = { closest = {}, bar = -math.huge, history = {} }
    self.list[#self.list + 1] = by_name[name]
  end
  return by_name[name]
end

---@private
---@param number integer Of a recorded brain.
---@param reader utility.tune.Reader
---@return utility.studio.Misses[] by_place
function NearMisses:meet(number, reader)
  local brain, by_place = reader.brains[number], {}
  local first = brain
  while first.replaces and not self.actions[first.brain] do
    first = reader.brains[first.replaces]
  end
  local by_name = self.actions[first.brain] or {}
  for place, action in ipairs(brain.actions) do
    by_place[place] = self:named(by_name, action.name)
  end
  self.actions[first.brain], self.actions[number], self.places[number] = by_name, by_name, by_place
  return by_place
end

---@param misses utility.studio.Misses
---@param score any Infinite for a winner.
---@param record utility.trace.Record
---@param offset integer
local function weigh(misses, score, record, offset)
  local best, is_number = tonumber(record.score), type(score) == "number"
  local closeness = is_number and (best and best > 0 and score / best or score)
    or TELLING[score]
    or OTHER_STATUS
  if closeness > misses.bar then
    local miss = { closeness = closeness, best = best, agent = record.agent, t = record.t }
    miss.score = (is_number or type(score) == "string") and score or "unknown"
    miss.call, miss.offset = record.call, offset
    add(misses, miss)
  end
end

---An advert counts once, however many objects offer it.
---@private
---@param record utility.trace.Record
---@param offset integer
---@param reader utility.tune.Reader
function NearMisses:note_offers(record, offset, reader)
  local best = {}
  for _, offer in ipairs(record.offers) do
    local misses, score = self:named(self.adverts, reader.adverts[offer[1]].action.name), offer[3]
    local old = best[misses]
    if old == nil or type(score) == "number" and (type(old) ~= "number" or score > old) then
      best[misses] = score
    end
  end
  for misses, score in pairs(best) do
    weigh(misses, score, record, offset)
  end
end

---@param record utility.trace.Record A decision.
---@param offset integer
---@param reader utility.tune.Reader
function NearMisses:note(record, offset, reader)
  local by_place = self.places[record.brain] or self:meet(record.brain, reader)
  local winner = self.actions[record.brain][record.purpose or record.action]
  if winner and winner.bar < INFINITY then
    weigh(winner, INFINITY, record, offset)
  end
  local scores, best = record.scores, tonumber(record.score) or 0
  for place = 1, #by_place do
    local misses = by_place[place]
    local bar, score = misses.bar, scores[place]
    -- This runs for each action of each decision, and most are plainly no closer.
    if bar < INFINITY then
      if type(score) == "number" then
        if score > bar * best or bar < 0 then
          weigh(misses, score, record, offset)
        end
      elseif (TELLING[score] or OTHER_STATUS) > bar then
        weigh(misses, score, record, offset)
      end
    end
  end
  if record.offers then
    self:note_offers(record, offset, reader)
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
