-- Which action wins over one or two inputs.

local map = require "utility.tune.tools.map"
local request = require "utility.tune.studio.request"

---@type table<string, utility.studio.Route>
local routes = {}

local MAP_WORK = 60000 -- Values to copy for one map, which bounds how long it holds up an edit.

function routes.map(session, asked)
  local brain = session:brain(asked.brain)
  local _, targets = request.scene(asked, brain:model())
  local cost = (#brain:model().list + 4) * (1 + targets / 2)
  local steps = asked.y and math.sqrt(MAP_WORK / cost) or MAP_WORK / cost / 32
  local options = { x = asked.x, y = asked.y, situation = asked.situation, brain = brain.name }
  options.steps = math.floor(math.min(math.max(steps, 9), 81))
  local result, places = map.run(brain:subject(), options), {}
  for place, action in ipairs(result.actions) do
    places[action] = place
  end
  result.first_steps = nil
  -- Rows of places among the actions, as text, are written many times faster than lists.
  for j, row in ipairs(result.y and result.winners or {}) do
    for i, winner in ipairs(row) do
      row[i] = places[winner] or 0
    end
    result.winners[j] = table.concat(row, " ")
  end
  return result
end

return routes
