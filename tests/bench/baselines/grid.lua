-- A uniform grid, as a Lua programmer would add to find the targets near an agent.
local floor = math.floor

-- Returns targets_of(agent), which reuses its list, and rebuild(), for when the targets have moved.
return function(targets, radius)
  local cells, near = {}, {}
  local stride = 65536

  local function rebuild()
    for _, cell in pairs(cells) do
      cell.count = 0
    end
    for i = 1, #targets do
      local target = targets[i]
      local key = floor(target.x / radius) * stride + floor(target.y / radius)
      local cell = cells[key]
      if not cell then
        cell = { count = 0 }
        cells[key] = cell
      end
      local count = cell.count + 1
      cell[count], cell.count = target, count
    end
  end

  local function targets_of(agent)
    local x, y, count = agent.x, agent.y, 0
    local column, row = floor(x / radius), floor(y / radius)
    for i = column - 1, column + 1 do
      for j = row - 1, row + 1 do
        local cell = cells[i * stride + j]
        for k = 1, cell and cell.count or 0 do
          local target = cell[k]
          local dx, dy = target.x - x, target.y - y
          if dx * dx + dy * dy <= radius * radius then
            count = count + 1
            near[count] = target
          end
        end
      end
    end
    for i = #near, count + 1, -1 do
      near[i] = nil
    end
    return near
  end

  return targets_of, rebuild
end
