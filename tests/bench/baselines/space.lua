-- Influence and cover as a careful programmer writes them in Lua. A map is one flat list, where the
-- cell of a column and a row, both from 0, is at row * side + column + 1. Nothing makes garbage.
local floor, max, min, sqrt = math.floor, math.max, math.min, math.sqrt

local DIAGONAL = sqrt(2)

local space = {}

function space.stamp_all(map, side, sources, radius)
  local reach = radius * radius
  for i = 1, #sources do
    local source = sources[i]
    local column, row, strength = floor(source.x), floor(source.y), source.threat
    for y = max(row - radius, 0), min(row + radius, side - 1) do
      local base, down = y * side + 1, (y - row) * (y - row)
      for x = max(column - radius, 0), min(column + radius, side - 1) do
        local squared = (x - column) * (x - column) + down
        if squared <= reach then
          map[base + x] = map[base + x] + strength * (1 - sqrt(squared) / radius)
        end
      end
    end
  end
end

local function sees(walls, side, x1, y1, x2, y2)
  local column, row = floor(x1), floor(y1)
  local left = math.abs(floor(x2) - column) + math.abs(floor(y2) - row)
  local run, rise = math.abs(x2 - x1), math.abs(y2 - y1)
  local across, down = x2 >= x1 and 1 or -1, y2 >= y1 and side or -side
  local lead = (across > 0 and column + 1 - x1 or x1 - column) * rise
    - (down > 0 and row + 1 - y1 or y1 - row) * run
  local at = row * side + column + 1
  for _ = 2, left do
    if lead < 0 then
      at, lead = at + across, lead + rise
    else
      at, lead = at + down, lead - run
    end
    if walls[at] then
      return false
    end
  end
  return true
end

-- Dijkstra's search up to a limit, on a map whose edge is all wall. A cell has been reached if its
-- `visits` is this search's number.
local function new_search(walls, side)
  local distances, visits, visit, keys, cells, count = {}, {}, 0, {}, {}, 0
  for cell = 1, side * side do
    distances[cell], visits[cell] = 0, 0
  end

  local function offer(cell, distance)
    if visits[cell] ~= visit or distance < distances[cell] then
      visits[cell], distances[cell], count = visit, distance, count + 1
      local i = count
      while i > 1 do
        local parent = floor(i / 2)
        if keys[parent] <= distance then
          break
        end
        keys[i], cells[i], i = keys[parent], cells[parent], parent
      end
      keys[i], cells[i] = distance, cell
    end
  end

  local function pop()
    local nearest, distance, key, cell = cells[1], keys[1], keys[count], cells[count]
    count = count - 1
    local i, child = 1, 2
    while child <= count do
      if child < count and keys[child + 1] < keys[child] then
        child = child + 1
      end
      if key <= keys[child] then
        break
      end
      keys[i], cells[i], i, child = keys[child], cells[child], child, 2 * child
    end
    keys[i], cells[i] = key, cell
    return nearest, distance
  end

  local function leave_row(middle, distance, west, east)
    if not walls[middle] then
      offer(middle, distance + 1)
      if west and not walls[middle - 1] then
        offer(middle - 1, distance + DIAGONAL)
      end
      if east and not walls[middle + 1] then
        offer(middle + 1, distance + DIAGONAL)
      end
    end
  end

  local function search(start, limit)
    visit, count = visit + 1, 0
    offer(start, 0)
    while count > 0 and keys[1] <= limit - 1 do
      local at, distance = pop()
      if distance == distances[at] then
        local west, east = not walls[at - 1], not walls[at + 1]
        if west then
          offer(at - 1, distance + 1)
        end
        if east then
          offer(at + 1, distance + 1)
        end
        leave_row(at - side, distance, west, east)
        leave_row(at + side, distance, west, east)
      end
    end
    return visit
  end
  return search, distances, visits
end

-- Returns a function that gives an agent's best cell and its score. It looks along a line of sight
-- only for a cell that would be the best so far.
function space.cover_finder(walls, danger, side, radius, longest_walk, most_danger)
  local search, distances, visits = new_search(walls, side)
  return function(agent)
    local x, y, enemy = agent.x, agent.y, agent.enemy
    local visit = search(floor(y) * side + floor(x) + 1, longest_walk)
    local best, best_score = nil, 0
    for row = max(floor(y - radius), 0), min(floor(y + radius), side - 1) do
      for column = max(floor(x - radius), 0), min(floor(x + radius), side - 1) do
        local cell, across, down = row * side + column + 1, column + 0.5 - x, row + 0.5 - y
        if visits[cell] == visit and across * across + down * down <= radius * radius then
          local score = max(1 - distances[cell] / longest_walk, 0)
            * max(1 - danger[cell] / most_danger, 0)
          if
            score > best_score and not sees(walls, side, enemy.x, enemy.y, column + 0.5, row + 0.5)
          then
            best, best_score = cell, score
          end
        end
      end
    end
    return best, best_score ^ (1 / 3)
  end
end

return space
