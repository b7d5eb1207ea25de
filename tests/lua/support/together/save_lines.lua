-- Gives the lines of a save, sorted, in a form that is the same for all worlds in one state. Lua and C
-- label objects differently, and where an expired timer has been decides the order of an agent's others.
local space_model = require "support.space_model"

local LISTS_OBJECT = { agent = true, advertiser = true, target = true }
local IS_ORDERED = { state = true, advert = true, queued = true, holder = true }

-- By kind of line, which of its words are the numbers of objects.
local OBJECTS = { state = { 2 }, queued = { 2 }, holder = { 2, 4 } }
for kind in ("advert doing failed claim forced purpose step"):gmatch "%a+" do
  OBJECTS[kind] = { 3 }
end

local function entity_of(label, scene)
  local column, row = label:match "^@.*,(%d+),(%d+)$"
  local cell = column and row * scene.space.map.width + column
  return cell and ("%.0f"):format(space_model.FIRST_POINT + cell) or label:match "%d+"
end

return function(saved, scene)
  local lines, entities, places, owner = {}, { [0] = "-" }, {}, ""
  for line in saved:match("\n(.*\n)end"):gmatch "[^\n]+" do
    local words = {}
    for word in line:gmatch "%S+" do
      words[#words + 1] = word
    end
    local kind = words[1]
    for _, place in ipairs(OBJECTS[kind] or {}) do
      words[place] = entities[tonumber(words[place], 16)]
    end
    if LISTS_OBJECT[kind] then
      entities[#entities + 1] = entity_of(words[2], scene)
    elseif IS_ORDERED[kind] then
      local list = kind == "holder" and words[4] or kind
      places[list], owner = (places[list] or 0) + 1, words[2]
      lines[#lines + 1] = table.concat(words, " ") .. " in place " .. places[list]
    else
      lines[#lines + 1] = owner .. ": " .. table.concat(words, " ")
    end
  end
  table.sort(lines)
  return lines
end
