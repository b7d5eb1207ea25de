-- Damages plain data in a few seeded ways. What it gives is a copy that is still plain data, so it gets
-- past a parser to the code that trusts the parts.
local text = require "utility.text"

-- stylua: ignore
local VALUES = {
  true, false, 0, 1, 2, -1, 0.5, 99, 2 ^ 31, 2 ^ 53, 1e-320, 1e300, math.huge, -math.huge,
  "", "x", "%", "1", {}, { 1 }, { {} }, { "x" }, { x = 1 }, { 2, 1 }, { input = 1 },
}

-- Lists each place by its path without the numbers, so that a long list is no likelier than a rare key.
local function copy(data, path, places)
  if type(data) ~= "table" or next(data) == nil and getmetatable(data) then
    return data
  end
  local copied, keys = {}, text.sorted_keys(data)
  for i = 1, #data do
    keys[#keys + 1] = i
  end
  for _, key in ipairs(keys) do
    local inner = path .. "." .. (type(key) == "number" and #data > 8 and "" or key)
    places[inner] = places[inner] or {}
    table.insert(places[inner], { holder = copied, key = key })
    copied[key] = copy(data[key], inner, places)
  end
  return copied
end

local function edit(random, data)
  local places = {}
  data = copy(data, "", places)
  local paths, kind = text.sorted_keys(places), random:integer(1, 8)
  if not paths[1] then
    return data
  end
  local place, other =
    random:pick(places[random:pick(paths)]), random:pick(places[random:pick(paths)])
  local holder, key = place.holder, place.key
  local old, borrowed = holder[key], copy(other.holder[other.key], "", {})
  if kind == 1 and type(key) == "number" then
    table.remove(holder, key)
  elseif kind <= 2 and type(key) == "number" then
    table.insert(holder, key, old)
  elseif kind <= 2 then
    holder[key] = nil
  elseif kind == 3 and type(key) == type(other.key) and type(key) == "string" then
    holder[other.key] = borrowed
  elseif kind <= 5 and type(old) == type(borrowed) then
    holder[key] = borrowed
  elseif kind <= 5 and type(old) == "number" then
    holder[key] = old + random:pick { -1, 1, 0.5 }
  else
    holder[key] = random:pick(VALUES)
  end
  return data
end

return function(random, data)
  for _ = 1, random:pick { 1, 1, 1, 2, 3 } do
    data = edit(random, data)
  end
  return copy(data, "", {})
end
