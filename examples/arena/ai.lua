-- Runs the arena's world, and reloads its brain. script.c calls this with the game, and then calls
-- the functions that it returns.
local u = require "utility"

local game = ...
local ai = {}

local INTERVAL = 0.25 -- Seconds between a unit's decisions.
local TICKS_BETWEEN_LOOKS = 10
local RECORDED_UNITS = 12

local brain, last_good, source, fault
local ticks = 0

local function complain(message)
  game.complain(tostring(message):match("^[^\n]*"))
end

local world = u.world {
  context = game,
  on_error = function(message)
    fault = fault or message
  end,
}

local function read_source()
  local file = io.open(game.brain, "rb")
  local text = file and file:read("*a")
  return file and file:close() and text
end

local function swap(new)
  world:swap(brain, new)
  brain = new
end

local function reload()
  local new, message = u.load(game.brain)
  local old, ok = brain, false
  if new then
    ok, message = pcall(swap, new)
  end
  if ok then
    last_good = old
    game.complain(nil)
  else
    complain(message)
  end
end

function ai.start()
  source = read_source()
  local message
  brain, message = u.load(game.brain)
  if not brain then
    error(message, 0)
  end
  for unit = 0, game.units - 1 do
    world:add(unit, brain, { interval = INTERVAL })
  end
  if game.tuning then
    world:watch(brain, game.tuning, { on_error = complain })
  end
  if game.trace then
    local function is_recorded(unit)
      return unit < RECORDED_UNITS
    end
    assert(world:record(game.trace, { agents = is_recorded, on_error = complain }))
  end
end

function ai.tick(dt)
  ticks = ticks + 1
  local now = ticks % TICKS_BETWEEN_LOOKS == 0 and read_source()
  if now and now ~= source then
    source = now
    reload()
  end
  world:tick(dt)
  -- Some mistakes, such as an input that the game lacks, show only in use.
  if fault then
    complain(fault)
    swap(last_good or brain)
    fault, last_good = nil, nil
  end
end

function ai.finish(unit)
  world:finish(unit)
end

-- Whoever was shooting at it loses the target.
function ai.respawn(unit)
  world:remove(unit)
  world:add(unit, brain, { interval = INTERVAL })
end

-- Shows the best candidate of each action.
function ai.explain(unit)
  local ok, report = pcall(world.explain, world, unit)
  local seen = {}
  for _, candidate in ipairs(ok and report.candidates or {}) do
    if not seen[candidate.action] then
      seen[candidate.action] = true
      game.show(candidate.action, candidate.score, candidate.status)
      for _, term in ipairs(candidate.terms) do
        local format = term.raw and term.raw < 1 and "%.2f" or "%.0f"
        game.show(term.name, term.score, term.raw and format:format(term.raw) or "", true)
      end
    end
  end
end

return ai, world
