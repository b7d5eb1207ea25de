-- The order in which a world holds its adverts settles ties between chains, and changes as objects
-- come and go. A column brain has one order, so it is made again for a decision that had another.

local tables = require "utility.tables"

local advert_order = {}

local NOTHING = {}

-- A game may make an advert for each object. So many that are still to come are taken in at a time.
local AHEAD = 64

---Whether a column brain has those adverts in that order, or takes none.
---@param rewired utility.tune.ColumnBrain
---@param order integer[] Numbers in the trace.
---@return boolean
function advert_order.holds(rewired, order)
  local last = 0
  for _, number in ipairs(rewired.own.plan.adverts and order or NOTHING) do
    local action = rewired.adverts[number]
    if not action or action.place < last then
      return false
    end
    last = action.place
  end
  return true
end

---The adverts of a column brain for decisions with that order.
---@param adverts utility.tune.ReplayedAdvert[] All the trace's, by rising number.
---@param order integer[]
---@return utility.tune.ReplayedAdvert[]
function advert_order.arrange(adverts, order)
  local arranged, coming, by_number, newest = {}, {}, {}, 0
  for _, number in ipairs(order) do
    newest = math.max(newest, number)
  end
  for _, advert in ipairs(adverts) do
    by_number[advert.line.advert] = advert
    if not advert.is_ordered then
      arranged[#arranged + 1] = advert
    elseif advert.line.advert > newest and #coming < AHEAD then
      coming[#coming + 1] = advert
    end
  end
  for _, number in ipairs(order) do
    arranged[#arranged + 1], by_number[number] = by_number[number], nil
  end
  tables.append(arranged, coming)
  return arranged
end

return advert_order
