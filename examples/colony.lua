-- A colony in the terminal. Haulers reserve a sack of grain and a free shelf, cooks reserve a full
-- shelf and the stove, each job has several steps, and everyone drops theirs when a fire breaks out.
--
-- With --trace FILE or --tuning FILE it runs until it is stopped, records its decisions and watches
-- the tuning file. scripts/studio starts it so, beside the studio.
local u = require "utility"

local sacks, fires = {}, {}
for i = 1, 6 do
  sacks[i] = { name = "sack " .. i, x = 20 + 3 * i, y = i * 7 % 10 }
end
local shelves = { { name = "shelf A", x = 2, y = 0 }, { name = "shelf B", x = 2, y = 4 } }
local stove = { name = "the stove", x = 0, y = 9 }
local meals = 0

local world = u.world {
  id = function(object)
    return object.name
  end,
}

local function say(who, format, ...)
  print(("%5.1f  %-5s %s"):format(world:time(), who, format:format(...)))
end

local function remove(list, item)
  for i = #list, 1, -1 do
    if list[i] == item then
      table.remove(list, i)
    end
  end
end

local function walk(colonist, place)
  while true do
    local dx, dy = place.x - colonist.x, place.y - colonist.y
    local distance = math.sqrt(dx * dx + dy * dy)
    if distance < 0.01 then
      return
    end
    local share = math.min(1, colonist.speed * u.wait() / distance)
    colonist.x, colonist.y = colonist.x + dx * share, colonist.y + dy * share
    colonist.energy = math.max(0, colonist.energy - 0.2 * distance * share)
  end
end

-- Every job ends here, however it ends, so nothing that is being carried can get lost.
local function put_down(colonist, target, reason)
  local sack = colonist.carrying
  if sack then
    colonist.carrying, sack.x, sack.y = nil, colonist.x, colonist.y
    sacks[#sacks + 1] = sack
    say(colonist.name, "drops %s", sack.name)
  elseif reason == "replaced" then
    say(colonist.name, "gives up on %s", target.name)
  end
end

local function reserve_shelf(colonist)
  for _, shelf in ipairs(shelves) do
    if not shelf.sack and world:claim(colonist, shelf, "shelf") then
      colonist.shelf = shelf
      return true
    end
  end
  return false
end

local function pick_up(colonist, sack)
  colonist.carrying = sack
  remove(sacks, sack)
end

local function store(colonist, sack)
  walk(colonist, colonist.shelf)
  colonist.shelf.sack, colonist.carrying = sack, nil
  say(colonist.name, "stores %s on %s", sack.name, colonist.shelf.name)
end

local function reserve_stove(colonist)
  return world:claim(colonist, stove, "stove")
end

local function cook(colonist, shelf)
  colonist.carrying, shelf.sack = shelf.sack, nil
  walk(colonist, stove)
  u.wait(3)
  say(colonist.name, "cooks %s", colonist.carrying.name)
  colonist.carrying, meals = nil, meals + 1
end

local function beat_out(colonist, fire)
  u.wait(2)
  say(colonist.name, "puts out %s", fire.name)
  remove(fires, fire)
  world:finish(colonist)
  world:remove(fire) -- The others stop with "target_lost".
end

local function nap(colonist)
  say(colonist.name, "takes a nap")
  u.wait(4)
  colonist.energy = math.min(100, colonist.energy + 40)
end

local energy = u.input("energy", { range = { 0, 100 } })
local near = u.consider(u.distance("distance", { range = { 80, 0 } }))

-- A job is committed, so it goes on though its sack has left the list. A higher rank still wins.
local haul = u.action("haul", {
  near,
  targets = sacks,
  claim = "sack",
  commit = true,
  retry_after = 2, -- If no shelf was free.
  steps = { reserve_shelf, walk, pick_up, store },
  stop = put_down,
})

local make_meal = u.action("cook", {
  near,
  targets = shelves,
  filter = function(_, shelf)
    return shelf.sack
  end,
  claim = "shelf",
  commit = true,
  retry_after = 1, -- If the stove was taken.
  steps = { reserve_stove, walk, cook },
  stop = put_down,
})

local fight_fire =
  u.action("fight fire", { rank = 1, targets = fires, capacity = 3, steps = { walk, beat_out } })

local tired = u.consider(energy, u.logistic { m = -14, c = 0.3 })
local rest = u.action("rest", { tired, weight = 1.5, cutoff = 0.3, commit = true, run = nap })

local idle = u.action("idle", { fallback = true })

local hauler = u.brain { name = "hauler", haul, fight_fire, rest, idle }
local chef = u.brain { name = "chef", make_meal, fight_fire, idle }

-- To a tool that loads this file, such as the studio, it is a project of both brains.
if not (arg and arg[0]:find("colony%.lua$")) then
  return { hauler, chef }
end

local files = {}
for i = 1, #arg, 2 do
  local flag = arg[i + 1] and (arg[i]:match "^%-%-(trace)$" or arg[i]:match "^%-%-(tuning)$")
  files[flag or error("usage: colony.lua [--trace FILE] [--tuning FILE]", 0)] = arg[i + 1]
end

for i, name in ipairs { "Ash", "Birch", "Cedar", "Dill" } do
  local colonist = { name = name, x = 3 * i, y = 5, speed = 4 + i / 2, energy = 100 }
  world:add(colonist, i <= 2 and hauler or chef, { interval = 0.5 })
end
if files.tuning then
  world:watch(files.tuning)
end
if files.trace then
  assert(world:record(files.trace))
end

local function tick()
  if world:time() % 300 == 21 and not fires[1] then
    fires[1] = { name = "the fire", x = 12, y = 14 }
    say("", "A fire breaks out!")
  end
  world:tick(0.25)
end

-- Plain Lua cannot sleep, so it asks the system. That fails when Ctrl+C is pressed.
local function pause()
  io.stdout:flush()
  local status = os.execute("sleep 0.1")
  return status == true or status == 0
end

local harvested = #sacks
while next(files) and pause() do
  if harvested < meals + 6 then
    harvested = harvested + 1
    local place = harvested % 6 + 1
    sacks[#sacks + 1] = { name = "sack " .. harvested, x = 20 + 3 * place, y = place * 7 % 10 }
  end
  tick()
end
while not next(files) and meals < 6 and world:time() < 300 do
  tick()
end
print(("%d meals from %d sacks"):format(meals, harvested))
