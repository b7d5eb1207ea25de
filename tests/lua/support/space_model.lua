-- The rules of docs/reference/space.md, by brute force. A map is the options of `u.grid`, and its
-- cells are a flat list, row by row from 0. Nothing here calls the library.
local exempt = require "support.exempt"

local model = {}

-- What draws know the point of cell 0 by, and its entity in C.
model.FIRST_POINT = 0xC0000000

local INFINITE, MARGIN = math.huge, 1 + 1e-9
local atan2 = rawget(math, "atan2") or math.atan

local function column_and_row(map, x, y)
  return math.floor((x - map.origin[1]) / map.cell), math.floor((y - map.origin[2]) / map.cell)
end

local function index_of(map, column, row)
  local is_on = column >= 0 and column < map.width and row >= 0 and row < map.height
  return is_on and row * map.width + column or nil
end

local function split(map, index)
  return index % map.width, math.floor(index / map.width)
end

local function is_wall(map, walls, column, row)
  local index = index_of(map, column, row)
  return walls ~= nil and index ~= nil and walls[index] > 0
end

-- Nil off the map.
function model.cell_at(map, x, y)
  return index_of(map, column_and_row(map, x, y))
end

function model.centre(map, index)
  local column, row = split(map, index)
  return map.origin[1] + (column + 0.5) * map.cell, map.origin[2] + (row + 0.5) * map.cell
end

function model.cells(map, value_of)
  local cells = {}
  for index = 0, map.width * map.height - 1 do
    cells[index] = value_of(index)
  end
  return cells
end

-- The share of the way from `a` to `b` at which it enters that column or row, and at which it leaves.
local function stretch_in(a, b, line)
  if a == b then
    return math.floor(a) == line and 0 or 1, 1
  end
  local first, second = (line - a) / (b - a), (line + 1 - a) / (b - a)
  return math.min(first, second), math.max(first, second)
end

-- The ends are in cells from the origin. It is exact if they are multiples of a small power of 2.
function model.sees(map, walls, x1, y1, x2, y2)
  local first = index_of(map, math.floor(x1), math.floor(y1))
  local last = index_of(map, math.floor(x2), math.floor(y2))
  for index = 0, #walls do
    local x, y = split(map, index)
    if walls[index] > 0 and index ~= first and index ~= last then
      local enters_column, leaves_column = stretch_in(x1, x2, x)
      local enters_row, leaves_row = stretch_in(y1, y2, y)
      if math.max(0, enters_column, enters_row) < math.min(1, leaves_column, leaves_row) then
        return false
      end
    end
    local crosses_corner = (x1 < x) ~= (x2 < x)
      and (y1 < y) ~= (y2 < y)
      and (x - x1) * (y2 - y1) == (y - y1) * (x2 - x1)
    if
      crosses_corner
      and is_wall(map, walls, x1 < x and x - 1 or x, y2 < y and y - 1 or y)
      and is_wall(map, walls, x2 < x and x - 1 or x, y1 < y and y - 1 or y)
    then
      return false
    end
  end
  return true
end

-- Calls `visit` with each neighbour that can be reached without cutting a corner, and the step's length.
function model.each_step(map, walls, index, visit)
  local column, row = split(map, index)
  for y = row - 1, row + 1 do
    for x = column - 1, column + 1 do
      local to, is_diagonal = index_of(map, x, y), x ~= column and y ~= row
      local cuts = is_diagonal and (is_wall(map, walls, x, row) or is_wall(map, walls, column, y))
      if to and to ~= index and not cuts then
        visit(to, is_diagonal and math.sqrt(2) or 1)
      end
    end
  end
end

-- The path distance of each cell from the nearest of the starts. A path may end in a wall.
function model.paths(map, starts, walls, cost)
  local distances, queue, from = model.cells(map, function()
    return INFINITE
  end), {}, nil
  local function offer(to, length)
    local distance = distances[from] + length * (cost and cost[to] or 1)
    if distance < distances[to] then
      distances[to] = distance
      queue[#queue + 1] = not (walls and walls[to] > 0) and to or nil
    end
  end
  for i, start in ipairs(starts) do
    distances[start], queue[i] = 0, start
  end
  for _, index in ipairs(queue) do
    from = index
    model.each_step(map, walls, index, offer)
  end
  for index = 0, #distances do
    distances[index] = distances[index] * map.cell
  end
  return distances
end

function model.flood(map, starts, walls, cost, limit)
  local distances, is_start = model.paths(map, starts, walls, cost), {}
  for _, start in ipairs(starts) do
    is_start[start] = true
  end
  return model.cells(map, function(index)
    local is_entered = is_start[index] or not (walls and walls[index] > 0)
    local is_near = distances[index] <= (limit or INFINITE) * MARGIN
    return is_entered and is_near and distances[index] or INFINITE
  end)
end

-- How far each cell is from that of x, y; infinite beyond the radius.
function model.reach(map, x, y, radius, walls)
  if walls then
    return model.flood(map, { model.cell_at(map, x, y) }, walls, nil, radius)
  end
  local own_column, own_row = column_and_row(map, x, y)
  return model.cells(map, function(index)
    local column, row = split(map, index)
    local distance = math.sqrt((column - own_column) ^ 2 + (row - own_row) ^ 2) * map.cell
    return distance <= radius * MARGIN and distance or INFINITE
  end)
end

function model.blur(map, cells)
  local weights = { [-1] = 0.25, [0] = 0.5, 0.25 }
  return model.cells(map, function(index)
    local sum, column, row = 0, split(map, index)
    for down = -1, 1 do
      for across = -1, 1 do
        local x = math.max(0, math.min(column + across, map.width - 1))
        local y = math.max(0, math.min(row + down, map.height - 1))
        sum = sum + weights[across] * weights[down] * cells[index_of(map, x, y)]
      end
    end
    return sum
  end)
end

-- The cells that `u.around` lists. `walls` is cells, and the other options are its own.
function model.around(map, x, y, options, walls)
  local found, step = {}, options.step or 1
  for row = 0, map.height - 1, step do
    for column = 0, map.width - 1, step do
      local centre_x, centre_y = model.centre(map, index_of(map, column, row))
      local distance = math.sqrt((centre_x - x) ^ 2 + (centre_y - y) ^ 2)
      local is_in_ring = distance <= options.radius * MARGIN
        and distance * MARGIN >= (options.inner or 0)
      if is_in_ring and not is_wall(map, walls, column, row) then
        found[#found + 1] = index_of(map, column, row)
      end
    end
  end
  return found
end

-- Of two objects, by those fields.
function model.squared_distance(position, a, b)
  local sum = 0
  for _, key in ipairs(position) do
    sum = sum + (a[key] - b[key]) ^ 2
  end
  return sum
end

-- `facing` is a list of one number for each field of `position`.
function model.angle(position, facing, from, to)
  local dot, squared = 0, 0
  for i, key in ipairs(position) do
    dot, squared = dot + facing[i] * (to[key] - from[key]), squared + facing[i] ^ 2
  end
  local both = squared * model.squared_distance(position, from, to)
  return both == 0 and 0 or atan2(math.sqrt(math.max(0, both - dot ^ 2)), dot)
end

function model.count(position, list, counter, within)
  local count = 0
  for _, object in ipairs(list) do
    if object ~= counter and model.squared_distance(position, object, counter) <= within ^ 2 then
      count = count + 1
    end
  end
  return count
end

exempt(model, { "sees", "paths", "flood", "reach", "blur", "around" })

return model
