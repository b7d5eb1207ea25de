-- Soldiers who take cover among walls, for the specs of the tools.
local tables = require "utility.tables"
local u = require "utility"

local cover = {}

---The parts of a brain. `changes` has other options for some of them, by name.
function cover.parts(changes, position)
  local shape = { width = 12, height = 10, position = position }
  local walls, danger = u.grid(shape), u.grid(shape):stamp(5, 5, { radius = 7, strength = 4 })
  walls:fill(function(x, y)
    return (math.floor(x) * 7 + math.floor(y) * 13) % 9 == 0 or math.floor(x) == 9
  end)
  local function with(name, options)
    return tables.merged(options, changes and changes[name] or {})
  end
  local aim = { facing = position and { "dx", "dy", "dz" } or "heading", to = "enemy" }
  aim.default, aim.range = 4, { math.pi, 0 }
  return {
    walls = walls,
    around = u.around(with("around", { walls = walls, radius = 3 })),
    exposed = u.sight("exposed", with("exposed", { from = "enemy", walls = walls, default = 0 })),
    walk = u.distance("walk", with("walk", { walls = walls, range = { 5, 0 } })),
    danger = u.sample("danger", { grid = danger, at = "target", range = { 3, 0 } }),
    allies = u.count("allies", with("allies", { list = "squad", within = 4, range = { 0, 3 } })),
    aim = u.angle("aim", aim),
  }
end

---`options` are the brain's, and `extra` is added to the action that takes cover.
function cover.brain(parts, options, extra)
  local take_cover = { targets = parts.around, claim = "spot", u.consider(parts.walk) }
  take_cover[2] = u.consider(parts.exposed, u.linear { m = -1, b = 1 })
  take_cover[3] = u.consider(parts.danger)
  return u.brain(tables.merged(options or {}, {
    name = "soldier",
    u.action("take cover", tables.merged(take_cover, extra or {})),
    u.action("fight", { u.consider(parts.allies), u.consider(parts.aim) }),
    u.action("idle", { weight = 0.2 }),
  }))
end

---Records 32 decisions. The first soldier has no enemy.
function cover.play(brain, path, options, prepare)
  local squad, enemy = {}, { x = 2.2, y = 5.4, z = 5.4 }
  local world = u.world { context = { squad = squad } }
  for i = 1, 4 do
    local soldier = { id = "s" .. i, x = 1.6 * i, y = 1.9 * i, z = 9 - 1.7 * i, heading = 2 * i }
    soldier.dx, soldier.dy, soldier.dz, soldier.enemy = 1, 0, i - 2, i > 1 and enemy or nil
    squad[i] = soldier
    world:add(soldier, brain)
  end
  if prepare then
    prepare(world)
  end
  local recorder = assert(world:record(path, options))
  for tick = 1, 8 do
    local soldier = squad[tick % 4 + 1]
    enemy.x, soldier.x = enemy.x + 0.7, soldier.x + 0.9
    world:tick(0.5)
  end
  recorder:stop()
  return path
end

return cover
