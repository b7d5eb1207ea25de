-- A map as it is drawn. Where the best action needs a step first, the area is that step's, and is
-- named like "pick for eat". Named steps are equally wide, whatever their raw numbers.

local palette = require "utility.tune.draw.palette"
local tables = require "utility.tables"

---@class utility.tune.DrawnMap: utility.tune.Map
---@field step_areas { action: string, share: number }[] Those of its `shares` that are of steps.

---@param purpose string|false
---@param step string|false|nil
---@return string|false
local function area_of(purpose, step)
  return step and step ~= purpose and step .. " for " .. purpose or purpose
end

---@param winners any[] A row, or rows.
---@param steps any[]
---@return any[]
local function areas_of(winners, steps)
  local areas = {}
  for i, winner in ipairs(winners) do
    areas[i] = (type(winner) == "table" and areas_of or area_of)(winner, steps[i])
  end
  return areas
end

---@param axis utility.tune.Axis?
---@return utility.tune.Axis?
local function evened(axis)
  if not (axis and axis.names) then
    return axis
  end
  local places = {}
  for i in ipairs(axis.names) do
    places[i] = i
  end
  return tables.merged(axis, { lo = 0.5, hi = #places + 0.5, values = places })
end

---@param given utility.tune.Map
---@return utility.tune.DrawnMap drawn Its winners, stretches and shares are of areas.
---@return table<string|false, utility.tune.Look> looks Of its actions and areas.
return function(given)
  local map = tables.merged(given, given.named or {})
  local drawn = tables.copy(map) --[[@as utility.tune.DrawnMap]]
  local names = tables.copy(map.actions)
  drawn.x, drawn.y = assert(evened(map.x)), evened(map.y)
  drawn.winners = areas_of(map.winners, map.first_steps or map.winners)
  drawn.shares, drawn.step_areas, drawn.stretches = {}, {}, {}
  for _, entry in ipairs(map.shares) do
    for _, step in ipairs(entry.steps or { entry }) do
      local area = { action = area_of(entry.action, step.action), share = step.share }
      table.insert(drawn.shares, area)
      if area.action ~= entry.action then
        names[#names + 1], drawn.step_areas[#drawn.step_areas + 1] = area.action, area
      end
    end
  end
  for i, area in ipairs(map.x.names and not map.y and drawn.winners or {}) do
    drawn.stretches[i] = { action = area, from = i - 0.5, to = i + 0.5 }
  end
  for i, stretch in ipairs(not map.x.names and map.stretches or {}) do
    drawn.stretches[i] = tables.merged(stretch, { action = area_of(stretch.action, stretch.step) })
  end
  return drawn, palette.of_map(names, drawn.shares)
end
